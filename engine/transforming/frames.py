"""Mirroring, turning and stretching. A `Frame` is geometry with the places of its names, which follow each change."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.geometry import Floats, Geometry, Ints, Table, offsets_of, owners
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH, X, Y

DIGITS = 14  # of a canvas side: computed lengths are rounded there, so that decimals stay exact
SIDES = (("left", "right"), ("top", "bottom"))
OTHER_FILL = np.array([FILL_BOTH, FILL_AFTER, FILL_BEFORE], np.int8)
NAME = np.dtype([("work", "i8"), ("axis", "i8"), ("at", "i8")])  # `at` counts grid points


class Frame(NamedTuple):
    geometry: Geometry
    names: Table = np.zeros(0, NAME)


def points_of(geometry: Geometry, axis: int) -> tuple[Floats, Ints]:
    return (geometry.ys, geometry.y_offsets) if axis else (geometry.xs, geometry.x_offsets)


def tidy(lengths: Floats, sides: Floats) -> Floats:
    """Without rounding noise: 0.3 - 0.1 is the 0.2 that a file would hold, so that undoing a change is exact."""
    scale = 10.0 ** np.clip(DIGITS - np.ceil(np.log10(np.maximum(sides, 1e-9))), 0, 22)
    return np.asarray(np.rint(lengths * scale) / scale + 0.0)


def regridded(frame: Frame, axis: int, positions: Floats) -> Frame:
    """With new positions for one axis's grid points, which may pass or meet each other."""
    geometry, names = frame.geometry, frame.names.copy()
    _, offsets = points_of(geometry, axis)
    work = owners(offsets)
    order = np.lexsort((positions, work))
    is_new = (np.diff(positions[order], prepend=np.nan) != 0) | (np.diff(work, prepend=-1) != 0)
    new_offsets = offsets_of(np.bincount(work[is_new], minlength=len(geometry.canvas)))
    numbers = np.empty(len(work), np.int64)
    numbers[order] = np.cumsum(is_new) - 1 - new_offsets[work]

    def renumber(column: Table, works: Ints, chosen: Table | slice = slice(None)) -> None:
        column[chosen] = numbers[offsets[works[chosen]] + column[chosen]]

    pieces, paints = geometry.pieces.copy(), geometry.paints.copy()
    piece_works, paint_works = owners(geometry.piece_offsets), owners(geometry.paint_offsets)
    renumber(names["at"], names["work"], names["axis"] == axis)
    renumber(pieces["at"], piece_works, pieces["axis"] == axis)
    for end, side in zip(("start", "end"), SIDES[axis], strict=True):
        renumber(pieces[end], piece_works, pieces["axis"] != axis)
        renumber(paints[side], paint_works)
    geometry, points = geometry._replace(pieces=pieces, paints=paints), positions[order][is_new]
    if axis == X:
        return Frame(geometry._replace(xs=points, x_offsets=new_offsets), names)
    return Frame(geometry._replace(ys=points, y_offsets=new_offsets), names)


def mirrored(frame: Frame, axis: int) -> Frame:
    """Along X, left and right change places."""
    points, offsets = points_of(frame.geometry, axis)
    sides = frame.geometry.canvas[owners(offsets), axis]
    frame = regridded(frame, axis, np.where(points == 0, sides, tidy(sides - points, sides)))
    pieces, paints = frame.geometry.pieces, frame.geometry.paints
    is_across = pieces["axis"] == axis
    for fill in ("start_fill", "end_fill"):
        pieces[fill] = np.where(is_across, OTHER_FILL[pieces[fill]], pieces[fill])
    for part in ("", "_gap", "_fill"):
        _exchange(pieces, f"start{part}", f"end{part}", ~is_across)
    _exchange(paints, *SIDES[axis])
    return frame


def turned(frame: Frame, degrees: int) -> Frame:
    """Clockwise, by 0, 90, 180 or 270."""
    for axis in {0: (), 90: (Y,), 180: (X, Y), 270: (X,)}[degrees]:
        frame = mirrored(frame, axis)
    return _transposed(frame) if degrees % 180 else frame


def stretched(frame: Frame, size: tuple[float, float]) -> Frame:
    """On another canvas. Grid points and gaps keep their share of each side, and widths of the shorter side."""
    old = frame.geometry.canvas
    new = np.full(old.shape, size, np.float64)
    for axis in (X, Y):
        points, offsets = points_of(frame.geometry, axis)
        before, after = old[owners(offsets), axis], new[owners(offsets), axis]
        frame = regridded(frame, axis, np.where(points == before, after, tidy(points * after / before, after)))
    pieces, work = frame.geometry.pieces, owners(frame.geometry.piece_offsets)
    shorter, along = new.min(axis=1)[work], 1 - pieces["axis"]
    pieces["width"] = tidy(pieces["width"] * shorter / old.min(axis=1)[work], shorter)
    for gap in ("start_gap", "end_gap"):
        pieces[gap] = tidy(pieces[gap] * new[work, along] / old[work, along], new[work, along])
    return frame._replace(geometry=frame.geometry._replace(canvas=new))


def _transposed(frame: Frame) -> Frame:
    old, names = frame.geometry, frame.names.copy()
    pieces, paints = old.pieces.copy(), old.paints.copy()
    pieces["axis"], names["axis"] = 1 - pieces["axis"], 1 - names["axis"]
    for sides in zip(*SIDES, strict=True):
        _exchange(paints, *sides)
    points = (*points_of(old, Y), *points_of(old, X))
    canvas = old.canvas[:, ::-1].copy()
    return Frame(Geometry(canvas, *points, pieces, old.piece_offsets, paints, old.paint_offsets), names)


def _exchange(rows: Table, one: str, other: str, chosen: Table | bool = True) -> None:
    rows[one], rows[other] = np.where(chosen, rows[other], rows[one]), np.where(chosen, rows[one], rows[other])
