"""Gives a `sketch` block its meaning: pins on numbered grid points, and checked rules."""

import math

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.formats.shades import shade_of
from stijl.grammar.info import Info, Source
from stijl.grammar.language.blocks import Block
from stijl.grammar.language.expressions import Scope, read_condition
from stijl.grammar.language.literals import read_length, read_number, read_text, tidy, unit_of
from stijl.grammar.language.mistakes import AlreadyReportedError, Mistakes, within
from stijl.grammar.language.names import Names, read_fill
from stijl.grammar.language.settings import Settings
from stijl.grammar.language.statements import End, Point, Rectangle, Setting, Stretch, Value
from stijl.grammar.rules import Rule
from stijl.grammar.sketch import EDGE_PINS, ColorPin, EndPin, Length, LinePin, PointPin, Range, Sketch
from stijl.grammar.words import COLORS, MAX_GAP, NO_SHADE, X, Y

OPEN_GAP = Range(Length(fraction=0.005), Length(fraction=MAX_GAP))  # what `gap ?` stands for


def read_sketch(block: Block, text: str, mistakes: Mistakes) -> Sketch:
    settings = Settings(block, mistakes)
    pins = _Pins(Names(block, mistakes), settings.fields["unit"])
    sizes: dict[str, list[Range | None]] = {"canvas": [None, None], "line-width": [None]}
    for word in sizes.keys() & settings.given.keys():
        setting, place = settings.given[word]
        with mistakes:
            sizes[word] = [pins.size(value, place) for value in setting.values]
    pins.sides = [side.low.units if side and side.is_fixed else None for side in sizes["canvas"]]
    for name, point, place in pins.names.in_order():
        with mistakes:
            pins.declare(name, point, place)

    lines, colors, rules = [], [], []
    for point, place in block.points:
        with mistakes:
            number = pins.point_of(point, place)
            lines += [pins.line(number, stretch, place) for stretch in point.stretches]
    for rectangle, place in block.rectangles:
        with mistakes:
            colors.append(pins.color(rectangle, place))
    scope = Scope({name: point.axis for name, (point, _) in pins.names.declared.items()}, pins.unit, block.unread)
    for setting, place in block.settings:
        if setting.keyword in ("require", "prefer"):
            with mistakes:
                rules.append(_rule(setting, place, scope))

    style = settings.given.get("style")
    return Sketch(
        info=Info(**settings.fields, source=Source(block.place)),
        style=read_text(style[1].text[style[0].words[0]]) if style else "",
        canvas=(sizes["canvas"][X], sizes["canvas"][Y]),
        line_width=sizes["line-width"][0],
        only="only" in settings.given,
        points=tuple(pins.points),
        lines=tuple(lines),
        colors=tuple(colors),
        rules=tuple(rules),
        text=text,
        places={"sketch": block.place, **{word: place for word, (_, place) in settings.given.items()}},
    )


def _rule(setting: Setting, place: Place, scope: Scope) -> Rule:
    *factors, condition = setting.words
    factor = read_number(place, factors[0]) if factors else None
    if factor is not None and (factor <= 0 or unit_of(place.text[factors[0]])):
        hint = "'prefer 3:' triples the odds, and 'prefer 0.5:' halves them; to forbid something, write 'require not'"
        raise StijlError("the factor of 'prefer' must be a plain number above 0", hint, within(place, factors[0]))
    return Rule(read_condition(place, condition, scope), place.text[condition], place, factor)


