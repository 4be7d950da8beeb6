"""How a range is read: what its units are, which way it runs, and when it is an offset from a grid point."""

import math
import re
from collections.abc import Callable

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.literals import read_length, tidy, unit_of
from stijl.grammar.language.mistakes import within
from stijl.grammar.language.statements import NAME, NUMBER, Formula, Value
from stijl.grammar.sketch import Length, Range

_DASHED = re.compile(r"([\d.]+)\s?(%|mm|cm|in|)[-−]([\d.]+)\s?(%|mm|cm|in|)")


def split_offset(value: Value, is_position: Callable[[slice], bool]) -> tuple[Formula, bool, Formula] | None:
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


def require_forwards(start: Length, end: Length, side: float | None, place: Place, low: Formula, high: Formula) -> None:
    extent = Length(end.units - start.units, end.fraction - start.fraction)
    if max(extent) <= 0 > min(extent) or (side and extent.along(side) < 0):
        hint = f"put the lower end first: {place.text[high.span]}..{place.text[low.span]}"
        raise StijlError("this range runs backwards", hint, within(place, low.span))


def require_no_dash(value: Value, place: Place) -> None:
    """`25%-40%` would be off the canvas as a difference, and is surely meant as a range."""
    dashed = value.low and value.low.last_term and _DASHED.fullmatch(place.text[value.span])
    if dashed and dashed[2] in ("", dashed[4]) and float(dashed[1]) < float(dashed[3]):
        hint = "write a range with two dots, as in 25%..40%"
        raise StijlError("this difference is below 0", hint, within(place, value.spans("-")[0]))


def negated(offset: Range) -> Range:
    """The offsets of `q - 20..45 step 10`, which are -20, -30 and -40, from the lowest up."""
    low, high, step = offset
    for part in range(2):
        if step and step[part] and low[1 - part] == high[1 - part]:
            steps = math.floor(min((high[part] - low[part]) / step[part], 1e15) + 1e-9)
            high = Length(*(tidy(start + steps * stride) for start, stride in zip(low, step, strict=True)))
    return Range(Length(0.0 - high.units, 0.0 - high.fraction), Length(0.0 - low.units, 0.0 - low.fraction), step)
