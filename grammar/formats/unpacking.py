"""From Arrow columns to a batch. Kernels check no indices, so each one is found afresh from its coordinate."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from stijl.grammar.batch import NOT_GENERATED, Batch, NamedPoints
from stijl.grammar.errors import LimitError, Place, StijlError, nearest_hint
from stijl.grammar.fields import CANVAS, KINDS, PIECES, SIDE_COLUMNS, TRUTH, WORD, Field, Kind
from stijl.grammar.fields import SHADE as A_SHADE
from stijl.grammar.formats.arrow import SCHEMA, ids_of, own_fields
from stijl.grammar.formats.assembly import assemble
from stijl.grammar.formats.info_json import AXES, MAX_YEAR, info_from
from stijl.grammar.formats.shades import SHADE, shade_of
from stijl.grammar.geometry import (
    MAX_GRID_POINTS,
    MAX_PARTS,
    Bools,
    Floats,
    Geometry,
    Ints,
    Table,
    geometry_of,
    offsets_of,
    owners,
)
from stijl.grammar.info import Info, Source
from stijl.grammar.words import NO_SHADE

UNKNOWN = -1


class Rows(NamedTuple):
    """The values of one column or, with `offsets`, those inside each work's list, and where they are from."""

    name: str
    values: pa.Array
    place: Place
    first_row: int
    offsets: Ints | None = None

    def require(self, good: Bools, fault: str, hint: str = "") -> None:
        if not good.all():
            bad = int(good.argmin())
            row = self.first_row + (bad if self.offsets is None else int(owners(self.offsets)[bad]))
            raise StijlError(f"in row {row:,} (from 0), '{self.name}' {fault}", hint, self.place)

    def elements(self, most: int) -> tuple["Rows", Ints]:
        if not len(self.values) or self.values.null_count == len(self.values):
            return self._replace(values=pa.nulls(0)), offsets_of(np.zeros(len(self.values), np.int64))
        lengths = _numpy(pc.list_value_length(self.values).fill_null(0))
        self.require(lengths <= most, f"has more entries than the limit of {most:,}")
        offsets = offsets_of(lengths)
        return self._replace(values=pc.list_flatten(self.values), offsets=offsets), offsets

    def field(self, name: str) -> "Rows":
        """Where all the lists are empty, pandas no longer knows what they would hold."""
        values = pc.struct_field(self.values, name) if len(self.values) else pa.nulls(0)
        return self._replace(name=f"{self.name}.{name}", values=values)

    def numbers(self) -> Floats:
        numbers = _numpy(self.values.cast(pa.float64()))
        self.require(np.isfinite(numbers), "is no finite number")
        return numbers

    def texts(self) -> tuple[Ints, list[str]]:
        """A code for each value, and the text of each code. Nothing is an empty text."""
        coded = (
            self.values
            if pa.types.is_dictionary(self.values.type)
            else self.values.cast(pa.string()).dictionary_encode()
        )
        texts = [*coded.dictionary.cast(pa.string()).fill_null("").to_pylist(), ""]
        codes = _numpy(coded.indices.cast(pa.int32()).fill_null(len(texts) - 1))
        return codes, texts

    def one_of(self, words: Sequence[str]) -> NDArray[np.int8]:
        codes, texts = self.texts()
        found = np.array([words.index(text) if text in words else UNKNOWN for text in texts], np.int8).take(codes)
        if (found == UNKNOWN).any():
            unknown = texts[codes[found.argmin()]][:40]
            self.require(found != UNKNOWN, f"cannot be '{unknown}'", nearest_hint(unknown, words))
        return found

    def shades(self) -> Ints:
        codes, texts = self.texts()
        written = np.array([not text or bool(SHADE.fullmatch(text)) for text in texts])
        self.require(written.take(codes), "is no shade such as #d22b1e")
        return np.array([shade_of(text) if SHADE.fullmatch(text) else NO_SHADE for text in texts]).take(codes)

    def as_field(self, field: Field) -> Table:
        if field.holds == TRUTH:
            return _numpy(self.values.cast(pa.bool_()).fill_null(field.default))
        if field.holds == WORD:
            return self.one_of(field.words)
        return self.shades() if field.holds == A_SHADE else self.numbers()


def _numpy(values: pa.Array) -> NDArray[Any]:
    return np.asarray(values.to_numpy(zero_copy_only=False))


def batch_of(rows: pa.RecordBatch, place: Place, first_row: int = 0) -> Batch:
    """Columns that the schema does not have become `meta`. Those that an earlier version lacked are empty."""
    columns = {name: Rows(name, pa.nulls(len(rows)), place, first_row) for name in SCHEMA.names}
    columns |= {name: Rows(name, rows[name], place, first_row) for name in rows.schema.names}
    return Batch(_geometry(columns), *_infos(columns), _named(columns["names"]))


