"""Where the canvas lies in a picture that is seen square-on.

A composition's lines and colours hang together, and end at the canvas edge. A frame, a margin or a wall is a ring
round them that nothing crosses. White on white, the edge itself is only a faint shadow, or not there to see.
"""

from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.raster import THIN_LINE, WIDEST_LINE, Box, Mask, Raster, upright
from stijl.grammar.words import HORIZONTAL, MAX_GAP, VERTICAL

STRONG = 0.2  # of white: a step that paint makes, and the moulding of a white frame does not
FAINT = 0.012  # of white: a step that shows the canvas edge, if it runs all along a side
SHORTEST = 0.012  # of the picture: shorter edges are lettering, cracks or carving
SLACK = 4  # pixels: the thickness of a blurred edge


class Marks(NamedTuple):
    """The strong, straight features of a picture."""

    edges: tuple[Mask, Mask]  # vertical, horizontal
    lines: tuple[Mask, Mask]  # dark, with something lighter on both sides
    links: Mask  # gray and coloured lines, which join the edges on their two sides
    white: float


def find_canvas(view: Raster) -> Box:
    whole = Box(0, 0, view.shape[1], view.shape[0])
    marks = _find_marks(view)
    if not (marks.edges[VERTICAL].any() or marks.edges[HORIZONTAL].any()):
        return whole
    content = _without_frames(_within_outline(_find_content(marks), marks), marks)
    content = _up_to_the_paint(view, content, marks)
    framed = sum(abs(side - border) > SLACK for side, border in zip(content, whole, strict=True)) >= 3
    left, top, right, bottom = (_margin_kept(*side, marks.white, framed) for side in _from_each_side(view, content))
    return Box(content.left - left, content.top - top, content.right + right, content.bottom + bottom)


