"""The colours along each line, and which line is on top where two cross."""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from stijl.engine.extraction.colored.color_map import GROUND, LABELS, UNSEEN, commonest
from stijl.engine.extraction.colored.lines import Line
from stijl.engine.extraction.raster import Mask, Raster, upright
from stijl.grammar.batch import Crossing, Piece
from stijl.grammar.words import GRAY, HORIZONTAL, PRIMARIES, VERTICAL

SHORTEST_DASH, SHORTEST_STRETCH = (
    0.45,
    5,
)  # in widths: of one colour in a work with dashes, and in a photograph of another
WORN = 0.12  # of the lines' length: glare and wear may give so much another colour, though seldom a primary

Strands = dict[Line, Raster]  # a colour for each pixel from one canvas edge to the other


def is_dashed(lines: list[Line], labels: Raster, rim: int) -> bool:
    strands = _between_crossings(_seen(lines, labels, rim), rim).values()
    counts = np.array([np.bincount(own, minlength=LABELS)[:GROUND] for own in strands]).reshape(-1, GROUND)
    others = counts * (np.arange(GROUND) != counts.argmax(axis=1, keepdims=True)) / max(counts.sum(), 1)
    return bool(others.sum() > WORN or others[:, PRIMARIES].sum() > WORN / 5)


def weave(lines: list[Line], labels: Raster, rim: int, dashed: bool) -> tuple[list[Piece], list[Crossing]]:
    """Under another, a line is taken to have the colours that it has on either side."""
    seen, shortest = _seen(lines, labels, rim), (SHORTEST_DASH if dashed else SHORTEST_STRETCH) if rim else 0.1
    own = {line: _tidied(colors, shortest * line.width) for line, colors in _between_crossings(seen, rim).items()}
    overs, shown = [], {line: colors.copy() for line, colors in own.items()}
    for vertical, horizontal in itertools.combinations(lines, 2):
        if not _meet(vertical, horizontal):
            continue
        color = commonest(labels[horizontal.core, vertical.core].reshape(1, -1))[0]
        likeness = [
            np.mean(own[line][_band(other, rim)] == color)
            for line, other in itertools.permutations((vertical, horizontal))
        ]
        is_cross = vertical.passes(horizontal.at) and horizontal.passes(vertical.at)
        is_over = likeness[VERTICAL] > likeness[HORIZONTAL] if is_cross else vertical.passes(horizontal.at)
        overs += [Crossing(vertical.at, horizontal.at)] if is_cross and is_over else []
        top, under = (vertical, horizontal) if is_over else (horizontal, vertical)
        shown[top][_band(under, rim)] = seen[top][_band(under, rim)]
    pieces = [
        piece
        for line, colors in shown.items()
        for piece in _dashes(line, _tidied(colors, shortest * line.width), lines, 0.2 * line.width if rim else 1)
    ]
    return pieces, overs


def _meet(one: Line, other: Line) -> bool:
    return one.axis != other.axis and one.start <= other.at <= one.end and other.start <= one.at <= other.end


def _band(line: Line, rim: int) -> slice:
    """The line with its blur."""
    return line._replace(width=line.width * (1.3 if rim else 1) + 1).across


def _seen(lines: list[Line], labels: Raster, rim: int) -> Strands:
    turned = [upright(labels, axis) for axis in (VERTICAL, HORIZONTAL)]
    strands = {line: commonest(turned[line.axis][:, line.core]) for line in lines}
    for line, colors in strands.items():
        colors[colors == GROUND] = GRAY  # the palest dashes are hard to tell from it
        colors[: max(round(line.start), rim // 2)] = colors[min(round(line.end), len(colors) - rim // 2) :] = UNSEEN
    return strands


def _between_crossings(seen: Strands, rim: int) -> Strands:
    own = {line: colors.copy() for line, colors in seen.items()}
    for line, other in itertools.permutations(seen, 2):
        if _meet(line, other):
            own[line][_band(other, rim)] = UNSEEN
    return {line: colors if (colors != UNSEEN).any() else seen[line] for line, colors in own.items()}


def _tidied(colors: Raster, shortest: float) -> Raster:
    """What is unseen, and then each stretch that is too short, takes the nearest colour."""
    colors = _from_nearest(colors, colors == UNSEEN)
    lengths = np.diff([0, *_turns(colors)])
    return _from_nearest(colors, np.repeat(lengths < shortest, lengths))


def _from_nearest(colors: Raster, unknown: Mask) -> Raster:
    nearest = ndimage.distance_transform_edt(unknown, return_distances=False, return_indices=True)[0]
    return np.asarray(colors if unknown.all() else colors[nearest])


def _turns(colors: Raster) -> list[int]:
    """Where each stretch of one colour ends."""
    return [*(np.flatnonzero(np.diff(colors)) + 1).tolist(), len(colors)]


def _dashes(line: Line, colors: Raster, lines: list[Line], reach: float) -> Iterator[Piece]:
    """A dash that ends within reach of a crossing line's face or middle ends there."""
    stops = [other.at + side * other.width / 2 for other in lines if _meet(line, other) for side in (-1, 0, 1)]
    start = line.start
    for turn in _turns(colors):
        stop = min([line.end, *stops], key=lambda stop: abs(stop - turn))
        end = min(stop if abs(stop - turn) <= reach else turn, line.end)
        if end > start:
            yield Piece(line.axis, line.at, start, end, line.width, color=int(colors[turn - 1]))
            start = end
