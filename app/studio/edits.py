"""What clicks and drags do to a work. Each answers with the text, rewritten with its comments kept, and its view."""

import functools
import math
import statistics
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

import stijl
from stijl.grammar.batch import Composition, Crossing, Paint, Piece
from stijl.grammar.errors import StijlError, nearest_hint
from stijl.grammar.info import GridPoint
from stijl.grammar.language.document import Document
from stijl.grammar.language.widths import default_width
from stijl.grammar.legality import Fault, find_faults
from stijl.grammar.words import COLORS, FILL_BOTH, NO_SHADE, RED, WHITE, X, Y
from stijl.studio.doubts import without_ended
from stijl.studio.moving import dragged, finest, ink, multiple, step_of
from stijl.studio.parts import Box, overlaps
from stijl.studio.views import Answer, document_of, view, work_of

Axis = Literal[0, 1]

SNAP = 0.02  # of the side: a line drawn this near to a grid point goes on it


def move(text: str, index: int, axis: Axis, at: float, to: float) -> Answer:
    """Move a grid point, with all that is on it or is worked out from it, as far towards `to` as it can go."""
    work = work_of(text, index)
    if at in (0, work.canvas[axis]):
        raise StijlError("a line along the edge cannot move", "erase it, and draw another")
    return rewritten(text, index, dragged(document_of(text), index, GridPoint(axis, at), to))


def recolor(text: str, index: int, cell: Box, color: str) -> Answer:
    work, number = work_of(text, index), _color(color)
    if {paint.color for paint in work.paints if overlaps(paint, cell)} == {number}:
        return rewritten(text, index, work)  # it keeps its shade
    paints = [rest for paint in work.paints for rest in _paint_without(paint, cell)]
    added = [] if number == WHITE else [Paint(number, *cell)]
    return rewritten(text, index, _rebuilt(work, paints=[*paints, *added]))


def recolor_line(
    text: str, index: int, axis: Axis, at: float, start: float, end: float, color: str, whole: bool = True
) -> Answer:
    """Colour one segment, or the `whole` stretch that it is part of."""
    work, number = work_of(text, index), _color(color)
    pieces = work.pieces
    for piece in [p for p in pieces if p[:2] == (axis, at) and p.start < end and start < p.end and p.color != number]:
        rests = [] if whole else list(_piece_without(piece, start, end))
        colored = piece._replace(color=number, shade=NO_SHADE)
        for rest in rests:
            (colored,) = _piece_without(colored, rest.start, rest.end)
        pieces.remove(piece)
        pieces = _joined([*pieces, *rests], colored)
    return rewritten(text, index, _rebuilt(work, pieces=pieces))


def weave(text: str, index: int, x: float, y: float) -> Answer:
    """Put the other line on top at a crossing."""
    work = work_of(text, index)
    return rewritten(text, index, _rebuilt(work, overs=sorted({*work.overs} ^ {Crossing(x, y)})))


def inset(text: str, index: int, number: int | None = None, box: Box | None = None, color: str | None = None) -> Answer:
    """Give an inset another `box` or `color` or, with neither, remove it. With no `number`, it is a new one."""
    work = work_of(text, index)
    insets = work.insets
    where = slice(len(insets), None) if number is None else slice(number, number + 1)
    (changed,) = insets[where] or [Paint(RED, 0, 0, *work.canvas)]
    if color and _color(color) != changed.color:
        changed = changed._replace(color=_color(color), shade=NO_SHADE)
    if box:
        (left, right), (top, bottom) = (_snapped(work, axis, *box[axis::2]) for axis in (X, Y))
        changed = changed._replace(left=left, top=top, right=right, bottom=bottom)
    insets[where] = [changed] if box or color else []
    return rewritten(text, index, _rebuilt(work, insets=insets))


def cut(text: str, index: int, lozenge: bool) -> Answer:
    """Make the canvas a lozenge, or the rectangle around it."""
    return rewritten(text, index, _rebuilt(work_of(text, index), lozenge=lozenge))


def erase(text: str, index: int, axis: Axis, at: float, start: float, end: float) -> Answer:
    """Take the line off one segment."""
    work = work_of(text, index)
    pieces = [rest for p in work.pieces for rest in (_piece_without(p, start, end) if p[:2] == (axis, at) else [p])]
    overs = [each for each in work.overs if each[axis] != at or not start <= each[1 - axis] <= end]
    return rewritten(text, index, _rebuilt(work, pieces=pieces, overs=overs))


