"""Growth: an area spreads from its first cell, under the lines around it, and stays a rectangle."""

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import (
    FAR,
    Sides,
    Walk,
    grade_along,
    is_free,
    shared,
    size_of,
)
from stijl.engine.ordered.choices import AGAIN, choose, entry, layered, offer, put
from stijl.engine.ordered.sites import ROLES
from stijl.grammar.kernel import inline_kernel, kernel

STAY, MOST_GROWTH = 4, 50
CROWDED_ODDS = 0.02  # against using up a cell that another area needs
_GROWTH_ODDS = np.array([0.002, 0.005, 0.02, 0.07, 0.15])  # by the size grown to, from the whole canvas down


@kernel
def grow(walk: Walk, turn: int, role: int, sides: Sides, spare: int) -> Sides:
    """Options are the side that moves out, or to stay. A block has the role `ROLES`."""
    state, is_block = walk.state, role == ROLES
    for step in range(MOST_GROWTH):
        for side in range(STAY + 1):
            wider = sides if side == STAY else grown(walk, sides, side, is_block)
            more = int(side != STAY)
            depth = abs(wider[side] - sides[side]) if more else 0.0
            if more and depth == 0.0:
                put(walk, side, 0.0)
                continue
            wide, high = size_of(walk, wider)
            entries = (
                layered(sites.GROWTH_SO_FAR, role, step, more),
                layered(sites.GROWTH_TURN, min(state["growths"], 1), turn, more),
                entry(sites.GROWTH_SIDE, _is_edge(walk, wider, side) if more else 0, side),
                entry(sites.GROWTH_DEPTH, more, more * grade_along(walk, side & 1, depth) // 6),
                entry(sites.GROWTH_SIZE, role, wide + high >> 3),
                entry(sites.GROWTH_SHAPE, int(is_block), high - wide + state["wideness"] + 52 >> 3),
            )
            base = _GROWTH_ODDS[min(wide + high >> 3, len(_GROWTH_ODDS) - 1)] * (1.0 if spare > step else CROWDED_ODDS)
            offer(walk, side, base if more else 1.0, entries)
        side = choose(walk, sites.GROWTH, turn + step * AGAIN, STAY + 1)
        if side == STAY:
            break
        sides = grown(walk, sides, side, is_block)
        state["growths"] += 1
        state["doubtful"] |= is_block and step > 0  # its seams may meet those of other blocks in any way
    return sides


@inline_kernel
def _is_edge(walk: Walk, sides: Sides, side: int) -> int:
    return int(sides[side] == (0.0 if side < FAR else walk.state["canvas"][side - FAR]))


@inline_kernel
def _with_side(sides: Sides, side: int, at: float) -> Sides:
    left, top, right, bottom = sides
    return at if side == 0 else left, at if side == 1 else top, at if side == 2 else right, at if side == 3 else bottom


@kernel
def grown(walk: Walk, sides: Sides, side: int, is_block: bool) -> Sides:
    """A rectangle with one side moved out over free cells, to the next boundary; or as it was, if it cannot be.

    Only a block may take a part of a cell, and so carry its seams on.
    """
    axis, outward = side & 1, 1.0 if side >= FAR else -1.0
    origin = reach = outward * sides[side]
    known, is_even = -np.inf, False
    while reach > known and not is_even:  # cells of uneven depth bring in those behind the shallow ones
        known, is_even = reach, True
        for cell in walk.cells[: walk.state["cells"]]:
            near, far = outward * cell["sides"][side ^ FAR], outward * cell["sides"][side]
            across = shared(cell, sides, 1 - axis)
            if (across > 0.0) & (far > origin) & ((near <= origin) | (near < known)):
                is_whole = across == cell["sides"][1 - axis + FAR] - cell["sides"][1 - axis]
                if not is_free(cell) or not (is_whole or is_block):
                    return sides
                is_even &= reach == origin or far == reach
                reach = max(reach, far)
    return _with_side(sides, side, abs(reach))
