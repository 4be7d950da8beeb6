"""The choices about a whole work: its canvas, and how many lines and areas it has. Narrowing acts on the counts."""

import math

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import NONE, Walk
from stijl.engine.ordered.choices import (
    EVEN,
    EVEN_KNOTS,
    EVERY_PART,
    choose,
    choose_between,
    choose_lane,
    offer,
    offer_lanes,
)
from stijl.engine.ordered.odds import logs_of, prior
from stijl.engine.ordered.sites import Site
from stijl.engine.sampler import MAX_AREAS, MAX_LINES
from stijl.grammar.geometry import Ints
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANE, LANES, Lanes, constant, load, look_up, whole
from stijl.grammar.words import BLACK, BLUE, GRAY, HORIZONTAL, RED, VERTICAL, YELLOW

COUNTED_COLORS = np.array([RED, BLUE, YELLOW, BLACK, GRAY])
MOST_ASPECT = math.log(5.0)
LEAST_SIDE, MOST_SIDE = math.log(100.0), math.log(4000.0)  # mm

# Aspects are told apart most finely near the square.
_ASPECT_KNOTS = (1 + np.sinh(4.2 * (2 * EVEN_KNOTS - 1)) / np.sinh(4.2)) / 2
_ASPECTS = prior(np.diff(_ASPECT_KNOTS) ** 0.5 * np.exp(-8 * (_ASPECT_KNOTS[1:] + _ASPECT_KNOTS[:-1] - 1) ** 2))
_SQUARE_ODDS = 0.2
_COUNTS = constant(np.arange(LANES, dtype=float))
_LINES, _AREAS = prior(np.exp(-((_COUNTS / 7.0) ** 1.5))), prior(np.exp(-0.9 * _COUNTS))
_CROWDING = int(logs_of(0.05))  # for each area past the free cells, which has to be a block


@inline_kernel
def choose_canvas(walk: Walk) -> tuple[float, float]:
    table, aspect = walk.table, 1.0
    for square in range(2):
        offer(walk, square, _SQUARE_ODDS if square else 1.0, look_up(table[sites.SQUARE_CANVAS], 0, square))
    if not choose(walk, sites.SQUARE, 0, 2):
        offer_lanes(walk, 0, EVERY_PART, _ASPECTS, look_up(table[sites.ASPECT_PART], 0, LANE))
        aspect = math.exp(choose_between(walk, sites.ASPECT, 0, _ASPECT_KNOTS, -MOST_ASPECT, MOST_ASPECT))
    offer_lanes(walk, 0, EVERY_PART, EVEN, look_up(table[sites.SIDE_PART], 0, LANE))
    shorter = math.exp(choose_between(walk, sites.SIDE, 0, EVEN_KNOTS, LEAST_SIDE, MOST_SIDE))
    return float(np.rint(shorter * max(aspect, 1.0))), float(np.rint(shorter / min(aspect, 1.0)))


@inline_kernel
def choose_line_counts(walk: Walk, pinned_spanning: Ints) -> None:
    """Choose how many lines there are in all, the pinned ones included, and how many of them span the canvas."""
    board, table, counts = walk.board, walk.table, walk.board["meant_lines"]
    tallness = int(board["wideness"] < -2) + int(board["wideness"] < -7)
    for axis in range(2):
        pinned, beyond = int(counts[axis]), 8 + axis * (LANE - counts[VERTICAL])
        possible = (LANE >= max(pinned, 1 - axis)) & (LANE <= MAX_LINES)
        allowed = (
            load(board["allowed_horizontal"], counts[VERTICAL], 0)
            if axis == HORIZONTAL
            else load(board["allowed_vertical"], 0)
        )
        logs = look_up(table[sites.LINES], axis, LANE) + look_up(table[sites.LINES_BEYOND_VERTICAL], tallness, beyond)
        counts[axis] = _choose_narrowed(walk, sites.LINE_COUNT, axis, possible, allowed, _LINES, logs)
        if counts[axis] == NONE:
            return
        board["leaning_due"][axis] = counts[axis] - pinned

    vertical_spanning = 0
    for axis in range(2):
        due, spanning = int(board["leaning_due"][axis]), LANE + pinned_spanning[axis]
        leaning, vertical_leaning = counts[axis] - spanning, counts[VERTICAL] - vertical_spanning
        logs = (
            look_up(table[sites.SPANNING], axis, spanning)
            + look_up(table[sites.LEANING], axis, leaning)
            + look_up(table[sites.SPANNING_BEYOND_VERTICAL], axis, 5 + axis * (spanning - vertical_spanning))
            + look_up(table[sites.LEANING_BEYOND_VERTICAL], axis, 5 + axis * (leaning - vertical_leaning))
        )
        offer_lanes(walk, 0, LANE <= due, EVEN, logs)
        added = choose_lane(walk, sites.SPANNING_COUNT, axis)
        board["spanning_due"][axis], board["leaning_due"][axis] = added, due - added
        vertical_spanning = pinned_spanning[axis] + added


@inline_kernel
def choose_area_counts(walk: Walk) -> None:
    """Choose how many areas each colour has, the pinned ones included."""
    board, table, so_far, free = walk.board, walk.table, 0, int(walk.board["free"])
    tenths_of_cells = whole(_COUNTS * (10.0 / walk.cells["count"]))
    for turn in range(len(COUNTED_COLORS)):
        color = COUNTED_COLORS[turn]
        pinned, allowed = int(board["meant_areas"][color]), load(board["allowed_areas"], color, 0)
        priors = _AREAS + np.maximum(LANE - (pinned + free), 0) * _CROWDING
        logs = (
            look_up(table[sites.AREAS], turn, LANE)
            + look_up(table[sites.AREAS_SO_FAR], turn, so_far, LANE)
            + look_up(table[sites.AREAS_OF_CELLS], turn, look_up(tenths_of_cells, LANE + so_far))
        )
        possible = (LANE >= pinned) & (LANE <= MAX_AREAS)
        count = _choose_narrowed(walk, sites.AREA_COUNT, turn, possible, allowed, priors, logs)
        if count == NONE:
            return
        board["meant_areas"][color], board["areas_due"][color] = count, count - pinned
        so_far, free = so_far + count, max(free - count + pinned, 0)


@inline_kernel
def _choose_narrowed(
    walk: Walk, site: Site, item: int, possible: Lanes, allowed: Lanes, priors: Lanes, logs: Lanes
) -> int:
    """Choose among the options that narrowing left, and carry their share of the whole odds as a weight."""
    board = walk.board
    offer_lanes(walk, 0, possible, priors, logs)
    if np.any(possible & (allowed == 0)):
        board["weight"] /= board["total"]
        offer_lanes(walk, 0, possible & (allowed != 0), priors, logs)
        board["weight"] = min(board["weight"] * board["total"], 1.0)
    count = choose_lane(walk, site, item)
    if count == NONE:
        board["weight"] = 0.0
    return count
