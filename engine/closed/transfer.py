"""The transfer matrix of a layout: counting its patterns without listing them, and drawing them uniformly.

Junctions are passed row by row. The state is that of each track that crosses the frontier, and of the row's own
track. Going backwards gives the number of ways to finish from each state, and a walk forwards chooses by those.
"""

import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.engine.closed.layout import Layout, Move, ways_at
from stijl.engine.tape import Tapes, read
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Floats, Ints, Table
from stijl.grammar.kernel import kernel
from stijl.grammar.words import HORIZONTAL, VERTICAL, X, Y

MAX_DRAWN_STATES = 6_000_000  # over all the junctions
MAX_COUNTED_STATES = 300_000_000

# A state's moves are in a row of these. The one taken is the first whose `bound` is above a uniform number.
EDGE = np.dtype([("bound", "f8"), ("target", "i4"), ("down", "u1"), ("across", "u1")])
STOP = np.dtype([("x", "i8"), ("y", "i8"), ("first_edge", "i8"), ("moves", "i8")])

Shape = tuple[int, int, int, int]  # states of: the tracks passed, the one being passed, those to come, and the row's
Index = tuple[slice, int, slice, int]


class Step(NamedTuple):
    x: int
    y: int
    before: Shape
    after: Shape
    moves: list[tuple[Index, Index, int, Move]]  # from which states, to which, and in how many ways


class Walk(NamedTuple):
    stops: Table
    edges: Table
    log_count: float


def _steps(layout: Layout, limit: int, verb: str) -> list[Step]:
    """The junctions from last to first, with the frontier across the axis that has fewer states."""
    sizes = [[[*map(len, track), 1] for track in tracks] for tracks in layout.tracks]
    front = min((X, Y), key=lambda axis: math.prod(map(max, sizes[axis])))
    steps, states, whole = [], 0, slice(None)
    for row, own in enumerate(sizes[1 - front]):
        for at, passing in enumerate(sizes[front]):
            passed = math.prod(size[row + 1] for size in sizes[front][:at])
            coming = math.prod(size[row] for size in sizes[front][at + 1 :])
            before, after = (passed, passing[row], coming, own[at]), (passed, passing[row + 1], coming, own[at + 1])
            if (states := states + math.prod(before)) > limit:
                message = f"{verb} the patterns of this grid takes more states than the limit of {limit:,}"
                raise LimitError(message, "leave fewer lines open in the direction that has fewest")
            x, y = (at, row) if front == X else (row, at)
            ways, moves = ways_at(layout.junctions[x][y]), []
            for move in layout.moves(x, y):
                source, target = ((whole, pair[front], whole, pair[1 - front]) for pair in move[:2])
                moves += [(source, target, ways[move.lines], move)] if ways[move.lines] else []
            steps.append(Step(x, y, before, after, moves))
    return steps[::-1]


def _shares(step: Step, finishes: NDArray[Any]) -> Iterator[tuple[Index, NDArray[Any]]]:
    """For each move, the states that make it, and the ways to finish by it."""
    finishes = finishes.reshape(step.after)
    for source, target, ways, _ in step.moves:
        yield source, finishes[target] * ways if ways > 1 else finishes[target]


def _is_blocked(layout: Layout) -> bool:
    return not all(track[0] for tracks in layout.tracks for track in tracks)


@functools.lru_cache(maxsize=4096)
def count_patterns(layout: Layout) -> int:
    """Exactly how many there are, each with every colouring of the cells that `any` covers."""
    if _is_blocked(layout):
        return 0
    finishes: NDArray[Any] = np.ones(1, object)
    for step in _steps(layout, MAX_COUNTED_STATES, "counting"):
        totals, begun = np.zeros(step.before, object), set()
        for source, share in _shares(step, finishes):
            totals[source] = totals[source] + share if source[1::2] in begun else share
            begun.add(source[1::2])
        finishes = totals
    return int(finishes.item())


def walk_of(layout: Layout) -> Walk | None:
    """None if the layout has no pattern."""
    if _is_blocked(layout):
        return None
    finishes, log_count, tables, stops = np.ones(1), 0.0, [], []
    for step in _steps(layout, MAX_DRAWN_STATES, "drawing"):
        sources = [source[1::2] for source, *_ in step.moves]
        edges = np.zeros((*step.before, max(map(sources.count, sources), default=1)), EDGE)
        totals, targets = np.zeros(step.before), np.arange(finishes.size).reshape(step.after)
        for number, (source, share) in enumerate(_shares(step, finishes)):
            _, target, _, move = step.moves[number]
            totals[source] += share
            later = edges[source][..., sources[:number].count(sources[number]) :]
            later["bound"], later["target"] = totals[source][..., None], targets[target][..., None]
            later["down"], later["across"] = move.marks
        if not (most := totals.max()):
            return None
        edges["bound"] /= np.where(totals > 0, totals, 1.0)[..., None]
        finishes, log_count = totals / most, log_count + math.log(most)
        tables.append(edges.ravel().view(np.uint8))  # as bytes, since NumPy copies structured arrays field by field
        stops.append((step.x, step.y, edges.size, edges.shape[-1]))
    in_order = np.array(stops[::-1], STOP)
    in_order["first_edge"] = in_order["first_edge"].cumsum() - in_order["first_edge"]
    return Walk(in_order, np.concatenate(tables[::-1]).view(EDGE), log_count)


@kernel
def draw_patterns(
    walk: Walk, tapes: Tapes, first_slot: int, works: Ints, states: Ints, chances: Floats, marks: Table
) -> None:
    """Mark the segments of these works. All of them pass a junction together, so that its edges stay in the cache."""
    for number, stop in enumerate(walk.stops):
        edges, moves = walk.edges[stop["first_edge"] :], stop["moves"]
        down, across = marks[VERTICAL, stop["x"], stop["y"]], marks[HORIZONTAL, stop["y"], stop["x"]]
        second = min(1, moves - 1)
        for i in range(len(works)):
            chances[i] = read(tapes, works[i], first_slot + number) if second else 0.0
        for i in range(len(works)):
            # Few states have more than three moves. Unsigned indices spare the test for counting from the end.
            first, chance, work = states[i] * moves, chances[i], np.uint64(works[i])
            chosen = first + (edges[np.uint64(first)]["bound"] < chance)
            chosen += edges[np.uint64(first + second)]["bound"] < chance
            while moves > 3 and edges[chosen]["bound"] < chance:
                chosen += 1
            edge = edges[np.uint64(chosen)]
            states[i], down[work], across[work] = edge["target"], edge["down"], edge["across"]
