"""Checking works against the grammar, and against a sketch's rules."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from stijl.api.files import Works
from stijl.api.rules import SketchLike, sketch_with, style_of
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools
from stijl.grammar.rules import Aggregate, Expression, Rule
from stijl.grammar.sketch import Sketch
from stijl.grammar.violations import Violation, violations

if TYPE_CHECKING:
    from stijl.engine.measures.evaluator import Evaluator


@dataclass(frozen=True)
class FailedRule:
    work: int  # its row in the batch
    id: str
    rule: Rule
    measured: dict[str, Any]  # each measure in the rule, and its value; None where it has none
    message: str
    code = "failed-rule"

    def __str__(self) -> str:
        return f"{self.rule.place._replace(column=0)}: {self.id}: {self.code}: {self.message}"


@dataclass(frozen=True)
class Report:
    """It is true when every work is legal and meets every rule."""

    ids: list[str]
    violations: list[Violation]
    failed_rules: list[FailedRule]

    @property
    def legal(self) -> Bools:
        return self._free_of(self.violations)

    @property
    def passed(self) -> Bools:
        return self._free_of(self.problems)

    @property
    def problems(self) -> list[Violation | FailedRule]:
        problems: list[Violation | FailedRule] = [*self.violations, *self.failed_rules]
        return sorted(problems, key=lambda problem: problem.work)

    def __bool__(self) -> bool:
        return not (self.violations or self.failed_rules)

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.problems), f"{self.passed.sum():,} of {len(self.ids):,} pass"])

    def _free_of(self, problems: Sequence[Violation | FailedRule]) -> Bools:
        free = np.ones(len(self.ids), np.bool_)
        free[[problem.work for problem in problems]] = False
        return free


def check(works: Works, rules: SketchLike | None = None, require: str | Sequence[str] = ()) -> Report:
    """Every violation of the grammar, and every failure of a `require` in the sketch `rules` or in `require`."""
    batch, sketch = Batch.join(works), sketch_with(rules, require)
    return Report(batch.ids, violations(batch), list(_failed_rules(batch, sketch)) if sketch.rules else [])


def _failed_rules(batch: Batch, sketch: Sketch) -> Iterator[FailedRule]:
    from stijl.engine.measures.evaluator import Evaluator
    from stijl.grammar.phrases import measures_in, phrase

    evaluator, ids = Evaluator(batch, lambda works: style_of(sketch).scorer(works)), batch.ids
    for rule in sketch.rules:
        if rule.factor is not None or not len(failing := np.flatnonzero(~evaluator.value(rule.condition))):
            continue
        measures = {phrase(measure): measure for measure in measures_in(rule.condition)}
        columns = {name: _values(evaluator, measure) for name, measure in measures.items()}
        for work in failing.tolist():
            measured = {name: column[work] for name, column in columns.items()}
            facts = ", ".join(f"{name} {_in_words(measures[name], value)}" for name, value in measured.items())
            yield FailedRule(work, ids[work], rule, measured, f"{rule.text}, but {facts or 'that is never so'}")


def _values(evaluator: "Evaluator", measure: Expression) -> list[Any]:
    column = evaluator.column(measure).tolist()
    return [None if isinstance(value, float) and not math.isfinite(value) else value for value in column]


def _in_words(measure: Expression, value: Any) -> str:
    if value is None:
        return "has no value"
    if isinstance(measure, Aggregate) and measure.is_share:
        return f"is {100 * value:.4g}%"
    return f"is {value:.6g}" if isinstance(value, float) else f"is {value}"
