"""Works as boxes of ink, each painted over those before it. Every kind of picture is made from these."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.boxes import faces, piece_faces, piece_tips
from stijl.grammar.crossings import arms, band, has_arm, has_colored_lines, steps_within, weave
from stijl.grammar.geometry import Floats, Geometry, Ints, Row, Table, Work, work_at
from stijl.grammar.grid import UNPAINTED, Grid, grid_for, is_line, lay_out
from stijl.grammar.kernel import called_kernel, inline_kernel, kernel, runner
from stijl.grammar.words import BLACK, COLORS, FILL_BEFORE, FILL_BOTH, HORIZONTAL, NO_SHADE, VERTICAL, WHITE, X, Y

LINE = len(COLORS)  # the black lines' ink, counted after the colours
NO_PIECE, INSET = -1, -2
LEFT, TOP, RIGHT, BOTTOM = range(4)
BRIDGE = 0.25  # of a line's width: how far ink is laid past a joint. Any further, and its smoothed edges would show

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Ink(NamedTuple):
    """Work i has the rows `offsets[i]:offsets[i + 1]`: its white ground, paints, filled gaps, lines, then insets.

    Each box lies on the canvas and has a size, even in an illegal work. A lozenge's are not cut at its slanting edges.
    """

    boxes: Floats  # [row, side]
    colors: Table  # a colour, or LINE
    shades: Table
    pieces: Table  # a line's number among its work's pieces, NO_PIECE, or INSET less an inset's number
    offsets: Ints


class Pen(NamedTuple):
    """Writes one work's rows, and counts them in its offset, which runs on when the rows are full."""

    ink: Ink
    number: int
    canvas: tuple[float, float]


def ink(geometry: Geometry, effort: float, bridged: bool = False) -> Ink:
    """`bridged` lays ink under the sides that paints share, where a viewer that smooths edges would show a hairline."""
    works, parts = len(geometry.canvas), (geometry.pieces, geometry.paints, geometry.insets, geometry.overs)
    room = works + (2 + bridged) * sum(map(len, parts))
    while True:
        columns = np.empty((room, 4)), np.empty(room, np.int8), np.empty(room, np.int32), np.empty(room, np.int32)
        out = Ink(*columns, np.zeros(works + 1, np.int64))
        runner(ink_works, effort)(geometry, grid_for(geometry), bridged, out)
        if (used := int(out.offsets[-1])) <= room:
            return Ink(out.boxes[:used], out.colors[:used], out.shades[:used], out.pieces[:used], out.offsets)
        room = used


@kernel
def ink_works(geometry: Geometry, grid: Grid, bridged: bool, out: Ink) -> None:
    for i in range(len(geometry.canvas)):
        work = work_at(geometry, i)
        pen = Pen(out, i, work.canvas)
        xs, ys = work.points
        out.offsets[i + 1] = out.offsets[i]
        lay_out(work, grid)
        put_paint(pen, work, (0.0, 0.0, work.canvas[X], work.canvas[Y]), UNPAINTED)
        if bridged:
            bridge_paints(pen, work, grid)
        for number, paint in enumerate(work.paints):
            put_paint(pen, work, (xs[paint["left"]], ys[paint["top"]], xs[paint["right"]], ys[paint["bottom"]]), number)
        for piece in work.pieces:
            along, (start, end) = work.points[1 - piece["axis"]], piece_tips(work, piece)
            if piece["start_fill"] != FILL_BOTH:
                fill_gap(pen, work, grid, piece, (along[piece["start"]], start), piece["start_fill"])
            if piece["end_fill"] != FILL_BOTH:
                fill_gap(pen, work, grid, piece, (end, along[piece["end"]]), piece["end_fill"])
        if has_colored_lines(work):
            put_woven_lines(pen, work, grid, bridged)
        else:
            for number, piece in enumerate(work.pieces):
                put(pen, piece_box(work, grid, piece), LINE, NO_SHADE, number)
        for number, inset in enumerate(work.insets):
            box = xs[inset["left"]], ys[inset["top"]], xs[inset["right"]], ys[inset["bottom"]]
            put(pen, box, inset["color"], inset["shade"], INSET - number)


