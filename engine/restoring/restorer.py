"""A sketch with unknown rectangles as a `Sampler`, which draws the completions that the search found."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from stijl.engine.restoring.ranking import likeliest_different
from stijl.engine.restoring.search import Search
from stijl.engine.restoring.visible import Visible
from stijl.engine.sampler import MAX_LINES, Drawn, Narrowing
from stijl.engine.search.conditions import Condition, Scales
from stijl.engine.search.run import percentage
from stijl.engine.search.target import Attempts, Target
from stijl.engine.style import Style
from stijl.engine.tape import Tapes, written_out
from stijl.grammar.batch import Batch, NamedPoints
from stijl.grammar.errors import IllegalError
from stijl.grammar.info import Info
from stijl.grammar.legality import is_legal
from stijl.grammar.sketch import EDGE_PINS, Sketch


class Restorer:
    """Narrowing goes unused: the search itself makes for the `required` conditions."""

    def __init__(self, sketch: Sketch, style: Style, info: Info, required: Sequence[Condition]) -> None:
        sketch.require_plain("restoration")
        self._visible, self._info = Visible(sketch), info
        self._visible.require_restorable()
        rules, scales = Target(self, info, required, score=style.scorer), Scales()
        search = Search(self._visible, style.likelihood, lambda works: rules.distance(self._named(works), scales))
        works, chances = search.run()
        kept = is_legal(works) & (chances > 0)
        if not kept.any():
            unmet = "; ".join(rules.watch.unmet)
            raise IllegalError(
                f"no completion was found, which does not prove the sketch impossible. Not met: {unmet}",
                f"make more of it unknown, or loosen a rule; a style has up to {MAX_LINES} lines of each direction",
                sketch.unknowns[0].place,
            )
        self.works, self.chances = self._named(works[kept]), chances[kept] / chances[kept].sum()
        self._cumulative = np.cumsum(self.chances)[:-1]

    @property
    def stages(self) -> Mapping[str, range]:
        return {"completion": range(1)}

    def sample(self, tapes: Tapes, narrowing: Narrowing | None = None) -> Drawn:
        works = self.works[self._cumulative.searchsorted(written_out(tapes, 1).written[:, 0])]
        return Drawn(works.geometry, np.ones(len(works)), works.named)

    def _named(self, works: Batch) -> Batch:
        points = list(zip(self._visible.sketch.points, self._visible.positions, strict=True))[len(EDGE_PINS) :]
        named = {point.name: NamedPoints(point.axis, np.full(len(works), at)) for point, at in points if point.name}
        return replace(works, infos=(self._info,), named=named)


def likeliest_completions(target: Target, count: int) -> Batch:
    """Of all that the search found, so no draw decides. Each has its `chance` in its metadata."""
    restorer = target.sampler
    assert isinstance(restorer, Restorer)
    works, _, weights = target.meeting_requirements(
        Attempts(restorer.works, np.arange(len(restorer.works)), restorer.chances)
    )
    weights = weights * np.exp(target.log_favour(works))
    meta = {key: value for key, value in target.info.meta.items() if key != "seed"}
    stem, picks = target.info.id.rpartition("-")[0], likeliest_different(works, weights / weights.sum(), count)
    return Batch.join(
        works[row].with_info(
            id=f"{stem}-{rank}",
            change=f"completion {rank}, chance {percentage(chance)}",
            meta={**meta, "chance": f"{chance:.3g}"},
        )
        for rank, (row, chance) in enumerate(picks, 1)
    )
