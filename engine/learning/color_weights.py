"""The 2010 paper's colour weights: those under which the works come closest to balancing on their middle."""

from typing import NamedTuple

import numpy as np

from stijl.engine.measures.parts import Rectangles
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.words import BLACK, BLUE, RED, YELLOW, X, Y

WEIGHED = (RED, YELLOW, BLUE, BLACK)
EQUAL_WEIGHTS = np.full(len(WEIGHED), 1 / len(WEIGHED))


class Moments(NamedTuple):
    """Sums over each colour's cells, on the unit square and about its middle. Each is [work, colour of WEIGHED]."""

    mass: Floats
    x: Floats
    y: Floats
    xx: Floats
    yy: Floats
    xy: Floats


def moments_of(cells: Rectangles) -> Moments:
    x, y = cells.x / cells.canvas[X] - 0.5, cells.y / cells.canvas[Y] - 0.5
    width, height = cells.width / cells.canvas[X], cells.height / cells.canvas[Y]
    terms = (1.0, x, y, x * x + width**2 / 12, y * y + height**2 / 12, x * y)
    return Moments(*(_by_color(cells, cells.share * term) for term in terms))


def _by_color(cells: Rectangles, values: Floats) -> Floats:
    return np.stack([cells.total(values, cells.color == color) for color in WEIGHED], axis=1)


def torques_of(cells: Rectangles) -> Floats:
    """[work, axis, colour]: the colour's summed area, times how far its rectangles' mean centre is from the middle."""
    mass, count = _by_color(cells, cells.share), _by_color(cells, np.ones(len(cells.rows))).clip(1)
    offsets = 0.5 - cells.x / cells.canvas[X], 0.5 - cells.y / cells.canvas[Y]
    return np.stack([mass * _by_color(cells, offset) / count for offset in offsets], axis=1)


def imbalance(torques: Floats, weights: Floats) -> float:
    """What the linear program minimises."""
    return float(np.abs(torques @ weights).sum())


def learn_weights(torques: Floats) -> Floats:
    """The weights, at least 0 and summing to 1, with the least imbalance. A colour that no work has gets 0."""
    from scipy import optimize, sparse

    rows = torques.reshape(-1, len(WEIGHED))
    if not rows.any():
        raise StijlError("these works balance under any colour weights, so none can be learned")
    # Each torque is the difference of two slack variables, whose sum at the optimum is its absolute value.
    slack = sparse.eye_array(len(rows))
    solution = optimize.linprog(
        np.r_[np.zeros(len(WEIGHED)), np.ones(2 * len(rows))],
        A_eq=sparse.block_array([[rows, -slack, slack], [np.ones((1, len(WEIGHED))), None, None]]),
        b_eq=np.r_[np.zeros(len(rows)), 1.0],
        bounds=[(0, None if color.any() else 0) for color in rows.T] + [(0, None)] * (2 * len(rows)),
    )
    return np.asarray(solution.x[: len(WEIGHED)])


def bootstrap_weights(torques: Floats, draws: int, random: np.random.Generator) -> Floats:
    """[draw, colour]: the weights learned from the works resampled with replacement."""
    return np.array([learn_weights(random.choice(torques, len(torques))) for _ in range(draws)])


def equal_weight_sides(weights: Floats) -> Floats:
    """The sides of squares that weigh the same, the largest being 1. A weightless colour has none: NaN."""
    sides = np.where(weights > 0, weights, np.nan) ** -0.5
    return np.asarray(sides / np.nanmax(sides))
