"""The features that have no formula, and that a slanting edge changes, from the columns of what shows.

On a rectangle these agree with the kernels, which are several times quicker.
"""

from collections.abc import Iterator

import numpy as np

from stijl.engine.measures.parts import Parts, Rectangles, Strokes
from stijl.engine.measures.plane_features import SLIVER
from stijl.grammar.geometry import Bools, Floats, Ints, offsets_of, owners
from stijl.grammar.lozenges import RIM
from stijl.grammar.words import BLACK, GRAY, X, Y

Feature = tuple[str, Floats]  # NaN where a work has no value


def shown_features(strokes: Strokes, cells: Rectangles, areas: Rectangles) -> Iterator[Feature]:
    geometry = cells.batch.geometry
    size = np.sqrt(geometry.canvas.prod(axis=1) / (1 + geometry.lozenge))  # of a square as large as the canvas
    yield from _of_lines(strokes, size)
    yield from _of_cells(cells, size)
    yield from _of_colors(areas)


def _mean(parts: Parts, values: Floats | Bools, weights: Floats | Bools) -> Floats:
    total = parts.total(weights)
    return parts.total(values * weights) / np.where(total > 0, total, np.nan)


def _largest(parts: Rectangles, chosen: Bools) -> tuple[Bools, Floats]:
    """Which of the chosen is each work's largest, and the share of the next."""
    by_size = np.lexsort((-parts.share.round(12) * chosen, parts.work))
    is_first = np.zeros(len(chosen), np.bool_)
    is_first[by_size[parts.offsets[:-1][np.diff(parts.offsets) > 0]]] = True
    return is_first, np.nan_to_num(parts.extreme(np.fmax, parts.share, chosen & ~is_first))


def _squareness(parts: Rectangles) -> Floats:
    return np.minimum(parts.width, parts.height) / parts.length


def _meeting(parts: Strokes | Rectangles, these: Bools, those: Bools) -> tuple[Ints, Ints, Ints, Ints]:
    """The pairs of a work's parts whose overlap is in view, if they have one, and its grid steps across and down."""
    ones, others = np.flatnonzero(these), np.flatnonzero(those)
    own = offsets_of(those.astype(np.int64))[parts.offsets]
    pairs = offsets_of(np.diff(own)[parts.work[ones]])
    one = ones[owners(pairs)]
    other = others[own[parts.work[one]] + np.arange(len(one)) - pairs[owners(pairs)]]
    geometry, work, outwardness, steps = parts.batch.geometry, parts.work[one], np.zeros(len(one)), list[Ints]()
    for axis, (points, offsets) in enumerate(((geometry.xs, geometry.x_offsets), (geometry.ys, geometry.y_offsets))):
        near, far = parts.extents[axis], parts.extents[axis + 2]
        start, end = np.maximum(near[one], near[other]), np.minimum(far[one], far[other])
        low, high = (2 * points[offsets[work] + point] / geometry.canvas[work, axis] - 1 for point in (start, end))
        outwardness, steps = outwardness + np.maximum(np.maximum(low, -high), 0), [*steps, end - start]
    shows = ~geometry.lozenge[work] | (outwardness < 1 - RIM)
    return one[shows], other[shows], steps[X][shows], steps[Y][shows]


def _of_lines(strokes: Strokes, size: Floats) -> Iterator[Feature]:
    lines, rows = strokes.is_line, strokes.rows
    low, high = np.maximum(rows["low"], strokes.hidden), np.minimum(rows["high"], strokes.side_along - strokes.hidden)
    length, middle = (high - low) / strokes.side_along, (low + high) / 2 / strokes.side_along  # gaps included
    yield "shortest_line", strokes.extreme(np.fmin, length, lines)
    yield "mean_line", _mean(strokes, length, lines)
    for name, is_across in (("short_lines_x", strokes.is_vertical), ("short_lines_y", ~strokes.is_vertical)):
        place = np.where(is_across, rows["position"] / strokes.side_across, middle)
        yield name, _mean(strokes, place, lines & ~strokes.spanning)
    yield "ink", strokes.total(strokes.width * (high - low)) / size**2
    yield "mean_width", _mean(strokes, strokes.width, lines) / size
    yield "thinnest_line", strokes.extreme(np.fmin, strokes.width, lines) / size
    yield "thickest_line", strokes.extreme(np.fmax, strokes.width, lines) / size
    down, across, *_ = _meeting(strokes, lines & strokes.is_vertical, lines & ~strokes.is_vertical)
    passes = [
        (rows["start"][one] < rows["at"][other]) & (rows["at"][other] < rows["end"][one])
        for one, other in ((down, across), (across, down))
    ]
    yield "crossings", np.bincount(strokes.work[down], passes[0] & passes[1], len(size)).astype(np.float64)


def _of_cells(cells: Rectangles, size: Floats) -> Iterator[Feature]:
    every, narrower = np.ones(len(cells.rows), np.bool_), np.minimum(cells.width, cells.height) / size[cells.work]
    largest, second = _largest(cells, every)
    yield "second_cell", second
    yield "largest_x", cells.total(cells.x / cells.canvas[X], largest)
    yield "largest_y", cells.total(cells.y / cells.canvas[Y], largest)
    yield "largest_squareness", cells.total(_squareness(cells), largest)
    yield "mean_squareness", _mean(cells, _squareness(cells), every)
    yield "least_squareness", cells.extreme(np.fmin, _squareness(cells), every)
    yield "wide_part", _mean(cells, cells.width > cells.height, every)
    yield "slivers", cells.total(narrower < SLIVER)
    yield "narrowest_cell", cells.extreme(np.fmin, narrower, every)


def _of_colors(areas: Rectangles) -> Iterator[Feature]:
    primary, x, y = (areas.color > GRAY) & (areas.color < BLACK), areas.x / areas.canvas[X], areas.y / areas.canvas[Y]
    yield "second_primary", _largest(areas, primary)[1]
    yield "color_squareness", _mean(areas, _squareness(areas), primary)
    yield "color_outward", _mean(areas, np.maximum(np.abs(x - 0.5), np.abs(y - 0.5)), primary)
    centre = [_mean(areas, place, areas.share * primary) for place in (x, y)]
    yield from zip(("color_x", "color_y"), centre, strict=True)
    yield "color_offset", np.hypot(centre[X] - 0.5, centre[Y] - 0.5)
    off_x, off_y = (np.nan_to_num(place - _mean(areas, place, primary)[areas.work]) for place in (x, y))
    yield "color_scatter", np.sqrt(_mean(areas, off_x**2 + off_y**2, primary))
    one, other, across, down = _meeting(areas, areas.color > GRAY, areas.color > GRAY)
    touches = (one < other) & (np.minimum(across, down) == 0) & (np.maximum(across, down) > 0)
    yield "touching_colors", np.bincount(areas.work[one], touches, len(areas.batch)).astype(np.float64)
