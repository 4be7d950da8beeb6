"""A work's strokes, which are its whole lines and its seams, and their orders (Colagrossi and others, 2003)."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.geometry import Ints, Row, Table, Work
from stijl.grammar.grid import OPEN, SEAM, Grid, edge_points
from stijl.grammar.kernel import inline_kernel, kernel

NO_STROKE = -1
UNKNOWN = 0  # no stroke has order 0, which is the edge's

# `at`, `start` and `end` count grid points, and `position`, `low` and `high` are the same in canvas units.
# `width` is the mean along the line, and 0 for a seam.
STROKE = np.dtype(
    [
        *((name, "f8") for name in ("position", "low", "high", "width", "start_gap", "end_gap")),
        *((name, "i4") for name in ("axis", "at", "start", "end", "order")),
        ("seam", "?"),
    ],
    align=True,
)


class StrokeMap(NamedTuple):
    """Scratch space for one work at a time."""

    stroke_at: Table  # [axis, grid point, step along it]: the stroke that covers the segment, or NO_STROKE
    supports: Ints  # [stroke]: the strokes that its ends lean on, two for each, or NO_STROKE
    reached: Ints  # the strokes that a search has reached, in turn
    reached_from: Ints  # [stroke]: where the search that last reached it began


def stroke_map_for(grid: Grid) -> StrokeMap:
    most = grid.segments.size
    return StrokeMap(np.empty(grid.segments.shape, np.int32), np.empty((most, 4), np.int64), *np.empty((2, most), int))


@kernel
def find_strokes(work: Work, grid: Grid, strokes: Table, stroke_map: StrokeMap) -> int:
    """Write a laid-out work's strokes, by axis, grid point and start, without their orders. The answer is how many."""
    count = 0
    for axis in range(2):
        along = work.points[1 - axis]
        for at in range(len(work.points[axis])):
            before = OPEN
            for step in range(len(along) - 1):
                segment = int(grid.segments[axis, at, step])
                if segment == OPEN:
                    stroke_map.stroke_at[axis, at, step] = NO_STROKE
                else:
                    if before == OPEN or (before == SEAM) != (segment == SEAM):
                        begin_stroke(strokes[count], work, axis, at, step, segment)
                        count += 1
                    extend_stroke(strokes[count - 1], work, along[step + 1], segment)
                    stroke_map.stroke_at[axis, at, step] = count - 1
                before = segment
    return count


@inline_kernel
def begin_stroke(stroke: Row, work: Work, axis: int, at: int, step: int, segment: int) -> None:
    stroke["axis"], stroke["at"], stroke["position"] = axis, at, work.points[axis][at]
    stroke["start"] = stroke["end"] = step
    stroke["low"] = stroke["high"] = work.points[1 - axis][step]
    stroke["seam"], stroke["order"], stroke["end_gap"] = segment == SEAM, UNKNOWN, 0.0
    stroke["width"] = 0.0 if segment == SEAM else work.pieces[segment]["width"]
    stroke["start_gap"] = 0.0 if segment == SEAM else work.pieces[segment]["start_gap"]


@inline_kernel
def extend_stroke(stroke: Row, work: Work, high: float, segment: int) -> None:
    if segment != SEAM:
        piece = work.pieces[segment]
        stroke["end_gap"] = piece["end_gap"]
        if piece["width"] != stroke["width"]:
            stroke["width"] += (piece["width"] - stroke["width"]) * (high - stroke["high"]) / (high - stroke["low"])
    stroke["end"] += 1
    stroke["high"] = high


@kernel
def find_orders(work: Work, strokes: Table, stroke_map: StrokeMap) -> None:
    supports = stroke_map.supports
    for number, stroke in enumerate(strokes):
        start, end = int(stroke["start"]), int(stroke["end"])
        supports[number, 0], supports[number, 1] = met_at_end(work, stroke_map, stroke, start, start - 1)
        supports[number, 2], supports[number, 3] = met_at_end(work, stroke_map, stroke, end, end)

    waiting = len(strokes)
    while waiting:
        settled = 0
        for number, stroke in enumerate(strokes):
            if stroke["order"] == UNKNOWN:
                highest, ready = highest_support(strokes, supports, number)
                if ready:
                    stroke["order"] = highest + 1
                    settled += 1
        waiting -= settled if settled else settle_a_ring(strokes, stroke_map)


@inline_kernel
def met_at_end(work: Work, stroke_map: StrokeMap, stroke: Row, point: int, step_beyond: int) -> tuple[int, int]:
    """What an end leans on: nothing at the canvas edge, else the strokes across it, else the one that carries it on."""
    axis, at = int(stroke["axis"]), int(stroke["at"])
    first, last = edge_points(work, 1 - axis)
    if not first < point < last:
        return NO_STROKE, NO_STROKE
    before = int(stroke_map.stroke_at[1 - axis, point, at - 1]) if at > 0 else NO_STROKE
    after = int(stroke_map.stroke_at[1 - axis, point, at]) if at < len(work.points[axis]) - 1 else NO_STROKE
    if before == NO_STROKE and after == NO_STROKE:
        return int(stroke_map.stroke_at[axis, at, step_beyond]), NO_STROKE
    return before, after


@inline_kernel
def highest_support(strokes: Table, supports: Ints, number: int) -> tuple[int, bool]:
    """The highest known order that a stroke leans on, and whether all are known."""
    highest, ready = 0, True
    for side in range(4):
        if supports[number, side] != NO_STROKE:
            order = int(strokes[supports[number, side]]["order"])
            highest, ready = max(highest, order), ready and order != UNKNOWN
    return highest, ready


@kernel
def settle_a_ring(strokes: Table, stroke_map: StrokeMap) -> int:
    """Give an order to one ring of strokes that lean on each other, and answer with its size.

    Every waiting stroke leans on another. The one that reaches the fewest reaches just its own ring.
    """
    smallest, member = len(strokes) + 1, 0
    for number, stroke in enumerate(strokes):
        if stroke["order"] == UNKNOWN:
            size = reach_waiting(strokes, stroke_map, number)
            if size < smallest:
                smallest, member = size, number
    ring = stroke_map.reached[: reach_waiting(strokes, stroke_map, member)]
    highest = 0
    for number in ring:
        highest = max(highest, highest_support(strokes, stroke_map.supports, number)[0])
    for number in ring:
        strokes[number]["order"] = highest + 1
    return len(ring)


@kernel
def reach_waiting(strokes: Table, stroke_map: StrokeMap, origin: int) -> int:
    """List in `reached` a stroke and all that it waits for, and answer with how many those are."""
    reached, reached_from = stroke_map.reached, stroke_map.reached_from
    for number in range(len(strokes)):
        reached_from[number] = NO_STROKE
    reached[0] = reached_from[origin] = origin
    done, count = 0, 1
    while done < count:
        for support in stroke_map.supports[reached[done]]:
            if support != NO_STROKE and strokes[support]["order"] == UNKNOWN and reached_from[support] != origin:
                reached[count], reached_from[support] = support, origin
                count += 1
        done += 1
    return count
