"""Growth: an area spreads from its first cell, under the lines around it, and stays a rectangle."""

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import FAR, Walk, grade_along
from stijl.engine.ordered.cells import are_free, exist, shared_with
from stijl.engine.ordered.choices import AGAIN, choose, offer, withhold
from stijl.engine.ordered.sites import ROLES
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANES, load, look_up, true_lanes
from stijl.grammar.words import X, Y

STAY, MOST_GROWTH = 4, 50
CROWDED_ODDS = 0.02  # against using up a cell that another area needs
_GROWTH_ODDS = np.array([0.002, 0.005, 0.02, 0.07, 0.15])  # by the size grown to, from the whole canvas down


@inline_kernel
def grow(walk: Walk, turn: int, role: int, area: Row, spare: int) -> bool:
    """Answer whether it grew. Options are the side that moves out, or to stay. A block has the role `ROLES`."""
    board, table, sides, is_block = walk.board, walk.table, area["sides"], role == ROLES
    for step in range(MOST_GROWTH):
        wide = grade_along(walk, X, sides[X + FAR] - sides[X])
        high = grade_along(walk, Y, sides[Y + FAR] - sides[Y])
        for side in range(STAY):
            axis = side & 1
            reach = board["reaches"][side] = _reach_of(walk, area, side, is_block)
            if reach == sides[side]:
                withhold(walk, side)
                continue
            grown = grade_along(walk, axis, abs(reach - sides[side ^ FAR]))
            size, shape = (wide + grown, grown - wide) if axis == Y else (grown + high, high - grown)
            logs = (
                _logs(walk, turn, role, step, 1, size, shape)
                + look_up(table[sites.GROWTH_SIDE], int((reach == 0.0) | (reach == board["canvas"][axis])), side)
                + look_up(table[sites.GROWTH_DEPTH], 1, grade_along(walk, axis, abs(reach - sides[side])) // 6)
            )
            base = _GROWTH_ODDS[min(size >> 3, len(_GROWTH_ODDS) - 1)] * (1.0 if spare > step else CROWDED_ODDS)
            offer(walk, side, base, logs)
        staying = look_up(table[sites.GROWTH_SIDE], 0, STAY) + look_up(table[sites.GROWTH_DEPTH], 0, 0)
        offer(walk, STAY, 1.0, _logs(walk, turn, role, step, 0, wide + high, high - wide) + staying)
        side = choose(walk, sites.GROWTH, turn + step * AGAIN, STAY + 1)
        if side == STAY:
            return step > 0
        sides[side] = board["reaches"][side]
        board["growths"] += 1
    return True


@inline_kernel
def _logs(walk: Walk, turn: int, role: int, step: int, more: int, size: int, shape: int) -> int:
    table = walk.table
    logs: int = (
        look_up(table[sites.GROWTH_SO_FAR], role, step, more)
        + look_up(table[sites.GROWTH_TURN], walk.board["growths"], turn, more)
        + look_up(table[sites.GROWTH_SIZE], role, size >> 3)
        + look_up(table[sites.GROWTH_SHAPE], int(role == ROLES), shape + walk.board["wideness"] + 52 >> 3)
    )
    return logs


@inline_kernel
def _reach_of(walk: Walk, area: Row, side: int, is_block: bool) -> float:
    """Where a side goes if it moves out over free cells, to the next boundary; or where it is, if it cannot.

    Only a block may take a part of a cell, and so carry its seams on.
    """
    if (area["sides"][side] == 0.0) | (area["sides"][side] == walk.board["canvas"][side & 1]):
        return float(area["sides"][side])
    sides, along, outward = walk.cells["sides"], 1 - (side & 1), 1.0 if side >= FAR else -1.0
    origin = reach = outward * area["sides"][side]
    known, is_even = -np.inf, False
    while reach > known and not is_even:  # cells of uneven depth bring in those behind the shallow ones
        known, is_even = reach, True
        for first in range(0, walk.cells["count"], LANES):
            near, far = outward * load(sides, side ^ FAR, first), outward * load(sides, side, first)
            across = shared_with(walk, first, area, along)
            taken = exist(walk, first) & (across > 0.0) & (far > origin) & ((near <= origin) | (near < known))
            are_whole = across == load(sides, along + FAR, first) - load(sides, along, first)
            if np.any(taken & ~(are_free(walk, first) & (are_whole | is_block))):
                return float(area["sides"][side])
            for lane in true_lanes(taken):
                depth = outward * sides[side, first + lane]
                is_even &= (reach == origin) | (depth == reach)
                reach = max(reach, depth)
    return float(abs(reach))
