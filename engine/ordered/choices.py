"""How every choice is made: options are offered with their odds, and a tape slot picks one.

A few options are offered one by one, and many in lanes. Either way the pick rises with the slot's value. In fitting, a
guide notes the offers and answers for a real work instead. Sampling has None for its guide, so those branches are
never compiled.
"""

from typing import Any

import numpy as np

from stijl.engine.ordered.board import GRADES_PER_E, NONE, Walk
from stijl.engine.ordered.odds import odds_in_lanes, odds_of, prior
from stijl.engine.ordered.sites import PARTS, Site
from stijl.engine.tape import uniform
from stijl.grammar.geometry import Floats, Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANE, LANES, Lanes, constant, load, running_sum, store

AGAIN = 240  # added to an item's number for each repeat of its choice; above every item, and shares the item's slot
_LEAST_VALUE = 2.0**-100  # of a slot, so that its inverse fits a float32

EVEN_KNOTS = np.linspace(0, 1, PARTS + 1)
# Parts of a room are finer towards its ends, where double lines and narrow strips are told apart.
KNOTS = 0.3 * EVEN_KNOTS + 0.7 * (1 - np.cos(np.pi * EVEN_KNOTS)) / 2
_MIDDLES = (KNOTS[1:] + KNOTS[:-1]) / 2
_GRADES = np.round(-GRADES_PER_E * np.log(_MIDDLES)).astype(int)
MIDDLES, GRADES_BEFORE, GRADES_AFTER = constant(_MIDDLES), constant(_GRADES), constant(_GRADES[::-1])
EVERY_PART, SHARES, EVEN = constant(LANE < PARTS), prior(np.diff(KNOTS)), prior(np.ones(LANES))


@inline_kernel
def scrambled(value: float, item: int) -> float:
    """Items past a site's slots scramble the slot of an earlier one, which keeps tapes short."""
    return float(uniform(np.uint64(value * 2.0**53), np.uint64(item)))


@inline_kernel
def read(walk: Walk, site: Site, item: int) -> float:
    if 0 <= item < site.slots:
        return float(walk.board["tape"][site.first + item])
    return scrambled(walk.board["tape"][site.first + item % site.slots], item)


@inline_kernel
def happens(walk: Walk, site: Site, item: int, chance: float) -> bool:
    """A choice that only sketches bring up, so that no painting can teach its odds."""
    return read(walk, site, item) < chance


@inline_kernel
def offer(walk: Walk, option: int, base: float, logs: int) -> None:
    """`base` is the part of the odds that is not learned. Every option from 0 up is offered or withheld in turn."""
    _offer(walk.guide, walk.board, option, base, logs)


@inline_kernel
def withhold(walk: Walk, option: int) -> None:
    walk.board["passed"][option + 1] = walk.board["passed"][option] if option else 0.0


@inline_kernel
def choose(walk: Walk, site: Site, item: int, options: int) -> int:
    """The option picked, or NONE if none has any odds."""
    return _choose(walk.guide, walk, site, item, options)


@inline_kernel
def offer_lanes(walk: Walk, first: int, are_open: Lanes, priors: Lanes, logs: Lanes) -> None:
    """Offer the options from `first` on. `priors` are the logs that are not learned."""
    _offer_lanes(walk.guide, walk.board, first, are_open, priors, logs)


@inline_kernel
def choose_lane(walk: Walk, site: Site, item: int, options: int = LANES) -> int:
    """As `choose`, of the options that were offered in lanes."""
    return _choose_lane(walk.guide, walk, site, item, options)


@inline_kernel
def choose_between(walk: Walk, site: Site, item: int, knots: Floats, low: float, high: float) -> float:
    """A value from `low` to `high`, whose options are the parts between knots. It is NaN if none has any odds."""
    return _choose_between(walk.guide, walk, site, item, knots, (low, high))


@inline_kernel
def _offer(guide: Any, board: Row, option: int, base: float, logs: int) -> None:
    if guide is not None:
        guide.note(option, base, logs)
    else:
        board["passed"][option + 1] = (board["passed"][option] if option else 0.0) + base * odds_of(logs)


@inline_kernel
def _choose(guide: Any, walk: Walk, site: Site, item: int, options: int) -> int:
    if guide is not None:
        return int(guide.option(site, item))
    target, option = read(walk, site, item) * walk.board["passed"][options], 0
    for later in range(1, options):
        option += int(walk.board["passed"][later] < target)
    return option if target > 0.0 else NONE


@inline_kernel
def _offer_lanes(guide: Any, board: Row, first: int, are_open: Lanes, priors: Lanes, logs: Lanes) -> None:
    if guide is not None:
        guide.note_lanes(first, are_open, priors, logs)
    else:
        odds = odds_in_lanes(priors + logs, are_open)
        sums = running_sum(odds) + board["total"] if first else running_sum(odds)
        board["total"] = sums[LANES - 1]
        store(odds, board["odds"], first)
        store(sums, board["sums"], first)


@inline_kernel
def _count_passed(board: Row, first: int, value: float) -> int:
    """How many options lie wholly before a slot's value. Dividing by it need not wait for the total."""
    return int(np.count_nonzero(load(board["sums"], first) * np.float32(1 / max(value, _LEAST_VALUE)) < board["total"]))


@inline_kernel
def _choose_lane(guide: Any, walk: Walk, site: Site, item: int, options: int) -> int:
    if guide is not None:
        return int(guide.option(site, item))
    if not walk.board["total"]:
        return NONE
    value, option = read(walk, site, item), 0
    for first in range(0, options, LANES):
        option += _count_passed(walk.board, first, value)
    return option


@inline_kernel
def _choose_between(guide: Any, walk: Walk, site: Site, item: int, knots: Floats, room: tuple[float, float]) -> float:
    if guide is not None:
        return float(guide.value(site, item, knots, room))
    board, value, (low, high) = walk.board, read(walk, site, item), room
    if not board["total"]:
        return np.nan
    part = _count_passed(board, 0, value)
    short = (board["sums"][part] - np.float32(value) * board["total"]) / board["odds"][part]  # of the part's end
    start, end = low + (high - low) * knots[part], low + (high - low) * knots[part + 1]
    return float(end - min(max(float(short), 0.0), 1.0) * (end - start))
