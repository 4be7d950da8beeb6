"""The rows of a box table as arrays, and the rows that a geometry makes.

Lengths here are in ticks: whole numbers of a unit small enough to give each work `DIGITS` digits. So a side plus a
width is exactly the other side, and a line's faces give back exactly its middle.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stijl.grammar.boxes import piece_faces, piece_tips
from stijl.grammar.cells import RECTANGLE, CellMap, Sides, cell_map_for, find_cells, sides_of
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Floats, Geometry, Ints, Row, Table, Work, owners, work_at
from stijl.grammar.grid import UNPAINTED, Grid, grid_for, is_line, lay_out
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.words import BLACK, FILL_AFTER, FILL_BEFORE, NO_SHADE, VERTICAL, X, Y

FEATURES = ("v-line", "h-line", "rect", "end-gap")  # a line's feature is its axis
RECT, END_GAP = 2, 3
LOW, HIGH = 0, 1
DIGITS = 11
SMALLEST, LARGEST = 1e-6, 1e11  # the longer side of a canvas

# `line` is the row's line in its file.
BOX = np.dtype(
    [
        *((name, "f8") for name in ("x0", "y0", "x1", "y1")),
        *((name, "i4") for name in ("feature", "color", "shade", "line")),
    ]
)
Span = tuple[float, float]
Ink = tuple[int, int]  # a colour and a shade


class Boxes(NamedTuple):
    """Work i has `rows[offsets[i]:offsets[i + 1]]`."""

    rows: Table
    offsets: Ints


def decimals_for(longer_sides: Floats) -> Ints:
    """For each work, how many decimal places of its unit a tick is."""
    if not np.all((longer_sides >= SMALLEST) & (longer_sides < LARGEST)):
        raise LimitError(f"a box table holds canvases whose longer side is from {SMALLEST:g} to {LARGEST:g}")
    return DIGITS - 1 - np.floor(np.log10(longer_sides)).astype(np.int64)


def in_ticks(geometry: Geometry, decimals: Ints) -> Geometry:
    """Every length is rounded to ten ticks, so that half a width is a whole number of them."""
    return rescaled(geometry, 10.0**decimals, _rounded)


def _rounded(lengths: Floats, scale: Floats) -> Floats:
    if not np.all(np.abs(lengths) < 1e15 / scale):
        raise LimitError("a work has a part too far off its canvas for a box table")
    return np.rint(lengths * (scale / 10)) * 10


def in_units(geometry: Geometry, decimals: Ints) -> Geometry:
    return rescaled(geometry, 10.0**decimals, np.divide)


def rescaled(geometry: Geometry, scales: Table, convert: Callable[[Floats, Floats], Floats]) -> Geometry:
    """`convert` is given lengths, and the scale of the work that each belongs to."""
    pieces = geometry.pieces.copy()
    piece_scales = scales[owners(geometry.piece_offsets)]
    for field in ("width", "start_gap", "end_gap"):
        pieces[field] = convert(pieces[field], piece_scales)
    return geometry._replace(
        canvas=convert(geometry.canvas, scales[:, None]),
        xs=convert(geometry.xs, scales[owners(geometry.x_offsets)]),
        ys=convert(geometry.ys, scales[owners(geometry.y_offsets)]),
        pieces=pieces,
    )


def boxes_of(geometry: Geometry, effort: float) -> Boxes:
    """Each work's cells, then its lines, then its gaps: painted in that order, they give its picture."""
    grid = grid_for(geometry)
    squares = int(np.diff(geometry.x_offsets) @ np.diff(geometry.y_offsets))
    rows = np.empty(squares + 5 * len(geometry.pieces), BOX)  # a line, and two halves of two gaps
    offsets = np.zeros(len(geometry.canvas) + 1, np.int64)
    cells = np.empty(grid.colors.size, RECTANGLE)
    runner(box_works, effort)(geometry, grid, cell_map_for(grid), cells, Boxes(rows, offsets))
    return Boxes(rows[: offsets[-1]], offsets)


@inline_kernel
def span_of(box: Row, axis: int) -> Span:
    return (box["x0"], box["x1"]) if axis == X else (box["y0"], box["y1"])


@kernel
def box_works(geometry: Geometry, grid: Grid, cell_map: CellMap, cells: Table, out: Boxes) -> None:
    count = 0
    for i in range(len(geometry.canvas)):
        work = work_at(geometry, i)
        lay_out(work, grid)
        for cell in cells[: find_cells(work, grid, cells, cell_map)]:
            count = add_cell(out.rows, count, work, grid, sides_of(cell))
        for piece in work.pieces:
            spans = oriented(piece, piece_faces(work, piece), piece_tips(work, piece))
            count = add_box(out.rows, count, int(piece["axis"]), spans, (BLACK, NO_SHADE))
        for piece in work.pieces:
            if piece["start_gap"] > 0:
                count = add_gap(out.rows, count, work, grid, piece, LOW)
            if piece["end_gap"] > 0:
                count = add_gap(out.rows, count, work, grid, piece, HIGH)
        out.offsets[i + 1] = count


