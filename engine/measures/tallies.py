"""Turning formulas into a kernel, which tallies them all in one loop over each kind of part.

The evaluator would give the same values, but it makes a pass for each formula, which doubles the filter's time.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from stijl.engine.measures.line_features import Canvas, edges_reached, mean_or
from stijl.engine.measures.plane_features import sides
from stijl.grammar.geometry import Row, Table
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.rules import Aggregate, Expression, Measure, Number, Operation, Property, Side, Word
from stijl.grammar.words import BLACK, COLORS, GRAY, VERTICAL, WHITE, X, Y

SETS = {
    "lines": ("strokes", "part.is_line"),
    "vertical": ("strokes", "part.is_line & part.is_vertical"),
    "horizontal": ("strokes", "part.is_line & (not part.is_vertical)"),
    "seams": ("strokes", "not part.is_line"),
    "cells": ("cells", "True"),
    "primary": ("areas", f"(part.color > {GRAY}) & (part.color < {BLACK})"),
    "colored": ("areas", f"part.color != {WHITE}"),
    **{name: ("areas", f"part.color == {number}") for number, name in enumerate(COLORS)},
}


class Stroke(NamedTuple):
    is_line: bool
    is_vertical: bool
    edge: bool
    spanning: bool
    gap: bool
    order: float
    width: float
    x: float  # of a vertical
    y: float  # of a horizontal


class Rectangle(NamedTuple):
    color: int
    edge: bool
    corner: bool
    share: float


@inline_kernel
def as_stroke(row: Row, canvas: Canvas) -> Stroke:
    at, gap = row["position"], (row["start_gap"] > 0.0) | (row["end_gap"] > 0.0)
    edge, spanning = (at <= 0.0) | (at >= canvas[row["axis"]]), edges_reached(row, canvas) == 2
    return Stroke(
        not row["seam"], row["axis"] == VERTICAL, edge, spanning, gap, 1.0 * row["order"], row["width"], at, at
    )


@inline_kernel
def as_rectangle(row: Row, canvas: Canvas) -> Rectangle:
    at_side, at_end = (row["x0"] <= 0.0) | (row["x1"] >= canvas[X]), (row["y0"] <= 0.0) | (row["y1"] >= canvas[Y])
    width, height = sides(row)
    return Rectangle(row["color"], at_side | at_end, at_side & at_end, width * height / (canvas[X] * canvas[Y]))


@inline_kernel
def either(is_first: bool, first: float, second: float) -> float:
    """A choice as a call, since numba is slow to compile a long function with many branches."""
    return first if is_first else second


def tallying(formulas: Mapping[str, Expression], stand_ins: Mapping[str, float]) -> Callable[..., None]:
    """A kernel that writes each formula's value into a row, or else its stand-in, which by default is 0."""
    tallies: dict[Aggregate, str] = {}
    results = []
    for name, formula in formulas.items():
        results += [f"value = 1.0 * {_code(formula, tallies)}"]
        results += [f"row['{name}'] = either(math.isfinite(value), value, {stand_ins.get(name, 0.0)})"]
    starts: list[str] = []
    loops = {
        parts: [f"for each in {parts}:", f"part = {reader}(each, canvas)"]
        for parts, reader in (("strokes", "as_stroke"), ("cells", "as_rectangle"), ("areas", "as_rectangle"))
    }
    for aggregate, tally in tallies.items():
        (parts, chosen), where = SETS[aggregate.members.name], aggregate.members.where
        chosen = f"({chosen}) & {_code(where, {})}" if where else chosen
        value = "1.0" if aggregate.function == "count" else _code(aggregate.value or Property("share"), {})
        start = {"min": "math.inf", "max": "-math.inf"}.get(aggregate.function, "0.0")
        term = f"either({chosen}, {value}, {start})"
        starts.append(f"{tally} = {start}")
        loops[parts].append(
            f"{tally} += {term}" if start == "0.0" else f"{tally} = {aggregate.function}({tally}, {term})"
        )
    body = [*starts, *("\n        ".join(loop) for loop in loops.values()), *results]
    names: dict[str, Any] = {each.__name__: each for each in (math, as_stroke, as_rectangle, either, mean_or)}
    exec("\n    ".join(["def tally(canvas, strokes, cells, areas, row):", *body]), names)
    tally_kernel: Callable[[Canvas, Table, Table, Table, Row], None] = kernel(names["tally"])
    return tally_kernel


def _code(formula: Expression, tallies: dict[Aggregate, str]) -> str:
    """The formula in Python. Each sum, least or greatest that it needs gets a variable in `tallies`."""
    match formula:
        case Number(value):
            return repr(float(value))
        case Word(color):
            return str(COLORS.index(color))
        case Side(axis):
            return f"canvas[{axis}]"
        case Property(name):
            return f"part.{name}"
        case Measure("aspect"):
            return _code(Operation("/", (Side(X), Side(Y))), tallies)
        case Operation("not", (operand,)):
            return f"(not {_code(operand, tallies)})"
        case Operation("/", (left, right)):
            return f"mean_or({_code(left, tallies)}, {_code(right, tallies)}, math.nan)"
        case Operation(operator, (left, right)):
            return f"(1.0 * {_code(left, tallies)} {operator} {_code(right, tallies)})"
        case Aggregate("mean", members, value):
            return _code(Operation("/", (Aggregate("sum", members, value), Aggregate("count", members))), tallies)
    assert isinstance(formula, Aggregate), f"no kernel is made of {formula}"
    return tallies.setdefault(formula, f"tally_{len(tallies)}")
