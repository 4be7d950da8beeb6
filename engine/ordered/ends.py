"""Cutting a line back to one that it crosses, which is how rings close and a sketch's open ends settle."""

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import FAR, NONE, Walk, enters_clear, grade_along
from stijl.engine.ordered.cells import copy_cell, exist, set_side
from stijl.engine.ordered.choices import AGAIN, choose, happens, offer, withhold
from stijl.grammar.geometry import Bools, Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANES, load, look_up, true_lanes

CUT_CHANCE = 0.4  # that an end or a segment which a sketch leaves open loses a stretch
MOST_CUTS = 60
_CUTTING_ODDS = 0.05


@inline_kernel
def cells_beside(walk: Walk, line: Row, point: float, end: int) -> tuple[int, int]:
    """The cells before and after a line that start (`end` 0) or end (1) at a point along it. Either may be NONE."""
    sides, axis, before, after = walk.cells["sides"], int(line["axis"]), NONE, NONE
    for first in range(0, walk.cells["count"], LANES):
        are_level = exist(walk, first) & (load(sides, 1 - axis + FAR * end, first) == point)
        for lane in true_lanes(are_level & (load(sides, axis + FAR, first) == line["position"])):
            before = first + lane
        for lane in true_lanes(are_level & (load(sides, axis, first) == line["position"])):
            after = first + lane
    return before, after


@inline_kernel
def removable_until(walk: Walk, line: Row, point: float, end: int) -> float:
    """The other end of the stretch of a line from a point, if the cells beside it would merge into one; or NaN."""
    before, after = cells_beside(walk, line, point, end)
    if before == NONE or after == NONE:
        return np.nan
    sides, faces, colors, along = walk.cells["sides"], walk.cells["faces"], walk.cells["color"], 1 - int(line["axis"])
    for side in (along, along + FAR):
        if sides[side, before] != sides[side, after] or faces[side, before] != faces[side, after]:
            return np.nan
    until = float(sides[along + FAR * (1 - end), before])
    is_all = min(point, until) <= line["ends"][0] and max(point, until) >= line["ends"][1]
    is_within = line["ends"][0] <= until <= line["ends"][1]
    return until if is_within and not is_all and colors[before] == colors[after] else np.nan


@inline_kernel
def merge_beside(walk: Walk, line: Row, point: float, end: int) -> None:
    cells, far, (kept, gone) = walk.cells, int(line["axis"]) + FAR, cells_beside(walk, line, point, end)
    set_side(walk, kept, far, cells["sides"][far, gone], cells["faces"][far, gone], int(cells["orders"][far, gone]))
    cells["edges"][kept] |= cells["edges"][gone] & 1 << far
    cells["count"] -= 1
    copy_cell(cells, cells["count"], gone)


@inline_kernel
def cut_back(walk: Walk, line: Row, end: int) -> bool:
    """Shorten a line to the next one that crosses it, if that is legal."""
    until = removable_until(walk, line, line["ends"][end], end)
    if np.isnan(until):
        return False
    merge_beside(walk, line, line["ends"][end], end)
    line["ends"][end] = until
    return True


@inline_kernel
def cut_lines_back(walk: Walk) -> None:
    lines, options, table = walk.board["lines"], 2 * walk.board["line_count"], walk.table
    for cut in range(MOST_CUTS):
        for more in range(2):
            offer(walk, more, _CUTTING_ODDS if more else 1.0, look_up(table[sites.CUTTING_MORE], cut, more))
        if not choose(walk, sites.CUTTING, cut, 2):
            return
        for option in range(options):
            line, end = lines[option >> 1], option & 1
            until = removable_until(walk, line, line["ends"][end], end) if line["loose"][end] else np.nan
            if np.isnan(until):
                withhold(walk, option)
            else:
                length = grade_along(walk, 1 - int(line["axis"]), abs(until - line["ends"][end]))
                offer(walk, option, 1.0, look_up(table[sites.CUT_LENGTH], 0, length // 6))
        option = choose(walk, sites.CUT_END, cut, options)
        if option == NONE:
            return
        cut_back(walk, lines[option >> 1], option & 1)


@inline_kernel
def settle_open_ends(walk: Walk, any_segments: Bools) -> None:
    """Pinned lines start as long as they may be. Cut back their open ends, and take stretches out where allowed."""
    for number in range(walk.board["line_count"]):
        line = walk.board["lines"][number]
        if line["pin"] == NONE:
            continue
        for end in range(2):
            item = 2 * number + end
            while line["loose"][end] and _wants_cutting(walk, line, end, item) and cut_back(walk, line, end):
                item += 2 * AGAIN
        if any_segments[line["pin"]]:
            _break_line(walk, line, 2 * number + 1000 * AGAIN)


@inline_kernel
def _wants_cutting(walk: Walk, line: Row, end: int, item: int) -> bool:
    """An open end backs out of a clear rectangle, and otherwise by chance."""
    axis, tip, hair = int(line["axis"]), line["ends"][end], walk.board["hair"]
    if enters_clear(walk, axis, line["position"], tip - end * hair, tip + (1 - end) * hair):
        return True
    return happens(walk, sites.OPEN_END, item, CUT_CHANCE)


@inline_kernel
def _break_line(walk: Walk, line: Row, item: int) -> None:
    """Each break makes one line more, which takes the place of one that was due."""
    board, axis, point = walk.board, int(line["axis"]), line["ends"][0]
    while point < line["ends"][1] and board["leaning_due"][axis] > 0:
        before = cells_beside(walk, line, point, 0)[0]
        if before == NONE:
            return
        following, until = walk.cells["sides"][1 - axis + FAR, before], removable_until(walk, line, point, 0)
        item += 2 * AGAIN
        if line["ends"][0] < point and until < line["ends"][1] and happens(walk, sites.OPEN_END, item, CUT_CHANCE):
            merge_beside(walk, line, point, 0)
            board["lines"][board["line_count"]] = line
            rest = board["lines"][board["line_count"]]
            line["ends"][1], line["gaps"][1], rest["ends"][0], rest["gaps"][0] = point, 0.0, until, 0.0
            board["line_count"] += 1
            board["leaning_due"][axis] -= 1
            line = rest
        point = following
