"""What the grammar implies of the measures that a sketch names, and of those that they are tied to."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stijl.engine.measures.wholes import SYSTEMS
from stijl.engine.relaxation.claims import Claim, Sum, compare
from stijl.grammar.rules import Aggregate, Expression, Measure, Members, Operation, Property
from stijl.grammar.words import COLORS

UNIONS = {
    "lines": ("vertical", "horizontal"),
    "primary": ("red", "yellow", "blue"),
    "colored": ("primary", "gray", "black"),
    "areas": ("colored", "white"),
}
AREAS = ("areas", "colored", "primary", *COLORS)
STROKES = ("lines", "vertical", "horizontal", "seams")


class Fact(NamedTuple):
    claims: list[Claim]
    words: str = ""  # none for what is plain arithmetic


def count(name: str, where: Expression | None = None) -> Aggregate:
    return Aggregate("count", Members(name, where))


def share(name: str) -> Aggregate:
    return Aggregate("share", Members(name))


def fact(left: Sum | Expression, operator: str, right: float | Expression, words: str = "") -> Fact:
    terms: Sum = dict(left) if isinstance(left, dict) else {left: 1.0}
    key, amount = (None, right) if isinstance(right, int | float) else (right, 1.0)
    return Fact(compare(terms | {key: terms.get(key, 0.0) - amount}, operator), words)


def natural_range(measure: Expression) -> tuple[float, float]:
    match measure:
        case Aggregate("share" | "visible", Members(name)) | Aggregate(_, Members(name), Property("share")):
            return 0.0, math.inf if name in STROKES else 1.0
        case Aggregate(_, _, None | Property()) | Operation("abs") | Measure("aspect"):
            return 0.0, math.inf
        case Measure(name):
            return 0.0, {"balance": math.sqrt(0.5), "score": 1.0, "system": len(SYSTEMS) - 1.0}[name]
    return -math.inf, math.inf


def is_whole(measure: Expression) -> bool:
    match measure:
        case Aggregate("count") | Aggregate("min" | "max", _, Property("order")) | Measure("system"):
            return True
    return False


def facts_about(measures: Iterable[Expression]) -> list[Fact]:
    aggregates = [measure for measure in dict.fromkeys(measures) if isinstance(measure, Aggregate)]
    sets = list(dict.fromkeys(aggregate.members for aggregate in aggregates))
    return [
        fact(count("vertical"), ">=", 1, "the grammar's no-vertical rule: a work has at least one vertical line"),
        fact(share("areas"), "==", 1, "the canvas: the shares of all colours add up to 100%"),
        fact(share("cells"), "==", 1, "the canvas: the shares of all cells add up to 100%"),
        fact(count("areas"), "<=", count("cells"), "the grammar: each area has at least one cell"),
        fact({Aggregate("visible", Members(name)): 1.0 for name in ("areas", "lines")}, "<=", 1),
        *(fact(share(name), "<=", count(name)) for name in ("cells", *AREAS)),
        *(f for where in dict.fromkeys([None, *(members.where for members in sets)]) for f in _unions(where)),
        *(f for members in sets for f in _narrowed(members)),
        *(f for aggregate in aggregates for f in _extremes(aggregate)),
    ]


def _unions(where: Expression | None) -> Iterator[Fact]:
    for (whole, parts), function in itertools.product(UNIONS.items(), ("count", "share", "visible")):
        if function == "count" or whole in AREAS:
            terms: Sum = {Aggregate(function, Members(part, where)): 1.0 for part in parts}
            yield fact(terms, "==", Aggregate(function, Members(whole, where)))
    if where == Property("corner"):
        for name in ("areas", "cells"):
            yield fact(count(name, where), "<=", 4, "the canvas: it has four corners")


def _narrowed(members: Members) -> Iterator[Fact]:
    name, where = members.name, members.where
    if name not in STROKES:
        yield fact(Aggregate("visible", members), "<=", Aggregate("share", members))
        yield fact(Aggregate("share", members), "<=", Aggregate("count", members))
    wider: list[Expression | None] = [None] if where else []
    match where:
        case Operation("and", operands):
            wider += operands
        case Property("corner") if name not in STROKES:
            wider.append(Property("edge"))
        case Operation("not", (opposite,)):
            yield fact({count(name, where): 1, count(name, opposite): 1}, "==", count(name))
    for other, function in itertools.product(wider, ("count", "share")):
        yield fact(Aggregate(function, members), "<=", Aggregate(function, Members(name, other)))


def _extremes(aggregate: Aggregate) -> Iterator[Fact]:
    """These can all hold for an empty set too, whose extremes have no value and so may be given any."""
    if aggregate.value is None:
        return
    least, mean, most = (Aggregate(name, aggregate.members, aggregate.value) for name in ("min", "mean", "max"))
    yield fact(least, "<=", mean)
    yield fact(mean, "<=", most)
    if aggregate.value == Property("share"):
        yield fact(most, "<=", Aggregate("share", aggregate.members))
    if aggregate.value == Property("order"):
        words = "the grammar: each order needs a line or seam of the order below"
        yield fact({count("lines"): 1, count("seams"): 1}, ">=", most, words)
        if aggregate.members.name in STROKES:
            yield fact(least, ">=", 1, "the grammar: a line's order is at least 1")
