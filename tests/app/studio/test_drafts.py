"""No text is dropped until it is saved or discarded."""

import json

import pytest
from playwright.sync_api import expect

from support.photographs import encoded
from support.studio import (
    POSTER,
    SKETCH,
    containing,
    control,
    drop,
    editor,
    go_to,
    notice,
    on_a_wall,
    read_photograph,
    restartable,
    save_and_wait,
)

MINE = POSTER.replace("Poster", "Mine")
THEIRS = POSTER.replace("Poster", "Theirs")


def drafts(page):
    return page.locator(".drafts li:visible")


def new_tab(page, studio):
    tab = page.context.new_page()
    tab.goto(studio.address)
    return tab


def draft_texts(page):
    """The text that is shown, and those that the list gives."""
    expect(editor(page)).not_to_be_empty()
    texts = {editor(page).input_value()}
    for number in range(drafts(page).count()):
        drafts(page).nth(number).get_by_role("button", name="Open").click()
        texts.add(editor(page).input_value())
        control(page, "Undo").click()
    return texts


def choose_example(page):
    control(page, "Examples", "combobox").select_option("pinwheel")


def drop_a_file(page):
    drop(page, "theirs.stijl", THEIRS.encode())


def edit_a_generated_work(page):
    go_to(page, "Generate")
    editor(page).fill(SKETCH)
    control(page, "Edit this work").click()


@pytest.mark.parametrize("replace", [choose_example, drop_a_file, edit_a_generated_work])
def test_a_text_that_gives_way_is_kept_until_it_is_saved(page, studio, replace):
    editor(page).fill(MINE)
    replace(page)
    expect(editor(page)).not_to_have_value(MINE)
    page.reload()
    expect(drafts(page)).to_have_text([containing("Mine poster.stijl")])
    control(page, "Open Mine").click()
    expect(editor(page)).to_have_value(MINE)
    save_and_wait(page)
    assert studio.file.read_text() == MINE
    choose_example(page)
    page.reload()
    assert len(draft_texts(page)) == 1


def test_more_like_it_keeps_the_sketch(page):
    go_to(page, "Generate")
    editor(page).fill(SKETCH)
    go_to(page, "Write")
    control(page, "More with its lines").click()
    expect(control(page, "Sketch text", "textbox")).to_have_value(containing("variation"))
    page.reload()
    assert SKETCH in draft_texts(page)


def test_corrections_outlast_another_reading(page):
    read_photograph(page)
    corrected = editor(page).input_value().replace("red", "blue")
    editor(page).fill(corrected)
    drop(page, "second.png", encoded(on_a_wall(POSTER)))
    expect(editor(page)).to_have_value(containing("id second"))
    page.reload()
    assert corrected in draft_texts(page)


def test_a_draft_outlasts_a_look_at_the_file_on_disk(page):
    editor(page).fill(MINE)
    page.reload()
    control(page, "Undo").click()
    expect(editor(page)).to_have_value(POSTER)
    page.reload()
    assert draft_texts(page) == {POSTER, MINE}


def test_a_draft_outlasts_loading_the_file(page, studio):
    editor(page).fill(MINE)
    studio.file.write_text(THEIRS)
    page.keyboard.press("Control+s")
    control(page, "Load it").click()
    expect(editor(page)).to_have_value(THEIRS)
    page.reload()
    assert draft_texts(page) == {THEIRS, MINE}


def test_tabs_do_not_write_over_each_other(page, studio):
    editor(page).fill(MINE)
    later = new_tab(page, studio)
    expect(editor(later)).to_have_value(MINE)
    editor(later).fill(THEIRS)
    page.reload()
    expect(editor(page)).to_have_value(MINE)
    expect(drafts(page)).to_have_text([containing("Theirs")])
    later.close()
    page.close()
    last = new_tab(page, studio)
    expect(editor(last)).to_have_value(THEIRS)
    assert draft_texts(last) == {MINE, THEIRS}


def test_typing_makes_one_draft_which_goes_only_when_discarded(page):
    editor(page).fill(MINE)
    editor(page).press_sequentially("# more")
    choose_example(page)
    for answer, left in [("Cancel", 1), ("Discard it", 0)]:
        control(page, "Discard Mine").click()
        control(page, answer).click()
        expect(drafts(page)).to_have_count(left)
        page.reload()
        assert len(draft_texts(page)) == 1 + left


@pytest.mark.parametrize("spelling", ["folder/../d.stijl", "link.stijl"])
def test_a_draft_is_found_however_its_path_is_spelt(browser, tmp_path, spelling):
    (tmp_path / "d.stijl").write_text(POSTER)
    (tmp_path / "folder").mkdir()
    (tmp_path / "link.stijl").symlink_to("d.stijl")
    with restartable(browser, tmp_path, "d.stijl") as (page, restart):
        editor(page).fill(MINE)
        restart(spelling)
        page.reload()
        expect(editor(page)).to_have_value(MINE)
        save_and_wait(page)
    assert (tmp_path / "d.stijl").read_text() == MINE


def test_the_draft_of_another_file_is_offered_and_not_taken_for_this_one(browser, tmp_path):
    for name in ["d.stijl", "other.stijl"]:
        (tmp_path / name).write_text(POSTER)
    with restartable(browser, tmp_path, "d.stijl") as (page, restart):
        editor(page).fill(MINE)
        restart("other.stijl")
        page.reload()
        expect(editor(page)).to_have_value(POSTER)
        expect(drafts(page)).to_have_text([containing("Mine d.stijl")])
        control(page, "Open Mine").click()
        control(page, "Save to other.stijl").click()
        expect(page.get_by_role("dialog")).to_contain_text("did not come from other.stijl")


def test_a_draft_that_the_browser_cannot_store_is_listed_and_guarded(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    asks_before_leaving = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    editor(page).fill(MINE)
    choose_example(page)
    assert page.evaluate(asks_before_leaving)
    expect(drafts(page)).to_have_count(1)
    control(page, "Open Mine").click()
    save_and_wait(page)
    assert not page.evaluate(asks_before_leaving)


def test_a_draft_in_the_first_format_opens_and_saves(page, studio):
    saved = {"text": POSTER, "stamp": studio.ask("start")["file"]["stamp"]}
    stored = {
        f"stijl 1 write {studio.file}": {"state": {"text": MINE, "caret": 0, "fromFile": True}, "saved": saved},
        "stijl 1 write /elsewhere/../old.stijl": {"state": {"text": THEIRS, "caret": 0}, "saved": None},
        f"stijl 1 generate {studio.file} settings": [["seed", "7"]],
    }
    for key, value in stored.items():
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, json.dumps(value)])
    tab = new_tab(page, studio)
    expect(editor(tab)).to_have_value(MINE)
    assert draft_texts(tab) == {MINE, THEIRS}
    save_and_wait(tab)
    assert studio.file.read_text() == MINE
    expect(tab.locator("[name=seed]")).to_have_value("7")


def test_a_dropped_file_that_is_not_utf8_is_refused_rather_than_garbled(page):
    drop(page, "latin.stijl", POSTER.replace("Poster", "Carré").encode("latin-1"))
    expect(notice(page)).to_contain_text("latin.stijl cannot be read as UTF-8")
    expect(editor(page)).to_have_value(POSTER)