def _geometry(columns: dict[str, Rows]) -> Geometry:
    *sides, lozenge = (columns[field.key].as_field(field) for field in CANVAS)
    lists: list[Table] = []
    for key in ("xs", "ys"):
        points, offsets = columns[key].elements(MAX_GRID_POINTS)
        lists += [points.numbers(), offsets]
    for kind in KINDS:
        lists += _table(kind, columns)
    try:
        return assemble(geometry_of(np.column_stack(sides), *lists, lozenge=lozenge))
    except LimitError as error:
        raise LimitError(error.message, error.hint, columns["xs"].place) from None


def _table(kind: Kind, columns: dict[str, Rows]) -> tuple[Table, Ints]:
    parts, offsets = columns[kind.key].elements(MAX_PARTS)
    table = kind.blank(len(parts.values))
    for field in own_fields(kind):
        table[field.name] = parts.field(field.key).as_field(field)
    for column in SIDE_COLUMNS if kind is PIECES else ():
        _add_side_column(table, offsets, columns[column])
    return table, offsets


def _add_side_column(pieces: Table, piece_offsets: Ints, column: Rows) -> None:
    entries, offsets = column.elements(MAX_PARTS)
    if not len(entries.values):
        return
    line, works = entries.field("line"), owners(offsets)
    numbers, counts = line.numbers(), np.diff(piece_offsets)[works]
    line.require((numbers >= 0) & (numbers < counts) & (numbers % 1 == 0), "is no place in 'lines', counted from 0")
    rows = piece_offsets[works] + numbers.astype(np.int64)
    for field in SIDE_COLUMNS[column.name]:
        pieces[field.name][rows] = entries.field(field.key).as_field(field)


def _infos(columns: dict[str, Rows]) -> tuple[list[Info], Ints, Ints]:
    """Rows that a run generated, and that still have the ids which it gave them, share their `Info` again."""
    place = columns["info"].place
    info_codes, texts = columns["info"].texts()
    used = {code: _info(texts[code], place) for code in np.unique(info_codes).tolist()}
    ids, index = columns["id"].values.cast(pa.string()).fill_null(""), columns["index"].values.cast(pa.int64())
    stems = pa.array([used[code].id if code in used else "" for code in range(len(texts))]).take(info_codes)
    numbers = _numpy(index.fill_null(NOT_GENERATED))
    generated = (numbers >= 0) & _numpy(pc.equal(ids_of(stems, index), ids))
    title_codes, titles = columns["title"].texts()
    years = columns["year"].values.cast(pa.int64())
    columns["year"].require(abs(_numpy(years.fill_null(0))) <= MAX_YEAR, "has more than four digits")
    added = {name: _as_texts(column).texts() for name, column in columns.items() if name not in SCHEMA.names}
    kinds = np.stack([info_codes, title_codes, _numpy(years.fill_null(MAX_YEAR + 1)), *(c for c, _ in added.values())])
    opens = np.ones(len(numbers), bool)
    opens[1:] = (kinds[:, 1:] != kinds[:, :-1]).any(axis=0) | ~generated[1:] | ~generated[:-1]
    firsts = np.flatnonzero(opens)
    infos = []
    for row, id, year in zip(firsts, ids.take(firsts).to_pylist(), years.take(firsts).to_pylist(), strict=True):
        info = used[info_codes[row]]
        if meta := {name: text for name, (codes, words) in added.items() if (text := words[codes[row]])}:
            info = replace(info, meta={**info.meta, **meta})
        infos.append(replace(info, id=info.id if generated[row] else id, title=titles[title_codes[row]], year=year))
    return infos, opens.cumsum() - 1, np.where(generated, numbers, NOT_GENERATED)


def _as_texts(column: Rows) -> Rows:
    """Numbers, truth values and lists are spelt as in JSON, as where a work's JSON has them."""
    texts = [_text(value) for value in column.values.to_pylist()]
    return column._replace(values=pa.array(texts, pa.string()))


def _text(value: object) -> str:
    if value is None or value != value:  # NaN is pandas's empty cell
        return ""
    is_json = isinstance(value, int | float | list | dict)
    return json.dumps(value, default=str) if is_json else str(value)


def _info(text: str, place: Place) -> Info:
    try:
        record = orjson.loads(text or "{}")
    except orjson.JSONDecodeError:
        raise StijlError("the column 'info' holds a text that is not JSON", place=place) from None
    return replace(info_from(record, place), source=Source(place))


def _named(column: Rows) -> dict[str, NamedPoints]:
    entries, offsets = column.elements(2 * MAX_GRID_POINTS)
    if not len(entries.values):
        return {}
    codes, names = entries.field("name").texts()
    axes, at, works = entries.field("axis").one_of(AXES), entries.field("at").numbers(), owners(offsets)
    used = np.unique(codes)
    column.require(
        np.array([len(used) <= 2 * MAX_GRID_POINTS]), f"begins a group with over {2 * MAX_GRID_POINTS} names"
    )
    named = {}
    for code in used:
        positions, rows = np.full(len(column.values), np.nan), codes == code
        positions[works[rows]] = at[rows]
        named[names[code]] = NamedPoints(int(axes[rows][0]), positions)
    return named
