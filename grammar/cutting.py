"""Cutting a work's structure to its lozenge, so that what is hidden has no say in it.

Whatever shows is carried straight on to the rectangle's edges. Strokes, cells and orders are then found as on any
canvas, and those that do not show are left out.
"""

from stijl.grammar.cells import sides_of
from stijl.grammar.geometry import Table, Work
from stijl.grammar.grid import OPEN, UNPAINTED, Grid, is_boundary
from stijl.grammar.kernel import called_kernel, inline_kernel
from stijl.grammar.lozenges import hidden_length, place_shows, squares_show, stretch_shows
from stijl.grammar.orders import NO_STROKE, StrokeMap
from stijl.grammar.words import HORIZONTAL, VERTICAL, WHITE, X, Y


@called_kernel
def carry_outward(work: Work, grid: Grid) -> None:
    """Make each hidden segment and square of a laid-out work like its neighbour on the way to the centre."""
    for axis in range(2):
        middle = middle_step(work, 1 - axis)
        for at in range(len(work.points[axis])):
            for turn in range(len(work.points[1 - axis]) - 1):
                step, inner = outward(middle, len(work.points[1 - axis]) - 1, turn)
                if not stretch_shows(work, axis, at, step, step + 1):
                    grid.segments[axis, at, step] = OPEN if step == inner else grid.segments[axis, at, inner]
    middle_x, middle_y = middle_step(work, X), middle_step(work, Y)
    columns, rows = len(work.points[X]) - 1, len(work.points[Y]) - 1
    for column in range(columns):
        x, inner_x = outward(middle_x, columns, column)
        for row in range(rows):
            y, inner_y = outward(middle_y, rows, row)
            if squares_show(work, x, y, x + 1, y + 1):
                continue
            like_x, like_y = inner_x, y
            if x == inner_x or is_boundary(grid, VERTICAL, max(x, inner_x), y):
                like_x, like_y = x, inner_y
            grid.colors[x, y], grid.paints[x, y] = grid.colors[like_x, like_y], grid.paints[like_x, like_y]
            # A cell that is wholly hidden may complete an area, if both its neighbours are of one colour.
            is_apart = like_y != y and is_boundary(grid, HORIZONTAL, max(y, inner_y), x)
            if is_apart and grid.colors[inner_x, y] != grid.colors[x, y]:
                grid.colors[x, y], grid.paints[x, y] = WHITE, UNPAINTED


@inline_kernel
def middle_step(work: Work, axis: int) -> int:
    step = 0
    while step + 2 < len(work.points[axis]) and 2 * work.points[axis][step + 1] < work.canvas[axis]:
        step += 1
    return step


@inline_kernel
def outward(middle: int, steps: int, turn: int) -> tuple[int, int]:
    """The step for this turn, going from the middle to the far end and then to the near, and the one inside it."""
    if middle + turn < steps:
        return middle + turn, middle + max(turn - 1, 0)
    return steps - 1 - turn, steps - turn


@called_kernel
def cut_strokes(work: Work, grid: Grid, strokes: Table, stroke_map: StrokeMap) -> None:
    """Leave each stroke the width and the gaps that show, and take its hidden segments off the map."""
    for stroke in strokes:
        axis, at, position = int(stroke["axis"]), int(stroke["at"]), stroke["position"]
        along, hidden = work.points[1 - axis], hidden_length(work, axis, position)
        low, high, start_tip, end_tip = stroke["low"], stroke["high"], 0.0, 0.0
        length = change = first_width = 0.0
        for step in range(stroke["start"], stroke["end"]):
            if not stretch_shows(work, axis, at, step, step + 1):
                stroke_map.stroke_at[axis, at, step] = NO_STROKE
            elif not stroke["seam"]:
                piece = work.pieces[grid.segments[axis, at, step]]
                if not first_width:
                    first_width, start_tip = piece["width"], along[piece["start"]] + piece["start_gap"]
                end_tip = along[piece["end"]] - piece["end_gap"]
                seen = min(along[step + 1], work.canvas[1 - axis] - hidden) - max(along[step], hidden)
                length, change = length + seen, change + seen * (piece["width"] - first_width)
        if not stroke["seam"]:
            stroke["width"] = first_width + (change / length if length > 0 else 0.0)
            stroke["start_gap"] = start_tip - low if place_shows(work, axis, position, start_tip) else 0.0
            stroke["end_gap"] = high - end_tip if place_shows(work, axis, position, end_tip) else 0.0


@called_kernel
def keep_shown(work: Work, cells: Table, areas: Table) -> tuple[int, int]:
    """Move the cells and the areas that show to the front, and answer with how many there are of each."""
    cell_count = area_count = 0
    for area in areas:
        area["area"] = area_count
        area_count += int(squares_show(work, *sides_of(area)))
    for number, cell in enumerate(cells):
        if squares_show(work, *sides_of(cell)):
            cell["area"] = areas[cell["area"]]["area"]
            cells[cell_count] = cells[number]
            cell_count += 1
    for number, area in enumerate(areas):
        if squares_show(work, *sides_of(area)):
            areas[area["area"]] = areas[number]
    return cell_count, area_count
