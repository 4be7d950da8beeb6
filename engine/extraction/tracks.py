"""Tracks: the grid points that the strokes stand on, each with what the picture shows all along it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.gaps import Gap, find_gap, is_in_gap
from stijl.engine.extraction.ink import FAINT
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import WIDEST_LINE, Mask, Raster
from stijl.engine.extraction.sight import Sight, strip
from stijl.engine.extraction.strokes import WEAK, Stroke, inked
from stijl.engine.extraction.tracing import Tracing
from stijl.grammar.words import HORIZONTAL, MAX_GAP, VERTICAL

UNSEEN = -1.0


@dataclass
class Track:
    """`widths` and `votes` have an entry for each pixel along the track.

    A width is 0 for a seam. A vote is above 0 for a line or seam, below 0 against, and 0 under other ink.
    """

    axis: int
    at: float
    strokes: list[Stroke] = field(default_factory=list)
    gaps: list[Gap | None] = field(default_factory=lambda: [None, None])  # at its start and its end
    widths: Raster = field(default_factory=lambda: np.zeros(0))
    votes: Raster = field(default_factory=lambda: np.zeros(0))

    @property
    def lines(self) -> list[Stroke]:
        return [stroke for stroke in self.strokes if stroke.width]


Tracks = tuple[list[Track], list[Track]]  # for each axis, in order, from one canvas edge to the other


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
            is_line = sight.has_gray_lines and (track.lines or seam.length > 2 * MAX_GAP * sight.side)
            track.strokes.append(line if is_line else seam)
    for track in across + down:
        _collect_votes(track, tracing, sight)
    for track in across + down:
        for tip in _tips(track, sight):
            if not len((crossing := _track_for(Stroke(1 - track.axis, tip, tip, 0, 0), tracks, sight)).votes):
                _collect_votes(crossing, tracing, sight)
    return sorted(across, key=lambda track: track.at), sorted(down, key=lambda track: track.at)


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
        return abs(track.at - stroke.at) - max(sight.slack, reach)

    nearest = min(known[2:], key=excess, default=None)
    if nearest and excess(nearest) <= 0:
        return nearest
    known.append(Track(stroke.axis, stroke.at))
    return known[-1]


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


def _collect_votes(track: Track, tracing: Tracing, sight: Sight) -> None:
    length, lines = sight.size[1 - track.axis], track.lines
    main = max(lines, key=lambda line: line.length, default=Stroke(track.axis, track.at, track.at, 0, 0))
    track.widths, track.votes = np.full(length, UNSEEN), np.where(_hidden(track.strokes or [main], sight), 0.0, -1.0)
    if not sight.exact:
        hinted = strip(sight.ridges, track.axis, main.at - sight.slack, main.at + sight.slack).max(axis=1) > FAINT
        track.votes[hinted | (not lines)] *= WEAK
    if sight.has_gray_lines and sum(line.length for line in lines) > MAX_GAP * length:
        shown = raster.opened(_is_boundary(main, sight)[None], 4 * sight.slack, 1)[0] & (track.votes < 0)
        track.votes[shown], track.widths[shown] = 2 * WEAK, tracing.usual_width
        track.gaps = [
            gap if gap and shown[gap.stretch.start : gap.stretch.end].mean() < 0.5 else None for gap in track.gaps
        ]
    for line in tracing.lines:
        if line.axis == track.axis and line.low <= main.high and main.low <= line.high and line.weight > WEAK:
            track.votes[line.start : line.end] = -1.0  # that ink is spoken for
    for gap in filter(None, track.gaps):
        track.votes[gap.stretch.start : gap.stretch.end] *= min(1, sight.benefit_of_doubt / 2 / gap.stretch.length)
    for stroke in sorted(track.strokes, key=lambda stroke: (stroke.width > 0, stroke.weight, stroke.width)):
        track.widths[stroke.start : stroke.end] = stroke.width
        track.votes[stroke.start : stroke.end] = stroke.weight
    if not sight.exact:
        _discount_scraps(track, sight)


def _discount_scraps(track: Track, sight: Sight) -> None:
    """A few pixels at the side of a black cell are no sign that a line runs on through it."""
    in_black = raster.opened((track.votes == 0)[None], 0.6 * WIDEST_LINE * sight.side, 1)
    scraps = raster.dilated(in_black, 4 * sight.slack, 1)[0] & (track.votes > 0)
    track.votes[scraps] = 0.0


def _hidden(lines: list[Stroke], sight: Sight) -> Mask:
    """Where the nearest of a track's strokes could run on under other ink."""
    along = np.arange(sight.size[1 - lines[0].axis])
    nearest = np.argmin([np.maximum(line.start - along, along - line.end) for line in lines], axis=0)
    by_faces = {faces: inked(line, sight) for faces, line in {(ln.low, ln.high): ln for ln in lines}.items()}
    return np.asarray(np.array([by_faces[line.low, line.high] for line in lines])[nearest, along])


def _is_boundary(line: Stroke, sight: Sight) -> Mask:
    """Where the colour changes across a line, once the grain is averaged away along it."""
    reach = 1.5 * sight.slack
    pixels = np.ascontiguousarray(strip(sight.pixels, line.axis, line.at - reach, line.at + reach))
    smooth = cv2.blur(cv2.medianBlur(pixels, 3), (1, 2 * round(reach) + 1))
    return np.asarray(np.ptp(smooth, axis=1).max(axis=1) > FAINT * WHITE_LEVEL)


def _tips(track: Track, sight: Sight) -> list[int]:
    """Where something on the track ends in the open, or a rendered line changes its width."""
    reach, seen = round(2 * sight.slack), track.votes > 0
    padded, tips = np.pad(track.votes, reach), []
    for start, end in raster.runs(raster.closed(seen[None], reach, 1)[0]):
        before, after = padded[start : start + reach], padded[end + reach : end + 2 * reach]
        # A brush rounds a tip off, so the first pixels beyond it may still be ink.
        tips += [tip for tip, beyond in ((start, before), (end, after)) if np.mean(beyond < 0) >= 0.4]
    if sight.exact:
        tips += (np.flatnonzero((np.diff(track.widths) != 0) & seen[1:] & seen[:-1]) + 1).tolist()
    return tips
