"""Where a line can pass, and drawing one through the cells on its path."""

import numpy as np

from stijl.engine.ordered.board import (
    FAR,
    Walk,
    add_line,
    enters_clear,
    faces_of,
    measure,
    split,
)
from stijl.engine.ordered.widths import choose_width
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel


@inline_kernel
def room_in(walk: Walk, cell: Row, axis: int) -> tuple[float, float]:
    """The positions that a line through a cell can have."""
    low, high = faces_of(cell, axis)
    return low + walk.state["margin"], high - walk.state["margin"]


@kernel
def admits(walk: Walk, number: int, axis: int, position: float) -> bool:
    """Whether a line can pass through a cell on its path."""
    cell, along = walk.cells[number], 1 - axis
    low, high = room_in(walk, cell, axis)
    if position == 0.0 or position == walk.state["canvas"][axis]:
        return bool(cell["insets"][axis if position == 0.0 else axis + FAR] == 0.0 and low < high)
    slack = 0.6 / walk.state["ticks"]  # for rounding
    if not low - slack <= position <= high + slack:
        return False
    return len(walk.clear) == 0 or not enters_clear(
        walk, axis, position, cell["sides"][along], cell["sides"][along + FAR]
    )


@kernel
def draw_line(walk: Walk, item: int, axis: int, position: float, first: int, last: int) -> None:
    """Add a line through the cells on the path from `first` to `last`."""
    state, along = walk.state, 1 - axis
    start_cell, end_cell = walk.cells[walk.path[first]], walk.cells[walk.path[last]]
    ends = start_cell["sides"][along], end_cell["sides"][along + FAR]
    order = 1 + max(int(start_cell["orders"][along]), int(end_cell["orders"][along + FAR]))
    along_edge, most = position == 0.0 or position == state["canvas"][axis], np.inf
    for step in range(max(first - 1, 0), min(last + 2, state["path"])):
        cell = walk.cells[walk.path[step]]
        low, high = faces_of(cell, axis)
        if first <= step <= last:
            most = min(most, high - low if along_edge else 2 * min(position - low, high - position))
        elif (cell["insets"][axis if position == 0.0 else axis + FAR] > 0.0) if along_edge else (low >= position):
            state["doubtful"] = 1  # it may carry on another line
    width = choose_width(walk, item, axis, ends[1] - ends[0], most - state["hair"])
    state["doubtful"] |= width >= most
    add_line(walk, axis, position, ends, width)
    for step in range(first, last + 1):
        if along_edge:
            cell = walk.cells[walk.path[step]]
            cell["insets"][axis if position == 0.0 else axis + FAR] = width
            measure(walk, cell, axis)
        else:
            split(walk, walk.path[step], axis, position, width / 2, order)
