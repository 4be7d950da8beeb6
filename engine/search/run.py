"""A run: an endless, numbered series of works, any range of which can be made anywhere."""

import itertools
import json
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from stijl.engine.relaxation.conflicts import Relaxation
from stijl.engine.sampler import Sampler
from stijl.engine.search.conditions import Condition, MarginCondition, RuleCondition
from stijl.engine.search.plan import Plan, pass_rates, plan
from stijl.engine.search.rejection import Rejection
from stijl.engine.search.target import Target
from stijl.engine.search.watch import Effort
from stijl.engine.style import Style
from stijl.grammar.batch import Batch
from stijl.grammar.errors import BudgetError
from stijl.grammar.geometry import Floats
from stijl.grammar.info import Info
from stijl.grammar.kernel import in_threads
from stijl.grammar.sketch import Sketch

BUDGET = 2_000_000  # attempts in a row that may fail
NUMBERS = 1 << 62  # a run's works are numbered below this


@dataclass
class Tally:
    attempts: int = 0
    works: int = 0


@dataclass(frozen=True)
class Run:
    """It can be pickled, and used from several threads. `record` holds all that decides its works."""

    sketch: Sketch
    style: Style
    seed: int
    record: dict[str, Any]
    filtered: bool = False
    reference: bool = False
    conditions: Sequence[MarginCondition] = ()
    budget: int = BUDGET
    _planning: threading.Lock = field(default_factory=threading.Lock, init=False, compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Run, tuple(getattr(self, name) for name in self.__match_args__)

    @property
    def method(self) -> str:
        return "restoration" if self.sketch.unknowns else self.plan.method.name

    @property
    def block(self) -> int:
        """Ranges are cheapest to make when they start and stop at multiples of this."""
        return self.plan.method.block

    @property
    def plan(self) -> Plan:
        with self._planning:
            return self._plan

    def batches(
        self,
        start: int,
        stop: int,
        jobs: int | None = None,
        tally: Tally | None = None,
        halt: threading.Event | None = None,
    ) -> Iterator[Batch]:
        """The works numbered from `start` up to `stop`. If the budget runs out, `BudgetError` follows the last.

        Setting `halt` ends the search after the current round. It is also set once the works are no longer read.
        """
        (target, method), halt, tally = self.plan, halt or threading.Event(), tally or Tally()
        spans = itertools.takewhile(lambda span: max(span[0], start) < stop, itertools.pairwise(method.cuts(start)))
        blocks = (range(max(first, start), min(last, stop)) for first, last in spans)

        def find(numbers: range) -> tuple[Batch, int, int]:
            effort = Effort(self.budget, halt, target.watch)
            return method.find(target, self.seed, numbers, effort), effort.attempts, len(numbers)

        is_one_block = stop <= next(itertools.islice(method.cuts(start), 1, None))
        for works, attempts, wanted in in_threads(find, blocks, 1 if is_one_block else jobs, on_leaving=halt.set):
            tally.attempts += attempts
            tally.works += len(works)
            if len(works):
                yield works
            if halt.is_set():
                return
            if len(works) < wanted:
                raise self._out_of_budget(tally.works, stop - start)

    @cached_property
    def _plan(self) -> Plan:
        target = self._target()
        if self.sketch.unknowns:
            return plan(target, None, reference=True)
        if not (
            self.sketch.only or target.required or target.preferred or self.sketch.has_pins or self.sketch.line_width
        ):
            return Plan(target, Rejection(0.5 if self.filtered else 1.0))
        return plan(target, None if self.sketch.only else Relaxation(self.sketch).narrowing(), self.reference)

    def _target(self) -> Target:
        rules = [(RuleCondition(rule), rule.factor) for rule in self.sketch.rules]
        required: list[Condition] = [condition for condition, factor in rules if factor is None]
        preferred = [(condition, factor) for condition, factor in rules if factor is not None]
        required += self.conditions
        target = Target(self._sampler(required), self._info(), required, preferred, self._score)
        if self.filtered:
            return replace(target, log_ratio=self.style.filter.log_ratio, log_ceiling=self.style.filter.log_ceiling)
        return target

    def _score(self, works: Batch) -> Floats:
        """A rule on the score of works that have none could only use up the budget."""
        self.style.require_makeable(works)
        return self.style.scorer(works)

    def _sampler(self, required: Sequence[Condition]) -> Sampler:
        if self.sketch.unknowns:
            from stijl.engine.restoring.restorer import Restorer

            return Restorer(self.sketch, self.style, self._info(), required)
        if self.sketch.only:
            from stijl.engine.closed.sampler import ClosedSampler

            return ClosedSampler(self.sketch)
        return self.style.sampler(self.sketch)

    def _info(self) -> Info:
        given = self.sketch.info
        record = {key: value if isinstance(value, str) else json.dumps(value) for key, value in self.record.items()}
        has_size = any(self.sketch.canvas) or self.sketch.only
        return replace(
            given,
            id=f"{given.id or 'faux'}-{self.seed}",
            unit=given.unit or ("" if has_size else self.style.parameters.get("unit", "")),
            palette={**self.style.parameters.get("palette", {}), **given.palette},
            meta={**given.meta, **record},
            names={},
            source=None,
        )

    def _out_of_budget(self, found: int, wanted: int) -> BudgetError:
        rates = [(label, rate) for label, rate in pass_rates(self.plan.target) if rate < 1][:3]
        lines = [f"  {percentage(rate) if rate else 'never':>8}  {label}" for label, rate in rates]
        cause = [
            f"ran out of budget after {self.budget:,} more attempts.",
            "That does not prove the sketch impossible. The style's own works pass these least often:",
            *lines,
            *(f"The nearest attempt did not meet {label}" for label in self.plan.target.watch.unmet),
        ]
        return BudgetError(found, wanted, "\n".join(cause), "loosen one of them, or raise --budget")


def percentage(share: float) -> str:
    """Two digits, with no exponent. What is not quite all is never shown as 100%."""
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{np.format_float_positional(100 * share, 2, fractional=False, trim='-')}%"
