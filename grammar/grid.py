"""A work laid out on its grid points: what covers each unit segment, and the colour of each unit square."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.geometry import Geometry, Table, Work
from stijl.grammar.junctions import DOWN, LEFT, RIGHT, UP
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import HORIZONTAL, VERTICAL, WHITE

OPEN, SEAM = -2, -1  # a segment is one of these, or the number of the piece that covers it
UNPAINTED = -1


class Grid(NamedTuple):
    """Scratch space, which `lay_out` fills with one work at a time."""

    segments: Table  # [axis, grid point, step along it]
    colors: Table  # [column, row]
    paints: Table  # [column, row]: the number of the last paint over the square, or UNPAINTED
    on_top: Table  # [x grid point, y grid point]: the direction of the upper line, which only `weave` fills


def grid_for(geometry: Geometry) -> Grid:
    return grid_with(int(max(np.diff(geometry.x_offsets).max(initial=0), np.diff(geometry.y_offsets).max(initial=0))))


def grid_with(side: int) -> Grid:
    """Room for so many grid points on each axis."""
    squares = (np.empty((side, side), kind) for kind in (np.int8, np.int16, np.int8))
    return Grid(np.empty((2, side, side), np.int16), *squares)


@inline_kernel
def edge_points(work: Work, axis: int) -> tuple[int, int]:
    """The numbers of the two canvas edges among an axis's grid points: the first and the last, in a legal work."""
    points = work.points[axis]
    first, last = 0, len(points) - 1
    while points[first] < 0.0:
        first += 1
    while points[last] > work.canvas[axis]:
        last -= 1
    return first, last


@kernel
def lay_out(work: Work, grid: Grid) -> bool:
    """Fill the grid. The answer is whether any square was painted in two colours."""
    columns, rows = len(work.points[0]) - 1, len(work.points[1]) - 1
    for x in range(columns):
        for y in range(rows):
            grid.colors[x, y] = WHITE
            grid.paints[x, y] = UNPAINTED
    clashed = False
    for number, paint in enumerate(work.paints):
        for x in range(paint["left"], paint["right"]):
            for y in range(paint["top"], paint["bottom"]):
                clashed |= grid.paints[x, y] != UNPAINTED and grid.colors[x, y] != paint["color"]
                grid.colors[x, y] = paint["color"]
                grid.paints[x, y] = number

    for y in range(rows):
        grid.segments[VERTICAL, 0, y] = grid.segments[VERTICAL, columns, y] = OPEN
        for x in range(1, columns):
            grid.segments[VERTICAL, x, y] = OPEN if grid.colors[x - 1, y] == grid.colors[x, y] else SEAM
    for x in range(columns):
        grid.segments[HORIZONTAL, 0, x] = grid.segments[HORIZONTAL, rows, x] = OPEN
        for y in range(1, rows):
            grid.segments[HORIZONTAL, y, x] = OPEN if grid.colors[x, y - 1] == grid.colors[x, y] else SEAM
    for number, piece in enumerate(work.pieces):
        for step in range(piece["start"], piece["end"]):
            grid.segments[piece["axis"], piece["at"], step] = number
    return clashed


@inline_kernel
def is_line(grid: Grid, axis: int, at: int, step: int) -> bool:
    return bool(grid.segments[axis, at, step] > SEAM)


@inline_kernel
def is_boundary(grid: Grid, axis: int, at: int, step: int) -> bool:
    """Whether a line or a seam covers the segment."""
    return bool(grid.segments[axis, at, step] != OPEN)


@inline_kernel
def junction_pattern(grid: Grid, x: int, y: int) -> int:
    return (
        UP * is_boundary(grid, VERTICAL, x, y - 1)
        + DOWN * is_boundary(grid, VERTICAL, x, y)
        + LEFT * is_boundary(grid, HORIZONTAL, y, x - 1)
        + RIGHT * is_boundary(grid, HORIZONTAL, y, x)
    )
