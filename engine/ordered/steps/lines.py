"""Where a line can pass, and drawing one through the cells on its path."""

import math

from stijl.engine.ordered.cells import faces_of, is_lined, set_side, split
from stijl.engine.ordered.state import FAR, NONE, Walk, add_line, bit_of, fail, overlap
from stijl.engine.ordered.steps.widths import NO_NEIGHBOR, Neighbor, choose_width
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel


@inline_kernel
def on_modules(board: Row, axis: int, low: float, high: float) -> tuple[float, float]:
    """The positions that round to one from `low` to `high`. The answer's ends meet or cross if there is none."""
    per_module = board["per_module"][axis]
    return (math.ceil(low * per_module) - 0.499) / per_module, (math.floor(high * per_module) + 0.499) / per_module


@inline_kernel
def room_in(board: Row, cell: Row, axis: int) -> tuple[float, float]:
    """The positions that a line through a cell can have."""
    low, high = faces_of(cell, axis)
    return low + board["margin"], high - board["margin"]


@inline_kernel
def clearance_in(cell: Row, axis: int, low: float, high: float) -> float:
    """From a stretch of positions to the nearest line beside them in a cell."""
    before = low - cell["faces"][axis] if is_lined(cell, axis) else math.inf
    after = cell["faces"][axis + FAR] - high if is_lined(cell, axis + FAR) else math.inf
    return float(min(before, after))


@kernel
def distance_from_clear(board: Row, axis: int, position: float, start: float, end: float) -> float:
    """From a line to the nearest clear rectangle whose side it does not lie on. Below 0, it is inside one."""
    along, nearest = 1 - axis, math.inf
    for number in range(board["clear_count"]):
        sides = board["clear"][number]
        distance = max(sides[axis] - position, position - sides[axis + FAR])
        if distance != 0.0 and overlap(sides[along], sides[along + FAR], start, end) > 0.0:
            nearest = min(nearest, distance)
    return nearest


@kernel
def enters_clear(board: Row, cell: Row, axis: int, position: float) -> bool:
    """Whether a line through a cell would run into a clear rectangle, or too near it."""
    start, end = cell["sides"][1 - axis], cell["sides"][1 - axis + FAR]
    return bool(distance_from_clear(board, axis, position, start, end) < 0.999 * board["margin"])


@kernel
def admits(board: Row, cell: Row, axis: int, position: float) -> bool:
    """Whether a line can pass through a cell on its path."""
    low, high = room_in(board, cell, axis)
    if board["clear_count"] and enters_clear(board, cell, axis, position):
        return False
    if position == 0.0 or position == board["canvas"][axis]:
        return not is_lined(cell, axis if position == 0.0 else axis + FAR) and low < high
    return bool(low <= position <= high)


@kernel
def draw_line(walk: Walk, item: int, axis: int, position: float, first: int, last: int) -> None:
    """Add a line through the cells on the path from `first` to `last`."""
    board, cells, path, along = walk.board, walk.board["cells"], walk.board["path"], 1 - axis
    start, end = cells[path[first]]["sides"][along], cells[path[last]]["sides"][along + FAR]
    order = 1 + max(cells[path[first]]["orders"][along], cells[path[last]]["orders"][along + FAR])
    side = axis + FAR if position == board["canvas"][axis] else axis
    is_along_edge = position == 0.0 or position == board["canvas"][axis]

    half, neighbor = distance_from_clear(board, axis, position, start, end), NO_NEIGHBOR
    for step in range(first, last + 1):
        low, high = faces_of(cells[path[step]], axis)
        half = min(half, high - low if is_along_edge else min(position - low, high - position))
        for beside in (axis, axis + FAR):
            face, middle = cells[path[step]]["faces"][beside], cells[path[step]]["sides"][beside]
            other = Neighbor(abs(face - position), 2 * abs(face - middle))
            neighbor = (
                other
                if other.width and other.distance - other.width / 3 < neighbor.distance - neighbor.width / 3
                else neighbor
            )
    most = (half if is_along_edge else 2 * half) - board["least_space"]
    width = choose_width(
        walk, item, axis, end - start, most, Neighbor(neighbor.distance / (1 + is_along_edge), neighbor.width)
    )

    for step in (max(first - 1, 0), min(last + 1, board["path_length"] - 1)):
        if walk.guide is None and cells[path[step]]["sides"][side] == position and is_lined(cells[path[step]], side):
            fail(board)  # it would only carry on another line
    add_line(board, axis, position, (start, end), width)
    _note_supports(board, along, first, last)
    for step in range(first, last + 1):
        if is_along_edge:
            set_side(board, cells[path[step]], side, position, width if side == axis else position - width, NONE, 0)
        else:
            split(board, path[step], axis, position, width, order)


@inline_kernel
def _note_supports(board: Row, along: int, first: int, last: int) -> None:
    """Note what the last line rests on. If it crosses such a line, that one could be cut back to it."""
    cells, path, lines = board["cells"], board["path"], board["lines"]
    line = lines[board["line_count"] - 1]
    for support in (cells[path[first]]["lines"][along], cells[path[last]]["lines"][along + FAR]):
        line["rests_on"] |= lines[support]["rests_on"] if support != NONE else 0
    for step in range(first, last):
        crossed = cells[path[step]]["lines"][along + FAR]
        if crossed != NONE and line["rests_on"] & bit_of(crossed):
            lines[crossed]["may_close_ring"] = True
