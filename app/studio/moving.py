"""Where the tools may put a grid point, and how far one can be dragged."""

import bisect
import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from stijl.grammar.batch import Composition, Crossing, Paint
from stijl.grammar.errors import StijlError
from stijl.grammar.info import GridPoint
from stijl.grammar.language.document import Document
from stijl.grammar.language.reading import parse
from stijl.grammar.legality import is_legal
from stijl.grammar.sketch import Length, Sketch
from stijl.grammar.structure import structure
from stijl.grammar.words import X, Y
from stijl.studio.parts import boxes_of

Scale = Callable[[int, float], float]  # from an axis and a length along it, to another length

ROUNDING = 1e-9


def finest(side: float) -> float:
    """A round step that gives 200 to 2,000 places along a side."""
    return float(10.0 ** math.floor(math.log10(side / 200)))


def grid_of(work: Composition) -> tuple[float, float] | None:
    """The module of a work's own `grid`, or else that of the sketch which it came from."""
    if work.info.source and work.info.source.grid:
        return work.info.source.grid
    grid = _grid_in(work.info.meta.get("sketch", ""))
    return grid and (grid[X].along(work.canvas[X]), grid[Y].along(work.canvas[Y]))


@functools.lru_cache(maxsize=4)
def _grid_in(text: str) -> tuple[Length, Length] | None:
    with contextlib.suppress(StijlError):
        if "grid" in text.lower() and isinstance(sketch := parse(text), Sketch):
            return sketch.grid
    return None


def step_of(work: Composition, axis: int) -> float:
    """The tools put grid points on its multiples."""
    return grid[axis] if (grid := grid_of(work)) else finest(work.canvas[axis])


def multiple(count: int, step: float) -> float:
    return float(f"{count * step:.12g}")


def ink(work: Composition, point: GridPoint) -> float:
    """How far the lines on a grid point reach into the canvas beside it."""
    width = max((piece.width for piece in work.pieces if piece[:2] == point), default=0.0)
    return width if point.position in (0, work.canvas[point.axis]) else width / 2


def dragged(document: Document, index: int, point: GridPoint, to: float) -> Composition:
    """With a grid point on the step that is nearest to `to`, and the points that follow it moved too.

    It stops where any of them would crowd a neighbour or break a legal work, so a written relation always holds.
    """
    work = document.works[index]
    step, was_legal = step_of(work, point.axis), is_legal(work.batch)[0]
    clearances = functools.cache(lambda point: list(_clearances(work, point)))

    @functools.cache
    def attempt(count: int) -> Composition | None:
        moves = document.following(index, point, multiple(count, step))

        def position(axis: int, at: float) -> float:
            return moves.get(GridPoint(axis, at), at)

        for each, new in moves.items():
            for neighbor, room in clearances(each):
                apart = (position(each.axis, neighbor) - new) * math.copysign(1, neighbor - each.position)
                if apart < min(room, abs(neighbor - each.position)) - ROUNDING:
                    return None
        result = moved(work, position)
        return result if not was_legal or is_legal(result.batch)[0] else None

    here, last = point.position / step, round(min(max(to, 0), work.canvas[point.axis]) / step)
    counts = range(math.ceil(here), last + 1) if last >= here else range(math.floor(here), last - 1, -1)
    reached = len(counts) if attempt(last) else bisect.bisect(counts, False, key=lambda count: not attempt(count))
    return (attempt(counts[reached - 1]) if reached else None) or work


def moved(work: Composition, position: Scale, width: Scale | None = None, gap: Scale | None = None) -> Composition:
    """With each grid point at another `position` and, if these are given, each `width` and `gap` scaled."""

    def block(paint: Paint) -> Paint:
        left, top, right, bottom = map(position, (X, Y, X, Y), paint[1:5])
        return paint._replace(left=left, top=top, right=right, bottom=bottom)

    pieces = [
        p._replace(at=position(p.axis, p.at), start=position(1 - p.axis, p.start), end=position(1 - p.axis, p.end))
        for p in work.pieces
    ]
    if width and gap:
        pieces = [
            p._replace(
                width=width(p.axis, p.width), start_gap=gap(1 - p.axis, p.start_gap), end_gap=gap(1 - p.axis, p.end_gap)
            )
            for p in pieces
        ]
    names = {name: GridPoint(point.axis, position(*point)) for name, point in work.info.names.items()}
    canvas = position(X, work.canvas[X]), position(Y, work.canvas[Y])
    return work.with_parts(
        canvas=canvas,
        pieces=pieces,
        paints=map(block, work.paints),
        insets=map(block, work.insets),
        overs=[Crossing(position(X, x), position(Y, y)) for x, y in work.overs],
        info=replace(work.info, names=names),
        points=names.values(),
    )


def _clearances(work: Composition, point: GridPoint) -> Iterator[tuple[float, float]]:
    """The positions that a grid point may not pass, each with how far it must stay from them."""
    (axis, at), side = point, work.canvas[point.axis]
    own = [piece for piece in work.pieces if piece[:2] == point]
    beside = [p for p in work.pieces if p.axis == axis and any(p.start < o.end and o.start < p.end for o in own)]
    boxes = [*boxes_of(structure(work.batch).cells), *(paint[1:5] for paint in (*work.paints, *work.insets))]
    spans = [box[axis::2] for box in boxes if at in box[axis::2]]
    room = ink(work, point) + 2 * finest(side)
    for neighbor in {0.0, side, *(position for span in spans for position in span), *(p.at for p in beside)} - {at}:
        yield neighbor, room + ink(work, GridPoint(axis, neighbor))
    for piece in work.pieces:
        if piece.axis != axis and piece.start <= at <= piece.end:
            ends = (piece.start, piece.start_gap), (piece.end, piece.end_gap)
            yield from ((end, room + gap) for end, gap in ends if end != at)
