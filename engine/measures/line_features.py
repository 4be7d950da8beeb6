"""The features of a work's lines that no formula states. The row starts as zeros, but for the formulas."""

import math

from stijl.engine.measures.relations import are_twins
from stijl.grammar.geometry import Row, Table
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import HORIZONTAL, VERTICAL, X, Y

Canvas = tuple[float, float]
ALIGNED = 0.008  # of a side; the eye takes lines this near to be on one grid point


@inline_kernel
def mean_or(total: float, count: float, otherwise: float) -> float:
    return total / count if count > 0 else otherwise


@inline_kernel
def edges_reached(stroke: Row, canvas: Canvas) -> int:
    return int(stroke["low"] <= 0.0) + int(stroke["high"] >= canvas[1 - stroke["axis"]])


@kernel
def measure_lines(canvas: Canvas, strokes: Table, row: Row) -> None:
    """How long the lines are, and where they lie."""
    row["shortest_line"], row["axis_x"], row["axis_y"] = 1.0, 0.5, 0.5
    lengths = outward = short_x = short_y = 0.0
    for stroke in strokes:
        if stroke["seam"]:
            continue
        axis, reached = stroke["axis"], edges_reached(stroke, canvas)
        place, length = stroke["position"] / canvas[axis], (stroke["high"] - stroke["low"]) / canvas[1 - axis]
        if reached < 2:
            middle = (stroke["low"] + stroke["high"]) / 2 / canvas[1 - axis]
            short_x += place if axis == VERTICAL else middle
            short_y += middle if axis == VERTICAL else place
        elif axis == VERTICAL:
            row["axis_x"] = min(row["axis_x"], abs(place - 0.5))
        else:
            row["axis_y"] = min(row["axis_y"], abs(place - 0.5))
        row["enclosed"] += reached == 0
        row["shortest_line"] = min(row["shortest_line"], length)
        lengths, outward = lengths + length, outward + abs(place - 0.5)
    lines, short = row["lines"], row["leaning"]
    row["mean_line"], row["lines_outward"] = mean_or(lengths, lines, 0.0), mean_or(outward, lines, 0.0)
    row["short_lines_x"], row["short_lines_y"] = mean_or(short_x, short, 0.5), mean_or(short_y, short, 0.5)


@kernel
def measure_widths(canvas: Canvas, strokes: Table, row: Row) -> None:
    """Widths are shares of the side of a square as large as the canvas."""
    size = math.sqrt(canvas[X] * canvas[Y])
    thinnest, thickest, vertical, horizontal, ink = size, 0.0, 0.0, 0.0, 0.0
    for stroke in strokes:
        if not stroke["seam"]:
            width = stroke["width"]
            thinnest, thickest = min(thinnest, width), max(thickest, width)
            vertical += width if stroke["axis"] == VERTICAL else 0.0
            horizontal += width if stroke["axis"] == HORIZONTAL else 0.0
            ink += width * (stroke["high"] - stroke["low"])
    row["ink"] = ink / (size * size)
    row["mean_width"] = mean_or(vertical + horizontal, row["lines"], 0.0) / size
    row["thinnest_line"], row["thickest_line"] = min(thinnest, thickest) / size, thickest / size
    row["horizontal_weight"] = mean_or(horizontal * row["vertical"], vertical * row["horizontal"], 1.0)


@kernel
def measure_spacing(canvas: Canvas, strokes: Table, row: Row) -> None:
    row["nearest_lines"] = 1.0
    row["margin_left"], row["widest_band_x"], row["margin_right"] = bands(canvas, strokes, VERTICAL, row)
    row["margin_top"], row["widest_band_y"], row["margin_bottom"] = bands(canvas, strokes, HORIZONTAL, row)
    row["nearest_edge"] = min(row["margin_left"], row["margin_right"], row["margin_top"], row["margin_bottom"])


@kernel
def bands(canvas: Canvas, strokes: Table, axis: int, row: Row) -> tuple[float, float, float]:
    """The first, the widest and the last of the bands between one direction's inner lines, as shares of the side."""
    first, widest, before = 1.0, 0.0, 0.0
    for stroke in strokes:
        place = stroke["position"] / canvas[axis]
        if stroke["axis"] != axis or stroke["seam"] or not 0.0 < place < 1.0:
            continue
        if before == 0.0:
            first = place
        elif place - before < ALIGNED:
            row["resumed"] += 1
        else:
            row["nearest_lines"] = min(row["nearest_lines"], place - before)
        widest, before = max(widest, place - before), place
    return first, max(widest, 1.0 - before), 1.0 - before


@kernel
def measure_crossings(canvas: Canvas, strokes: Table, row: Row) -> None:
    crossings = twins = 0
    for number, first in enumerate(strokes):
        if first["seam"]:
            continue
        for second in strokes[number + 1 :]:
            if second["axis"] == first["axis"]:
                twins += are_twins(first, second, canvas)
            else:
                crossings += (
                    (first["start"] < second["at"] < first["end"])
                    and (second["start"] < first["at"] < second["end"])
                    and not second["seam"]
                )
    row["crossings"], row["double_pairs"] = crossings, twins
