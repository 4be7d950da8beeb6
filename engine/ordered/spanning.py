"""Spanning lines: the vertical ones from left to right, and then the horizontal ones from the top down."""

import math
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import (
    FAR,
    NONE,
    Walk,
    enters_clear,
    find_path,
    grade_along,
    has_failed,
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
    choose_between,
    entry,
    layered,
    offer,
    read,
)
from stijl.engine.ordered.lines import admits, draw_line
from stijl.engine.ordered.sites import PARTS, PLACES
from stijl.engine.sampler import MAX_LINES
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import HORIZONTAL, VERTICAL, X

TRIES = 3  # for a position that pins leave free

# Where the first of several lines would fall if all were uniform, by the lines to come after it.
_FIRST_OF = SHARES * (1 - MIDDLES) ** np.arange(MAX_LINES)[:, None]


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
