"""What clicks and drags do to a work. Each answers with the text, rewritten with its comments kept, and its view."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import stijl
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import StijlError, nearest_hint
from stijl.grammar.info import GridPoint
from stijl.grammar.language.widths import default_width
from stijl.grammar.legality import is_legal
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, FILL_BOTH, WHITE, X, Y
from stijl.studio.parts import Box, boxes_of, overlaps
from stijl.studio.views import Answer, document_of, view, work_of

Axis = Literal[0, 1]

SNAP = 0.02  # of the side: a line drawn this near to a grid point goes on it


def move(text: str, index: int, axis: Axis, at: float, to: float) -> Answer:
    """Move a grid point, and all that is on it, as far towards `to` as its neighbours allow.

    The points that are worked out from it follow, unless that would break a work that is otherwise legal.
    """
    work = work_of(text, index)
    if at in (0, work.canvas[axis]):
        raise StijlError("a line along the edge cannot move", "erase it, and draw another")
    low, high = _reach(work, GridPoint(axis, at))
    to = _rounded(min(max(to, low), high), work.canvas[axis]) if low < high else at
    alone = _with_moves(work, {GridPoint(axis, at): to})
    moves = document_of(text).following(index, GridPoint(axis, at), to)
    together = _with_moves(work, moves) if len(moves) > 1 else alone
    return _rewritten(text, index, alone if is_legal(alone.batch)[0] > is_legal(together.batch)[0] else together)


def _with_moves(work: Composition, moves: Mapping[GridPoint, float]) -> Composition:
    def moved(axis: int, position: float) -> float:
        return moves.get(GridPoint(axis, position), position)

    pieces = [
        p._replace(at=moved(p.axis, p.at), start=moved(1 - p.axis, p.start), end=moved(1 - p.axis, p.end))
        for p in work.pieces
    ]
    paints = [
        p._replace(left=moved(X, p.left), top=moved(Y, p.top), right=moved(X, p.right), bottom=moved(Y, p.bottom))
        for p in work.paints
    ]
    names = {name: GridPoint(point.axis, moved(*point)) for name, point in work.info.names.items()}
    return _rebuilt(work, pieces, paints, names)


def recolor(text: str, index: int, cell: Box, color: str) -> Answer:
    if color not in COLORS:
        raise StijlError(f"there is no colour '{color}'", nearest_hint(color, COLORS))
    work, number = work_of(text, index), COLORS.index(color)
    if {paint.color for paint in work.paints if overlaps(paint, cell)} == {number}:
        return _rewritten(text, index, work)  # it keeps its shade
    paints = [rest for paint in work.paints for rest in _paint_without(paint, cell)]
    added = [] if number == WHITE else [Paint(number, *cell)]
    return _rewritten(text, index, _rebuilt(work, work.pieces, [*paints, *added], work.info.names))


def erase(text: str, index: int, axis: Axis, at: float, start: float, end: float) -> Answer:
    """Take the line off one segment."""
    work = work_of(text, index)
    pieces = [rest for p in work.pieces for rest in (_piece_without(p, start, end) if p[:2] == (axis, at) else [p])]
    return _rewritten(text, index, _rebuilt(work, pieces, work.paints, work.info.names))


def draw(text: str, index: int, axis: Axis, at: float, cell: Box) -> Answer:
    """Draw a line across a cell. Near a grid point it goes on that point, and joins any line that it continues."""
    work = work_of(text, index)
    side, (near, far), (start, end) = work.canvas[axis], cell[axis::2], cell[1 - axis :: 2]
    parallel = [piece for piece in work.pieces if piece.axis == axis]

    def missing(at: float) -> list[Piece]:
        """What a line across the cell adds to those on its grid point."""
        there = [piece for piece in parallel if piece.at == at]
        widths = [piece.width for piece in there or parallel or work.pieces] or [float(default_width(*work.canvas))]
        rests = [Piece(axis, at, start, end, statistics.median_low(widths))]
        for piece in there:
            rests = [rest for whole in rests for rest in _piece_without(whole, piece.start, piece.end)]
        return rests

    free = [point for point in work.points[axis] if near <= point <= far and missing(point)]
    nearest = min(free, key=lambda point: abs(point - at), default=math.inf)
    pieces = work.pieces
    for new in missing(nearest if abs(nearest - at) <= SNAP * side else _rounded(at, side)):
        pieces = _joined(pieces, new)
    return _rewritten(text, index, _rebuilt(work, pieces, work.paints, work.info.names))


def fix(text: str, index: int) -> Answer:
    """The fewest changes that make the work legal. The page lists them, and takes the text only if asked."""
    fixed = stijl.fix(work_of(text, index))
    return _rewritten(text, index, fixed.works[0]) | {"changes": [change.message for change in fixed.changes]}


def _rewritten(text: str, index: int, work: Composition) -> Answer:
    document = document_of(text).rewritten(work, index)
    source = document.works.info(index).source
    return {"text": document.text, "view": view(document.text, source.work.line if source else 1)}


def _rebuilt(
    work: Composition, pieces: Sequence[Piece], paints: Sequence[Paint], names: Mapping[str, GridPoint]
) -> Composition:
    """A grid point goes with the last part that used it. One that was declared bare stays."""
    used = Composition.build(work.canvas, work.pieces, work.paints).points
    bare = [names[name] for name, (axis, at) in work.info.names.items() if at not in used[axis]]
    return Composition.build(work.canvas, pieces, paints, replace(work.info, names=names), bare)


def _reach(work: Composition, point: GridPoint) -> tuple[float, float]:
    """Between which positions a grid point leaves room in the cells beside it, and turns nothing inside out."""
    (axis, at), side = point, work.canvas[point.axis]
    own = [piece for piece in work.pieces if piece[:2] == point]
    beside = [p for p in work.pieces if p.axis == axis and any(p.start < o.end and o.start < p.end for o in own)]
    across = [p for p in work.pieces if p.axis != axis and p.start <= at <= p.end]
    boxes = [*boxes_of(structure(work.batch).cells), *(paint[1:5] for paint in work.paints)]
    spans = [box[axis::2] for box in boxes if at in box[axis::2]]

    def ink(position: float) -> float:
        width = max((piece.width for piece in work.pieces if piece[:2] == (axis, position)), default=0.0)
        return width if position in (0, side) else width / 2

    neighbors = {0.0, side, *(position for span in spans for position in span), *(piece.at for piece in beside)}
    lows = [n + ink(n) for n in neighbors if n < at] + [p.start + p.start_gap for p in across if p.start < at]
    highs = [n - ink(n) for n in neighbors if n > at] + [p.end - p.end_gap for p in across if p.end > at]
    room = ink(at) + 2 * 10.0 ** -_decimals(side)
    return min(at, max(lows, default=at) + room), max(at, min(highs, default=at) - room)


def _decimals(side: float) -> int:
    """Enough for 200 to 2,000 places along a side."""
    return -math.floor(math.log10(side / 200))


def _rounded(position: float, side: float) -> float:
    return round(position, _decimals(side))


def _joined(pieces: list[Piece], new: Piece) -> list[Piece]:
    """The pieces and a new one, which takes in those of its width that it continues."""
    others = []
    for piece in pieces:
        if (piece[:2], piece.width) == (new[:2], new.width) and (piece.end == new.start or piece.start == new.end):
            first, last = sorted((piece, new))
            new = first._replace(end=last.end, end_gap=last.end_gap, end_fill=last.end_fill)
        else:
            others.append(piece)
    return [*others, new]


def _paint_without(paint: Paint, cell: Box) -> Iterator[Paint]:
    if not overlaps(paint, cell):
        yield paint
        return
    left, top, right, bottom = cell
    band = paint._replace(top=max(top, paint.top), bottom=min(bottom, paint.bottom))
    rests = paint._replace(bottom=top), band._replace(right=left), band._replace(left=right), paint._replace(top=bottom)
    yield from (rest for rest in rests if rest.left < rest.right and rest.top < rest.bottom)


def _piece_without(piece: Piece, start: float, end: float) -> Iterator[Piece]:
    if piece.end <= start or end <= piece.start:
        yield piece
        return
    if piece.start < start:
        yield piece._replace(end=start, end_gap=0.0, end_fill=FILL_BOTH)
    if end < piece.end:
        yield piece._replace(start=end, start_gap=0.0, start_fill=FILL_BOTH)
