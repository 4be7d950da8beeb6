"""The ordered model as a `Sampler`: it places a sketch's pins, runs the walk, and has pinned works checked."""

import copy
import threading
from collections.abc import Mapping

import numpy as np

from stijl.engine import pins
from stijl.engine.ordered.choices import FINISHING_SLOTS, SLOTS, STAGES
from stijl.engine.ordered.drawing import Frames, Outcome, draw_canvases, draw_works
from stijl.engine.ordered.finishing import Finisher
from stijl.engine.ordered.parameters import Parameters
from stijl.engine.ordered.sketched.adapting import adapted
from stijl.engine.ordered.sketched.counting import are_as_meant
from stijl.engine.ordered.sketched.mirroring import Mirrors
from stijl.engine.ordered.sketched.pinning import pinned_start, pins_of
from stijl.engine.ordered.sketched.start import Start
from stijl.engine.ordered.state import narrow, new_board
from stijl.engine.ordered.tables import tables_of
from stijl.engine.sampler import Drawn, Narrowing
from stijl.engine.tape import Tapes
from stijl.grammar.geometry import Floats, Table, allocate, taken, trimmed
from stijl.grammar.kernel import runner
from stijl.grammar.sketch import Length, Sketch
from stijl.grammar.words import COLORS

USUAL_PARTS = 16  # room for so many grid points, pieces and paints in each work is tried first
FREE_TRIES = 12  # for a tape that nothing frames or narrows: starting again at once spares the search a round
NO_GRID = (Length(), Length())
UNFRAMED = Frames(np.empty((0, 2)), np.empty((0, 2)), np.empty(0))


class OrderedSampler:
    def __init__(self, parameters: Parameters, sketch: Sketch) -> None:
        self._sketch, self._pins, self._first_slot = sketch, pins_of(sketch), pins.slots_for(sketch)
        self._tables, self._own = tables_of(adapted(parameters, sketch)), threading.local()
        self._mirrors = Mirrors(sketch) if any(sketch.mirrors) else None
        self._tilt: Floats | None = None
        self._lozenge, self._finisher = parameters.lozenge or sketch.lozenge, None
        if parameters.has_finish:
            self._finisher = Finisher(parameters, self._tables, self._first_slot + SLOTS, sketch)
        self._priors = [np.r_[0, np.cumsum(along)] / along.sum() for along in parameters.positions]

    @property
    def stages(self) -> Mapping[str, range]:
        first = self._first_slot
        own = {name: range(first + slots.start, first + slots.stop) for name, slots in STAGES.items()}
        if self._finisher:
            own["finish"] = range(first + SLOTS, first + SLOTS + FINISHING_SLOTS)
        return {"pins": range(first), **own} if first else own

    def sample(self, tapes: Tapes, narrowing: Narrowing | None = None) -> Drawn:
        works, sketch, mirrors = len(tapes.keys), self._sketch, self._mirrors
        tapes = Tapes(np.ascontiguousarray(tapes.keys), np.ascontiguousarray(tapes.written))
        board = self._board(mirrors.narrowed(narrowing) if mirrors and narrowing else narrowing)
        settings = sketch.has_pins, *sketch.canvas, sketch.line_width, sketch.grid, sketch.info.unit, mirrors
        if not (works and any(settings)):
            return self._completed(self._draw(tapes, board, UNFRAMED, None, narrowing), tapes, None)

        canvas = np.empty((works, 2))
        runner(draw_canvases, works)(tapes, board, self._tables, canvas)
        placed = pins.place(sketch, tapes, canvas, self._priors)
        modules = [module.along(side) for module, side in zip(sketch.grid or NO_GRID, placed.canvas.T, strict=True)]
        frames = Frames(np.ascontiguousarray(placed.canvas), np.column_stack(modules), placed.line_width)
        part = mirrors.part_of(frames) if mirrors else frames
        start = pinned_start(self._pins, placed, part.canvas, tapes, self._first_slot) if sketch.has_pins else None
        outcome = self._draw(tapes, board, part, start, narrowing)
        if mirrors:
            outcome = outcome._replace(works=mirrors.unfolded(outcome.works, outcome.weights, placed, frames.modules))
        return self._completed(outcome, tapes, placed)

    def _completed(self, outcome: Outcome, tapes: Tapes, placed: pins.Placed | None) -> Drawn:
        """Cut to a lozenge, checked if anything could have undone the walk's counts, and given its finish."""
        (geometry, weights, lines, areas), sketch = outcome, self._sketch
        if self._lozenge:
            geometry = geometry._replace(lozenge=np.ones(len(weights), np.bool_))
        if (sketch.has_pins or self._mirrors or self._lozenge) and len(made := np.flatnonzero(weights)):
            weights[made] *= are_as_meant(taken(geometry, made), lines[made], areas[made], 2 ** sum(sketch.mirrors))
        if self._finisher:
            geometry = self._finisher.finished(geometry, weights, tapes, placed)
        return Drawn(geometry, weights, pins.named_points(sketch, placed) if placed else {})

    def tilted(self, tilt: Floats) -> "OrderedSampler":
        other = copy.copy(self)
        other._tilt, other._own = tilt, threading.local()
        return other

    def picks(self, tapes: Tapes, narrowing: Narrowing) -> tuple[Floats, Floats]:
        counting = self.tilted(np.ones(1) if self._tilt is None else self._tilt)
        board = counting._board(narrowing)[0]
        board["is_tilted"] = True  # since only the picks of tilted slots are counted
        counting.sample(tapes, narrowing)
        return board["seen"].copy(), board["expected"].copy()

    def _board(self, narrowing: Narrowing | None) -> Table:
        """Each thread keeps a board, since a new one costs as much as a hundred works."""
        if not hasattr(self._own, "board"):
            self._own.board = new_board()
            self._own.board["first_slot"] = self._first_slot
            if self._tilt is not None:
                self._own.board["tilts"], self._own.board["is_tilted"] = self._tilt, (self._tilt != 1).any(axis=-1)
            self._own.board["lozenge"] = self._lozenge and not self._mirrors  # a mirrored part is no lozenge itself
        board: Table = self._own.board
        narrow(board[0], narrowing)
        return board

    def _draw(
        self, tapes: Tapes, board: Table, frames: Frames, start: Start | None, narrowing: Narrowing | None
    ) -> Outcome:
        works, tries = len(tapes.keys), FREE_TRIES if frames is UNFRAMED and not narrowing else 1
        room = USUAL_PARTS * (works + 8)
        if start:
            room += len(start.works.xs) + len(start.works.ys) + len(start.works.pieces)
        while True:
            if self._tilt is not None:
                board["seen"] = board["expected"] = 0
            counts = np.empty((works, 2), np.int64), np.empty((works, len(COLORS)), np.int64)
            out = Outcome(allocate(works, room, room, room), np.empty(works), *counts)
            if runner(draw_works, works)(tapes, board, self._tables, frames, start, tries, out):
                return out._replace(works=trimmed(out.works))
            room *= 4
