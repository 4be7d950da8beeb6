"""Tracing: running the walk along given works, and noting every choice that it takes to rebuild them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered.density.amendments import Amendment, drafts
from stijl.engine.ordered.density.derivation import derive
from stijl.engine.ordered.density.notes import GUIDE, MOST_NOTED_OPTIONS, MOST_NOTES
from stijl.engine.ordered.state import Walk, has_failed, new_board
from stijl.engine.ordered.steps.canvas import begin, choose_canvas
from stijl.engine.ordered.walk import compose
from stijl.engine.sampler import MAX_AREAS, MAX_LINES
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import MAX_GRID_POINTS, Bools, Floats, Geometry, Ints, Table, offsets_of, owners, work_at
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.structure import Structure, structure
from stijl.grammar.words import X, Y

FINE = 1e-12  # of a side: a module to which nothing is rounded


class Trace(NamedTuple):
    """The guide's notes of each work. One that the walk cannot build has none."""

    are_built: Bools  # [work]
    offsets: Ints  # of each work's notes
    notes: Table
    densities: Floats  # [note, kind]
    commonness: Floats  # [note, kind]: the chance of an option that is no likelier
    bases: Floats  # [option]: the grammar's own odds
    fits: Floats  # [option]: the density, given that option, of what the work has
    levels: Table  # [option, feature]; the context's are in the row of a choice's first option


def trace(works: Batch, tables: Table, kinds: int) -> tuple[Trace, dict[int, list[Amendment]]]:
    """The traces of legal works, and the amendments of those for which a draft was traced instead.

    With no kinds, there are no probabilities, and the options are noted for fitting instead.
    """
    traced = _traced(works, tables, kinds)
    waiting = np.flatnonzero(~traced.are_built | _has_pieces_joined(works)).tolist()
    if not waiting:
        return traced, {}
    fuller, drafted = {row: drafts(works[row]) for row in waiting}, dict[int, tuple[Composition, list[Amendment]]]()
    while tried := {row: draft for row in waiting if (draft := next(fuller[row], None))}:
        drafted |= tried
        are_built = _traced(Batch.join(draft for draft, _ in tried.values()), tables, 1).are_built
        waiting = [row for row, is_built in zip(tried, are_built, strict=True) if not is_built]
    order = np.arange(len(works))
    order[list(drafted)] = len(works) + np.arange(len(drafted))
    whole = Batch.join([works, *(draft for draft, _ in drafted.values())])[order]
    return _traced(whole, tables, kinds), {row: amended for row, (_, amended) in drafted.items()}


def past_limits(works: Batch, row: int) -> LimitError:
    """Why a legal work could not be traced."""
    return LimitError(
        f"'{works.ids[row] or works.info(row).title}' has too many lines or areas for the ordered model",
        f"leave it out: the limits are {MAX_LINES} lines of each direction and {MAX_AREAS} areas of each colour",
    )


def _has_pieces_joined(works: Batch) -> Bools:
    """Whether any of a work's pieces carries another on, as happens where a line's width changes."""
    pieces, rows = works.geometry.pieces, owners(works.geometry.piece_offsets)
    points = ((rows * 2 + pieces["axis"]) * MAX_GRID_POINTS + pieces["at"]) * MAX_GRID_POINTS
    return np.isin(np.arange(len(works)), rows[np.isin(points + pieces["start"], points + pieces["end"])])


def _traced(works: Batch, tables: Table, kinds: int) -> Trace:
    return traced_by(runner(trace_works, works.effort * (1 + kinds / 6)), works, tables, kinds)


def traced_by(run: Callable[..., int], works: Batch, tables: Table, kinds: int, *scratch: Table) -> Trace:
    found, lengths, parts, done = structure(works, orders=False), np.zeros(len(works), np.int64), [], 0
    board, guides = new_board(), np.zeros(1, GUIDE)
    guide, guides["kinds"] = guides[0], kinds
    while done < len(works):
        done = max(run(works.geometry, found, board, tables, guides, done, lengths, *scratch), done + 1)
        notes, options = slice(guide["note_count"]), slice(guide["option_count"])
        by_kind = (guide[name][notes, :kinds] for name in ("densities", "commonness"))
        lists = guide["notes"][notes], *by_kind, *(guide[name][options] for name in ("bases", "fits", "levels"))
        parts.append([each.copy() for each in lists])
    return Trace(lengths > 0, offsets_of(lengths), *map(np.concatenate, zip(*parts, strict=True)))


@kernel
def trace_works(
    works: Geometry, found: Structure, boards: Table, tables: Table, guides: Table, first: int, lengths: Ints
) -> int:
    """Trace from the first work on, and answer with the one for whose notes there was no more room."""
    board, guide = boards[0], guides[0]
    walk, guide["note_count"], guide["option_count"] = Walk(board, tables[0], guide), 0, 0
    for i in range(first, len(works.canvas)):
        work, notes, options = work_at(works, i), guide["note_count"], guide["option_count"]
        strokes = found.strokes[found.stroke_offsets[i] : found.stroke_offsets[i + 1]]
        areas = found.areas[found.area_offsets[i] : found.area_offsets[i + 1]]
        begin(board, work.canvas, (FINE * work.canvas[X], FINE * work.canvas[Y]), math.nan)
        board["lozenge"] = work.lozenge
        if not derive(work, strokes, areas, board, guide["real"]):
            continue
        choose_canvas(walk)
        compose(walk, None, 0)
        is_full = guide["note_count"] > MOST_NOTES or guide["option_count"] > MOST_NOTED_OPTIONS
        if is_full or has_failed(board) or not _has_lines_of(walk, strokes):
            guide["note_count"], guide["option_count"] = notes, options
        if is_full:
            return i
        lengths[i] = guide["note_count"] - notes
    return len(works.canvas)


@kernel
def _has_lines_of(walk: Walk, strokes: Table) -> bool:
    """Each area was checked as it was painted."""
    missing = 0
    for stroke in strokes:
        missing += not stroke["seam"]
        for number in range(walk.board["line_count"]):
            line = walk.board["lines"][number]
            is_level = line["axis"] == stroke["axis"] and line["position"] == stroke["position"]
            missing -= is_level and line["ends"][0] == stroke["low"] and line["ends"][1] == stroke["high"]
    return missing == 0
