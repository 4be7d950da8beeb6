"""The pilot: attempts of a fixed number and seed, which set the filter's ceiling and pick the method."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stijl.engine.sampler import Narrowing
from stijl.engine.search.annealing import Annealing
from stijl.engine.search.conditions import Scales
from stijl.engine.search.rejection import Rejection
from stijl.engine.search.target import Attempts, Target
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats

PILOT_SEED = 1872
ROUND = 4096
MOST_ROUNDS = 12
ENOUGH = 100  # works that meet the requirements
RAREST_FOR_REJECTION = 1 / 4000  # below this, annealing makes fewer attempts for each work
LEAST_FILTER_RATE = 0.1


class Plan(NamedTuple):
    target: Target
    method: Rejection | Annealing


class Pilot(NamedTuple):
    attempts: int
    passed: Attempts
    nearest: Batch  # the works that came closest to meeting the requirements
    scales: Scales


def plan(target: Target, narrowing: Narrowing | None, reference: bool) -> Plan:
    """With `reference`, the method is plain rejection. The distribution is the same either way."""
    pilot = _fly(target, narrowing)
    if target.log_ratio and len(typical := pilot.passed.works if len(pilot.passed.rows) >= 10 else pilot.nearest):
        target = replace(target, log_ceiling=_ceiling(target.log_ratio(typical), target.log_ceiling))
    chances = pilot.passed.weights * np.exp(target.log_favour(pilot.passed.works))
    rate = max(float(chances.sum()), 1e-3 * float(pilot.passed.weights.max(initial=1e-3))) / pilot.attempts
    # A margin over the greatest weight seen leaves few that are greater, and so accepted too seldom.
    top_weight = min(1.0, 1.5 * float(pilot.passed.weights.max(initial=0))) or 1.0
    if reference or (top_weight == 1 and narrowing is None and rate >= RAREST_FOR_REJECTION):
        return Plan(target, Rejection(rate))
    if rate / top_weight >= RAREST_FOR_REJECTION and pilot.passed.weights.sum() / top_weight >= 10:
        return Plan(target, Rejection(rate / top_weight, narrowing, top_weight))
    return Plan(target, Annealing(narrowing, pilot.scales))


def pass_rates(target: Target) -> list[tuple[str, float]]:
    """How often the style's own attempts keep the pins, and how often those meet each requirement; rarest first."""
    attempts = MOST_ROUNDS * ROUND
    works = target.attempt(fresh_tapes(PILOT_SEED, np.arange(attempts)), None).works
    rates = [("the pins, with a legal work around them", len(works) / attempts)]
    if len(works):
        met = (target.distances(works, {}) == 0).mean(axis=1).tolist()
        rates += [(condition.label, rate) for condition, rate in zip(target.required, met, strict=True)]
    return sorted(rates, key=lambda pair: pair[1])


def _fly(target: Target, narrowing: Narrowing | None) -> Pilot:
    scales: Scales = {}
    rounds: list[Attempts] = []
    for number in range(MOST_ROUNDS):
        attempts = target.attempt(fresh_tapes(PILOT_SEED, np.arange(ROUND), number), narrowing)
        if number == 0:
            nearest = attempts.works
            if len(nearest):
                nearest = nearest[np.argsort(target.distances(nearest, scales).sum(axis=0), kind="stable")[:ENOUGH]]
        rounds.append(target.meeting_requirements(attempts))
        passed = sum(len(attempts.rows) for attempts in rounds)
        if passed >= ENOUGH or passed + 3 < RAREST_FOR_REJECTION * ROUND * len(rounds):
            break
    works, rows, weights = zip(*rounds, strict=True)
    together = Attempts(Batch.join(works), np.concatenate(rows), np.concatenate(weights))
    return Pilot(ROUND * len(rounds), together, nearest, scales)


def _ceiling(log_ratios: Floats, usual: float) -> float:
    """The style's usual ceiling, lowered as far as it must be for the filter to pass a fair share of these works."""
    ceilings = usual - np.linspace(0, max(usual - log_ratios.min(), 0), 200)
    rates = np.exp(np.minimum(log_ratios - ceilings[:, None], 0)).mean(axis=1)
    return float(ceilings[np.argmax(rates >= LEAST_FILTER_RATE)])
