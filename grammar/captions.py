"""Each work in a plain sentence or two, for a table, a screen reader or a model that learns from captions."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Ints, Table, owners
from stijl.grammar.lozenges import share_of
from stijl.grammar.structure import Structure, structure
from stijl.grammar.words import COLORS, VERTICAL, WHITE

SHAPES = ("A tall", "A square", "A wide", "A lozenge-shaped")
SQUARE = 1.05  # the most that a square canvas's longer side is of its shorter
SIZES, SIZES_FROM = ("small ", "", "large "), (0.04, 0.15)  # shares of the canvas
PLACES = (
    *("at the top left", "at the top", "at the top right"),
    *("on the left", "in the middle", "on the right"),
    *("at the bottom left", "at the bottom", "at the bottom right"),
)
AREAS = [f"a {size}{color} area {place}" for color, size, place in itertools.product(COLORS, SIZES, PLACES)]
MOST_NAMED = 5  # areas; the rest are counted


def captions(batch: Batch) -> list[str]:
    """They hold none of the user's text, and so need no escaping."""
    geometry, parts, works = batch.geometry, structure(batch, orders=False), len(batch)
    width, height = geometry.canvas.T
    shapes = np.select([geometry.lozenge, height > SQUARE * width, width > SQUARE * height], [3, 0, 2], 1)
    line_work, is_line = owners(parts.stroke_offsets), ~parts.strokes["seam"]
    verticals = np.bincount(line_work[is_line & (parts.strokes["axis"] == VERTICAL)], minlength=works)
    horizontals = np.bincount(line_work[is_line], minlength=works) - verticals
    lines = shapes, verticals, horizontals, _colors(geometry.pieces, geometry.piece_offsets)
    insets = np.diff(geometry.inset_offsets), _colors(geometry.insets, geometry.inset_offsets)
    openings = map(_opening, *(column.tolist() for column in (*lines, *insets)))
    return [f"{opening} {areas}" for opening, areas in zip(openings, _areas(batch, parts), strict=True)]


def _colors(rows: Table, offsets: Ints) -> Ints:
    """For each work, a bit for each colour that these parts have."""
    found = np.zeros(len(offsets) - 1, np.int64)
    np.bitwise_or.at(found, owners(offsets), 1 << rows["color"].astype(np.int64))
    return found


@functools.lru_cache(4096)
def _opening(shape: int, verticals: int, horizontals: int, line_colors: int, insets: int, inset_colors: int) -> str:
    count, colors = verticals + horizontals, _named(line_colors)
    noun = (
        ("" if verticals and horizontals else "vertical " if verticals else "horizontal ") + "line" + "s" * (count > 1)
    )
    lines = f"{count} {colors[0]} {noun}" if len(colors) == 1 else f"{count} {noun} in {_listed(colors)}"
    lines += f" ({verticals} vertical, {horizontals} horizontal)" * bool(verticals and horizontals)
    blocks = f", and {insets} inset block{'s' * (insets > 1)} in {_listed(_named(inset_colors))}" * bool(insets)
    return f"{SHAPES[shape]} canvas with {lines if count else 'no lines'}{blocks}."


def _areas(batch: Batch, parts: Structure) -> list[str]:
    """The coloured areas of each work, from the largest down."""
    is_colored = parts.areas["color"] != WHITE
    areas, work = parts.areas[is_colored], owners(parts.area_offsets)[is_colored]
    left, top, right, bottom = (
        2 * areas[f"{name}{end}"] / batch.geometry.canvas[work, axis] - 1
        for end in "01"
        for axis, name in enumerate("xy")
    )
    is_cut = batch.geometry.lozenge[work]
    shares = np.where(is_cut, share_of(left, top, right, bottom), (right - left) * (bottom - top) / 4)

    def third(low: Floats, high: Floats, near: Floats, far: Floats) -> Ints:
        """Where the middle of what shows lies. `near` and `far` are its sides on the other axis."""
        reach = 1 - is_cut * np.maximum(near, -far).clip(0)
        return np.asarray(np.digitize((low.clip(-reach) + high.clip(max=reach)) / 2, (-0.25, 0.25)))

    column, row = third(left, right, top, bottom), third(top, bottom, left, right)
    codes = (areas["color"] * len(SIZES) + np.digitize(shares, SIZES_FROM)) * len(PLACES) + 3 * row + column
    order = np.lexsort((-shares, work))
    phrases, colors = [AREAS[code] for code in codes[order].tolist()], areas["color"][order].tolist()
    ends = np.searchsorted(work, np.arange(len(batch) + 1)).tolist()
    return [_sentence(phrases[start:stop], colors[start:stop]) for start, stop in itertools.pairwise(ends)]


def _sentence(phrases: list[str], colors: list[int]) -> str:
    if len(phrases) > MOST_NAMED:
        rest = colors[MOST_NAMED - 1 :]
        names = _listed([COLORS[color] for color in sorted(set(rest))])
        phrases[MOST_NAMED - 1 :] = [f"{len(rest)} smaller areas in {names}"]
    return f"It has {_listed(phrases)}." if phrases else "The ground is all white."


def _named(bits: int) -> list[str]:
    return [name for color, name in enumerate(COLORS) if bits >> color & 1]


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
