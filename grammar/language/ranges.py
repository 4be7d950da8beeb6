"""The values that a sketch may leave open: sizes and positions, each fixed, a range or `?`."""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.arithmetic import ONE, Sum
from stijl.grammar.language.blocks import Turn
from stijl.grammar.language.literals import EDGE_NAMES, read_length, tidy, unit_of
from stijl.grammar.language.mistakes import within
from stijl.grammar.language.statements import NAME, NUMBER, Formula, Value
from stijl.grammar.language.values import Values
from stijl.grammar.sketch import Length, PointPin, Range

Spread = tuple[Mapping[str, Decimal], Range]  # a range, past the sum of these terms
TINY = math.ulp(0.0)


def size_of(
    values: Values, value: Value, place: Place, turn: Turn | None, axis: int | None, least: float = TINY
) -> Range | None:
    if value.low is None:
        return None
    terms, size = _spread(values, value.low, value, place, turn, axis, keep_terms=False)
    if terms:
        hint = "use numbers, percentages, constants and grid points that are fixed"
        raise StijlError(f"a size cannot follow '{next(iter(terms))}', which is open", hint, within(place, value.span))
    side = values.side(axis)
    if (size.low.along(side) if side else -1 if min(size.low) < 0 else max(size.low)) < least:
        raise StijlError("this size must be above 0", "give a positive length", within(place, value.span))
    return size


def pin_of(values: Values, value: Value, place: Place, turn: Turn | None, axis: int) -> PointPin:
    if value.low is None:
        return PointPin(axis, None, place=place)
    values.names.require_axis(value, place, turn, axis)
    if offset := _split_offset(value, lambda span: values.names.is_position(place.text[span], turn)):
        head, is_added, tail = offset
        terms, at = _spread(values, tail, value, place, turn, axis, keep_terms=False)
        base = values.simplified(
            values.evaluate(head, place, turn).plus(Sum(terms=terms), ONE if is_added else -ONE), axis
        )
        at = at if is_added else _negated(at)
        terms, at = base.terms, Range(base.plus(Sum.of(at.low)).length, base.plus(Sum.of(at.high)).length, at.step)
    else:
        terms, at = _spread(values, value.low, value, place, turn, axis, keep_terms=True)
    numbers = (values.numbers.get(key) or 2 * EDGE_NAMES[key][0] + EDGE_NAMES[key][1] for key in terms)
    return PointPin(axis, at, terms=tuple(sorted(zip(numbers, map(float, terms.values()), strict=True))), place=place)


def _spread(
    values: Values, low: Formula, value: Value, place: Place, turn: Turn | None, axis: int | None, keep_terms: bool
) -> Spread:
    """The range from `low` to the value's high end, if it has one."""
    if value.high and (ends := literal_ends(low, value.high, place, values.unit)):
        start, end = map(Sum.of, ends)
    else:
        start, end = (values.evaluate(formula, place, turn) for formula in (low, value.high or low))
    if keep_terms and axis is not None and start.terms == end.terms:
        start, end = values.simplified(start, axis), values.simplified(end, axis)
    else:
        start, end = values.unfollowed(start, axis), values.unfollowed(end, axis)
    if start.terms != end.terms:
        hint = "write 'a + 20..a + 40'; for any place between two points, write '?' and 'require a < m < b'"
        raise StijlError("the two ends of this range do not move together", hint, within(place, value.span))
    if value.high is None:
        return start.terms, Range(start.length, start.length)
    _require_forwards(start.length, end.length, values.side(axis), place, low, value.high)
    return start.terms, Range(start.length, end.length, _step(values, value.step, place, turn, axis))


def _step(values: Values, formula: Formula | None, place: Place, turn: Turn | None, axis: int | None) -> Length | None:
    if formula is None:
        return None
    step = values.unfollowed(values.evaluate(formula, place, turn), axis)
    if step.terms or min(step.length) < 0 or max(step.length) <= 0:
        message = "a step cannot follow what is open" if step.terms else "a step must be above 0"
        raise StijlError(message, "or leave it out, for any value", within(place, formula.span))
    return step.length


def _split_offset(value: Value, is_position: Callable[[slice], bool]) -> tuple[Formula, bool, Formula] | None:
    """`q + 20..40` is `q`, plus a range from `20`. That is so where only what comes before names a grid point."""
    low, high = value.low, value.high
    if not (low and high and low.last_term):
        return None
    head, tail, (sign, _) = low.steps[: low.last_term], low.steps[low.last_term : -1], low.steps[-1]
    before, after = (
        any(operation == NAME and is_position(span) for operation, span in steps) for steps in (head, tail + high.steps)
    )
    if after or not before:
        return None
    is_literal = len(tail) == 1 and tail[0].operation == NUMBER
    start = min(span.start for _, span in tail)
    return Formula(low.span, head), sign == "+", Formula(slice(start, low.span.stop), tail, is_literal=is_literal)


def literal_ends(low: Formula, high: Formula, place: Place, unit: str) -> tuple[Length, Length] | None:
    """The ends of a range of two numbers, of which the first may leave its unit to the second."""
    if not (low.is_literal and high.is_literal):
        return None
    low_unit, high_unit = unit_of(place.text[low.span]), unit_of(place.text[high.span])
    start, end = (read_length(place, formula.span, unit, high_unit.strip("%")) for formula in (low, high))
    if high_unit == "%" and not low_unit and start.units:
        hint = f"if both ends are percentages, write {place.text[low.span]}%..{place.text[high.span]}"
        raise StijlError(
            "this range starts with a bare number and ends with a percentage", hint, within(place, low.span)
        )
    return start, end


def _require_forwards(
    start: Length, end: Length, side: float | None, place: Place, low: Formula, high: Formula
) -> None:
    extent = Length(end.units - start.units, end.fraction - start.fraction)
    if max(extent) <= 0 > min(extent) or (side and extent.along(side) < 0):
        hint = f"put the lower end first: {place.text[high.span]}..{place.text[low.span]}"
        raise StijlError("this range runs backwards", hint, within(place, low.span))


def _negated(offset: Range) -> Range:
    """The offsets of `q - 20..45 step 10`, which are -20, -30 and -40, from the lowest up."""
    low, high, step = offset
    for part in range(2):
        if step and step[part] and low[1 - part] == high[1 - part]:
            steps = math.floor(min((high[part] - low[part]) / step[part], 1e15) + 1e-9)
            high = Length(*(tidy(start + steps * stride) for start, stride in zip(low, step, strict=True)))
    return Range(Length(0.0 - high.units, 0.0 - high.fraction), Length(0.0 - low.units, 0.0 - low.fraction), step)
