"""Deciding each segment: by its votes and, where those are few, by the grammar's junction rule.

Plain evidence is never overruled, so a line that really hangs stays hanging.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.raster import Mask, Raster
from stijl.engine.extraction.tracks import UNSEEN, Track, Tracks
from stijl.grammar.junctions import ARMS, LEGAL_JUNCTIONS
from stijl.grammar.words import HORIZONTAL, VERTICAL

HIDDEN = 1e-3  # the vote of a pixel that lies under other ink: the simpler reading wins
MOST_MENDS = 300  # a picture that needs more is no composition
PATIENCE = 2000  # readings tried, shared among the faults

Segment = tuple[int, int, int]  # axis, track, step along it
Junction = tuple[int, int]


class Segments(NamedTuple):
    """For each axis, arrays of [track, step]."""

    on: tuple[Mask, Mask]
    votes: tuple[Raster, Raster]


def settle(tracks: Tracks, benefit_of_doubt: float) -> Segments:
    across, down = (
        np.array([_votes_by_step(track, [other.at for other in tracks[1 - axis]]) for track in tracks[axis]])
        for axis in (VERTICAL, HORIZONTAL)
    )
    segments = Segments((across > 0, down > 0), (across, down))
    # Cheap mends first, since they often mend the dearer faults too.
    for allowance in (0.1 * benefit_of_doubt, benefit_of_doubt):
        junctions = faults(segments)[:MOST_MENDS]
        patience = int(np.clip(PATIENCE / max(len(junctions), 1), 5, 200))
        for junction in junctions:
            for axis, track, step in _cheapest_mend(segments, junction, allowance, patience):
                segments.on[axis][track, step] ^= True
    return segments


def _votes_by_step(track: Track, crossings: list[float]) -> Raster:
    votes = track.votes.copy()
    for start, end in raster.runs(votes == 0):
        before, after = votes[start - 1] if start else 0, votes[end] if end < len(votes) else 0
        carries_on = before > 0 and after > 0 and min(track.widths[start - 1], track.widths[end]) > 0
        votes[start:end] = HIDDEN if carries_on else -HIDDEN
    totals: Raster = np.interp(crossings, np.arange(len(votes) + 1), np.append(0, np.cumsum(votes)))
    return totals[1:] - totals[:-1]


def faults(segments: Segments) -> list[Junction]:
    vertical, horizontal = segments.on[VERTICAL][1:-1], segments.on[HORIZONTAL][1:-1].T
    arms = vertical[:, :-1], vertical[:, 1:], horizontal[:-1], horizontal[1:]
    patterns = np.tensordot(ARMS, arms, axes=1)
    return [(x + 1, y + 1) for x, y in np.argwhere(~LEGAL_JUNCTIONS[patterns]).tolist()]


def withdraw_false_seams(tracks: Tracks, segments: Segments, colors: Raster) -> bool:
    """Vote against each seam that turns out to have one colour on both sides. The answer is whether there was any."""
    found = False
    for axis, squares in ((VERTICAL, colors), (HORIZONTAL, colors.T)):
        for number, step in np.argwhere(segments.on[axis][1:-1] & (squares[:-1] == squares[1:])).tolist():
            track, stretch = (
                tracks[axis][number + 1],
                slice(*(round(other.at) for other in tracks[1 - axis][step : step + 2])),
            )
            if (seam := track.widths[stretch] == 0).any() and (track.widths[stretch] <= 0).all():
                track.votes[stretch][seam], track.widths[stretch][seam], found = -1.0, UNSEEN, True
    return found


def _arms(junction: Junction) -> tuple[Segment, ...]:
    x, y = junction
    return (VERTICAL, x, y - 1), (VERTICAL, x, y), (HORIZONTAL, y, x - 1), (HORIZONTAL, y, x)


def _ends(segments: Segments, segment: Segment) -> Iterator[Junction]:
    """Those of a segment's two ends that are inside the canvas."""
    axis, track, step = segment
    for along in (step, step + 1):
        if 0 < along < segments.on[axis].shape[1]:
            yield (track, along) if axis == VERTICAL else (along, track)


def _is_legal(segments: Segments, junction: Junction, flipped: frozenset[Segment]) -> bool:
    arms = zip(ARMS, _arms(junction), strict=True)
    return bool(LEGAL_JUNCTIONS[sum(bit for bit, arm in arms if segments.on[arm[0]][arm[1:]] != (arm in flipped))])


def _cheapest_mend(segments: Segments, fault: Junction, allowance: float, patience: int) -> frozenset[Segment]:
    """The segments to flip, against the fewest votes, so that the fault and every junction they touch is legal."""
    readings: list[tuple[float, int, frozenset[Segment]]] = [(0.0, 0, frozenset())]
    tried = set()
    for _ in range(patience):
        if not readings:
            break
        cost, _, flipped = heapq.heappop(readings)
        touched = [fault, *(end for segment in sorted(flipped) for end in _ends(segments, segment))]
        illegal = next((junction for junction in touched if not _is_legal(segments, junction, flipped)), None)
        if illegal is None:
            return flipped
        for arm in _arms(illegal):
            dearer, reading = cost + abs(segments.votes[arm[0]][arm[1:]]), flipped | {arm}
            if arm not in flipped and dearer <= allowance and reading not in tried:
                tried.add(reading)
                heapq.heappush(readings, (dearer, len(tried), reading))
    return frozenset()
