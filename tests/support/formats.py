"""Awkward legal works, and plain twins that judge a box table by its text alone."""

import csv
import io
import random
from collections import defaultdict

import numpy as np

from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.formats import box_table, info_table
from stijl.grammar.info import Info
from stijl.grammar.legality import is_legal
from stijl.grammar.words import COLORS, NO_SHADE

HEADER = box_table.HEADER.decode()


def awkward_works(count, seed=0):
    """Cut rectangles, with thin cells, close grid points, seams, gaps, lines along the edge, and any size of canvas."""
    rng = random.Random(seed)
    works = Batch.join(_awkward(rng, f"w{i}") for i in range(count))
    return works[is_legal(works)]


def _awkward(rng, id):
    canvas, divisor = (rng.randint(300, 1200), rng.randint(300, 1200)), rng.choice([1, 1, 10, 1000, 0.001])
    cells, pieces, cuts = [([0, canvas[0]], [0, canvas[1]])], [], ([], [])
    for cut in range(rng.randint(1, 9)):
        cell, axis = cells.pop(rng.randrange(len(cells))), rng.randrange(2) if cut else 0
        (low, high), (start, end) = cell[axis], cell[1 - axis]
        close = [at + rng.choice([-1, 0, 0.25, 2]) for at in cuts[axis]]
        at = rng.choice([rng.randint(int(low), int(high)), low + 12, high - 9, *close[-2:]])
        at = at if low < at < high else (low + high) / 2
        cuts[axis].append(at)
        cells += [(span, cell[1]) if axis == 0 else (cell[0], span) for span in ([low, at], [at, high])]
        if not cut or rng.random() < 0.8:
            gaps = [rng.choice([0, 0, 3, 11]) * on_edge for on_edge in (start == 0, end == canvas[1 - axis])]
            fills = [rng.randrange(3) if gap else 0 for gap in gaps]
            pieces.append((axis, at, start, end, rng.choice([0.5, 4, 7, 15]), *gaps, *fills))
    if rng.random() < 0.2:
        axis = rng.randrange(2)
        pieces.append((axis, rng.choice([0, canvas[axis]]), 0, canvas[1 - axis], 2, 0, 0, 0, 0))

    def scaled(*lengths):
        return [round(length / divisor, 7) for length in lengths]

    shades = rng.choice([[NO_SHADE] * 6, rng.sample(range(1 << 24), 6)])
    colors = [rng.choice([0, 0, 0, 1, 2, 3, 4, 5]) for _ in cells]
    return Composition.build(
        scaled(*canvas),
        [Piece(axis, *scaled(*lengths), start, end) for axis, *lengths, start, end in pieces],
        [Paint(c, *scaled(x[0], y[0], x[1], y[1]), shades[c]) for c, (x, y) in zip(colors, cells, strict=True)],
        Info(id),
    )


def read_text(text):
    return Batch.join(box_table.read(io.BytesIO(text.encode()), "table.csv"))


def written(works):
    return HEADER + box_table.encode(works).decode()


def through_files(works, folder):
    (folder / "works.csv").write_bytes(written(works).encode())
    (folder / "works-info.csv").write_bytes(info_table.HEADER + info_table.encode(works))
    return read_path(folder / "works.csv")


def read_path(path):
    with path.open("rb") as file:
        return Batch.join(box_table.read(file, path.name, path))


def rows_by_painting(text):
    """Each row is [feature, left, top, right, bottom, color, rgb]."""
    paintings = defaultdict(list)
    for id, feature, *numbers, color, rgb in list(csv.reader(text.splitlines()))[1:]:
        x, y, width, height = map(float, numbers)
        paintings[id].append([feature, x, y, x + width, y + height, color, rgb])
    return paintings


def table_of(paintings):
    return HEADER + "".join(
        f"{id},{feature},{left},{top},{right - left},{bottom - top},{color},{rgb}\n"
        for id, rows in paintings.items()
        for feature, left, top, right, bottom, color, rgb in rows
    )


def color_of(row, rows):
    return row[5] if row[5] != "none" else next(other[5] for other in rows if other[0] == "rect" and other[6] == row[6])


def pixels(rows, per_unit=2):
    """Cells, then lines, then gaps, on black."""
    size = [round(max(row[side] for row in rows) * per_unit) for side in (4, 3)]
    image = np.full(size, COLORS.index("black"), np.uint8)
    for row in sorted(rows, key=lambda row: {"rect": 0, "end-gap": 2}.get(row[0], 1)):
        left, top, right, bottom = (max(0, round(side * per_unit)) for side in row[1:5])
        image[top:bottom, left:right] = COLORS.index(color_of(row, rows))
    return image
