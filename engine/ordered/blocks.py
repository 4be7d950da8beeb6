"""Blocks: strips of colour across a cell, from line to line, with a seam on one side or on both."""

import math

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import FAR, NONE, Walk, faces_of, grade_along, is_free, on_edge, split, tidy
from stijl.engine.ordered.choices import (
    GRADES_BEFORE,
    KNOTS,
    SHARES,
    choose,
    choose_between,
    entry,
    layered,
    offer,
    put,
)
from stijl.engine.ordered.sites import PARTS
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLUE, COLORS, RED, YELLOW

FLOATING, FLUSH_NEAR, FLUSH_FAR = range(3)
_PRIMARY_BITS, _CORNER_BIT = 1 << RED | 1 << YELLOW | 1 << BLUE, 1 << len(COLORS)


_LENGTH_ODDS = np.exp(0.6 * np.arange(9))  # blocks bridge narrow spaces


@inline_kernel
def neighbors_of(cell: Row, colors: int) -> int:
    """Whether a cell touches no colour, one at a corner, black or gray, a primary, or every colour it could take."""
    touches = int(cell["touches"])
    on_a_side = int(touches & ~_CORNER_BIT != 0)
    return max(int(touches != 0) + on_a_side + int(touches & _PRIMARY_BITS != 0), 4 * int(touches & colors == colors))


@kernel
def carve_block(walk: Walk, turn: int, colors: int) -> int:
    """Cut a block out of a free cell, and answer with its own cell, or NONE. Its seams lie on the axis chosen."""
    state, hair = walk.state, walk.state["hair"]
    for option in range(2 * state["cells"]):
        cell, axis = walk.cells[option >> 1], option & 1
        (low, high), along = faces_of(cell, axis), 1 - axis
        if not is_free(cell) or high - low < 6 * hair:
            put(walk, option, 0.0)
            continue
        at_ends = on_edge(cell, along) + on_edge(cell, along + FAR)
        entries = (
            entry(sites.BLOCK_EDGES, axis, int(cell["edges"])),
            layered(sites.BLOCK_SIZE, at_ends, int(cell["grades"][axis]) >> 3, int(cell["grades"][along]) >> 3),
            entry(sites.BLOCK_NEIGHBORS, _seams_of(cell, axis), neighbors_of(cell, colors)),
        )
        offer(walk, option, _LENGTH_ODDS[min(cell["grades"][along] >> 2, len(_LENGTH_ODDS) - 1)], entries)
    option = choose(walk, sites.BLOCK_CELL, turn, 2 * state["cells"])
    if option == NONE:
        return NONE
    number, axis = option >> 1, option & 1
    cell = walk.cells[number]
    for flush in range(3):
        offer(walk, flush, 1.0, (entry(sites.FLUSH_SIDE, _seams_of(cell, axis), flush),))
    flush = choose(walk, sites.FLUSH, turn, 3)

    low, high = faces_of(cell, axis)
    size, is_flush = grade_along(walk, axis, high - low), int(flush != FLOATING)
    for part in range(PARTS):
        pair = (
            entry(sites.THICKNESS_SIZE, is_flush, size + GRADES_BEFORE[part] >> 2),
            entry(sites.THICKNESS_PART, is_flush, part),
        )
        offer(walk, part, SHARES[part], pair)
    thickness = choose_between(walk, sites.THICKNESS, turn, KNOTS, 2 * hair, high - low - 3 * hair)
    start = high - thickness if flush == FLUSH_FAR else low
    if flush == FLOATING:
        for part in range(PARTS):
            offer(walk, part, SHARES[part], (entry(sites.BLOCK_PART, 0, part),))
        start = choose_between(walk, sites.BLOCK_POSITION, turn, KNOTS, low + hair, high - thickness - hair)
    if math.isnan(start + thickness):
        return NONE
    if flush != FLUSH_NEAR:
        number = split(walk, number, axis, tidy(walk, start), 0.0, 1)
    if flush != FLUSH_FAR:
        split(walk, number, axis, tidy(walk, start + thickness), 0.0, 1)
    return number


@inline_kernel
def _seams_of(cell: Row, axis: int) -> int:
    """A bit for each of a cell's two sides on an axis that is a seam."""
    near = cell["insets"][axis] == 0.0 and not on_edge(cell, axis)
    far = cell["insets"][axis + FAR] == 0.0 and not on_edge(cell, axis + FAR)
    return int(near) + 2 * int(far)
