"""How a work's parts stand to one another: which touch, and which lines are double."""

from typing import NamedTuple

from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Row, Table, work_at
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.lozenges import squares_show

TWIN_SPACE = 0.07  # the most room between a double line's two halves, as a share of the canvas's longer side
TWIN_COMPANY = 0.75  # the share of the longer half that the other must run beside


class Extents(NamedTuple):
    """The grid points that parts lie between. A stroke's two sides are the same one."""

    left: Ints
    top: Ints
    right: Ints
    bottom: Ints
    offsets: Ints


@kernel
def find_touching(
    geometry: Geometry, parts: Extents, others: Extents, wanted: Bools, both_strokes: bool, touching: Bools
) -> None:
    """Mark the parts that share a stretch of side with a wanted other. Two strokes need only meet. It must show."""
    for work in range(len(parts.offsets) - 1):
        for j in range(others.offsets[work], others.offsets[work + 1]):
            if wanted[j]:
                for i in range(parts.offsets[work], parts.offsets[work + 1]):
                    left, right = max(parts.left[i], others.left[j]), min(parts.right[i], others.right[j])
                    top, bottom = max(parts.top[i], others.top[j]), min(parts.bottom[i], others.bottom[j])
                    across, down = right - left, bottom - top
                    if across == down == 0 if both_strokes else share_a_side(across, down):
                        touching[i] |= squares_show(work_at(geometry, work), left, top, right, bottom)


@inline_kernel
def share_a_side(across: int, down: int) -> bool:
    """Whether two parts do, given by how many grid steps they overlap on each axis."""
    return min(across, down) == 0 and max(across, down) > 0


@kernel
def find_doubles(canvas: Floats, strokes: Table, offsets: Ints, double: Bools) -> None:
    for work in range(len(canvas)):
        sides = canvas[work, 0], canvas[work, 1]
        for i in range(offsets[work], offsets[work + 1]):
            for j in range(i + 1, offsets[work + 1]):
                if strokes[j]["axis"] != strokes[i]["axis"]:
                    break
                if are_twins(strokes[i], strokes[j], sides):
                    double[i] = double[j] = True


@inline_kernel
def are_twins(first: Row, second: Row, canvas: tuple[float, float]) -> bool:
    """Whether two parallel strokes, in order of position, make a double line. One along the edge never does."""
    if first["seam"] or second["seam"] or first["position"] <= 0.0 or second["position"] >= canvas[first["axis"]]:
        return False
    space = second["position"] - first["position"] - (first["width"] + second["width"]) / 2
    beside = min(first["high"], second["high"]) - max(first["low"], second["low"])
    longer = max(first["high"] - first["low"], second["high"] - second["low"])
    return bool(space <= TWIN_SPACE * max(canvas[0], canvas[1]) and beside >= TWIN_COMPANY * longer)
