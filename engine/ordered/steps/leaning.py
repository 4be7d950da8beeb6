"""Leaning lines. Each picks a cell and a direction, a position in the cell, and how far to run on across others.

In order, it starts in the cell at that end of it which leans on the later line.
"""

import math

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import edges_on, find_path, is_lined, on_edge
from stijl.engine.ordered.choosing import (
    LOG_AFTER,
    LOG_BEFORE,
    MIDDLES,
    PARTS,
    bar,
    choose,
    choose_listed,
    choose_value,
    describe,
    list_option,
    note,
    offer,
    on_module,
    squeezed,
)
from stijl.engine.ordered.order import line_precedes
from stijl.engine.ordered.state import FAR, Walk, extent, has_failed, log_share, middle, overlap, shared
from stijl.engine.ordered.steps.lines import admits, clearance_in, draw_line, on_modules, room_in
from stijl.engine.ordered.steps.lozenges import room_in_view, shows
from stijl.engine.ordered.steps.options import FAR_EDGE, INSIDE, NEAR_EDGE
from stijl.engine.ordered.steps.positions import POSITIONS, Room, offer_parts, offer_squares
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y

JOG_ODDS = 0.02  # of a position that just misses a line which it would seem to carry on
NEVER = 1e-9
_EVEN = np.ones(PARTS)


@kernel
def add_leaning_line(walk: Walk, turn: int) -> None:
    board = walk.board
    describe(board, f.DONE, turn)
    describe(board, f.TO_COME, board["leaning_due"][X] + board["leaning_due"][Y] - 1)
    axis, number = divmod(_choose_cell(walk, turn), board["cell_count"])
    if has_failed(board):
        return
    cell = board["cells"][number]
    position = _choose_position(walk, turn, cell, axis)
    if has_failed(board):
        return
    find_path(board, axis, position)
    seed = 0
    while seed < board["path_length"] - 1 and board["path"][seed] != number:
        seed += 1
    first = _choose_reach(walk, 2 * turn, axis, position, seed, seed, -1)
    last = _choose_reach(walk, 2 * turn + 1, axis, position, seed, first, 1)
    draw_line(walk, 2 * turn + 1, axis, position, first, last)
    board["leaning_due"][axis] -= 1


@inline_kernel
def _is_in_turn(board: Row, support: int, axis: int, position: float, start: float, end: float) -> bool:
    """Whether a line comes after all that were drawn since the line which it leans on."""
    for number in range(max(support + 1, board["first_leaning"]), board["line_count"]):
        if not line_precedes(board["lines"][number], axis, position, start, end):
            return False
    return True


@kernel
def _choose_cell(walk: Walk, turn: int) -> int:
    """A label counts the cells once for a vertical line, and then again for a horizontal one."""
    board, cells, count = walk.board, walk.board["cells"], walk.board["cell_count"]
    largest, last = -math.inf, board["lines"][max(board["line_count"] - 1, 0)]
    for number in range(count):
        largest = max(largest, cells[number]["log_sides"][X] + cells[number]["log_sides"][Y])
    last_axis = last["axis"] if turn else X
    last_length = log_share(board, 1 - last_axis, last["ends"][1] - last["ends"][0]) if turn else 0.0
    describe(board, f.LAST_AXIS, last_axis)

    for axis in range(2):
        along, due = 1 - axis, board["leaning_due"][axis]
        for number in range(count if due else 0):
            cell = cells[number]
            openness = _openness(walk, cell, axis)
            if not openness:
                continue
            option = list_option(board, axis * count + number, due * openness)
            note_cut_cell(board, option, cell, axis)
            is_fresh = cell["maker"] == board["line_count"] - 1
            sequel = 1 + int(is_fresh) + int(is_fresh and cell["sides"][last_axis] == last["position"])
            note(board, f.SHAPE, option, _shape(board, cell, axis))
            note(board, f.MIDDLE_X, option, middle(board, cell, X))
            note(board, f.MIDDLE_Y, option, middle(board, cell, Y))
            note(board, f.ORDER_AT_ENDS, option, max(cell["orders"][along], cell["orders"][along + FAR]))
            note(board, f.ORDER_BESIDE, option, max(cell["orders"][axis], cell["orders"][axis + FAR]))
            note(board, f.OF_LARGEST, option, cell["log_sides"][X] + cell["log_sides"][Y] - largest)
            note(board, f.OF_LAST, option, cell["log_sides"][along] - last_length)
            center = (cell["faces"][axis] + cell["faces"][axis + FAR]) / 2
            note(board, f.CLEARANCE, option, clearance_in(cell, axis, center, center) / board["usual_width"] - 0.5)
            note(board, f.SEQUEL, option, sequel if turn else 0)
    return choose_listed(walk, choices.LEANING_CELL, turn)


