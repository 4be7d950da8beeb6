"""Doubts about lines and black. Each confidence is near the share of such parts that made-up photographs get right."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.raster import WIDEST_LINE, Box, Raster
from stijl.engine.extraction.settling import Segments
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.strokes import WEAK
from stijl.engine.extraction.tracks import Track, Tracks
from stijl.grammar.batch import Paint, Piece
from stijl.grammar.boxes import faces
from stijl.grammar.geometry import Table
from stijl.grammar.words import BLACK, DIRECTIONS, HORIZONTAL, MAX_GAP, VERTICAL

STUB = 0.045  # of the longer side: a shorter line changes little
THICK = 0.055  # of the longer side: a wider band may as well be a cell


class Finding(NamedTuple):
    message: str  # with a field for the line's direction
    confidence: float
    decisive: bool
    start: float
    end: float


def doubts_of_lines(tracks: Tracks, segments: Segments, pieces: list[Piece], sight: Sight) -> Iterator[Doubt]:
    for axis in (VERTICAL, HORIZONTAL):
        crossings, name = np.array([track.at for track in tracks[1 - axis]]), DIRECTIONS[axis]
        for track, margins in zip(tracks[axis][1:-1], segments.margins[axis][1:-1], strict=True):
            if not track.lines:
                continue
            across = faces(track.at, max(line.width for line in track.lines), sight.size[axis])
            findings = [*_overruled(track, margins, crossings, sight), *_close_calls(track, margins, crossings, sight)]
            findings += _oddities(track, sight) if (margins > 0).any() and not sight.exact else ()
            for message, confidence, decisive, *along in findings:
                (left, right), (top, bottom) = (across, along) if axis == VERTICAL else (along, across)
                own = (n for n, p in enumerate(pieces) if p[:2] == (axis, track.at) and p.start <= along[0] < p.end)
                box = left, top, right, bottom
                yield Doubt(message.format(name), confidence, box, next(own, None), None, name, decisive)


def _overruled(track: Track, margins: Raster, crossings: Raster, sight: Sight) -> Iterator[Finding]:
    """Stretches that were put in or left out against the pixels."""
    allowance, reach = sight.benefit_of_doubt, 2 * sight.slack
    is_on = np.repeat(margins > 0, np.diff(crossings.round().astype(int)))
    for start, end in raster.runs(raster.closed((track.votes < -WEAK)[None], 2 * reach, 1)[0] & is_on):
        has_tip = sight.exact or any(start - reach <= at <= end + reach for at, _ in track.tips)
        if -track.votes[start:end].sum() > (0.2 if has_tip else 1) * allowance:
            yield Finding("a {} line is carried on where none shows", 0.75, True, start, end)
    for start, end in raster.runs(raster.closed((track.votes > WEAK)[None], 2 * reach, 1)[0] & ~is_on):
        if track.votes[start:end].sum() > (1.5 if sight.exact else 4) * allowance:
            yield Finding("a {} mark that leads nowhere is left out", 0.7, True, start, end)


def _close_calls(track: Track, margins: Raster, crossings: Raster, sight: Sight) -> Iterator[Finding]:
    is_close = np.abs(margins) < (0.1 if sight.exact else 1) * sight.benefit_of_doubt
    for is_on in (True, False):
        for first, last in raster.runs(is_close & ((margins > 0) == is_on)):
            start, end = round(crossings[first]), round(crossings[last])
            is_open = end - start > STUB * sight.side and not track.missing[start:end].any()
            if is_open and (is_on or track.votes[start:end].clip(0).mean() > WEAK):
                yield Finding("a {} line is faint, or hidden in black", 0.65, False, start, end)


def _oddities(track: Track, sight: Sight) -> Iterator[Finding]:
    for line in [line for line in track.lines if THICK * sight.side < line.width < line.length / 2.5][:1]:
        yield Finding("a thick {} line may be a black cell", 0.75, False, line.start, line.end)
    for gap in filter(None, track.gaps):
        if gap.completion and gap.stretch.length > MAX_GAP * len(track.votes) + sight.slack:
            yield Finding("a {} line may stop too far from the edge", 0.7, True, gap.stretch.start, gap.stretch.end)


def doubts_of_black(paints: list[Paint], pieces: list[Piece], sight: Sight) -> Iterator[Doubt]:
    """Black on black cannot be seen, so a narrow black cell with a bare side may as well be a line, or have one."""
    for number, paint in enumerate(() if sight.exact else paints):
        sizes = paint.right - paint.left, paint.bottom - paint.top
        axis = int(sizes[1] < sizes[0])
        is_bar = sizes[axis] < WIDEST_LINE * sight.side and sizes[1 - axis] > WIDEST_LINE * sight.size[1 - axis]
        if paint.color == BLACK and is_bar:
            middle = sum(paint[2 - axis : 5 : 2]) / 2
            lined = {piece.at for piece in pieces if piece.axis == axis and piece.start < middle < piece.end}
            if not set(paint[1 + axis : 5 : 2]) <= lined | {0, sight.size[axis]}:
                yield Doubt("a narrow black cell may be a line", 0.7, paint[1:5], None, number, "color")


def doubts_of_faults(faults: Table, tracks: Tracks, sight: Sight) -> Iterator[Doubt]:
    """A violation in a photograph is believed only where a line's tip shows."""
    tips = [(track.at, at)[:: 1 - 2 * track.axis] for own in tracks for track in own for at, _ in track.tips]
    reach = sight.benefit_of_doubt
    for x, y in dict.fromkeys(() if sight.exact else faults[["x", "y"]].tolist()):
        if (x, y) not in tips and math.isfinite(x + y):
            box = max(x - reach, 0), max(y - reach, 0), min(x + reach, sight.size[0]), min(y + reach, sight.size[1])
            yield Doubt("a violation may be only a misreading", 0.3, box, decisive=True)


def is_in_sight(doubt: Doubt, sight: Sight) -> bool:
    """What is known to be missing needs no doubt."""
    left, top, right, bottom = (max(int(side), 0) for side in doubt.box)
    missing = Box(left, top, right + 1, bottom + 1).of(sight.missing)
    return bool(np.count_nonzero(missing) <= 0.8 * missing.size)
