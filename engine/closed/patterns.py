"""Listing a layout's patterns with python-constraint: a variable for each grid line, a constraint where two cross."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from constraint import BacktrackingSolver, Problem

from stijl.engine.closed.layout import Layout, ways_at
from stijl.engine.closed.tracks import count_words, words_of
from stijl.engine.relaxation.bounds import GaveUp
from stijl.grammar.geometry import Table
from stijl.grammar.junctions import DOWN, LEFT, RIGHT, UP
from stijl.grammar.words import X, Y

WORD_EFFORT = 20  # steps that take as long as listing one way to mark a grid line

Word = tuple[int, ...]


@dataclass
class Effort:
    """The solver has no limit of its own, so each of its steps is counted here."""

    left: float

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise GaveUp


def patterns_of(layout: Layout, side: int, block: int, effort: Effort) -> Iterator[Table]:
    """Blocks of marks: [axis, grid point, segment, pattern]."""
    effort.spend(WORD_EFFORT * sum(count_words(track) for tracks in layout.tracks for track in tracks))
    problem, words = Problem(BacktrackingSolver()), {}
    for axis in (X, Y):
        for at, track in enumerate(layout.tracks[axis]):
            words[axis, at] = list(words_of(track))
            if not words[axis, at]:
                return
            problem.addVariable((axis, at), range(len(words[axis, at])))
    for x, y in itertools.product(*(range(1, len(tracks) - 1) for tracks in layout.tracks)):
        problem.addConstraint(_junction_holds(layout, x, y, words[X, x], words[Y, y], effort), [(X, x), (Y, y)])
    tables = {line: np.array(rows, np.uint8).T for line, rows in words.items()}
    solutions = problem.getSolutionIter()
    while found := list(itertools.islice(solutions, block)):
        marks = np.zeros((2, side, side, len(found)), np.uint8)
        for line, table in tables.items():
            marks[line][: len(table)] = table[:, [solution[line] for solution in found]]
        layout.unfold(marks)
        yield marks


def _junction_holds(
    layout: Layout, x: int, y: int, downs: list[Word], acrosses: list[Word], effort: Effort
) -> Callable[[int, int], bool]:
    ways = ways_at(layout.junctions[x][y])
    upright = [UP * bool(word[y - 1]) + DOWN * bool(word[y]) for word in downs]
    level = [LEFT * bool(word[x - 1]) + RIGHT * bool(word[x]) for word in acrosses]

    def holds(down: int, across: int) -> bool:
        effort.spend()
        return ways[upright[down] + level[across]] > 0

    return holds
