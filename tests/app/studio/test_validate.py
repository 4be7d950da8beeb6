"""Validate, in Chromium."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import stijl
from stijl.engine.extraction.doubts import Doubt, open_doubts, with_doubts
from stijl.grammar.language.writing import write
from stijl.grammar.words import BLUE, RED

from support.photographs import encoded
from support.studio import (
    POSTER,
    containing,
    control,
    downloaded,
    drag,
    drop,
    drop_file,
    editor,
    exported,
    go_to,
    notice,
    on_a_wall,
    on_screen,
    read_photograph,
    restartable,
    save_and_wait,
    screen_color,
)

WALL = 500, 600  # the size of `on_a_wall`'s picture
DOUBTS = [
    Doubt("a red cell may be gray", 0.6, (0, 0, 100, 200), part="color", key="doubt-1"),
    Doubt("a white cell may be gray", 0.7, (100, 200, 400, 400), part="color", key="doubt-2"),
    Doubt("this line may be a shadow", 0.8, (100, 392, 400, 408), part="horizontal", key="doubt-3"),
    Doubt("this line may be a crack", 0.9, (92, 200, 108, 400), part="vertical", key="doubt-4"),
]


def listed(page):
    return page.locator(".doubts li:visible b")


def click_on_wall(page, x, y):
    page.mouse.click(*on_screen(page, WALL, x + 50, y + 50))


@pytest.fixture
def doubted(page):
    """The poster's photograph, under a reading with `DOUBTS`."""
    read_photograph(page)
    editor(page).fill(write(with_doubts(stijl.parse(POSTER)[0], DOUBTS).batch))
    expect(listed(page)).to_have_count(4)
    return page


def test_a_dropped_picture_is_read_corrected_and_fixed(page):
    drop(page, "wall.png", encoded(on_a_wall(POSTER.replace("from a to right", "from a to 300"))))
    expect(control(page, "The photograph", "img")).to_be_visible()
    expect(control(page, "Problems", "list")).to_contain_text("hanging-line")
    ring = page.locator(".violation").bounding_box()
    assert (ring["x"] + 15, ring["y"] + 15) == pytest.approx(on_screen(page, WALL, 350, 450), abs=3)

    control(page, "Yellow", "radio").check()
    page.mouse.click(*on_screen(page, WALL, 300, 150))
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
        page.mouse.move(*on_screen(page, WALL, 300, y), steps=2)
        page.mouse.up()
        expect(editor(page)).not_to_have_value(before)
    assert stijl.parse(editor(page).input_value())[0].canvas == pytest.approx((250, 500), abs=3)
    for _ in range(2):
        control(page, "Undo").click()
    expect(editor(page)).to_have_value(corrected)


def test_doubts_are_marked_until_they_are_settled(page):
    picture = encoded(on_a_wall(POSTER))
    go_to(page, "Validate")
    with page.expect_file_chooser() as chooser:
        control(page, "Choose a photograph").press("Enter")
    chooser.value.set_files({"name": "dingy.png", "mimeType": "image/png", "buffer": picture})
    expect(editor(page)).to_have_value(containing("id dingy"))
    doubt = Doubt("a white cell may be gray", 0.6, (100, 400, 400, 500), part="color", key="doubt-1")
    editor(page).fill(write(with_doubts(stijl.parse(POSTER)[0], [doubt]).batch))
    expect(page.locator(".doubts li")).to_contain_text([doubt.message[1:]])
    expect(control(page, "The photograph", "img")).to_be_visible()
    outline = page.locator(".doubt").bounding_box()
    assert (outline["x"], outline["y"]) == pytest.approx(on_screen(page, WALL, 150, 450), abs=6)
    control(page, "Blue", "radio").check()
    page.mouse.click(*on_screen(page, WALL, 300, 500))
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


