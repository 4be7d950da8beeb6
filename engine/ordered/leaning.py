"""Leaning lines, each of which starts in a cell and may run on across others."""

import math

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import FAR, NONE, Walk, grade_along, tidy
from stijl.engine.ordered.cells import (
    FIFTH,
    breadths,
    cell_and_axis,
    edges_on,
    exist,
    find_path,
    is_lined,
    on_edge,
    option_of,
)
from stijl.engine.ordered.choices import (
    AGAIN,
    EVEN,
    EVERY_PART,
    GRADES_AFTER,
    GRADES_BEFORE,
    KNOTS,
    MIDDLES,
    SHARES,
    choose,
    choose_between,
    choose_lane,
    offer,
    offer_lanes,
)
from stijl.engine.ordered.lines import admits, draw_line, room_in
from stijl.engine.ordered.odds import logs_of
from stijl.engine.ordered.sites import PARTS, PLACES
from stijl.engine.sampler import MAX_LINES
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANE, LANES, Lanes, load, look_up, whole
from stijl.grammar.words import HORIZONTAL, X, Y

INSIDE, NEAR_EDGE, FAR_EDGE = range(3)
TRIES = 3  # for a position that is not a near miss of a line that it would seem to carry on
_ALONG_EDGE_ODDS = 0.03
_SPANNING_ODDS = 0.003  # spanning lines have had their turn
_BY_LINES_DUE = logs_of(np.arange(MAX_LINES + 1).clip(1))
_PAST_EVERY_GRADE = 1000


@inline_kernel
def add_leaning_line(walk: Walk, turn: int) -> None:
    """Choose a cell and an axis, a position in the cell, and how far the line runs on past each end of it."""
    option = _choose_cell_to_split(walk, turn)
    if option == NONE:
        walk.board["weight"] = 0.0
        return
    number, axis = cell_and_axis(walk, option)
    position = _choose_edge(walk, turn, number, axis)
    if math.isnan(position):
        position, step = _choose_position(walk, turn, number, axis)
    else:
        step = _find_step(walk, number, axis, position)
    if step == NONE:
        walk.board["weight"] = 0.0
        return
    first = _choose_reach(walk, 2 * turn, axis, position, step, step, -1)
    last = _choose_reach(walk, 2 * turn + 1, axis, position, step, first, 1)
    draw_line(walk, 2 * turn + 1, axis, position, first, last)
    walk.board["leaning_due"][axis] -= 1


@inline_kernel
def _find_step(walk: Walk, number: int, axis: int, position: float) -> int:
    """Find a line's path, and answer with the cell's place on it; or NONE, if the cell does not admit the line."""
    if not admits(walk, number, axis, position):
        return NONE
    find_path(walk, axis, position)
    step = 0
    while step < walk.board["path_length"] - 1 and walk.board["path"][step] != number:
        step += 1
    return step


@inline_kernel
def _choose_cell_to_split(walk: Walk, turn: int) -> int:
    board, cells, largest = walk.board, walk.cells, _PAST_EVERY_GRADE
    for first in range(0, cells["count"], LANES):
        sizes = load(cells["grades"], X, first) + load(cells["grades"], Y, first)
        largest = min(largest, int(np.min(np.where(exist(walk, first), sizes, _PAST_EVERY_GRADE))))
    for axis in range(2):
        due = board["leaning_due"][axis]
        for first in range(0, cells["count"], LANES):
            are_open = exist(walk, first) & (breadths(walk, first, axis) > 2 * board["margin"]) & (due > 0)
            if board["clear_count"]:
                are_open = are_open & _have_open_parts(walk, first, axis)
            logs = _split_logs(walk, turn, first, axis, largest) if due else EVEN
            offer_lanes(walk, option_of(walk, first, axis), are_open, EVEN + _BY_LINES_DUE[due], logs)
    return choose_lane(walk, sites.LEANING_CELL, turn, option_of(walk, cells["count"], Y))


