"""The one order in which a work's parts are added. Sampling keeps to it and tracing follows it, so that a work has
one derivation, and its probability is that derivation's.

- Of the leaning lines whose ends have something to lean on, the longest comes first.
- A ring is opened by drawing on the end that has the shortest way to go, and is closed by cutting that end back.
- An area begins in the largest of its cells, and areas come in the order of those cells.
"""

from stijl.engine.ordered.state import NONE
from stijl.grammar.geometry import Ints, Row, Table
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y


@inline_kernel
def line_precedes(line: Row, axis: int, position: float, start: float, end: float) -> bool:
    """Whether a line comes before another, which is given in parts. Of equally long ones, the nearer is first."""
    length = line["ends"][1] - line["ends"][0]
    if length != end - start:
        return bool(length > end - start)
    if line["axis"] != axis:
        return bool(line["axis"] < axis)
    return bool(line["ends"][0] < start or (line["ends"][0] == start and line["position"] < position))


@inline_kernel
def seed_precedes(seed: Row, rank: int, left: float, top: float) -> bool:
    """Whether an area's first cell comes before a part of a cell of this rank."""
    if seed["rank"] != rank:
        return bool(seed["rank"] < rank)
    return bool(seed["sides"][X] < left or (seed["sides"][X] == left and seed["sides"][Y] < top))


@inline_kernel
def crosses_path(other: Row, line: Row) -> bool:
    """Whether another line runs across the grid point that a line lies on."""
    return bool((other["axis"] != line["axis"]) & (other["ends"][0] <= line["position"] <= other["ends"][1]))


@kernel
def support_of(board: Row, lines: Table, count: int, line: Row, end: int) -> int:
    """The line that an end leans on. It is NONE at the edge, and `count` where there is no line."""
    if line["ends"][end] == end * board["canvas"][1 - line["axis"]]:
        return NONE
    for number in range(count):
        if lines[number]["position"] == line["ends"][end] and crosses_path(lines[number], line):
            return number
    return count


@kernel
def next_stop(board: Row, lines: Table, count: int, line: Row, end: int) -> float:
    """Where an end would come to if it were drawn on."""
    tip, stop = line["ends"][end], end * board["canvas"][1 - line["axis"]]
    for number in range(count):
        position = lines[number]["position"]
        if crosses_path(lines[number], line) and min(tip, stop) < position < max(tip, stop):
            stop = position
    return float(stop)


@kernel
def end_that_opens_ring(board: Row, lines: Table, count: int) -> int:
    """Twice the line's number, plus its end; or NONE if no lines lean on each other in a ring."""
    supports, in_ring, best, shortest = board["labels"], board["path"], NONE, 0.0
    for end in range(2 * count):
        support = support_of(board, lines, count, lines[end // 2], end % 2)
        supports[end] = count if support == NONE else support
    _mark_rings(supports, count, in_ring)
    for end in range(2 * count):
        if in_ring[end // 2] and in_ring[supports[end]]:
            line = lines[end // 2]
            way = abs(next_stop(board, lines, count, line, end % 2) - line["ends"][end % 2])
            if best == NONE or way < shortest:
                best, shortest = end, way
    return best


@kernel
def _mark_rings(supports: Ints, count: int, in_ring: Ints) -> None:
    """Strike out each line that leans on none that is left, or that none of those leans on.

    `supports` has the line that each end leans on, or else `count`.
    """
    for number in range(count + 1):
        in_ring[number] = number < count
    has_changed = True
    while has_changed:
        has_changed = False
        for number in range(count):
            if in_ring[number] and not _is_linked(supports, count, in_ring, number):
                in_ring[number], has_changed = 0, True


@inline_kernel
def _is_linked(supports: Ints, count: int, in_ring: Ints, number: int) -> bool:
    if in_ring[supports[2 * number]] or in_ring[supports[2 * number + 1]]:
        for end in range(2 * count):
            if supports[end] == number and in_ring[end // 2]:
                return True
    return False
