"""The walk that gives complete works their finish. It is a kernel of its own, which plain styles never compile."""

import threading

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import add_cell
from stijl.engine.ordered.choosing import describe, offer
from stijl.engine.ordered.drawing import load_tape
from stijl.engine.ordered.finish import FINISH, MOST_LINES, Finishing, add_stretch, concern, line_faces, settle, wipe
from stijl.engine.ordered.parameters import Parameters
from stijl.engine.ordered.state import FAR, MOST_PARTS, Walk, add_line, add_point, fail, has_failed, new_board, overlap
from stijl.engine.ordered.steps.canvas import begin
from stijl.engine.ordered.steps.dashes import add_dashes
from stijl.engine.ordered.steps.insets import add_insets
from stijl.engine.ordered.steps.lozenges import shows
from stijl.engine.ordered.steps.weaving import color_lines, weave
from stijl.engine.ordered.writing import index_of, write_points
from stijl.engine.pins import Placed
from stijl.engine.tape import Tapes
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import MAX_GRID_POINTS, Floats, Geometry, Row, Table, Work, allocate, trimmed, work_at
from stijl.grammar.info import Info
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.sketch import Sketch
from stijl.grammar.structure import Structure, structure
from stijl.grammar.words import NO_SHADE, WHITE, X, Y

USUAL_PARTS = 200  # room for so many grid points and parts of each kind in each work is tried first
EFFORT, DASHED_EFFORT = 2, 12  # of finishing a work, in plain works


@inline_kernel
def add_finish(finishing: Finishing, has: tuple[bool, bool, bool]) -> None:
    """In tracing, `has` says whether the work has coloured lines, dashes and insets."""
    walk, made, board = finishing.walk, finishing.made, finishing.walk.board
    if _whether(walk, choices.COLORED_LINES, has[0]):
        if _whether(walk, choices.DASHES, has[1]):
            add_dashes(finishing)
        else:
            color_lines(finishing)
            weave(finishing)
    if _whether(walk, choices.INSETS, has[2]):
        add_insets(finishing)
    for number in range(board["line_count"]):
        if made["firsts"][number] == made["stops"][number]:
            add_stretch(board, made, number, board["lines"][number]["ends"][1], made["colors"][number])


@kernel
def _whether(walk: Walk, choice: choices.Choice, seen: bool) -> bool:
    concern(walk.board, X, (np.nan, np.nan), (np.nan, np.nan))
    offer(walk.board, 0, 1.0)
    offer(walk.board, 1, 1.0)
    return settle(walk, choice, 2, int(seen)) == 1


@inline_kernel
def lay_work(board: Row, work: Work, found: Structure, i: int) -> None:
    """Put a work's lines and cells on the board, with the lines in the order of their positions."""
    begin(board, work.canvas, (0.0, 0.0), np.nan)
    board["kind"], board["lozenge"], board["usual_width"] = 0, work.lozenge, 0.0
    for choice in range(len(board["items"])):
        board["items"][choice] = 0
    for stroke in found.strokes[found.stroke_offsets[i] : found.stroke_offsets[i + 1]]:
        if not stroke["seam"] and board["line_count"] < MOST_LINES:
            tips = stroke["low"] + stroke["start_gap"], stroke["high"] - stroke["end_gap"]
            add_line(board, int(stroke["axis"]), stroke["position"], tips, stroke["width"])
            board["usual_width"] += (stroke["width"] - board["usual_width"]) / board["line_count"]
    colored = 0
    for cell in found.cells[found.cell_offsets[i] : found.cell_offsets[i + 1]][:MOST_PARTS]:
        add_cell(board, (cell["x0"], cell["y0"], cell["x1"], cell["y1"]), int(cell["color"]))
        _find_faces(board, board["cells"][board["cell_count"] - 1])
        colored += cell["color"] != WHITE
    describe(board, f.CELLS, colored)


