"""The cells that a board's lines and seams leave. They are kept in columns, so that lanes look at many at once."""

from typing import Any

import numpy as np

from stijl.engine.ordered.board import FAR, NONE, ROOM, Sides, Walk, grade_along
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANE, LANES, Lanes, load, true_lanes
from stijl.grammar.words import WHITE, X, Y

FIFTH = 10  # a middle is a distance along the canvas, in steps of which a fifth of the side has two to this power

CELLS = np.dtype(
    [
        ("sides", "f8", (4, ROOM)),
        ("faces", "f8", (4, ROOM)),  # the sides of the part that shows between the lines
        ("orders", "i2", (4, ROOM)),
        ("grades", "i2", (2, ROOM)),
        ("middles", "i2", (2, ROOM)),
        ("color", "i2", ROOM),
        ("edges", "i2", ROOM),  # a bit for each side on the canvas edge
        ("touches", "i2", ROOM),  # a bit for each colour next to the cell
        ("twins", "i2", ROOM),  # a bit for each colour that would join it to a neighbouring area
        ("maker", "i2", ROOM),  # the line that last split it
        ("kept", "i2", ROOM),  # whether it stays white
        ("count", "i8"),
    ]
)


@inline_kernel
def exist(walk: Walk, first: int) -> Lanes:
    """Which lanes have a cell, counting from the first."""
    return LANE < walk.cells["count"] - first


@inline_kernel
def are_free(walk: Walk, first: int) -> Lanes:
    return exist(walk, first) & (load(walk.cells["color"], first) == WHITE) & (load(walk.cells["kept"], first) == 0)


@inline_kernel
def overlap(near: Lanes | float, far: Lanes | float, low: float, high: float) -> Any:
    """The length that two stretches have in common: 0 if they abut, and less if they are apart."""
    return np.minimum(far, high) - np.maximum(near, low)


@inline_kernel
def shared_with(walk: Walk, first: int, area: Row, axis: int) -> Lanes:
    near, far = load(walk.cells["sides"], axis, first), load(walk.cells["sides"], axis + FAR, first)
    return overlap(near, far, area["sides"][axis], area["sides"][axis + FAR])


@inline_kernel
def breadths(walk: Walk, first: int, axis: int) -> Lanes:
    """How much of each cell shows."""
    return load(walk.cells["faces"], axis + FAR, first) - load(walk.cells["faces"], axis, first)


@inline_kernel
def edges_on(edges: Lanes, axis: int) -> Lanes:
    """How many of a cell's two sides on an axis lie on the canvas edge."""
    return (edges >> axis & 1) + (edges >> axis + FAR & 1)


@inline_kernel
def edge_bits(walk: Walk, axis: int, near: float, far: float) -> int:
    """A bit for each of two sides on an axis that lies on the canvas edge."""
    return int(near == 0.0) << axis | int(far == walk.board["canvas"][axis]) << axis + FAR


@inline_kernel
def option_of(walk: Walk, number: int, axis: int) -> int:
    """As options, the cells come once for each axis, in whole lanes."""
    return number + axis * (int(walk.cells["count"]) + LANES - 1 & -LANES)


@inline_kernel
def cell_and_axis(walk: Walk, option: int) -> tuple[int, int]:
    axis = int(option >= option_of(walk, 0, Y))
    return option - option_of(walk, 0, axis), axis


@inline_kernel
def on_edge(walk: Walk, number: int, side: int) -> int:
    return int(walk.cells["edges"][number]) >> side & 1


@inline_kernel
def is_lined(walk: Walk, number: int, side: int) -> bool:
    return bool(walk.cells["faces"][side, number] != walk.cells["sides"][side, number])


@inline_kernel
def sides_of(walk: Walk, number: int) -> Sides:
    sides = walk.cells["sides"]
    return sides[X, number], sides[Y, number], sides[X + FAR, number], sides[Y + FAR, number]


