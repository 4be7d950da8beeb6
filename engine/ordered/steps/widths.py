"""Widths. Each line keeps the last width of its direction or takes a new one, so many steps from the usual width."""

import math
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choosing import choose, describe, note, offer
from stijl.engine.ordered.state import NONE, Walk, log_share
from stijl.engine.ordered.steps.canvas import rounded_width
from stijl.engine.ordered.steps.options import NARROWER, WIDER, WIDTH_STEP
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel

WIDTHS = NARROWER + 1 + WIDER
_RATIOS = np.exp(WIDTH_STEP * np.arange(-NARROWER, WIDER + 1))


class Neighbor(NamedTuple):
    """The parallel line that leaves a line the least room."""

    distance: float  # from the line's middle to the neighbour's face
    width: float


NO_NEIGHBOR = Neighbor(math.inf, 1.0)


@kernel
def choose_width(walk: Walk, item: int, axis: int, length: float, most: float, neighbor: Neighbor) -> float:
    """A width for the next line, of at most `most`."""
    board = walk.board
    if not math.isnan(board["set_width"]):
        return float(board["set_width"])
    spans, last_spanned = int(length == board["canvas"][1 - axis]), board["last_spanned"][axis]
    usual, step = board["usual_width"], board["last_step"][axis]
    describe(board, f.AXIS, axis)
    describe(board, f.AFTER, 0 if last_spanned == NONE else 3 - spans - last_spanned)
    describe(board, f.DONE, board["line_count"])
    describe(board, f.CHANGES, board["width_changes"])
    describe(board, f.LENGTH, log_share(board, 1 - axis, length))
    describe(board, f.ROOM, math.log(max(most / usual, 1e-3)))

    fits = board["last_width"][axis] <= most
    _offer_width(board, 0, fits, step, board["last_width"][axis], neighbor)
    # The first line's width is the usual one, by definition.
    _offer_width(board, 1, not (walk.tables["keeps_order"] and board["line_count"] == 0 and fits), 0, 0.0, NO_NEIGHBOR)
    if choose(walk, choices.NEW_WIDTH, item, 2) == 1:
        for option in range(WIDTHS):
            width = usual * _RATIOS[option]
            _offer_width(board, option, option - NARROWER != step and width <= most, option - NARROWER, width, neighbor)
        step = choose(walk, choices.WIDTH, item, WIDTHS) - NARROWER
        board["width_changes"] += 1
        board["last_step"][axis], board["last_width"][axis] = step, rounded_width(usual * math.exp(WIDTH_STEP * step))
    board["last_spanned"][axis] = spans
    return float(board["last_width"][axis])


@inline_kernel
def _offer_width(board: Row, option: int, is_open: bool, step: int, width: float, neighbor: Neighbor) -> None:
    offer(board, option, is_open)
    note(board, f.STEP, option, step)
    note(board, f.CLEARANCE, option, (2 * neighbor.distance - width) / (width + neighbor.width))
