"""What the conditions on a set's members imply: which sets hold which, and what a set's extremes must be like.

Each `min` or `max` is the value of some member, its witness. Whatever is true of every member is true of that one.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence

from stijl.engine.relaxation.bounds import Bounds
from stijl.engine.relaxation.claims import Claim, Fact, claim, claims_of, either, fact
from stijl.engine.relaxation.solving import conflict
from stijl.grammar.rules import Aggregate, Expression, Members, Number, Operation, Property, Side, Touches, Word
from stijl.grammar.words import COLORS, X, Y

MOST_SETS = 10  # of a kind, that are set against each other
SHARE = Property("share")


def _holds(name: str, operator: str, right: Expression) -> Operation:
    return Operation(operator, (Property(name), right))


def _implies(name: str, conclusion: Expression) -> Operation:
    return Operation("or", (Operation("not", (Property(name),)), conclusion))


# Each named set is those of a kind of part that meet some conditions.
DEFINITIONS: dict[str, tuple[str, tuple[Expression, ...]]] = {
    **{kind: (kind, ()) for kind in ("lines", "seams", "cells", "areas", "insets")},
    "vertical": ("lines", (Property("is_vertical"),)),
    "horizontal": ("lines", (Operation("not", (Property("is_vertical"),)),)),
    **{color: ("areas", (_holds("color", "==", Word(color)),)) for color in COLORS},
    "primary": ("areas", (_holds("color", ">=", Word("red")), _holds("color", "<=", Word("blue")))),
    "colored": ("areas", (_holds("color", ">", Word("white")),)),
}
_OF_ALL = (_holds("corner", "<=", Property("edge")), _holds("x", "<=", Side(X)), _holds("y", "<=", Side(Y)))
_OF_STROKES = (*_OF_ALL, _holds("order", ">=", Number(1)), _implies("spanning", _holds("order", "<=", Number(1))))
_OF_RECTANGLES = (
    *_OF_ALL,
    _holds("spanning", "<=", Property("edge")),
    *(_holds("width", "<=", limit) for limit in (Side(X), Property("length"))),
    *(_holds("height", "<=", limit) for limit in (Side(Y), Property("length"))),
)
_LENGTHS = (
    _implies("is_vertical", _holds("length", "<=", Side(Y))),
    Operation("or", (Property("is_vertical"), _holds("length", "<=", Side(X)))),
)
ALWAYS = {
    "lines": (*_OF_STROKES, _implies("double", Operation("not", (Property("edge"),))), *_LENGTHS),
    "seams": _OF_STROKES,
    "cells": _OF_RECTANGLES,
    "areas": _OF_RECTANGLES,
    "insets": _OF_RECTANGLES,
}


def kind_of(members: Members) -> str:
    return DEFINITIONS[members.name][0]


def parts_of(expression: Expression) -> Iterator[Expression]:
    """The expression and all within it, but for what lies inside a measure of a set."""
    yield expression
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from parts_of(operand)


def member_facts(aggregates: Sequence[Aggregate]) -> Iterator[Fact]:
    for kind in ALWAYS:
        own = [aggregate for aggregate in aggregates if kind_of(aggregate.members) == kind]
        sets = list(dict.fromkeys(aggregate.members for aggregate in own))[:MOST_SETS]
        yield from _inclusions(sets)
        extremes = [
            Aggregate(function, aggregate.members, aggregate.value)
            for aggregate, function in itertools.product(own, ("min", "max"))
            if isinstance(aggregate.value, Property) and aggregate.members in sets
        ]
        for members in (members for members in sets if members.where):
            extremes.append(Aggregate("min", members, SHARE))
            if members.where and SHARE in parts_of(members.where):
                both = itertools.product(("min", "max"), (members, Members(members.name)))
                extremes += [Aggregate(function, each, SHARE) for function, each in both]
        extremes = list(dict.fromkeys(extremes))[: 3 * MOST_SETS]
        for witness in extremes:
            yield from _witness_facts(witness, sets, extremes)


def _conditions(members: Members) -> tuple[Expression, ...]:
    return DEFINITIONS[members.name][1] + ((members.where,) if members.where else ())


def _of(expression: Expression, witness: Aggregate) -> Expression:
    """An expression about any member, made into one about a witness."""
    if expression == witness.value:
        return witness
    if isinstance(expression, Property | Touches):
        return Operation("of", (expression, witness))
    if isinstance(expression, Operation):
        return Operation(expression.operator, tuple(_of(operand, witness) for operand in expression.operands))
    return expression


def _said_of(witness: Aggregate, conditions: Sequence[Expression], wanted: bool = True) -> list[Claim]:
    return claims_of(_of(Operation("and", tuple(conditions)), witness), wanted)


def _witness_facts(witness: Aggregate, sets: Sequence[Members], extremes: Sequence[Aggregate]) -> Iterator[Fact]:
    own, size = witness.members, Aggregate("count", witness.members)
    claims = _said_of(witness, [*ALWAYS[kind_of(own)], *_conditions(own)])
    for members in dict.fromkeys([own, *sets, *(extreme.members for extreme in extremes)]):
        within = claim(Aggregate("count", members), ">=", 1)
        within += claim(_of(SHARE, witness), "<=", Aggregate("share", members))
        for extreme in extremes:
            if extreme.members == members and extreme.value and extreme != witness:
                within += claim(extreme, "<=" if extreme.function == "min" else ">=", _of(extreme.value, witness))
        is_within = _lies_in(own, members)
        claims += within if is_within else either(_said_of(witness, _conditions(members), False), within)
    for part in (part for members in sets if members.where for part in parts_of(members.where)):
        if isinstance(part, Touches):
            # Nothing touches itself, so a member of the set that it touches needs another.
            needed = 2.0 if _lies_in(own, part.members) else 1.0
            claims += claim({_of(part, witness): needed}, "<=", Aggregate("count", part.members))
    yield Fact(either(claim(size, "<=", 0), claims))
    if witness.value == SHARE:
        total = Operation("*", (size, witness))
        yield fact(total, "<=" if witness.function == "min" else ">=", Aggregate("share", own))


def _inclusions(sets: Sequence[Members]) -> Iterator[Fact]:
    wholes = list(dict.fromkeys([*sets, *(Members(members.name) for members in sets)]))
    pairs = [(one, other) for one, other in itertools.combinations(sets, 2) if one.where or other.where]
    apart = [pair for pair in pairs if _cannot_be(kind_of(pair[0]), _conditions(pair[0]) + _conditions(pair[1]))]
    for parts, whole in itertools.product([*((members,) for members in sets), *apart], wholes):
        if whole not in parts and all(_lies_in(part, whole) for part in parts):
            for function in ("count", "share"):
                yield fact({Aggregate(function, part): 1.0 for part in parts}, "<=", Aggregate(function, whole))


def _lies_in(part: Members, whole: Members) -> bool:
    if kind_of(part) != kind_of(whole):
        return False
    lacking = tuple(condition for condition in _conditions(whole) if condition not in _conditions(part))
    return not lacking or _cannot_be(
        kind_of(part), (*_conditions(part), Operation("not", (Operation("and", lacking),)))
    )


@functools.lru_cache(4096)
def _cannot_be(kind: str, conditions: tuple[Expression, ...]) -> bool:
    """Whether it is proven that no part of this kind meets all the conditions."""
    return conflict(_any_part(kind).given(claims_of(Operation("and", conditions))))


@functools.cache
def _any_part(kind: str) -> Bounds:
    return Bounds(claims_of(Operation("and", ALWAYS[kind])))
