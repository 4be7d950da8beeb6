"""What a sketch with unknown rectangles says is seen."""

from collections.abc import Iterator

import numpy as np

from stijl.engine import pins
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import ImpossibleError, Place, StijlError
from stijl.grammar.info import Info, Source
from stijl.grammar.language.widths import WIDTHS_IN_A_SIDE
from stijl.grammar.masks import Mask, ink_of, uncovered
from stijl.grammar.sketch import LinePin, Range, Sketch
from stijl.grammar.words import WHITE, X, Y


class Visible:
    """The pins as the parts of a work, which is seldom legal, since its lines break off where the mask begins."""

    def __init__(self, sketch: Sketch) -> None:
        for what, place in _left_open(sketch):
            hint = "say exactly what is seen, and cover the rest with 'unknown'"
            raise StijlError(f"a sketch with 'unknown' cannot have {what}", hint, place)
        placed = pins.place(sketch, fresh_tapes(0, np.arange(1)), np.ones((1, 2)))
        self.sketch, self.positions, (width, height) = sketch, placed.positions[0].tolist(), placed.canvas[0].tolist()
        self.canvas: tuple[float, float] = width, height
        self.line_width = float(np.nan_to_num(placed.line_width[0], nan=min(self.canvas) / WIDTHS_IN_A_SIDE))
        rectangles = [tuple(np.round(unknown[:4], pins.EXACT).tolist()) for unknown in sketch.unknowns]
        self.mask = Mask(self.canvas, rectangles, [])
        sizes = np.nan_to_num(placed.widths[0], nan=self.line_width).tolist(), placed.gaps[0].tolist()
        self.pieces = list(map(self._piece, sketch.lines, *sizes))
        self.paints = []
        for pin in sketch.colors:
            left, top, right, bottom = (self.positions[side] for side in pin[1:5])
            sides = min(left, right), min(top, bottom), max(left, right), max(top, bottom)
            self.paints.append(Paint(pin.colors[0], *sides, pin.shade))
        self.mask = Mask(self.canvas, rectangles, self.pieces)
        of_lines, of_colors = ([pin.place for pin in each] for each in (sketch.lines, sketch.colors))
        source = Source(sketch.places["sketch"], of_lines, of_colors)
        self.work = Composition.build(self.canvas, self.pieces, self.paints, Info(source=source))

    def _piece(self, line: LinePin, width: float, gaps: list[float]) -> Piece:
        """An open end is where the line goes out of sight."""
        axis, at = self.sketch.points[line.point].axis, self.positions[line.point]
        start, end = (None if end.point is None else self.positions[end.point] for end in (line.start, line.end))
        runs = self.mask.runs(axis, at, width)
        if start is None and end is not None:
            start = max((high for _, high in runs if high < end), default=None)
        elif end is None and start is not None:
            end = min((low for low, _ in runs if low > start), default=None)
        if start is None or end is None:
            hint = "give the end that is seen, and keep '?' for the one that is hidden"
            raise StijlError("this line's open end does not run into an unknown rectangle", hint, line.place)
        (start, start_gap, start_fill), (end, end_gap, end_fill) = sorted(
            [(start, gaps[0], line.start.fill), (end, gaps[1], line.end.fill)]
        )
        return Piece(axis, at, start, end, width, start_gap, end_gap, start_fill, end_fill)

    def require_restorable(self) -> None:
        for found in self.mask.violations_in_view(self.work):
            message = f"the sketch is impossible. What is seen breaks the grammar: {found.code}: {found.message}"
            error = ImpossibleError(message, f"{found.hint}; or cover that place with 'unknown'", found.source)
            error.lines = [found.source] if found.source else []
            raise error

    def known_colors(self) -> list[Paint]:
        """The pinned colours, and the white of all else that is seen."""
        covers = [*self.mask.boxes, *(paint[1:5] for paint in self.paints)]
        return [*self.paints, *(Paint(WHITE, *box) for box in uncovered((0, 0, *self.canvas), covers, self.mask.slack))]

    def shows_more(self, work: Composition) -> bool:
        """Whether a work has a line or colour in view that the sketch has not."""
        lines, hidden, slack = [ink_of(piece, self.canvas) for piece in self.pieces], self.mask.boxes, self.mask.slack
        return any(uncovered(ink_of(piece, work.canvas), [*hidden, *lines], slack) for piece in work.pieces) or any(
            uncovered(paint[1:5], [*hidden, *(own[1:5] for own in self.paints if own.color == paint.color)], slack)
            for paint in work.paints
            if paint.color != WHITE
        )


def _left_open(sketch: Sketch) -> Iterator[tuple[str, Place]]:
    def is_range(*sizes: Range | None) -> bool:
        return any(size and not size.is_fixed for size in sizes)

    yield from (("an open grid point", point.place) for point in sketch.points if point.is_open)
    yield from (("'segments ?'", line.place) for line in sketch.lines if line.any_segments)
    sized = (line for line in sketch.lines if is_range(line.width, line.start.gap, line.end.gap))
    yield from (("a range of sizes", line.place) for line in sized)
    yield from [("a range of sizes", sketch.places["line-width"])] if is_range(sketch.line_width) else ()
    yield from (("'clear'", pin.place) for pin in sketch.colors if pin.clear)
    yield from (("a choice of colours", pin.place) for pin in sketch.colors if len(pin.colors) > 1)
    yield from [("'symmetric'", sketch.places["symmetric"])] if sketch.mirrors[X] or sketch.mirrors[Y] else ()
