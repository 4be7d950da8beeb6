import json
import os
import re

import pytest

import stijl
from stijl.files.authorship import is_own
from stijl.reports.markup import table, tag


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("reproduction")
    stijl.reproduce(out, repeats=1)
    return out


@pytest.fixture(scope="module")
def numbers(folder):
    return json.loads((folder / "numbers.json").read_text("utf-8"))


def test_a_second_run_may_replace_its_files(folder):
    assert [is_own(path) for path in folder.iterdir()] == [True, True]


def test_table_1_agrees_and_table_2_is_whole(numbers):
    assert [row["agrees"] for row in numbers["table_1"].values()] == [True] * 13
    cells = numbers["table_2"]["cells"]
    assert len({(cell["against"], cell["features"], cell["pruning"]) for cell in cells}) == 12
    for cell in cells:
        assert 0.55 < cell["accuracy"] < 0.97
        assert ("without_chief_features" in cell) == (abs(cell["accuracy"] - cell["paper"]) > 0.1)
        assert 0.55 < cell["grouped"]["accuracy"] < 0.97
    for majority in numbers["table_2"]["majority"].values():
        assert round(majority["ours"], 3) == majority["paper"]


def test_periods_and_systems(numbers):
    periods, systems = numbers["periods"], numbers["systems"]["works"]
    assert round(periods["selected"]["majority"], 2) == 0.71
    assert periods["selected"]["accuracy"] > 0.85  # one round alone strays by about 0.02
    assert periods["decodes_exactly"]
    assert {"b213", "b221", "b228", "b234"} <= set(systems["central"])
    assert {"b136", "b137", "b141", "b145"} <= set(systems["peripheral"])


def test_the_page_needs_no_other_file_and_says_what_differs(folder):
    page = (folder / "report.html").read_text("utf-8")
    assert set(re.findall(r'(?:src|href)="(data:|.)', page)) == {"data:", "#"}
    assert not re.search(r"url\(|@import|<script|https?:", page)
    assert "The published colour weights do not reproduce" in page


def test_the_same_seed_gives_the_same_files_in_another_process(folder, cli, tmp_path):
    assert cli("reproduce", "--repeats", 1).returncode == 0
    for name in ("numbers.json", "report.html"):
        assert (tmp_path / "reproduction" / name).read_bytes() == (folder / name).read_bytes()


def test_without_the_data_it_says_how_to_get_it(cli, tmp_path):
    result = cli("reproduce", env={**os.environ, "STIJL_DATA": str(tmp_path / "nowhere")})
    assert result.returncode == 2
    assert "STIJL_DATA" in result.stderr
    assert "download" in result.stderr
    assert not list(tmp_path.iterdir())


def test_text_stays_text():
    assert "<b>" not in table(["<b>"], [["<b>"]], "<b>")
    assert tag("p", "a & b", title='"') == '<p title="&quot;">a &amp; b</p>'
