"""Works as JSON Lines. orjson spells each number once, exactly, and a kernel copies it wherever it is used."""

import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import orjson

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.formats.info_json import AXES, info_record
from stijl.grammar.formats.text import (
    COMMA,
    LONGEST_NUMBER,
    POINT,
    ZERO,
    Bytes,
    Texts,
    put_letter,
    put_letters,
    put_shade,
    put_text,
    texts_of,
)
from stijl.grammar.geometry import Floats, Geometry, Row
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.words import COLORS, DIRECTIONS, FILL_BOTH, NO_SHADE, VERTICAL

VERSION = 1
FILLS = ("both", "before", "after")
KEEP_POINT = ord(";")
LONGEST_PART = 150 + 6 * LONGEST_NUMBER  # bytes of a line or a colour


def _letters(text: str) -> Bytes:
    return np.frombuffer(text.encode(), np.uint8)


WIDTH, HEIGHT, START, END = (_letters(f',"{key}":') for key in ("width", "height", "start", "end"))
START_GAP, END_GAP, TOP, RIGHT, BOTTOM = (
    _letters(f',"{key}":') for key in ("start_gap", "end_gap", "top", "right", "bottom")
)
XS, YS, LINES, PAINTS, WORK_END = map(_letters, (',"xs":[', '],"ys":[', '],"lines":[', '],"colors":[', "]}\n"))
SHADE, QUOTE, CLOSE = _letters(',"shade":"'), ord('"'), ord("}")


class Phrases(NamedTuple):
    line_openings: Texts  # by axis
    paint_openings: Texts  # by colour
    start_fills: Texts
    end_fills: Texts


PHRASES = Phrases(
    texts_of(f'{{"direction":"{direction}","at":'.encode() for direction in DIRECTIONS),
    texts_of(f'{{"color":"{color}","left":'.encode() for color in COLORS),
    *(texts_of(f',"{end}_fill":"{fill}"'.encode() for fill in FILLS) for end in ("start", "end")),
)


class Spelled(NamedTuple):
    """A batch's text. Each number has a comma after it, or else `KEEP_POINT`."""

    openings: Texts  # of the works
    sides: Texts  # each canvas's width and height
    xs: Texts
    ys: Texts
    widths: Texts
    start_gaps: Texts
    end_gaps: Texts


def encode(batch: Batch, typed: bool = False) -> bytes:
    """If `typed`, a whole length keeps its '.0', for loaders that would take it for an integer."""
    geometry, pieces = batch.geometry, batch.geometry.pieces
    numbers = geometry.canvas, geometry.xs, geometry.ys, pieces["width"], pieces["start_gap"], pieces["end_gap"]
    spelled = Spelled(texts_of(_openings(batch)), *(_spelled(lengths, typed) for lengths in numbers))
    room = LONGEST_PART * (len(batch) + len(pieces) + len(geometry.paints))
    out = np.empty(room + sum(len(texts.letters) for texts in spelled), np.uint8)
    return out[: runner(put_works, batch.effort / 4)(out, geometry, spelled, PHRASES)].tobytes()


def _spelled(numbers: Floats, typed: bool) -> Texts:
    if not np.isfinite(numbers).all():
        raise StijlError("a work has a length that is no finite number, which JSON cannot hold")
    text = orjson.dumps(np.ascontiguousarray(numbers, np.float64).ravel(), option=orjson.OPT_SERIALIZE_NUMPY)
    letters = np.frombuffer(b"," + text[1:-1] + b",", np.uint8)
    offsets = np.flatnonzero(letters == COMMA) + 1
    return Texts(np.where(letters == COMMA, np.uint8(KEEP_POINT), letters) if typed else letters, offsets)


def _openings(batch: Batch) -> Iterator[bytes]:
    """For each work, all that comes before its geometry. Generated works have all but their numbers in common."""
    records = [{"stijl": VERSION, **info_record(info)} for info in batch.infos]
    named = [(name, AXES[axis], positions.tolist()) for name, (axis, positions) in batch.named.items()]

    @functools.cache
    def around_number(row: int) -> tuple[bytes, bytes]:
        first = {"stijl": VERSION, "id": f"{batch.infos[row].id}-"}
        rest = {key: value for key, value in records[row].items() if key not in first and (key != "names" or not named)}
        return _unclosed(first).removesuffix(b'"'), b"," + _unclosed(rest).removeprefix(b"{") if rest else b""

    for i, (row, number) in enumerate(zip(batch.info_rows.tolist(), batch.numbers.tolist(), strict=True)):
        if number == NOT_GENERATED:
            yield _unclosed(records[row])
            continue
        before, after = around_number(row)
        if named:
            names = {name: {axis: at[i]} for name, axis, at in named if not math.isnan(at[i])}
            after += b',"names":' + orjson.dumps(names)
        yield b'%b%d","index":%d%b' % (before, number, number, after)


