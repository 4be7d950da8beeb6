"""Tracks: the grid points that the strokes stand on, each with what the picture shows all along it."""

from dataclasses import dataclass, field

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.gaps import Gap, find_gap, is_in_gap
from stijl.engine.extraction.raster import WIDEST_LINE, Mask, Raster
from stijl.engine.extraction.sight import Sight, strip
from stijl.engine.extraction.strokes import WEAK, Stroke, inked
from stijl.engine.extraction.tracing import Tracing
from stijl.engine.extraction.votes import AGAINST, Profile, boundaries_of, profile_of, tips_of, votes_of
from stijl.grammar.words import HORIZONTAL, MAX_GAP, VERTICAL

HIDDEN = 1e-3  # the vote of a pixel that cannot be seen: a line runs on through it, and none begins
MOST_FACES = 6  # pairs of faces that are tried along one track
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
            is_line = sight.has_gray_lines and (track.lines or seam.length > MAX_GAP * sight.side)
            track.strokes.append(line if is_line else seam)
    for track in across + down:
        _collect_votes(track, tracing, sight)
    for track in across + down:
        track.tips = [(_crossing_at(tip, track, tracks, sight).at, is_end) for tip, is_end in track.tips]
    for track in across + down:
        if not len(track.votes):
            _collect_votes(track, tracing, sight)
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
        return abs(track.at - stroke.at) - max(sight.slack, reach, GRAY_SPACING * sight.side * sight.has_gray_lines)

    nearest = min(known[2:], key=excess, default=None)
    if nearest and excess(nearest) <= 0:
        return nearest
    known.append(Track(stroke.axis, stroke.at))
    return known[-1]


def _crossing_at(tip: float, track: Track, tracks: Tracks, sight: Sight) -> Track:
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


def _collect_votes(track: Track, tracing: Tracing, sight: Sight) -> None:
    length, lines = sight.size[1 - track.axis], track.lines
    main = max(lines, key=lambda line: line.length, default=Stroke(track.axis, track.at, track.at, 0, 0))
    track.missing = strip(sight.missing, track.axis, main.low - sight.slack, main.high + sight.slack).max(axis=1)
    track.widths = np.full(length, UNSEEN)
    if is_weighed := bool(lines) and not sight.exact:
        _weigh_votes(track, sight)
    else:
        track.votes = np.where(_hidden(track.strokes or [main], sight), 0.0, -1.0 if sight.exact else -AGAINST)
    for line in tracing.lines:
        is_rival = line.axis == track.axis and line.low <= main.high and main.low <= line.high
        if is_rival and line not in lines:
            track.votes[line.start : line.end] = -1.0  # that ink is spoken for
    track.votes[track.missing & (track.votes < 0)] = 0
    for gap in filter(None, track.gaps):
        stretch = track.votes[gap.stretch.start : gap.stretch.end]
        stretch *= min(1, sight.benefit_of_doubt / 2 / gap.stretch.length)
        if gap.completion:
            track.votes[gap.completion.start : gap.completion.end] = WEAK
    for stroke in sorted(track.strokes, key=lambda stroke: (stroke.width > 0, stroke.weight, stroke.width)):
        votes, widths = (values[stroke.start : stroke.end] for values in (track.votes, track.widths))
        if stroke.width and is_weighed:
            widths[:] = stroke.width
        else:
            widths[votes < AGAINST if is_weighed else slice(None)] = stroke.width
            np.maximum(votes, stroke.weight, out=votes)
    if sight.exact:
        track.tips = [(tip, True) for tip in _rendered_tips(track)]
    _vote_where_hidden(track, sight)


