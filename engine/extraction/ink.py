"""Telling ink, the black of lines and of black cells, from paint in a photograph."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import THIN_LINE, WIDEST_LINE, Mask, Raster, upright
from stijl.engine.extraction.sight import WANDER, Sight
from stijl.grammar.words import HORIZONTAL, VERTICAL

FAINT = 0.1  # the least contrast that hints at a line
GRAY_LINES = 0.6  # lines of less contrast are gray
ALWAYS_BLACK = 0.36 * WHITE_LEVEL  # no gray cell is darker
BLUE_TINT = 18  # levels by which the darkest blue is bluer than black, in JPEG's blurred colour
SPECK = 0.012  # of the longer side: dust, sheen, and the letters of a signature


def looks_at_photograph(pixels: Raster) -> Iterator[Sight]:
    """Ways to see the ink, the likeliest first."""
    side, pixels = raster.longer_side(pixels), cv2.medianBlur(pixels, 3)
    level = raster.brightest(pixels)
    wide_ridges, ridges = _ridges(level, WIDEST_LINE * side), _ridges(level, THIN_LINE * side)
    shade, contrast = _usual_line(pixels, wide_ridges)
    red, _, blue = cv2.split(pixels)
    tint = cv2.subtract(blue, red)
    bluish = (tint > max(shade[2] - shade[0], 0) + BLUE_TINT) & (tint > level // 3)

    def seen_as(gray: bool) -> Sight:
        ink = (
            _gray_ink(pixels, shade, bluish)
            if gray
            else _black_ink(pixels, shade, bluish, ridges > contrast / 2, wide_ridges)
        )
        slack = WANDER * side * (1.5 if gray else 1)
        return Sight(pixels, _without_specks(ink, SPECK * side), ridges, shade, slack, has_gray_lines=gray)

    yield (first := seen_as(gray=contrast < GRAY_LINES))
    yield replace(first, slack=1.5 * first.slack)
    if abs(contrast - GRAY_LINES) < 0.2:
        yield seen_as(gray=not first.has_gray_lines)


def _ridges(level: Raster, width: float) -> Raster:
    around = cv2.max(raster.closed(level, width, 1), raster.closed(level, 1, width))
    return cv2.divide(cv2.subtract(around, level), np.maximum(around, 80), dtype=cv2.CV_32F)


def _usual_line(pixels: Raster, ridges: Raster) -> tuple[Raster, float]:
    """The lines' shade and contrast, from along the middle of what is dark, narrow and of no colour."""
    pixels, ridges = np.ascontiguousarray(pixels[::2, ::2]), np.ascontiguousarray(ridges[::2, ::2])
    lined = (ridges > 2 * FAINT) & (raster.chroma(pixels) < 0.2 * WHITE_LEVEL)
    # Near a side and at the bottom of its slope, so that a black cell counts by its outline and not by its area.
    lined &= (ridges > 0.85 * raster.dilated(ridges, 3, 3)) & ~raster.eroded(lined, 7, 7)
    if np.count_nonzero(lined) < raster.longer_side(lined):  # not as much as one line across
        return np.zeros(3), 1.0
    contrasts = ridges[lined]
    contrast = raster.weighted_median(contrasts, contrasts)
    return raster.median_color(pixels[lined][np.abs(contrasts - contrast) < FAINT]), contrast


def _black_ink(pixels: Raster, shade: Raster, bluish: Mask, narrow: Mask, wide_ridges: Raster) -> Mask:
    level, chroma = raster.brightest(pixels), raster.chroma(pixels)
    black = (level < min(shade.max() + 0.15 * WHITE_LEVEL, 0.45 * WHITE_LEVEL)) & ~bluish
    # Ink ends halfway up the slope to whatever lies beside it, be that white or dark blue.
    low, high = raster.eroded(level, 7, 7), raster.dilated(level, 7, 7)
    sloping = cv2.subtract(high, low) > 0.12 * WHITE_LEVEL
    below_halfway = level <= cv2.addWeighted(low, 0.5, high, 0.5, 0)
    ink = (sloping & below_halfway & raster.dilated(black, 7, 7)) | (black & ~sloping)
    sheen = (chroma < 0.2 * WHITE_LEVEL) & ~bluish & ((level < ALWAYS_BLACK) | (wide_ridges > 0.5))
    tinted = (chroma > 0.4 * level) & (chroma > 0.22 * WHITE_LEVEL)
    ink |= sheen | (narrow & ~tinted)
    return np.asarray(ink | (raster.closed(ink, 5, 5) & (level < 0.6 * WHITE_LEVEL) & (chroma < 0.25 * WHITE_LEVEL)))


def _gray_ink(pixels: Raster, shade: Raster, bluish: Mask) -> Mask:
    width = THIN_LINE * raster.longer_side(pixels)
    black = (raster.brightest(pixels) < min(0.8 * shade.max(), ALWAYS_BLACK) + 10) & ~bluish
    cells = raster.opened(raster.closed(black, 5, 5), width, width)
    # With black cells painted red, the lines round them stand out like any others.
    pixels = pixels.copy()
    pixels[cells] = (WHITE_LEVEL, 0, 0)
    return raster.closed(cells | _gray_lines(pixels, VERTICAL) | _gray_lines(pixels, HORIZONTAL), 5, 5)


def _gray_lines(pixels: Raster, axis: int) -> Mask:
    """What is darker or duller than both its sides, once the grain is averaged away along it."""
    smooth, width = cv2.blur(upright(pixels, axis), (1, 11)), THIN_LINE * raster.longer_side(pixels)
    level, chroma = raster.brightest(smooth), raster.chroma(smooth)
    around = raster.closed(level, 1.3 * width, 1)
    darker = cv2.divide(around - level, np.maximum(around, 120), dtype=cv2.CV_32F)
    duller = (
        (raster.closed(chroma, 1.3 * width, 1) - chroma) * (level < 0.9 * WHITE_LEVEL) / np.float32(1.5 * WHITE_LEVEL)
    )
    depth = np.maximum(darker, duller)
    lines = (depth > FAINT) & (depth > raster.dilated(depth, 9, 1) / 2)
    return upright(raster.opened(lines, 1, width / 2), axis)


def _without_specks(ink: Mask, size: float) -> Mask:
    """With small holes filled, and small marks on their own wiped off."""
    for state, largest in ((False, size), (True, 2.5 * size)):
        _, numbers, statistics, _ = cv2.connectedComponentsWithStats((ink == state).view(np.uint8))
        small = statistics[:, cv2.CC_STAT_WIDTH : cv2.CC_STAT_HEIGHT + 1].max(axis=1) < largest
        small[0] = False
        if small.any():
            ink = ink ^ small.take(numbers)
    return ink
