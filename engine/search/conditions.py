"""What a work must or should meet, and how far it is from that, which lets a search climb towards rare works."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Protocol, TypeGuard

import numpy as np

from stijl.engine.measures.evaluator import Evaluator
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats
from stijl.grammar.phrases import measures_in
from stijl.grammar.rules import Expression, Operation, Rule, Word

COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
LEAST_MISS = 0.1  # the distance of a work that only just fails
NO_VALUE = 4.0  # and of one where the measure has no value

# For each bound on a measure, the unit of its misses: loosened by so much, it would pass twice as many works.
Scales = dict[Hashable, float]


class Condition(Protocol):
    @property
    def label(self) -> str: ...

    def met(self, works: Batch, evaluator: Evaluator) -> Bools: ...

    def distance(self, works: Batch, evaluator: Evaluator, scales: Scales) -> Floats:
        """0 where the condition is met. A bound that is new to `scales` is given its scale in these works."""


@dataclass(frozen=True)
class RuleCondition:
    rule: Rule

    @property
    def label(self) -> str:
        return f"{self.rule.place._replace(column=0)}: {self.rule.text}"

    def met(self, works: Batch, evaluator: Evaluator) -> Bools:
        return np.asarray(evaluator.value(self.rule.condition), np.bool_)

    def distance(self, works: Batch, evaluator: Evaluator, scales: Scales) -> Floats:
        return _distance(self.rule.condition, True, evaluator, scales)


@dataclass(frozen=True)
class MarginCondition:
    """Met where a function of the works, such as a classifier's lead for one class, is at least 0."""

    label: str
    margin: Callable[[Batch], Floats]

    def met(self, works: Batch, evaluator: Evaluator) -> Bools:
        return self.margin(works) >= 0

    def distance(self, works: Batch, evaluator: Evaluator, scales: Scales) -> Floats:
        margin = self.margin(works)
        return _in_rarity(-margin.clip(max=0), margin >= 0, scales, self.label)


def _distance(condition: Expression, wanted: bool, evaluator: Evaluator, scales: Scales) -> Floats:
    match condition:
        case Operation("not", (operand,)):
            return _distance(operand, not wanted, evaluator, scales)
        case Operation("and" | "or" as operator, operands) if (operator == "or") == wanted:
            return np.asarray(np.min([_distance(operand, wanted, evaluator, scales) for operand in operands], axis=0))
        case Operation("and" | "or", operands):
            # Bounds on one measure are taken together, since a narrow band is rare though neither of its sides is.
            bands: dict[Hashable, list[Expression]] = {}
            for operand in operands:
                subject = frozenset(measures_in(operand)) if _is_comparison(operand) else operand
                bands.setdefault(subject, []).append(operand)
            return np.asarray(sum(_band_distance(tuple(band), wanted, evaluator, scales) for band in bands.values()))
    if _is_comparison(condition):
        return _band_distance((condition,), wanted, evaluator, scales)
    return np.where(evaluator.value(condition) == wanted, 0.0, 1.0)


def _is_comparison(condition: Expression) -> TypeGuard[Operation]:
    return (
        isinstance(condition, Operation)
        and condition.operator in COMPARISONS
        and Word not in map(type, condition.operands)
    )


def _band_distance(band: tuple[Expression, ...], wanted: bool, evaluator: Evaluator, scales: Scales) -> Floats:
    if not _is_comparison(band[0]):
        return _distance(band[0], wanted, evaluator, scales)
    misses, met = np.zeros(len(evaluator.batch)), np.ones(len(evaluator.batch), np.bool_)
    for comparison in filter(_is_comparison, band):
        left, right = map(evaluator.value, comparison.operands)
        holds = evaluator.value(comparison) == wanted
        misses += np.where(holds, 0.0, np.abs(np.subtract(left, right, dtype=np.float64)))
        met &= holds
    return _in_rarity(misses, met, scales, (band, wanted))


def _in_rarity(misses: Floats, met: Bools, scales: Scales, key: Hashable) -> Floats:
    """Misses on one footing: about the log of how many more works come this near than meet the condition."""
    if key not in scales:
        ranked = np.sort(misses[np.isfinite(misses) & (misses > 0)])
        as_many_again = min(max(int(met.sum()), len(ranked) // 200), len(ranked) // 2)
        scales[key] = float(ranked[as_many_again]) if len(ranked) else 1.0
    return np.where(met, 0.0, LEAST_MISS + np.where(np.isfinite(misses), np.log1p(misses / scales[key]), NO_VALUE))
