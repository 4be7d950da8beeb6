"""The moves of a Markov chain over tapes. Each is reversible and keeps slots uniform, so it needs no density."""

import math
from collections.abc import Mapping

import numpy as np

from stijl.engine.tape import Keys, uniform
from stijl.grammar.geometry import Floats, Ints, Table
from stijl.grammar.kernel import inline_kernel, kernel, runner

# A move changes about `share` of the slots from `start` to `stop`. It redraws each, or shifts its log odds by up to
# `reach`, which keeps the steps in proportion near 0 and 1, where the rare values are.
MOVE = np.dtype([("start", "i8"), ("stop", "i8"), ("share", "f8"), ("reach", "f8")])
REDRAW = math.inf
REACHES = {1.0: (REDRAW, 1.0, 0.25, 0.06, 0.015, 0.003), 0.3: (REDRAW, 0.6, 0.1), 0.1: (REDRAW, 0.8)}  # by share
ONWARD_REACHES = (REDRAW, 0.3, 0.05, 0.01)
MEMORY = 0.4  # of what was learned on the level before
PRIOR_TRIES = 10
EXPLORING = 0.1  # the share of the odds that is spread evenly


def moves_for(stages: Mapping[str, range]) -> Table:
    """Bold and timid moves for each stage, and for each with all that follow it."""
    shapes = [(share, reach) for share, reaches in REACHES.items() for reach in reaches]
    moves = {(s.start, s.stop, max(share, 1 / len(s)), reach) for s in stages.values() if s for share, reach in shapes}
    end = max(stage.stop for stage in stages.values())
    moves |= {(s.start, end, 1.0, reach) for s in stages.values() if s for reach in ONWARD_REACHES}
    return np.array(sorted(moves), MOVE)


def moved(slots: Floats, moves: Table, chosen: Ints, keys: Keys) -> Floats:
    """A copy of the written slots, with the chosen move made on each row."""
    changed = slots.copy()
    runner(make_moves)(changed, moves, chosen, keys)
    return changed


class Tuner:
    """Learns the odds of the kinds of move, from how far each changes some traits. A slow trait counts for more."""

    def __init__(self, kinds: int) -> None:
        self.odds, self.tries = np.full(kinds, 1 / kinds), np.zeros(kinds)
        self.changes, self.worth = np.zeros((kinds, 1)), np.ones(1)

    def begin(self, worth: Floats) -> None:
        """On a new level, where each trait is worth so much. What was learned before still counts for a little."""
        self.tries, self.changes, self.worth = MEMORY * self.tries, MEMORY * self.changes * np.ones_like(worth), worth

    def learn(self, tried: Ints, changes: Floats) -> None:
        np.add.at(self.tries, tried, 1)
        np.add.at(self.changes, tried, changes)
        usual = self.changes.sum(axis=0) / self.tries.sum() + 1e-9
        rates = (self.changes + PRIOR_TRIES * usual) / (self.tries[:, None] + PRIOR_TRIES)
        even = odds = np.full(len(rates), 1 / len(rates))
        for _ in range(5):  # a few steps towards the odds with the greatest sum of worth × log(rate of change)
            odds = odds * (rates @ (self.worth / (odds @ rates))) / self.worth.sum()
        self.odds = (1 - EXPLORING) * odds + EXPLORING * even


@kernel
def make_moves(slots: Floats, moves: Table, chosen: Ints, keys: Keys) -> None:
    for row in range(len(slots)):
        move, key = moves[chosen[row]], keys[row]
        log_spared = math.log1p(-min(move["share"], 1 - 1e-12))
        slot = move["start"] - 1
        while True:
            # Geometric skips pick each slot with the same chance, at a cost only for those picked.
            slot += 1 + int(math.log(uniform(key, np.uint64(3 * slot + 3))) / log_spared)
            if slot >= move["stop"]:
                break
            fresh, coin = uniform(key, np.uint64(3 * slot + 1)), uniform(key, np.uint64(3 * slot + 2))
            step = move["reach"] * (2 * fresh - 1)
            slots[row, slot] = fresh if move["reach"] == REDRAW else nudged(slots[row, slot], step, coin)


@inline_kernel
def nudged(value: float, step: float, coin: float) -> float:
    """A Metropolis step in log odds, where a uniform value has the density value × (1 − value)."""
    proposed = value / (value + (1 - value) * math.exp(-step))
    return proposed if coin * value * (1 - value) < proposed * (1 - proposed) else value
