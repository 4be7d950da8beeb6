"""The guide's answer to each choice: the option or the value that builds a given work."""

import math

from stijl.engine.ordered import choices
from stijl.engine.ordered.cells import faces_of, is_free
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.order import seed_precedes
from stijl.engine.ordered.state import FAR, NONE, extent, fail, shared
from stijl.engine.ordered.steps.options import (
    COUNTED_COLORS,
    FAR_EDGE,
    FLOATING,
    FLUSH_FAR,
    FLUSH_NEAR,
    INSIDE,
    NARROWER,
    NEAR_EDGE,
    STAY,
    WIDTH_STEP,
)
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, GRAY, RED, X, Y


@kernel
def answer(real: Row, board: Row, choice: Choice, item: int) -> float:
    if choice.subject == choices.OF_FINISH:
        return float(board["given"])
    if choice.subject == choices.OF_LINE:
        return _of_line(real["lines"][board["line_count"]], board, choice, item)
    if choice.subject == choices.OF_AREA:
        return _of_area(real, board, choice)
    if choice.subject == choices.OF_END:
        line, end = real["lines"][item // 2], item % 2
        gap = line["gaps"][end]
        return float(
            line["fills"][end] if choice == choices.FILL else gap if choice == choices.GAP_SIZE else int(gap > 0)
        )
    return _of_work(real, choice, item)


@kernel
def nearest_point(real: Row, axis: int, position: float) -> float:
    nearest = 0.0
    for point in real["points"][axis, : real["point_counts"][axis]]:
        nearest = point if abs(point - position) < abs(nearest - position) else nearest
    return nearest


@inline_kernel
def _of_work(real: Row, choice: Choice, item: int) -> float:
    lines, (width, height) = real["lines"], real["canvas"]
    if choice == choices.ASPECT:
        return math.log(width / height)
    if choice == choices.SIDE:
        return math.log(min(width, height))
    if choice == choices.USUAL_WIDTH:
        return math.log(lines[0]["width"] / min(width, height))
    if choice == choices.LINE_COUNT:
        return float(real["lines_of_axis"][item])
    if choice == choices.SPANNING_COUNT:
        return float(real["spanning_of_axis"][item])
    if choice == choices.AREA_COUNT:
        return float(real["areas_of_color"][COUNTED_COLORS[item]])
    if choice == choices.CUTTING:
        return int(item < real["cut_count"])
    if choice == choices.CUT_END:
        cut, number = real["cuts"][real["cut_count"] - 1 - item], 0
        while lines[number]["pin"] != cut // 2:
            number += 1
        return float(2 * number + cut % 2)
    has_gaps = False
    for number in range(real["line_count"]):
        has_gaps |= lines[number]["gaps"][0] + lines[number]["gaps"][1] > 0
    return int(has_gaps or choice == choices.GROWING)


@inline_kernel
def _of_line(line: Row, board: Row, choice: Choice, item: int) -> float:
    axis, position = line["axis"], line["position"]
    if choice == choices.NEW_WIDTH or choice == choices.WIDTH:
        step = round(math.log(line["width"] / board["usual_width"]) / WIDTH_STEP)
        return float(step + NARROWER if choice == choices.WIDTH else int(step != board["last_step"][axis]))
    if choice == choices.ALONG_EDGE:
        return float(NEAR_EDGE if position == 0.0 else FAR_EDGE if position == board["canvas"][axis] else INSIDE)
    if choice == choices.LEANING_CELL:
        return float(axis * board["cell_count"] + _end_cells(line, board)[0])
    if choice == choices.REACH:
        seed, first, crossed = _end_cells(line, board)
        return float(crossed if (seed == first) == (item % 2 == 1) else 0)
    return float(position)


@kernel
def _end_cells(line: Row, board: Row) -> tuple[int, int, int]:
    """The cell that a line starts in, the one at its near end, and how many others it runs through."""
    cells, axis, along = board["cells"], line["axis"], 1 - line["axis"]
    position = min(line["position"], board["canvas"][axis] * (1 - 2.0**-52))
    first, last, count = NONE, NONE, 0
    for number in range(board["cell_count"]):
        sides = cells[number]["sides"]
        if sides[axis] <= position < sides[axis + FAR]:
            count += line["ends"][0] <= sides[along] < line["ends"][1]
            first = number if sides[along] == line["ends"][0] else first
            last = number if sides[along + FAR] == line["ends"][1] else last
    if first == NONE or last == NONE:
        fail(board)
        return 0, 0, 0
    return last if cells[last]["lines"][along + FAR] > cells[first]["lines"][along] else first, first, count - 1


@inline_kernel
def _of_area(real: Row, board: Row, choice: Choice) -> float:
    if choice == choices.FORM:
        _take_next_area(real, board)
        return int(real["block_axis"] != NONE)
    area, cell, axis = real["areas"][real["area"]], board["cells"][real["cell"]], max(real["block_axis"], 0)
    if choice == choices.COLORED_CELL or choice == choices.BLOCK_CELL:
        return float(axis * board["cell_count"] + real["cell"])
    if choice == choices.PRIMARY:
        return float(area["color"] - RED)
    if choice == choices.GROWTH:
        return float(_side_to_grow(area, board))
    near, far, (low, high) = area["sides"][axis], area["sides"][axis + FAR], faces_of(cell, axis)
    flush = FLUSH_NEAR if near <= cell["sides"][axis] else FLUSH_FAR if far >= cell["sides"][axis + FAR] else FLOATING
    if choice == choices.THICKNESS:
        return float((high if flush == FLUSH_FAR else far) - (low if flush == FLUSH_NEAR else near))
    return float(flush if choice == choices.FLUSH else near)


@kernel
def _take_next_area(real: Row, board: Row) -> None:
    """Of the areas whose role it is, the one with the first seed. It is a block if it covers a part of that cell."""
    due, best = board["areas_due"], board["cells"][board["cell_count"]]  # a spare cell, for the best seed so far
    real["area"] = real["cell"] = NONE
    for number in range(real["area_count"]):
        area = real["areas"][number]
        is_early = area["color"] != BLACK and due[BLACK] > 0
        if real["are_painted"][number] or is_early or (area["color"] == GRAY and due.sum() > due[GRAY]):
            continue
        for other in range(board["cell_count"]):
            cell = board["cells"][other]
            left, top = max(cell["sides"][X], area["sides"][X]), max(cell["sides"][Y], area["sides"][Y])
            is_under = min(shared(cell, area, X), shared(cell, area, Y)) > 0.0
            if is_under and (real["area"] == NONE or not seed_precedes(best, cell["rank"], left, top)):
                real["area"], real["cell"] = number, other
                best["rank"], best["sides"][X], best["sides"][Y] = cell["rank"], left, top
    area, cell = real["areas"][real["area"]], board["cells"][real["cell"]]
    is_cut = shared(cell, area, X) < extent(cell, X), shared(cell, area, Y) < extent(cell, Y)
    real["are_painted"][real["area"]], real["block_axis"] = True, X if is_cut[X] else Y if is_cut[Y] else NONE
    if (is_cut[X] and is_cut[Y]) or not is_free(cell):
        fail(board)


@inline_kernel
def _side_to_grow(area: Row, board: Row) -> int:
    grown, is_whole = board["areas"][board["area_count"]]["sides"], True
    for side in range(4):
        reach, goal = board["reaches"][side], area["sides"][side]
        if reach != grown[side] and (reach >= goal if side < FAR else reach <= goal):
            return side
        is_whole &= grown[side] == goal
    if not is_whole:
        fail(board)
    return STAY
