"""What the picture says for or against a line or seam, at each pixel along each track."""

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.profiles import AGAINST, Profile, boundaries_of, profile_of, tips_of, votes_of
from stijl.engine.extraction.raster import WIDEST_LINE, Mask, Raster
from stijl.engine.extraction.sight import Sight, strip
from stijl.engine.extraction.strokes import WEAK, Stroke, inked
from stijl.engine.extraction.tracing import Tracing
from stijl.engine.extraction.tracks import UNSEEN, Track, Tracks, crossing_at
from stijl.grammar.words import MAX_GAP

HIDDEN = 1e-3  # the vote of a pixel that cannot be seen: a line runs on through it, and none begins
MOST_FACES = 10  # pairs of faces that are tried along one track


def with_votes(tracks: Tracks, tracing: Tracing, sight: Sight) -> Tracks:
    """In order, and with a further track through each tip."""
    across, down = tracks
    for track in across + down:
        _collect_votes(track, tracing, sight)
    for track in across + down:
        track.tips = [(crossing_at(tip, track, tracks, sight).at, is_end) for tip, is_end in track.tips]
    for track in across + down:
        if not len(track.votes):
            _collect_votes(track, tracing, sight)
    return sorted(across, key=lambda track: track.at), sorted(down, key=lambda track: track.at)


def _collect_votes(track: Track, tracing: Tracing, sight: Sight) -> None:
    lines = track.lines
    main = max(lines, key=lambda line: line.length, default=Stroke(track.axis, track.at, track.at, 0, 0))
    track.missing = strip(sight.missing, track.axis, main.low - sight.slack, main.high + sight.slack).max(axis=1)
    track.widths = np.full(len(track.missing), UNSEEN)
    if is_weighed := bool(lines) and not sight.exact:
        _weigh_pixels(track, sight)
    else:
        track.votes = np.where(_under_ink(track.strokes or [main], sight), 0.0, -1.0 if sight.exact else -AGAINST)
    for line in tracing.lines:
        if line.axis == track.axis and line.low <= main.high and main.low <= line.high and line not in lines:
            track.votes[line.start : line.end] = -1.0  # that ink is spoken for
    track.votes[track.missing & (track.votes < 0)] = 0
    for gap in filter(None, track.gaps):
        track.votes[gap.stretch.start : gap.stretch.end] *= min(1, sight.benefit_of_doubt / 2 / gap.stretch.length)
        if gap.completion:
            track.votes[gap.completion.start : gap.completion.end] = WEAK
    for stroke in sorted(track.strokes, key=lambda stroke: (stroke.width > 0, stroke.weight, stroke.width)):
        votes, widths = track.votes[stroke.start : stroke.end], track.widths[stroke.start : stroke.end]
        widths[votes < AGAINST if is_weighed and not stroke.width else slice(None)] = stroke.width
        if not (is_weighed and stroke.width):
            np.maximum(votes, stroke.weight, out=votes)
    if sight.exact:
        track.tips = [(tip, True) for tip in _rendered_tips(track)]
    _vote_where_hidden(track, sight)


def _weigh_pixels(track: Track, sight: Sight) -> None:
    """Each pixel of a photograph is judged between the faces of the nearest line that was seen."""
    longest, *others = sorted(track.lines, key=lambda line: -line.length)[:MOST_FACES]
    lines = [longest, *(line for line in others if line.length >= 5 * sight.slack)]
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

    widest_gap, tips = MAX_GAP * len(votes) + 3 * sight.slack, tips_of(profile, track.votes, track.missing, sight)
    track.tips = [(tip, is_end) for tip, is_end in tips if (len(votes) - tip if is_end else tip) > widest_gap]

    bounded = boundaries_of(profile)
    is_bare = (bounded > votes) & ((votes < -WEAK) | (sight.has_gray_lines & (bounded > 0)))
    track.votes[is_bare] = bounded[is_bare]
    track.widths[is_bare & (bounded > 0)] = longest.width if sight.has_gray_lines else 0
    is_filled = shown | (votes == 0) | (sight.has_gray_lines & (track.votes > 0))
    for end, gap in enumerate(track.gaps):
        if gap and is_filled[gap.stretch.start : gap.stretch.end].mean() > 0.4:
            track.gaps[end] = None


def _vote_where_hidden(track: Track, sight: Sight) -> None:
    """A line runs through black if it shows on both sides, and runs on out of sight if it is seen to go."""
    reach = round(3 * sight.slack)
    votes, is_line = np.pad(track.votes, 2 * reach), np.pad(track.widths > 0, reach)
    for start, end in raster.runs(track.votes == 0):
        before, after = votes[start : start + 2 * reach], votes[end + 2 * reach : end + 4 * reach]
        comes, goes = min(before[-1], before.mean()) > 0, min(after[0], after.mean()) > 0
        are_lines = is_line[start : start + reach].any() and is_line[end + reach : end + 2 * reach].any()
        runs_through = are_lines and min(before[-1], after[0]) > 0
        if runs_through or (comes and track.missing[start]) or (goes and track.missing[end - 1]):
            track.votes[start:end] = HIDDEN
        else:
            track.votes[start:end] = -HIDDEN if sight.exact else -WEAK / 3


def _nearest(lines: list[Stroke], sight: Sight) -> Raster:
    along = np.arange(sight.size[1 - lines[0].axis])
    return np.asarray(np.argmin([np.maximum(line.start - along, along - line.end) for line in lines], axis=0))


def _under_ink(lines: list[Stroke], sight: Sight) -> Mask:
    """Where the nearest of a track's strokes could run on under other ink."""
    nearest = _nearest(lines, sight)
    by_faces = {faces: inked(line, sight) for faces, line in {(ln.low, ln.high): ln for ln in lines}.items()}
    return np.asarray(np.array([by_faces[line.low, line.high] for line in lines])[nearest, np.arange(len(nearest))])


def _rendered_tips(track: Track) -> list[int]:
    """Where something on the track ends in the open, or a line changes its width."""
    seen, bare = track.votes > 0, np.pad(track.votes < 0, 1)
    tips = [tip for start, end in raster.runs(seen) for tip, beyond in ((start, start), (end, end + 1)) if bare[beyond]]
    return tips + (np.flatnonzero((np.diff(track.widths) != 0) & seen[1:] & seen[:-1]) + 1).tolist()
