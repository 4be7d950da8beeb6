"""Exchanging colours."""

from collections.abc import Sequence

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.geometry import PAINT, Geometry, Table, owners
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, NO_SHADE, WHITE


def swapped(batch: Batch, ring: Sequence[int]) -> Geometry:
    """Each colour of the ring becomes the next, in the shade that the work has most of for that one."""
    geometry = _with_white_painted(batch) if WHITE in ring else batch.geometry
    becomes = np.arange(len(COLORS))
    becomes[list(ring)] = np.roll(ring, -1)
    paints, work = geometry.paints.copy(), owners(geometry.paint_offsets)
    colors = becomes[paints["color"]]
    paints["shade"] = np.where(colors == paints["color"], paints["shade"], _main_shades(geometry)[work, colors])
    paints["color"] = colors
    return geometry._replace(paints=paints)


def _with_white_painted(batch: Batch) -> Geometry:
    derived = structure(batch)
    paints = np.empty(len(derived.cells), PAINT)
    for field in PAINT.names or ():
        paints[field] = derived.cells[field]
    return batch.geometry._replace(paints=paints, paint_offsets=derived.cell_offsets)


def _main_shades(geometry: Geometry) -> Table:
    """[work, colour]: the shade of its largest rectangle."""
    paints, work = geometry.paints, owners(geometry.paint_offsets)
    x, y = geometry.x_offsets[work], geometry.y_offsets[work]
    widths = geometry.xs[x + paints["right"]] - geometry.xs[x + paints["left"]]
    heights = geometry.ys[y + paints["bottom"]] - geometry.ys[y + paints["top"]]
    largest_first = np.argsort(-widths * heights, kind="stable")
    slots, firsts = np.unique((work * len(COLORS) + paints["color"])[largest_first], return_index=True)
    shades = np.full((len(geometry.canvas), len(COLORS)), NO_SHADE)
    shades.flat[slots] = paints["shade"][largest_first[firsts]]
    return shades
