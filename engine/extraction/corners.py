"""Where in a picture the canvas's corners are."""

from collections.abc import Iterator

import cv2
import numpy as np

from stijl.engine.extraction import perspective, raster
from stijl.engine.extraction.canvas import find_canvas
from stijl.engine.extraction.raster import WIDEST_LINE, Raster
from stijl.grammar.geometry import Floats

SEARCH_SIDE = 700  # pixels on the longer side


def likely_corners(pixels: Raster, edges: perspective.Edges) -> Iterator[Floats]:
    """Clockwise from the top left, in pixels. The second guess is for a backdrop so busy that it misleads the first."""
    yield _canvas_within(pixels, perspective.whole_view(pixels, perspective.find_perspective(edges)))
    if (patch := _light_patch(pixels)) is not None:
        to_pixels = perspective.to_pixels(pixels)
        places = perspective.project(to_pixels, edges.middles).tolist()
        within = [cv2.pointPolygonTest(patch.astype(np.float32), place, True) > -0.01 * len(pixels) for place in places]
        homography = to_pixels @ perspective.find_perspective(edges._replace(contrasts=edges.contrasts * within))
        seen = perspective.project(np.linalg.inv(homography), patch)
        yield _canvas_within(
            pixels,
            perspective.project(homography, perspective.rectangle(*seen.min(axis=0) - 0.01, *seen.max(axis=0) + 0.01)),
        )


def _canvas_within(pixels: Raster, outline: Floats) -> Floats:
    size = perspective.true_size(outline, pixels)
    view = perspective.square_on(pixels, outline, size * SEARCH_SIDE / size.max())
    to_picture = perspective.homography_between(perspective.rectangle(0, 0, *view.shape[1::-1]), outline)
    return perspective.project(to_picture, perspective.rectangle(*find_canvas(view)))


def _light_patch(pixels: Raster) -> Floats | None:
    """The corners of the largest patch of white and bright paint, if it has four and stands clear of the border."""
    small = cv2.medianBlur(raster.resized(pixels, SEARCH_SIDE), 5)
    level, chroma = raster.brightest(small), raster.chroma(small)
    white = np.percentile(raster.middle_of(level), 90)
    light = (level > 0.7 * white) | ((level > 0.5 * white) & (chroma > 0.7 * level))
    widest = WIDEST_LINE * SEARCH_SIDE / 2
    numbers, _ = raster.components(
        raster.opened(raster.closed(raster.opened(light, 9, 9), widest, widest), 2 * widest, 2 * widest)
    )
    counts = np.bincount(raster.middle_of(numbers).ravel() + 1)[1:]
    if not counts.any():
        return None
    patch = numbers == counts.argmax()
    hull = cv2.convexHull(cv2.findNonZero(patch.view(np.uint8)))
    if len(hull) < 4 or patch[[0, -1]].any() or patch[:, [0, -1]].any() or patch.mean() < 0.05:
        return None
    if np.count_nonzero(raster.middle_of(light & ~patch)) > 0.2 * np.count_nonzero(raster.middle_of(patch)):
        return None  # it is only part of the painting
    corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
    if len(corners) != 4 or cv2.contourArea(hull) < 0.88 * cv2.contourArea(corners):
        return None
    return np.asarray((corners + 0.5) * raster.longer_side(pixels) / SEARCH_SIDE, float)
