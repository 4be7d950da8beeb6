"""Evening out a photograph's light and colour, so that its white is the same white everywhere."""

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.raster import Mask, Raster

WHITE_LEVEL = 240  # leaves room above for highlights
COARSE_SIDE = 96
SMOOTH = 0.04  # a larger change from one coarse pixel to the next is paint, not light
LIKE_WHITE = 0.07  # a cell that is this near to white is white
TERMS = [(i, j) for i in range(4) for j in range(4 - i) if i + j]  # the powers of x and y in a cubic


def evened(pixels: Raster, missing: Mask | None = None) -> Raster:
    """The light is measured only where the canvas is not missing."""
    coarse = raster.resized(pixels, COARSE_SIDE)
    logs = np.log(coarse + 4.0)
    level = raster.brightest(coarse)
    seen = np.ones(level.shape, bool) if missing is None else raster.resized(missing * np.uint8(255), COARSE_SIDE) == 0
    if not seen.any():
        return pixels
    pale = seen & (level > 0.45 * np.percentile(level[seen], 97)) & (raster.chroma(coarse) < 0.35 * level)
    if pale.sum() < 0.03 * seen.sum():
        return pixels
    light = _fit_light(logs, pale)
    gain = ((WHITE_LEVEL + 4) * np.exp(-light - _white_of(logs - light, pale))).astype(np.float32)
    return cv2.multiply(pixels, cv2.resize(gain, pixels.shape[1::-1]), dtype=cv2.CV_8U)


def _white_of(logs: Raster, pale: Mask) -> Raster:
    darkest = logs[pale].min(axis=1)  # by which a pale yellow does not pass for white
    return np.asarray(np.median(logs[pale][darkest >= np.percentile(darkest, 80)], axis=0))


def _fit_light(logs: Raster, pale: Mask) -> Raster:
    """A smooth field. Fitted to the levels of all pale cells it would whiten the gray ones.

    So it is first fitted to the slopes within cells, and then to the levels of the cells that are white by it.
    """
    y, x = np.meshgrid(*(np.linspace(-1, 1, count) for count in pale.shape), indexing="ij")
    terms = np.stack([x**i * y**j for i, j in TERMS], axis=2)
    inner = raster.eroded(pale, 3, 3)
    rows, slopes = [], []
    for axis in (0, 1):
        steps = np.diff(logs, axis=axis)
        smooth = (np.abs(steps).max(axis=2) < SMOOTH) & ~np.diff(inner, axis=axis) & np.delete(inner, 0, axis=axis)
        smooth = raster.eroded(smooth, 3, 3)
        rows.append(np.diff(terms, axis=axis)[smooth])
        slopes.append(steps[smooth])
    light = terms @ _least_squares(np.concatenate(rows), np.concatenate(slopes), stiffness=0.15)

    def is_white(logs: Raster) -> Mask:
        return np.asarray(inner & (np.abs(logs - _white_of(logs, pale)).max(axis=2) < LIKE_WHITE))

    white = is_white(logs - light) | is_white(logs)
    if not white.any():
        return np.zeros(logs.shape)
    for _ in range(2):
        design, levels = (part[white] - part[white].mean(axis=0) for part in (terms, logs))
        light = terms @ _least_squares(design, levels, stiffness=8)
        light = light.clip(light[white].min(axis=0), light[white].max(axis=0))
        white |= is_white(logs - light)
    return np.asarray(light)


def _least_squares(design: Raster, values: Raster, stiffness: float) -> Raster:
    """`stiffness` keeps the light even where little says otherwise."""
    return np.linalg.solve(design.T @ design + stiffness * np.eye(len(TERMS)), design.T @ values)
