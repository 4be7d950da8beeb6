"""Files as each release wrote them, which every later one must open. Never write these again: add new ones."""

from pathlib import Path

import stijl
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.formats import json_lines
from stijl.grammar.info import Info
from stijl.grammar.words import BLUE, FILL_BEFORE, HORIZONTAL, RED, VERTICAL, YELLOW

from support.formats import read_path

FOLDER = Path(__file__).with_name("released")
DRAWN = Composition.build(
    (60, 45),
    [
        Piece(VERTICAL, 20, 0, 45, 1.5, 2, 0, FILL_BEFORE),
        Piece(HORIZONTAL, 30, 20, 60, 2),
        Piece(HORIZONTAL, 45, 20, 60, 1),
    ],
    [Paint(RED, 0, 0, 20, 45, 0xCC2314), Paint(YELLOW, 20, 30, 50, 45), Paint(BLUE, 50, 30, 60, 45)],
    Info("study", "=Étude, 1", 2025, 2026, "earlier", "cm", "draft", "mirror h", {"blue": 0x2244AA}, {"room": "2"}),
)
GENERATED = DRAWN.with_info(**vars(Info("run-7", meta={"seed": "3", "index": "7"})))


def test_the_box_table_of_version_1_opens():
    assert list(read_path(FOLDER / "version-1.csv")) == [DRAWN, GENERATED]


def test_json_lines_of_version_1_open():
    with (FOLDER / "version-1.jsonl").open("rb") as file:
        assert list(Batch.join(json_lines.read(file, file.name))) == [DRAWN, GENERATED]


def test_the_language_of_version_1_opens():
    assert list(stijl.load(FOLDER / "version-1.stijl")) == [DRAWN, GENERATED]
    assert list(stijl.load(FOLDER / "version-1.svg")) == [DRAWN]
