"""A trial climb from the style to the rules, which sets the levels and moves for all later climbs.

Any ladder gives the right distribution. A good one gives it sooner.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stijl.engine.search.chains import Chains, Level, Mover
from stijl.engine.search.kinship import traits_of
from stijl.engine.search.moves import Tuner
from stijl.engine.search.target import Target
from stijl.engine.search.tilts import tilted
from stijl.grammar.geometry import Floats

CHAINS, FAMILIES = 128, 64  # of the trial
ATTEMPTS_EACH = 160  # fresh attempts for each chain that starts
SHARE = 0.12  # of a level's works that lie within the next
MOVES, MOST_MOVES = 40, 256  # on each level
ARRIVALS = 16  # chains that should reach the next level, before a level's moves are enough
MOST_LEVELS = 60
NEARING = 10.0  # what a change of distance is worth, against a change of all the traits


class Ladder(NamedTuple):
    target: Target  # whose sampler may be tilted
    attempts_each: int  # fresh attempts for each chain
    levels: list[Level]  # the last is the rules themselves


def ladder_for(mover: Mover) -> Ladder:
    """Climbs that get stuck start again, until the effort is spent. A good tilt leaves only the last level."""
    while not (climbed := _trial(mover)):
        pass
    ladder, arrivals = climbed
    if shortcut := tilted(mover, arrivals):
        return Ladder(shortcut[0].target, math.ceil(shortcut[1]), ladder.levels[-1:])
    return ladder


def _trial(mover: Mover) -> tuple[Ladder, Chains] | None:
    plain = replace(mover, target=replace(mover.target, preferred=(), log_ratio=None))  # spares measuring them all
    fresh = plain.fresh(FAMILIES * ATTEMPTS_EACH, math.inf)
    if not len(fresh.keys):
        return None
    within = _next_level(fresh.distance, FAMILIES)
    near = fresh.at(fresh.distance <= within)
    near.log_weight[:] += mover.target.log_favour(mover.works(near))
    attempts_each = math.ceil(ATTEMPTS_EACH * min(FAMILIES / len(near.keys), 4))
    chains, tuner, levels = mover.resampled(near, np.exp(near.log_weight), CHAINS), Tuner(len(mover.kinds)), []
    for _ in range(MOST_LEVELS):
        level, nearer = _explore(mover, chains, within, tuner)
        levels.append(level)
        if not within:
            return Ladder(mover.target, attempts_each, levels), chains
        if not len(nearer.keys):
            break
        within = _next_level(nearer.distance, round(SHARE * level.moves * CHAINS))
        chains = mover.resampled(nearer, np.where(nearer.distance <= within, 1.0, 0.0), CHAINS)
    return None


def _explore(mover: Mover, chains: Chains, within: float, tuner: Tuner) -> tuple[Level, Chains]:
    """Move the chains about a level, learning which moves serve. The answer includes the nearer places seen."""

    def traits_at(chains: Chains) -> Floats:
        return np.column_stack([traits_of(mover.works(chains)), chains.distance])

    traits, nearer, arrived = traits_at(chains), list[Chains](), np.full(CHAINS, not within)
    spread, worth = traits.var(axis=0) + 1e-12, np.ones(traits.shape[1])
    worth[-1] = NEARING * len(worth) * bool(within)
    tuner.begin(worth)
    while len(nearer) < MOVES or (arrived.sum() < ARRIVALS and len(nearer) < MOST_MOVES):
        tried, rows = mover.step(chains, Level(within, tuner.odds))
        before = traits.copy()
        if len(rows):
            traits[rows] = traits_at(chains.at(rows))
        tuner.learn(tried, np.minimum((traits - before) ** 2 / spread, 2.0))
        nearer.append(chains.at(chains.distance < within))
        arrived |= chains.distance < within
    return Level(within, tuner.odds, len(nearer)), Chains.join(nearer)


def _next_level(distances: Floats, wanted: int) -> float:
    """The distance within which about so many lie, and no fewer than a third of that, however large the ties."""
    values, counts = np.unique(distances, return_counts=True)
    reached = counts.cumsum()
    enough = reached >= min(wanted / 3, reached[-1])
    if values[0] == 0 and enough[0]:
        return 0.0
    return float(values[enough][np.abs(np.log(reached[enough] / wanted)).argmin()])
