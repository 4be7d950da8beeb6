"""How much of each cell, and of the lines' ink, the eye sees: exact, by a sweep over the boxes that are drawn."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.boxes import piece_faces, piece_tips
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Row, Table, Work, work_at
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.structure import Structure
from stijl.grammar.words import FILL_BEFORE, FILL_BOTH, VERTICAL

INK, BARE = -1, -2  # a box shows one of these, or the cell of that number
BOX = np.dtype([*((name, "f8") for name in ("x0", "y0", "x1", "y1")), ("shows", "i8"), ("top", "i8"), ("bottom", "i8")])
Span = tuple[float, float]


class Seen(NamedTuple):
    """In square canvas units."""

    cells: Floats
    ink: Floats  # for each work


class Sweep(NamedTuple):
    """Scratch space. The boxes' sides cut the canvas into columns and rows."""

    boxes: Table
    x_cuts: Floats
    y_cuts: Floats
    shown: Ints  # [row]: what is uppermost there, in the column at hand


def seen(batch: Batch, structure: Structure, drawn: Bools) -> Seen:
    """What shows when these strokes are drawn over the cells."""
    boxes = int((np.diff(structure.cell_offsets) + 3 * np.diff(batch.geometry.piece_offsets)).max(initial=0))
    sweep = Sweep(np.empty(boxes, BOX), np.empty(2 * boxes), np.empty(2 * boxes), np.empty(2 * boxes, np.int64))
    out = Seen(np.zeros(len(structure.cells)), np.zeros(len(batch)))
    runner(see_works, 4 * batch.effort)(batch.geometry, structure, drawn, sweep, out)
    return out


@kernel
def see_works(geometry: Geometry, structure: Structure, drawn: Bools, sweep: Sweep, out: Seen) -> None:
    for i in range(len(geometry.canvas)):
        work = work_at(geometry, i)
        first_cell, last_cell = structure.cell_offsets[i], structure.cell_offsets[i + 1]
        first, last = structure.stroke_offsets[i], structure.stroke_offsets[i + 1]
        count = lay_cells(work, structure.cells[first_cell:last_cell], sweep.boxes)
        for piece in work.pieces:
            if is_drawn(piece, structure.strokes[first:last], drawn[first:last]):
                write_strip(
                    sweep.boxes[count], work, piece["axis"], piece_faces(work, piece), piece_tips(work, piece), INK
                )
                count += 1
        out.ink[i] = add_uppermost(sweep.boxes[:count], sweep, out.cells[first_cell:last_cell])


@kernel
def lay_cells(work: Work, cells: Table, boxes: Table) -> int:
    """Write a box for each cell, then one for each gap that a single cell fills, and answer with how many."""
    for number, cell in enumerate(cells):
        write_strip(boxes[number], work, VERTICAL, (cell["x0"], cell["x1"]), (cell["y0"], cell["y1"]), number)
    count = len(cells)
    for piece in work.pieces:
        along, (low, high) = work.points[1 - piece["axis"]], piece_tips(work, piece)
        for gap, fill in (
            ((along[piece["start"]], low), piece["start_fill"]),
            ((high, along[piece["end"]]), piece["end_fill"]),
        ):
            if gap[0] < gap[1] and fill != FILL_BOTH:
                filler = cell_beside(cells, piece, (gap[0] + gap[1]) / 2, fill == FILL_BEFORE)
                if filler != BARE:
                    write_strip(boxes[count], work, piece["axis"], piece_faces(work, piece), gap, filler)
                    count += 1
    return count


@kernel
def cell_beside(cells: Table, piece: Row, along: float, before: bool) -> int:
    for number, cell in enumerate(cells):
        if piece["axis"] == VERTICAL:
            if (cell["right"] if before else cell["left"]) == piece["at"] and cell["y0"] <= along < cell["y1"]:
                return number
        elif (cell["bottom"] if before else cell["top"]) == piece["at"] and cell["x0"] <= along < cell["x1"]:
            return number
    return BARE


@inline_kernel
def is_drawn(piece: Row, strokes: Table, drawn: Bools) -> bool:
    for number, stroke in enumerate(strokes):
        if stroke["axis"] == piece["axis"] and stroke["at"] == piece["at"] and stroke["end"] > piece["start"]:
            return bool(drawn[number])
    return False


@inline_kernel
def write_strip(box: Row, work: Work, axis: int, across: Span, along: Span, shows: int) -> None:
    (x0, x1), (y0, y1) = (across, along) if axis == VERTICAL else (along, across)
    box["x0"], box["x1"] = max(x0, 0.0), min(x1, work.canvas[0])
    box["y0"], box["y1"] = max(y0, 0.0), min(y1, work.canvas[1])
    box["shows"] = shows


@kernel
def add_uppermost(boxes: Table, sweep: Sweep, cells_seen: Floats) -> float:
    """Add up where each cell shows, later boxes covering earlier ones, and answer with where ink does."""
    _, x_cuts, y_cuts, shown = sweep
    xs = ys = 0
    for box in boxes:
        xs = insert_cut(x_cuts, insert_cut(x_cuts, xs, box["x0"]), box["x1"])
        ys = insert_cut(y_cuts, insert_cut(y_cuts, ys, box["y0"]), box["y1"])
    for box in boxes:
        box["top"], box["bottom"] = cuts_below(y_cuts, ys, box["y0"]), cuts_below(y_cuts, ys, box["y1"])
    ink = 0.0
    for column in range(xs - 1):
        for row in range(ys - 1):
            shown[row] = BARE
        for box in boxes:
            if box["x0"] <= x_cuts[column] < box["x1"]:
                for row in range(box["top"], box["bottom"]):
                    shown[row] = box["shows"]
        for row in range(ys - 1):
            size = (x_cuts[column + 1] - x_cuts[column]) * (y_cuts[row + 1] - y_cuts[row])
            if shown[row] == INK:
                ink += size
            elif shown[row] != BARE:
                cells_seen[shown[row]] += size
    return ink


@kernel
def cuts_below(cuts: Floats, count: int, position: float) -> int:
    while count > 0 and cuts[count - 1] >= position:
        count -= 1
    return count


@kernel
def insert_cut(cuts: Floats, count: int, position: float) -> int:
    """Add a position to the rising cuts, unless it is there, and answer with how many they then are."""
    place = cuts_below(cuts, count, position)
    if place < count and cuts[place] == position:
        return count
    for later in range(count, place, -1):
        cuts[later] = cuts[later - 1]
    cuts[place] = position
    return count + 1
