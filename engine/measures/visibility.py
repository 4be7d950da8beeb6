"""How much the eye sees of each cell and inset, and of ink: exact, by a sweep over the boxes that are drawn."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.boxes import piece_faces, piece_tips
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Row, Table, Work, work_at
from stijl.grammar.ink import BOTTOM, INSET, LEFT, NO_PIECE, RIGHT, TOP, Ink, ink
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.lozenges import share_of
from stijl.grammar.structure import Structure
from stijl.grammar.words import FILL_BEFORE, FILL_BOTH, VERTICAL, X, Y

INK, OTHER_INK, BARE = -1, -2, -3  # a box shows one of these, or the cell or inset of that number; cells come first
BOX = np.dtype(
    [
        *((name, "f8") for name in ("x0", "y0", "x1", "y1")),
        *((name, "i8") for name in ("shows", "tone", "top", "bottom")),
    ]
)
Span = tuple[float, float]


class Seen(NamedTuple):
    """In shares of the canvas."""

    cells: Floats
    insets: Floats
    ink: Floats  # for each work


class Sweep(NamedTuple):
    """Scratch space. The boxes' sides cut the canvas into columns and rows."""

    boxes: Table
    x_cuts: Floats
    y_cuts: Floats
    shown: Ints  # [row]: what is uppermost there, in the column at hand
    tones: Ints  # [row]: the colour and shade of that, if it is ink
    totals: Floats  # for each cell and inset


def seen(batch: Batch, structure: Structure, chosen: Bools) -> Seen:
    """`ink` is that of the chosen strokes. Where one crosses a line that looks the same, it counts as on top."""
    geometry, drawn = batch.geometry, ink(batch.geometry, batch.effort)
    boxes = int(
        (np.diff(structure.cell_offsets) + np.diff(drawn.offsets) + 2 * np.diff(geometry.piece_offsets)).max(initial=0)
    )
    cuts, rows = np.empty((2, 2 * boxes)), np.empty((2, 2 * boxes), np.int64)
    sweep = Sweep(np.empty(boxes, BOX), cuts[X], cuts[Y], rows[0], rows[1], np.empty(boxes + len(geometry.insets)))
    out = Seen(np.zeros(len(structure.cells)), np.zeros(len(geometry.insets)), np.zeros(len(batch)))
    runner(see_works, 4 * batch.effort)(geometry, structure, drawn, chosen, sweep, out)
    return out


@kernel
def see_works(geometry: Geometry, structure: Structure, drawn: Ink, chosen: Bools, sweep: Sweep, out: Seen) -> None:
    for i in range(len(geometry.canvas)):
        work, first_cell = work_at(geometry, i), structure.cell_offsets[i]
        cells = structure.cells[first_cell : structure.cell_offsets[i + 1]]
        first, last = structure.stroke_offsets[i], structure.stroke_offsets[i + 1]
        count = lay_cells(work, cells, sweep.boxes)
        for row in range(drawn.offsets[i], drawn.offsets[i + 1]):
            part, box, sides = int(drawn.pieces[row]), sweep.boxes[count], drawn.boxes[row]
            if part == NO_PIECE:
                continue
            shows = len(cells) + INSET - part
            if part > NO_PIECE:
                shows = (
                    INK
                    if is_chosen(work.pieces[part], structure.strokes[first:last], chosen[first:last])
                    else OTHER_INK
                )
            write_strip(box, work, VERTICAL, (sides[LEFT], sides[RIGHT]), (sides[TOP], sides[BOTTOM]), shows)
            box["tone"] = int(drawn.shades[row]) << 8 | int(drawn.colors[row])
            count += 1
        for number in range(len(cells) + len(work.insets)):
            sweep.totals[number] = 0.0
        whole = work.canvas[X] * work.canvas[Y]
        out.ink[i] = add_uppermost(work, sweep.boxes[:count], sweep) / whole
        for number in range(len(cells)):
            out.cells[first_cell + number] = sweep.totals[number] / whole
        for number in range(len(work.insets)):
            out.insets[geometry.inset_offsets[i] + number] = sweep.totals[len(cells) + number] / whole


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
def is_chosen(piece: Row, strokes: Table, chosen: Bools) -> bool:
    """A sliver of ink whose line lies outside a lozenge has no stroke, and is counted where all the lines are."""
    are_all = True
    for number, stroke in enumerate(strokes):
        if stroke["axis"] == piece["axis"] and stroke["at"] == piece["at"] and stroke["end"] > piece["start"]:
            return bool(chosen[number])
        are_all &= chosen[number] | stroke["seam"]
    return bool(are_all)


@inline_kernel
def write_strip(box: Row, work: Work, axis: int, across: Span, along: Span, shows: int) -> None:
    (x0, x1), (y0, y1) = (across, along) if axis == VERTICAL else (along, across)
    box["x0"], box["x1"] = max(x0, 0.0), min(x1, work.canvas[0])
    box["y0"], box["y1"] = max(y0, 0.0), min(y1, work.canvas[1])
    box["shows"] = shows


@kernel
def add_uppermost(work: Work, boxes: Table, sweep: Sweep) -> float:
    """Add up where each cell and inset shows, later boxes covering earlier ones, and answer with where ink does."""
    _, x_cuts, y_cuts, shown, tones, totals = sweep
    xs = ys = 0
    for box in boxes:
        xs = insert_cut(x_cuts, insert_cut(x_cuts, xs, box["x0"]), box["x1"])
        ys = insert_cut(y_cuts, insert_cut(y_cuts, ys, box["y0"]), box["y1"])
    for box in boxes:
        box["top"], box["bottom"] = cuts_below(y_cuts, ys, box["y0"]), cuts_below(y_cuts, ys, box["y1"])
    inked, (width, height) = 0.0, work.canvas
    for column in range(xs - 1):
        for row in range(ys - 1):
            shown[row] = BARE
        for box in boxes:
            if box["x0"] <= x_cuts[column] < box["x1"]:
                for row in range(box["top"], box["bottom"]):
                    if not (box["shows"] == OTHER_INK and shown[row] == INK and tones[row] == box["tone"]):
                        shown[row], tones[row] = box["shows"], box["tone"]
        for row in range(ys - 1):
            left, top, right, bottom = x_cuts[column], y_cuts[row], x_cuts[column + 1], y_cuts[row + 1]
            size = (right - left) * (bottom - top)
            if work.lozenge:
                size = (
                    width
                    * height
                    * share_of(
                        2 * left / width - 1, 2 * top / height - 1, 2 * right / width - 1, 2 * bottom / height - 1
                    )
                )
            if shown[row] == INK:
                inked += size
            elif shown[row] >= 0:
                totals[shown[row]] += size
    return inked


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
