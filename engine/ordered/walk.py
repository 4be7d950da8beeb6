"""The ordered grammar from start to finish, and the kernels that run it over many tapes."""

import math
from typing import Any, NamedTuple

import numpy as np

from stijl.engine.ordered.board import (
    FAR,
    GRADES_PER_E,
    NONE,
    Scratch,
    Walk,
    add_area,
    add_cell,
    add_line,
    has_failed,
    is_free,
    measure,
    shared,
    sides_of,
)
from stijl.engine.ordered.choices import AGAIN, choose, put
from stijl.engine.ordered.colors import add_areas, spread_color
from stijl.engine.ordered.ends import add_gaps, cut_lines_back, settle_open_ends
from stijl.engine.ordered.leaning import add_leaning_line
from stijl.engine.ordered.outline import choose_area_counts, choose_canvas, choose_line_counts
from stijl.engine.ordered.sites import KIND
from stijl.engine.ordered.spanning import add_spanning_lines
from stijl.engine.ordered.widths import choose_usual_width, choose_width
from stijl.engine.ordered.writing import has_room, write_work
from stijl.engine.tape import Tapes
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Row, Table, Work, work_at
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, WHITE, X, Y


class Model(NamedTuple):
    shares: Floats  # [kind]
    tables: Table  # [kind, entry]
    first_slot: int


class Frames(NamedTuple):
    """What is settled for each work before its lines. `widths` is NaN where the sketch sets none."""

    kinds: Ints
    canvas: Floats
    ticks: Floats  # lengths are rounded to so many in a unit
    widths: Floats
    weights: Floats


class Allowed(NamedTuple):
    lines: Bools
    vertical: Bools
    areas: Bools


class Start(NamedTuple):
    """The legal works that a sketch's pins make. With no pins, `works` has none.

    A work's first pieces are the sketch's lines, in order. Open widths are NaN.
    """

    works: Geometry
    cells: Table
    cell_offsets: Ints
    line_counts: Ints  # [work, axis]
    spanning_counts: Ints  # [work, axis]
    area_counts: Ints  # [work, colour]
    clear: Floats  # [work, rectangle, side]
    open_ends: Bools  # [pinned line, end]
    any_segments: Bools  # [pinned line]


class Counts(NamedTuple):
    """The counts that each work was meant to have, and whether the checker has to confirm them."""

    lines: Ints
    areas: Ints
    doubtful: Bools


@inline_kernel
def _equipment(tapes: Tapes, i: int, model: Model, kind: int, scratch: Scratch, clear: Floats) -> tuple[Any, ...]:
    """A walk's fields after its state, which a kernel cannot return."""
    board = scratch.lines, scratch.cells, scratch.areas, scratch.path, clear
    return *board, model.tables[kind], scratch.odds, tapes.keys[i], tapes.written[i], model.first_slot, None


@kernel
def draw_canvases(tapes: Tapes, model: Model, scratch: Scratch, kinds: Ints, canvas: Floats) -> None:
    for i in range(len(kinds)):
        walk = Walk(scratch.states[0], *_equipment(tapes, i, model, 0, scratch, canvas[:0]))
        for kind in range(len(model.shares)):
            put(walk, kind, model.shares[kind])
        kinds[i] = choose(walk, KIND, 0, len(model.shares))
        canvas[i, X], canvas[i, Y] = choose_canvas(
            Walk(scratch.states[0], *_equipment(tapes, i, model, kinds[i], scratch, canvas[:0]))
        )


@kernel
def draw_works(
    tapes: Tapes,
    model: Model,
    frames: Frames,
    allowed: Allowed,
    start: Start,
    scratch: Scratch,
    counts: Counts,
    out: Geometry,
) -> bool:
    """Fill `out`, `counts` and the frames' weights. The answer is whether `out` had room for all."""
    for i in range(len(frames.kinds)):
        pinned = i if len(start.works.canvas) else NONE
        walk = Walk(
            scratch.states[0], *_equipment(tapes, i, model, frames.kinds[i], scratch, start.clear[max(pinned, 0)])
        )
        state = walk.state
        begin(walk, (frames.canvas[i, X], frames.canvas[i, Y]), frames.ticks[i], frames.widths[i])
        state["weight"] = frames.weights[i]
        if not has_failed(walk):
            compose(walk, allowed, start, pinned)
        if has_failed(walk):
            state["lines"] = state["areas"] = 0
        if not has_room(walk, start.works, pinned, out, i):
            return False
        write_work(walk, start.works, NONE if has_failed(walk) else pinned, out, i)
        frames.weights[i], counts.doubtful[i] = state["weight"], state["doubtful"] or pinned != NONE
        for axis in range(2):
            counts.lines[i, axis] = state["line_counts"][axis]
        for color in range(len(COLORS)):
            counts.areas[i, color] = state["area_counts"][color]
    return True


