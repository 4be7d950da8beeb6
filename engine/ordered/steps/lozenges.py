"""What a lozenge changes in the walk, which builds the rectangle around it: all that is added must show.

A line that leaves the lozenge runs on to the rectangle's edge, so that each lozenge is built in one way only.
"""

import math

from stijl.engine.ordered.cells import is_free
from stijl.engine.ordered.state import FAR, NONE, fail
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.lozenges import outwardness, share_of
from stijl.grammar.words import X, Y

SHORTEST = 0.06  # of the diagonal: the least that shows of a line
SPECK = 5e-5  # of the lozenge: a cell that shows by less would look like a flaw in a line
SMALLEST = 0.001  # of the lozenge: the least that shows of a coloured cell


@kernel
def shows(board: Row, axis: int, across: float, along: float) -> bool:
    out = outwardness(across, across, board["canvas"][axis]) + outwardness(along, along, board["canvas"][1 - axis])
    return bool(out < 1.0 or not board["lozenge"])


@kernel
def room_in_view(board: Row, cell: Row, axis: int, low: float, high: float) -> tuple[float, float]:
    """Of the positions from `low` to `high`, those at which a line through a cell shows."""
    out = outwardness(cell["faces"][1 - axis], cell["faces"][1 - axis + FAR], board["canvas"][1 - axis])
    hidden = (out + SHORTEST) * board["canvas"][axis] / 2
    return max(low, hidden), min(high, board["canvas"][axis] - hidden)


@kernel
def cut_to_lozenge(board: Row, is_sampled: bool, is_pinned: bool) -> None:
    """Once the lines are drawn. Each cell takes the size of what shows of it, and stays white if that is nothing."""
    for number in range(board["line_count"] * is_sampled):
        line = board["lines"][number]
        if line["pin"] == NONE and not _is_in_view(board, line):
            fail(board)
    for number in range(board["cell_count"]):
        cell, across, down = board["cells"][number], board["per_side"][X], board["per_side"][Y]
        faces = cell["faces"]
        share = share_of(
            2 * faces[X] * across - 1,
            2 * faces[Y] * down - 1,
            2 * faces[X + FAR] * across - 1,
            2 * faces[Y + FAR] * down - 1,
        )
        if is_sampled and not is_pinned and 1e-9 < share < SPECK:
            fail(board)
        change = math.log(max(share, 1e-6)) - cell["log_sides"][X] - cell["log_sides"][Y]
        for axis in range(2):
            cell["log_sides"][axis] += change / 2
        if is_free(cell) and share <= (SMALLEST if is_sampled else 1e-9):
            cell["kept"], board["free"] = True, board["free"] - 1


@inline_kernel
def _is_in_view(board: Row, line: Row) -> bool:
    axis, position, side = line["axis"], line["position"], board["canvas"][1 - line["axis"]]
    for end in line["ends"]:
        if 0.0 < end < side and not shows(board, axis, position, end):
            return False
    out = outwardness(position, position, board["canvas"][axis]) + outwardness(line["ends"][0], line["ends"][1], side)
    return bool(out < 1 - SHORTEST)
