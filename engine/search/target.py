"""The distribution that a run draws from: style × require × prefer × min(1, filter ratio / ceiling)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.sampler import Narrowing, Sampler
from stijl.engine.search.conditions import Condition, Scales
from stijl.engine.search.watch import Watch
from stijl.engine.tape import Tapes
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints
from stijl.grammar.info import Info

Measurement = Callable[[Batch], Floats]


class Attempts(NamedTuple):
    """The attempts that are still in the running: their works, their rows among the tapes, and their weights."""

    works: Batch
    rows: Ints
    weights: Floats

    def where(self, kept: Bools) -> "Attempts":
        return self if kept.all() else Attempts(self.works[kept], self.rows[kept], self.weights[kept])


@dataclass(frozen=True)
class Target:
    sampler: Sampler
    info: Info  # shared by all the works
    required: Sequence[Condition] = ()
    preferred: Sequence[tuple[Condition, float]] = ()
    score: Measurement | None = None  # for rules that name it
    log_ratio: Measurement | None = None  # the filter's, if it is on
    log_ceiling: float = 0.0
    watch: Watch = field(default_factory=Watch)

    def attempt(self, tapes: Tapes, narrowing: Narrowing | None) -> Attempts:
        """The legal works that the tapes give, each with the weight that narrowing left it."""
        geometry, weights, named = self.sampler.sample(tapes, narrowing)
        rows = np.arange(len(weights))
        works = Batch(geometry, (self.info,), np.zeros_like(rows), rows, named)
        return Attempts(works, rows, weights).where(weights > 0)

    def meeting_requirements(self, attempts: Attempts) -> Attempts:
        """Each rule sees only what is left, once that is few enough to be worth measuring again."""
        evaluator, met = Evaluator(attempts.works, self.score), np.ones(len(attempts.rows), np.bool_)
        for condition in self.required:
            if not met.any():
                break
            if met.mean() < 0.1:
                attempts = attempts.where(met)
                evaluator, met = Evaluator(attempts.works, self.score), met[met]
            met &= condition.met(attempts.works, evaluator)
        return attempts.where(met)

    def distances(self, works: Batch, scales: Scales) -> Floats:
        """[requirement, work]: how far each work is from meeting each."""
        if not len(works):
            return np.zeros((len(self.required), 0))
        evaluator = Evaluator(works, self.score)
        distances = [condition.distance(works, evaluator, scales) for condition in self.required]
        return np.array(distances).reshape(len(self.required), len(works))

    def distance(self, works: Batch, scales: Scales) -> Floats:
        """How far each work is from meeting all the requirements. The watch hears of the nearest."""
        distances = self.distances(works, scales)
        total: Floats = distances.sum(axis=0)
        if len(works):
            nearest = distances[:, total.argmin()]
            self.watch.note(nearest.sum(), [condition.label for condition in compress(self.required, nearest)])
        return total

    def log_favour(self, works: Batch) -> Floats:
        """The log of what the preferences and the filter multiply each work's probability by; at most 0."""
        favour = np.zeros(len(works))
        if not len(works):
            return favour
        evaluator = Evaluator(works, self.score)
        for condition, factor in self.preferred:
            favour += np.where(condition.met(works, evaluator), math.log(factor), 0.0) - max(math.log(factor), 0.0)
        if self.log_ratio:
            favour += np.minimum(self.log_ratio(works) - self.log_ceiling, 0.0)
        return favour

    @property
    def has_favourites(self) -> bool:
        return bool(self.preferred or self.log_ratio)
