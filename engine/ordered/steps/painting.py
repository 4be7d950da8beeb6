"""Giving an area's colour to its cells, and telling the cells around it."""

from stijl.engine.ordered.cells import edge_bits, is_free, is_lined, split
from stijl.engine.ordered.state import FAR, has_failed, shared
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLUE, COLORS, RED, YELLOW, X, Y

_PRIMARY_BITS, _CORNER_BIT = 1 << RED | 1 << YELLOW | 1 << BLUE, 1 << len(COLORS)


@inline_kernel
def neighbors_of(cell: Row, colors: int) -> int:
    """Whether a cell touches no colour, one at a corner, black or gray, a primary, or every colour it could take."""
    touches = int(cell["touches"])
    closeness = int(touches != 0) + int(touches & ~_CORNER_BIT != 0) + int(touches & _PRIMARY_BITS != 0)
    return 4 if touches & colors == colors else closeness


@inline_kernel
def is_under(cell: Row, area: Row) -> bool:
    return min(shared(cell, area, X), shared(cell, area, Y)) > 0.0


@kernel
def cut_around(board: Row, area: Row) -> None:
    """Make a seam wherever a side of the area crosses a cell."""
    for side in range(4):
        axis, position = side % FAR, area["sides"][side]
        for number in range(board["cell_count"]):
            cell = board["cells"][number]
            is_crossed = cell["sides"][axis] < position < cell["sides"][axis + FAR]
            if is_crossed and is_under(cell, area) and not has_failed(board):
                split(board, number, axis, position, 0.0, 1)


@kernel
def paint(board: Row, area: Row) -> bool:
    """Colour an area, which is made of whole cells, and answer whether it meets its own colour with no line between."""
    color, free, runs_on = area["color"], 0, False
    for number in range(board["cell_count"]):
        cell = board["cells"][number]
        across, down = shared(cell, area, X), shared(cell, area, Y)
        meets = min(across, down) == 0.0
        borders = meets & (across + down > 0.0)
        if borders & (cell["color"] == color):
            board["contacts"] |= 1 << color
            runs_on |= _meets_at_seam(area, cell)
        cell["color"] = color if min(across, down) > 0.0 else cell["color"]
        cell["touches"] |= borders * (1 << color) | meets * _CORNER_BIT
        cell["twins"] |= (borders & (_aligns(cell, area, X) | _aligns(cell, area, Y))) * (1 << color)
        free += is_free(cell)
    board["free"] = free
    board["colored_edges"] |= edge_bits(board, area)
    return runs_on


@inline_kernel
def _meets_at_seam(area: Row, neighbor: Row) -> bool:
    for side in range(4):
        if neighbor["sides"][side] == area["sides"][(side + FAR) % 4]:
            return not is_lined(neighbor, side)
    return False


@inline_kernel
def _aligns(cell: Row, area: Row, axis: int) -> bool:
    near, far = cell["sides"][axis] == area["sides"][axis], cell["sides"][axis + FAR] == area["sides"][axis + FAR]
    return bool(near & far)
