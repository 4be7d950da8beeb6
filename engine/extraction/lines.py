"""The settled segments as the pieces of a composition, with their widths and gaps, still in pixels."""

import itertools
from collections.abc import Iterator

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.gaps import with_gaps
from stijl.engine.extraction.raster import Raster
from stijl.engine.extraction.settling import Segments
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.strokes import WEAK
from stijl.engine.extraction.tracks import UNSEEN, Track, Tracks
from stijl.grammar.batch import Piece
from stijl.grammar.boxes import faces
from stijl.grammar.words import DIRECTIONS, HORIZONTAL, VERTICAL

SAME_WIDTH = 1.35  # in a photograph, a line whose width varies by less than this factor has one width


def find_pieces(tracks: Tracks, segments: Segments, sight: Sight) -> list[Piece]:
    pieces = []
    for axis in (VERTICAL, HORIZONTAL):
        crossings = [track.at for track in tracks[1 - axis]]
        for track, on in zip(tracks[axis], segments.on[axis], strict=True):
            if on.any() and (track.widths > 0).any():
                pieces += [with_gaps(piece, track.gaps, sight) for piece in _pieces_on(track, on, crossings, sight)]
    return pieces


def _pieces_on(track: Track, on: Raster, crossings: list[float], sight: Sight) -> Iterator[Piece]:
    widths = np.array(
        [
            _width_between(track, *step) if is_on else 0
            for step, is_on in zip(itertools.pairwise(crossings), on, strict=True)
        ]
    )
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
    within = seen[(seen >= start) & (seen < end)]
    widths = np.sort(track.widths[within if len(within) else seen[[np.abs(seen - (start + end) / 2).argmin()]]])
    return float(widths[len(widths) // 2])


def _is_same_width(one: float, other: float, sight: Sight) -> bool:
    return one == other if sight.exact else abs(one - other) <= max(sight.slack, (SAME_WIDTH - 1) * min(one, other))


def doubts_of_lines(tracks: Tracks, segments: Segments, pieces: list[Piece], sight: Sight) -> Iterator[Doubt]:
    """Stretches that the grammar added or took away, and lines that are faint or lie in black."""
    allowance = sight.benefit_of_doubt
    for axis in (VERTICAL, HORIZONTAL):
        crossings, name = np.array([track.at for track in tracks[1 - axis]]), DIRECTIONS[axis]
        for track, on, votes in zip(tracks[axis], segments.on[axis], segments.votes[axis], strict=True):
            if not track.lines:
                continue
            width, lengths = max(line.width for line in track.lines), np.diff(crossings)
            long = lengths > 3 * width + 2 * sight.slack
            findings = {
                f"a {name} line is carried on where none shows": on & (votes < -0.2 * allowance),
                f"a {name} mark that leads nowhere is left out": ~on & (votes > 0.2 * allowance),
                f"a {name} line is faint, or hidden in black": on & long & (np.abs(votes) < 2 * WEAK * lengths),
            }
            for message, steps in findings.items():
                for first, last in raster.runs(steps):
                    against = -votes[first:last].sum() * (1 if on[first] else -1)
                    confidence = float(np.clip(0.7 - 0.4 * against / allowance, 0.3, 0.7))
                    across, along = faces(track.at, width, sight.size[axis]), crossings[[first, last]].tolist()
                    (left, right), (top, bottom) = (across, along) if axis == VERTICAL else (along, across)
                    own = (n for n, p in enumerate(pieces) if p[:2] == (axis, track.at) and p.start <= along[0] < p.end)
                    if (piece := next(own, None)) is not None or not on[first]:
                        yield Doubt(
                            message, confidence, (left, top, right, bottom), piece, None, name, bool(against > 0)
                        )
