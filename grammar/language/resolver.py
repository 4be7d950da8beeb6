"""The one resolver of a block's names and values, for compositions and sketches alike.

`number` and `position` are for what must be fixed. `size` and `pin` are for what a sketch may leave open.
"""

import contextlib
import copy
import functools
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.arithmetic import ONE, ZERO, Sum, evaluate, exactly
from stijl.grammar.language.blocks import Block, Body, Loop, Turn, key_of
from stijl.grammar.language.expansion import Expansion, Series
from stijl.grammar.language.literals import CENTER, EDGE_NAMES, keyword, read_length, tidy
from stijl.grammar.language.mistakes import MISTAKES, AlreadyReportedError, Mistakes, within
from stijl.grammar.language.names import Names
from stijl.grammar.language.ranges import literal_ends, negated, require_forwards, split_offset
from stijl.grammar.language.settings import Settings, needs_sketch
from stijl.grammar.language.statements import Formula, Let, Point, Value
from stijl.grammar.sketch import EDGE_PINS, Length, PointPin, Range
from stijl.grammar.words import EDGES, X, Y

Spread = tuple[Mapping[str, Decimal], Range]  # a range, past the sum of these terms
TINY = math.ulp(0.0)


class Resolver:
    """Names go by their keys, which differ from what is written only for a name that a loop declares."""

    def __init__(self, block: Block, mistakes: Mistakes) -> None:
        self.block, self.mistakes, self.is_sketch = block, mistakes, block.kind == "sketch"
        self.settings, self.names = Settings(block, mistakes), Names(block, mistakes)
        self._start(self.settings.fields["unit"])
        self.canvas = self._read_canvas()
        self.body: Body = Expansion(self.names, self.series) if block.loops else block
        self._settle(self.names.declared if self.is_sketch else self._settle_plain())

    def _start(self, unit: str) -> None:
        self.unit = unit
        self.sides: list[float | None] = [None, None]  # of the canvas, where they are fixed
        self.positions = {"left": 0.0}, {"top": 0.0}  # by axis: of the grid points that are fixed
        self.constants: dict[str, Sum] = {}
        self.pins, self.numbers = list(EDGE_PINS), dict[str, int]()  # in a sketch: its named points, and their numbers
        self._exact: dict[str, Decimal] = {}  # of the fixed points that `positions` rounds or, in a sketch, lacks

    def moved(self, canvas: tuple[float, float], unit: str, positions: Mapping[str, float], follow: bool) -> "Resolver":
        """The composition with these points elsewhere. The others `follow`, or else are gone."""
        other = copy.copy(self)
        other._start(unit)
        for axis in (X, Y):
            other._fix_side(axis, canvas[axis])
        for key in self.names.ordered:
            statement = self.names.declared[key][0]
            with contextlib.suppress(*MISTAKES):
                if key in positions and not isinstance(statement, Let):
                    other.positions[statement.axis][key] = positions[key]
                    if positions[key] == self.positions[statement.axis][key] and key in self._exact:
                        other._exact[key] = self._exact[key]
                elif follow or isinstance(statement, Let):
                    other._define(key)
        return other

    def number(self, value: Value, place: Place, turn: Turn | None, axis: int | None) -> float:
        """A fixed length. With no axis, a percentage is of the shorter side."""
        if value.is_plain:
            return float(place.text[value.span])
        if (formula := self._require_fixed(value, place)).is_literal:
            return self._literal(place, formula.span, axis)
        return self._worked_out(value, place, turn, axis)[0]

    def position(self, value: Value, place: Place, turn: Turn | None, axis: int, key: str = "") -> float:
        """A fixed position, which `key` may name. The commonest forms need no decimals, and are read first."""
        if value.is_plain:
            return float(place.text[value.span])
        if value.name and not (turn or key) and (known := self.positions[axis].get(place.text[value.name])) is not None:
            return known
        if (formula := self._require_fixed(value, place)).is_literal:
            return self._literal(place, formula.span, axis)
        if formula.is_offset and not self._exact:
            (_, name), *rest = formula.steps
            if (base := self.positions[axis].get(key_of(place.text[name], turn))) is not None:
                offset = self._literal(place, rest[0].span, axis) if rest else 0.0
                return tidy(base + offset if rest[1].operation == "+" else base - offset) if offset else base
        self.names.require_axis(value, place, turn, axis)
        rounded, exact = self._worked_out(value, place, turn, axis)
        if key and exact != exactly(rounded):
            self._exact[key] = exact
        return rounded

    def _literal(self, place: Place, span: slice, axis: int | None) -> float:
        units, fraction = read_length(place, span, self.unit)
        side = self._side(axis) or 0.0
        return side if fraction == 1 else tidy(fraction * side) if fraction else units

    def size(
        self, value: Value, place: Place, turn: Turn | None, axis: int | None, least: float = TINY
    ) -> Range | None:
        if value.low is None:
            return None
        terms, size = self._spread(value.low, value, place, turn, axis, keep_terms=False)
        if terms:
            hint = "use numbers, percentages, constants and grid points that are fixed"
            raise StijlError(
                f"a size cannot follow '{next(iter(terms))}', which is open", hint, within(place, value.span)
            )
        side = self._side(axis)
        if (size.low.along(side) if side else -1 if min(size.low) < 0 else max(size.low)) < least:
            raise StijlError("this size must be above 0", "give a positive length", within(place, value.span))
        return size

    def pin(self, value: Value, place: Place, turn: Turn | None, axis: int) -> PointPin:
        if value.low is None:
            return PointPin(axis, None, place=place)
        self.names.require_axis(value, place, turn, axis)
        if offset := split_offset(value, lambda span: self.names.is_position(place.text[span], turn)):
            head, is_added, tail = offset
            terms, at = self._spread(tail, value, place, turn, axis, keep_terms=False)
            base = self._simplified(
                self._evaluate(head, place, turn).plus(Sum(terms=terms), ONE if is_added else -ONE), axis
            )
            at = at if is_added else negated(at)
            terms, at = base.terms, Range(base.plus(Sum.of(at.low)).length, base.plus(Sum.of(at.high)).length, at.step)
        else:
            terms, at = self._spread(value.low, value, place, turn, axis, keep_terms=True)
        numbers = (self.numbers.get(key) or 2 * EDGE_NAMES[key][0] + EDGE_NAMES[key][1] for key in terms)
        return PointPin(
            axis, at, terms=tuple(sorted(zip(numbers, map(float, terms.values()), strict=True))), place=place
        )

    def series(self, loop: Loop, turn: Turn | None) -> Series:
        """The values of a loop's name."""
        values, place = loop.header.values, loop.place
        here = within(place, values.span)
        if values.low is None or values.high is None:
            raise StijlError("a loop runs over a range", "follow this example: for i in 1..5 {", here)
        self._settle_names(values, place, turn)
        ends = literal_ends(values.low, values.high, place, self.unit)
        first, last = (
            map(Sum.of, ends) if ends else (self._evaluate(end, place, turn) for end in (values.low, values.high))
        )
        step = self._evaluate(values.step, place, turn) if values.step else Sum(ONE)
        first, step, extent = map(self.fixed, (first, step, last.plus(first, -ONE)))
        if first.terms or step.terms or extent.terms:
            raise StijlError(
                "a loop cannot follow what is open", "use numbers, percentages and fixed grid points", here
            )
        if float(stride := step.units + step.fraction) < 1e-12:
            raise StijlError(
                "a step must be above 0", "or leave it out, for 1", within(place, (values.step or values).span)
            )
        if (
            (extent.units and not step.units)
            or (extent.fraction and not step.fraction)
            or (step.units and step.fraction)
        ):
            hint = "give its ends and its step all as numbers or all as percentages, as in '10%..90% step 20%'"
            raise StijlError("this loop mixes numbers and percentages", hint, here)
        turns = math.floor(round(float((extent.units + extent.fraction) / stride), 9)) + 1
        if turns < 0:
            raise StijlError("this range runs backwards", "put the lower end first", here)
        return Series(first, step, turns)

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
            self._fix_side(axis, length)
            return None
        if not self.is_sketch:
            self._require_fixed(value, place)
        self._settle_names(value, place, None)
        side = self.size(value, place, None, None)
        if side and any(length and length.fraction for length in side):
            hint = "give it as a number, as in 'canvas 420 x 594'"
            raise StijlError("a side of the canvas cannot be a percentage", hint, within(place, value.span))
        if side and side.is_fixed:
            self._fix_side(axis, side.low.units if value.low and value.low.is_literal else tidy(side.low.units))
        return Range.fixed(self.sides[axis] or 0.0) if side and side.is_fixed else side

    def _fix_side(self, axis: int, length: float) -> None:
        self.sides[axis] = self.positions[axis][EDGES[axis][1]] = length

    def _side(self, axis: int | None) -> float | None:
        width, height = self.sides
        return self.sides[axis] if axis is not None else min(width, height) if width and height else None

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
            self.constants[key] = self._evaluate(value.low, place, turn)
        elif self.is_sketch:
            self.pins.append(self.pin(value, place, turn, statement.axis)._replace(name=key))
            self.numbers[key] = len(self.pins) - 1
            if value.low and not value.high:
                exact = self.fixed(self._evaluate(value.low, place, turn), self.sides[statement.axis])
                self._exact |= {key: exact.units} if exact.is_number else {}
        else:
            self.positions[statement.axis][key] = self.position(value, place, turn, statement.axis, key)

    def _require_fixed(self, value: Value, place: Place) -> Formula:
        if value.low is None or value.high is not None:
            raise needs_sketch("a range" if value.high else "'?'", within(place, value.span))
        return value.low

    def _worked_out(self, value: Value, place: Place, turn: Turn | None, axis: int | None) -> tuple[float, Decimal]:
        """A fixed value as it is stored, and exactly. A sum that comes to a point that it names is that point."""
        formula, side = self._require_fixed(value, place), self._side(axis)
        exact = self.fixed(self._evaluate(formula, place, turn), side)
        rounded, known = float(exact.units) + 0.0, {} if axis is None else self.positions[axis]
        named = (
            known.get(key) for key in (key_of(place.text[span], turn) for span in value.names) if key not in self._exact
        )
        return rounded if rounded == side or rounded in named else tidy(rounded), exact.units

    def _evaluate(self, formula: Formula, place: Place, turn: Turn | None) -> Sum:
        return evaluate(formula, place, self.unit, functools.partial(self._named, place, turn), self.fixed)

    def _named(self, place: Place, turn: Turn | None, span: slice) -> Sum:
        name = place.text[span]
        if (value := self.value_of(key_of(name, turn))) is not None:
            return value
        if name.lower() in EDGE_NAMES:
            return Sum(terms={name.lower(): ONE})
        if keyword(name) == CENTER and not self.names.may_have(name, turn):
            return Sum(fraction=ONE / 2)
        raise self.names.unknown(place, span, turn)

    def value_of(self, key: str) -> Sum | None:
        """Of a constant, a loop's name, or a grid point that is placed."""
        if key in self.numbers:
            return Sum(terms={key: ONE})
        if key not in EDGE_NAMES and (exact := self._exact_position(key)) is not None:
            return Sum(exact)
        return self.constants.get(key) or self.names.counters.get(key)

    def _exact_position(self, key: str) -> Decimal | None:
        if key in self._exact:
            return self._exact[key]
        position = self.positions[X].get(key, self.positions[Y].get(key))
        return None if position is None else exactly(position)

    def fixed(self, value: Sum, side: float | None = None) -> Sum:
        """With a number for each grid point that is fixed and, if a side is given, for its fraction."""
        units, terms = value.units + (value.fraction * exactly(side) if side else ZERO), {}
        for key, factor in value.terms.items():
            if (exact := self._exact_position(key)) is None:
                terms[key] = factor
            else:
                units += factor * exact
        return Sum(units, ZERO if side else value.fraction, terms)

    def _unfollowed(self, value: Sum, axis: int | None) -> Sum:
        """With as few terms as can be: the far edge of its own axis is a fraction."""
        units, fraction, terms = self.fixed(value)
        edge = "" if axis is None else EDGES[axis][1]
        return Sum(units, fraction + terms.get(edge, ZERO), {key: own for key, own in terms.items() if key != edge})

    def _simplified(self, value: Sum, axis: int) -> Sum:
        """A plain offset from one point stays one, so that a conflict can name that point."""
        is_offset = list(value.terms.values()) == [ONE] and self.names.axis_of(*value.terms) == axis
        return value if is_offset else self._unfollowed(value, axis)

    def _spread(
        self, low: Formula, value: Value, place: Place, turn: Turn | None, axis: int | None, keep_terms: bool
    ) -> Spread:
        """The range from `low` to the value's high end, if it has one."""
        if value.high and (ends := literal_ends(low, value.high, place, self.unit)):
            start, end = map(Sum.of, ends)
        else:
            start, end = (self._evaluate(formula, place, turn) for formula in (low, value.high or low))
        if keep_terms and axis is not None and start.terms == end.terms:
            start, end = self._simplified(start, axis), self._simplified(end, axis)
        else:
            start, end = self._unfollowed(start, axis), self._unfollowed(end, axis)
        if start.terms != end.terms:
            hint = "write 'a + 20..a + 40'; for any place between two points, write '?' and 'require a < m < b'"
            raise StijlError("the two ends of this range do not move together", hint, within(place, value.span))
        if value.high is None:
            return start.terms, Range(start.length, start.length)
        require_forwards(start.length, end.length, self._side(axis), place, low, value.high)
        return start.terms, Range(start.length, end.length, self._step(value.step, place, turn, axis))

    def _step(self, formula: Formula | None, place: Place, turn: Turn | None, axis: int | None) -> Length | None:
        if formula is None:
            return None
        step = self._unfollowed(self._evaluate(formula, place, turn), axis)
        if step.terms or min(step.length) < 0 or max(step.length) <= 0:
            message = "a step cannot follow what is open" if step.terms else "a step must be above 0"
            raise StijlError(message, "or leave it out, for any value", within(place, formula.span))
        return step.length
