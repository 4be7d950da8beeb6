"""Areas of one colour that border on each other."""

from stijl.engine.ordered.board import FAR
from stijl.engine.ordered.cells import overlap
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.words import X, Y


@inline_kernel
def runs_into_another(board: Row, area: Row) -> bool:
    """Whether a new area makes one rectangle with an earlier one of its colour, or meets it with no line between."""
    for number in range(board["area_count"]):
        other = board["areas"][number]
        across, down = _shared(area, other, X), _shared(area, other, Y)
        if (other["color"] != area["color"]) | (min(across, down) != 0.0) | (across == down):
            continue
        along = X if across > down else Y
        are_flush = _shared(area, area, along) == _shared(other, other, along) == across + down
        if are_flush or not _has_line_between(board, area, other, along):
            return True
    return False


@inline_kernel
def _shared(one: Row, other: Row, axis: int) -> float:
    own, its = one["sides"], other["sides"]
    return float(overlap(own[axis], own[axis + FAR], its[axis], its[axis + FAR]))


@inline_kernel
def _has_line_between(board: Row, one: Row, other: Row, along: int) -> bool:
    own, its, axis, found = one["sides"], other["sides"], 1 - along, False
    position = max(own[axis], its[axis])
    start, end = max(own[along], its[along]), min(own[along + FAR], its[along + FAR])
    for number in range(board["line_count"]):
        line = board["lines"][number]
        covers = (line["ends"][0] <= start) & (end <= line["ends"][1])
        found |= covers & (line["axis"] == axis) & (line["position"] == position)
    return found
