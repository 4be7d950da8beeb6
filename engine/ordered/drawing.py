"""The kernels that run the walk over many tapes."""

from typing import NamedTuple

import numpy as np

from stijl.engine.ordered.choices import SLOTS
from stijl.engine.ordered.sketched.start import Start, keeps_clear
from stijl.engine.ordered.state import Walk, fail, has_failed
from stijl.engine.ordered.steps.canvas import begin, choose_canvas, choose_kind
from stijl.engine.ordered.steps.contacts import has_larger_area
from stijl.engine.ordered.walk import compose
from stijl.engine.ordered.writing import has_room, write_work
from stijl.engine.tape import Tapes, mixed
from stijl.grammar.geometry import Floats, Geometry, Ints, Row, Table
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, X, Y


class Frames(NamedTuple):
    """What a sketch settles for each work. With no sketch, the arrays are empty."""

    canvas: Floats  # [work, axis]
    modules: Floats  # [work, axis]: 0 where there is no grid
    widths: Floats  # NaN where the style chooses


class Outcome(NamedTuple):
    """Each attempt's work and weight, and the counts that it was meant to have."""

    works: Geometry
    weights: Floats
    lines: Ints
    areas: Ints


@kernel
def draw_canvases(tapes: Tapes, boards: Table, tables: Table, canvas: Floats) -> None:
    walk = Walk(boards[0], tables[0], None)
    for i in range(len(canvas)):
        load_tape(walk.board, tapes, i)
        choose_kind(walk)
        canvas[i, X], canvas[i, Y] = choose_canvas(walk)


@kernel
def draw_works(
    tapes: Tapes, boards: Table, tables: Table, frames: Frames, start: Start | None, tries: int, out: Outcome
) -> bool:
    """Fill `out`, and answer whether it had room for all. After a dead end, each further try starts afresh."""
    board = boards[0]
    walk = Walk(board, tables[0], None)
    for i in range(len(out.weights)):
        load_tape(board, tapes, i)
        for _ in range(tries):
            board["boost"] = 1.0
            choose_kind(walk)
            canvas = choose_canvas(walk)
            if len(frames.canvas):
                canvas, modules = (
                    (frames.canvas[i, X], frames.canvas[i, Y]),
                    (frames.modules[i, X], frames.modules[i, Y]),
                )
                begin(board, canvas, modules, frames.widths[i])
            else:
                begin(board, canvas, (0.0, 0.0), np.nan)
            compose(walk, start, i)
            if start is None and board["contacts"] and not has_failed(board) and has_larger_area(board):
                fail(board)
            if start is not None and not keeps_clear(board, start):
                fail(board)
            if not has_failed(board):
                break
            board["line_count"] = board["area_count"] = board["slots_written"] = 0
            board["key"] = mixed(board["key"], np.uint64(board["first_slot"] + SLOTS))
        if not has_room(board, out.works, i):
            return False
        write_work(board, out.works, i)
        out.weights[i] = board["weight"] / board["boost"]
        for axis in range(2):
            out.lines[i, axis] = board["meant_lines"][axis]
        for color in range(len(COLORS)):
            out.areas[i, color] = board["meant_areas"][color]
    return True


@inline_kernel
def load_tape(board: Row, tapes: Tapes, i: int) -> None:
    board["key"], board["slots_written"] = tapes.keys[i], min(SLOTS, tapes.written.shape[1] - board["first_slot"])
    for slot in range(board["slots_written"]):
        board["tape"][slot] = tapes.written[i, board["first_slot"] + slot]
