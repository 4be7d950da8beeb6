"""The colour of each pixel of a canvas that is seen square-on and evenly lit."""

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.colors import HUES
from stijl.engine.extraction.raster import Mask, Raster
from stijl.grammar.words import BLACK, BLUE, COLORS, GRAY, RED, WHITE, YELLOW

GROUND, UNSEEN = len(COLORS), len(COLORS) + 1  # the bare canvas, which may be darker than a white line on it
LABELS = UNSEEN + 1
COLORED, DARK, TONED = 0.2, 0.45, 0.045  # of the ground's level: a primary's chroma, black's level, a gray's distance
BLUR = 5  # pixels across an edge

_BY_HUE = np.array([RED, *(color for _, color in HUES)], np.uint8)[
    np.searchsorted([start for start, _ in HUES], 2 * np.arange(256))  # OpenCV halves the degrees
]


def color_map(view: Raster, shown: Mask, exact: bool) -> Raster:
    level, chroma = raster.brightest(view), raster.chroma(view)
    hues = cv2.LUT(cv2.extractChannel(cv2.cvtColor(view, cv2.COLOR_RGB2HSV), 0), _BY_HUE)
    white = np.percentile(level[shown][::7], 90)
    colored = chroma > np.where((hues == BLUE) & (level < 0.6 * white), COLORED / 2, COLORED) * white
    colored &= (level > DARK * white) | (hues != YELLOW)  # a brownish black
    dark = level < DARK * white
    if not exact:  # compression leaves a dark blue its hue only here and there
        blue, black = colored & (hues == BLUE), dark & ~colored
        turned = black & (cv2.blur(2 * blue.astype(np.float32) - black, (2 * BLUR + 1,) * 2) > 0)
        colored[turned], hues[turned] = True, BLUE
    # Paint ends halfway up the slope to the pale beside it.
    depth = cv2.subtract(np.full_like(level, white), cv2.subtract(level, chroma))
    painted = (colored | dark) & (depth > raster.dilated(depth, BLUR, BLUR) // 2)
    tone = _tones(level if exact else cv2.medianBlur(level, BLUR), ~raster.dilated(colored | dark, BLUR, BLUR) & shown)
    pale = [
        raster.opened(~painted & toned, *[3 if exact else BLUR] * 2) for toned in (tone < 1 - TONED, tone > 1 + TONED)
    ]
    labels = np.select(
        [painted & colored, painted, *pale], [hues, *map(np.uint8, (BLACK, GRAY, WHITE))], np.uint8(GROUND)
    )
    return np.where(shown, labels, np.uint8(UNSEEN))


def _tones(level: Raster, pale: Mask) -> Raster:
    """Each pixel's level over that of the ground nearby, which is whatever most of the pale pixels there are."""
    coarse, ground = level[::4, ::4].astype(np.float32), np.float32(np.median(level[pale]) if pale.any() else 255)
    field: Raster = np.full(coarse.shape, ground)
    for reach in (1.5 * TONED, 0.7 * TONED):
        weights = (pale[::4, ::4] & (np.abs(coarse / field - 1) < reach)).astype(np.float32)
        sums, counts = (cv2.GaussianBlur(each, (0, 0), len(coarse) / 30) for each in (weights * coarse, weights))
        field = (sums + 1e-3 * ground) / (counts + 1e-3) + 1e-3
    return np.asarray(level / cv2.resize(field, level.shape[::-1]))


def commonest(labels: Raster) -> Raster:
    """The commonest label of each row."""
    return np.asarray((labels[..., None] == np.arange(LABELS, dtype=np.uint8)).sum(axis=1).argmax(axis=1))
