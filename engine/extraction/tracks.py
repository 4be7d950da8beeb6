"""Tracks: the grid points that the strokes stand on, each with what the picture shows all along it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.ink import FAINT, Sight
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import Mask, Raster
from stijl.engine.extraction.strokes import WEAK, Stroke, Tracing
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
    widths: Raster = field(default_factory=lambda: np.zeros(0))
    votes: Raster = field(default_factory=lambda: np.zeros(0))
    gaps: list[float] = field(default_factory=lambda: [0.0, 0.0])  # at each end, if a line goes on to the edge

    @property
    def lines(self) -> list[Stroke]:
        return [stroke for stroke in self.strokes if stroke.width]


Tracks = tuple[list[Track], list[Track]]  # for each axis, in order, from one canvas edge to the other


def benefit_of_doubt(sight: Sight) -> float:
    """How many pixels of plain evidence the grammar may overrule, to mend one fault."""
    return 1.2 if sight.exact else 0.015 * sight.side


def lay_tracks(tracing: Tracing, sight: Sight) -> Tracks:
    across, down = ([Track(axis, 0), Track(axis, sight.size[axis])] for axis in (VERTICAL, HORIZONTAL))
    tracks = across, down
    for line in sorted(tracing.lines, key=lambda line: -line.length * line.weight):
        _track_for(line, tracks, sight).strokes.append(line)
    gaps = [
        gap
        for track in across + down
        if track.strokes
        for end in (0, 1)
        if (gap := _close_gap(track, end, tracing, sight))
    ]
    for seam in sorted(tracing.seams, key=lambda seam: -seam.length):
        if not any(_is_in_gap(seam, gap, sight.slack) for gap in gaps):
            track = _track_for(seam, tracks, sight)
            if sight.has_gray_lines and (track.lines or seam.length > 2 * MAX_GAP * sight.side):
                half = tracing.usual_width / 2
                seam = seam._replace(low=seam.at - half, high=seam.at + half)
            track.strokes.append(seam)
    for track in across + down:
        _collect_votes(track, tracing, sight)
    for track in across + down:
        for tip in _tips(track, sight):
            _track_for(Stroke(1 - track.axis, tip, tip, 0, 0), tracks, sight)
    for track in across + down:
        if not len(track.votes):
            _collect_votes(track, tracing, sight)
    return sorted(across, key=lambda track: track.at), sorted(down, key=lambda track: track.at)


def _track_for(stroke: Stroke, tracks: Tracks, sight: Sight) -> Track:
    """The track that a stroke stands on, which is added if there is none."""
    known, rim = tracks[stroke.axis], 0.5 if sight.exact else sight.slack
    if stroke.low <= rim or stroke.high >= sight.size[stroke.axis] - rim:
        return known[0] if stroke.low <= rim else known[1]
    nearest = min(known[2:], key=lambda track: abs(track.at - stroke.at), default=None)
    if nearest:
        narrower = min(stroke.width or np.inf, nearest.strokes[0].width if nearest.strokes else 0)
        if abs(nearest.at - stroke.at) <= (0.75 if sight.exact else max(sight.slack, 0.5 * narrower)):
            return nearest
    known.append(Track(stroke.axis, stroke.at))
    return known[-1]


def _strip(image: Raster, axis: int, low: float, high: float) -> Raster:
    """The pixels between two faces, and at least one, as a row for each pixel along them."""
    first = min(max(int(low), 0), image.shape[1 - axis] - 1)
    across = slice(first, max(round(high), first + 1))
    return image[:, across] if axis == VERTICAL else image[across].swapaxes(0, 1)


def _inked(line: Stroke, sight: Sight) -> Mask:
    """Where a line could lie, for each pixel along it."""
    inset = min(line.width / 2, 1 if sight.exact else line.width / 4)
    return np.asarray(_strip(sight.ink, line.axis, line.low + inset, line.high - inset).mean(axis=1) > 0.75)


def _close_gap(track: Track, end: int, tracing: Tracing, sight: Sight) -> Stroke | None:
    """If the track's last line stops just short of the edge, carry it on, and answer with the stretch that it lacked."""
    length = sight.size[1 - track.axis]
    line = max(track.lines, key=lambda line: line.end if end else -line.start)
    inked = _inked(line, sight)[:: 1 if end else -1]
    seen_to = line.end if end else length - line.start
    tip = seen_to + int(np.argmin(np.append(inked[seen_to:], False)))
    beyond = inked[tip:]
    crossed = (beyond[:-1] & ~beyond[1:])[int(sight.slack) - 1 : len(beyond) - 3 * int(sight.slack - 1)].any()
    if tip == length or crossed or length - tip > MAX_GAP * length + (1 if sight.exact else 3 * sight.slack):
        return None
    track.gaps[end] = min(length - tip, MAX_GAP * length)
    place = tip if end else length - tip
    if tip - seen_to > sight.slack and any(
        other.axis != line.axis
        and abs((other.high if end else other.low) - place) <= sight.slack
        and other.distance_along(line.low, line.high) <= line.width
        for other in tracing.lines
    ):
        return None  # it ends flush with a crossing line, and is likelier to end there
    start, stop = (seen_to, length) if end else (0, length - seen_to)
    track.strokes.append(line._replace(start=start, end=stop))
    return line._replace(start=place if end else 0, end=length if end else place)


