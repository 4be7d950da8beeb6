"""Gaps: where a line stops just short of the canvas edge, and which colour fills its place."""

from typing import NamedTuple

import numpy as np

from stijl.engine.extraction.raster import WIDEST_LINE
from stijl.engine.extraction.sight import Sight, strip
from stijl.engine.extraction.strokes import Stroke, inked
from stijl.grammar.batch import Piece
from stijl.grammar.boxes import faces
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH, MAX_GAP


class Gap(NamedTuple):
    stretch: Stroke  # from the tip to the edge
    completion: (
        Stroke | None
    )  # the line carried on to the edge, unless it likelier ends on a crossing line or a black cell


def find_gap(line: Stroke, at_end: bool, lines: list[Stroke], sight: Sight) -> Gap | None:
    """The gap at the start or the end of a line, which is the last on its track."""
    length, halo = sight.size[1 - line.axis], int(sight.slack)
    outward = inked(line, sight)[:: 1 if at_end else -1]
    seen_to = line.end if at_end else length - line.start
    tip = seen_to + int(np.argmin(np.append(outward[seen_to:], False)))
    beyond = outward[tip + halo : length - 3 * halo]
    crossed = (beyond[:-1] & ~beyond[1:]).any()
    unseen = strip(sight.missing, line.axis, line.low, line.high)[:: 1 if at_end else -1][
        tip : tip + 1 + 2 * halo
    ].any()
    if length - tip <= 2 * halo or crossed or unseen or length - tip > MAX_GAP * length + 1 + 3 * halo:
        return None

    def to_the_edge(start: int) -> Stroke:
        return line._replace(start=start, end=length) if at_end else line._replace(start=0, end=length - start)

    in_black = tip - seen_to > WIDEST_LINE * sight.side
    flush = any(
        other.axis != line.axis
        and -sight.slack
        <= (other.high if at_end else length - other.low) - tip
        <= sight.slack + other.width * (not sight.exact)
        and other.distance_along(line.low, line.high) <= line.width
        for other in lines
    )
    return Gap(to_the_edge(tip), None if flush or in_black else to_the_edge(seen_to))


def is_in_gap(seam: Stroke, gap: Stroke, slack: float) -> bool:
    """Whether a seam is where the colours meet in a gap, or is the tip of its line."""
    if seam.axis == gap.axis:
        between = gap.low - slack <= seam.at <= gap.high + slack
        return between and gap.start - 2 * slack <= seam.start and seam.end <= gap.end + 2 * slack
    between = gap.low - slack <= seam.start and seam.end <= gap.high + slack
    return between and gap.distance_along(seam.at, seam.at) <= slack


def with_gaps(piece: Piece, gaps: list[Gap | None], crossings: list[float], sight: Sight) -> Piece:
    """A piece with whichever of its track's two gaps it reaches. In a photograph, a gap that is crossed is glare."""
    length = sight.size[1 - piece.axis]
    start_gap, end_gap = (
        min(gap.stretch.length, MAX_GAP * length)
        if gap
        and 1.5 * sight.slack < gap.stretch.length < piece.end - piece.start
        and (sight.exact or not any(gap.stretch.start <= at <= gap.stretch.end for at in crossings))
        else 0
        for gap in gaps
    )
    if piece.start == 0 and start_gap:
        piece = piece._replace(start_gap=start_gap, start_fill=_fill(piece, start_gap - 1 - int(sight.slack), sight))
    if piece.end == length and end_gap:
        piece = piece._replace(end_gap=end_gap, end_fill=_fill(piece, length - end_gap + int(sight.slack), sight))
    return piece


def _fill(piece: Piece, along: float, sight: Sight) -> int:
    """Which neighbour's colour fills a gap, judged at this place along the line."""
    row, side = strip(sight.pixels, 1 - piece.axis, along, along)[:, 0].astype(float), sight.size[piece.axis]
    low, high = faces(piece.at, piece.width, side)
    out, into = sight.slack + 0.25, min(2 * sight.slack - 0.5, piece.width / 4)
    before, first, second, after = row[
        np.clip([low - out, low + into, high - into, high + out], 0, side - 1).astype(int)
    ]
    if np.abs(before - after).max() < 8 * sight.slack:
        return FILL_BOTH
    like_before = [np.abs(half - before).sum() < np.abs(half - after).sum() for half in (first, second)]
    return FILL_BEFORE if all(like_before) else FILL_BOTH if any(like_before) else FILL_AFTER
