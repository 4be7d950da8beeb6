"""The paper's model as a `Sampler`: it fits the walk to a sketch's canvas and line width, and makes room for it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stijl.engine import pins
from stijl.engine.paper import walk
from stijl.engine.paper.parameters import read_parameters
from stijl.engine.paper.tables import tables_for
from stijl.engine.sampler import Drawn, Narrowing
from stijl.engine.tape import Tapes
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats, allocate, trimmed
from stijl.grammar.kernel import runner
from stijl.grammar.sketch import EDGE_PINS, Sketch
from stijl.grammar.words import X, Y

LEAST_GAP = 2.0  # ticks, which leaves room for lines of one

STAGES = {
    "canvas": range(walk.COUNT_SLOT),
    "counts": range(walk.COUNT_SLOT, walk.SPACING_SLOTS),
    "spacings": range(walk.SPACING_SLOTS, walk.WIDTH_SLOTS),
    "widths": range(walk.WIDTH_SLOTS, walk.FATE_SLOTS),
    "segments": range(walk.FATE_SLOTS, walk.COLOR_SLOTS),
    "colors": range(walk.COLOR_SLOTS, walk.SLOTS),
}


class PaperSampler:
    """An attempt fails only where its lines do not fit at the width that a sketch asks for. Narrowing goes unused."""

    def __init__(self, parameters: Mapping[str, Any], sketch: Sketch) -> None:
        sketch.require_plain("the paper's model", "use a style of the ordered model, such as --style mondrian")
        if sketch.has_pins or sketch.only:
            places = [point.place for point in sketch.points[len(EDGE_PINS) :]] + [pin.place for pin in sketch.colors]
            raise StijlError(
                "the paper's model takes a sketch's canvas, line-width and rules, but cannot keep its lines or colours",
                "use a style of the ordered model, such as --style mondrian",
                min(places, default=sketch.places.get("only")),
            )
        pins.refuse_arrangements(sketch, "the paper's model")
        self._sketch, self._tables = sketch, tables_for(read_parameters(parameters))

    @property
    def stages(self) -> Mapping[str, range]:
        return STAGES

    def sample(self, tapes: Tapes, narrowing: Narrowing | None = None) -> Drawn:
        works, sketch = len(tapes.keys), self._sketch
        canvas, counts = np.empty((works, 2)), np.empty((works, 2), np.int64)
        points, squares = runner(walk.draw_outlines, works)(tapes, self._tables, canvas, counts)
        widths, least_gaps, weights = np.full(works, np.nan), np.full(works, LEAST_GAP), np.ones(works)
        ticks = np.full(works, _ticks_for(np.array(walk.SHORTER_SIDE)))
        if any(sketch.canvas) or sketch.line_width or sketch.info.unit:
            placed = pins.place(sketch, tapes, canvas)
            canvas, widths = placed.canvas, placed.line_width
            ticks = _ticks_for(np.minimum(canvas[:, X], canvas[:, Y]))
            least_gaps += np.floor(np.nan_to_num(widths) * ticks / walk.WIDEST)
            weights *= (least_gaps[:, None] * (counts + 1) <= np.floor(canvas * ticks[:, None])).all(axis=1)
            least_gaps[weights == 0] = LEAST_GAP
        out = allocate(works, points, squares, squares)._replace(canvas=canvas)
        frames = walk.Frames(counts, ticks, widths, least_gaps)
        runner(walk.draw_works, works)(tapes, self._tables, frames, walk.new_scratch(), out)
        return Drawn(trimmed(out), weights, {})


def _ticks_for(shorter: Floats) -> Floats:
    """The power of ten that gives the shorter side at least four digits."""
    return np.asarray(10.0 ** (3 - np.floor(np.log10(shorter))).clip(0))