def test_doubts_follow_each_kind_of_correction_into_the_file(doubted):
    page = doubted
    control(page, "Draw a vertical line", "radio").check()
    click_on_wall(page, 330, 300)
    expect(page.locator(".segment.axis-0:visible")).to_have_count(4)
    expect(listed(page)).to_have_count(4)
    control(page, "Move", "radio").check()
    drag(page, (250, 450), (250, 400), WALL)
    expect(listed(page)).to_have_text(["60%", "70%", "90%"])
    editor(page).fill(editor(page).input_value().replace("  red ", "  gray "))
    expect(listed(page)).to_have_text(["70%", "90%"])
    control(page, "True size", "textbox").fill("40 x 50 cm")
    control(page, "True size", "textbox").press("Enter")
    expect(editor(page)).to_have_value(containing("40 x 50 cm"))
    page.get_by_role("button", name="Settled").first.dblclick(delay=150)
    assert list(exported(page).info.meta) == ["doubt-4"]
    expect(listed(page)).to_have_text(["90%"])
    editor(page).fill(editor(page).input_value().replace(" at 10 ", " at 20 "))
    assert exported(page).info.meta == {}


def test_a_real_photograph_is_corrected_until_no_doubt_is_left(page, data):
    photograph = data / "photos" / "b108.jpg"
    drop_file(page, photograph)
    expect(editor(page)).to_have_value(containing("id b108"))
    control(page, "Gray", "radio").check()
    doubt = next(doubt for doubt in stijl.extract(photograph).doubts if doubt.message == "a blue cell may be gray")
    expect(control(page, f"Settled: {doubt.message}")).to_be_visible()
    page.get_by_role("button", name="blue cell from {:g}, {:g}".format(*doubt.box)).click()
    work = exported(page)
    assert doubt.key not in work.info.meta
    expect(listed(page)).to_have_count(len(open_doubts(work)))
    for left in reversed(range(len(open_doubts(work)))):
        page.get_by_role("button", name="Settled").first.press("Enter")
        expect(listed(page)).to_have_count(left)
    assert b"doubt" not in downloaded(page, "Export as .stijl")[1]


def test_a_turn_and_a_size_change_the_corrected_work_and_the_photograph_turns_too(doubted):
    page, turned_wall = doubted, WALL[::-1]
    control(page, "Blue", "radio").check()
    click_on_wall(page, 250, 100)
    expect(editor(page)).to_have_value(containing("blue"))
    editor(page).fill(editor(page).input_value().replace("top to p\n", "top to p  # checked\n", 1))
    control(page, "True size", "textbox").fill("50 x 40 cm")
    control(page, "True size", "textbox").press("Enter")
    expect(notice(page)).to_contain_text("turn the work if it lies on its side")
    control(page, "Turn").click()
    expect(editor(page)).to_have_value(containing("canvas 50 x 40 cm"))
    expect(editor(page)).to_have_value(re.compile(r"red .*# checked"))
    work = exported(page)
    assert [paint[:5] for paint in work.paints] == [(RED, 30, 0, 50, 10), (BLUE, 30, 10, 50, 40)]
    shadow = open_doubts(work)[2]
    assert (len(open_doubts(work)), shadow.part) == (4, "vertical")
    assert shadow.box == pytest.approx((9.2, 10, 10.8, 40))

    control(page, "Draw a vertical line", "radio").check()
    page.mouse.click(*on_screen(page, turned_wall, 250, 300))
    line = page.get_by_role("button", name=re.compile(r"vertical \w+ at (20|19\.9|20\.1),")).bounding_box()
    assert line["height"] > 10 * line["width"]
    before = exported(page)
    control(page, "Overlay", "checkbox").uncheck()
    red, green, _ = screen_color(page, 450, 100, turned_wall)
    assert red > 3 * green
    page.mouse.click(*on_screen(page, turned_wall, 450, 300))
    assert exported(page) == before


