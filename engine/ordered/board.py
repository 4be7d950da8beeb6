"""The board: a work under way, as its lines and the cells that they leave. Every step keeps it legal."""

from typing import Any, NamedTuple

import numpy as np

from stijl.engine.sampler import MAX_AREAS, MAX_LINES
from stijl.grammar.geometry import Floats, Ints, Row, Table
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, FILL_BOTH, NO_SHADE, WHITE, X, Y

NONE = -1
FAR = 2  # a rectangle's sides are left, top, right and bottom: `axis` is the near one, and `axis + FAR` the far one
HAIR = 0.004  # of the shorter side: the least that shows between two lines
Sides = tuple[float, float, float, float]

# Sizes are compared as grades, which count sixteenths of a natural logarithm down from the canvas's side.
GRADES_PER_E, _RESOLUTION = 16, 2048
_GRADES = np.round(-GRADES_PER_E * np.log((np.arange(_RESOLUTION + 1) + 0.5) / _RESOLUTION)).astype(np.uint8)

# `insets` is how far the ink of each side's line reaches in. `edges` has a bit for each side on the canvas edge.
# `touches` has a bit for each colour next to the cell, and `twins` for each that would join it to a neighbouring area.
# `maker` is the line that last split it. A `kept` cell stays white.
CELL = np.dtype(
    [
        ("sides", "f8", 4),
        ("insets", "f8", 4),
        ("orders", "i8", 4),
        ("grades", "i8", 2),
        *((name, "i8") for name in ("color", "edges", "touches", "twins", "maker", "kept")),
    ],
    align=True,
)
# `loose` says of each end whether it may be cut back. `pin` is the number of a line in the sketch, or NONE.
LINE = np.dtype(
    [
        ("position", "f8"),
        ("width", "f8"),
        ("ends", "f8", 2),
        ("gaps", "f8", 2),
        ("fills", "i8", 2),
        ("loose", "i8", 2),
        *((name, "i8") for name in ("axis", "pin")),
    ],
    align=True,
)
AREA = np.dtype([("sides", "f8", 4), ("color", "i8"), ("shade", "i8")])
STATE = np.dtype(
    [
        *((name, "f8", 2) for name in ("canvas", "per_side")),
        *((name, "f8") for name in ("weight", "ticks", "hair", "margin", "usual_width", "set_width")),
        *(
            (name, "i8")
            for name in (
                "lines",
                "cells",
                "areas",
                "blocks",
                "growths",
                "free",
                "colored_edges",
                "path",
                "width_changes",
            )
        ),
        ("wideness", "i8"),  # the aspect, in grades
        ("doubtful", "i8"),  # whether only the checker can tell if the work is legal and has its counts
        *((name, "i8", 2) for name in ("line_counts", "spanning_due", "leaning_due", "last_step", "last_spanned")),
        *((name, "i8", len(COLORS)) for name in ("area_counts", "areas_due")),
    ]
)


class Walk(NamedTuple):
    """All that one work's walk reads and writes."""

    state: Row
    lines: Table
    cells: Table
    areas: Table
    path: Ints  # the cells along the line being drawn
    clear: Floats  # [rectangle, side]: where no added line may go
    table: Table  # the entries of every factor, for this kind of work
    odds: Floats  # the running sum over the options on offer
    key: Any
    written: Floats
    first_slot: int
    guide: Any  # None in sampling; in fitting, it answers for a real work


class Scratch(NamedTuple):
    states: Table
    lines: Table
    cells: Table
    areas: Table
    path: Ints
    odds: Floats


def new_scratch(pieces: int = 0, cells: int = 0, paints: int = 0) -> Scratch:
    """Room for a work that starts from so many parts."""
    areas = paints + len(COLORS) * MAX_AREAS
    cells = 4 * cells + (MAX_LINES + 1) ** 2 + 2 * areas
    tables = np.zeros(1, STATE), np.zeros(pieces + 4 * MAX_LINES, LINE), np.zeros(cells, CELL), np.zeros(areas, AREA)
    return Scratch(*tables, np.zeros(cells, np.int64), np.zeros(2 * (cells + pieces) + 1))


@inline_kernel
def grade(fraction: float) -> int:
    return int(np.int64(_GRADES[min(max(int(fraction * _RESOLUTION), 0), _RESOLUTION)]))


@inline_kernel
def grade_along(walk: Walk, axis: int, length: float) -> int:
    return grade(length * walk.state["per_side"][axis])


@inline_kernel
def tidy(walk: Walk, length: float) -> float:
    return float(np.rint(length * walk.state["ticks"]) / walk.state["ticks"])


@inline_kernel
def has_failed(walk: Walk) -> bool:
    return bool(walk.state["weight"] == 0.0)


@inline_kernel
def on_edge(cell: Row, side: int) -> int:
    return int(cell["edges"]) >> side & 1


