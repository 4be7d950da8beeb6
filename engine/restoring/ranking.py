"""The likeliest completions that look different, each with the chance of all that look like it."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, offsets_of, owners
from stijl.grammar.structure import structure
from stijl.grammar.words import GRAY, WHITE, X

ALIKE = 0.03  # of the side: how far apart the lines of two completions may lie that count as one
FIRST_COLOR = 2  # among the kinds of part, after the two directions of line
KIND, SIDES = 0, slice(1, 5)  # columns, which two gaps follow


def parts_of(works: Batch) -> list[Floats]:
    """For each work, a row for each line and coloured area, in one order. Sides are in shares of the canvas."""
    found = structure(works, orders=False)
    lines, areas, is_vertical = found.strokes, found.areas, found.strokes["axis"] == X
    across, low, high = lines["position"], lines["low"], lines["high"]
    sides = np.where(is_vertical, [across, low, across, high], [low, across, high, across])
    of_lines = np.column_stack([lines["axis"], *sides, lines["start_gap"], lines["end_gap"]])
    of_areas = np.column_stack([FIRST_COLOR + areas["color"], *(areas[side] for side in ("x0", "y0", "x1", "y1"))])
    kept = np.r_[~lines["seam"], areas["color"] != WHITE]
    rows = np.vstack([of_lines, np.pad(of_areas, ((0, 0), (0, 2)))])[kept]
    rows_of = np.r_[owners(found.stroke_offsets), owners(found.area_offsets)][kept]
    rows[:, SIDES] /= np.tile(works.geometry.canvas, 2)[rows_of]
    is_across = rows[:, KIND] == 1 - X  # such lines are in order by y, and all else by x
    first, second = np.where(is_across, rows[:, 2:0:-1].T, rows[:, 1:3].T)
    rows = rows[np.lexsort((second, first, rows[:, KIND], rows_of))]
    return np.split(rows, offsets_of(np.bincount(rows_of, minlength=len(works)))[1:-1])


def likeliest_different(works: Batch, chances: Floats, count: int) -> list[tuple[int, float]]:
    """Their rows and chances. Gaps, widths, and gray for white make no difference."""
    builds, places = defaultdict[bytes, list[int]](list), []
    for row, parts in enumerate(parts_of(works)):
        parts = parts[parts[:, KIND] != FIRST_COLOR + GRAY]
        builds[parts[:, KIND].tobytes()].append(row)
        places.append(parts[:, SIDES].ravel())
    picked = [
        (rows[number], chance)
        for rows in builds.values()
        for number, chance in _centres(np.array([places[row] for row in rows]), chances[rows], count)
    ]
    return sorted(picked, key=lambda pick: -pick[1])[:count]


def _centres(places: Floats, chances: Floats, count: int) -> Iterator[tuple[int, float]]:
    """In turn, the work with most chance near it that none before it has taken."""
    are_alike = np.ones((len(places), len(places)), np.bool_)
    for column in places.T[np.ptp(places, axis=0) > ALIKE]:
        are_alike &= np.abs(column - column[:, None]) <= ALIKE
    near, left = are_alike @ chances, chances.copy()
    for _ in range(count):
        if not left.any():
            return
        centre = int(np.argmax(np.where(left > 0, near + left / 100, -1)))  # of equals, the likeliest itself
        taken = are_alike[centre] & (left > 0)
        yield centre, float(left[taken].sum())
        near -= are_alike[:, taken] @ left[taken]
        left[taken] = 0
