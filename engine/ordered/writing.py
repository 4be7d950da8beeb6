"""Writing a finished board into a batch's arrays."""

from stijl.engine.ordered.state import FAR
from stijl.grammar.geometry import Geometry, Row, start_piece
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y


@inline_kernel
def has_room(board: Row, out: Geometry, i: int) -> bool:
    return bool(
        out.x_offsets[i] + board["point_counts"][X] <= len(out.xs)
        and out.y_offsets[i] + board["point_counts"][Y] <= len(out.ys)
        and out.piece_offsets[i] + board["line_count"] <= len(out.pieces)
        and out.paint_offsets[i] + board["area_count"] <= len(out.paints)
    )


@inline_kernel
def write_points(board: Row, out: Geometry, i: int) -> None:
    for axis, (points, offsets) in enumerate(((out.xs, out.x_offsets), (out.ys, out.y_offsets))):
        for number in range(board["point_counts"][axis]):
            position = board["points"][axis, number]
            points[offsets[i] + index_of(board, axis, position)] = position
        out.canvas[i, axis], offsets[i + 1] = board["canvas"][axis], offsets[i] + board["point_counts"][axis]


@inline_kernel
def write_work(board: Row, out: Geometry, i: int) -> None:
    write_points(board, out, i)
    for number in range(board["line_count"]):
        line, piece = board["lines"][number], out.pieces[out.piece_offsets[i] + number]
        axis = line["axis"]
        start_piece(piece)
        piece["axis"], piece["at"], piece["width"] = axis, index_of(board, axis, line["position"]), line["width"]
        piece["start"] = index_of(board, 1 - axis, line["ends"][0])
        piece["end"] = index_of(board, 1 - axis, line["ends"][1])
        piece["start_gap"], piece["end_gap"] = line["gaps"][0], line["gaps"][1]
        piece["start_fill"], piece["end_fill"] = line["fills"][0], line["fills"][1]
    for number in range(board["area_count"]):
        area, paint = board["areas"][number], out.paints[out.paint_offsets[i] + number]
        sides, paint["color"], paint["shade"] = area["sides"], area["color"], area["shade"]
        paint["left"], paint["right"] = index_of(board, X, sides[X]), index_of(board, X, sides[X + FAR])
        paint["top"], paint["bottom"] = index_of(board, Y, sides[Y]), index_of(board, Y, sides[Y + FAR])
    out.piece_offsets[i + 1] = out.piece_offsets[i] + board["line_count"]
    out.paint_offsets[i + 1] = out.paint_offsets[i] + board["area_count"]


@kernel
def index_of(board: Row, axis: int, position: float) -> int:
    """How many grid points lie before a position."""
    index = 0
    for number in range(board["point_counts"][axis]):
        index += int(board["points"][axis, number] < position)
    return index
