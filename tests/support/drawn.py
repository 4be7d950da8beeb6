"""Small works, written by their parts."""

import itertools

from stijl.grammar.batch import Composition, Piece


def vertical(at, start=0, end=100, width=2, **gaps):
    return Piece(0, at, start, end, width, **gaps)


def horizontal(at, start=0, end=100, width=2, **gaps):
    return Piece(1, at, start, end, width, **gaps)


def square(*parts):
    """A work of these pieces and paints on a canvas of 100 by 100."""
    pieces = [part for part in parts if isinstance(part, Piece)]
    return Composition.build((100, 100), pieces, [part for part in parts if not isinstance(part, Piece)])


def unit_segments(columns, rows):
    """Every inner segment of a grid with so many inner grid points, 10 apart."""
    down = [vertical(10 * x, 10 * y, 10 * y + 10) for x in range(1, columns + 1) for y in range(rows + 1)]
    return down + [horizontal(10 * y, 10 * x, 10 * x + 10) for y in range(1, rows + 1) for x in range(columns + 1)]


def every_pattern(columns, rows):
    segments, canvas = unit_segments(columns, rows), (10 * columns + 10, 10 * rows + 10)
    for on in itertools.product([False, True], repeat=len(segments)):
        yield Composition.build(canvas, itertools.compress(segments, on))


PINWHEEL = (vertical(70, 0, 70), horizontal(70, 30, 100), vertical(30, 30, 100), horizontal(30, 0, 70))
