"""A doubt travels with its work, ends with its part, and decides the verdict."""

import pytest

import stijl
from stijl.engine.extraction.doubts import Doubt, confidence, open_doubts, verdict, with_doubts, without_doubt
from stijl.grammar.batch import Composition, Piece
from stijl.grammar.words import GRAY

from support.photographs import PLAIN

LINE = Doubt("glare hides a line", 0.6, (700, 588, 1000, 612), part="horizontal", decisive=True, key="doubt-1")
CELL = Doubt("a blue cell may be gray", 0.7, (250, 0, 700, 300), part="color", key="doubt-2")
DOUBTED = with_doubts(PLAIN, [LINE, CELL])


def edited(pieces=DOUBTED.pieces, paints=DOUBTED.paints):
    return Composition.build(DOUBTED.canvas, pieces, paints, DOUBTED.info)


def changed(place, **changes):
    return edited([piece._replace(**changes) if piece.at == place else piece for piece in DOUBTED.pieces])


def keys(work):
    return [doubt.key for doubt in open_doubts(work)]


@pytest.mark.parametrize("suffix", [".stijl", ".jsonl", ".csv", ".parquet", ".svg"])
def test_doubts_travel_through_files(tmp_path, suffix):
    stijl.save(DOUBTED, tmp_path / f"work{suffix}")
    assert open_doubts(stijl.load(tmp_path / f"work{suffix}")[0]) == [LINE, CELL]


def test_a_doubt_ends_with_its_own_part_only():
    assert keys(changed(600, at=640)) == keys(changed(600, end=900)) == ["doubt-2"]
    assert keys(edited(paints=[paint._replace(color=GRAY) for paint in DOUBTED.paints])) == ["doubt-1"]
    assert keys(edited([*DOUBTED.pieces, Piece(0, 850, 300, 800, 20)])) == ["doubt-1", "doubt-2"]
    assert keys(without_doubt(DOUBTED, "doubt-1")) == ["doubt-2"]


def test_only_a_violation_in_plain_view_is_illegal():
    short = changed(600, end=900)
    assert [verdict(work) for work in (PLAIN, DOUBTED, short)] == ["legal", "unsure", "illegal"]
    assert verdict(with_doubts(short, [LINE])) == "unsure"
    assert verdict(changed(700, end=700)) == "illegal"
    assert verdict(without_doubt(DOUBTED, "doubt-1")) == "legal"
    assert confidence([LINE, CELL]) < confidence([LINE]) < confidence([]) == 1


@pytest.mark.parametrize("text", ["who painted it?", "a | b | c | d | e", "a | 0.5 | color | 0 0 nan 1 | 0"])
def test_other_metadata_is_no_doubt(text):
    assert not open_doubts(PLAIN.with_info(meta={"doubt-1": text}))


def test_check_says_what_to_look_at(cli, tmp_path):
    stijl.save(DOUBTED, tmp_path / "work.stijl")
    assert stijl.check([PLAIN, DOUBTED]).verdicts == ["legal", "unsure"]
    assert "unsure: look at (850, 600), glare hides a line" in cli("check", "work.stijl").stdout