@inline_kernel
def put(pen: Pen, box: Box, color: int, shade: int, piece: int) -> None:
    left, top = max(box[LEFT], 0.0), max(box[TOP], 0.0)
    right, bottom = min(box[RIGHT], pen.canvas[X]), min(box[BOTTOM], pen.canvas[Y])
    if left < right and top < bottom:
        boxes, colors, shades, pieces, offsets = pen.ink
        row = offsets[pen.number + 1]
        if row < len(colors):
            boxes[row, LEFT], boxes[row, TOP], boxes[row, RIGHT], boxes[row, BOTTOM] = left, top, right, bottom
            colors[row], shades[row], pieces[row] = color, shade, piece
        offsets[pen.number + 1] += 1


@inline_kernel
def put_paint(pen: Pen, work: Work, box: Box, paint: int) -> None:
    color, shade = WHITE, NO_SHADE
    if paint != UNPAINTED:
        color, shade = work.paints[paint]["color"], work.paints[paint]["shade"]
    put(pen, box, color, shade, NO_PIECE)


@inline_kernel
def box_along(axis: int, across: tuple[float, float], along: tuple[float, float]) -> Box:
    if axis == VERTICAL:
        return across[0], along[0], across[1], along[1]
    return along[0], across[0], along[1], across[1]


@inline_kernel
def paint_at(grid: Grid, axis: int, square: int, step: int) -> int:
    return int(grid.paints[square, step] if axis == VERTICAL else grid.paints[step, square])


@inline_kernel
def piece_box(work: Work, grid: Grid, piece: Row) -> Box:
    """A piece's ink. Where it turns a corner with another line, it runs on to that line's far face."""
    start, end = piece_tips(work, piece)
    if start < end:
        if piece["start_gap"] == 0:
            start = corner_faces(work, grid, piece, int(piece["start"]), int(piece["start"]) - 1)[0]
        if piece["end_gap"] == 0:
            end = corner_faces(work, grid, piece, int(piece["end"]), int(piece["end"]))[1]
    return box_along(piece["axis"], piece_faces(work, piece), (start, end))


@inline_kernel
def corner_faces(work: Work, grid: Grid, piece: Row, point: int, step_beyond: int) -> tuple[float, float]:
    """The faces of the line that makes a corner with this end, and with no such line, the end itself."""
    axis, at = int(piece["axis"]), int(piece["at"])
    along, width = work.points[1 - axis], 0.0
    if 0 <= step_beyond < len(along) - 1 and not is_line(grid, axis, at, step_beyond):
        before = at > 0 and is_line(grid, 1 - axis, point, at - 1)
        after = at < len(work.points[axis]) - 1 and is_line(grid, 1 - axis, point, at)
        if before != after:
            width = max(width, work.pieces[grid.segments[1 - axis, point, at - 1 if before else at]]["width"])
    return faces(along[point], width, work.canvas[1 - axis])


@called_kernel
def put_woven_lines(pen: Pen, work: Work, grid: Grid, bridged: bool) -> None:
    """The verticals, the horizontals, and then the verticals again wherever they are on top."""
    for axis in range(2):
        if bridged:
            bridge_dashes(pen, work, grid, axis)
        for number, piece in enumerate(work.pieces):
            if piece["axis"] == axis:
                put_piece(pen, work, piece_box(work, grid, piece), number)
    weave(work, grid)
    for x in range(len(work.points[X])):
        for y in range(len(work.points[Y])):
            if grid.on_top[x, y] != VERTICAL:
                continue
            low, high = band(work, grid, HORIZONTAL, y, x)
            if bridged:
                low, high = low - room_beside(work, grid, x, y, -1), high + room_beside(work, grid, x, y, 1)
            first, stop = steps_within(work, Y, y, (low, high))
            for step in range(first, stop):
                number = int(grid.segments[VERTICAL, x, step])
                if is_line(grid, VERTICAL, x, step) and (
                    step == first or grid.segments[VERTICAL, x, step - 1] != number
                ):
                    left, top, right, bottom = piece_box(work, grid, work.pieces[number])
                    put_piece(pen, work, (left, max(top, low), right, min(bottom, high)), number)


