"""Tracing a work's finish: running the walk of `finishing` along it, and noting every choice."""

import numpy as np

from stijl.engine.ordered.density.notes import MOST_NOTED_OPTIONS, MOST_NOTES
from stijl.engine.ordered.density.tracing import Trace, traced_by
from stijl.engine.ordered.finish import FINISH, Finishing, add_inset, add_stretch, wipe
from stijl.engine.ordered.finishing import add_finish, lay_work
from stijl.engine.ordered.state import Walk, has_failed
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Geometry, Ints, Row, Table, Work, offsets_of, owners, work_at
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.structure import Structure
from stijl.grammar.words import BLACK, X, Y


def trace_finishes(works: Batch, tables: Table, kinds: int) -> Trace:
    """With no kinds, the options are noted, for fitting."""
    return traced_by(runner(trace_finish, len(works.geometry.pieces) / 10), works, tables, kinds, np.zeros(2, FINISH))


def with_finishes(traced: Trace, works: Batch, tables: Table, kinds: int) -> Trace:
    """Each work's notes, followed by those of its finish."""
    parts = traced, trace_finishes(works, tables, kinds)
    are_built, rows = parts[0].are_built & parts[1].are_built, np.concatenate([owners(part.offsets) for part in parts])
    order = np.argsort(rows, kind="stable")
    order = order[are_built[rows[order]]]
    lists = {
        name: np.concatenate([getattr(part, name) for part in parts])[order]
        for name in ("notes", "densities", "commonness")
    }
    return traced._replace(
        are_built=are_built, offsets=offsets_of(np.bincount(rows[order], minlength=len(works))), **lists
    )


@kernel
def trace_finish(
    works: Geometry,
    found: Structure,
    boards: Table,
    tables: Table,
    guides: Table,
    first: int,
    lengths: Ints,
    finishes: Table,
) -> int:
    """Trace from the first work on, and answer with the one for whose notes there was no more room."""
    board, guide, made, seen = boards[0], guides[0], finishes[0], finishes[1]
    finishing, guide["note_count"], guide["option_count"] = Finishing(Walk(board, tables[0], guide), made, seen), 0, 0
    for i in range(first, len(works.canvas)):
        work, notes, options = work_at(works, i), guide["note_count"], guide["option_count"]
        lay_work(board, work, found, i)
        wipe(made, board["line_count"])
        is_colored = _see(board, work, seen)
        add_finish(finishing, (is_colored, seen["stretch_count"] > board["line_count"], len(work.insets) > 0))
        is_full = guide["note_count"] > MOST_NOTES or guide["option_count"] > MOST_NOTED_OPTIONS
        if is_full or has_failed(board):
            guide["note_count"], guide["option_count"] = notes, options
        if is_full:
            return i
        lengths[i] = guide["note_count"] - notes
    return len(works.canvas)


@inline_kernel
def _see(board: Row, work: Work, seen: Row) -> bool:
    """Fill in the finish that a work has, and answer whether any of its lines has a colour."""
    (xs, ys), is_colored = work.points, False
    wipe(seen, board["line_count"])
    for number in range(board["line_count"]):
        line = board["lines"][number]
        axis, reached = int(line["axis"]), line["ends"][0]
        while reached < line["ends"][1]:
            end, color = _next_piece(work, axis, line["position"], reached, line["ends"][1])
            if color >= 0:
                add_stretch(board, seen, number, end, color)
                seen["colors"][number], is_colored = color, is_colored or color != BLACK
            reached = end
    for inset in work.insets:
        add_inset(
            board, seen, (xs[inset["left"]], ys[inset["top"]], xs[inset["right"]], ys[inset["bottom"]]), inset["color"]
        )
    for over in work.overs:
        seen["overs"][seen["over_count"], X], seen["overs"][seen["over_count"], Y] = xs[over["x"]], ys[over["y"]]
        seen["over_count"] += 1
    return is_colored


@inline_kernel
def _next_piece(work: Work, axis: int, position: float, after: float, last: float) -> tuple[float, int]:
    """The end and the colour of the first piece of a line that reaches past a place. With none, the colour is -1."""
    along, points, end, color = work.points[1 - axis], work.points[axis], last, -1
    for piece in work.pieces:
        if piece["axis"] == axis and points[piece["at"]] == position and after < along[piece["end"]] <= end:
            end, color = along[piece["end"]], int(piece["color"])
    return end, color
