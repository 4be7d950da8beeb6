"""Files that have been through other programs are read for what they say, or refused with the cause."""

import json
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import stijl

from support.works import one

RELEASED = Path(__file__).with_name("released")


@pytest.fixture(scope="module")
def works():
    named = stijl.generate("sketch {\n vertical a at 30%\n}", n=3, seed=3)
    plain = stijl.generate(n=2, seed=2, style="paper", require="count(colored) == 0")
    return stijl.Batch.join([stijl.generate(n=58, seed=1), plain, named, one(year=1930, meta={"room": "north"})])


@pytest.fixture
def table(works, tmp_path):
    stijl.save(works, tmp_path / "w.parquet")
    return pd.read_parquet(tmp_path / "w.parquet")


def test_added_columns_become_meta(works, table, tmp_path):
    table["rating"], table["liked"], table["score"] = range(len(table)), True, [None, 0.5] * (len(table) // 2)
    table.iloc[[3, 0, 1]].to_parquet(tmp_path / "rated.parquet")
    added = [{"rating": "3", "score": "0.5"}, {"rating": "0"}, {"rating": "1", "score": "0.5"}]
    expected = [work.info.meta | {"liked": "true"} | new for work, new in zip(works[[3, 0, 1]], added, strict=True)]
    assert [work.info.meta for work in stijl.load(tmp_path / "rated.parquet")] == expected


def test_stijls_own_measures_do_not_become_meta(tmp_path):
    assert stijl.load(RELEASED / "measured.parquet")[0] == one()
    stijl.save(one(), path := tmp_path / "w.parquet", measures=True)
    pq.write_table(pq.read_table(path).append_column("room", pa.array(["north"])), path)
    assert stijl.load(path)[0] == one(meta={"room": "north"})


def test_a_table_with_no_coloured_work_is_read(works, table, tmp_path):
    plain = (table["colors"].map(len) == 0).to_numpy()
    table[plain].to_parquet(tmp_path / "plain.parquet")
    assert plain.any() and stijl.load(tmp_path / "plain.parquet") == works[plain]


def test_rows_saved_as_json_are_the_same_works(works, table, tmp_path):
    assert table["gaps"].map(len).any()
    table.to_json(tmp_path / "rows.jsonl", orient="records", lines=True)
    again = stijl.load(tmp_path / "rows.jsonl")
    assert again == works
    assert again[60].info.names == works[60].info.names != {}


def test_a_row_whose_gap_has_no_line_is_refused(table, tmp_path):
    row = json.loads(table.iloc[0].to_json()) | {"gaps": [{"line": -1, "end_gap": 3}]}
    (tmp_path / "row.jsonl").write_text(json.dumps(row))
    with pytest.raises(stijl.StijlError, match=r"row\.jsonl:1: .* do not fit together"):
        stijl.load(tmp_path / "row.jsonl")


@pytest.mark.parametrize("command", ["score", "describe", "check --require score>0.1", "convert -o x.csv"])
def test_a_canvas_with_no_size_is_named(table, cli, tmp_path, command):
    table.loc[0, "width"] = -1
    table.to_parquet(tmp_path / "bad.parquet")
    result = cli(*command.split(), "bad.parquet")
    assert result.returncode == 2 and re.search("faux-1-0.* its canvas has no size", result.stderr)


def with_info_row(folder, row, header="painting_id,width,height,unit"):
    """Boxes that fill 540 x 735."""
    boxes = "b193,rect,0,0,195,735,red\nb193,v-line,195,0,10,735,black\nb193,rect,205,0,335,735,white\n"
    (folder / "w.csv").write_text(f"painting_id,feature,x,y,width,height,color\n{boxes}")
    (folder / "w-info.csv").write_text(f"{header}\n{row}\n")
    return stijl.load(folder / "w.csv")[0]


@pytest.mark.parametrize(
    ("row", "canvas", "unit", "line"),
    [
        ("b193,54,73.5,cm", (54, 73.5), "cm", (20, 1)),
        ("b193,73.5,54,cm", (54, 73.5), "cm", (20, 1)),
        ("b193,54.2,73.4,cm", (54, 73.5), "cm", (20, 1)),
        ("b193,21.25,29,in", (540 / 25.4, 735 / 25.4), "in", (200 / 25.4, 10 / 25.4)),
        ("b193,540,735,cm", (540, 735), "cm", (200, 10)),
        ("b193,108,147,cm", (108, 147), "cm", (40, 2)),  # the boxes are in pixels
        ("b193,54,73.5,mm", (540, 735), "mm", (200, 10)),
    ],
)
def test_boxes_are_put_in_the_unit_of_their_listed_size(tmp_path, caplog, row, canvas, unit, line):
    work = with_info_row(tmp_path, row)
    assert (work.canvas, work.info.unit) == (pytest.approx(canvas), unit)
    assert (work.pieces[0].at, work.pieces[0].width) == pytest.approx(line)
    assert ("but its boxes fill 540 x 735 mm" in caplog.text) == (unit == "mm")


@pytest.mark.parametrize("unit", ["cm", "in"])
def test_a_box_table_is_in_millimetres_and_comes_back_in_its_unit(tmp_path, unit):
    stijl.save(one(unit=unit), path := tmp_path / "w.csv")
    assert stijl.load(path)[0] == one(unit=unit)
    (tmp_path / "w-info.csv").unlink()
    assert stijl.load(path)[0].canvas == {"cm": (500, 600), "in": (1270, 1524)}[unit]


def test_a_true_size_that_is_assumed_is_said(caplog):
    stijl.draw(one(), "pdf")
    assert not caplog.text
    stijl.draw(one(unit=""), "pdf")
    assert "one has no unit, so it is drawn 50 x 60 mm" in caplog.text


def test_info_rows_match_in_any_case_or_are_mentioned(tmp_path, caplog):
    work = with_info_row(tmp_path, "B193,Mine\nb 194,Other", "painting_id,title")
    assert (work.id, work.info.title) == ("b193", "Mine")
    assert "has no painting for the rows of 'b 194'." in caplog.text


@pytest.mark.parametrize("settings", [{}, {"cut": True}, {"annotate": True}, {"sheet": True}, {"bleed": 3}])
def test_an_svg_is_read_only_while_it_shows_its_work(tmp_path, settings):
    text, path = stijl.draw(one(), "svg", **settings).decode(), tmp_path / "w.svg"
    restyled = re.sub(r'fill="(#\w+)"', lambda fill: f'style="fill:{fill[1].upper()};opacity:1"', text)
    path.write_bytes(ET.tostring(ET.fromstring(restyled)))
    assert stijl.load(path)[0] == one()
    for old, new in [
        ("#cf2b1b", "#1d3d8f"),
        ('fill="#cf2b1b"', 'fill="#cf2b1b" style="fill:blue"'),
        (' d="M', ' transform="translate(5)" d="M'),
        ("</svg>", '<rect width="9" height="9"/></svg>'),
    ]:
        path.write_text(text.replace(old, new), encoding="utf-8")
        with pytest.raises(stijl.StijlError, match="recoloured or reshaped"):
            stijl.load(path)


def test_the_first_releases_svg_is_checked_as_far_as_it_can_be(tmp_path):
    (tmp_path / "w.svg").write_bytes((RELEASED / "one.svg").read_bytes().replace(b"#cf2b1b", b"#1d3d8f"))
    with pytest.raises(stijl.StijlError, match="recoloured"):
        stijl.load(tmp_path / "w.svg")


@pytest.mark.parametrize(
    "name", ["one.stijl", "one.csv", "one.jsonl", "one.parquet", "one.tar", "one.svg", "green.svg"]
)
def test_the_first_releases_files_open_whole(name):
    assert stijl.load(RELEASED / name)[0] == one()


def test_a_row_with_no_size_follows_the_others(tmp_path, caplog):
    stijl.save([one(), one(id="two")], tmp_path / "w.csv")
    (info := tmp_path / "w-info.csv").write_bytes(info.read_bytes().replace(b"two,50,60", b"two,?,?"))
    assert stijl.load(tmp_path / "w.csv")[1] == one(id="two")
    assert "no size is listed for two, so its boxes are taken to be in mm" in caplog.text


def test_a_piped_box_table_may_have_its_columns_in_any_order(cli):
    table = "feature,x,y,width,height,color,painting_id\nv-line,195,0,10,700,black,b\nrect,205,0,300,700,red,b\n"
    assert "canvas 505 x 700" in cli("convert", "-", input=table).stdout


@pytest.mark.parametrize(
    "table",
    [
        "hex,name\n#e4002b,red\n#222222,lines\n",
        "Our brand\n\nColour;Shade;Remarks\nRed;#E4002B;checked\nlines;222222;\n",
        "sep=,\nname,color\nred,#e4002b\nlines,#222\n",
        "name,shade\nred,rgb(228,0,43)\nlines,#222\n",
    ],
)
def test_a_palette_may_be_any_table(tmp_path, table):
    (tmp_path / "p.csv").write_text(table)
    assert stijl.Drawing(palette=tmp_path / "p.csv") == stijl.Drawing(palette="red=#e4002b,lines=#222")
