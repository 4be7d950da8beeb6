"""What shows of each colour, as closed outlines that cover the canvas exactly once."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Floats, Table
from stijl.grammar.lozenges import Corner
from stijl.grammar.words import X, Y

MAX_RECTANGLES = 100_000  # in the grid that all the sides of boxes make
DIGITS = 7  # sides that agree so far are one, which keeps rounding errors from leaving slivers

Shape = list[Floats]  # the corners of its outline, then those of each hole


def cut_shapes(boxes: Floats, colors: Table, within: Sequence[Corner] | None = None) -> dict[int, list[Shape]]:
    """The shapes of each colour that shows, from one work's ink. A lozenge's are cut to lie `within` its outline."""
    boxes = boxes.round(DIGITS - math.ceil(math.log10(boxes.max())))
    (xs, columns), (ys, rows) = (np.unique(boxes[:, axis::2], return_inverse=True) for axis in (X, Y))
    if (rectangles := (len(xs) - 1) * (len(ys) - 1)) > MAX_RECTANGLES:
        message = f"a work's lines and colours divide it into {rectangles:,} rectangles"
        raise LimitError(f"{message}; the limit for cutting is {MAX_RECTANGLES:,}")
    showing = np.zeros((len(ys) - 1, len(xs) - 1), np.int8)
    for (left, right), (top, bottom), color in zip(columns, rows, colors, strict=True):
        showing[top:bottom, left:right] = color
    shapes = {color: _shapes(showing == color, xs, ys, within) for color in np.unique(showing).tolist()}
    return {color: own for color, own in shapes.items() if own}


def _shapes(covered: Table, xs: Floats, ys: Floats, within: Sequence[Corner] | None) -> list[Shape]:
    rows, changes = np.nonzero(np.diff(covered, axis=1, prepend=False, append=False))
    strips = shapely.box(xs[changes[::2]], ys[rows[::2]], xs[changes[1::2]], ys[rows[::2] + 1])
    whole = shapely.union_all(strips)
    polygons = shapely.get_parts(shapely.intersection(whole, shapely.Polygon(within)) if within else whole)
    if within:
        polygons = polygons[shapely.area(polygons) > (xs[-1] * 10.0**-DIGITS) ** 2]  # some only touch the outline
    return [[_corners(shapely.get_coordinates(ring)[:-1]) for ring in shapely.get_rings(each)] for each in polygons]


def _corners(ring: Floats) -> Floats:
    """Without the points along its sides, at which a cutter would pause."""
    before, after = ring - np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0) - ring
    corners: Floats = ring[before[:, X] * after[:, Y] != before[:, Y] * after[:, X]]
    return corners
