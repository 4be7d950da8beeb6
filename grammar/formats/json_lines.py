"""JSON Lines: one self-contained object for each work, with nothing lost."""

import codecs
import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import orjson

from stijl.grammar.batch import NOT_GENERATED, Batch, NamedPoints
from stijl.grammar.errors import LimitError, Place, StijlError, nearest_hint
from stijl.grammar.formats.assembly import OF_A_STREAM, PLACED_PAINT, PLACED_PIECE, Placed, assemble
from stijl.grammar.formats.info_json import info_from, names_from
from stijl.grammar.formats.json_rows import Record, is_row, record_of
from stijl.grammar.formats.json_writing import FILLS, VERSION
from stijl.grammar.formats.json_writing import encode as encode
from stijl.grammar.formats.runs import pooled, split_id
from stijl.grammar.formats.shades import shade_of
from stijl.grammar.formats.spellings import code_of
from stijl.grammar.geometry import MAX_GRID_POINTS, Floats, Ints, Table, offsets_of
from stijl.grammar.info import Info, Source
from stijl.grammar.words import COLORS, DIRECTIONS, NO_SHADE

BLOCK = 1 << 19  # bytes
MAX_LINE = 8 << 20  # bytes
OF_GEOMETRY = {"stijl", "width", "height", "xs", "ys", "lines", "colors"}
PIECE_KEYS = ("direction", *(PLACED_PIECE.names or ())[1:])
REQUIRED_OF_A_LINE = ("direction", "at", "start", "end", "width")
EXAMPLE = '{"width":600,"height":600,"lines":[{"direction":"vertical","at":200,"start":0,"end":600,"width":12}]}'


def write(batches: Iterable[Batch], file: BinaryIO) -> None:
    file.writelines(map(encode, batches))


def read(file: BinaryIO, name: str) -> Iterator[Batch]:
    line = 0
    while block := file.read(BLOCK) + file.readline(MAX_LINE):
        texts = [text.removeprefix(codecs.BOM_UTF8) for text in block.splitlines()]
        lines = {
            Place(name, number): text for number, text in enumerate(texts, line + 1) if not text.isspace() and text
        }
        line += len(texts)
        try:
            batch = _batch(lines, OF_A_STREAM if len(block) >= BLOCK else 0)
        except StijlError as error:
            raise _first_fault(list(lines.items()), error) from None
        if len(batch):
            yield batch


def _first_fault(lines: list[tuple[Place, bytes]], error: StijlError) -> StijlError:
    """Blocks are checked whole, so the line at fault is found by halving."""
    if len(lines) == 1:
        return type(error)(error.message, error.hint, error.place or lines[0][0])
    for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]):
        try:
            _batch(dict(half))
        except StijlError as nearer:
            return _first_fault(half, nearer)
    return error


def _batch(lines: Mapping[Place, bytes], effort: float = 0) -> Batch:
    records = [_record(text, place) for place, text in lines.items()]
    geometry = assemble(_placed(records), effort)
    infos, numbers, run, named = list[Info](), [], None, dict[str, NamedPoints]()
    for i, (place, record) in enumerate(zip(lines, records, strict=True)):
        about = {key: record[key] for key in record if key not in OF_GEOMETRY}
        stem, number = (
            split_id(about["id"], str(about.get("index"))) if type(about.get("id")) is str else ("", NOT_GENERATED)
        )
        if number == NOT_GENERATED:
            run, info = None, replace(info_from(about), source=Source(place))
        else:
            for name, (axis, position) in names_from(about.pop("names")).items() if "names" in about else ():
                if name not in named:
                    _require_few_names(len(named), place)
                    named[name] = NamedPoints(axis, np.full(len(records), np.nan))
                named[name].positions[i] = position
            about["id"] = stem
            del about["index"]
            if about != run:
                run, info = about, replace(info_from(about), source=Source(Place(place.file)))
        infos.append(info)
        numbers.append(number)
    return Batch(geometry, *pooled(infos), np.array(numbers, np.int64), named)


def _require_few_names(count: int, place: Place) -> None:
    if count >= 2 * MAX_GRID_POINTS:
        raise LimitError(f"generated works name more grid points than the limit of {count:,}", place=place)


