"""The features of a work's cells and colours that no formula states."""

import math

from stijl.engine.measures.line_features import Canvas, mean_or
from stijl.engine.measures.relations import share_a_side
from stijl.grammar.geometry import Row, Table
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, GRAY, X, Y

SLIVER = 0.04  # of the side of a square as large as the canvas


@inline_kernel
def sides(rectangle: Row) -> tuple[float, float]:
    return rectangle["x1"] - rectangle["x0"], rectangle["y1"] - rectangle["y0"]


@inline_kernel
def centre(rectangle: Row, canvas: Canvas) -> tuple[float, float]:
    return (rectangle["x0"] + rectangle["x1"]) / 2 / canvas[X], (rectangle["y0"] + rectangle["y1"]) / 2 / canvas[Y]


@kernel
def measure_cells(canvas: Canvas, cells: Table, row: Row) -> None:
    whole = canvas[X] * canvas[Y]
    size = math.sqrt(whole)
    largest = second = squarenesses = 0.0
    narrowest, least_square = size, 1.0
    wide = slivers = 0
    for cell in cells:
        width, height = sides(cell)
        area, squareness = width * height, min(width, height) / max(width, height)
        if area > largest:
            row["largest_x"], row["largest_y"] = centre(cell, canvas)
            row["largest_squareness"] = squareness
        largest, second = max(largest, area), max(second, min(largest, area))
        narrowest, least_square = min(narrowest, width, height), min(least_square, squareness)
        squarenesses += squareness
        wide += width > height
        slivers += min(width, height) < SLIVER * size

    count = max(len(cells), 1)
    row["slivers"], row["wide_part"] = slivers, wide / count
    row["second_cell"], row["narrowest_cell"] = second / whole, narrowest / size
    row["mean_squareness"], row["least_squareness"] = squarenesses / count, least_square


@kernel
def measure_contacts(areas: Table, row: Row) -> None:
    for number, area in enumerate(areas):
        if area["color"] > GRAY:
            for other in areas[number + 1 :]:
                across = min(area["right"], other["right"]) - max(area["left"], other["left"])
                down = min(area["bottom"], other["bottom"]) - max(area["top"], other["top"])
                row["touching_colors"] += other["color"] > GRAY and share_a_side(across, down)


@kernel
def measure_primaries(canvas: Canvas, areas: Table, row: Row) -> None:
    """The sizes, shapes and places of the red, yellow and blue areas."""
    count = 0
    largest = second = whole = squarenesses = outward = 0.0
    sum_x = sum_y = sum_of_squares = weighted_x = weighted_y = 0.0
    for area in areas:
        if not GRAY < area["color"] < BLACK:
            continue
        (width, height), (x, y) = sides(area), centre(area, canvas)
        share = width * height / (canvas[X] * canvas[Y])
        count, whole = count + 1, whole + share
        largest, second = max(largest, share), max(second, min(largest, share))
        squarenesses += min(width, height) / max(width, height)
        outward += max(abs(x - 0.5), abs(y - 0.5))
        sum_x, sum_y, sum_of_squares = sum_x + x, sum_y + y, sum_of_squares + x * x + y * y
        weighted_x, weighted_y = weighted_x + share * x, weighted_y + share * y

    row["second_primary"] = second
    row["color_squareness"], row["color_outward"] = mean_or(squarenesses, count, 0.5), mean_or(outward, count, 0.35)
    row["color_x"], row["color_y"] = mean_or(weighted_x, whole, 0.5), mean_or(weighted_y, whole, 0.5)
    row["color_offset"] = math.sqrt((row["color_x"] - 0.5) ** 2 + (row["color_y"] - 0.5) ** 2)
    variance = mean_or(sum_of_squares - mean_or(sum_x * sum_x + sum_y * sum_y, count, 0.0), count, 0.0)
    row["color_scatter"] = math.sqrt(max(variance, 0.0)) if count > 1 else 0.0
