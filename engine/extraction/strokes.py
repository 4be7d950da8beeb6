"""Tracing: the stretches of line and of seam that can be seen, each on its own.

A band is a stretch of ink whose two faces run straight. A narrow band is a line. A wide one holds a black cell,
and only shows one face each of the lines round that cell.
"""

from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import raster, scope
from stijl.engine.extraction.ink import SPECK, Sight
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import WIDEST_LINE, upright
from stijl.grammar.words import HORIZONTAL, VERTICAL

WIDER = 1.5  # a band this much wider than the line that it carries on has a black cell in it
HAIRLINE = 0.5  # of the usual width: in a photograph, what is thinner may be a crack or a shadow
WEAK = 0.15  # the weight of such evidence
SEAM_STEP = 0.14  # of white: the least difference in colour that makes a seam in a photograph


class Stroke(NamedTuple):
    """A stretch of line between two faces, or of seam if they are the same. All is in pixels."""

    axis: int
    low: float
    high: float
    start: int
    end: int
    weight: float = 1.0  # how far each pixel of its length is believed

    @property
    def at(self) -> float:
        return (self.low + self.high) / 2

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def length(self) -> int:
        return self.end - self.start

    def distance_along(self, start: float, end: float) -> float:
        return max(start - self.end, self.start - end, 0)


class Tracing(NamedTuple):
    lines: list[Stroke]
    seams: list[Stroke]
    usual_width: float


def trace(sight: Sight, with_colors: bool) -> Tracing:
    bands = [band for axis in (VERTICAL, HORIZONTAL) for band in _bands(sight, axis)]
    scope.require_few(len(bands), scope.MOST_STROKES)
    narrow = [band for band in bands if band.width <= WIDEST_LINE * sight.side]
    long = [band for band in narrow if band.length > band.width]
    if not long:
        return Tracing([], [], 0)
    inner = [band for band in long if not _is_on_the_edge(band, sight)] or long
    usual = raster.weighted_median(*np.array([(band.width, band.length) for band in inner]).T)
    lines = [band for band in narrow if _is_line(band, long, usual, sight)]
    wide = sorted(set(bands) - set(lines), key=lambda band: (-band.length, band))
    if not sight.exact:
        lines = [_weighed(line, usual, sight) for line in lines if not _is_shadow(line, usual, sight)]
    seams = [seam for axis in (VERTICAL, HORIZONTAL) for seam in _seams(sight, axis)] if with_colors else []
    tracing = Tracing(lines, seams, usual)
    crossing = [line for line in lines if line.length > sight.slack]
    for band in wide:
        for face, inward in ((band.low, 1), (band.high, -1)):
            inside = sight.slack < face < sight.size[band.axis] - sight.slack
            if inside and not _is_end_of_line(band, face, crossing, sight):
                _add_face(tracing, band, face, inward, sight)
    return tracing


