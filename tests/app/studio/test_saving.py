"""Save writes the page's own file, with all that the page shows, and asks before it replaces anything else."""

import numpy as np
import pytest
from playwright.sync_api import expect

import stijl
from stijl.grammar.words import BLUE, RED

from support.photographs import encoded
from support.studio import (
    POSTER,
    click_on,
    containing,
    control,
    downloaded,
    drag,
    drop,
    editor,
    held_back,
    notice,
    on_a_wall,
    read_photograph,
    restartable,
    save_and_wait,
)

MINE = POSTER + "# mine\n"


@pytest.fixture
def reading(page, studio):
    """A page whose reading of a photograph is saved in the file."""
    read_photograph(page)
    control(page, "Save to poster.stijl").click()
    control(page, "Overwrite it").click()
    expect(notice(page)).to_have_text("Saved poster.stijl.")
    return page


def test_a_reload_keeps_the_text_and_saving_asks_before_it_overwrites(page, studio):
    mine, theirs = POSTER + "# mine, half typed {", POSTER + "# theirs\n"
    editor(page).fill(mine)
    studio.file.write_text(theirs)
    page.reload()
    expect(editor(page)).to_have_value(mine)

    for answer, on_disk in [("Cancel", theirs), ("Overwrite it", mine)]:
        page.keyboard.press("Control+s")
        expect(page.get_by_role("dialog")).to_contain_text("poster.stijl has changed on disk")
        control(page, answer).click()
        expect(page.locator(".save.unsaved:visible")).to_have_count(int(answer == "Cancel"))
        assert studio.file.read_text() == on_disk

    editor(page).fill(POSTER)
    control(page, "Save poster.stijl").click()
    expect(page.locator(".save.unsaved:visible")).to_have_count(0)
    assert studio.file.read_text() == POSTER
    studio.file.write_text(theirs)
    page.reload()
    expect(editor(page)).to_have_value(theirs)


def test_an_example_does_not_replace_the_file_unasked(page, studio):
    control(page, "Examples", "combobox").select_option("pinwheel")
    expect(control(page, "Pinwheel", "img")).to_be_visible()
    control(page, "Save to poster.stijl").click()
    expect(page.get_by_role("dialog")).to_contain_text("did not come from poster.stijl")
    page.keyboard.press("Escape")
    control(page, "Undo").click()
    expect(editor(page)).to_have_value(POSTER)
    assert studio.file.read_text() == POSTER


@pytest.mark.parametrize("other", ["other.stijl", "copy/d.stijl", None])
def test_an_old_tab_does_not_save_to_the_file_of_a_later_studio(browser, tmp_path, other):
    (tmp_path / "copy").mkdir()
    files = [tmp_path / name for name in ["d.stijl", "other.stijl", "copy/d.stijl"]]
    for file in files:
        file.write_text(POSTER)
    with restartable(browser, tmp_path, "d.stijl") as (page, restart):
        editor(page).fill(MINE)
        restart(other)
        control(page, "Save d.stijl").click()
        expect(notice(page)).to_contain_text("Nothing was saved, since the studio now runs")
        assert [file.read_text() for file in files] == [POSTER] * 3
        restart("d.stijl")
        save_and_wait(page)
        assert [file.read_text() for file in files] == [MINE, POSTER, POSTER]


@pytest.mark.parametrize("mishap", ["emptied", "renamed"])
def test_a_file_that_is_gone_is_not_written_unasked(page, studio, tmp_path, mishap):
    editor(page).fill(MINE)
    studio.file.rename(tmp_path / "renamed.stijl")
    if mishap == "emptied":
        studio.file.touch()
    control(page, "Save poster.stijl").click()
    expect(page.get_by_role("dialog")).to_contain_text("emptied, renamed or deleted")
    assert not studio.file.exists() or not studio.file.read_text()
    control(page, "Write it again").click()
    expect(notice(page)).to_have_text("Saved poster.stijl.")
    assert studio.file.read_text() == MINE


