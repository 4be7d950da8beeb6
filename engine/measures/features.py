"""The judge's features, in one pass over each work, with no tables kept in between."""

from typing import NamedTuple

import numpy as np

from stijl.engine.measures.feature_names import FEATURE_ROW, FEATURES
from stijl.engine.measures.line_features import measure_crossings, measure_lines, measure_spacing, measure_widths
from stijl.engine.measures.plane_features import measure_cells, measure_colors, measure_primaries
from stijl.grammar.batch import Batch
from stijl.grammar.cells import RECTANGLE
from stijl.grammar.geometry import Floats, Geometry, Table, work_at
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.orders import STROKE
from stijl.grammar.structure import Scratch, derive, scratch_for
from stijl.grammar.words import X, Y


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
    rows = np.zeros(len(batch), FEATURE_ROW)
    runner(measure_works, batch.effort)(geometry, scratch_for(geometry), room, rows)
    return rows.view(np.float64).reshape(len(batch), len(FEATURES))


@kernel
def measure_works(geometry: Geometry, scratch: Scratch, room: Room, rows: Table) -> None:
    for i, row in enumerate(rows):
        work = work_at(geometry, i)
        strokes, cells, areas = derive(work, scratch, room.strokes, room.cells, room.areas, True)
        row["aspect"] = work.canvas[X] / work.canvas[Y]
        row["canvas_squareness"] = min(row["aspect"], 1 / row["aspect"])
        measure_lines(work.canvas, strokes, row)
        measure_widths(work.canvas, strokes, row)
        measure_spacing(work.canvas, strokes, row)
        measure_crossings(work.canvas, strokes, row)
        measure_cells(work.canvas, cells, row)
        measure_colors(work.canvas, areas, row)
        measure_primaries(work.canvas, areas, row)
