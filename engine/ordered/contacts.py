"""Areas of one colour that border on each other.

An area is the largest rectangle of whole cells of a colour, so the checker may find others than the walk meant.
Mostly it cannot, and is spared the work.
"""

from stijl.engine.ordered.board import FAR, Walk
from stijl.engine.ordered.cells import overlap
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.words import X, Y

_IN_A_PINWHEEL = 8  # contacts: with fewer, rectangles can make a larger one only if some two of them do


@inline_kernel
def heed_contacts(walk: Walk, area: Row) -> None:
    """Fail if a new area makes a rectangle with an earlier one. Raise a doubt if parts of them might."""
    board = walk.board
    for number in range(board["area_count"]):
        other = board["areas"][number]
        across, down = _shared(area, other, X), _shared(area, other, Y)
        if (other["color"] != area["color"]) | (min(across, down) != 0.0) | (across == down):
            continue
        along, border = (X, across) if across > down else (Y, down)
        juts, other_juts = _shared(area, area, along) > border, _shared(other, other, along) > border
        if not (juts or other_juts):
            board["weight"] = 0.0
        # A lone cell that juts out past an area makes no rectangle with any part of it.
        stay_apart = (juts and not area["has_grown"]) or (other_juts and not other["has_grown"])
        board["contacts"] += 1
        if not (stay_apart and _has_line_between(board, area, other, along)) or board["contacts"] >= _IN_A_PINWHEEL:
            board["doubtful"] = 1


@inline_kernel
def _shared(one: Row, other: Row, axis: int) -> float:
    return float(
        overlap(one["sides"][axis], one["sides"][axis + FAR], other["sides"][axis], other["sides"][axis + FAR])
    )


@inline_kernel
def _has_line_between(board: Row, one: Row, other: Row, along: int) -> bool:
    axis, found = 1 - along, False
    position, start = max(one["sides"][axis], other["sides"][axis]), max(one["sides"][along], other["sides"][along])
    end = min(one["sides"][along + FAR], other["sides"][along + FAR])
    for number in range(board["line_count"]):
        line = board["lines"][number]
        covers = (line["ends"][0] <= start) & (end <= line["ends"][1])
        found |= covers & (line["axis"] == axis) & (line["position"] == position)
    return found
