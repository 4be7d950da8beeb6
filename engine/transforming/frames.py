"""Mirroring, turning and stretching. A `Frame` is geometry with the places of its names, which follow each change."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.crossings import crossings_of
from stijl.grammar.fields import ALONG, KINDS, LENGTH, PIECES
from stijl.grammar.geometry import Floats, Geometry, Ints, Table, offsets_of, owners, parts_of
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH, HORIZONTAL, X, Y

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

    def renumber(column: Table, works: Ints, chosen: Table) -> None:
        column[chosen] = numbers[offsets[works[chosen]] + column[chosen]]

    renumber(names["at"], names["work"], names["axis"] == axis)
    for kind in KINDS:
        rows, row_offsets = parts_of(geometry, kind)
        rows, works = rows.copy(), owners(row_offsets)
        for field in kind.points:
            renumber(rows[field.name], works, np.full(len(rows), field.axis_of(kind.directions(rows)) == axis))
        geometry = geometry._replace(**{kind.name: rows})
    points = positions[order][is_new]
    if axis == X:
        return Frame(geometry._replace(xs=points, x_offsets=new_offsets), names)
    return Frame(geometry._replace(ys=points, y_offsets=new_offsets), names)


def mirrored(frame: Frame, axis: int) -> Frame:
    """Along X, left and right change places."""
    points, offsets = points_of(frame.geometry, axis)
    sides = frame.geometry.canvas[owners(offsets), axis]
    frame = regridded(frame, axis, np.where(points == 0, sides, tidy(sides - points, sides)))
    pieces = frame.geometry.pieces
    for fill in ("start_fill", "end_fill"):
        pieces[fill] = np.where(pieces["axis"] == axis, OTHER_FILL[pieces[fill]], pieces[fill])
    for kind in KINDS:
        rows, _ = parts_of(frame.geometry, kind)
        for field in kind.fields:
            if field.opposite:
                _exchange(rows, field.name, field.opposite, field.axis_of(kind.directions(rows)) == axis)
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
    for gap in (field.name for field in PIECES.fields if (field.holds, field.axis) == (LENGTH, ALONG)):
        pieces[gap] = tidy(pieces[gap] * new[work, along] / old[work, along], new[work, along])
    return frame._replace(geometry=frame.geometry._replace(canvas=new))


def _transposed(frame: Frame) -> Frame:
    """A horizontal that was on top becomes a vertical, which must say that it is."""
    old, names = frame.geometry, frame.names.copy()
    overs, over_offsets = crossings_of(old, HORIZONTAL)
    old, tables = old._replace(overs=overs, over_offsets=over_offsets), {}
    for kind in KINDS:
        rows = tables[kind.name] = parts_of(old, kind)[0].copy()
        for sides in zip(
            *([field.name for field in kind.points if field.axis == axis] for axis in (X, Y)), strict=True
        ):
            _exchange(rows, *sides)
    for rows in (tables["pieces"], names):
        rows["axis"] = 1 - rows["axis"]
    points: dict[str, Table] = {"xs": old.ys, "x_offsets": old.y_offsets, "ys": old.xs, "y_offsets": old.x_offsets}
    return Frame(old._replace(canvas=old.canvas[:, ::-1].copy(), **points, **tables), names)


def _exchange(rows: Table, one: str, other: str, chosen: Table | bool = True) -> None:
    rows[one], rows[other] = np.where(chosen, rows[other], rows[one]), np.where(chosen, rows[one], rows[other])
