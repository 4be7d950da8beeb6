"""The kind of work, its canvas and its usual width of line.

The last two are sizes, each drawn from a wide scale or from the style's habits: values that its works share exactly.
"""

import math

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import EVEN_KNOTS, PARTS, choose, choose_value, describe, offer, offer_between
from stijl.engine.ordered.parameters import HABIT_SPREAD
from stijl.engine.ordered.state import LEAST_SPACE, NONE, Walk
from stijl.grammar.geometry import Floats, Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y

SQUEEZE = 0.85  # a line goes only where this much of the usual width fits

# The scales, as logs. Aspects are told apart most finely near the square.
ASPECTS = math.log(5.0) * np.sinh(4.2 * (2 * EVEN_KNOTS - 1)) / np.sinh(4.2)
SIDES = np.linspace(math.log(100.0), math.log(4000.0), PARTS + 1)  # mm
USUAL_WIDTHS = np.linspace(math.log(0.002), math.log(0.12), PARTS + 1)  # shares of the shorter side


@inline_kernel
def choose_kind(walk: Walk) -> None:
    for kind in range(walk.tables["kinds"]):
        offer(walk.board, kind, walk.tables["kind_odds"][kind])
    walk.board["kind"] = choose(walk, choices.KIND, 0, walk.tables["kinds"])


@kernel
def choose_size(walk: Walk, choice: Choice, scale: Floats) -> float:
    board, tables, rest = walk.board, walk.tables, 1.0
    values, habits = tables["habit_values"][choice.number], tables["habit_counts"][choice.number]
    for habit in range(habits):
        share, value = tables["habit_shares"][choice.number, habit], math.log(values[habit])
        offer_between(board, PARTS + habit, share, value - HABIT_SPREAD, value + HABIT_SPREAD)
        rest -= share
    for part in range(PARTS):
        offer_between(board, part, rest / PARTS * (rest > 1e-4), scale[part], scale[part + 1])
    size = math.exp(choose_value(walk, choice, 0, PARTS + habits, 1.0))
    return float(values[board["picked"] - PARTS]) if board["picked"] >= PARTS and walk.guide is None else size


@kernel
def choose_canvas(walk: Walk) -> tuple[float, float]:
    aspect, shorter = choose_size(walk, choices.ASPECT, ASPECTS), choose_size(walk, choices.SIDE, SIDES)
    ticks = ticks_for(shorter) if walk.board["picked"] >= PARTS else 1.0
    width, height = shorter * max(aspect, 1.0), shorter / min(aspect, 1.0)
    return float(np.rint(width * ticks) / ticks), float(np.rint(height * ticks) / ticks)


@kernel
def ticks_for(length: float) -> float:
    """The power of ten, at least 1, that gives a length four digits."""
    ticks = 1.0
    while 0.0 < length * ticks < 999.9:
        ticks *= 10.0
    return ticks


@kernel
def rounded_width(width: float) -> float:
    """To three digits."""
    ticks = ticks_for(10 * width)
    return float(np.rint(width * ticks) / ticks)


@kernel
def begin(board: Row, canvas: tuple[float, float], modules: tuple[float, float], set_width: float) -> None:
    """Wipe the board. A module of 0 stands for no grid, and a width of NaN for one that the style chooses."""
    shorter = min(canvas[X], canvas[Y])
    board["weight"], board["set_width"], board["least_space"] = 1.0, set_width, LEAST_SPACE * shorter
    board["log_aspect"] = math.log(canvas[X] / canvas[Y])
    for axis in range(2):
        board["canvas"][axis], board["per_side"][axis] = canvas[axis], 1 / canvas[axis]
        board["per_module"][axis] = 1 / modules[axis] if modules[axis] else ticks_for(shorter)
        board["points"][axis, 1], board["point_counts"][axis] = canvas[axis], 2
    board["line_count"] = board["area_count"] = board["cell_count"] = board["barred_count"] = 0
    board["blocks"] = board["contacts"] = board["width_changes"] = board["listed"] = 0
    describe(board, f.ASPECT, board["log_aspect"])


@inline_kernel
def choose_usual_width(walk: Walk) -> None:
    board, is_set = walk.board, not math.isnan(walk.board["set_width"])
    share = choose_size(walk, choices.USUAL_WIDTH, USUAL_WIDTHS)
    usual = board["set_width"] if is_set else rounded_width(share * min(board["canvas"][X], board["canvas"][Y]))
    board["usual_width"], board["margin"] = usual, usual * (1.0 if is_set else SQUEEZE) / 2 + board["least_space"]
    for axis in range(2):
        board["last_step"][axis], board["last_spanned"][axis], board["last_width"][axis] = 0, NONE, usual
