"""A best-first search for the completions that hold most of the style's probability.

It starts from the lines carried on, and makes small changes to the best completions so far. Each is weighed once, by
its density times the size of the neighbourhood that it stands for. One with a fault only leads to others.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from stijl.engine.ordered.density.likelihood import Likelihood
from stijl.engine.restoring.coloring import Coloring, Completion, Dab
from stijl.engine.restoring.layouts import Layout, Layouts
from stijl.engine.restoring.ranking import parts_of
from stijl.engine.restoring.tracks import PITCH
from stijl.engine.restoring.visible import Visible
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats
from stijl.grammar.legality import find_faults
from stijl.grammar.words import COLORS, WHITE, X

EFFORT, MOST_EFFORT = 2_000, 20_000  # completions that are weighed: usually, and while none has passed
ROUND = 200  # completions that are weighed together
# In logs of probability:
NEGLIGIBLE = 16.0  # below the best, where the search ends early
RULE_COST = 10.0  # of a unit of distance from the rules
FAULT_COST, STROKE_COST = 1e4, 3.0  # of a completion with faults, so that the simplest is changed first

Proposal = tuple[Layout, Sequence[Dab]]
Change = Callable[[Completion], Iterator[Proposal]]


class Search:
    """`distance` says how far works are from meeting the rules."""

    def __init__(self, visible: Visible, likelihood: Likelihood, distance: Callable[[Batch], Floats]) -> None:
        self.layouts, self.likelihood, self.distance = Layouts(visible), likelihood, distance
        self.coloring = Coloring(visible, self.layouts)
        self.found: dict[Completion, float] = {}  # those that pass, each with the log of its weight
        self._tried, self._pictures = set[Completion](), set[bytes]()
        self._queue, self._turns = list[tuple[float, int, Change, Completion]](), itertools.count()
        # Each change, with about the log of how much less likely it makes a completion.
        self._changes: dict[Change, float] = {
            self._recolored: 0.0,
            self._reshaped: 0.0,
            self._gapped: 1.0,
            self._lined: 3.0,
            self._seamed: 6.0 if self.layouts.has_seams else 12.0,
        }

    def run(self) -> tuple[Batch, Floats]:
        """The completions that passed, and their chances."""
        self._weigh([(layout, ()) for layout in self.layouts.carried_on()])
        while self._queue and len(self._tried) < (EFFORT if self.found else MOST_EFFORT):
            proposals, floor = list[Proposal](), max(self.found.values(), default=-math.inf) - NEGLIGIBLE
            top = -self._queue[0][0]
            if top < floor:
                break
            while self._queue and len(proposals) < ROUND and -self._queue[0][0] >= max(floor, top - FAULT_COST / 2):
                _, _, change, completion = heapq.heappop(self._queue)
                proposals += change(completion)
            self._weigh(proposals)
        logs = np.array([*self.found.values()])
        return self.coloring.works([*self.found]), np.exp(logs - np.logaddexp.reduce(logs))

    def _weigh(self, proposals: list[Proposal]) -> None:
        self.coloring.divide(layout for layout, _ in proposals)
        proposed = dict.fromkeys(itertools.starmap(self.coloring.dabbed, proposals))
        if not (new := [each for each in proposed if each not in self._tried]):
            return
        self._tried.update(new)
        works = self.coloring.works(new, is_draft=True)
        faults = np.bincount(find_faults(works)["work"], minlength=len(new))
        faults += [self.coloring.cells[each.layout].clashes for each in new]
        rows = []
        for row, parts in enumerate(parts_of(works)):
            if faults[row]:
                self._queue_changes(new[row], -FAULT_COST * (faults[row] + 1) - STROKE_COST * len(new[row].layout))
            elif (picture := parts.tobytes()) not in self._pictures:
                self._pictures.add(picture)
                rows.append(row)
        if not rows:
            return
        logs, distances = self.likelihood.log_prob(works[rows]).tolist(), self.distance(works[rows]).tolist()
        for row, log_density, distance in zip(rows, logs, distances, strict=True):
            weight = log_density + math.log(PITCH) * self.layouts.choices_in(new[row].layout)
            if weight > -math.inf:
                self._queue_changes(new[row], weight - RULE_COST * distance)
                self.found |= {} if distance else {new[row]: weight}

    def _queue_changes(self, completion: Completion, promise: float) -> None:
        for change, cost in self._changes.items():
            heapq.heappush(self._queue, (cost - promise, next(self._turns), change, completion))

    def _recolored(self, completion: Completion) -> Iterator[Proposal]:
        dabs = self.coloring.dabs(completion)
        for (x, y, own), color in itertools.product(dabs, range(len(COLORS))):
            yield from [(completion.layout, [*dabs, (x, y, color)])] if color != own else ()

    def _reshaped(self, completion: Completion) -> Iterator[Proposal]:
        layout, layouts = completion.layout, self.layouts
        return self._keeping_colors(
            completion, layouts.with_an_end_moved(layout), layouts.with_a_stroke_shifted(layout)
        )

    def _gapped(self, completion: Completion) -> Iterator[Proposal]:
        return self._keeping_colors(completion, self.layouts.with_a_gap(completion.layout))

    def _lined(self, completion: Completion) -> Iterator[Proposal]:
        layouts = self.layouts.with_a_stroke(completion.layout, is_seam=False)
        return self._keeping_colors(completion, (layout for layout, _ in layouts))

    def _seamed(self, completion: Completion) -> Iterator[Proposal]:
        """A seam needs another colour on one side of it."""
        dabs, step = self.coloring.dabs(completion), 10 * self.layouts.slack
        for layout, seam in self.layouts.with_a_stroke(completion.layout, is_seam=True):
            for across, color in itertools.product((seam.at - step, seam.at + step), range(len(COLORS))):
                x, y = (across, sum(seam.ends) / 2) if seam.axis == X else (sum(seam.ends) / 2, across)
                yield layout, [*dabs, (x, y, color)]

    def _keeping_colors(self, completion: Completion, *changed: Iterator[Layout]) -> Iterator[Proposal]:
        dabs = [dab for dab in self.coloring.dabs(completion) if dab[2] != WHITE]
        return ((layout, dabs) for layout in itertools.chain(*changed))
