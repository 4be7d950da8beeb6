"""The flat arrays that hold the geometry of many works, laid out as Arrow lays out lists."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.errors import LimitError
from stijl.grammar.fields import ACROSS, ALONG, CANVAS, KINDS, OVERS, PAINTS, PIECES, Kind
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.words import BLACK, FILL_BOTH, NO_SHADE, X, Y

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Table = NDArray[Any]  # a structured array
Row = Any  # one row of a table

MAX_GRID_POINTS = 500  # on each axis of one work
MAX_PARTS = 10_000  # of each kind, in one work
LONG_RUN = 6  # works in a row, from which copying a run at a time beats copying a row at a time

PIECE, PAINT, CROSSING = PIECES.stored, PAINTS.stored, OVERS.stored


class Geometry(NamedTuple):
    """Work i has the grid points `xs[x_offsets[i]:x_offsets[i + 1]]`, and so on. No array has unused rows.

    Grid points rise strictly, and include 0 and the canvas's side. Only an illegal work has any beyond those.
    """

    canvas: Floats  # a row of width and height for each work
    xs: Floats
    x_offsets: Ints
    ys: Floats
    y_offsets: Ints
    pieces: Table
    piece_offsets: Ints
    paints: Table
    paint_offsets: Ints
    insets: Table
    inset_offsets: Ints
    overs: Table
    over_offsets: Ints
    lozenge: Bools


class Work(NamedTuple):
    """One work's share of the arrays, as kernels see it. `canvas` and `points` are indexed by axis."""

    canvas: tuple[float, float]
    points: tuple[Floats, Floats]
    pieces: Table
    paints: Table
    insets: Table
    overs: Table
    lozenge: bool


@inline_kernel
def work_at(geometry: Geometry, i: int) -> Work:
    return Work(
        (geometry.canvas[i, 0], geometry.canvas[i, 1]),
        (
            geometry.xs[geometry.x_offsets[i] : geometry.x_offsets[i + 1]],
            geometry.ys[geometry.y_offsets[i] : geometry.y_offsets[i + 1]],
        ),
        geometry.pieces[geometry.piece_offsets[i] : geometry.piece_offsets[i + 1]],
        geometry.paints[geometry.paint_offsets[i] : geometry.paint_offsets[i + 1]],
        geometry.insets[geometry.inset_offsets[i] : geometry.inset_offsets[i + 1]],
        geometry.overs[geometry.over_offsets[i] : geometry.over_offsets[i + 1]],
        geometry.lozenge[i],
    )


@inline_kernel
def start_piece(piece: Row) -> None:
    """Give a fresh row its defaults: black, with no gaps."""
    piece["start_gap"] = piece["end_gap"] = 0.0
    piece["start_fill"] = piece["end_fill"] = FILL_BOTH
    piece["color"], piece["shade"] = BLACK, NO_SHADE


def require_within_limits(grid_points: int, parts: int) -> None:
    if grid_points > MAX_GRID_POINTS:
        raise LimitError(f"a work has {grid_points:,} grid points on one axis; the limit is {MAX_GRID_POINTS:,}")
    if parts > MAX_PARTS:
        raise LimitError(f"a work has {parts:,} line pieces or colours; the limit is {MAX_PARTS:,} of each")


