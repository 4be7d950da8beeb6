"""What differs between two works: the edits that would make the second of the first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stijl.engine.comparing.matching import (
    EXACT,
    Figure,
    Stroke,
    crop_of,
    differ_only_in_place,
    is_same_end,
    pair_up,
    share_a_source,
    weight_of,
)
from stijl.grammar.batch import Composition
from stijl.grammar.geometry import Floats
from stijl.grammar.words import COLORS, DIRECTIONS, EDGES, GRAY, WHITE, X, Y

KINDS = (
    "added",
    "removed",
    "moved",
    "widened",
    "narrowed",
    "lengthened",
    "shortened",
    "recolored",
    "rewoven",
    "reshaped",
)
NOISE = 0.02  # of a side: two digitisations of a painting seldom place a line further apart
WIDTH_NOISE = 0.4  # of the tolerance
HEADINGS = (("left", "right"), ("up", "down"))

Box = tuple[float, float, float, float]  # left, top, right and bottom, on the unit square


@dataclass(frozen=True)
class Edit:
    """`before` and `after` are positions, widths, ends or colours. Lengths are shares of the canvas's sides."""

    kind: str  # one of KINDS
    part: str  # "vertical", "horizontal", "seam", "color", "inset" or "canvas"
    name: str  # in the first work or, if it was added, in the second
    before: Any
    after: Any
    old_box: Box | None
    new_box: Box | None
    text: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"