@kernel
def _find_faces(board: Row, cell: Row) -> None:
    sides, faces = cell["sides"], cell["faces"]
    for number in range(board["line_count"]):
        line = board["lines"][number]
        axis = line["axis"]
        is_beside = overlap(line["ends"][0], line["ends"][1], sides[1 - axis], sides[1 - axis + FAR]) > 0
        for side in (axis, axis + FAR):
            if is_beside and line["position"] == sides[side]:
                faces[side] = line_faces(board, line)[int(side == axis)]
    for x in (faces[X], faces[X + FAR]):  # an inset keeps off a lozenge's slanting edges
        cell["kept"] |= not (shows(board, X, x, faces[Y]) and shows(board, X, x, faces[Y + FAR]))


class Finisher:
    def __init__(self, parameters: Parameters, tables: Table, first_slot: int, sketch: Sketch) -> None:
        if any(sketch.mirrors):
            raise StijlError(
                "this style cannot keep the colours of its lines symmetric",
                "use a style such as 'late', or leave out 'symmetric'",
            )
        self._pinned = np.array([(pin.left, pin.top, pin.right, pin.bottom) for pin in sketch.colors], int).reshape(
            -1, 4
        )
        has_dashes = any(weights.factor.choice == choices.DASH_COLOR for weights in parameters.factors)
        self._effort = DASHED_EFFORT if has_dashes else EFFORT
        self._tables, self._first_slot, self._own = tables, first_slot, threading.local()

    def finished(self, works: Geometry, weights: Floats, tapes: Tapes, placed: Placed | None) -> Geometry:
        """A work that fails has its weight set to 0. No inset goes where a sketch says what is to be."""
        reserved = np.ascontiguousarray(placed.positions[:, self._pinned]) if placed else np.empty((len(weights), 0, 4))
        if not hasattr(self._own, "board"):
            self._own.board, self._own.finishes = new_board(), np.zeros(2, FINISH)
            self._own.board["first_slot"] = self._first_slot
        found = structure(Batch.sharing(works, Info(), np.arange(len(weights))), orders=False)
        run, room = runner(finish_works, self._effort * len(weights)), USUAL_PARTS * (len(weights) + 8)
        while True:
            out = allocate(len(weights), room, 4 * room, len(works.paints), room, room)
            if run(tapes, self._own.board, self._own.finishes, self._tables, works, found, reserved, weights, out):
                return trimmed(out._replace(lozenge=works.lozenge))
            room *= 4


@kernel
def finish_works(
    tapes: Tapes,
    boards: Table,
    finishes: Table,
    tables: Table,
    works: Geometry,
    found: Structure,
    reserved: Floats,
    weights: Floats,
    out: Geometry,
) -> bool:
    """Fill `out`, and answer whether it had room for all."""
    board, made = boards[0], finishes[0]
    finishing = Finishing(Walk(board, tables[0], None), made, finishes[1])
    for i in range(len(weights)):
        work = work_at(works, i)
        load_tape(board, tapes, i)
        lay_work(board, work, found, i)
        wipe(made, board["line_count"])
        if weights[i]:
            _reserve(board, reserved[i])
            add_finish(finishing, (False, False, False))
            _add_points(board, made, work)
        if has_failed(board) or not weights[i]:
            weights[i], board["point_counts"][X], board["point_counts"][Y] = 0.0, 2, 2
            board["line_count"] = made["over_count"] = made["inset_count"] = 0
        if not _has_room(board, made, work, out, i):
            return False
        write_points(board, out, i)
        _write_pieces(board, made, work, out, i)
        _write_rectangles(board, made, work, out, i, weights[i] > 0)
    return True


@inline_kernel
def _reserve(board: Row, rectangles: Floats) -> None:
    for number in range(board["cell_count"]):
        cell = board["cells"][number]
        for sides in rectangles:
            wide = overlap(cell["sides"][X], cell["sides"][X + FAR], sides[X], sides[X + FAR])
            cell["kept"] |= min(wide, overlap(cell["sides"][Y], cell["sides"][Y + FAR], sides[Y], sides[Y + FAR])) > 0


