"""Leaning lines, each of which starts in a cell and may run on across others."""

import math

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import (
    FAR,
    NONE,
    Walk,
    enters_clear,
    find_path,
    grade_along,
    on_edge,
    tidy,
)
from stijl.engine.ordered.choices import (
    AGAIN,
    GRADES_AFTER,
    GRADES_BEFORE,
    KNOTS,
    MIDDLES,
    SHARES,
    choose,
    choose_between,
    entry,
    layered,
    offer,
    put,
)
from stijl.engine.ordered.lines import admits, draw_line, room_in
from stijl.engine.ordered.sites import PARTS, PLACES
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import HORIZONTAL, X, Y

INSIDE, NEAR_EDGE, FAR_EDGE = range(3)
TRIES = 3  # for a position that is not a near miss of a line that it would seem to carry on
_ALONG_EDGE_ODDS = 0.03
_SPANNING_ODDS = 0.003  # spanning lines have had their turn


@kernel
def add_leaning_line(walk: Walk, turn: int) -> None:
    """Choose a cell and an axis, a position in the cell, and how far the line runs on past each end of it."""
    picked = _choose_cell_to_split(walk, turn)
    if picked == NONE:
        walk.state["weight"] = 0.0
        return
    number, axis = picked >> 1, picked & 1
    position = _choose_position(walk, turn, number, axis)
    if math.isnan(position) or not admits(walk, number, axis, position):
        walk.state["weight"] = 0.0
        return
    first = last = _step_of(walk, number)
    first = _choose_reach(walk, 2 * turn, axis, position, first, last, -1)
    last = _choose_reach(walk, 2 * turn + 1, axis, position, last, first, 1)
    draw_line(walk, 2 * turn + 1, axis, position, first, last)
    walk.state["leaning_due"][axis] -= 1


@inline_kernel
def _step_of(walk: Walk, number: int) -> int:
    step = 0
    while step < walk.state["path"] - 1 and walk.path[step] != number:
        step += 1
    return step


