"""Linear claims about measures, and the translation of a rule into them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from stijl.engine.measures.wholes import ROUNDING, SYSTEMS
from stijl.grammar.rules import Aggregate, Expression, Measure, Number, Operation, Property, Word
from stijl.grammar.words import COLORS

STRICT = 1e-8  # how far inside a strict bound a value must lie
OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}

Sum = dict[Expression | None, float]  # each measure's factor; None's is the constant


class AtMost(NamedTuple):
    """The sum of factor × measure is at most the limit."""

    terms: frozenset[tuple[Expression, float]]
    limit: float


class Either(NamedTuple):
    """All the claims of at least one branch hold. With no branches, it is false."""

    branches: tuple[tuple["Claim", ...], ...]


Claim = AtMost | Either


def claims_of(condition: Expression, wanted: bool = True) -> list[Claim]:
    """Claims that hold in every work where the condition has this truth."""
    match condition:
        case Operation("not", (operand,)):
            return claims_of(operand, not wanted)
        case Operation("and" | "or" as operator, operands):
            parts = [claims_of(operand, wanted) for operand in operands]
            if (operator == "and") == wanted:
                return [claim for part in parts for claim in part]
            return [Either(tuple(map(tuple, parts)))]
        case Operation(operator, (left, right)) if operator in OPPOSITE:
            unsure = list(_may_lack_value(condition))
            if unsure and not wanted:
                return []  # it is false also where a measure has no value
            sets = [part.members for part in unsure if isinstance(part, Aggregate)]
            filled = [claim for members in sets for claim in compare({Aggregate("count", members): 1, None: -1}, ">=")]
            difference = _added(_sum_of(left), _sum_of(right), -1)
            return [*filled, *compare(difference, operator if wanted else OPPOSITE[operator])]
    return []


def compare(difference: Sum, operator: str) -> list[Claim]:
    """Claims that say how a sum compares with 0."""
    match operator:
        case "==":
            return [*compare(difference, "<="), *compare(difference, ">=")]
        case "!=":
            return [Either((tuple(compare(difference, "<")), tuple(compare(difference, ">"))))]
        case ">" | ">=":
            return compare(_added({}, difference, -1), operator.replace(">", "<"))
    terms = {measure: factor for measure, factor in difference.items() if measure is not None and factor}
    scale = max(map(abs, terms.values()), default=1.0)
    limit = -difference.get(None, 0.0) / scale
    limit += -STRICT / max(scale, 1.0) if operator == "<" else ROUNDING * abs(limit)
    if not all(map(math.isfinite, [limit, scale])):
        return []
    claim = AtMost(frozenset((measure, factor / scale) for measure, factor in terms.items()), limit)
    return [claim, *_consequences(claim)]


def chain(first: AtMost, second: AtMost) -> Iterator[AtMost]:
    """The sums of two claims in which a measure cancels out."""
    one: Sum = {**dict(first.terms), None: -first.limit}
    other: Sum = {**dict(second.terms), None: -second.limit}
    for measure, factor in first.terms:
        if factor * other.get(measure, 0.0) < 0:
            total = _added(one, other, -factor / other[measure]) | {measure: 0.0}
            yield from (claim for claim in compare(total, "<=") if isinstance(claim, AtMost))


def _consequences(claim: AtMost) -> list[Claim]:
    """What a bound on one measure says of the others of its set, where no linear fact could say it."""
    match list(claim.terms):
        case [(Aggregate("share", members), 1.0)] if claim.limit <= 0 and members.name != "seams":
            return compare({Aggregate("count", members): 1}, "<=")
        case [(Aggregate("max", members, Property("share")), 1.0 as sign)] | [
            (Aggregate("min", members, Property("share")), -1.0 as sign)
        ]:
            return compare({Aggregate("share", members): sign, Aggregate("count", members): -claim.limit}, "<=")
    return []


def _sum_of(expression: Expression) -> Sum:
    """A linear sum. Whatever is not linear counts as one more measure."""
    match expression:
        case Number(value):
            return {None: value}
        case Word(word):
            return {None: float((SYSTEMS if word in SYSTEMS else COLORS).index(word))}
        case Operation("negate", (operand,)):
            return _added({}, _sum_of(operand), -1)
        case Operation("+" | "-" as operator, (left, right)):
            return _added(_sum_of(left), _sum_of(right), 1 if operator == "+" else -1)
        case Operation("*", (Number(factor), other) | (other, Number(factor))):
            return _added({}, _sum_of(other), factor)
        case Operation("/", (other, Number(divisor))) if divisor:
            return _added({}, _sum_of(other), 1 / divisor)
    return {expression: 1.0}


def _added(first: Sum, second: Sum, factor: float) -> Sum:
    return {key: first.get(key, 0.0) + factor * second.get(key, 0.0) for key in first | second}


def _may_lack_value(expression: Expression) -> Iterator[Expression]:
    match expression:
        case Aggregate("min" | "max" | "mean") | Operation("/") | Measure("balance"):
            yield expression
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from _may_lack_value(operand)


def measures_of(claims: list[Claim] | tuple[Claim, ...]) -> Iterator[Expression]:
    for claim in claims:
        if isinstance(claim, AtMost):
            yield from (measure for measure, _ in claim.terms)
        else:
            for branch in claim.branches:
                yield from measures_of(branch)