@inline_kernel
def _split_logs(walk: Walk, turn: int, first: int, axis: int, largest: int) -> Lanes:
    board, cells, table, along = walk.board, walk.cells, walk.table, 1 - axis
    breadth, length = load(cells["grades"], axis, first), load(cells["grades"], along, first)
    column, row = load(cells["middles"], X, first) >> FIFTH, load(cells["middles"], Y, first) >> FIFTH
    edges, smaller = load(cells["edges"], first), breadth + length - largest
    shape = length - breadth + (-board["wideness"] if axis == HORIZONTAL else board["wideness"])
    order_at_ends = np.maximum(load(cells["orders"], along, first), load(cells["orders"], along + FAR, first))
    order_beside = np.maximum(load(cells["orders"], axis, first), load(cells["orders"], axis + FAR, first))

    last_axis, last_length, sequel = 0, 0, 0 * LANE
    if turn:
        last = board["lines"][board["line_count"] - 1]
        last_axis = int(last["axis"])
        last_length = grade_along(walk, 1 - last_axis, last["ends"][1] - last["ends"][0])
        is_fresh = load(cells["maker"], first) == board["line_count"] - 1
        sequel = 1 + whole(is_fresh) + (is_fresh & (load(cells["sides"], last_axis, first) == last["position"]))
    return (
        look_up(table[sites.SPLIT_LENGTH], edges_on(edges, along), edges_on(edges, axis), length // 6)
        + look_up(table[sites.SPLIT_SIZE], axis, breadth >> 3, length >> 3)
        + look_up(table[sites.SPLIT_PLACE], axis, row, column)
        + look_up(table[sites.SPLIT_SEQUEL], axis, last_axis, sequel)
        + look_up(table[sites.SPLIT_SHORTER], turn, length - last_length + 24 >> 3)
        + look_up(table[sites.SPLIT_LARGEST], np.where(smaller > 0, smaller + 11 >> 3, 0), shape + 26 >> 2)
        + look_up(table[sites.SPLIT_EDGES], board["leaning_due"][X] + board["leaning_due"][Y] - 1, axis, edges)
        + look_up(table[sites.SPLIT_DEEP], axis, order_at_ends, order_beside)
    )


@inline_kernel
def _have_open_parts(walk: Walk, first: int, axis: int) -> Lanes:
    """Whether clear rectangles leave a line any part of each cell."""
    for lane in range(min(walk.cells["count"] - first, LANES)):
        low, high = room_in(walk, first + lane, axis)
        part = 0
        while part < PARTS and not admits(walk, first + lane, axis, low + (high - low) * MIDDLES[part]):
            part += 1
        walk.board["flags"][lane] = part < PARTS
    return load(walk.board["flags"], 0) != 0


@inline_kernel
def _open_parts(walk: Walk, number: int, axis: int) -> Lanes:
    low, high = room_in(walk, number, axis)
    for part in range(PARTS):
        walk.board["flags"][part] = admits(walk, number, axis, low + (high - low) * MIDDLES[part])
    return EVERY_PART & (load(walk.board["flags"], 0) != 0)


@inline_kernel
def _choose_edge(walk: Walk, turn: int, number: int, axis: int) -> float:
    """The position of a line that lies along the canvas edge, or NaN."""
    for place in range(3):
        side = axis if place == NEAR_EDGE else axis + FAR
        is_open = on_edge(walk, number, side) & (not is_lined(walk, number, side))
        base = 1.0 if place == INSIDE else _ALONG_EDGE_ODDS * is_open
        offer(walk, place, base, look_up(walk.table[sites.ALONG_EDGE_SIDE], axis, place))
    place = choose(walk, sites.ALONG_EDGE, turn, 3)
    return np.nan if place == INSIDE else 0.0 if place == NEAR_EDGE else float(walk.board["canvas"][axis])


@inline_kernel
def _choose_position(walk: Walk, turn: int, number: int, axis: int) -> tuple[float, int]:
    """Where a line crosses a cell, and what `_find_step` says of it."""
    board, table, (low, high) = walk.board, walk.table, room_in(walk, number, axis)
    near, far = on_edge(walk, number, axis), on_edge(walk, number, axis + FAR)
    size, length = grade_along(walk, axis, high - low), int(walk.cells["grades"][1 - axis, number])
    square = length + (-board["wideness"] if axis == HORIZONTAL else board["wideness"])
    before, after, scale = size + GRADES_BEFORE, size + GRADES_AFTER, board["per_side"][axis] * PLACES
    logs = (
        look_up(table[sites.LEANING_PART], axis, near + 2 * far, LANE)
        + look_up(table[sites.LEANING_PLACE], axis, whole(low * scale + (high - low) * scale * MIDDLES))
        + look_up(table[sites.LEANING_SPACE], near, length // 12, before >> 2)
        + look_up(table[sites.LEANING_SPACE], far, length // 12, after >> 2)
        + look_up(table[sites.LEANING_EDGES], axis, walk.cells["edges"][number], LANE >> 1)
        + look_up(table[sites.LEANING_SHAPE], axis, (size - square + 42) // 12, LANE >> 1)
        + look_up(table[sites.LEANING_SQUARE], length >> 3, 10 + (np.minimum(before, after) - square >> 1))
    )
    offer_lanes(walk, 0, _open_parts(walk, number, axis) if board["clear_count"] else EVERY_PART, SHARES, logs)
    position, step = np.nan, NONE
    for attempt in range(TRIES):
        position = tidy(walk, choose_between(walk, sites.LEANING_POSITION, turn + attempt * AGAIN, KNOTS, low, high))
        step = _find_step(walk, number, axis, position)
        if step != NONE and not _is_near_miss(walk, step, axis, position):
            break
    return position, step


@inline_kernel
def _is_near_miss(walk: Walk, middle: int, axis: int, position: float) -> bool:
    fits = True
    for step in (max(middle - 1, 0), min(middle + 1, walk.board["path_length"] - 1)):
        low, high = room_in(walk, walk.board["path"][step], axis)
        fits &= (step == middle) | (low <= position) & (position <= high)
    return not fits


@inline_kernel
def _choose_reach(walk: Walk, item: int, axis: int, position: float, step: int, other: int, way: int) -> int:
    """The step of the path where a line ends, going one way from `step`. Its other end is at the step `other`."""
    board, cells, table, path = walk.board, walk.cells, walk.table, walk.board["path"]
    if not (0 <= step + way < board["path_length"] and admits(walk, path[step + way], axis, position)):
        return step
    along, options = 1 - axis, 0
    ahead = along if way < 0 else along + FAR
    origin = cells["sides"][ahead ^ FAR, path[other]]
    while True:
        here = step + way * options
        inside = int(0 <= here + way < board["path_length"])
        cell, beyond = path[here], path[here + way * inside]
        length = abs(cells["sides"][ahead, cell] - origin)
        next_edge, next_grade = 1 + on_edge(walk, beyond, ahead), cells["grades"][along, beyond] // 6
        logs = (
            look_up(table[sites.REACH_CROSSED], axis, 1 - inside, options)
            + look_up(table[sites.REACH_LENGTH], options, grade_along(walk, along, length) + 5 >> 2)
            + look_up(table[sites.REACH_LAST], 1 - inside, cells["grades"][along, cell] // 6)
            + look_up(table[sites.REACH_NEXT], inside * next_edge, inside * next_grade)
        )
        offer(walk, options, (_SPANNING_ODDS if length == board["canvas"][along] else 1.0) / (1 + 3 * options), logs)
        options += 1
        if not (inside and admits(walk, beyond, axis, position)):
            return step + way * choose(walk, sites.REACH, item, options)