@inline_kernel
def sides_of(rectangle: Row) -> Sides:
    sides = rectangle["sides"]
    return sides[X], sides[Y], sides[X + FAR], sides[Y + FAR]


@inline_kernel
def faces_of(cell: Row, axis: int) -> tuple[float, float]:
    """Where the part of a cell that shows begins and ends."""
    return cell["sides"][axis] + cell["insets"][axis], cell["sides"][axis + FAR] - cell["insets"][axis + FAR]


@inline_kernel
def shared(cell: Row, sides: Sides, axis: int) -> float:
    """The length that a cell and a rectangle have in common on one axis: 0 if they abut, and less if they are apart."""
    near, far = cell["sides"][axis], cell["sides"][axis + FAR]
    return float(
        (far if far < sides[axis + FAR] else sides[axis + FAR]) - (near if near > sides[axis] else sides[axis])
    )


@inline_kernel
def measure(walk: Walk, cell: Row, axis: int) -> None:
    low, high = faces_of(cell, axis)
    cell["grades"][axis] = grade_along(walk, axis, high - low)


@kernel
def add_cell(walk: Walk, sides: Sides, color: int) -> None:
    cell = walk.cells[walk.state["cells"]]
    walk.state["cells"] += 1
    cell["color"], cell["maker"] = color, NONE
    cell["edges"] = cell["touches"] = cell["twins"] = cell["kept"] = 0
    for side in range(4):
        cell["sides"][side], cell["insets"][side], cell["orders"][side] = sides[side], 0.0, 0
        if sides[side] == (0.0 if side < FAR else walk.state["canvas"][side - FAR]):
            cell["edges"] |= 1 << side
    for axis in range(2):
        measure(walk, cell, axis)


@inline_kernel
def add_line(walk: Walk, axis: int, position: float, ends: tuple[float, float], width: float) -> int:
    number = int(walk.state["lines"])
    walk.state["lines"] += 1
    line = walk.lines[number]
    line["axis"], line["position"], line["width"], line["pin"] = axis, position, width, NONE
    for end in range(2):
        line["ends"][end], line["gaps"][end], line["fills"][end], line["loose"][end] = ends[end], 0.0, FILL_BOTH, 1
    return number


@inline_kernel
def add_area(walk: Walk, sides: Sides, color: int) -> None:
    area = walk.areas[walk.state["areas"]]
    walk.state["areas"] += 1
    area["color"], area["shade"] = color, NO_SHADE
    for side in range(4):
        area["sides"][side] = sides[side]


@inline_kernel
def split(walk: Walk, number: int, axis: int, position: float, inset: float, order: int) -> int:
    """Cut a cell in two. It becomes the near part, and the answer is the far one."""
    new = int(walk.state["cells"])
    if new == len(walk.cells):
        walk.state["weight"] = 0.0
        return number
    walk.state["cells"] += 1
    walk.cells[new] = walk.cells[number]
    for part, side in ((number, axis + FAR), (new, axis)):
        cell = walk.cells[part]
        cell["sides"][side], cell["insets"][side], cell["orders"][side] = position, inset, order
        cell["edges"] &= ~(1 << side)
        cell["maker"], cell["twins"] = walk.state["lines"] - 1, 0
        measure(walk, cell, axis)
    return new


@kernel
def find_path(walk: Walk, axis: int, position: float) -> None:
    """List, in order, the cells that a line across the whole canvas would pass. On a side, it counts as past it."""
    count, along, at_far_edge = 0, 1 - axis, position == walk.state["canvas"][axis]
    for number in range(walk.state["cells"]):
        sides = walk.cells[number]["sides"]
        if (sides[axis] <= position) & ((position < sides[axis + FAR]) | at_far_edge & (position == sides[axis + FAR])):
            place = count
            while place > 0 and walk.cells[walk.path[place - 1]]["sides"][along] > sides[along]:
                walk.path[place] = walk.path[place - 1]
                place -= 1
            walk.path[place] = number
            count += 1
    walk.state["path"] = count


@kernel
def enters_clear(walk: Walk, axis: int, position: float, low: float, high: float) -> bool:
    along = 1 - axis
    for number in range(len(walk.clear)):
        sides = walk.clear[number]
        if sides[axis] < position < sides[axis + FAR] and max(low, sides[along]) < min(high, sides[along + FAR]):
            return True
    return False


@inline_kernel
def is_free(cell: Row) -> bool:
    return bool((cell["color"] == WHITE) & (cell["kept"] == 0))


@inline_kernel
def size_of(walk: Walk, sides: Sides) -> tuple[int, int]:
    return grade_along(walk, X, sides[X + FAR] - sides[X]), grade_along(walk, Y, sides[Y + FAR] - sides[Y])
