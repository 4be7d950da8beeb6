"""The paper's model as a `Sampler`: it settles each work's canvas and counts, and `walk` draws the rest."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stijl.engine.paper import walk
from stijl.engine.paper.parameters import read_parameters
from stijl.engine.paper.tables import COUNTS, count_odds, tables_for
from stijl.engine.sampler import Drawn, Narrowing
from stijl.engine.tape import Tapes, uniform
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats, allocate, trimmed
from stijl.grammar.kernel import runner
from stijl.grammar.sketch import Sketch
from stijl.grammar.words import X, Y

SHORTER_SIDE = 600.0
ASPECT_SLOT, COUNT_SLOT = 3, 4


def column(tapes: Tapes, slot: int) -> Floats:
    return tapes.written[:, slot] if slot < tapes.written.shape[1] else uniform(tapes.keys, np.array([slot], np.uint64))


class PaperSampler:
    stages: Mapping[str, range] = {
        "canvas": range(COUNT_SLOT),
        "counts": range(COUNT_SLOT, walk.SPACING_SLOTS),
        "spacings": range(walk.SPACING_SLOTS, walk.WIDTH_SLOTS),
        "widths": range(walk.WIDTH_SLOTS, walk.FATE_SLOTS),
        "segments": range(walk.FATE_SLOTS, walk.COLOR_SLOTS),
        "colors": range(walk.COLOR_SLOTS, walk.SLOTS),
    }

    def __init__(self, parameters: Mapping[str, Any], sketch: Sketch) -> None:
        if sketch.has_pins or sketch.only:
            raise StijlError("the paper's model cannot keep pins", "use an ordered style")
        self.sketch, self.parameters = sketch, read_parameters(parameters)
        self.tables = tables_for(self.parameters)
        self.counts_up_to = np.cumsum(count_odds(self.parameters))

    def sample(self, tapes: Tapes, narrowing: Narrowing | None = None) -> Drawn:
        works = len(tapes.keys)
        quantiles = self.parameters.aspect_quantiles
        aspect = np.interp(column(tapes, ASPECT_SLOT), np.linspace(0, 1, len(quantiles)), quantiles)
        counts = np.stack(np.divmod(np.searchsorted(self.counts_up_to, column(tapes, COUNT_SLOT)), COUNTS), 1)
        squares = int((counts[:, X] + 1) @ (counts[:, Y] + 1))
        out = allocate(works, int(counts.sum(0).max()) + 2 * works, squares, squares)
        out.canvas[:, X] = np.rint(SHORTER_SIDE * np.maximum(aspect, 1))
        out.canvas[:, Y] = np.rint(SHORTER_SIDE * np.maximum(1 / aspect, 1))
        frames = walk.Frames(counts, np.full(works, 10.0), np.zeros(works))
        runner(walk.draw_works, works)(tapes, self.tables, frames, walk.new_scratch(), out)
        return Drawn(trimmed(out), np.ones(works), {})
