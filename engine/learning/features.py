"""A classifier's features, by name: whole sets of them, single measures, or any expression of the rule language."""

import functools
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from stijl.engine.learning.paper_features import MEANINGS, paper_features
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.table import STANDARD
from stijl.engine.measures.wholes import SYSTEMS
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError, nearest_hint
from stijl.grammar.geometry import Floats
from stijl.grammar.language.reading import parse_measure
from stijl.grammar.measures import BUILT_IN, OWN
from stijl.grammar.rules import Expression, Own

HIGHEST_ORDER = 7  # which also counts all that are higher
BLOCK = 8192  # works measured at a time

ORDER_COUNTS = tuple(
    f"count({members} where order {'>=' if order == HIGHEST_ORDER else '=='} {order})"
    for members in ("lines", "red", "yellow", "blue", "gray", "black")
    for order in range(1, HIGHEST_ORDER + 1)
)
# A canvas's size and unit say how a work was digitised, and would let a classifier tell sources apart by that.
IN_CANVAS_UNITS = ("width", "height", "line_width")
SYSTEM_TRUTHS = tuple(f"system == {system}" for system in SYSTEMS[:-1])

SETS = {
    "measures": (*(name for name in STANDARD if name not in (*IN_CANVAS_UNITS, "system")), *SYSTEM_TRUTHS),
    "orders": ORDER_COUNTS,
    "paper": tuple(MEANINGS),
    "system": SYSTEM_TRUTHS,
}
DEFAULT_FEATURES = "measures"


class UnknownFeatureError(StijlError):
    """Perhaps a user's measure that this program has not registered."""


def feature_names(features: str | Iterable[str], own: Mapping[str, Own] = OWN) -> tuple[str, ...]:
    """Single features, each once. A text may list several, between commas."""
    texts = [part for text in ([features] if isinstance(features, str) else features) for part in _listed(text)]
    names = tuple(dict.fromkeys(name for text in texts for name in SETS.get(text.lower(), [_known(text)])))
    if not names:
        raise StijlError("no features are chosen", f"choose a set ({', '.join(SETS)}), a measure or an expression")
    for name in names:
        if name not in MEANINGS:
            _expression(name, own)
    return names


def _listed(text: str) -> list[str]:
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


def _known(text: str) -> str:
    return text.lower() if text.lower() in (*BUILT_IN, *MEANINGS) else text


def _expression(name: str, own: Mapping[str, Own]) -> Expression:
    if name in BUILT_IN:
        return BUILT_IN[name].formula
    return _parsed(name, tuple(own.items()))


@functools.lru_cache(1024)
def _parsed(name: str, own: tuple[tuple[str, Own], ...]) -> Expression:
    try:
        return parse_measure(name, file="--features", own=dict(own))
    except StijlError:
        if name.isidentifier():
            hint = nearest_hint(name, [*SETS, *dict(own), *BUILT_IN, *MEANINGS])
            raise UnknownFeatureError(f"there is no feature '{name}'", hint) from None
        raise


def _refuse_score(batch: Batch) -> Floats:
    raise StijlError("'score' cannot be a feature: it depends on a style, which a model does not carry")


def feature_matrix(batch: Batch, names: Sequence[str], own: Mapping[str, Own] = OWN) -> Floats:
    """[work, feature], with NaN where a work has no value."""
    matrix = np.empty((len(batch), len(names)))
    wants_paper = any(name in MEANINGS and name not in STANDARD for name in names)
    for start in range(0, len(batch), BLOCK):
        evaluator = Evaluator(batch[start : start + BLOCK], _refuse_score)
        ready = paper_features(evaluator) if wants_paper else {}
        for column, name in enumerate(names):
            matrix[start : start + BLOCK, column] = (
                ready[name] if name in ready else evaluator.value(_expression(name, own))
            )
    matrix[np.isinf(matrix)] = np.nan
    return matrix
