"""Where in a photograph the canvas's corners may be: a rough look at all of it, and then a close one."""

from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import perspective, raster
from stijl.engine.extraction.canvas import Outline, likely_outlines
from stijl.engine.extraction.light import evened
from stijl.engine.extraction.raster import Box, Raster
from stijl.engine.extraction.views import READING_SIDE, View, flat_view, straight_view

SEARCH_SIDE = 560  # pixels on the longer side of the whole picture
SMALLEST, NARROWEST = 0.14, 8  # a canvas spans this share of the picture, and is no longer for its width
MARGIN = 0.1  # of the canvas's longer side: how much the close look takes in round it


class Search(NamedTuple):
    view: View  # evenly lit
    outlines: list[Outline]  # in it, the likeliest first
    is_found: bool = True  # or else the one outline is the whole picture


def search_for_canvas(pixels: Raster, edges: perspective.Edges) -> Search:
    view = flat_view(pixels, perspective.whole_view(pixels, perspective.find_perspective(edges)), SEARCH_SIDE)
    height, width = view.outside.shape
    search = _searched(view, Box(width // 5, height // 5, width - width // 5, height - height // 5))
    box, whole = search.outlines[0].box, Search(search.view, [Outline(view.box, 0)], False)
    for _ in range(3):
        if not _is_canvas(box, search.view, pixels):
            break
        view = straight_view(pixels, search.view.corners_of(box), READING_SIDE, MARGIN)
        search = _searched(view, view.box)
        box = search.outlines[0].box
        if not (runs_out := np.abs(np.subtract(box, (0, 0, *view.outside.shape[::-1]))) < 2).any():
            break
        box = Box(*(box + runs_out * np.array([-1, -1, 1, 1]) * READING_SIDE // 4).tolist())
    return search if _is_canvas(search.outlines[0].box, search.view, pixels) else whole


def _is_canvas(box: Box, view: View, pixels: Raster) -> bool:
    shorter, longer = sorted(np.subtract(box[2:], box[:2]))
    extent = np.ptp(view.corners_of(box), axis=0).max()
    return bool(extent > SMALLEST * raster.longer_side(pixels) and longer < NARROWEST * shorter)


def _searched(view: View, lit: Box) -> Search:
    elsewhere = np.ones_like(view.outside)
    lit.of(elsewhere)[:] = lit.of(view.outside)
    view = view._replace(pixels=evened(view.pixels, elsewhere))
    return Search(view, likely_outlines(view.pixels, view.outside))
