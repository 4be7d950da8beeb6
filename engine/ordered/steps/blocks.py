"""Blocks: strips of colour across a cell, from line to line, with a seam on one side or on both."""

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import faces_of, is_lined, on_edge, split
from stijl.engine.ordered.choosing import (
    LOG_BEFORE,
    PARTS,
    choose,
    choose_listed,
    choose_value,
    describe,
    list_option,
    note,
    offer,
    offer_part,
    on_module,
)
from stijl.engine.ordered.state import FAR, NONE, Walk, fail, has_failed
from stijl.engine.ordered.steps.leaning import note_cut_cell
from stijl.engine.ordered.steps.options import FLOATING, FLUSH_FAR, FLUSH_NEAR
from stijl.engine.ordered.steps.painting import neighbors_of
from stijl.engine.ordered.steps.seeds import may_be_seed, note_spare_cells
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel


@kernel
def carve_block(walk: Walk, turn: int, to_come: int, colors: int) -> int:
    """Cut a block out of a free cell, and answer with its own cell. Its seams lie on the axis chosen."""
    board, space = walk.board, walk.board["least_space"]
    axis, number = divmod(_choose_cell(walk, turn, to_come, colors), board["cell_count"])
    if has_failed(board):
        return NONE
    cell, side = board["cells"][number], board["canvas"][axis]
    describe(board, f.SEAMS, _seams_of(cell, axis))
    describe(board, f.BREADTH, cell["log_sides"][axis])
    for flush in range(3):
        offer(board, flush, 1.0)
    flush, (low, high) = choose(walk, choices.FLUSH, turn, 3), faces_of(cell, axis)

    describe(board, f.FLUSH, flush)
    for part in range(PARTS):
        offer_part(board, part, 1.0, 2 * space, high - low - 3 * space)
        note(board, f.BREADTH, part, cell["log_sides"][axis] + LOG_BEFORE[part])
    thickness = choose_value(walk, choices.THICKNESS, turn, PARTS, side)
    start = high - thickness if flush == FLUSH_FAR else low
    if flush == FLOATING:
        for part in range(PARTS):
            offer_part(board, part, 1.0, low + space, high - thickness - space)
        start = choose_value(walk, choices.BLOCK_POSITION, turn, PARTS, side)

    near = low if flush == FLUSH_NEAR else on_module(walk, axis, start)
    far = high if flush == FLUSH_FAR else on_module(walk, axis, start + thickness)
    shows = near < far and (flush == FLUSH_NEAR or low < near) and (flush == FLUSH_FAR or far < high)
    if walk.guide is None and not shows:  # as may happen on a coarse grid
        fail(board)
    if flush != FLUSH_NEAR:
        number = split(board, number, axis, near, 0.0, 1)
    if flush != FLUSH_FAR:
        split(board, number, axis, far, 0.0, 1)
    return int(number)


@inline_kernel
def _choose_cell(walk: Walk, turn: int, to_come: int, colors: int) -> int:
    """A label counts the cells once for each axis."""
    board, count = walk.board, walk.board["cell_count"]
    for label in range(2 * count):
        axis = int(label >= count)
        cell = board["cells"][label - axis * count]
        low, high = faces_of(cell, axis)
        least = max(6 * board["least_space"], 1 / board["per_module"][axis])
        if may_be_seed(walk, cell) and high - low >= least:
            option = list_option(board, label, 1.0)
            note_cut_cell(board, option, cell, axis)
            note(board, f.SEAMS, option, _seams_of(cell, axis))
            note(board, f.NEIGHBORS, option, neighbors_of(cell, colors))
    note_spare_cells(board, to_come)
    return choose_listed(walk, choices.BLOCK_CELL, turn)


@inline_kernel
def _seams_of(cell: Row, axis: int) -> int:
    near, far = is_lined(cell, axis) or on_edge(cell, axis), is_lined(cell, axis + FAR) or on_edge(cell, axis + FAR)
    return int(not near) + 2 * int(not far)
