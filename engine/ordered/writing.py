"""Writing a finished board into a batch's arrays."""

import numpy as np

from stijl.engine.ordered.board import FAR
from stijl.grammar.geometry import Geometry, Row
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.lanes import LANES, constant, load, store
from stijl.grammar.words import X, Y

_PAST_ALL = constant(np.full(LANES, np.inf))  # ends the grid points


@inline_kernel
def has_room(board: Row, out: Geometry, i: int) -> bool:
    return bool(
        out.x_offsets[i] + board["point_counts"][X] <= len(out.xs)
        and out.y_offsets[i] + board["point_counts"][Y] <= len(out.ys)
        and out.piece_offsets[i] + board["line_count"] <= len(out.pieces)
        and out.paint_offsets[i] + board["area_count"] <= len(out.paints)
    )


@inline_kernel
def write_work(board: Row, out: Geometry, i: int) -> None:
    for axis in range(2):
        store(_PAST_ALL, board["points"], axis, board["point_counts"][axis])
    for axis in range(2):
        points, offsets = (out.xs, out.x_offsets) if axis == X else (out.ys, out.y_offsets)
        for number in range(board["point_counts"][axis]):
            position = board["points"][axis, number]
            points[offsets[i] + _index_of(board, axis, position)] = position
        out.canvas[i, axis], offsets[i + 1] = board["canvas"][axis], offsets[i] + board["point_counts"][axis]
    for number in range(board["line_count"]):
        line, piece = board["lines"][number], out.pieces[out.piece_offsets[i] + number]
        axis = int(line["axis"])
        at = _index_of(board, axis, line["position"])
        start, end = _index_of(board, 1 - axis, line["ends"][0]), _index_of(board, 1 - axis, line["ends"][1])
        piece["axis"], piece["at"], piece["start"], piece["end"], piece["width"] = axis, at, start, end, line["width"]
        piece["start_gap"], piece["end_gap"] = line["gaps"][0], line["gaps"][1]
        piece["start_fill"], piece["end_fill"] = line["fills"][0], line["fills"][1]
    for number in range(board["area_count"]):
        area, paint = board["areas"][number], out.paints[out.paint_offsets[i] + number]
        sides, paint["color"], paint["shade"] = area["sides"], area["color"], area["shade"]
        paint["left"], paint["right"] = _index_of(board, X, sides[X]), _index_of(board, X, sides[X + FAR])
        paint["top"], paint["bottom"] = _index_of(board, Y, sides[Y]), _index_of(board, Y, sides[Y + FAR])
    out.piece_offsets[i + 1] = out.piece_offsets[i] + board["line_count"]
    out.paint_offsets[i + 1] = out.paint_offsets[i] + board["area_count"]


@inline_kernel
def _index_of(board: Row, axis: int, position: float) -> int:
    """How many grid points lie before a position."""
    index = first = 0
    while board["points"][axis, first] < np.inf:
        index, first = index + int(np.count_nonzero(load(board["points"], axis, first) < position)), first + LANES
    return index
