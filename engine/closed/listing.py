"""Every completion of a finite sketch: each once, in a fixed order."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from stijl.engine.closed.arrangements import Arrangements
from stijl.engine.closed.certainty import is_surely_legal
from stijl.engine.closed.layout import Layout, layout_of
from stijl.engine.closed.marks import block_for, pins_of
from stijl.engine.closed.patterns import Effort, patterns_of
from stijl.engine.closed.placing import Placements, count_placements, every_placement, numbered_tapes
from stijl.engine.closed.repeats import may_repeat, pictures_of
from stijl.engine.closed.transfer import count_patterns
from stijl.engine.closed.writing import COLOR_COUNT, batch_of, write
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.relaxation.bounds import GaveUp
from stijl.engine.tape import Tapes
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Ints, Table
from stijl.grammar.legality import is_legal
from stijl.grammar.sketch import Sketch

BLOCK = 4096
CANVAS_EFFORT = LAYOUT_EFFORT = 500  # the steps of the solver that take as long as setting one of these up

Scorer = Callable[[Batch], Floats]


class Listing:
    """A candidate is a placement, a pattern that the junctions allow, and a choice of colours.

    Once the `effort` is spent, whatever is under way raises `GaveUp`.
    """

    def __init__(self, sketch: Sketch, effort: float, score: Scorer | None = None) -> None:
        self.sketch, self.rules = sketch, [rule for rule in sketch.rules if rule.factor is None]
        self.failures: set[tuple[bool, ...]] = set()  # which rules each legal candidate breaks, until one breaks none
        self._pins, self._effort, self._score = pins_of(sketch), Effort(effort), score
        self.arrangements = Arrangements(sketch)
        self._block = min(BLOCK, block_for(self._pins))
        self._choices: list[int] = self._pins.colors["choices"].tolist()
        self._choices = [
            1 if free else n for n, free in zip(self._choices, self._pins.colors["each_cell"], strict=True)
        ]
        self._layouts: dict[tuple[int, ...], Layout] = {}

    def count_candidates(self) -> tuple[int, bool]:
        """How many there are, and whether each of them is sure to be a completion of its own."""
        count, are_completions = 0, not self.rules and not may_repeat(self.sketch)
        for layout, placements in self._groups():
            count += (patterns := count_patterns(layout)) * len(placements.ranks) * math.prod(self._choices)
            if are_completions and patterns:
                are_completions = is_surely_legal(self.sketch, self._pins, layout, placements)
        return count, are_completions

    def completions(self) -> Iterator[Batch]:
        seen: set[int] | None = set() if may_repeat(self.sketch) else None
        found = 0
        for candidates in _gathered(self._candidates(), self._block):
            if not len(works := candidates[is_legal(candidates)]):
                continue
            if self.rules:
                evaluator = Evaluator(works, self._score)
                broken = ~np.array([evaluator.value(rule.condition) for rule in self.rules], np.bool_).T
                self.failures.update(map(tuple, np.unique(broken, axis=0).tolist()) if not found else ())
                works = works[np.flatnonzero(~broken.any(axis=1))]
            if seen is not None and len(works):
                works = works[_first_seen(pictures_of(works).tolist(), seen)]
            if len(works):
                yield replace(works, numbers=np.arange(found, found + len(works)))
            found += len(works)

    def _groups(self) -> Iterator[tuple[Layout, Placements]]:
        if count_placements(self.sketch, int(self._effort.left / CANVAS_EFFORT)) > self._effort.left:
            raise GaveUp
        for placements in every_placement(self.sketch, self._block):
            self._effort.spend(CANVAS_EFFORT + len(placements.ranks))
            for ranks, rows in placements.by_order():
                if ranks not in self._layouts:
                    self._effort.spend(LAYOUT_EFFORT + self._pins.side**2 * 10)
                    self._layouts[ranks] = layout_of(self.sketch, ranks, self._pins.folds)
                yield self._layouts[ranks], placements.at(rows)

    def _candidates(self) -> Iterator[Batch]:
        for layout, placements in self._groups():
            may_be_sure = self.arrangements.places and not any(point.is_open for point in self.sketch.points)
            is_sure = bool(may_be_sure) and is_surely_legal(self.sketch, self._pins, layout, placements)
            for patterns in patterns_of(layout, self._pins.side, self._block, self._effort):
                yield from self._colored(placements, patterns, is_sure)

    def _colored(self, placements: Placements, patterns: Table, is_sure: bool) -> Iterator[Batch]:
        """Each placement, with each pattern, in each choice of colours. Unless `is_sure`, arrangements are tested."""
        numbers = np.arange(patterns.shape[-1])
        free_cells = np.zeros_like(numbers)
        if self._pins.colors["each_cell"].any():
            free_cells = self._free_cells(placements, patterns)
        for cells in np.unique(free_cells).tolist():
            own, choices = numbers[free_cells == cells], [*self._choices, *[COLOR_COUNT] * cells]
            colorings = math.prod(choices)
            if colorings > 1 << 40:
                raise GaveUp
            for start in range(0, total := len(placements.ranks) * len(own) * colorings, self._block):
                self._effort.spend(min(self._block, total - start))
                lined, coloring = np.divmod(np.arange(start, min(start + self._block, total)), colorings)
                placed, pattern = placements.at(lined // len(own)), own[lined % len(own)]
                written = write(
                    self._pins, placed, patterns.take(pattern, axis=-1), numbered_tapes(coloring, choices), 0
                )
                works = batch_of(self.sketch, placed, written.geometry)
                yield works[written.whole & (is_sure or self.arrangements.kept_by(works, placed))]

    def _free_cells(self, placements: Placements, patterns: Table) -> Ints:
        white = Tapes(
            np.zeros(patterns.shape[-1], np.uint64),
            np.zeros((patterns.shape[-1], self._pins.side**2 + len(self._choices))),
        )
        return write(self._pins, placements.at(np.arange(1)), patterns, white, 0).free_cells


def _first_seen(pictures: list[int], seen: set[int]) -> list[int]:
    rows = []
    for row, picture in enumerate(pictures):
        if picture not in seen:
            seen.add(picture)
            rows.append(row)
    return rows


def _gathered(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    """Small batches joined, since each call of the evaluator has its cost. `GaveUp` loses none of them."""
    waiting: list[Batch] = []
    try:
        for batch in batches:
            waiting.append(batch)
            if sum(map(len, waiting)) >= size or len(waiting) > 64:
                yield Batch.join(waiting)
                waiting = []
    except GaveUp:
        yield Batch.join(waiting)
        raise
    yield Batch.join(waiting)