def test_an_empty_text_is_not_saved(page, studio):
    editor(page).fill("")
    page.keyboard.press("Control+s")
    expect(notice(page)).to_have_text("There is no text to save.")
    assert studio.file.read_text() == POSTER


def test_a_text_that_was_saved_over_does_not_come_back_unasked(page, studio):
    control(page, "Examples", "combobox").select_option("pinwheel")
    control(page, "Save to poster.stijl").click()
    control(page, "Overwrite it").click()
    expect(notice(page)).to_have_text("Saved poster.stijl.")
    control(page, "Undo").click()
    control(page, "Save poster.stijl").click()
    expect(page.get_by_role("dialog")).to_contain_text("has changed on disk")
    assert "Pinwheel" in studio.file.read_text()


def test_an_example_chosen_during_a_save_is_not_taken_for_the_file(page, studio):
    editor(page).fill(MINE)
    with held_back(page, "save"):
        page.keyboard.press("Control+s")
        control(page, "Examples", "combobox").select_option("pinwheel")
    expect(notice(page)).to_have_text("Saved poster.stijl.")
    expect(control(page, "Save to poster.stijl")).to_be_visible()
    expect(page.locator(".drafts:visible")).to_have_count(0)
    assert studio.file.read_text() == MINE


def test_a_save_during_a_save_is_made_too(page, studio):
    with held_back(page, "save"):
        for text in [POSTER + "# first\n", MINE]:
            editor(page).fill(text)
            page.keyboard.press("Control+s")
    expect(page.locator(".save.unsaved:visible")).to_have_count(0)
    assert studio.file.read_text() == MINE


def test_a_save_waits_for_a_click_and_a_drag(page, studio):
    with held_back(page, "recolor"):
        control(page, "Blue", "radio").check()
        click_on(page, 50, 100)
        control(page, "Move", "radio").check()
        drag(page, (100, 300), (160, 300))
        page.keyboard.press("Control+s")
    expect(notice(page)).to_have_text("Saved poster.stijl.")
    assert studio.file.read_text() == POSTER.replace("red", "blue").replace("at 100", "at 160")


def test_an_export_waits_for_a_click(page):
    with page.expect_download() as download, held_back(page, "recolor"):
        control(page, "Blue", "radio").check()
        click_on(page, 50, 100)
        control(page, "Export as .stijl").click()
    assert download.value.path().read_text() == POSTER.replace("red", "blue")


@pytest.mark.parametrize("by", ["click", "key"])
def test_a_save_takes_in_a_size_that_is_only_typed(reading, studio, by):
    with held_back(reading, "resize"):
        control(reading, "True size", "textbox").fill("40 x 50 cm")
        reading.locator(".save:visible").click() if by == "click" else reading.keyboard.press("Control+s")
    expect(editor(reading)).to_have_value(containing("40 x 50 cm"))
    expect(reading.locator(".save.unsaved:visible")).to_have_count(0)
    assert studio.file.read_text() == editor(reading).input_value()


def test_a_save_takes_in_a_corner_that_is_still_moving(reading, studio):
    before = studio.file.read_text()
    reading.get_by_role("button", name="Top left corner").press("Shift+ArrowRight")
    reading.keyboard.press("Control+s")
    expect(editor(reading)).not_to_have_value(before)
    expect(reading.locator(".save.unsaved:visible")).to_have_count(0)
    assert studio.file.read_text() == editor(reading).input_value()


def test_a_save_asks_before_it_leaves_out_a_size_that_cannot_be_read(reading, studio):
    before = studio.file.read_text()
    editor(reading).fill(before + "# mine\n")
    control(reading, "True size", "textbox").fill("forty")
    for answer, on_disk in [("Cancel", before), ("Go on without them", before + "# mine\n")]:
        control(reading, "Save poster.stijl").click()
        expect(reading.get_by_role("dialog")).to_contain_text("could not be read with these settings")
        control(reading, answer).click()
        expect(reading.locator(".save.unsaved:visible")).to_have_count(int(answer == "Cancel"))
        assert studio.file.read_text() == on_disk


