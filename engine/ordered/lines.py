"""Where a line can pass, and drawing one through the cells on its path."""

import numpy as np

from stijl.engine.ordered.board import FAR, Walk, add_line, enters_clear
from stijl.engine.ordered.cells import faces_of, is_lined, set_side, split
from stijl.engine.ordered.widths import choose_width
from stijl.grammar.kernel import inline_kernel


@inline_kernel
def room_in(walk: Walk, number: int, axis: int) -> tuple[float, float]:
    """The positions that a line through a cell can have."""
    low, high = faces_of(walk, number, axis)
    return low + walk.board["margin"], high - walk.board["margin"]


@inline_kernel
def admits(walk: Walk, number: int, axis: int, position: float) -> bool:
    """Whether a line can pass through a cell on its path."""
    board, sides, along = walk.board, walk.cells["sides"], 1 - axis
    low, high = room_in(walk, number, axis)
    if position == 0.0 or position == board["canvas"][axis]:
        return not is_lined(walk, number, axis if position == 0.0 else axis + FAR) and low < high
    if board["clear_count"] and enters_clear(walk, axis, position, sides[along, number], sides[along + FAR, number]):
        return False
    slack = 0.6 / board["ticks"]  # for rounding
    return bool((low - slack <= position) & (position <= high + slack))


@inline_kernel
def draw_line(walk: Walk, item: int, axis: int, position: float, first: int, last: int) -> None:
    """Add a line through the cells on the path from `first` to `last`."""
    board, cells, path, along = walk.board, walk.cells, walk.board["path"], 1 - axis
    ends = cells["sides"][along, path[first]], cells["sides"][along + FAR, path[last]]
    order = 1 + max(int(cells["orders"][along, path[first]]), int(cells["orders"][along + FAR, path[last]]))
    along_edge, most = position == 0.0 or position == board["canvas"][axis], np.inf
    side = axis + FAR if position == board["canvas"][axis] else axis
    for step in range(first, last + 1):
        low, high = faces_of(walk, path[step], axis)
        most = min(most, high - low if along_edge else 2 * min(position - low, high - position))
    for step in (max(first - 1, 0), min(last + 1, board["path_length"] - 1)):
        if cells["sides"][side, path[step]] == position and is_lined(walk, path[step], side):
            board["weight"] = 0.0  # it would only carry on another line
    width = choose_width(walk, item, axis, ends[1] - ends[0], most - board["hair"])
    add_line(walk, axis, position, ends, width)
    for step in range(first, last + 1):
        if along_edge:
            face = width if position == 0.0 else position - width
            set_side(walk, path[step], side, position, face, 0)
        else:
            split(walk, path[step], axis, position, width / 2, order)
