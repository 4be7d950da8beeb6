"""The edits that bear on one fault. Whatever mends a work must mend that fault too, so the search tries no others."""

import bisect
import functools
import itertools
import statistics
from collections.abc import Iterable, Iterator, Sequence

from constraint import Problem

from stijl.engine.repair.edits import Edit, Part
from stijl.grammar.batch import Paint, Piece
from stijl.grammar.boxes import faces
from stijl.grammar.geometry import Row, Table
from stijl.grammar.language.widths import default_width
from stijl.grammar.legality import NOTHING, Fault
from stijl.grammar.words import BLACK, FILL_BOTH, MAX_GAP, NO_SHADE, VERTICAL, X, Y

JUNCTION_FAULTS = (Fault.LOOSE_END, Fault.ELBOW)
SIDES = (("left", "right"), ("top", "bottom"))
NEAREST = 24  # places tried for an end; a line or a side of a colour moves to a quarter as many
CLEARANCE = 0.8  # of the room between its neighbours, which a narrowed line takes


@functools.lru_cache(maxsize=4096)
def spans_through(
    point: float, anchors: tuple[float, ...], taken: tuple[tuple[float, float], ...]
) -> list[list[float]]:
    """Where a new line can run: from anchor to anchor, to or through a point, and over no stretch that is taken."""
    problem = Problem()
    problem.addVariable("start", [anchor for anchor in anchors if anchor <= point] or [point])
    problem.addVariable("end", [anchor for anchor in anchors if anchor >= point] or [point])
    problem.addConstraint(lambda start, end: start < end, ("start", "end"))
    problem.addConstraint(lambda start, end: all(end <= a or b <= start for a, b in taken), ("start", "end"))
    return sorted([span["start"], span["end"]] for span in problem.getSolutions())


