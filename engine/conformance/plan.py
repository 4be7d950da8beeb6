"""A sketch as arrays: its open grid points in the order that they are searched, and the tests that follow each."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from stijl.grammar.errors import Place
from stijl.grammar.geometry import Bools, Floats, Ints, Table
from stijl.grammar.sketch import EDGE_PINS, NO_PLACE, RIGHT_EDGE, ColorPin, Length, LinePin, Range, Sketch
from stijl.grammar.words import BLACK, X, Y

# The kinds of test.
CANVAS, POINT, LINE, APART, COLOR, CLEAR, FRAME, WIDTH, GRID, MIRROR, ONLY, SHAPE, INSET, OVER = KINDS = range(14)
UNKNOWN = len(KINDS)  # a demand that needs no search, since a sketch with unknown rectangles has no open points
OPEN_END = ANY_COLOR = -1
# A form is a row of factors, of: 1, the canvas's width, its height, and each open point in the order of the search.
FIRST_SIDE, FIRST_OPEN = 1, 3
LOW, HIGH, STEP = range(3)
RANGE = ("f8", (3, 2))  # [low, high or step; units or fraction]; all NaN for no range

POINT_PIN = np.dtype([("axis", "i8"), ("level", "i8"), ("is_open", "i8"), ("after", "i8"), ("at", *RANGE)])
LINE_PIN = np.dtype(
    [
        *((name, "i8") for name in ("axis", "point", "start", "end", "start_fill", "end_fill", "any_segments")),
        *((name, "i8") for name in ("color", "shade")),
        *((name, *RANGE) for name in ("width", "start_gap", "end_gap")),
    ]
)
COLOR_PIN = np.dtype([(name, "i8") for name in ("left", "right", "top", "bottom", "colors", "each_cell", "shade")])
TEST = np.dtype([(name, "i8") for name in ("kind", "pin", "demand")])


class Demand(NamedTuple):
    """Something that a statement asks for. The tests of one demand are waived together."""

    kind: int
    pin: int  # its number among the pins of its kind; for a canvas or a mirror, the axis
    place: Place


class Plan(NamedTuple):
    """Level 0 is what the canvas decides, and each open point then has a level of its own."""

    points: Table
    lines: Table
    colors: Table
    insets: Table
    overs: Ints  # [pin, axis]
    canvas: Floats  # [axis]: a range
    line_width: Floats  # a range
    grid: Floats  # [axis, units or fraction]
    mirrors: Bools
    only: bool
    lozenge: bool
    searched: Ints  # [level]: its open point
    forms: Floats  # [point]: its position or, if it is open, what its range counts from
    traces: Floats  # the forms of all that moves with a level's point and no later one, by level
    trace_axes: Ints
    trace_offsets: Ints
    tests: Table  # by level
    test_offsets: Ints
    test_needs: Bools  # [test, level]: whether its outcome can depend on that level
    level_needs: Bools  # [level, level]: likewise, for the positions that a level tries
    last_ruled: int  # the last level that a rule depends on


def plan_of(sketch: Sketch, ruled: Collection[str], kinds: Collection[int]) -> tuple[Plan, list[Demand]]:
    """`ruled` has the names of the grid points that rules speak of. Only these `kinds` of test are made."""
    searched = _search_order(sketch)
    forms, positions = _forms(sketch, searched)
    needs = np.c_[np.ones(len(positions), np.bool_), positions[:, FIRST_OPEN:] != 0]
    levels = _last(needs)
    demands, tests, test_needs = [], [], []
    for demand, stages in _demands(sketch):
        if demand.kind not in kinds:
            continue
        demands.append(demand)
        for last, points in {int(levels[decided].max()): points for decided, points in stages}.items():
            tests.append((last, demand.kind, demand.pin, len(demands) - 1))
            test_needs.append(needs[points].any(axis=0) & (np.arange(needs.shape[1]) <= last))
    order = sorted(range(len(tests)), key=tests.__getitem__)
    traces, trace_axes, trace_levels = _traces(sketch, forms, positions)
    level_needs = np.zeros((len(searched) + 1,) * 2, np.bool_)
    np.logical_or.at(level_needs[:, 1:], trace_levels, traces[:, FIRST_OPEN:] != 0)
    level_needs[1:, 1:] |= forms[searched, FIRST_OPEN:] != 0
    after, bounds = _like_lines(sketch, searched, ruled), np.arange(len(searched) + 2)
    rows = zip(sketch.points, levels, after, strict=True)
    return Plan(
        np.array([(p.axis, level, p.is_open, before, _range(p.at)) for p, level, before in rows], POINT_PIN),
        np.array([_line_row(sketch, line) for line in sketch.lines], LINE_PIN),
        np.array([_color_row(pin) for pin in sketch.colors], COLOR_PIN),
        np.array([_color_row(pin) for pin in sketch.insets], COLOR_PIN),
        np.array([pin[:2] for pin in sketch.overs], np.int64).reshape(-1, 2),
        np.array([_range(side) for side in sketch.canvas]),
        _range(sketch.line_width),
        np.array(sketch.grid or (Length(), Length()), np.float64),
        np.array(sketch.mirrors),
        sketch.only,
        sketch.lozenge,
        np.array([0, *searched], np.int64),
        forms,
        traces,
        trace_axes,
        trace_levels.searchsorted(bounds),
        np.array([tests[number][1:] for number in order], TEST),
        np.array([tests[number][0] for number in order], np.int64).searchsorted(bounds),
        np.array([test_needs[number] for number in order], np.bool_).reshape(len(order), len(searched) + 1),
        level_needs,
        max((int(levels[n]) for n, point in enumerate(sketch.points) if point.name in ruled), default=0),
    ), demands


def position_forms(sketch: Sketch) -> Floats:
    """The form of each point's position."""
    return _forms(sketch, _search_order(sketch))[1]


