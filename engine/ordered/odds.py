"""Odds, kept as whole-number logarithms: those of a product are a sum, and 32 of them fit one register."""

import numpy as np
from numpy.typing import ArrayLike

from stijl.engine.ordered.sites import LAYOUTS
from stijl.grammar.geometry import Floats, Table
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANES, Lanes, as_floats, constant, look_up

FRACTION_BITS = 5
PER_DOUBLING = 1 << FRACTION_BITS
FURTHEST = 100 * PER_DOUBLING  # further out, sums of odds would leave the range of float32

# A kind's entries of every factor, and the room that `look_up` needs after them.
TABLE = np.dtype([*((name, "i2", layout.shape) for name, layout in LAYOUTS.items()), ("room", "i2", LANES)])

# The upper half of a float32 has an exponent, which counts from 127, and then 7 bits of fraction.
_FROM_ONE_TO_TWO = constant(np.round(128 * (126 + 2 ** (np.arange(PER_DOUBLING) / PER_DOUBLING))).astype(int))


def logs_of(odds: ArrayLike) -> Table:
    return np.asarray(np.round(PER_DOUBLING * np.log2(odds)), np.int16)


def prior(odds: ArrayLike) -> Lanes:
    """The part of some options' odds that is not learned."""
    return constant(logs_of(odds))


def tables_of(natural_logs: Floats) -> Table:
    """A `TABLE` for each kind."""
    return np.pad(logs_of(np.exp(natural_logs)), ((0, 0), (0, LANES))).view(TABLE).ravel()


@inline_kernel
def odds_in_lanes(logs: Lanes, are_open: Lanes) -> Lanes:
    doublings = np.minimum(np.maximum(logs, -FURTHEST), FURTHEST) >> FRACTION_BITS
    return as_floats(np.where(are_open, (doublings << 7) + look_up(_FROM_ONE_TO_TWO, logs & PER_DOUBLING - 1), 0))


_ODDS = np.array(odds_in_lanes(np.arange(-FURTHEST, FURTHEST + 1), True))


@inline_kernel
def odds_of(log: int) -> float:
    return float(_ODDS[min(max(log + FURTHEST, 0), 2 * FURTHEST)])
