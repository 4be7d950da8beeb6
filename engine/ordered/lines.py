"""Adding lines: those that span the canvas, from left to right and top to bottom, and then those that lean."""

import math
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import (
    FAR,
    NONE,
    Walk,
    add_line,
    enters_clear,
    faces_of,
    find_path,
    grade_along,
    has_failed,
    measure,
    on_edge,
    split,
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
    read,
)
from stijl.engine.ordered.sites import PARTS, PLACES
from stijl.engine.ordered.widths import choose_width
from stijl.engine.sampler import MAX_LINES
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import HORIZONTAL, VERTICAL, X, Y

INSIDE, NEAR_EDGE, FAR_EDGE = range(3)
TRIES = 3  # for a position that is not a near miss of a line that it would seem to carry on

# Where the first of several lines would fall if all were uniform, by the lines to come after it.
_FIRST_OF = SHARES * (1 - MIDDLES) ** np.arange(MAX_LINES)[:, None]
_ALONG_EDGE_ODDS = 0.03


@inline_kernel
def room_in(walk: Walk, cell: Row, axis: int) -> tuple[float, float]:
    """The positions that a line through a cell can have."""
    low, high = faces_of(cell, axis)
    return low + walk.state["margin"], high - walk.state["margin"]


@kernel
def admits(walk: Walk, number: int, axis: int, position: float) -> bool:
    """Whether a line can pass through a cell on its path."""
    cell, along = walk.cells[number], 1 - axis
    low, high = room_in(walk, cell, axis)
    if position == 0.0 or position == walk.state["canvas"][axis]:
        return bool(cell["insets"][axis if position == 0.0 else axis + FAR] == 0.0 and low < high)
    slack = 0.6 / walk.state["ticks"]  # for rounding
    if not low - slack <= position <= high + slack:
        return False
    return len(walk.clear) == 0 or not enters_clear(
        walk, axis, position, cell["sides"][along], cell["sides"][along + FAR]
    )


@kernel
def draw_line(walk: Walk, item: int, axis: int, position: float, first: int, last: int) -> None:
    """Add a line through the cells on the path from `first` to `last`."""
    state, along = walk.state, 1 - axis
    start_cell, end_cell = walk.cells[walk.path[first]], walk.cells[walk.path[last]]
    ends = start_cell["sides"][along], end_cell["sides"][along + FAR]
    order = 1 + max(int(start_cell["orders"][along]), int(end_cell["orders"][along + FAR]))
    along_edge, most = position == 0.0 or position == state["canvas"][axis], np.inf
    for step in range(max(first - 1, 0), min(last + 2, state["path"])):
        cell = walk.cells[walk.path[step]]
        low, high = faces_of(cell, axis)
        if first <= step <= last:
            most = min(most, high - low if along_edge else 2 * min(position - low, high - position))
        elif (cell["insets"][axis if position == 0.0 else axis + FAR] > 0.0) if along_edge else (low >= position):
            state["doubtful"] = 1  # it may carry on another line
    width = choose_width(walk, item, axis, ends[1] - ends[0], most - state["hair"])
    state["doubtful"] |= width >= most
    add_line(walk, axis, position, ends, width)
    for step in range(first, last + 1):
        if along_edge:
            cell = walk.cells[walk.path[step]]
            cell["insets"][axis if position == 0.0 else axis + FAR] = width
            measure(walk, cell, axis)
        else:
            split(walk, walk.path[step], axis, position, width / 2, order)


class _Strip(NamedTuple):
    """Where a spanning line is to go: after `start`, with `to_come` more lines before `stop`."""

    start: float
    stop: float
    to_come: int
    last_space: float


@kernel
def add_spanning_lines(walk: Walk, is_pinned: bool) -> None:
    """Pinned lines that span the canvas cut it into strips, among which the added ones are shared out by size."""
    state, pinned_lines = walk.state, int(walk.state["lines"])
    for axis in range(2):
        side, due, turn, start = state["canvas"][axis], int(state["spanning_due"][axis]), 0, 0.0
        while start < side and turn < due:
            stop, until, space = _next_spanning(walk, pinned_lines, axis, start), due, 0.0
            if stop < side:
                passed, whole = (
                    _open_strips(walk, pinned_lines, axis, stop),
                    _open_strips(walk, pinned_lines, axis, side),
                )
                for line in range(due):
                    until -= int(read(walk, sites.STRIP, 2 * line + axis) * whole >= passed)
            while turn < until:
                strip = _Strip(start, stop, until - turn - 1, space)
                position = _add_spanning_line(walk, 2 * turn + axis, axis, strip, is_pinned)
                if has_failed(walk):
                    return
                space, start, turn = position - start, position, turn + 1
            start = stop


@kernel
def _next_spanning(walk: Walk, pinned_lines: int, axis: int, after: float) -> float:
    nearest = float(walk.state["canvas"][axis])
    for line in walk.lines[:pinned_lines]:
        spans = line["ends"][1] - line["ends"][0] == walk.state["canvas"][1 - axis]
        if line["axis"] == axis and spans and after < line["position"] < nearest:
            nearest = line["position"]
    return nearest


