"""Blocks: strips of colour across a cell, from line to line, with a seam on one side or on both."""

import math

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import FAR, NONE, Walk, grade_along, tidy
from stijl.engine.ordered.cells import are_free, breadths, cell_and_axis, edges_on, faces_of, option_of, split
from stijl.engine.ordered.choices import (
    EVERY_PART,
    GRADES_BEFORE,
    KNOTS,
    SHARES,
    choose,
    choose_between,
    choose_lane,
    offer,
    offer_lanes,
)
from stijl.engine.ordered.odds import prior
from stijl.engine.ordered.painting import neighbors_of
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANE, LANES, Lanes, load, look_up, whole
from stijl.grammar.words import Y

FLOATING, FLUSH_NEAR, FLUSH_FAR = range(3)
_LENGTHS = prior(np.exp(0.6 * np.arange(LANES).clip(0, 8)))  # blocks bridge narrow spaces


@inline_kernel
def carve_block(walk: Walk, turn: int, colors: int) -> int:
    """Cut a block out of a free cell, and answer with its own cell, or NONE. Its seams lie on the axis chosen."""
    option = _choose_cell(walk, turn, colors)
    if option == NONE:
        return NONE
    table, hair, (number, axis) = walk.table, walk.board["hair"], cell_and_axis(walk, option)
    seams = _seams_of(walk, number & -LANES, axis)[number & LANES - 1]
    for flush in range(3):
        offer(walk, flush, 1.0, look_up(table[sites.FLUSH_SIDE], seams, flush))
    flush = choose(walk, sites.FLUSH, turn, 3)

    low, high = faces_of(walk, number, axis)
    sizes, is_flush = grade_along(walk, axis, high - low) + GRADES_BEFORE >> 2, int(flush != FLOATING)
    logs = look_up(table[sites.THICKNESS_SIZE], is_flush, sizes) + look_up(table[sites.THICKNESS_PART], is_flush, LANE)
    offer_lanes(walk, 0, EVERY_PART, SHARES, logs)
    thickness = choose_between(walk, sites.THICKNESS, turn, KNOTS, 2 * hair, high - low - 3 * hair)
    start = high - thickness if flush == FLUSH_FAR else low
    if flush == FLOATING:
        offer_lanes(walk, 0, EVERY_PART, SHARES, look_up(table[sites.BLOCK_PART], 0, LANE))
        start = choose_between(walk, sites.BLOCK_POSITION, turn, KNOTS, low + hair, high - thickness - hair)
    if math.isnan(start + thickness):
        return NONE
    if flush != FLUSH_NEAR:
        number = split(walk, number, axis, tidy(walk, start), 0.0, 1)
    if flush != FLUSH_FAR:
        split(walk, number, axis, tidy(walk, start + thickness), 0.0, 1)
    return number


@inline_kernel
def _choose_cell(walk: Walk, turn: int, colors: int) -> int:
    cells, table = walk.cells, walk.table
    for axis in range(2):
        for first in range(0, cells["count"], LANES):
            breadth, length = load(cells["grades"], axis, first), load(cells["grades"], 1 - axis, first)
            edges, seams = load(cells["edges"], first), _seams_of(walk, first, axis)
            logs = (
                look_up(table[sites.BLOCK_EDGES], axis, edges)
                + look_up(table[sites.BLOCK_SIZE], edges_on(edges, 1 - axis), breadth >> 3, length >> 3)
                + look_up(table[sites.BLOCK_NEIGHBORS], seams, neighbors_of(walk, first, colors))
            )
            are_open = are_free(walk, first) & (breadths(walk, first, axis) >= 6 * walk.board["hair"])
            offer_lanes(walk, option_of(walk, first, axis), are_open, look_up(_LENGTHS, length >> 2), logs)
    return choose_lane(walk, sites.BLOCK_CELL, turn, option_of(walk, cells["count"], Y))


@inline_kernel
def _seams_of(walk: Walk, first: int, axis: int) -> Lanes:
    """A bit for each of a cell's two sides on an axis that is a seam."""
    sides, faces, inner = walk.cells["sides"], walk.cells["faces"], ~load(walk.cells["edges"], first)
    near = whole(load(faces, axis, first) == load(sides, axis, first)) & inner >> axis
    far = whole(load(faces, axis + FAR, first) == load(sides, axis + FAR, first)) & inner >> axis + FAR
    return near + 2 * far
