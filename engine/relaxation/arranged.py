"""What `grid`, `symmetric` and `clear framed` say of a sketch's measures, and which pins they are at odds with."""

import itertools
from collections.abc import Iterator

import numpy as np

from stijl.engine import pins
from stijl.engine.relaxation.claims import Fact, claim, count, either, fact
from stijl.engine.relaxation.pinned import Reach, reaches
from stijl.grammar.errors import Place
from stijl.grammar.rules import Aggregate, Measure, Members, PointName, Property
from stijl.grammar.sketch import EDGE_PINS, ColorPin, PointPin, Sketch
from stijl.grammar.words import DIRECTIONS, X, Y

MOST_PLACES = 32  # of one point on the grid, that a claim lists
ROUNDING = 1e-9


def arranged_facts(sketch: Sketch, kept: set[int]) -> Iterator[Fact]:
    """What follows from the statements on the kept source lines."""

    def is_kept(word: str) -> bool:
        return word in sketch.places and sketch.places[word].line in kept

    if is_kept("symmetric") and all(sketch.mirrors):
        yield fact(Measure("balance"), "<=", ROUNDING)
    sides = [side.low.units for side in sketch.canvas if side and side.is_fixed]
    if not (sketch.grid and is_kept("grid") and is_kept("canvas") and len(sides) == 2):
        return
    steps = []
    for axis, side in enumerate(sides):
        module = sketch.grid[axis].along(side)
        modules, is_mirrored = round(side / module, pins.ON_GRID), sketch.mirrors[axis]
        pinned = [point for point in sketch.points[len(EDGE_PINS) :] if point.axis == axis and not point.is_open]
        added = 0 if is_mirrored and is_kept("symmetric") and modules % 1 else np.ceil(modules) - 1
        steps.append(1 + float(added) + len(pinned) * (1 + is_mirrored))
        if not (pinned or modules % 1 or sketch.lozenge):
            yield fact(Aggregate("min", Members("cells"), Property(("width", "height")[axis])), ">=", module)
    yield fact(count("cells"), "<=", steps[X] * steps[Y])
    for axis, direction in enumerate(DIRECTIONS):
        on_edges = any(sketch.points[line.point].axis == axis for line in sketch.lines)  # a style adds none there
        yield fact(count(direction), "<=", (steps[axis] - 1 + 2 * on_edges) * np.ceil(steps[1 - axis] / 2))
    for point in sketch.points:
        if point.name and point.place.line in kept and (places := _places_on_grid(sketch, point)):
            yield Fact(either(*(claim(PointName(point.name), "==", place) for place in places)))


def _places_on_grid(sketch: Sketch, point: PointPin) -> list[float] | None:
    """None where they are many, or not known."""
    side = sketch.canvas[point.axis]
    if not (sketch.grid and point.is_open and side and side.is_fixed) or point.terms:
        return None
    length = np.array(side.low.units)
    module = sketch.grid[point.axis].along(length)
    first, places = pins.modules_in(point, module, 0 * length, length)
    return [float((first + step) * module) for step in range(int(places))] if places <= MOST_PLACES else None


def arranged_fault(sketch: Sketch) -> tuple[list[Place], str] | None:
    """Statements that no work can keep together, and why."""
    for point in sketch.points:
        if _places_on_grid(sketch, point) == []:
            return [sketch.places["grid"], point.place], "the grid: none of its points lies in that range"
    reach = reaches(sketch)
    for framed, clear in itertools.product([pin for pin in sketch.colors if pin.framed], sketch.colors):
        for image, is_mirrored in _images(sketch, _sides(clear, reach)) if clear.clear else ():
            if _frame_enters(sketch, _sides(framed, reach), image, reach):
                blamed = [framed.place, clear.place, *([sketch.places["symmetric"]] if is_mirrored else [])]
                return list(dict.fromkeys(blamed)), "'clear': the frame's line would enter the rectangle"
    return None


Box = list[list[Reach]]  # by axis: its near side and its far one


def _sides(pin: ColorPin, reach: list[Reach]) -> Box:
    return [sorted(reach[side] for side in pair) for pair in ((pin.left, pin.right), (pin.top, pin.bottom))]


def _images(sketch: Sketch, box: Box) -> Iterator[tuple[Box, bool]]:
    for flips in itertools.product(*([False, True][: 1 + mirror] for mirror in sketch.mirrors)):
        flipped = ([Reach(1 - side.high, 1 - side.low) for side in reversed(sides)] for sides in box)
        yield [image if flip else sides for sides, image, flip in zip(box, flipped, flips, strict=True)], any(flips)


def _frame_enters(sketch: Sketch, frame: Box, clear: Box, reach: list[Reach]) -> bool:
    """Whether it surely does, with no pinned line that might be the frame there."""
    for axis in (X, Y):
        (near, far), (start, end), (first, last) = clear[axis], frame[1 - axis], clear[1 - axis]
        runs_beside = max(start.high, first.high) + ROUNDING < min(end.low, last.low)
        pinned = [
            reach[line.point] for line in sketch.lines if sketch.points[line.point].axis == axis and not line.is_open
        ]
        for side in frame[axis] if runs_beside else ():
            may_be_pinned = any(
                line.low - ROUNDING <= side.high and side.low <= line.high + ROUNDING for line in pinned
            )
            if near.high + ROUNDING < side.low and side.high + ROUNDING < far.low and not may_be_pinned:
                return True
    return False
