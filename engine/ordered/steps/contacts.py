"""Areas of one colour that border on each other, which the checker would regroup if it could make a larger one."""

from stijl.engine.ordered.cells import sides_of
from stijl.engine.ordered.state import begin_area, extent, shared
from stijl.engine.ordered.steps.painting import is_under
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y


@kernel
def has_larger_area(board: Row) -> bool:
    """Whether cells of a colour make a rectangle that outranks each area which it cuts, and so is an area itself."""
    cells, listed, count = board["cells"], board["path"], 0
    for number in range(board["cell_count"]):
        listed[count] = number
        count += board["contacts"] >> cells[number]["color"] & 1
    for one in range(count):
        color, (left, top, least_right, least_bottom) = cells[listed[one]]["color"], sides_of(cells[listed[one]])
        for other in range(count):
            most_left, most_top, right, bottom = sides_of(cells[listed[other]])
            are_corners = (left <= most_left) & (top <= most_top) & (least_right <= right) & (least_bottom <= bottom)
            if are_corners & (one != other) & (color == cells[listed[other]]["color"]):
                rectangle = begin_area(board, (left, top, right, bottom))
                if _is_whole_cells(board, rectangle, color) and _outranks_areas(board, rectangle):
                    return True
    return False


@inline_kernel
def _is_whole_cells(board: Row, rectangle: Row, color: int) -> bool:
    for number in range(board["cell_count"]):
        cell = board["cells"][number]
        is_inside = shared(cell, rectangle, X) == extent(cell, X) and shared(cell, rectangle, Y) == extent(cell, Y)
        if is_under(cell, rectangle) and not (is_inside and cell["color"] == color):
            return False
    return True


@inline_kernel
def _outranks_areas(board: Row, rectangle: Row) -> bool:
    size = _size_in_common(rectangle, rectangle)
    for number in range(board["area_count"]):
        area = board["areas"][number]
        common = _size_in_common(area, rectangle)
        if common == size or (common > 0.0 and _size_in_common(area, area) > size):
            return False
    return True


@inline_kernel
def _size_in_common(one: Row, other: Row) -> float:
    return max(shared(one, other, X), 0.0) * max(shared(one, other, Y), 0.0)
