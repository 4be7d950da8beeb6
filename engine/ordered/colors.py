"""Adding colour, an area at a time: black, the primaries and gray, each from the largest down.

Black is first, so that it is never left with a cell too large for it.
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
    has_failed,
    is_free,
    shared,
    sides_of,
    size_of,
    split,
)
from stijl.engine.ordered.choices import choose, entry, layered, offer
from stijl.engine.ordered.growth import CROWDED_ODDS, grow
from stijl.engine.ordered.sites import ROLES
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, BLUE, COLORS, GRAY, RED, YELLOW, X, Y

FIRST_PRIMARY, LATER_PRIMARY, BLACK_ROLE, GRAY_ROLE = range(ROLES)
_CONTACTS = np.array([0, 1, 1, 2, 1, 3, 2, 3, 1, 2, 3, 3, 2, 3, 3, 3])  # by a cell's edges
_BLOCK_ODDS, _MERGING_ODDS = 0.1, 1e-4


_LARGE, _LARGE_BLACK_ODDS = 32, 0.02  # the grade of an eighth of the canvas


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
    blacks = int(due[BLACK])
    for turn in range(areas):
        if turn < blacks:
            role, to_come, colors = BLACK_ROLE, due[BLACK] - 1, 1 << BLACK
        elif turn < blacks + primaries:
            role = LATER_PRIMARY if turn > blacks or pinned_primaries else FIRST_PRIMARY
            to_come = blacks + primaries - turn - 1
            colors = int(due[RED] > 0) << RED | int(due[YELLOW] > 0) << YELLOW | int(due[BLUE] > 0) << BLUE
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
        offer(walk, block, (_BLOCK_ODDS if spare >= 0 else _BLOCK_ODDS / CROWDED_ODDS) if block else 1.0, entries)
    block = choose(walk, sites.FORM, turn, 2)
    number = carve_block(walk, turn, colors) if block else _choose_cell(walk, turn, role, to_come, colors)
    if number == NONE:
        state["weight"] = 0.0
        return
    sides = sides_of(walk.cells[number])
    if state["growths"] != NONE:
        sides = grow(walk, turn, ROLES if block else role, sides, spare)
    color = BLACK if role == BLACK_ROLE else GRAY
    if role <= LATER_PRIMARY:
        color = _choose_primary(walk, turn, sides, walk.cells[number])
    add_area(walk, sides, color)
    spread_color(walk, sides, color)
    state["areas_due"][color] -= 1
    state["blocks"] += block


@inline_kernel
def _center_of(walk: Walk, sides: Sides) -> tuple[float, float]:
    per_side = walk.state["per_side"]
    return (sides[X] + sides[X + FAR]) * per_side[X] / 2, (sides[Y] + sides[Y + FAR]) * per_side[Y] / 2


@kernel
def _choose_cell(walk: Walk, turn: int, role: int, to_come: int, colors: int) -> int:
    state = walk.state
    last = walk.areas[max(state["areas"] - 1, 0)]
    (last_x, last_y), (last_wide, last_high) = _center_of(walk, sides_of(last)), size_of(walk, sides_of(last))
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
        base = _LARGE_BLACK_ODDS if role == BLACK_ROLE and size < _LARGE else 1.0
        offer(walk, number, base if is_free(cell) & (colors & ~cell["twins"] != 0) else 0.0, entries)
    return choose(walk, sites.COLORED_CELL, turn, state["cells"])


@kernel
def _choose_primary(walk: Walk, turn: int, sides: Sides, seed: Row) -> int:
    (x, y), (wide, high) = _center_of(walk, sides), size_of(walk, sides)
    last = walk.areas[walk.state["areas"] - 1]["color"] if turn else BLACK
    before = 0 if last == BLACK else 1 + last - RED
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
