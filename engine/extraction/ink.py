"""Telling ink, the black of lines and of black cells, from paint."""

from dataclasses import dataclass

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import WIDEST_LINE, Mask, Raster

THIN_LINE = 0.025  # of the longer side: a wider band must be black, and not just darker than its neighbours
FAINT = 0.1  # the least contrast that hints at a line
BLUE_TINT = 18  # levels by which the darkest blue is bluer than black, in JPEG's blurred colour
SPECK = 0.012  # of the longer side: dust, sheen, and the letters of a signature


@dataclass(frozen=True)
class Sight:
    """The canvas, square-on and evenly lit, and what is ink in it."""

    pixels: Raster
    ink: Mask
    ridges: Raster  # how much darker than both its sides a pixel is, from 0 to 1
    shade: Raster  # of the lines
    contrast: float  # of the lines, from 0 to 1
    exact: bool  # a rendering, in which every pixel can be believed

    @property
    def size(self) -> tuple[int, int]:
        return self.ink.shape[1], self.ink.shape[0]

    @property
    def side(self) -> int:
        return max(self.size)

    @property
    def slack(self) -> float:
        """How far apart two measurements of one position may be, in pixels. Hand-ruled lines wander."""
        return 1.0 if self.exact else (0.006 if self.has_gray_lines else 0.004) * self.side

    @property
    def has_gray_lines(self) -> bool:
        """As have the paintings of 1920, where a line can be as light as the cell beside it."""
        return not self.exact and bool(self.shade.max() > 0.3 * WHITE_LEVEL)


def look_at(pixels: Raster, exact: bool) -> Sight:
    side = raster.longer_side(pixels)
    if not exact:
        pixels = cv2.medianBlur(pixels, 3)
    level, chroma = raster.brightest(pixels), raster.chroma(pixels)
    wide_ridges = _ridges(level, WIDEST_LINE * side)
    shade, contrast = _usual_line(pixels, wide_ridges, chroma)
    ridges = _ridges(level, THIN_LINE * side)

    red, _, blue = cv2.split(pixels)
    bluish = cv2.subtract(blue, red) > max(shade[2] - shade[0], 0) + BLUE_TINT
    black = (level < min(shade.max() + 0.15 * WHITE_LEVEL, 0.45 * WHITE_LEVEL)) & ~bluish
    # Ink ends halfway up the slope to whatever lies beside it, be that white or dark blue.
    reach = 3 if exact else 7
    low, high = raster.eroded(level, reach, reach), raster.dilated(level, reach, reach)
    halfway = cv2.addWeighted(low, 0.5, high, 0.5, 0)
    sloping = cv2.subtract(high, low) > 0.12 * WHITE_LEVEL
    ink = np.where(sloping, (level <= halfway) & raster.dilated(black, reach, reach), black)
    if exact:
        ink = black | (ink & (ridges > 0.2) & (chroma < 60)) | (ink & (level > low))
    else:
        tinted = (chroma > 0.4 * level) & (chroma > 0.22 * WHITE_LEVEL)
        sheen = (chroma < 0.15 * WHITE_LEVEL) & ~bluish & ((level < 0.36 * WHITE_LEVEL) | (wide_ridges > 0.55))
        ink = _without_specks(ink | sheen | ((ridges > contrast / 2) & ~tinted), SPECK * side)
    return Sight(pixels, ink, ridges, shade, contrast, exact)


def _ridges(level: Raster, width: float) -> Raster:
    around = cv2.max(raster.closed(level, width, 1), raster.closed(level, 1, width))
    return cv2.divide(cv2.subtract(around, level), cv2.max(around, np.full_like(around, 80)), dtype=cv2.CV_32F)


def _usual_line(pixels: Raster, ridges: Raster, chroma: Raster) -> tuple[Raster, float]:
    """The lines' shade and contrast, from the darker half of what is dark, narrow and of no colour."""
    lined = (ridges[::2, ::2] > 2 * FAINT) & (chroma[::2, ::2] < 0.2 * WHITE_LEVEL)
    if not lined.any():
        return np.zeros(3), 1.0
    contrasts = ridges[::2, ::2][lined]
    contrast = raster.weighted_median(contrasts, contrasts**2)
    return raster.median_color(pixels[::2, ::2][lined][contrasts >= contrast]), contrast


def _without_specks(ink: Mask, size: float) -> Mask:
    for state, largest in ((False, size), (True, 2.5 * size)):
        _, numbers, statistics, _ = cv2.connectedComponentsWithStats((ink == state).view(np.uint8))
        small = statistics[:, cv2.CC_STAT_WIDTH : cv2.CC_STAT_HEIGHT + 1].max(axis=1) < largest
        small[0] = False
        ink = ink ^ small[numbers]
    return ink
