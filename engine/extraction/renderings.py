"""Renderings: pictures in flat colours, which are read to the pixel."""

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.colors import covered_by
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import WIDEST_LINE, Box, Mask, Raster, upright
from stijl.engine.extraction.sight import Sight
from stijl.grammar.batch import Paint, Piece
from stijl.grammar.words import HORIZONTAL, VERTICAL


def as_rendering(pixels: Raster, missing: Mask | None = None) -> Raster | None:
    """The picture with its smoothed edges made sharp, or None if it is not in flat colours.

    Grain, shading and compression all make differences both across and down; the sides of rectangles do not.
    """
    level = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    across, down = cv2.absdiff(level[1:, 1:], level[1:, :-1]), cv2.absdiff(level[1:, 1:], level[:-1, 1:])
    if missing is not None:
        across[missing[1:, 1:]] = down[missing[1:, 1:]] = 0
    if np.count_nonzero(cv2.min(across, down)) > 0.002 * level.size:
        return None
    ramps = np.count_nonzero(raster.eroded(across, 3, 1)) + np.count_nonzero(raster.eroded(down, 1, 3))
    if ramps > 0.05 * (np.count_nonzero(across) + np.count_nonzero(down)):
        return None  # blurred, or enlarged
    for axis in (VERTICAL, HORIZONTAL):
        pixels = upright(_sharpened(upright(pixels, axis)), axis)
    return pixels


def _sharpened(pixels: Raster) -> Raster:
    """Give each pixel that is a blend of those to its left and right the nearer of their colours."""
    changes = raster.changes_across(pixels)
    rows, columns = np.nonzero(changes[:, :-1] & changes[:, 1:])
    left, blend, right = (pixels[rows, columns + step].astype(float) for step in range(3))
    shares = np.sum((blend - left) * (right - left), axis=1) / np.sum((right - left) ** 2, axis=1).clip(1)
    blended = np.abs(left + shares.clip(0, 1)[:, None] * (right - left) - blend).max(axis=1) < 2
    sharp = pixels.copy()  # exact halves are common, so the divide lies beside them
    sharp[rows[blended], columns[blended] + 1] = np.where(shares[:, None] < 0.44, left, right)[blended]
    return sharp


def without_margins(pixels: Raster) -> Box:
    """The canvas. A blank strip is as likely a cell or a gap, so only strips on opposite sides can be margins."""
    whole, ground = Box(0, 0, *pixels.shape[1::-1]), pixels[0, 0]
    drawn = cv2.inRange(pixels, ground, ground) == 0
    if not drawn.any():
        return whole
    content = raster.box_around(drawn)
    margins, widest = np.abs(np.subtract(content, whole)), WIDEST_LINE * raster.longer_side(pixels)
    inside = content.of(pixels)
    rims = [
        (rim != ground).any(axis=1) & (rim.max(axis=1) > 128)
        for rim in (inside[:, 0], inside[0], inside[:, -1], inside[-1])
    ]
    # Only the canvas edge cuts off a cell on the same straight as it does a line.
    cut_off = [bool(margin and rim.mean() > 0.03) for margin, rim in zip(margins, rims, strict=True)]
    if margins.all():
        lines_along_the_edges = ground.max() < 128 and margins.max() < widest / 2
        return content if not lines_along_the_edges and (any(cut_off) or margins.min() > widest) else whole
    centred = any(
        cut_off[axis] and cut_off[axis + 2] and abs(margins[axis] - margins[axis + 2]) <= 1 for axis in (0, 1)
    )
    return content if centred else whole


def look_at_rendering(pixels: Raster, missing: Mask) -> Sight:
    """Where black cells have a shade of their own, they are paint like any other, and no line is hidden."""
    dark = (raster.brightest(pixels) < 0.45 * WHITE_LEVEL) & (raster.chroma(pixels) < 0.15 * WHITE_LEVEL)
    rim = dark & ~raster.eroded(dark, 3, 3) & ~missing
    shades, counts = np.unique(pixels[rim] @ (65536, 256, 1), return_counts=True)
    shade = np.array([*int(shades[counts.argmax()] if rim.any() else 0).to_bytes(3)])
    ink = (cv2.inRange(pixels, shade, shade) > 0) & ~missing
    return Sight(pixels, ink, missing, shade.astype(float), slack=0.5, exact=True)


def rendered_misfit(pieces: list[Piece], paints: list[Paint], sight: Sight) -> float:
    """The share of the canvas that is unlike the cell that it lies in."""
    bare, count = ~covered_by(pieces, sight) & ~sight.missing, 0
    for paint in paints:
        box = Box(*(int(side + 0.5) for side in paint[1:5]))
        if box.of(bare).any():
            shade = np.array([*paint.shade.to_bytes(3)], float)
            unlike = cv2.inRange(box.of(sight.pixels), shade - 0.2 * WHITE_LEVEL, shade + 0.2 * WHITE_LEVEL) == 0
            count += int(np.count_nonzero(unlike & box.of(bare)))
    return count / bare.size
