"""The one resolver, for compositions and sketches alike: it gives a block its canvas, loops, constants and points."""

import contextlib
import copy
from collections.abc import Iterable, Mapping

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.blocks import Block, Body, Loop, Turn, key_of
from stijl.grammar.language.expansion import Expansion, Series, series_of
from stijl.grammar.language.literals import tidy
from stijl.grammar.language.mistakes import MISTAKES, AlreadyReportedError, Mistakes, within
from stijl.grammar.language.names import Names
from stijl.grammar.language.ranges import pin_of, size_of
from stijl.grammar.language.settings import Settings
from stijl.grammar.language.statements import Let, Point, Value
from stijl.grammar.language.values import Values
from stijl.grammar.sketch import Range
from stijl.grammar.words import X, Y


class Resolver(Values):
    def __init__(self, block: Block, mistakes: Mistakes) -> None:
        self.block, self.mistakes, self.is_sketch = block, mistakes, block.kind == "sketch"
        self.settings = Settings(block, mistakes)
        super().__init__(Names(block, mistakes), self.settings.fields["unit"])
        self.canvas = self._read_canvas()
        self.body: Body = Expansion(self.names, self.series) if block.loops else block
        if unsettled := self.names.declared if self.is_sketch else self._settle_plain():
            self._settle(unsettled)

    def moved(self, canvas: tuple[float, float], unit: str, positions: Mapping[str, float], follow: bool) -> "Resolver":
        """The composition with these points elsewhere. The others `follow`, or else are gone."""
        other = copy.copy(self)
        Values.__init__(other, self.names, unit)
        for axis in (X, Y):
            other.fix_side(axis, canvas[axis])
        for key in self.names.ordered:
            statement = self.names.declared[key][0]
            with contextlib.suppress(*MISTAKES):
                if key in positions and not isinstance(statement, Let):
                    other.positions[statement.axis][key] = positions[key]
                    if positions[key] == self.positions[statement.axis][key] and key in self.exact:
                        other.exact[key] = self.exact[key]
                elif follow or isinstance(statement, Let):
                    other._define(key)
        return other

    def series(self, loop: Loop, turn: Turn | None) -> Series:
        self._settle_names(loop.header.values, loop.place, turn)
        return series_of(self, loop, turn)

    def _read_canvas(self) -> tuple[Range | None, Range | None]:
        sides: list[Range | None] = [None, None]
        if "canvas" not in self.settings.given:
            if not (self.is_sketch or self.block.unread):
                hint = "add a line such as 'canvas 500 x 600'"
                raise StijlError("this composition has no canvas", hint, self.block.place)
        else:
            setting, place = self.settings.given["canvas"]
            try:
                sides = [self._read_side(setting.values[X], place, X), self._read_side(setting.values[Y], place, Y)]
            except MISTAKES as error:
                self.mistakes.caught(error, None)
        if not self.is_sketch and None in self.sides:
            raise AlreadyReportedError
        return sides[X], sides[Y]

    def _read_side(self, value: Value, place: Place, axis: int) -> Range | None:
        if value.is_plain and not self.is_sketch and (length := float(place.text[value.span])):
            self.fix_side(axis, length)
            return None
        if not self.is_sketch:
            self.require_fixed(value, place)
        self._settle_names(value, place, None)
        side = size_of(self, value, place, None, None)
        if side and any(length and length.fraction for length in side):
            hint = "give it as a number, as in 'canvas 420 x 594'"
            raise StijlError("a side of the canvas cannot be a percentage", hint, within(place, value.span))
        if side and side.is_fixed:
            self.fix_side(axis, side.low.units if value.low and value.low.is_literal else tidy(side.low.units))
        return Range.fixed(self.sides[axis] or 0.0) if side and side.is_fixed else side

    def _settle_names(self, value: Value, place: Place, turn: Turn | None) -> None:
        """For the canvas and for loops, which are read before the other names are."""
        self._settle([key_of(place.text[span], turn) for span in value.names])

    def _settle_plain(self) -> list[str]:
        """Place a composition's points that are at a plain number, as nearly all are, and answer with the others."""
        others, ordered = [], self.names.ordered
        for key, (statement, place, _) in self.names.declared.items():
            if statement.at.is_plain and type(statement) is Point:
                self.positions[statement.axis][key], ordered[key] = float(place.text[statement.at.span]), None
            else:
                others.append(key)
        return others

    def _settle(self, keys: Iterable[str]) -> None:
        for key in self.names.in_order(keys):
            try:
                self._define(key)
            except MISTAKES as error:
                self.mistakes.caught(error, self.names.declared[key][2])

    def _define(self, key: str) -> None:
        statement, place, turn = self.names.declared[key]
        value = statement.at
        if isinstance(statement, Let):
            if value.low is None or value.high:
                hint = "name its two ends instead, and write 'low..high' where the range is needed"
                raise StijlError("a constant has one value", hint, within(place, value.span))
            self.constants[key] = self.evaluate(value.low, place, turn)
        elif self.is_sketch:
            self.pins.append(pin_of(self, value, place, turn, statement.axis)._replace(name=key))
            self.numbers[key] = len(self.pins) - 1
            if value.low and not value.high:
                exact = self.fixed(self.evaluate(value.low, place, turn), self.sides[statement.axis])
                self.exact |= {key: exact.units} if exact.is_number else {}
        else:
            self.positions[statement.axis][key] = self.position(value, place, turn, statement.axis, key)
