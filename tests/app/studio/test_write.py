"""Write, in Chromium. Each page also fails on a console error or a request to another host."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import stijl
from stijl.grammar.words import BLUE, RED, YELLOW

from support.photographs import encoded
from support.studio import (
    CANVAS,
    POSTER,
    SKETCH,
    click_on,
    containing,
    control,
    downloaded,
    drag,
    drop,
    editor,
    exported,
    go_to,
    legality,
    marked_lines,
    notice,
    on_a_wall,
    on_screen,
    press_on,
    restartable,
    screen_color,
)


def shown_work(page):
    """The source that the picture itself carries."""
    return page.locator(".picture:visible").evaluate("image => decodeURIComponent(image.src)")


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
    for key in [*["Tab"] * 3, "ArrowLeft", "Shift+ArrowUp", "Shift+ArrowUp"]:
        page.keyboard.press(key)
    expect(editor(page)).to_have_value(POSTER.replace("q at 400", "q at 390"))
    expect(control(page, "horizontal q at 390, from 100 to 400")).to_be_focused()

    for key in ["ArrowRight", *["Shift+Tab"] * 3, "ArrowLeft", *["Tab"] * 3, "Enter"]:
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
    assert downloaded(page, "Export as Report") == ("poster.html", stijl.report(work).html().encode())
    assert Image.open(io.BytesIO(downloaded(page, "Export as PNG")[1])).height == 2048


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


def test_a_dragged_line_takes_along_what_is_written_to_follow_it(page):
    text = stijl.format_source(POSTER.replace("q at 400", "q at p + 250"))
    editor(page).fill(text)
    expect(control(page, "horizontal q at 450, from 100 to 400")).to_be_attached()
    drag(page, (250, 200), (250, 120))
    expect(editor(page)).to_have_value(text.replace("p at 200", "p at 120"))
    drag(page, (250, 120), (250, 330))  # q would leave the canvas
    expect(editor(page)).to_have_value(text.replace("p at 200", "p at 243"))


def test_no_mark_hides_the_colour_of_a_cell(page):
    cells = [(50, 100), (250, 100), (250, 300), (250, 450)]
    red, white, *_ = before = [screen_color(page, *cell) for cell in cells]
    control(page, "Red", "radio").check()
    click_on(page, *cells[1])
    expect(page.locator(".cell[aria-label^=red]")).to_have_count(2)
    assert before == [red, white, white, white]
    assert [screen_color(page, *cell) for cell in cells] == [red, red, white, white]


def test_a_work_is_drawn_on_a_new_canvas_and_no_line_goes_on_another(page):
    control(page, "New canvas").dblclick()
    expect(legality(page)).to_have_text("Draw a line to begin")
    page.mouse.click(*on_screen(page, (600, 600), 200, 300))
    expect(legality(page)).to_have_text("Legal")
    page.mouse.click(*on_screen(page, (600, 600), 203, 400))
    expect(notice(page)).to_have_text("There is a line here already.")
    page.mouse.click(*on_screen(page, (600, 600), 209, 400))
    work = exported(page)
    assert [piece.at for piece in work.pieces] == pytest.approx([200, 214], abs=1)
    assert stijl.check(work)
    for _ in range(3):
        control(page, "Undo").click()
    expect(editor(page)).to_have_value(POSTER)


def test_one_work_of_many_is_shown_judged_and_exported_with_its_comment(page):
    works = [POSTER.replace("A poster.", f"Number {number}.") for number in range(1, 13)]
    works[9] = works[9].replace("from a to right", "from a to 300")
    editor(page).fill("\n".join(works))
    expect(legality(page)).to_have_text("Violations in 1 other work")
    caret = editor(page).input_value().index("Number 7")
    editor(page).evaluate("(area, caret) => area.setSelectionRange(caret, caret)", caret)
    expect(page.locator(".caption:visible")).to_contain_text("7 of 12")
    own = works[6].replace("  canvas", "  id poster-7\n  canvas")
    assert downloaded(page, "Export as .stijl") == ("poster-7.stijl", own.encode())
    page.get_by_role("button", name="Go to line").click()
    expect(legality(page)).to_have_text("1 violation")


def test_the_page_goes_on_after_a_restart(browser, tmp_path):
    (tmp_path / "d.stijl").write_text(POSTER)
    with restartable(browser, tmp_path, "d.stijl") as (page, restart):
        go_to(page, "Generate")
        editor(page).fill(SKETCH)
        expect(page.locator(".progress")).to_contain_text("Works 0 to 23, style paper")

        def meanwhile():
            control(page, "Next works").click()
            expect(page.get_by_role("alert")).to_contain_text("The studio is not running")
            expect(page.locator(".progress")).to_have_text("Waiting for the studio")
            expect(page.locator(".problems li:visible")).to_have_count(0)
            go_to(page, "Write")
            editor(page).fill(POSTER.replace("Poster", "Meanwhile"))

        restart("d.stijl", meanwhile)
        expect(control(page, "Meanwhile", "img")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        drag(page, (100, 300), (160, 300))
        expect(editor(page)).to_have_value(containing("a at 160"))
        go_to(page, "Generate")
        control(page, "Next works").click()
        expect(page.locator(".progress")).to_contain_text("Works 24 to 47")


def test_each_constant_has_a_slider_and_one_pull_is_one_step(page):
    lets = "  let spine = 25%  # 1 in 4\n  let half = bottom / 2\n  let p2 = half\n  canvas"
    text = POSTER.replace("  canvas", lets).replace("at 100", "at spine").replace("at 200", "at p2")
    editor(page).fill(text)
    for name, value, written in [("half", "4", "bottom / 4"), ("p2", "20", "half + 20")]:
        control(page, name, "slider").fill(value)
        expect(editor(page)).to_have_value(containing(f"let {name} = {written}\n"))
    expect(control(page, "horizontal p at 145, from 0 to 100")).to_be_attached()
    before, track = editor(page).input_value(), control(page, "spine", "slider").bounding_box()
    page.mouse.move(track["x"] + track["width"] / 4, track["y"] + track["height"] / 2)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] / 2, track["y"], steps=4)
    page.mouse.up()
    expect(editor(page)).to_have_value(before.replace("25%", "50%"))
    expect(control(page, "vertical a at 200, from 0 to 145")).to_be_attached()
    control(page, "Undo").click()
    expect(editor(page)).to_have_value(before)
    expect(control(page, "spine", "slider")).to_have_value("25")


def test_surprises_are_mapped_and_listed(page):
    text = POSTER.replace("q at 400 width 10", "q at 400 width 60")
    editor(page).fill(text)
    control(page, "Surprise", "checkbox").check()
    rarest = stijl.surprises(stijl.parse(text))[0]
    expect(page.locator(".surprises li:visible").first).to_contain_text(str(rarest)[1:])
    rarity = page.locator(".heat .line").evaluate_all("all => all.map((line) => line.style.cssText)")
    assert rarity[-1] == "--rarity: 100%;" != rarity[0]
    box = page.locator(".heat .line").last.bounding_box()
    assert box["y"] + box["height"] / 2 == pytest.approx(on_screen(page, CANVAS, 0, 400)[1], abs=1)
    control(page, "Surprise", "checkbox").uncheck()
    expect(page.locator(".heat polygon")).to_have_count(0)


def test_lines_are_coloured_and_woven_on_a_lozenge_with_an_inset(page):
    control(page, "Lozenge", "checkbox").check()
    expect(editor(page)).to_have_value(containing("canvas 400 x 500 lozenge"))
    control(page, "Yellow", "radio").check()
    click_on(page, 100, 300)
    control(page, "Weave", "radio").check()
    control(page, "crossing at 100, 200, horizontal on top").click()
    expect(editor(page)).to_have_value(containing("width 10 yellow over p  # the spine"))
    control(page, "Inset", "radio").check()
    drag(page, (260, 300), (220, 250))
    control(page, "Blue", "radio").check()
    control(page, "red inset from 220, 250 to 260, 300").click()
    control(page, "Move", "radio").check()
    expect(editor(page)).to_have_value(containing("blue inset"))
    drag(page, (240, 270), (200, 280))
    drag(page, (300, 200), (300, 220))
    work = exported(page)
    assert (work.overs, [inset[:5] for inset in work.insets]) == ([(100, 220)], [(BLUE, 180, 260, 220, 310)])
    assert [piece.color == YELLOW for piece in work.pieces] == [True, False, False]
    assert stijl.check(work)
    click_on(page, 200, 280)  # so that no line is marked
    assert screen_color(page, 20, 20) == screen_color(page, -10, 20) != screen_color(page, 200, 100)
    assert screen_color(page, 100, 220) == screen_color(page, 100, 260) != screen_color(page, 130, 220)


@pytest.mark.parametrize("statement", ["grid 25 x 50", 'meta sketch "sketch {\\n grid 25 x 10%\\n}"'])
def test_the_tools_snap_to_a_grid(page, statement):
    editor(page).fill(POSTER.replace("  canvas", f"  {statement}\n  canvas"))
    expect(page.locator(".caption:visible")).to_contain_text("grid 25 × 50")
    drag(page, (100, 300), (168, 300))
    control(page, "horizontal q at 400, from 175 to 400").press("Shift+ArrowUp")
    control(page, "Draw a horizontal line", "radio").check()
    click_on(page, 300, 112)
    assert sorted(piece.at for piece in exported(page).pieces) == [100, 175, 200, 350]
