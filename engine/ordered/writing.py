"""Writing a finished board into a batch's arrays."""

from stijl.engine.ordered.board import FAR, NONE, Walk
from stijl.grammar.geometry import Floats, Geometry, work_at
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y


@inline_kernel
def has_room(walk: Walk, starts: Geometry, pinned: int, out: Geometry, i: int) -> bool:
    lines, areas = walk.state["lines"], walk.state["areas"]
    points = 2 + lines + 2 * areas
    if pinned != NONE:
        xs, ys = work_at(starts, pinned).points
        points += len(xs) + len(ys)
    return bool(
        max(out.x_offsets[i], out.y_offsets[i]) + points <= len(out.xs)
        and out.piece_offsets[i] + lines <= len(out.pieces)
        and out.paint_offsets[i] + areas <= len(out.paints)
    )


@kernel
def write_work(walk: Walk, starts: Geometry, pinned: int, out: Geometry, i: int) -> None:
    state = walk.state
    lines, areas = walk.lines[: state["lines"]], walk.areas[: state["areas"]]
    points = out.xs[out.x_offsets[i] :], out.ys[out.y_offsets[i] :]
    for axis in range(2):
        sorted_, count = points[axis], 2
        sorted_[0], sorted_[1] = 0.0, state["canvas"][axis]
        out.canvas[i, axis] = state["canvas"][axis]
        for line in lines:
            if line["axis"] == axis:
                count = insert(sorted_, count, line["position"])
        if pinned != NONE:
            for position in work_at(starts, pinned).points[axis]:
                count = insert(sorted_, count, position)
        if state["blocks"]:
            for area in areas:
                count = insert(sorted_, insert(sorted_, count, area["sides"][axis]), area["sides"][axis + FAR])
        offsets = out.x_offsets if axis == X else out.y_offsets
        offsets[i + 1] = offsets[i] + count

    for number, line in enumerate(lines):
        piece, axis = out.pieces[out.piece_offsets[i] + number], int(line["axis"])
        piece["axis"], piece["at"], piece["width"] = axis, index_of(points[axis], line["position"]), line["width"]
        piece["start"] = index_of(points[1 - axis], line["ends"][0])
        piece["end"] = index_of(points[1 - axis], line["ends"][1])
        piece["start_gap"], piece["end_gap"] = line["gaps"][0], line["gaps"][1]
        piece["start_fill"], piece["end_fill"] = line["fills"][0], line["fills"][1]
    for number, area in enumerate(areas):
        paint, sides = out.paints[out.paint_offsets[i] + number], area["sides"]
        paint["color"], paint["shade"] = area["color"], area["shade"]
        paint["left"], paint["right"] = index_of(points[X], sides[X]), index_of(points[X], sides[X + FAR])
        paint["top"], paint["bottom"] = index_of(points[Y], sides[Y]), index_of(points[Y], sides[Y + FAR])
    out.piece_offsets[i + 1] = out.piece_offsets[i] + len(lines)
    out.paint_offsets[i + 1] = out.paint_offsets[i] + len(areas)


@inline_kernel
def index_of(points: Floats, position: float) -> int:
    """The number of the first grid point that is not before a position on the canvas."""
    index = 0
    while points[index] < position:
        index += 1
    return index


@inline_kernel
def insert(points: Floats, count: int, position: float) -> int:
    """Add a position on the canvas to the first `count` grid points, unless it is one, and answer with their number."""
    index = index_of(points, position)
    if points[index] == position:
        return count
    for later in range(count, index, -1):
        points[later] = points[later - 1]
    points[index] = position
    return count + 1
