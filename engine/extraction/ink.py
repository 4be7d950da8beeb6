"""Telling ink, the black of lines and of black cells, from paint in a photograph.

Glare lightens ink and shadow darkens paint, but under either a line stays darker or duller than both its sides.
"""

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import THIN_LINE, WIDEST_LINE, Mask, Raster, upright
from stijl.engine.extraction.sight import Sight
from stijl.grammar.words import HORIZONTAL, VERTICAL

BLUE_TINT = 18  # levels by which the darkest blue is bluer than black, in JPEG's blurred colour
SPECK = 0.012  # of the longer side: dust, sheen, and the letters of a signature
WANDER = 0.004  # of the longer side: how far a hand-ruled line strays
FAINT = 20  # levels: the least by which a line is darker than its sides
GRAY_LINES = 105  # lines of a greater lightness are gray
MOTTLING = 45  # levels: how much lighter than black the patches of a black cell may be


def look_at_photograph(pixels: Raster, missing: Mask) -> Sight:
    side, pixels = raster.longer_side(pixels), cv2.medianBlur(pixels, 3)
    lightness, tint = lightness_of(pixels, ~missing)
    lightness[missing] = WHITE_LEVEL
    black = black_of(lightness[::3, ::3])
    lightness = np.maximum(lightness, black)
    lines, cores = _lines(lightness, pixels)
    levels = lightness[::2, ::2][cores]
    is_pale = is_dull(pixels[::8, ::8]) & (lightness[::8, ::8] > 0.7 * WHITE_LEVEL)
    # The works with gray lines are full of colour. Where most is white, the lines are only blurred or veiled.
    if is_gray := bool(len(levels) and np.percentile(levels, 60) > GRAY_LINES and is_pale.mean() < 0.7):
        lightness = np.maximum(cv2.subtract(lightness, _dullness(pixels)), black)
        lines, _ = _lines(lightness, pixels)
    ink = (
        _without_specks(
            lines | _black(lightness, black if is_gray else _veiled(black, lightness, lines), tint), SPECK * side
        )
        & ~missing
    )
    usual = float(np.percentile(levels, 50 if is_gray else 35)) if len(levels) else black
    shade = raster.median_color(pixels[::2, ::2][cores][levels <= usual]) if len(levels) else np.zeros(3)
    return Sight(
        pixels, ink, missing, shade, WANDER * side * (1 + is_gray / 2), False, lightness, black, usual, is_gray
    )


def _lines(lightness: Raster, pixels: Raster) -> tuple[Mask, Mask]:
    """And their darkest parts, at every other pixel."""
    lines = ridges(lightness, pixels, VERTICAL) | ridges(lightness, pixels, HORIZONTAL)
    return lines, (lines & (lightness <= raster.eroded(lightness, 5, 5) + 8))[::2, ::2]


def _dullness(pixels: Raster) -> Raster:
    """How much less colour a thin band has than both its sides."""
    chroma, width = raster.chroma(pixels), THIN_LINE * raster.longer_side(pixels)
    return cv2.subtract(cv2.max(raster.closed(chroma, width, 1), raster.closed(chroma, 1, width)), chroma) // 4 * 3


