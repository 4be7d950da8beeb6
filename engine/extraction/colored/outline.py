"""Whether a picture has coloured lines, and where their canvas is: they hang together, and end at its edges."""

import numpy as np

from stijl.engine.extraction import perspective, raster
from stijl.engine.extraction.colored.color_map import COLORED
from stijl.engine.extraction.perspective import Edges, project
from stijl.engine.extraction.raster import WIDEST_LINE, Box, Mask, Raster, upright
from stijl.engine.extraction.views import flat_view
from stijl.grammar.geometry import Floats
from stijl.grammar.words import HORIZONTAL, VERTICAL

GLANCE = 450  # pixels on the longer side
GRAY_DASH = 0.05  # of the longer side: a break in the paint that does not part a line
OVERSHOOT = 4  # pixels: a corner so little outside the picture is on its border
LEAST_PALE = 0.15  # of the middle of a picture: with less, it shows no white canvas
MARGIN = 0.05  # of the canvas: how much the closer look takes in round it


def has_colored_lines(view: Raster, shown: Mask) -> bool:
    """Whether a narrow band of colour, with pale on both sides, runs far across the canvas and well inside it."""
    small, seen = raster.resized(view, GLANCE), raster.resized(shown.view(np.uint8), GLANCE) > 0
    for axis, bands in enumerate(_paint_and_bands(small, seen)[1]):
        shares = raster.dilated(bands, 3, 1).sum(axis=0) / upright(seen, axis).sum(axis=0).clip(GLANCE / 8)
        if (shares[len(shares) // 14 : -len(shares) // 14] > 0.33).any():
            return True
    return False


def colored_canvas(pixels: Raster, edges: Edges) -> Floats | None:
    """The corners of a photograph's canvas, clockwise from the top left, or None if it has no coloured lines."""
    corners = _round_lines(pixels, perspective.whole_view(pixels, perspective.find_perspective(edges)), GLANCE)
    if corners is None:
        return None
    # The walls, and what stands before them, have no more say in the perspective.
    to_square = perspective.homography_between(corners, perspective.rectangle(-1, -1, 1, 1))
    within = (np.abs(edges.mapped(to_square @ perspective.to_pixels(pixels)).middles) < 1).all(axis=1)
    frame = perspective.find_perspective(edges._replace(contrasts=edges.contrasts * within))
    seen = project(np.linalg.inv(perspective.to_pixels(pixels) @ frame), corners)
    low, high = seen.min(axis=0) - MARGIN * np.ptp(seen, axis=0), seen.max(axis=0) + MARGIN * np.ptp(seen, axis=0)
    return _round_lines(
        pixels, project(perspective.to_pixels(pixels) @ frame, perspective.rectangle(*low, *high)), 2 * GLANCE
    )


def _paint_and_bands(view: Raster, seen: Mask) -> tuple[Mask, list[Mask]]:
    """What is coloured or dark and has pale on both sides, and for each axis the bands of colour, turned upright."""
    side, level, chroma = raster.longer_side(view), raster.brightest(view), raster.chroma(view)
    white = np.percentile(raster.middle_of(level), 90)
    dull = (chroma < COLORED * white) & seen
    colored, pale, dark = (
        (chroma > 1.5 * COLORED * white) & seen,
        dull & (level > 0.6 * white),
        dull & (level < 0.4 * white),
    )
    pale &= raster.middle_of(raster.opened(pale, 3, 3)).mean() > LEAST_PALE
    narrow, bands = np.zeros_like(seen), []
    for axis in (VERTICAL, HORIZONTAL):
        beside_ink = raster.dilated(raster.opened(upright(dark, axis), 3, side / 50), side / 70, 1)
        between = raster.closed(upright(pale, axis), WIDEST_LINE * side, 1)
        bands.append(between & upright(colored, axis) & ~beside_ink)
        narrow |= upright(between, axis) & (colored | dark)
    return narrow, bands


def _round_lines(pixels: Raster, corners: Floats, side: int) -> Floats | None:
    view = flat_view(pixels, corners, side)
    paint, bands = _paint_and_bands(view.pixels, ~view.outside)
    if max(each.sum(axis=0).max() for each in bands) < 0.06 * side:
        return None
    of_lines = bands[VERTICAL] | bands[HORIZONTAL].T
    paint, box = raster.opened(paint, 3, 3), view.box
    for _ in range(3):  # once more for each frame that the lines touch
        own, reach = box.of(paint), GRAY_DASH * side
        numbers, boxes = raster.components(raster.closed(own, 1, reach) | raster.closed(own, reach, 1))
        if not (counts := np.bincount(numbers[box.of(of_lines)] + 1)[1:]).any():
            return None
        box = Box(*np.add(boxes[counts.argmax()], box[:2] * 2).tolist())
        if (inner := _within_frame(box, paint)) == box:
            break
        box = inner
    is_canvas = min(box.right - box.left, box.bottom - box.top) > side / 10
    if not (is_canvas and has_colored_lines(box.of(view.pixels), ~box.of(view.outside))):
        return None
    corners = view.corners_of(box)
    within = corners.clip(0, pixels.shape[1::-1])
    return np.where(np.abs(within - corners) < OVERSHOOT, within, corners)


def _within_frame(box: Box, paint: Mask) -> Box:
    """Inside any ring of paint that runs all round a box."""
    own, depths = box.of(paint), []
    for shares in (own.mean(axis=0), own.mean(axis=1), own.mean(axis=0)[::-1], own.mean(axis=1)[::-1]):
        solid = raster.runs(shares[: len(shares) // 6] > 0.8)
        depths.append(solid[0][1] + 1 if solid and solid[0][0] < len(shares) / 100 + 1 else 0)
    return Box(*(box + np.multiply(depths, (1, 1, -1, -1))).tolist()) if all(depths) else box
