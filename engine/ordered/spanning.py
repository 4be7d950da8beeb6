"""Spanning lines: the vertical ones from left to right, and then the horizontal ones from the top down."""

import math
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import FAR, NONE, Walk, enters_clear, grade_along, has_failed, tidy
from stijl.engine.ordered.cells import find_path, on_edge
from stijl.engine.ordered.choices import (
    AGAIN,
    EVERY_PART,
    GRADES_AFTER,
    GRADES_BEFORE,
    KNOTS,
    MIDDLES,
    SHARES,
    choose_between,
    offer_lanes,
    read,
)
from stijl.engine.ordered.lines import admits, draw_line
from stijl.engine.ordered.odds import logs_of
from stijl.engine.ordered.sites import PARTS, PLACES
from stijl.engine.sampler import MAX_LINES
from stijl.grammar.kernel import inline_kernel, spliced_kernel
from stijl.grammar.lanes import Lanes, load, look_up, whole
from stijl.grammar.words import HORIZONTAL, X

TRIES = 3  # for a position that pins leave free

# Where the first of several lines would fall if all were uniform, by the lines to come after it.
_FIRST_OF = np.array(SHARES + logs_of((1 - MIDDLES) ** np.arange(MAX_LINES)[:, None]))


class _Strip(NamedTuple):
    """Where a spanning line is to go: after `start`, with `to_come` more lines before `stop`."""

    start: float
    stop: float
    to_come: int
    last_space: float


class _Columns(NamedTuple):
    """The widths of the widest cell on the left edge, anywhere, and on the right edge."""

    left: float
    widest: float
    right: float


@inline_kernel
def add_spanning_lines(walk: Walk, is_pinned: bool) -> None:
    """Pinned lines that span the canvas cut it into strips, among which the added ones are shared out by size."""
    board, pinned_lines = walk.board, int(walk.board["line_count"])
    for axis in range(2):
        side, due, turn, start = board["canvas"][axis], int(board["spanning_due"][axis]), 0, 0.0
        columns = _columns(walk)
        while start < side and turn < due:
            stop, until, space = _next_spanning(walk, pinned_lines, axis, start), due, 0.0
            if stop < side:
                passed = _open_strips(walk, pinned_lines, axis, stop)
                in_all = _open_strips(walk, pinned_lines, axis, side)
                for line in range(due):
                    until -= int(read(walk, sites.STRIP, 2 * line + axis) * in_all >= passed)
            while turn < until:
                strip = _Strip(start, stop, until - turn - 1, space)
                position = _add_spanning_line(walk, 2 * turn + axis, axis, strip, columns, is_pinned)
                if has_failed(walk):
                    return
                space, start, turn = position - start, position, turn + 1
            start = stop


@inline_kernel
def _columns(walk: Walk) -> _Columns:
    left = widest = right = 0.0
    for number in range(walk.cells["count"]):
        width = walk.cells["sides"][X + FAR, number] - walk.cells["sides"][X, number]
        left, right = max(left, width * on_edge(walk, number, X)), max(right, width * on_edge(walk, number, X + FAR))
        widest = max(widest, width)
    return _Columns(left, widest, right)


@inline_kernel
def _next_spanning(walk: Walk, pinned_lines: int, axis: int, after: float) -> float:
    nearest = float(walk.board["canvas"][axis])
    for number in range(pinned_lines):
        line = walk.board["lines"][number]
        spans = line["ends"][1] - line["ends"][0] == walk.board["canvas"][1 - axis]
        if line["axis"] == axis and spans and after < line["position"] < nearest:
            nearest = line["position"]
    return nearest


@inline_kernel
def _open_strips(walk: Walk, pinned_lines: int, axis: int, until: float) -> float:
    """The room for lines in the strips before a position."""
    board, low, room = walk.board, 0.0, 0.0
    while low < until:
        high = _next_spanning(walk, pinned_lines, axis, low)
        barred = False
        for number in range(board["clear_count"]):
            sides = board["clear"][number]
            across = sides[1 - axis + FAR] - sides[1 - axis] == board["canvas"][1 - axis]
            barred |= across and sides[axis] <= low and high <= sides[axis + FAR]
        room += 0.0 if barred else max(high - low - 4 * board["margin"], 0.0)
        low = high
    return room


