"""Strokes: the straight stretches that can be seen, each on its own. They are bands of ink, and seams."""

from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.ink import SPECK
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import WIDEST_LINE, Mask, upright
from stijl.engine.extraction.sight import Sight, strip

WEAK = 0.15  # the weight of evidence that may be a crack, a shadow or a stain
SEAM_STEP = 0.14  # of white: the least difference in colour that makes a seam in a photograph
SLANT = 0.04  # a face that strays by more of its length belongs to something in front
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


def seam_at(axis: int, at: float, start: int, end: int) -> Stroke:
    return Stroke(axis, at, at, start, end)


def is_cut_off(face: float, stroke: Stroke, sight: Sight) -> bool:
    """Whether this face of a stroke is only where the canvas goes out of sight."""
    beside = strip(sight.missing, stroke.axis, face - 1 - sight.slack, face + 1 + sight.slack)
    return bool(beside[stroke.start : stroke.end].any(axis=1).mean() > 0.5)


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
        sides = np.sort([lows[members] % pitch, highs[members] % pitch])
        low, high = sides[:, count // 4 : count - count // 4].mean(axis=1).tolist()
        crooked = sides[:, count - 1 - count // 10] - sides[:, count // 10] > 2 + SLANT * count
        if crooked.sum() < 1 + (high - low > WIDEST_LINE * sight.side):
            bands.append(Stroke(axis, low, high, int(lows[members[0]] // pitch), int(lows[members[-1]] // pitch) + 1))
    return bands


def find_seams(sight: Sight, axis: int) -> list[Stroke]:
    """The straight steps in colour that have no ink on them."""
    pixels, ink = upright(sight.pixels, axis), upright(sight.ink | sight.missing, axis)
    if sight.exact:
        seen = raster.changes_across(pixels) & ~ink[:, :-1] & ~ink[:, 1:]
        columns = np.flatnonzero(seen.any(axis=0)).tolist()
        return [seam_at(axis, x + 1, *run) for x in columns for run in raster.runs(seen[:, x])]
    steps = raster.steps_across(pixels, BLUR)
    seen = (steps > SEAM_STEP * WHITE_LEVEL) & ~raster.dilated(ink, 3 * BLUR, 1)
    numbers, boxes = raster.components(raster.opened(seen, BLUR, 2 * sight.slack))
    seams, rim = [], 2 * SPECK * sight.side  # a step nearer to the edge than this is the edge
    for number, box in enumerate(boxes):
        profile = np.where(box.of(numbers) == number, box.of(steps), 0).sum(axis=0)
        at = box.left + 0.5 + float(profile @ np.arange(len(profile)) / profile.sum())
        if max(rim, BLUR) < at < sight.size[axis] - max(rim, BLUR + 1) and len(profile) < 4 * BLUR + SLANT * (
            box.bottom - box.top
        ):
            before, after = (pixels[box.top : box.bottom, int(at) + step].mean(axis=0) + 1 for step in (-BLUR, BLUR))
            if np.ptp(before / before.max() - after / after.max()) > SEAM_STEP:
                seams.append(seam_at(axis, at, box.top, box.bottom))
            elif sight.has_gray_lines or 3 * rim < at < sight.size[axis] - 3 * rim:
                seams.append(seam_at(axis, at, box.top, box.bottom)._replace(weight=WEAK))  # it may be a shadow's
    return seams
