"""Exchanging colours."""

from collections.abc import Sequence

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.fields import INSETS, PAINTS, PIECES
from stijl.grammar.geometry import PAINT, Geometry, Table, owners, parts_of, placed_columns
from stijl.grammar.structure import structure
from stijl.grammar.words import BLACK, COLORS, NO_SHADE, WHITE


def swapped(batch: Batch, ring: Sequence[int]) -> Geometry:
    """Each colour of the ring becomes the next, in the shade that the work has most of for that one.

    Lines take part only in a work that has coloured ones.
    """
    geometry = _with_white_painted(batch) if WHITE in ring else batch.geometry
    becomes, shades = np.arange(len(COLORS)), _main_shades(geometry)
    becomes[list(ring)] = np.roll(ring, -1)
    for kind in (PAINTS, INSETS, PIECES):
        rows, offsets = parts_of(geometry, kind)
        rows, work, colors = rows.copy(), owners(offsets), becomes[rows["color"]]
        changes = colors != rows["color"]
        if kind is PIECES:
            changes &= np.isin(work, work[rows["color"] != BLACK])
        rows["color"][changes], rows["shade"][changes] = colors[changes], shades[work, colors][changes]
        geometry = geometry._replace(**{kind.name: rows})
    return geometry


def _with_white_painted(batch: Batch) -> Geometry:
    derived = structure(batch)
    paints = np.empty(len(derived.cells), PAINT)
    for field in PAINT.names or ():
        paints[field] = derived.cells[field]
    return batch.geometry._replace(paints=paints, paint_offsets=derived.cell_offsets)


def _main_shades(geometry: Geometry) -> Table:
    """[work, colour]: the shade of its largest rectangle or, with none, of its largest inset or piece of line."""
    shades = np.full((len(geometry.canvas), len(COLORS)), NO_SHADE)
    for kind in (PIECES, INSETS, PAINTS):
        part, work = placed_columns(geometry, kind), owners(parts_of(geometry, kind)[1])
        if kind is PIECES:
            sizes = (part["end"] - part["start"]) * part["width"]
        else:
            sizes = (part["right"] - part["left"]) * (part["bottom"] - part["top"])
        largest_first = np.argsort(-sizes, kind="stable")
        slots, firsts = np.unique((work * len(COLORS) + part["color"])[largest_first], return_index=True)
        shades.flat[slots] = part["shade"][largest_first[firsts]]
    return shades
