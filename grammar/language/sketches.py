"""Makes a `sketch` block's pins, on numbered grid points, and its checked rules."""

import math
from collections import defaultdict

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.info import Info, Source
from stijl.grammar.language.blocks import RULES, Block, Turn, key_of
from stijl.grammar.language.compositions import shade_at
from stijl.grammar.language.expressions import Scope, read_condition
from stijl.grammar.language.literals import keyword, read_number, read_text, tidy, unit_of
from stijl.grammar.language.mistakes import AlreadyReportedError, Mistakes, shown, within
from stijl.grammar.language.names import read_fill
from stijl.grammar.language.ranges import pin_of, size_of
from stijl.grammar.language.resolver import Resolver
from stijl.grammar.language.statements import End, Point, Rectangle, Setting, Stretch, Value
from stijl.grammar.rules import Rule
from stijl.grammar.sketch import EDGE_PINS, ColorPin, EndPin, Length, LinePin, OverPin, PointPin, Range, Sketch, Unknown
from stijl.grammar.words import COLORS, MAX_GAP, NO_SHADE, X, Y

OPEN_GAP = Range(Length(fraction=0.005), Length(fraction=MAX_GAP))  # what `gap ?` stands for
MIRRORS = {"h": (True, False), "v": (False, True), "both": (True, True)}

Spot = tuple[int, tuple[tuple[int, float], ...], Length]  # an axis, terms of open points alone, and an offset


def read_sketch(block: Block, text: str, mistakes: Mistakes) -> Sketch:
    resolver = Resolver(block, mistakes)
    pins, given = _Pins(resolver), resolver.settings.given
    line_width, grid, mirrors = None, None, (False, False)
    for word, (setting, place) in given.items():
        with mistakes:
            if word == "line-width":
                line_width = size_of(resolver, setting.values[0], place, None, None)
            elif word == "grid":
                grid = _module(resolver, setting.values[0], place, X), _module(resolver, setting.values[-1], place, Y)
            elif word == "symmetric":
                mirrors = _mirrors(setting, place)

    lines, overs, unknowns, rules = [], [], [], []
    colors, insets = list[ColorPin](), list[ColorPin]()
    for point, place, turn in resolver.body.points:
        with mistakes.during(turn):
            number = pins.point_of(point, place, turn)
            lines += [pins.line(number, stretch, place, turn) for stretch in point.stretches]
            overs += [OverPin(number, pins.number(value, place, turn, Y), place) for value in point.overs]
    for rectangle, place, turn in resolver.body.rectangles:
        with mistakes.during(turn):
            (insets if rectangle.inset else colors).append(pins.color(rectangle, place, turn))
    names = resolver.names
    axes = {key: axis for key in names.declared if (axis := names.axis_of(key)) is not None}
    constants = {key: resolver.value_of(key) for key in (*names.declared, *names.counters) if key not in axes}
    for setting, place, turn in resolver.body.settings:
        with mistakes.during(turn):
            if setting.keyword in RULES:
                rules.append(_rule(setting, place, Scope(axes, resolver.unit, constants, turn, block.unread)))
            elif setting.keyword == "unknown":
                unknowns.append(_unknown(resolver, setting, place, turn))

    style = given.get("style")
    return Sketch(
        info=Info(**resolver.settings.fields, source=Source(block.place)),
        style=read_text(style[1].text[style[0].words[0]]) if style else "",
        canvas=resolver.canvas,
        lozenge=resolver.settings.lozenge,
        line_width=line_width,
        only="only" in given and not unknowns,
        grid=grid,
        mirrors=mirrors,
        points=tuple(pins.points),
        lines=(*lines, *(_frames(lines, colors, line_width) if "only" in given else ())),
        colors=tuple(colors),
        unknowns=tuple(unknowns),
        insets=tuple(insets),
        overs=tuple(overs),
        rules=tuple(rules),
        constants={
            key: fixed.length for key, value in resolver.constants.items() if not (fixed := resolver.fixed(value)).terms
        },
        text=text,
        places={"sketch": block.place, **{word: place for word, (_, place) in given.items()}},
    )


