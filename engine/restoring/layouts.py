"""The ways in which lines and seams can run under a mask, and the small changes that lead from one to another."""

import itertools
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stijl.engine import pins
from stijl.engine.restoring.visible import Visible
from stijl.grammar.batch import Piece
from stijl.grammar.boxes import faces
from stijl.grammar.masks import Span
from stijl.grammar.structure import structure
from stijl.grammar.words import FILL_BOTH, MAX_GAP, X, Y

PITCH = 0.02  # of the side: between the places that a hidden line may have
CLEARANCE = 0.012  # of the side: a hidden line keeps so far from the mask's side, so as not to trace it
SETTLING_ROUNDS = 4
START, END = 0, 1


class Stroke(NamedTuple):
    """A line or, with no width, a seam."""

    axis: int
    at: float
    ends: Span
    gaps: Span
    width: float
    track: int


class Track(NamedTuple):
    """Where one stroke may run: over all that is `seen` of it, if anything is, and at most to the ends of `reach`."""

    axis: int
    at: float
    width: float
    reach: Span
    seen: Piece | None = None


Layout = tuple[Stroke, ...]  # in order
Spans = list[tuple[float, float, float]]  # the position, start and end of each of one direction's whole strokes


class Layouts:
    def __init__(self, visible: Visible) -> None:
        self.visible, self.canvas, self.mask = visible, visible.canvas, visible.mask
        strokes = structure(visible.work.batch, orders=False).strokes
        seams = [
            Piece(*seam) for seam in strokes[strokes["seam"]][["axis", "position", "low", "high", "width"]].tolist()
        ]
        seen = [*visible.pieces, *(part for seam in seams for part in self.mask.seen_of_piece(seam))]
        self.has_seams = len(seen) > len(visible.pieces)
        self._seen_ends = {(p.axis, p.at, p.start) for p in seen}, {(p.axis, p.at, p.end) for p in seen}
        self.tracks = [Track(piece.axis, piece.at, piece.width, self._reach(piece), piece) for piece in seen]
        self.tracks += [track for is_seam in (False, True) for axis in (X, Y) for track in self._hidden(axis, is_seam)]
        gaps = [gap for piece in visible.pieces for gap in (piece.start_gap, piece.end_gap) if gap]
        self.usual_gap = statistics.median_low(gaps) if gaps else 0.0

    def _reach(self, piece: Piece) -> Span:
        start, end, slack = piece.start, piece.end, self.mask.slack
        for low, high in self.mask.runs(piece.axis, piece.at, piece.width):
            start = min(start, low) if low - slack <= piece.start <= high + slack else start
            end = max(end, high) if low - slack <= piece.end <= high + slack else end
        return start, end

    def _hidden(self, axis: int, is_seam: bool) -> Iterator[Track]:
        """Tracks that are wholly under the mask, in order. A line has the width of the nearest of its direction."""
        side, sketch = self.canvas[axis], self.visible.sketch
        places = pins.tidy(np.arange(PITCH / 2, 1, PITCH) * side, np.array(side))
        if sketch.grid:
            places = (np.rint(places / (module := sketch.grid[axis].along(side))) * module).round(pins.EXACT)
        pinned = [at for at, point in zip(self.visible.positions, sketch.points, strict=True) if point.axis == axis]
        narrow = (box[axis::2] for box in self.mask.rectangles if box[axis + 2] - box[axis] < 4 * PITCH * side)
        middles = [] if sketch.grid else [(low + high) / 2 for low, high in narrow]
        for at in sorted({*places.tolist(), *pinned, *middles}):
            nearest = min(self.visible.pieces, key=lambda p: (p.axis != axis, abs(p.at - at)), default=None)
            width = 0.0 if is_seam else nearest.width if nearest and not sketch.line_width else self.visible.line_width
            room = width + (0 if at in middles else 2 * CLEARANCE * side)
            low, high = faces(at, width, side)
            if low >= 0 and high <= side and (width or 0 < at < side):
                yield from (Track(axis, at, width, run) for run in self._clear_runs(axis, at, room or self.mask.slack))

    def _clear_runs(self, axis: int, at: float, room: float) -> list[Span]:
        """The canvas's edge needs no clearance."""
        low, high = max(at - room / 2, 0.0), min(at + room / 2, self.canvas[axis])
        return self.mask.runs(axis, (low + high) / 2, high - low)

    def carried_on(self) -> list[Layout]:
        """All that is seen, carried on as far as it can go, and no further than it must."""
        seen = [(number, track, track.seen) for number, track in enumerate(self.tracks) if track.seen]
        return [
            self._settled(
                [
                    Stroke(t.axis, t.at, t.reach if t.width and is_far else p[2:4], p[5:7], t.width, number)
                    for number, t, p in seen
                ]
            )
            for is_far in (True, False)
        ]

    def with_an_end_moved(self, layout: Layout) -> Iterator[Layout]:
        spans = _spans(layout)
        for (number, stroke), end in itertools.product(enumerate(layout), (START, END)):
            for stop in self._stops(stroke, end, spans):
                if stop != stroke.ends[end]:
                    strokes = [self._giving_way(other, stroke, end) for other in layout]
                    strokes[number] = self._ending(stroke, end, stop)
                    yield self._settled(strokes)

    def with_a_gap(self, layout: Layout) -> Iterator[Layout]:
        for (number, stroke), end in itertools.product(enumerate(layout), (START, END)):
            inner, edge = self._limits(stroke, end)[0], end * self.canvas[1 - stroke.axis]
            if stroke.width and stroke.ends[end] == edge and stroke.gaps[end] < self.usual_gap < abs(edge - inner):
                gaps = _with(stroke.gaps, end, self.usual_gap)
                yield (*layout[:number], stroke._replace(gaps=gaps), *layout[number + 1 :])

    def with_a_stroke(self, layout: Layout, is_seam: bool) -> Iterator[tuple[Layout, Stroke]]:
        """Each hidden stroke that would cut one cell in two."""
        spans = _spans(layout)
        for number, (axis, at, width, reach, seen) in enumerate(self.tracks):
            if seen or bool(width) == is_seam:
                continue
            edges = [edge for edge in (0.0, self.canvas[1 - axis]) if edge in reach]
            for ends in itertools.pairwise(sorted({*self._crossings(spans, axis, at, *reach), *edges})):
                stroke = Stroke(axis, at, ends, (0.0, 0.0), width, number)
                if not any(_collide(stroke, other) for other in layout):
                    yield self._settled([*layout, stroke]), stroke

    def with_a_stroke_shifted(self, layout: Layout) -> Iterator[Layout]:
        for number, stroke in enumerate(layout):
            for other, track in enumerate(() if self.tracks[stroke.track].seen else self.tracks):
                is_like = not track.seen and track.axis == stroke.axis and bool(track.width) == bool(stroke.width)
                is_near = is_like and 0 < abs(track.at - stroke.at) < 2.5 * PITCH * self.canvas[track.axis]
                if is_near and track.reach[START] <= stroke.ends[START] and stroke.ends[END] <= track.reach[END]:
                    moved = stroke._replace(at=track.at, width=track.width, track=other)
                    yield self._settled([*layout[:number], moved, *layout[number + 1 :]])

    def choices_in(self, layout: Layout) -> int:
        """How many of its lengths were chosen from a continuum: each stands for all those within a pitch."""
        count = 0
        for stroke in layout:
            seen = self.tracks[stroke.track].seen
            count += not seen and 0 < stroke.at < self.canvas[stroke.axis]
            if any(stroke.gaps):
                count += sum(
                    gap != known for gap, known in zip(stroke.gaps, seen[5:7] if seen else (0, 0), strict=True)
                )
        return count

    def pieces(self, layout: Layout, one_width: bool = False) -> list[Piece]:
        """Lines that meet are joined. With `one_width`, the first width stands for all, which is quicker to trace."""
        pieces: list[Piece] = []
        for axis, at, ends, gaps, width, track in layout:
            seen, last = self.tracks[track].seen, pieces[-1] if pieces else None
            piece = Piece(axis, at, *ends, width, *gaps, *(seen[7:9] if seen else (FILL_BOTH, FILL_BOTH)))
            if not width:
                continue
            if last is None or last[:2] != piece[:2] or last.end < piece.start:
                pieces.append(piece)
            elif last.end < piece.end and (one_width or last.width == width):
                pieces[-1] = last._replace(end=piece.end, end_gap=piece.end_gap, end_fill=piece.end_fill)
            elif last.end < piece.end:
                joint = (last.end + piece.start) / 2
                pieces[-1:] = last._replace(end=joint), piece._replace(start=joint)
        return pieces

    def _limits(self, stroke: Stroke, end: int) -> Span:
        """How far in and how far out an end may lie."""
        track = self.tracks[stroke.track]
        inner = stroke.ends[1 - end] if track.seen is None else track.seen.end if end else track.seen.start
        return inner, track.reach[end]

    def _stops(self, stroke: Stroke, end: int, spans: Sequence[Spans]) -> list[float]:
        """What an end could lean on, from the inmost out."""
        inner, outer = self._limits(stroke, end)
        if inner == outer:
            return [inner]
        length, own = self.canvas[1 - stroke.axis], self.tracks[stroke.track]
        stops = self._crossings(spans, stroke.axis, stroke.at, min(inner, outer), max(inner, outer))
        if outer == end * length or (own.seen and own.width and abs(end * length - outer) <= MAX_GAP * length):
            stops.append(end * length)
        if (stroke.axis, stroke.at, outer) in self._seen_ends[1 - end]:
            stops.append(outer)
        return sorted({*stops} - {stroke.ends[1 - end]}, reverse=end == START)

    def _crossings(self, spans: Sequence[Spans], axis: int, at: float, low: float, high: float) -> list[float]:
        """From `low` to `high` along a track, the strokes that run through it, or up to it if it is the edge."""
        inside = min(max(at, self.mask.slack), self.canvas[axis] - self.mask.slack)
        return [where for where, start, end in spans[1 - axis] if low <= where <= high and start < inside < end]

    def _ending(self, stroke: Stroke, end: int, stop: float) -> Stroke:
        """A line that the mask does not hide right up to the edge has a gap there."""
        reach = self.tracks[stroke.track].reach[end]
        gap = max(stop - reach if end else reach - stop, 0.0)
        return stroke._replace(ends=_with(stroke.ends, end, stop), gaps=_with(stroke.gaps, end, gap))

    def _giving_way(self, other: Stroke, stroke: Stroke, end: int) -> Stroke:
        """Of two strokes that meet under the mask, the second falls back when the first one's end is moved."""
        inner, outer = self._limits(other, 1 - end)
        is_facing = other[:2] == stroke[:2] and other != stroke and outer == self._limits(stroke, end)[0] != inner
        return self._ending(other, 1 - end, inner) if is_facing and self.tracks[other.track].seen else other

    def _settled(self, strokes: list[Stroke]) -> Layout:
        """Each loose end runs on to the next thing that holds it or, if there is none, falls back."""
        for _ in range(SETTLING_ROUNDS):
            strokes.sort()
            spans, before = _spans(strokes), strokes
            strokes = [self._held(self._held(stroke, START, spans), END, spans) for stroke in strokes]
            if strokes == before:
                break
        return tuple(sorted(strokes))

    def _held(self, stroke: Stroke, end: int, spans: Sequence[Spans]) -> Stroke:
        now = stroke.ends[end]
        if now in (0, self.canvas[1 - stroke.axis]) or now in (stops := self._stops(stroke, end, spans)) or not stops:
            return stroke
        ahead = (stop for stop in stops if (stop > now) == (end == END))
        return self._ending(stroke, end, next(ahead, stops[-1]))


def _with(pair: Span, end: int, value: float) -> Span:
    return (pair[START], value) if end else (value, pair[END])


def _spans(strokes: Sequence[Stroke]) -> tuple[Spans, Spans]:
    """By direction. Strokes that carry each other on count as one."""
    spans: tuple[Spans, Spans] = [], []
    for axis, at, (start, end), _, _, _ in strokes:
        if (own := spans[axis]) and own[-1][0] == at and own[-1][2] >= start:
            own[-1] = at, own[-1][1], max(own[-1][2], end)
        else:
            own.append((at, start, end))
    return spans


def _collide(one: Stroke, other: Stroke) -> bool:
    """A line may take the place of a seam."""
    if one.axis != other.axis or abs(one.at - other.at) > (one.width + other.width) / 2:
        return False
    is_beside = max(one.ends[START], other.ends[START]) < min(one.ends[END], other.ends[END])
    return is_beside and not (one.at == other.at and one.width and not other.width)