@inline_kernel
def _add_points(board: Row, made: Row, work: Work) -> None:
    for axis in range(2):
        for position in work.points[axis]:
            add_point(board, axis, position)
    for line in range(board["line_count"]):
        for number in range(made["firsts"][line], made["stops"][line] - 1):
            _add_point_if_room(board, 1 - board["lines"][line]["axis"], made["stretches"][number]["end"])
    for number in range(made["inset_count"]):
        for side in range(4):
            _add_point_if_room(board, side % FAR, made["insets"][number]["sides"][side])


@kernel
def _add_point_if_room(board: Row, axis: int, position: float) -> None:
    if board["point_counts"][axis] < MAX_GRID_POINTS:
        add_point(board, axis, position)
    else:
        fail(board)


@inline_kernel
def _has_room(board: Row, made: Row, work: Work, out: Geometry, i: int) -> bool:
    return bool(
        max(out.x_offsets[i], out.y_offsets[i]) + MAX_GRID_POINTS <= len(out.xs)
        and out.piece_offsets[i] + made["stretch_count"] + len(work.pieces) <= len(out.pieces)
        and out.inset_offsets[i] + made["inset_count"] <= len(out.insets)
        and out.over_offsets[i] + made["over_count"] <= len(out.overs)
    )


@inline_kernel
def _write_pieces(board: Row, made: Row, work: Work, out: Geometry, i: int) -> None:
    """Each piece of the work is cut where its line's colour changes."""
    count = out.piece_offsets[i]
    for whole in work.pieces:
        axis, along = int(whole["axis"]), work.points[1 - whole["axis"]]
        position, low, high = work.points[axis][whole["at"]], along[whole["start"]], along[whole["end"]]
        for line in range(board["line_count"]):
            is_level = board["lines"][line]["axis"] == axis and board["lines"][line]["position"] == position
            for number in range(made["firsts"][line], made["stops"][line] if is_level else 0):
                stretch = made["stretches"][number]
                start = low if stretch["start"] <= low + whole["start_gap"] else stretch["start"]
                end = high if stretch["end"] >= high - whole["end_gap"] else stretch["end"]
                if start < end:
                    out.pieces[count] = whole
                    piece, count = out.pieces[count], count + 1
                    piece["at"], piece["color"] = index_of(board, axis, position), stretch["color"]
                    piece["start"], piece["end"] = index_of(board, 1 - axis, start), index_of(board, 1 - axis, end)
                    piece["start_gap"] *= start == low
                    piece["end_gap"] *= end == high
    out.piece_offsets[i + 1] = count


@inline_kernel
def _write_rectangles(board: Row, made: Row, work: Work, out: Geometry, i: int, is_made: bool) -> None:
    xs, ys = work.points
    for number in range(len(work.paints) * is_made):
        old, paint = work.paints[number], out.paints[out.paint_offsets[i] + number]
        paint["color"], paint["shade"] = old["color"], old["shade"]
        _set_sides(board, paint, (xs[old["left"]], ys[old["top"]], xs[old["right"]], ys[old["bottom"]]))
    for number in range(made["inset_count"]):
        sides, inset = made["insets"][number]["sides"], out.insets[out.inset_offsets[i] + number]
        inset["color"], inset["shade"] = made["insets"][number]["color"], NO_SHADE
        _set_sides(board, inset, (sides[X], sides[Y], sides[X + FAR], sides[Y + FAR]))
    for number in range(made["over_count"]):
        over = out.overs[out.over_offsets[i] + number]
        over["x"], over["y"] = (
            index_of(board, X, made["overs"][number, X]),
            index_of(board, Y, made["overs"][number, Y]),
        )
    out.paint_offsets[i + 1] = out.paint_offsets[i] + len(work.paints) * is_made
    out.inset_offsets[i + 1] = out.inset_offsets[i] + made["inset_count"]
    out.over_offsets[i + 1] = out.over_offsets[i] + made["over_count"]


@kernel
def _set_sides(board: Row, paint: Row, sides: tuple[float, float, float, float]) -> None:
    paint["left"], paint["right"] = index_of(board, X, sides[X]), index_of(board, X, sides[X + FAR])
    paint["top"], paint["bottom"] = index_of(board, Y, sides[Y]), index_of(board, Y, sides[Y + FAR])
