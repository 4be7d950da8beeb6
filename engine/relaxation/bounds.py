"""Solving claims: python-constraint chooses among the branches, and bounds on the measures rule choices out."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from constraint import BacktrackingSolver, Constraint, Problem

from stijl.engine.relaxation.claims import STRICT, AtMost, Claim, Either, chain
from stijl.engine.relaxation.facts import is_whole, natural_range
from stijl.grammar.rules import Expression

TOLERANCE = STRICT / 10
MOST_STEPS = 2000  # of one propagation; unbounded measures can chase each other for ever
MOST_TRIALS = 300  # of one search

Terms = tuple[tuple[int, float], ...]


class GaveUp(Exception):
    """The search was cut short, so it proves nothing."""


class Bounds:
    """The least and greatest value that each measure can have, if all of some linear claims hold."""

    def __init__(self, claims: Sequence[AtMost]) -> None:
        self.numbers: dict[Expression, int] = {}
        self.limits: dict[Terms, float] = {}
        for terms, limit in [*claims, *itertools.islice(_chained(claims), MOST_STEPS)]:
            key = tuple(sorted((self.numbers.setdefault(m, len(self.numbers)), factor) for m, factor in terms))
            self.limits[key] = min(limit, self.limits.get(key, math.inf))
        self.ranges = [natural_range(measure) for measure in self.numbers]
        self.whole = [is_whole(measure) for measure in self.numbers]
        self.claims_on: dict[int, list[Terms]] = defaultdict(list)
        for key in self.limits:
            for number, _ in key:
                self.claims_on[number].append(key)
        self.possible = not any(map(self._is_contradicted, self.limits)) and self._narrow(self.ranges, [*self.limits])

    def allows(self, values: Mapping[Expression, float]) -> bool:
        ranges, waiting = self.ranges.copy(), []
        for measure, value in values.items():
            low, high = ranges[number := self.numbers[measure]]
            if not low <= value <= high:
                return False
            ranges[number] = value, value
            waiting += self.claims_on[number]
        return self._narrow(ranges, waiting)

    def _is_contradicted(self, terms: Terms) -> bool:
        """Whether the same sum is also claimed to be greater, which bounds on unbounded measures would not show."""
        opposite = tuple((number, -factor) for number, factor in terms)
        return self.limits[terms] + self.limits.get(opposite, math.inf) < -TOLERANCE

    def _narrow(self, ranges: list[tuple[float, float]], waiting: list[Terms]) -> bool:
        """Tighten the ranges until no claim can tighten them more. The answer is whether all still hold a value."""
        for steps, terms in enumerate(waiting):
            if steps > MOST_STEPS + len(self.limits):
                break
            least = [factor * ranges[number][factor < 0] for number, factor in terms]
            for place, (number, factor) in enumerate(terms):
                bound = (self.limits[terms] - sum(least[:place]) - sum(least[place + 1 :])) / factor
                if not abs(bound) < 1e15:
                    continue
                if self.whole[number]:
                    bound = math.floor(bound + TOLERANCE) if factor > 0 else math.ceil(bound - TOLERANCE)
                low, high = ranges[number]
                if bound < high - TOLERANCE if factor > 0 else bound > low + TOLERANCE:
                    low, high = ranges[number] = (low, bound) if factor > 0 else (bound, high)
                    if low > high + TOLERANCE:
                        return False
                    waiting += self.claims_on[number]
        return True


def _chained(claims: Sequence[AtMost]) -> Iterator[AtMost]:
    """From a < b and b <= c, a < c: bounds alone never see it where none of the three has a bound."""
    pairs = [claim for claim in claims if len(claim.terms) == 2]
    for first, second in itertools.product((claim for claim in pairs if claim.limit < 0), pairs):
        yield from chain(first, second)


class _BoundsHold(Constraint):  # type: ignore[misc]
    """Unlike a plain function, a `Constraint` is asked about partial assignments too, and so prunes early."""

    def __init__(self, claims: Sequence[Claim], choices: Sequence[Either]) -> None:
        self.claims, self.choices, self.trials = claims, choices, 0

    def __call__(
        self, variables: Any, domains: Any, assignments: Mapping[int, int], forwardcheck: bool = False
    ) -> bool:
        self.trials += 1
        if self.trials > MOST_TRIALS:
            raise GaveUp
        return self.bounds(assignments).possible

    def preProcess(self, *problem: Any) -> None:
        """The library would drop a constraint on one variable, having tried its values; this one keeps count."""

    def bounds(self, assignments: Mapping[int, int]) -> Bounds:
        branches = {self.choices[number]: branch for number, branch in assignments.items()}
        return Bounds(list(_chosen(self.claims, branches)))


def solutions(claims: Sequence[Claim]) -> Iterator[Bounds]:
    """The bounds for each choice of branches that nothing rules out. There are none only if the claims conflict."""
    choices = list(dict.fromkeys(_choices_in(claims)))
    holds = _BoundsHold(claims, choices)
    if not (certain := holds.bounds({})).possible:
        return
    if not choices:
        yield certain
        return
    problem = Problem(BacktrackingSolver(forwardcheck=False))
    for number, choice in enumerate(choices):
        problem.addVariable(number, range(len(choice.branches)))
    problem.addConstraint(holds)
    yield from map(holds.bounds, problem.getSolutionIter())


def conflict(claims: Sequence[Claim]) -> bool:
    """Whether the claims are proven not to hold together."""
    try:
        return next(solutions(claims), None) is None
    except GaveUp:
        return False


def _choices_in(claims: Sequence[Claim]) -> Iterator[Either]:
    for claim in claims:
        if isinstance(claim, Either):
            yield claim
            for branch in claim.branches:
                yield from _choices_in(branch)


def _chosen(claims: Sequence[Claim], branches: Mapping[Either, int]) -> Iterator[AtMost]:
    for claim in claims:
        if isinstance(claim, AtMost):
            yield claim
        elif claim in branches:
            yield from _chosen(claim.branches[branches[claim]], branches)
