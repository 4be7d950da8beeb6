"""Marking a sketch's open lines by the transfer matrix of whichever layout each placement has."""

import functools
import math
from typing import NamedTuple

import numpy as np

from stijl.engine.closed.certainty import is_surely_legal
from stijl.engine.closed.layout import Layout, layout_of
from stijl.engine.closed.marks import Pins
from stijl.engine.closed.placing import Placements
from stijl.engine.closed.transfer import Walk, draw_patterns, walk_of
from stijl.engine.tape import Tapes, mixed
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Bools, Floats, Ints, Table
from stijl.grammar.kernel import runner
from stijl.grammar.sketch import Sketch

MOST_LAYOUTS = 256  # in the pilot; with more, lines are better chosen blindly
MAX_BYTES = 1_000_000_000
DRAWS = 16  # of a pattern that leaves a line with no segment

_kept_walk = functools.lru_cache(maxsize=2)(walk_of)  # for the next run of the same sketch


class Route(NamedTuple):
    layout: Layout
    walk: Walk | None


class Walker:
    def __init__(self, sketch: Sketch, pins: Pins, is_fixed: bool, is_sure: bool) -> None:
        self.is_sure = is_sure  # that every work is legal
        self._sketch, self._folds, self._is_fixed = sketch, pins.folds, is_fixed
        self._by_layout: dict[Layout, Route] = {}
        self._by_order: dict[tuple[int, ...], Route] = {}

    @staticmethod
    def fit_for(sketch: Sketch, pins: Pins, pilot: Placements) -> "Walker | None":
        """None if the pilot has too many layouts. A pilot of one row is the only placement."""
        layouts, is_fixed = set(), len(pilot.ranks) == 1
        for ranks, _ in pilot.by_order():
            layouts.add(layout_of(sketch, ranks, pins.folds, relaxed=True))
            if len(layouts) > MOST_LAYOUTS:
                return None
        is_sure = is_fixed and all(is_surely_legal(sketch, pins, layout, pilot) for layout in layouts)
        return Walker(sketch, pins, is_fixed, is_sure)

    def mark(self, placements: Placements, tapes: Tapes, first_slot: int, marks: Table) -> Floats:
        """The answer is the log of how many patterns each was drawn from, or minus infinity where that failed."""
        count, groups = len(tapes.keys), dict[int, tuple[Route, list[Ints]]]()
        for ranks, rows in placements.by_order():
            route = self._route(ranks)
            groups.setdefault(id(route), (route, []))[1].append(np.arange(count) if self._is_fixed else rows)
        log_counts = np.full(count, -math.inf)
        for (layout, walk), parts in groups.values():
            rows = np.concatenate(parts)
            # Drawing again would favour one layout over another, so it is done only where there is no other.
            for draw in range(DRAWS if self._is_fixed else 1):
                if walk is None or not len(rows):
                    break
                if draw:
                    tapes = Tapes(mixed(tapes.keys, np.zeros(1, np.uint64)), np.empty((count, 0)))
                states, chances = np.zeros(len(rows), np.int64), np.empty(len(rows))
                runner(draw_patterns, count)(walk, tapes, first_slot, rows, states, chances, marks)
                layout.unfold(marks, rows)
                used = _all_used(layout.optional, marks, rows)
                log_counts[rows[used]], rows = walk.log_count, rows[~used]
        return log_counts

    def _route(self, ranks: tuple[int, ...]) -> Route:
        if ranks not in self._by_order:
            if (layout := layout_of(self._sketch, ranks, self._folds, relaxed=True)) not in self._by_layout:
                if sum(walk.edges.nbytes for _, walk in list(self._by_layout.values()) if walk) > MAX_BYTES:
                    message = f"the tables for these grid points' orders pass the limit of {MAX_BYTES:,} bytes"
                    raise LimitError(message, "give the open lines ranges that do not overlap, or leave fewer open")
                self._by_layout[layout] = Route(layout, _kept_walk(layout))
            self._by_order[ranks] = self._by_layout[layout]
        return self._by_order[ranks]


def _all_used(grid_lines: frozenset[tuple[int, int]], marks: Table, rows: Ints) -> Bools:
    used = np.ones(marks.shape[-1], np.bool_)
    for line in grid_lines:
        used &= np.bitwise_or.reduce(marks[line], axis=0) != 0
    return used[rows]
