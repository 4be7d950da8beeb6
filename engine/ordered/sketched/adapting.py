"""Suiting a style to room that no painting has: a long canvas, a coarse grid, what `clear` leaves, a mirrored part.

The style measures places and spaces in shares of the canvas, so there its lines would be too few or too many, and
crowd into the margins. No painting can teach the corrections, so they were set by eye. Other sketches get none.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stijl.engine import pins
from stijl.engine.ordered import choices as c
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import PARTS
from stijl.engine.ordered.factors import AXIS, COLOR, ROLE, each, steps
from stijl.engine.ordered.features import Feature
from stijl.engine.ordered.parameters import MOST_BINS, MOST_ENTRIES, MOST_FACTORS, Bins, Factor, Parameters, Weights
from stijl.engine.ordered.steps.canvas import USUAL_WIDTHS
from stijl.engine.ordered.steps.options import FAR_EDGE
from stijl.engine.ordered.steps.seeds import BLACK_ROLE
from stijl.engine.sampler import MAX_LINES
from stijl.engine.tape import Tapes
from stijl.grammar.geometry import Floats
from stijl.grammar.sketch import EDGE_PINS, Sketch

ORDINARY_ASPECT = 2.0  # up to this, a canvas is left to the style
LONGEST = 5.0  # times that, beyond which a work has no room for more lines
USUAL_CANVAS = np.array([[600.0, 680.0]])  # mm; it stands for one that the sketch leaves open
AMPLE_SPACE, AMPLE_CELL = 0.12, 0.35  # of the shorter side: beside a line, and across a cell that a line cuts
WIDEST_SPACE = 1.3  # of the shorter side, between spanning lines on a long canvas
HAIRLINE = 0.012  # of the shorter side; a usual width below this is made rarer
AMPLE_PLACES = 8  # for lines of one direction; a grid with fewer is coarse
AXIS_ODDS = 50.0  # of a line on a mirror's axis, over one along the canvas edge

COUNTS = np.arange(MAX_LINES + 1.0)
Sources = Mapping[tuple[Choice, Feature], Floats]  # [axis, option]: the style's own option whose odds it is to have


class Room(NamedTuple):
    """What a sketch leaves to the style, with each of its open values in the middle of its range."""

    canvas: Floats  # [axis]
    part: Floats  # [axis]: the share of the side that the walk fills
    length: Floats  # [axis]: the side, in the longest that is ordinary; at least 1
    places: Floats  # [axis]: inner points of the grid, in the part; infinitely many if there is no grid
    clear: float  # share of the canvas
    pinned: Floats  # [whether they span the canvas, axis]: lines, with those of frames


def adapted(parameters: Parameters, sketch: Sketch) -> Parameters:
    if not (all(sketch.canvas) or sketch.grid or any(sketch.mirrors) or any(pin.clear for pin in sketch.colors)):
        return parameters
    room = _room_of(sketch)
    coarseness = 1 - room.places.min() / AMPLE_PLACES
    strangeness = min(max(math.log2(room.length.max()), coarseness, 5 * room.clear, 0.7 * any(sketch.mirrors)), 1.0)
    if not strangeness:
        return parameters
    thickening = room.length.max() ** 0.45 * room.canvas.min() / (room.canvas * room.part).min()
    sources = _sources(room, thickening)
    factors = [_reread(weights, sources) for weights in _tempered(parameters, strangeness)]
    factors += [*_spacing(room, strangeness), *_evenness(room), *_coloring(strangeness)]
    if len(factors) > MOST_FACTORS or sum(weights.logs.size for weights in factors) > MOST_ENTRIES:
        return parameters
    widths = parameters.habits.get(c.USUAL_WIDTH, np.empty((0, 2))) * [thickening, 1]
    return replace(parameters, factors=factors, habits={**parameters.habits, c.USUAL_WIDTH: widths})


def _room_of(sketch: Sketch) -> Room:
    middling = Tapes(np.zeros(1, np.uint64), np.full((1, pins.slots_for(sketch)), 0.5))
    placed = pins.place(sketch, middling, USUAL_CANVAS)
    canvas, clear, pinned = placed.canvas[0], 0.0, np.zeros((2, 2))
    for line in sketch.lines:
        spans = all(end.point is None or end.point < len(EDGE_PINS) for end in (line.start, line.end))
        pinned[int(spans), sketch.points[line.point].axis] += 1
    for pin in (pin for pin in sketch.colors if pin.clear):
        corners = (placed.positions[0, [[pin.left, pin.top], [pin.right, pin.bottom]]] / canvas).clip(0, 1)
        clear += abs(np.diff(corners, axis=0).prod())
        pinned[0] += pin.framed * ((corners > 0) & (corners < 1)).sum(axis=0)
    length = (canvas / canvas.min() / ORDINARY_ASPECT).clip(1, LONGEST)
    part, places = np.where(sketch.mirrors, 0.5, 1.0), np.full(2, np.inf)
    for axis, module in enumerate(sketch.grid or ()):
        modules = round(canvas[axis] / module.along(canvas[axis]), pins.ON_GRID)
        places[axis] = 0 if sketch.mirrors[axis] and modules % 1 else math.ceil(modules * part[axis]) - 1
    return Room(canvas, part, length, places, min(clear, 0.9), pinned)


def _sources(room: Room, thickening: float) -> Sources:
    """A long canvas has more lines across it, and those along it are shorter. Pinned lines count for little."""
    length, part, (leaning, spanning) = room.length[:, None], room.part[:, None], 0.75 * room.pinned[..., None]
    lengthwise = length[::-1]
    scale = length**0.9 / lengthwise**0.15 * part**0.75 * part[::-1] ** 0.3 * math.sqrt(1 - room.clear)
    scale *= np.sqrt((room.places[:, None] / part / AMPLE_PLACES).clip(0.01, 1))
    has_places = COUNTS <= room.places[:, None] + room.pinned.sum(axis=0)[:, None]
    areas = math.sqrt(room.length.prod()) * room.part.prod() ** 0.25
    widths = np.arange(PARTS + 1.0)  # the last stands for the habits
    widths[:PARTS] = (widths[:PARTS] - math.log(thickening) / (USUAL_WIDTHS[1] - USUAL_WIDTHS[0])).clip(0)
    return {
        (c.LINE_COUNT, f.OPTION): (COUNTS - leaning - spanning) / scale,
        (c.SPANNING_COUNT, f.SPANNING): np.where(has_places, (COUNTS - spanning) / scale * lengthwise, np.inf),
        (c.SPANNING_COUNT, f.LEANING): (COUNTS - leaning) / scale / np.sqrt(lengthwise),
        (c.AREA_COUNT, f.OPTION): np.tile(COUNTS / areas, (2, 1)),
        (c.USUAL_WIDTH, f.OPTION): np.tile(widths, (2, 1)),
    }


def _tempered(parameters: Parameters, strangeness: float) -> Iterator[Weights]:
    """Favourite places count for less. Factors that compare the two directions' counts no longer apply."""
    for factor, logs in parameters.factors:
        features = {bins.feature for bins in factor.sides}
        if not features & {f.BEYOND_VERTICAL, f.LEANING_BEYOND_VERTICAL}:
            yield Weights(factor, logs * (1 - 0.7 * strangeness) if f.PLACE in features else logs)


