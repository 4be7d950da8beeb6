"""Annealed importance sampling over tapes, for rules that rejection meets too rarely.

A population of Markov chains starts from the style's own attempts, and the rules are tightened on it by degrees.
Between stages the chains are thinned by weight, so that effort goes to those that may arrive. No chain is ever
copied, as resampling would copy it, so no two works are relatives. Those that end near the rules are slid the rest
of the way.
"""

from dataclasses import dataclass, replace
from threading import Event
from typing import NamedTuple

import numpy as np

from stijl.engine.sampler import ANY_COUNTS, Narrowing
from stijl.engine.search.conditions import Scales
from stijl.engine.search.moves import moved, moves_for
from stijl.engine.search.sliding import slid
from stijl.engine.search.target import Found, Target
from stijl.engine.tape import Keys, Tapes, fresh_tapes, written_out
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Ints

BLOCK = 128  # works whose chains run side by side
FIRST_ATTEMPTS = 24_576
FIRST_TIGHTNESS = 3.0  # what a work's log density loses for each unit of its distance from the rules
HOPE = 0.02  # the progress expected of a kind of move that has not been tried lately
MEMORY = 0.98  # of how well each kind of move has done, from one move to the next


class Stage(NamedTuple):
    chains: int
    moves: int
    tightness: float  # at its end


STAGES = (Stage(1024, 20, 8), Stage(512, 40, 15), Stage(448, 60, 30))


class Members(NamedTuple):
    """Where each chain stands."""

    slots: Floats
    keys: Keys
    log_weight: Floats  # from narrowing; minus infinity where the attempt failed
    distance: Floats
    log_favour: Floats

    def at(self, rows: Ints) -> "Members":
        return Members._make(column[rows] for column in self)

    @property
    def tapes(self) -> Tapes:
        return Tapes(self.keys, self.slots)


