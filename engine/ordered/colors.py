"""Adding colour, an area at a time: the primaries from the largest down, then black, then gray.

An area starts as a whole cell or as a block within one, and may then grow under the lines around it.
"""

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.blocks import carve_block, neighbors_of
from stijl.engine.ordered.board import (
    FAR,
    NONE,
    Sides,
    Walk,
    add_area,
    grade_along,
    has_failed,
    is_free,
    shared,
    sides_of,
    split,
)
from stijl.engine.ordered.choices import AGAIN, choose, entry, layered, offer, put
from stijl.engine.ordered.sites import ROLES
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, BLUE, COLORS, GRAY, RED, YELLOW, X, Y

FIRST_PRIMARY, LATER_PRIMARY, BLACK_ROLE, GRAY_ROLE = range(ROLES)
STAY, MOST_GROWTH = 4, 50
_CONTACTS = np.array([0, 1, 1, 2, 1, 3, 2, 3, 1, 2, 3, 3, 2, 3, 3, 3])  # by a cell's edges
_BLOCK_ODDS, _GROWTH_ODDS, _CROWDED_ODDS, _MERGING_ODDS = 0.1, 0.15, 0.02, 1e-4


@kernel
def add_areas(walk: Walk) -> None:
    state, due = walk.state, walk.state["areas_due"]
    primaries = int(due[RED] + due[YELLOW] + due[BLUE])
    pinned_primaries = state["area_counts"][RED] + state["area_counts"][YELLOW] + state["area_counts"][BLUE] > primaries
    areas = primaries + due[BLACK] + due[GRAY]
    if areas == 0:
        return
    for grows in range(2):
        offer(walk, grows, 1.0, (layered(sites.GROWING_AT_ALL, 0, (state["free"] - areas) // 3, grows),))
    state["growths"] = 0 if choose(walk, sites.GROWING, 0, 2) else NONE
    for turn in range(areas):
        if turn < primaries:
            role, to_come = LATER_PRIMARY if turn or pinned_primaries else FIRST_PRIMARY, primaries - turn - 1
            colors = int(due[RED] > 0) << RED | int(due[YELLOW] > 0) << YELLOW | int(due[BLUE] > 0) << BLUE
        elif due[BLACK]:
            role, to_come, colors = BLACK_ROLE, due[BLACK] - 1, 1 << BLACK
        else:
            role, to_come, colors = GRAY_ROLE, due[GRAY] - 1, 1 << GRAY
        _add_area(walk, turn, role, to_come, colors, state["free"] - (areas - turn))
        if has_failed(walk):
            return


@kernel
def _add_area(walk: Walk, turn: int, role: int, to_come: int, colors: int, spare: int) -> None:
    """`colors` has a bit for each colour that the area may have. `spare` counts free cells beyond one for each area."""
    state = walk.state
    for block in range(2):
        entries = (
            layered(sites.FORM_ROLE, role, state["blocks"], block),
            layered(sites.FORM_TURN, min(turn, 4), to_come, block),
        )
        offer(walk, block, (_BLOCK_ODDS if spare >= 0 else _BLOCK_ODDS / _CROWDED_ODDS) if block else 1.0, entries)
    block = choose(walk, sites.FORM, turn, 2)
    number = carve_block(walk, turn, colors) if block else _choose_cell(walk, turn, role, to_come, colors)
    if number == NONE:
        state["weight"] = 0.0
        return
    sides = sides_of(walk.cells[number])
    if state["growths"] != NONE:
        sides = _grow(walk, turn, ROLES if block else role, sides, spare)
    color = BLACK if role == BLACK_ROLE else GRAY
    if role <= LATER_PRIMARY:
        color = _choose_primary(walk, turn, sides, walk.cells[number])
    add_area(walk, sides, color)
    spread_color(walk, sides, color)
    state["areas_due"][color] -= 1
    state["blocks"] += block


@inline_kernel
def _size_of(walk: Walk, sides: Sides) -> tuple[int, int]:
    return grade_along(walk, X, sides[X + FAR] - sides[X]), grade_along(walk, Y, sides[Y + FAR] - sides[Y])


@inline_kernel
def _center_of(walk: Walk, sides: Sides) -> tuple[float, float]:
    per_side = walk.state["per_side"]
    return (sides[X] + sides[X + FAR]) * per_side[X] / 2, (sides[Y] + sides[Y + FAR]) * per_side[Y] / 2


@kernel
def _choose_cell(walk: Walk, turn: int, role: int, to_come: int, colors: int) -> int:
    state = walk.state
    last = walk.areas[max(state["areas"] - 1, 0)]
    (last_x, last_y), (last_wide, last_high) = _center_of(walk, sides_of(last)), _size_of(walk, sides_of(last))
    apart = 5.0 if state["areas"] else 0.0
    follows = state["areas"] > 0 and (role == LATER_PRIMARY or colors >> last["color"] & 1 == 1)
    for number in range(state["cells"]):
        cell = walk.cells[number]
        wide, high, edges = int(cell["grades"][X]), int(cell["grades"][Y]), int(cell["edges"])
        (x, y), size = _center_of(walk, sides_of(cell)), wide + high
        entries = (
            layered(sites.COLORED_SIZE, role, to_come, size >> 3),
            entry(sites.COLORED_EDGES, role, edges),
            entry(sites.COLORED_NEW, role, edges & ~state["colored_edges"]),
            layered(sites.COLORED_SIDES, _CONTACTS[edges], wide >> 3, high >> 3),
            entry(sites.COLORED_NEIGHBORS, role, neighbors_of(cell, colors)),
            entry(sites.COLORED_SMALLER, to_come, size - last_wide - last_high + 24 >> 3 if follows else 3),
            layered(sites.COLORED_APART, role, int(abs(y - last_y) * apart), int(abs(x - last_x) * apart)),
            layered(sites.COLORED_PLACE, 2 * role + int(to_come > 0), int(y * 5), int(x * 5)),
        )
        offer(walk, number, 1.0 if is_free(cell) & (colors & ~cell["twins"] != 0) else 0.0, entries)
    return choose(walk, sites.COLORED_CELL, turn, state["cells"])


@kernel
def _grow(walk: Walk, turn: int, role: int, sides: Sides, spare: int) -> Sides:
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
            wide, high = _size_of(walk, wider)
            entries = (
                layered(sites.GROWTH_SO_FAR, role, step, more),
                layered(sites.GROWTH_TURN, min(state["growths"], 1), turn, more),
                entry(sites.GROWTH_SIDE, _is_edge(walk, wider, side) if more else 0, side),
                entry(sites.GROWTH_DEPTH, more, more * grade_along(walk, side & 1, depth) // 6),
                entry(sites.GROWTH_SIZE, role, wide + high >> 3),
                entry(sites.GROWTH_SHAPE, int(is_block), high - wide + state["wideness"] + 52 >> 3),
            )
            offer(walk, side, _GROWTH_ODDS * (1.0 if spare > step else _CROWDED_ODDS) if more else 1.0, entries)
        side = choose(walk, sites.GROWTH, turn + step * AGAIN, STAY + 1)
        if side == STAY:
            break
        sides = grown(walk, sides, side, is_block)
        state["growths"] += 1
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
            near, across = outward * cell["sides"][side ^ FAR], shared(cell, sides, 1 - axis)
            if (across > 0.0) & ((near == origin) | (near > origin) & (near < known)):
                is_whole = across == cell["sides"][1 - axis + FAR] - cell["sides"][1 - axis]
                if not is_free(cell) or not (is_whole or is_block):
                    return sides
                far = outward * cell["sides"][side]
                is_even &= reach == origin or far == reach
                reach = max(reach, far)
    return _with_side(sides, side, abs(reach))


@kernel
def _choose_primary(walk: Walk, turn: int, sides: Sides, seed: Row) -> int:
    (x, y), (wide, high) = _center_of(walk, sides), _size_of(walk, sides)
    before = 1 + walk.areas[walk.state["areas"] - 1]["color"] - RED if turn else 0
    for primary in range(3):
        entries = (
            entry(sites.COLOR_SIZE, primary, wide + high >> 3),
            layered(sites.COLOR_PLACE, primary, int(y * 3), int(x * 3)),
            entry(sites.COLOR_AFTER, before, primary),
            entry(sites.COLOR_TOUCHING, 0, seed["touches"] >> RED + primary & 1),
        )
        merges = seed["twins"] >> RED + primary & 1
        offer(walk, primary, walk.state["areas_due"][RED + primary] * (_MERGING_ODDS if merges else 1.0), entries)
    return RED + choose(walk, sites.COLOR, turn, 3)


@kernel
def spread_color(walk: Walk, sides: Sides, color: int) -> None:
    """Colour the cells in a rectangle, cutting those that it takes a part of, and tell its neighbours."""
    state, number, free = walk.state, 0, 0
    while number < state["cells"]:
        cell = walk.cells[number]
        across, down = shared(cell, sides, X), shared(cell, sides, Y)
        if (across > 0.0) & (down > 0.0):
            if not has_failed(walk) and _cut_to(walk, number, sides):
                continue
            cell["color"] = color
            state["colored_edges"] |= cell["edges"]
        else:
            meets = (across >= 0.0) & (down >= 0.0)
            borders = meets & (across + down > 0.0)
            cell["touches"] |= int(borders) << color | int(meets) << len(COLORS)
            cell["twins"] |= int(borders & (_aligns(cell, sides, X) | _aligns(cell, sides, Y))) << color
            state["doubtful"] |= borders & (cell["color"] == color)  # touching areas may be counted otherwise
        number, free = number + 1, free + int(is_free(cell))
    state["free"] = free


@inline_kernel
def _aligns(cell: Row, sides: Sides, axis: int) -> bool:
    return bool((cell["sides"][axis] == sides[axis]) & (cell["sides"][axis + FAR] == sides[axis + FAR]))


@inline_kernel
def _cut_to(walk: Walk, number: int, sides: Sides) -> bool:
    """Make a seam where a rectangle's side crosses a cell, and say whether one did."""
    cell = walk.cells[number]
    for side in range(4):
        if cell["sides"][side & 1] < sides[side] < cell["sides"][(side & 1) + FAR]:
            split(walk, number, side & 1, sides[side], 0.0, 1)
            return True
    return False