def _reread(weights: Weights, sources: Sources) -> Weights:
    """The factor, with each option given the odds of its source. Past the last of all, they fall away."""
    factor, sides = weights.factor, list(weights.factor.sides)
    table = weights.logs.reshape(-1, *factor.shape)
    features = [bins.feature for bins in sides]
    by_axis = f.AXIS in features and len(sides[features.index(f.AXIS)].edges) == 1
    for side, bins in enumerate(factor.sides):
        if (source := sources.get((factor.choice, bins.feature))) is not None:
            whole = table.take(np.searchsorted(bins.edges, COUNTS), side + 1)
            if factor.choice == c.LINE_COUNT:  # a work always has a line, so the odds of none were never learned
                np.moveaxis(whole, side + 1, 0)[0] -= 6
            tables = [np.apply_along_axis(_between, side + 1, whole, row) for row in source]
            if by_axis:
                where = features.index(f.AXIS) + 1
                table = np.stack([each.take(axis, where) for axis, each in enumerate(tables)], where)
            else:
                table = np.mean(tables, axis=0)
            sides[side] = each(bins.feature, source.shape[1])
    if table[0].size > MOST_BINS:
        return weights
    return Weights(Factor(factor.choice, sides), table.reshape(len(table), -1))


def _between(logs: Floats, counts: Floats) -> Floats:
    return np.asarray(np.interp(counts, COUNTS, logs) - np.maximum(counts - MAX_LINES, 0).clip(max=10))