def _is_in_gap(seam: Stroke, gap: Stroke, slack: float) -> bool:
    """Whether a seam is where the colours meet in a gap, or is the tip of its line."""
    if seam.axis == gap.axis:
        between = gap.low - slack <= seam.at <= gap.high + slack
        return between and gap.start - 2 * slack <= seam.start and seam.end <= gap.end + 2 * slack
    between = gap.low - slack <= seam.start and seam.end <= gap.high + slack
    return between and gap.distance_along(seam.at, seam.at) <= slack


def _collect_votes(track: Track, tracing: Tracing, sight: Sight) -> None:
    length = sight.size[1 - track.axis]
    main = max(track.lines, key=lambda line: line.length, default=Stroke(track.axis, track.at, track.at, 0, 0))
    narrowest = min((line.width for line in track.lines), default=0)
    hidden = _inked(main._replace(low=main.at - narrowest / 2, high=main.at + narrowest / 2), sight)
    track.widths, track.votes = np.full(length, UNSEEN), np.where(hidden, 0.0, -1.0)
    if not sight.exact:
        hinted = _strip(sight.ridges, track.axis, main.at - sight.slack, main.at + sight.slack).max(axis=1) > FAINT
        track.votes[hinted | (not track.lines)] *= WEAK
        if sight.has_gray_lines and sum(line.length for line in track.lines) > MAX_GAP * length:
            shown = _is_boundary(main, sight)
            track.votes[shown], track.widths[shown] = 2 * WEAK, tracing.usual_width
    for line in tracing.lines:
        if line.axis == track.axis and line.low <= main.high and main.low <= line.high and line.weight > WEAK:
            track.votes[line.start : line.end] = -1.0  # that ink is spoken for
    for gap, zone in zip(track.gaps, (track.votes, track.votes[::-1]), strict=True):
        zone[: round(gap)] *= min(1, benefit_of_doubt(sight) / 2 / max(gap, 1))
    for stroke in sorted(track.strokes, key=lambda stroke: (stroke.width > 0, stroke.weight)):
        track.widths[stroke.start : stroke.end] = stroke.width
        track.votes[stroke.start : stroke.end] = stroke.weight


def _is_boundary(line: Stroke, sight: Sight) -> Mask:
    """Where the colour changes across a line, once the grain is averaged away along it."""
    reach = 1.5 * sight.slack
    strip = np.ascontiguousarray(_strip(sight.pixels, line.axis, line.at - reach, line.at + reach))
    smooth = cv2.blur(cv2.medianBlur(strip, 3), (1, 2 * round(reach) + 1))
    return np.asarray(np.ptp(smooth, axis=1).max(axis=1) > FAINT * WHITE_LEVEL)


def _tips(track: Track, sight: Sight) -> list[int]:
    """Where something on the track ends in the open, or a rendered line changes its width."""
    slack, length = round(sight.slack), len(track.votes)
    seen = track.votes > 0
    tips = []
    for start, end in raster.runs(raster.closed(seen[None], 2 * slack + 1, 1)[0]):
        for tip, beyond in (
            (start, track.votes[max(start - 2 * slack, 0) : start]),
            (end, track.votes[end : end + 2 * slack]),
        ):
            if slack < tip < length - slack and (beyond < 0).all():
                tips.append(tip)
    if sight.exact:
        tips += (np.flatnonzero((np.abs(np.diff(track.widths)) > 1) & seen[1:] & seen[:-1]) + 1).tolist()
    return tips
