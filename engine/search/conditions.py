"""What a work must or should meet, and how far it is from that, which lets a search climb towards rare works."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from stijl.engine.measures.evaluator import Evaluator
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats
from stijl.grammar.rules import Expression, Operation, Rule, Word

COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
LEAST_MISS, MOST_MISS = 0.05, 50.0  # in spreads; a work that just fails, or fails wildly, counts as this far

Spreads = dict[Expression, float]  # for each comparison, how much the difference of its sides usually varies


class Condition(Protocol):
    @property
    def label(self) -> str: ...

    def met(self, works: Batch, evaluator: Evaluator) -> Bools: ...

    def distance(self, works: Batch, evaluator: Evaluator, spreads: Spreads) -> Floats:
        """0 where the condition is met. A comparison that is new to `spreads` enters it, as it is in these works."""


@dataclass(frozen=True)
class RuleCondition:
    rule: Rule

    @property
    def label(self) -> str:
        return f"{self.rule.place._replace(column=0)}: {self.rule.text}"

    def met(self, works: Batch, evaluator: Evaluator) -> Bools:
        return np.asarray(evaluator.value(self.rule.condition), np.bool_)

    def distance(self, works: Batch, evaluator: Evaluator, spreads: Spreads) -> Floats:
        return _distance(self.rule.condition, True, evaluator, spreads)


@dataclass(frozen=True)
class MarginCondition:
    """Met where a function of the works, such as a classifier's lead for one class, is at least 0."""

    label: str
    margin: Callable[[Batch], Floats]

    def met(self, works: Batch, evaluator: Evaluator) -> Bools:
        return self.margin(works) >= 0

    def distance(self, works: Batch, evaluator: Evaluator, spreads: Spreads) -> Floats:
        margin = self.margin(works)
        return np.where(margin >= 0, 0.0, LEAST_MISS - margin)


def _distance(condition: Expression, wanted: bool, evaluator: Evaluator, spreads: Spreads) -> Floats:
    match condition:
        case Operation("not", (operand,)):
            return _distance(operand, not wanted, evaluator, spreads)
        case Operation("and" | "or" as operator, operands):
            parts = np.array([_distance(operand, wanted, evaluator, spreads) for operand in operands])
            return np.asarray(parts.sum(axis=0) if (operator == "and") == wanted else parts.min(axis=0))
        case Operation(operator, (left, right)) if operator in COMPARISONS and Word not in (type(left), type(right)):
            difference = np.asarray(evaluator.value(left), float) - evaluator.value(right)
            if condition not in spreads:
                spreads[condition] = _spread(difference)
            miss = np.nan_to_num(np.abs(difference) / spreads[condition], nan=1.0).clip(LEAST_MISS, MOST_MISS)
        case _:
            miss = np.float64(1.0)
    return np.where(evaluator.value(condition) == wanted, 0.0, miss)


def _spread(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return (float(np.abs(known - np.median(known)).mean()) if len(known) else 0.0) or 1.0
