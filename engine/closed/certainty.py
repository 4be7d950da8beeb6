"""Telling when every pattern of a layout is a legal work, so that none needs checking and counts are exact."""

import numpy as np

from stijl.engine.closed.arrangements import Arrangements
from stijl.engine.closed.layout import Layout
from stijl.engine.closed.marks import Pins, blank_marks
from stijl.engine.closed.placing import Placements
from stijl.engine.closed.tracks import BARE
from stijl.engine.closed.writing import write
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.info import Info
from stijl.grammar.legality import Fault, find_faults
from stijl.grammar.sketch import Sketch


def is_surely_legal(sketch: Sketch, pins: Pins, layout: Layout, placements: Placements) -> bool:
    """The layout sees to the junctions. Any other fault would show with every line drawn as far as it can be."""
    if not layout.is_decisive or any(line.is_open and (line.start.gap or line.end.gap) for line in sketch.lines):
        return False
    if any(sketch.mirrors) and (
        pins.folds != sketch.mirrors or any(len(p.colors) > 1 and not p.each_cell for p in sketch.colors)
    ):
        return False
    rows = np.arange(len(placements.ranks))
    marks = blank_marks(pins, len(rows))
    for axis, tracks in enumerate(layout.tracks):
        for at, track in enumerate(tracks):
            for segment, states in enumerate(track):
                if len(possible := {mark for state in states for mark, _ in state.moves} - {BARE}) > 1:
                    return False
                marks[axis, at, segment] = max(possible, default=BARE)
    layout.unfold(marks)
    fullest = write(pins, placements, marks, fresh_tapes(0, rows), 0)
    works = Batch.sharing(fullest.geometry, Info(), rows)
    is_arranged, faults = Arrangements(sketch).kept_by(works, placements).all(), find_faults(works)["fault"]
    return bool(fullest.whole.all() and is_arranged and np.isin(faults, (Fault.LOOSE_END, Fault.ELBOW)).all())
