"""Weaving: which line is on top where two of different colours or shades meet."""

import numpy as np

from stijl.grammar.boxes import faces
from stijl.grammar.geometry import CROSSING, Geometry, Ints, Table, Work, versions, work_at
from stijl.grammar.grid import Grid, grid_for, is_line, lay_out
from stijl.grammar.kernel import called_kernel, inline_kernel, kernel, runner
from stijl.grammar.words import BLACK, HORIZONTAL, NO_SHADE, VERTICAL, X, Y

NEITHER = -1  # on top: no lines meet, or they look alike


def crossings_of(geometry: Geometry, on_top: int) -> tuple[Table, Ints]:
    """Each work's crossings at which it shows that the line of this direction is on top, and their offsets."""
    offsets = np.zeros(len(geometry.canvas) + 1, np.int64)
    junctions = int((np.diff(geometry.x_offsets) * np.diff(geometry.y_offsets))[versions(geometry) > 1].sum())
    rows = np.empty(junctions, CROSSING)
    if junctions:
        runner(list_crossings, junctions / 1000)(geometry, grid_for(geometry), on_top, rows, offsets)
    return rows[: offsets[-1]].copy(), offsets


@kernel
def list_crossings(geometry: Geometry, grid: Grid, on_top: int, rows: Table, offsets: Ints) -> None:
    for i in range(len(geometry.canvas)):
        work, count = work_at(geometry, i), offsets[i]
        if has_colored_lines(work):
            lay_out(work, grid)
            weave(work, grid)
            for x in range(len(work.points[X])):
                for y in range(len(work.points[Y])):
                    if grid.on_top[x, y] == on_top and is_cross(work, grid, x, y):
                        rows[count]["x"], rows[count]["y"] = x, y
                        count += 1
        offsets[i + 1] = count


@inline_kernel
def has_colored_lines(work: Work) -> bool:
    found = False
    for piece in work.pieces:
        found |= (piece["color"] != BLACK) | (piece["shade"] != NO_SHADE)
    return found


@called_kernel
def weave(work: Work, grid: Grid) -> None:
    """Fill `on_top` for a laid-out work. A line that ends on another lies under it."""
    for x in range(len(work.points[X])):
        for y in range(len(work.points[Y])):
            down, across = arms(work, grid, VERTICAL, x, y), arms(work, grid, HORIZONTAL, y, x)
            grid.on_top[x, y] = NEITHER
            if down and across and not look_alike(work, grid, x, y):
                grid.on_top[x, y] = VERTICAL if down > across else HORIZONTAL
    for over in work.overs:
        if grid.on_top[over["x"], over["y"]] != NEITHER and is_cross(work, grid, int(over["x"]), int(over["y"])):
            grid.on_top[over["x"], over["y"]] = VERTICAL


@inline_kernel
def has_arm(work: Work, grid: Grid, axis: int, at: int, step: int) -> bool:
    return 0 <= step < len(work.points[1 - axis]) - 1 and is_line(grid, axis, at, step)


@inline_kernel
def arms(work: Work, grid: Grid, axis: int, at: int, point: int) -> int:
    """On how many sides of a grid point there is line."""
    return int(has_arm(work, grid, axis, at, point - 1)) + int(has_arm(work, grid, axis, at, point))


@inline_kernel
def is_cross(work: Work, grid: Grid, x: int, y: int) -> bool:
    return arms(work, grid, VERTICAL, x, y) + arms(work, grid, HORIZONTAL, y, x) == 4


@called_kernel
def band(work: Work, grid: Grid, axis: int, at: int, point: int) -> tuple[float, float]:
    """The faces of a line where it passes a grid point: those of its wider arm."""
    width = 0.0
    for step in (point - 1, point):
        if has_arm(work, grid, axis, at, step):
            width = max(width, work.pieces[grid.segments[axis, at, step]]["width"])
    return faces(work.points[axis][at], width, work.canvas[axis])


@inline_kernel
def steps_within(work: Work, axis: int, point: int, span: tuple[float, float]) -> tuple[int, int]:
    """The first of the steps around a grid point that reach into a span, and the one after the last."""
    points = work.points[axis]
    first, stop = max(point - 1, 0), min(point + 1, len(points) - 1)
    while first > 0 and points[first] > span[0]:
        first -= 1
    while stop < len(points) - 1 and points[stop] < span[1]:
        stop += 1
    return first, stop


@called_kernel
def look_alike(work: Work, grid: Grid, x: int, y: int) -> bool:
    """Whether all the ink where two lines meet has one colour and shade."""
    first = work.pieces[grid.segments[VERTICAL, x, y if has_arm(work, grid, VERTICAL, x, y) else y - 1]]
    for axis in range(2):
        at, point = (x, y) if axis == VERTICAL else (y, x)
        start, stop = steps_within(work, 1 - axis, point, band(work, grid, 1 - axis, point, at))
        for step in range(start, stop):
            if is_line(grid, axis, at, step):
                piece = work.pieces[grid.segments[axis, at, step]]
                if piece["color"] != first["color"] or piece["shade"] != first["shade"]:
                    return False
    return True
