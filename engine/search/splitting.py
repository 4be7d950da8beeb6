"""Multilevel splitting, for rules that rejection meets too rarely.

Chains start from the fresh attempts that come nearest to the rules. On each level of a ladder they move about, and
the places that they visit within the next level are resampled. The weights of those that arrive are unbiased, but many
are relatives. So a block of works is drawn from as many climbs as it takes to leave few relatives in it, and is then
moved inside the rules until those few are unalike.
"""

import contextlib
import itertools
import threading
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from stijl.engine.sampler import ANY_COUNTS, Narrowing
from stijl.engine.search.chains import Chains, Mover
from stijl.engine.search.conditions import Scales
from stijl.engine.search.kinship import effective_size, family_shares, relatives_each
from stijl.engine.search.ladder import Ladder, ladder_for
from stijl.engine.search.target import Target
from stijl.engine.search.watch import Effort, Stopped
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats

BLOCK = 256  # works that are drawn together
FIRST_CUTS = (0, 1, 12, 24, 64, 128)  # the first block comes in parts, so that a few works cost little
LADDER_SEED = 1944
MOST_CHAINS = 1024  # of one climb
FEWEST_FAMILIES = 5  # as an effective sample size
MOST_KINSHIP = 0.12  # a work's relatives in its block, times their likeness
TWINS = 32  # pairs of copies, whose mixing foretells the likeness of relatives
LEAST_LIKENESS = 0.02  # that is relied on


class Splitting:
    name = "splitting"
    block = BLOCK

    def __init__(self, narrowing: Narrowing | None) -> None:
        self.narrowing = narrowing or ANY_COUNTS
        self._scales: Scales = {}
        self.ladder: Ladder | None = None
        self._lock = threading.Lock()

    def cuts(self, start: int) -> Iterator[int]:
        """Where blocks begin, from the one that holds this number."""
        first = _block_of(start).start
        yield from (cut for cut in FIRST_CUTS if cut >= first)
        yield from itertools.count(max(first, BLOCK), BLOCK)

    def find(self, target: Target, seed: int, numbers: range, effort: Effort) -> Batch:
        """The wanted numbers lie in one block. If the effort is spent, none is found."""
        block = _block_of(numbers.start)
        with contextlib.suppress(Stopped):
            mover = Mover(target, self.narrowing, self._scales, np.random.default_rng([seed, block.start]), effort)
            ladder = self._shared_ladder(mover)
            mover = replace(mover, target=ladder.target)
            chains = _drawn(mover, ladder, len(block))
            works = mover.works(chains.at(mover.random.permutation(len(block))))
            return replace(works, numbers=np.array(block))[numbers.start - block.start : numbers.stop - block.start]
        return Batch.join([])

    def _shared_ladder(self, mover: Mover) -> Ladder:
        """Its seed is fixed, so it is the same whichever block needs it first."""
        with self._lock:
            self.ladder = self.ladder or ladder_for(replace(mover, random=np.random.default_rng(LADDER_SEED)))
            return self.ladder


def _block_of(number: int) -> range:
    cuts = (*FIRST_CUTS, BLOCK) if number < BLOCK else (first := number - number % BLOCK, first + BLOCK)
    return next(range(start, stop) for start, stop in itertools.pairwise(cuts) if number < stop)


def _drawn(mover: Mover, ladder: Ladder, works: int) -> Chains:
    """Add climbs until so many works can be drawn from them with little kinship."""
    likeness = None if works > TWINS else 1.0  # for a few works, finding it out would cost more than it saves
    for arrivals, weights in _ever_more_arrivals(mover, ladder, min(64 + 8 * works, 256)):
        shares = family_shares(arrivals.keys, weights)
        if effective_size(shares) < FEWEST_FAMILIES:
            continue
        if likeness is None:
            twins = mover.resampled(arrivals, weights, TWINS).at(np.arange(TWINS).repeat(2))
            likeness = max(mover.mix(twins, ladder.levels[-1]), LEAST_LIKENESS)
        if (relatives := relatives_each(shares, works)) * likeness > MOST_KINSHIP:
            continue
        chosen = mover.resampled(arrivals, weights, works)
        if len(np.unique(chosen.keys)) < works:
            likeness = max(mover.mix(chosen, ladder.levels[-1]), likeness)
        if relatives * likeness <= 2 * MOST_KINSHIP:  # the likeness of a few pairs is only a rough guide
            break
    return chosen


def _ever_more_arrivals(mover: Mover, ladder: Ladder, count: int) -> Iterator[tuple[Chains, Floats]]:
    """All that have arrived so far, after each climb. Climbs are small at first, so that little is wasted."""
    arrivals, weights, started = list[Chains](), np.empty(0), 0
    while True:
        if climbed := climb(mover, ladder, count):
            mover.effort.succeed()
            arrivals, weights = [Chains.join([*arrivals, climbed[0]])], np.r_[weights, climbed[1]]
            yield arrivals[0], weights
        started += count
        count = min(max(count, started // 3), MOST_CHAINS)


def climb(mover: Mover, ladder: Ladder, count: int) -> tuple[Chains, Floats] | None:
    """Places that meet the rules, and weights whose expected sum is in proportion to the chains that started."""
    visited = mover.fresh(count * ladder.attempts_each, ladder.levels[0].within)
    weights = np.exp(visited.log_weight)
    for level, above in itertools.pairwise(ladder.levels):
        if not weights.any():
            return None
        chains, parts = mover.resampled(visited, weights, count), []
        for _ in range(level.moves):
            mover.step(chains, level)
            parts.append(chains.at(chains.distance <= above.within))
        visited = Chains.join(parts)
        weights = np.full(len(visited.keys), weights.sum() / (count * level.moves))
    if not weights.any():
        return None
    if len(ladder.levels) == 1:
        return visited, weights
    return mover.resampled(visited, weights, count), np.full(count, weights.sum() / count)
