"""The checker. It derives everything afresh from a batch's arrays, and lists every fault as a row."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.boxes import piece_faces, piece_tips
from stijl.grammar.geometry import Bools, Geometry, Ints, Row, Table, Work, work_at
from stijl.grammar.grid import Grid, edge_points, grid_for, is_line, junction_pattern, lay_out
from stijl.grammar.junctions import ARMS, LEGAL_JUNCTIONS
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.lozenges import hidden_length, place_shows, shows, squares_show, stretch_shows
from stijl.grammar.words import HORIZONTAL, MAX_GAP, VERTICAL, X, Y

ROUNDING = 1e-9  # of a canvas side: lengths this close are equal
NOTHING = -1


class Fault(IntEnum):
    LOOSE_END = 0
    INNER_GAP = 1
    WIDE_GAP = 2
    GAP_BEFORE_CROSSING = 3
    NO_VERTICAL = 4
    ELBOW = 5
    TWO_COLORS = 6
    LINE_OUTSIDE = 7
    LINE_WITHOUT_SIZE = 8
    PAINT_OUTSIDE = 9
    PAINT_WITHOUT_SIZE = 10
    POINT_OUTSIDE = 11
    OVERLAP = 12


# `piece` and `paint` number the part at fault within its work, and `other` the part of that kind that it clashes with.
# Insets are numbered after the paints.
FAULT = np.dtype(
    [("work", "i8"), ("fault", "i8"), ("x", "f8"), ("y", "f8"), ("piece", "i8"), ("paint", "i8"), ("other", "i8")]
)


class Findings(NamedTuple):
    rows: Table
    found: Ints  # one number, which runs on when the rows are full
    work: int


def find_faults(batch: Batch) -> Table:
    """Every fault of every work, as rows of `FAULT` in the order of the works."""
    check, grid, room = runner(check_works, batch.effort), grid_for(batch.geometry), 256
    while True:
        rows, count = np.empty(room, FAULT), np.zeros(1, np.int64)
        check(batch.geometry, grid, rows, count)
        if count[0] <= room:
            return rows[: count[0]]
        room = int(count[0])


def is_legal(batch: Batch) -> Bools:
    legal = np.ones(len(batch), np.bool_)
    legal[find_faults(batch)["work"]] = False
    return legal


@kernel
def check_works(geometry: Geometry, grid: Grid, rows: Table, count: Ints) -> None:
    for i in range(len(geometry.canvas)):
        work, findings = work_at(geometry, i), Findings(rows, count, i)
        if lay_out(work, grid):
            check_colors(work, findings)
        check_canvas(work, findings)
        check_junctions(work, grid, findings)
        check_gaps(work, grid, findings)
        check_overlaps(work, findings)
        if not has_vertical(work):
            report(findings, Fault.NO_VERTICAL, (work.canvas[X] / 2, work.canvas[Y] / 2), NOTHING, NOTHING, NOTHING)


@kernel
def report(findings: Findings, fault: Fault, place: tuple[float, float], piece: int, paint: int, other: int) -> None:
    if findings.found[0] < len(findings.rows):
        row = findings.rows[findings.found[0]]
        row["work"], row["fault"], row["x"], row["y"] = findings.work, fault.value, place[X], place[Y]
        row["piece"], row["paint"], row["other"] = piece, paint, other
    findings.found[0] += 1


@inline_kernel
def place_on(work: Work, piece: Row, along: float) -> tuple[float, float]:
    across = work.points[piece["axis"]][piece["at"]]
    return (across, along) if piece["axis"] == VERTICAL else (along, across)


@inline_kernel
def middle(work: Work, axis: int, start: int, end: int) -> float:
    return float(work.points[axis][start] + work.points[axis][end]) / 2


@inline_kernel
def is_within(low: float, high: float, side: float) -> bool:
    return low >= -ROUNDING * side and high <= side + ROUNDING * side


@inline_kernel
def has_vertical(work: Work) -> bool:
    found = False
    for piece in work.pieces:
        found |= piece["axis"] == VERTICAL and stretch_shows(work, VERTICAL, piece["at"], piece["start"], piece["end"])
    return found


@kernel
def check_canvas(work: Work, findings: Findings) -> None:
    found_before = findings.found[0]
    xs, ys = work.points
    for number, piece in enumerate(work.pieces):
        axis = piece["axis"]
        (low, high), (start, end) = piece_faces(work, piece), piece_tips(work, piece)
        place = place_on(work, piece, (start + end) / 2)
        if not (piece["width"] > 0 and start < end and piece["start_gap"] >= 0 and piece["end_gap"] >= 0):
            report(findings, Fault.LINE_WITHOUT_SIZE, place, number, NOTHING, NOTHING)
        elif not (is_within(low, high, work.canvas[axis]) and is_within(start, end, work.canvas[1 - axis])):
            report(findings, Fault.LINE_OUTSIDE, place, number, NOTHING, NOTHING)
    for number, paint in enumerate(work.paints):
        check_rectangle(work, findings, paint, number)
    for number, inset in enumerate(work.insets):
        check_rectangle(work, findings, inset, len(work.paints) + number)
    corners_fit = xs[0] == 0 and ys[0] == 0 and xs[-1] == work.canvas[X] > 0 and ys[-1] == work.canvas[Y] > 0
    if findings.found[0] == found_before and not corners_fit:
        place = (xs[0] if xs[0] < 0 else xs[-1], ys[0] if ys[0] < 0 else ys[-1])
        report(findings, Fault.POINT_OUTSIDE, place, NOTHING, NOTHING, NOTHING)


@inline_kernel
def check_rectangle(work: Work, findings: Findings, paint: Row, number: int) -> None:
    xs, ys = work.points
    left, top, right, bottom = xs[paint["left"]], ys[paint["top"]], xs[paint["right"]], ys[paint["bottom"]]
    place = ((left + right) / 2, (top + bottom) / 2)
    if left >= right or top >= bottom:
        report(findings, Fault.PAINT_WITHOUT_SIZE, place, NOTHING, number, NOTHING)
    elif left < 0 or top < 0 or right > work.canvas[X] or bottom > work.canvas[Y]:
        report(findings, Fault.PAINT_OUTSIDE, place, NOTHING, number, NOTHING)


@kernel
def check_junctions(work: Work, grid: Grid, findings: Findings) -> None:
    (left, right), (top, bottom) = edge_points(work, X), edge_points(work, Y)
    for x in range(left + 1, right):
        for y in range(top + 1, bottom):
            pattern = junction_pattern(grid, x, y)
            if LEGAL_JUNCTIONS[pattern] or not place_shows(work, X, work.points[X][x], work.points[Y][y]):
                continue
            down, across = grid.segments[VERTICAL, x], grid.segments[HORIZONTAL, y]
            piece = max(NOTHING, down[y - 1], down[y], across[x - 1], across[x])
            paint = max(grid.paints[x - 1, y - 1], grid.paints[x, y - 1], grid.paints[x - 1, y], grid.paints[x, y])
            fault = Fault.LOOSE_END if pattern in ARMS else Fault.ELBOW
            place = (work.points[X][x], work.points[Y][y])
            report(findings, fault, place, int(piece), int(paint) if piece == NOTHING else NOTHING, NOTHING)


@kernel
def check_gaps(work: Work, grid: Grid, findings: Findings) -> None:
    for number, piece in enumerate(work.pieces):
        if piece["start_gap"] <= 0 and piece["end_gap"] <= 0:
            continue
        axis, position = piece["axis"], work.points[piece["axis"]][piece["at"]]
        along, side, hidden = work.points[1 - axis], work.canvas[1 - axis], hidden_length(work, axis, position)
        start_tip, end_tip = piece_tips(work, piece)
        for point, edge, tip in (
            (along[piece["start"]], hidden, start_tip),
            (along[piece["end"]], side - hidden, end_tip),
        ):
            if tip == point or not place_shows(work, axis, position, tip):
                continue
            if point != edge and place_shows(work, axis, position, point):
                report(findings, Fault.INNER_GAP, place_on(work, piece, tip), number, NOTHING, NOTHING)
            elif abs(tip - edge) > (MAX_GAP + ROUNDING) * side:
                report(findings, Fault.WIDE_GAP, place_on(work, piece, tip), number, NOTHING, NOTHING)
            elif is_crossed_between(work, grid, piece, min(edge, tip), max(edge, tip)):
                report(findings, Fault.GAP_BEFORE_CROSSING, place_on(work, piece, tip), number, NOTHING, NOTHING)


@kernel
def is_crossed_between(work: Work, grid: Grid, piece: Row, low: float, high: float) -> bool:
    """Whether a crossing line, other than one along the canvas edge, meets the piece's grid point in this range."""
    crossing, at = 1 - int(piece["axis"]), int(piece["at"])
    first, last = edge_points(work, crossing)
    for point in range(first + 1, last):
        if low <= work.points[crossing][point] <= high:
            for step in range(max(at - 1, 0), min(at + 1, len(work.points[1 - crossing]) - 1)):
                if is_line(grid, crossing, point, step):
                    return True
    return False


