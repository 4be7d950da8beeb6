"""The board: a work under way, with all that its walk reads and writes. Every step keeps it legal."""

from typing import Any, NamedTuple

import numpy as np

from stijl.engine.ordered.choices import CHOICES, SLOTS
from stijl.engine.ordered.features import FEATURES, LEVELS, OPTION
from stijl.engine.sampler import MAX_AREAS, MAX_LINES, Narrowing
from stijl.grammar.geometry import MAX_GRID_POINTS, Row, Table
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, FILL_BOTH, NO_SHADE

NONE = -1
FAR = 2  # a rectangle's sides are left, top, right and bottom: `axis` is the near one, and `axis + FAR` the far one
LEAST_SPACE = 0.004  # of the shorter side: the least that shows between two lines
Sides = tuple[float, float, float, float]

# A board has a fixed size, so that kernels pass one pointer and know every offset.
MOST_PINNED = 1200  # lines, areas, cells and clear rectangles that a walk may start from, of each
MOST_PARTS = 2080  # of each of those, with what the walk adds
MOST_OPTIONS = 2 * MOST_PARTS
MOST_PINNED_POINTS = MAX_GRID_POINTS - MAX_LINES - 2 * MAX_AREAS * (len(COLORS) - 1)  # leaves room for all it may add

TILTED_OPTIONS = 128  # of a slot, that have a tilt of their own; later ones share the last

_LOG_STEPS = 4096
_LOGS = np.log(np.arange(_LOG_STEPS + 1).clip(0.25) / _LOG_STEPS).astype(np.float32)


def fields(kind: str, shape: int | tuple[int, ...], *names: str) -> list[tuple[Any, ...]]:
    return [(name, kind, shape) for name in names]


LINE = np.dtype(
    [
        *fields("f8", (), "position", "width"),
        *fields("f8", 2, "ends", "gaps"),
        *fields("i8", 2, "fills", "loose"),  # a loose end may be cut back
        *fields("i8", (), "axis", "pin"),  # the line's number in the sketch, or NONE
        ("rests_on", "i8"),  # the bits of itself and of all lines that it leans on, directly or by way of others
        ("may_close_ring", "i8"),  # whether a line crosses it that rests on it
    ]
)
CELL = np.dtype(
    [
        ("sides", "f8", 4),
        ("faces", "f8", 4),  # the sides of the part that shows between the lines
        ("log_sides", "f8", 2),  # that part's width and height, as logs of shares of the canvas
        *fields("i2", 4, "lines", "orders"),  # what each side lies on: a line's number or NONE, and its order
        ("edges", "i2"),  # a bit for each side on the canvas edge
        ("color", "i2"),
        ("touches", "i2"),  # a bit for each colour next to the cell
        ("twins", "i2"),  # a bit for each colour that would join it to a neighbouring area
        ("maker", "i2"),  # the line that last split it
        ("rank", "i2"),  # by size, from 0, before any block was cut from it
        ("kept", "i4"),  # whether a sketch keeps it white
    ]
)
AREA = np.dtype([("sides", "f8", 4), *fields("i8", (), "color", "shade")])
BOARD = np.dtype(
    [
        # The attempt
        ("key", "u8"),
        ("weight", "f8"),  # 0 after a dead end
        ("boost", "f8"),  # how much likelier a tilt has made it
        *fields("i8", (), "kind", "first_slot", "slots_written", "is_narrowed", "lozenge"),
        # The canvas, and lengths on it
        *fields("f8", 2, "canvas", "per_side", "per_module"),
        *fields("f8", (), "log_aspect", "least_space", "margin", "usual_width", "set_width"),
        # Progress
        *fields("i8", (), "line_count", "cell_count", "area_count", "clear_count", "path_length", "first_leaning"),
        *fields("i8", 2, "point_counts", "meant_lines", "spanning_due", "leaning_due"),
        *fields("i8", 2, "last_step", "last_spanned"),
        *fields("f8", 2, "last_width"),
        *fields("i8", len(COLORS), "meant_areas", "areas_due"),
        *fields("i8", (), "width_changes", "blocks", "growths", "free", "ranks", "colored_edges"),
        ("contacts", "i8"),  # a bit for each colour of which two areas border on each other
        ("last_seed", CELL),  # the cell that the last area began as
        ("reaches", "f8", 4),  # where each side of an area would go if it grew
        # The choice at hand
        *fields("i8", (), "picked", "listed", "barred_count"),
        ("barred_odds", "f8"),
        ("given", "i8"),  # in tracing a finish: the option that the work has, and the part that it is about
        ("subject", "f8", 4),
        ("items", "i8", len(CHOICES)),  # in a finish: how often each choice has been made
        ("labels", "i8", MOST_OPTIONS),  # of listed options
        ("context", "u1", LEVELS),
        ("levels", "u1", (len(FEATURES), MOST_OPTIONS)),
        *fields("f8", MOST_OPTIONS + 8, "base", "odds", "lows", "highs", "boosts"),  # the 8 part them in the cache
        ("fits", "f8", MOST_OPTIONS),  # in tracing: the density of the answer, given each option
        ("barred", "f8", (MOST_OPTIONS + MOST_PINNED, 2)),
        # Lists
        ("tape", "f8", SLOTS),
        ("points", "f8", (2, MAX_GRID_POINTS + 1)),  # the grid points, in the order of their making
        ("path", "i8", MOST_PARTS),  # the cells along the line being drawn; later, room for another list
        ("lines", LINE, MOST_PARTS),
        ("cells", CELL, MOST_PARTS),
        ("areas", AREA, MOST_PARTS),
        ("clear", "f8", (MOST_PINNED, 4)),  # where no added line may go
        ("allowed_lines", "u1", (MAX_LINES + 2, MAX_LINES + 1)),  # horizontal, by vertical; the last row is vertical
        ("allowed_areas", "u1", (len(COLORS), MAX_AREAS + 1)),
        ("is_tilted", "u1", SLOTS),
        *fields("f8", (SLOTS, TILTED_OPTIONS), "tilts", "seen", "expected"),  # and the picks in tilted slots so far
    ],
    align=True,
)


