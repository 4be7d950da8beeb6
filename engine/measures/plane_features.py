"""Features of a work's cells and colours. Each kernel writes into a row of features that starts as zeros."""

import math

from stijl.engine.measures.line_features import Canvas, mean_or
from stijl.engine.measures.relations import share_a_side
from stijl.grammar.geometry import Row, Table
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, BLUE, GRAY, RED, WHITE, YELLOW, X, Y

SLIVER = 0.04  # of the side of a square as large as the canvas


@inline_kernel
def sides(rectangle: Row) -> tuple[float, float]:
    return rectangle["x1"] - rectangle["x0"], rectangle["y1"] - rectangle["y0"]


@inline_kernel
def centre(rectangle: Row, canvas: Canvas) -> tuple[float, float]:
    return (rectangle["x0"] + rectangle["x1"]) / 2 / canvas[X], (rectangle["y0"] + rectangle["y1"]) / 2 / canvas[Y]


@inline_kernel
def on_edges(rectangle: Row, canvas: Canvas) -> tuple[bool, bool]:
    """Whether it lies on the left or right edge, and whether on the top or bottom."""
    return (
        (rectangle["x0"] <= 0.0) | (rectangle["x1"] >= canvas[X]),
        (rectangle["y0"] <= 0.0) | (rectangle["y1"] >= canvas[Y]),
    )


@kernel
def measure_cells(canvas: Canvas, cells: Table, row: Row) -> None:
    whole = canvas[X] * canvas[Y]
    size = math.sqrt(whole)
    largest = second = largest_inner = typical = squarenesses = 0.0
    smallest, narrowest, least_square = whole, size, 1.0
    inner = wide = slivers = colored = 0
    for cell in cells:
        width, height = sides(cell)
        area, squareness = width * height, min(width, height) / max(width, height)
        if area > largest:
            row["largest_x"], row["largest_y"] = centre(cell, canvas)
            row["largest_squareness"] = squareness
        largest, second = max(largest, area), max(second, min(largest, area))
        smallest, narrowest = min(smallest, area), min(narrowest, width, height)
        least_square = min(least_square, squareness)
        is_inner = on_edges(cell, canvas) == (False, False)
        largest_inner = max(largest_inner, area * is_inner)
        typical += area * area
        squarenesses += squareness
        inner += is_inner
        wide += width > height
        slivers += min(width, height) < SLIVER * size
        colored += cell["color"] != WHITE

    count = max(len(cells), 1)
    row["cells"], row["slivers"], row["crossed_colors"] = count, slivers, colored
    row["largest_cell"], row["second_cell"], row["smallest_cell"] = largest / whole, second / whole, smallest / whole
    row["largest_inner_cell"], row["typical_cell"] = largest_inner / whole, typical / whole / whole
    row["evenness"] = mean_or(1.0, count * row["typical_cell"], 1.0)
    row["narrowest_cell"] = narrowest / size
    row["mean_squareness"], row["least_squareness"] = squarenesses / count, least_square
    row["inner_part"], row["wide_part"], row["colored_part"] = inner / count, wide / count, colored / count


@kernel
def measure_colors(canvas: Canvas, areas: Table, row: Row) -> None:
    """How much there is of each colour, and where. The coloured cells have been counted."""
    for number, area in enumerate(areas):
        width, height = sides(area)
        share = width * height / (canvas[X] * canvas[Y])
        add_color(area["color"], share, row)
        if area["color"] == WHITE:
            continue
        at_side, at_end = on_edges(area, canvas)
        row["colored"] += 1
        row["corner_colors"] += at_side and at_end
        if not (at_side or at_end):
            row["inland_colors"] += 1
            row["inland_share"] += share
        if area["color"] > GRAY:
            for other in areas[number + 1 :]:
                across = min(area["right"], other["right"]) - max(area["left"], other["left"])
                down = min(area["bottom"], other["bottom"]) - max(area["top"], other["top"])
                row["touching_colors"] += other["color"] > GRAY and share_a_side(across, down)
    row["crossed_colors"] -= row["colored"]
    row["primaries"] = min(row["red"], 1) + min(row["yellow"], 1) + min(row["blue"], 1)
    row["share_primary"] = row["share_red"] + row["share_yellow"] + row["share_blue"]


@inline_kernel
def add_color(color: int, share: float, row: Row) -> None:
    if color == WHITE:
        row["share_white"] += share
    elif color == GRAY:
        row["gray"], row["share_gray"] = row["gray"] + 1, row["share_gray"] + share
    elif color == RED:
        row["red"], row["share_red"] = row["red"] + 1, row["share_red"] + share
    elif color == YELLOW:
        row["yellow"], row["share_yellow"] = row["yellow"] + 1, row["share_yellow"] + share
    elif color == BLUE:
        row["blue"], row["share_blue"] = row["blue"] + 1, row["share_blue"] + share
    else:
        row["black"], row["share_black"] = row["black"] + 1, row["share_black"] + share


@kernel
def measure_primaries(canvas: Canvas, areas: Table, row: Row) -> None:
    """The sizes, shapes and places of the red, yellow and blue areas."""
    count, smallest = 0, 1.0
    largest = second = whole = squarenesses = outward = 0.0
    sum_x = sum_y = sum_of_squares = weighted_x = weighted_y = 0.0
    for area in areas:
        if not GRAY < area["color"] < BLACK:
            continue
        (width, height), (x, y) = sides(area), centre(area, canvas)
        share = width * height / (canvas[X] * canvas[Y])
        count, whole = count + 1, whole + share
        largest, second, smallest = max(largest, share), max(second, min(largest, share)), min(smallest, share)
        squarenesses += min(width, height) / max(width, height)
        outward += max(abs(x - 0.5), abs(y - 0.5))
        sum_x, sum_y, sum_of_squares = sum_x + x, sum_y + y, sum_of_squares + x * x + y * y
        weighted_x, weighted_y = weighted_x + share * x, weighted_y + share * y

    row["largest_primary"], row["second_primary"], row["smallest_primary"] = largest, second, min(smallest, largest)
    row["dominance"] = mean_or(largest, whole, 1.0)
    row["color_squareness"], row["color_outward"] = mean_or(squarenesses, count, 0.5), mean_or(outward, count, 0.35)
    row["color_x"], row["color_y"] = mean_or(weighted_x, whole, 0.5), mean_or(weighted_y, whole, 0.5)
    row["color_offset"] = math.sqrt((row["color_x"] - 0.5) ** 2 + (row["color_y"] - 0.5) ** 2)
    variance = mean_or(sum_of_squares - mean_or(sum_x * sum_x + sum_y * sum_y, count, 0.0), count, 0.0)
    row["color_scatter"] = math.sqrt(max(variance, 0.0)) if count > 1 else 0.0
