"""A work's log density under a style, in all and choice by choice."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered.choices import CHOICES
from stijl.engine.ordered.density.amendments import FIRST_CHANCE, Amendment
from stijl.engine.ordered.density.finishes import with_finishes
from stijl.engine.ordered.density.tracing import Trace, past_limits, trace
from stijl.engine.ordered.parameters import Parameters
from stijl.engine.ordered.tables import tables_of
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints
from stijl.grammar.legality import is_legal
from stijl.grammar.violations import require_legal

BLOCK = 512  # works


class Term(NamedTuple):
    """One choice's part of a work's log density."""

    choice: str
    sides: tuple[float, ...] | None  # left, top, right and bottom of the line, end or area; None for the whole work
    log_prob: float  # given the choices before it
    commonness: float  # the chance of an option that is no likelier, in works of its kind


class Likelihood:
    """The log density is minus infinity for a work that is illegal, past the limits, or not one that it `takes`."""

    def __init__(self, parameters: Parameters, takes: Callable[[Batch], Bools] = lambda works: works.is_plain) -> None:
        self._takes = takes
        self._tables, self._kinds = tables_of(parameters), len(parameters.shares)
        self._has_finish = parameters.has_finish
        # A kind's works have the probability of their derivations, over that of any derivation that ends in a work.
        self._log_tries = np.log(parameters.shares / parameters.shares.sum() / parameters.successes)

    def by_kind(self, works: Batch) -> Floats:
        """[work, kind]: the log density of being this work and of that kind."""
        joint = np.full((len(works), self._kinds), -np.inf)
        for rows, traced, amendments in self._traces(works):
            sums = np.zeros((len(rows), self._kinds)) + self._log_tries
            sums[traced.are_built] += np.add.reduceat(np.log(traced.densities), traced.offsets[:-1][traced.are_built])
            for row, amended in amendments.items():
                sums[row] += sum(amendment.log_prob for amendment in amended)
            joint[rows[traced.are_built]] = sums[traced.are_built]
        return joint

    def log_prob(self, works: Batch) -> Floats:
        return np.asarray(np.logaddexp.reduce(self.by_kind(works), axis=1))

    def kinds_of(self, works: Batch) -> Floats:
        """[work, kind]: the chance that it is of that kind."""
        require_legal(works)
        joint = self.by_kind(works)
        for row in np.flatnonzero(np.isinf(joint[:, 0])).tolist():
            raise past_limits(works, row)
        return np.asarray(np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True)))

    def terms(self, works: Batch) -> list[list[Term]]:
        """Each work's choices in turn. Their logs add up to its log density."""
        terms: list[list[Term]] = [[] for _ in range(len(works))]
        for rows, traced, amendments in self._traces(works):
            for row in np.flatnonzero(traced.are_built).tolist():
                terms[rows[row]] = self._terms_of(traced, row) + [
                    Term(words, sides, log_prob, FIRST_CHANCE) for words, sides, log_prob in amendments.get(row, ())
                ]
        return terms

    def _terms_of(self, traced: Trace, row: int) -> list[Term]:
        own, names = slice(*traced.offsets[row : row + 2]), list(CHOICES)
        joint = self._log_tries + np.cumsum(np.log(traced.densities[own]), axis=0)
        so_far = np.logaddexp.reduce(joint, axis=1)
        commonness = traced.commonness[own] @ np.exp(joint[-1] - so_far[-1])
        facts = zip(traced.notes[own], np.diff(so_far, prepend=0.0).tolist(), commonness.tolist(), strict=True)
        return [
            Term(
                names[note["choice"]], None if math.isnan(note["sides"][0]) else tuple(note["sides"].tolist()), *numbers
            )
            for note, *numbers in facts
            if note["choice"] != choices.SIDE.number
        ]

    def _traces(self, works: Batch) -> Iterator[tuple[Ints, Trace, dict[int, list[Amendment]]]]:
        for start in range(0, len(works), BLOCK):
            block = works[start : start + BLOCK]
            if len(rows := np.flatnonzero(is_legal(block) & self._takes(block))):
                traced, amendments = trace(block[rows], self._tables, self._kinds)
                if self._has_finish:
                    traced = with_finishes(traced, block[rows], self._tables, self._kinds)
                traced.densities[traced.notes["choice"] == choices.SIDE.number] = 1.0  # a work is the same at any size
                yield start + rows, traced, amendments
