"""The flat arrays that hold the geometry of many works, laid out as Arrow lays out lists."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.errors import LimitError
from stijl.grammar.kernel import inline_kernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Table = NDArray[Any]  # a structured array
Row = Any  # one row of a table

MAX_GRID_POINTS = 500  # on each axis of one work
MAX_PARTS = 10_000  # pieces, and paints, in one work
LONG_RUN = 6  # works in a row, from which copying a run at a time beats copying a row at a time

# A stretch of line of one width. `at` counts grid points on its axis, and `start` and `end` on the other.
PIECE = np.dtype(
    [
        ("width", "f8"),
        ("start_gap", "f8"),
        ("end_gap", "f8"),
        ("at", "i2"),
        ("start", "i2"),
        ("end", "i2"),
        ("axis", "i1"),
        ("start_fill", "i1"),
        ("end_fill", "i1"),
    ]
)
# A painted rectangle, whose sides count grid points. What nothing paints is white.
PAINT = np.dtype([("shade", "i4"), ("left", "i2"), ("top", "i2"), ("right", "i2"), ("bottom", "i2"), ("color", "i1")])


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


class Work(NamedTuple):
    """One work's share of the arrays, as kernels see it. `canvas` and `points` are indexed by axis."""

    canvas: tuple[float, float]
    points: tuple[Floats, Floats]
    pieces: Table
    paints: Table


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
    )


def require_within_limits(grid_points: int, parts: int) -> None:
    if grid_points > MAX_GRID_POINTS:
        raise LimitError(f"a work has {grid_points:,} grid points on one axis; the limit is {MAX_GRID_POINTS:,}")
    if parts > MAX_PARTS:
        raise LimitError(f"a work has {parts:,} line pieces or colours; the limit is {MAX_PARTS:,} of each")


def allocate(works: int, points: int, pieces: int, paints: int) -> Geometry:
    """Room for a kernel to write works into, with at most so many rows in all. `trimmed` finishes it."""
    x_offsets, y_offsets, piece_offsets, paint_offsets = (np.zeros(works + 1, np.int64) for _ in range(4))
    return Geometry(
        np.empty((works, 2)),
        *(np.empty(points), x_offsets, np.empty(points), y_offsets),
        *(np.empty(pieces, PIECE), piece_offsets, np.empty(paints, PAINT), paint_offsets),
    )


def _lists(geometry: Geometry) -> list[tuple[Table, Ints]]:
    return list(zip(geometry[1::2], geometry[2::2], strict=True))


def flat(lists: Iterable[tuple[Table, Ints]]) -> list[Table]:
    """Each list's rows, then its offsets: the fields of a `Geometry`, or of a tuple like it."""
    return [array for pair in lists for array in pair]


def trimmed(geometry: Geometry, start: int = 0, stop: int | None = None) -> Geometry:
    """The works from `start` up to `stop`, sharing memory with the whole."""
    stop = len(geometry.canvas) if stop is None else stop
    lists = [(rows[at[start] : at[stop]], at[start : stop + 1] - at[start]) for rows, at in _lists(geometry)]
    return Geometry(geometry.canvas[start:stop], *flat(lists))


def taken(geometry: Geometry, chosen: Ints) -> Geometry:
    return Geometry(geometry.canvas[chosen], *flat([take_lists(*pair, chosen) for pair in _lists(geometry)]))


def joined(geometries: Iterable[Geometry], expected: int = 0) -> Geometry:
    """Each part is copied as it comes, into room for about the expected number of works, so it can be freed at once."""
    empty = allocate(0, 0, 0, 0)
    room = [np.empty(0, np.uint8) for _ in _lists(empty)]
    used, canvases = [0] * len(room), [empty.canvas]
    lengths: list[list[Ints]] = [[np.zeros(0, np.int64)] for _ in room]
    works = 0
    for geometry in geometries:
        canvases.append(geometry.canvas)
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
    return Geometry(np.concatenate(canvases), *flat(lists))


def offsets_of(lengths: Sequence[int] | Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Ints) -> Ints:
    """For each row of a list, the work that it belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_lists(rows: Table, offsets: Ints, chosen: Ints) -> tuple[Table, Ints]:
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
