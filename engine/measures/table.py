"""The standard measures, by name. Each is a measure that a rule could use too."""

import re
from collections.abc import Mapping

from stijl.engine.measures.evaluator import Evaluator, Values
from stijl.grammar.batch import Batch
from stijl.grammar.rules import Aggregate, Expression, Measure, Members, Number, Operation, Property, Side
from stijl.grammar.words import COLORS, X, Y

LISTED_ORDERS = 7  # the last also counts all that are higher


def _count(name: str, where: Expression | None = None) -> Aggregate:
    return Aggregate("count", Members(name, where))


def _over(function: str, name: str, value: str) -> Aggregate:
    return Aggregate(function, Members(name), Property(value))


def _lines_with_order(comparison: str, order: int) -> Aggregate:
    return _count("lines", Operation(comparison, (Property("order"), Number(order))))


STANDARD: Mapping[str, Expression] = {
    "width": Side(X),
    "height": Side(Y),
    "aspect": Measure("aspect"),
    "system": Measure("system"),
    **{name: _count(name) for name in ("lines", "vertical", "horizontal", "seams", "cells")},
    "max_order": _over("max", "lines", "order"),
    **{f"order_{order}": _lines_with_order("==", order) for order in range(1, LISTED_ORDERS)},
    f"order_{LISTED_ORDERS}_up": _lines_with_order(">=", LISTED_ORDERS),
    **{f"{name}_lines": _count("lines", Property(name)) for name in ("spanning", "double", "gap", "edge")},
    "line_width": _over("mean", "lines", "width"),
    "visible_lines": Aggregate("visible", Members("lines")),
    **{name: _count(name) for name in (*COLORS[1:], "colored")},
    "colored_on_edge": _count("colored", Property("edge")),
    "colored_in_corner": _count("colored", Property("corner")),
    **{f"share_{name}": Aggregate("share", Members(name)) for name in COLORS},
    "largest_cell": _over("max", "cells", "share"),
    "smallest_cell": _over("min", "cells", "share"),
    "balance": Measure("balance"),
}


def measure_table(batch: Batch) -> dict[str, Values]:
    """A column for each standard measure. All but `system` are numbers, with NaN where a work has no value."""
    evaluator = Evaluator(batch)
    return {name: evaluator.column(expression) for name, expression in STANDARD.items()}


def mentions_score(expression: str) -> bool:
    """Whether a rule or a measure needs a style to judge by."""
    return bool(re.search(r"\bscore\b", expression, re.IGNORECASE))