@dataclass(frozen=True)
class Annealing:
    narrowing: Narrowing | None
    scales: Scales
    name = "annealing"
    block = BLOCK

    def find(self, target: Target, seed: int, numbers: range, budget: int, stop: Event) -> Found:
        """The wanted numbers lie in one block. New populations follow until it is full, while the budget lasts."""
        first = numbers.start - numbers.start % BLOCK
        random, parts = np.random.default_rng([seed, first]), []
        found = attempts = failed_in_a_row = 0
        share = 1.0
        while first + found < numbers.stop and failed_in_a_row < budget and not stop.is_set():
            population = _Population(self, target, random, share)
            parts.append(works := population.run(BLOCK - found, stop))
            found, attempts = found + len(works), attempts + population.attempts
            failed_in_a_row = 0 if len(works) else failed_in_a_row + population.attempts
            share = min(1.0, max(0.125, 1.3 * share * (BLOCK - found) / max(len(works), 1)))
        works = replace(Batch.join(parts), numbers=first + np.arange(found))
        wanted = works[numbers.start - first : numbers.stop - first]
        return Found(wanted, attempts * len(numbers) // max(found, len(numbers)))


class _Population:
    """Chains on their way from the style to the target; `share` times as many as the stages call for."""

    def __init__(self, method: Annealing, target: Target, random: np.random.Generator, share: float) -> None:
        self.target, self.random, self.share = target, random, share
        self.narrowing = method.narrowing or ANY_COUNTS  # a work that was started afresh would not follow its slots
        self.scales = dict(method.scales)  # its own, since it adds any that the pilot could not set
        self.moves = moves_for(target.sampler.stages)
        self.gains, self.tries = np.full(len(self.moves), HOPE), np.ones(len(self.moves))
        self.attempts = 0

    def run(self, wanted: int, stop: Event) -> Batch:
        members, log_weights = self.first_members()
        tightness = FIRST_TIGHTNESS
        for stage in STAGES:
            if not len(log_weights) or np.count_nonzero(members.distance == 0) >= 1.25 * wanted:
                break
            kept, log_weights = self.thinned(log_weights, round(self.share * stage.chains))
            members = members.at(kept)
            for tighter in np.geomspace(tightness, stage.tightness, stage.moves + 1)[1:]:
                if stop.is_set():
                    return Batch.join([])
                log_weights -= (tighter - tightness) * members.distance
                self.move(members, tightness := tighter)
        works = self.target.attempt(members.tapes, self.narrowing).works
        if np.count_nonzero(members.distance == 0) >= wanted or not self.target.may_slide:
            log_weights[members.distance > 0] = -np.inf
        elif len(works):
            works, log_odds = slid(works, self.target, self.scales, self.random, stop)
            log_weights += log_odds
        return works[self.random.permutation(self.thinned(log_weights, wanted)[0])]

    def first_members(self) -> tuple[Members, Floats]:
        tapes = fresh_tapes(int(self.random.integers(1 << 63)), np.arange(round(self.share * FIRST_ATTEMPTS)))
        attempts, works, rows = self.measured(tapes)
        log_weights = attempts.log_weight - FIRST_TIGHTNESS * attempts.distance
        kept, log_weights = self.thinned(log_weights, round(self.share * STAGES[0].chains))
        members = attempts.at(kept)._replace(log_favour=self.target.log_favour(works[rows.searchsorted(kept)]))
        slots = written_out(members.tapes, int(self.moves["stop"].max())).written
        return members._replace(slots=slots), log_weights + members.log_favour

    def thinned(self, log_weights: Floats, count: int) -> tuple[Ints, Floats]:
        """At most so many rows, by priority sampling, and weights that make up for the rest."""
        priorities = log_weights + self.random.exponential(size=len(log_weights))
        ranked = np.argsort(-priorities, kind="stable")[: np.count_nonzero(np.isfinite(priorities))]
        threshold = priorities[ranked[count]] if len(ranked) > count else -np.inf
        return ranked[:count], np.maximum(log_weights[ranked[:count]], threshold)

    def measured(self, tapes: Tapes) -> tuple[Members, Batch, Ints]:
        """Members, their favour not yet known; and the works of those that did not fail, with their rows."""
        self.attempts += len(tapes.keys)
        works, rows, weights = self.target.attempt(tapes, self.narrowing)
        log_weight, distance, log_favour = np.full(len(tapes.keys), -np.inf), *np.zeros((2, len(tapes.keys)))
        if len(rows):
            log_weight[rows] = np.log(weights)
            distance[rows] = self.target.distances(works, self.scales).sum(axis=0)
        return Members(tapes.written, tapes.keys, log_weight, distance, log_favour), works, rows

    def move(self, members: Members, tightness: float) -> None:
        """A Metropolis move for each member, of a kind chosen by how far each has lately got."""
        count, promise = len(members.keys), self.gains / self.tries
        kinds = self.random.choice(len(promise), count, p=promise / promise.sum())
        keys = self.random.integers(1 << 64, size=count, dtype=np.uint64)
        proposed, works, rows = self.measured(Tapes(members.keys, moved(members.slots, self.moves, kinds, keys)))

        nearer = tightness * (members.distance - proposed.distance)
        room = np.full(count, -np.inf)
        room[rows] = (proposed.log_weight[rows] - members.log_weight[rows]) + nearer[rows]
        room += self.random.exponential(size=count) - members.log_favour
        if self.target.has_favourites:  # favour is at most 0, so only a proposal with room to spare needs it measured
            hopeful = room[rows] > 0
            proposed.log_favour[rows[hopeful]] = self.target.log_favour(works[hopeful])
        taken = room + proposed.log_favour > 0

        self.tries = MEMORY * self.tries + np.bincount(kinds, minlength=len(promise)) + (1 - MEMORY)
        progress = taken * (1 - proposed.distance / (members.distance + 1e-12)).clip(0) * (members.distance > 0)
        self.gains = MEMORY * self.gains + np.bincount(kinds, progress, len(promise)) + (1 - MEMORY) * HOPE
        for column, new in zip(members, proposed, strict=True):
            column[taken] = new[taken]
