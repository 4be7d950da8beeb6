"""How every choice is made. A step describes it, offers its options, and asks for one.

In sampling, a tape slot picks the option, and the pick rises with the slot's value. In tracing, the guide gives the
option that a work needs, and notes how likely that was. Sampling has None for its guide, so that half is not compiled.
"""

from typing import Any

import numpy as np

from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.density.answers import answer, nearest_point
from stijl.engine.ordered.density.notes import note_choice
from stijl.engine.ordered.features import LEVELS, Feature
from stijl.engine.ordered.state import NONE, Walk, fail
from stijl.engine.ordered.tables import weigh
from stijl.engine.ordered.tilting import note_tilted_pick, tilt
from stijl.engine.tape import uniform
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel

AGAIN = 240  # added to an item's number for each repeat of its choice; above every item, and shares the item's slot
ROUNDING = 0.0006  # of a side or of a log: a value this near to an option was rounded out of it

PARTS = 24  # a position is one of so many parts of the room that there is, and then a place within the part
EVEN_KNOTS = np.linspace(0, 1, PARTS + 1)
# Parts of a room are finer towards its ends, where double lines and narrow strips are told apart.
KNOTS = 0.3 * EVEN_KNOTS + 0.7 * (1 - np.cos(np.pi * EVEN_KNOTS)) / 2
PART_SHARES, MIDDLES = np.diff(KNOTS), (KNOTS[1:] + KNOTS[:-1]) / 2
LOG_BEFORE, LOG_AFTER = np.log(MIDDLES), np.log(1 - MIDDLES)  # the shares of the room on each side of a middle


@inline_kernel
def _level(feature: Feature, value: float) -> int:
    return int(min(max(value * feature.per_unit + feature.origin, 0), LEVELS - 1))


@inline_kernel
def describe(board: Row, feature: Feature, value: float) -> None:
    """Give a feature of the context. It holds for later choices too, until it is given again."""
    board["context"][feature.number] = _level(feature, value)


@inline_kernel
def note(board: Row, feature: Feature, option: int, value: float) -> None:
    """Give a feature of one option."""
    board["levels"][feature.number, option] = _level(feature, value)


@inline_kernel
def offer(board: Row, option: int, odds: float) -> None:
    """`odds` are the grammar's own, before the style has its say. At 0 the option is closed."""
    board["base"][option] = odds


@inline_kernel
def list_option(board: Row, label: int, odds: float) -> int:
    """Offer one more option, and answer with its number. Where most are closed, this spares weighing those."""
    option = int(board["listed"])
    board["labels"][option], board["base"][option], board["listed"] = label, odds, option + 1
    return option


@inline_kernel
def offer_between(board: Row, option: int, odds: float, low: float, high: float) -> None:
    """Offer the values from `low` to `high`, all equally likely."""
    board["base"][option], board["lows"][option], board["highs"][option] = odds, low, high


@inline_kernel
def offer_part(board: Row, part: int, odds: float, low: float, high: float) -> None:
    """Offer one of the parts of a room."""
    start, stop = low + (high - low) * KNOTS[part], low + (high - low) * KNOTS[part + 1]
    offer_between(board, part, odds * PART_SHARES[part] * (low < high), start, stop)


@inline_kernel
def choose(walk: Walk, choice: Choice, item: int, options: int) -> int:
    """The option picked. If none is open it is NONE, and the attempt has failed."""
    return _choose(walk.guide, walk.board, walk.tables, choice, item, options)


@inline_kernel
def choose_listed(walk: Walk, choice: Choice, item: int) -> int:
    """The label of the option picked from those listed."""
    return _choose_listed(walk.guide, walk.board, walk.tables, choice, item)


@inline_kernel
def choose_whether(walk: Walk, choice: Choice, item: int, may: bool = True) -> bool:
    offer(walk.board, 0, 1.0)
    offer(walk.board, 1, may)
    return choose(walk, choice, item, 2) == 1


@inline_kernel
def choose_value(walk: Walk, choice: Choice, item: int, options: int, unit: float) -> float:
    """A value from the options offered, and seldom one that is barred. Its density is for each `unit`."""
    return _choose_value(walk.guide, walk.board, walk.tables, choice, item, options, unit)


@inline_kernel
def on_module(walk: Walk, axis: int, position: float) -> float:
    """A position, rounded to the sketch's grid or else to four digits of the shorter side."""
    return _on_module(walk.guide, walk.board, axis, position)


@kernel
def read(board: Row, choice: Choice, item: int) -> float:
    """An item's slot. Items past a choice's slots scramble the slot of an earlier one, which keeps tapes short."""
    slot = choice.first_slot + (item if item < choice.slots else item % choice.slots)
    is_written = slot < board["slots_written"]
    value = board["tape"][slot] if is_written else uniform(board["key"], np.uint64(board["first_slot"] + slot))
    return float(value) if item < choice.slots else scrambled(value, item)


@inline_kernel
def scrambled(value: float, item: int) -> float:
    return float(uniform(np.uint64(value * 2.0**53), np.uint64(item)))


