"""From parts whose places are positions, as files give them, to a geometry, whose parts count grid points."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from stijl.grammar.errors import LimitError
from stijl.grammar.fields import KINDS, POINT, Kind
from stijl.grammar.geometry import (
    MAX_GRID_POINTS,
    Bools,
    Floats,
    Geometry,
    Ints,
    Table,
    flat,
    geometry_of,
    offsets_of,
    parts_of,
    require_within_limits,
)
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.words import X, Y

PARTS_IN_A_WORK = 200  # as a measure of effort, since this kernel is a light one
OF_A_STREAM = float("inf")  # the effort of one block among many, which together repay compiling

# A geometry whose tables have their kind's `placed` type. Its `xs` and `ys` need only the grid points that no part
# uses, in any order.
Placed = Geometry


class Positions(NamedTuple):
    """Those that one list uses, work by work, with room for the number of each among its work's grid points."""

    values: Floats
    axes: Table
    offsets: Ints
    numbers: Table


def placed_of(canvas: Floats, *lists: Sequence[Sequence[Any]], lozenge: Bools | None = None) -> Placed:
    """From Python's lists, with an item for each work: `xs`, `ys`, and then as many kinds of part as there are."""
    types = (np.dtype(float), np.dtype(float), *(kind.placed for kind in KINDS))
    tables = (
        (np.fromiter(itertools.chain.from_iterable(own), kind), offsets_of([*map(len, own)]))
        for own, kind in zip(lists, types, strict=False)
    )
    return geometry_of(canvas, *flat(tables), lozenge=lozenge)


Lists = tuple[Positions, ...]


def assemble(placed: Placed, effort: float = 0) -> Geometry:
    """All numbers must be finite, and each axis X or Y. Without an `effort`, the number of parts decides."""
    listed = (placed.xs, placed.x_offsets), (placed.ys, placed.y_offsets)
    tables = [parts_of(placed, kind) for kind in KINDS]
    require_within_limits(*(int(max(np.diff(at).max(initial=0) for _, at in lists)) for lists in (listed, tables)))
    of_parts = [_positions(kind, *table) for kind, table in zip(KINDS, tables, strict=True)]
    of_points = [
        Positions(
            np.array(values, np.float64), np.full(len(values), axis, np.int8), at, np.empty(len(values), np.int16)
        )
        for axis, (values, at) in enumerate(listed)
    ]
    works = len(placed.canvas)
    room = 2 * works + sum(len(positions.values) for positions in (*of_points, *of_parts))
    points, offsets = np.empty((2, room)), np.zeros((2, works + 1), np.int64)
    effort = effort or sum(len(rows) for rows, _ in tables) / PARTS_IN_A_WORK
    runner(number_works, effort)(placed.canvas, tuple(of_points), tuple(of_parts), points, offsets)
    if np.diff(offsets).max(initial=0) > MAX_GRID_POINTS:
        raise LimitError(f"a work has more grid points on one axis than the limit of {MAX_GRID_POINTS}")
    xs, ys = (points[axis, : offsets[axis, -1]].copy() for axis in (X, Y))
    stored = {
        kind.name: _stored(kind, rows, positions.numbers)
        for kind, (rows, _), positions in zip(KINDS, tables, of_parts, strict=True)
    }
    return placed._replace(xs=xs, x_offsets=offsets[X], ys=ys, y_offsets=offsets[Y], **stored)


def _positions(kind: Kind, rows: Table, offsets: Ints) -> Positions:
    shape, directions = (len(rows), len(kind.points)), kind.directions(rows).astype(np.int8)
    values, axes = np.empty(shape), np.empty(shape, np.int8)
    for column, field in enumerate(kind.points):
        values[:, column], axes[:, column] = rows[field.name], field.axis_of(directions)
    return Positions(values.ravel(), axes.ravel(), offsets * len(kind.points), np.empty(values.size, np.int16))


def _stored(kind: Kind, rows: Table, numbers: Table) -> Table:
    stored, columns = np.empty(len(rows), kind.stored), iter(numbers.reshape(-1, len(kind.points)).T)
    for field in kind.fields:
        stored[field.name] = next(columns) if field.holds == POINT else rows[field.name]
    return stored


@kernel
def number_works(canvas: Floats, listed: Lists, used: Lists, points: Floats, offsets: Ints) -> None:
    """Write the grid points of each axis, rising in each work, and number all that is used."""
    for i in range(len(canvas)):
        for axis in range(2):
            offsets[axis, i + 1] = offsets[axis, i]
            include(points, offsets, i, axis, 0.0)
            include(points, offsets, i, axis, canvas[i, axis])
        include_all(points, offsets, i, listed)
        if include_all(points, offsets, i, used):  # the new points have made earlier numbers wrong
            include_all(points, offsets, i, used)


@kernel
def include_all(points: Floats, offsets: Ints, i: int, lists: Lists) -> bool:
    """The answer is whether any position was new to work i."""
    before = offsets[X, i + 1] + offsets[Y, i + 1]
    for values, axes, own, numbers in lists:
        for row in range(own[i], own[i + 1]):
            numbers[row] = include(points, offsets, i, axes[row], values[row])
    return bool(offsets[X, i + 1] + offsets[Y, i + 1] > before)


@inline_kernel
def include(points: Floats, offsets: Ints, i: int, axis: int, position: float) -> int:
    """Add a position to the grid points of work i, unless it is there, and answer with its number."""
    first, stop = offsets[axis, i], offsets[axis, i + 1]
    place = first
    for other in range(first, stop):
        place += points[axis, other] < position
    if (place == stop or points[axis, place] != position) and stop - first <= MAX_GRID_POINTS:
        for later in range(stop, place, -1):
            points[axis, later] = points[axis, later - 1]
        points[axis, place], offsets[axis, i + 1] = position, stop + 1
    return int(place - first)