def _unclosed(record: dict[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY)[:-1]


@kernel
def put_works(out: Bytes, geometry: Geometry, spelled: Spelled, phrases: Phrases) -> int:
    at = 0
    for i in range(len(geometry.canvas)):
        first_x, first_y = geometry.x_offsets[i], geometry.y_offsets[i]
        xs = Texts(spelled.xs.letters, spelled.xs.offsets[first_x : geometry.x_offsets[i + 1] + 1])
        ys = Texts(spelled.ys.letters, spelled.ys.offsets[first_y : geometry.y_offsets[i + 1] + 1])
        at = put_text(out, at, spelled.openings, i)
        at = put_number(out, at, WIDTH, spelled.sides, 2 * i)
        at = put_number(out, at, HEIGHT, spelled.sides, 2 * i + 1)
        at = put_list(out, put_letters(out, at, XS), xs)
        at = put_list(out, put_letters(out, at, YS), ys)
        at = put_letters(out, at, LINES)
        for row in range(geometry.piece_offsets[i], geometry.piece_offsets[i + 1]):
            at = put_letter(out, at, COMMA) if row > geometry.piece_offsets[i] else at
            at = put_piece(out, at, geometry.pieces[row], row, (xs, ys), spelled, phrases)
        at = put_letters(out, at, PAINTS)
        for row in range(geometry.paint_offsets[i], geometry.paint_offsets[i + 1]):
            at = put_letter(out, at, COMMA) if row > geometry.paint_offsets[i] else at
            at = put_paint(out, at, geometry.paints[row], xs, ys, phrases.paint_openings)
        at = put_letters(out, at, WORK_END)
    return at


@kernel
def put_piece(
    out: Bytes, at: int, piece: Row, row: int, points: tuple[Texts, Texts], spelled: Spelled, phrases: Phrases
) -> int:
    across, along = points if piece["axis"] == VERTICAL else (points[1], points[0])
    at = put_digits(out, put_text(out, at, phrases.line_openings, int(piece["axis"])), across, int(piece["at"]))
    at = put_number(out, at, START, along, int(piece["start"]))
    at = put_number(out, at, END, along, int(piece["end"]))
    at = put_number(out, at, WIDTH, spelled.widths, row)
    if piece["start_gap"] != 0:
        at = put_number(out, at, START_GAP, spelled.start_gaps, row)
    if piece["end_gap"] != 0:
        at = put_number(out, at, END_GAP, spelled.end_gaps, row)
    if piece["start_fill"] != FILL_BOTH:
        at = put_text(out, at, phrases.start_fills, int(piece["start_fill"]))
    if piece["end_fill"] != FILL_BOTH:
        at = put_text(out, at, phrases.end_fills, int(piece["end_fill"]))
    return put_letter(out, at, CLOSE)


@kernel
def put_paint(out: Bytes, at: int, paint: Row, xs: Texts, ys: Texts, openings: Texts) -> int:
    at = put_digits(out, put_text(out, at, openings, int(paint["color"])), xs, int(paint["left"]))
    at = put_number(out, at, TOP, ys, int(paint["top"]))
    at = put_number(out, at, RIGHT, xs, int(paint["right"]))
    at = put_number(out, at, BOTTOM, ys, int(paint["bottom"]))
    if paint["shade"] != NO_SHADE:
        at = put_letter(out, put_shade(out, put_letters(out, at, SHADE), int(paint["shade"])), QUOTE)
    return put_letter(out, at, CLOSE)


@kernel
def put_list(out: Bytes, at: int, numbers: Texts) -> int:
    for i in range(len(numbers.offsets) - 1):
        at = put_digits(out, put_letter(out, at, COMMA) if i else at, numbers, i)
    return at


@inline_kernel
def put_number(out: Bytes, at: int, key: Bytes, numbers: Texts, i: int) -> int:
    return put_digits(out, put_letters(out, at, key), numbers, i)


@kernel
def put_digits(out: Bytes, at: int, numbers: Texts, i: int) -> int:
    """Write a number without the mark after it. Before a comma, a whole one loses its '.0'."""
    start, end = numbers.offsets[i], numbers.offsets[i + 1] - 1
    letters = numbers.letters
    is_whole = letters[end - 2] == POINT and letters[end - 1] == ZERO and letters[end] == COMMA
    return put_letters(out, at, letters[start : end - 2 if is_whole else end])
