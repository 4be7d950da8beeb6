"""Checking works against the grammar, and against a sketch's pins and rules."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from stijl.api.files import Works
from stijl.api.rules import SketchLike, sketch_with, style_of
from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place
from stijl.grammar.geometry import Bools
from stijl.grammar.language.overrides import Constants
from stijl.grammar.measures import OneOrMore
from stijl.grammar.rules import Aggregate, Expression, Rule
from stijl.grammar.sketch import Sketch
from stijl.grammar.violations import Violation, violations

if TYPE_CHECKING:
    from stijl.engine.extraction.doubts import Doubt
    from stijl.engine.measures.evaluator import Evaluator


@dataclass(frozen=True)
class Pin:
    """A statement of a sketch, other than a rule, that a work can break."""

    text: str
    place: Place


@dataclass(frozen=True)
class FailedRule:
    work: int  # its row in the batch
    id: str
    rule: Rule | Pin
    measured: dict[str, Any]  # each measure in the rule, and its value; None where it has none
    message: str

    @property
    def code(self) -> str:
        return "failed-rule" if isinstance(self.rule, Rule) else "broken-pin"

    def __str__(self) -> str:
        return f"{self.rule.place._replace(column=0)}: {self.id}: {self.code}: {self.message}"


@dataclass(frozen=True)
class Report:
    """It is true when every work is legal and keeps every pin and rule."""

    ids: list[str]
    violations: list[Violation]
    failed_rules: list[FailedRule]
    rules: Sequence[Rule | Pin] = ()  # all that were checked
    unsure: Mapping[int, list["Doubt"]] = field(default_factory=dict)  # what to look at, by a work's row

    @property
    def verdicts(self) -> list[str]:
        """A work from a photograph is unsure while its legality turns on a doubt."""
        return ["unsure" if i in self.unsure else "legal" if ok else "illegal" for i, ok in enumerate(self.legal)]

    @property
    def passes(self) -> dict[Rule | Pin, int]:
        """How many works keep each pin and rule, whether or not they are legal."""
        failures = Counter(id(failure.rule) for failure in self.failed_rules)
        return {rule: len(self.ids) - failures[id(rule)] for rule in self.rules}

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


def check(
    works: Works, rules: SketchLike | None = None, require: OneOrMore = (), set: Constants | None = None
) -> Report:
    """Every violation of the grammar, and every failure of a pin or rule of the sketch `rules`, or of `require`."""
    batch, sketch = Batch.join(works), sketch_with(rules, require, set)
    ids, required = batch.ids, [rule for rule in sketch.rules if rule.factor is None]
    named, pins, failures = _broken_pins(batch, ids, sketch) if sketch.has_pins or sketch.places else (batch, [], [])
    failures += _failed_rules(_evaluator(named, sketch), ids, required) if required else ()
    return Report(ids, violations(batch), failures, [*pins, *required], _unsure(batch))


def _unsure(batch: Batch) -> dict[int, list["Doubt"]]:
    doubted = np.array([any(key.startswith("doubt-") for key in info.meta) for info in batch.infos], bool)
    if not doubted.any():
        return {}
    from stijl.engine.extraction.doubts import open_doubts, verdict

    rows = [row for row in np.flatnonzero(doubted[batch.info_rows]).tolist() if verdict(batch[row]) == "unsure"]
    return {row: [doubt for doubt in open_doubts(batch[row]) if doubt.decisive] for row in rows}


def _evaluator(batch: Batch, sketch: Sketch) -> "Evaluator":
    from stijl.engine.measures.evaluator import Evaluator

    return Evaluator(batch, lambda works: style_of(sketch).scorer(works))


def _broken_pins(batch: Batch, ids: list[str], sketch: Sketch) -> tuple[Batch, list[Pin], list[FailedRule]]:
    """The works with the sketch's names for grid points, the sketch's pins, and one failure for each that is broken."""
    from stijl.engine.conformance.verdicts import in_words, judge_pins
    from stijl.grammar.language.formatting import statement_at

    verdicts = judge_pins(batch, sketch, lambda works, rule: _evaluator(works, sketch).value(rule.condition))
    pins = {place: Pin(statement_at(place), place) for place in sorted({each.place for each in verdicts.demands})}
    failures: dict[tuple[int, Place], FailedRule] = {}
    for work, number in np.argwhere(verdicts.broken).tolist():
        demand = verdicts.demands[number]
        pin, fault = pins[demand.place], in_words(demand, sketch, batch.geometry.canvas[work], verdicts.positions[work])
        failures.setdefault((work, pin.place), FailedRule(work, ids[work], pin, {}, f"{pin.text}, but {fault}"))
    return verdicts.works, list(pins.values()), [failures[key] for key in sorted(failures)]


def _failed_rules(evaluator: "Evaluator", ids: list[str], rules: list[Rule]) -> Iterator[FailedRule]:
    from stijl.grammar.phrases import measures_in, phrase

    for rule in rules:
        if not len(failing := np.flatnonzero(~evaluator.value(rule.condition))):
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