def _weigh_votes(track: Track, sight: Sight) -> None:
    """Each pixel is judged between the faces of the nearest line that was seen."""
    lines = [line for line in track.lines if line.length >= min(max(ln.length for ln in track.lines), 5 * sight.slack)]
    lines = sorted(lines, key=lambda line: -line.length)[:MOST_FACES]
    nearest, along = _nearest(lines, sight), np.arange(len(track.widths))
    profiles = zip(*(profile_of(line, sight) for line in lines), strict=True)
    profile = Profile(*(np.array(parts)[nearest, along] for parts in profiles))
    votes, weight = votes_of(profile, sight), max(line.weight for line in lines)
    track.votes = np.where(votes > 0, votes * (weight - WEAK) / (1 - WEAK), votes)
    # A few pixels at the side of a black cell are no sign that a line runs on through it.
    in_black = raster.opened((votes == 0)[None], 0.6 * WIDEST_LINE * sight.side, 1)
    track.votes[raster.dilated(in_black, 4 * sight.slack, 1)[0] & (votes > 0)] = 0
    shown = raster.opened((votes > AGAINST)[None], 3 * sight.slack, 1)[0]
    track.widths[shown] = np.array([line.width for line in lines])[nearest[shown]]
    tips = tips_of(profile, track.votes, track.missing, sight)
    bounded = boundaries_of(profile)
    is_bare = (votes < -WEAK) & (bounded > votes)
    track.votes[is_bare] = bounded[is_bare]
    track.widths[is_bare & (bounded > 0)] = lines[0].width if sight.has_gray_lines else 0
    for end, gap in enumerate(track.gaps):
        is_seen = shown | (votes == 0) | (track.votes > 0) * sight.has_gray_lines
        if gap and is_seen[gap.stretch.start : gap.stretch.end].mean() > 0.4:
            track.gaps[end] = None
    in_gap = MAX_GAP * len(votes) + 3 * sight.slack
    track.tips = [(tip, is_end) for tip, is_end in tips if (len(votes) - tip if is_end else tip) > in_gap]


def _vote_where_hidden(track: Track, sight: Sight) -> None:
    """A line runs through black if it shows on both sides, and runs on out of sight if it is seen to go."""
    votes, reach = np.pad(track.votes, 1), round(3 * sight.slack)
    hidden, is_line = track.votes == 0, np.pad(track.widths > 0, reach)
    for start, end in raster.runs(hidden):
        lines_at_both = is_line[start : start + reach].any() and is_line[end + reach : end + 2 * reach].any()
        before, after = votes[max(start - 2 * reach, 0) : start + 1], votes[end + 1 : end + 2 * reach + 2]
        entries = (
            seen.mean() > 0 and edge > 0 and is_missing
            for seen, edge, is_missing in (
                (before, before[-1], track.missing[start]),
                (after, after[0], track.missing[end - 1]),
            )
        )
        carries_on = any(entries) or (lines_at_both and min(votes[start], votes[end + 1]) > 0)
        track.votes[start:end] = HIDDEN if carries_on else -HIDDEN if sight.exact else -WEAK / 3


def _nearest(lines: list[Stroke], sight: Sight) -> Raster:
    along = np.arange(sight.size[1 - lines[0].axis])
    return np.asarray(np.argmin([np.maximum(line.start - along, along - line.end) for line in lines], axis=0))


def _hidden(lines: list[Stroke], sight: Sight) -> Mask:
    """Where the nearest of a track's strokes could run on under other ink."""
    nearest = _nearest(lines, sight)
    by_faces = {faces: inked(line, sight) for faces, line in {(ln.low, ln.high): ln for ln in lines}.items()}
    return np.asarray(np.array([by_faces[line.low, line.high] for line in lines])[nearest, np.arange(len(nearest))])


def _rendered_tips(track: Track) -> list[int]:
    """Where something on the track ends in the open, or a line changes its width."""
    seen, bare = track.votes > 0, np.pad(track.votes < 0, 1)
    runs = raster.runs(seen)
    tips = [tip for start, end in runs for tip, beyond in ((start, start), (end, end + 1)) if bare[beyond]]
    return tips + (np.flatnonzero((np.diff(track.widths) != 0) & seen[1:] & seen[:-1]) + 1).tolist()
