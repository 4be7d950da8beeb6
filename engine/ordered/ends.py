"""The ends of lines: cutting one back to a line that it crosses, which is how rings close, and gaps at the edge."""

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import FAR, NONE, Walk, enters_clear, faces_of, grade_along, measure, tidy
from stijl.engine.ordered.choices import AGAIN, choose, choose_between, entry, happens, layered, offer, put
from stijl.grammar.geometry import Bools, Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH, MAX_GAP, WHITE

CUT_CHANCE = 0.4  # that an end or a segment which a sketch leaves open loses a stretch
MOST_CUTS = 60
_CUTTING_ODDS = 0.05
_GAP_KNOTS = np.linspace(0, 1, sites.GAP_PART.columns + 1)


@kernel
def cells_beside(walk: Walk, line: Row, point: float, end: int) -> tuple[int, int]:
    """The cells before and after a line that start (`end` 0) or end (1) at a point along it. Either may be NONE."""
    axis, before, after = int(line["axis"]), NONE, NONE
    for number in range(walk.state["cells"]):
        sides = walk.cells[number]["sides"]
        if sides[1 - axis + FAR * end] == point:
            before = number if sides[axis + FAR] == line["position"] else before
            after = number if sides[axis] == line["position"] else after
    return before, after


@kernel
def removable_until(walk: Walk, line: Row, point: float, end: int) -> float:
    """The other end of the stretch of a line from a point, if the cells beside it would merge into one; or NaN."""
    before, after = cells_beside(walk, line, point, end)
    if before == NONE or after == NONE:
        return np.nan
    one, other, along = walk.cells[before], walk.cells[after], 1 - int(line["axis"])
    for side in (along, along + FAR):
        if one["sides"][side] != other["sides"][side] or one["insets"][side] != other["insets"][side]:
            return np.nan
    until = float(one["sides"][along + FAR * (1 - end)])
    is_all = min(point, until) <= line["ends"][0] and max(point, until) >= line["ends"][1]
    is_within = line["ends"][0] <= until <= line["ends"][1]
    return until if is_within and not is_all and one["color"] == other["color"] else np.nan


@kernel
def merge_beside(walk: Walk, line: Row, point: float, end: int) -> None:
    before, after = cells_beside(walk, line, point, end)
    kept, gone, axis = walk.cells[before], walk.cells[after], int(line["axis"])
    far = axis + FAR
    kept["sides"][far], kept["insets"][far], kept["orders"][far] = (
        gone["sides"][far],
        gone["insets"][far],
        gone["orders"][far],
    )
    kept["edges"] |= gone["edges"] & 1 << far
    measure(walk, kept, axis)
    walk.state["cells"] -= 1
    walk.cells[after] = walk.cells[walk.state["cells"]]


@kernel
def cut_back(walk: Walk, line: Row, end: int) -> bool:
    """Shorten a line to the next one that crosses it, if that is legal."""
    until = removable_until(walk, line, line["ends"][end], end)
    if np.isnan(until):
        return False
    merge_beside(walk, line, line["ends"][end], end)
    line["ends"][end] = until
    return True


