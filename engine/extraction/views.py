"""Part of a photograph seen square-on, with the bend of a lens or of curled paper taken out."""

from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import perspective, raster
from stijl.engine.extraction.raster import Box, Mask, Raster, upright
from stijl.grammar.geometry import Floats
from stijl.grammar.words import HORIZONTAL, VERTICAL

READING_SIDE = 800  # pixels on the longer side of a photograph's canvas
STIFFNESS = np.array([0.02, 0.02, 1, 0.1, 0.2, 2, 2])  # of each term of a bend, for where no edge says otherwise
CONVERGENCE = 1  # the term by which lines fan out
MESH = 33  # points on each side of a view, between which a bend is interpolated


class View(NamedTuple):
    pixels: Raster
    outside: Mask  # beyond the photograph's border
    box: Box  # what the view was made round
    homography: Floats  # to the photograph, once bent
    bend: Floats  # [axis, term], in pixels

    def bent(self, points: Floats) -> Floats:
        places = _within(self.box, points)
        shifts = _terms(*places.T) @ self.bend[VERTICAL], _terms(*places.T[::-1]) @ self.bend[HORIZONTAL]
        return np.asarray(points + np.column_stack(shifts))

    def corners_of(self, box: Box) -> Floats:
        return perspective.project(self.homography, self.bent(perspective.rectangle(*box)))


def flat_view(pixels: Raster, corners: Floats, side: float, margin: float = 0) -> View:
    """What lies within the corners is `side` pixels on its longer side, with a margin of that share round it."""
    size = perspective.true_size(corners, pixels)
    (width, height), rim = np.rint(size * side / size.max()).clip(2).astype(int).tolist(), round(margin * side)
    box = Box(rim, rim, rim + width, rim + height)
    homography = perspective.homography_between(perspective.rectangle(*box), corners)
    blank = np.zeros((height + 2 * rim, width + 2 * rim), bool)
    return _sampled(pixels, View(blank, blank, box, homography, np.zeros((2, len(STIFFNESS)))))


def straight_view(pixels: Raster, corners: Floats, side: float, margin: float = 0) -> View:
    """Lines that converge by much are a matter of perspective, so then the corners move first."""
    for _ in range(2):
        view = flat_view(pixels, corners, side, margin)
        level, unseen = raster.brightest(view.pixels), raster.dilated(view.outside, 7, 7)
        bends = [
            _bend_of(upright(level, axis), upright(unseen, axis), view.box, axis) for axis in (VERTICAL, HORIZONTAL)
        ]
        view = view._replace(bend=np.array(bends))
        if np.abs(view.bend[:, CONVERGENCE]).max() < 0.003 * side:
            break
        corners = view.corners_of(view.box)
    return _sampled(pixels, view)


def _sampled(pixels: Raster, view: View) -> View:
    height, width = view.outside.shape
    scale, corners = np.ones(2), view.corners_of(view.box)
    # Interpolation alone would skip pixels, and with them thin lines.
    if (excess := np.hypot(*(corners[2] - corners[0])) / np.hypot(*np.subtract(view.box[2:], view.box[:2]))) > 1.5:
        factor = int(excess + 0.5)
        pixels, scale = (
            cv2.resize(pixels, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA),
            scale / factor,
        )
    mesh = np.stack(np.meshgrid(np.linspace(0, width, MESH), np.linspace(0, height, MESH)), axis=2)
    places = perspective.project(view.homography, view.bent(mesh.reshape(-1, 2))) * scale - 0.5
    steps = (MESH - 1) / width, (MESH - 1) / height
    places = places.reshape(mesh.shape).astype(np.float32)
    for step, count in zip(steps, (width, height), strict=True):
        at = (np.arange(count, dtype=np.float32) + 0.5) * np.float32(step)
        shares = (1 - np.abs(at[:, None] - np.arange(MESH, dtype=np.float32))).clip(0)
        places = np.tensordot(shares, places, axes=(1, 1))
    seen = cv2.remap(pixels, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    inside = cv2.inRange(places, np.array([-1.5, -1.5]), np.add(pixels.shape[1::-1], 0.5))
    return view._replace(pixels=seen, outside=inside == 0)


def _within(box: Box, points: Floats) -> Floats:
    """From -1 to 1 across the box. Far beyond it, a bend goes no further."""
    return np.asarray(((points - box[:2]) / np.subtract(box[2:], box[:2]) * 2 - 1).clip(-1.3, 1.3))


def _terms(across: Floats, along: Floats) -> Floats:
    """The ways in which lines lean and bow. None moves both ends of a line to the same side."""
    bow = along * along - 1
    leans = along, along * across, along * across * across
    return np.stack([*leans, bow, bow * across, bow * across * across, bow * along], axis=1)


def _bend_of(level: Raster, unseen: Mask, box: Box, axis: int) -> Floats:
    """The bend that leaves the long, nearly upright edges straightest. Edges that stay crooked count for little."""
    smooth = cv2.blur(level, (3, 3))[::2]
    slopes = cv2.Sobel(smooth, cv2.CV_16S, 1, 0, ksize=1)
    steepness = np.abs(slopes)
    on_edge = (steepness == raster.dilated(steepness, 5, 1)) & (steepness > 20) & ~unseen[::2]
    on_edge &= steepness > np.abs(cv2.Sobel(smooth, cv2.CV_16S, 0, 1, ksize=1))
    on_edge[:, [0, -1]] = False
    rows, columns = np.nonzero(on_edge)
    rising, falling = (cv2.connectedComponents((on_edge & side).view(np.uint8))[1] for side in (slopes > 0, slopes < 0))
    edges = 2 * rising[rows, columns] + (2 * falling[rows, columns] + 1) * (slopes[rows, columns] < 0)
    before, at, after = (steepness[rows, columns + step].astype(float) for step in (-1, 0, 1))
    points = np.column_stack([columns + 0.5 + (after - before) / (4 * at - 2 * (before + after)).clip(1), 2 * rows])
    places = _within(box if axis == VERTICAL else Box(box.top, box.left, box.bottom, box.right), points)
    kept = (np.abs(places) < 1.05).all(axis=1) & (np.bincount(edges)[edges] >= 8)
    if not kept.any():
        return np.zeros(len(STIFFNESS))
    _, edges, counts = np.unique(edges[kept], return_inverse=True, return_counts=True)
    table = np.column_stack([points[kept, 0], _terms(*places[kept].T)])
    table -= np.column_stack([np.bincount(edges, column) / counts for column in table.T])[edges]
    offsets, terms, bend = table[:, 0], table[:, 1:], np.zeros(len(STIFFNESS))
    for stray in (4, 2, 1, 0.5, 0.5):
        crookedness = np.bincount(edges, (offsets - terms @ bend) ** 2) / counts
        trusted = terms.T / (1 + crookedness[edges] / stray**2) ** 2
        bend = np.linalg.solve(trusted @ terms + np.diag(STIFFNESS), trusted @ offsets)
    return bend
