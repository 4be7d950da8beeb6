"""Markov chains over tapes. Each keeps the target's distribution, but for rules that it need only come near."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stijl.engine.sampler import Narrowing
from stijl.engine.search.conditions import Scales
from stijl.engine.search.kinship import likeness, traits_of
from stijl.engine.search.moves import moved, moves_for
from stijl.engine.search.target import Target
from stijl.engine.search.watch import Effort
from stijl.engine.tape import Keys, Tapes, fresh_tapes, written_out
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints, Table

ROUND = 4096  # fresh attempts at a time
MIXING = (32, 32, 64, 128, 128)  # moves, between looks at how alike relatives still are
UNALIKE = 0.05  # the likeness at which mixing ends early


class Chains(NamedTuple):
    """Where each chain stands."""

    keys: Keys  # a chain keeps the key of its first attempt, which so names its family
    slots: Floats
    distance: Floats  # from the rules
    log_weight: Floats  # from narrowing, the tilt, the preferences and the filter

    def at(self, rows: Ints | Bools) -> "Chains":
        return Chains._make(column[rows] for column in self)

    @property
    def tapes(self) -> Tapes:
        return Tapes(self.keys, self.slots)

    @staticmethod
    def join(parts: Sequence["Chains"]) -> "Chains":
        return Chains._make(map(np.concatenate, zip(*parts, strict=True)))


class Level(NamedTuple):
    """The works within some distance of the rules, and how chains move among them."""

    within: float
    odds: Floats  # of each kind of move
    moves: int = 0


@dataclass(frozen=True)
class Mover:
    """Starts chains and moves them, with one stream of random numbers."""

    target: Target
    narrowing: Narrowing  # never None, since a work that was started afresh would not follow its slots
    scales: Scales
    random: np.random.Generator
    effort: Effort

    @cached_property
    def kinds(self) -> Table:
        return moves_for(self.target.sampler.stages)

    def works(self, chains: Chains) -> Batch:
        return self.target.attempt(chains.tapes, self.narrowing).works

    def fresh(self, attempts: int, within: float) -> Chains:
        """Those of so many fresh attempts that come within the distance. Their slots are not yet written out."""
        parts = []
        for first in range(0, attempts, ROUND):
            self.effort.spend(count := min(ROUND, attempts - first))
            tapes = fresh_tapes(int(self.random.integers(1 << 63)), np.arange(count))
            rows, distance, log_weight = self._measured(tapes, within, np.full(count, -np.inf))
            parts.append(Chains(tapes.keys[rows], tapes.written[rows], distance, log_weight))
        return Chains.join(parts)

    def resampled(self, chains: Chains, weights: Floats, count: int) -> Chains:
        """Systematic resampling, family by family, so that each is drawn as near to its due as can be."""
        order = np.argsort(chains.keys, kind="stable")
        ends = np.cumsum(weights[order])
        marks = (np.arange(count) + self.random.random()) * ends[-1] / count
        chosen = chains.at(order[np.searchsorted(ends[:-1], marks, side="right")])
        if chosen.slots.size:
            return chosen
        return chosen._replace(slots=written_out(chosen.tapes, int(self.kinds["stop"].max())).written)

    def step(self, chains: Chains, level: Level) -> tuple[Ints, Ints]:
        """Try a Metropolis move on each chain, in place. The answer is the kinds tried, and the chains that moved."""
        self.effort.spend(count := len(chains.keys))
        tried = self.random.choice(len(level.odds), count, p=level.odds)
        slots = moved(chains.slots, self.kinds, tried, self.random.integers(1 << 64, size=count, dtype=np.uint64))
        least = chains.log_weight - self.random.exponential(size=count)
        rows, distance, log_weight = self._measured(Tapes(chains.keys, slots), level.within, least)
        chains.slots[rows], chains.distance[rows], chains.log_weight[rows] = slots[rows], distance, log_weight
        return tried, rows

    def mix(self, chains: Chains, level: Level) -> float:
        """Move chains inside the rules until relatives are unalike, or long enough. The answer is their likeness."""
        for moves in MIXING:
            for _ in range(moves):
                self.effort.succeed()
                self.step(chains, level)
            if (alike := likeness(traits_of(self.works(chains)), chains.keys)) < UNALIKE:
                break
        return alike

    def _measured(self, tapes: Tapes, within: float, least: Floats) -> tuple[Ints, Floats, Floats]:
        """The rows that come within the distance and pass their least log weights, with their own of both."""
        works, rows, weights = self.target.attempt(tapes, self.narrowing)
        distance, log_weight = self.target.distance(works, self.scales), np.log(weights)
        kept = np.flatnonzero((distance <= within) & (log_weight > least[rows]))
        if self.target.has_favourites:  # favour is at most 0, so it could save none of the others
            log_weight[kept] += self.target.log_favour(works[kept])
            kept = kept[log_weight[kept] > least[rows[kept]]]
        return rows[kept], distance[kept], log_weight[kept]
