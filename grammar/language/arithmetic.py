"""Working out a formula. The result is a `Sum`, since the canvas or a grid point that it names may still be open.

Numbers are decimal, so `0.1 + 0.2` is `0.3`, and two ways to reach a third of the canvas give one grid point.
"""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import NamedTuple

from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.language.limits import MAX_FOLLOWED, MAX_NUMBER
from stijl.grammar.language.literals import number_text, read_length
from stijl.grammar.language.mistakes import within
from stijl.grammar.language.statements import BRACKETS, NAME, NEGATE, NUMBER, Formula
from stijl.grammar.sketch import Length

ZERO, ONE = Decimal(0), Decimal(1)
NEGLIGIBLE = Decimal("1e-15")  # what rounding leaves of a difference that is 0


class Sum(NamedTuple):
    """So many units, a fraction of whichever side it is used along, and named grid points, each times a factor."""

    units: Decimal = ZERO
    fraction: Decimal = ZERO
    terms: Mapping[str, Decimal] = {}

    @staticmethod
    def of(length: Length) -> "Sum":
        return Sum(exactly(length.units), exactly(length.fraction))

    @property
    def length(self) -> Length:
        """Without its terms."""
        return Length(float(self.units) + 0.0, float(self.fraction) + 0.0)

    @property
    def is_number(self) -> bool:
        return not (self.fraction or self.terms)

    def plus(self, other: "Sum", factor: Decimal = ONE) -> "Sum":
        terms = self.terms
        if other.terms:
            terms = {**terms, **{name: terms.get(name, ZERO) + factor * own for name, own in other.terms.items()}}
            terms = {name: own for name, own in terms.items() if abs(own) > NEGLIGIBLE}
        return Sum(self.units + factor * other.units, self.fraction + factor * other.fraction, terms)

    def times(self, factor: Decimal) -> "Sum":
        return Sum().plus(self, factor)

    def spelled(self) -> str:
        """Without its terms, as a formula that can stand anywhere."""
        units, percentage = number_text(float(self.units)), f"{number_text(float(100 * self.fraction))}%"
        return f"({percentage} + {units})" if self.units and self.fraction else percentage if self.fraction else units


def exactly(number: float) -> Decimal:
    return Decimal(repr(number)) if number else ZERO


def evaluate(
    formula: Formula, place: Place, unit: str, named: Callable[[slice], Sum], fixed: Callable[[Sum], Sum]
) -> Sum:
    """`named` gives a name's value, and `fixed` puts in the positions of whichever grid points are fixed."""
    stack: list[Sum] = []
    for operation, span in formula.steps:
        if operation == NUMBER:
            stack.append(Sum.of(read_length(place, span, unit)))
        elif operation == NAME:
            stack.append(named(span))
        elif operation == NEGATE:
            stack.append(stack.pop().times(-ONE))
        elif operation != BRACKETS:
            right, left, here = stack.pop(), stack.pop(), within(place, span)
            if operation in "+-":
                stack.append(_limited(left.plus(right, ONE if operation == "+" else -ONE), here))
            else:
                stack.append(_limited((_product if operation == "*" else _quotient)(left, right, fixed, here), here))
    return stack[0]


def _product(left: Sum, right: Sum, fixed: Callable[[Sum], Sum], place: Place) -> Sum:
    """Times a grid point, a percentage is a plain factor, as in `30% * right`."""
    for factor, other in ((left, right), (right, left)):
        if factor.is_number:
            return other.times(factor.units)
    for factor, other in ((left, right), (right, left)):
        if not (factor.units or factor.terms):
            return other.times(factor.fraction)
    for factor, other in ((fixed(left), right), (fixed(right), left)):
        if factor.is_number:
            return other.times(factor.units)
    raise StijlError("this multiplies two lengths that are not fixed", "make one of them a plain number", place)


def _quotient(left: Sum, right: Sum, fixed: Callable[[Sum], Sum], place: Place) -> Sum:
    right = fixed(right)
    if right.terms or (right.units and right.fraction):
        raise StijlError("this divides by a length that is not fixed", "divide by a plain number", place)
    if abs(divisor := right.units or right.fraction) <= NEGLIGIBLE:
        raise StijlError("this divides by zero", "divide by another number", place)
    return (left if right.is_number else fixed(left)).times(ONE / divisor)


def _limited(value: Sum, place: Place) -> Sum:
    if max(map(abs, (value.units, value.fraction, *value.terms.values()))) > MAX_NUMBER:
        raise LimitError(f"the result of this is too large; the limit is {MAX_NUMBER:,.0f}", "", place)
    if len(value.terms) > MAX_FOLLOWED:
        raise LimitError(f"this follows too many grid points; the limit is {MAX_FOLLOWED}", "", place)
    return value