def _range(values: Range | None) -> Floats:
    return np.array([*values[:2], values.step or Length()], np.float64) if values else np.full((3, 2), np.nan)


def _line_row(sketch: Sketch, line: LinePin) -> tuple[object, ...]:
    ends = (OPEN_END if end.point is None else end.point for end in (line.start, line.end))
    sizes = map(_range, (line.width, line.start.gap, line.end.gap))
    tone = (BLACK if sketch.only else ANY_COLOR) if line.color is None else line.color, line.shade
    fills = line.start.fill, line.end.fill
    return sketch.points[line.point].axis, line.point, *ends, *fills, line.any_segments, *tone, *sizes


def _color_row(pin: ColorPin) -> tuple[int, ...]:
    return pin.left, pin.right, pin.top, pin.bottom, sum({1 << c for c in pin.colors}), pin.each_cell, pin.shade


def _last(needs: Bools) -> Ints:
    return np.asarray(needs.shape[1] - 1 - needs[:, ::-1].argmax(axis=1))


def _search_order(sketch: Sketch) -> list[int]:
    """Points with lines or narrow ranges have fewest places to try, so they come first, but after what they follow."""
    drawn, keys = {line.point for line in sketch.lines}, list[tuple[bool, float]]()
    for number, point in enumerate(sketch.points):
        side = sketch.canvas[point.axis]
        length = side.high.units if side else 1000.0
        room = abs(point.at.high.along(length) - point.at.low.along(length)) / length if point.at else 1.0
        own = (number not in drawn, room) if point.is_open else (False, 0.0)
        keys.append(max([own, *(keys[other] for other, _ in point.terms)]))
    return sorted((number for number, point in enumerate(sketch.points) if point.is_open), key=keys.__getitem__)


def _form_of(length: Length, axis: int, size: int) -> Floats:
    form = np.zeros(size)
    form[0], form[FIRST_SIDE + axis] = length
    return form


def _forms(sketch: Sketch, searched: list[int]) -> tuple[Floats, Floats]:
    """The plan's `forms`, and the form of each point's position."""
    size = FIRST_OPEN + len(searched)
    forms, positions = np.zeros((2, len(sketch.points), size))
    positions[searched, np.arange(FIRST_OPEN, size)] = 1.0
    for number, point in enumerate(sketch.points):
        forms[number] = sum(factor * positions[other] for other, factor in point.terms)
        if point.at and not point.is_open:
            positions[number] = forms[number] = forms[number] + _form_of(point.at.low, point.axis, size)
    return forms, positions


