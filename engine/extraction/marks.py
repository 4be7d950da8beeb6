"""The strong, straight features of a picture that is seen square-on, and which of them belong to the painting."""

from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.raster import THIN_LINE, WIDEST_LINE, Box, Mask, Raster, upright
from stijl.grammar.words import HORIZONTAL, VERTICAL

STRONG = 0.2  # of white: a step that paint makes, and the moulding of a white frame does not
SHORTEST = 0.012  # of the picture: shorter edges are lettering, cracks or carving
SLACK = 4  # pixels: the thickness of a blurred edge


class Marks(NamedTuple):
    edges: tuple[Mask, Mask]  # vertical, horizontal
    lines: tuple[Mask, Mask]  # dark, with something lighter on both sides
    links: Mask  # gray and coloured lines, which join the edges on their two sides
    white: float


def find_marks(view: Raster) -> Marks:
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


def find_content(marks: Marks) -> Box:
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