@inline_kernel
def add_box(rows: Table, count: int, feature: int, spans: tuple[Span, Span], ink: Ink) -> int:
    row, (across, down) = rows[count], spans
    row["x0"], row["x1"] = across[LOW], max(across[LOW], across[HIGH])
    row["y0"], row["y1"] = down[LOW], max(down[LOW], down[HIGH])
    row["feature"], row["color"], row["shade"] = feature, ink[0], ink[1]
    return count + 1


@inline_kernel
def oriented(piece: Row, across: Span, along: Span) -> tuple[Span, Span]:
    return (across, along) if piece["axis"] == VERTICAL else (along, across)


@inline_kernel
def ink_at(work: Work, grid: Grid, x: int, y: int) -> Ink:
    paint = grid.paints[x, y]
    return int(grid.colors[x, y]), NO_SHADE if paint == UNPAINTED else int(work.paints[paint]["shade"])


@inline_kernel
def add_cell(rows: Table, count: int, work: Work, grid: Grid, sides: Sides) -> int:
    """One box or, for a cell of several shades, one for each of its unit squares."""
    left, top, right, bottom = sides
    ink, even = ink_at(work, grid, left, top), True
    for x in range(left, right):
        for y in range(top, bottom):
            even &= ink_at(work, grid, x, y) == ink
    if even:
        return add_box(rows, count, RECT, visible_part(work, grid, sides), ink)
    for y in range(top, bottom):
        for x in range(left, right):
            count = add_box(rows, count, RECT, visible_part(work, grid, (x, y, x + 1, y + 1)), ink_at(work, grid, x, y))
    return count


@inline_kernel
def visible_part(work: Work, grid: Grid, sides: Sides) -> tuple[Span, Span]:
    left, top, right, bottom = sides
    columns, rows = (left, right), (top, bottom)
    return visible_span(work, grid, X, columns, rows), visible_span(work, grid, Y, rows, columns)


@inline_kernel
def visible_span(work: Work, grid: Grid, axis: int, between: tuple[int, int], steps: tuple[int, int]) -> Span:
    """From the last that shows of a cell on one side to the last on the other. If lines hide it all, its full span."""
    first, last = between
    points, low, high = work.points[axis], np.inf, -np.inf
    for step in range(steps[LOW], steps[HIGH]):
        low = min(low, ink_span(work, grid, axis, first, step)[HIGH])
        high = max(high, ink_span(work, grid, axis, last, step)[LOW])
    return (low, high) if low < high else (points[first], points[last])


@inline_kernel
def ink_span(work: Work, grid: Grid, axis: int, at: int, step: int) -> Span:
    """The faces of the line on a segment, or else its grid point twice."""
    if is_line(grid, axis, at, step):
        return piece_faces(work, work.pieces[grid.segments[axis, at, step]])
    return work.points[axis][at], work.points[axis][at]


@kernel
def add_gap(rows: Table, count: int, work: Work, grid: Grid, piece: Row, end: int) -> int:
    """One box or, where two different neighbours meet in the gap, one for each."""
    axis, at = int(piece["axis"]), int(piece["at"])
    if piece["start"] >= piece["end"] or len(work.points[axis]) < 2:
        return count
    before, after = max(at - 1, 0), min(at, len(work.points[axis]) - 2)  # the columns or rows on its two sides
    point, step = (
        (int(piece["start"]), int(piece["start"])) if end == LOW else (int(piece["end"]), int(piece["end"]) - 1)
    )
    fill, tip = int(piece["start_fill"] if end == LOW else piece["end_fill"]), piece_tips(work, piece)[end]

    # A line along the edge shows through the gap, unless it would leave nothing of it.
    outer = ink_span(work, grid, 1 - axis, point, after)[1 - end]
    if (outer >= tip) if end == LOW else (outer <= tip):
        outer = work.points[1 - axis][point]
        fill, inks = FILL_BEFORE, ((BLACK, NO_SHADE), (BLACK, NO_SHADE))
    elif axis == VERTICAL:
        inks = ink_at(work, grid, before, step), ink_at(work, grid, after, step)
    else:
        inks = ink_at(work, grid, step, before), ink_at(work, grid, step, after)

    (low, high), along = piece_faces(work, piece), (min(outer, tip), max(outer, tip))
    if fill in (FILL_BEFORE, FILL_AFTER) or inks[LOW] == inks[HIGH]:
        ink = inks[HIGH] if fill == FILL_AFTER else inks[LOW]
        return add_box(rows, count, END_GAP, oriented(piece, (low, high), along), ink)
    count = add_box(rows, count, END_GAP, oriented(piece, (low, (low + high) / 2), along), inks[LOW])
    return add_box(rows, count, END_GAP, oriented(piece, ((low + high) / 2, high), along), inks[HIGH])
