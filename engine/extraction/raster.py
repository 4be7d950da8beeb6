"""The few operations on pixels that every step shares."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from stijl.grammar.words import VERTICAL

Raster = NDArray[Any]  # [row, column], and perhaps [channel]
Mask = NDArray[np.bool_]

THIN_LINE = 0.025  # of the longer side: a wider line is black, and not just darker than its neighbours
WIDEST_LINE = 0.075  # of the longer side: the widest of the catalogue is 6.5%


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def of(self, raster: Raster) -> Raster:
        return raster[self.top : self.bottom, self.left : self.right]


def upright(raster: Raster, axis: int) -> Raster:
    """The raster with the lines of this axis running down it, so that one procedure serves both axes."""
    if axis == VERTICAL:
        return raster
    return cv2.transpose(raster.view(np.uint8)).view(bool) if raster.dtype == bool else cv2.transpose(raster)


def longer_side(raster: Raster) -> int:
    return int(max(raster.shape[:2]))


def middle_of(raster: Raster) -> Raster:
    """A sample of the pixels that a frame or a wall is least likely to hold."""
    height, width = raster.shape[:2]
    return raster[height // 6 : height - height // 6 : 4, width // 6 : width - width // 6 : 4]


def resized(raster: Raster, side: float) -> Raster:
    scale = side / longer_side(raster)
    size = max(round(raster.shape[1] * scale), 2), max(round(raster.shape[0] * scale), 2)
    return cv2.resize(raster, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def brightest(pixels: Raster) -> Raster:
    """The highest channel. In it red and yellow are as bright as white, and only black is dark."""
    red, green, blue = cv2.split(pixels)
    return cv2.max(cv2.max(red, green), blue)


def chroma(pixels: Raster) -> Raster:
    red, green, blue = cv2.split(pixels)
    return cv2.subtract(cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue))


def _morphed(raster: Raster, operation: int, width: float, height: float) -> Raster:
    brush = np.ones((int(height) | 1, int(width) | 1), np.uint8)  # an even size would shift the result
    levels = raster.view(np.uint8) if raster.dtype == bool else raster
    return cv2.morphologyEx(levels, operation, brush).view(raster.dtype)


def dilated(raster: Raster, width: float, height: float) -> Raster:
    return _morphed(raster, cv2.MORPH_DILATE, width, height)


def eroded(raster: Raster, width: float, height: float) -> Raster:
    return _morphed(raster, cv2.MORPH_ERODE, width, height)


def opened(raster: Raster, width: float, height: float) -> Raster:
    return _morphed(raster, cv2.MORPH_OPEN, width, height)


def closed(raster: Raster, width: float, height: float) -> Raster:
    across, down = int(width) // 2, int(height) // 2  # without a border, the picture's sides would count as light
    padded = np.pad(raster, ((down, down), (across, across)), "edge")
    return _morphed(padded, cv2.MORPH_CLOSE, width, height)[
        down : down + len(raster), across : across + raster.shape[1]
    ]


def steps_across(pixels: Raster, reach: int) -> Raster:
    """How much the colour differs between `reach` pixels to the left and to the right."""
    padded = cv2.copyMakeBorder(pixels, 0, 0, reach, reach, cv2.BORDER_REPLICATE)
    return brightest(cv2.absdiff(padded[:, : -2 * reach], padded[:, 2 * reach :]))


def changes_across(pixels: Raster) -> Mask:
    """Whether each pixel but the last of a row differs at all from the next."""
    return np.asarray(brightest(cv2.absdiff(pixels[:, :-1], pixels[:, 1:])) > 0)


def components(mask: Mask) -> tuple[Raster, list[Box]]:
    """The number of each pixel's component, from 0 and with -1 off the mask, and the components' boxes."""
    _, numbers, statistics, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return numbers - 1, [Box(x, y, x + width, y + height) for x, y, width, height, _ in statistics[1:].tolist()]


def box_around(mask: Mask) -> Box:
    x, y, width, height = cv2.boundingRect(np.ascontiguousarray(mask).view(np.uint8))
    return Box(x, y, x + width, y + height)


def runs(flags: Mask) -> list[tuple[int, int]]:
    """The start and the end of each stretch of a row that is on."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    turns = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(turns[::2], turns[1::2], strict=True))


def weighted_median(values: Raster, weights: Raster) -> float:
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, totals[-1] / 2)]])


def median_color(samples: Raster) -> Raster:
    """Of rows of colours, from no more of them than it takes."""
    return np.asarray(np.median(samples[:: len(samples) // 2000 + 1], axis=0))