def _spacing(room: Room, strangeness: float) -> Iterator[Weights]:
    """Lines keep their distance and their weight, and cut broad cells across, not narrow ones lengthwise."""

    def lacking(ample: float, power: float) -> Callable[[Floats], Floats]:
        least = np.log(ample * room.length**0.8 * room.canvas.min() / (room.canvas * room.part))[:, None]
        return lambda log_share: power * strangeness * (log_share - least).clip(-3, 0)

    for choice in (c.SPANNING_POSITION, c.LEANING_POSITION):
        for space in (f.SPACE_BEFORE, f.SPACE_AFTER):
            yield _factor(choice, AXIS, steps(space, -7, 0, 0.5), lacking(AMPLE_SPACE, 1.4))
    yield _factor(c.LEANING_CELL, AXIS, steps(f.BREADTH, -7, 0, 0.5), lacking(AMPLE_CELL, 2.5))
    yield _factor(c.LEANING_CELL, AXIS, steps(f.LENGTH, -7, 0, 0.5), lacking(AMPLE_SPACE, 1.5))
    yield _factor(c.LEANING_CELL, AXIS, steps(f.SHAPE, -1, 3, 0.5), lambda shape: -1.5 * strangeness * shape.clip(0))
    hairline = np.searchsorted(USUAL_WIDTHS, math.log(HAIRLINE))
    widths = each(f.OPTION, PARTS)
    yield _factor(c.USUAL_WIDTH, Bins(f.LINES, []), widths, lambda width: strangeness * (width - hairline).clip(max=0))
    on_axis = math.log(AXIS_ODDS) * (room.part < 1)[:, None]
    yield _factor(c.ALONG_EDGE, AXIS, each(f.OPTION, 3), lambda place: on_axis * (place == FAR_EDGE))


def _evenness(room: Room) -> Iterator[Weights]:
    """On a long canvas, lines spread along its length, and those that run lengthwise reach its ends."""
    stretch = np.log2(room.length).clip(max=1)
    if not stretch.any():
        return
    widest = math.log(WIDEST_SPACE / ORDINARY_ASPECT / room.length.max())
    spaces = np.arange(-3, 0.1, 0.25)
    too_wide = -5 * stretch[:, None] * (spaces - widest).clip(0)
    before, after = (steps(space, spaces[0], spaces[-1], 0.25) for space in (f.SPACE_BEFORE, f.SPACE_AFTER))
    yield _factor(c.SPANNING_POSITION, AXIS, before, lambda _: too_wide)
    of_last = np.stack([too_wide, 0 * too_wide]).reshape(1, -1)
    yield Weights(Factor(c.SPANNING_POSITION, [each(f.TO_COME, 2), AXIS, after]), of_last)
    yield _factor(c.SPANNING_COUNT, AXIS, each(f.SPANNING, 4), lambda count: 1.5 * stretch[:, None] * count)
    yield _factor(c.LEANING_CELL, AXIS, steps(f.OF_LARGEST, -3, 0, 0.5), lambda size: stretch.max() * size)
    yield _factor(c.GAP, AXIS, each(f.OPTION, 3), lambda has_gap: -4 * stretch[::-1, None] * has_gap)


def _coloring(strangeness: float) -> Iterator[Weights]:
    """Black stays small, and cells are left over for the last areas, which would often meet a dead end."""
    is_black = (np.arange(4) == BLACK_ROLE)[:, None]
    yield _factor(
        c.COLORED_CELL, ROLE, steps(f.SIZE, -3, 0, 0.5), lambda size: -3 * strangeness * is_black * (size + 3)
    )
    parts = steps(f.COLORED_PART, 0.45, 1.15, 0.1)
    yield _factor(c.AREA_COUNT, COLOR, parts, lambda part: -12 * strangeness * (part - 0.45))
    to_come = np.arange(9)[:, None]

    def too_few(spare: Floats) -> Floats:
        return np.asarray(2 * strangeness * np.log((spare + 1) / (2 * to_come + 1)).clip(max=0))

    yield _factor(c.COLORED_CELL, each(f.TO_COME, len(to_come)), each(f.SPARE, 17), too_few)


def _factor(choice: Choice, rows: Bins, bins: Bins, logs_of: Callable[[Floats], Floats]) -> Weights:
    """`logs_of` takes the middles of the bins, which are evenly spaced, and answers for all the rows or for each."""
    factor = Factor(choice, (rows, bins))
    middles = np.r_[bins.edges, 2 * bins.edges[-1] - bins.edges[-2]] - (bins.edges[1] - bins.edges[0]) / 2
    return Weights(factor, np.broadcast_to(logs_of(middles), factor.shape).reshape(1, -1))
