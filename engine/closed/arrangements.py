"""What a closed sketch asks of a whole work, beyond the grammar: its `clear` rectangles, their frames, its symmetry.

Layouts keep most of this by construction. What they cannot see, such as a line that is just too wide, is tested here.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from stijl.engine.closed.placing import Placements
from stijl.engine.conformance.matching import Matcher
from stijl.engine.conformance.plan import CLEAR, FRAME, MIRROR
from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place
from stijl.grammar.geometry import Bools
from stijl.grammar.sketch import Sketch


class Arrangements:
    def __init__(self, sketch: Sketch) -> None:
        may_enter = any(line.is_open for line in sketch.lines)
        self._matcher = Matcher(sketch, kinds=(FRAME, MIRROR, *[CLEAR] * may_enter))
        self.places = list(dict.fromkeys(demand.place for demand in self._matcher.demands))

    def kept_by(self, works: Batch, placements: Placements) -> Bools:
        if not self.places:
            return np.ones(len(works), np.bool_)
        positions = np.broadcast_to(placements.positions, (len(works), placements.positions.shape[1]))
        return np.asarray(~self._matcher.matches(works, positions).broken.any(axis=1))


def arranged_by(sketch: Sketch, kept: Collection[Place]) -> Sketch:
    """The sketch with no rules, and only the arrangements at these places."""
    colors = (pin if pin.place in kept else pin._replace(clear=False, framed=False) for pin in sketch.colors)
    mirrors = sketch.mirrors if sketch.places.get("symmetric") in kept else (False, False)
    return replace(sketch, colors=tuple(colors), mirrors=mirrors, rules=())
