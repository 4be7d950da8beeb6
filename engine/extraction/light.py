"""Evening out a photograph's light and colour, so that its white is the same white everywhere."""

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.raster import Raster

WHITE_LEVEL = 240  # leaves room above for highlights
COARSE_SIDE = 96
SMOOTH = 0.04  # a larger change from one coarse pixel to the next is paint, not light
STIFFNESS = 0.15  # keeps the light even where few pale cells say otherwise
TERMS = [(i, j) for i in range(4) for j in range(4 - i) if i + j]  # the powers of x and y in a cubic


def evened(pixels: Raster) -> Raster:
    coarse = raster.resized(pixels, COARSE_SIDE)
    logs = np.log(coarse + 4.0)
    level = raster.brightest(coarse)
    pale = (level > 0.45 * np.percentile(level, 97)) & (raster.chroma(coarse) < 0.35 * level)
    if pale.mean() < 0.03:
        return pixels
    light = _fit_light(logs, pale)
    lit = (logs - light)[pale]
    darkest = lit.min(axis=1)  # by which a pale yellow does not pass for white
    white = np.median(lit[darkest >= np.percentile(darkest, 80)], axis=0)
    gain = ((WHITE_LEVEL + 4) * np.exp(-light - white)).astype(np.float32)
    return cv2.multiply(pixels, cv2.resize(gain, pixels.shape[1::-1]), dtype=cv2.CV_8U)


def _fit_light(logs: Raster, pale: Raster) -> Raster:
    """A smooth field, fitted to the slopes within pale cells. Fitted to their levels, it would whiten gray ones."""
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
    design = np.concatenate(rows)
    weights = np.linalg.solve(design.T @ design + STIFFNESS * np.eye(len(TERMS)), design.T @ np.concatenate(slopes))
    light = terms @ weights
    return np.asarray(light.clip(light[pale].min(axis=0), light[pale].max(axis=0)))