def lightness_of(pixels: Raster, seen: Mask) -> tuple[Raster, Raster]:
    """A level in which colour counts as light, so that dark blue stands out from black; and how blue each pixel is."""
    level, (red, _, blue) = raster.brightest(pixels), cv2.split(pixels)
    tint, levels = cv2.subtract(blue, red), np.where(seen, level, 255)[::3, ::3]
    tint_of_ink = min(np.median(tint[::3, ::3][levels <= np.percentile(levels, 1)]), BLUE_TINT)
    tint -= np.minimum(tint, int(tint_of_ink) + 4)
    return np.minimum(cv2.add(cv2.add(level, raster.chroma(pixels) // 2), tint), WHITE_LEVEL), tint


def black_of(lightness: Raster) -> int:
    """The lightness up to which all is black alike."""
    darkest = min(float(np.percentile(lightness, 0.5)), WHITE_LEVEL / 2)
    return round(darkest + 0.22 * (WHITE_LEVEL - darkest))


def is_dull(pixels: Raster) -> Mask:
    """Whether this could be ink, with some of its neighbours' colour bled into it."""
    level, chroma = raster.brightest(pixels), raster.chroma(pixels)
    return np.asarray((chroma < level // 3) | (chroma < 0.2 * WHITE_LEVEL))


def ridges(lightness: Raster, pixels: Raster, axis: int, dimmest: float = 0.5) -> Mask:
    """What lies between a fall in lightness and a rise soon after, for some way along. Its sides are not too dim."""
    side = raster.longer_side(lightness)
    smooth = cv2.blur(upright(lightness, axis), (1, 5))
    slopes = cv2.filter2D(smooth, cv2.CV_16S, np.array([[-1, -1, 1, 1]]))
    steepness = np.abs(slopes)
    is_face = (steepness == raster.dilated(steepness, 3, 1)) & (steepness > 0.8 * FAINT)
    around = raster.dilated(smooth, 7, 1)
    is_face &= (around > dimmest * WHITE_LEVEL) & (
        4 * steepness > raster.dilated(steepness, 19, 1)
    )  # no halo, no grain
    faces = np.flatnonzero(is_face)
    rises, rows = slopes.ravel()[faces] > 0, faces // smooth.shape[1]
    paired = ~rises[:-1] & rises[1:] & (np.diff(faces) < WIDEST_LINE * side) & (np.diff(rows) == 0)
    lows, highs = faces[:-1][paired], faces[1:][paired]
    middles, sides = (lows + highs) // 2, around.ravel()[np.array([lows, highs])].astype(int)
    places = np.divmod(middles, smooth.shape[1])
    depths = sides.min(axis=0) - smooth.ravel()[middles]
    kept = (depths > FAINT) & (sides.max(axis=0) > 1.4 * dimmest * WHITE_LEVEL)
    if kept.any():
        is_stained = (highs - lows < THIN_LINE * side) & (depths > 2 * FAINT)  # JPEG blurs colour over a thin line
        kept &= is_stained | is_dull(pixels[places if axis == VERTICAL else places[::-1]][None])[0]
    turns = np.zeros(smooth.size, np.int8)
    turns[lows[kept]], turns[highs[kept]] = 1, -1
    between = np.cumsum(turns, dtype=np.int8).reshape(smooth.shape) > 0
    return upright(raster.opened(between, 1, SPECK * side), axis)


def _veiled(black: int, lightness: Raster, lines: Mask) -> Raster:
    """The lightness of black at each place. Under glare, it is that of the darkest line near."""
    reach = 2 * WIDEST_LINE * raster.longer_side(lines)
    wide = raster.opened(lines, 5, 5)  # unlike a crack
    darkest = raster.eroded(np.where(wide, cv2.blur(lightness, (3, 3)), 255)[::4, ::4], reach / 4, reach / 4)
    veil = np.where((darkest > black) & (darkest < 0.6 * WHITE_LEVEL), darkest + FAINT, black).astype(np.uint8)
    return cv2.resize(veil, lightness.shape[::-1])


def _black(lightness: Raster, black: int | Raster, tint: Raster) -> Mask:
    """Black ends halfway up the slope to whatever lies beside it, be that white or dark blue."""
    core = raster.opened((lightness <= black) & (tint < 2 * BLUE_TINT), 3, 3)
    halfway = lightness <= raster.dilated(lightness, 7, 7) // 2 + black // 4
    reach = WIDEST_LINE * raster.longer_side(lightness)
    mottled = raster.closed(core, reach, reach) & (lightness < black + MOTTLING) & (tint < BLUE_TINT / 2)
    ink = core | (raster.dilated(core, 5, 5) & halfway) | raster.opened(mottled, 5, 5)
    return np.asarray(ink | _glaring_black(lightness, ink, tint))


def _glaring_black(lightness: Raster, ink: Mask, tint: Raster) -> Mask:
    """Grays into which a black cell fades with no edge between."""
    width = THIN_LINE * raster.longer_side(lightness)
    if not raster.eroded(ink, 2 * width, 2 * width).any():
        return ink
    smooth = cv2.blur(raster.opened(lightness, width / 2, width / 2), (5, 5))
    is_even = cv2.subtract(raster.dilated(smooth, 5, 5), raster.eroded(smooth, 5, 5)) < FAINT
    dim = (smooth < 0.8 * WHITE_LEVEL) & (cv2.blur(tint, (5, 5)) < BLUE_TINT / 2)
    count, numbers = cv2.connectedComponents(raster.opened(is_even & dim, width, width).view(np.uint8))
    inked, areas = (np.bincount(numbers[::3, ::3].ravel(), weights, count) for weights in (ink[::3, ::3].ravel(), None))
    is_black = (inked > 0.15 * areas) & (inked < 0.97 * areas) & (np.arange(count) > 0)
    return np.asarray(
        raster.dilated(is_black[numbers.astype(int)], 11, 11) & dim & (lightness < smooth.astype(int) + MOTTLING)
    )


def _without_specks(ink: Mask, size: float) -> Mask:
    """With small holes filled, and small marks on their own wiped off."""
    for state, largest in ((False, size), (True, 2 * size)):
        _, numbers, statistics, _ = cv2.connectedComponentsWithStats((ink == state).view(np.uint8))
        small = statistics[:, cv2.CC_STAT_WIDTH : cv2.CC_STAT_HEIGHT + 1].max(axis=1) < largest
        small[0] = False
        if small.any():
            ink = ink ^ small.take(numbers)
    return ink