def draw(text: str, index: int, axis: Axis, at: float, cell: Box) -> Answer:
    """Draw a line across a cell. Near a grid point it goes on that point, and joins any line that it continues."""
    work = work_of(text, index)
    side, (near, far), (start, end) = work.canvas[axis], cell[axis::2], cell[1 - axis :: 2]
    parallel = [piece for piece in work.pieces if piece.axis == axis]

    def missing(at: float) -> list[Piece]:
        """What a line across the cell adds to those on its grid point."""
        there = [piece for piece in parallel if piece.at == at]
        models = there or parallel or work.pieces or [Piece(axis, at, start, end, float(default_width(*work.canvas)))]
        width = statistics.median_low(piece.width for piece in models)
        color, shade = statistics.mode((piece.color, piece.shade) for piece in models)
        rests = [Piece(axis, at, start, end, width, color=color, shade=shade)]
        for piece in there:
            rests = [rest for whole in rests for rest in _piece_without(whole, piece.start, piece.end)]
        return rests

    def with_line(at: float) -> Composition:
        return _rebuilt(work, pieces=functools.reduce(_joined, missing(at), work.pieces))

    points = [point for point in work.points[axis] if near <= point <= far and abs(point - at) <= SNAP * side]
    places = sorted(filter(missing, points), key=lambda point: abs(point - at))
    low, high = near + ink(work, GridPoint(axis, near)), far - ink(work, GridPoint(axis, far))
    if low <= at <= high:
        step, room = step_of(work, axis), missing(math.inf)[0].width / 2 + 2 * finest(side)
        first, last = math.ceil((low + room) / step), math.floor((high - room) / step)
        places += [multiple(min(max(round(at / step), first), last), step)] if first <= last else []
    for drawn in map(with_line, places):
        if _overlaps_in(drawn) <= _overlaps_in(work):
            return rewritten(text, index, drawn)
    raise StijlError("there is no room for a line here" if low <= at <= high else "there is a line here already")


def _overlaps_in(work: Composition) -> int:
    return int(np.sum(find_faults(work.batch)["fault"] == Fault.OVERLAP))


def fix(text: str, index: int) -> Answer:
    """The fewest changes that make the work legal. The page lists them, and takes the text only if asked."""
    fixed = stijl.fix(work_of(text, index))
    return rewritten(text, index, fixed.works[0]) | {"changes": [change.message for change in fixed.changes]}


def rewritten(text: str, index: int, work: Composition) -> Answer:
    return answer(without_ended(document_of(text).rewritten(work, index), document_of(text)), index)


def answer(document: Document, index: int) -> Answer:
    source = document.works.info(index).source
    return {"text": document.text, "view": view(document.text, source.work.line if source else 1)}


def _color(name: str) -> int:
    if name not in COLORS:
        raise StijlError(f"there is no colour '{name}'", nearest_hint(name, COLORS))
    return COLORS.index(name)


def _rebuilt(work: Composition, **parts: Any) -> Composition:
    """A grid point goes with the last part that used it. One that was declared bare stays."""
    used = work.with_parts().points
    bare = [point for point in work.info.names.values() if point.position not in used[point.axis]]
    return work.with_parts(points=bare, **parts)


def _snapped(work: Composition, axis: int, low: float, high: float) -> tuple[float, float]:
    """A stretch on the tools' steps, and on the canvas. Its length is at least one step."""
    step, side = step_of(work, axis), work.canvas[axis]
    length = min(max(round((high - low) / step), 1), max(steps := math.floor(side / step), 1))
    first = max(min(round(low / step), steps - length), 0)
    return multiple(first, step), min(multiple(first + length, step), side)


def _joined(pieces: list[Piece], new: Piece) -> list[Piece]:
    """The pieces and a new one, which takes in those of its width and colour that it continues."""
    others = []
    for piece in pieces:
        is_alike = (piece[:2], piece.width, piece.color, piece.shade) == (new[:2], new.width, new.color, new.shade)
        if is_alike and (piece.end == new.start or piece.start == new.end):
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
