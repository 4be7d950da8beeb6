"""From boxes to works. Boxes that a work would be written as are exact, and any others are snapped."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stijl.grammar.errors import LimitError
from stijl.grammar.formats.assembly import Placed, assemble
from stijl.grammar.formats.box_parts import parts_of
from stijl.grammar.formats.box_rows import (
    END_GAP,
    FEATURES,
    HIGH,
    LOW,
    RECT,
    Boxes,
    Span,
    boxes_of,
    decimals_for,
    in_units,
)
from stijl.grammar.formats.snapping import snap
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Table, offsets_of, owners
from stijl.grammar.words import EDGES, NO_SHADE, WHITE, X, Y

MAX_MEASURED = 1000  # rows of a painting that is not exact
SIDES = (("x0", "x1"), ("y0", "y1"))


class Shift(NamedTuple):
    """A side of a box that snapping moved."""

    work: int
    line: int
    feature: str
    side: str
    before: float
    after: float


class Works(NamedTuple):
    geometry: Geometry
    piece_lines: Ints  # each piece's line in the file
    paint_lines: Ints
    shifts: list[Shift]


def works_of(boxes: Boxes, listed: Floats) -> Works:
    """Here `x1` and `y1` are a row's width and height, in canvas units. `listed` is each canvas, or NaN if unknown."""
    effort, owner, rows = _effort(boxes), owners(boxes.offsets), boxes.rows.copy()
    decimals = decimals_for(np.maximum(*(_greatest(rows[low] + rows[high], boxes) for low, high in SIDES)))
    scales = 10.0**decimals
    for low, high in SIDES:
        rows[low] = np.rint(rows[low] * scales[owner])
        rows[high] = np.rint(rows[high] * scales[owner]) + rows[low]
    boxes = Boxes(rows, boxes.offsets)
    extents = np.stack([_greatest(rows[high], boxes) for _, high in SIDES], axis=1)

    canvas = np.where(np.isnan(listed), extents, np.rint(listed * (scales[:, None] / 10)) * 10)
    placed = parts_of(boxes, canvas, effort)
    measured = ~_is_exact(placed, boxes, effort)
    if (canvas[measured] != extents[measured]).any():
        placed = parts_of(boxes, np.where(measured[:, None], extents, canvas), effort)
        measured = ~_is_exact(placed, boxes, effort)
    shifts = [shift for i in np.flatnonzero(measured).tolist() for shift in _snap_work(placed, boxes, i, scales[i])]

    paints = placed.paints
    has_size = (paints["left"] < paints["right"]) & (paints["top"] < paints["bottom"])
    kept = has_size & ((paints["color"] != WHITE) | (paints["shade"] != NO_SHADE))
    placed = placed._replace(paints=paints[kept], paint_offsets=offsets_of(kept)[placed.paint_offsets])
    lines = rows["line"].astype(np.int64)
    piece_lines, paint_lines = lines[rows["feature"] < RECT], lines[rows["feature"] == RECT][kept]
    return Works(in_units(assemble(placed, effort), decimals), piece_lines, paint_lines, shifts)


def _effort(boxes: Boxes) -> float:
    """Low enough that a few hundred usual works are interpreted, since all these kernels take long to load."""
    counts = np.diff(boxes.offsets)
    return max(len(boxes.rows) / 125, float(counts @ counts) / 10_000)


def _greatest(values: Floats, boxes: Boxes) -> Floats:
    return np.maximum.reduceat(values, boxes.offsets[:-1])


def _is_exact(placed: Placed, boxes: Boxes, effort: float) -> Bools:
    written = boxes_of(assemble(placed, effort), effort)
    return np.equal(_fingerprints(written), _fingerprints(boxes))


def _fingerprints(boxes: Boxes) -> Table:
    """A hash of where each work's lines and cells are, whatever their order."""
    hashes = boxes.rows["feature"].astype(np.uint64)
    for field in ("x0", "y0", "x1", "y1"):
        hashes = (hashes + (boxes.rows[field] + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    hashes[boxes.rows["feature"] == END_GAP] = 0
    return np.diff(np.concatenate([np.zeros(1, np.uint64), hashes.cumsum()])[boxes.offsets])


def _snap_work(placed: Placed, boxes: Boxes, i: int, scale: float) -> Iterator[Shift]:
    """Move one work's parts onto its grid points."""
    rows = boxes.rows[boxes.offsets[i] : boxes.offsets[i + 1]]
    if len(rows) > MAX_MEASURED:
        raise LimitError(f"a painting that needs snapping has {len(rows):,} rows; the limit is {MAX_MEASURED:,}")
    lines, cells = rows[rows["feature"] < RECT], rows[rows["feature"] == RECT]
    pieces = placed.pieces[placed.piece_offsets[i] : placed.piece_offsets[i + 1]]
    paints = placed.paints[placed.paint_offsets[i] : placed.paint_offsets[i + 1]]
    for axis, (low, high) in enumerate(SIDES):  # a line runs on through its gaps
        crossing = pieces["axis"] != axis
        lines[low][crossing], lines[high][crossing] = pieces["start"][crossing], pieces["end"][crossing]
    rows = np.concatenate([lines, cells])
    spans = [(feature, (x0, x1), (y0, y1)) for x0, y0, x1, y1, feature, *_ in rows.tolist()]
    canvas: Span = (float(placed.canvas[i, X]), float(placed.canvas[i, Y]))

    for axis in (X, Y):
        snapped = snap(spans, canvas, axis)
        points = np.array([box.points for box in snapped]).reshape(-1, 2)
        of_lines, crossing = points[: len(lines)], pieces["axis"] != axis
        pieces["at"][~crossing] = of_lines[~crossing, LOW]
        pieces["start"][crossing], pieces["end"][crossing] = of_lines[crossing].T
        paints[EDGES[axis][LOW]], paints[EDGES[axis][HIGH]] = points[len(lines) :].T
        for line, (feature, *old), new in zip(rows["line"].tolist(), spans, snapped, strict=True):
            for side, before, after in zip(EDGES[axis], old[axis], new.shown, strict=True):
                if abs(before - after) > 1:  # a tick is rounding
                    yield Shift(i, line, FEATURES[feature], side, float(before / scale), float(after / scale))
