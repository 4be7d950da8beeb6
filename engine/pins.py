"""Give a sketch's open values their numbers: its canvas, its grid points, its widths and its gaps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stijl.engine.tape import Tapes, written_out
from stijl.grammar.batch import NamedPoints
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.sketch import EDGE_PINS, Length, PointPin, Range, Sketch
from stijl.grammar.words import MILLIMETRES

WHOLE_SIDE = Range(Length(), Length(fraction=1.0))
EXACT = 9  # decimals; rounding to these takes the noise out of sums and percentages
ON_GRID = 6  # decimals of a module


class Placed(NamedTuple):
    """A sketch's values in each work. A width is NaN where the sketch leaves it to the style."""

    canvas: Floats  # [work, axis]
    positions: Floats  # [work, point]
    widths: Floats  # [work, line]
    gaps: Floats  # [work, line, end]
    line_width: Floats  # [work]


def _is_open(values: Range | None) -> bool:
    return values is not None and not values.is_fixed


def slots_for(sketch: Sketch) -> int:
    """How many slots `place` reads. They are the first of the tape."""
    gaps = [end.gap for line in sketch.lines for end in (line.start, line.end)]
    positions = [point.at or WHOLE_SIDE for point in sketch.points]
    widths = [sketch.line_width, *(line.width for line in sketch.lines)]
    return sum(map(_is_open, [*sketch.canvas, *positions, *widths, *gaps]))


def place(sketch: Sketch, tapes: Tapes, style_canvas: Floats, priors: Sequence[Floats] | None = None) -> Placed:
    """Draw the open values, each rising with its slot.

    `style_canvas` is the canvas, in mm, that the style would give each work. `priors` holds, for each axis, the
    style's cumulative distribution of positions at evenly spaced points from edge to edge; it must rise strictly.
    Without it, ranges are uniform. A point that misses the sketch's grid is put off the canvas, so its attempt fails.
    """
    slots = iter(written_out(Tapes(tapes.keys, tapes.written[:, : slots_for(sketch)]), slots_for(sketch)).written.T)
    canvas = _canvas(sketch, slots, style_canvas / MILLIMETRES.get(sketch.info.unit, 1.0))
    works, shorter = len(canvas), canvas.min(axis=1)
    positions = np.empty((works, len(sketch.points)))
    for number, point in enumerate(sketch.points):
        base = sum((factor * positions[:, other] for other, factor in point.terms), np.zeros(works))
        side, prior = canvas[:, point.axis], priors[point.axis] if priors and not point.terms else None
        if sketch.grid and point.is_open:
            position = _draw_on_grid(point, sketch.grid[point.axis].along(side), base, side, slots, prior)
        else:
            position = base + _draw(point.at or WHOLE_SIDE, side, slots, prior)
        positions[:, number] = np.round(position, EXACT)
    widths, gaps = np.empty((works, len(sketch.lines))), np.zeros((works, len(sketch.lines), 2))
    for number, line in enumerate(sketch.lines):
        axis = sketch.points[line.point].axis
        widths[:, number] = _draw(line.width, canvas[:, axis], slots) if line.width else np.nan
        for which, end in enumerate((line.start, line.end)):
            if end.gap:
                gaps[:, number, which] = _draw(end.gap, canvas[:, 1 - axis], slots)
    line_width = _draw(sketch.line_width, shorter, slots) if sketch.line_width else np.full(works, np.nan)
    return Placed(canvas, positions, widths, gaps, line_width)


def named_points(sketch: Sketch, placed: Placed) -> dict[str, NamedPoints]:
    return {
        point.name: NamedPoints(point.axis, placed.positions[:, number])
        for number, point in enumerate(sketch.points)
        if point.name and number >= len(EDGE_PINS)
    }


def steps_in(low: Floats, high: Floats, step: Floats) -> Floats:
    """How many values a range with a step has."""
    return np.floor(np.round((high - low) / step, EXACT)) + 1


def tidy(values: Floats, side: Floats) -> Floats:
    """Rounded to the decimals that give the side four digits."""
    scale = 10.0 ** (3 - np.floor(np.log10(side)))
    return np.asarray(np.round(values * scale) / scale).round(EXACT)