def _module(resolver: Resolver, value: Value, place: Place, axis: int) -> Length:
    size = size_of(resolver, value, place, None, axis)
    if size is None or not size.is_fixed:
        raise StijlError("a grid has one module", "follow this example: grid 50", within(place, value.span))
    return size.low


def _mirrors(setting: Setting, place: Place) -> tuple[bool, bool]:
    if (word := keyword(place.text[setting.words[0]])) not in MIRRORS:
        hint = "write h if left and right are alike, v if top and bottom are, or both"
        raise StijlError(f"there is no symmetry {shown(word)}", hint, within(place, setting.words[0]))
    return MIRRORS[word]


def _unknown(resolver: Resolver, setting: Setting, place: Place, turn: Turn | None) -> Unknown:
    """What lies beyond the canvas is cut off."""
    sides = []
    for value, axis in zip(setting.values, (X, X, Y, Y), strict=True):
        if (side := resolver.sides[axis]) is None:
            raise StijlError("'unknown' needs a canvas of fixed size", "add a line such as 'canvas 500 x 600'", place)
        resolver.names.require_axis(value, place, turn, axis)
        at = size_of(resolver, value, place, turn, axis, least=-math.inf)
        if at is None or not at.is_fixed:
            hint = "give each side as one position, as in 'unknown from 60% to right, 50% to bottom'"
            raise StijlError("a side of an unknown rectangle cannot be left open", hint, within(place, value.span))
        sides.append(min(max(tidy(at.low.along(side)), 0.0), side))
    (left, right), (top, bottom) = sorted(sides[:2]), sorted(sides[2:])
    if left == right or top == bottom:
        raise StijlError("this rectangle covers nothing of the canvas", "give it a width and a height", place)
    return Unknown(left, top, right, bottom, place)


def _frames(lines: list[LinePin], colors: list[ColorPin], width: Range | None) -> list[LinePin]:
    """No style adds lines to a closed sketch, so each framed side that has none gets one with open ends."""
    drawn = {*range(len(EDGE_PINS)), *(line.point for line in lines)}
    sides = {side: pin.place for pin in colors if pin.framed for side in pin[1:5] if side not in drawn}
    return [LinePin(side, EndPin(None), EndPin(None), width, place=place) for side, place in sides.items()]


def _rule(setting: Setting, place: Place, scope: Scope) -> Rule:
    *factors, condition = setting.words
    factor = read_number(place, factors[0]) if factors else None
    if factor is not None and (factor <= 0 or unit_of(place.text[factors[0]])):
        hint = "'prefer 3:' triples the odds, and 'prefer 0.5:' halves them; to forbid something, write 'require not'"
        raise StijlError("the factor of 'prefer' must be a plain number above 0", hint, within(place, factors[0]))
    text = place.text[condition] + (f" (where {scope.turn.label})" if scope.turn else "")
    return Rule(read_condition(place, condition, scope), text, place, factor)


