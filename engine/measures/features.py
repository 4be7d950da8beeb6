"""The judge's features, in one pass over each work, with no tables kept in between."""

from typing import NamedTuple

import numpy as np

from stijl.engine.measures.feature_names import SEEN, STAND_INS
from stijl.engine.measures.line_features import measure_crossings, measure_lines, measure_spacing, measure_widths
from stijl.engine.measures.lozenge_features import shown_features
from stijl.engine.measures.plane_features import measure_cells, measure_contacts, measure_primaries
from stijl.engine.measures.tallies import tallying
from stijl.grammar.batch import Batch
from stijl.grammar.cells import RECTANGLE
from stijl.grammar.geometry import Floats, Geometry, Table, work_at
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.measures import BUILT_IN
from stijl.grammar.orders import STROKE, find_orders
from stijl.grammar.rules import Measure
from stijl.grammar.structure import Scratch, derive, scratch_for

ROW = np.dtype([(name, "f8") for name in SEEN])
FORMULAS = {
    name: BUILT_IN[name].formula for name in SEEN if name == "aspect" or BUILT_IN[name].formula != Measure(name)
}
tally_formulas = tallying(FORMULAS, STAND_INS)


class Room(NamedTuple):
    """For the parts of one work at a time."""

    strokes: Table
    cells: Table
    areas: Table


def features(batch: Batch) -> Floats:
    """[work, feature], in the order of `FEATURES`. Every value is finite, and none is negative in a legal work."""
    batch.require_canvases("measured")
    geometry = batch.geometry
    squares = int((np.diff(geometry.x_offsets) * np.diff(geometry.y_offsets)).max(initial=0))
    room = Room(np.empty(2 * squares, STROKE), np.empty(squares, RECTANGLE), np.empty(squares, RECTANGLE))
    rows = np.zeros(len(batch), ROW)
    runner(measure_works, batch.effort)(geometry, scratch_for(geometry), room, rows)
    if len(others := np.flatnonzero(geometry.lozenge)):  # the kernel knows no slanting edges
        from stijl.engine.measures.evaluator import Evaluator

        evaluator = Evaluator(batch[others])
        for name, formula in FORMULAS.items():
            rows[name][others] = np.nan_to_num(evaluator.value(formula), nan=STAND_INS.get(name, 0.0))
        for name, values in shown_features(evaluator.strokes, evaluator.cells, evaluator.areas):
            rows[name][others] = np.where(np.isnan(values), rows[name][others], values)
    return rows.view(np.float64).reshape(len(batch), len(SEEN))


@kernel
def measure_works(geometry: Geometry, scratch: Scratch, room: Room, rows: Table) -> None:
    for i, row in enumerate(rows):
        work = work_at(geometry, i)
        strokes, cells, areas = derive(work, scratch, room.strokes, room.cells, room.areas, False)
        find_orders(work, strokes, scratch.stroke_map)  # no feature asks for the order of a cell or area
        tally_formulas(work.canvas, strokes, cells, areas, row)
        row["canvas_squareness"] = min(row["aspect"], 1 / row["aspect"])
        measure_lines(work.canvas, strokes, row)
        measure_widths(work.canvas, strokes, row)
        measure_spacing(work.canvas, strokes, row)
        measure_crossings(work.canvas, strokes, row)
        measure_cells(work.canvas, cells, row)
        measure_contacts(areas, row)
        measure_primaries(work.canvas, areas, row)
