"""Where the canvas may lie in a picture that is seen square-on: each side in turn moves to its best place."""

import itertools
from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.marks import BLUR, Marks, find_marks
from stijl.engine.extraction.raster import Box, Mask, Raster
from stijl.engine.extraction.sides import Side

CLOSE = 1.5  # a place that scores less than the best by more than this is not worth reading
MOST_PLACES = 3  # for one side
MOST_ROUNDS = 5


class Outline(NamedTuple):
    box: Box
    cost: float


def likely_outlines(pixels: Raster, outside: Mask) -> list[Outline]:
    """The likeliest first."""
    marks = find_marks(pixels, outside)
    if not marks.line_width or not marks.lines.any():
        return [Outline(raster.box_around(~outside), 0)]
    core, origins = _core(marks.lines), (*pixels.shape[1::-1], 0, 0)
    box, spans, choices = list(core), np.full((4, 2), -BLUR), [[(side, 0.0)] for side in core]
    order = (0, 2, 1, 3) if core.bottom - core.top > core.right - core.left else (1, 3, 0, 2)
    for side in MOST_ROUNDS * order:
        span, middle = (box[1 - side % 2], box[3 - side % 2]), sum(core[side % 2 :: 2]) // 2
        if np.abs(spans[side] - span).max() > 1:
            unit = max(box[2] - box[0], box[3] - box[1], raster.longer_side(pixels) / 3) / 100
            places = _places(marks, side, abs(origins[side] - middle), span, unit)
            choices[side] = [(abs(origins[side] - row), cost) for row, cost in places]
            box[side], spans[side] = choices[side][0][0], span
    fours = (zip(*four, strict=True) for four in itertools.product(*choices))
    return sorted((Outline(Box(*sides), sum(costs)) for sides, costs in fours), key=lambda outline: outline.cost)


def _core(lines: Mask) -> Box:
    """A box on the canvas: that of the middle half of the lines, of which central ones count most."""
    size, points = np.array(lines.shape[::-1]), np.argwhere(lines ^ np.roll(lines, (1, 1), (0, 1)))[::3, ::-1]
    weights = np.exp(-(((points / size - 0.5) / 0.3) ** 2).sum(axis=1))
    low, high = np.quantile(points, [0.25, 0.75], axis=0, weights=weights, method="inverted_cdf")
    return Box(*(low - size // 20 - 1).clip(0).tolist(), *np.minimum(high + size // 20 + 1, size).tolist())


def _places(marks: Marks, side: int, start: int, span: tuple[int, int], unit: float) -> list[tuple[int, float]]:
    """The rows at which a side may lie, the best first, each with how much less it scores."""
    rows = len(marks.sides[side].lines)
    if rows - start <= BLUR:
        return [(rows, 0)]
    scores, is_stop = Side(marks, side, start, span).scores(unit)
    scores[0] = -np.inf
    best, apart = scores.max(), round(1.5 * unit) + 1
    places: list[tuple[int, float]] = []
    while len(places) < MOST_PLACES and scores.max() > best - CLOSE:
        row = int(scores.argmax())
        places.append((start + row, float(best - scores[row])))
        scores[max(row - apart, 0) : row + apart] = scores[~is_stop] = -np.inf
    return places or [(start + 1, 0)]