class Walk(NamedTuple):
    board: Row
    tables: Row  # the style's
    guide: Any  # None in sampling; in tracing, it answers for a given work


def new_board() -> Table:
    """An array of one board."""
    boards = np.zeros(1, BOARD)
    boards["levels"][0, OPTION.number] = (np.arange(MOST_OPTIONS) + OPTION.origin).clip(max=LEVELS - 1)
    return boards


def narrow(board: Row, narrowing: Narrowing | None) -> None:
    board["is_narrowed"] = narrowing is not None and not (narrowing.lines.all() and narrowing.areas.all())
    if narrowing:
        board["allowed_lines"] = np.vstack([narrowing.lines, narrowing.lines.any(axis=1)])
        board["allowed_areas"] = narrowing.areas


@inline_kernel
def fail(board: Row) -> None:
    """End the attempt at a dead end."""
    board["weight"] = 0.0


@inline_kernel
def has_failed(board: Row) -> bool:
    return bool(board["weight"] == 0.0)


@inline_kernel
def log_share(board: Row, axis: int, length: float) -> float:
    """The log of a length's share of a side, from a table."""
    return float(_LOGS[int(min(max(length * board["per_side"][axis], 0.0), 1.0) * _LOG_STEPS + 0.5)])


@inline_kernel
def overlap(near: float, far: float, low: float, high: float) -> float:
    """The length that two stretches have in common: 0 if they abut, and less if they are apart."""
    return min(far, high) - max(near, low)


@inline_kernel
def shared(one: Row, other: Row, axis: int) -> float:
    """The overlap of two cells or areas on an axis."""
    return overlap(one["sides"][axis], one["sides"][axis + FAR], other["sides"][axis], other["sides"][axis + FAR])


@inline_kernel
def extent(rectangle: Row, axis: int) -> float:
    return float(rectangle["sides"][axis + FAR] - rectangle["sides"][axis])


@inline_kernel
def middle(board: Row, rectangle: Row, axis: int) -> float:
    """As a share of the canvas's side."""
    return float((rectangle["sides"][axis] + rectangle["sides"][axis + FAR]) * board["per_side"][axis] / 2)


@kernel
def add_point(board: Row, axis: int, position: float) -> None:
    """Make a position a grid point, unless it is one."""
    count, is_known = board["point_counts"][axis], False
    for number in range(count):
        is_known |= board["points"][axis, number] == position
    board["points"][axis, count] = position
    board["point_counts"][axis] += not is_known


@inline_kernel
def bit_of(line: int) -> int:
    """A line's member in a set of lines. Only a sketch can have so many lines that two share a bit."""
    return 1 << int(line) % 63


@kernel
def add_line(board: Row, axis: int, position: float, ends: tuple[float, float], width: float) -> None:
    line = board["lines"][board["line_count"]]
    board["line_count"] += 1
    line["axis"], line["position"], line["width"], line["pin"] = axis, position, width, NONE
    for end in range(2):
        line["ends"][end], line["gaps"][end], line["fills"][end], line["loose"][end] = ends[end], 0.0, FILL_BOTH, 1
    line["rests_on"], line["may_close_ring"] = bit_of(board["line_count"] - 1), False
    add_point(board, axis, position)


@inline_kernel
def begin_area(board: Row, sides: Sides) -> Row:
    """The next area. It has no colour yet, and is not counted."""
    area = board["areas"][board["area_count"]]
    area["shade"] = NO_SHADE
    for side in range(4):
        area["sides"][side] = sides[side]
    return area
