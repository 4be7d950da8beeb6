"""Where in a picture a lozenge is: a canvas whose sides run diagonally to its lines, however it hangs or lies.

White on white, a side may be no more than a faint shadow. It also shows in that lines end on it, and none crosses it.
"""

from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import perspective, raster
from stijl.engine.extraction.perspective import Edges, project
from stijl.engine.extraction.raster import Mask, Raster
from stijl.grammar.geometry import Floats

VIEW, STRIPS = 600, 60  # pixels on a side of the view in which sides are sought, and the strips that it is summed in
SLOPES = np.linspace(-0.15, 0.15, 101)
ASKEW = np.radians(12)  # how far from its family's direction perspective may leave an edge
HALF_SEEN = 6  # levels: the step that counts for half as much as the plainest
FAINTEST, PLAIN = 0.035, 0.2  # the share of a side that must show: where lines end on it, and where none does
TIPS = np.array([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)])  # as shares of the rectangle round the lozenge


class Side(NamedTuple):
    """The left side of a view."""

    at: float  # halfway down
    slope: float
    seen: float  # pixels of its length
    ends: float  # faces of lines and cells that end on it


class Outline(NamedTuple):
    tips: Floats
    seen: Floats  # the share of the side before each tip


def likely_tips(pixels: Raster) -> list[Floats]:
    """Of each lozenge that the picture may show, the likeliest first: in pixels, clockwise from the highest."""
    if is_drawn_as_lozenge(pixels):
        return [TIPS * pixels.shape[1::-1]]
    edges = paint_edges(pixels)
    weights = edges.lengths**2 * edges.contrasts
    turn = np.angle(weights @ np.exp(8j * _angles(edges))) / 8
    family = np.cos(4 * (_angles(edges) - turn)) > 0
    stronger = family if weights[family].sum() > weights[~family].sum() else ~family
    frame = perspective.find_perspective(edges._replace(contrasts=edges.contrasts * stronger))
    diagonal = np.array([[1, -1, 0], [1, 1, 0], [0, 0, np.sqrt(2)]]) / np.sqrt(2)
    # The stronger edges are the lines of a lozenge on a white wall, and the sides of one on a dark backdrop.
    outlines = [found for each in (frame @ diagonal, frame) if (found := _outline_in(each, edges, pixels))]
    outlines.sort(key=lambda outline: -_seen_within(outline, pixels))
    return [np.roll(tips, -tips[:, 1].argmin(), axis=0) for tips, _ in outlines if lies_within(tips, pixels, edges)]


def lies_within(tips: Floats, pixels: Raster, edges: Edges) -> bool:
    """Whether the lines within four points run diagonally to the sides between them, as a lozenge's do."""
    to_square = perspective.homography_between(tips, perspective.rectangle(-0.5, -0.5, 0.5, 0.5))
    edges = edges.mapped(to_square @ perspective.to_pixels(pixels))
    lengths = edges.lengths * edges.contrasts * (np.abs(edges.middles).max(axis=1) < 0.47)
    return bool(lengths[runs_diagonally(edges)].sum() > 0.6 * lengths.sum())


def is_drawn_as_lozenge(pixels: Raster) -> bool:
    """Whether the picture is the rectangle round a lozenge, with nothing at all in its corners."""
    if (pixels[0, 0] != pixels[[0, -1, -1], [-1, 0, -1]]).any():
        return False
    drawn, depth = cv2.inRange(pixels, pixels[0, 0], pixels[0, 0]) == 0, _depth_in_lozenge(pixels)
    return bool(not drawn[depth < -1.5].any() and drawn[depth < 1].sum() > 8)


def _depth_in_lozenge(view: Raster) -> Raster:
    """How many pixels each pixel of the surrounding rectangle lies within the slanting sides."""
    height, width = view.shape[:2]
    x, y = (np.abs(2 * np.arange(side, dtype=np.float32) + 1 - side) / side for side in (width, height))
    return np.asarray((1 - x - y[:, None]) * float(width * height / 2 / np.hypot(width, height)))


def paint_edges(pixels: Raster) -> Edges:
    """In the lowest channel, yellow is as dark as black."""
    lowest = np.minimum.reduce(cv2.split(raster.resized(pixels, perspective.SEARCH_SIDE)))
    return perspective.straight_edges(cv2.cvtColor(lowest, cv2.COLOR_GRAY2RGB))


def runs_diagonally(edges: Edges) -> Mask:
    """Which edges may be the faces of a lozenge's lines, in a view that has its sides upright."""
    return np.asarray(_is_square(_angles(edges) - np.pi / 4) & (edges.contrasts > 0.15) & (edges.lengths > 0.02))


def _seen_within(outline: Outline, pixels: Raster) -> float:
    """In pixels. The picture's border does not count: it looks like a lying lozenge if a hanging one touches it."""
    lengths = np.hypot(*(outline.tips - np.roll(outline.tips, 1, axis=0)).T)
    middles = (outline.tips + np.roll(outline.tips, 1, axis=0)) / 2 / pixels.shape[1::-1]
    return float(outline.seen * lengths @ (np.abs(middles - 0.5) < 0.49).all(axis=1))


def _angles(edges: Edges) -> Floats:
    return np.asarray(np.arctan2(edges.spans[:, 1], edges.spans[:, 0]))


