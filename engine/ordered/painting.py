"""Giving an area's colour to its cells, and telling the cells around it."""

import numpy as np

from stijl.engine.ordered.board import FAR, Walk, has_failed
from stijl.engine.ordered.cells import are_free, edge_bits, exist, is_lined, shared_with, split
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANES, Lanes, load, store, true_lanes, whole
from stijl.grammar.words import BLUE, COLORS, RED, YELLOW, X, Y

_PRIMARY_BITS, _CORNER_BIT = 1 << RED | 1 << YELLOW | 1 << BLUE, 1 << len(COLORS)


@inline_kernel
def neighbors_of(walk: Walk, first: int, colors: int) -> Lanes:
    """Whether a cell touches no colour, one at a corner, black or gray, a primary, or every colour it could take."""
    touches = load(walk.cells["touches"], first)
    closeness = whole(touches != 0) + (touches & ~_CORNER_BIT != 0) + (touches & _PRIMARY_BITS != 0)
    return np.where(touches & colors == colors, 4, closeness)


@inline_kernel
def are_under(walk: Walk, first: int, area: Row) -> Lanes:
    return exist(walk, first) & (np.minimum(shared_with(walk, first, area, X), shared_with(walk, first, area, Y)) > 0.0)


@inline_kernel
def cut_around(walk: Walk, area: Row) -> None:
    """Make a seam wherever a side of the area crosses a cell."""
    sides = walk.cells["sides"]
    for side in range(4):
        axis, position = side & 1, area["sides"][side]
        for first in range(0, walk.cells["count"], LANES):
            crossed = (load(sides, axis, first) < position) & (load(sides, axis + FAR, first) > position)
            for lane in true_lanes(crossed & are_under(walk, first, area)):
                if not has_failed(walk):
                    split(walk, first + lane, axis, position, 0.0, 1)


@inline_kernel
def paint(walk: Walk, area: Row) -> bool:
    """Colour an area, which is made of whole cells, and answer whether it meets its own colour with no line between."""
    board, cells, color, free, runs_on = walk.board, walk.cells, area["color"], 0, False
    for first in range(0, cells["count"], LANES):
        across, down = shared_with(walk, first, area, X), shared_with(walk, first, area, Y)
        gap, colors = np.minimum(across, down), load(cells["color"], first)
        inside, meets = gap > 0.0, exist(walk, first) & (gap == 0.0)
        borders = meets & (across + down > 0.0)
        are_twins = borders & (_align(walk, first, area, X) | _align(walk, first, area, Y))
        for lane in true_lanes(borders & (colors == color)):
            board["contacts"] |= 1 << color
            runs_on |= _meets_at_seam(walk, area, first + lane)
        store(np.where(inside, color, colors), cells["color"], first)
        store(load(cells["touches"], first) | borders * (1 << color) | meets * _CORNER_BIT, cells["touches"], first)
        store(load(cells["twins"], first) | are_twins * (1 << color), cells["twins"], first)
        free += int(np.count_nonzero(are_free(walk, first)))
    board["free"] = free
    for axis in range(2):
        board["colored_edges"] |= edge_bits(walk, axis, area["sides"][axis], area["sides"][axis + FAR])
    return runs_on


@inline_kernel
def _meets_at_seam(walk: Walk, area: Row, neighbor: int) -> bool:
    for side in range(4):
        if walk.cells["sides"][side, neighbor] == area["sides"][side ^ FAR]:
            return not is_lined(walk, neighbor, side)
    return False


@inline_kernel
def _align(walk: Walk, first: int, area: Row, axis: int) -> Lanes:
    near, far = load(walk.cells["sides"], axis, first), load(walk.cells["sides"], axis + FAR, first)
    return (near == area["sides"][axis]) & (far == area["sides"][axis + FAR])
