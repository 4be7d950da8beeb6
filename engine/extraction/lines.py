"""The settled segments as the pieces of a composition, with their widths and gaps, still in pixels."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.gaps import with_gaps
from stijl.engine.extraction.raster import Mask, Raster
from stijl.engine.extraction.settling import Segments
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.strokes import WEAK
from stijl.engine.extraction.tracks import UNSEEN, Track, Tracks
from stijl.grammar.batch import Piece
from stijl.grammar.boxes import faces
from stijl.grammar.geometry import Table
from stijl.grammar.words import DIRECTIONS, HORIZONTAL, MAX_GAP, VERTICAL

STUB = 0.045  # of the longer side: a shorter line changes little
LONG_SEAM = 0.15  # of the longer side
THICK = 0.05  # of the longer side: a wider band is as often a cell as a line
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
    within = seen[(seen >= start) & (seen < end)]
    widths = np.sort(track.widths[within if len(within) else seen[[np.abs(seen - (start + end) / 2).argmin()]]])
    return float(widths[len(widths) // 2] or widths[len(widths) * 5 // 6])  # glare turns some of a line to a seam


def _is_same_width(one: float, other: float, sight: Sight) -> bool:
    return one == other if sight.exact else abs(one - other) <= max(sight.slack, (SAME_WIDTH - 1) * min(one, other))


def doubts_of_lines(tracks: Tracks, segments: Segments, pieces: list[Piece], sight: Sight) -> Iterator[Doubt]:
    """Stretches that were put in or left out against the pixels, or by a narrow margin."""
    for axis in (VERTICAL, HORIZONTAL):
        crossings, name = np.array([track.at for track in tracks[1 - axis]]), DIRECTIONS[axis]
        for track, margins in zip(tracks[axis], segments.margins[axis], strict=True):
            if not track.lines:
                continue
            across = faces(track.at, max(line.width for line in track.lines), sight.size[axis])
            for message, confidence, decisive, along in _findings(track, margins, crossings, sight):
                (left, right), (top, bottom) = (across, along) if axis == VERTICAL else (along, across)
                own = (n for n, p in enumerate(pieces) if p[:2] == (axis, track.at) and p.start <= along[0] < p.end)
                box = left, top, right, bottom
                yield Doubt(message.format(name), confidence, box, next(own, None), None, name, decisive)


def doubts_of_faults(faults: Table, tracks: Tracks, sight: Sight) -> Iterator[Doubt]:
    """A violation in a photograph is believed only where a line's tip shows."""
    tips = [(track.at, at)[:: 1 - 2 * track.axis] for own in tracks for track in own for at, _ in track.tips]
    reach = sight.benefit_of_doubt
    for x, y in dict.fromkeys(() if sight.exact else faults[["x", "y"]].tolist()):
        if (x, y) not in tips and math.isfinite(x + y):
            box = max(x - reach, 0), max(y - reach, 0), min(x + reach, sight.size[0]), min(y + reach, sight.size[1])
            yield Doubt("a violation may be only a misreading", 0.5, box, decisive=True)


def _findings(
    track: Track, margins: Raster, crossings: Raster, sight: Sight
) -> Iterator[tuple[str, float, bool, tuple[float, float]]]:
    allowance, is_inner = sight.benefit_of_doubt, 0 < track.at < sight.size[track.axis]
    for line in () if sight.exact else track.lines:
        if line.width > THICK * sight.side and line.length > 2.5 * line.width and (margins > 0).any():
            yield "a thick {} line may be a black cell", 0.7, False, (line.start, line.end)
            break
    for gap in filter(None, track.gaps):
        if gap.completion and gap.stretch.length > MAX_GAP * len(track.votes) + sight.slack and not sight.exact:
            yield "a {} line may stop too far from the edge", 0.75, True, (gap.stretch.start, gap.stretch.end)
    for is_on in (True, False):
        for first, last in raster.runs((margins > 0) == is_on):
            start, end = round(crossings[first]), round(crossings[last])
            votes = track.votes[start:end] * (1 if is_on else -1)
            least = (0.2 if is_on else 1.5 if sight.exact else 4) * allowance
            contrary = raster.closed((votes < -WEAK)[None], 4 * sight.slack, 1)[0]
            for low, high in raster.runs(contrary & is_inner):
                if (against := -votes[low:high].sum()) > least and (is_on or high - low > STUB * sight.side / 2):
                    along = start + low, start + high
                    has_tip = any(
                        along[0] - 2 * sight.slack <= at <= along[1] + 2 * sight.slack for at, _ in track.tips
                    )
                    if not is_on:
                        yield "a {} mark that leads nowhere is left out", 0.6, True, along
                    elif has_tip or sight.exact or against > allowance:
                        yield "a {} line is carried on where none shows", 0.7, True, along
            unsure = np.abs(margins[first:last]) < (0.1 if sight.exact else 1) * allowance
            for low, high in raster.runs(unsure & is_inner):
                along = crossings[first + low], crossings[first + high]
                stretch = slice(round(along[0]), round(along[1]))
                is_hinted = is_on or track.votes[stretch].clip(0).mean() > WEAK
                if along[1] - along[0] > STUB * sight.side and is_hinted and not track.missing[stretch].any():
                    yield "a {} line is faint, or hidden in black", 0.6, False, along
