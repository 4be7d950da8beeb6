"""No input is written over, nor any file that the user did not name and Stijl did not write."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import stijl
from stijl.engine.style import SHIPPED
from stijl.grammar.info import Comments

from support.works import TEXT, one, snapshot

RELEASED = Path(__file__).with_name("released")
SUFFIXES = ["stijl", "csv", "jsonl", "parquet", "tar", "npy", "svg", "png", "pdf"]


@pytest.fixture
def refused(cli, tmp_path):
    (tmp_path / "w.stijl").write_text(TEXT, encoding="utf-8")

    def run(command):
        before, result = snapshot(tmp_path), cli(*shlex.split(command))
        assert (result.returncode, snapshot(tmp_path)) == (2, before)
        assert "hint: " in result.stderr
        return result.stderr

    return run


@pytest.mark.parametrize(
    "command",
    [
        "score w.stijl --style mine.json -o mine.json",
        "describe w.stijl -m score --style mine.json -o mine.json",
        "check w.stijl --fix --rules sk.stijl -o sk.stijl",
        "convert w.stijl --palette pal.csv -o pal.csv",
        "convert w.stijl --palette pal.csv -o link.svg",
        "generate sk.stijl -o sk.stijl",
        "generate sk.stijl -o mine.jsonl",
    ],
)
def test_whatever_is_read_is_an_input(refused, tmp_path, command):
    shutil.copy(SHIPPED / "mondrian.json", tmp_path / "mine.json")
    (tmp_path / "sk.stijl").write_text('sketch {\n style "mine.json"\n require count(red) >= 1\n}\n')
    (tmp_path / "pal.csv").write_text("red,#e4002b\n")
    (tmp_path / "link.svg").symlink_to("pal.csv")
    (tmp_path / "mine.jsonl").symlink_to("mine.json")
    assert ("no effect" if "-o pal.csv" in command else "this is an input") in refused(command)


def test_a_program_may_still_save_what_it_loaded(tmp_path):
    stijl.save(one(), path := tmp_path / "w.jsonl")
    stijl.save(stijl.load(path)[0].with_info(title="New"), path)
    assert stijl.load(path)[0].info.title == "New"


def test_another_info_table_is_kept(refused, tmp_path):
    (tmp_path / "mondrian-painting-info.csv").write_text("painting_id,year,title,width,height\nb1,1921,A,5,5\n")
    assert "mondrian-painting-info.csv: this file would be" in refused("convert w.stijl -o mondrian-painting.csv")


def test_a_photograph_is_kept_from_a_pattern(refused, tmp_path):
    Image.new("RGB", (40, 40)).save(tmp_path / "one.png")
    assert "one.png: this file would be replaced" in refused("render w.stijl -o {id}.png")


def test_a_photograph_is_kept_from_an_overlay(refused, tmp_path):
    stijl.save(one(), tmp_path / "new" / "p.png", stijl.Drawing(size=200))
    Image.new("RGB", (40, 40)).save(tmp_path / "p.png")
    assert "p.png: this file would be replaced" in refused("extract new --overlay {id}.png -o o.stijl")


@pytest.mark.parametrize(
    "outputs",
    ["-o o.csv --summary o-info.csv", "-o a/p.png --overlay a/{id}.png", "-o a/{id}.csv --summary a/p-info.csv"],
)
def test_two_outputs_never_share_a_name(refused, tmp_path, outputs):
    stijl.save(one(), tmp_path / "p.png", stijl.Drawing(size=200))
    assert "two outputs have this same name" in refused(f"extract p.png {outputs}")


def test_extraction_can_be_run_again(cli, tmp_path):
    stijl.save(one(), tmp_path / "p.png", stijl.Drawing(size=200))
    for options in ([], ["--canvas", "50x50cm"], ["--lines-only"], []):  # the second has a doubt
        assert cli("extract", "p.png", "-o", "a/{id}.stijl", "--overlay", "a/{id}.png", *options).returncode == 0
    assert sorted(snapshot(tmp_path)) == ["a", "a/p.png", "a/p.stijl", "p.png"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_own_files_are_replaced_and_no_others(tmp_path, suffix):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    pattern, path = tmp_path / f"{{id}}.{suffix}", tmp_path / f"one.{suffix}"
    for seed in (1, 2):  # over the first release's file, and then over this one's
        before = path.read_bytes()
        stijl.save(stijl.generate(seed=seed)[0].with_info(id="one"), pattern, stijl.Drawing(masks=suffix == "npy"))
        assert path.read_bytes() != before
    path.write_text("mine")
    with pytest.raises(stijl.StijlError, match="Stijl did not write it"):
        stijl.save(one(), pattern)
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("stijl", "  canvas", "  # measured again\n  canvas"),
        ("stijl", "stijl 1\n", ""),
        ("stijl", "at 20", "at 40%"),
        ("svg", "#cf2b1b", "#00ff00"),
    ],
)
def test_an_edited_file_is_no_longer_own(tmp_path, suffix, old, new):
    stijl.save(one(), pattern := tmp_path / f"{{id}}.{suffix}")
    (path := tmp_path / f"one.{suffix}").write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(stijl.StijlError, match="Stijl did not write it"):
        stijl.save(one(), pattern)


def test_a_doubt_on_one_stretch_of_a_line_is_no_edit(tmp_path):
    work = stijl.parse("composition {\n id a\n canvas 9 x 9\n vertical at 3 from top to 2, from 5 to bottom\n}")[0]
    for _ in range(2):
        stijl.save(work.with_info(comments=Comments(pieces={1: "doubt: it is faint"})), tmp_path / "{id}.stijl")
    assert (tmp_path / "a.stijl").read_text().count("vertical") == 2


def test_an_array_beside_the_images_is_kept(tmp_path):
    np.save(tmp_path / "x-colors.npy", np.arange(3))
    with pytest.raises(stijl.StijlError, match="Stijl did not write it"):
        stijl.save(one(), tmp_path / "x.npy", stijl.Drawing(masks=True))
    assert list(snapshot(tmp_path)) == ["x-colors.npy"]


def test_another_report_is_kept(data, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(stijl.StijlError, match="Stijl did not write it"):
        stijl.reproduce(tmp_path, repeats=1)


def test_a_second_run_says_what_remains_of_the_first(cli, tmp_path):
    def notices(*arguments):
        result = cli("generate", *arguments)
        assert result.returncode == 0
        return result.stderr

    assert "remain" not in notices("-n", 5, "-o", "w/{n}.svg") + notices("-n", 5, "-o", "w/{n}.svg")
    (tmp_path / "w" / "logo.svg").write_text("<svg/>")
    assert "2 files of an earlier run remain beside the new ones: w/3.svg" in notices("-n", 3, "-o", "w/{n}.svg")
    notices("--masks", "-o", "x.npy")
    assert "2 files of an earlier run remain beside the new ones: x-colors.npy" in notices("-o", "x.npy")
