"""Gaps, where a line stops short of the canvas edge, and the colour that fills each."""

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import cells_beside, faces_of, is_lined
from stijl.engine.ordered.choosing import choose, choose_value, choose_whether, describe, note, offer, offer_between
from stijl.engine.ordered.state import FAR, NONE, Walk, fail, log_share
from stijl.engine.ordered.steps.canvas import ticks_for
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH, MAX_GAP, WHITE, X, Y

GAP_PARTS = 12  # of the largest legal gap


@kernel
def add_gaps(walk: Walk) -> None:
    board, cells = walk.board, walk.board["cells"]
    if not choose_whether(walk, choices.GAPS, 0):
        return
    gaps, full, last, has_free_end = 0, 0, 0.0, False
    for item in range(2 * board["line_count"]):
        line, end = board["lines"][item // 2], item % 2
        along = 1 - line["axis"]
        side = board["canvas"][along]
        if line["pin"] != NONE or line["ends"][end] != end * side:
            continue
        before, after = cells_beside(board, line, line["ends"][end], end)
        room, one, other = 0.0, WHITE, WHITE
        if before != NONE and after != NONE:
            room = min(_depth(cells[before], along, end), _depth(cells[after], along, end)) - board["least_space"]
            one, other = cells[before]["color"], cells[after]["color"]
        has_room = room > side * MAX_GAP / GAP_PARTS
        describe(board, f.AXIS, line["axis"])
        describe(board, f.CHANGES, gaps)
        describe(board, f.UNCHANGED, full)
        describe(board, f.BETWEEN, 2 * int(one != other) + int(one != WHITE and other != WHITE))
        describe(board, f.ROOM, log_share(board, along, room))
        if choose_whether(walk, choices.GAP, item, has_room):
            line["gaps"][end] = _choose_size(walk, item, side, room, last)
            line["fills"][end] = _choose_fill(walk, item, one, other) if one != other else FILL_BOTH
            gaps, last = gaps + 1, line["gaps"][end]
        else:
            full += has_room
        has_free_end = True
    if walk.tables["keeps_order"] and has_free_end and not gaps:
        fail(board)  # this work has been derived already, as one without gaps


@inline_kernel
def _depth(cell: Row, along: int, end: int) -> float:
    """How far a cell on the edge reaches in from it; nothing, if a line lies along the edge."""
    low, high = faces_of(cell, along)
    return 0.0 if is_lined(cell, along + FAR * end) else high - low


@inline_kernel
def _choose_size(walk: Walk, item: int, side: float, room: float, last: float) -> float:
    board, most = walk.board, MAX_GAP * side
    ticks = ticks_for(min(board["canvas"][X], board["canvas"][Y]))
    size = (most - 2 / ticks) / GAP_PARTS
    for part in range(GAP_PARTS):
        low = 1 / ticks + part * size
        offer_between(board, part, most * (part + 1) / GAP_PARTS <= room, low, low + size)
        note(board, f.STEP, part, part - int(min(last / most, 2.0) * GAP_PARTS) if last else 0)
    return float(np.rint(choose_value(walk, choices.GAP_SIZE, item, GAP_PARTS, side) * ticks) / ticks)


@inline_kernel
def _choose_fill(walk: Walk, item: int, before: int, after: int) -> int:
    for fill, color in ((FILL_BOTH, NONE), (FILL_BEFORE, before), (FILL_AFTER, after)):
        offer(walk.board, fill, 1.0)
        note(walk.board, f.COLOR, fill, color)
    return choose(walk, choices.FILL, item, 3)
