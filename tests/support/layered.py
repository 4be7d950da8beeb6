"""Lozenges, coloured lines and insets: samples, random works, and a plain painter to hold the product against."""

import itertools
import random

import numpy as np

import stijl
from stijl.grammar.batch import Batch, Composition, Crossing, Paint, Piece
from stijl.grammar.info import Info
from stijl.grammar.ink import LINE
from stijl.grammar.words import BLACK, BLUE, GRAY, NO_SHADE, RED, WHITE, YELLOW

TEXT = """stijl 2

composition "Diamond" {
  id diamond
  canvas 600 x 600 mm lozenge

  vertical   a at 150 width 12
  vertical   b at 420 width 12 from top gap 140 to q
  horizontal p at 100 width 10 from a to right
  horizontal q at 400 width 16

  red  from left to a, top to q
  blue from a to right, q to bottom
}

composition "Tapes" {
  id tapes
  canvas 400 x 300

  vertical   a at 80  width 20 red over p, r
  vertical   b at 200 width 20 blue #102080 from top to q, yellow from q to bottom over p
  x          c at 260
  x          d at 300
  horizontal p at 60  width 20 yellow
  horizontal q at 150 width 20 gray from a to c, width 14 red from c to d, black from d to right
  y          s at 200
  horizontal r at 240 width 20

  gray               from left to a, top to p
  blue inset         from c to d, p to s
  red  #ff4000 inset from b to d, s to r
}
"""
SIDE = 120  # of a random work, whose lengths are all whole, so that its picture at this size is exact
OUTSIDE = -1


def samples():
    return stijl.parse(TEXT)


def random_works(count, seed=0):
    """Legal as rectangles. Every other one is a lozenge, and two in three have coloured lines and insets."""
    return Batch.join(_random_work(random.Random(f"{seed} {number}"), number) for number in range(count))


def _random_work(rng, number):
    cells, lines = [(0, 0, SIDE, SIDE)], []
    for axis in [0, *(rng.randrange(2) for _ in range(rng.randrange(3, 9)))]:
        at = rng.randrange(12, SIDE, 12)
        crossed = [cell for cell in cells if cell[axis] < at < cell[axis + 2]]
        for cell in crossed if rng.random() < 0.6 else crossed[:1]:
            before, after = list(cell), list(cell)
            before[axis + 2] = after[axis] = at
            cells[cells.index(cell) : cells.index(cell) + 1] = tuple(before), tuple(after)
            lines.append(Piece(axis, at, cell[1 - axis], cell[3 - axis], rng.choice((4, 4, 6))))
    paints = [Paint(rng.choice((RED, RED, BLUE, GRAY)), *cell) for cell in cells if rng.random() < 0.5]
    insets, overs = [], []
    if number % 3:
        lines = [dash for line in lines for dash in _dashes(line, rng)]
        places = ({line.at for line in lines if line.axis == axis} for axis in (0, 1))
        overs = [Crossing(x, y) for x, y in itertools.product(*map(sorted, places)) if rng.random() < 0.5]
        for x, y in ((rng.randrange(100), rng.randrange(100)) for _ in range(rng.randrange(3))):
            insets.append(Paint(rng.choice((WHITE, YELLOW)), x, y, x + 15, y + 9, rng.choice((NO_SHADE, 0xE0C030))))
    parts = {"lozenge": number % 2 == 0, "insets": insets, "overs": overs}
    return Composition.build((SIDE, SIDE), lines, paints, Info(id=f"w{number}"), **parts)


def _dashes(line, rng):
    ends = sorted({line.start, line.end, *(rng.randrange(line.start, line.end) for _ in range(rng.randrange(3)))})
    for start, end in itertools.pairwise(ends):
        color, shade = rng.choice(((YELLOW, NO_SHADE), (RED, NO_SHADE), (BLUE, 0x204090), (BLACK, NO_SHADE)))
        yield line._replace(start=start, end=end, color=color, shade=shade)


def painted(work, scale=1):
    """[y, x], for a work with no gaps or lines on its edges: each pixel's ink, and the kind of part that has it."""
    x, y = np.meshgrid(*((np.arange(round(side * scale)) + 0.5) / scale for side in work.canvas))
    inks, layers = np.full(x.shape, WHITE), np.full(x.shape, "cell", "U5")

    def box(left, top, right, bottom):
        return (left < x) & (x < right) & (top < y) & (y < bottom)

    def band(piece):
        return abs((x, y)[piece.axis] - piece.at) < piece.width / 2

    def draw(piece, where=True):
        where = where & band(piece) & (piece.start < (y, x)[piece.axis]) & ((y, x)[piece.axis] < piece.end)
        inks[where], layers[where] = LINE if piece.color == BLACK else piece.color, "line"

    def arms(axis, at, point):
        own = [piece for piece in work.pieces if piece[:2] == (axis, at)]
        return [p for p in own if p.start < point <= p.end] + [p for p in own if p.start <= point < p.end]

    for paint in work.paints:
        inks[box(*paint[1:5])] = paint.color
    for piece in sorted(work.pieces):
        draw(piece)
    for crossing in itertools.product(*work.points):
        down, across = arms(0, *crossing), arms(1, *crossing[::-1])
        if len(down) == 2 and (len(across) == 1 or (across and crossing in work.overs)):
            for piece in (piece for piece in work.pieces if piece[:2] == (0, crossing[0])):
                draw(piece, band(max(across, key=lambda arm: arm.width)))
    for inset in work.insets:
        inks[box(*inset[1:5])], layers[box(*inset[1:5])] = inset.color, "inset"
    if work.lozenge:
        hidden = abs(2 * x / work.canvas[0] - 1) + abs(2 * y / work.canvas[1] - 1) > 1 + 1e-9
        inks[hidden], layers[hidden] = OUTSIDE, ""
    return inks, layers
