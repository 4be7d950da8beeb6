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
    for axis in range(2):
        offsets = out.x_offsets if axis == X else out.y_offsets
        along, count = (out.xs if axis == X else out.ys)[offsets[i] :], 2
        along[0], along[1], out.canvas[i, axis] = 0.0, state["canvas"][axis], state["canvas"][axis]
        for line in lines:
            if line["axis"] == axis:
                count = insert(along, count, line["position"])
        if pinned != NONE:
            for position in work_at(starts, pinned).points[axis]:
                count = insert(along, count, position)
        if state["blocks"]:
            for area in areas:
                count = insert(along, insert(along, count, area["sides"][axis]), area["sides"][axis + FAR])
        offsets[i + 1] = offsets[i] + count

    points = out.xs[out.x_offsets[i] : out.x_offsets[i + 1]], out.ys[out.y_offsets[i] : out.y_offsets[i + 1]]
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
    """How many grid points lie before a position."""
    index = 0
    for point in points:  # counting them all is quicker than a search, whose end cannot be predicted
        index += int(point < position)
    return index


@inline_kernel
def insert(points: Floats, count: int, position: float) -> int:
    """Add a position on the canvas to the first `count` grid points, unless it is one, and answer with their number."""
    if points[index_of(points[:count], position)] == position:
        return count
    for index in range(count):
        points[index], position = min(points[index], position), max(points[index], position)
    points[count] = position
    return count + 1
