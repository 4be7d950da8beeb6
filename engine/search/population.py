"""Sequential Monte Carlo over tapes, for rules that rejection would meet too rarely.

A population starts as the style's own works. The rules are then tightened by degrees: each step favours the
works nearer to meeting them, resamples, and lets Markov-chain moves part the copies again. The preferences and the
filter are brought in last, in the same way. (Del Moral, Doucet and Jasra, 2006.)
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event
from typing import NamedTuple

import numpy as np

from stijl.engine.sampler import Narrowing
from stijl.engine.search.conditions import Spreads
from stijl.engine.search.moves import moved, moves_for
from stijl.engine.search.target import Found, Target
from stijl.engine.tape import Keys, Tapes, fresh_tapes, written_out
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Ints

BLOCK = 256  # works from one population
SIZE = 1024  # tapes in a population
FIRST_ATTEMPTS = 16 * SIZE
KEPT = 0.4  # the effective share of the population that one tightening keeps
MOVES_PER_STEP, LAST_MOVES = 16, 96
STUCK = 1e4  # a tightness at which the nearest miss counts for nothing


class Members(NamedTuple):
    slots: Floats
    keys: Keys
    log_weight: Floats  # from narrowing; minus infinity where the attempt failed
    distance: Floats
    log_favour: Floats

    def at(self, rows: Ints) -> "Members":
        return Members(*(column[rows] for column in self))


@dataclass(frozen=True)
class Population:
    narrowing: Narrowing | None
    spreads: Spreads
    name = "sequential Monte Carlo"
    block = BLOCK

    def find(self, target: Target, seed: int, numbers: range, budget: int, stop: Event) -> Found:
        """The wanted numbers lie in one block. A population that gets stuck starts again, while the budget lasts."""
        block, attempts, restarts = numbers.start // BLOCK, 0, 0
        while attempts < budget and not stop.is_set():
            evolution = _Evolution(self, target, np.random.default_rng([seed, block, restarts]), stop)
            tapes = evolution.run()
            attempts, restarts = attempts + evolution.attempts, restarts + 1
            if tapes and not stop.is_set():
                works = replace(target.attempt(tapes, self.narrowing).works, numbers=np.arange(BLOCK) + block * BLOCK)
                wanted = works[numbers.start - block * BLOCK : numbers.stop - block * BLOCK]
                return Found(wanted, attempts * len(wanted) // BLOCK)
        return Found(Batch.join([]), attempts)


class _Evolution:
    """One population's way from the style to the target."""

    def __init__(self, method: Population, target: Target, random: np.random.Generator, stop: Event) -> None:
        self.method, self.target, self.random, self.stop = method, target, random, stop
        self.moves = moves_for(target.sampler.stages)
        self.gains, self.tries = np.ones(len(self.moves)), np.ones(len(self.moves))
        self.tightness = self.favouring = 0.0
        self.attempts = 0

    def run(self) -> Tapes | None:
        if (members := self.first_members()) is None:
            return None
        while self.tightness < math.inf:
            if self.tightness > STUCK and members.distance.min() > 0:
                return None
            members = self.wandered(self.tightened(members), MOVES_PER_STEP)
        while self.favouring < 1 and self.target.has_favourites:
            members = self.wandered(self.favoured(members), MOVES_PER_STEP)
        # Resampling leaves relatives side by side, so an even stride takes as few of them as it can.
        members = self.wandered(members.at(np.arange(BLOCK) * (SIZE // BLOCK)), LAST_MOVES)
        members = members.at(self.random.permutation(BLOCK))
        return Tapes(members.keys, members.slots)

    def first_members(self) -> Members | None:
        tapes = fresh_tapes(int(self.random.integers(1 << 63)), np.arange(FIRST_ATTEMPTS))
        members = self.measured(tapes)
        if not np.isfinite(members.log_weight).any():
            return None
        members = self.tightened(members, members.log_weight, KEPT * SIZE)
        tapes = written_out(Tapes(members.keys, members.slots), int(self.moves["stop"].max()))
        return members._replace(slots=tapes.written)

    def measured(self, tapes: Tapes) -> Members:
        self.attempts += len(tapes.keys)
        works, rows, weights = self.target.attempt(tapes, self.method.narrowing)
        log_weight, distance, log_favour = np.full(len(tapes.keys), -np.inf), *np.zeros((2, len(tapes.keys)))
        if len(rows):
            log_weight[rows] = np.log(weights)
            distance[rows] = self.target.distances(works, self.method.spreads).sum(axis=0)
        if self.favouring:
            met = distance[rows] == 0
            log_favour[rows[met]] = self.target.log_favour(works[met])
        return Members(tapes.written, tapes.keys, log_weight, distance, log_favour)

    def log_density(self, members: Members) -> Floats:
        return members.log_weight - _penalty(members.distance, self.tightness) + self.favouring * members.log_favour

    def tightened(self, members: Members, log_weight: Floats | float = 0.0, kept: float = KEPT * SIZE) -> Members:
        step = _longest_step(lambda step: log_weight - _penalty(members.distance, step), math.inf, kept)
        self.tightness += step
        return self.resampled(members, log_weight - _penalty(members.distance, step))

    def favoured(self, members: Members) -> Members:
        if not self.favouring:
            works = self.target.attempt(Tapes(members.keys, members.slots), self.method.narrowing).works
            members = members._replace(log_favour=self.target.log_favour(works))
        step = _longest_step(lambda step: step * members.log_favour, 1 - self.favouring, KEPT * SIZE)
        self.favouring = 1.0 if step == 1 - self.favouring else self.favouring + step
        return self.resampled(members, step * members.log_favour)

    def resampled(self, members: Members, log_weights: Floats) -> Members:
        """Systematic resampling."""
        totals = np.exp(log_weights - log_weights.max()).cumsum()
        return members.at(totals.searchsorted((np.arange(SIZE) + self.random.random()) / SIZE * totals[-1], "right"))

    def wandered(self, members: Members, moves: int) -> Members:
        """Metropolis moves, chosen by how much each kind has changed the population so far."""
        size = len(members.keys)
        for _ in range(moves):
            if self.stop.is_set():
                break
            promise = self.gains / self.tries
            chosen = self.random.choice(len(promise), size, p=promise / promise.sum())
            keys = self.random.integers(1 << 64, size=size, dtype=np.uint64)
            proposed = self.measured(Tapes(members.keys, moved(members.slots, self.moves, chosen, keys)))
            taken = -self.random.exponential(size=size) < self.log_density(proposed) - self.log_density(members)
            change = np.sqrt(self.moves["share"] * self.moves["reach"])[chosen]
            self.tries += np.bincount(chosen, minlength=len(promise))
            self.gains += np.bincount(chosen, taken * change, len(promise))
            for column, new in zip(members, proposed, strict=True):
                column[taken] = new[taken]
        return members


def _penalty(distance: Floats, tightness: float) -> Floats:
    return np.multiply(distance, tightness, out=np.zeros(len(distance)), where=distance > 0)


def _effective_size(log_weights: Floats) -> float:
    if not np.isfinite(top := log_weights.max()):
        return 0.0
    weights = np.exp(log_weights - top)
    return float(weights.sum() ** 2 / (weights**2).sum())


def _longest_step(log_weights_after: Callable[[float], Floats], whole: float, kept: float) -> float:
    """The longest step, up to `whole`, whose weights leave an effective size of `kept`."""
    if _effective_size(log_weights_after(whole)) >= kept:
        return whole
    low, high = 1e-3 * min(whole, 1.0), min(whole, 2 * STUCK)
    for _ in range(16):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if _effective_size(log_weights_after(middle)) >= kept else (low, middle)
    return low
