"""What a sketch's pins say of its measures, and which of its pins break the grammar whatever is added."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from stijl.engine.relaxation.claims import Fact, Sum, claim, count, either, fact, share
from stijl.engine.relaxation.members import parts_of
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import Place
from stijl.grammar.legality import NOTHING, Fault, find_faults
from stijl.grammar.rules import Aggregate, Measure, Members, PointName, Property, Side
from stijl.grammar.sketch import BOTTOM_EDGE, EDGE_PINS, RIGHT_EDGE, ColorPin, Length, PointPin, Range, Sketch
from stijl.grammar.violations import WORDING
from stijl.grammar.words import BLACK, COLORS, DIRECTIONS, WHITE, X, Y

HAIRLINE = 1e-6  # of the side; stands for a width that is open
NOMINAL_SIDE = 1000.0
LASTING = {
    Fault.OVERLAP: "parallel lines do not cover each other",
    Fault.TWO_COLORS: "no cell has two colours",
    Fault.LINE_OUTSIDE: "everything lies on the canvas",
    Fault.PAINT_OUTSIDE: "everything lies on the canvas",
    Fault.LINE_WITHOUT_SIZE: "everything has a positive size",
    Fault.PAINT_WITHOUT_SIZE: "everything has a positive size",
    Fault.WIDE_GAP: "a gap is at most 6% of the side",
}


class Reach(NamedTuple):
    """The least and the greatest fraction of its side at which something can lie."""

    low: float
    high: float


def fractions(sketch: Sketch, axis: int, values: Range | None) -> Reach:
    if values is None:
        return Reach(0.0, 1.0)
    side = sketch.canvas[axis]
    if side is None and (values.low.units or values.high.units):
        return Reach(-math.inf, math.inf)
    sides = (side.low.units, side.high.units) if side else (1.0,)
    ends = [end.units / length + end.fraction for end in (values.low, values.high) for length in sides]
    return Reach(min(ends), max(ends))


def reaches(sketch: Sketch) -> list[Reach]:
    found: list[Reach] = []
    for point in sketch.points:
        low, high = fractions(sketch, point.axis, point.at)
        for other, factor in point.terms:
            scales = _proportions(sketch, sketch.points[other].axis, point.axis)
            ends = [factor * end * scale if end else 0.0 for end in found[other] for scale in scales]
            low, high = (low + min(ends), high + max(ends)) if ends else (-math.inf, math.inf)
        found.append(Reach(low, high))
    return found


def _proportions(sketch: Sketch, axis: int, other: int) -> list[float]:
    """The least and the greatest that one side can be of another; or nothing, if either is wholly open."""
    one, whole = sketch.canvas[axis], sketch.canvas[other]
    if axis == other:
        return [1.0]
    return [one.low.units / whole.high.units, one.high.units / whole.low.units] if one and whole else []


def pinned_facts(sketch: Sketch, kept: set[int]) -> Iterator[Fact]:
    """What follows from the statements on the kept source lines."""
    reach = reaches(sketch)
    if "canvas" in sketch.places and sketch.places["canvas"].line in kept:
        yield from _canvas_facts(sketch)
    for point in sketch.points[len(EDGE_PINS) :]:
        if point.name and point.place.line in kept:
            yield fact(PointName(point.name), ">=", 0)
            yield fact(PointName(point.name), "<=", Side(point.axis))
            for end, operator in zip(point.at[:2], (">=", "<="), strict=True) if point.at else ():
                yield from _offset_fact(sketch, point, end, operator)
    if sketch.only and sketch.places["only"].line in kept:
        yield from _closed_facts(sketch)
    if sketch.lozenge:  # any pin may be hidden
        return
    for axis, direction in enumerate(DIRECTIONS):
        places = [
            reach[ln.point] for ln in sketch.lines if ln.place.line in kept and sketch.points[ln.point].axis == axis
        ]
        framed = (
            reach[side]
            for pin in sketch.colors
            if pin.framed and pin.place.line in kept
            for side in (pin.left, pin.right, pin.top, pin.bottom)[2 * axis : 2 * axis + 2]
        )
        places += [side for side in framed if HAIRLINE < side.low and side.high < 1 - HAIRLINE]
        yield fact(count(direction), ">=", _most_apart(places))
    for color, name in enumerate(COLORS):
        pins = [pin for pin in sketch.colors if pin.place.line in kept and pin.colors == (color,)]
        yield fact(count(name), ">=", min(len(pins), 1))
        yield fact(share(name), ">=", max((_least_share(pin, reach) for pin in pins), default=0))
    measures = [part for rule in sketch.rules for part in parts_of(rule.condition)]
    if any(isinstance(part, Aggregate) and (part.value or part.members.where) for part in measures):
        yield from _edge_facts(sketch, kept, reach)
        yield from _width_facts(sketch, kept)


def _canvas_facts(sketch: Sketch) -> Iterator[Fact]:
    for axis, side in enumerate(sketch.canvas):
        if side:
            yield fact(Side(axis), ">=", side.low.units)
            yield fact(Side(axis), "<=", side.high.units)
    if sketch.lozenge:
        yield fact(Measure("lozenge"), ">=", 1)
    width, height = sketch.canvas
    if width and height:
        yield fact(Measure("aspect"), ">=", width.low.units / height.high.units)
        yield fact(Measure("aspect"), "<=", width.high.units / height.low.units)


def _offset_fact(sketch: Sketch, point: PointPin, end: Length, operator: str) -> Iterator[Fact]:
    terms: Sum = {PointName(point.name): 1, Side(point.axis): -end.fraction}
    for number, factor in point.terms:
        other = sketch.points[number]
        if number >= len(EDGE_PINS):
            terms[PointName(other.name)] = -factor
        elif number in (RIGHT_EDGE, BOTTOM_EDGE):
            terms[Side(other.axis)] = terms.get(Side(other.axis), 0) - factor
    yield fact(terms, operator, end.units)


def _closed_facts(sketch: Sketch) -> Iterator[Fact]:
    for axis, direction in enumerate(DIRECTIONS):
        lines = [line for line in sketch.lines if sketch.points[line.point].axis == axis]
        if not any(line.any_segments for line in lines):
            yield fact(count(direction), "<=", len(lines))
    for color, name in enumerate(COLORS):
        if color != WHITE and not any(color in pin.colors for pin in sketch.colors):
            yield fact(count(name), "==", 0)


def _edge_facts(sketch: Sketch, kept: set[int], reach: list[Reach]) -> Iterator[Fact]:
    """Which pins are sure to span the canvas, or to lie on its edges."""

    def edges_at(*points: int | None) -> int:
        return len({reach[point] for point in points if point is not None} & {Reach(0, 0), Reach(1, 1)})

    lines = [line for line in sketch.lines if line.place.line in kept and not line.any_segments]
    spanning = [line.point for line in lines if edges_at(line.start.point, line.end.point) == 2]
    for axis, direction in enumerate(DIRECTIONS):
        if places := [reach[point] for point in spanning if sketch.points[point].axis == axis]:
            yield fact(count(direction, Property("spanning")), ">=", _most_apart(places))
    for pin in sketch.colors:
        edges = edges_at(pin.left, pin.right), edges_at(pin.top, pin.bottom)
        if pin.place.line in kept and len(pin.colors) == 1 and any(edges):
            yield fact(count(COLORS[pin.colors[0]], Property("corner" if all(edges) else "edge")), ">=", 1)


def _width_facts(sketch: Sketch, kept: set[int]) -> Iterator[Fact]:
    """Each line has the width of a pin, or else the sketch's `line-width`."""
    sources = {(line.width, sketch.points[line.point].axis) for line in sketch.lines if line.width}
    if sketch.only:
        is_known = sketch.places["only"].line in kept and all(line.width for line in sketch.lines)
    else:
        is_known = sketch.line_width is not None and sketch.places["line-width"].line in kept
        sources |= {(sketch.line_width, axis) for axis in (X, Y) if sketch.line_width}  # either may be the shorter side
    if is_known:
        ends = dict.fromkeys((end, axis) for width, axis in sorted(sources, key=repr) for end in width[:2])
        widths: list[Sum] = [{None: end.units, Side(axis): end.fraction} for end, axis in ends]
        for function, operator in (("min", ">="), ("max", "<=")):
            extreme = Aggregate(function, Members("lines"), Property("width"))
            yield Fact(either(*(claim(extreme, operator, width) for width in widths)))


