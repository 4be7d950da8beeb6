"""The `extract` command, its table, and pictures as the input of other commands."""

import io
import json
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image

import stijl
from stijl.engine.extraction.hints import HintTable, read_canvas, read_corners
from stijl.grammar.errors import StijlError

from support.photographs import PLAIN, encoded, is_read_right, photographed, rendered, with_hanging_end


@pytest.fixture
def folder(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    (photos / "good.JPG").write_bytes(good := photographed(PLAIN, 0, "white frame"))
    (photos / "cut.jpg").write_bytes(good[: len(good) // 2])
    (photos / "blank.png").write_bytes(encoded(np.full((100, 100, 3), 200, np.uint8)))
    (photos / "hanging.png").write_bytes(stijl.draw(with_hanging_end(PLAIN, np.random.default_rng(0))[0]))
    (photos / "notes.txt").write_text("no picture")
    return photos


def test_a_folder_runs_on_past_bad_files(cli, folder, tmp_path):
    (tmp_path / "table.csv").write_text("File;ID;Year;Size;Turn;Room\ngood.jpg;g1;1929;50 x 40 cm;0;12\n")
    options = ["--info", "table.csv", "--overlay", "seen/{id}.png", "--summary", "summary.json"]
    result = cli("extract", "photos", *options, "-o", "works.stijl")
    assert result.returncode == 2
    assert "truncated" in result.stderr
    assert "4 pictures: 1 legal, 1 illegal, 1 out-of-scope, 1 unreadable" in result.stderr
    rows = json.loads((tmp_path / "summary.json").read_text())
    assert [row["result"] for row in rows] == ["out-of-scope", "unreadable", "legal", "illegal"]
    good, hanging = stijl.load(tmp_path / "works.stijl")
    assert (good.id, good.info.year, good.canvas, good.info.unit) == ("g1", 1929, (50, 40), "cm")
    assert good.info.meta == {"room": "12"}
    assert is_read_right(PLAIN, good)
    assert sorted(path.name for path in (tmp_path / "seen").iterdir()) == ["g1.png", f"{hanging.id}.png"]


def test_the_status_says_what_was_found(cli, folder, tmp_path):
    assert cli("extract", "photos/hanging.png", "-o", "hanging.stijl").returncode == 1
    assert "hanging-line" in (checked := cli("check", "hanging.stijl")).stdout + checked.stderr
    blank = cli("extract", "photos/blank.png", "-o", "blank.stijl")
    assert (blank.returncode, "no black lines" in blank.stderr) == (1, True)
    assert not (tmp_path / "blank.stijl").exists()


def test_a_picture_is_never_overwritten(cli, folder):
    before = (folder / "hanging.png").read_bytes()
    assert cli("extract", "photos/hanging.png", "--overlay", "photos/hanging.png").returncode == 2
    assert (folder / "hanging.png").read_bytes() == before


def test_doubts_are_comments_and_no_exif_gets_out(cli, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "SECRET"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "SECRET"
    (tmp_path / "a.jpg").write_bytes(encoded(rendered(PLAIN, 600, palette="red=#e8751a"), "JPEG", exif=exif))
    result = cli("extract", "a.jpg", "--overlay", "seen.png")
    assert result.returncode == 0
    assert any("# doubt:" in line and "confidence 0." in line for line in result.stdout.splitlines())
    assert "SECRET" not in result.stdout
    assert b"SECRET" not in (tmp_path / "seen.png").read_bytes()
    assert Image.open(tmp_path / "seen.png").info == {"Software": "Stijl"}


def test_pictures_load_like_any_other_file(folder):
    [work] = stijl.load(folder / "good.JPG")
    assert work.id == "good"
    assert is_read_right(PLAIN, work)


def test_the_overlay_follows_the_lines_in_perspective():
    picture = photographed(PLAIN, 1, "backdrop")
    seen = np.asarray(Image.open(io.BytesIO(stijl.overlay(picture, stijl.extract(picture))))).astype(int)
    outlined = np.abs(seen - (0x00, 0xE0, 0x5A)).max(axis=2) < 10
    under = np.asarray(Image.open(io.BytesIO(picture)).convert("L").resize(seen.shape[1::-1])).astype(int)
    steps = np.maximum(*(np.abs(np.roll(under, 5, axis) - np.roll(under, -5, axis)) for axis in (0, 1)))
    assert outlined.sum() > 2000
    assert np.mean(steps[outlined] > 20) > 0.7


def test_without_opencv_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    with pytest.raises(StijlError, match=r'pip install "\.\[extract\]"'):
        stijl.extract(b"")


@pytest.mark.parametrize("text", ["1,2 90,3 91,80 2,81", "(1, 2); (90, 3); (91, 80); (2, 81)", "1 2 91 80 90 3 2 81"])
def test_corners_as_people_type_them(text):
    assert read_corners(text) == ((1, 2), (90, 3), (91, 80), (2, 81))


@pytest.mark.parametrize("text", ["", "1,2 3,4", "0,0 1,1 2,2 3,3", "a b c d e f g h", "0,0 nan,0 5,5 0,5"])
def test_bad_corners(text):
    with pytest.raises(StijlError, match="corner"):
        read_corners(text)


@pytest.mark.parametrize("text", ["59.5x60cm", "59,5 × 60 CM", "59.5 cm x 60 cm"])
def test_sizes_as_people_type_them(text):
    assert read_canvas(text) == ((59.5, 60), "cm")


@pytest.mark.parametrize("text", ["60", "0x5", "5cm x 5mm", "1,250x900"])
def test_bad_sizes(text):
    with pytest.raises(StijlError, match="no size"):
        read_canvas(text)


def test_a_row_is_found_by_the_longest_end_of_its_path():
    table = HintTable(b"file,year\na.jpg,1921\nlate\\a.jpg,1938\nb,1930\n", "table.csv")
    years = [table.find(path).info.year for path in ("x/A.JPG", "x/late/a.jpg", "b.png")]
    assert years == [1921, 1938, 1930]
    assert table.find("c.jpg") is None


def test_a_bad_row_is_named():
    with pytest.raises(StijlError, match=r"table\.csv:3: a work cannot be turned by 45"):
        HintTable(b"file,turn\na.jpg,90\nb.jpg,45\n", "table.csv")
