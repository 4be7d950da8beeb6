"""Generate, in Chromium."""

from playwright.sync_api import expect

import stijl

from support.studio import (
    POSTER,
    SKETCH,
    containing,
    control,
    downloaded,
    editor,
    exported,
    go_to,
    held_back,
    marked_lines,
)

# No bound rules this out, and no work meets it.
ENDLESS = "sketch {\n  require balance == 0.123456789\n}\n"


def progress(page):
    return page.locator(".progress")


def search(page, sketch):
    page.locator("[data-flow=generate] textarea").evaluate(
        "(area, text) => { area.value = text; area.dispatchEvent(new Event('input')) }", sketch
    )
    go_to(page, "Generate")


def test_a_sketch_gives_a_gallery_to_pick_from(page):
    go_to(page, "Generate")
    editor(page).fill(SKETCH)
    control(page, "Seed", "spinbutton").fill("7")
    expect(control(page, "faux-7-0", "img")).to_be_visible()
    expect(progress(page)).to_have_text("Works 0 to 23, style paper, unfiltered")
    expected = stijl.generate(SKETCH, 48, seed=7)
    assert stijl.parse(downloaded(page, "Export the gallery as .stijl")[1].decode()) == expected[:24]

    control(page, "Next works").click()
    control(page, "Work 29").click()
    control(page, "Edit this work").click()
    expect(control(page, "Composition text", "textbox")).to_have_value(containing("id faux-7-29"))
    assert stijl.parse(editor(page).input_value())[0].same_geometry(expected[29])

    go_to(page, "Generate")
    control(page, "More with its lines").click()
    expect(control(page, "faux-7-29-variation-7-0", "img")).to_be_visible()
    varied = stijl.parse(downloaded(page, "Export this work as .stijl")[1].decode())[0]
    assert sorted(varied.pieces) == sorted(expected[29].pieces)


def test_style_and_filter_controls(page):
    go_to(page, "Generate")
    editor(page).fill(SKETCH)
    page.get_by_role("combobox", name="Style").select_option("classic")
    expect(progress(page)).to_contain_text("style classic, filtered")
    page.get_by_role("combobox", name="Filter").select_option("off")
    expect(progress(page)).to_contain_text("style classic, unfiltered")


def test_an_impossible_sketch_highlights_its_conflict(page):
    go_to(page, "Generate")
    editor(page).fill(SKETCH.replace("}", "  require count(blue) == 1\n  require count(red) == 0\n}"))
    expect(marked_lines(page)).to_have_text([containing("count(red) >= 1"), containing("count(red) == 0")])
    expect(control(page, "Problems", "list")).to_contain_text("impossible")


def test_a_long_search_leaves_the_page_alive_and_can_be_cancelled(page):
    go_to(page, "Generate")
    expect(control(page, "Work 23")).to_be_visible()
    editor(page).fill(ENDLESS)
    expect(control(page, "Cancel")).to_be_visible()
    go_to(page, "Write")
    editor(page).fill(POSTER.replace("Poster", "Meanwhile"))
    expect(control(page, "Meanwhile", "img")).to_be_visible()
    go_to(page, "Generate")
    control(page, "Cancel").click()
    expect(progress(page)).to_have_text("Cancelled")
    editor(page).fill(SKETCH)
    expect(progress(page)).to_contain_text("style paper")


def test_more_like_it_keeps_style_and_rules_and_undo_returns_to_the_work(page):
    sketch = "sketch {\n  style classic\n  let few = 1\n  require count(red) >= few\n}\n"
    search(page, sketch)
    control(page, "Next works").click()
    control(page, "Work 29").click()
    control(page, "More with its colours").dblclick()
    expect(control(page, "faux-1-29-variation-1-0", "img")).to_be_visible()
    varied = stijl.parse(editor(page).input_value())
    assert (varied.style, [rule.text for rule in varied.rules]) == ("classic", ["count(red) >= few"])
    score = stijl.score(exported(page, "Export this work"), style="classic")["score"][0]
    expect(control(page, "Score", "status")).to_have_text(f"{score:.2f}")
    expect(page.locator(".facts:visible")).to_contain_text("“classic”")
    control(page, "Shuffle").click()
    control(page, "Undo").click()
    expect(editor(page)).to_have_value(sketch)
    expect(control(page, "faux-1-29", "img")).to_be_visible()
    expect(control(page, "Work 29")).to_have_attribute("aria-pressed", "true")


def test_nothing_of_the_last_search_is_offered_during_the_next(page):
    search(page, SKETCH)
    expect(control(page, "Export the gallery as SVG")).to_be_enabled()
    editor(page).fill(SKETCH.replace("}", "  require count(red) == 0\n}"))
    expect(control(page, "Problems", "list")).to_contain_text("impossible")
    expect(control(page, "Export the gallery as SVG")).to_be_disabled()
    with held_back(page, "gallery"):
        editor(page).fill(SKETCH)
        expect(progress(page)).to_contain_text("Searching")
        expect(page.locator(".problems li:visible")).to_have_count(0)
        expect(marked_lines(page)).to_have_count(0)
        expect(control(page, "Export this work as PNG")).to_be_disabled()
    expect(control(page, "Export this work as PNG")).to_be_enabled()


def test_a_hint_names_no_flag(page):
    search(page, SKETCH.replace("}", "  vertical at 100\n}"))
    expect(control(page, "Problems", "list")).to_contain_text("such as mondrian")


def test_favourites_outlast_pages_searches_and_a_reload_and_are_exported_together(page):
    other = SKETCH.replace("400 x 300", "300 x 400")
    search(page, SKETCH)
    for number in [3, 5, 5]:
        control(page, f"Work {number}").click()
        control(page, "Favourite").click()
    expect(page.locator(".favourite")).to_have_count(1)
    control(page, "Next works").click()
    control(page, "Work 30").click()
    control(page, "Favourite").click()
    editor(page).fill(other)
    control(page, "Work 3").click()
    control(page, "Favourite").click()
    page.reload()
    control(page, "Favourites (3)").click()
    expect(page.locator(".gallery .favourite")).to_have_count(3)
    works = stijl.parse(downloaded(page, "Export the favourites as .stijl")[1].decode())
    expected = [*stijl.generate(SKETCH, 31, seed=1)[[3, 30]], stijl.generate(other, 4, seed=1)[3]]
    assert all(work.same_geometry(wanted) for work, wanted in zip(works, expected, strict=True))
    control(page, "Favourites (3)").click()
    expect(control(page, "Work 3")).to_have_attribute("aria-pressed", "true")
