"""JSON Lines: one self-contained object for each work, with nothing lost."""

import codecs
import functools
import itertools
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import orjson

from stijl.grammar.batch import NOT_GENERATED, Batch, NamedPoints
from stijl.grammar.errors import LimitError, Place, StijlError, nearest_hint
from stijl.grammar.fields import CANVAS, KINDS, SHADE, TRUTH, VERSION, WORD, Field, Kind
from stijl.grammar.formats.assembly import OF_A_STREAM, Placed, assemble
from stijl.grammar.formats.info_json import info_from, names_from
from stijl.grammar.formats.json_rows import Record, is_row, record_of
from stijl.grammar.formats.json_writing import encode as encode
from stijl.grammar.formats.runs import pooled, split_id
from stijl.grammar.formats.shades import shade_of
from stijl.grammar.formats.spellings import code_of
from stijl.grammar.geometry import MAX_GRID_POINTS, Floats, Ints, Table, geometry_of, offsets_of
from stijl.grammar.info import Info, Source

BLOCK = 1 << 19  # bytes
MAX_LINE = 8 << 20  # bytes
OF_GEOMETRY = {"stijl", "xs", "ys", *(field.key for field in CANVAS), *(kind.key for kind in KINDS)}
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
    if (version := record.get("stijl", VERSION)) not in range(1, VERSION + 1):
        hint = "write numbers without quotes" if type(version) is str else f"this Stijl reads up to version {VERSION}"
        raise StijlError(f"this work has format version {version!r:.20}", hint)
    return record_of(record) if is_row(record) else record


def _placed(works: list[Record]) -> Placed:
    *sides, lozenge = (_values(works, field, "a work") for field in CANVAS)
    lists: list[Table] = []
    for key in ("xs", "ys"):
        points, offsets = _lists(works, key)
        lists += [_numbers(points, key), offsets]
    for kind in KINDS:
        parts, offsets = _lists(works, kind.key)
        lists += [_table(kind, parts), offsets]
    if not all("lines" in work for work in works):
        raise StijlError("a work has no 'lines'", f"write it as {EXAMPLE}")
    return geometry_of(np.column_stack(sides), *lists, lozenge=np.array(lozenge, np.bool_))


def _table(kind: Kind, parts: list[Any]) -> Table:
    _require_kind(parts, {dict}, f"each of '{kind.key}' must be an object")
    table, required = kind.blank(len(parts)), [field for field in kind.fields if field.default is None]
    for field in required:
        table[field.name] = _values(parts, field, kind.noun)
    rows = np.flatnonzero(np.fromiter(map(len, parts), np.int64) > len(required))
    longer = [parts[row] for row in rows.tolist()]
    keys = set[str]().union(*longer)
    _require_known(keys, [field.key for field in kind.fields], kind.key)
    for field in kind.fields[len(required) :]:
        if field.key in keys:
            table[field.name][rows] = _values(longer, field, kind.noun)
    return table


def _values(records: list[Record], field: Field, owner: str) -> Floats | list[int]:
    key = field.key
    if field.default is None:
        values = _column(records, key, owner)
    else:
        blank = "" if field.holds in (WORD, SHADE) else field.default
        values = [record.get(key) or blank for record in records]
    if field.holds == TRUTH:
        _require_kind(values, {bool}, f"'{key}' must be true or false")
        return values
    if field.holds not in (WORD, SHADE):
        return _numbers(values, key)

    @functools.cache
    def code(text: str) -> int:
        if not text and field.default is not None:
            return int(field.default)
        return shade_of(text) if field.holds == SHADE else code_of(text, field.words, key.rpartition("_")[2])

    _require_kind(values, {str}, f"'{key}' must be a text")
    return [*map(code, values)]


def _lists(works: list[Record], key: str) -> tuple[list[Any], Ints]:
    lists = [work.get(key, ()) for work in works]
    _require_kind(lists, {list, tuple}, f"'{key}' must be a list")
    return list(itertools.chain.from_iterable(lists)), offsets_of([*map(len, lists)])


def _require_known(keys: set[str], known: Sequence[str], key: str) -> None:
    for unknown in keys.difference(known):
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


def _require_kind(values: list[Any], kinds: set[type], message: str) -> None:
    if not kinds.issuperset(map(type, values)):
        raise StijlError(message)