@called_kernel
def put_piece(pen: Pen, work: Work, box: Box, number: int) -> None:
    color = int(work.pieces[number]["color"])
    put(pen, box, LINE if color == BLACK else color, work.pieces[number]["shade"], number)


@called_kernel
def room_beside(work: Work, grid: Grid, x: int, y: int, way: int) -> float:
    """How far a vertical can be drawn again past the horizontal that it covers, without covering the next."""
    (low, high), other = band(work, grid, HORIZONTAL, y, x), y + way
    while 0 <= other < len(work.points[Y]):
        if arms(work, grid, HORIZONTAL, other, x):
            other_low, other_high = band(work, grid, HORIZONTAL, other, x)
            return min(BRIDGE * (high - low), max(other_low - high, low - other_high, 0.0))
        other += way
    return BRIDGE * (high - low)


@called_kernel
def bridge_dashes(pen: Pen, work: Work, grid: Grid, axis: int) -> None:
    """Put a box across each joint between two pieces. They then cover it."""
    for number, piece in enumerate(work.pieces):
        at, end = int(piece["at"]), int(piece["end"])
        if piece["axis"] == axis and has_arm(work, grid, axis, at, end):
            following = work.pieces[grid.segments[axis, at, end]]
            (start, joint), (next_start, next_end) = piece_tips(work, piece), piece_tips(work, following)
            near, far = piece_faces(work, piece if piece["width"] < following["width"] else following)
            reach = min(BRIDGE * (far - near), joint - start, next_end - joint)
            if start < joint == next_start < next_end:
                put_piece(pen, work, box_along(axis, (near, far), (joint - reach, joint + reach)), number)


@kernel
def fill_gap(pen: Pen, work: Work, grid: Grid, piece: Row, gap: tuple[float, float], fill: int) -> None:
    """Carry the colour on one side across a gap. Without this, the two sides meet on the line's grid point."""
    axis, at = int(piece["axis"]), int(piece["at"])
    along = work.points[1 - axis]
    square = at - 1 if fill == FILL_BEFORE else at
    if 0 <= square < len(work.points[axis]) - 1:
        for step in range(piece["start"], piece["end"]):
            stretch = max(gap[0], along[step]), min(gap[1], along[step + 1])
            put_paint(pen, work, box_along(axis, piece_faces(work, piece), stretch), paint_at(grid, axis, square, step))


@kernel
def bridge_paints(pen: Pen, work: Work, grid: Grid) -> None:
    """Put a box across each side that two paints share in plain view. The paints then cover it."""
    for axis in range(2):
        points, along = work.points[axis], work.points[1 - axis]
        for at in range(1, len(points) - 1):
            across = (points[at - 1] + points[at]) / 2, (points[at] + points[at + 1]) / 2
            start = 0
            for step in range(len(along) - 1):
                before, after = paint_at(grid, axis, at - 1, step), paint_at(grid, axis, at, step)
                if before == after or min(before, after) == UNPAINTED or is_hidden(work, grid, axis, at, step):
                    start = step + 1
                elif not continues(work, grid, axis, at, step):
                    put_paint(pen, work, box_along(axis, across, (along[start], along[step + 1])), before)
                    start = step + 1


@inline_kernel
def is_hidden(work: Work, grid: Grid, axis: int, at: int, step: int) -> bool:
    """Whether a line's ink covers the whole segment."""
    if not is_line(grid, axis, at, step):
        return False
    start, end = piece_tips(work, work.pieces[grid.segments[axis, at, step]])
    return bool(start <= work.points[1 - axis][step] and work.points[1 - axis][step + 1] <= end)


@inline_kernel
def continues(work: Work, grid: Grid, axis: int, at: int, step: int) -> bool:
    """Whether the same two paints meet in plain view on the next segment."""
    return (
        step + 2 < len(work.points[1 - axis])
        and paint_at(grid, axis, at - 1, step + 1) == paint_at(grid, axis, at - 1, step)
        and paint_at(grid, axis, at, step + 1) == paint_at(grid, axis, at, step)
        and not is_hidden(work, grid, axis, at, step + 1)
    )