@inline_kernel
def begin(walk: Walk, canvas: tuple[float, float], ticks: float, set_width: float) -> None:
    state = walk.state
    state["weight"], state["ticks"], state["set_width"] = 1.0, ticks, set_width
    state["wideness"] = round(GRADES_PER_E * math.log(canvas[X] / canvas[Y]))
    state["lines"] = state["cells"] = state["areas"] = state["blocks"] = state["doubtful"] = 0
    for axis in range(2):
        state["canvas"][axis], state["per_side"][axis] = canvas[axis], 1 / canvas[axis]


@kernel
def compose(walk: Walk, allowed: Allowed, start: Start, pinned: int) -> None:
    """Build a work, from the start numbered `pinned` or from a bare canvas."""
    state, row = walk.state, max(pinned, 0)
    for axis in range(2):
        state["line_counts"][axis] = start.line_counts[row, axis]
    for color in range(len(COLORS)):
        state["area_counts"][color] = start.area_counts[row, color]

    choose_line_counts(walk, allowed.lines, allowed.vertical, start.spanning_counts[row])
    if has_failed(walk):
        return
    choose_usual_width(walk)
    if pinned == NONE:
        add_cell(walk, (0.0, 0.0, state["canvas"][X], state["canvas"][Y]), WHITE)
    else:
        _lay_pins(walk, start, pinned)
    add_spanning_lines(walk, pinned != NONE)
    if pinned != NONE:
        settle_open_ends(walk, start.any_segments, 0)
    for turn in range(state["leaning_due"][X] + state["leaning_due"][Y]):
        if not has_failed(walk):
            add_leaning_line(walk, turn)
    if has_failed(walk):
        return
    cut_lines_back(walk)

    state["free"], state["colored_edges"] = state["cells"], 0
    if pinned != NONE:
        _heed_pinned_colors(walk)
    choose_area_counts(walk, allowed.areas)
    if not has_failed(walk):
        add_areas(walk)
    if not has_failed(walk):
        add_gaps(walk)


@kernel
def _lay_pins(walk: Walk, start: Start, i: int) -> None:
    work = work_at(start.works, i)
    xs, ys = work.points
    for cell in start.cells[start.cell_offsets[i] : start.cell_offsets[i + 1]]:
        add_cell(walk, (cell["x0"], cell["y0"], cell["x1"], cell["y1"]), int(cell["color"]))
    for number, piece in enumerate(work.pieces):
        _lay_piece(walk, work, piece)
        line = walk.lines[number]
        line["pin"] = number if number < len(start.open_ends) else NONE
        for end in range(2):
            line["loose"][end] = line["pin"] != NONE and start.open_ends[number, end]
    for number, paint in enumerate(work.paints):
        add_area(
            walk, (xs[paint["left"]], ys[paint["top"]], xs[paint["right"]], ys[paint["bottom"]]), int(paint["color"])
        )
        walk.areas[number]["shade"] = paint["shade"]


@kernel
def _lay_piece(walk: Walk, work: Work, piece: Row) -> None:
    along = 1 - int(piece["axis"])
    axis = 1 - along
    position, side = work.points[axis][piece["at"]], work.canvas[axis]
    ends, width = (work.points[along][piece["start"]], work.points[along][piece["end"]]), piece["width"]
    reach = (position, ends[0], position, ends[1]) if axis == X else (ends[0], position, ends[1], position)
    along_edge = position == 0.0 or position == side
    if np.isnan(width):
        most = 2 * side
        for cell in walk.cells[: walk.state["cells"]]:
            if shared(cell, reach, axis) == 0.0 and shared(cell, reach, along) > 0.0:
                most = min(most, cell["sides"][axis + FAR] - cell["sides"][axis] - walk.state["hair"])
        width = choose_width(walk, AGAIN + walk.state["lines"], axis, ends[1] - ends[0], most)
    line = walk.lines[add_line(walk, axis, position, ends, width)]
    line["gaps"][0], line["gaps"][1] = piece["start_gap"], piece["end_gap"]
    line["fills"][0], line["fills"][1] = piece["start_fill"], piece["end_fill"]
    for cell in walk.cells[: walk.state["cells"]]:
        for beside in (axis, axis + FAR):
            if cell["sides"][beside] == position and shared(cell, reach, along) > 0.0:
                cell["insets"][beside] = max(cell["insets"][beside], width if along_edge else width / 2)
                cell["orders"][beside] = 0 if along_edge else 1 + int(ends[1] - ends[0] < work.canvas[along])
                measure(walk, cell, axis)


@kernel
def _heed_pinned_colors(walk: Walk) -> None:
    for area in walk.areas[: walk.state["areas"]]:
        sides = sides_of(area)
        if area["color"] != WHITE:
            spread_color(walk, sides, area["color"])
            continue
        for cell in walk.cells[: walk.state["cells"]]:
            if is_free(cell) and shared(cell, sides, X) > 0.0 and shared(cell, sides, Y) > 0.0:
                cell["kept"] = 1
                walk.state["free"] -= 1
