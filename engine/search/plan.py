"""The pilot: attempts of a fixed seed, which set the filter's ceiling and pick the method."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stijl.engine.sampler import Narrowing
from stijl.engine.search.rejection import Rejection
from stijl.engine.search.splitting import Splitting
from stijl.engine.search.target import Attempts, Target
from stijl.engine.search.watch import PINS
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats

PILOT_SEED = 1872
ROUNDS = (128, 128, 256, 512, 1024, 2048, *[4096] * 7)  # attempts; a common rule needs only the first few
ENOUGH = 24  # works that narrowed rejection would accept, the filter aside, to trust their greatest weight
FEW = 10  # works, which say little of the filter or of the weights
NEAREST = 100  # works that stand in for those that meet the requirements
RAREST_FOR_REJECTION = 1 / 4000  # above this, splitting saves little
LEAST_FILTER_RATE = 0.1


class Plan(NamedTuple):
    target: Target
    method: Rejection | Splitting


class Pilot(NamedTuple):
    attempts: int
    passed: Attempts
    typical: Batch  # those works or, if they are few, the ones that came nearest


def plan(target: Target, narrowing: Narrowing | None, reference: bool) -> Plan:
    """With `reference`, the method is plain rejection. The distribution is the same either way."""
    attempts, (works, _, weights), typical = _fly(target, narrowing)
    if target.log_ratio and len(typical):
        target = replace(target, log_ceiling=_ceiling(target.log_ratio(typical), target.log_ceiling))
    chances = weights * np.exp(target.log_favour(works))
    rate, top = max(float(chances.sum()), 1e-3 * float(weights.max(initial=1e-3))) / attempts, _top_weight(weights)
    if not reference and top < 1 and rate / top >= RAREST_FOR_REJECTION and weights.sum() / top >= FEW:
        return Plan(target, Rejection(rate / top, narrowing, top))
    return Plan(target, Rejection(rate) if reference or rate >= RAREST_FOR_REJECTION else Splitting(narrowing))


def pass_rates(target: Target) -> list[tuple[str, float]]:
    """How often the style's own attempts keep the pins, and how often those meet each requirement; rarest first."""
    attempts = sum(ROUNDS)
    works = target.attempt(fresh_tapes(PILOT_SEED, np.arange(attempts)), None).works
    rates = [(PINS, len(works) / attempts)]
    if len(works):
        met = (target.distances(works, {}) == 0).mean(axis=1).tolist()
        rates += [(condition.label, rate) for condition, rate in zip(target.required, met, strict=True)]
    return sorted(rates, key=lambda pair: pair[1])


def _fly(target: Target, narrowing: Narrowing | None) -> Pilot:
    rounds: list[Attempts] = []
    for number, size in enumerate(ROUNDS):
        last = target.attempt(fresh_tapes(PILOT_SEED, np.arange(size), number), narrowing)
        rounds.append(target.meeting_requirements(last))
        attempts, weights = sum(ROUNDS[: number + 1]), np.concatenate([each.weights for each in rounds])
        top = _top_weight(weights)
        is_sure = weights.sum() / top >= ENOUGH if top < 1 else len(weights) >= FEW
        if is_sure or len(weights) + 3 <= RAREST_FOR_REJECTION * attempts:
            break
    passed = Attempts(Batch.join(each.works for each in rounds), np.arange(len(weights)), weights)
    if len(weights):
        target.watch.note(0.0, [])
    if len(weights) >= FEW:
        return Pilot(attempts, passed, passed.works)
    return Pilot(attempts, passed, last.works[np.argsort(target.distance(last.works, {}), kind="stable")[:NEAREST]])


def _top_weight(weights: Floats) -> float:
    """A margin over the greatest weight seen leaves few that are greater, and so accepted too seldom."""
    return min(1.0, 2 * float(weights.max(initial=0))) or 1.0


def _ceiling(log_ratios: Floats, usual: float) -> float:
    """The style's usual ceiling, lowered as far as it must be for the filter to pass a fair share of these works."""
    ceilings = usual - np.linspace(0, max(usual - log_ratios.min(), 0), 200)
    rates = np.exp(np.minimum(log_ratios - ceilings[:, None], 0)).mean(axis=1)
    return float(ceilings[np.argmax(rates >= LEAST_FILTER_RATE)])
