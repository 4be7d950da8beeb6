"""Spanning lines: the vertical ones from left to right, and then the horizontal ones from the top down."""

import math
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import find_path, on_edge
from stijl.engine.ordered.choosing import (
    AGAIN,
    LOG_AFTER,
    LOG_BEFORE,
    MIDDLES,
    PARTS,
    choose_value,
    describe,
    note,
    on_module,
    read,
)
from stijl.engine.ordered.state import FAR, NONE, Walk, extent, fail, has_failed, log_share
from stijl.engine.ordered.steps.lines import admits, draw_line, enters_clear, on_modules
from stijl.engine.ordered.steps.positions import POSITIONS, Room, offer_parts, offer_squares
from stijl.engine.sampler import MAX_LINES
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X

TRIES = 3  # for a position that pins leave free
PITCH = 2.4  # margins that are kept free for each line to come
ONLY, FIRST, LAST, BETWEEN = range(4)

# Where the first of several lines would fall if all were uniform, by the lines to come after it.
_FIRST_OF = (1 - MIDDLES) ** np.arange(MAX_LINES)[:, None]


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


@kernel
def add_spanning_lines(walk: Walk) -> None:
    """Pinned lines that span the canvas cut it into strips, among which the added ones are shared out by size."""
    board, pinned = walk.board, walk.board["line_count"]
    for axis in range(2):
        side, due, turn, start = board["canvas"][axis], board["spanning_due"][axis], 0, 0.0
        columns = _columns(board)
        while start < side and turn < due:
            stop, space = _next_spanning(board, pinned, axis, start), 0.0
            until = _lines_before(board, pinned, axis, stop) if stop < side else due
            while turn < until:
                strip = _Strip(start, stop, until - turn - 1, space)
                position = _add_line(walk, 2 * turn + axis, axis, strip, columns, pinned + board["clear_count"] > 0)
                if has_failed(board):
                    return
                space, start, turn = position - start, position, turn + 1
            start = stop


@inline_kernel
def _add_line(walk: Walk, item: int, axis: int, strip: _Strip, columns: _Columns, is_pinned: bool) -> float:
    board, half = walk.board, walk.board["usual_width"] / 2
    if strip.last_space:
        half = board["lines"][board["line_count"] - 1]["width"] / 2
    is_first, is_last = strip.start == 0.0, strip.stop == board["canvas"][axis]
    near, far = strip.start + half * (not is_first), strip.stop - half * (not is_last)
    kept_free = strip.to_come * max(PITCH * board["margin"], 1 / board["per_module"][axis])
    low, high = on_modules(board, axis, near + board["margin"], far - board["margin"] - kept_free)

    _describe_turn(board, axis, strip, columns, is_first, is_last and not strip.to_come)
    room = Room(low, high, -math.inf if is_first else near, math.inf if is_last else far)
    offer_parts(board, axis, room, _FIRST_OF[strip.to_come])
    _note_squareness(board, axis, columns, is_first, is_last and not strip.to_come, high - low)
    for part in range(PARTS if is_pinned else 0):
        position = on_module(walk, axis, low + (high - low) * MIDDLES[part])
        board["base"][part] *= low < high and _longest_run(board, axis, position)[0] != NONE
    offer_squares(
        board, room, strip.start, math.nan if strip.to_come else strip.stop, columns.widest if axis else math.nan
    )

    for attempt in range(TRIES):
        position = choose_value(
            walk, choices.SPANNING_POSITION, item + attempt * AGAIN, POSITIONS, board["canvas"][axis]
        )
        if has_failed(board):
            break
        position = on_module(walk, axis, position)
        find_path(board, axis, position)
        first, last = _longest_run(board, axis, position) if is_pinned else (0, board["path_length"] - 1)
        if first != NONE:
            draw_line(walk, 2 * item, axis, position, first, last)
            return position
    fail(board)
    return 0.0


@inline_kernel
def _describe_turn(board: Row, axis: int, strip: _Strip, columns: _Columns, is_first: bool, is_last: bool) -> None:
    describe(board, f.AXIS, axis)
    describe(board, f.TURN, (ONLY if is_last else FIRST) if is_first else LAST if is_last else BETWEEN)
    describe(board, f.TO_COME, strip.to_come)
    describe(board, f.LEANING, board["leaning_due"][axis])
    describe(board, f.LEANING_ACROSS, board["leaning_due"][1 - axis])
    describe(board, f.LAST_SPACE, log_share(board, axis, strip.last_space) if strip.last_space else 1.0)
    describe(board, f.FIRST_COLUMN, columns.left * board["per_side"][X])


@inline_kernel
def _note_squareness(board: Row, axis: int, columns: _Columns, is_first: bool, is_last: bool, room: float) -> None:
    """A horizontal line may make squares with the vertical ones."""
    over_widest = math.log(max(room / columns.widest, 1e-5))
    over_corner = math.log(max(room / (columns.left if is_first else columns.right), 1e-5))
    for part in range(PARTS):
        before, after = LOG_BEFORE[part], LOG_AFTER[part]
        note(board, f.SQUARENESS, part, axis * (over_widest + (max(before, after) if is_last else before)))
        note(board, f.CORNER_SQUARENESS, part, axis * (over_corner + (before if is_first else after)))


@inline_kernel
def _columns(board: Row) -> _Columns:
    left = widest = right = 0.0
    for number in range(board["cell_count"]):
        cell = board["cells"][number]
        width = extent(cell, X)
        left, right = max(left, width * on_edge(cell, X)), max(right, width * on_edge(cell, X + FAR))
        widest = max(widest, width)
    return _Columns(left, widest, right)


@kernel
def _next_spanning(board: Row, pinned: int, axis: int, after: float) -> float:
    nearest = float(board["canvas"][axis])
    for number in range(pinned):
        line = board["lines"][number]
        spans = line["ends"][1] - line["ends"][0] == board["canvas"][1 - axis]
        if line["axis"] == axis and spans and after < line["position"] < nearest:
            nearest = line["position"]
    return nearest


@kernel
def _lines_before(board: Row, pinned: int, axis: int, until: float) -> int:
    """How many of the added lines go into the strips before a position."""
    low = passed = in_all = 0.0
    while low < board["canvas"][axis]:
        high, is_clear = _next_spanning(board, pinned, axis, low), False
        for number in range(board["clear_count"]):
            sides = board["clear"][number]
            is_across = sides[1 - axis + FAR] - sides[1 - axis] == board["canvas"][1 - axis]
            is_clear |= is_across and sides[axis] <= low and high <= sides[axis + FAR]
        in_all += 0.0 if is_clear else max(high - low - 4 * board["margin"], 0.0)
        low, passed = high, in_all if high <= until else passed
    count = 0
    for line in range(board["spanning_due"][axis]):
        count += int(read(board, choices.STRIP, 2 * line + axis) * in_all < passed)
    return count


@kernel
def _longest_run(board: Row, axis: int, position: float) -> tuple[int, int]:
    """The longest stretch of a path outside clear rectangles; NONE if there is none, or pins lie too near."""
    find_path(board, axis, position)
    cells, path, along = board["cells"], board["path"], 1 - axis
    best, longest, first = (NONE, NONE), 0.0, 0
    for step in range(board["path_length"]):
        cell = cells[path[step]]
        length = cell["sides"][along + FAR] - cells[path[first]]["sides"][along]
        if enters_clear(board, cell, axis, position):
            first = step + 1
        elif not admits(board, cell, axis, position):
            return NONE, NONE
        elif length > longest:
            best, longest = (first, step), length
    return best