def _find_marks(view: Raster) -> Marks:
    level, side = raster.brightest(view), raster.longer_side(view)
    white = max(float(np.percentile(raster.middle_of(level), 97)), 60)
    chroma = raster.chroma(view)
    dull = (chroma < level // 2) | (chroma < 0.75 * STRONG * white)
    edges, lines, links = [], [], np.zeros(level.shape, bool)
    for axis in (VERTICAL, HORIZONTAL):
        turned, shortest = upright(level, axis), SHORTEST * side
        steps = raster.steps_across(upright(view, axis), 2) > STRONG * white
        edges.append(upright(raster.opened(steps, 1, shortest), axis))
        around = raster.closed(turned, WIDEST_LINE * side, 1)
        dark = (turned < around // 2) & (around > 2 * STRONG * white) & upright(dull, axis)
        lines.append(upright(raster.opened(dark, 1, shortest), axis))
        gray = turned < cv2.convertScaleAbs(raster.closed(turned, THIN_LINE * side, 1), alpha=0.82)
        colored = upright(chroma > 3 * STRONG * white, axis)
        colored &= ~raster.opened(colored, 2 * THIN_LINE * side, 1)
        links |= upright(raster.opened(gray | colored, 3, 2 * shortest), axis)
    return Marks((edges[0], edges[1]), (lines[0], lines[1]), links, white)


def _find_content(marks: Marks) -> Box:
    """The box of the marks that hang together and have the most inside them: a frame has nothing."""
    lines = marks.lines[VERTICAL] | marks.lines[HORIZONTAL]
    edges = marks.edges[VERTICAL] | marks.edges[HORIZONTAL]
    numbers, boxes = raster.components(raster.dilated(edges | lines | marks.links, 3, 3))

    def weight(number: int) -> float:
        left, top, right, bottom = box = boxes[number]
        inset = round(0.08 * min(right - left, bottom - top)) + SLACK
        own = (box.of(numbers) == number) & box.of(edges)
        return float(np.count_nonzero(own[inset:-inset, inset:-inset]) + 0.02 * np.count_nonzero(own))

    content = boxes[max(range(len(boxes)), key=weight)]
    main, widest = content, WIDEST_LINE * raster.longer_side(lines)
    for axis in (VERTICAL, HORIZONTAL):
        for line in raster.components(upright(raster.closed(upright(marks.lines[axis], axis), 1, widest), axis))[1]:
            if _stands_beside(line, main, axis):
                box = boxes[line.of(numbers).max()]
                content = Box(*map(min, box[:2], content[:2]), *map(max, box[2:], content[2:]))
    # The edges were measured two pixels to either side, and then dilated.
    height, width = lines.shape
    left, top, right, bottom = content
    return Box(left and left + 2, top and top + 2, right - 2 * (right < width), bottom - 2 * (bottom < height))


def _stands_beside(line: Box, content: Box, axis: int) -> bool:
    """Whether a line starts from the same canvas edge as the content and is as long, though nothing joins them."""
    overhangs = np.subtract(line, content)[1 - axis :: 2] * (-1, 1)
    return bool(abs(overhangs.min()) <= 2 * SLACK and line[axis + 2] - line[axis] >= SLACK)


def _within_outline(box: Box, marks: Marks) -> Box:
    """The innermost closed ring of edges that belong to no line, if lines lie within: it shuts out a busy backdrop."""
    edges, lines = ([box.of(mask) for mask in masks] for masks in (marks.edges, marks.lines))
    sides = []
    for axis in (VERTICAL, HORIZONTAL):
        bare = upright(edges[axis], axis) & ~raster.dilated(upright(lines[axis], axis), 2 * SLACK, 1)
        crossed = raster.eroded(upright(lines[1 - axis], axis), 4 * SLACK, 3).any(axis=0)
        long = np.flatnonzero((raster.dilated(bare, SLACK, 1).mean(axis=0) > 0.4) & ~crossed)
        before, after = long[long < bare.shape[1] / 2], long[long > bare.shape[1] / 2]
        if not len(before) or not len(after):
            return box
        sides.append((int(before[-1]) - SLACK // 2, int(after[0]) + SLACK // 2 + 1))
    (left, right), (top, bottom) = sides
    ring = Box(max(left, 0), max(top, 0), right, bottom)
    inside = Box(left + 3 * SLACK, top + 3 * SLACK, right - 3 * SLACK, bottom - 3 * SLACK)
    if min(inside.right - inside.left, inside.bottom - inside.top) < SLACK:
        return box
    for axis in (VERTICAL, HORIZONTAL):
        within, all_of_it = (upright(part, axis).any(axis=1) for part in (inside.of(lines[axis]), lines[axis]))
        if not within.size or within.mean() < 0.5 * all_of_it.mean():
            return box
    if not inside.of(lines[VERTICAL]).any() and not inside.of(lines[HORIZONTAL]).any():
        return box
    overruns = 0
    for axis in (VERTICAL, HORIZONTAL):
        for side in sides[axis]:
            along = upright(edges[axis], axis)[:, max(side - SLACK, 0) : side + SLACK].any(axis=1)
            start, end = sides[1 - axis]
            for beyond in (along[: max(start, 0)][::-1], along[end:]):
                overruns += beyond[2 * SLACK : 20 * SLACK].sum() > 6 * SLACK
    if overruns > 1:  # the sides of a cell run on past its corners
        return box
    return Box(*(np.add(ring, box[:2] * 2)).tolist())


def _without_frames(box: Box, marks: Marks) -> Box:
    """Peel off each closed ring that nothing from within reaches."""
    while min(box.right - box.left, box.bottom - box.top) > 10 * SLACK:
        vertical, horizontal = (box.of(edges) for edges in marks.edges)
        rim = 2 * SLACK
        sides = (vertical.T[:rim], horizontal[:rim], vertical.T[-rim:], horizontal[-rim:])
        columns = np.flatnonzero(horizontal[rim:-rim].any(axis=0))
        rows = np.flatnonzero(vertical[:, rim:-rim].any(axis=1))
        if sum(side.any(axis=0).mean() > 0.6 for side in sides) < 3 or not len(columns) or not len(rows):
            break
        depths = np.array([columns[0], rows[0], vertical.shape[1] - 1 - columns[-1], len(vertical) - 1 - rows[-1]])
        if depths.min() < 2:
            break
        box = Box(*(box + np.minimum(depths, 2 * np.sort(depths)[1]) * (1, 1, -1, -1)).tolist())
    return box


def _up_to_the_paint(view: Raster, box: Box, marks: Marks) -> Box:
    """Cut off any plain strip beyond the bare side of a coloured or black cell: only the canvas edge is like that."""
    inset = round(0.03 * raster.longer_side(box.of(view)))
    vertical, horizontal = (box.of(edges) for edges in marks.edges)
    columns, rows = horizontal[inset:-inset].any(axis=0), vertical[:, inset:-inset].any(axis=1)
    cuts = []
    for (inward, depth), crossed in zip(
        _from_each_side(view, box), (columns, rows, columns[::-1], rows[::-1]), strict=True
    ):
        plain = int(crossed.argmax()) if crossed.any() else 0
        bare = any(_ends_in_a_plane(inward, depth + plain + step, marks.white) for step in (0, SLACK // 2))
        before = inward[depth + max(plain - 2 * SLACK, 0) : depth + plain + 1].max(axis=2)
        is_line = np.median(before, axis=1).min() < 0.45 * marks.white
        cuts.append(plain if bare and not is_line and 1 < plain < 2 * inset else 0)
    return Box(*(box + np.multiply(cuts, (1, 1, -1, -1))).tolist())


def _ends_in_a_plane(inward: Raster, depth: int, white: float) -> bool:
    """Whether a coloured or a black cell begins at this row, with no line before it."""
    beyond = np.median(inward[max(depth - SLACK, 0)], axis=0)
    first = inward[depth + SLACK // 2 : depth + SLACK] - beyond
    colored = (np.ptp(first, axis=2) > STRONG * white).all(axis=0)
    widest = WIDEST_LINE * len(inward)
    black = (inward[depth + SLACK : depth + round(0.7 * widest)].max(axis=2) < beyond.max() / 2).all(axis=0)
    return bool(colored.mean() > 0.04 or raster.opened(black[None], widest, 1).any())


def _from_each_side(view: Raster, box: Box) -> list[tuple[Raster, int]]:
    """For the left, top, right and bottom: the picture as rows from its border inwards, and the row of the box."""
    across, down = view[box.top : box.bottom].swapaxes(0, 1), view[:, box.left : box.right]
    return [
        (across, box.left),
        (down, box.top),
        (across[::-1], len(across) - box.right),
        (down[::-1], len(down) - box.bottom),
    ]


def _margin_kept(inward: Raster, depth: int, white: float, framed: bool) -> int:
    """How much of what lies beyond the content, on one side, is still canvas: white cells and the gaps of lines."""
    if depth <= 1:
        return depth
    halfway = inward[depth // 2].astype(int)
    if not framed and (np.abs(halfway - np.median(halfway, axis=0)).max(axis=1) > STRONG * white).mean() > 0.1:
        return depth  # cells go on there
    first = inward[depth : depth + 2 * SLACK].astype(int)
    beyond = np.median(inward[max(depth - SLACK, 0)], axis=0)
    if beyond.max() < white / 2 or np.ptp(beyond) > 1.5 * STRONG * white or _ends_in_a_plane(inward, depth, white):
        return 0
    dark = first.max(axis=2) < beyond.max() / 2
    ends_in_a_line = (dark.sum(axis=0) >= SLACK).mean() > 0.25
    if not ends_in_a_line and (np.abs(first - beyond).max(axis=2) > STRONG * white).any(axis=0).mean() > 0.5:
        return 0  # the outline itself
    reach = depth if ends_in_a_line else round(MAX_GAP * (len(inward) - depth))
    clear = ~raster.dilated(dark.any(axis=0)[None], 2 * SLACK, 1)[0]
    start = depth + SLACK
    if clear.mean() < 0.25:
        clear[:], start = True, depth - SLACK // 2
    outward = inward[max(depth - reach, 0) : start][::-1][:, clear].mean(axis=2)
    if len(outward) > 2 and clear.any():
        # A true edge keeps its sign and nearly its place along each part of the side, where grain does neither.
        parts = np.array_split(outward[2:] - outward[:-2], min(8, clear.sum()), axis=1)
        steps = np.abs(np.stack([part.mean(axis=1) for part in parts], axis=1)).astype(np.float32)
        shown = np.flatnonzero(np.median(raster.dilated(steps, 1, 3), axis=1) > FAINT * white)
        if len(shown):
            return max(int(shown[0]) + 2 + depth - start, 0)
    return 0 if framed else depth
