"""Rejection: work i is the first of its own attempts that is accepted. It is the reference for every other method."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from stijl.engine.sampler import Narrowing
from stijl.engine.search.target import Attempts, Target
from stijl.engine.search.watch import Effort, Stopped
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

    def cuts(self, start: int) -> Iterator[int]:
        """Where blocks begin, from the one that holds this number."""
        return itertools.count(start - start % self.block, self.block)

    def find(self, target: Target, seed: int, numbers: range, effort: Effort) -> Batch:
        """Search until all are found, or the effort is spent."""
        pending, parts, tried = np.arange(numbers.start, numbers.stop), [], 0
        with contextlib.suppress(Stopped):
            while len(pending):
                # A few stragglers each make several attempts at once: seldom more than they need, and then ever more.
                each = max(1, min(SMALLEST_ROUND // len(pending), max(int(0.5 / self.rate), tried // 2)))
                effort.spend(each * len(pending))
                tapes = fresh_tapes(seed, pending.repeat(each), np.tile(np.arange(tried, tried + each), len(pending)))
                accepted = self.accepted(target, tapes)
                accepted = accepted.where(np.diff(accepted.rows // each, prepend=-1) > 0)
                done, turns = np.divmod(accepted.rows, each)
                parts.append(replace(accepted.works, numbers=pending[done]))
                if len(done):
                    effort.succeed(needless=int((each - 1 - turns).sum()))
                pending, tried = np.delete(pending, done), tried + each
        works = Batch.join(parts)
        return works if len(parts) == 1 else works[np.argsort(works.numbers, kind="stable")]

    def accepted(self, target: Target, tapes: Tapes) -> Attempts:
        attempts = target.attempt(tapes, self.narrowing)
        if not (target.required or target.has_favourites or attempts.weights.min(initial=1) < self.top_weight):
            return attempts
        coins = uniform(tapes.keys, COIN_SLOT) * self.top_weight
        attempts = target.meeting_requirements(attempts.where(coins[attempts.rows] < attempts.weights))
        return attempts.where(coins[attempts.rows] < attempts.weights * np.exp(target.log_favour(attempts.works)))
