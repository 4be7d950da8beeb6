"""The standard measures: the columns of `describe`."""

import re
from collections.abc import Mapping

from stijl.engine.measures.evaluator import Evaluator, Values
from stijl.grammar.batch import Batch
from stijl.grammar.measures import BUILT_IN
from stijl.grammar.rules import Expression
from stijl.grammar.words import COLORS

STANDARD: Mapping[str, Expression] = {
    name: BUILT_IN[name].formula
    for name in (
        *("width", "height", "aspect", "system", "lines", "vertical", "horizontal", "seams", "cells", "max_order"),
        *(name for name in BUILT_IN if name.startswith("order_")),
        *("spanning_lines", "double_lines", "gap_lines", "edge_lines", "line_width", "visible_lines"),
        *(*COLORS[1:], "colored", "colored_on_edge", "colored_in_corner"),
        *(f"share_{name}" for name in COLORS),
        *("largest_cell", "smallest_cell", "balance"),
    )
}


def measure_table(batch: Batch) -> dict[str, Values]:
    """A column for each standard measure. All but `system` are numbers, with NaN where a work has no value."""
    evaluator = Evaluator(batch)
    return {name: evaluator.column(expression) for name, expression in STANDARD.items()}


def mentions_score(expression: str) -> bool:
    """Whether a rule or a measure needs a style to judge by."""
    return bool(re.search(r"\bscore\b", expression, re.IGNORECASE))
