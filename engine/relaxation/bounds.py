"""The least and greatest value that each measure can have, if some claims hold."""

import copy
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from stijl.engine.relaxation.claims import STRICT, AtMost, Claim, Either, claim
from stijl.engine.relaxation.ranges import is_whole, natural_range
from stijl.grammar.rules import Expression, Operation

TOLERANCE = STRICT / 10
MOST_STEPS = 1000  # of one propagation, beyond two for each row; unbounded measures can chase each other for ever
MOST_SUMS = 300  # of two rows, that are added as rows
HUGE = 1e15

Setting = tuple[int, float]  # a variable, and its value


class GaveUp(Exception):
    """A search was cut short, so it proves nothing."""


class Row(NamedTuple):
    """A claim over numbered variables, which holds if all its switches are 1."""

    terms: tuple[tuple[int, float], ...]
    limit: float
    switches: frozenset[int]


class Product(NamedTuple):
    result: int
    first: int
    second: int


class Bounds:
    """A variable is a measure, or the switch of a branch: 1 if that branch holds. A `Bounds` is never changed."""

    def __init__(self, facts: Sequence[Claim] = ()) -> None:
        self.numbers: dict[Expression, int] = {}
        self.ranges: list[tuple[float, float]] = []
        self.whole: list[bool] = []
        self.ties: list[Row | Product] = []
        self.ties_on: list[tuple[int, ...]] = []  # [variable]
        self.choices: list[list[Setting]] = []  # the ways to settle each `Either`
        self._add(facts)
        self.choices = []  # a fact's branches are only ruled out, never searched
        self.possible = self._narrow(range(len(self.ties)))

    def given(self, claims: Sequence[Claim]) -> "Bounds":
        new = copy.copy(self)
        for name in ("numbers", "ranges", "whole", "ties", "ties_on", "choices"):
            setattr(new, name, getattr(self, name).copy())
        new._add(claims)
        new._add_sums(len(self.ties))
        new.possible = self.possible and new._narrow(range(len(self.ties), len(new.ties)))
        return new

    def fixing(self, values: Mapping[int, float]) -> "Bounds":
        new, changed = copy.copy(self), list[int]()
        new.ranges = self.ranges.copy()
        new.possible = (
            self.possible
            and all(new._confine(variable, value, value, changed) for variable, value in values.items())
            and new._narrow(tie for variable in changed for tie in self.ties_on[variable])
        )
        return new

    def values(self, variable: int, most: int) -> range:
        """Those up to `most` that a whole variable may have."""
        low, high = self.ranges[variable]
        return range(int(low), int(min(high, most)) + 1 if self.possible else 0)

    def _add(self, claims: Sequence[Claim], switches: frozenset[int] = frozenset()) -> None:
        for each in claims:
            if isinstance(each, AtMost):
                terms = tuple((self._number(measure), factor) for measure, factor in each.terms)
                self._tie(Row(terms, each.limit, switches))
            else:
                self._add_choice(each, switches)

    def _add_choice(self, choice: Either, outer: frozenset[int]) -> None:
        """A choice within a branch need not be made where that branch is off."""
        own = [self._variable((0.0, 1.0), True) for _ in choice.branches]
        self.choices.append([*((switch, 1.0) for switch in own), *((switch, 0.0) for switch in outer)])
        self._tie(Row(tuple((switch, -1.0) for switch in own), -1.0, outer))
        for switch, branch in zip(own, choice.branches, strict=True):
            self._add(branch, frozenset([switch]))

    def _variable(self, values: tuple[float, float], whole: bool) -> int:
        self.ranges.append(values)
        self.whole.append(whole)
        self.ties_on.append(())
        return len(self.ranges) - 1

    def _number(self, measure: Expression) -> int:
        if (number := self.numbers.get(measure)) is None:
            number = self.numbers[measure] = self._variable(natural_range(measure), is_whole(measure))
            match measure:
                case Operation("*", (first, second)):
                    self._tie(Product(number, self._operand(first), self._operand(second)))
        return number

    def _operand(self, operand: Expression) -> int:
        """A sum gets a variable of its own."""
        is_new, number = operand not in self.numbers, self._number(operand)
        if is_new:
            self._add(claim({operand: 1.0}, "==", operand))
        return number

    def _tie(self, tie: Row | Product) -> None:
        for variable in tie if isinstance(tie, Product) else [*(term[0] for term in tie.terms), *tie.switches]:
            self.ties_on[variable] += (len(self.ties),)
        self.ties.append(tie)

    def _add_sums(self, first: int) -> None:
        """From a < b and b <= c, a < c: bounds alone never see it where none of the three has a bound."""
        known, most = set(), len(self.ties) + MOST_SUMS
        for row in itertools.islice(self.ties, first, None):  # which takes in the rows that are added
            if isinstance(row, Product) or len(row.terms) < 2:
                continue
            for variable, factor in row.terms:
                for other in map(self.ties.__getitem__, self.ties_on[variable]):
                    if len(self.ties) >= most:
                        return
                    total = isinstance(other, Row) and _sum_without(variable, factor, row, other)
                    if total and (key := (total.terms, total.switches, total.limit < 0)) not in known:
                        known.add(key)
                        self._tie(total)

    def _narrow(self, ties: Iterable[int]) -> bool:
        """Tighten the ranges until no tie can tighten them more. The answer is whether all still hold a value."""
        waiting = dict.fromkeys(ties)
        for _ in range(MOST_STEPS + 2 * len(self.ties)):
            if not waiting:
                break
            del waiting[number := next(iter(waiting))]
            tie, changed = self.ties[number], list[int]()
            if not (self._heed_row(tie, changed) if isinstance(tie, Row) else self._heed_product(tie, changed)):
                return False
            for variable in changed:
                waiting.update(dict.fromkeys(self.ties_on[variable]))
        return True

    def _heed_row(self, row: Row, changed: list[int]) -> bool:
        ranges = self.ranges
        unsure = [switch for switch in row.switches if not ranges[switch][0]]
        if len(unsure) > 1 or (unsure and not ranges[unsure[0]][1]):
            return True
        least = [factor * ranges[variable][factor < 0] for variable, factor in row.terms]
        if sum(least) > row.limit + TOLERANCE:
            return bool(unsure) and self._confine(unsure[0], 0.0, 0.0, changed)
        for place, (variable, factor) in enumerate(() if unsure else row.terms):
            bound = (row.limit - sum(least[:place]) - sum(least[place + 1 :])) / factor
            if not self._confine(variable, *((-math.inf, bound) if factor > 0 else (bound, math.inf)), changed):
                return False
        return True

    def _heed_product(self, product: Product, changed: list[int]) -> bool:
        result, first, second = product
        ends = [a * b if a and b else 0.0 for a in self.ranges[first] for b in self.ranges[second]]
        if not self._confine(result, min(ends), max(ends), changed):
            return False
        least, most = self.ranges[result]
        for factor, other in ((first, second), (second, first)):
            low, high = self.ranges[other]
            if low >= 0 and self.ranges[factor][0] >= 0:
                bounds = (least - TOLERANCE) / high if high else 0.0, (most + TOLERANCE) / low if low else math.inf
                if not self._confine(factor, *bounds, changed):
                    return False
        return True

    def _confine(self, variable: int, least: float, most: float, changed: list[int]) -> bool:
        low, high = before = self.ranges[variable]
        if low + TOLERANCE < least < HUGE:
            low = math.ceil(least - TOLERANCE) if self.whole[variable] else least
        if -HUGE < most < high - TOLERANCE and most < HUGE:
            high = math.floor(most + TOLERANCE) if self.whole[variable] else most
        if (low, high) != before:
            self.ranges[variable] = min(low, high), max(low, high)  # rounding may leave them crossed
            changed.append(variable)
        return low <= high + TOLERANCE


def _sum_without(variable: int, factor: float, row: Row, other: Row) -> Row | None:
    """The sum of two rows in which a variable cancels, if that is shorter than the first, or as short and strict."""
    terms = dict(other.terms)
    if len(terms) < 2 or factor * terms.get(variable, 0.0) >= 0:
        return None
    times = -factor / terms[variable]
    terms = {number: times * amount for number, amount in terms.items()}
    for number, amount in row.terms:
        terms[number] = terms.get(number, 0.0) + amount
    kept = sorted((number, amount) for number, amount in terms.items() if abs(amount) > 1e-14)
    limit, scale = row.limit + times * other.limit, max((abs(amount) for _, amount in kept), default=1.0)
    if len(kept) >= len(row.terms) + (limit < 0):
        return None
    return Row(tuple((number, amount / scale) for number, amount in kept), limit / scale, row.switches | other.switches)
