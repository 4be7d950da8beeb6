"""The ordered grammar from start to finish, and the kernels that run it over many tapes."""

import math
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered.board import GRADES_PER_E, NONE, Walk, has_failed
from stijl.engine.ordered.cells import add_cell
from stijl.engine.ordered.colors import add_areas
from stijl.engine.ordered.contacts import has_larger_area
from stijl.engine.ordered.ends import cut_lines_back, settle_open_ends
from stijl.engine.ordered.gaps import add_gaps
from stijl.engine.ordered.leaning import add_leaning_line
from stijl.engine.ordered.outline import choose_area_counts, choose_canvas, choose_line_counts
from stijl.engine.ordered.sites import KIND, SLOTS, STAGES
from stijl.engine.ordered.spanning import add_spanning_lines
from stijl.engine.ordered.start import Start, heed_pinned_colors, lay_pins
from stijl.engine.ordered.widths import choose_usual_width
from stijl.engine.ordered.writing import has_room, write_work
from stijl.engine.tape import Bits, Tapes, mixed, uniform
from stijl.grammar.geometry import Floats, Geometry, Ints, Row, Table
from stijl.grammar.kernel import inline_kernel, kernel, spliced_kernel
from stijl.grammar.words import COLORS, WHITE, X, Y

_CANVAS_SLOTS = STAGES["canvas"].stop


class Model(NamedTuple):
    thresholds: Floats  # the share of all the kinds before each but the first
    tables: Table  # [kind]
    first_slot: int


class Frames(NamedTuple):
    """What is settled for each work before its lines. `widths` is NaN where the sketch sets none."""

    kinds: Ints
    canvas: Floats
    widths: Floats
    weights: Floats
    tries: int  # after a dead end, each further try starts afresh, from another kind and canvas


class Counts(NamedTuple):
    """The counts that each work was meant to have."""

    lines: Ints
    areas: Ints


@kernel
def draw_canvases(tapes: Tapes, model: Model, boards: Table, cells: Table, kinds: Ints, canvas: Floats) -> None:
    for i in range(len(kinds)):
        _load_tape(boards[0], tapes, i, model.first_slot, _CANVAS_SLOTS)
        kinds[i], (canvas[i, X], canvas[i, Y]) = _choose_kind_and_canvas(model, boards[0], cells[0])


@kernel
def draw_works(
    tapes: Tapes, model: Model, frames: Frames, start: Start, boards: Table, cells: Table, counts: Counts, out: Geometry
) -> bool:
    """Fill `out`, `counts` and the frames' weights. The answer is whether `out` had room for all."""
    board = boards[0]
    for i in range(len(frames.kinds)):
        pinned = i if len(start.works.canvas) else NONE
        key, kind, canvas = tapes.keys[i], frames.kinds[i], (frames.canvas[i, X], frames.canvas[i, Y])
        _load_tape(board, tapes, i, model.first_slot, SLOTS)
        for _ in range(frames.tries):
            walk = Walk(board, cells[0], model.tables[kind], None)
            begin(walk, canvas, _ticks_for(min(canvas[X], canvas[Y])), frames.widths[i])
            board["weight"] = frames.weights[i]
            if not has_failed(walk):
                compose(walk, start, pinned)
            if not has_failed(walk):
                break
            _wipe(walk)
            key = mixed(key, np.uint64(model.first_slot + SLOTS))
            _hash_tape(board, key, model.first_slot, SLOTS)
            kind, canvas = _choose_kind_and_canvas(model, board, cells[0])
        if not has_room(board, out, i):
            return False
        write_work(board, out, i)
        frames.weights[i] = board["weight"]
        for axis in range(2):
            counts.lines[i, axis] = board["meant_lines"][axis]
        for color in range(len(COLORS)):
            counts.areas[i, color] = board["meant_areas"][color]
    return True


@inline_kernel
def _hash_tape(board: Row, key: Bits, first_slot: int, slots: int) -> None:
    """Hashing every slot in one loop is quicker than hashing the few that are read, one at a time."""
    for slot in range(slots):
        board["tape"][slot] = uniform(key, np.uint64(first_slot + slot))


@inline_kernel
def _load_tape(board: Row, tapes: Tapes, i: int, first_slot: int, slots: int) -> None:
    _hash_tape(board, tapes.keys[i], first_slot, slots)
    for slot in range(min(slots, tapes.written.shape[1] - first_slot)):
        board["tape"][slot] = tapes.written[i, first_slot + slot]


@inline_kernel
def _choose_kind_and_canvas(model: Model, board: Row, cells: Row) -> tuple[int, tuple[float, float]]:
    kind = 0
    for threshold in model.thresholds:
        kind += int(threshold < board["tape"][KIND.first])
    return kind, choose_canvas(Walk(board, cells, model.tables[kind], None))


@inline_kernel
def _ticks_for(shorter: float) -> float:
    """Lengths are rounded to so many in a unit: the power of ten that gives the shorter side at least four digits."""
    ticks = 1.0
    while 0.0 < shorter * ticks < 1000.0:
        ticks *= 10.0
    return ticks


@inline_kernel
def begin(walk: Walk, canvas: tuple[float, float], ticks: float, set_width: float) -> None:
    board = walk.board
    board["weight"], board["ticks"], board["set_width"] = 1.0, ticks, set_width
    board["wideness"] = round(GRADES_PER_E * math.log(canvas[X] / canvas[Y]))
    for axis in range(2):
        board["canvas"][axis], board["per_side"][axis] = canvas[axis], 1 / canvas[axis]
        board["points"][axis, 1] = canvas[axis]
    _wipe(walk)


@inline_kernel
def _wipe(walk: Walk) -> None:
    board = walk.board
    board["line_count"] = board["area_count"] = walk.cells["count"] = 0
    board["blocks"] = board["contacts"] = 0
    board["point_counts"][X] = board["point_counts"][Y] = 2


@spliced_kernel
def compose(walk: Walk, start: Start, pinned: int) -> None:
    """Build a work, from the start numbered `pinned` or from a bare canvas."""
    board, row = walk.board, max(pinned, 0)
    for axis in range(2):
        board["meant_lines"][axis] = start.line_counts[row, axis]
    for color in range(len(COLORS)):
        board["meant_areas"][color] = start.area_counts[row, color]

    choose_line_counts(walk, start.spanning_counts[row])
    if has_failed(walk):
        return
    choose_usual_width(walk)
    if pinned == NONE:
        add_cell(walk, (0.0, 0.0, board["canvas"][X], board["canvas"][Y]), WHITE)
    else:
        lay_pins(walk, start, pinned)
    add_spanning_lines(walk, pinned != NONE)
    if pinned != NONE:
        settle_open_ends(walk, start.any_segments)
    for turn in range(board["leaning_due"][X] + board["leaning_due"][Y]):
        if not has_failed(walk):
            add_leaning_line(walk, turn)
    if has_failed(walk):
        return
    cut_lines_back(walk)

    board["free"], board["colored_edges"] = walk.cells["count"], 0
    if pinned != NONE:
        heed_pinned_colors(walk)
    choose_area_counts(walk)
    if not has_failed(walk):
        add_areas(walk)
    if not has_failed(walk):
        add_gaps(walk)
    if board["contacts"] and pinned == NONE and has_larger_area(walk):
        board["weight"] = 0.0