@inline_kernel
def note_cut_cell(board: Row, option: int, cell: Row, axis: int) -> None:
    """The features of a cell that a line or a seam would cut on this axis."""
    note(board, f.AXIS, option, axis)
    note(board, f.BREADTH, option, cell["log_sides"][axis])
    note(board, f.LENGTH, option, cell["log_sides"][1 - axis])
    note(board, f.EDGES, option, cell["edges"])
    note(board, f.EDGES_AT_ENDS, option, edges_on(cell, 1 - axis))
    note(board, f.EDGES_BESIDE, option, edges_on(cell, axis))


@inline_kernel
def _shape(board: Row, cell: Row, axis: int) -> float:
    return float(cell["log_sides"][1 - axis] - cell["log_sides"][axis] + (2 * axis - 1) * board["log_aspect"])


@inline_kernel
def _openness(walk: Walk, cell: Row, axis: int) -> float:
    """The share of a cell's room in which a line may start."""
    board, along = walk.board, 1 - axis
    if walk.tables["keeps_order"]:
        support = max(cell["lines"][along], cell["lines"][along + FAR])
        start, end, position = cell["sides"][along], cell["sides"][along + FAR], cell["faces"][axis]
        if edges_on(cell, along) == 2 or not _is_in_turn(board, support, axis, position, start, end):
            return 0.0
    low, high = _room(board, cell, axis)
    if not (low < high and board["clear_count"]):
        return 1.0 if low < high else 0.0
    _bar_clear(board, cell, axis)
    share, board["barred_count"] = (squeezed(board, high) - squeezed(board, low)) / (high - low), 0
    return share if share > 1e-6 else 0.0


@inline_kernel
def _room(board: Row, cell: Row, axis: int) -> tuple[float, float]:
    low, high = room_in(board, cell, axis)
    if board["lozenge"]:
        low, high = room_in_view(board, cell, axis, low, high)
    return on_modules(board, axis, low, high)


@kernel
def _bar_between(board: Row, axis: int, low: float, high: float) -> None:
    low, high = on_modules(board, axis, low, high)
    if low < high:
        slack = 0.002 / board["per_module"][axis]
        bar(board, low - slack, high + slack)


@kernel
def _bar_clear(board: Row, cell: Row, axis: int) -> None:
    along = 1 - axis
    for number in range(board["clear_count"]):
        sides, board["barred_odds"] = board["clear"][number], NEVER
        if overlap(sides[along], sides[along + FAR], cell["sides"][along], cell["sides"][along + FAR]) > 0.0:
            _bar_between(board, axis, sides[axis] - board["margin"], sides[axis + FAR] + board["margin"])


@kernel
def _bar_jogs(walk: Walk, cell: Row, axis: int) -> None:
    """Bar the positions beside each line that ends on this cell's ends from outside."""
    board, along = walk.board, 1 - axis
    reach, board["barred_odds"] = board["margin"] + walk.tables["jog"] * board["usual_width"], JOG_ODDS
    for number in range(board["line_count"]):
        line = board["lines"][number]
        meets = (line["ends"][0] == cell["sides"][along + FAR]) | (line["ends"][1] == cell["sides"][along])
        if meets & (line["axis"] == axis) & (cell["sides"][axis] < line["position"] < cell["sides"][axis + FAR]):
            half = line["width"] / 2 + reach
            _bar_between(board, axis, line["position"] - half, line["position"] + half)