class Proposals:
    """For one state of a work. `points` are the grid points on the canvas, the only places that an edit may use."""

    def __init__(self, points: Sequence[list[float]], parts: Sequence[Part], faults: Table, lozenge: bool) -> None:
        self.points, self.lozenge, self.canvas = points, lozenge, (points[X][-1], points[Y][-1])
        self.pieces = [part for part in parts if isinstance(part, Piece)]
        self.paints = [part for part in parts if isinstance(part, Paint)]
        junctions = faults[(faults["fault"] == Fault.LOOSE_END) | (faults["fault"] == Fault.ELBOW)]
        self.troubled = set(junctions["x"].tolist()), set(junctions["y"].tolist())

    def for_fault(self, fault: Row) -> Iterator[Edit]:
        kind, place = Fault(fault["fault"]), (float(fault["x"]), float(fault["y"]))
        if kind in JUNCTION_FAULTS:
            for axis in (X, Y):
                yield from self._lines_at(axis, place[axis], place[1 - axis])
            yield from self._colors_at(place)
        elif kind == Fault.NO_VERTICAL:
            for at in _nearest(self.points[X][1:-1] or [0.0], place[X], NEAREST // 4):
                for along in (0.0, place[Y], self.canvas[Y]):
                    yield from self._additions(VERTICAL, at, along)
        elif fault["piece"] != NOTHING:
            for piece in (self.pieces[n] for n in (fault["piece"], fault["other"]) if n != NOTHING):
                yield from (*self._reshapings(piece), *self._end_moves(piece), *self._resizings(piece))
            if kind == Fault.GAP_BEFORE_CROSSING:
                yield from self._crossing_lines(self.pieces[fault["piece"]], place)
        else:
            paints = [self.paints[n] for n in (fault["paint"], fault["other"]) if n != NOTHING]
            for paint in paints:
                yield from self._repaintings(paint, paints)

    def _lines_at(self, axis: int, at: float, along: float) -> Iterator[Edit]:
        own = [piece for piece in self.pieces if piece[:2] == (axis, at)]
        before, after = [p for p in own if p.end < along], [p for p in own if p.start > along]
        for piece in (piece for piece in own if piece.start <= along <= piece.end):
            yield from (*self._reshapings(piece), *self._end_moves(piece))
        for piece in sorted(before, key=lambda piece: piece.end)[-1:] + sorted(after)[:1]:
            yield from (edit for edit in self._end_moves(piece) if edit.new[0][2] <= along <= edit.new[0][3])
        parallel = [p for p in self.pieces if p.axis == axis and p.at != at and p.start <= along <= p.end]
        for piece in sorted(parallel, key=lambda piece: abs(piece.at - at))[: NEAREST // 4]:
            yield from self._moves(piece, [at])
        yield from self._additions(axis, at, along)

    def _crossing_lines(self, gapped: Piece, tip: tuple[float, float]) -> Iterator[Edit]:
        """Those that meet a line within its gap."""
        axis = 1 - gapped.axis
        low, high = sorted((tip[axis], min((0.0, self.canvas[axis]), key=lambda edge: abs(edge - tip[axis]))))
        for piece in self.pieces:
            if piece.axis == axis and low <= piece.at <= high and piece.start <= gapped.at <= piece.end:
                yield from (*self._reshapings(piece), *self._end_moves(piece))

    def _anchors(self, axis: int, at: float, near: float) -> list[float]:
        """Where a line on this grid point might end: on what crosses it, or on what a further edit might put there."""
        found = {0.0, self.canvas[1 - axis], *self.troubled[1 - axis]}
        for piece in self.pieces:
            if piece.axis != axis and piece.start <= at <= piece.end:
                found.add(piece.at)
            elif piece.axis == axis and piece.at == at:
                found.update((piece.start, piece.end))
        for paint in self.paints:
            if _extent(paint, axis)[0] <= at <= _extent(paint, axis)[1]:
                found.update(_extent(paint, 1 - axis))
        side = self.canvas[1 - axis]
        return sorted({0.0, side, *_nearest((place for place in found if 0 <= place <= side), near, NEAREST)})

    def _end_moves(self, piece: Piece) -> Iterator[Edit]:
        side = self.canvas[1 - piece.axis]
        for start in self._anchors(piece.axis, piece.at, piece.start):
            if piece.start != start < piece.end:
                moved = piece._replace(start=start, start_gap=0.0, start_fill=FILL_BOTH)
                yield Edit("extend" if start < piece.start else "trim", (piece,), (moved,))
        for end in self._anchors(piece.axis, piece.at, piece.end):
            if piece.end != end > piece.start:
                moved = piece._replace(end=end, end_gap=0.0, end_fill=FILL_BOTH)
                yield Edit("extend" if end > piece.end else "trim", (piece,), (moved,))
        widest = MAX_GAP * side + self._hidden(piece)
        if 0 < (gap := piece.start + piece.start_gap) <= widest and piece.start:
            yield Edit("gap", (piece,), (piece._replace(start=0.0, start_gap=gap),))
        if 0 < (gap := round(side - piece.end + piece.end_gap, 9)) <= widest and piece.end != side:
            yield Edit("gap", (piece,), (piece._replace(end=side, end_gap=gap),))

    def _hidden(self, piece: Piece) -> float:
        """How much of a gap at either end a lozenge would hide."""
        return abs(piece.at / self.canvas[piece.axis] - 0.5) * self.canvas[1 - piece.axis] * self.lozenge

    def _reshapings(self, piece: Piece) -> Iterator[Edit]:
        yield from (Edit("remove", line, ()) for line in self._piece_and_line(piece))
        yield from self._moves(piece, self._places_near(piece.axis, piece.at))

    def _moves(self, piece: Piece, places: Iterable[float]) -> Iterator[Edit]:
        for line, at in itertools.product(self._piece_and_line(piece), places):
            yield Edit("move", line, tuple(part._replace(at=at) for part in line))

    def _piece_and_line(self, piece: Piece) -> list[tuple[Piece, ...]]:
        """The piece alone, and with those that continue it."""
        line = [piece]
        own = sorted(other for other in self.pieces if other[:2] == piece[:2] and other.start < other.end)
        for other in own:
            line += [other] if other.start == line[-1].end and other not in line else []
        for other in reversed(own):
            line[:0] = [other] if other.end == line[0].start and other not in line else []
        return [(piece,), tuple(line)] if len(line) > 1 else [(piece,)]

    def _places_near(self, axis: int, at: float) -> list[float]:
        troubled = _nearest(self.troubled[axis], at, NEAREST // 4)
        return sorted({*_nearest(self.points[axis], at, NEAREST // 4), *troubled} - {at})

    def _resizings(self, piece: Piece) -> Iterator[Edit]:
        """Of its width, its gaps, or all that lies off the canvas."""
        if 0 < (width := self._width_for(piece, piece.width if piece.width > 0 else None)) != piece.width:
            yield Edit("narrow" if width < piece.width else "widen", (piece,), (piece._replace(width=width),))
        side = self.canvas[1 - piece.axis]
        if piece.start < 0 < side < piece.end:
            yield Edit("trim", (piece,), (piece._replace(start=0.0, end=side),))
        first, last = self.points[1 - piece.axis][1], side - self.points[1 - piece.axis][-2]
        for gap, to_crossing in (("start_gap", first), ("end_gap", last)):
            for size in (0.0, round(_tidy(0.98 * MAX_GAP * side) + self._hidden(piece), 6), _tidy(to_crossing / 2)):
                if size < getattr(piece, gap) or getattr(piece, gap) < 0:
                    yield Edit("extend", (piece,), (piece._replace(**{gap: size}),))  # type: ignore[arg-type]

    def _additions(self, axis: int, at: float, along: float) -> Iterator[Edit]:
        own = [piece for piece in self.pieces if piece[:2] == (axis, at)]
        widths = [piece.width for piece in own or self.pieces if piece.width > 0]
        usual = statistics.median_low(widths) if widths else None
        taken = tuple((piece.start, piece.end) for piece in own)
        color, shade = statistics.mode([(p.color, p.shade) for p in own or self.pieces] or [(BLACK, NO_SHADE)])
        for start, end in spans_through(along, tuple(self._anchors(axis, at, along)), taken):
            piece = Piece(axis, at, start, end, 0.0, color=color, shade=shade)
            # Where there is no room, a further edit may make some.
            width = max(self._width_for(piece, usual), 0.0) or min(widths, default=1.0) / 2
            yield Edit("add", (), (piece._replace(width=width),))

    def _width_for(self, piece: Piece, wanted: float | None) -> float:
        """As much of the wanted width as the canvas and the parallel lines leave room for."""
        side, wanted = self.canvas[piece.axis], wanted or float(default_width(*self.canvas))
        on_edge = piece.at in (0.0, side)
        room = side if on_edge else min(piece.at, side - piece.at)
        for other in self.pieces:
            if other.axis == piece.axis and other.start < piece.end and piece.start < other.end and other is not piece:
                low, high = faces(other.at, other.width, side)
                room = min(room, max(low - piece.at, piece.at - high))
        room *= 1 if on_edge else 2
        return wanted if wanted < room else _tidy(CLEARANCE * room)

    def _colors_at(self, place: tuple[float, float]) -> Iterator[Edit]:
        reaches = [[low <= at <= high for at, (low, high) in zip(place, _extents(p), strict=True)] for p in self.paints]
        touching = [paint for paint, within in zip(self.paints, reaches, strict=True) if all(within)]
        for paint in touching[:NEAREST]:
            yield from self._repaintings(paint, touching)
        for paint, within in zip(self.paints, reaches, strict=True):
            if sum(within) == 1:
                yield from _side_moves(paint, axis := within.index(False), [place[axis]])

    def _repaintings(self, paint: Paint, neighbours: Sequence[Paint]) -> Iterator[Edit]:
        yield Edit("remove", (paint,), ())
        for color in sorted({other.color for other in neighbours} - {paint.color}):
            yield Edit("recolor", (paint,), (paint._replace(color=color, shade=NO_SHADE),))
        for axis in (X, Y):
            places = {place for side in _extent(paint, axis) for place in self._places_near(axis, side)}
            yield from _side_moves(paint, axis, sorted(places | {s for p in neighbours for s in _extent(p, axis)}))
        sides = (self._lines_about(paint, axis, _extent(paint, axis)[end]) for end in (0, 1) for axis in (X, Y))
        for left, top, right, bottom in itertools.product(*sides):
            if left < right and top < bottom and (left, top, right, bottom) != paint[1:5]:
                yield Edit("resize", (paint,), (Paint(paint.color, left, top, right, bottom, paint.shade),))

    def _lines_about(self, paint: Paint, axis: int, side: float) -> list[float]:
        """The line or edge that a side lies on, or else the nearest on each hand."""
        low, high = _extent(paint, 1 - axis)
        lines = {p.at for p in self.pieces if p.axis == axis and p.start < high and low < p.end}
        places = sorted({0.0, self.canvas[axis], *(at for at in lines if 0 < at < self.canvas[axis])})
        after = bisect.bisect(places, side)
        return [side] if side in places else places[max(after - 1, 0) : after + 1]


def _side_moves(paint: Paint, axis: int, places: Iterable[float]) -> Iterator[Edit]:
    for side, place in itertools.product(SIDES[axis], places):
        moved = paint._replace(**{side: place})  # type: ignore[arg-type]
        if moved != paint and moved.left < moved.right and moved.top < moved.bottom:
            yield Edit("resize", (paint,), (moved,))


def _extent(paint: Paint, axis: int) -> tuple[float, float]:
    return (paint.top, paint.bottom) if axis else (paint.left, paint.right)


def _extents(paint: Paint) -> list[tuple[float, float]]:
    return [_extent(paint, X), _extent(paint, Y)]


def _nearest(places: Iterable[float], to: float, count: int) -> list[float]:
    return sorted(places, key=lambda place: (abs(place - to), place))[:count]


def _tidy(length: float) -> float:
    return float(f"{length:.3g}")