class _Pins:
    def __init__(self, names: Names, unit: str) -> None:
        self.names, self.unit = names, unit
        self.sides: list[float | None] = [None, None]  # of the canvas, where they are fixed
        self.points = list(EDGE_PINS)
        self.numbers: dict[tuple[int, str], int] = {}

    def range(self, value: Value, place: Place, side: float | None = None) -> Range | None:
        if value.low is None:
            return None
        if value.high is None:
            low = read_length(place, value.low, self.unit)
            return Range(low, low)
        low_unit, high_unit = unit_of(place.text[value.low]), unit_of(place.text[value.high])
        low, high = (read_length(place, span, self.unit, high_unit.strip("%")) for span in (value.low, value.high))
        if high_unit == "%" and not low_unit and low.units:
            hint = f"if both ends are percentages, write {place.text[value.low]}%..{place.text[value.high]}"
            raise StijlError(
                "this range starts with a bare number and ends with a percentage", hint, within(place, value.low)
            )
        extent = Length(high.units - low.units, high.fraction - low.fraction)
        if max(extent) <= 0 > min(extent) or (side and extent.units + extent.fraction * side < 0):
            hint = f"put the lower end first: {place.text[value.high]}..{place.text[value.low]}"
            raise StijlError("this range runs backwards", hint, within(place, value.low))
        step = read_length(place, value.step, self.unit) if value.step else None
        if value.step and step and max(step) <= 0:
            raise StijlError("a step must be above 0", "or leave it out, for any value", within(place, value.step))
        return Range(low, high, step)

    def size(self, value: Value, place: Place, may_be_zero: bool = False) -> Range | None:
        size = self.range(value, place)
        if size and (min(size.low) < 0 or not (may_be_zero or max(size.low) > 0)):
            raise StijlError("this size must be above 0", "give a positive length", within(place, value.span))
        return size

    def pin(self, value: Value, place: Place, axis: int) -> PointPin:
        if value.name is None:
            return PointPin(axis, self.range(value, place, self.sides[axis]), place=place)
        base = self.numbers.get((axis, place.text[value.name]))
        if base is None:
            base = 2 * axis + self.names.edge(place, value.name, axis)
        offset = Range.fixed() if value.span is value.name else self.range(value, place, self.sides[axis])
        if offset is None:
            hint = "give it a range, as in 'q + 20..40'; or write '?' alone, and a rule such as 'require p > q'"
            raise StijlError("an offset cannot be '?'", hint, within(place, value.span))
        return PointPin(axis, offset if value.sign > 0 else _negated(offset), terms=((base, 1.0),), place=place)

    def declare(self, name: str, point: Point, place: Place) -> None:
        self.points.append(self.pin(point.at, place, point.axis)._replace(name=name))
        self.numbers[point.axis, name] = len(self.points) - 1

    def number(self, value: Value, place: Place, axis: int) -> int:
        """The grid point at a position: one that is known to be there, or else a new one."""
        pin = self.pin(value, place, axis)
        if pin.base is not None and pin.at == Range.fixed():
            return pin.base
        if spot := self.spot(pin):
            for number, other in enumerate(self.points):
                if other.axis == axis and self.spot(other) == spot:
                    return number
        self.points.append(pin)
        return len(self.points) - 1

    def spot(self, pin: PointPin) -> tuple[int, int | None, Length] | None:
        """What fixed pins at one position have in common."""
        if pin.at is None or not pin.at.is_fixed:
            return None
        length, side = pin.at.low, self.sides[pin.axis]
        return pin.axis, pin.base, Length(tidy(length.units + length.fraction * side)) if side else length

    def point_of(self, point: Point, place: Place) -> int:
        if point.name is None:
            return self.number(point.at, place, point.axis)
        name = place.text[point.name]
        first, first_place = self.names.declared.get(name, (point, place))
        if (number := self.numbers.get((first.axis, name))) is None:
            raise AlreadyReportedError
        if first_place is not place:
            spot = self.spot(self.pin(point.at, place, point.axis))
            if spot is None or spot != self.spot(self.points[number]):
                raise self.names.repeated(name, place, point.name)
        return number

    def line(self, number: int, stretch: Stretch, place: Place) -> LinePin:
        axis = self.points[number].axis
        start, end = EndPin(2 * (1 - axis)), EndPin(2 * (1 - axis) + 1)
        if stretch.extent:
            start, end = self.end(stretch.extent.start, place, axis), self.end(stretch.extent.end, place, axis)
        width = self.size(stretch.width, place) if stretch.width else None
        return LinePin(number, start, end, width, stretch.segments is not None, place)

    def end(self, end: End, place: Place, axis: int) -> EndPin:
        is_open = end.at.low is None and end.at.name is None
        point = None if is_open else self.number(end.at, place, 1 - axis)
        if end.gap is None:
            return EndPin(point)
        if is_open:
            hint = "name the canvas edge that the line stops short of, as in 'from top gap 17'"
            raise StijlError("an open end cannot have a gap", hint, within(place, end.gap.span))
        gap = self.size(end.gap, place, may_be_zero=True) or OPEN_GAP
        return EndPin(point, None if gap == Range.fixed() else gap, read_fill(end, place, axis))

    def color(self, rectangle: Rectangle, place: Place) -> ColorPin:
        words, shade, clear, sides, _ = rectangle
        each_cell = "any" in words
        if each_cell and len(words) > 1:
            raise StijlError("'any' already allows every colour", "leave out 'any', or the others", place)
        if shade and (each_cell or len(words) > 1):
            hint = "set each colour's shade with 'palette', as in 'palette red #ff5a1f, blue #123a8c'"
            raise StijlError("a shade belongs to one colour", hint, within(place, shade))
        colors = tuple(map(COLORS.index, COLORS if each_cell else words))
        left, right, top, bottom = (
            self.number(side, place, axis) for side, axis in zip(sides, (X, X, Y, Y), strict=True)
        )
        tone = shade_of(place.text[shade]) if shade else NO_SHADE
        return ColorPin(colors, left, top, right, bottom, each_cell, clear, tone, place)


def _negated(offset: Range) -> Range:
    """The offsets of `q - 20..45 step 10`, which are -20, -30 and -40, from the lowest up."""
    low, high, step = offset
    for part in range(2):
        if step and step[part] and low[1 - part] == high[1 - part]:
            steps = math.floor(min((high[part] - low[part]) / step[part], 1e15) + 1e-9)
            high = Length(*(tidy(start + steps * stride) for start, stride in zip(low, step, strict=True)))
    return Range(Length(0.0 - high.units, 0.0 - high.fraction), Length(0.0 - low.units, 0.0 - low.fraction), step)
