"""Adding colour, an area at a time: black, then the primaries, then gray.

Black is first, so that it is never left with a cell too large for it.
An area starts as a whole cell or as a block within one, and may then grow under the lines around it.
"""

import math

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import sides_of
from stijl.engine.ordered.choosing import choose, choose_listed, choose_whether, describe, list_option, note, offer
from stijl.engine.ordered.state import NONE, Walk, add_point, begin_area, extent, fail, has_failed, log_share, middle
from stijl.engine.ordered.steps.blocks import carve_block
from stijl.engine.ordered.steps.growth import grow
from stijl.engine.ordered.steps.painting import cut_around, neighbors_of, paint
from stijl.engine.ordered.steps.seeds import (
    BLACK_ROLE,
    BLOCK_ROLE,
    FIRST_PRIMARY,
    GRAY_ROLE,
    LATER_PRIMARY,
    may_be_seed,
    note_spare_cells,
    rank_cells,
)
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, BLUE, GRAY, RED, YELLOW, X, Y

_MERGING_ODDS = 1e-4  # of a colour that would make two areas one


@inline_kernel
def add_areas(walk: Walk) -> None:
    board, due, meant = walk.board, walk.board["areas_due"], walk.board["meant_areas"]
    blacks, primaries = due[BLACK], due[RED] + due[YELLOW] + due[BLUE]
    has_pinned_primaries = meant[RED] + meant[YELLOW] + meant[BLUE] > primaries
    areas = blacks + primaries + due[GRAY]
    if areas == 0:
        return
    rank_cells(board)
    describe(board, f.SPARE, board["free"] - areas)
    # A work in which nothing grew would have two derivations if growth could be ruled out beforehand.
    board["growths"] = 0 if walk.tables["keeps_order"] or choose_whether(walk, choices.GROWING, 0) else NONE
    for turn in range(areas):
        if turn == 0 or turn == blacks or turn == blacks + primaries:
            board["last_seed"]["rank"] = NONE
        if turn < blacks:
            role, to_come, colors = BLACK_ROLE, due[BLACK] - 1, 1 << BLACK
        elif turn < blacks + primaries:
            role = LATER_PRIMARY if turn > blacks or has_pinned_primaries else FIRST_PRIMARY
            to_come = blacks + primaries - turn - 1
            colors = int(due[RED] > 0) << RED | int(due[YELLOW] > 0) << YELLOW | int(due[BLUE] > 0) << BLUE
        else:
            role, to_come, colors = GRAY_ROLE, due[GRAY] - 1, 1 << GRAY
        _add_area(walk, turn, role, to_come, colors, board["free"] - (areas - turn))
        if has_failed(board):
            return


@inline_kernel
def _add_area(walk: Walk, turn: int, role: int, to_come: int, colors: int, spare: int) -> None:
    """`colors` has a bit for each colour that the area may have. `spare` counts free cells beyond one for each area."""
    board, last = walk.board, walk.board["last_seed"]
    describe(board, f.ROLE, role)
    describe(board, f.DONE, turn)
    describe(board, f.TO_COME, to_come)
    describe(board, f.CHANGES, board["blocks"])
    describe(board, f.SPARE, spare)
    describe(board, f.SIZE, 0.0 if last["rank"] == NONE else last["log_sides"][X] + last["log_sides"][Y])
    is_block = choose_whether(walk, choices.FORM, turn)
    if has_failed(board):
        return
    number = carve_block(walk, turn, to_come, colors) if is_block else _choose_cell(walk, turn, role, to_come, colors)
    if has_failed(board):
        return
    seed = board["cells"][number]
    board["last_seed"] = seed
    area = begin_area(board, sides_of(seed))
    describe(board, f.ROLE, BLOCK_ROLE if is_block else role)
    has_grown = board["growths"] != NONE and grow(walk, turn, area, is_block, spare)
    if role <= LATER_PRIMARY:
        area["color"] = _choose_primary(walk, turn, area, seed)
    else:
        area["color"] = BLACK if role == BLACK_ROLE else GRAY
    for side in range(4 * is_block):
        add_point(board, side % 2, area["sides"][side])
    if has_grown:
        cut_around(board, area)
    if has_failed(board) or paint(board, area):
        fail(board)
    board["areas_due"][area["color"]] -= 1
    board["area_count"] += 1
    board["blocks"] += is_block


