"""Linear claims about measures, and the translation of a rule into them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from stijl.engine.measures.wholes import ROUNDING, SYSTEMS
from stijl.grammar.rules import (
    Aggregate,
    Expression,
    Measure,
    Members,
    Number,
    Operation,
    PointName,
    Property,
    Side,
    Touches,
    Word,
)
from stijl.grammar.words import COLORS

STRICT = 1e-8  # how far inside a strict bound a value must lie
OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
WORDS = {word: float(number) for words in (COLORS, SYSTEMS) for number, word in enumerate(words)}

Sum = dict[Expression | None, float]  # each measure's factor; None's is the constant


class AtMost(NamedTuple):
    """The sum of factor × measure is at most the limit."""

    terms: tuple[tuple[Expression, float], ...]
    limit: float


class Either(NamedTuple):
    """All the claims of at least one branch hold. With no branches, it is false."""

    branches: tuple[tuple["Claim", ...], ...]


Claim = AtMost | Either


class Fact(NamedTuple):
    claims: list[Claim]
    words: str = ""  # none for what is plain arithmetic


def count(name: str, where: Expression | None = None) -> Aggregate:
    return Aggregate("count", Members(name, where))


def share(name: str) -> Aggregate:
    return Aggregate("share", Members(name))


def claim(left: Sum | Expression, operator: str, right: Sum | Expression | float) -> list[Claim]:
    return compare(_added(_as_sum(left), _as_sum(right), -1), operator)


def fact(left: Sum | Expression, operator: str, right: Sum | Expression | float, words: str = "") -> Fact:
    return Fact(claim(left, operator, right), words)


def either(*branches: Sequence[Claim]) -> list[Claim]:
    if len(branches) == 1:
        return list(branches[0])
    return [Either(tuple(map(tuple, branches)))] if all(branches) else []


def claims_of(condition: Expression, wanted: bool = True) -> list[Claim]:
    """Claims that hold in every work where the condition has this truth."""
    match condition:
        case Operation("not", (operand,)):
            return claims_of(operand, not wanted)
        case Operation("and" | "or" as operator, operands):
            parts = [claims_of(operand, wanted) for operand in operands]
            return [claim for part in parts for claim in part] if (operator == "and") == wanted else either(*parts)
        case Operation(operator, (left, right)) if operator in OPPOSITE:
            reasons = list(_lacks_value(condition))
            if wanted:
                valued = [claim for reason in reasons if reason for claim in claims_of(reason, False)]
                return [*valued, *claim(left, operator, right)]
            valueless = [claims_of(reason) if reason else [] for reason in reasons]
            return either(claim(left, OPPOSITE[operator], right), *valueless)
    return claim(condition, ">=", 1) if wanted else claim(condition, "<=", 0)  # a truth counts as 1 or 0


def compare(difference: Sum, operator: str) -> list[Claim]:
    """Claims that say how a sum compares with 0."""
    match operator:
        case "==":
            return [*compare(difference, "<="), *compare(difference, ">=")]
        case "!=":
            return either(compare(difference, "<"), compare(difference, ">"))
        case ">" | ">=":
            return compare(_added({}, difference, -1), operator.replace(">", "<"))
    terms = {measure: factor for measure, factor in difference.items() if measure is not None and factor}
    scale = max(map(abs, terms.values()), default=1.0)
    limit = -difference.get(None, 0.0) / scale
    slack = ROUNDING * abs(limit)  # numbers so near each other are equal
    limit += -slack - STRICT / max(scale, 1.0) if operator == "<" else slack
    if not all(map(math.isfinite, [limit, scale])):
        return []
    return [AtMost(tuple((measure, factor / scale) for measure, factor in terms.items()), limit)]


def measures_of(claims: Iterable[Claim]) -> Iterator[Expression]:
    for each in claims:
        if isinstance(each, AtMost):
            yield from (measure for measure, _ in each.terms)
        else:
            for branch in each.branches:
                yield from measures_of(branch)


def _as_sum(value: Sum | Expression | float) -> Sum:
    """A linear sum. Whatever is not linear counts as one more measure."""
    match value:
        case dict():
            return value
        case int() | float():
            return {None: value}
        case Number(number):
            return {None: number}
        case Word(word) if word in WORDS:
            return {None: WORDS[word]}
        case Operation("negate", (operand,)):
            return _added({}, _as_sum(operand), -1)
        case Operation("+" | "-" as operator, (left, right)):
            return _added(_as_sum(left), _as_sum(right), 1 if operator == "+" else -1)
        case Operation("*", (Number(factor), other) | (other, Number(factor))):
            return _added({}, _as_sum(other), factor)
        case Operation("/", (other, Number(divisor))) if divisor:
            return _added({}, _as_sum(other), 1 / divisor)
    return {value: 1.0}


def _added(first: Sum, second: Sum, factor: float) -> Sum:
    total = dict(first)
    for key, amount in second.items():
        total[key] = total.get(key, 0.0) + factor * amount
    return total


def _lacks_value(expression: Expression) -> Iterator[Expression | None]:
    """Each condition under which the expression has no value; None for one that no claim can state."""
    match expression:
        case Operation("of"):
            return
        case Operation(operator, operands):
            if operator == "/":
                yield Operation("==", (operands[1], Number(0.0))) if isinstance(operands[1], Number) else None
            for operand in operands:
                yield from _lacks_value(operand)
        case Aggregate("min" | "max" | "mean", members, value):
            yield Operation("<=", (Aggregate("count", members), Number(0.0)))
            if not isinstance(value, Property):
                yield None
        case Measure("balance"):
            yield Operation("<=", (Operation("+", (count("primary"), count("black"))), Number(0.0)))
        case Aggregate() | Number() | Word() | Side() | PointName() | Property() | Touches():
            return
        case Measure("aspect" | "system" | "score"):
            return
        case _:
            yield None
