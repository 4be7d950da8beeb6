"""Measures of a whole work's arrangement: its visual centre and balance, and its system."""

import numpy as np

from stijl.engine.measures.parts import Rectangles, Strokes
from stijl.grammar.geometry import Bools, Floats, Ints
from stijl.grammar.words import BLACK, GRAY, X, Y

# By colour, as published by Andrzejewski and others (2010). They have no gray, which weighs as white does here.
COLOR_WEIGHTS = np.array([0.0, 0.0, 0.237, 0.143, 0.227, 0.392])

SYSTEMS = ("central", "peripheral", "other")
CENTRAL, PERIPHERAL, OTHER = range(3)
CENTRAL_REACH = 0.12  # of each side, from the middle
FIELD_SHARE = 0.35  # the least of the canvas that a peripheral work's near-square covers
FIELD_RATIO = 4 / 3  # the most that its longer side is of its shorter
FIELD_REACH = 0.15  # of each side, from the middle to its centre
RIM = 0.07  # of a side; colour this near an edge lies along it
ROUNDING = 1e-9


def visual_centre(cells: Rectangles) -> tuple[Floats, Floats]:
    """The centre of the colours' weight, on the unit square; NaN in a work with no colour that has weight."""
    weights = COLOR_WEIGHTS[cells.color] * cells.share
    whole = cells.total(weights)
    whole[whole == 0] = np.nan
    canvas = cells.batch.geometry.canvas
    return cells.total(weights * cells.x) / whole / canvas[:, X], cells.total(weights * cells.y) / whole / canvas[:, Y]


def balance(cells: Rectangles) -> Floats:
    x, y = visual_centre(cells)
    return np.hypot(x - 0.5, y - 0.5)


def system(strokes: Strokes, areas: Rectangles) -> Ints:
    """Each work's place in `SYSTEMS`."""
    return np.select([_is_central(strokes), _is_peripheral(areas)], [CENTRAL, PERIPHERAL], OTHER)


def _is_central(strokes: Strokes) -> Bools:
    near_middle = np.abs(strokes.rows["position"] / strokes.side_across - 0.5) <= CENTRAL_REACH + ROUNDING
    # A pinwheel that leans on nothing else has order 1 too, but its lines do not cross.
    axes = strokes.is_line & strokes.spanning & near_middle
    return (strokes.total(axes & strokes.is_vertical) > 0) & (strokes.total(axes & ~strokes.is_vertical) > 0)


def _is_peripheral(areas: Rectangles) -> Bools:
    off_x, off_y = np.abs(areas.x / areas.canvas[X] - 0.5), np.abs(areas.y / areas.canvas[Y] - 0.5)
    field = (
        (areas.color <= GRAY)
        & (areas.share >= FIELD_SHARE)
        & (areas.length <= FIELD_RATIO * np.minimum(areas.width, areas.height))
        & (np.maximum(off_x, off_y) <= FIELD_REACH)
    )
    primary = (areas.color > GRAY) & (areas.color < BLACK)
    reach = np.maximum(off_x + areas.width / areas.canvas[X] / 2, off_y + areas.height / areas.canvas[Y] / 2)
    inland = primary & (reach < 0.5 - RIM) & ~areas.edge
    return (areas.total(field) > 0) & (areas.total(primary) > 0) & (areas.total(inland) < 1)
