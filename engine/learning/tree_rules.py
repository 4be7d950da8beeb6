"""A decision tree as nested questions, and as rules in words."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stijl.engine.learning.predictors import LEAF, Trees

Bounds = dict[str, tuple[float, float]]  # a feature is above the first, and at most the second


class Leaf(NamedTuple):
    verdict: str
    right: int  # training works of that class
    works: int


class Fork(NamedTuple):
    feature: str
    threshold: float
    at_most: "Fork | Leaf"
    above: "Fork | Leaf"


def nested(tree: Trees, features: Sequence[str], classes: Sequence[str], depth: float = math.inf) -> Fork | Leaf:
    """The tree's first `depth` levels of questions."""

    def below(node: int, level: int) -> Fork | Leaf:
        if tree.feature[node] == LEAF or level >= depth:
            counts = tree.counts[node]
            return Leaf(classes[counts.argmax()], int(counts.max()), int(counts.sum()))
        children = below(tree.at_most[node], level + 1), below(tree.above[node], level + 1)
        return Fork(features[tree.feature[node]], float(tree.threshold[node]), *children)

    return below(0, 0)


def rules_in_words(node: Fork | Leaf, bounds: Bounds | None = None) -> Iterator[str]:
    """A sentence for each leaf."""
    bounds = bounds or {}
    if isinstance(node, Leaf):
        conditions = " and ".join(f"{feature} is {_span(*span)}" for feature, span in bounds.items())
        verdict = f"{node.verdict} ({node.right} of {node.works} training works)."
        yield f"If {conditions}: {verdict}" if bounds else f"Always {verdict}"
        return
    low, high = bounds.get(node.feature, (-math.inf, math.inf))
    yield from rules_in_words(node.at_most, {**bounds, node.feature: (low, node.threshold)})
    yield from rules_in_words(node.above, {**bounds, node.feature: (node.threshold, high)})


def _span(low: float, high: float) -> str:
    limits = (("above", low), ("at most", high))
    return " but ".join(f"{words} {limit:.4g}" for words, limit in limits if math.isfinite(limit))