@spliced_kernel
def _add_spanning_line(walk: Walk, item: int, axis: int, strip: _Strip, columns: _Columns, is_pinned: bool) -> float:
    board, half = walk.board, walk.board["usual_width"] / 2
    if strip.last_space:
        half = board["lines"][board["line_count"] - 1]["width"] / 2
    low = strip.start + board["margin"] + (half if strip.start else 0.0)
    high = strip.stop - board["margin"] - (half if strip.stop < board["canvas"][axis] else 0.0)
    high -= strip.to_come * 2.4 * board["margin"]
    if low < high:
        are_open = _open_parts(walk, axis, low, high) if is_pinned else EVERY_PART
        offer_lanes(walk, 0, are_open, load(_FIRST_OF, strip.to_come, 0), _logs(walk, axis, strip, columns, low, high))
        for attempt in range(TRIES):
            position = choose_between(walk, sites.SPANNING_POSITION, item + attempt * AGAIN, KNOTS, low, high)
            if math.isnan(position):
                break
            position = tidy(walk, position)
            first, last = _longest_run(walk, axis, position) if is_pinned else _whole_path(walk, axis, position)
            if first != NONE:
                draw_line(walk, 2 * item, axis, position, first, last)
                return position
    board["weight"] = 0.0
    return 0.0


@inline_kernel
def _logs(walk: Walk, axis: int, strip: _Strip, columns: _Columns, low: float, high: float) -> Lanes:
    """Of each part of the room. A horizontal line also heeds the vertical ones, with which it may make squares."""
    board, table = walk.board, walk.table
    is_first, is_last = int(strip.start == 0.0), int(strip.to_come == 0 and strip.stop == board["canvas"][axis])
    size, role = grade_along(walk, axis, high - low), 3 - 2 * is_first - is_last
    rhythm = 1 + grade_along(walk, axis, strip.last_space) // 14 if strip.last_space else 0
    before, after, scale = size + GRADES_BEFORE, size + GRADES_AFTER, board["per_side"][axis] * PLACES
    place = whole(low * scale + (high - low) * scale * MIDDLES)
    logs = (
        look_up(table[sites.SPANNING_PLACE], role, axis, place)
        + look_up(table[sites.SPANNING_SPACE], is_first, axis, before >> 2)
        + look_up(table[sites.SPANNING_RHYTHM], rhythm, before >> 3)
        + look_up(table[sites.SPANNING_LEANERS], axis, board["leaning_due"][1 - axis], place >> 1)
    )
    if axis != HORIZONTAL:
        return logs
    square = grade_along(walk, X, columns.widest) - board["wideness"]
    corner = grade_along(walk, X, columns.left if is_first else columns.right) - board["wideness"]
    largest = np.minimum(before, after) if is_last else before
    return (
        logs
        + look_up(table[sites.SPANNING_SQUARE], is_last, 10 + (largest - square >> 1))
        + look_up(table[sites.SPANNING_CORNER], role, 10 + ((before if is_first else after) - corner >> 1))
        + look_up(table[sites.SPANNING_CROSS], role, int(columns.left * board["per_side"][X] * 8), place >> 1)
    )


@inline_kernel
def _open_parts(walk: Walk, axis: int, low: float, high: float) -> Lanes:
    for part in range(PARTS):
        position = tidy(walk, low + (high - low) * MIDDLES[part])
        walk.board["flags"][part] = _longest_run(walk, axis, position)[0] != NONE
    return EVERY_PART & (load(walk.board["flags"], 0) != 0)


@inline_kernel
def _whole_path(walk: Walk, axis: int, position: float) -> tuple[int, int]:
    find_path(walk, axis, position)
    return 0, int(walk.board["path_length"]) - 1


@inline_kernel
def _longest_run(walk: Walk, axis: int, position: float) -> tuple[int, int]:
    """The longest stretch of a path outside clear rectangles; NONE if there is none, or pins lie too near."""
    find_path(walk, axis, position)
    sides, path, along = walk.cells["sides"], walk.board["path"], 1 - axis
    best, longest, first = (NONE, NONE), 0.0, 0
    for step in range(walk.board["path_length"]):
        length = sides[along + FAR, path[step]] - sides[along, path[first]]
        if enters_clear(walk, axis, position, sides[along, path[step]], sides[along + FAR, path[step]]):
            first = step + 1
        elif not admits(walk, path[step], axis, position):
            return NONE, NONE
        elif length > longest:
            best, longest = (first, step), length
    return best
