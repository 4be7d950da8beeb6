"""What the grammar implies of the measures that a sketch names, and of those that they are tied to."""

import functools
import itertools
from collections.abc import Iterable, Iterator

from stijl.engine.measures.wholes import CENTRAL_REACH, FIELD_SHARE
from stijl.engine.relaxation.claims import Fact, Sum, claim, claims_of, count, either, fact, measures_of, share
from stijl.engine.relaxation.members import SHARE, kind_of, member_facts, parts_of
from stijl.engine.relaxation.ranges import STROKES
from stijl.grammar.language.reading import parse_measure
from stijl.grammar.rules import (
    Aggregate,
    Expression,
    Measure,
    Members,
    Number,
    Operation,
    Property,
    Side,
    Touches,
    Word,
)
from stijl.grammar.words import COLORS, DIRECTIONS, X, Y

UNIONS = {
    "lines": ("vertical", "horizontal"),
    "primary": ("red", "yellow", "blue"),
    "colored": ("primary", "gray", "black"),
    "areas": ("colored", "white"),
}
AREAS = ("areas", "colored", "primary", *COLORS)

_MIDDLE = f"{0.5 - CENTRAL_REACH:.0%} <= {{}} <= {0.5 + CENTRAL_REACH:.0%}"
_AXES = " and ".join(
    f"count({direction} where spanning and {_MIDDLE.format(axis)}) >= 1"
    for direction, axis in zip(DIRECTIONS, "xy", strict=True)
)
SYSTEM_RULES = {
    "a central work is one whose spanning lines cross near the middle": (
        f"(system != central or {_AXES} and count(cells) >= 4) and (system == central or not ({_AXES}))"
    ),
    "a peripheral work has primary colour around a large white or gray field": (
        f"system != peripheral or count(primary) >= 1 and share(white) + share(gray) >= {FIELD_SHARE:.0%} and "
        f"count(areas where share >= {FIELD_SHARE:.0%} and (color == white or color == gray)) >= 1"
    ),
}


def facts_about(measures: Iterable[Expression], lozenge: bool = False) -> list[Fact]:
    named = list(dict.fromkeys(part for measure in measures for part in _all_in(measure)))
    systems = _system_facts() if Measure("system") in named else []
    named = list(dict.fromkeys([*named, *(measure for each in systems for measure in measures_of(each.claims))]))
    aggregates = [measure for measure in named if isinstance(measure, Aggregate)]
    sets = list(dict.fromkeys(aggregate.members for aggregate in aggregates))
    return [
        *_grammar(),
        *systems,
        *(f for where in dict.fromkeys([None, *(members.where for members in sets)]) for f in _unions(where, lozenge)),
        *(f for members in sets for f in _of_set(members)),
        *(f for aggregate in aggregates for f in _extremes(aggregate)),
        *(f for measure in named for f in _arithmetic(measure)),
        *member_facts(aggregates),
    ]


def _all_in(measure: Expression) -> Iterator[Expression]:
    for part in parts_of(measure):
        yield part
        if isinstance(part, Aggregate) and part.members.where:
            for inner in parts_of(part.members.where):
                if isinstance(inner, Touches):
                    yield from _all_in(Aggregate("count", inner.members))


@functools.cache
def _system_facts() -> list[Fact]:
    return [Fact(claims_of(parse_measure(rule)), f"the systems: {words}") for words, rule in SYSTEM_RULES.items()]


def _total(*terms: Expression | float) -> Expression:
    operands = (Number(term) if isinstance(term, int | float) else term for term in terms)
    return functools.reduce(lambda first, second: Operation("+", (first, second)), operands)


def _grammar() -> Iterator[Fact]:
    lines, seams, cells = count("lines"), count("seams"), count("cells")
    yield fact(count("vertical"), ">=", 1, "the grammar's no-vertical rule: a work has at least one vertical line")
    yield fact(share("areas"), "==", 1, "the canvas: the shares of all colours add up to 100%")
    yield fact(share("cells"), "==", 1, "the canvas: the shares of all cells add up to 100%")
    yield fact(count("areas"), "<=", cells, "the grammar: each area has at least one cell")
    yield fact({Aggregate("visible", Members(name)): 1.0 for name in ("areas", "lines")}, "<=", 1)
    yield from (fact(share(name), "<=", count(name)) for name in ("cells", *AREAS))

    full_grid = "the grammar: lines and seams make the most cells when they form a full grid"
    columns, rows = (_total(count(direction), seams, 1) for direction in DIRECTIONS)
    yield fact(cells, "<=", Operation("*", (columns, rows)), full_grid)
    yield fact({cells: 4}, "<=", Operation("*", (_total(lines, seams, 2),) * 2), full_grid)
    inner: Sum = {lines: 1, count("lines", Property("edge")): -1, seams: -1, None: 1}  # a seam may join two lines
    yield fact(cells, ">=", inner, "the grammar: each line inside the canvas adds a cell")
    is_colored = claim(count("colored"), ">=", 1)
    two_colors = "the grammar: a seam lies between two colours"
    yield Fact(either(claim(seams, "<=", 0), is_colored + claim(count("areas"), ">=", 2)), two_colors)
    yield Fact(either(claim(cells, "<=", count("white")), is_colored), "the grammar: each white cell is an area")