def _is_square(angles: Floats) -> Mask:
    return np.asarray(np.cos(4 * angles) > np.cos(4 * ASKEW))


def _outline_in(frame: Floats, edges: Edges, pixels: Raster) -> Outline | None:
    edges = edges.mapped(np.asarray(np.linalg.inv(frame), float))
    faces = Edges(*(values[runs_diagonally(edges)] for values in edges))
    if faces.lengths.sum() < 0.3:
        return None
    central = faces.lengths * np.exp(-((faces.middles / 0.35) ** 2).sum(axis=1))
    middle = np.average(faces.middles, axis=0, weights=central)
    if not _has_sides(edges, middle):
        return None
    ends = np.stack([faces.middles - faces.spans / 2, faces.middles + faces.spans / 2], axis=1) - middle
    reach = min(1.5 * np.abs(ends).max(), 0.75)
    corners = project(perspective.to_pixels(pixels) @ frame, perspective.rectangle(*middle - reach, *middle + reach))
    # The picture's own border may be a side.
    view = perspective.square_on(np.pad(pixels, ((4, 4), (4, 4), (0, 0))), corners + 4, np.full(2, VIEW))
    marks = np.zeros((VIEW, VIEW), np.uint8)
    cv2.polylines(marks, list(((ends / reach + 1) * VIEW / 2).astype(np.int32)), False, 1)
    steps = [_upright_steps(raster.upright(view, axis)) for axis in (0, 1)]
    shown = steps[0], steps[1].T
    sides = [_left_side(np.rot90(shown[turn % 2], turn), np.rot90(marks, turn)) for turn in range(4)]
    to_picture = perspective.homography_between(perspective.rectangle(0, 0, VIEW, VIEW), corners)
    return (found := _outline_of(sides)) and found._replace(tips=project(to_picture, found.tips))


def _has_sides(edges: Edges, middle: Floats) -> bool:
    """Whether edges run round the middle on two sides or more. The mitres of a frame point at the middle instead."""
    x, y = (edges.middles - middle).T
    is_upright = np.abs(edges.spans[:, 1]) > np.abs(edges.spans[:, 0])
    outward, along = np.where(is_upright, (x, y), (y, x))
    round_it = _is_square(_angles(edges)) & (np.abs(outward) > 0.6 * np.abs(along))
    return len(set((2 * is_upright + (outward > 0))[round_it])) >= 2


def _upright_steps(view: Raster) -> Raster:
    """How plainly, from 0 to 1, an upright edge passes through each pixel."""
    smooth = cv2.blur(view.astype(np.float32), (1, 7))
    across, down = (raster.brightest(np.abs(cv2.Sobel(smooth, -1, *order, scale=0.25))) for order in ((1, 0), (0, 1)))
    step = (across - 2 * down).clip(0)
    return np.asarray(step / (step + HALF_SEEN))


def _along_each_line(values: Raster) -> Raster:
    """[slope, column]: the sum down every straight line in the left half of the view."""
    strips = values.reshape(STRIPS, -1, VIEW).sum(axis=1, dtype=np.float32)
    shifts = np.rint(np.outer(SLOPES, (np.arange(STRIPS) + 0.5) / STRIPS - 0.5) * VIEW).astype(int)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(strips, ((0, 0), (VIEW, 0))), VIEW // 2, axis=1)
    return np.asarray(windows[np.arange(STRIPS), VIEW + shifts].sum(axis=1))


def _left_side(steps: Raster, marks: Raster) -> Side:
    seen, faces = _along_each_line(steps) / VIEW, _along_each_line(marks)
    seen -= raster.opened(seen, 9, 1) + 0.6 * np.abs(SLOPES[:, None])  # less the grain; a slant must earn its place
    ends, crossing = np.roll(raster.dilated(faces, 7, 1), -4, axis=1), np.roll(raster.eroded(faces, 3, 1), 4, axis=1)
    ends[:, -4:] = 0
    merit = np.sqrt(seen.clip(0)) * (1 + ends) / (1 + crossing) ** 2
    slope, at = divmod(int(merit.argmax()), merit.shape[1])
    return Side(at + 0.5, SLOPES[slope], VIEW * seen[slope, at], ends[slope, at] - crossing[slope, at])


def _outline_of(sides: list[Side]) -> Outline | None:
    """From the left, top, right and bottom. One side may show not at all, and is then where a square has it."""
    length = VIEW - sum(side.at for side in sides) / 2
    reached = [side.ends > 0 and side.seen > FAINTEST * length for side in sides]
    if sum(reached) < 3:
        return None
    lines = []
    for turn, side in enumerate(sides):
        if not reached[turn] and side.seen < PLAIN * length:
            side = Side(sides[turn - 1].at + sides[turn - 3].at - sides[turn - 2].at, 0, 0, 0)
        cos, sin = np.cos(turn * np.pi / 2), np.sin(turn * np.pi / 2)
        lines.append((cos + side.slope * sin, sin - side.slope * cos, VIEW / 2 - side.at))
    meetings = np.cross(lines, np.roll(lines, -1, axis=0))
    corners = meetings[:, :2] / meetings[:, 2:] + VIEW / 2
    lengths = np.hypot(*(corners - np.roll(corners, 1, axis=0)).T)
    seen = np.array([side.seen for side in sides]) / lengths
    return Outline(corners, seen) if lengths.max() < 1.6 * lengths.min() else None
