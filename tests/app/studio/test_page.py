"""The three flows, in Chromium. Each page also fails on a console error or a request to another host."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import stijl
from stijl.grammar.words import BLUE, RED

from support.photographs import encoded
from support.studio import (
    CANVAS,
    POSTER,
    SKETCH,
    click_on,
    containing,
    control,
    downloaded,
    drop,
    editor,
    go_to,
    on_a_wall,
    on_screen,
    press_on,
)

# No bound rules this out, and no work meets it.
ENDLESS = "sketch {\n  require balance == 0.123456789\n}\n"


def shown_work(page):
    """The source that the picture itself carries."""
    return page.locator(".picture:visible").evaluate("image => decodeURIComponent(image.src)")


def marked_lines(page):
    return page.locator(".lines .problem:visible")


def test_the_picture_follows_the_text_and_outlasts_a_mistake(page):
    expect(page.locator(".order:visible")).to_have_text(["1", "1", "2"])
    expect(control(page, "Score", "status")).to_have_text(f"{stijl.score(stijl.parse(POSTER))['score'][0]:.2f}")
    editor(page).fill(POSTER.replace("at 100", "at 150"))
    expect(control(page, "vertical a at 150, from 0 to 200")).to_be_attached()
    good = shown_work(page)
    assert "a at 150" in good

    editor(page).fill(POSTER.replace("p at 200 width", "p at 200 widht"))
    expect(control(page, "Problems", "list")).to_contain_text("did you mean 'width'?")
    expect(marked_lines(page)).to_have_text([containing("widht")])
    assert page.evaluate("[...CSS.highlights.get('mistake')].map(String)") == ["widht"]
    expect(page.locator(".segment.problem")).to_have_count(2)
    assert shown_work(page) == good


def test_a_violation_is_marked_in_both_and_mended_by_the_proposed_fix(page):
    editor(page).fill(POSTER.replace("from a to right", "from a to 300"))
    expect(marked_lines(page)).to_have_text([containing("horizontal q")])
    ring = page.locator(".violation").bounding_box()
    middle = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    assert middle == pytest.approx(on_screen(page, CANVAS, 300, 400), abs=1)
    control(page, "Apply the fix").click()
    expect(page.locator(".legality:visible")).to_have_text("Legal")
    assert stijl.check(stijl.parse(editor(page).input_value()))
    expect(editor(page)).to_have_value(containing("# the spine"))


def test_clicks_and_drags_rewrite_the_text_and_can_be_undone(page):
    click_on(page, 50, 100)
    expect(page.locator(".lines .current:visible")).to_have_text(containing("red from"))
    press_on(page, CANVAS, 100, 300)
    expect(page.locator(".lines .current:visible")).to_have_text(containing("vertical"))
    page.mouse.move(*on_screen(page, CANVAS, 160, 310), steps=6)
    page.mouse.up()
    dragged = POSTER.replace("at 100", "at 160")
    expect(editor(page)).to_have_value(dragged)

    control(page, "Blue", "radio").check()
    click_on(page, 300, 450)
    expect(editor(page)).to_have_value(re.compile(r"# warm\n  blue from a to right, q to bottom\n"))
    recolored = editor(page).input_value()
    for key, text in [("Control+z", dragged), ("Control+z", POSTER), ("Control+Shift+Z", dragged)]:
        page.keyboard.press(key)
        expect(editor(page)).to_have_value(text)
    control(page, "Redo").click()
    expect(editor(page)).to_have_value(recolored)


def test_the_keyboard_does_what_the_pointer_does(page):
    editor(page).focus()
    page.keyboard.press("Tab")
    expect(control(page, "Move", "radio")).to_be_focused()
    for key in ["Tab", "Tab", "ArrowLeft", "Shift+ArrowUp", "Shift+ArrowUp"]:
        page.keyboard.press(key)
    expect(editor(page)).to_have_value(POSTER.replace("q at 400", "q at 390"))
    expect(control(page, "horizontal q at 390, from 100 to 400")).to_be_focused()

    for key in ["ArrowRight", "Shift+Tab", "Shift+Tab", "ArrowLeft", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(editor(page)).to_have_value(containing("black from left to a, top to p  # warm"))


def test_the_picture_shows_the_composition_at_the_caret(page):
    editor(page).fill(POSTER + POSTER.replace("Poster", "Second"))
    expect(control(page, "Second", "img")).to_be_visible()
    control(page, "Blue", "radio").check()
    click_on(page, 50, 100)
    expect(editor(page)).to_have_value(containing("blue"))
    assert [work.paints[0].color for work in stijl.parse(editor(page).input_value())] == [RED, BLUE]
    control(page, "Next composition").click()
    expect(control(page, "Poster", "img")).to_be_visible()


def test_a_dropped_sketch_is_passed_on_to_generate(page):
    drop(page, "Sketch.STIJL", SKETCH.replace("\n", "\r\n").encode("utf-8-sig"))
    control(page, "Generate them").click()
    expect(control(page, "Sketch text", "textbox")).to_have_value(SKETCH)


def test_a_title_stays_text(page):
    title = "<script>alert(1)</script><img src=x onerror=alert(1)>"
    editor(page).fill(POSTER.replace("Poster", title))
    expect(page.locator("cite:visible")).to_have_text(title)
    assert page.locator("body script, img[src=x]").count() == 0


def test_exports(page):
    work = stijl.parse(POSTER)
    assert downloaded(page, "Export as SVG") == ("poster.svg", stijl.draw(work, "svg"))
    assert downloaded(page, "Export as .stijl") == ("poster.stijl", POSTER.encode())
    assert downloaded(page, "Export as PDF")[1].startswith(b"%PDF")
    assert Image.open(io.BytesIO(downloaded(page, "Export as PNG")[1])).height == 2048


def test_a_sketch_gives_a_gallery_to_pick_from(page):
    go_to(page, "Generate")
    editor(page).fill(SKETCH)
    control(page, "Seed", "spinbutton").fill("7")
    expect(control(page, "faux-7-0", "img")).to_be_visible()
    expect(page.locator(".progress")).to_have_text("Works 1 to 24, style paper, unfiltered")
    expected = stijl.generate(SKETCH, 48, seed=7)
    assert stijl.parse(downloaded(page, "Export the gallery as .stijl")[1].decode()) == expected[:24]

    control(page, "Next works").click()
    control(page, "Work 30").click()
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
    expect(page.locator(".progress")).to_contain_text("style classic, filtered")
    page.get_by_role("combobox", name="Filter").select_option("off")
    expect(page.locator(".progress")).to_contain_text("style classic, unfiltered")


def test_an_impossible_sketch_highlights_its_conflict(page):
    go_to(page, "Generate")
    editor(page).fill(SKETCH.replace("}", "  require count(blue) == 1\n  require count(red) == 0\n}"))
    expect(marked_lines(page)).to_have_text([containing("count(red) >= 1"), containing("count(red) == 0")])
    expect(control(page, "Problems", "list")).to_contain_text("impossible")


def test_a_long_search_leaves_the_page_alive_and_can_be_cancelled(page):
    go_to(page, "Generate")
    expect(control(page, "Work 24")).to_be_visible()
    editor(page).fill(ENDLESS)
    expect(control(page, "Cancel")).to_be_visible()
    go_to(page, "Write")
    editor(page).fill(POSTER.replace("Poster", "Meanwhile"))
    expect(control(page, "Meanwhile", "img")).to_be_visible()
    go_to(page, "Generate")
    control(page, "Cancel").click()
    expect(page.locator(".progress")).to_have_text("Cancelled")
    editor(page).fill(SKETCH)
    expect(page.locator(".progress")).to_contain_text("style paper")


def test_a_dropped_picture_is_read_corrected_and_fixed(page):
    drop(page, "wall.png", encoded(on_a_wall(POSTER.replace("from a to right", "from a to 300"))))
    expect(control(page, "The photograph", "img")).to_be_visible()
    expect(control(page, "Problems", "list")).to_contain_text("hanging-line")
    ring = page.locator(".violation").bounding_box()
    assert (ring["x"] + 15, ring["y"] + 15) == pytest.approx(on_screen(page, (500, 600), 350, 450), abs=3)

    control(page, "Yellow", "radio").check()
    page.mouse.click(*on_screen(page, (500, 600), 300, 150))
    expect(editor(page)).to_have_value(containing("yellow"))
    control(page, "Apply the fix").click()
    expect(page.locator(".legality:visible")).to_have_text("Legal")
    corrected = editor(page).input_value()
    page.reload()
    expect(editor(page)).to_have_value(corrected)
    expect(control(page, "The photograph", "img")).to_be_visible()

    for corner, y in [("Top right", 50), ("Bottom right", 550)]:
        before = editor(page).input_value()
        page.get_by_role("button", name=corner).hover()
        page.mouse.down()
        page.mouse.move(*on_screen(page, (500, 600), 300, y), steps=2)
        page.mouse.up()
        expect(editor(page)).not_to_have_value(before)
    assert stijl.parse(editor(page).input_value())[0].canvas == pytest.approx((250, 500), abs=3)
    for _ in range(2):
        control(page, "Undo").click()
    expect(editor(page)).to_have_value(corrected)


def test_doubts_are_marked_until_they_are_settled(page):
    dingy = (
        POSTER.replace("}", f"white #{f'{level:x}' * 3} from a to right, q to bottom }}")
        for level in range(208, 232, 4)
    )
    picture = next(picture for text in dingy if stijl.extract(picture := encoded(on_a_wall(text))).doubts)
    (doubt,) = stijl.extract(picture).doubts
    go_to(page, "Validate")
    with page.expect_file_chooser() as chooser:
        control(page, "Choose a photograph").press("Enter")
    chooser.value.set_files({"name": "dingy.png", "mimeType": "image/png", "buffer": picture})
    expect(page.locator(".doubts li")).to_contain_text([doubt.message[1:]])
    expect(control(page, "The photograph", "img")).to_be_visible()
    outline = page.locator(".doubt").bounding_box()
    assert (outline["x"], outline["y"]) == pytest.approx(on_screen(page, (500, 600), 150, 450), abs=6)
    control(page, "Blue", "radio").check()
    page.mouse.click(*on_screen(page, (500, 600), 300, 500))
    expect(page.locator(".doubt")).to_have_count(0)
    control(page, "Undo").click()
    page.get_by_role("button", name="Settled").click()
    expect(page.locator(".doubt")).to_have_count(0)

    control(page, "Turn").click()
    expect(page.locator(".caption:visible")).to_contain_text("500 × 400")
    before = editor(page).input_value()
    page.get_by_role("button", name="Top left corner").press("Shift+ArrowRight")
    expect(editor(page)).not_to_have_value(before)


def test_a_picture_outside_the_grammar_says_why(page):
    drop(page, "notes.txt", b"no picture")
    expect(page.locator("#notice")).to_contain_text("no JPEG, PNG, HEIC, AVIF, WebP, TIFF, GIF or BMP")
    drop(page, "blank.png", encoded(np.full((200, 200, 3), 240, np.uint8)))
    expect(page.get_by_role("alert")).to_contain_text("line")
    control(page, "Read it anyway").click()
    expect(control(page, "Problems", "list")).to_contain_text("no-vertical")


def test_each_control_has_a_name_and_nothing_overflows_a_narrow_window(page):
    page.set_viewport_size({"width": 800, "height": 700})
    drop(page, "wall.png", encoded(on_a_wall(POSTER)))
    for flow, ready in [("Validate", ".segment"), ("Generate", ".gallery button"), ("Write", ".segment")]:
        go_to(page, flow)
        page.locator(f"{ready}:visible").first.wait_for()
        controls = re.findall(
            r"- '?(button|link|textbox|combobox|spinbutton|radio|checkbox|img)\b( \")?",
            page.locator("body").aria_snapshot(),
        )
        assert len(controls) > 20
        assert [role for role, name in controls if not name] == []
        assert page.evaluate("document.documentElement.scrollWidth") == 800
