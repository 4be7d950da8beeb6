"""Pairing the lines of two works, on the unit square."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stijl.grammar.batch import Composition
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Floats
from stijl.grammar.language.naming import Points
from stijl.grammar.lozenges import outline
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, X, Y

MAX_STROKES = 1000
EXACT = 1e-6  # of a side
REACH = 0.12  # of a side: a line that differs in other ways too has moved no further than this
FEWEST_FOR_A_FIT = 4
PART_EXACT = 1 / 3  # works that agree exactly in so many positions and widths come from one source

# What pairing two strokes costs, beside their distance:
EXTENT_COST, WIDTH_COST, SHIFT_COST, COLOR_COST = 0.09, 0.3, 0.004, 0.09


class Stroke(NamedTuple):
    """A line or a seam, in shares of the canvas's sides. Its width is a share of the shorter side."""

    name: str
    axis: int
    at: float
    low: float
    high: float
    low_gap: float
    high_gap: float
    width: float
    is_seam: bool
    between: int = 0  # for a seam: a number for the colours on its two sides

    @property
    def tips(self) -> tuple[float, float]:
        return self.low + self.low_gap, self.high - self.high_gap

    def overlap(self, other: "Stroke") -> float:
        return min(self.high, other.high) - max(self.low, other.low)


Pair = tuple[Stroke, Stroke]


class Figure:
    """A work's strokes and cells on the unit square."""

    def __init__(self, work: Composition) -> None:
        self.work, self.canvas, self._parts = work, work.canvas, structure(work.batch)
        if (count := len(self._parts.strokes)) > MAX_STROKES:
            raise LimitError(f"{work.id} has {count:,} lines and seams; the limit for comparing is {MAX_STROKES:,}")
        self.colors, self.areas = self._parts.cells["color"], self._parts.cells["area"]
        self.pieces = work.pieces

    def shows(self, box: Sequence[float]) -> bool:
        """Whether any of a box on the unit square is in view."""
        return not self.work.lozenge or bool(outline(box, (1, 1)))

    @cached_property
    def strokes(self) -> list[Stroke]:
        points, strokes = Points(self.work.batch), []
        for row in self._parts.strokes:
            axis = int(row["axis"])
            along = (float(row[field]) / self.canvas[1 - axis] for field in ("low", "high", "start_gap", "end_gap"))
            at, width = float(row["position"]) / self.canvas[axis], float(row["width"]) / min(self.canvas)
            name = points.names.texts[points.offsets[axis] + row["at"]]
            stroke = Stroke._make((name, axis, at, *along, width, bool(row["seam"]), 0))
            strokes.append(stroke._replace(between=self._between(stroke)) if stroke.is_seam else stroke)
        return strokes

    def _between(self, seam: Stroke) -> int:
        along, across = self.cells[:, :, 1 - seam.axis], self.cells[:, :, seam.axis]
        is_beside = (along[:, 0] <= seam.low) & (seam.low < along[:, 1])
        before, after = (int(self.colors[np.argmax(is_beside & (across[:, side] == seam.at))]) for side in (1, 0))
        return before * len(COLORS) + after

    @cached_property
    def cells(self) -> Floats:
        """[cell, near or far corner, axis]"""
        sides = np.column_stack([self._parts.cells[side] for side in ("x0", "y0", "x1", "y1")])
        return np.asarray(sides.reshape(-1, 2, 2) / self.canvas)


def differ_only_in_place(before: Composition, after: Composition) -> bool:
    """Whether two works have the same parts on the same grid points, wherever those lie, as jitter leaves them."""
    old, new = (work.batch.geometry._asdict() for work in (before, after))
    return all(np.array_equal(old[name], new[name]) for name in old if name not in ("xs", "ys"))


