"""Cutting a line back to one that it crosses, which is how a ring of lines closes."""

import math

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import cells_beside, set_side
from stijl.engine.ordered.choosing import choose, choose_whether, describe, note, offer
from stijl.engine.ordered.order import end_that_opens_ring
from stijl.engine.ordered.state import FAR, NONE, Walk, has_failed, log_share
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel

MOST_CUTS = 200


@kernel
def removable_until(board: Row, line: Row, point: float, end: int) -> float:
    """The other end of the stretch of a line from a point, if the cells beside it would merge into one; or NaN."""
    one, other = cells_beside(board, line, point, end)
    if one == NONE or other == NONE:
        return math.nan
    before, after, along = board["cells"][one], board["cells"][other], 1 - line["axis"]
    for side in (along, along + FAR):
        if before["sides"][side] != after["sides"][side] or before["faces"][side] != after["faces"][side]:
            return math.nan
    until = float(before["sides"][along + FAR * (1 - end)])
    is_all = min(point, until) <= line["ends"][0] and max(point, until) >= line["ends"][1]
    is_within = line["ends"][0] <= until <= line["ends"][1]
    return until if is_within and not is_all and before["color"] == after["color"] else math.nan


@kernel
def merge_beside(board: Row, line: Row, point: float, end: int) -> None:
    cells, far = board["cells"], line["axis"] + FAR
    before, after = cells_beside(board, line, point, end)
    kept, gone = cells[before], cells[after]
    set_side(
        board, kept, far, gone["sides"][far], gone["faces"][far], int(gone["lines"][far]), int(gone["orders"][far])
    )
    kept["edges"] |= gone["edges"] & 1 << far
    board["cell_count"] -= 1
    cells[after] = cells[board["cell_count"]]


@kernel
def cut_back(board: Row, line: Row, end: int) -> bool:
    """Shorten a line to the next one that crosses it, if that is legal."""
    until = removable_until(board, line, line["ends"][end], end)
    if math.isnan(until):
        return False
    merge_beside(board, line, line["ends"][end], end)
    line["ends"][end] = until
    return True


@inline_kernel
def close_rings(walk: Walk) -> None:
    board, keeps_order = walk.board, walk.tables["keeps_order"]
    for cut in range(MOST_CUTS):
        describe(board, f.DONE, cut)
        may_cut = not keeps_order or _offer_ends(board, keeps_order, cut)
        if not choose_whether(walk, choices.CUTTING, cut, may_cut):
            return
        if not _offer_ends(board, keeps_order, cut) and walk.guide is None:
            return
        number, end = divmod(choose(walk, choices.CUT_END, cut, 2 * board["line_count"]), 2)
        if has_failed(board) or not cut_back(board, board["lines"][number], end):
            return


@kernel
def _offer_ends(board: Row, keeps_order: int, cut: int) -> bool:
    """Offer each end that can be cut back, and answer whether there is any. In order, the cut must close a ring."""
    has_any = False
    for option in range(2 * board["line_count"]):
        line, end = board["lines"][option // 2], option % 2
        if not line["loose"][end] or (keeps_order and cut == 0 and not line["may_close_ring"]):
            offer(board, option, 0.0)
            continue
        tip = line["ends"][end]
        until = removable_until(board, line, tip, end)
        is_open = not math.isnan(until)
        if is_open and keeps_order:
            line["ends"][end] = until
            is_open = end_that_opens_ring(board, board["lines"], board["line_count"]) == option
            line["ends"][end] = tip
        offer(board, option, is_open)
        note(board, f.LENGTH, option, log_share(board, 1 - line["axis"], abs(until - tip)) if is_open else 0.0)
        has_any |= is_open
    return has_any
