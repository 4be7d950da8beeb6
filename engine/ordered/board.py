"""The board: a work under way, with all that its walk reads and writes. Every step keeps it legal."""

from typing import Any, NamedTuple

import numpy as np

from stijl.engine.ordered.sites import SLOTS, WIDTHS
from stijl.engine.sampler import MAX_AREAS, MAX_LINES, Narrowing
from stijl.grammar.geometry import MAX_GRID_POINTS, Row, Table
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANE, LANES, load, one_record
from stijl.grammar.words import COLORS, FILL_BOTH, NO_SHADE

NONE = -1
FAR = 2  # a rectangle's sides are left, top, right and bottom: `axis` is the near one, and `axis + FAR` the far one
HAIR = 0.004  # of the shorter side: the least that shows between two lines
Sides = tuple[float, float, float, float]

# A board has a fixed size, so that kernels pass one pointer and know every offset.
MOST_PINNED = 1200  # lines, areas, cells and clear rectangles that a walk may start from, of each
ROOM = 65 * LANES  # for each of those, with what the walk adds. An odd multiple spreads the columns over the cache
MOST_PINNED_POINTS = MAX_GRID_POINTS - MAX_LINES - 2 * MAX_AREAS * (len(COLORS) - 1)  # leaves room for all it may add
POINT_ROOM = (MAX_GRID_POINTS // LANES + 2) * LANES

# Sizes are compared as grades, which count sixteenths of a natural logarithm down from the canvas's side.
GRADES_PER_E, _RESOLUTION = 16, 2048
_GRADES = np.round(-GRADES_PER_E * np.log((np.arange(_RESOLUTION + 1) + 0.5) / _RESOLUTION)).astype(np.uint8)


def _fields(kind: str, shape: int | tuple[int, ...], *names: str) -> list[tuple[Any, ...]]:
    return [(name, kind, shape) for name in names]


# `loose` says of each end whether it may be cut back. `pin` is the number of a line in the sketch, or NONE.
LINE = np.dtype(
    [
        *_fields("f8", (), "position", "width"),
        *_fields("f8", 2, "ends", "gaps"),
        *_fields("i8", 2, "fills", "loose"),
        *_fields("i8", (), "axis", "pin"),
    ]
)
AREA = np.dtype([("sides", "f8", 4), *_fields("i8", (), "color", "shade")])
BOARD = np.dtype(
    [
        # What is read in lanes comes first, to lie on whole lines of the cache.
        *_fields("f4", 2 * ROOM, "odds", "sums"),  # of the options on offer
        ("flags", "i2", LANES),  # answers that are found one by one, on their way into lanes
        ("allowed_vertical", "i2", LANES),
        ("allowed_horizontal", "i2", (MAX_LINES + 1, LANES)),
        ("allowed_areas", "i2", (len(COLORS), LANES)),
        ("points", "f8", (2, POINT_ROOM)),  # the grid points, in the order of their making
        ("tape", "f8", SLOTS),
        *_fields("f8", 2, "canvas", "per_side"),
        *_fields("f8", (), "weight", "ticks", "hair", "margin", "usual_width", "set_width"),
        *_fields("i8", (), "line_count", "area_count", "clear_count", "path_length"),
        *_fields("i8", (), "blocks", "growths", "free", "colored_edges", "width_changes"),
        ("wideness", "i8"),  # the aspect, in grades
        ("contacts", "i8"),  # a bit for each colour of which two areas border on each other
        *_fields("i8", 2, "point_counts", "meant_lines", "spanning_due", "leaning_due", "last_step", "last_spanned"),
        *_fields("i8", len(COLORS), "meant_areas", "areas_due"),
        ("reaches", "f8", 4),  # where each side of an area would go if it grew
        ("widths", "f8", WIDTHS),  # those that a line may have
        ("path", "i8", ROOM),  # the cells along the line being drawn; later, room for another list of them
        ("lines", LINE, ROOM),
        ("areas", AREA, ROOM),
        ("clear", "f8", (MOST_PINNED, 4)),  # where no added line may go
        ("passed", "f8", 2 * ROOM),  # the running sum of the odds that are offered one by one
        ("total", "f4"),  # of the odds that are offered in lanes
    ],
    align=True,
)


class Walk(NamedTuple):
    board: Row
    cells: Row
    table: Row  # the entries of every factor, for this kind of work
    guide: Any  # None in sampling; in fitting, it answers for a real work


def new_board(narrowing: Narrowing) -> Table:
    """An array of one board."""
    boards = one_record(BOARD)
    masks = {"vertical": narrowing.lines.any(axis=1), "horizontal": narrowing.lines, "areas": narrowing.areas}
    for name, mask in masks.items():
        boards[f"allowed_{name}"][..., : mask.shape[-1]] = mask
    return boards


@inline_kernel
def grade_along(walk: Walk, axis: int, length: float) -> int:
    step = int(length * (walk.board["per_side"][axis] * _RESOLUTION))
    return int(np.int64(_GRADES[min(max(step, 0), _RESOLUTION)]))


@inline_kernel
def tidy(walk: Walk, length: float) -> float:
    return float(np.rint(length * walk.board["ticks"]) / walk.board["ticks"])


@inline_kernel
def has_failed(walk: Walk) -> bool:
    return bool(walk.board["weight"] == 0.0)


@inline_kernel
def add_point(walk: Walk, axis: int, position: float) -> None:
    """Make a position a grid point, unless it is one."""
    board, count, is_known = walk.board, walk.board["point_counts"][axis], False
    for first in range(0, count, LANES):
        is_known |= bool(np.any((load(board["points"], axis, first) == position) & (LANE < count - first)))
    board["points"][axis, count] = position
    board["point_counts"][axis] += not is_known


@inline_kernel
def add_line(walk: Walk, axis: int, position: float, ends: tuple[float, float], width: float) -> None:
    line = walk.board["lines"][walk.board["line_count"]]
    walk.board["line_count"] += 1
    line["axis"], line["position"], line["width"], line["pin"] = axis, position, width, NONE
    for end in range(2):
        line["ends"][end], line["gaps"][end], line["fills"][end], line["loose"][end] = ends[end], 0.0, FILL_BOTH, 1
    add_point(walk, axis, position)


@inline_kernel
def begin_area(walk: Walk, sides: Sides) -> Row:
    """The next area. It has no colour yet, and is not counted."""
    area = walk.board["areas"][walk.board["area_count"]]
    area["shade"] = NO_SHADE
    for side in range(4):
        area["sides"][side] = sides[side]
    return area


@inline_kernel
def enters_clear(walk: Walk, axis: int, position: float, low: float, high: float) -> bool:
    along = 1 - axis
    for number in range(walk.board["clear_count"]):
        sides = walk.board["clear"][number]
        if sides[axis] < position < sides[axis + FAR] and max(low, sides[along]) < min(high, sides[along + FAR]):
            return True
    return False
