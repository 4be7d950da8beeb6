"""Kernels that take boxes as they stand: each line with its gaps, and each cell out to the middles of its lines."""

import numpy as np

from stijl.grammar.fields import PAINTS, PIECES
from stijl.grammar.formats.assembly import Placed
from stijl.grammar.formats.box_rows import END_GAP, HIGH, LOW, RECT, Boxes, Span, span_of
from stijl.grammar.geometry import Floats, Row, Table, geometry_of, offsets_of
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH, MAX_GAP, X, Y

REACH = 0.025  # of the longer side: the widest hole or overlap that is noise
SLIGHT = 0.01  # the weight of a distance that mostly settles ties
NOTHING = -1


def parts_of(boxes: Boxes, canvas: Floats, effort: float) -> Placed:
    """A piece for each line's row and a paint for each cell's, in order."""
    kinds = boxes.rows["feature"] < RECT, boxes.rows["feature"] == RECT
    piece_offsets, paint_offsets = (offsets_of(kind.astype(np.int64))[boxes.offsets] for kind in kinds)
    pieces, paints = PIECES.blank(piece_offsets[-1]), PAINTS.blank(paint_offsets[-1])
    no_points = np.empty(0), np.zeros_like(piece_offsets)
    placed = geometry_of(canvas, *no_points, *no_points, pieces, piece_offsets, paints, paint_offsets)
    runner(place_works, effort)(boxes, placed, np.empty(np.diff(piece_offsets).max(initial=0), boxes.rows.dtype))
    return placed


@kernel
def place_works(boxes: Boxes, out: Placed, lines: Table) -> None:
    for i in range(len(out.canvas)):
        rows, canvas = boxes.rows[boxes.offsets[i] : boxes.offsets[i + 1]], (out.canvas[i, X], out.canvas[i, Y])
        pieces, count = out.pieces[out.piece_offsets[i] : out.piece_offsets[i + 1]], 0
        for row in rows:
            if row["feature"] < RECT:
                lines[count] = row
                place_line(pieces[count], row, rows, canvas)
                count += 1
        for row in rows:
            if row["feature"] == END_GAP:
                place_gap(row, rows, lines[:count], pieces, canvas)
        paint = out.paint_offsets[i]
        for row in rows:
            if row["feature"] == RECT:
                place_cell(out.paints[paint], row, rows, lines[:count], pieces)
                paint += 1


@inline_kernel
def overlap(one: Span, other: Span) -> float:
    """Negative if they lie apart."""
    return min(one[HIGH], other[HIGH]) - max(one[LOW], other[LOW])


@inline_kernel
def middle(span: Span) -> float:
    return (span[LOW] + span[HIGH]) / 2


@kernel
def place_line(piece: Row, line: Row, rows: Table, canvas: Span) -> None:
    """A line that touches an edge lies along it, unless its middle is the side of a hidden cell, and is no seam."""
    axis = int(line["feature"])
    (low, high), along = span_of(line, axis), span_of(line, 1 - axis)
    at = middle((low, high))
    touches_edge = low == 0 or high == canvas[axis]
    if touches_edge and has_cell_side(rows, axis, LOW, at, along) == has_cell_side(rows, axis, HIGH, at, along):
        at = 0.0 if low == 0 else canvas[axis]
    piece["axis"], piece["at"], piece["width"] = axis, at, high - low
    piece["start"], piece["end"] = along


@kernel
def place_cell(paint: Row, cell: Row, rows: Table, lines: Table, pieces: Table) -> None:
    paint["color"], paint["shade"] = cell["color"], cell["shade"]
    paint["left"], paint["right"] = span_between(cell, X, rows, lines, pieces)
    paint["top"], paint["bottom"] = span_between(cell, Y, rows, lines, pieces)


@kernel
def span_between(cell: Row, axis: int, rows: Table, lines: Table, pieces: Table) -> Span:
    """A cell's span. A side at a face of a line goes to its grid point, unless another cell meets it there."""
    (low, high), along = span_of(cell, axis), span_of(cell, 1 - axis)
    first, last = low, high
    for number, line in enumerate(lines):
        if line["feature"] == axis:
            faces, piece = span_of(line, axis), pieces[number]
            if (faces[HIGH] == low or faces[LOW] == high) and overlap(along, (piece["start"], piece["end"])) > 0:
                first, last = (piece["at"], last) if faces[HIGH] == low else (first, piece["at"])
    return (
        low if has_cell_side(rows, axis, HIGH, low, along) else first,
        high if has_cell_side(rows, axis, LOW, high, along) else last,
    )


