"""Which bands of ink are lines.

A narrow band is a line. A wide one holds a black cell, and shows only one face each of the lines round that cell.
"""

from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.ink import FAINT, SPECK
from stijl.engine.extraction.profiles import credibility
from stijl.engine.extraction.raster import THIN_LINE, WIDEST_LINE
from stijl.engine.extraction.sight import Sight, strip
from stijl.engine.extraction.strokes import WEAK, Stroke, is_cut_off, seam_at
from stijl.grammar.words import MAX_GAP

WIDER = 1.5  # a line's width varies by less than this factor, as a rule
HAIRLINE = 0.5  # of the usual width: in a photograph, what is thinner may be a crack or a shadow


class Manner(NamedTuple):
    """One way to read black that could be either line or cell."""

    wider: float = WIDER  # a band this much wider than the line that it carries on has a black cell in it
    outlined: bool = True  # whether a black cell is taken to have lines round it


class Tracing(NamedTuple):
    lines: list[Stroke]
    seams: list[Stroke]
    usual_width: float


def trace(bands: list[Stroke], seams: list[Stroke], sight: Sight, manner: Manner) -> Tracing:
    if not (usual := _usual_width(bands, sight)):
        return Tracing([], seams, 0)
    widest = max(WIDEST_LINE * sight.side, manner.wider * 2 * usual if sight.exact else WIDER * usual)
    narrow = [band for band in bands if band.width <= min(widest, 3 * WIDEST_LINE * sight.side)]
    if sight.missing.any():
        narrow = [band for band in narrow if not any(is_cut_off(face, band, sight) for face in (band.low, band.high))]
    if not sight.exact:
        weights = {band: credibility(band, usual, sight) for band in narrow}
        narrow = [band._replace(weight=weight) for band, weight in weights.items() if weight > WEAK]
        bands = narrow + [band for band in bands if band not in weights]
    long = [band for band in narrow if band.length > band.width]
    blocks = set() if sight.exact else {band for band in long if _is_among_blocks(band, seams, usual, sight)}
    lines = [band for band in narrow if band not in blocks and _is_line(band, long, usual, sight, manner)]
    wide = sorted(set(bands) - set(lines), key=lambda band: (-band.length, band))
    if not sight.exact:
        lines = [line for line in lines if not _is_shadow(line, usual, sight)]
    tracing = Tracing(list(lines), list(seams), usual)
    for band in wide:
        if not any(_is_cut_across(band, line, sight.slack) for line in lines):
            sides = (band.low, 1), (band.high, -1)
            for face, inward in sorted(sides, key=lambda side: _support(side[0], side[1], band, lines, sight)):
                if _is_side_of_cell(face, band, sight):
                    notched = _notched(face, inward, band, bands, sight) if manner.outlined else None
                    stroke = notched or _behind(face, inward, band, tracing, sight, manner)
                    (tracing.lines if stroke.width else tracing.seams).append(stroke)
    return tracing


def _usual_width(bands: list[Stroke], sight: Sight) -> float:
    long = [
        band for band in bands if band.width < min(band.length, 2 * WIDEST_LINE * sight.side, sight.size[band.axis])
    ]
    inner = [band for band in long if not _is_on_the_edge(band, sight)] or long
    weights = [band.length * (1 if sight.exact else credibility(band, 0.005 * sight.side, sight)) for band in inner]
    return raster.weighted_median(np.array([band.width for band in inner]), np.array(weights)) if inner else 0


def _is_on_the_edge(band: Stroke, sight: Sight) -> bool:
    return min(band.low, sight.size[band.axis] - band.high) < 2 * sight.slack


def _is_side_of_cell(face: float, band: Stroke, sight: Sight) -> bool:
    """And neither the canvas edge, nor where black fades or goes out of sight."""
    if not 2 * sight.slack <= face <= sight.size[band.axis] - 2 * sight.slack or is_cut_off(face, band, sight):
        return False
    if sight.exact:
        return True
    across = strip(sight.lightness, band.axis, face - 4, face + 4)[band.start : band.end]
    return band.length > 2.5 * sight.slack and np.abs(np.diff(across.mean(axis=0)[[0, -1]])) > 1.5 * FAINT


def _is_line(band: Stroke, long: list[Stroke], usual: float, sight: Sight, manner: Manner) -> bool:
    """Whether a narrow band is one line, and neither a line with a black cell beside it nor a cut across one."""
    on_the_edge, slack = _is_on_the_edge(band, sight), sight.slack
    if on_the_edge:
        too_wide = band.width > manner.wider * 1.2 * usual
    elif sight.has_gray_lines:
        too_wide = band.width > max(THIN_LINE * sight.side, 2 * usual)
    else:  # short lines are often thick
        too_wide = band.length / 2 > band.width > manner.wider * max(2 * usual, 0.03 * sight.side)
    if too_wide or _is_block(band, usual, sight):
        return False
    for other in long:
        within = other.axis == band.axis and band.low - slack <= other.low and other.high <= band.high + slack
        if not within or band.width <= other.width + slack:
            continue
        if not sight.exact and (other.length < 2 * usual or (band.width < 1.25 * usual and not on_the_edge)):
            continue  # a ragged end says nothing of the rest
        distance = other.distance_along(band.start, band.end)
        lopsided, much_wider = abs(other.at - band.at) > slack, band.width > manner.wider * other.width
        much_wider |= on_the_edge and not _is_on_the_edge(other, sight) and not sight.exact
        if distance <= slack and (band.length < band.width or (lopsided and (sight.exact or much_wider))):
            return False
        shares_a_face = min(abs(other.low - band.low), abs(other.high - band.high)) <= slack
        if distance <= WIDEST_LINE * sight.side and shares_a_face and lopsided and much_wider:
            return False
    return band.length >= band.width or not any(_is_cut_across(band, other, slack) for other in long)


