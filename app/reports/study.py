"""What the report's sections work from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import stijl
from stijl.engine.paper.fitting import fit
from stijl.engine.style import Style
from stijl.grammar.batch import Batch

Numbers = dict[str, Any]  # plain data, as JSON holds it

PAPER_WORKS = 45  # the first of its file's finished works; the paper left out the 46th


@dataclass(frozen=True)
class Study:
    paper: Batch  # every work of the 2010 paper's file
    catalogue: Batch
    seed: int
    repeats: int  # of each cross-validation

    @cached_property
    def finished(self) -> Batch:
        return self.paper[:PAPER_WORKS]

    @cached_property
    def earlier(self) -> Batch:
        return self.paper[[work.info.state == "earlier" for work in self.paper]]

    @cached_property
    def style(self) -> Style:
        return Style("paper", "paper", fit(self.finished))

    @cached_property
    def faux(self) -> list[Batch]:
        """As many faux works as finished ones, anew for each repeat."""
        works = stijl.generate(n=PAPER_WORKS * self.repeats, style=self.style, seed=self.seed)
        return list(works.blocks(PAPER_WORKS))
