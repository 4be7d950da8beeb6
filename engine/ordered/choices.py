"""How every choice is made: options are offered in turn, with their odds, and a tape slot picks one.

The pick rises with the slot's value. In fitting, a guide notes the offers and answers for a real work instead.
Sampling has None for its guide, so those branches are never compiled.
"""

from typing import Any

import numpy as np

from stijl.engine.ordered.board import GRADES_PER_E, NONE, Walk
from stijl.engine.ordered.sites import PARTS, Factor, Site
from stijl.engine.tape import uniform
from stijl.grammar.geometry import Floats
from stijl.grammar.kernel import inline_kernel, kernel

Entries = tuple[int, ...]
AGAIN = 240  # added to an item's number for each repeat of its choice; above every item, and shares the item's slot

EVEN_KNOTS = np.linspace(0, 1, PARTS + 1)
# Parts of a room are finer towards its ends, where double lines and narrow strips are told apart.
KNOTS = 0.3 * EVEN_KNOTS + 0.7 * (1 - np.cos(np.pi * EVEN_KNOTS)) / 2
MIDDLES, SHARES = (KNOTS[1:] + KNOTS[:-1]) / 2, np.diff(KNOTS)
GRADES_BEFORE = np.round(-GRADES_PER_E * np.log(MIDDLES)).astype(np.int64)
GRADES_AFTER = GRADES_BEFORE[::-1].copy()


@inline_kernel
def entry(factor: Factor, row: int, column: int) -> int:
    """Where a factor keeps an entry. Past the end of a side, the last entry stands for all."""
    return factor.first + min(max(row, 0), factor.rows - 1) * factor.columns + min(max(column, 0), factor.columns - 1)


@inline_kernel
def layered(factor: Factor, layer: int, row: int, column: int) -> int:
    return entry(factor, row, column) + layer * factor.rows * factor.columns


@inline_kernel
def weigh(walk: Walk, option: int, base: float, entries: Entries) -> float:
    """An option's odds. `base` is the part that is not learned."""
    _note(walk.guide, option, base, entries)
    odds = base
    for number in entries:
        odds *= float(walk.table[np.uint64(number)])
    return odds


@inline_kernel
def put(walk: Walk, option: int, odds: float) -> None:
    """Set an option's odds. Every option from 0 up is put, or offered, before the choice."""
    walk.odds[np.uint64(option + 1)] = walk.odds[np.uint64(option)] + odds


@inline_kernel
def offer(walk: Walk, option: int, base: float, entries: Entries) -> None:
    put(walk, option, weigh(walk, option, base, entries))


@inline_kernel
def read_slot(key: Any, written: Floats, first_slot: int, site: Site, item: int) -> float:
    """An item's slot. Items past a site's slots scramble the slot of an earlier one, which keeps tapes short."""
    slot = first_slot + site.first + (item if item < site.slots else item % site.slots)
    value = float(written[slot] if slot < len(written) else uniform(key, np.uint64(slot)))
    return value if item < site.slots else float(uniform(np.uint64(value * 2.0**53), np.uint64(item)))


@inline_kernel
def read(walk: Walk, site: Site, item: int) -> float:
    return read_slot(walk.key, walk.written, walk.first_slot, site, item)


@inline_kernel
def choose(walk: Walk, site: Site, item: int, options: int) -> int:
    """The option picked, or NONE if none has any odds."""
    return _choose(walk.guide, walk, site, item, options)


@inline_kernel
def choose_between(walk: Walk, site: Site, item: int, knots: Floats, low: float, high: float) -> float:
    """A value from `low` to `high`, whose options are the parts between knots. It is NaN if none has any odds."""
    return _choose_between(walk.guide, walk, site, item, knots, (low, high))


@inline_kernel
def _note(guide: Any, option: int, base: float, entries: Entries) -> None:
    if guide is not None:
        guide.note(option, base, entries)


@inline_kernel
def _choose(guide: Any, walk: Walk, site: Site, item: int, options: int) -> int:
    if guide is not None:
        return int(guide.option(site, item))
    return _pick(walk.odds, options, read(walk, site, item))[0]


@inline_kernel
def _choose_between(guide: Any, walk: Walk, site: Site, item: int, knots: Floats, room: tuple[float, float]) -> float:
    if guide is not None:
        return float(guide.value(site, item, knots, room))
    part, within = _pick(walk.odds, len(knots) - 1, read(walk, site, item))
    if part == NONE:
        return np.nan
    return float(room[0] + (room[1] - room[0]) * (knots[part] + within * (knots[part + 1] - knots[part])))


@inline_kernel
def _pick(odds: Floats, options: int, value: float) -> tuple[int, float]:
    """The option that a uniform value falls on, and how far into it."""
    target, option = value * odds[options], 0
    if not target > 0.0:
        return NONE, 0.0
    for passed in range(1, options):
        option += int(odds[passed] < target)
    return option, (target - odds[option]) / (odds[option + 1] - odds[option])


@kernel
def happens(walk: Walk, site: Site, item: int, chance: float) -> bool:
    """A choice that only sketches bring up, so that no painting can teach its odds."""
    return read(walk, site, item) < chance
