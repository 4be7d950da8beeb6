"""Rectangles that hide a part of a work, and what is left to be seen."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.boxes import faces
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.violations import Violation, violations
from stijl.grammar.words import FILL_BOTH, X, Y

Box = tuple[float, float, float, float]  # left, top, right, bottom
Span = tuple[float, float]
Hidden = str | Sequence[float] | Sequence[str | Sequence[float]]

SLACK = 1e-6  # of the canvas's longer side: anything thinner is rounding
MAX_RECTANGLES = 100
NUMBERS = (int, float, np.number)
_END = r"\s*(\d+\.?\d*|\.\d+)\s*(%?)\s*"
_RANGES = re.compile("[,;]".join([rf"{_END}(?:\.{{2,3}}|[-–…]|to){_END}"] * 2))


def read_hidden(hidden: Hidden, canvas: tuple[float, float] | None) -> tuple[Box, ...]:
    """Rectangles in shares of the canvas, from texts such as '60%..100%, 50%..100%', or from their sides as shares."""
    given = [each for each in hidden if not isinstance(each, NUMBERS)]
    if isinstance(hidden, str) or len(given) < len(hidden):
        return (_rectangle(hidden, canvas),)
    return tuple(_rectangle(each, canvas) for each in given)


def _rectangle(given: Hidden, canvas: tuple[float, float] | None) -> Box:
    hint = "give a range across and a range down, as in '60%..100%, 50%..100%'"
    shares, shown = [each for each in given if isinstance(each, NUMBERS)], f"{given!r:.80}"
    if isinstance(given, str) and (match := _RANGES.fullmatch(given)):
        ends = [(float(match[group]), match[group + 1]) for group in (1, 5, 3, 7)]
        if len({sign for number, sign in ends if number}) > 1:
            raise StijlError(f"{shown} mixes percentages and lengths", hint)
        if canvas is None and not any(sign for _, sign in ends):
            raise StijlError(f"{shown} is in lengths, but the size of the canvas is not given", hint)
        sides = (canvas or (1.0, 1.0)) * 2
        shares = [number / (100 if sign else side) for (number, sign), side in zip(ends, sides, strict=True)]
    if len(shares) != 4:
        raise StijlError(f"{shown} is no rectangle to hide", hint)
    left, top, right, bottom = map(float, shares)
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise StijlError(
            f"{shown} is no part of the canvas", "let each range rise, from no less than 0% to 100% at most"
        )
    return left, top, right, bottom


def box_along(axis: int, across: Span, along: Span) -> Box:
    """The box that a line of this direction would fill."""
    (left, right), (top, bottom) = (across, along) if axis == X else (along, across)
    return left, top, right, bottom


def ink_of(piece: Piece, canvas: tuple[float, float]) -> Box:
    across = faces(piece.at, piece.width, canvas[piece.axis])
    return box_along(piece.axis, across, (piece.start + piece.start_gap, piece.end - piece.end_gap))


def uncovered(box: Box, covers: Iterable[Box], slack: float = 0.0) -> list[Box]:
    """What is left of a box, as boxes."""
    parts = [box]
    for cover in covers:
        parts = [rest for part in parts for rest in _without(part, cover, slack)]
    return parts


def _without(box: Box, cover: Box, slack: float) -> list[Box]:
    left, top, right, bottom = box
    near, high, far, low = max(left, cover[0]), max(top, cover[1]), min(right, cover[2]), min(bottom, cover[3])
    if far - near <= slack or low - high <= slack:
        return [box]
    parts = (left, top, near, bottom), (near, top, far, high), (near, low, far, bottom), (far, top, right, bottom)
    return [part for part in parts if min(part[2] - part[0], part[3] - part[1]) > slack]


class Mask:
    """The rectangles, and what lies under a line between its centre and them: that cannot be seen either."""

    def __init__(self, canvas: tuple[float, float], rectangles: Sequence[Box], pieces: Sequence[Piece]) -> None:
        if len(rectangles) > MAX_RECTANGLES:
            raise LimitError(f"{len(rectangles):,} rectangles are unknown; the limit is {MAX_RECTANGLES}")
        self.canvas, self.rectangles, self.slack = canvas, list(rectangles), SLACK * max(canvas)
        self.boxes = list(rectangles)
        self._strips: list[list[Box]] = []  # by the direction of the lines that they lie under
        for axis in (X, Y):
            self._strips.append([strip for piece in pieces if piece.axis == axis for strip in self._under(piece)])
            self.boxes += self._strips[axis]

    @staticmethod
    def over(work: Composition, hidden: Sequence[Box]) -> "Mask":
        """From rectangles in shares of the canvas. Inner sides are rounded, as one would write them."""
        sides = work.canvas * 2
        boxes = [
            [at if share == 1 else float(f"{share * at:.6g}") for share, at in zip(box, sides, strict=True)]
            for box in hidden
        ]
        return Mask(work.canvas, [(left, top, right, bottom) for left, top, right, bottom in boxes], work.pieces)

    def _under(self, piece: Piece) -> Iterator[Box]:
        axis, ink = piece.axis, ink_of(piece, self.canvas)
        for box in self.boxes if 0 < piece.at < self.canvas[axis] else ():
            (near, far), (start, end) = box[axis::2], box[1 - axis :: 2]
            along = max(start, ink[1 - axis]), min(end, ink[3 - axis])
            for low, high in ((piece.at, near), (far, piece.at)):
                if ink[axis] <= low < high <= ink[axis + 2] and along[0] < along[1]:
                    yield box_along(axis, (low, high), along)

    def runs(self, axis: int, at: float, width: float) -> list[Span]:
        """Where a line would be wholly hidden. A seam is seen only where both its sides are."""
        side, length = self.canvas[axis], self.canvas[1 - axis]
        if not width:
            near = [box for box in self.boxes if box[axis] - self.slack <= at <= box[axis + 2] + self.slack]
            return _rest((0.0, length), _rest((0.0, length), [(box[1 - axis], box[3 - axis]) for box in near]))
        ink = box_along(axis, faces(at, width, side), (0.0, length))
        seen = uncovered(ink, [*self.rectangles, *self._strips[1 - axis]], self.slack)
        return _rest((0.0, length), [(box[1 - axis], box[3 - axis]) for box in seen])

    def hides(self, x: float, y: float) -> bool:
        near = self.slack
        return any(x0 - near <= x <= x1 + near and y0 - near <= y <= y1 + near for x0, y0, x1, y1 in self.boxes)

    def seen_of_piece(self, piece: Piece) -> Iterator[Piece]:
        """A tip that is seen keeps its gap."""
        tips = piece.start + piece.start_gap, piece.end - piece.end_gap
        for start, end in _rest(tips, self.runs(piece.axis, piece.at, piece.width)):
            part = piece if start == tips[0] else piece._replace(start=start, start_gap=0.0, start_fill=FILL_BOTH)
            if end - start > self.slack:
                yield part if end == tips[1] else part._replace(end=end, end_gap=0.0, end_fill=FILL_BOTH)

    def seen_of_paint(self, paint: Paint) -> Iterator[Paint]:
        return (Paint(paint.color, *box, paint.shade) for box in uncovered(paint[1:5], self.boxes, self.slack))

    def seen(self, work: Composition) -> Composition:
        pieces = [part for piece in work.pieces for part in self.seen_of_piece(piece)]
        paints = [part for paint in work.paints for part in self.seen_of_paint(paint)]
        return Composition.build(work.canvas, pieces, paints, work.with_info(source=None, comments=None).info)

    def violations_in_view(self, seen: Composition) -> list[Violation]:
        """Those that nothing under the mask could mend."""
        return [
            each
            for each in violations(seen.batch)
            if each.code != "no-vertical"
            and not (each.code in ("hanging-line", "not-rectangular") and self.hides(each.x, each.y))
        ]


def _rest(whole: Span, taken: Iterable[Span]) -> list[Span]:
    (start, end), rest = whole, []
    for low, high in [*sorted(taken), (end, end)]:
        rest += [(start, min(low, end))] if start < min(low, end) else []
        start = max(start, high)
    return rest
