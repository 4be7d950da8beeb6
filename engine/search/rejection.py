"""Rejection: work i is the first of its own attempts that is accepted. It is the reference for every other method."""

from dataclasses import dataclass, replace
from threading import Event

import numpy as np

from stijl.engine.sampler import Narrowing
from stijl.engine.search.target import Attempts, Found, Target
from stijl.engine.tape import Tapes, fresh_tapes, uniform
from stijl.grammar.batch import Batch

COIN_SLOT = np.array([1 << 40], np.uint64)  # far past any that a sampler reads
SMALLEST_ROUND = 2048  # attempts; with fewer, Python's share of a round shows
LARGEST_BLOCK = 8192  # works
BLOCK_ATTEMPTS = 65_536


@dataclass(frozen=True)
class Rejection:
    rate: float  # as the pilot saw it; it sets the size of rounds, and changes no work
    narrowing: Narrowing | None = None
    top_weight: float = 1.0  # of those that narrowing leaves

    @property
    def name(self) -> str:
        return "narrowed rejection" if self.narrowing else "rejection"

    @property
    def block(self) -> int:
        return int(np.clip(2 ** np.floor(np.log2(self.rate * BLOCK_ATTEMPTS)), 1, LARGEST_BLOCK))

    def find(self, target: Target, seed: int, numbers: range, budget: int, stop: Event) -> Found:
        """Search until all are found, or `budget` attempts in a row have failed."""
        pending, parts = np.arange(numbers.start, numbers.stop), []
        tried = attempts = failed_in_a_row = 0
        while len(pending) and failed_in_a_row < budget and not stop.is_set():
            # A few stragglers each make several attempts at once.
            each = max(1, min(SMALLEST_ROUND // len(pending), max(int(1.5 / self.rate), tried)))
            tapes = fresh_tapes(seed, pending.repeat(each), np.tile(np.arange(tried, tried + each), len(pending)))
            accepted = self.accepted(target, tapes)
            accepted = accepted.where(np.diff(accepted.rows // each, prepend=-1) > 0)
            done, turns = np.divmod(accepted.rows, each)
            parts.append(replace(accepted.works, numbers=pending[done]))
            attempts += len(tapes.keys) - int((each - 1 - turns).sum())
            failed_in_a_row = 0 if len(done) else failed_in_a_row + len(tapes.keys)
            pending, tried = np.delete(pending, done), tried + each
        works = Batch.join(parts)
        return Found(works if len(parts) == 1 else works[np.argsort(works.numbers, kind="stable")], attempts)

    def accepted(self, target: Target, tapes: Tapes) -> Attempts:
        attempts = target.attempt(tapes, self.narrowing)
        if not (target.required or target.has_favourites or attempts.weights.min(initial=1) < self.top_weight):
            return attempts
        coins = uniform(tapes.keys, COIN_SLOT) * self.top_weight
        attempts = target.meeting_requirements(attempts.where(coins[attempts.rows] < attempts.weights))
        return attempts.where(coins[attempts.rows] < attempts.weights * np.exp(target.log_favour(attempts.works)))