@kernel
def has_cell_side(rows: Table, axis: int, side: int, position: float, along: Span) -> bool:
    for row in rows:
        if (
            span_of(row, axis)[side] == position
            and row["feature"] == RECT
            and overlap(span_of(row, 1 - axis), along) > 0
        ):
            return True
    return False


@kernel
def place_gap(gap: Row, rows: Table, lines: Table, pieces: Table, canvas: Span) -> None:
    """Carry the line that a gap belongs to on through it. A gap near no line's end is left out."""
    number, end = line_of_gap(gap, lines, REACH * max(canvas[X], canvas[Y]))
    if number == NOTHING:
        return
    piece, line = pieces[number], lines[number]
    along, side = span_of(gap, 1 - line["feature"]), canvas[1 - line["feature"]]
    tip, edge = along[1 - end], 0.0 if end == LOW else side
    point = edge if abs(along[end] - edge) <= MAX_GAP * side else along[end]
    has_other_half = (piece["start_gap"] if end == LOW else piece["end_gap"]) > 0
    fill = FILL_BOTH if has_other_half else fill_of(gap, rows, line)
    if end == LOW:
        piece["start"], piece["start_gap"], piece["start_fill"] = point, tip - point, fill
    else:
        piece["end"], piece["end_gap"], piece["end_fill"] = point, point - tip, fill


@kernel
def line_of_gap(gap: Row, lines: Table, reach: float) -> tuple[int, int]:
    """The line, and the end of it, that the gap continues most nearly."""
    best, least = (NOTHING, LOW), np.inf
    for number, line in enumerate(lines):
        axis = int(line["feature"])
        faces, across, tips, along = (
            span_of(line, axis),
            span_of(gap, axis),
            span_of(line, 1 - axis),
            span_of(gap, 1 - axis),
        )
        end = LOW if middle(along) < middle(tips) else HIGH
        apart = max(0.0, -overlap(along, (tips[end], tips[end])))
        aside = max(0.0, faces[LOW] - across[LOW]) + max(0.0, across[HIGH] - faces[HIGH])
        inside = min(abs(faces[LOW] - across[LOW]), abs(faces[HIGH] - across[HIGH]))
        misfit = apart + aside + inside + SLIGHT * abs(along[1 - end] - tips[end])
        if max(apart, aside) <= reach and misfit < least:
            best, least = (number, end), misfit
    return best


@kernel
def fill_of(gap: Row, rows: Table, line: Row) -> int:
    """The side whose cell is more like the gap. A cell of another colour is less like it than one of any shade."""
    before, after = neighbor(gap, rows, line, LOW), neighbor(gap, rows, line, HIGH)
    if before == NOTHING or after == NOTHING:
        return FILL_BOTH
    from_before, from_after = difference(gap, rows[before]), difference(gap, rows[after])
    return FILL_BEFORE if from_before < from_after else FILL_AFTER if from_after < from_before else FILL_BOTH


@kernel
def neighbor(gap: Row, rows: Table, line: Row, face: int) -> int:
    """The cell beside a gap's outer end, at one face of its line."""
    axis = int(line["feature"])
    faces, along = span_of(line, axis), span_of(gap, 1 - axis)
    outer = along[LOW] if middle(along) < middle(span_of(line, 1 - axis)) else along[HIGH]
    found, least = NOTHING, np.inf
    for number, cell in enumerate(rows):
        across = span_of(cell, axis)
        if cell["feature"] == RECT and (middle(across) < middle(faces)) == (face == LOW):
            aside = max(0.0, -overlap((outer, outer), span_of(cell, 1 - axis)))
            apart = aside + SLIGHT * abs(across[1 - face] - middle(faces))
            if apart < least:
                found, least = number, apart
    return found


@kernel
def difference(box: Row, other: Row) -> int:
    total = 0 if box["color"] == other["color"] else 3 * 256
    for shift in (0, 8, 16):
        total += abs((int(box["shade"]) >> shift & 255) - (int(other["shade"]) >> shift & 255))
    return total
