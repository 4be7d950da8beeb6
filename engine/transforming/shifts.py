"""Random shifts of a work's lines that keep it legal, and keep all its grid points in order.

On each axis, that asks only for a least distance between each two grid points. Within those limits each shift is
drawn in turn, again and again (Gibbs sampling), which tends to what redrawing until all fit would give.
"""

from collections.abc import Iterator

import numpy as np

from stijl.engine.tape import Keys, mixed, uniform
from stijl.engine.transforming.frames import tidy
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Ints, owners
from stijl.grammar.language.naming import Points
from stijl.grammar.structure import structure

STEPS = 10_000  # in a side; a shift is a whole number of them
CLEARANCE, SPACING = 100, 10  # steps that stay between ink and what faces it, and between any two lines or seams
SWEEPS = 32
MOST_PAIRS = 2**22  # of grid points, at a time


class Shifter:
    """Its `posts` are the grid points with a line or a seam, and the edges. The others are carried along."""

    def __init__(self, batch: Batch) -> None:
        points = self.points = Points(batch)
        geometry, parts, count = batch.geometry, structure(batch, orders=False), len(points.at)
        self.sides, strokes = geometry.canvas[points.work, points.axis], parts.strokes
        on = points.number(owners(parts.stroke_offsets), strokes["axis"].astype(np.int64), strokes["at"])
        self.strokes_on = np.bincount(on, minlength=count)
        self.has_line = np.bincount(on[~strokes["seam"]], minlength=count) > 0
        self.is_fixed = (points.at <= 0) | (points.at >= self.sides)
        self.posts = np.flatnonzero(self.is_fixed | (self.strokes_on > 0))

        # Two posts face each other where these stretches overlap.
        self.low, self.high = np.where(self.is_fixed, -np.inf, np.inf), np.where(self.is_fixed, np.inf, -np.inf)
        np.minimum.at(self.low, on, strokes["low"])
        np.maximum.at(self.high, on, strokes["high"])

        # How far the ink on each grid point reaches, or the gaps at an edge. A lozenge's lie mostly out of view.
        self.reach, pieces, work = np.zeros(count), geometry.pieces, owners(geometry.piece_offsets)
        axis = pieces["axis"].astype(np.int64)
        on = points.number(work, axis, pieces["at"])
        np.maximum.at(self.reach, on, pieces["width"] / np.where(points.is_edge[on], 1, 2))
        for end in ("start", "end"):
            gaps = np.where(geometry.lozenge[work], 0.0, pieces[f"{end}_gap"])
            np.maximum.at(self.reach, points.number(work, 1 - axis, pieces[end]), gaps)

    def of_all(self, most: Ints, keys: Keys) -> Ints:
        """A shift for each grid point. `most` is by work and axis, and each work has a key."""
        shifts = np.zeros(len(self.sides), np.int64)
        for posts, slack in self._rows():
            work, axis = self.points.work[posts[:, 0]], self.points.axis[posts[:, 0]]
            limits, own = most[work, axis][:, None] * ~self.is_fixed[posts], mixed(keys[work], axis.astype(np.uint64))
            now = np.zeros(posts.shape, np.int64)
            for turn, post in enumerate([*range(1, posts.shape[1] - 1)] * SWEEPS):
                low, high = _room(now, slack, post, limits[:, post])
                now[:, post] = low + (uniform(own, np.full(1, turn, np.uint64)) * (high - low + 1)).astype(np.int64)
            shifts[posts] = now
        return shifts

    def of_one(self, most: Ints, keys: Keys, turns: Ints) -> Ints:
        """The same, with one line shifted in each work: that whose turn it is, among those with room to move."""
        points, (low, high, shifts) = self.points, np.zeros((3, len(self.sides)), np.int64)
        limits = most[points.work, points.axis] * (self.has_line & ~self.is_fixed)
        for posts, slack in self._rows():
            for post in range(1, posts.shape[1] - 1):
                own = posts[:, post]
                low[own], high[own] = _room(np.zeros_like(posts), slack, post, limits[own])
        free = np.flatnonzero(low < high)
        works, firsts, counts = np.unique(points.work[free], return_index=True, return_counts=True)
        chosen = free[firsts + turns[works] % counts]
        drawn = low[chosen] + (uniform(keys[works], np.zeros(1, np.uint64)) * (high - low)[chosen]).astype(np.int64)
        shifts[chosen] = drawn + (drawn >= 0)
        return shifts

    def positions(self, shifts: Ints) -> Floats:
        """What lies on a post's ink goes with it, and what lies between two posts keeps its share of the room."""
        at, moves = self.points.at, shifts * self.sides / STEPS
        others = np.setdiff1d(np.arange(len(at)), self.posts, assume_unique=True)
        before, after = self.posts[np.searchsorted(self.posts, others) + np.array([[-1], [0]])]
        apart = at[after] - at[before]
        least = np.minimum(apart, apart + moves[after] - moves[before])
        held = np.minimum(0.99 * least / np.maximum(self.reach[before] + self.reach[after], 1e-9 * apart), 1.0)
        low, high = at[before] + held * self.reach[before], at[after] - held * self.reach[after]
        share = np.clip((at[others] - low) / (high - low), 0, 1)
        moves[others] = (1 - share) * moves[before] + share * moves[after]
        return np.where(moves == 0, at, tidy(at + moves, self.sides))

    def _rows(self) -> Iterator[tuple[Ints, Ints]]:
        """The posts of axes that have equally many, a row for each, and by how many steps each pair may close in."""
        firsts = np.searchsorted(self.posts, self.points.offsets)
        for count in np.unique(np.diff(firsts)).tolist():
            alike = self.posts[firsts[:-1][np.diff(firsts) == count, None] + np.arange(count)]
            for posts in np.array_split(alike, 1 + len(alike) * count**2 // MOST_PAIRS):
                at, reach = (values[posts] * STEPS / self.sides[posts] for values in (self.points.at, self.reach))
                reaches_past = self.low[posts][:, :, None] < self.high[posts][:, None]
                do_face = reaches_past & reaches_past.transpose(0, 2, 1)
                least = np.where(do_face, reach[:, :, None] + reach[:, None] + CLEARANCE, SPACING)
                yield posts, (np.abs(at[:, :, None] - at[:, None]) - least).clip(0).astype(np.int64)


def are_carried(before: Batch, after: Batch) -> bool:
    """Whether, in works built alike, the ends of dashes and the sides of insets have only gone with the lines."""
    shifter, positions = Shifter(before), Points(after).at
    shifts = np.rint((positions - shifter.points.at) / shifter.sides * STEPS).astype(np.int64)
    return bool(np.allclose(shifter.positions(shifts), positions, 1e-9, 0))


def _room(shifts: Ints, slack: Ints, post: int, limits: Ints) -> tuple[Ints, Ints]:
    """The least and the greatest shift that this post can have in each row, while the others stay."""
    low = (shifts[:, :post] - slack[:, post, :post]).max(axis=1)
    high = (shifts[:, post + 1 :] + slack[:, post, post + 1 :]).min(axis=1)
    return np.maximum(low, -limits), np.minimum(high, limits)
