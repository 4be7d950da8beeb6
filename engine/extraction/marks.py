"""The straight features of a picture that is seen square-on, by which its canvas is found."""

from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.ink import SPECK, black_of, lightness_of, ridges
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import THIN_LINE, WIDEST_LINE, Mask, Raster, upright
from stijl.grammar.words import HORIZONTAL, VERTICAL

BLUR = 4  # pixels: the thickness of a blurred edge
STRONG = 0.17 * WHITE_LEVEL  # a step that paint makes, and the moulding of a white frame does not
SLIGHT = 0.014 * WHITE_LEVEL  # one that shows the canvas edge, if it runs all along a side


class Layers(NamedTuple):
    """A picture that is turned so that its rows lie along one side of the canvas, and follow each other outward."""

    pixels: Raster
    lightness: Raster
    outside: Mask
    lines: Mask  # these and the edges run outward
    edges: Mask
    faint_edges: Mask
    bars: Mask  # lines along the side


class Marks(NamedTuple):
    sides: tuple[Layers, ...]  # left, top, right, bottom
    lines: Mask
    line_width: float
    line_lightness: float


def find_marks(pixels: Raster, outside: Mask) -> Marks:
    lightness, _ = lightness_of(pixels, ~outside)
    seen = ~raster.dilated(outside, 5, 5)
    lines, width, usual = _find_lines(pixels, lightness, seen)

    def turned(axis: int) -> Layers:
        plain = [upright(layer, axis) for layer in (pixels, lightness, outside, lines[axis])]
        edges = _find_edges(plain[0], upright(seen, axis))
        return Layers._make([*plain, *edges, upright(lines[1 - axis], axis)])

    right, bottom = turned(HORIZONTAL), turned(VERTICAL)
    left, top = (Layers(*(layer[::-1] for layer in layers)) for layers in (right, bottom))
    return Marks((left, top, right, bottom), lines[VERTICAL] | lines[HORIZONTAL], width, usual)


def _find_lines(pixels: Raster, lightness: Raster, seen: Mask) -> tuple[list[Mask], float, float]:
    """Bands like those in the middle, and unlike mouldings and cracks; and their usual width and lightness."""
    side, floored = raster.longer_side(pixels), np.maximum(lightness, black_of(raster.middle_of(lightness)))
    masks = [ridges(floored, pixels, axis, dimmest=0.4) & seen for axis in (VERTICAL, HORIZONTAL)]
    levels = np.concatenate([raster.middle_of(lightness)[raster.middle_of(mask)] for mask in masks])
    usual = float(np.percentile(levels, 35)) if len(levels) else 0
    dark, colored = lightness < 0.45 * usual + 0.55 * WHITE_LEVEL, (raster.chroma(pixels) > 3 * STRONG) & seen
    masks = [upright(mask & dark, axis) | _long_and_thin(upright(colored, axis)) for axis, mask in enumerate(masks)]
    rows = np.concatenate([mask[len(mask) // 5 : -len(mask) // 5 : 4].ravel() for mask in masks])
    width = float(np.percentile([end - start for start, end in raster.runs(rows)] or [0], 35))
    for axis, mask in enumerate(masks):
        long = raster.opened(mask, min(0.4 * width, BLUR), SPECK * side / 2)
        crossings = dark & upright(raster.closed(long, 1, WIDEST_LINE * side), axis)  # which have no lighter sides
        masks[axis] = upright(long, axis) | crossings
    return masks, width, usual


def _long_and_thin(mask: Mask) -> Mask:
    thin = THIN_LINE * raster.longer_side(mask)
    return raster.opened(mask & ~raster.opened(mask, 2 * thin, 1), 3, 3 * thin)


def _find_edges(pixels: Raster, seen: Mask) -> tuple[Mask, Mask]:
    """Upright steps in colour: the strong ones, and all that show once the grain is averaged away."""
    shortest = SPECK * raster.longer_side(pixels)
    strong = raster.steps_across(pixels, 2) > STRONG
    faint = raster.steps_across(cv2.blur(pixels, (1, 7)), 2) > 2 * SLIGHT
    return raster.opened(strong, 2, shortest) & seen, raster.opened(faint, 1, shortest) | ~seen