def _most_apart(places: list[Reach]) -> int:
    """The most of these that are sure to be different grid points."""
    found, taken_to = 0, -math.inf
    for low, high in sorted(places, key=lambda place: place.high):
        if low > taken_to + HAIRLINE or not found:
            found, taken_to = found + 1, high
    return found


def _least_share(pin: ColorPin, reach: list[Reach]) -> float:
    pairs = ((reach[pin.left], reach[pin.right]), (reach[pin.top], reach[pin.bottom]))
    return math.prod(max(0.0, a.low - b.high, b.low - a.high) for a, b in pairs)


def lasting_fault(sketch: Sketch) -> tuple[list[Place], str] | None:
    """Pins, wholly fixed, whose fault no added line or colour can mend; and the rule that they break."""
    at = [round(low * NOMINAL_SIDE, 6) if low == high else None for low, high in reaches(sketch)]
    pieces: dict[Piece, Place] = {}
    for line in sketch.lines:
        axis = sketch.points[line.point].axis
        ends = [None if end.point is None else at[end.point] for end in (line.start, line.end)]
        if (position := at[line.point]) is not None and None not in ends and not line.any_segments:
            (start, start_gap), (end, end_gap) = sorted(
                (point or 0.0, _least(sketch, 1 - axis, pin.gap)) for point, pin in zip(ends, line[1:3], strict=True)
            )
            width = max(_least(sketch, axis, line.width), HAIRLINE) if line.width else HAIRLINE
            color = BLACK if line.color is None else line.color
            pieces.setdefault(Piece(axis, position, start, end, width, start_gap, end_gap, color=color), line.place)
    paints: dict[Paint, Place] = {}
    for pin in sketch.colors:
        across, down = ([at[point] for point in pair] for pair in ((pin.left, pin.right), (pin.top, pin.bottom)))
        if len(pin.colors) == 1 and None not in (*across, *down):
            (left, right), (top, bottom) = (sorted(side or 0.0 for side in pair) for pair in (across, down))
            paints.setdefault(Paint(pin.colors[0], left, top, right, bottom), pin.place)
    images = _add_images(sketch, pieces, paints)
    for row in find_faults(
        Composition.build((NOMINAL_SIDE, NOMINAL_SIDE), pieces, paints, lozenge=sketch.lozenge).batch
    ):
        if (fault := Fault(row["fault"])) in LASTING:
            parts, part = (
                ([*pieces.items()], row["piece"]) if row["piece"] != NOTHING else ([*paints.items()], row["paint"])
            )
            faulty = [parts[number] for number in (row["other"], part) if number != NOTHING]
            mirrored = [sketch.places["symmetric"] for part, _ in faulty if part in images]
            return list(
                dict.fromkeys([*(place for _, place in faulty), *mirrored])
            ), f"the grammar's {WORDING[fault][0]} rule: {LASTING[fault]}"
    return None


def _add_images(sketch: Sketch, pieces: dict[Piece, Place], paints: dict[Paint, Place]) -> set[tuple[float, ...]]:
    """Add the parts that symmetry implies. One on a grid point that has a line may be that line, and is left out."""
    given = {*pieces, *paints}
    for axis in itertools.compress((X, Y), sketch.mirrors):
        for piece, place in list(pieces.items()):
            at = round(NOMINAL_SIDE - piece.at, 6)
            if piece.axis == axis and all(other[:2] != (axis, at) for other in pieces):
                pieces[piece._replace(at=at)] = place
        for paint, place in list(paints.items()):
            far, near = (round(NOMINAL_SIDE - side, 6) for side in paint[1 + axis : 5 : 2])
            paints.setdefault(
                paint._replace(left=near, right=far) if axis == X else paint._replace(top=near, bottom=far), place
            )
    return {part for part in itertools.chain(pieces, paints) if part not in given}


def _least(sketch: Sketch, axis: int, values: Range | None) -> float:
    return max(fractions(sketch, axis, values).low, 0.0) * NOMINAL_SIDE if values else 0.0