def test_a_save_asks_before_it_leaves_out_corrections_for_a_new_corner(page, studio):
    studio.file.write_text("")
    read_photograph(page)
    corrected = editor(page).input_value().replace("red", "blue")
    editor(page).fill(corrected)
    with held_back(page, "extract"):
        page.get_by_role("button", name="Top left corner").press("Shift+ArrowRight")
        control(page, "Save to poster.stijl").click()
    expect(page.get_by_role("dialog")).to_contain_text("without your corrections")
    control(page, "Cancel").click()
    control(page, "Undo").click()
    expect(editor(page)).to_have_value(corrected)
    assert studio.file.read_text() == ""


def test_a_refused_picture_leaves_the_corrections(reading, studio):
    corrected = editor(reading).input_value().replace("red", "blue")
    editor(reading).fill(corrected)
    drop(reading, "blank.png", encoded(np.full((200, 200, 3), 240, np.uint8)))
    expect(reading.get_by_role("alert")).to_contain_text("line")
    reading.reload()
    expect(editor(reading)).to_have_value(corrected)
    save_and_wait(reading)
    assert studio.file.read_text() == corrected
    control(reading, "Back to the last reading").click()
    expect(reading.locator(".segment:visible").first).to_be_visible()
    expect(control(reading, "The photograph", "img")).to_have_js_property("naturalWidth", 500)


def test_the_true_size_outlasts_a_reload_and_follows_undo(reading):
    size = control(reading, "True size", "textbox")
    size.fill("40 x 50 cm")
    size.press("Enter")
    expect(editor(reading)).to_have_value(containing("40 x 50 cm"))
    for step, shown in [("Undo", ""), ("Redo", "40 x 50 cm")]:
        control(reading, step).click()
        expect(size).to_have_value(shown)
    reading.reload()
    before = editor(reading).input_value()
    reading.get_by_role("button", name="Top left corner").press("Shift+ArrowRight")
    expect(editor(reading)).not_to_have_value(before)
    expect(editor(reading)).to_have_value(containing("40 x 50 cm"))


def test_no_turn_or_photograph_is_passed_over_while_one_is_read(reading):
    with held_back(reading, "turn"):
        control(reading, "Turn").dblclick()
    upside_down = stijl.parse(downloaded(reading, "Export as .stijl")[1].decode())[0]
    (red,) = (paint for paint in upside_down.paints if paint.color == RED)
    assert red[1:5] == pytest.approx((300, 300, 400, 500), abs=3)
    with held_back(reading, "turn"):
        control(reading, "Turn").click()
        drop(reading, "second.png", encoded(on_a_wall(POSTER)))
        control(reading, "Turn").click()
    assert downloaded(reading, "Export as .stijl")[0] == "second.stijl"


def test_undo_stays_with_the_work_that_it_changes(page):
    editor(page).fill("".join(POSTER.replace("Poster", f"Work {number}") for number in range(1, 13)))
    expect(control(page, "Work 12", "img")).to_be_visible()
    for number in range(1, 8):
        control(page, "Next composition").click()
        expect(control(page, f"Work {number}", "img")).to_be_visible()
    control(page, "Blue", "radio").check()
    for step in ["Undo", None]:
        click_on(page, 50, 100)
        expect(page.locator(".picture:visible")).to_have_attribute("src", containing("blue"))
        if step:
            control(page, step).click()
            expect(page.locator(".picture:visible")).not_to_have_attribute("src", containing("blue"))
    colors = [work.paints[0].color for work in stijl.parse(editor(page).input_value())]
    assert colors == [RED] * 6 + [BLUE] + [RED] * 5
