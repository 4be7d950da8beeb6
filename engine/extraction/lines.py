"""The settled segments as the pieces of a composition, with their widths and gaps, still in pixels."""

import itertools
from collections.abc import Iterator

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.gaps import with_gaps
from stijl.engine.extraction.raster import Mask, Raster
from stijl.engine.extraction.settling import Segments
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.tracks import UNSEEN, Track, Tracks
from stijl.grammar.batch import Piece
from stijl.grammar.words import HORIZONTAL, VERTICAL

LONG_SEAM = 0.15  # of the longer side
SAME_WIDTH = 1.35  # in a photograph, a line whose width varies by less than this factor has one width


def find_pieces(tracks: Tracks, segments: Segments, sight: Sight) -> list[Piece]:
    pieces = []
    for axis in (VERTICAL, HORIZONTAL):
        crossings = np.array([track.at for track in tracks[1 - axis]])
        met = np.pad(segments.on[1 - axis], ((0, 0), (1, 1)))
        for number, (track, on) in enumerate(zip(tracks[axis], segments.on[axis], strict=True)):
            if on.any() and (track.widths > 0).any():
                is_met = met[:, number] | met[:, number + 1]
                own = _pieces_on(track, _widths_on(track, on, crossings, is_met, sight), crossings.tolist(), sight)
                pieces += [with_gaps(piece, track.gaps, crossings[1:-1][is_met[1:-1]].tolist(), sight) for piece in own]
    return pieces


def _widths_on(track: Track, on: Mask, crossings: Raster, is_met: Mask, sight: Sight) -> Raster:
    """For each step, and 0 for none or a seam. In a photograph, a line changes only at a junction or a tip."""
    has_tip = np.isin(crossings, [at for at, _ in track.tips])
    changes = is_met | has_tip | np.diff(on, prepend=~on[0], append=~on[-1]) | sight.exact
    widths = np.zeros(len(on) + 1)  # the last stands for the steps beyond both edges
    for first, last in itertools.pairwise(np.flatnonzero(changes).tolist()):
        widths[first:last] = _width_between(track, crossings[first], crossings[last]) if on[first] else 0
    # A seam that carries a line on is that line under glare, unless it is short or the line has a tip.
    for first, last in () if sight.exact else raster.runs(on & (widths[:-1] == 0)):
        before, after = widths[first - 1] * ~has_tip[first], widths[last] * ~has_tip[last]
        if sight.has_gray_lines:
            widths[first:last] = track.widths.max()
        elif (before and after) or crossings[last] - crossings[first] > LONG_SEAM * sight.side:
            widths[first:last] = max(before, after)
    return widths[:-1]


def _pieces_on(track: Track, widths: Raster, crossings: list[float], sight: Sight) -> Iterator[Piece]:
    lengths = np.diff(crossings)
    for first, last in raster.runs(widths > 0):
        for step in range(first + 1, last + 1):
            width = raster.weighted_median(widths[first:step], lengths[first:step])
            if step == last or not _is_same_width(width, widths[step], sight):
                yield Piece(track.axis, track.at, crossings[first], crossings[step], width)
                first = step


def _width_between(track: Track, start: float, end: float) -> float:
    """The width that is seen on a step or, if the step is hidden, nearest to it."""
    seen = np.flatnonzero(track.widths != UNSEEN)
    if track.missing[int(start) : int(end) + 1].mean() > 0.5:  # at the border of which a line may look like a seam
        seen = np.flatnonzero(track.widths > 0)
    within = seen[(seen >= start) & (seen < end)]
    widths = np.sort(track.widths[within if len(within) else seen[[np.abs(seen - (start + end) / 2).argmin()]]])
    return float(widths[len(widths) // 2] or widths[len(widths) * 5 // 6])  # glare turns some of a line to a seam


def _is_same_width(one: float, other: float, sight: Sight) -> bool:
    return one == other if sight.exact else abs(one - other) <= max(sight.slack, (SAME_WIDTH - 1) * min(one, other))
