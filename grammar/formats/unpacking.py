"""From Arrow columns to a batch. Kernels check no indices, so each one is found afresh from its coordinate."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from stijl.grammar.batch import NOT_GENERATED, Batch, NamedPoints
from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.formats.arrow import AXES, ids_of
from stijl.grammar.geometry import (
    MAX_GRID_POINTS,
    MAX_PARTS,
    PAINT,
    PIECE,
    Bools,
    Floats,
    Geometry,
    Ints,
    offsets_of,
    owners,
    work_at,
)
from stijl.grammar.info import Info, Source
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.words import COLORS, DIRECTIONS, FILL_AFTER, FILL_BOTH, NO_SHADE, X, Y

NOWHERE = -1
SIDES = ("left", "top", "right", "bottom")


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
        lengths = _numpy(pc.list_value_length(self.values).fill_null(0))
        self.require(lengths <= most, f"has more entries than the limit of {most:,}")
        offsets = offsets_of(lengths)
        return self._replace(values=pc.list_flatten(self.values), offsets=offsets), offsets

    def field(self, name: str) -> "Rows":
        return self._replace(name=f"{self.name}.{name}", values=pc.struct_field(self.values, name))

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

    def one_of(self, words: Sequence[str]) -> Ints:
        codes, texts = self.texts()
        found: Ints = np.array([words.index(text) if text in words else NOWHERE for text in texts], np.int8).take(codes)
        if (found == NOWHERE).any():
            unknown = texts[codes[found.argmin()]][:40]
            self.require(found != NOWHERE, f"cannot be '{unknown}'", nearest_hint(unknown, words))
        return found


def _numpy(values: pa.Array) -> NDArray[Any]:
    return np.asarray(values.to_numpy(zero_copy_only=False))


def batch_of(rows: pa.RecordBatch, place: Place, first_row: int = 0) -> Batch:
    columns = {name: Rows(name, rows[name], place, first_row) for name in rows.schema.names}
    return Batch(_geometry(columns), *_infos(columns), _named(columns["names"]))


def _geometry(columns: dict[str, Rows]) -> Geometry:
    canvas = np.column_stack([columns["width"].numbers(), columns["height"].numbers()])
    xs, x_offsets = columns["xs"].elements(MAX_GRID_POINTS)
    ys, y_offsets = columns["ys"].elements(MAX_GRID_POINTS)
    lines, piece_offsets = columns["lines"].elements(MAX_PARTS)
    colors, paint_offsets = columns["colors"].elements(MAX_PARTS)
    geometry = Geometry(
        canvas,
        *(xs.numbers().copy(), x_offsets, ys.numbers().copy(), y_offsets),  # copies, since Arrow's are read-only
        *(_pieces(lines), piece_offsets, _paints(colors), paint_offsets),
    )
    line_positions = np.stack([lines.field(name).numbers() for name in ("at", "start", "end")])
    paint_positions = np.stack([colors.field(side).numbers() for side in SIDES])
    gridded, lines_found, paints_found = np.ones((3, len(canvas)), bool)
    effort = max(len(canvas), (len(geometry.pieces) + len(geometry.paints)) / 40) / 20  # a light kernel
    runner(_locate, effort)(geometry, line_positions, paint_positions, gridded, lines_found, paints_found)
    columns["xs"].require(gridded, "and 'ys' must rise, and hold 0 and the canvas's side")
    columns["lines"].require(lines_found, "has a position that is not among 'xs' and 'ys'")
    columns["colors"].require(paints_found, "has a side that is not among 'xs' and 'ys'")
    return geometry


def _pieces(lines: Rows) -> NDArray[Any]:
    pieces = np.empty(len(lines.values), PIECE)
    pieces["axis"] = lines.field("direction").one_of(DIRECTIONS)
    for name in ("width", "start_gap", "end_gap"):
        pieces[name] = lines.field(name).numbers()
    for name in ("start_fill", "end_fill"):
        fills = lines.field(name).numbers()
        lines.field(name).require((fills >= FILL_BOTH) & (fills <= FILL_AFTER), "must be 0, 1 or 2")
        pieces[name] = fills
    return pieces


def _paints(colors: Rows) -> NDArray[Any]:
    paints = np.empty(len(colors.values), PAINT)
    paints["color"] = colors.field("color").one_of(COLORS)
    codes, texts = colors.field("shade").texts()
    written = np.array([bool(re.fullmatch("(#[0-9a-fA-F]{6})?", text)) for text in texts])
    colors.field("shade").require(written.take(codes), "is no shade such as #d22b1e")
    shades = [int(text[1:], 16) if text and good else NO_SHADE for text, good in zip(texts, written, strict=True)]
    paints["shade"] = np.array(shades, np.int32).take(codes)
    return paints


@kernel
def _locate(
    geometry: Geometry, lines: Floats, paints: Floats, gridded: Bools, lines_found: Bools, paints_found: Bools
) -> None:
    """Fill in the grid point of each position, and note the works in which one has none."""
    for i in range(len(geometry.canvas)):
        work = work_at(geometry, i)
        xs, ys = work.points
        gridded[i] = _is_grid(xs, work.canvas[X]) and _is_grid(ys, work.canvas[Y])
        for row in range(geometry.piece_offsets[i], geometry.piece_offsets[i + 1]):
            piece = geometry.pieces[row]
            at, start, end = lines[0, row], lines[1, row], lines[2, row]
            across, along = work.points[piece["axis"]], work.points[1 - piece["axis"]]
            piece["at"], piece["start"], piece["end"] = _find(across, at), _find(along, start), _find(along, end)
            if min(piece["at"], piece["start"], piece["end"]) == NOWHERE:
                lines_found[i] = False
        for row in range(geometry.paint_offsets[i], geometry.paint_offsets[i + 1]):
            paint = geometry.paints[row]
            left, top, right, bottom = paints[0, row], paints[1, row], paints[2, row], paints[3, row]
            paint["left"], paint["right"] = _find(xs, left), _find(xs, right)
            paint["top"], paint["bottom"] = _find(ys, top), _find(ys, bottom)
            if min(paint["left"], paint["top"], paint["right"], paint["bottom"]) == NOWHERE:
                paints_found[i] = False


@inline_kernel
def _is_grid(points: Floats, side: float) -> bool:
    for point in range(1, len(points)):
        if points[point] <= points[point - 1]:
            return False
    return _find(points, 0.0) != NOWHERE and _find(points, side) != NOWHERE


@inline_kernel
def _find(points: Floats, position: float) -> int:
    found = NOWHERE
    for point in range(len(points)):  # with no early exit, which is mispredicted and slower on so few
        if points[point] == position:
            found = point
    return found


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
    kinds = np.stack([info_codes, title_codes, _numpy(years.fill_null(-1))])
    opens = np.ones(len(numbers), bool)
    opens[1:] = (kinds[:, 1:] != kinds[:, :-1]).any(axis=0) | ~generated[1:] | ~generated[:-1]
    firsts = np.flatnonzero(opens)
    infos = []
    for row, id, year in zip(firsts, ids.take(firsts).to_pylist(), years.take(firsts).to_pylist(), strict=True):
        info = used[info_codes[row]]
        infos.append(replace(info, id=info.id if generated[row] else id, title=titles[title_codes[row]], year=year))
    return infos, opens.cumsum() - 1, np.where(generated, numbers, NOT_GENERATED)


def _info(text: str, place: Place) -> Info:
    try:
        record = json.loads(text or "{}")
    except (ValueError, RecursionError):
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
