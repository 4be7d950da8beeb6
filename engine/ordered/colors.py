"""Adding colour, an area at a time: the primaries from the largest down, then black, then gray.

An area starts as a whole cell or as a block within one, and may then grow under the lines around it.
"""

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
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, BLUE, COLORS, GRAY, RED, WHITE, YELLOW, X, Y

FIRST_PRIMARY, LATER_PRIMARY, BLACK_ROLE, GRAY_ROLE = range(ROLES)
MOST_GROWTH = 50
_CONTACTS = (0, 1, 1, 2, 1, 3, 2, 3, 1, 2, 3, 3, 2, 3, 3, 3)  # by a cell's edges
_BLOCK_ODDS, _GROWING_ODDS = 0.1, 0.15


@kernel
def add_areas(walk: Walk) -> None:
    state, due = walk.state, walk.state["areas_due"]
    primaries = int(due[RED] + due[YELLOW] + due[BLUE])
    pinned_primaries = state["area_counts"][RED] + state["area_counts"][YELLOW] + state["area_counts"][BLUE] > primaries
    for turn in range(primaries + due[BLACK] + due[GRAY]):
        if turn < primaries:
            role, to_come = LATER_PRIMARY if turn or pinned_primaries else FIRST_PRIMARY, primaries - turn - 1
            colors = int(due[RED] > 0) << RED | int(due[YELLOW] > 0) << YELLOW | int(due[BLUE] > 0) << BLUE
        elif due[BLACK]:
            role, to_come, colors = BLACK_ROLE, due[BLACK] - 1, 1 << BLACK
        else:
            role, to_come, colors = GRAY_ROLE, due[GRAY] - 1, 1 << GRAY
        _add_area(walk, turn, role, to_come, colors)
        if has_failed(walk):
            return


@kernel
def _add_area(walk: Walk, turn: int, role: int, to_come: int, colors: int) -> None:
    """`colors` has a bit for each colour that the area may have."""
    state = walk.state
    for block in range(2):
        entries = (
            layered(sites.FORM_ROLE, role, state["blocks"], block),
            layered(sites.FORM_TURN, min(turn, 4), to_come, block),
        )
        offer(walk, block, _BLOCK_ODDS if block else 1.0, entries)
    block = choose(walk, sites.FORM, turn, 2)
    number = carve_block(walk, turn, colors) if block else _choose_cell(walk, turn, role, to_come, colors)
    if number == NONE:
        state["weight"] = 0.0
        return
    sides = _grow(walk, turn, ROLES if block else role, sides_of(walk.cells[number]))
    color = BLACK if role == BLACK_ROLE else GRAY
    if role <= LATER_PRIMARY:
        color = _choose_primary(walk, turn, sides, int(walk.cells[number]["touches"]))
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
    last = sides_of(walk.areas[max(state["areas"] - 1, 0)])
    (last_x, last_y), (last_wide, last_high), largest = _center_of(walk, last), _size_of(walk, last), 1000
    follows = state["areas"] > 0 and (
        role == LATER_PRIMARY or colors >> walk.areas[state["areas"] - 1]["color"] & 1 == 1
    )
    for cell in walk.cells[: state["cells"]]:
        largest = min(largest, int(cell["grades"][X]) + int(cell["grades"][Y]))
    for number in range(state["cells"]):
        cell = walk.cells[number]
        if not is_free(cell):
            put(walk, number, 0.0)
            continue
        wide, high, edges = int(cell["grades"][X]), int(cell["grades"][Y]), int(cell["edges"])
        (x, y), size, orders = _center_of(walk, sides_of(cell)), wide + high, cell["orders"]
        apart = (int(abs(y - last_y) * 5), int(abs(x - last_x) * 5)) if state["areas"] else (0, 0)
        entries = (
            entry(sites.COLORED_SIZE, role, size >> 3),
            entry(sites.COLORED_EDGES, role, edges),
            layered(sites.COLORED_SIDES, _CONTACTS[edges], wide >> 3, high >> 3),
            entry(sites.COLORED_SHAPE, role, high - wide + state["wideness"] + 52 >> 3),
            entry(sites.COLORED_NEIGHBORS, role, neighbors_of(cell, colors)),
            entry(sites.COLORED_SMALLER, to_come, size - last_wide - last_high + 24 >> 3 if follows else 3),
            layered(sites.COLORED_APART, role, apart[0], apart[1]),
            entry(sites.COLORED_LARGEST, role, size - largest + 8 >> 3 if size > largest else 0),
            layered(sites.COLORED_PLACE, role, int(y * 5), int(x * 5)),
            entry(sites.COLORED_ORDER, role, int(max(orders[0], orders[1], orders[2], orders[3])) - 1),
        )
        offer(walk, number, 1.0, entries)
    return choose(walk, sites.COLORED_CELL, turn, state["cells"])


