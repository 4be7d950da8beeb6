"""The choices about a whole work: its canvas, and how many lines and areas it has. Narrowing acts on the counts."""

import math

import numpy as np

from stijl.engine.ordered.board import NONE, Walk
from stijl.engine.ordered.choices import EVEN_KNOTS, choose, choose_between, entry, layered, offer, put, weigh
from stijl.engine.ordered.sites import (
    AREA_COUNT,
    AREAS,
    AREAS_OF_CELLS,
    AREAS_SO_FAR,
    ASPECT,
    ASPECT_PART,
    LEANING,
    LEANING_BEYOND_VERTICAL,
    LINE_COUNT,
    LINES,
    LINES_BEYOND_VERTICAL,
    PARTS,
    SIDE,
    SIDE_PART,
    SPANNING,
    SPANNING_BEYOND_VERTICAL,
    SPANNING_COUNT,
    SQUARE,
    SQUARE_CANVAS,
    Site,
)
from stijl.engine.sampler import MAX_AREAS, MAX_LINES
from stijl.grammar.geometry import Bools, Ints
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, BLUE, GRAY, HORIZONTAL, RED, VERTICAL, YELLOW

COUNTED_COLORS = (RED, BLUE, YELLOW, BLACK, GRAY)
MOST_ASPECT = math.log(5.0)
LEAST_SIDE, MOST_SIDE = math.log(100.0), math.log(4000.0)  # mm

# Aspects are told apart most finely near the square.
_ASPECT_KNOTS = (1 + np.sinh(4.2 * (2 * EVEN_KNOTS - 1)) / np.sinh(4.2)) / 2
_ASPECT_ODDS = np.diff(_ASPECT_KNOTS) ** 0.5 * np.exp(-8 * np.abs(_ASPECT_KNOTS[1:] + _ASPECT_KNOTS[:-1] - 1) ** 2)
_SQUARE_ODDS = 0.2
_LINE_ODDS = np.exp(-((np.arange(MAX_LINES + 1) / 7.0) ** 1.5))
_AREA_ODDS = np.exp(-0.9 * np.arange(MAX_AREAS + 1))


_CROWDING_ODDS = 0.05 ** np.arange(MAX_AREAS + 1)  # by areas past the free cells, which have to be blocks


@kernel
def choose_canvas(walk: Walk) -> tuple[float, float]:
    aspect = 1.0
    for square in range(2):
        offer(walk, square, _SQUARE_ODDS if square else 1.0, (entry(SQUARE_CANVAS, 0, square),))
    if not choose(walk, SQUARE, 0, 2):
        for part in range(PARTS):
            offer(walk, part, _ASPECT_ODDS[part], (entry(ASPECT_PART, 0, part),))
        aspect = math.exp(choose_between(walk, ASPECT, 0, _ASPECT_KNOTS, -MOST_ASPECT, MOST_ASPECT))
    for part in range(PARTS):
        offer(walk, part, 1.0, (entry(SIDE_PART, 0, part),))
    shorter = math.exp(choose_between(walk, SIDE, 0, EVEN_KNOTS, LEAST_SIDE, MOST_SIDE))
    return float(np.rint(shorter * max(aspect, 1.0))), float(np.rint(shorter / min(aspect, 1.0)))


@kernel
def choose_line_counts(walk: Walk, allowed: Bools, vertical_allowed: Bools, pinned_spanning: Ints) -> None:
    """Choose how many lines there are in all, the pinned ones included, and how many of them span the canvas."""
    state = walk.state
    counts = state["line_counts"]
    tallness = int(state["wideness"] < -2) + int(state["wideness"] < -7)
    for axis in range(2):
        pinned, whole = int(counts[axis]), 0.0
        for count in range(MAX_LINES + 1):
            beyond = 8 + count - counts[VERTICAL] if axis == HORIZONTAL else 8
            base = _LINE_ODDS[count] * (count >= max(pinned, 1 - axis))
            odds = weigh(walk, count, base, (entry(LINES, axis, count), entry(LINES_BEYOND_VERTICAL, tallness, beyond)))
            whole += odds
            put(walk, count, odds * (allowed[counts[VERTICAL], count] if axis else vertical_allowed[count]))
        counts[axis] = _choose_narrowed(walk, LINE_COUNT, axis, MAX_LINES + 1, whole)
        if counts[axis] == NONE:
            return
        state["leaning_due"][axis] = counts[axis] - pinned

    vertical_spanning = 0
    for axis in range(2):
        due = int(state["leaning_due"][axis])
        for added in range(due + 1):
            spanning = pinned_spanning[axis] + added
            leaning = counts[axis] - spanning
            vertical_leaning = counts[VERTICAL] - vertical_spanning
            entries = (
                entry(SPANNING, axis, spanning),
                entry(LEANING, axis, leaning),
                entry(SPANNING_BEYOND_VERTICAL, axis, 5 + axis * (spanning - vertical_spanning)),
                entry(LEANING_BEYOND_VERTICAL, axis, 5 + axis * (leaning - vertical_leaning)),
            )
            offer(walk, added, 1.0, entries)
        added = choose(walk, SPANNING_COUNT, axis, due + 1)
        state["spanning_due"][axis], state["leaning_due"][axis] = added, due - added
        vertical_spanning = pinned_spanning[axis] + added


@kernel
def choose_area_counts(walk: Walk, allowed: Bools) -> None:
    """Choose how many areas each colour has, the pinned ones included."""
    state, so_far, free = walk.state, 0, int(walk.state["free"])
    per_cell = 10.0 / state["cells"]
    for turn in range(len(COUNTED_COLORS)):
        color = COUNTED_COLORS[turn]
        pinned, whole = int(state["area_counts"][color]), 0.0
        for count in range(MAX_AREAS + 1):
            entries = (
                entry(AREAS, turn, count),
                layered(AREAS_SO_FAR, turn, so_far, count),
                entry(AREAS_OF_CELLS, turn, int((so_far + count) * per_cell)),
            )
            crowding = _CROWDING_ODDS[min(max(count - pinned - free, 0), MAX_AREAS)]
            odds = weigh(walk, count, _AREA_ODDS[count] * crowding * (count >= pinned), entries)
            whole += odds
            put(walk, count, odds * allowed[color, count])
        count = _choose_narrowed(walk, AREA_COUNT, turn, MAX_AREAS + 1, whole)
        if count == NONE:
            return
        state["area_counts"][color], state["areas_due"][color] = count, count - pinned
        so_far, free = so_far + count, max(free - count + pinned, 0)


@inline_kernel
def _choose_narrowed(walk: Walk, site: Site, item: int, options: int, whole: float) -> int:
    """Choose among the options that narrowing left, and carry their share of the whole odds as a weight."""
    walk.state["weight"] *= walk.odds[options] / whole if whole > 0.0 else 0.0
    return choose(walk, site, item, options)
