"""The one evaluator of rules and measures, for sampling, checking, describing and training alike."""

import functools
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stijl.engine.measures.feature_names import SEEN, has_meaning
from stijl.engine.measures.features import features
from stijl.engine.measures.own import as_truths, own_values
from stijl.engine.measures.parts import Insets, Parts, Rectangles, Strokes
from stijl.engine.measures.visibility import Seen, seen
from stijl.engine.measures.wholes import ROUNDING, SYSTEMS, balance, system
from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Bools, Floats
from stijl.grammar.rules import (
    Aggregate,
    Expression,
    Measure,
    Members,
    Meta,
    Number,
    Operation,
    Own,
    PointName,
    Property,
    Side,
    Touches,
    Word,
)
from stijl.grammar.structure import Structure, structure
from stijl.grammar.words import BLACK, COLORS, GRAY, WHITE, X, Y

Values = NDArray[Any]  # truths, or numbers with NaN for no value
Scorer = Callable[[Batch], Floats]


def _slack(a: Values, b: Values) -> Values:
    """How far apart rounding may have left two equal numbers."""
    return np.asarray(ROUNDING * (np.minimum(np.abs(a), np.abs(b)) + 1e-3))


def _number_in(text: str | None) -> float:
    try:
        return float(text or "")
    except ValueError:
        return np.nan


OPERATORS: dict[str, Callable[..., Values]] = {
    "+": lambda a, b: np.add(a, b, dtype=np.float64),
    "-": lambda a, b: np.subtract(a, b, dtype=np.float64),
    "*": lambda a, b: np.multiply(a, b, dtype=np.float64),
    "/": lambda a, b: a / np.where(b == 0, np.nan, b),
    "negate": np.negative,
    "abs": np.abs,
    "<": lambda a, b: a < b - _slack(a, b),
    "<=": lambda a, b: a <= b + _slack(a, b),
    ">": lambda a, b: a > b + _slack(a, b),
    ">=": lambda a, b: a >= b - _slack(a, b),
    "==": lambda a, b: np.abs(np.subtract(a, b, dtype=np.float64)) <= _slack(a, b),
    "!=": lambda a, b: np.abs(np.subtract(a, b, dtype=np.float64)) > _slack(a, b),
    "not": np.logical_not,
    "and": lambda *operands: functools.reduce(np.logical_and, operands),
    "or": lambda *operands: functools.reduce(np.logical_or, operands),
}