@kernel
def _choose_cell_to_split(walk: Walk, turn: int) -> int:
    """Options are twice the cell's number, plus the axis."""
    state, due = walk.state, walk.state["leaning_due"]
    last = walk.lines[max(state["lines"] - 1, 0)]
    last_axis = int(last["axis"])
    last_length = grade_along(walk, 1 - last_axis, last["ends"][1] - last["ends"][0]) if turn else 0
    largest = 1000
    for cell in walk.cells[: state["cells"]]:
        largest = min(largest, int(cell["grades"][X]) + int(cell["grades"][Y]))
    for number in range(state["cells"]):
        cell = walk.cells[number]
        column = int((cell["sides"][X] + cell["sides"][X + FAR]) * state["per_side"][X] * 2.5)
        row = int((cell["sides"][Y] + cell["sides"][Y + FAR]) * state["per_side"][Y] * 2.5)
        is_fresh = int(cell["maker"] == state["lines"] - 1)
        for axis in range(2):
            along = 1 - axis
            low, high = room_in(walk, cell, axis)
            if due[axis] == 0 or high <= low or (len(walk.clear) > 0 and _is_barred(walk, cell, axis)):
                put(walk, 2 * number + axis, 0.0)
                continue
            breadth, length = int(cell["grades"][axis]), int(cell["grades"][along])
            at_ends = on_edge(cell, along) + on_edge(cell, along + FAR)
            beside = on_edge(cell, axis) + on_edge(cell, axis + FAR)
            shape = length - breadth + (-state["wideness"] if axis == HORIZONTAL else state["wideness"])
            sequel = 1 + is_fresh * (1 + int(cell["sides"][last_axis] == last["position"])) if turn else 0
            entries = (
                layered(sites.SPLIT_LENGTH, at_ends, beside, length // 6),
                layered(sites.SPLIT_SIZE, axis, breadth >> 3, length >> 3),
                layered(sites.SPLIT_PLACE, axis, row, column),
                layered(sites.SPLIT_SEQUEL, axis, last_axis if turn else 0, sequel),
                entry(sites.SPLIT_SHORTER, turn, length - last_length + 24 >> 3),
                entry(
                    sites.SPLIT_LARGEST,
                    breadth + length - largest + 11 >> 3 if breadth + length > largest else 0,
                    shape + 26 >> 2,
                ),
                layered(sites.SPLIT_EDGES, min(due[X] + due[Y] - 1, 2), axis, int(cell["edges"])),
                layered(
                    sites.SPLIT_DEEP,
                    axis,
                    max(cell["orders"][along], cell["orders"][along + FAR]),
                    max(cell["orders"][axis], cell["orders"][axis + FAR]),
                ),
            )
            offer(walk, 2 * number + axis, float(due[axis]), entries)
    return choose(walk, sites.LEANING_CELL, turn, 2 * state["cells"])


@kernel
def _is_barred(walk: Walk, cell: Row, axis: int) -> bool:
    """Whether clear rectangles leave a line no part of a cell."""
    low, high = room_in(walk, cell, axis)
    for part in range(PARTS):
        position = low + (high - low) * MIDDLES[part]
        if not enters_clear(walk, axis, position, cell["sides"][1 - axis], cell["sides"][1 - axis + FAR]):
            return False
    return True


@kernel
def _choose_position(walk: Walk, turn: int, number: int, axis: int) -> float:
    """Choose where a line crosses a cell, and find its path."""
    state, cell, along = walk.state, walk.cells[number], 1 - axis
    near, far = on_edge(cell, axis), on_edge(cell, axis + FAR)
    if near or far:
        for place in range(3):
            side = axis + FAR * (place - NEAR_EDGE)
            base = 1.0 if place == INSIDE else _ALONG_EDGE_ODDS * (on_edge(cell, side) and cell["insets"][side] == 0)
            offer(walk, place, base, (entry(sites.ALONG_EDGE_SIDE, axis, place),))
        place = choose(walk, sites.ALONG_EDGE, turn, 3)
        if place != INSIDE:
            position = 0.0 if place == NEAR_EDGE else float(state["canvas"][axis])
            find_path(walk, axis, position)
            return position

    low, high = room_in(walk, cell, axis)
    size, length = grade_along(walk, axis, high - low), int(cell["grades"][along])
    square = length + (-state["wideness"] if axis == HORIZONTAL else state["wideness"])
    start, stretch = low * state["per_side"][axis] * PLACES, (high - low) * state["per_side"][axis] * PLACES
    length_class = min(length // 12, 3)

    for part in range(PARTS):
        before, after = size + GRADES_BEFORE[part], size + GRADES_AFTER[part]
        entries = (
            layered(sites.LEANING_PART, axis, near + 2 * far, part),
            entry(sites.LEANING_PLACE, axis, int(start + stretch * MIDDLES[part])),
            layered(sites.LEANING_SPACE, near, length_class, before >> 2),
            layered(sites.LEANING_SPACE, far, length_class, after >> 2),
            layered(sites.LEANING_EDGES, axis, int(cell["edges"]), part >> 1),
            layered(sites.LEANING_SHAPE, axis, (size - square + 42) // 12, part >> 1),
            entry(sites.LEANING_SQUARE, length // 8, 10 + (min(before, after) - square >> 1)),
        )
        barred = len(walk.clear) > 0 and not admits(walk, number, axis, low + (high - low) * MIDDLES[part])
        offer(walk, part, 0.0 if barred else SHARES[part], entries)
    position = np.nan
    for attempt in range(TRIES):
        position = tidy(walk, choose_between(walk, sites.LEANING_POSITION, turn + attempt * AGAIN, KNOTS, low, high))
        find_path(walk, axis, position)
        if state["path"] and not _is_near_miss(walk, number, axis, position):
            break
    return position


@kernel
def _is_near_miss(walk: Walk, number: int, axis: int, position: float) -> bool:
    middle = _step_of(walk, number)
    for step in range(max(middle - 1, 0), min(middle + 2, walk.state["path"])):
        low, high = room_in(walk, walk.cells[walk.path[step]], axis)
        if not (admits(walk, number, axis, position) if step == middle else low <= position <= high):
            return True
    return False


@kernel
def _choose_reach(walk: Walk, item: int, axis: int, position: float, step: int, other: int, way: int) -> int:
    """The step of the path where a line ends, going one way from `step`. Its other end is at the step `other`."""
    along, options = 1 - axis, 0
    ahead, behind = (along, along + FAR) if way < 0 else (along + FAR, along)
    origin = walk.cells[walk.path[other]]["sides"][behind]
    goes_on = 0 <= step + way < walk.state["path"] and admits(walk, walk.path[step + way], axis, position)
    if not goes_on:
        return step
    while True:
        here = step + way * options
        cell, at_edge = walk.cells[walk.path[here]], not 0 <= here + way < walk.state["path"]
        beyond = cell if at_edge else walk.cells[walk.path[here + way]]
        length = grade_along(walk, along, abs(cell["sides"][ahead] - origin))
        entries = (
            layered(sites.REACH_CROSSED, axis, int(at_edge), options),
            entry(sites.REACH_LENGTH, int(options > 0), length + 5 >> 2),
            entry(sites.REACH_LAST, int(at_edge), int(cell["grades"][along]) // 6),
            entry(sites.REACH_NEXT, 0, 0)
            if at_edge
            else entry(sites.REACH_NEXT, 1 + on_edge(beyond, ahead), int(beyond["grades"][along]) // 6),
        )
        spans = abs(cell["sides"][ahead] - origin) == walk.state["canvas"][along]
        offer(walk, options, (_SPANNING_ODDS if spans else 1.0) / (1 + 3 * options), entries)
        options += 1
        if at_edge or not admits(walk, walk.path[here + way], axis, position):
            return step + way * choose(walk, sites.REACH, item, options)