@kernel
def _grow(walk: Walk, turn: int, role: int, sides: Sides) -> Sides:
    state = walk.state
    for step in range(MOST_GROWTH):
        (wide, high), edges = _size_of(walk, sides), 0
        for side in range(4):
            edges |= _is_edge(walk, sides, side) << side
        for more in range(2):
            entries = (
                layered(sites.GROWING_SO_FAR, role, step, more),
                layered(sites.GROWING_SIZE, _CONTACTS[edges], wide + high >> 4, more),
                layered(sites.GROWING_SHAPE, 0, abs(high - wide + state["wideness"]) // 6, more),
            )
            offer(walk, more, _GROWING_ODDS if more else 1.0, entries)
        if not choose(walk, sites.GROWING, turn + step * AGAIN, 2):
            break
        for side in range(4):
            wider = grown(walk, sides, side, role == ROLES)
            if wider[side] == sides[side]:
                put(walk, side, 0.0)
                continue
            wide, high = _size_of(walk, wider)
            entries = (
                entry(sites.GROWTH_SIDE, _is_edge(walk, wider, side), side),
                entry(sites.GROWTH_DEPTH, 0, grade_along(walk, side & 1, abs(wider[side] - sides[side])) // 6),
                entry(sites.GROWTH_SHAPE, int(role == ROLES), high - wide + state["wideness"] + 52 >> 3),
            )
            offer(walk, side, 1.0, entries)
        side = choose(walk, sites.GROWTH, turn + step * AGAIN, 4)
        if side == NONE:
            break
        sides = grown(walk, sides, side, role == ROLES)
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
    axis, cells = side & 1, walk.cells[: walk.state["cells"]]
    wider, settled = sides, False
    while not settled:
        settled = True
        for cell in cells:
            beyond = cell["sides"][side]
            reaches_out = beyond < wider[side] if side < FAR else beyond > wider[side]
            is_next = shared(cell, wider, axis) > 0.0 or (
                shared(cell, sides, axis) == 0.0 and wider[side] == sides[side]
            )
            if reaches_out and is_next and shared(cell, sides, 1 - axis) > 0.0:
                wider, settled = _with_side(sides, side, beyond), False
    added = _with_side(wider, (side + FAR) % 4, sides[side])
    for cell in cells:
        if shared(cell, added, X) > 0.0 and shared(cell, added, Y) > 0.0:
            is_whole = shared(cell, added, 1 - axis) == cell["sides"][1 - axis + FAR] - cell["sides"][1 - axis]
            if not is_free(cell) or not (is_whole or is_block):
                return sides
    return wider


@kernel
def _choose_primary(walk: Walk, turn: int, sides: Sides, touches: int) -> int:
    (x, y), (wide, high) = _center_of(walk, sides), _size_of(walk, sides)
    before = 1 + walk.areas[walk.state["areas"] - 1]["color"] - RED if turn else 0
    for primary in range(3):
        entries = (
            entry(sites.COLOR_SIZE, primary, wide + high >> 3),
            layered(sites.COLOR_PLACE, primary, int(y * 3), int(x * 3)),
            entry(sites.COLOR_AFTER, before, primary),
            entry(sites.COLOR_TOUCHING, 0, touches >> RED + primary & 1),
        )
        offer(walk, primary, float(walk.state["areas_due"][RED + primary]), entries)
    return RED + choose(walk, sites.COLOR, turn, 3)


@kernel
def spread_color(walk: Walk, sides: Sides, color: int) -> None:
    """Colour the cells in a rectangle, cutting those that it takes a part of, and tell its neighbours."""
    number = 0
    while number < walk.state["cells"] and not has_failed(walk):
        cell = walk.cells[number]
        across, down = shared(cell, sides, X), shared(cell, sides, Y)
        if across > 0.0 and down > 0.0:
            if _cut_to(walk, number, sides):
                continue
            cell["color"] = color
        elif across >= 0.0 and down >= 0.0:
            cell["touches"] |= 1 << color if across + down > 0.0 else (color != WHITE) << len(COLORS)
            if cell["color"] == color and across + down > 0.0:
                walk.state["doubtful"] = 1  # two areas of one colour that touch may be counted otherwise
        number += 1


@inline_kernel
def _cut_to(walk: Walk, number: int, sides: Sides) -> bool:
    """Make a seam where a rectangle's side crosses a cell, and say whether one did."""
    cell = walk.cells[number]
    for side in range(4):
        if cell["sides"][side & 1] < sides[side] < cell["sides"][(side & 1) + FAR]:
            split(walk, number, side & 1, sides[side], 0.0, 1)
            return True
    return False
