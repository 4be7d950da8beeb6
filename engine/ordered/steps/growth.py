"""Growth: an area spreads from its first cell, under the lines around it, and stays a rectangle.

In order, its sides move out one after another, left, top, right and bottom, over cells that come after its first.
"""

import math

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import edge_bits, is_free, is_lined
from stijl.engine.ordered.choosing import AGAIN, choose, describe, note, offer
from stijl.engine.ordered.state import FAR, Walk, extent, log_share, shared
from stijl.engine.ordered.steps.options import STAY
from stijl.engine.ordered.steps.seeds import follows_last_seed
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y

MOST_STEPS = 100


@kernel
def grow(walk: Walk, turn: int, area: Row, is_block: bool, spare: int) -> bool:
    """Answer whether it grew. The options are the side that moves out, or to stay."""
    board, sides, side, step = walk.board, area["sides"], 0, 0
    while step < MOST_STEPS:
        wide, high = log_share(board, X, extent(area, X)), log_share(board, Y, extent(area, Y))
        describe(board, f.STEP, step)
        describe(board, f.CHANGES, board["growths"])
        describe(board, f.SPARE, spare - step)
        taken = _sides_taken(walk, area)
        for option in range(STAY):
            axis = option % FAR
            reach, is_open = (sides[option], False) if taken >> option & 1 else _reach_of(walk, area, option, is_block)
            if walk.tables["keeps_order"]:  # to move a seam would only be to make a thicker block
                is_open = is_open and option >= side and is_lined(board["last_seed"], option)
            board["reaches"][option] = reach
            offer(board, option, is_open)
            if is_open:
                grown = log_share(board, axis, abs(reach - sides[(option + FAR) % 4]))
                _note_sides(board, option, grown if axis == X else wide, grown if axis == Y else high)
                note(board, f.DEPTH, option, log_share(board, axis, abs(reach - sides[option])))
                note(board, f.AHEAD, option, int(0.0 < reach < board["canvas"][axis]))
        offer(board, STAY, 1.0)
        _note_sides(board, STAY, wide, high)
        note(board, f.DEPTH, STAY, 0.0)
        note(board, f.AHEAD, STAY, 1)
        side = choose(walk, choices.GROWTH, turn + step * AGAIN, STAY + 1)
        if not 0 <= side < STAY:
            break
        sides[side] = board["reaches"][side]
        board["growths"] += 1
        step += 1
    return step > 0


@inline_kernel
def _note_sides(board: Row, option: int, wide: float, high: float) -> None:
    note(board, f.SIZE, option, wide + high)
    note(board, f.SHAPE, option, high - wide - board["log_aspect"])


@inline_kernel
def _sides_taken(walk: Walk, area: Row) -> int:
    """A bit for each side that lies on the edge, or beside a cell that is not to be had: a quick answer for most."""
    board, sides, taken = walk.board, area["sides"], edge_bits(walk.board, area)
    for number in range(board["cell_count"]):
        cell = board["cells"][number]
        is_earlier = (
            (walk.guide is None) & (walk.tables["keeps_order"] > 0) & (cell["rank"] < board["last_seed"]["rank"])
        )
        is_taken = is_earlier | (not is_free(cell))
        for axis in range(2):
            blocks = is_taken & (shared(cell, area, 1 - axis) > 0.0)
            taken |= (blocks & (cell["sides"][axis + FAR] == sides[axis])) << axis
            taken |= (blocks & (cell["sides"][axis] == sides[axis + FAR])) << axis + FAR
    return taken


@kernel
def _reach_of(walk: Walk, area: Row, side: int, is_block: bool) -> tuple[float, bool]:
    """Where a side goes if it moves out over free cells, to the next boundary, and whether it may.

    Only a block may take a part of a cell, and so carry its seams on.
    """
    board, axis, here = walk.board, side % FAR, float(area["sides"][side])
    outward = 1.0 if side >= FAR else -1.0
    origin = reach = outward * here
    known, is_even, is_open = -math.inf, False, True
    while reach > known and not is_even:  # cells of uneven depth bring in those behind the shallow ones
        known, is_even = reach, True
        for number in range(board["cell_count"]):
            cell = board["cells"][number]
            near, far = outward * cell["sides"][(side + FAR) % 4], outward * cell["sides"][side]
            across = shared(cell, area, 1 - axis)
            if not ((across > 0.0) & (far > origin) & ((near <= origin) | (near < known))):
                continue
            is_open &= follows_last_seed(walk, cell) and (is_block or across == extent(cell, 1 - axis))
            if not is_free(cell) or (walk.guide is None and not is_open):
                return here, False
            is_even &= reach == origin or far == reach
            reach = max(reach, far)
    return abs(reach), is_open
