"""Counting lines and areas as the checker and the rules do, to confirm what the walk meant to build."""

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Geometry, Ints, Table, owners
from stijl.grammar.info import Info
from stijl.grammar.legality import is_legal
from stijl.grammar.structure import Structure, structure
from stijl.grammar.words import COLORS, GRAY


def line_counts(found: Structure, among: Bools | bool = True) -> Ints:
    """[work, axis]"""
    return _tally(found.stroke_offsets, found.strokes["axis"], 2, ~found.strokes["seam"] & among)


def area_counts(found: Structure) -> Ints:
    """[work, colour]"""
    return _tally(found.area_offsets, found.areas["color"], len(COLORS), slice(None))


def are_as_meant(geometry: Geometry, lines: Ints, areas: Ints, copies: int) -> Bools:
    """Whether each work is legal, and has these numbers of lines and coloured areas, or up to `copies` times them."""
    batch = Batch.sharing(geometry, Info(), np.arange(len(lines)))
    found = structure(batch, orders=False)
    meant, counts = np.hstack([lines, areas[:, GRAY:]]), np.hstack([line_counts(found), area_counts(found)[:, GRAY:]])
    return np.asarray(((meant <= counts) & (counts <= copies * meant)).all(axis=1) & is_legal(batch))


def _tally(offsets: Ints, values: Table, size: int, counted: Bools | slice) -> Ints:
    keys = (owners(offsets) * size + values)[counted]
    return np.bincount(keys, minlength=(len(offsets) - 1) * size).reshape(-1, size)
