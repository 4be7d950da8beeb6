"""A given work as the guide holds it: its lines in the order in which the walk would add them, and its areas."""

import numpy as np

from stijl.engine.ordered.order import end_that_opens_ring, line_precedes, next_stop, support_of
from stijl.engine.ordered.state import AREA, LINE, NONE, fields
from stijl.engine.sampler import MAX_AREAS, MAX_LINES
from stijl.grammar.geometry import MAX_GRID_POINTS, Row, Table, Work
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, FILL_BOTH, WHITE, X, Y

MOST_LINES, MOST_AREAS = 2 * MAX_LINES, MAX_AREAS * (len(COLORS) - 1)
MOST_CUTS = MOST_LINES * MAX_LINES

# A line's `ends` are those with which it is first drawn. Cuts shorten it to those that it has in the work.
DERIVATION = np.dtype(
    [
        ("canvas", "f8", 2),
        ("points", "f8", (2, MAX_GRID_POINTS)),
        *fields("i8", 2, "point_counts", "lines_of_axis", "spanning_of_axis"),
        ("areas_of_color", "i8", len(COLORS)),
        *fields("i8", (), "line_count", "area_count", "cut_count"),
        *fields("i8", (), "area", "cell", "block_axis"),  # the area at hand, the cell that it begins in, and how
        ("lines", LINE, MOST_LINES + 1),  # with one to spare, for swapping
        ("cuts", "i8", MOST_CUTS),  # the last comes first; each is twice its line's `pin`, plus the end
        ("areas", AREA, MOST_AREAS),
        ("are_painted", "u1", MOST_AREAS),
    ],
    align=True,
)


@kernel
def derive(work: Work, strokes: Table, areas: Table, board: Row, real: Row) -> bool:
    """Fill a derivation, and answer whether the work has one. The board has the work's canvas."""
    real["cut_count"] = 0
    for axis in range(2):
        real["canvas"][axis], real["point_counts"][axis] = work.canvas[axis], len(work.points[axis])
        for number, point in enumerate(work.points[axis]):
            real["points"][axis, number] = point
    if not (_take_lines(work, strokes, real) and _take_areas(areas, real)):
        return False
    lines, count = real["lines"], real["line_count"]
    while not _put_in_order(board, real):
        option = end_that_opens_ring(board, lines, count)
        if option == NONE or real["cut_count"] == MOST_CUTS:
            return False
        line, end = lines[option // 2], option % 2
        line["ends"][end] = next_stop(board, lines, count, line, end)
        real["cuts"][real["cut_count"]] = 2 * line["pin"] + end
        real["cut_count"] += 1
    return True


@inline_kernel
def _take_lines(work: Work, strokes: Table, real: Row) -> bool:
    real["line_count"] = real["lines_of_axis"][X] = real["lines_of_axis"][Y] = 0
    for stroke in strokes:
        if stroke["seam"]:
            continue
        if real["lines_of_axis"][stroke["axis"]] == MAX_LINES:
            return False
        line = real["lines"][real["line_count"]]
        line["axis"], line["position"], line["width"] = stroke["axis"], stroke["position"], stroke["width"]
        line["ends"][0], line["ends"][1], line["pin"] = stroke["low"], stroke["high"], real["line_count"]
        line["gaps"][0], line["gaps"][1] = stroke["start_gap"], stroke["end_gap"]
        line["fills"][0] = line["fills"][1] = FILL_BOTH
        for piece in work.pieces:
            if piece["axis"] == stroke["axis"] and piece["at"] == stroke["at"]:
                line["fills"][0] = piece["start_fill"] if piece["start"] == stroke["start"] else line["fills"][0]
                line["fills"][1] = piece["end_fill"] if piece["end"] == stroke["end"] else line["fills"][1]
        real["line_count"] += 1
        real["lines_of_axis"][stroke["axis"]] += 1
    return True


@inline_kernel
def _take_areas(areas: Table, real: Row) -> bool:
    real["area_count"] = 0
    for color in range(len(COLORS)):
        real["areas_of_color"][color] = 0
    for found in areas:
        if found["color"] == WHITE:
            continue
        if real["areas_of_color"][found["color"]] == MAX_AREAS:
            return False
        area, sides = real["areas"][real["area_count"]], (found["x0"], found["y0"], found["x1"], found["y1"])
        for side in range(4):
            area["sides"][side] = sides[side]
        area["color"], real["are_painted"][real["area_count"]] = found["color"], False
        real["area_count"] += 1
        real["areas_of_color"][found["color"]] += 1
    return True


@kernel
def _put_in_order(board: Row, real: Row) -> bool:
    """Answer whether every line had something to lean on when its turn came."""
    lines, count = real["lines"], real["line_count"]
    real["spanning_of_axis"][X] = real["spanning_of_axis"][Y] = 0
    for placed in range(count):
        best = NONE
        for number in range(placed, count):
            line = lines[number]
            if best == NONE or _comes_first(board, line, lines[best]):
                supports = support_of(board, lines, placed, line, 0), support_of(board, lines, placed, line, 1)
                best = number if max(supports) < placed else best
        if best == NONE:
            return False
        real["spanning_of_axis"][lines[best]["axis"]] += _spans(board, lines[best])
        lines[count] = lines[best]
        lines[best] = lines[placed]
        lines[placed] = lines[count]
    return True


@inline_kernel
def _spans(board: Row, line: Row) -> bool:
    length, axis = line["ends"][1] - line["ends"][0], line["axis"]
    return bool(length == board["canvas"][1 - axis] and 0.0 < line["position"] < board["canvas"][axis])


@inline_kernel
def _comes_first(board: Row, line: Row, other: Row) -> bool:
    spans, other_spans = _spans(board, line), _spans(board, other)
    if spans and other_spans:
        return bool(line["position"] < other["position"] if line["axis"] == other["axis"] else line["axis"] == X)
    if spans or other_spans:
        return spans
    return line_precedes(line, other["axis"], other["position"], other["ends"][0], other["ends"][1])
