"""Starting a walk from a sketch's pins, which `pinning` has made into a legal work."""

import math
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered.cells import add_cell, faces_of, is_free, set_side
from stijl.engine.ordered.choosing import AGAIN
from stijl.engine.ordered.state import FAR, NONE, Walk, add_line, add_point, begin_area, extent, fail, overlap
from stijl.engine.ordered.steps.lines import distance_from_clear
from stijl.engine.ordered.steps.painting import cut_around, is_under, paint
from stijl.engine.ordered.steps.widths import NO_NEIGHBOR, choose_width
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Row, Table, work_at
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, WHITE

# What the walk may do with a piece that it starts from. A pinned one gets no gap, and a loose end may be cut back.
LIBERTY = np.dtype([("is_pinned", "?"), ("loose", "u1", 2), ("breaks", "?"), ("may_cross_clear", "?")])


class Start(NamedTuple):
    """The legal works that a sketch's pins make. Open widths are NaN."""

    is_sound: Bools  # [work]: whether the pins, as they fell, allow any
    works: Geometry
    cells: Table
    cell_offsets: Ints
    line_counts: Ints  # [work, axis]
    spanning_counts: Ints  # [work, axis]
    area_counts: Ints  # [work, colour]
    clear: Floats  # [work, rectangle, side]
    liberties: Table  # a row for each of the works' pieces


@inline_kernel
def count_pins(board: Row, start: Start, i: int) -> None:
    for axis in range(2):
        board["meant_lines"][axis], board["spanning_due"][axis] = (
            start.line_counts[i, axis],
            start.spanning_counts[i, axis],
        )
    for color in range(len(COLORS)):
        board["meant_areas"][color] = start.area_counts[i, color]
    if not start.is_sound[i]:
        fail(board)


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
            add_point(board, axis, position)
    for cell in start.cells[start.cell_offsets[i] : start.cell_offsets[i + 1]]:
        add_cell(board, (cell["x0"], cell["y0"], cell["x1"], cell["y1"]), int(cell["color"]))
    for number, piece in enumerate(work.pieces):
        axis = int(piece["axis"])
        along = work.points[1 - axis]
        _lay_line(
            walk, axis, work.points[axis][piece["at"]], along[piece["start"]], along[piece["end"]], piece["width"]
        )
        line = board["lines"][number]
        line["gaps"][0], line["gaps"][1] = piece["start_gap"], piece["end_gap"]
        line["fills"][0], line["fills"][1] = piece["start_fill"], piece["end_fill"]
        row = start.works.piece_offsets[i] + number
        line["pin"] = row if start.liberties[row]["is_pinned"] else NONE
        for end in range(2):
            line["loose"][end] = start.liberties[row]["loose"][end]
    for pinned in work.paints:
        area = begin_area(board, (xs[pinned["left"]], ys[pinned["top"]], xs[pinned["right"]], ys[pinned["bottom"]]))
        area["color"], area["shade"] = pinned["color"], pinned["shade"]
        board["area_count"] += 1


@kernel
def _lay_line(walk: Walk, axis: int, position: float, start: float, end: float, width: float) -> None:
    board, cells, along, side = walk.board, walk.board["cells"], 1 - axis, walk.board["canvas"][axis]
    beside, count = board["path"], 0
    for number in range(board["cell_count"]):
        sides = cells[number]["sides"]
        beside[count] = number
        count += (
            position in (sides[axis], sides[axis + FAR]) and overlap(sides[along], sides[along + FAR], start, end) > 0
        )
    if math.isnan(width):
        distance = distance_from_clear(board, axis, position, start, end)
        most = 2 * distance if distance > 0 else math.inf
        for number in range(count):
            most = min(most, extent(cells[beside[number]], axis) - board["least_space"])
        width = choose_width(walk, AGAIN + board["line_count"], axis, end - start, most, NO_NEIGHBOR)
    add_line(board, axis, position, (start, end), width)

    line, inset, order = board["line_count"] - 1, width / 2, 1 + int(end - start < board["canvas"][along])
    if position == 0.0 or position == side:
        line, inset, order = NONE, width, 0
    for number in range(count):
        cell = cells[beside[number]]
        low, high = faces_of(cell, axis)
        if cell["sides"][axis] == position:
            set_side(board, cell, axis, position, max(low, position + inset), line, order)
        else:
            set_side(board, cell, axis + FAR, position, min(high, position - inset), line, order)


@inline_kernel
def heed_pinned_colors(board: Row) -> None:
    for number in range(board["area_count"]):
        area = board["areas"][number]
        if area["color"] != WHITE:
            cut_around(board, area)
            paint(board, area)
            continue
        for other in range(board["cell_count"]):
            cell = board["cells"][other]
            if is_free(cell) and is_under(cell, area):
                cell["kept"] = 1
                board["free"] -= 1


@inline_kernel
def keeps_clear(board: Row, start: Start) -> bool:
    """Whether the only ink in clear rectangles is that of lines with two fixed ends, and of lines on their sides."""
    for number in range(board["line_count"] if board["clear_count"] else 0):
        line = board["lines"][number]
        axis, pin = line["axis"], line["pin"]
        if pin == NONE or not start.liberties[pin]["may_cross_clear"]:
            reach = line["width"] / 2 if 0.0 < line["position"] < board["canvas"][axis] else line["width"]
            if distance_from_clear(board, axis, line["position"], line["ends"][0], line["ends"][1]) < reach:
                return False
    return True
