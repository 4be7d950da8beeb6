"""The moves of a Markov chain over tapes. Each is symmetric and keeps slots uniform, so it needs no density."""

import math
from collections.abc import Mapping

import numpy as np

from stijl.engine.tape import Keys, uniform
from stijl.grammar.geometry import Floats, Ints, Table
from stijl.grammar.kernel import kernel, runner

# A move changes about `share` of the slots from `start` to `stop`. Each shifts by up to `reach`, wrapping round
# at 0 and 1, so that a reach of a half redraws it.
MOVE = np.dtype([("start", "i8"), ("stop", "i8"), ("share", "f8"), ("reach", "f8")])
REDRAW = 0.5
REACHES = {1.0: (REDRAW, 0.03, 0.008, 0.0005), 0.3: (REDRAW, 0.12, 0.03), 0.1: (REDRAW, 0.12)}  # by share


def moves_for(stages: Mapping[str, range]) -> Table:
    """Bold and timid moves for each stage."""
    shapes = [(share, reach) for share, reaches in REACHES.items() for reach in reaches]
    moves = {(s.start, s.stop, max(share, 1 / len(s)), reach) for s in stages.values() if s for share, reach in shapes}
    return np.array(sorted(moves), MOVE)


def moved(slots: Floats, moves: Table, chosen: Ints, keys: Keys) -> Floats:
    """A copy of the written slots, with the chosen move made on each row."""
    changed = slots.copy()
    runner(make_moves)(changed, moves, chosen, keys)
    return changed


@kernel
def make_moves(slots: Floats, moves: Table, chosen: Ints, keys: Keys) -> None:
    for row in range(len(slots)):
        move = moves[chosen[row]]
        log_spared = math.log1p(-min(move["share"], 1 - 1e-12))
        slot = move["start"] - 1
        while True:
            # Geometric skips pick each slot with the same chance, at a cost only for those picked.
            slot += 1 + int(math.log(uniform(keys[row], np.uint64(2 * slot + 2))) / log_spared)
            if slot >= move["stop"]:
                break
            shifted = (slots[row, slot] + move["reach"] * (2 * uniform(keys[row], np.uint64(2 * slot + 1)) - 1)) % 1.0
            if 0.0 < shifted < 1.0:
                slots[row, slot] = shifted
