"""Learning a tilt towards the rules, by the cross-entropy method (Rubinstein, 1999).

Each round makes likelier the options that works which meet the rules took. Any tilt gives the right distribution,
since attempts are weighted. A good one meets the rules so often that no climbing is needed. That happens where they
are about the canvas, the counts or the way that lines meet, and seldom where they ask for exact sizes.
"""

from dataclasses import replace

import numpy as np

from stijl.engine.sampler import Tiltable
from stijl.engine.search.chains import Chains, Mover
from stijl.engine.search.kinship import effective_size
from stijl.grammar.geometry import Floats

ROUNDS, ATTEMPTS = 5, 4096  # at most so many rounds, each of so many attempts
FEWEST_HITS, ENOUGH_HITS = 5, 200  # in a round, as effective sample sizes: to go on, and to need no more rounds
TRIAL_HITS = 32.0  # independent works that the trial's arrivals are taken for
EXAMPLES = 400
SURE = 5.0  # standard deviations by which a slot's picks must differ from chance, for it to be tilted
LEAST_DOUBT = 3.0  # picks, as they were expected, that are added to those seen


def tilted(mover: Mover, arrivals: Chains) -> tuple[Mover, float] | None:
    """A mover that is tilted towards these arrivals, and its attempts for each independent work; or None."""
    sampler, tilt, best = mover.target.sampler, np.ones(1), None
    if not isinstance(sampler, Tiltable):
        return None
    weights, hits = np.ones(len(arrivals.keys)), TRIAL_HITS
    for _ in range(ROUNDS):
        seen, expected = sampler.picks(mover.resampled(arrivals, weights, EXAMPLES).tapes, mover.narrowing)
        worth = min(hits / EXAMPLES, 1.0)
        tilt = tilt * corrections(worth * seen, worth * expected)
        sampler = sampler.tilted(tilt)
        mover = replace(mover, target=replace(mover.target, sampler=sampler))
        arrivals = mover.fresh(ATTEMPTS, 0.0)
        weights = np.exp(arrivals.log_weight)
        hits = effective_size(weights)
        if hits >= FEWEST_HITS and (best is None or ATTEMPTS / hits < best[1]):
            best = mover, ATTEMPTS / hits
        if not FEWEST_HITS <= len(weights) or hits >= ENOUGH_HITS:
            break
    return best


def corrections(seen: Floats, expected: Floats) -> Floats:
    """[slot, option]: how much oftener each was picked than expected, shrunk towards 1 as far as chance explains it."""
    picks, freedom, squares = (
        each.sum(axis=1, keepdims=True)
        for each in (expected, expected / (expected + 1), (seen - expected) ** 2 / (expected + 1))
    )
    misfit = squares - freedom
    doubt = np.maximum(picks * freedom / np.maximum(misfit, 1.0), LEAST_DOUBT)
    ratios = (picks * seen / np.maximum(expected, 1e-30) + doubt) / (picks + doubt)
    return np.where(misfit > SURE * np.sqrt(2 * np.maximum(freedom, 1.0)), ratios, 1.0)
