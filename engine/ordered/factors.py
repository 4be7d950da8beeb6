"""The factors that `fit` may learn. To add one, add a line to `FACTORS`.

A factor names a choice, and bins for some of the features that `choices` lists for it. At least one must be a
feature of the options. An option's odds are the product of one entry from each factor of its choice.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from stijl.engine.ordered import choices as c
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import PARTS
from stijl.engine.ordered.features import Feature
from stijl.engine.ordered.parameters import Bins, Factor
from stijl.engine.sampler import MAX_AREAS, MAX_LINES

# A factor's logs before any work is seen, from the value in the middle of each side's bin. Without one they are 0.
Prior = Callable[..., Any]


class Candidate(NamedTuple):
    factor: Factor
    by_kind: bool
    prior: Prior | None
    bell: bool = False


def by_kind(choice: Choice, *sides: Bins, prior: Prior | None = None, bell: bool = False) -> Candidate:
    """A factor in which each kind of work has entries of its own. With `bell`, the odds along its last side are
    expected to fall away from one peak, so that values far from all the works' are seldom drawn.
    """
    return Candidate(Factor(choice, sides), True, prior, bell)


def shared(choice: Choice, *sides: Bins, prior: Prior | None = None) -> Candidate:
    """A factor whose entries hold for all kinds."""
    return Candidate(Factor(choice, sides), False, prior)


def each(feature: Feature, count: int, first: int = 0) -> Bins:
    """One bin for each whole number from `first`, with no smoothing. The outer bins also take all beyond them."""
    return Bins(feature, (first + 0.5 + np.arange(count - 1)).tolist())


def steps(feature: Feature, low: float, high: float, step: float = 1, reach: float = 1.0) -> Bins:
    """Bins with their middles from `low` to `high`. Fitting smooths across about `reach` neighbouring bins."""
    return Bins(feature, (low + step * (0.5 + np.arange(round((high - low) / step)))).tolist(), reach)


AXIS, YES, ROLE, TURN = each(f.AXIS, 2), each(f.OPTION, 2), each(f.ROLE, 4), each(f.TURN, 4)
COLOR, MOVES = each(f.COLOR, 5, first=1), Bins(f.OPTION, [3.5])
SCALE, HABIT = steps(f.OPTION, 0, PARTS - 1, reach=1.3), each(f.OPTION, 5, first=PARTS - 1)
PLACE = Bins(
    f.PLACE,
    [0.04, 0.08, 0.13, 0.19, 0.25, 0.31, 0.375, 0.44, 0.5, 0.56, 0.625, 0.69, 0.75, 0.81, 0.87, 0.92, 0.96],
    1.0,
)
SIDES = steps(f.BREADTH, -3.5, 0, 0.5), steps(f.LENGTH, -3.5, 0, 0.5)
MIDDLE = steps(f.MIDDLE_X, 0.125, 0.875, 0.25, 0.7), steps(f.MIDDLE_Y, 0.125, 0.875, 0.25, 0.7)
MANY_TO_COME = Bins(f.TO_COME, [0.5, 1.5, 2.5, 3.5, 4.5, 6.5, 9.5, 14.5], 1.5)
SQUARE, SLIT = Bins(f.SQUARE, [-3, -2, -1.5, -1, 0.5], 0.8), Bins(f.CLEARANCE, [0.35, 0.65])


def _no_slit(clearance: Any) -> Any:
    return np.select([clearance < 0.35, clearance < 0.65], [-12.0, -7.0])


def _no_large_black(role: Any, size: Any) -> Any:
    return -3.0 * (role == 2) * (size + 2.6).clip(0)


def _longest_first(to_come: Any, of_last: Any) -> Any:
    """The more lines are to follow it, each shorter, the less a line falls short of the last."""
    return 0.4 * to_come * of_last


def _blocks_make_cells(blocks: Any, spare: Any, is_block: Any) -> Any:
    """Where cells are short, an area must be a block. The two cells beside an earlier block are of little use."""
    return 7.0 * is_block * (spare < 2 * blocks)


def _enough_cells(to_come: Any, spare: Any) -> Any:
    """Of all the ways to colour so many cells, those that begin with a larger cell are more."""
    return np.where(spare < 0, -8, to_come * np.log((spare.clip(0) + 1 + to_come / 2) / (10 + to_come / 2)))


FACTORS = [
    # The canvas
    by_kind(c.ASPECT, SCALE, prior=lambda part: -(((part - 11.5) / 4) ** 2) / 2, bell=True),
    by_kind(c.ASPECT, HABIT),
    by_kind(c.SIDE, steps(f.OPTION, 0.5, PARTS - 1.5, 2)),
    # Counts of lines
    by_kind(c.LINE_COUNT, AXIS, steps(f.OPTION, 0, MAX_LINES), prior=lambda _, count: -((count / 5) ** 1.5), bell=True),
    shared(c.LINE_COUNT, Bins(f.ASPECT, [-0.47, -0.15], 1), steps(f.BEYOND_VERTICAL, -6, 8, reach=1.2)),
    by_kind(c.SPANNING_COUNT, AXIS, steps(f.SPANNING, 0, 9, reach=0.8)),
    by_kind(c.SPANNING_COUNT, AXIS, steps(f.LEANING, 0, 9, reach=0.8)),
    shared(c.SPANNING_COUNT, steps(f.LEANING, 8, 24, 4), prior=lambda count: -(count - 12).clip(0)),
    shared(c.SPANNING_COUNT, steps(f.BEYOND_VERTICAL, -4, 4)),
    shared(c.SPANNING_COUNT, steps(f.LEANING_BEYOND_VERTICAL, -4, 4)),
    # Spanning lines
    by_kind(c.SPANNING_POSITION, TURN, AXIS, PLACE),
    by_kind(c.SPANNING_POSITION, Bins(f.LAST_SPACE, [-2.3, -1.2, 0.5], 1), steps(f.SPACE_BEFORE, -4.5, 0, 0.5)),
    by_kind(c.SPANNING_POSITION, steps(f.TO_COME, 0, 2), steps(f.SPACE_AFTER, -4.5, 0, 0.5)),
    by_kind(c.SPANNING_POSITION, TURN, steps(f.CORNER_SQUARENESS, -1, 1, 0.25)),
    shared(c.SPANNING_POSITION, TURN, SQUARE),
    shared(c.SPANNING_POSITION, SLIT, prior=_no_slit),
    # Leaning lines
    by_kind(c.LEANING_CELL, each(f.EDGES_AT_ENDS, 2), each(f.EDGES_BESIDE, 2), steps(f.LENGTH, -3, 0, 0.5)),
    by_kind(c.LEANING_CELL, AXIS, *MIDDLE),
    by_kind(c.LEANING_CELL, SIDES[0]),
    by_kind(c.LEANING_CELL, each(f.LAST_AXIS, 2), AXIS, each(f.SEQUEL, 4)),
    by_kind(c.LEANING_CELL, steps(f.TO_COME, 0, 4), steps(f.LENGTH, -3, 0, 0.5)),
    shared(c.LEANING_CELL, steps(f.OF_LARGEST, -1, 0, 0.5, 0.7), Bins(f.SHAPE, [-1, -0.4, -0.1, 0.1, 0.4, 1], 0.8)),
    shared(
        c.LEANING_CELL,
        MANY_TO_COME,
        Bins(f.OF_LAST, [-2, -1.4, -1, -0.7, -0.45, -0.25, -0.1], 1.5),
        prior=_longest_first,
    ),
    shared(c.LEANING_CELL, SLIT, prior=_no_slit),
    shared(c.ALONG_EDGE, AXIS, each(f.OPTION, 3), prior=lambda _, place: -3.5 * (place > 0)),
    by_kind(c.LEANING_POSITION, AXIS, each(f.EDGE_SIDES, 4), steps(f.PART, 0.5, PARTS - 1.5, 2)),
    by_kind(c.LEANING_POSITION, steps(f.LENGTH, -2, 0, 1), steps(f.SQUARENESS, -1, 1, 0.25)),
    by_kind(c.LEANING_POSITION, Bins(f.NEAREST, [0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3], 1.5)),
    shared(c.LEANING_POSITION, AXIS, each(f.EDGES, 16), PLACE),
    shared(c.LEANING_POSITION, SQUARE),
    shared(c.LEANING_POSITION, SLIT, prior=_no_slit),
    by_kind(c.REACH, steps(f.OPTION, 0, 4, reach=0.8), prior=lambda crossed: -np.log1p(3 * crossed)),
    shared(c.REACH, each(f.AHEAD, 3), steps(f.NEXT_CELL, -3, 0, 0.5)),
    shared(c.REACH, SLIT, each(f.JOG, 2), prior=lambda clearance, jog: _no_slit(clearance) - 3 * jog),
    shared(c.CUTTING, YES, prior=lambda cuts: -1.0 * cuts),
    # Widths
    by_kind(c.USUAL_WIDTH, SCALE, prior=lambda part: -(((part - 13) / 3.4) ** 2) / 2, bell=True),
    shared(c.USUAL_WIDTH, steps(f.LINES, 1, 16, 3, 1.5), steps(f.OPTION, 0.5, PARTS - 1.5, 2, 1.5)),
    shared(c.NEW_WIDTH, AXIS, each(f.AFTER, 4), YES),
    by_kind(c.NEW_WIDTH, each(f.CHANGES, 3), steps(f.DONE, 1, 5, 2), YES),
    shared(c.NEW_WIDTH, SLIT, prior=_no_slit),
    by_kind(
        c.WIDTH,
        AXIS,
        Bins(f.LENGTH, [-1.1, -0.1], 1),
        steps(f.STEP, -9, 11, reach=1.5),
        prior=lambda *at: -abs(at[2]) / 3,
    ),
    shared(c.WIDTH, SLIT, prior=_no_slit),
    # Counts of areas
    by_kind(c.AREA_COUNT, COLOR, steps(f.OPTION, 0, 8, reach=0.8), prior=lambda _, count: -0.9 * count),
    shared(
        c.AREA_COUNT,
        COLOR,
        steps(f.DONE, 0, 5),
        steps(f.OPTION, 0, MAX_AREAS),
        prior=lambda *at: -0.9 * (at[2] - 8).clip(0),
    ),
    by_kind(c.AREA_COUNT, steps(f.COLORED_PART, 0.05, 1.15, 0.1, 1.5)),
    shared(c.AREA_COUNT, steps(f.EXCESS, 0, 3), prior=lambda excess: -4.5 * excess),
    # Areas
    by_kind(c.FORM, ROLE, each(f.CHANGES, 3), YES, prior=lambda *at: -2.5 * at[2]),
    shared(c.FORM, each(f.CHANGES, 3), steps(f.SPARE, -1, 4), YES, prior=_blocks_make_cells),
    shared(c.FORM, steps(f.DONE, 0, 4), steps(f.TO_COME, 0, 4), YES),
    by_kind(c.COLORED_CELL, ROLE, each(f.NEIGHBORS, 5)),
    by_kind(c.COLORED_CELL, ROLE, *MIDDLE),
    by_kind(c.COLORED_CELL, ROLE, steps(f.SIZE, -6, -0.75, 0.75), prior=_no_large_black),
    by_kind(c.COLORED_CELL, ROLE, steps(f.OUTWARD, 0.2, 0.5, 0.075)),
    shared(c.COLORED_CELL, ROLE, each(f.NEW_EDGES, 16)),
    shared(c.COLORED_CELL, ROLE, Bins(f.APART, [0.2, 0.35, 0.5, 0.65, 0.8, 0.95, 1.5], 1.2)),
    shared(c.COLORED_CELL, ROLE, steps(f.SHAPE, -2.5, 2.5, 0.5, 1.2)),
    shared(
        c.COLORED_CELL,
        MANY_TO_COME,
        Bins(f.SPARE, [*np.arange(-0.5, 7), 8.5, 11.5, 16.5, 24.5, 40, 70, 120], 1.5),
        prior=_enough_cells,
    ),
    by_kind(c.GROWTH, each(f.ROLE, 5), MOVES, prior=lambda _, side: -2.5 * (side < 3.5)),
    shared(
        c.GROWTH, steps(f.SPARE, 0, 4), each(f.STEP, 2), MOVES, prior=lambda *at: -4.0 * (at[0] < 1) * (at[2] < 3.5)
    ),
    shared(c.GROWTH, each(f.AHEAD, 2), each(f.OPTION, 5)),
    shared(
        c.GROWTH, steps(f.SIZE, -6, 0, 0.75), steps(f.SHAPE, -2, 2), prior=lambda size, _: -2 * (size + 2.5).clip(0)
    ),
    shared(c.PRIMARY, steps(f.SIZE, -6, 0, 1.5), each(f.OPTION, 3)),
    shared(c.PRIMARY, each(f.TOUCHING, 2)),
    # Blocks
    shared(c.BLOCK_CELL, each(f.EDGES_AT_ENDS, 2), *SIDES, prior=lambda *at: -2.4 * at[2].clip(-2)),
    shared(c.BLOCK_CELL, each(f.SEAMS, 2), each(f.NEIGHBORS, 5)),
    shared(c.BLOCK_CELL, steps(f.TO_COME, 0, 4), steps(f.SPARE, -4, 20, 4)),
    shared(c.FLUSH, each(f.SEAMS, 4), each(f.OPTION, 3)),
    shared(
        c.FLUSH, steps(f.SPARE, -1, 2), each(f.OPTION, 3), prior=lambda spare, flush: -3.0 * (spare < 2) * (flush > 0)
    ),
    shared(c.THICKNESS, each(f.FLUSH, 2), steps(f.BREADTH, -5, 0, 0.25, 1.3)),
    shared(c.BLOCK_POSITION, steps(f.OPTION, 0.5, PARTS - 1.5, 2, 1.5)),
    # Gaps
    by_kind(c.GAPS, YES),
    by_kind(c.GAP, steps(f.CHANGES, 0, 3), steps(f.UNCHANGED, 0, 3), YES),
    shared(c.GAP, AXIS, each(f.BETWEEN, 4), YES),
    shared(c.GAP, steps(f.ROOM, -3.75, 0, 0.75), YES),
    by_kind(c.GAP_SIZE, steps(f.OPTION, 0, 11, reach=1.5)),
    shared(c.GAP_SIZE, steps(f.STEP, -4, 4, reach=1.5)),
    shared(c.FILL, each(f.COLOR, 7, first=-1)),
]

# Few works have a finish, so all kinds share these, and each is a small table.
ANY_COLOR, LAST_COLOR, OWN_COLOR = each(f.OPTION, 6), each(f.LAST_COLOR, 7, first=-1), each(f.COLOR, 6)
UNITS, UNITS_LEFT = steps(f.OPTION, 1, 16, reach=0.8), Bins(f.SPARE, [0.5, 1.5, 2.5, 4.5])
FINISH_FACTORS = [
    shared(c.COLORED_LINES, each(f.CELLS, 2), YES),
    shared(c.LINE_COLOR, ANY_COLOR),
    shared(c.LINE_COLOR, Bins(f.DONE, [0.5, 3.5]), Bins(f.COLORED_PART, [0.01, 0.25, 0.5, 0.9], 1)),
    shared(c.LINE_COLOR, Bins(f.LAST_SPACE, [-2.8, -2], 1), each(f.TOUCHING, 2), ANY_COLOR),
    shared(c.OVER, OWN_COLOR, each(f.LAST_COLOR, 6), YES),
    shared(c.OVER, each(f.AFTER, 3), YES),
    shared(c.JUNCTION_COLOR, LAST_COLOR, ANY_COLOR),
    shared(c.DASH_COLOR, each(f.DONE, 2), LAST_COLOR, ANY_COLOR),
    shared(c.DASH_COLOR, Bins(f.TO_COME, [1.5, 2.5, 3.5, 5.5]), ANY_COLOR),
    shared(c.DASH_LENGTH, OWN_COLOR, UNITS, prior=lambda _, units: -0.8 * units),
    shared(c.DASH_LENGTH, OWN_COLOR, UNITS_LEFT),
    shared(c.BAR, Bins(f.BREADTH, [-3.5, -3, -2.5, -2, -1.5, 0.5], 1)),
    shared(c.BAR, Bins(f.LENGTH, [-3.5, -3, -2.5, -2, -1.5, 0.5], 1)),
    shared(c.BAR_THICKNESS, UNITS, prior=lambda units: -((units / 8) ** 2)),
    shared(c.BAR_THICKNESS, UNITS_LEFT),
    shared(c.BAR_POSITION, UNITS_LEFT),
    shared(c.BAND_COLOR, LAST_COLOR, ANY_COLOR),
    shared(c.BAND_LENGTH, UNITS, prior=lambda units: -((units / 8) ** 2)),
    shared(c.BAND_LENGTH, UNITS_LEFT),
    shared(c.CORE, each(f.TOUCHING, 2)),
    shared(c.CORE, OWN_COLOR, ANY_COLOR),
    shared(c.DASHES, YES),
    shared(c.INSETS, YES),
]
