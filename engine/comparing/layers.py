"""What differs in what lies on top of two works' cells: the colours of lines, their weaving, and insets."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from stijl.engine.comparing.edits import Box, Edit, in_words, line_box, percent
from stijl.engine.comparing.matching import EXACT, REACH, Figure, Pair, Stroke
from stijl.grammar.batch import Composition
from stijl.grammar.crossings import crossings_of
from stijl.grammar.fields import OVERS
from stijl.grammar.words import COLORS, DIRECTIONS, HORIZONTAL, VERTICAL, X, Y

Dash = tuple[float, float, int]  # its two ends, as shares of the side, and its colour
OTHER_COLOR = 0.02  # what pairing insets of two colours costs, beside their distance


def layer_edits(old: Figure, new: Figure, pairs: Sequence[Pair], slack: float) -> Iterator[Edit]:
    if old.work.lozenge != new.work.lozenge:
        before, after = ("lozenge" if figure.work.lozenge else "rectangle" for figure in (old, new))
        yield Edit("reshaped", "canvas", "", before, after, None, None, f"from a {before} to a {after}")
    lines = [(one, other) for one, other in pairs if not (one.is_seam or other.is_seam)]
    for one, other in lines:
        yield from _recolored(one, other, old, new, slack)
    yield from _rewoven(old, new, lines)
    yield from _inset_edits(old, new, slack)


def _dashes(line: Stroke, figure: Figure) -> list[Dash]:
    """The runs of one colour that show. Those at the ends run on without limit, since ends are compared apart."""
    across, along = figure.canvas[line.axis], figure.canvas[1 - line.axis]
    hidden = abs(line.at - 0.5) * figure.work.lozenge
    low, high = max(line.low, hidden), min(line.high, 1 - hidden)
    own = (p for p in figure.pieces if p.axis == line.axis and p.at / across == line.at)
    shown = sorted((p.start / along, p.color) for p in own if p.start / along < high and p.end / along > low)
    runs = [next(run) for _, run in itertools.groupby(shown, lambda piece: piece[1])]
    ends = [-np.inf, *(start for start, _ in runs[1:]), np.inf]
    return [(start, end, color) for start, end, (_, color) in zip(ends, ends[1:], runs, strict=False)]


def _recolored(one: Stroke, other: Stroke, old: Figure, new: Figure, slack: float) -> Iterator[Edit]:
    olds, news = _dashes(one, old), _dashes(other, new)
    are_the_same = [dash[2] for dash in olds] == [dash[2] for dash in news]
    for (start, end, before), (first, last, after) in itertools.product(olds, news):
        low, high = max(start, first, one.tips[0], other.tips[0]), min(end, last, one.tips[1], other.tips[1])
        if before != after and high - low > max(min(slack, (end - start) / 2, (last - first) / 2), EXACT):
            box = line_box(other._replace(low=low, high=high, low_gap=0, high_gap=0), new)
            stretch = (
                f", from {percent(low)} to {percent(high)}" if np.isfinite([start, end, first, last]).any() else ""
            )
            if are_the_same:
                was, now = (low, high) if start > first else (high, low)
                words = f"{DIRECTIONS[one.axis]} {one.name}, a change of colour from {percent(was)} to {percent(now)}"
                yield Edit("moved", DIRECTIONS[one.axis], one.name, was, now, box, box, words)
                continue
            words = f"{DIRECTIONS[one.axis]} {one.name}, {COLORS[before]} to {COLORS[after]}{stretch}"
            yield Edit("recolored", DIRECTIONS[one.axis], one.name, COLORS[before], COLORS[after], box, box, words)


def _on_top(work: Composition) -> dict[tuple[float, float], int]:
    """The direction of the upper line, at each crossing where that shows."""
    width, height = work.canvas
    return {
        (x / width, y / height): axis
        for axis in (VERTICAL, HORIZONTAL)
        for x, y in OVERS.parts(crossings_of(work.batch.geometry, axis)[0], work.points)
        if not work.lozenge or abs(x / width - 0.5) + abs(y / height - 0.5) < 0.5
    }


def _rewoven(old: Figure, new: Figure, lines: Sequence[Pair]) -> Iterator[Edit]:
    before, after = _on_top(old.work), _on_top(new.work)
    by_axis = ([pair for pair in lines if pair[0].axis == axis] if before and after else [] for axis in (X, Y))
    for (down, new_down), (across, new_across) in itertools.product(*by_axis):
        was, now = before.get((down.at, across.at)), after.get((new_down.at, new_across.at))
        if (
            was is not None
            and now == 1 - was
            and down.low < across.at < down.high
            and across.low < down.at < across.high
        ):
            box = (*line_box(new_down, new)[::2], *line_box(new_across, new)[1::2])
            words = f"vertical {down.name} is now {'over' if now == VERTICAL else 'under'} horizontal {across.name}"
            crossing = box[0], box[2], box[1], box[3]
            yield Edit(
                "rewoven", "vertical", down.name, DIRECTIONS[was], DIRECTIONS[1 - was], crossing, crossing, words
            )


def _insets(figure: Figure) -> list[tuple[str, Box]]:
    width, height = figure.canvas
    found = [
        (COLORS[color], (left / width, top / height, right / width, bottom / height))
        for color, left, top, right, bottom, _ in figure.work.insets
    ]
    return [(color, box) for color, box in found if figure.shows(box)]


def _inset_edits(old: Figure, new: Figure, slack: float) -> Iterator[Edit]:
    olds, news, paired = _insets(old), _insets(new), dict[int, int]()
    if olds and news:
        from scipy.optimize import linear_sum_assignment

        (colors, boxes), (new_colors, new_boxes) = (map(np.array, zip(*side, strict=True)) for side in (olds, news))
        apart = np.abs(boxes[:, None] - new_boxes).max(axis=2)
        gains = np.maximum(REACH - apart - OTHER_COLOR * (colors[:, None] != new_colors), 0)
        chosen = zip(*linear_sum_assignment(gains**2, maximize=True), strict=True)
        paired = {one: other for one, other in chosen if gains[one, other] > 0}
    for one, (color, box) in enumerate(olds):
        if one not in paired:
            yield Edit("removed", "inset", "", color, None, box, None, f"{color} inset, at {in_words(box)}")
            continue
        new_color, new_box = news[paired[one]]
        if apart[one, paired[one]] > slack:
            words = f"{color} inset, from {in_words(box)}; now at {in_words(new_box)}"
            yield Edit("moved", "inset", "", box, new_box, box, new_box, words)
        if color != new_color:
            words = f"inset, {color} to {new_color}, at {in_words(new_box)}"
            yield Edit("recolored", "inset", "", color, new_color, new_box, new_box, words)
    for color, box in (news[other] for other in set(range(len(news))) - set(paired.values())):
        yield Edit("added", "inset", "", None, color, None, box, f"{color} inset, at {in_words(box)}")
