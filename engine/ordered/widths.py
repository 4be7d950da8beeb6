"""Line widths. A work has a usual width, and each line keeps the last width of its direction or takes a new one."""

import math

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import HAIR, NONE, Walk, grade_along, tidy
from stijl.engine.ordered.choices import EVEN_KNOTS, EVERY_PART, choose, choose_between, choose_lane, offer, offer_lanes
from stijl.engine.ordered.odds import prior
from stijl.engine.ordered.sites import NARROWER, PARTS, WIDER, WIDTHS
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANE, constant, look_up
from stijl.grammar.words import X, Y

THINNEST, THICKEST = math.log(0.002), math.log(0.12)  # usual widths, as shares of the shorter side
WIDTH_STEP = 0.1  # the logarithm of the ratio of one width to the next
SQUEEZE = 0.85  # a line goes only where this much of the usual width fits

_RATIOS = np.exp(WIDTH_STEP * np.arange(-NARROWER, WIDER + 1))
_EVERY_RATIO = constant(_RATIOS)
_USUAL = prior(np.exp(-(((np.linspace(THINNEST, THICKEST, PARTS) - math.log(0.02)) / 0.6) ** 2) / 2))
_STEPS = prior(np.exp(-np.abs(np.arange(-NARROWER, WIDER + 1)) / 3))


@inline_kernel
def choose_usual_width(walk: Walk) -> None:
    board, table = walk.board, walk.table
    shorter, lines = min(board["canvas"][X], board["canvas"][Y]), board["meant_lines"][X] + board["meant_lines"][Y]
    logs = look_up(table[sites.USUAL_WIDTH_PART], 0, LANE) + look_up(
        table[sites.USUAL_WIDTH_BY_LINES], lines // 3, LANE
    )
    offer_lanes(walk, 0, EVERY_PART, _USUAL, logs)
    usual = shorter * math.exp(choose_between(walk, sites.USUAL_WIDTH, 0, EVEN_KNOTS, THINNEST, THICKEST))
    is_set = not math.isnan(board["set_width"])
    board["usual_width"] = board["set_width"] if is_set else usual
    board["hair"] = max(HAIR * shorter, 2 / board["ticks"])
    board["margin"] = board["usual_width"] * (1.0 if is_set else SQUEEZE) / 2 + board["hair"]
    board["width_changes"] = 0
    for step in range(WIDTHS):
        board["widths"][step] = max(tidy(walk, board["usual_width"] * _RATIOS[step]), 1 / board["ticks"])
    for axis in range(2):
        board["last_step"][axis], board["last_spanned"][axis] = NARROWER, NONE


@inline_kernel
def choose_width(walk: Walk, item: int, axis: int, length: float, most: float) -> float:
    """A width for the next line, of at most `most` unless the thinnest is wider."""
    board, table = walk.board, walk.table
    if not math.isnan(board["set_width"]):
        return float(board["set_width"])
    spans, shortness = int(length == board["canvas"][1 - axis]), grade_along(walk, 1 - axis, length)
    before = 0 if board["last_spanned"][axis] == NONE else 3 - spans - int(board["last_spanned"][axis])
    step, room = int(board["last_step"][axis]), most * (1 / board["usual_width"])
    for new in range(2):
        logs = (
            look_up(table[sites.NEW_WIDTH_AFTER], axis, before, new)
            + look_up(table[sites.NEW_WIDTH_SO_FAR], board["width_changes"], board["line_count"], new)
            + look_up(table[sites.NEW_WIDTH_LENGTH], axis, shortness + 7 >> 3, new)
            + look_up(table[sites.NEW_WIDTH_ROOM], 0, int(room / 4), new)
        )
        offer(walk, new, 1.0 if new or _RATIOS[step] <= room else 0.0, logs)
    if choose(walk, sites.NEW_WIDTH, item, 2):
        steps = look_up(table[sites.WIDTH_BY_LENGTH], axis, (shortness + 11) // 12, LANE) + look_up(
            table[sites.WIDTH_ROOM], int(room / 4), LANE
        )
        offer_lanes(walk, 0, (LANE < WIDTHS) & (LANE != step) & (_EVERY_RATIO <= room), _STEPS, steps)
        step = max(choose_lane(walk, sites.WIDTH, item), 0)
        board["width_changes"] += 1
    board["last_step"][axis], board["last_spanned"][axis] = step, spans
    return float(board["widths"][step])
