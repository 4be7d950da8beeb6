"""The parts of a work that can be clicked, each with its box and the line of its statement."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.boxes import faces
from stijl.grammar.errors import Place
from stijl.grammar.geometry import Table
from stijl.grammar.info import GridPoint, Source
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, DIRECTIONS, VERTICAL, X, Y
from stijl.studio.limits import MAX_CLICKABLE_CELLS

Part = dict[str, Any]
Box = tuple[float, float, float, float]  # left, top, right, bottom


def parts_of(work: Composition) -> dict[str, list[Part]]:
    """The `parts`, the `orders` of the lines and seams, and the `names` of the grid points."""
    derived, source = structure(work.batch), work.info.source or Source(Place(""))
    names = [{"name": name, "axis": axis, "at": at} for name, (axis, at) in work.info.names.items()]
    if len(derived.cells) > MAX_CLICKABLE_CELLS:
        return {"parts": [], "orders": [], "names": names}
    cells = boxes_of(derived.cells)
    parts = [*_cells(work, derived.cells, source), *_segments(work, cells, source.pieces)]
    return {"parts": parts, "orders": list(_orders(derived.strokes, cells)), "names": names}


def boxes_of(cells: Table) -> list[Box]:
    return list(cells[["x0", "y0", "x1", "y1"]].tolist())


def overlaps(paint: Paint, box: Box) -> bool:
    left, top, right, bottom = box
    return paint.left < right and left < paint.right and paint.top < bottom and top < paint.bottom


def _cells(work: Composition, cells: Table, source: Source) -> Iterator[Part]:
    painted = list(zip(work.paints, source.paints, strict=True))[::-1]
    for box, (color, order) in zip(boxes_of(cells), cells[["color", "order"]].tolist(), strict=True):
        place = next((place for paint, place in painted if overlaps(paint, box)), source.work)
        label = "{} cell from {:g}, {:g} to {:g}, {:g}, order {}".format(COLORS[color], *box, order)
        yield {"kind": "cell", "box": box, "color": COLORS[color], "line": place.line, "label": label}


def _segments(work: Composition, cells: list[Box], places: Sequence[Place]) -> Iterator[Part]:
    names = {point: f"{name} " for name, point in work.info.names.items()}
    for piece, place in zip(work.pieces, places, strict=True):
        axis, at = point = GridPoint(piece.axis, piece.at)
        for start, end in _between_junctions(point, piece.start, piece.end, cells):
            label = f"{DIRECTIONS[axis]} {names.get(point, '')}at {at:g}, from {start:g} to {end:g}"
            where = {"axis": axis, "at": at, "start": start, "end": end, "box": _box(work, piece, start, end)}
            yield {"kind": "segment", **where, "line": place.line, "label": label}


def _between_junctions(point: GridPoint, start: float, end: float, cells: list[Box]) -> Iterator[tuple[float, float]]:
    beside = (cell for cell in cells if point.position in cell[point.axis :: 2])
    junctions = {side for cell in beside for side in cell[1 - point.axis :: 2] if start < side < end}
    return itertools.pairwise([start, *sorted(junctions), end])


def _box(work: Composition, piece: Piece, start: float, end: float) -> Box:
    near, far = faces(piece.at, piece.width, work.canvas[piece.axis])
    start, end = max(start, piece.start + piece.start_gap), min(end, piece.end - piece.end_gap)
    return (near, start, far, end) if piece.axis == VERTICAL else (start, near, end, far)


def _orders(strokes: Table, cells: list[Box]) -> Iterator[Part]:
    """Each stands in the middle of its stroke's longest segment, clear of the crossings."""
    for axis, at, low, high, order in strokes[["axis", "position", "low", "high", "order"]].tolist():
        start, end = max(_between_junctions(GridPoint(axis, at), low, high, cells), key=lambda ends: ends[1] - ends[0])
        point = {axis: at, 1 - axis: (start + end) / 2}
        yield {"point": (point[X], point[Y]), "order": order}