@kernel
def bar(board: Row, low: float, high: float) -> None:
    """Keep the next value out of a stretch, but for the board's `barred_odds`. Stretches that meet become one."""
    barred, count = board["barred"], 0
    for number in range(board["barred_count"]):
        start, stop = barred[number, 0], barred[number, 1]
        if stop < low or high < start:
            barred[count, 0], barred[count, 1], count = start, stop, count + 1
        else:
            low, high = min(low, start), max(high, stop)
    barred[count, 0], barred[count, 1], board["barred_count"] = low, high, count + 1


@kernel
def squeezed(board: Row, value: float) -> float:
    """Where a value lies once each barred stretch has shrunk in proportion to its odds."""
    passed = 0.0
    for number in range(board["barred_count"]):
        passed += max(min(value, board["barred"][number, 1]) - board["barred"][number, 0], 0.0)
    return float(value - (1 - board["barred_odds"]) * passed)


@kernel
def _unsqueezed(board: Row, place: float) -> float:
    value, odds = place, board["barred_odds"]
    for number in range(board["barred_count"]):
        start, stop = board["barred"][number, 0], board["barred"][number, 1]
        value += (1 - odds) * min(max((place - squeezed(board, start)) / odds, 0.0), stop - start)
    return float(value)


@kernel
def _pick(board: Row, tables: Row, choice: Choice, item: int, options: int) -> float:
    """Set the board's `picked`, and answer with how far through that option's odds the slot lies."""
    weigh(board, tables, choice.number, options)
    is_tilted = item < choice.slots and board["is_tilted"][choice.first_slot + item] != 0
    if is_tilted:
        tilt(board, choice.first_slot + item, options)
    odds, total, picked = board["odds"], 0.0, 0
    for option in range(options):
        total += odds[option]
        odds[option] = total
    if not total > 0.0:
        board["picked"] = NONE
        fail(board)
        return 0.0
    target = read(board, choice, item) * total
    for option in range(options - 1):
        picked += int(odds[option] < target)
    if is_tilted:
        note_tilted_pick(board, choice.first_slot + item, picked)
    board["picked"], before = picked, odds[picked - 1] if picked else 0.0
    return float((target - before) / (odds[picked] - before))


@inline_kernel
def _choose(guide: Any, board: Row, tables: Row, choice: Choice, item: int, options: int) -> int:
    if guide is None:
        _pick(board, tables, choice, item, options)
    else:
        board["picked"] = int(answer(guide["real"], board, choice, item))
        for option in range(options):
            board["fits"][option] = option == board["picked"]
        note_choice(guide, board, tables, choice, item, options, 0.0)
    return int(board["picked"])


@inline_kernel
def _choose_listed(guide: Any, board: Row, tables: Row, choice: Choice, item: int) -> int:
    options, board["listed"] = board["listed"], 0
    if guide is None:
        _pick(board, tables, choice, item, options)
        return int(board["labels"][board["picked"]]) if board["picked"] != NONE else NONE
    label = int(answer(guide["real"], board, choice, item))
    for option in range(options):
        board["fits"][option] = board["labels"][option] == label
    note_choice(guide, board, tables, choice, item, options, 0.0)
    return label


@kernel
def _choose_value(guide: Any, board: Row, tables: Row, choice: Choice, item: int, options: int, unit: float) -> float:
    base, lows, highs = board["base"], board["lows"], board["highs"]
    for option in range(options if board["barred_count"] else 0):
        low, high = squeezed(board, lows[option]), squeezed(board, highs[option])
        base[option] *= max(high - low, 0.0) / (highs[option] - lows[option]) if base[option] else 0.0
        lows[option], highs[option] = low, high
    if guide is None:
        within = _pick(board, tables, choice, item, options)
        picked = max(board["picked"], 0)
        value = _unsqueezed(board, lows[picked] + within * (highs[picked] - lows[picked]))
    else:
        value = answer(guide["real"], board, choice, item)
        _note_fits(board, options, value, unit)
        note_choice(guide, board, tables, choice, item, options, unit)
    board["barred_count"] = 0
    return value


@inline_kernel
def _on_module(guide: Any, board: Row, axis: int, position: float) -> float:
    if guide is not None:
        return nearest_point(guide["real"], axis, position)
    return float(np.rint(np.rint(position * board["per_module"][axis]) / board["per_module"][axis] * 1e9) / 1e9)


@kernel
def _note_fits(board: Row, options: int, value: float, unit: float) -> None:
    """A value that lies just outside all the options counts as in the nearest."""
    base, lows, highs, slack = board["base"], board["lows"], board["highs"], ROUNDING * unit
    place, nearest = squeezed(board, value) + 1e-7 * slack, slack  # off any knot, which two options share
    stretch = (
        board["barred_odds"] if squeezed(board, value + slack) - squeezed(board, value - slack) < slack / 2 else 1.0
    )
    for option in range(options):
        nearest = min(nearest, max(lows[option] - place, place - highs[option], 0.0)) if base[option] else nearest
    for option in range(options):
        is_inside = max(lows[option] - place, place - highs[option], 0.0) <= nearest
        board["fits"][option] = stretch * unit / (highs[option] - lows[option]) if base[option] and is_inside else 0.0
