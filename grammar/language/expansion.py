"""The pass that repeats the statements of each `for`. A repeated statement keeps its place in the source."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.language.arithmetic import ONE, Sum
from stijl.grammar.language.blocks import Body, Loop, Turn, too_long
from stijl.grammar.language.limits import MAX_REPEATED_WORDS, MAX_STATEMENTS
from stijl.grammar.language.mistakes import within
from stijl.grammar.language.names import Names
from stijl.grammar.language.ranges import literal_ends
from stijl.grammar.language.values import Values


class Series(NamedTuple):
    first: Sum
    step: Sum
    turns: int

    def value(self, number: int) -> Sum:
        return self.first.plus(self.step, Decimal(number))


def series_of(values: Values, loop: Loop, turn: Turn | None) -> Series:
    """The values of a loop's name."""
    run, place = loop.header.values, loop.place
    here = within(place, run.span)
    if run.low is None or run.high is None:
        raise StijlError("a loop runs over a range", "follow this example: for i in 1..5 {", here)
    ends = literal_ends(run.low, run.high, place, values.unit)
    first, last = map(Sum.of, ends) if ends else (values.evaluate(end, place, turn) for end in (run.low, run.high))
    step = values.evaluate(run.step, place, turn) if run.step else Sum(ONE)
    first, step, extent = map(values.fixed, (first, step, last.plus(first, -ONE)))
    if first.terms or step.terms or extent.terms:
        raise StijlError("a loop cannot follow what is open", "use numbers, percentages and fixed grid points", here)
    if float(stride := step.units + step.fraction) < 1e-12:
        raise StijlError("a step must be above 0", "or leave it out, for 1", within(place, (run.step or run).span))
    if (extent.units and not step.units) or (extent.fraction and not step.fraction) or (step.units and step.fraction):
        hint = "give its ends and its step all as numbers or all as percentages, as in '10%..90% step 20%'"
        raise StijlError("this loop mixes numbers and percentages", hint, here)
    turns = math.floor(round(float((extent.units + extent.fraction) / stride), 9)) + 1
    if turns < 0:
        raise StijlError("this range runs backwards", "put the lower end first", here)
    return Series(first, step, turns)


class Expansion(Body):
    """A block's statements with its loops unrolled, in order. The names of each turn are declared as it is met."""

    def __init__(self, names: Names, series_of: Callable[[Loop, Turn | None], Series]) -> None:
        super().__init__()
        block = self._block = names.block
        self.series: list[tuple[Loop, Turn | None, Series]] = []
        self.outermost: dict[tuple[Loop, int], Turn] = {}
        self.size, self._names, self._series_of = block.size, names, series_of
        self._add(block, None)

    def _add(self, body: Body, turn: Turn | None) -> None:
        added = [0, 0, 0]
        for loop in [*body.loops, None]:
            for kind, (own, all_) in enumerate(zip(body.entries, self.entries, strict=True)):
                stop = len(own) if loop is None else loop.preceded_by[kind]
                all_ += [(statement, place, turn) for statement, place, _ in own[added[kind] : stop]]
                added[kind] = stop
            if loop is not None:
                with self._names.mistakes.during(turn):
                    self._repeat(loop, turn)

    def _repeat(self, loop: Loop, outer: Turn | None) -> None:
        series = self._series_of(loop, outer)
        self.series.append((loop, outer, series))
        self._count(loop, series.turns)
        for number in range(series.turns):
            value = series.value(number).spelled()
            label = f"{loop.place.text[loop.header.name]} = {value}"
            suffix = "_" + re.sub(r"\W", "_", value.strip("(%)"))
            turn = Turn(loop, number, outer, *_inside(outer, label, suffix))
            self.outermost |= {} if outer else {(loop, number): turn}
            self._names.declare(loop, turn, series.value(number))
            self._add(loop, turn)

    def _count(self, loop: Loop, turns: int) -> None:
        self.size, self.words = self.size + turns * loop.size, self.words + max(turns, 1) * loop.words
        if self.size > MAX_STATEMENTS[self._block.kind]:
            raise too_long(self._block, loop.place)
        if self.words > MAX_REPEATED_WORDS:
            limit = f"the limit is {MAX_REPEATED_WORDS:,} words, numbers and signs"
            raise LimitError(f"these loops repeat too much; {limit}", "", loop.place)


def _inside(outer: Turn | None, label: str, suffix: str) -> tuple[str, str, dict[str, str]]:
    return (f"{outer.label}, {label}", outer.suffix + suffix, dict(outer.keys)) if outer else (label, suffix, {})
