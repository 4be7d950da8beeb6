"""Works that are like no painter's, against which likeness is learned: random grids, and real styles scrambled."""

import numpy as np

from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.geometry import Floats, Ints, owners
from stijl.grammar.words import COLORS, GRAY, WHITE

SIZE = 600.0
MOST_CUTS = 40
Box = list[float]  # left, top, right, bottom: an axis's low side is at its number, and its high side two further on


def random_works(count: int, random: np.random.Generator) -> Batch:
    """Canvases cut at random, as most Mondrian generators do it, with every habit varied from work to work."""
    return Batch.join(_random_work(random) for _ in range(count))


def _random_work(random: np.random.Generator) -> Composition:
    stretch = np.exp(random.choice([0.0, 0.1, 0.3]) * random.normal())
    canvas = round(SIZE * stretch), round(SIZE / stretch)
    cuts = int(np.exp(random.uniform(0, np.log(MOST_CUTS)))) + int(random.choice([0, 2, 3]))
    width, unevenness = SIZE * np.exp(random.uniform(np.log(0.003), np.log(0.05))), random.choice([0.0, 0.15])
    spanning, centred = random.choice([0.0, 0.0, 0.3, 1.0]), random.choice([1.0, 2.0, 6.0, 100.0])
    cells: list[Box] = [[0.0, 0.0, *canvas]]
    pieces: list[Piece] = []
    for _ in range(cuts):
        sizes = np.cumsum([(right - left) * (bottom - top) for left, top, right, bottom in cells])
        cell = cells[np.searchsorted(sizes, random.uniform(0, sizes[-1]))]
        axis = int(bool(pieces) and random.uniform(0, cell[2] - cell[0] + cell[3] - cell[1]) > cell[2] - cell[0])
        at = round(cell[axis] + (cell[axis + 2] - cell[axis]) * random.beta(centred, centred))
        spans = random.random() < spanning
        cut = [other for other in cells if other[axis] < at < other[axis + 2]] if spans else [cell]
        if all(other[axis] + 2 * width < at < other[axis + 2] - 2 * width for other in [cell, *cut]):
            drawn = width * np.exp(unevenness * random.normal())
            for other in cut:
                pieces.append(Piece(axis, at, other[1 - axis], other[3 - axis], drawn))
                cells.append(other.copy())
                other[axis + 2] = cells[-1][axis] = at
    colors = _random_colors(len(cells), random)
    paints = [Paint(color, x0, y0, x1, y1) for color, (x0, y0, x1, y1) in zip(colors, cells, strict=True) if color]
    return Composition.build(canvas, pieces, paints)


def _random_colors(count: int, random: np.random.Generator) -> list[int]:
    odds = random.dirichlet(np.full(len(COLORS), 2.0))
    odds[WHITE], odds[GRAY] = random.choice([0.3, 1.0, 2.0, 5.0]), odds[GRAY] * (random.random() < 0.3)
    return list(random.choice(len(COLORS), count, p=odds / odds.sum()).tolist())


def scrambled(works: Batch, random: np.random.Generator) -> Batch:
    """The same lines and colours, with each inner grid point at a random place."""
    geometry = works.geometry
    xs = _respaced(geometry.x_offsets, geometry.canvas[:, 0], random)
    ys = _respaced(geometry.y_offsets, geometry.canvas[:, 1], random)
    return Batch(geometry._replace(xs=xs, ys=ys), works.infos, works.info_rows, works.numbers)


def _respaced(offsets: Ints, sides: Floats, random: np.random.Generator) -> Floats:
    work = owners(offsets)
    along = np.cumsum(random.gamma(2.0, size=len(work)))
    first, last = along[offsets[:-1]][work], along[offsets[1:] - 1][work]
    return np.asarray((along - first) / (last - first) * sides[work])