@kernel
def _choose_position(walk: Walk, turn: int, cell: Row, axis: int) -> float:
    """A line lies inside its cell, or rarely along the canvas edge."""
    board, along, side = walk.board, 1 - axis, walk.board["canvas"][axis]
    describe(board, f.AXIS, axis)
    describe(board, f.LEANING, board["leaning_due"][axis] - 1)
    describe(board, f.EDGES, cell["edges"])
    describe(board, f.EDGE_SIDES, on_edge(cell, axis) + 2 * on_edge(cell, axis + FAR))
    describe(board, f.BREADTH, cell["log_sides"][axis])
    describe(board, f.LENGTH, cell["log_sides"][along])
    describe(board, f.SHAPE, _shape(board, cell, axis))
    offer(board, INSIDE, 1.0)
    offer(board, NEAR_EDGE, on_edge(cell, axis) == 1 and admits(board, cell, axis, 0.0))
    offer(board, FAR_EDGE, on_edge(cell, axis + FAR) == 1 and admits(board, cell, axis, side))
    place = choose(walk, choices.ALONG_EDGE, turn, 3)
    if place != INSIDE:
        return 0.0 if place == NEAR_EDGE else float(side)

    low, high = _room(board, cell, axis)
    before = cell["faces"][axis] if is_lined(cell, axis) else -math.inf
    room = Room(low, high, before, cell["faces"][axis + FAR] if is_lined(cell, axis + FAR) else math.inf)
    over_length = log_share(board, axis, high - low) - cell["log_sides"][axis] - _shape(board, cell, axis)
    describe(board, f.ROOM, over_length)
    offer_parts(board, axis, room, _EVEN)
    for part in range(PARTS):
        note(board, f.SQUARENESS, part, over_length + max(LOG_BEFORE[part], LOG_AFTER[part]))
    _note_nearest(board, axis, low, high)
    offer_squares(board, room, cell["sides"][axis], cell["sides"][axis + FAR], extent(cell, along))
    _bar_jogs(walk, cell, axis)
    _bar_clear(board, cell, axis)
    return on_module(walk, axis, choose_value(walk, choices.LEANING_POSITION, turn, POSITIONS, side))


@inline_kernel
def _note_nearest(board: Row, axis: int, low: float, high: float) -> None:
    nearest = board["odds"]
    for part in range(PARTS):
        nearest[part] = board["canvas"][axis]
    for number in range(board["line_count"]):
        line = board["lines"][number]
        for part in range(PARTS if line["axis"] == axis else 0):
            nearest[part] = min(nearest[part], abs(low + (high - low) * MIDDLES[part] - line["position"]))
    for part in range(PARTS):
        note(board, f.NEAREST, part, nearest[part] * board["per_side"][axis])


@kernel
def _choose_reach(walk: Walk, item: int, axis: int, position: float, seed: int, other: int, way: int) -> int:
    """The step of the path where a line ends, going one way from `seed`. Its other end is at the step `other`."""
    board, cells, path, along = walk.board, walk.board["cells"], walk.board["path"], 1 - axis
    options = board["path_length"] - seed if way > 0 else seed + 1
    if options == 1:
        return seed
    ahead, behind = (along + FAR, along) if way > 0 else (along, along + FAR)
    origin, support = cells[path[other]]["sides"][behind], cells[path[other]]["lines"][behind]
    is_open, clearance = True, math.inf
    for crossed in range(options):
        is_inside = crossed < options - 1
        cell, beyond = cells[path[seed + way * crossed]], cells[path[seed + way * (crossed + is_inside)]]
        start, end = min(origin, cell["sides"][ahead]), max(origin, cell["sides"][ahead])
        spans = end - start == board["canvas"][along] and 0.0 < position < board["canvas"][axis]
        is_open = is_open and (crossed == 0 or admits(board, cell, axis, position))
        in_order = crossed == 0 or not walk.tables["keeps_order"]
        if is_open and not in_order and other == seed and not spans and cell["lines"][ahead] < support + (way > 0):
            in_order = _is_in_turn(board, support, axis, position, start, end)
        if board["lozenge"] and is_inside:
            in_order = in_order and shows(board, axis, position, cell["sides"][ahead])
        offer(board, crossed, is_open and in_order)
        if is_open and in_order:
            clearance = min(clearance, clearance_in(cell, axis, position, position))
            offset = min(position - beyond["sides"][axis], beyond["sides"][axis + FAR] - position)
            is_jog = offset < 1.6 * board["usual_width"] and shared(cell, beyond, axis) < extent(cell, axis)
            note(board, f.LENGTH, crossed, log_share(board, along, end - start))
            note(board, f.AHEAD, crossed, 1 + on_edge(beyond, ahead) if is_inside else 0)
            note(board, f.LAST_CELL, crossed, cell["log_sides"][along])
            note(board, f.NEXT_CELL, crossed, beyond["log_sides"][along] * is_inside)
            note(board, f.SPANS, crossed, end - start == board["canvas"][along])
            note(board, f.CLEARANCE, crossed, clearance / board["usual_width"] - 0.5)
            note(board, f.JOG, crossed, int(is_jog))
    return seed + way * choose(walk, choices.REACH, item, options)