class _Pins:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.points = resolver, list[PointPin]()
        self._spots: list[Spot | None] = []
        self._numbers: dict[Spot | None, int] = {}
        for pin in resolver.pins:
            self._add(pin)

    def _add(self, pin: PointPin) -> int:
        self._spots.append(spot := self._spot(pin))
        self._numbers.setdefault(spot, len(self.points))
        self.points.append(pin)
        return len(self.points) - 1

    def _spot(self, pin: PointPin) -> Spot | None:
        """What pins that always fall together have in common; None for one that is open."""
        if pin.at is None or pin.is_open:
            return None
        side, terms = self.resolver.sides[pin.axis], defaultdict[int, float](float)
        units, fraction = (pin.at.low.along(side), 0.0) if side else pin.at.low
        for number, factor in pin.terms:
            axis, theirs, offset = self._spots[number] or (pin.axis, ((number, 1.0),), Length())
            if axis != pin.axis and offset.fraction:
                theirs, offset = ((number, 1.0),), Length()
            units, fraction = units + factor * offset.units, fraction + factor * offset.fraction
            for other, own in theirs:
                terms[other] += factor * own
        kept = tuple((number, _rounded(factor)) for number, factor in sorted(terms.items()) if _rounded(factor))
        return pin.axis, kept, Length(_rounded(units), _rounded(fraction))

    def number(self, value: Value, place: Place, turn: Turn | None, axis: int) -> int:
        """The grid point at a position: one that is known to be there, or else a new one."""
        pin = pin_of(self.resolver, value, place, turn, axis)
        match pin.terms:
            case [(named, 1)] if pin.at == Range.fixed() and self.points[named].axis == axis:
                return named
        spot = self._spot(pin)
        return self._numbers[spot] if spot and spot in self._numbers else self._add(pin)

    def point_of(self, point: Point, place: Place, turn: Turn | None) -> int:
        if point.name is None:
            return self.number(point.at, place, turn, point.axis)
        key = key_of(place.text[point.name], turn)
        if (number := self.resolver.numbers.get(key)) is None:
            raise AlreadyReportedError
        if self.resolver.names.declared[key][1] is not place:
            spot = self._spot(pin_of(self.resolver, point.at, place, turn, point.axis))
            if spot is None or spot != self._spots[number]:
                raise self.resolver.names.repeated(key, place, point.name)
        return number

    def line(self, number: int, stretch: Stretch, place: Place, turn: Turn | None) -> LinePin:
        axis = self.points[number].axis
        start, end = EndPin(2 * (1 - axis)), EndPin(2 * (1 - axis) + 1)
        if stretch.extent:
            start, end = (self.end(end, place, turn, axis) for end in stretch.extent[:2])
        width = size_of(self.resolver, stretch.width, place, turn, axis) if stretch.width else None
        color, shade = (stretch.tone.color, shade_at(place, stretch.tone.shade)) if stretch.tone else (None, NO_SHADE)
        return LinePin(number, start, end, width, stretch.segments is not None, place, color, shade)

    def end(self, end: End, place: Place, turn: Turn | None, axis: int) -> EndPin:
        point = None if end.at.low is None else self.number(end.at, place, turn, 1 - axis)
        if end.gap is None:
            return EndPin(point)
        if point is None:
            hint = "name the canvas edge that the line stops short of, as in 'from top gap 17'"
            raise StijlError("an open end cannot have a gap", hint, within(place, end.gap.span))
        gap = size_of(self.resolver, end.gap, place, turn, 1 - axis, least=0.0) or OPEN_GAP
        return EndPin(point, None if gap == Range.fixed() else gap, read_fill(end, place, axis))

    def color(self, rectangle: Rectangle, place: Place, turn: Turn | None) -> ColorPin:
        words, shade, clear, framed, sides, *_ = rectangle
        each_cell = "any" in words
        if each_cell and len(words) > 1:
            raise StijlError("'any' already allows every colour", "leave out 'any', or the others", place)
        if shade and (each_cell or len(words) > 1):
            hint = "set each colour's shade with 'palette', as in 'palette red #ff5a1f, blue #123a8c'"
            raise StijlError("a shade belongs to one colour", hint, within(place, shade))
        colors = tuple(map(COLORS.index, COLORS if each_cell else words))
        left, right, top, bottom = (
            self.number(side, place, turn, axis) for side, axis in zip(sides, (X, X, Y, Y), strict=True)
        )
        return ColorPin(colors, left, top, right, bottom, each_cell, clear, shade_at(place, shade), place, framed)


def _rounded(number: float) -> float:
    return round(number, 12 - len(str(int(abs(number))))) + 0.0