class Evaluator:
    """Measures a batch, working out only what is asked for, and each thing once."""

    def __init__(self, batch: Batch, score: Scorer | None = None) -> None:
        self.batch, self._score = batch, score
        self._measured: dict[Expression, Values] = {}
        self._sets: dict[Members, tuple[Parts, Bools]] = {}

    def value(self, expression: Expression) -> Values:
        """A truth or a number for each work. A system is its place in `SYSTEMS`, and NaN stands for no value."""
        with np.errstate(all="ignore"):
            values = self._evaluate(expression, None)
        return values.copy() if values.ndim else np.full(len(self.batch), values)

    def column(self, expression: Expression) -> Values:
        """The values as people read them: counts as whole numbers, and systems by name."""
        values = self.value(expression)
        match expression:
            case Measure("system"):
                return np.array(SYSTEMS, object).take(values)
            case Aggregate("count"):
                return values.astype(np.int64)
            case Own():
                return self._own(expression)
        return values

    @cached_property
    def structure(self) -> Structure:
        return structure(self.batch)

    @cached_property
    def strokes(self) -> Strokes:
        return Strokes(self.batch, self.structure.strokes, self.structure.stroke_offsets)

    @cached_property
    def cells(self) -> Rectangles:
        return Rectangles(self.batch, self.structure.cells, self.structure.cell_offsets)

    @cached_property
    def areas(self) -> Rectangles:
        return Rectangles(self.batch, self.structure.areas, self.structure.area_offsets)

    @cached_property
    def insets(self) -> Insets:
        return Insets(self.batch)

    def members(self, members: Members) -> tuple[Parts, Bools]:
        """The kind of part that a set holds, and which of those are in it."""
        if members not in self._sets:
            if members.where is None:
                self._sets[members] = self._named_set(members.name)
            else:
                parts, chosen = self.members(Members(members.name))
                self._sets[members] = parts, chosen & self._evaluate(members.where, parts)
        return self._sets[members]

    def _named_set(self, name: str) -> tuple[Parts, Bools]:
        match name:
            case "lines":
                return self.strokes, self.strokes.is_line
            case "vertical":
                return self.strokes, self.strokes.is_line & self.strokes.is_vertical
            case "horizontal":
                return self.strokes, self.strokes.is_line & ~self.strokes.is_vertical
            case "seams":
                return self.strokes, ~self.strokes.is_line
            case "cells":
                return self.cells, np.ones(len(self.cells.rows), np.bool_)
            case "insets":
                return self.insets, np.ones(len(self.insets.rows), np.bool_)
            case "areas":
                return self.areas, np.ones(len(self.areas.rows), np.bool_)
            case "primary":
                return self.areas, (self.areas.color > GRAY) & (self.areas.color < BLACK)
            case "colored":
                return self.areas, self.areas.color != WHITE
        return self.areas, self.areas.color == COLORS.index(name)

    def _evaluate(self, expression: Expression, parts: Parts | None) -> Values:
        """A value for each of these parts or, with none, for each work; or one value for all."""
        match expression:
            case Number(number):
                return np.asarray(number, np.float64)
            case Word(word):
                return np.asarray(float((SYSTEMS if word in SYSTEMS else COLORS).index(word)))
            case Operation(operator, operands):
                return OPERATORS[operator](*(self._evaluate(operand, parts) for operand in operands))
            case Property(name):
                return np.asarray(getattr(parts, name))
            case Touches(members):
                assert parts is not None, "the language allows `touches` only inside `where`"
                return parts.touching(*self.members(members))
            case Own(is_condition=is_condition):
                own = self._own(expression)
                values = as_truths(expression, own) if is_condition else own.astype(np.float64, copy=False)
                return values if parts is None else values[parts.work]
        if expression not in self._measured:
            self._measured[expression] = self._measure(expression)
        values = self._measured[expression]
        return values if parts is None else values[parts.work]

    def _own(self, own: Own) -> Values:
        if (own := replace(own, is_condition=False)) not in self._measured:
            self._measured[own] = own_values(own, self.batch)
        return self._measured[own]

    def _measure(self, expression: Side | PointName | Measure | Meta | Aggregate) -> Values:
        canvas = self.batch.geometry.canvas
        match expression:
            case Side(axis):
                return canvas[:, axis]
            case PointName(name):
                return self.batch.positions_of(name)
            case Aggregate():
                return self._aggregate(expression)
            case Meta(key, text):
                return self._meta(key, text)
            case Measure("year"):
                return np.array([info.year for info in self.batch.infos], np.float64)[self.batch.info_rows]
            case Measure("lozenge"):
                return self.batch.geometry.lozenge
            case Measure("aspect"):
                return canvas[:, X] / canvas[:, Y]
            case Measure("balance"):
                return balance(self.cells)
            case Measure("system"):
                return system(self.strokes, self.areas)
            case Measure(name) if name in SEEN:
                return self._features[:, SEEN.index(name)]
        if self._score is None:
            raise StijlError("'score' needs a style that has a judge", "use a style such as 'mondrian'")
        return self._score(self.batch)

    @cached_property
    def _features(self) -> Floats:
        values = features(self.batch)
        return np.where(has_meaning(values), values, np.nan)

    def _meta(self, key: str, text: str | None) -> Values:
        texts = [info.meta.get(key) for info in self.batch.infos]
        if key == "index":  # a generated work keeps it apart from the info that it shares
            rows = zip(self.batch.info_rows.tolist(), self.batch.numbers.tolist(), strict=True)
            texts = [texts[row] if number == NOT_GENERATED else str(number) for row, number in rows]
        values = np.array([*map(_number_in, texts)]) if text is None else np.array([t == text for t in texts], np.bool_)
        return values if key == "index" else values[self.batch.info_rows]

    def _aggregate(self, aggregate: Aggregate) -> Floats:
        parts, chosen = self.members(aggregate.members)
        if aggregate.function == "count":
            return parts.total(chosen)
        if aggregate.function == "share":
            return parts.total(parts.share, chosen)
        if aggregate.value is None:
            return self._visible(parts, chosen)
        values = self._evaluate(aggregate.value, parts)
        if aggregate.function == "mean":
            known = chosen & ~np.isnan(values)
            return parts.total(values, known) / parts.total(known)
        return parts.extreme(np.fmin if aggregate.function == "min" else np.fmax, values, chosen)

    def _visible(self, parts: Parts, chosen: Bools) -> Floats:
        if parts is self.strokes:
            return seen(self.batch, self.structure, chosen).ink
        if parts is self.insets:
            return parts.total(self._seen.insets[self.insets.numbers], chosen)
        if parts is self.areas:
            chosen = chosen[self.areas.offsets[self.cells.work] + self.cells.rows["area"]]
        return self.cells.total(self._seen.cells, chosen)

    @cached_property
    def _seen(self) -> Seen:
        return seen(self.batch, self.structure, self.strokes.is_line)
