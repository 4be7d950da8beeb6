"""From parts whose places are positions, as files give them, to a geometry, whose parts count grid points."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import (
    MAX_GRID_POINTS,
    PAINT,
    PIECE,
    Floats,
    Geometry,
    Ints,
    Table,
    offsets_of,
    require_within_limits,
)
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.words import X, Y

# As PIECE and PAINT, but in canvas units, and with the fields in the order of `Piece` and `Paint`.
PLACED_PIECE = np.dtype(
    [
        ("axis", "i8"),
        *((name, "f8") for name in ("at", "start", "end", "width", "start_gap", "end_gap")),
        *((name, "i8") for name in ("start_fill", "end_fill")),
    ]
)
PLACED_PAINT = np.dtype(
    [("color", "i8"), *((name, "f8") for name in ("left", "top", "right", "bottom")), ("shade", "i8")]
)
PARTS_IN_A_WORK = 200  # as a measure of effort, since this kernel is a light one
OF_A_STREAM = float("inf")  # the effort of one block among many, which together repay compiling


class Placed(NamedTuple):
    """Laid out as a `Geometry`. `xs` and `ys` need only have the grid points that no part uses, in any order."""

    canvas: Floats
    xs: Floats
    x_offsets: Ints
    ys: Floats
    y_offsets: Ints
    pieces: Table
    piece_offsets: Ints
    paints: Table
    paint_offsets: Ints


def assemble(placed: Placed, effort: float = 0) -> Geometry:
    """All numbers must be finite, and each axis X or Y. Without an `effort`, the number of parts decides."""
    parts = int(max(np.diff(placed.piece_offsets).max(initial=0), np.diff(placed.paint_offsets).max(initial=0)))
    listed = int(max(np.diff(placed.x_offsets).max(initial=0), np.diff(placed.y_offsets).max(initial=0)))
    require_within_limits(listed, parts)
    works = len(placed.canvas)
    room = 2 * (works + len(placed.pieces) + len(placed.paints))
    xs, ys = np.empty(room + len(placed.xs)), np.empty(room + len(placed.ys))
    x_offsets, y_offsets = (offsets_of(np.zeros(works, np.int64)) for _ in (X, Y))
    pieces, paints = np.empty(len(placed.pieces), PIECE), np.empty(len(placed.paints), PAINT)
    for field in ("axis", "width", "start_gap", "end_gap", "start_fill", "end_fill"):
        pieces[field] = placed.pieces[field]
    paints["color"], paints["shade"] = placed.paints["color"], placed.paints["shade"]
    geometry = Geometry(
        placed.canvas, xs, x_offsets, ys, y_offsets, pieces, placed.piece_offsets, paints, placed.paint_offsets
    )
    runner(number_works, effort or (len(pieces) + len(paints)) / PARTS_IN_A_WORK)(placed, geometry)
    if max(np.diff(x_offsets).max(initial=0), np.diff(y_offsets).max(initial=0)) > MAX_GRID_POINTS:
        raise LimitError(f"a work has more grid points on one axis than the limit of {MAX_GRID_POINTS}")
    return geometry._replace(xs=xs[: x_offsets[-1]].copy(), ys=ys[: y_offsets[-1]].copy())


@kernel
def number_works(placed: Placed, out: Geometry) -> None:
    for i in range(len(placed.canvas)):
        pieces = slice(placed.piece_offsets[i], placed.piece_offsets[i + 1])
        paints = slice(placed.paint_offsets[i], placed.paint_offsets[i + 1])
        parts = (placed.pieces[pieces], placed.paints[paints])
        xs, ys = out.xs[out.x_offsets[i] :], out.ys[out.y_offsets[i] :]
        listed_xs = placed.xs[placed.x_offsets[i] : placed.x_offsets[i + 1]]
        listed_ys = placed.ys[placed.y_offsets[i] : placed.y_offsets[i + 1]]
        xs = xs[: gather_points(xs, X, placed.canvas[i, X], listed_xs, parts)]
        ys = ys[: gather_points(ys, Y, placed.canvas[i, Y], listed_ys, parts)]
        out.x_offsets[i + 1], out.y_offsets[i + 1] = out.x_offsets[i] + len(xs), out.y_offsets[i] + len(ys)
        number_parts((xs, ys), parts, (out.pieces[pieces], out.paints[paints]))


@kernel
def gather_points(points: Floats, axis: int, side: float, listed: Floats, parts: tuple[Table, Table]) -> int:
    """Write the positions that one axis uses, rising, and answer with how many."""
    pieces, paints = parts
    count = insert(points, insert(points, 0, 0.0), side)
    for position in listed:
        count = insert(points, count, position)
    for piece in pieces:
        if piece["axis"] == axis:
            count = insert(points, count, piece["at"])
        else:
            count = insert(points, insert(points, count, piece["start"]), piece["end"])
    for paint in paints:
        count = insert(points, count, paint["left"] if axis == X else paint["top"])
        count = insert(points, count, paint["right"] if axis == X else paint["bottom"])
    return count


@kernel
def number_parts(points: tuple[Floats, Floats], parts: tuple[Table, Table], out: tuple[Table, Table]) -> None:
    (xs, ys), (pieces, paints), (numbered_pieces, numbered_paints) = points, parts, out
    for number, piece in enumerate(pieces):
        row, across, along = numbered_pieces[number], points[piece["axis"]], points[1 - piece["axis"]]
        row["at"] = rank(across, piece["at"])
        row["start"], row["end"] = rank(along, piece["start"]), rank(along, piece["end"])
    for number, paint in enumerate(paints):
        row = numbered_paints[number]
        row["left"], row["right"] = rank(xs, paint["left"]), rank(xs, paint["right"])
        row["top"], row["bottom"] = rank(ys, paint["top"]), rank(ys, paint["bottom"])


@kernel
def insert(points: Floats, count: int, position: float) -> int:
    place = rank(points[:count], position)
    if count > MAX_GRID_POINTS or (place < count and points[place] == position):
        return count
    for later in range(count, place, -1):
        points[later] = points[later - 1]
    points[place] = position
    return count + 1


@inline_kernel
def rank(points: Floats, position: float) -> int:
    """How many of the rising points lie before this position."""
    low, high = 0, len(points)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if points[middle] < position else (low, middle)
    return low
