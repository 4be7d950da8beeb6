"""Tilt and perspective, from the picture's straight edges, and the canvas seen square-on."""

from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction.raster import Raster, longer_side, resized
from stijl.grammar.geometry import Floats

SEARCH_SIDE = 560
STRAY = 0.02  # an edge whose slope is this far from its family's belongs to something else
USUAL_FOCAL_LENGTH = 0.8  # of the picture's longer side: a phone's main camera
CROP_TILT = 0.03  # up to this slope, a picture's sides may be those of the canvas


class Edges(NamedTuple):
    """Straight edges, measured from the middle of the picture in units of its longer side."""

    middles: Floats
    spans: Floats  # from one end to the other
    contrasts: Floats  # from 0 to 1

    @property
    def lengths(self) -> Floats:
        return np.asarray(np.hypot(*self.spans.T))

    def mapped(self, homography: Floats) -> "Edges":
        starts, ends = (project(homography, self.middles + sign * self.spans / 2) for sign in (-1, 1))
        return Edges((starts + ends) / 2, ends - starts, self.contrasts)


def project(homography: Raster, points: Floats) -> Floats:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[:, :2] / mapped[:, 2:])


def rectangle(left: float, top: float, right: float, bottom: float) -> Floats:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


def homography_between(source: Floats, target: Floats) -> Floats:
    return np.asarray(cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32)), float)


def to_pixels(pixels: Raster) -> Floats:
    """From the units of `Edges` to those of the picture."""
    side, (height, width) = longer_side(pixels), pixels.shape[:2]
    return np.array([[side, 0, width / 2], [0, side, height / 2], [0, 0, 1]])


def straight_edges(pixels: Raster) -> Edges:
    small = cv2.cvtColor(resized(pixels, SEARCH_SIDE), cv2.COLOR_RGB2GRAY)
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD).detect(small)[0]
    ends = np.zeros((0, 2, 2)) if found is None else found.reshape(-1, 2, 2).astype(float)
    middles, spans = ends.mean(axis=1), ends[:, 1] - ends[:, 0]
    normals = spans[:, ::-1] * (2, -2) / np.hypot(*spans.T)[:, None]
    size = np.array(small.shape[::-1])
    (x0, y0), (x1, y1) = (np.rint(middles + side).clip(0, size - 1).astype(int).T for side in (normals, -normals))
    contrasts = np.abs(small[y0, x0].astype(float) - small[y1, x1]) / max(np.percentile(small[::4, ::4], 95), 1)
    return Edges((middles + 0.5 - size / 2) / SEARCH_SIDE, spans / SEARCH_SIDE, contrasts.clip(0, 1))


def find_perspective(edges: Edges) -> Floats:
    """The homography from a view in which most edges are upright or level to the picture, in the units of `Edges`."""
    weights = edges.lengths**2 * edges.contrasts
    turn = np.angle(weights @ np.exp(4j * np.arctan2(edges.spans[:, 1], edges.spans[:, 0]))) / 4
    turning = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0], [0, 0, 1]])
    turned = edges.mapped(turning.T)
    lean, spread = _fit_family(turned.middles, turned.spans, weights)
    rise, fan = _fit_family(turned.middles[:, ::-1], turned.spans[:, ::-1], weights)
    return np.asarray(turning @ np.array([[1, lean, 0], [rise, 1, 0], [-fan, -spread, 1]]))


def _fit_family(middles: Floats, spans: Floats, weights: Floats) -> tuple[float, float]:
    """Near-vertical edges through one vanishing point have slopes that are linear in where they cross the middle."""
    steep = np.abs(spans[:, 0]) < 0.6 * np.abs(spans[:, 1])
    if not weights[steep].sum():
        return 0.0, 0.0
    slopes, weights = spans[steep, 0] / spans[steep, 1], weights[steep] / weights[steep].sum()
    terms = np.column_stack([np.ones(len(slopes)), middles[steep, 0] - slopes * middles[steep, 1]])
    # Edges that lie close together say nothing of convergence: then there is taken to be none.
    prior, fit = np.diag([1e-9, 3e-4]), np.zeros(2)
    # The camera is aimed at the painting, so the middle of the picture has the first word.
    central = np.exp(-((middles[steep] / 0.3) ** 2).sum(axis=1))
    for stray in STRAY * np.array([16, 8, 4, 2, 1, 1, 0.5, 0.5]):
        trusted = (
            terms.T * weights * (central if stray > STRAY else 1) / (1 + ((slopes - terms @ fit) / stray) ** 2) ** 2
        )
        fit = np.linalg.solve(trusted @ terms + prior * trusted[0].sum(), trusted @ slopes)
    return float(fit[0]), float(fit[1])


def whole_view(pixels: Raster, perspective: Floats) -> Floats:
    """The corners, in pixels, of what is a rectangle once the perspective is undone, and takes in the picture."""
    outline = rectangle(0, 0, pixels.shape[1], pixels.shape[0])
    homography = to_pixels(pixels) @ perspective
    seen = project(np.linalg.inv(homography), outline)
    sides = np.abs(np.roll(seen, -1, axis=0) - seen)
    tilt = (sides.min(axis=1) / sides.max(axis=1)).max()
    if tilt * longer_side(pixels) < 1.5:
        return outline
    if tilt < CROP_TILT:
        seen = (seen + np.roll(seen, -1, axis=0)) / 2
    return project(homography, rectangle(*seen.min(axis=0).clip(-0.8, 0), *seen.max(axis=0).clip(0, 0.8)))


def true_size(corners: Floats, pixels: Raster) -> Floats:
    """The width and height in pixels of the rectangle that has these corners, as a camera square-on would see it."""
    middle_based = project(np.linalg.inv(to_pixels(pixels)), corners)
    across, down, _ = homography_between(rectangle(-0.5, -0.5, 0.5, 0.5), middle_based).T
    # The sides are at right angles in space, which gives the focal length if both pairs converge.
    depths, trust = across[2] * down[2], 1e-5
    squared = (trust * USUAL_FOCAL_LENGTH**2 - depths * (across[:2] @ down[:2])) / (trust + depths**2)
    scale = np.array([1, 1, np.sqrt(np.clip(squared, 0.3, 9))])
    return np.asarray(np.linalg.norm(np.array([across, down]) * scale, axis=1) * longer_side(pixels))


def square_on(pixels: Raster, corners: Floats, size: Floats) -> Raster:
    """What lies within the corners, as a picture of this size."""
    width, height = np.rint(size).clip(2).astype(int).tolist()
    # Interpolation alone would skip pixels, and with them thin lines.
    if (excess := np.hypot(*(corners[2] - corners[0])) / np.hypot(width, height)) > 1.5:
        small = resized(pixels, longer_side(pixels) / int(excess + 0.5))
        pixels, corners = small, corners * np.divide(small.shape[1::-1], pixels.shape[1::-1])
    homography = homography_between(rectangle(0, 0, width, height) - 0.5, corners - 0.5)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(pixels, homography, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
