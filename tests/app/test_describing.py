import csv
import json

import pyarrow.parquet as pq
import pytest

import stijl
from stijl.api import describing
from stijl.files.tables import write_table

from support.judge import EVEN_GRID, LATE_STUDY, paper_works


def test_one_work_is_shown_with_its_orders(cli, tmp_path):
    (tmp_path / "work.stijl").write_text(LATE_STUDY)
    shown = cli("describe", "work.stijl", "--measure", "b - a")
    lines = [" ".join(line.split()) for line in shown.stdout.splitlines()]
    assert shown.returncode == 0
    assert lines[0] == "study Late study 1939"
    assert "order 2 vertical a at 50 from top to q width 12" in lines
    assert "order 2 blue from c to right, r to bottom 2.7% corner" in lines
    assert "b - a 90" in lines


def test_several_works_get_a_row_each(cli, tmp_path):
    (tmp_path / "works.stijl").write_text(LATE_STUDY + EVEN_GRID)
    assert cli("describe", "works.stijl", "-m", "min(black, share)", "-o", "rows.csv").returncode == 0
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    columns = ("title", "year", "system", "order_2", "min(black, share)")
    assert [[row[name] for name in columns] for row in rows] == [
        ["Late study", "1939", "other", "2", ""],
        ["Even grid", "", "central", "0", "0.0625"],
    ]
    assert [row["lines"] for row in json.loads(cli("describe", "works.stijl", "--json").stdout)] == [7, 6]


def test_an_illegal_work_is_measured_and_noted(cli, tmp_path):
    (tmp_path / "work.stijl").write_text("composition {\nid flat\ncanvas 9 x 9\nhorizontal at 4 width 1\n}")
    result = cli("describe", "work.stijl", "--only", "-m", "count(cells)", "--json")
    assert (result.returncode, json.loads(result.stdout)[0]["count(cells)"]) == (1, 2)
    assert "flat is illegal" in result.stderr


def test_a_derived_work_keeps_its_parent_and_change():
    table = stijl.describe(stijl.parse(LATE_STUDY)[0].with_info(parent="b284", change="mirror h"))
    assert (table["parent"][0], table["change"][0]) == ("b284", "mirror h")


def test_blocks_make_one_table_whatever_the_first_lacks(monkeypatch, tmp_path):
    works = [paper_works(5, seed=1), stijl.parse(LATE_STUDY)]
    whole = stijl.describe(works)
    monkeypatch.setattr(describing, "BLOCK", 2)
    assert stijl.describe(works)["year"].tolist() == [None] * 5 + [1939]
    write_table(describing.describe_blocks(works, (), "mondrian", False), tmp_path / "rows.parquet")
    stored = pq.read_table(tmp_path / "rows.parquet").to_pydict()
    assert all(stored[name] == whole[name].tolist() for name in ("id", "year", "cells", "system", "visible_lines"))


def test_a_mistaken_measure_is_explained():
    with pytest.raises(stijl.StijlError, match="did you mean 'lines'"):
        stijl.describe(stijl.parse(LATE_STUDY), "count(lnes)")