def _bands(sight: Sight, axis: int) -> list[Stroke]:
    ink = upright(sight.ink, axis)
    pitch = ink.shape[1] + 1
    turns = np.flatnonzero(np.diff(ink, axis=1, prepend=False, append=False))
    lows, highs = turns[::2], turns[1::2]  # of each run of ink, counted through the rows
    if not len(lows):
        return []
    wander = 0 if sight.exact else 2
    above = np.searchsorted(lows, (lows + highs) // 2 - pitch, side="right") - 1
    carries_on = np.maximum(abs(lows[above] + pitch - lows), abs(highs[above] + pitch - highs)) <= wander
    first = np.where(carries_on, above, np.arange(len(lows)))
    while (first != (earlier := first[first])).any():
        first = earlier
    order = np.argsort(first, kind="stable")
    _, starts, counts = np.unique(first[order], return_index=True, return_counts=True)
    bands = []
    for start, count in np.column_stack([starts, counts])[counts >= (1 if sight.exact else sight.slack + 1)].tolist():
        members = order[start : start + count]
        low, high = (
            float(np.sort(faces[members] % pitch)[count // 4 : count - count // 4].mean()) for faces in (lows, highs)
        )
        bands.append(Stroke(axis, low, high, int(lows[members[0]] // pitch), int(lows[members[-1]] // pitch) + 1))
    return bands


def _is_on_the_edge(band: Stroke, sight: Sight) -> bool:
    return band.low < sight.slack or band.high > sight.size[band.axis] - sight.slack


def _is_line(band: Stroke, long: list[Stroke], usual: float, sight: Sight) -> bool:
    """Whether a narrow band is one line, and neither a line with a black cell beside it nor a cut across one."""
    if band.width > 2 * usual and _is_on_the_edge(band, sight):
        return False
    slack = sight.slack
    between_lines = slack < band.start and band.end < sight.size[1 - band.axis] - 3 * slack
    if between_lines and band.width > max(WIDER * usual, band.length / WIDER) and not sight.exact:
        return False  # a block
    for other in long:
        within = other.axis == band.axis and band.low - slack <= other.low and other.high <= band.high + slack
        if not within or band.width <= other.width + slack:
            continue
        distance = other.distance_along(band.start, band.end)
        shares_a_face = min(abs(other.low - band.low), abs(other.high - band.high)) <= slack
        lopsided = abs(other.at - band.at) > slack
        if distance <= slack and (
            band.length < band.width or (lopsided and (sight.exact or band.width > WIDER * other.width))
        ):
            return False
        if distance <= WIDEST_LINE * sight.side and shares_a_face and lopsided and band.width > WIDER * other.width:
            return False
    return band.length >= band.width or not any(_is_cut_across(band, other, slack) for other in long)


def _is_cut_across(band: Stroke, line: Stroke, slack: float) -> bool:
    inside = line.low - slack <= band.start and band.end <= line.high + slack
    return line.axis != band.axis and inside and line.distance_along(band.low, band.high) <= slack


def _is_shadow(line: Stroke, usual: float, sight: Sight) -> bool:
    """Whether this is the dark hairline between a canvas and its frame."""
    from_edge = min(line.at, sight.size[line.axis] - line.at)
    return (
        from_edge < 1.5 * SPECK * sight.side
        and line.width < (0.7 if from_edge < SPECK * sight.side / 2 else HAIRLINE) * usual
    )


def _weighed(line: Stroke, usual: float, sight: Sight) -> Stroke:
    thin = line.width < min(HAIRLINE * usual, 2 * sight.slack)
    return line._replace(weight=WEAK) if thin else line


def _is_end_of_line(band: Stroke, face: float, lines: list[Stroke], sight: Sight) -> bool:
    return any(
        line.axis != band.axis
        and line.low - sight.slack <= band.start
        and band.end <= line.high + sight.slack
        and line.distance_along(face, face) <= WIDEST_LINE * sight.side
        for line in lines
    )


def _add_face(tracing: Tracing, band: Stroke, face: float, inward: int, sight: Sight) -> None:
    """Behind the side of a black cell is the line that shares this face, or else a new line, or else only a seam."""
    slack, usual = sight.slack, tracing.usual_width
    parallel = [line for line in tracing.lines if line.axis == band.axis and line.weight > WEAK]
    sharing = [
        line
        for line in parallel
        if abs((line.low if inward > 0 else line.high) - face) <= (0.5 if sight.exact else 1.5 * slack)
        and line.width <= band.width + slack
    ]
    seam = Stroke(band.axis, face, face, band.start, band.end, 1.0 if sight.exact else 2 * WEAK)
    if sharing:
        nearest = min(sharing, key=lambda line: line.distance_along(band.start, band.end) - line.length / 4)
        tracing.lines.append(nearest._replace(start=band.start, end=band.end))
    elif (
        band.width < 2.5 * usual
        or band.length < WIDER * usual
        or any(
            line.low - slack <= face <= line.high + slack and line.distance_along(band.start, band.end) <= slack
            for line in parallel
        )
        or any(
            other.axis == band.axis
            and abs(other.at - face) <= slack
            and other.distance_along(band.start, band.end) <= 2 * usual
            for other in tracing.seams
        )
    ):
        tracing.seams.append(seam)
    else:
        low, high = sorted((face, face + inward * usual))
        tracing.lines.append(seam._replace(low=low, high=high, weight=1.0))


def _seams(sight: Sight, axis: int) -> list[Stroke]:
    """Straight steps in colour with no ink on them."""
    reach, halo = (1, 3) if sight.exact else (3, 9)
    steps = raster.steps_across(upright(sight.pixels, axis), reach)
    clear = ~raster.dilated(upright(sight.ink, axis), halo + 2 * sight.exact, 1)
    seen = (steps > (6 if sight.exact else SEAM_STEP * WHITE_LEVEL)) & clear
    if not sight.exact:
        seen = raster.opened(raster.opened(seen, 3, 1), 1, 2 * sight.slack)
    numbers, boxes = raster.components(seen)
    seams = []
    for number, box in enumerate(boxes):
        profile = np.where(box.of(numbers) == number, box.of(steps), 0).sum(axis=0)
        at = box.left + 0.5 + float(profile @ np.arange(len(profile)) / profile.sum())
        rim = 0 if sight.exact else SPECK * sight.side
        if rim < at < sight.size[axis] - rim and len(profile) < 6 * reach:
            seams.append(Stroke(axis, at, at, box.top, box.bottom, 1.0 if sight.exact else 2 * WEAK))
    return seams
