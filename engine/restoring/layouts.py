"""The ways in which lines and seams can run under a mask, and the small changes that lead from one to another."""

import itertools
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stijl.engine.restoring.tracks import PITCH, hidden_tracks, seen_tracks
from stijl.engine.restoring.visible import Visible
from stijl.grammar.batch import Piece
from stijl.grammar.masks import Span
from stijl.grammar.words import MAX_GAP

SHIFTS = 2  # pitches, that a hidden stroke moves at most in one change
SETTLING_ROUNDS = 4
START, END = 0, 1
NO_GAPS = 0.0, 0.0


class Stroke(NamedTuple):
    """A line or, with no width, a seam."""

    axis: int
    at: float
    ends: Span
    gaps: Span
    width: float
    track: int


Layout = tuple[Stroke, ...]  # in order
Spans = list[tuple[float, float, float]]  # the position, start and end of each of one direction's whole strokes


class Layouts:
    def __init__(self, visible: Visible) -> None:
        self.canvas, self.slack, tracks = visible.canvas, visible.mask.slack, [*seen_tracks(visible)]
        self.tracks, self.has_seams = [*tracks, *hidden_tracks(visible)], len(tracks) > len(visible.pieces)
        seen = [track.seen for track in tracks if track.seen]
        self._seen_ends = {(p.axis, p.at, p.start) for p in seen}, {(p.axis, p.at, p.end) for p in seen}
        self._broken_off = [
            Stroke(p.axis, p.at, (p.start, p.end), (p.start_gap, p.end_gap), p.width, track)
            for track, p in enumerate(seen)
        ]
        gaps = [gap for stroke in self._broken_off for gap in stroke.gaps if gap]
        self._usual_gap = statistics.median_low(gaps) if gaps else 0.0

    def carried_on(self) -> list[Layout]:
        """The lines that are seen, carried on as far as they can go; and no further than they must."""
        far = [each._replace(ends=self.tracks[each.track].reach) if each.width else each for each in self._broken_off]
        return [self._settled(far), self._settled(self._broken_off)]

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
            if stroke.width and stroke.ends[end] == edge and stroke.gaps[end] < self._usual_gap < abs(edge - inner):
                gaps = _with(stroke.gaps, end, self._usual_gap)
                yield (*layout[:number], stroke._replace(gaps=gaps), *layout[number + 1 :])

    def with_a_stroke(self, layout: Layout, is_seam: bool) -> Iterator[tuple[Layout, Stroke]]:
        """Each hidden stroke that would cut one cell in two."""
        spans = _spans(layout)
        for number, (axis, at, width, reach, seen) in enumerate(self.tracks):
            if seen or bool(width) == is_seam:
                continue
            edges = [edge for edge in (0.0, self.canvas[1 - axis]) if edge in reach]
            for ends in itertools.pairwise(sorted({*self._crossings(spans, axis, at, *reach), *edges})):
                stroke = Stroke(axis, at, ends, NO_GAPS, width, number)
                if not any(_collide(stroke, other) for other in layout):
                    yield self._settled([*layout, stroke]), stroke

    def with_a_stroke_shifted(self, layout: Layout) -> Iterator[Layout]:
        for number, stroke in enumerate(layout):
            for other, track in enumerate(() if self.tracks[stroke.track].seen else self.tracks):
                is_like = not track.seen and track.axis == stroke.axis and bool(track.width) == bool(stroke.width)
                is_near = is_like and 0 < abs(track.at - stroke.at) < (SHIFTS + 0.5) * PITCH * self.canvas[track.axis]
                if is_near and track.reach[START] <= stroke.ends[START] and stroke.ends[END] <= track.reach[END]:
                    moved = stroke._replace(at=track.at, width=track.width, track=other)
                    yield self._settled([*layout[:number], moved, *layout[number + 1 :]])

    def choices_in(self, layout: Layout) -> int:
        """How many of its lengths were chosen from a continuum: each stands for all those within a pitch."""
        count = 0
        for stroke in layout:
            is_seen = stroke.track < len(self._broken_off)
            known = self._broken_off[stroke.track].gaps if is_seen else NO_GAPS
            count += not is_seen and 0 < stroke.at < self.canvas[stroke.axis]
            count += (stroke.gaps[START] != known[START]) + (stroke.gaps[END] != known[END])
        return count

    def pieces(self, layout: Layout, one_width: bool = False) -> list[Piece]:
        """Lines that meet are joined. With `one_width`, the first width stands for all, which is quicker to trace."""
        pieces: list[Piece] = []
        for axis, at, ends, gaps, width, track in layout:
            seen, last = self.tracks[track].seen, pieces[-1] if pieces else None
            piece = Piece(axis, at, *ends, width, *gaps, *((seen.start_fill, seen.end_fill) if seen else ()))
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
        inside = min(max(at, self.slack), self.canvas[axis] - self.slack)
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
            spans = _spans(before := sorted(strokes))
            strokes = [self._held(self._held(stroke, START, spans), END, spans) for stroke in before]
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