class Alignment:
    """Two works with their strokes paired. Differences within the tolerance, a share of the side, are no edits."""

    def __init__(self, before: Composition, after: Composition, tolerance: float | None = None) -> None:
        self.old, self.new = Figure(before), Figure(after)
        olds, news = self.old.strokes, self.new.strokes
        self.only_moved = differ_only_in_place(before, after) and len(olds) == len(news)
        self.pairs = list(zip(olds, news, strict=True)) if self.only_moved else pair_up(olds, news)
        self.is_exact = self.only_moved or share_a_source(self.pairs)
        self.tolerance = (0.0 if self.is_exact else NOISE) if tolerance is None else tolerance
        self.slack = max(self.tolerance, EXACT)
        forgives = self.tolerance > 0 and not self.is_exact
        self.crops = [crop_of(self.pairs, axis) if forgives else (1.0, 0.0) for axis in (X, Y)]
        self.weight = weight_of(self.pairs) if forgives else 1.0

    def edits(self, further: Iterable[Edit] = ()) -> list[Edit]:
        """Those of strokes and cells, in order with any `further` ones."""
        changes = (edit for old, new in self.pairs for edit in self._changes(old, new))
        found = [*self._added_and_removed(), *changes, *self._recolored(), *further]
        return sorted(found, key=lambda edit: (KINDS.index(edit.kind), edit.part, edit.new_box or edit.old_box))

    def _added_and_removed(self) -> Iterator[Edit]:
        kept = [(old, new) for old, new in self.pairs if not (old.is_seam or new.is_seam)]
        olds, news = {old for old, _ in kept}, {new for _, new in kept}
        for line in self.new.strokes:
            if not (line.is_seam or line in news or self._is_drawn(line, line.low, line.high, self.old)):
                box = line_box(line, self.new)
                yield Edit("added", _part(line), line.name, None, line.at, None, box, _placed(line))
        for line in self.old.strokes:
            if not (line.is_seam or line in olds or self._is_drawn(line, line.low, line.high, self.new)):
                box = line_box(line, self.old)
                yield Edit("removed", _part(line), line.name, line.at, None, box, None, _placed(line))

    def _is_drawn(self, line: Stroke, low: float, high: float, figure: Figure) -> bool:
        """Whether the other work has this stretch too: one source sees one line where another sees two in a row."""
        return not self.is_exact and any(
            other.axis == line.axis
            and not other.is_seam
            and abs(other.at - line.at) <= self.slack / 2
            and other.low - self.slack <= low
            and high <= other.high + self.slack
            for other in figure.strokes
        )

    def _changes(self, old: Stroke, new: Stroke) -> Iterator[Edit]:
        if old.is_seam != new.is_seam:
            return
        boxes = line_box(old, self.old), line_box(new, self.new)

        def edit(kind: str, before: float, after: float, words: str, boxes: tuple[Box, Box] = boxes) -> Edit:
            return Edit(kind, _part(old), old.name, before, after, *boxes, f"{_part(old)} {old.name}, {words}")

        (scale, offset), shift = self.crops[old.axis], new.at - old.at
        if min(abs(shift), abs(new.at - scale * old.at - offset)) > self.slack:
            way = f"{percent(abs(shift))} {HEADINGS[old.axis][shift > 0]}"
            yield edit("moved", old.at, new.at, f"{way}, from {percent(old.at)} to {percent(new.at)}")
        if old.is_seam or self.only_moved:
            return
        if min(abs(new.width - weight * old.width) for weight in (1, self.weight)) > max(
            WIDTH_NOISE * self.tolerance, EXACT
        ):
            words = f"from {percent(old.width)} to {percent(new.width)} of the shorter side"
            yield edit("widened" if new.width > old.width else "narrowed", old.width, new.width, words)
        for end, (before, after) in enumerate(zip(old.tips, new.tips, strict=True)):
            is_longer, stretch = (after > before) == bool(end), sorted((before, after))
            longer, shorter = (new, self.old) if is_longer else (old, self.new)
            if not (self._has_end_stayed(old, new, end) or self._is_drawn(longer, stretch[0], stretch[1], shorter)):
                words = f"its {EDGES[1 - old.axis][end]} end from {percent(before)} to {percent(after)}"
                box = line_box(new._replace(low=stretch[0], high=stretch[1], low_gap=0, high_gap=0), self.new)
                yield edit("lengthened" if is_longer else "shortened", before, after, words, (box, box))

    def _has_end_stayed(self, old: Stroke, new: Stroke, end: int) -> bool:
        if abs(old.tips[end] - new.tips[end]) <= self.slack:
            return True
        before, after = (old.high, new.high) if end else (old.low, new.low)
        gaps = (old.high_gap, new.high_gap) if end else (old.low_gap, new.low_gap)
        return abs(gaps[0] - gaps[1]) <= self.slack and is_same_end(1 - old.axis, before, after, self.pairs, self.slack)

    def _recolored(self) -> Iterator[Edit]:
        """Wherever the first work's cells, carried along by their sides, lie under cells of another colour."""
        olds, carried, colors = self.old.cells, self._carried(self.old.cells), self._colors()
        found: dict[tuple[int, int, int], list[Floats]] = {}
        for cell in range(len(olds)):
            near, far = (
                np.maximum(carried[cell, 0], self.new.cells[:, 0]),
                np.minimum(carried[cell, 1], self.new.cells[:, 1]),
            )
            thinnest = np.minimum(np.diff(carried[cell], axis=0), np.diff(self.new.cells, axis=1)[:, 0])
            overlaps = (far - near > np.minimum(self.slack, np.maximum(thinnest / 2, EXACT))).all(axis=1)
            for other in np.flatnonzero(overlaps & (colors[1] != colors[0][cell])):
                if not all(figure.shows((*near[other], *far[other])) for figure in (self.old, self.new)):
                    continue
                before, after = int(colors[0][cell]), int(colors[1][other])
                area = self.old.areas[cell] if after == WHITE else self.new.areas[other]
                found.setdefault((before, after, int(area)), []).extend((near[other], far[other]))
        for (before, after, _), corners in found.items():
            box = (*np.min(corners, axis=0).tolist(), *np.max(corners, axis=0).tolist())
            old, new = COLORS[before], COLORS[after]
            yield Edit("recolored", "color", "", old, new, box, box, f"{old} to {new}, at {in_words(box)}")

    def _colors(self) -> Sequence[Any]:
        """Not every source tells gray from white, so between sources it counts only where both have some."""
        colors = self.old.colors, self.new.colors
        if self.is_exact or all(GRAY in each for each in colors):
            return colors
        return [np.where(each == GRAY, WHITE, each) for each in colors]

    def _carried(self, cells: Floats) -> Floats:
        """Each side goes where the stroke that it lies on has gone."""
        carried = cells.copy()
        for old, new in self.pairs:
            along = cells[:, :, 1 - old.axis]
            is_beside = (along[:, 0] < old.high) & (along[:, 1] > old.low)
            if 0 < old.at < 1:
                carried[:, :, old.axis][(cells[:, :, old.axis] == old.at) & is_beside[:, None]] = new.at
        return carried


def percent(share: float) -> str:
    digits = f"{100 * share:.1f}".removesuffix(".0") if abs(share) >= 0.01 else f"{100 * share:.2g}"
    return f"{digits}%"


def in_words(box: Box) -> str:
    return "x {0} to {2}, y {1} to {3}".format(*map(percent, box))


def line_box(line: Stroke, figure: Figure) -> Box:
    width = line.width * min(figure.canvas) / figure.canvas[line.axis]
    near = min(max(line.at - width / 2, 0), 1 - width)
    low, high = line.tips
    return (near, low, near + width, high) if line.axis == X else (low, near, high, near + width)


def _part(stroke: Stroke) -> str:
    return "seam" if stroke.is_seam else DIRECTIONS[stroke.axis]


def _placed(line: Stroke) -> str:
    ends = " to ".join(EDGES[1 - line.axis][int(tip)] if tip in (0, 1) else percent(tip) for tip in line.tips)
    return f"{_part(line)} {line.name}, at {'xy'[line.axis == Y]} {percent(line.at)}, from {ends}"
