"""Tracks: the grid points that the strokes stand on, each with what the picture shows all along it."""

from dataclasses import dataclass, field

import numpy as np

from stijl.engine.extraction.gaps import Gap, find_gap, is_in_gap
from stijl.engine.extraction.raster import WIDEST_LINE, Mask, Raster
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.strokes import Stroke
from stijl.engine.extraction.tracing import Tracing
from stijl.grammar.words import HORIZONTAL, MAX_GAP, VERTICAL

GRAY_SPACING = 0.018  # of the longer side: gray lines are never double, so nearer ones are one ragged line
UNSEEN = -1.0


@dataclass
class Track:
    """`widths` and `votes` have an entry for each pixel along the track.

    A width is 0 for a seam. A vote is above 0 for a line or seam, below 0 against, and all but 0 where neither shows.
    """

    axis: int
    at: float
    strokes: list[Stroke] = field(default_factory=list)
    gaps: list[Gap | None] = field(default_factory=lambda: [None, None])  # at its start and its end
    tips: list[tuple[float, bool]] = field(default_factory=list)  # each a crossing track, and whether it is an end
    missing: Mask = field(default_factory=lambda: np.zeros(0, bool))
    widths: Raster = field(default_factory=lambda: np.zeros(0))
    votes: Raster = field(default_factory=lambda: np.zeros(0))

    @property
    def lines(self) -> list[Stroke]:
        return [stroke for stroke in self.strokes if stroke.width]


Tracks = tuple[list[Track], list[Track]]  # for each axis; once they have votes, in order from edge to edge


def lay_tracks(tracing: Tracing, sight: Sight) -> Tracks:
    across, down = ([Track(axis, 0), Track(axis, sight.size[axis])] for axis in (VERTICAL, HORIZONTAL))
    tracks = across, down
    for line in sorted(tracing.lines, key=lambda line: -line.length * line.weight):
        _track_for(line, tracks, sight).strokes.append(line)
    for track in across[2:] + down[2:]:
        track.at = _middle(track.lines, sight)
    gaps = [gap for track in across + down if track.strokes for gap in _close_gaps(track, tracing, sight)]
    for seam in sorted(tracing.seams, key=lambda seam: -seam.length):
        if not any(is_in_gap(seam, gap, sight.slack) for gap in gaps) and not _is_fringe(seam, tracing, sight):
            line = seam._replace(low=seam.at - tracing.usual_width / 2, high=seam.at + tracing.usual_width / 2)
            track = _track_for(line if sight.has_gray_lines else seam, tracks, sight)
            is_line = sight.has_gray_lines and (track.lines or seam.length > MAX_GAP * sight.side)
            track.strokes.append(line if is_line else seam)
    return tracks


def _track_for(stroke: Stroke, tracks: Tracks, sight: Sight) -> Track:
    """The track that a stroke stands on, which is added if there is none."""
    known = tracks[stroke.axis]
    if stroke.low <= sight.slack or stroke.high >= sight.size[stroke.axis] - sight.slack:
        return known[0] if stroke.low <= sight.slack else known[1]

    def excess(track: Track) -> float:
        if sight.exact and stroke.width:
            return max(abs(line.at - stroke.at) for line in track.strokes) - sight.slack
        if sight.exact or not track.strokes:
            return abs(track.at - stroke.at) - max(sight.slack, 0.75)
        width, beside = track.strokes[0].width, any(other.overlap(stroke) > sight.slack for other in track.lines)
        reach = (width + stroke.width) / 2 + 2 if beside else width / 2 + 1  # side by side, they would touch
        return abs(track.at - stroke.at) - max(sight.slack, reach, GRAY_SPACING * sight.side * sight.has_gray_lines)

    nearest = min(known[2:], key=excess, default=None)
    if nearest and excess(nearest) <= 0:
        return nearest
    known.append(Track(stroke.axis, stroke.at))
    return known[-1]


def crossing_at(tip: float, track: Track, tracks: Tracks, sight: Sight) -> Track:
    """The track of the line whose face a tip is flush with, or else one through the tip."""
    for other in () if sight.exact else tracks[1 - track.axis]:
        for line in other.lines:
            is_near = line.distance_along(track.at, track.at) < WIDEST_LINE * sight.side / 2
            if is_near and line.low - sight.slack <= tip <= line.high + sight.slack:
                return other
    return _track_for(Stroke(1 - track.axis, tip, tip, 0, 0), tracks, sight)


def _middle(lines: list[Stroke], sight: Sight) -> float:
    """On whole pixels, an odd and an even width are centred half a pixel apart, and the truth lies between."""
    middles = [line.at for line in lines]
    if sight.exact:
        return (min(middles) + max(middles)) / 2
    return float(np.average(middles, weights=[line.length * line.weight for line in lines]))


def _close_gaps(track: Track, tracing: Tracing, sight: Sight) -> list[Stroke]:
    """Carry the track's lines on across any gaps, and answer with those gaps."""
    first, last = min(track.lines, key=lambda line: line.start), max(track.lines, key=lambda line: line.end)
    track.gaps = [find_gap(first, False, tracing.lines, sight), find_gap(last, True, tracing.lines, sight)]
    track.strokes += [gap.completion for gap in track.gaps if gap and gap.completion]
    return [gap.stretch for gap in track.gaps if gap and gap.completion]


def _is_fringe(seam: Stroke, tracing: Tracing, sight: Sight) -> bool:
    """Whether a step in a photograph runs close beside a line, as sheen and the colour of the lens do."""
    beside = (
        line.overlap(seam)
        for line in tracing.lines
        if line.axis == seam.axis and line.low - 2 * sight.slack <= seam.at <= line.high + 2 * sight.slack
    )
    return not sight.exact and not sight.has_gray_lines and sum(beside) > seam.length / 2