def _record(text: bytes, place: Place) -> Record:
    if len(text) >= MAX_LINE:
        raise LimitError(f"this line is longer than the limit of {MAX_LINE:,} bytes")
    try:
        record = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        where = place._replace(column=error.colno, text=text.decode(errors="replace"))
        raise StijlError(
            f"this is not JSON: {error.msg}", "each line must be one whole work, in UTF-8", where
        ) from None
    if type(record) is not dict:
        raise StijlError("this is not a JSON object", f"write one work on each line, as {EXAMPLE}")
    if (version := record.get("stijl", VERSION)) != VERSION:
        hint = "write numbers without quotes" if type(version) is str else f"this Stijl reads version {VERSION}"
        raise StijlError(f"this work has format version {version!r:.20}", hint)
    return record_of(record) if is_row(record) else record


def _placed(works: list[Record]) -> Placed:
    canvas = np.column_stack([_numbers(_column(works, key, "a work"), key) for key in ("width", "height")])
    (xs, x_offsets), (ys, y_offsets) = _lists(works, "xs"), _lists(works, "ys")
    (lines, piece_offsets), (colors, paint_offsets) = _lists(works, "lines"), _lists(works, "colors")
    for work in works:
        if "lines" not in work:
            raise StijlError("a work has no 'lines'", f"write it as {EXAMPLE}")
    points = (_numbers(xs, "xs"), x_offsets, _numbers(ys, "ys"), y_offsets)
    return Placed(canvas, *points, _pieces(lines), piece_offsets, _paints(colors), paint_offsets)


def _pieces(lines: list[Any]) -> Table:
    _require_kind(lines, {dict}, "each of 'lines' must be an object")
    pieces = np.zeros(len(lines), PLACED_PIECE)
    pieces["axis"] = _codes(_column(lines, "direction", "a line"), "direction", _among(DIRECTIONS, "direction"))
    for key in REQUIRED_OF_A_LINE[1:]:
        pieces[key] = _numbers(_column(lines, key, "a line"), key)
    rows = np.flatnonzero(np.fromiter(map(len, lines), np.int64) > len(REQUIRED_OF_A_LINE))
    with_gaps = [lines[row] for row in rows.tolist()]
    _require_known(with_gaps, PIECE_KEYS, "lines")
    for key in ("start_gap", "end_gap"):
        pieces[key][rows] = _numbers([line.get(key) or 0 for line in with_gaps], key)
    for key in ("start_fill", "end_fill"):
        pieces[key][rows] = _codes([line.get(key) or "both" for line in with_gaps], key, _among(FILLS, "fill"))
    return pieces


def _paints(colors: list[Any]) -> Table:
    _require_kind(colors, {dict}, "each of 'colors' must be an object")
    _require_known(colors, PLACED_PAINT.names or (), "colors")
    paints = np.empty(len(colors), PLACED_PAINT)
    paints["color"] = _codes(_column(colors, "color", "a colour"), "color", _among(COLORS, "color"))
    for key in ("left", "top", "right", "bottom"):
        paints[key] = _numbers(_column(colors, key, "a colour"), key)
    shades = [color.get("shade") or "" for color in colors]
    paints["shade"] = _codes(shades, "shade", lambda text: shade_of(text) if text else NO_SHADE)
    return paints


def _lists(works: list[Record], key: str) -> tuple[list[Any], Ints]:
    lists = [work.get(key, []) for work in works]
    _require_kind(lists, {list}, f"'{key}' must be a list")
    return list(itertools.chain.from_iterable(lists)), offsets_of([*map(len, lists)])


def _require_known(parts: list[Record], known: Sequence[str], key: str) -> None:
    for unknown in set[str]().union(*parts).difference(known):
        raise StijlError(f"'{key}' have no '{unknown[:40]}'", nearest_hint(unknown, known))


def _column(records: list[Record], key: str, owner: str) -> list[Any]:
    try:
        return [*map(operator.itemgetter(key), records)]
    except KeyError:
        raise StijlError(f"{owner} has no '{key}'", f"a small work is {EXAMPLE}") from None


def _numbers(values: list[Any], key: str) -> Floats:
    """They are finite, since the parser refuses any that are not."""
    _require_kind(values, {int, float}, f"'{key}' must be a number")
    return np.fromiter(values, np.float64, len(values))


def _codes(words: list[Any], key: str, read: Callable[[str], int]) -> list[int]:
    _require_kind(words, {str}, f"'{key}' must be a text")
    return [*map(functools.cache(read), words)]


def _among(known: Sequence[str], kind: str) -> Callable[[str], int]:
    return functools.partial(code_of, known=known, kind=kind)


def _require_kind(values: list[Any], kinds: set[type], message: str) -> None:
    if not kinds.issuperset(map(type, values)):
        raise StijlError(message)
