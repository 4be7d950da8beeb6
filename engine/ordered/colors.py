"""Adding colour, an area at a time: black, the primaries and gray, each from the largest down.

Black is first, so that it is never left with a cell too large for it.
An area starts as a whole cell or as a block within one, and may then grow under the lines around it.
"""

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.blocks import carve_block
from stijl.engine.ordered.board import FAR, NONE, Walk, add_point, begin_area, grade_along, has_failed
from stijl.engine.ordered.cells import FIFTH, are_free, middle_of, sides_of
from stijl.engine.ordered.choices import choose, choose_lane, offer, offer_lanes
from stijl.engine.ordered.growth import CROWDED_ODDS, grow
from stijl.engine.ordered.odds import logs_of
from stijl.engine.ordered.painting import cut_around, neighbors_of, paint
from stijl.engine.ordered.sites import ROLES
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, spliced_kernel
from stijl.grammar.lanes import LANES, constant, load, look_up
from stijl.grammar.words import BLACK, BLUE, GRAY, RED, YELLOW, X, Y

FIRST_PRIMARY, LATER_PRIMARY, BLACK_ROLE, GRAY_ROLE = range(ROLES)
_PLACINGS = constant([0, 1, 1, 2, 1, 3, 2, 3, 1, 2, 3, 3, 2, 3, 3, 3])  # by a cell's edges
_BLOCK_ODDS, _MERGING_ODDS = 0.1, 1e-4
_LARGE, _LARGE_BLACK = 32, int(logs_of(0.02))  # the grade of an eighth of the canvas