@kernel
def check_overlaps(work: Work, findings: Findings) -> None:
    for number, piece in enumerate(work.pieces):
        axis = piece["axis"]
        low, high = piece_faces(work, piece)
        touching = ROUNDING * work.canvas[axis]
        for earlier in range(number):
            other = work.pieces[earlier]
            start, end = max(piece["start"], other["start"]), min(piece["end"], other["end"])
            if other["axis"] == axis and start < end:
                other_low, other_high = piece_faces(work, other)
                near, far, along = max(low, other_low), min(high, other_high), work.points[1 - axis]
                # Lines of two colours can be told apart even where they touch.
                clashes = near <= far + (touching if piece["color"] == other["color"] else -touching)
                if clashes and shows(work, axis, (near, far), (along[start], along[end])):
                    place = place_on(work, piece, middle(work, 1 - axis, start, end))
                    report(findings, Fault.OVERLAP, place, number, NOTHING, earlier)


@kernel
def check_colors(work: Work, findings: Findings) -> None:
    for number, paint in enumerate(work.paints):
        for earlier in range(number):
            other = work.paints[earlier]
            left, right = max(paint["left"], other["left"]), min(paint["right"], other["right"])
            top, bottom = max(paint["top"], other["top"]), min(paint["bottom"], other["bottom"])
            if (
                paint["color"] != other["color"]
                and left < right
                and top < bottom
                and squares_show(work, left, top, right, bottom)
            ):
                place = (middle(work, X, left, right), middle(work, Y, top, bottom))
                report(findings, Fault.TWO_COLORS, place, NOTHING, number, earlier)