def pair_up(before: Sequence[Stroke], after: Sequence[Stroke]) -> list[Pair]:
    """Lines take lines first. What is left may take a seam, which is where a line went from or came to."""
    pairs: list[Pair] = []

    def left_over(seams: bool) -> tuple[list[Stroke], list[Stroke]]:
        olds, news = {old for old, _ in pairs}, {new for _, new in pairs}
        return (
            [old for old in before if old not in olds and (seams or not old.is_seam)],
            [new for new in after if new not in news and (seams or not new.is_seam)],
        )

    for seams in (False, True):
        for axis in (X, Y):
            pairs += _cheapest(*([stroke for stroke in side if stroke.axis == axis] for side in left_over(seams)))
        olds, news = left_over(seams)
        for old in olds:
            if twins := [new for new in news if _has_slid(old, new, pairs)]:
                pairs.append((old, min(twins, key=lambda new: abs(new.at - old.at))))
                news.remove(pairs[-1][1])
    return pairs


def share_a_source(pairs: Sequence[Pair]) -> bool:
    """Two measurements of a painting agree exactly in almost nothing, and a work and its edited copy in much."""
    lines = [(old, new) for old, new in pairs if not (old.is_seam or new.is_seam)]
    apart = [old.width - new.width for old, new in lines] + [old.at - new.at for old, new in lines if 0 < old.at < 1]
    return bool(apart) and bool(np.mean(np.abs(apart) < EXACT) >= PART_EXACT)


def crop_of(pairs: Sequence[Pair], axis: int) -> tuple[float, float]:
    """The scale and the shift that most lines share, as when one picture was cropped closer (Theil and Sen's fit)."""
    places = sorted({old.at: new.at for old, new in pairs if old.axis == axis and 0 < old.at < 1}.items())
    if len(places) < FEWEST_FOR_A_FIT:
        return 1.0, 0.0
    (before, after), (first, second) = np.transpose(places), np.triu_indices(len(places), 1)
    scale = float(np.median((after[second] - after[first]) / (before[second] - before[first])))
    return scale, float(np.median(after - scale * before))


def weight_of(pairs: Sequence[Pair]) -> float:
    """How much wider most lines are in the second work, since sources differ in where they see a line's faces."""
    ratios = [new.width / old.width for old, new in pairs if old.width > 0 and new.width > 0]
    return float(np.median(ratios)) if ratios else 1.0


def is_same_end(axis: int, old: float, new: float, pairs: Sequence[Pair], tolerance: float) -> bool:
    """Whether an end has stayed, or has only gone with the stroke that it lies on."""
    return abs(old - new) <= tolerance or any((a.axis, a.at, b.at) == (axis, old, new) for a, b in pairs)


def _cheapest(olds: list[Stroke], news: list[Stroke]) -> list[Pair]:
    if not olds or not news:
        return []
    from scipy.optimize import linear_sum_assignment

    (at, low, high, width, between), (new_at, new_low, new_high, new_width, new_between) = (
        np.array([(s.at, s.low, s.high, s.width, s.between) for s in side]).T for side in (olds, news)
    )
    shift = np.abs(at[:, None] - new_at)
    overlap = np.minimum(high[:, None], new_high) - np.maximum(low[:, None], new_low)
    span = np.maximum(high[:, None], new_high) - np.minimum(low[:, None], new_low)
    costs = shift + SHIFT_COST * (shift > EXACT) + EXTENT_COST * (1 - overlap / span)
    costs += WIDTH_COST * np.abs(width[:, None] - new_width)
    costs += COLOR_COST * ((between[:, None] != new_between) & (between[:, None] * new_between > 0))
    gains = np.maximum(REACH - costs, 0) * (overlap > 0)
    # Squared, so that one sure pair is never given up for two doubtful ones.
    chosen = zip(*linear_sum_assignment(gains**2, maximize=True), strict=True)
    return [(olds[old], news[new]) for old, new in chosen if gains[old, new] > 0]


def _has_slid(old: Stroke, new: Stroke, pairs: Sequence[Pair]) -> bool:
    """However far: it has the same ends and about the same width, and has passed no other stroke."""
    if (old.axis, old.between) != (new.axis, new.between) or abs(old.width - new.width) > 0.15 * old.width:
        return False
    ends = (old.low, new.low), (old.high, new.high)
    beside = [(a, b) for a, b in pairs if a.axis == old.axis and a.overlap(old) > 0 and b.overlap(new) > 0]
    in_order = all((a.at < old.at) == (b.at < new.at) for a, b in beside)
    return in_order and all(is_same_end(1 - old.axis, *end, pairs, EXACT) for end in ends)