@inline_kernel
def add_areas(walk: Walk) -> None:
    board, due, meant = walk.board, walk.board["areas_due"], walk.board["meant_areas"]
    blacks, primaries = int(due[BLACK]), int(due[RED] + due[YELLOW] + due[BLUE])
    pinned_primaries = meant[RED] + meant[YELLOW] + meant[BLUE] > primaries
    areas = blacks + primaries + due[GRAY]
    if areas == 0:
        return
    for grows in range(2):
        offer(walk, grows, 1.0, look_up(walk.table[sites.GROWING_AT_ALL], 0, (board["free"] - areas) // 3, grows))
    board["growths"] = 0 if choose(walk, sites.GROWING, 0, 2) else NONE
    for turn in range(areas):
        if turn < blacks:
            role, to_come, colors = BLACK_ROLE, due[BLACK] - 1, 1 << BLACK
        elif turn < blacks + primaries:
            role = LATER_PRIMARY if turn > blacks or pinned_primaries else FIRST_PRIMARY
            to_come = blacks + primaries - turn - 1
            colors = int(due[RED] > 0) << RED | int(due[YELLOW] > 0) << YELLOW | int(due[BLUE] > 0) << BLUE
        else:
            role, to_come, colors = GRAY_ROLE, due[GRAY] - 1, 1 << GRAY
        _add_area(walk, turn, role, to_come, colors, board["free"] - (areas - turn))
        if has_failed(walk):
            return


@spliced_kernel
def _add_area(walk: Walk, turn: int, role: int, to_come: int, colors: int, spare: int) -> None:
    """`colors` has a bit for each colour that the area may have. `spare` counts free cells beyond one for each area."""
    board, table = walk.board, walk.table
    for block in range(2):
        logs = look_up(table[sites.FORM_ROLE], role, board["blocks"], block) + look_up(
            table[sites.FORM_TURN], turn, to_come, block
        )
        offer(walk, block, (_BLOCK_ODDS if spare >= 0 else _BLOCK_ODDS / CROWDED_ODDS) if block else 1.0, logs)
    block = choose(walk, sites.FORM, turn, 2)
    number = carve_block(walk, turn, colors) if block else _choose_cell(walk, turn, role, to_come, colors)
    if number == NONE:
        board["weight"] = 0.0
        return
    area = begin_area(walk, sides_of(walk, number))
    has_grown = board["growths"] != NONE and grow(walk, turn, ROLES if block else role, area, spare)
    area["color"] = BLACK if role == BLACK_ROLE else GRAY
    if role <= LATER_PRIMARY:
        area["color"] = _choose_primary(walk, turn, area, number)
    if block:
        for side in range(4):
            add_point(walk, side & 1, area["sides"][side])
        if has_grown:
            cut_around(walk, area)
    if paint(walk, area):
        board["weight"] = 0.0
    board["areas_due"][area["color"]] -= 1
    board["area_count"] += 1
    board["blocks"] += block


@inline_kernel
def _middle_and_size(walk: Walk, area: Row) -> tuple[int, int, int]:
    left, top, right, bottom = area["sides"][X], area["sides"][Y], area["sides"][X + FAR], area["sides"][Y + FAR]
    size = grade_along(walk, X, right - left) + grade_along(walk, Y, bottom - top)
    return middle_of(walk, X, left, right), middle_of(walk, Y, top, bottom), size


@inline_kernel
def _choose_cell(walk: Walk, turn: int, role: int, to_come: int, colors: int) -> int:
    board, cells, table, has_last = walk.board, walk.cells, walk.table, int(walk.board["area_count"] > 0)
    last = board["areas"][board["area_count"] - has_last]
    last_x, last_y, last_size = _middle_and_size(walk, last) if has_last else (0, 0, 0)
    follows = has_last & (int(role == LATER_PRIMARY) | colors >> last["color"])
    for first in range(0, cells["count"], LANES):
        wide, high = load(cells["grades"], X, first), load(cells["grades"], Y, first)
        x, y, edges = load(cells["middles"], X, first), load(cells["middles"], Y, first), load(cells["edges"], first)
        size, across, down = wide + high, has_last * abs(x - last_x) >> FIFTH, has_last * abs(y - last_y) >> FIFTH
        logs = (
            look_up(table[sites.COLORED_SIZE], role, to_come, size >> 3)
            + look_up(table[sites.COLORED_EDGES], role, edges)
            + look_up(table[sites.COLORED_NEW], role, edges & ~board["colored_edges"])
            + look_up(table[sites.COLORED_SIDES], look_up(_PLACINGS, edges), wide >> 3, high >> 3)
            + look_up(table[sites.COLORED_NEIGHBORS], role, neighbors_of(walk, first, colors))
            + look_up(table[sites.COLORED_SMALLER], to_come, follows * (size - last_size) + 24 >> 3)
            + look_up(table[sites.COLORED_APART], role, down, across)
            + look_up(table[sites.COLORED_PLACE], 2 * role + int(to_come > 0), y >> FIFTH, x >> FIFTH)
        )
        are_open = are_free(walk, first) & (colors & ~load(cells["twins"], first) != 0)
        offer_lanes(walk, first, are_open, np.where(size < _LARGE, _LARGE_BLACK * (role == BLACK_ROLE), 0), logs)
    return choose_lane(walk, sites.COLORED_CELL, turn, cells["count"])


@inline_kernel
def _choose_primary(walk: Walk, turn: int, area: Row, seed: int) -> int:
    board, table, (x, y, size) = walk.board, walk.table, _middle_and_size(walk, area)
    last = board["areas"][board["area_count"] - 1]["color"] if turn else BLACK
    touches, twins = int(walk.cells["touches"][seed]) >> RED, int(walk.cells["twins"][seed]) >> RED
    for primary in range(3):
        logs = (
            look_up(table[sites.COLOR_SIZE], primary, size >> 3)
            + look_up(table[sites.COLOR_PLACE], primary, 3 * y // (5 << FIFTH), 3 * x // (5 << FIFTH))
            + look_up(table[sites.COLOR_AFTER], 0 if last == BLACK else 1 + last - RED, primary)
            + look_up(table[sites.COLOR_TOUCHING], 0, touches >> primary & 1)
        )
        offer(walk, primary, board["areas_due"][RED + primary] * (_MERGING_ODDS if twins >> primary & 1 else 1.0), logs)
    return RED + choose(walk, sites.COLOR, turn, 3)