def _traces(sketch: Sketch, forms: Floats, positions: Floats) -> tuple[Floats, Ints, Ints]:
    """Each point's position, and each end of a range that follows others: their forms, axes and levels."""
    found = [(form, point.axis) for form, point in zip(positions, sketch.points, strict=True)]
    for form, point in zip(forms, sketch.points, strict=True):
        ends = point.at[:2] if point.at and point.is_open and point.terms else ()
        found += [(form + _form_of(end, point.axis, len(form)), point.axis) for end in ends]
    traces, axes = map(np.array, zip(*found, strict=True))
    levels = _last(np.c_[np.ones(len(traces), np.bool_), traces[:, FIRST_OPEN:] != 0])
    order = np.argsort(levels, kind="stable")
    return traces[order], axes[order], levels[order]


def _like_lines(sketch: Sketch, searched: list[int], ruled: Collection[str]) -> list[int]:
    """For each point, an earlier one that it could trade places with, or 0. Only one order of the two is searched."""
    uses = Counter(point for line in sketch.lines for point in (line.point, line.start.point, line.end.point))
    uses.update(side for pin in (*sketch.colors, *sketch.insets) for side in pin[1:5])
    uses.update(point for pin in sketch.overs for point in pin[:2])
    uses.update(other for point in sketch.points for other, _ in point.terms)
    lines = {line.point: line for line in sketch.lines}
    after, latest = [0] * len(sketch.points), dict[object, int]()
    for number in searched:
        if (point := sketch.points[number]).name not in ruled and number in lines and uses[number] == 1:
            likeness = point.axis, point.at, point.terms, lines[number]._replace(point=0, place=NO_PLACE)
            after[number], latest[likeness] = latest.get(likeness, 0), number
    return after


Stage = tuple[list[int], list[int]]  # the points after which a test is made, and all that its outcome can depend on


def _demands(sketch: Sketch) -> Iterator[tuple[Demand, list[Stage]]]:
    everything, nothing = list(range(len(sketch.points))), [RIGHT_EDGE]
    ends = [[n for n in (line.point, line.start.point, line.end.point) if n is not None] for line in sketch.lines]
    of_lines = [*nothing, *(point for points in ends for point in points)]

    def setting(kind: int, word: str, points: list[int], axis: int = 0) -> tuple[Demand, list[Stage]]:
        return Demand(kind, axis, sketch.places.get(word, NO_PLACE)), [(points, points)]

    yield from (setting(CANVAS, "canvas", nothing, axis) for axis in (X, Y) if sketch.canvas[axis])
    yield from [setting(SHAPE, "canvas", nothing)] if sketch.lozenge or any(sketch.canvas) else ()
    for number, point in list(enumerate(sketch.points))[len(EDGE_PINS) :]:
        points = [number, *(other for other, _ in point.terms)]
        yield Demand(POINT, number, point.place), [(points, points)]
    for number, (line, points) in enumerate(zip(sketch.lines, ends, strict=True)):
        axis = sketch.points[line.point].axis
        rivals = [point for others in ends if sketch.points[others[0]].axis == axis for point in others]
        yield Demand(LINE, number, line.place), [([line.point, point], points) for point in points]
        yield Demand(APART, number, line.place), [([line.point, point], rivals) for point in points]
    for number, pin in enumerate(sketch.colors):
        sides = list(pin[1:5])
        for kind, asked, points in ((COLOR, pin.colors, sides), (FRAME, pin.framed, sides)):
            yield from [(Demand(kind, number, pin.place), [(points, points)])] if asked else ()
        if pin.clear:
            whole = [point for line, own in zip(sketch.lines, ends, strict=True) if not line.is_open for point in own]
            whole += [side for inset in sketch.insets for side in inset[1:5]]
            yield Demand(CLEAR, number, pin.place), [(sides + whole, sides + whole)]
    for kind, pins in (
        (INSET, [(pin[1:5], pin.place) for pin in sketch.insets]),
        (OVER, [(pin[:2], pin.place) for pin in sketch.overs]),
    ):
        yield from ((Demand(kind, n, place), [([*points], [*points])]) for n, (points, place) in enumerate(pins))
    yield from (setting(MIRROR, "symmetric", nothing, axis) for axis in (X, Y) if sketch.mirrors[axis])
    if sketch.line_width and not sketch.only:
        yield setting(WIDTH, "line-width", of_lines)
    yield from [setting(GRID, "grid", everything)] if sketch.grid else ()
    yield from [setting(ONLY, "only", everything)] if sketch.only else ()
