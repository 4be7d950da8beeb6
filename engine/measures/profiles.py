"""A work's profile: the least, the middle and the greatest of each property, over each set of its parts.

It is a wide and unselective description, for comparing one body of works with another.
"""

from collections.abc import Iterator

import numpy as np

from stijl.engine.measures.features import features
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Ints, Table, offsets_of, owners
from stijl.grammar.structure import structure
from stijl.grammar.words import BLACK, PRIMARIES, WHITE, X, Y

ABSENT = -9.0  # in a work that has no such parts


def profiles(works: Batch) -> Floats:
    """[work, value], which begins with the judge's features. No value depends on the canvas's size."""
    found, canvas = structure(works, orders=False), works.geometry.canvas
    strokes, lined = found.strokes, ~found.strokes["seam"]
    columns = [*_of_lines(strokes[lined], owners(found.stroke_offsets)[lined], canvas)]
    columns += _of_rectangles(found.cells, owners(found.cell_offsets), canvas)
    for colors in (PRIMARIES, [BLACK], [WHITE]):
        are_such = np.isin(found.areas["color"], colors)
        columns += _of_rectangles(found.areas[are_such], owners(found.area_offsets)[are_such], canvas)
    return np.column_stack([features(works), *columns])


def _of_lines(lines: Table, work: Ints, canvas: Floats) -> Iterator[Floats]:
    across, along = canvas[work, lines["axis"]], canvas[work, 1 - lines["axis"]]
    place, length, width = lines["position"] / across, (lines["high"] - lines["low"]) / along, lines["width"] / across
    for axis in (X, Y):
        spanning, leaning = ((lines["axis"] == axis) & ((length == 1) == spans) for spans in (True, False))
        yield from _spread(work[spanning], len(canvas), place[spanning], width[spanning])
        yield from _spread(work[leaning], len(canvas), place[leaning], width[leaning], length[leaning])
        # A stroke list runs from left to right, so each space ends at the next line or at the far edge.
        owner = np.concatenate([work[spanning], np.arange(len(canvas))])
        order = np.argsort(owner, kind="stable")
        ends = np.concatenate([place[spanning], np.ones(len(canvas))])[order]
        yield from _spread(owner[order], len(canvas), ends - np.roll(ends, 1) % 1)
    yield from _spread(work, len(canvas), (lines["start_gap"] + lines["end_gap"]) / along)


def _of_rectangles(rectangles: Table, work: Ints, canvas: Floats) -> Iterator[Floats]:
    left, top, right, bottom = (
        rectangles[f"{name}{end}"] / canvas[work, axis] for end in "01" for axis, name in enumerate("xy")
    )
    size, edges = (right - left) * (bottom - top), np.sum([left == 0, top == 0, right == 1, bottom == 1], axis=0)
    properties = np.log((right - left) / (bottom - top)), (left + right) / 2, (top + bottom) / 2, 1.0 * edges
    yield from _spread(work, len(canvas), size, *properties)
    yield from _spread(work[edges == 0], len(canvas), size[edges == 0])
    by_size = np.lexsort((size, work))
    for values in properties:
        yield _at_rank(values[by_size], work, len(canvas), 1.0)


def _spread(work: Ints, works: int, *properties: Floats) -> Iterator[Floats]:
    for values in properties:
        rising = values[np.lexsort((values, work))]
        yield from (_at_rank(rising, work, works, rank) for rank in (0.0, 0.5, 1.0))


def _at_rank(values: Floats, work: Ints, works: int, rank: float) -> Floats:
    counts = np.bincount(work, minlength=works)
    place, padded = offsets_of(counts)[:-1] + rank * (counts - 1).clip(0), np.append(values, 0.0)
    return np.where(counts > 0, (padded[np.floor(place).astype(int)] + padded[np.ceil(place).astype(int)]) / 2, ABSENT)
