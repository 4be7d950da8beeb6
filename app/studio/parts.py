"""The parts of a work that can be clicked, each with its box and the line of its statement."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.boxes import faces
from stijl.grammar.errors import Place
from stijl.grammar.geometry import Table
from stijl.grammar.info import GridPoint, Source
from stijl.grammar.lozenges import hidden_length, outline
from stijl.grammar.structure import structure
from stijl.grammar.words import BLACK, COLORS, DIRECTIONS, VERTICAL, X, Y
from stijl.studio.limits import MAX_CLICKABLE_CELLS

Part = dict[str, Any]
Box = tuple[float, float, float, float]  # left, top, right, bottom


def parts_of(work: Composition) -> dict[str, list[Part]]:
    """The `parts`, from the lowest up; the `orders` of the lines and seams; and the `names` of the grid points."""
    derived, source = structure(work.batch), work.info.source or Source(Place(""))
    names = [{"name": name, "axis": axis, "at": at} for name, (axis, at) in work.info.names.items()]
    if len(derived.cells) > MAX_CLICKABLE_CELLS:
        return {"parts": [], "orders": [], "names": names}
    cells = boxes_of(derived.cells)
    parts = [*_cells(work, derived.cells, source), *_segments(work, cells, source.pieces)]
    parts += [*_crossings(work, source.pieces), *_insets(work, source.paints[len(work.paints) :])]
    if work.lozenge:
        parts = [part | {"outline": shown} for part in parts if (shown := outline(part["box"], work.canvas))]
    return {"parts": parts, "orders": list(_orders(work, derived.strokes, cells)), "names": names}


def boxes_of(cells: Table) -> list[Box]:
    return list(cells[["x0", "y0", "x1", "y1"]].tolist())


def overlaps(paint: Paint, box: Box) -> bool:
    left, top, right, bottom = box
    return paint.left < right and left < paint.right and paint.top < bottom and top < paint.bottom


def _cells(work: Composition, cells: Table, source: Source) -> Iterator[Part]:
    painted = list(zip(work.paints, source.paints, strict=False))[::-1]
    for box, (color, order) in zip(boxes_of(cells), cells[["color", "order"]].tolist(), strict=True):
        line = next((place.line for paint, place in painted if overlaps(paint, box)), None)
        label = "{} cell from {:g}, {:g} to {:g}, {:g}, order {}".format(COLORS[color], *box, order)
        yield {"kind": "cell", "box": box, "color": COLORS[color], "line": line, "label": label}


def _segments(work: Composition, cells: list[Box], places: Sequence[Place]) -> Iterator[Part]:
    names = {point: f"{name} " for name, point in work.info.names.items()}
    for piece, place in zip(work.pieces, places, strict=True):
        axis, at = point = GridPoint(piece.axis, piece.at)
        color = "" if piece.color == BLACK else f"{COLORS[piece.color]} "
        for start, end in _between_junctions(point, piece.start, piece.end, cells):
            label = f"{color}{DIRECTIONS[axis]} {names.get(point, '')}at {at:g}, from {start:g} to {end:g}"
            where = {"axis": axis, "at": at, "start": start, "end": end, "box": _box(work, piece, start, end)}
            yield {"kind": "segment", **where, "color": color.strip(), "line": place.line, "label": label}


def _crossings(work: Composition, places: Sequence[Place]) -> Iterator[Part]:
    """Those of two colours, where it shows which line is on top."""
    pieces, overs = list(zip(work.pieces, places, strict=True)), work.overs
    if len({(piece.color, piece.shade) for piece, _ in pieces}) == 1:
        return
    ends = {(piece.axis, piece.at, piece.end) for piece, _ in pieces}

    def runs_through(piece: Piece, at: float) -> bool:
        return piece.start < at < piece.end or (at == piece.start and (piece.axis, piece.at, at) in ends)

    verticals, horizontals = ([entry for entry in pieces if entry[0].axis == axis] for axis in (X, Y))
    for (down, place), (across, _) in itertools.product(verticals, horizontals):
        x, y = down.at, across.at
        if (
            runs_through(down, y)
            and runs_through(across, x)
            and (down.color, down.shade) != (across.color, across.shade)
        ):
            (left, right), (top, bottom) = (faces(p.at, p.width, work.canvas[p.axis]) for p in (down, across))
            label = f"crossing at {x:g}, {y:g}, {'vertical' if (x, y) in overs else 'horizontal'} on top"
            box = left, top, right, bottom
            yield {"kind": "crossing", "x": x, "y": y, "box": box, "line": place.line, "label": label}


def _insets(work: Composition, places: Sequence[Place]) -> Iterator[Part]:
    for number, (inset, place) in enumerate(zip(work.insets, places, strict=True)):
        box, color = inset[1:5], COLORS[inset.color]
        label = "{} inset from {:g}, {:g} to {:g}, {:g}".format(color, *box)
        yield {"kind": "inset", "number": number, "box": box, "color": color, "line": place.line, "label": label}


def _between_junctions(point: GridPoint, start: float, end: float, cells: list[Box]) -> Iterator[tuple[float, float]]:
    beside = (cell for cell in cells if point.position in cell[point.axis :: 2])
    junctions = {side for cell in beside for side in cell[1 - point.axis :: 2] if start < side < end}
    return itertools.pairwise([start, *sorted(junctions), end])


def _box(work: Composition, piece: Piece, start: float, end: float) -> Box:
    near, far = faces(piece.at, piece.width, work.canvas[piece.axis])
    start, end = max(start, piece.start + piece.start_gap), min(end, piece.end - piece.end_gap)
    return (near, start, far, end) if piece.axis == VERTICAL else (start, near, end, far)


def _orders(work: Composition, strokes: Table, cells: list[Box]) -> Iterator[Part]:
    """Each stands in the middle of its stroke's longest segment, clear of the crossings."""
    arrays = work.work
    for axis, at, low, high, order in strokes[["axis", "position", "low", "high", "order"]].tolist():
        hidden = hidden_length(arrays, axis, at)
        shown = (max(low, hidden), min(high, work.canvas[1 - axis] - hidden)) if hidden else (low, high)
        start, end = max(_between_junctions(GridPoint(axis, at), *shown, cells), key=lambda ends: ends[1] - ends[0])
        point = {axis: at, 1 - axis: (start + end) / 2}
        yield {"point": (point[X], point[Y]), "order": order}
