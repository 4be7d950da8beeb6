import csv
import tarfile
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import stijl
from stijl.grammar.captions import captions

from support.scale import PAPER, work, works

TEXT = """stijl 2
composition {
  canvas 600 x 600
  vertical   a at 160 width 14
  vertical   b at 545 width 12 from p to bottom
  horizontal p at 430 width 14
  blue   from left to a, p to bottom
  red    from a to right, top to p
  yellow from b to right, p to bottom
}
composition {
  canvas 100 x 100 lozenge
  vertical   a at 30 width 2 yellow
  horizontal p at 35 width 2 blue
  red from left to a, top to p
  gray inset from 50 to 60, 50 to 60
}
composition {
  canvas 100 x 200
  vertical at 35 width 2
}"""
FEW_WORKS = (
    "sketch {\n only\n canvas 100 x 100\n vertical a at 5..95 step 5 width 2\n red from left to a, top to bottom\n}"
)
CAPTIONS = [
    "A square canvas with 3 black lines (2 vertical, 1 horizontal). It has a large red area at the top right,"
    " a blue area at the bottom left and a small yellow area at the bottom right.",
    "A lozenge-shaped canvas with 2 lines in yellow and blue (1 vertical, 1 horizontal), and 1 inset block in gray."
    " It has a small red area at the top left.",
    "A tall canvas with 1 black vertical line. The ground is all white.",
]


def test_a_caption_is_the_same_in_a_table_an_svg_and_an_archive(tmp_path):
    batch = stijl.parse(TEXT)
    assert captions(batch) == CAPTIONS
    stijl.save(batch, tmp_path / "{n}.svg", table=tmp_path / "list.csv")
    table = pd.read_csv(tmp_path / "list.csv")
    assert [ElementTree.parse(file).findtext("{*}desc") for file in table["file"]] == [*table["caption"]] == CAPTIONS
    stijl.save(batch, tmp_path / "{n}.svg")  # they still count as Stijl's own
    stijl.save(batch, tmp_path / "works.tar")
    with tarfile.open(tmp_path / "works.tar") as archive:
        assert [archive.extractfile(each).read().decode() for each in archive if each.name.endswith(".txt")] == CAPTIONS


def test_the_table_names_the_files_as_they_were_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("stijl.files.outputs.FileEach.block", 2)
    batch = [works("a/b", "a:b", "A_B"), work("late", meta={"file": "=mine", "mood": "calm"})]
    stijl.save(batch, "out/{id}.stijl", measures=["share(red) * 2"], table="out/list.csv", jobs=2)
    rows = list(csv.DictReader(Path("out/list.csv").read_text().splitlines()))
    assert [stijl.load(row["file"]).ids for row in rows] == [[row["id"]] for row in rows]
    assert len({row["file"].lower() for row in rows}) == 4
    assert [rows[3][name] for name in ("meta_file", "mood", "share(red) * 2", "lines")] == [
        "'=mine",
        "calm",
        "0.6",
        "2",
    ]


def test_no_works_make_a_table_with_its_header(tmp_path):
    stijl.save([], tmp_path / "none.jsonl", table=tmp_path / "list.csv")
    assert (tmp_path / "list.csv").read_text().startswith("file,id,")


@pytest.mark.parametrize("out", ["one.jsonl", "each/{n:03}.png", "shards/", "arrays.npy/"])
def test_a_run_is_listed_whatever_its_output(tmp_path, out):
    options = {"n": 20, "unique": True, "seed": 1, **({"shard_size": 7} if out.endswith("/") else {})}
    report = stijl.generate_to(f"{tmp_path}/{out}", FEW_WORKS, table=tmp_path / "list.parquet", **options)
    table = pd.read_parquet(tmp_path / "list.parquet")
    assert 7 < len(table) == report.works < 20
    assert all(Path(file).is_file() for file in table["file"])
    made = stijl.generate(FEW_WORKS, 20, seed=1)[table["index"].astype(int).to_numpy()]
    assert [*table["share_red"]] == stijl.describe(made)["share_red"].tolist()
    assert table["file"].nunique() >= (1 if out == "one.jsonl" else 2)


@pytest.mark.parametrize(
    ("out", "table"), [("a.csv", "a.csv"), ("a.png", "list.xlsx"), ("s/", "s/list.csv"), (None, "-")]
)
def test_a_table_that_cannot_be_written_leaves_no_works(tmp_path, monkeypatch, out, table):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(stijl.StijlError):
        stijl.generate_to(out, table=table, **PAPER)
    assert not list(tmp_path.iterdir())