def _unions(where: Expression | None, lozenge: bool) -> Iterator[Fact]:
    for (whole, parts), function in itertools.product(UNIONS.items(), ("count", "share", "visible")):
        if function == "count" or whole in AREAS:
            terms: Sum = {Aggregate(function, Members(part, where)): 1.0 for part in parts}
            yield fact(terms, "==", Aggregate(function, Members(whole, where)))
    for name in (*DIRECTIONS, *COLORS) if where else ():
        yield fact(count(name, where), "<=", count(name))
    if where == Property("corner"):
        for name in ("areas", "cells"):
            yield fact(count(name, where), "<=", 8 if lozenge else 4, "the canvas: it has four corners")
            yield fact(count(name, where), ">=", 1, "the canvas: it has four corners")
    if where == Property("spanning") and not lozenge:  # there they may cross where it is hidden
        columns, rows = (_total(count(direction, where), -1) for direction in DIRECTIONS)  # two may lie along edges
        yield fact(count("cells"), ">=", Operation("*", (columns, rows)), "the grammar: spanning lines form a grid")
    if where == Property("double"):
        for halves in (count(direction, where) for direction in DIRECTIONS):
            yield Fact(claim(halves, "!=", 1), "the grammar: a double line counts as two")


def _of_set(members: Members) -> Iterator[Fact]:
    name, where = members.name, members.where
    size, total = Aggregate("count", members), Aggregate("share", members)
    yield Fact(either(claim(size, ">=", 1), claim(total, "<=", 0) + claim(Aggregate("visible", members), "<=", 0)))
    if name not in STROKES:
        yield fact(Aggregate("visible", members), "<=", total)
        yield Fact(either(claim(size, "<=", 0), claim(total, ">", 0)))
    if where:
        yield from (fact(Aggregate(f, members), "<=", Aggregate(f, Members(name))) for f in ("count", "share"))
    match where:
        case Operation("not", (opposite,)):
            yield fact({size: 1, count(name, opposite): 1}, "==", count(name))
        case Operation("==", (Property("color"), Word(color))) if name in ("cells", "areas"):
            yield fact(total, "==", share(color))
            yield fact(size, ">=", count(color))
        case Touches(other) if not other.where and kind_of(other) == kind_of(members):
            mirror = count(other.name, Touches(Members(name)))
            yield Fact(either(claim(size, "<=", 0), claim(mirror, ">=", 1)), "the grammar: touching is mutual")


def _extremes(aggregate: Aggregate) -> Iterator[Fact]:
    """These can all hold for an empty set too, whose extremes have no value and so may be given any."""
    if aggregate.value is None:
        return
    members = aggregate.members
    least, mean, most = (Aggregate(name, members, aggregate.value) for name in ("min", "mean", "max"))
    yield fact(least, "<=", mean)
    yield fact(mean, "<=", most)
    if aggregate.value == SHARE:
        yield fact(Operation("*", (Aggregate("count", members), mean)), "==", Aggregate("share", members))
    if aggregate.value == Property("order"):
        words = "the grammar: each order needs a line or seam of the order below"
        yield fact({count("lines"): 1, count("seams"): 1}, ">=", most, words)
        crossing = claim({count("horizontal"): 1, count("seams"): 1}, ">=", 1)
        yield Fact(either(claim(most, "<=", 1), crossing), "the grammar: a line leans on one that crosses it")


def _arithmetic(measure: Expression) -> Iterator[Fact]:
    match measure:
        case Operation("abs", (operand,)):
            signed = operand, Operation("negate", (operand,))
            yield from (fact(measure, ">=", value) for value in signed)
            yield Fact(either(*(claim(measure, "<=", value) for value in signed)))
        case Operation("/", (dividend, divisor)) if isinstance(dividend, Aggregate) and dividend.value is None:
            yield Fact(either(claim(divisor, "<=", 0), claim(Operation("*", (measure, divisor)), "==", dividend)))
        case Measure("aspect"):
            yield fact(Operation("*", (measure, Side(Y))), "==", Side(X))
