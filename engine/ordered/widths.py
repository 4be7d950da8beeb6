"""Line widths. A work has a usual width, and each line keeps the last width of its direction or takes a new one."""

import math

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.board import HAIR, NONE, Walk, grade_along, tidy
from stijl.engine.ordered.choices import EVEN_KNOTS, choose, choose_between, entry, layered, offer
from stijl.engine.ordered.sites import NARROWER, PARTS, WIDER, WIDTHS
from stijl.grammar.kernel import kernel
from stijl.grammar.words import X, Y

THINNEST, THICKEST = math.log(0.002), math.log(0.12)  # usual widths, as shares of the shorter side
WIDTH_STEP = 0.1  # the logarithm of the ratio of one width to the next
SQUEEZE = 0.85  # a line goes only where this much of the usual width fits

_RATIOS = np.exp(WIDTH_STEP * np.arange(-NARROWER, WIDER + 1))
_USUAL_ODDS = np.exp(-(((np.linspace(THINNEST, THICKEST, PARTS) - math.log(0.02)) / 0.6) ** 2) / 2)
_RATIO_ODDS = np.exp(-np.abs(np.arange(-NARROWER, WIDER + 1)) / 3)


@kernel
def choose_usual_width(walk: Walk) -> None:
    state = walk.state
    shorter, lines = min(state["canvas"][X], state["canvas"][Y]), state["line_counts"][X] + state["line_counts"][Y]
    for part in range(PARTS):
        entries = entry(sites.USUAL_WIDTH_PART, 0, part), entry(sites.USUAL_WIDTH_BY_LINES, lines // 3, part)
        offer(walk, part, _USUAL_ODDS[part], entries)
    usual = shorter * math.exp(choose_between(walk, sites.USUAL_WIDTH, 0, EVEN_KNOTS, THINNEST, THICKEST))
    is_set = not math.isnan(state["set_width"])
    state["usual_width"] = state["set_width"] if is_set else usual
    state["hair"] = max(HAIR * shorter, 2 / state["ticks"])
    state["margin"] = state["usual_width"] * (1.0 if is_set else SQUEEZE) / 2 + state["hair"]
    state["width_changes"] = 0
    for axis in range(2):
        state["last_step"][axis], state["last_spanned"][axis] = NARROWER, NONE


@kernel
def choose_width(walk: Walk, item: int, axis: int, length: float, most: float) -> float:
    """A width for the next line, of at most `most` unless the thinnest is wider."""
    state = walk.state
    if not math.isnan(state["set_width"]):
        return float(state["set_width"])
    spans, shortness = int(length == state["canvas"][1 - axis]), grade_along(walk, 1 - axis, length)
    before = 0 if state["last_spanned"][axis] == NONE else 3 - spans - int(state["last_spanned"][axis])
    step, room = int(state["last_step"][axis]), most / state["usual_width"]
    length_class, room_class = min((shortness + 11) // 12, 3), min(int(room * 0.25), 3)
    for new in range(2):
        entries = (
            layered(sites.NEW_WIDTH_AFTER, axis, before, new),
            layered(sites.NEW_WIDTH_SO_FAR, min(state["width_changes"], 2), state["lines"], new),
            layered(sites.NEW_WIDTH_LENGTH, axis, (shortness + 7) >> 3, new),
            layered(sites.NEW_WIDTH_ROOM, 0, room_class, new),
        )
        offer(walk, new, 1.0 if new or _RATIOS[step] <= room else 0.0, entries)
    if choose(walk, sites.NEW_WIDTH, item, 2):
        for new in range(WIDTHS):
            pair = layered(sites.WIDTH_BY_LENGTH, axis, length_class, new), entry(sites.WIDTH_ROOM, room_class, new)
            offer(walk, new, _RATIO_ODDS[new] * ((new != step) & (_RATIOS[new] <= room)), pair)
        step = max(choose(walk, sites.WIDTH, item, WIDTHS), 0)
        state["width_changes"] += 1
    state["last_step"][axis], state["last_spanned"][axis] = step, spans
    return max(tidy(walk, state["usual_width"] * _RATIOS[step]), 1 / float(state["ticks"]))
