"""A work's cells, and the areas that they form."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.geometry import Floats, Row, Table, Work
from stijl.grammar.grid import UNPAINTED, Grid, edge_points, is_boundary
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.orders import NO_STROKE, StrokeMap
from stijl.grammar.words import HORIZONTAL, NO_SHADE, VERTICAL, WHITE, X, Y

NOWHERE = -1

# A cell or an area. `left` to `bottom` count grid points, and `x0` to `y1` are the same in canvas units.
# `area` is the number, within the work, of the area that it is or belongs to. The shade is that at its top left.
RECTANGLE = np.dtype(
    [
        *((name, "f8") for name in ("x0", "y0", "x1", "y1")),
        *((name, "i4") for name in ("left", "top", "right", "bottom", "color", "shade", "order", "area")),
    ],
    align=True,
)
Sides = tuple[int, int, int, int]  # left, top, right, bottom


class CellMap(NamedTuple):
    """Scratch space for one work at a time."""

    cell_at: Table  # [column, row]: the cell that the unit square is in
    at_most: Floats  # [cell]: no free rectangle that starts at its top left corner is larger


def cell_map_for(grid: Grid) -> CellMap:
    return CellMap(np.empty(grid.colors.shape, np.int32), np.empty(grid.colors.size))


@kernel
def find_cells(work: Work, grid: Grid, cells: Table, cell_map: CellMap) -> int:
    """Write a laid-out work's cells, in reading order, and answer with how many.

    In an illegal work, a region that is no rectangle comes out cut into rectangles.
    """
    (first_x, last_x), (first_y, last_y) = edge_points(work, X), edge_points(work, Y)
    cell_at = cell_map.cell_at
    mark(cell_at, (first_x, first_y, last_x, last_y), NOWHERE)
    count = 0
    for top in range(first_y, last_y):
        for left in range(first_x, last_x):
            if cell_at[left, top] != NOWHERE:
                continue
            right, bottom = left + 1, top + 1
            while right < last_x and not is_boundary(grid, VERTICAL, right, top) and cell_at[right, top] == NOWHERE:
                right += 1
            while bottom < last_y and row_continues_cell(grid, left, right, bottom):
                bottom += 1
            mark(cell_at, (left, top, right, bottom), count)
            write_rectangle(cells[count], work, grid, (left, top, right, bottom))
            count += 1
    return count


@inline_kernel
def mark(squares: Table, sides: Sides, value: int) -> None:
    left, top, right, bottom = sides
    for x in range(left, right):
        for y in range(top, bottom):
            squares[x, y] = value


@inline_kernel
def row_continues_cell(grid: Grid, left: int, right: int, row: int) -> bool:
    for x in range(left, right):
        if is_boundary(grid, HORIZONTAL, row, x) or (x > left and is_boundary(grid, VERTICAL, x, row)):
            return False
    return True


@inline_kernel
def write_rectangle(rectangle: Row, work: Work, grid: Grid, sides: Sides) -> None:
    left, top, right, bottom = sides
    xs, ys = work.points
    paint = grid.paints[left, top]
    rectangle["left"], rectangle["top"], rectangle["right"], rectangle["bottom"] = sides
    rectangle["x0"], rectangle["y0"], rectangle["x1"], rectangle["y1"] = xs[left], ys[top], xs[right], ys[bottom]
    rectangle["color"] = grid.colors[left, top]
    rectangle["shade"] = NO_SHADE if paint == UNPAINTED else work.paints[paint]["shade"]
    rectangle["order"], rectangle["area"] = 0, NOWHERE


@inline_kernel
def sides_of(rectangle: Row) -> Sides:
    return int(rectangle["left"]), int(rectangle["top"]), int(rectangle["right"]), int(rectangle["bottom"])


@kernel
def find_areas(work: Work, grid: Grid, cells: Table, areas: Table, cell_map: CellMap) -> int:
    """Write the areas, the white ones and then the others from the largest down, and answer with how many."""
    count, at_most = 0, cell_map.at_most
    for number, cell in enumerate(cells):
        at_most[number] = 0.0
        if cell["color"] == WHITE:
            write_rectangle(areas[count], work, grid, sides_of(cell))
            areas[count]["area"] = cell["area"] = count
            count += 1
    for number, cell in enumerate(cells):
        if cell["color"] != WHITE:
            at_most[number] = largest_from(work, cells, cell_map, cell)[0]

    while True:
        corner = NOWHERE
        for number in range(len(cells)):
            if at_most[number] > (0.0 if corner == NOWHERE else at_most[corner]):
                corner = number
        if corner == NOWHERE:
            return count
        size, sides = largest_from(work, cells, cell_map, cells[corner])
        if size < at_most[corner]:  # another area has taken some of its cells since
            at_most[corner] = size
            continue
        write_rectangle(areas[count], work, grid, sides)
        areas[count]["area"] = count
        left, top, right, bottom = sides
        for x in range(left, right):
            for y in range(top, bottom):
                cells[cell_map.cell_at[x, y]]["area"] = count
                at_most[cell_map.cell_at[x, y]] = 0.0
        count += 1


@kernel
def largest_from(work: Work, cells: Table, cell_map: CellMap, corner: Row) -> tuple[float, Sides]:
    """The largest rectangle of whole cells of one colour, none yet in an area, with this cell at its top left."""
    xs, ys = work.points
    left, top, _, _ = best = sides_of(corner)
    best_size = (corner["x1"] - corner["x0"]) * (corner["y1"] - corner["y0"])
    reach = edge_points(work, X)[1]
    for bottom in range(top + 1, edge_points(work, Y)[1] + 1):
        right = left
        while right < reach:
            cell = cells[cell_map.cell_at[right, bottom - 1]]
            if cell["color"] != corner["color"] or cell["area"] != NOWHERE or cell["left"] < left or cell["top"] < top:
                break
            right += 1
        reach = right
        if reach == left:
            break
        for right in range(reach, left, -1):
            size = (xs[right] - xs[left]) * (ys[bottom] - ys[top])
            if size > best_size and cuts_no_cell(cells, cell_map, (left, top, right, bottom)):
                best_size, best = size, (left, top, right, bottom)
    return best_size, best


@inline_kernel
def cuts_no_cell(cells: Table, cell_map: CellMap, sides: Sides) -> bool:
    """Whether the right and bottom sides run between cells."""
    left, top, right, bottom = sides
    whole = True
    for y in range(top, bottom):
        whole &= cells[cell_map.cell_at[right - 1, y]]["right"] == right
    for x in range(left, right):
        whole &= cells[cell_map.cell_at[x, bottom - 1]]["bottom"] == bottom
    return whole


@kernel
def order_rectangles(rectangles: Table, strokes: Table, stroke_map: StrokeMap) -> None:
    """Give each cell or area the highest order on its perimeter."""
    for rectangle in rectangles:
        left, top, right, bottom = sides_of(rectangle)
        rectangle["order"] = max(
            highest_along(strokes, stroke_map, VERTICAL, left, top, bottom),
            highest_along(strokes, stroke_map, VERTICAL, right, top, bottom),
            highest_along(strokes, stroke_map, HORIZONTAL, top, left, right),
            highest_along(strokes, stroke_map, HORIZONTAL, bottom, left, right),
        )


@inline_kernel
def highest_along(strokes: Table, stroke_map: StrokeMap, axis: int, at: int, start: int, end: int) -> int:
    highest = 0
    for step in range(start, end):
        if stroke_map.stroke_at[axis, at, step] != NO_STROKE:
            highest = max(highest, int(strokes[stroke_map.stroke_at[axis, at, step]]["order"]))
    return highest
