"""Deciding all segments together: the reading that overrules the fewest votes, with a price on each loose end.

A loose end is cheap where the picture shows a tip, so a line that really hangs stays hanging. The search is max-product
belief propagation over the junctions, which also says by how much each decision won.
"""

from typing import NamedTuple

import numpy as np

from stijl.engine.extraction.profiles import AGAINST
from stijl.engine.extraction.raster import Mask, Raster
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.tracks import UNSEEN, Track, Tracks
from stijl.grammar.junctions import ARMS, LEGAL_JUNCTIONS
from stijl.grammar.words import HORIZONTAL, VERTICAL

UNSEEN_END = 0.4  # of the longer side, in votes: the price of a loose end where no tip shows
ENDING = 0.002  # that of an end on another line, which makes the simpler of two readings win
HAS_ARM = np.array([[bool(pattern & arm) for arm in ARMS] for pattern in range(len(LEGAL_JUNCTIONS))])
IS_LOOSE = HAS_ARM & ~HAS_ARM[:, [1, 0, 3, 2]] & ~LEGAL_JUNCTIONS[:, None]  # [pattern, arm]
WITH_ARM, WITHOUT_ARM = (np.array([np.flatnonzero(column) for column in side.T]) for side in (HAS_ARM, ~HAS_ARM))
MOST_ROUNDS = 120

Pair = tuple[Raster, Raster]  # for each axis, an array of [track, step]


class Segments(NamedTuple):
    votes: Pair
    margins: Pair  # by how much the best reading with a segment beats the best without it

    @property
    def on(self) -> tuple[Mask, Mask]:
        return self.margins[VERTICAL] > 0, self.margins[HORIZONTAL] > 0

    @property
    def overruled(self) -> float:
        return sum(float(np.abs(own[(own > 0) != on]).sum()) for own, on in zip(self.votes, self.on, strict=True))

    @property
    def loose_ends(self) -> int:
        return int(np.count_nonzero(~LEGAL_JUNCTIONS[np.tensordot(ARMS, _arms(self.on), axes=1)]))


def settle(tracks: Tracks, sight: Sight) -> Segments:
    across, down = (
        np.array([_votes_by_step(track, [other.at for other in tracks[1 - axis]]) for track in tracks[axis]])
        for axis in (VERTICAL, HORIZONTAL)
    )
    votes = across, down
    if not _arms(votes).size:
        return Segments(votes, votes)
    prices = np.tensordot(IS_LOOSE, _prices(tracks, sight), axes=1)
    prices[HAS_ARM.sum(axis=1) == 3] += 0 if sight.exact else ENDING * sight.side
    return Segments(votes, margins_of(votes, prices))


def _votes_by_step(track: Track, crossings: list[float]) -> Raster:
    totals: Raster = np.interp(crossings, np.arange(len(track.votes) + 1), np.append(0, np.cumsum(track.votes)))
    return totals[1:] - totals[:-1]


def _arms(values: Pair) -> Raster:
    """[arm, x, y] of the inner junctions."""
    vertical, horizontal = values[VERTICAL][1:-1], values[HORIZONTAL][1:-1].T
    return np.array([vertical[:, :-1], vertical[:, 1:], horizontal[:-1], horizontal[1:]])


def _prices(tracks: Tracks, sight: Sight) -> Raster:
    """[arm, x, y]: of leaving that arm loose."""
    shape = len(ARMS), len(tracks[VERTICAL]), len(tracks[HORIZONTAL])
    prices = np.full(shape, sight.benefit_of_doubt if sight.exact else UNSEEN_END * sight.side)
    for axis in () if sight.exact else (VERTICAL, HORIZONTAL):
        crossings = [track.at for track in tracks[1 - axis]]
        for number, track in enumerate(tracks[axis]):
            for at, is_end in track.tips:
                junction = (number, crossings.index(at))[:: 1 if axis == VERTICAL else -1]
                prices[(2 * axis + (not is_end), *junction)] = AGAINST * sight.benefit_of_doubt
    return prices[:, 1:-1, 1:-1]


def margins_of(votes: Pair, prices: Raster) -> Pair:
    """Each junction tells each of its arms how much better off it is with it, until none has anything new to say."""
    told = np.zeros((len(ARMS), *prices.shape[1:]))
    for number in range(MOST_ROUNDS):
        across, down = margins = votes[VERTICAL].copy(), votes[HORIZONTAL].copy()
        across[1:-1, :-1] += told[0]
        across[1:-1, 1:] += told[1]
        down[1:-1, :-1] += told[2].T
        down[1:-1, 1:] += told[3].T
        heard = _arms(margins) - told
        scores = np.tensordot(HAS_ARM, heard, axes=1) - prices
        news = scores[WITH_ARM].max(axis=1) - scores[WITHOUT_ARM].max(axis=1) - heard - told
        if np.abs(news).max() < 1e-3:
            break
        told += news * (0.8 if number < MOST_ROUNDS / 3 else 0.4)  # in full, rings of junctions would swing to and fro
    return margins


def withdraw_false_seams(tracks: Tracks, segments: Segments, colors: Raster) -> bool:
    """Vote against each seam that turns out to have one colour on both sides. The answer is whether there was any."""
    found = False
    for axis, squares in ((VERTICAL, colors), (HORIZONTAL, colors.T)):
        for number, step in np.argwhere(segments.on[axis][1:-1] & (squares[:-1] == squares[1:])).tolist():
            track, stretch = (
                tracks[axis][number + 1],
                slice(*(round(other.at) for other in tracks[1 - axis][step : step + 2])),
            )
            if (track.widths[stretch] <= 0).all() and (not track.lines or (track.widths[stretch] == 0).any()):
                found |= bool((track.votes[stretch] > -1).any())
                track.votes[stretch], track.widths[stretch] = -1.0, UNSEEN
    return found
