"""Starting a walk from a sketch's pins, which `pinning` has made into a legal work."""

from typing import NamedTuple

import numpy as np

from stijl.engine.ordered.board import FAR, NONE, Walk, add_line, add_point, begin_area
from stijl.engine.ordered.cells import add_cell, are_free, faces_of, overlap, set_side
from stijl.engine.ordered.choices import AGAIN
from stijl.engine.ordered.painting import are_under, cut_around, paint
from stijl.engine.ordered.widths import choose_width
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Row, Table, Work, work_at
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANES, true_lanes
from stijl.grammar.words import WHITE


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


@inline_kernel
def lay_pins(walk: Walk, start: Start, i: int) -> None:
    board, work = walk.board, work_at(start.works, i)
    xs, ys = work.points
    board["clear_count"] = start.clear.shape[1]
    for number in range(board["clear_count"]):
        for side in range(4):
            board["clear"][number, side] = start.clear[i, number, side]
    for axis in range(2):
        for position in work.points[axis]:
            add_point(walk, axis, position)
    for cell in start.cells[start.cell_offsets[i] : start.cell_offsets[i + 1]]:
        add_cell(walk, (cell["x0"], cell["y0"], cell["x1"], cell["y1"]), int(cell["color"]))
    for number, piece in enumerate(work.pieces):
        _lay_piece(walk, work, piece)
        line = board["lines"][number]
        line["pin"] = number if number < len(start.open_ends) else NONE
        for end in range(2):
            line["loose"][end] = line["pin"] != NONE and start.open_ends[number, end]
    for pinned in work.paints:
        area = begin_area(walk, (xs[pinned["left"]], ys[pinned["top"]], xs[pinned["right"]], ys[pinned["bottom"]]))
        area["color"], area["shade"] = pinned["color"], pinned["shade"]
        board["area_count"] += 1


@inline_kernel
def _lay_piece(walk: Walk, work: Work, piece: Row) -> None:
    board, cells, along = walk.board, walk.cells, 1 - int(piece["axis"])
    axis, width = 1 - along, piece["width"]
    position, side = work.points[axis][piece["at"]], work.canvas[axis]
    ends = work.points[along][piece["start"]], work.points[along][piece["end"]]
    if np.isnan(width):
        most = 2 * side
        for number in range(cells["count"]):
            near, far = cells["sides"][axis, number], cells["sides"][axis + FAR, number]
            if near <= position <= far and _runs_by(walk, number, along, ends):
                most = min(most, far - near - board["hair"])
        width = choose_width(walk, AGAIN + board["line_count"], axis, ends[1] - ends[0], most)
    add_line(walk, axis, position, ends, width)
    line = board["lines"][board["line_count"] - 1]
    line["gaps"][0], line["gaps"][1] = piece["start_gap"], piece["end_gap"]
    line["fills"][0], line["fills"][1] = piece["start_fill"], piece["end_fill"]
    along_edge = position == 0.0 or position == side
    inset, order = (width, 0) if along_edge else (width / 2, 1 + int(ends[1] - ends[0] < work.canvas[along]))
    for number in range(cells["count"]):
        if _runs_by(walk, number, along, ends):
            low, high = faces_of(walk, number, axis)
            if cells["sides"][axis, number] == position:
                set_side(walk, number, axis, position, max(low, position + inset), order)
            if cells["sides"][axis + FAR, number] == position:
                set_side(walk, number, axis + FAR, position, min(high, position - inset), order)


@inline_kernel
def _runs_by(walk: Walk, number: int, along: int, ends: tuple[float, float]) -> bool:
    sides = walk.cells["sides"]
    return bool(overlap(sides[along, number], sides[along + FAR, number], ends[0], ends[1]) > 0.0)


@inline_kernel
def heed_pinned_colors(walk: Walk) -> None:
    for number in range(walk.board["area_count"]):
        area = walk.board["areas"][number]
        if area["color"] != WHITE:
            cut_around(walk, area)
            paint(walk, area)
            continue
        for first in range(0, walk.cells["count"], LANES):
            for lane in true_lanes(are_free(walk, first) & are_under(walk, first, area)):
                walk.cells["kept"][first + lane] = 1
                walk.board["free"] -= 1