@inline_kernel
def faces_of(walk: Walk, number: int, axis: int) -> tuple[float, float]:
    return walk.cells["faces"][axis, number], walk.cells["faces"][axis + FAR, number]


@inline_kernel
def middle_of(walk: Walk, axis: int, near: float, far: float) -> int:
    return int((near + far) * walk.board["per_side"][axis] * (5 << FIFTH - 1))


@inline_kernel
def set_side(walk: Walk, number: int, side: int, position: float, face: float, order: int) -> None:
    cells, axis = walk.cells, side & 1
    cells["sides"][side, number], cells["faces"][side, number], cells["orders"][side, number] = position, face, order
    low, high = faces_of(walk, number, axis)
    cells["grades"][axis, number] = grade_along(walk, axis, high - low)
    cells["middles"][axis, number] = middle_of(
        walk, axis, cells["sides"][axis, number], cells["sides"][axis + FAR, number]
    )


@inline_kernel
def add_cell(walk: Walk, sides: Sides, color: int) -> None:
    cells, new, edges = walk.cells, walk.cells["count"], 0
    cells["count"] += 1
    for axis in range(2):
        near, far = sides[axis], sides[axis + FAR]
        cells["sides"][axis, new], cells["faces"][axis, new], cells["orders"][axis, new] = near, near, 0
        set_side(walk, new, axis + FAR, far, far, 0)
        edges |= edge_bits(walk, axis, near, far)
    cells["color"][new], cells["edges"][new], cells["maker"][new] = color, edges, NONE
    cells["touches"][new] = cells["twins"][new] = cells["kept"][new] = 0


@inline_kernel
def copy_cell(cells: Row, old: int, new: int) -> None:
    for side in range(4):
        cells["sides"][side, new], cells["faces"][side, new] = cells["sides"][side, old], cells["faces"][side, old]
        cells["orders"][side, new] = cells["orders"][side, old]
    for axis in range(2):
        cells["grades"][axis, new] = cells["grades"][axis, old]
        cells["middles"][axis, new] = cells["middles"][axis, old]
    cells["color"][new], cells["edges"][new] = cells["color"][old], cells["edges"][old]
    cells["touches"][new], cells["twins"][new] = cells["touches"][old], cells["twins"][old]
    cells["maker"][new], cells["kept"][new] = cells["maker"][old], cells["kept"][old]


@inline_kernel
def split(walk: Walk, number: int, axis: int, position: float, inset: float, order: int) -> int:
    """Cut a cell in two. It becomes the near part, and the answer is the far one."""
    cells, new = walk.cells, int(walk.cells["count"])
    if new == ROOM:
        walk.board["weight"] = 0.0
        return number
    cells["count"] += 1
    cells["maker"][number], cells["twins"][number] = walk.board["line_count"] - 1, 0
    copy_cell(cells, number, new)
    cells["edges"][number] &= ~(1 << axis + FAR)
    cells["edges"][new] &= ~(1 << axis)
    set_side(walk, number, axis + FAR, position, position - inset, order)
    set_side(walk, new, axis, position, position + inset, order)
    return new


@inline_kernel
def find_path(walk: Walk, axis: int, position: float) -> None:
    """List, in order, the cells that a line across the whole canvas would pass. On a side, it counts as past it."""
    sides, path, count, along = walk.cells["sides"], walk.board["path"], 0, 1 - axis
    position = min(position, walk.board["canvas"][axis] * (1 - 2.0**-52))
    for first in range(0, walk.cells["count"], LANES):
        near, far = load(sides, axis, first), load(sides, axis + FAR, first)
        for lane in true_lanes(exist(walk, first) & (near <= position) & (far > position)):
            place = count
            while place > 0 and sides[along, path[place - 1]] > sides[along, first + lane]:
                path[place] = path[place - 1]
                place -= 1
            path[place] = first + lane
            count += 1
    walk.board["path_length"] = count
