import io
import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stijl.grammar.batch import Batch, Composition, NamedPoints, Paint, Piece
from stijl.grammar.errors import StijlError
from stijl.grammar.formats import json_lines
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.legality import is_legal
from stijl.grammar.words import FILL_AFTER, RED, VERTICAL, X, Y

from support.formats import awkward_works

INFO = Info(
    "a", 'Één\n"x"', 1935, 1942, "earlier", "mm", "b", "turned", {"red": 0xFF5A1F}, {"k": "v"}, {"p": GridPoint(X, 100)}
)
WORK = Composition.build(
    (400, 300),
    [Piece(VERTICAL, 100, 0, 300, 10.5, end_gap=8, end_fill=FILL_AFTER)],
    [Paint(RED, 0, 0, 100, 300, 0xCC2314)],
    INFO,
    [GridPoint(Y, 77)],
)
LINE = json_lines.encode(WORK.batch).decode()


def read(text):
    return Batch.join(json_lines.read(io.BytesIO(text if isinstance(text, bytes) else text.encode()), "w.jsonl"))


def test_a_work_is_one_plain_object(both_ways):
    assert json.loads(json_lines.encode(WORK.batch)) == {
        "stijl": 1,
        "id": "a",
        "title": 'Één\n"x"',
        "year": 1935,
        "finished": 1942,
        "state": "earlier",
        "unit": "mm",
        "parent": "b",
        "change": "turned",
        "palette": {"red": "#ff5a1f"},
        "meta": {"k": "v"},
        "names": {"p": {"x": 100}},
        "width": 400,
        "height": 300,
        "xs": [0, 100, 400],
        "ys": [0, 77, 300],
        "lines": [
            {
                "direction": "vertical",
                "at": 100,
                "start": 0,
                "end": 300,
                "width": 10.5,
                "end_gap": 8,
                "end_fill": "after",
            }
        ],
        "colors": [{"color": "red", "left": 0, "top": 0, "right": 100, "bottom": 300, "shade": "#cc2314"}],
    }
    assert read(LINE)[0] == WORK
    assert read(LINE).info(0).names == INFO.names


def test_many_works_come_back_in_blocks(monkeypatch):
    works = awkward_works(300)
    monkeypatch.setattr(json_lines, "BLOCK", 20_000)
    blocks = list(json_lines.read(io.BytesIO(json_lines.encode(works)), "w.jsonl"))
    assert len(blocks) > 3
    assert Batch.join(blocks) == works


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=8, max_size=8))
def test_any_numbers_come_back_exactly_in_an_illegal_work_too(numbers):
    work = Composition.build(numbers[:2], [Piece(VERTICAL, *numbers[2:])], [Paint(RED, *numbers[2:6])])
    assert read(json_lines.encode(work.batch))[0] == work


def test_generated_works_share_their_info_again():
    run = Batch.sharing(Batch.join([WORK] * 3).geometry, Info("run", meta={"seed": "7"}), np.array([0, 8, 9]))
    run = Batch(
        run.geometry, run.infos, run.info_rows, run.numbers, {"p": NamedPoints(X, np.array([100, np.nan, 100]))}
    )
    again = read(json_lines.encode(run))
    assert again == run
    assert (len(again.infos), again.ids) == (1, ["run-0", "run-8", "run-9"])
    assert [work.info.names for work in again] == [work.info.names for work in run]


def test_a_file_reads_the_same_however_it_was_saved():
    spaced = json.dumps(dict(reversed(json.loads(LINE).items())))
    assert list(read(f"\ufeff{spaced}\r\n  \r\n\r\n{LINE.strip()}")) == [WORK, WORK]


def test_further_keys_become_meta():
    assert read('{"width":4,"height":3,"lines":[],"label":2}').info(0).meta == {"label": "2"}


FAULTS = [
    ("10.5", "NaN", "this is not JSON"),
    ("10.5", "1e999", "this is not JSON"),
    ("10.5", '"10.5"', "'width' must be a number"),
    ("10.5", "true", "'width' must be a number"),
    ("]}\n", "", "this is not JSON"),
    ('"stijl":1', '"stijl":3', "format version 3"),
    ('"at":100,', "", "a line has no 'at'"),
    ('"lines"', '"line"', "a work has no 'lines'"),
    ('"shade"', '"shad"', "did you mean 'shade'"),
    ("vertical", "diagonal", "'diagonal' is no direction"),
    ('"after"', "7", "'end_fill' must be a text"),
    ("#cc2314", "red", "'red' is no shade"),
    ("1935", '"soon"', "'year' must be a whole number"),
    ('"mm"', '"ell"', "'ell' is no unit"),
    ('{"x":100.0}', "100", "the name 'p' has no position"),
    ("[0,77,300]", "77", "'ys' must be a list"),
    ("[0,77,300]", str(list(range(600))), "the limit is 500"),
    ("[0,77,300]", "[" * 5000 + "]" * 5000, "this is not JSON"),
    (LINE, "[1, 2]", "this is not a JSON object"),
]


@pytest.mark.parametrize(("old", "new", "message"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(StijlError) as raised:
        read(f"{LINE}\n{LINE}{LINE.replace(old, new)}\n{LINE}")
    assert str(raised.value).startswith("w.jsonl:4")
    assert message in str(raised.value)


def test_values_of_any_kind_raise_only_our_errors():
    rng, refused = random.Random(1), 0
    for _ in range(400):
        record = json.loads(LINE)
        part = rng.choice([record, record, record["lines"][0], record["colors"][0], record["names"], record["palette"]])
        part[rng.choice(list(part))] = rng.choice([None, -1, 0, 1e300, 2**63, "", "x", [], [[]], {}, {"x": []}, True])
        try:
            is_legal(read(json.dumps(record)))
        except StijlError:
            refused += 1
    assert 0 < refused < 400