def test_corrections_and_their_photograph_come_together_after_a_restart(browser, tmp_path):
    photograph = tmp_path / "wall.png"
    photograph.write_bytes(encoded(on_a_wall(POSTER)))
    (tmp_path / "d.stijl").write_text(POSTER)
    with restartable(browser, tmp_path, "d.stijl") as (page, restart):
        drop_file(page, photograph)
        expect(editor(page)).to_have_value(containing("id wall"))
        corrected = editor(page).input_value().replace("red", "blue")
        editor(page).fill(corrected)
        restart("d.stijl")
        page.reload()
        expect(page.get_by_text("Drop wall.png here again")).to_be_visible()
        drop_file(page, photograph)
        expect(control(page, "The photograph", "img")).to_be_visible()
        expect(page.locator(".cell[aria-label^=blue]:visible")).to_have_count(1)
        expect(editor(page)).to_have_value(corrected)

        restart("d.stijl")  # with no reload, the page still has the file
        page.get_by_role("button", name="Top left corner").press("Shift+ArrowRight")
        expect(editor(page)).to_have_value(containing("red"))
        control(page, "Undo").click()
        expect(editor(page)).to_have_value(corrected)
        expect(control(page, "The photograph", "img")).to_be_visible()


def test_a_hidden_part_is_restored_in_a_gallery(page):
    picture = on_a_wall(POSTER)
    picture[400:500, 330:430] = 40, 140, 60  # over the line q
    drop(page, "wall.png", encoded(picture))
    expect(page.locator(".segment:visible").or_(control(page, "Read it anyway")).first).to_be_visible()
    if control(page, "Read it anyway").is_visible():
        control(page, "Read it anyway").click()
    control(page, "Hide", "radio").check()
    drag(page, (480, 580), (310, 380), WALL)
    expect(page.locator(".covers polygon:not(.dragged)")).to_have_count(1)
    control(page, "Restore them").click()
    expect(control(page, "Completion 1")).to_be_visible()
    sketch = stijl.parse(editor(page).input_value())
    assert sketch.unknowns[0][:4] == pytest.approx((260, 330, 400, 500), abs=3)
    chances = [float(text.strip("<>% ")) for text in page.locator(".gallery small").all_text_contents()]
    assert chances == sorted(chances, reverse=True) and chances[0] > chances[-1]
    best = exported(page, "Export this work")
    assert stijl.check(best, sketch)
    assert any(piece[:4] == pytest.approx((1, 400, 100, 400), abs=3) for piece in best.pieces)


def test_the_report_has_the_photograph_and_only_the_open_doubts(doubted):
    editor(doubted).fill(editor(doubted).input_value().replace("  red ", "  gray "))
    name, report = downloaded(doubted, "Export as Report")
    assert name == "poster.html"
    assert b"wall.png" in report and b"data:image/jpeg" in report
    assert [doubt.message.encode() in report for doubt in DOUBTS] == [False, True, True, True]


def test_a_saved_reading_is_laid_over_its_photograph_and_saved_again(page, studio):
    saved = POSTER.replace("  canvas", "  id wall\n  canvas").replace("red", "blue")
    studio.file.write_text(saved)
    page.reload()
    read_photograph(page)
    control(page, "Use your text from Write").click()
    expect(page.locator(".cell[aria-label^=blue]:visible")).to_have_count(1)
    control(page, "Yellow", "radio").check()
    click_on_wall(page, 50, 100)
    save_and_wait(page)
    assert studio.file.read_text() == saved.replace("blue", "yellow")


def test_a_lozenge_is_held_by_its_tips_and_read_again_as_one(page, data):
    drop_file(page, data / "more-photos" / "lozenge-1933.jpg")
    expect(editor(page)).to_have_value(re.compile(r"canvas .* lozenge"))
    before, frame = editor(page).input_value(), page.locator(".frame:visible").bounding_box()
    for handle in page.locator(".corner").all():
        assert frame["y"] - 11 <= handle.bounding_box()["y"] <= frame["y"] + frame["height"]
    page.locator(".corner").first.press("ArrowRight")
    expect(editor(page)).not_to_have_value(before)
    assert exported(page).lozenge
    expect(page.locator(".facts:visible")).to_contain_text(re.compile("score", re.IGNORECASE))
    expect(page.locator(".facts:visible")).not_to_contain_text("--style")
