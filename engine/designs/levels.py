"""The levels of a design, read from texts such as `balance: 0..0.05, 0.1..0.15`, and every combination of them."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from stijl.grammar.errors import LimitError, StijlError

MAX_COMBINATIONS = 100
TRUTHS = {"yes": "", "true": "", "no": "not ", "false": "not "}
HINT = "write a measure, a colon and its levels, as in 'balance: 0..0.05, 0.3..1' or 'system: central, peripheral'"
SEPARATOR = re.compile(r"[,;](?![^(]*\))")  # outside brackets
RANGE = re.compile(
    r"(?P<low>\d*\.?\d+) *(?P<unit>%|mm|cm|in|) *(?:\.\.|[-–]|to) *(?P<high>\d*\.?\d+) *(?P<last_unit>%|mm|cm|in|)"
)

Levels = str | Sequence[str] | Mapping[str, Any]


class Level(NamedTuple):
    measure: str
    values: str  # as they were written
    rule: str


class Combination(NamedTuple):
    levels: tuple[Level, ...]  # one of each measure

    def __str__(self) -> str:
        return ", ".join(f"{level.measure} {level.values}" for level in self.levels)


def combinations(levels: Levels) -> list[Combination]:
    """The last measure's level changes fastest."""
    if isinstance(levels, Mapping):
        levels = [f"{measure}: {_written(values)}" for measure, values in levels.items()]
    factors = [_factor(text) for text in ([levels] if isinstance(levels, str) else levels)]
    measures = [factor[0].measure for factor in factors]
    if twice := [measure for measure in measures if measures.count(measure) > 1]:
        raise StijlError(f"levels of '{twice[0]}' are given twice", "list them once, with commas between")
    if (count := math.prod(map(len, factors))) > MAX_COMBINATIONS:
        raise LimitError(f"these levels make {count:,} combinations; the limit is {MAX_COMBINATIONS}")
    if count < 2:
        raise StijlError("a design needs at least two levels", HINT)
    return [*map(Combination, itertools.product(*factors))]


def _written(values: Any) -> str:
    """Python's values as text. A pair is a range, and None or infinity leaves an end open."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return str(values)
    ranges = (value if isinstance(value, tuple | list) else [value] for value in values)
    return ", ".join(
        "..".join("" if end in (None, math.inf, -math.inf) else str(end) for end in ends) for ends in ranges
    )


def _factor(text: str) -> list[Level]:
    measure, _, listed = (part.strip() for part in text.rpartition(":"))
    ranges = [_ends(item.strip()) for item in SEPARATOR.split(listed) if item.strip()]
    if not (measure and ranges and all(any(ends) and len(ends) < 3 for ends in ranges)):
        raise StijlError(f"'{text:.80}' gives no levels", HINT)
    if twice := [ends for ends in ranges if ranges.count(ends) > 1]:
        raise StijlError(f"the level {'..'.join(twice[0])} of '{measure}' is given twice", HINT)
    return [Level(measure, "..".join(ends), _rule(measure, ends, ranges)) for ends in ranges]


def _ends(text: str) -> tuple[str, ...]:
    """A range may also be typed `3-5`, and in `20..30%` the unit is that of both ends."""
    if parts := RANGE.fullmatch(text):
        return parts["low"] + (parts["unit"] or parts["last_unit"]), parts["high"] + parts["last_unit"]
    return tuple(end.strip() for end in text.split(".."))


def _rule(measure: str, ends: tuple[str, ...], ranges: Sequence[tuple[str, ...]]) -> str:
    """A range has both its ends, unless another level begins where it ends."""
    subject = measure if re.fullmatch(r"\w+(\([^()]*\))?", measure) else f"({measure})"
    if len(ends) == 1:
        truth = TRUTHS.get(ends[0].lower())
        return f"{subject} == {ends[0]}" if truth is None else truth + subject
    low, high = ends
    is_open = any(other[0] == high for other in ranges if other != ends)
    return f"{low} <= " * bool(low) + subject + f" {'<' if is_open else '<='} {high}" * bool(high)