def geometry_of(canvas: Floats, *lists: Table, lozenge: Bools | None = None) -> Geometry:
    """`lists` are rows and offsets in turn, from `xs` on. Those that are left out at the end are empty."""
    lacking = [(np.empty(0, kind.stored), np.zeros(len(canvas) + 1, np.int64)) for kind in KINDS[len(lists) // 2 - 2 :]]
    return Geometry._make(
        [canvas, *lists, *flat(lacking), np.zeros(len(canvas), np.bool_) if lozenge is None else lozenge]
    )


def allocate(works: int, points: int, pieces: int, paints: int, insets: int = 0, overs: int = 0) -> Geometry:
    """Room for a kernel to write works into, with at most so many rows in all. `trimmed` finishes it."""
    counts = zip((pieces, paints, insets, overs), KINDS, strict=True)
    tables = [np.empty(points), np.empty(points), *(np.empty(count, kind.stored) for count, kind in counts)]
    return geometry_of(np.empty((works, 2)), *flat((rows, np.zeros(works + 1, np.int64)) for rows in tables))


def parts_of(geometry: Geometry, kind: Kind) -> tuple[Table, Ints]:
    return getattr(geometry, kind.name), getattr(geometry, kind.offsets)


def canvas_columns(geometry: Geometry) -> list[Table]:
    """A column for each field of a `Canvas`."""
    return [geometry.canvas[:, X], geometry.canvas[:, Y], geometry.lozenge]


def point_numbers(geometry: Geometry, kind: Kind) -> dict[str, Ints]:
    """For each field that holds a grid point: its place, for each row, among all `xs` followed by all `ys`."""
    rows, offsets = parts_of(geometry, kind)
    firsts, counts = (geometry.x_offsets[:-1], geometry.y_offsets[:-1] + len(geometry.xs)), np.diff(offsets)
    by_axis = dict(enumerate(first.repeat(counts) for first in firsts))
    if kind is PIECES:
        shift = (by_axis[Y] - by_axis[X]) * rows["axis"]
        by_axis = {ACROSS: by_axis[X] + shift, ALONG: by_axis[Y] - shift}
    return {field.name: by_axis[field.axis] + rows[field.name] for field in kind.points}


def placed_columns(geometry: Geometry, kind: Kind) -> dict[str, Table]:
    """A column for each field, with positions for grid points."""
    rows, points = getattr(geometry, kind.name), np.concatenate([geometry.xs, geometry.ys])
    numbers = point_numbers(geometry, kind)
    return {f.name: points.take(numbers[f.name]) if f.name in numbers else rows[f.name] for f in kind.fields}


def versions(geometry: Geometry) -> Ints:
    """For each work, the first version of the formats that can hold it."""
    found = np.ones(len(geometry.canvas), np.int64)
    for field, column in zip(CANVAS, canvas_columns(geometry), strict=True):
        if field.version > 1:
            np.maximum(found, field.version * (column != field.default), out=found)
    for kind in KINDS:
        rows, offsets = parts_of(geometry, kind)
        if kind.version > 1 and len(rows):
            np.maximum(found, kind.version * (np.diff(offsets) > 0), out=found)
        for field in kind.fields:
            if field.version > 1 and (is_given := rows[field.name] != field.default).any():
                np.maximum.at(found, owners(offsets)[is_given], field.version)
    return found


def _lists(geometry: Geometry) -> list[tuple[Table, Ints]]:
    return list(zip(geometry[1:-1:2], geometry[2::2], strict=True))


def flat(lists: Iterable[tuple[Table, Ints]]) -> list[Table]:
    """Each list's rows, then its offsets: the fields of a `Geometry`, or of a tuple like it."""
    return [array for pair in lists for array in pair]


def trimmed(geometry: Geometry, start: int = 0, stop: int | None = None) -> Geometry:
    """The works from `start` up to `stop`, sharing memory with the whole."""
    stop = len(geometry.canvas) if stop is None else stop
    lists = [(rows[at[start] : at[stop]], at[start : stop + 1] - at[start]) for rows, at in _lists(geometry)]
    return geometry_of(geometry.canvas[start:stop], *flat(lists), lozenge=geometry.lozenge[start:stop])


def taken(geometry: Geometry, chosen: Ints) -> Geometry:
    lists = [take_lists(*pair, chosen) for pair in _lists(geometry)]
    return geometry_of(geometry.canvas[chosen], *flat(lists), lozenge=geometry.lozenge[chosen])


def joined(geometries: Iterable[Geometry], expected: int = 0) -> Geometry:
    """Each part is copied as it comes, into room for about the expected number of works, so it can be freed at once."""
    empty = allocate(0, 0, 0, 0)
    room = [np.empty(0, np.uint8) for _ in _lists(empty)]
    used, canvases, lozenges = [0] * len(room), [empty.canvas], [empty.lozenge]
    lengths: list[list[Ints]] = [[np.zeros(0, np.int64)] for _ in room]
    works = 0
    for geometry in geometries:
        canvases.append(geometry.canvas)
        lozenges.append(geometry.lozenge)
        works += len(geometry.canvas)
        for kind, (rows, offsets) in enumerate(_lists(geometry)):
            # As bytes, since NumPy copies structured arrays field by field.
            start, stop = used[kind], used[kind] + rows.nbytes
            if stop > len(room[kind]):
                growth = min(1.1 * expected / works, 1000) if expected >= works else 2
                room[kind], full = np.empty(int(stop * growth), np.uint8), room[kind]
                room[kind][:start] = full[:start]
            room[kind][start:stop], used[kind] = rows.view(np.uint8), stop
            lengths[kind].append(np.diff(offsets))
    lists = [
        (room[kind][: used[kind]].view(rows.dtype), offsets_of(np.concatenate(lengths[kind])))
        for kind, (rows, _) in enumerate(_lists(empty))
    ]
    return geometry_of(np.concatenate(canvases), *flat(lists), lozenge=np.concatenate(lozenges))


def offsets_of(lengths: Sequence[int] | Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Ints) -> Ints:
    """For each row of a list, the work that it belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_lists(rows: Table, offsets: Ints, chosen: Ints) -> tuple[Table, Ints]:
    if not len(rows):
        return rows, np.zeros(len(chosen) + 1, np.int64)
    lengths = offsets[chosen + 1] - offsets[chosen]
    new_offsets, breaks = offsets_of(lengths), np.flatnonzero(np.diff(chosen) != 1)
    if len(breaks) < len(chosen) // LONG_RUN:
        starts, stops = offsets[chosen[np.append(0, breaks + 1)]], offsets[chosen[np.append(breaks, -1)] + 1]
        whole, size = rows.view(np.uint8).data, rows.itemsize
        runs = [
            whole[start:stop] for start, stop in zip((starts * size).tolist(), (stops * size).tolist(), strict=True)
        ]
        return np.frombuffer(bytearray().join(runs), rows.dtype), new_offsets
    return rows.take(np.repeat(offsets[chosen] - new_offsets[:-1], lengths) + np.arange(new_offsets[-1])), new_offsets


def join_lists(lists: Sequence[tuple[Table, Ints]]) -> tuple[Table, Ints]:
    # As bytes, since NumPy copies structured arrays field by field.
    rows = np.concatenate([rows.view(np.uint8) for rows, _ in lists]).view(lists[0][0].dtype)
    return rows, offsets_of(np.concatenate([np.diff(offsets) for _, offsets in lists]))
