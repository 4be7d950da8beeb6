"""Strokes: the straight stretches that can be seen, each on its own. They are bands of ink, and seams."""

from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.ink import SPECK
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import Mask, upright
from stijl.engine.extraction.sight import Sight, strip

WEAK = 0.15  # the weight of evidence that may be a crack, a shadow or a stain
SEAM_STEP = 0.14  # of white: the least difference in colour that makes a seam in a photograph
BLUR = 3  # pixels to either side of an edge in a photograph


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

    def overlap(self, other: "Stroke") -> int:
        """For how long the two run side by side."""
        return max(min(self.end, other.end) - max(self.start, other.start), 0)

    def distance_along(self, start: float, end: float) -> float:
        return max(start - self.end, self.start - end, 0)


def seam_at(axis: int, at: float, start: int, end: int, sight: Sight) -> Stroke:
    return Stroke(axis, at, at, start, end, 1.0 if sight.exact else 2 * WEAK)


def inked(line: Stroke, sight: Sight) -> Mask:
    """For each pixel from one canvas edge to the other, whether the line could lie there."""
    if not line.width:  # a seam is hidden by ink on either side
        return np.asarray(
            strip(sight.ink, line.axis, line.at - sight.slack - 0.25, line.at + sight.slack + 0.25).any(axis=1)
        )
    inset, least = (0, 1) if sight.exact else (line.width / 4, 0.75)
    return np.asarray(strip(sight.ink, line.axis, line.low + inset, line.high - inset).mean(axis=1) >= least)


def find_bands(sight: Sight, axis: int) -> list[Stroke]:
    """The stretches of ink whose two faces run straight."""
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


def find_seams(sight: Sight, axis: int) -> list[Stroke]:
    """The straight steps in colour that have no ink on them."""
    pixels, ink = upright(sight.pixels, axis), upright(sight.ink, axis)
    if sight.exact:
        seen = raster.changes_across(pixels) & ~ink[:, :-1] & ~ink[:, 1:]
        columns = np.flatnonzero(seen.any(axis=0)).tolist()
        return [seam_at(axis, x + 1, *run, sight) for x in columns for run in raster.runs(seen[:, x])]
    steps = raster.steps_across(pixels, BLUR)
    seen = (steps > SEAM_STEP * WHITE_LEVEL) & ~raster.dilated(ink, 3 * BLUR, 1)
    numbers, boxes = raster.components(raster.opened(seen, BLUR, 2 * sight.slack))
    seams, rim = [], 2 * SPECK * sight.side  # a step nearer to the edge than this is the edge
    for number, box in enumerate(boxes):
        profile = np.where(box.of(numbers) == number, box.of(steps), 0).sum(axis=0)
        at = box.left + 0.5 + float(profile @ np.arange(len(profile)) / profile.sum())
        if rim < at < sight.size[axis] - rim and len(profile) < 6 * BLUR:
            seams.append(seam_at(axis, at, box.top, box.bottom, sight))
    return seams