@inline_kernel
def _size_of(board: Row, area: Row) -> float:
    return log_share(board, X, extent(area, X)) + log_share(board, Y, extent(area, Y))


@inline_kernel
def _middle_of_primaries(board: Row) -> tuple[float, float]:
    """It is far away if there is none yet."""
    x = y = count = 0.0
    for number in range(board["area_count"]):
        area = board["areas"][number]
        if RED <= area["color"] <= BLUE:
            x, y, count = x + middle(board, area, X), y + middle(board, area, Y), count + 1
    return (x / count, y / count) if count else (9.0, 9.0)


@kernel
def _choose_cell(walk: Walk, turn: int, role: int, to_come: int, colors: int) -> int:
    board, has_last = walk.board, walk.board["area_count"] > 0
    last = board["areas"][max(board["area_count"] - 1, 0)]
    follows = has_last and (role == LATER_PRIMARY or colors >> last["color"] & 1 == 1)
    last_x, last_y, last_size = middle(board, last, X), middle(board, last, Y), _size_of(board, last)
    primaries_x, primaries_y = _middle_of_primaries(board)
    for number in range(board["cell_count"]):
        cell = board["cells"][number]
        if not (may_be_seed(walk, cell) and colors & ~cell["twins"] != 0):
            continue
        option = list_option(board, number, 1.0)
        wide, high, x, y = cell["log_sides"][X], cell["log_sides"][Y], middle(board, cell, X), middle(board, cell, Y)
        note(board, f.BREADTH, option, wide)
        note(board, f.LENGTH, option, high)
        note(board, f.SIZE, option, wide + high)
        note(board, f.SHAPE, option, high - wide - board["log_aspect"])
        note(board, f.MIDDLE_X, option, x)
        note(board, f.MIDDLE_Y, option, y)
        note(board, f.EDGES, option, cell["edges"])
        note(board, f.NEW_EDGES, option, cell["edges"] & ~board["colored_edges"])
        note(board, f.NEIGHBORS, option, neighbors_of(cell, colors))
        note(board, f.OF_LAST, option, wide + high - last_size if follows else 0.0)
        note(board, f.APART_X, option, abs(x - last_x) if has_last else 0.0)
        note(board, f.APART_Y, option, abs(y - last_y) if has_last else 0.0)
        note(board, f.APART, option, math.sqrt((x - primaries_x) ** 2 + (y - primaries_y) ** 2))
        note(board, f.OUTWARD, option, max(abs(x - 0.5), abs(y - 0.5)))
        note(board, f.RANK, option, cell["rank"])
    note_spare_cells(board, to_come)
    return choose_listed(walk, choices.COLORED_CELL, turn)


@kernel
def _choose_primary(walk: Walk, turn: int, area: Row, seed: Row) -> int:
    board = walk.board
    describe(board, f.SIZE, _size_of(board, area))
    describe(board, f.MIDDLE_X, middle(board, area, X))
    describe(board, f.MIDDLE_Y, middle(board, area, Y))
    describe(board, f.LAST_COLOR, board["areas"][board["area_count"] - 1]["color"] if turn else BLACK)
    for option in range(3):
        color = RED + option
        offer(board, option, board["areas_due"][color] * (_MERGING_ODDS if seed["twins"] >> color & 1 else 1.0))
        note(board, f.TOUCHING, option, seed["touches"] >> color & 1)
    return RED + max(choose(walk, choices.PRIMARY, turn, 3), 0)