def modules_in(point: PointPin, module: Floats, base: Floats, side: Floats) -> tuple[Floats, Floats]:
    """The first multiple of the module that an open point can take, and how many it chooses from. `?` takes no edge.

    A range that follows other points has the same number wherever it falls, so its last may lie beyond it.
    """
    if point.at is None:
        return np.ones_like(side), np.ceil(np.round(side / module, ON_GRID)) - 1
    low, high = np.sort([base + point.at.low.along(side), base + point.at.high.along(side)], axis=0) / module
    first = np.ceil(np.round(low, ON_GRID))
    return first, np.floor(np.round(high - (low if point.terms else first), ON_GRID)) + 1


def refuse_arrangements(sketch: Sketch, model: str) -> None:
    """For a model that cannot keep to a grid, mirror a work or frame a rectangle."""
    asked = [(word, sketch.places[word]) for word in ("grid", "symmetric") if word in sketch.places]
    for word, where in [*asked, *(("clear framed", pin.place) for pin in sketch.colors if pin.framed)]:
        raise StijlError(f"{model} cannot keep '{word}'", "use another style, or leave it out", where)


def _draw_on_grid(
    point: PointPin, module: Floats, base: Floats, side: Floats, slots: Iterator[Floats], prior: Floats | None
) -> Floats:
    if point.at and point.at.step:
        position = base + _draw(point.at, side, slots)
        return np.where(np.round(position / module, ON_GRID) % 1 == 0, position, -side)
    (first, count), share = modules_in(point, module, base, side), next(slots)
    if prior is not None:
        low, high = (first - 0.5) * module / side, (first + np.maximum(count, 1) - 0.5) * module / side
        share = (_by_prior(share, low, high, prior) - low) / (high - low)
    position = (first + np.floor(share * count).clip(0, np.maximum(count - 1, 0))) * module
    farthest = base + np.maximum(*(end.along(side) for end in (point.at or WHOLE_SIDE)[:2]))
    return np.where((count > 0) & (np.round((position - farthest) / module, ON_GRID) <= 0), position, -side)


def _by_prior(share: Floats, low: Floats, high: Floats, prior: Floats) -> Floats:
    """The fraction of the side that has this share of the prior's weight between `low` and `high` before it."""
    knots = np.linspace(0, 1, len(prior))
    least, most = np.interp(low, knots, prior), np.interp(high, knots, prior)
    return np.asarray(np.interp(least + share * (most - least), prior, knots))


def _canvas(sketch: Sketch, slots: Iterator[Floats], style_canvas: Floats) -> Floats:
    """A side that is wholly open keeps the style's proportion to the other."""
    given = {
        axis: _draw(side, np.full(len(style_canvas), side.high.units), slots)
        for axis, side in enumerate(sketch.canvas)
        if side
    }
    scale = next((side / style_canvas[:, axis] for axis, side in given.items()), 1.0)
    sides = [given[axis] if axis in given else tidy(side, side) for axis, side in enumerate(style_canvas.T * scale)]
    for axis, module in enumerate(sketch.grid or ()):
        if sketch.mirrors[axis] and axis not in given and not (module.fraction or sketch.only):
            # Only on a whole number of modules does the grid equal its mirror image.
            sides[axis] = np.round(np.maximum(np.rint(sides[axis] / module.units), 2) * module.units, EXACT)
    return np.stack(sides, axis=1)


def _draw(values: Range, side: Floats, slots: Iterator[Floats], prior: Floats | None = None) -> Floats:
    low, high = (np.round(end.along(side), EXACT) for end in (values.low, values.high))
    if values.is_fixed:
        return low
    low, high, slot = np.minimum(low, high), np.maximum(low, high), next(slots)
    if values.step:
        step = values.step.along(side)
        return np.round(low + np.floor(slot * steps_in(low, high, step)) * step, EXACT)
    if prior is None:
        return np.clip(tidy(low + slot * (high - low), side), low, high)
    return np.clip(tidy(_by_prior(slot, low / side, high / side, prior) * side, side), low, high)
