"""Gaps, where a line stops short of the canvas edge, and the colour that fills each."""

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import FAR, NONE, Walk, grade_along, tidy
from stijl.engine.ordered.cells import faces_of, is_lined
from stijl.engine.ordered.choices import EVEN, choose, choose_between, offer, offer_lanes
from stijl.engine.ordered.ends import cells_beside
from stijl.engine.ordered.sites import GAP_PARTS
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANE, constant, look_up
from stijl.grammar.words import FILL_BEFORE, FILL_BOTH, MAX_GAP, WHITE

_KNOTS = np.linspace(0, 1, GAP_PARTS + 1)
_PART_ENDS = constant(_KNOTS[1:])


@inline_kernel
def add_gaps(walk: Walk) -> None:
    board, table, colors = walk.board, walk.table, walk.cells["color"]
    for any_ in range(2):
        offer(walk, any_, 1.0, look_up(table[sites.GAPS_AT_ALL], 0, any_))
    if not choose(walk, sites.GAPS, 0, 2):
        return
    gaps, full, last = 0, 0, 0.0
    for item in range(2 * board["line_count"]):
        line, end = board["lines"][item >> 1], item & 1
        along = 1 - int(line["axis"])
        side = board["canvas"][along]
        if line["pin"] != NONE or line["ends"][end] != end * side:
            continue
        before, after = cells_beside(walk, line, line["ends"][end], end)
        if before == NONE or after == NONE:
            continue
        room = min(_depth(walk, before, along, end), _depth(walk, after, along, end)) - board["hair"]
        if room <= side * MAX_GAP * _KNOTS[1]:
            continue
        one, other = int(colors[before]), int(colors[after])
        between = 2 * int(one != other) + int((one != WHITE) & (other != WHITE))
        for gap in range(2):
            logs = (
                look_up(table[sites.GAP_SO_FAR], gaps, full, gap)
                + look_up(table[sites.GAP_BETWEEN], 1 - along, between, gap)
                + look_up(table[sites.GAP_ROOM], 0, grade_along(walk, along, room) // 12, gap)
            )
            offer(walk, gap, 1.0, logs)
        if choose(walk, sites.GAP, item, 2):
            line["gaps"][end] = _choose_gap(walk, item, MAX_GAP * side, room, last)
            line["fills"][end] = _choose_fill(walk, item, one, other)
            gaps, last = gaps + 1, line["gaps"][end]
        else:
            full += 1


@inline_kernel
def _depth(walk: Walk, number: int, along: int, end: int) -> float:
    """How far a cell on the edge reaches in from it; nothing, if a line lies along the edge."""
    low, high = faces_of(walk, number, along)
    return 0.0 if is_lined(walk, number, along + FAR * end) else high - low


@inline_kernel
def _choose_gap(walk: Walk, item: int, most: float, room: float, last: float) -> float:
    table, follows, tick = walk.table, int(last > 0), 1 / walk.board["ticks"]
    change = follows * (4 + LANE - int(min(last / most, 2.0) * GAP_PARTS))
    logs = look_up(table[sites.GAP_PART], 0, LANE) + look_up(table[sites.GAP_LIKE_LAST], follows, change)
    offer_lanes(walk, 0, (LANE < GAP_PARTS) & (most * _PART_ENDS <= room), EVEN, logs)
    return tidy(walk, choose_between(walk, sites.GAP_SIZE, item, _KNOTS, tick, most - tick))


@inline_kernel
def _choose_fill(walk: Walk, item: int, before: int, after: int) -> int:
    if before == after:
        return FILL_BOTH
    for fill in range(3):
        color = 0 if fill == FILL_BOTH else 1 + (before if fill == FILL_BEFORE else after)
        offer(walk, fill, 1.0, look_up(walk.table[sites.FILL_COLOR], 0, color))
    return choose(walk, sites.FILL, item, 3)
