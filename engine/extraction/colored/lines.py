"""Lines of any colour: narrow bands whose two faces run straight, whatever their colours do along them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from stijl.engine.extraction import raster
from stijl.engine.extraction.colored.color_map import GROUND, UNSEEN
from stijl.engine.extraction.raster import WIDEST_LINE, Mask, Raster, upright
from stijl.grammar.words import GRAY, HORIZONTAL, VERTICAL

RIM = 0.012  # of the longer side: so near to the edge, a photograph may show the frame
THINNEST = 0.005
# What a pixel's length of line gains: with both faces in place, on the ground or beside other paint; where nothing
# shows; in paint that is wider; and on the bare ground.
FREE, FACED, HIDDEN, COVERED, BARE = 1.0, 0.12, 0.002, -0.02, -0.7
ODD_WIDTH, LONG = 1.7, 0.25  # what differs by this factor from the usual width is a block, unless it shows for so long
# What an end costs, in widths of its line.
ON_THE_EDGE, ON_A_LINE, LOOSE_END = 0.1, 0.4, 2.5
ROUNDS = 4


class Line(NamedTuple):
    """In pixels."""

    axis: int
    at: float
    start: float
    end: float
    width: float

    @property
    def across(self) -> slice:
        return slice(max(round(self.at - self.width / 2), 0), round(self.at + self.width / 2))

    @property
    def core(self) -> slice:
        """The part of its width that blur and wander leave alone."""
        return self._replace(width=max(self.width / 2, 1.01)).across

    def passes(self, along: float) -> bool:
        return self.start < along < self.end


class Track(NamedTuple):
    """Where a line might run, from edge to edge, and what each pixel of its length says for it."""

    line: Line
    votes: Raster

    @property
    def share(self) -> float:
        """Of what can be seen of it, how much is plainly line."""
        return float(self.votes[self.votes != HIDDEN].clip(0).mean())


def find_lines(labels: Raster, rim: int) -> list[Line]:
    """Where a line may end depends on those that cross it, so the two directions are settled in turn."""
    tracks = [list(_tracks(upright(labels, axis), axis, rim)) for axis in (VERTICAL, HORIZONTAL)]
    if not (all_tracks := tracks[VERTICAL] + tracks[HORIZONTAL]):
        return []
    usual = raster.weighted_median(*np.array([(track.line.width, track.share) for track in all_tracks]).T)
    tracks = [
        [track for track in each if track.share > LONG or 1 / ODD_WIDTH < track.line.width / usual < ODD_WIDTH]
        for each in tracks
    ]
    lines = [[track.line for track in each if track.share > LONG] for each in tracks]
    for _ in range(ROUNDS):
        for axis in (VERTICAL, HORIZONTAL):
            lines[axis] = []
            for track in tracks[axis]:
                lines[axis] += _best_lines(track, lines[1 - axis], lines[axis])
    return sorted(lines[VERTICAL] + lines[HORIZONTAL])


def _tracks(labels: Raster, axis: int, rim: int) -> Iterator[Track]:
    """The strongest first. They are found from the runs of one colour in each row."""
    length, breadth = labels.shape
    lows = np.flatnonzero(np.diff(labels, axis=1, prepend=np.uint8(255)))
    widths, colors, (rows, lefts) = np.diff(lows, append=labels.size), labels.flat[lows], np.divmod(lows, breadth)
    side, middles = raster.longer_side(labels), lefts + widths / 2
    beside = np.array([np.roll(colors, 1), np.roll(colors, -1)])
    is_whole, gains = (beside != UNSEEN).all(axis=0), np.where((beside == GROUND).all(axis=0), FREE, FACED)
    narrow = (colors < GROUND) & (widths > max(THINNEST * side, 2)) & (widths < WIDEST_LINE * side) & is_whole
    rows, middles, widths, gains = (each[narrow] for each in (rows, middles, widths, gains))
    # A photograph's gray may be a shadow, so it counts only where other paint has shown a line.
    painted = (colors[narrow] != GRAY) | (not rim)
    unclaimed = painted.copy()
    while unclaimed.any():
        counts = np.bincount((2 * middles[unclaimed]).astype(int), minlength=2 * breadth)
        peak = ndimage.gaussian_filter1d(counts.astype(float), 1 + rim / 4, mode="constant").argmax() / 2
        peak = middles[unclaimed][np.abs(middles[unclaimed] - peak).argmin()]
        near = unclaimed & (np.abs(middles - peak) <= 0.5 + rim / 4)
        at, width = float(np.median(middles[near])), float(np.median(widths[near]))
        slack = 1 + (0.25 * width if rim else 0)
        faced = (np.abs(middles - at) + np.abs(widths - width) / 2 <= slack) & (np.abs(widths - width) <= 1.3 * slack)
        unclaimed &= ~(faced | near)
        if (faced & painted).sum() > max(width, THINNEST * side) and 0.7 * rim < at < breadth - 0.7 * rim:
            at, width = float(middles[faced].mean()), round(np.median(widths[faced]))
            line = Line(axis, at if rim else round(at - width / 2) + width / 2, 0, length, width)
            yield Track(line, _votes(labels[:, line.core], rows[faced], gains[faced], rim))


def _votes(core: Raster, faced: Raster, gains: Raster, rim: int) -> Raster:
    votes = np.where(np.mean(core == GROUND, axis=1) > 0.5, BARE, COVERED)
    votes[faced] = gains
    unseen: Mask = (core == UNSEEN).any(axis=1)
    unseen[:rim] = unseen[len(core) - rim :] = True
    return np.where(unseen & (votes < 0), HIDDEN, votes)


def _best_lines(track: Track, crossing: list[Line], parallel: list[Line]) -> list[Line]:
    """The stretches of a track that gain the most, by dynamic programming over the places where one might end."""
    (_, at, _, length, width), votes = track.line, track.votes.copy()
    for other in crossing:
        if other.start - width <= at <= other.end + width:
            votes[other.across] = np.where(votes[other.across] == HIDDEN, HIDDEN, COVERED)
    leeway = 0.5 if np.mean(votes > 0) > 2 * LONG else -0.5  # what is short, and touches a line, is a block beside it
    for other in parallel:
        if abs(other.at - at) < (other.width + width) / 2 - leeway:
            votes[max(math.floor(other.start), 0) : math.ceil(other.end)] = 100 * BARE
    costs = dict.fromkeys((np.flatnonzero(np.diff(votes == BARE)) + 1.0).tolist(), LOOSE_END * width)
    costs |= dict.fromkeys((other.at for other in crossing if other.passes(at)), ON_A_LINE * width)
    costs |= dict.fromkeys((0, length), ON_THE_EDGE * width)
    places = sorted(costs)
    totals = np.interp(places, np.arange(len(votes) + 1), np.append(0, np.cumsum(votes))).tolist()
    off: tuple[float, tuple[float, ...]] = (0.0, ())  # the best gain so far with the line off, and its ends
    on: tuple[float, tuple[float, ...]] = (-math.inf, ())
    for place, total in zip(places, totals, strict=True):
        ended, begun = (
            (on[0] + total - costs[place], (*on[1], place)),
            (off[0] - total - costs[place], (*off[1], place)),
        )
        off, on = max(off, ended), max(on, begun)
    return [track.line._replace(start=start, end=end) for start, end in zip(off[1][::2], off[1][1::2], strict=True)]
