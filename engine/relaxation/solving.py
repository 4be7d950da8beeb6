"""Solving claims: python-constraint searches the branches and the small counts, and bounds prune its domains."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from constraint import BacktrackingSolver, Constraint, Problem

from stijl.engine.relaxation.bounds import Bounds, GaveUp, Setting
from stijl.engine.relaxation.claims import count
from stijl.grammar.rules import Measure

MOST_TRIALS = 300  # of one search
FEW = 8  # a count that is no greater is tried value by value
DECISIVE = (Measure("system"), count("vertical"), count("horizontal"))


class _BoundsHold(Constraint):  # type: ignore[misc]
    """Unlike a plain function, a `Constraint` is asked about partial assignments too, and so prunes early."""

    def __init__(self, bounds: Bounds) -> None:
        self.known: dict[tuple[Setting, ...], Bounds] = {(): bounds}

    def __call__(
        self, variables: Any, domains: Any, assignments: Mapping[int, Setting], forwardcheck: bool = False
    ) -> bool:
        bounds = self.bounds(tuple(assignments.values()))
        if not bounds.possible:
            return False
        for domain in (domains[number] for number in variables if forwardcheck and number not in assignments):
            for variable, value in list(domain):
                if not bounds.ranges[variable][0] <= value <= bounds.ranges[variable][1]:
                    domain.hideValue((variable, value))
        return True

    def preProcess(self, *problem: Any) -> None:
        """The library would drop a constraint on one variable, having tried its values; this one keeps count."""

    def bounds(self, settings: tuple[Setting, ...]) -> Bounds:
        if settings not in self.known:
            if len(self.known) > MOST_TRIALS:
                raise GaveUp
            self.known[settings] = self.bounds(settings[:-1]).fixing(dict(settings[-1:]))
        return self.known[settings]


def solutions(bounds: Bounds, counts: Sequence[int] = ()) -> Iterator[Bounds]:
    """The bounds for each choice of branches, and of these variables' values, that nothing rules out."""
    if not bounds.possible:
        return
    domains = bounds.choices + [[(variable, value) for value in bounds.values(variable, FEW)] for variable in counts]
    if not domains:
        yield bounds
        return
    problem, holds = Problem(BacktrackingSolver()), _BoundsHold(bounds)
    for number, domain in enumerate(domains):
        problem.addVariable(number, domain)
    problem.addConstraint(holds)
    for solution in problem.getSolutionIter():
        yield holds.bounds(tuple(solution.values()))


def conflict(bounds: Bounds) -> bool:
    """Whether the claims behind these bounds are proven not to hold together."""
    decisive = [bounds.numbers[measure] for measure in DECISIVE if measure in bounds.numbers]
    try:
        return next(solutions(bounds, [n for n in decisive if bounds.ranges[n][1] <= FEW]), None) is None
    except GaveUp:
        return False
