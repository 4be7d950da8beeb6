"""The cells that a board's lines and seams leave."""

from stijl.engine.ordered.state import FAR, MOST_PARTS, NONE, Sides, fail, log_share
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import WHITE, X, Y


@inline_kernel
def is_free(cell: Row) -> bool:
    return bool((cell["color"] == WHITE) & (cell["kept"] == 0))


@inline_kernel
def on_edge(cell: Row, side: int) -> int:
    return int(cell["edges"]) >> side & 1


@inline_kernel
def edges_on(cell: Row, axis: int) -> int:
    """How many of a cell's two sides on an axis lie on the canvas edge."""
    return on_edge(cell, axis) + on_edge(cell, axis + FAR)


@inline_kernel
def edge_bits(board: Row, rectangle: Row) -> int:
    bits = 0
    for axis in range(2):
        bits |= int(rectangle["sides"][axis] == 0.0) << axis
        bits |= int(rectangle["sides"][axis + FAR] == board["canvas"][axis]) << axis + FAR
    return bits


@inline_kernel
def is_lined(cell: Row, side: int) -> bool:
    return bool(cell["faces"][side] != cell["sides"][side])


@inline_kernel
def sides_of(cell: Row) -> Sides:
    sides = cell["sides"]
    return sides[X], sides[Y], sides[X + FAR], sides[Y + FAR]


@inline_kernel
def faces_of(cell: Row, axis: int) -> tuple[float, float]:
    return cell["faces"][axis], cell["faces"][axis + FAR]


@kernel
def set_side(board: Row, cell: Row, side: int, position: float, face: float, line: int, order: int) -> None:
    axis = side % FAR
    cell["sides"][side], cell["faces"][side], cell["lines"][side], cell["orders"][side] = position, face, line, order
    cell["log_sides"][axis] = log_share(board, axis, cell["faces"][axis + FAR] - cell["faces"][axis])


@kernel
def add_cell(board: Row, sides: Sides, color: int) -> None:
    cell = board["cells"][board["cell_count"]]
    board["cell_count"] += 1
    for side in range(4):
        cell["sides"][side] = cell["faces"][side] = sides[side]
        cell["lines"][side], cell["orders"][side] = NONE, 0
    for axis in range(2):
        cell["log_sides"][axis] = log_share(board, axis, sides[axis + FAR] - sides[axis])
    cell["color"], cell["edges"], cell["maker"] = color, edge_bits(board, cell), NONE
    cell["touches"] = cell["twins"] = cell["kept"] = 0


@kernel
def split(board: Row, number: int, axis: int, position: float, width: float, order: int) -> int:
    """Cut a cell in two, by the last line or, with no width, by a seam. It becomes the near part.

    The answer is the far part's number.
    """
    cells, new = board["cells"], int(board["cell_count"])
    if new == MOST_PARTS:
        fail(board)
        return number
    board["cell_count"] += 1
    near, far, line = cells[number], cells[new], board["line_count"] - 1 if width else NONE
    near["maker"], near["twins"] = line, 0
    cells[new] = near
    near["edges"] &= ~(1 << axis + FAR)
    far["edges"] &= ~(1 << axis)
    set_side(board, near, axis + FAR, position, position - width / 2, line, order)
    set_side(board, far, axis, position, position + width / 2, line, order)
    return new


@kernel
def find_path(board: Row, axis: int, position: float) -> None:
    """List, in order, the cells that a line across the whole canvas would pass. On a side, it counts as past it."""
    cells, path, count, along = board["cells"], board["path"], 0, 1 - axis
    position = min(position, board["canvas"][axis] * (1 - 2.0**-52))
    for number in range(board["cell_count"]):
        path[count] = number
        count += (cells[number]["sides"][axis] <= position) & (position < cells[number]["sides"][axis + FAR])
    for step in range(1, count):
        number, place = path[step], step
        while place > 0 and cells[path[place - 1]]["sides"][along] > cells[number]["sides"][along]:
            path[place] = path[place - 1]
            place -= 1
        path[place] = number
    board["path_length"] = count


@kernel
def cells_beside(board: Row, line: Row, point: float, end: int) -> tuple[int, int]:
    """The cells before and after a line that start (`end` 0) or end (1) at a point along it. Either may be NONE."""
    axis, before, after = int(line["axis"]), NONE, NONE
    for number in range(board["cell_count"]):
        sides = board["cells"][number]["sides"]
        if sides[1 - axis + FAR * end] == point:
            before = number if sides[axis + FAR] == line["position"] else before
            after = number if sides[axis] == line["position"] else after
    return before, after