def _is_block(band: Stroke, usual: float, sight: Sight) -> bool:
    """Whether a band is a small, squarish black cell between two lines, with seams for its other sides."""
    if sight.exact or not max(WIDER * usual, band.length / WIDER) < band.width <= WIDEST_LINE * sight.side:
        return False
    along = strip(sight.ink, band.axis, band.at, band.at)[:, 0]
    before, after = band.start - round(sight.slack), band.end + round(sight.slack)
    return before > usual and after < len(along) - usual and bool(along[before] and along[after])


def _is_among_blocks(band: Stroke, seams: list[Stroke], usual: float, sight: Sight) -> bool:
    """Whether a short, wide bar stands on the edge in a row of coloured ones, as in the last paintings."""
    from_edge = min(band.start, sight.size[1 - band.axis] - band.end)
    if band.width < 1.2 * usual or band.length > 0.15 * sight.side or from_edge > usual or sight.has_gray_lines:
        return False
    level = [
        seam for seam in seams if seam.axis == band.axis and band.length > 0.8 * seam.length and seam.weight > WEAK
    ]
    return sum(seam.overlap(band) > 0.8 * band.length for seam in level) >= 4


def _is_cut_across(band: Stroke, line: Stroke, slack: float) -> bool:
    inside = line.low - slack <= band.start and band.end <= line.high + slack
    return line.axis != band.axis and inside and line.distance_along(band.low, band.high) <= slack


def _is_shadow(line: Stroke, usual: float, sight: Sight) -> bool:
    """Whether this is the dark hairline between a canvas and its frame, or anywhere far too thin for a line."""
    from_edge = min(line.at, sight.size[line.axis] - line.at) / (SPECK * sight.side)
    return line.width < (0.7 if from_edge < 0.5 else HAIRLINE if from_edge < 1.5 else 0.15) * min(
        usual, 0.015 * sight.side
    )


def _shares(face: float, inward: int, line: Stroke, sight: Sight) -> bool:
    return abs((line.low if inward > 0 else line.high) - face) <= 1.5 * sight.slack


def _support(face: float, inward: int, band: Stroke, lines: list[Stroke], sight: Sight) -> float:
    """How far away the nearest line with this face is."""
    sharing = (line for line in lines if line.axis == band.axis and _shares(face, inward, line, sight))
    return min((line.distance_along(band.start, band.end) for line in sharing), default=np.inf)


def _collide(one: Stroke, other: Stroke, slack: float) -> bool:
    """Whether two lines would leave no room between them, and yet are not the same line."""
    return one.low <= other.high and other.low <= one.high and abs(one.at - other.at) > slack


def _line_behind(face: float, depth: float, band: Stroke) -> Stroke:
    return band._replace(low=min(face, face + depth), high=max(face, face + depth))


def _notched(face: float, inward: int, band: Stroke, bands: list[Stroke], sight: Sight) -> Stroke | None:
    """The line behind this face, if a gap at its end cuts a notch in the black that shows its width."""
    length = sight.size[1 - band.axis]
    for other in bands if sight.exact else ():
        at_the_edge = (other.start, other.end) in ((0, band.start), (band.end, length))
        if other.axis == band.axis and at_the_edge and other.length <= MAX_GAP * length + 1 < band.length:
            depth = (other.low if inward > 0 else other.high) - face
            if 0 < inward * depth < min(band.width, WIDEST_LINE * sight.side):
                return _line_behind(face, depth, band)
    return None


def _behind(face: float, inward: int, band: Stroke, tracing: Tracing, sight: Sight, manner: Manner) -> Stroke:
    """Behind the side of a black cell is the line that shares this face, or else a new line, or else only a seam."""
    slack, usual = sight.slack, tracing.usual_width
    parallel = [line for line in tracing.lines if line.axis == band.axis and line.weight > WEAK]
    beside = [line for line in parallel if line.overlap(band) > 2 * slack]
    sharing = [
        line
        for line in parallel
        if _shares(face, inward, line, sight)
        and line.width <= band.width + slack
        and not any(_collide(line, other, slack) for other in beside)
        and (manner.outlined or line.distance_along(band.start, band.end) <= WIDEST_LINE * sight.side)
    ]
    if sharing:
        nearest = min(sharing, key=lambda line: line.distance_along(band.start, band.end) - line.length / 4)
        return nearest._replace(start=band.start, end=band.end)
    room = 1.5 if _is_on_the_edge(band, sight) else 3  # for one line, or for two
    has_room = band.width >= room * usual and band.length >= WIDER * usual and not _is_block(band, usual, sight)
    carries_on_a_seam = any(
        other.axis == band.axis
        and other.low - slack <= face <= other.high + slack
        and other.distance_along(band.start, band.end) <= (slack if other.width else 2 * usual)
        for other in parallel + tracing.seams
    )
    if manner.outlined and has_room and not carries_on_a_seam:
        return _line_behind(face, inward * usual, band)
    return seam_at(band.axis, face, band.start, band.end)