@kernel
def _open_strips(walk: Walk, pinned_lines: int, axis: int, until: float) -> float:
    """The room for lines in the strips before a position."""
    low, room = 0.0, 0.0
    while low < until:
        high = _next_spanning(walk, pinned_lines, axis, low)
        barred = False
        for number in range(len(walk.clear)):
            sides = walk.clear[number]
            across = sides[1 - axis + FAR] - sides[1 - axis] == walk.state["canvas"][1 - axis]
            barred |= across and sides[axis] <= low and high <= sides[axis + FAR]
        room += 0.0 if barred else max(high - low - 4 * walk.state["margin"], 0.0)
        low = high
    return room


@kernel
def _add_spanning_line(walk: Walk, item: int, axis: int, strip: _Strip, is_pinned: bool) -> float:
    state, half = walk.state, walk.state["usual_width"] / 2
    if strip.last_space:
        half = walk.lines[state["lines"] - 1]["width"] / 2
    low = strip.start + state["margin"] + (half if strip.start else 0.0)
    high = strip.stop - state["margin"] - (half if strip.stop < state["canvas"][axis] else 0.0)
    high -= strip.to_come * 2.4 * state["margin"]
    if low < high:
        _offer_spanning_positions(walk, axis, strip, (low, high), is_pinned)
        for attempt in range(TRIES):
            position = choose_between(walk, sites.SPANNING_POSITION, item + attempt * AGAIN, KNOTS, low, high)
            if math.isnan(position):
                break
            position = tidy(walk, position)
            first, last = _longest_run(walk, axis, position) if is_pinned else _whole_path(walk, axis, position)
            if first != NONE:
                draw_line(walk, 2 * item, axis, position, first, last)
                return position
    state["weight"] = 0.0
    return 0.0


@inline_kernel
def _offer_spanning_positions(walk: Walk, axis: int, strip: _Strip, room: tuple[float, float], is_pinned: bool) -> None:
    """A horizontal line also heeds the vertical ones, with which it may make squares."""
    state, (low, high) = walk.state, room
    is_first, is_last = strip.start == 0.0, strip.to_come == 0 and strip.stop == state["canvas"][axis]
    size, role = grade_along(walk, axis, high - low), 2 * int(not is_first) + int(not is_last)
    rhythm = 1 + min(grade_along(walk, axis, strip.last_space) // 14, 3) if strip.last_space else 0
    start, stretch = low * state["per_side"][axis] * PLACES, (high - low) * state["per_side"][axis] * PLACES
    left, widest, right = _columns(walk) if axis == HORIZONTAL else (0.0, 0.0, 0.0)
    column, square = int(left * state["per_side"][X] * 8), grade_along(walk, X, widest) - state["wideness"]
    corner = grade_along(walk, X, left if is_first else right) - state["wideness"]
    for part in range(PARTS):
        before, after = size + GRADES_BEFORE[part], size + GRADES_AFTER[part]
        place, base = int(start + stretch * MIDDLES[part]), _FIRST_OF[strip.to_come, part]
        if is_pinned and _longest_run(walk, axis, tidy(walk, low + (high - low) * MIDDLES[part]))[0] == NONE:
            base = 0.0
        entries = (
            layered(sites.SPANNING_PLACE, role, axis, place),
            layered(sites.SPANNING_SPACE, int(is_first), axis, before >> 2),
            entry(sites.SPANNING_RHYTHM, rhythm, before >> 3),
            layered(sites.SPANNING_LEANERS, axis, state["leaning_due"][1 - axis], place >> 1),
        )
        if axis == VERTICAL:
            offer(walk, part, base, entries)
            continue
        with_verticals = (
            entry(
                sites.SPANNING_SQUARE, int(is_last), 10 + ((min(before, after) if is_last else before) - square >> 1)
            ),
            entry(sites.SPANNING_CORNER, role, 10 + ((before if is_first else after) - corner >> 1)),
            layered(sites.SPANNING_CROSS, min(role, 2), column, place >> 1),
        )
        offer(walk, part, base, entries + with_verticals)


@inline_kernel
def _columns(walk: Walk) -> tuple[float, float, float]:
    """The widths of the widest cell on the left edge, anywhere, and on the right edge."""
    left = widest = right = 0.0
    for cell in walk.cells[: walk.state["cells"]]:
        width = cell["sides"][X + FAR] - cell["sides"][X]
        left, right = max(left, width * on_edge(cell, X)), max(right, width * on_edge(cell, X + FAR))
        widest = max(widest, width)
    return left, widest, right


@inline_kernel
def _whole_path(walk: Walk, axis: int, position: float) -> tuple[int, int]:
    find_path(walk, axis, position)
    return 0, int(walk.state["path"]) - 1


@kernel
def _longest_run(walk: Walk, axis: int, position: float) -> tuple[int, int]:
    """The longest stretch of a path outside clear rectangles; NONE if there is none, or pins lie too near."""
    find_path(walk, axis, position)
    along, best, longest, first = 1 - axis, (NONE, NONE), 0.0, 0
    for step in range(walk.state["path"]):
        sides = walk.cells[walk.path[step]]["sides"]
        length = sides[along + FAR] - walk.cells[walk.path[first]]["sides"][along]
        if enters_clear(walk, axis, position, sides[along], sides[along + FAR]):
            first = step + 1
        elif not admits(walk, walk.path[step], axis, position):
            return NONE, NONE
        elif length > longest:
            best, longest = (first, step), length
    return best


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
        offer(walk, options, 1.0 / (1 + 3 * options), entries)
        options += 1
        if at_edge or not admits(walk, walk.path[here + way], axis, position):
            return step + way * choose(walk, sites.REACH, item, options)
