"""Filling the corners round a lozenge, by carrying on every straight face that meets a slanting edge.

Along an edge, the faces part the paint into stretches. Each is the corner of a rectangle that they cut from the corner.
"""

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.raster import Raster

FACE, BLUR = 30, 2  # in a photograph: the least step in levels, and the pixels to either side over which it is taken


def with_corners(view: Raster, rim: float, exact: bool) -> Raster:
    """`rim` is the share of half a diagonal, inside the slanting edges, that is filled as well."""
    filled, (height, width) = view.copy(), view.shape[:2]
    white = np.percentile(raster.middle_of(view).reshape(-1, 3), 75, axis=0)
    for down in (1, -1):
        for across in (1, -1):
            quarter = np.s_[: (height + 1) // 2, : (width + 1) // 2]
            _fill_top_left(view[::down, ::across], filled[::down, ::across][quarter], rim, white, exact)
    return filled


def _fill_top_left(view: Raster, quarter: Raster, rim: float, white: Raster, exact: bool) -> None:
    halves = np.array(view.shape[1::-1]) / 2
    xs, ys = _faces(view, rim, exact), _faces(view.swapaxes(0, 1), rim, exact)
    along = np.linspace(rim, 1, int(halves.sum()))
    x, y = (along * halves[0]).astype(int), ((1 + rim - along) * halves[1]).astype(int)
    columns, rows = np.searchsorted(xs, x, "right"), np.searchsorted(ys, y, "right")
    stretches = np.split(np.arange(len(x)), np.flatnonzero(np.diff(columns) | np.diff(rows)) + 1)
    shades = {(rows[each[0]], columns[each[0]]): np.median(view[y[each], x[each]], axis=0) for each in stretches}

    widths, heights = (np.diff([0, *faces, np.inf]) for faces in (xs, ys))
    least = 0 if exact else 3 * BLUR
    table = np.tile(white, (len(ys) + 1, len(xs) + 1, 1))
    # A stretch that has a row or a column to itself is a band, which runs on. Lines are the darkest, and come last.
    for (row, column), shade in sorted(shades.items(), key=lambda item: -item[1].sum()):
        if widths[column] >= least and sum(other == column for _, other in shades) == 1:
            table[:row, column] = shade
        if heights[row] >= least and sum(other == row for other, _ in shades) == 1:
            table[row, :column] = shade
    for place, shade in shades.items():
        table[place] = shade
    y, x = np.ogrid[: len(quarter), : quarter.shape[1]]
    outside = (x + 0.5) / halves[0] + (y + 0.5) / halves[1] < 1 + rim
    carried = table.astype(np.uint8)[np.searchsorted(ys, y, "right"), np.searchsorted(xs, x, "right")]
    np.copyto(quarter, carried, where=outside[..., None])


def _faces(view: Raster, rim: float, exact: bool) -> Raster:
    """The columns at which an upright face meets the top left edge."""
    (height, width), reach = view.shape[:2], 1 if exact else BLUR
    x = np.arange(max(int(rim * width / 2), reach), (width + 1) // 2 + 1)
    y = np.minimum((1 + rim - 2 * x / width) * height / 2, height / 2).astype(int)
    steps = cv2.absdiff(view[y, x - reach], view[y, x + reach - 1]).max(axis=1)
    if exact:
        return np.asarray(x[steps > 0])
    is_upright = steps // 2 > cv2.absdiff(view[y - reach, x], view[y + reach - 1, x]).max(axis=1)
    peaks = x[is_upright & (steps > FACE) & (steps == raster.dilated(steps[None], 2 * BLUR + 1, 1)[0])]
    return np.asarray(peaks[np.diff(peaks, prepend=-BLUR - 1) > BLUR])
