"""Version 2 of each format holds lozenges, coloured lines and insets. Files that need none of it stay at 1."""

import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

import stijl
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.fields import CANVAS, KINDS
from stijl.grammar.language.writing import write
from stijl.runs.repeats import keys_of

from support.layered import TEXT, random_works, samples
from support.works import one

WORKS = Batch.join([one(), samples(), random_works(12)])


@pytest.mark.parametrize("suffix", ["stijl", "jsonl", "parquet", "tar", "svg"])
def test_each_work_survives(suffix, tmp_path):
    stijl.save(WORKS, tmp_path / f"works.{suffix}", jobs=1)
    assert stijl.load(tmp_path / f"works.{suffix}") == WORKS


def test_each_work_survives_pandas(tmp_path):
    stijl.save(WORKS, tmp_path / "works.parquet", jobs=1)
    table = pd.read_parquet(tmp_path / "works.parquet")
    assert table["lozenge"].tolist() == [work.lozenge for work in WORKS]
    table.to_parquet(tmp_path / "again.parquet")
    table.to_json(tmp_path / "again.jsonl", orient="records", lines=True)
    assert stijl.load(tmp_path / "again.parquet") == stijl.load(tmp_path / "again.jsonl") == WORKS


def test_the_language_is_written_as_it_is_formatted():
    assert write(samples()) == TEXT == stijl.format_source(" ".join(TEXT.replace("lozenge", "LOZENGE").split("  ")))


def stated_versions(works, folder):
    for suffix in ("stijl", "jsonl", "parquet"):
        stijl.save(works, folder / f"works.{suffix}", jobs=1)
    return (
        max(int(line[6:]) for line in (folder / "works.stijl").read_text().splitlines() if line.startswith("stijl ")),
        max(json.loads(line)["stijl"] for line in (folder / "works.jsonl").read_text().splitlines()),
        json.loads(pq.read_metadata(folder / "works.parquet").metadata[b"stijl"])["version"],
    )


def changes():
    """A work for each field and kind of part, that differs from `one` in that alone."""
    work = one()
    for field in CANVAS:
        canvas = {"width": (51, 60), "height": (50, 61)}
        yield (
            field.version,
            work.with_parts(**({"canvas": canvas[field.name]} if field.name in canvas else {field.name: True})),
        )
    for kind in KINDS:
        parts = getattr(work, kind.name) or [kind.row(*(2 for field in kind.fields if field.default is None))]
        for field in kind.fields:
            value = getattr(parts[0], field.name)
            changed = parts[0]._replace(**{field.name: value - 1 if value > 0 else value + 1})
            yield max(kind.version, field.version), work.with_parts(**{kind.name: [changed, *parts[1:]]})


def test_a_file_states_the_first_version_that_can_hold_it(tmp_path):
    for version, work in changes():
        assert stated_versions(work, tmp_path) == (version,) * 3
        assert stijl.load(tmp_path / "works.jsonl")[0] == stijl.load(tmp_path / "works.parquet")[0] == work


def test_every_field_tells_a_repeat_from_another_work():
    works = Batch.join([one(), *(work for _, work in changes())])
    assert len(set(keys_of(works).tolist())) == len(works)


def test_a_late_work_raises_the_version(tmp_path, monkeypatch):
    monkeypatch.setattr("stijl.files.writers.Writer.block", 1)
    monkeypatch.setattr("stijl.grammar.formats.parquet.BLOCK", 1)
    works = [*(one(id=f"plain-{number}") for number in range(5)), samples()[0]]
    assert stated_versions(works, tmp_path) == (2, 2, 2)
    assert (tmp_path / "works.stijl").read_text().startswith("stijl 1")
    assert list(stijl.load(tmp_path / "works.stijl")) == works


def test_the_box_table_says_that_it_cannot(tmp_path):
    with pytest.raises(StijlError, match="the box table cannot take diamond, which has a lozenge canvas"):
        stijl.save(WORKS, tmp_path / "works.csv", jobs=1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "same"),
    [
        ("red over p, q width 2", "width 2 red over p over q"),
        (
            "red from top to p over p, blue from p to bottom over q",
            "red from top to p, blue from p to bottom over p, q",
        ),
        ("from top to p, grey #ccc from p to bottom", "gray #cccccc from top to p, from p to bottom"),
        ("from top to q, RED, over 30", "red from top to q over p"),
    ],
)
def test_clauses_come_in_any_order(line, same):
    one, other = (
        stijl.parse(f"composition {{\ncanvas 100 x 100\ny p at 30\ny q at 60\nvertical at 9 {text}\n}}")
        for text in (line, same)
    )
    assert one == other


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("horizontal at 5 red over 3", "a horizontal line is on top unless told otherwise"),
        ("vertical at 5 red blue", "this stretch of line has a colour twice"),
        ("vertical at 5 any", "a line has one colour"),
        ("vertical at 5 red, blue", "which stretch of line this colour is for"),
        ("vertical at 5 red over left", "'left' is an x grid point"),
        ("red|blue inset from 1 to 2, 1 to 2", "found 'inset'"),
    ],
)
def test_a_slip_is_named(line, message):
    with pytest.raises(StijlError, match=message):
        stijl.parse(f"composition {{\ncanvas 100 x 100\n{line}\n}}")
