"""Areas of one colour that border on each other, which the checker would regroup if it could make a larger one."""

import numpy as np

from stijl.engine.ordered.board import FAR, Walk, begin_area
from stijl.engine.ordered.cells import exist, overlap, sides_of
from stijl.engine.ordered.painting import are_under
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANES, load, true_lanes


@inline_kernel
def has_larger_area(walk: Walk) -> bool:
    """Whether cells of a colour make a rectangle that outranks each area which it cuts, and so is an area itself."""
    listed, colors, count = walk.board["path"], walk.cells["color"], 0
    for first in range(0, walk.cells["count"], LANES):
        are_in_contact = walk.board["contacts"] >> load(colors, first) & 1 == 1
        for lane in true_lanes(exist(walk, first) & are_in_contact):
            listed[count], count = first + lane, count + 1
    for one in listed[:count]:
        left, top, least_right, least_bottom = sides_of(walk, one)
        for other in listed[:count]:
            most_left, most_top, right, bottom = sides_of(walk, other)
            are_corners = (left <= most_left) & (top <= most_top) & (least_right <= right) & (least_bottom <= bottom)
            if are_corners & (one != other) & (colors[one] == colors[other]):
                rectangle = begin_area(walk, (left, top, right, bottom))
                if _is_whole_cells(walk, rectangle, colors[one]) and _outranks_areas(walk.board, rectangle):
                    return True
    return False


@inline_kernel
def _is_whole_cells(walk: Walk, rectangle: Row, color: int) -> bool:
    sides, own = walk.cells["sides"], rectangle["sides"]
    for first in range(0, walk.cells["count"], LANES):
        are_alien = load(walk.cells["color"], first) != color
        for axis in range(2):
            are_alien |= (load(sides, axis, first) < own[axis]) | (load(sides, axis + FAR, first) > own[axis + FAR])
        if np.any(are_alien & are_under(walk, first, rectangle)):
            return False
    return True


@inline_kernel
def _outranks_areas(board: Row, rectangle: Row) -> bool:
    size = _size_in_common(rectangle, rectangle)
    for number in range(board["area_count"]):
        area = board["areas"][number]
        common = _size_in_common(area, rectangle)
        if common == size or (common > 0.0 and _size_in_common(area, area) > size):
            return False
    return True


@inline_kernel
def _size_in_common(one: Row, other: Row) -> float:
    size = 1.0
    for axis in range(2):
        near, far = one["sides"][axis], one["sides"][axis + FAR]
        size *= max(overlap(near, far, other["sides"][axis], other["sides"][axis + FAR]), 0.0)
    return size