@kernel
def cut_lines_back(walk: Walk) -> None:
    for cut in range(MOST_CUTS):
        for more in range(2):
            offer(walk, more, _CUTTING_ODDS if more else 1.0, (entry(sites.CUTTING_MORE, cut, more),))
        if not choose(walk, sites.CUTTING, cut, 2):
            return
        for option in range(2 * walk.state["lines"]):
            line, end = walk.lines[option >> 1], option & 1
            until = removable_until(walk, line, line["ends"][end], end) if line["loose"][end] else np.nan
            if np.isnan(until):
                put(walk, option, 0.0)
            else:
                length = grade_along(walk, 1 - int(line["axis"]), abs(until - line["ends"][end]))
                offer(walk, option, 1.0, (entry(sites.CUT_LENGTH, 0, length // 6),))
        option = choose(walk, sites.CUT_END, cut, 2 * walk.state["lines"])
        if option == NONE:
            return
        cut_back(walk, walk.lines[option >> 1], option & 1)


@kernel
def settle_open_ends(walk: Walk, any_segments: Bools, round_: int) -> None:
    """Pinned lines start as long as they may be. Cut back their open ends, and take stretches out where allowed."""
    for number in range(walk.state["lines"]):
        line = walk.lines[number]
        if line["pin"] == NONE:
            continue
        for end in range(2):
            item = 2 * number + end + round_ * AGAIN
            while line["loose"][end] and _wants_cutting(walk, line, end, item) and cut_back(walk, line, end):
                item += 2 * AGAIN
        if any_segments[line["pin"]]:
            _break_line(walk, number, 2 * number + (round_ + 1000) * AGAIN)


@kernel
def _wants_cutting(walk: Walk, line: Row, end: int, item: int) -> bool:
    """An open end backs out of a clear rectangle, and otherwise by chance."""
    axis, tip = int(line["axis"]), line["ends"][end]
    if enters_clear(walk, axis, line["position"], tip - end * walk.state["hair"], tip + (1 - end) * walk.state["hair"]):
        return True
    return happens(walk, sites.OPEN_END, item, CUT_CHANCE)


@kernel
def _break_line(walk: Walk, number: int, item: int) -> None:
    """Each break makes one line more, which takes the place of one that was due."""
    state, line = walk.state, walk.lines[number]
    axis, point = int(line["axis"]), line["ends"][0]
    while point < line["ends"][1] and state["leaning_due"][axis] > 0:
        before = cells_beside(walk, line, point, 0)[0]
        if before == NONE:
            return
        following, until = walk.cells[before]["sides"][1 - axis + FAR], removable_until(walk, line, point, 0)
        item += 2 * AGAIN
        if line["ends"][0] < point and until < line["ends"][1] and happens(walk, sites.OPEN_END, item, CUT_CHANCE):
            merge_beside(walk, line, point, 0)
            walk.lines[state["lines"]] = line
            rest = walk.lines[state["lines"]]
            line["ends"][1], line["gaps"][1], rest["ends"][0], rest["gaps"][0] = point, 0.0, until, 0.0
            state["lines"] += 1
            state["leaning_due"][axis] -= 1
            line = rest
        point = following


@kernel
def add_gaps(walk: Walk) -> None:
    for any_ in range(2):
        offer(walk, any_, 1.0, (entry(sites.GAPS_AT_ALL, 0, any_),))
    if not choose(walk, sites.GAPS, 0, 2):
        return
    gaps, full, last = 0, 0, 0.0
    for item in range(2 * walk.state["lines"]):
        line, end = walk.lines[item >> 1], item & 1
        along = 1 - int(line["axis"])
        side = walk.state["canvas"][along]
        if line["pin"] != NONE or line["ends"][end] != end * side:
            continue
        before, after = cells_beside(walk, line, line["ends"][end], end)
        if before == NONE or after == NONE:
            continue
        one, other = walk.cells[before], walk.cells[after]
        room = min(_depth(one, along, end), _depth(other, along, end)) - walk.state["hair"]
        if room <= side * MAX_GAP * _GAP_KNOTS[1]:
            continue
        colors = 2 * int(one["color"] != other["color"]) + int(one["color"] != WHITE and other["color"] != WHITE)
        for gap in range(2):
            entries = (
                layered(sites.GAP_SO_FAR, min(gaps, 3), full, gap),
                layered(sites.GAP_BETWEEN, 1 - along, colors, gap),
                layered(sites.GAP_ROOM, 0, grade_along(walk, along, room) // 12, gap),
            )
            offer(walk, gap, 1.0, entries)
        if choose(walk, sites.GAP, item, 2):
            line["gaps"][end] = _choose_gap(walk, item, MAX_GAP * side, room, last)
            line["fills"][end] = _choose_fill(walk, item, int(one["color"]), int(other["color"]))
            gaps, last = gaps + 1, line["gaps"][end]
        else:
            full += 1


@inline_kernel
def _depth(cell: Row, along: int, end: int) -> float:
    """How far a cell on the edge reaches in from it; nothing, if a line lies along the edge."""
    low, high = faces_of(cell, along)
    return 0.0 if cell["insets"][along + FAR * end] > 0.0 else high - low


@kernel
def _choose_gap(walk: Walk, item: int, most: float, room: float, last: float) -> float:
    parts = len(_GAP_KNOTS) - 1
    for part in range(parts):
        change = 4 + part - int(last / most * parts) if last else 0
        entries = entry(sites.GAP_PART, 0, part), entry(sites.GAP_LIKE_LAST, int(last > 0), change)
        offer(walk, part, 1.0 if most * _GAP_KNOTS[part + 1] <= room else 0.0, entries)
    tick = 1 / walk.state["ticks"]
    return tidy(walk, choose_between(walk, sites.GAP_SIZE, item, _GAP_KNOTS, tick, most - tick))


@kernel
def _choose_fill(walk: Walk, item: int, before: int, after: int) -> int:
    if before == after:
        return FILL_BOTH
    for fill in (FILL_BOTH, FILL_BEFORE, FILL_AFTER):
        color = 0 if fill == FILL_BOTH else 1 + (before if fill == FILL_BEFORE else after)
        offer(walk, fill, 1.0, (entry(sites.FILL_COLOR, 0, color),))
    return choose(walk, sites.FILL, item, 3)
