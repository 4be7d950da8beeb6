"""The ordered model as a `Sampler`: it places a sketch's pins, runs the walk, and has pinned works checked."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stijl.engine import pins
from stijl.engine.ordered import walk
from stijl.engine.ordered.board import new_board
from stijl.engine.ordered.cells import CELLS
from stijl.engine.ordered.counting import are_as_meant
from stijl.engine.ordered.odds import tables_of
from stijl.engine.ordered.parameters import read_parameters
from stijl.engine.ordered.pinning import bare_start, pinned_start, pins_of
from stijl.engine.ordered.sites import STAGES
from stijl.engine.ordered.start import Start
from stijl.engine.sampler import ANY_COUNTS, Drawn, Narrowing
from stijl.engine.tape import Tapes
from stijl.grammar.geometry import Floats, Geometry, Table, allocate, taken, trimmed
from stijl.grammar.kernel import runner
from stijl.grammar.lanes import one_record
from stijl.grammar.sketch import Sketch
from stijl.grammar.words import COLORS

USUAL_PARTS = 16  # room for so many grid points, pieces and paints in each work is tried first
FREE_TRIES = 8  # for a tape that nothing frames or narrows: starting again at once spares the search a round


class OrderedSampler:
    def __init__(self, parameters: Mapping[str, Any], sketch: Sketch) -> None:
        pins.refuse_arrangements(sketch, "the ordered model")
        shares, logs, positions = read_parameters(parameters)
        self._sketch, self._pins = sketch, pins_of(sketch)
        self._model = walk.Model(np.cumsum(shares)[:-1] / shares.sum(), tables_of(logs), pins.slots_for(sketch))
        self._priors = [np.r_[0, np.cumsum(along)] / along.sum() for along in positions]

    @property
    def stages(self) -> Mapping[str, range]:
        first = self._model.first_slot
        own = {name: range(first + slots.start, first + slots.stop) for name, slots in STAGES.items()}
        return {"pins": range(first), **own} if first else own

    def sample(self, tapes: Tapes, narrowing: Narrowing | None = None) -> Drawn:
        works, sketch = len(tapes.keys), self._sketch
        is_framed = sketch.has_pins or any(sketch.canvas) or sketch.line_width or sketch.info.unit
        tapes = Tapes(np.ascontiguousarray(tapes.keys), np.ascontiguousarray(tapes.written))
        kinds, canvas = np.empty(works, np.int64), np.empty((works, 2))
        board, cells = new_board(narrowing or ANY_COUNTS), one_record(CELLS)
        runner(walk.draw_canvases, works)(tapes, self._model, board, cells, kinds, canvas)
        widths, weights, start, named = np.full(works, np.nan), np.ones(works), bare_start(), {}
        if works and is_framed:
            placed = pins.place(sketch, tapes, canvas, self._priors)
            canvas, widths, named = placed.canvas, placed.line_width, pins.named_points(sketch, placed)
            if sketch.has_pins:
                start = pinned_start(self._pins, placed, tapes, self._model.first_slot, weights)
        tries = 1 if is_framed or narrowing else FREE_TRIES
        frames = walk.Frames(kinds, np.ascontiguousarray(canvas), widths, weights, tries)
        geometry, weights, counts = self._draw(tapes, frames, start, board, cells)
        if sketch.has_pins and len(made := np.flatnonzero(weights)):
            weights[made] *= are_as_meant(taken(geometry, made), counts.lines[made], counts.areas[made])
        return Drawn(geometry, weights, named)

    def _draw(
        self, tapes: Tapes, frames: walk.Frames, start: Start, board: Table, cells: Table
    ) -> tuple[Geometry, Floats, walk.Counts]:
        works = len(frames.kinds)
        counts = walk.Counts(np.empty((works, 2), np.int64), np.empty((works, len(COLORS)), np.int64))
        room = USUAL_PARTS * (works + 8) + len(start.works.xs) + len(start.works.ys) + len(start.works.pieces)
        while True:
            out, fresh = allocate(works, room, room, room), frames._replace(weights=frames.weights.copy())
            if runner(walk.draw_works, works)(tapes, self._model, fresh, start, board, cells, counts, out):
                return trimmed(out), fresh.weights, counts
            room *= 4
