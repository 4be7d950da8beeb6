"""Decision trees as plain data: taken from scikit-learn, stored as lists, and walked by a kernel.

Trees see features as whole numbers, their *levels*. That keeps thresholds short and exact, and a work's verdict
the same after a file has rounded its coordinates.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.engine.measures.features import features
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints
from stijl.grammar.kernel import inline_kernel, kernel, runner

Levels = NDArray[np.int32]  # [work, feature]
Index = np.uint64  # unsigned, so that kernels need not allow for counting from the end
Indices = NDArray[np.uint32]
PER_UNIT = 10_000
TOP_LEVEL = 2**24  # scikit-learn's trees compare in single precision, which is exact up to here
LEAF = -1
DECIMALS = 4


def levels(batch: Batch) -> Levels:
    values = features(batch)
    values *= PER_UNIT
    values += 0.5
    return np.clip(values, 0, TOP_LEVEL, out=np.empty(values.shape, np.int32), casting="unsafe")


class Forest(NamedTuple):
    """Nodes lie breadth first: the roots, and then the two children of each fork in turn.

    A leaf leads back to itself, so every walk can take `depth` steps, with no branch for the processor to guess.
    """

    trees: int
    depth: int
    feature: Indices  # [node]
    threshold: Levels  # levels up to this go to the first child
    first_child: Indices
    value: Floats  # a fork's is the mean of the leaves under it, over the works that it was trained on

    @property
    def is_fork(self) -> Bools:
        return np.not_equal(self.first_child, np.arange(len(self.value)))

    def total(self, works: Levels) -> Floats:
        """For each work, the sum of its leaves."""
        totals = np.empty(len(works))
        runner(add_leaves, len(works))(self, works, totals)
        return totals

    def leaves(self, works: Levels) -> Ints:
        """[work, tree]: the node that it ends in."""
        leaves = np.empty((len(works), self.trees), np.int64)
        runner(list_leaves, len(works))(self, works, leaves)
        return leaves

    def credits(self, works: Levels) -> Floats:
        """[work, feature]: how far the forks on that feature moved the work's total."""
        credits = np.zeros(works.shape)
        runner(add_credits, len(works))(self, works, credits)
        return credits


@inline_kernel
def child_for(forest: Forest, node: Index, work: Levels) -> Index:
    return np.uint64(forest.first_child[node]) + np.uint64(work[forest.feature[node]] > forest.threshold[node])


@inline_kernel
def leaf_for(forest: Forest, root: int, work: Levels) -> Index:
    node = np.uint64(root)
    for _ in range(forest.depth):
        node = child_for(forest, node, work)
    return node


@kernel
def add_leaves(forest: Forest, works: Levels, totals: Floats) -> None:
    for i in range(len(works)):
        work, total = works[i], 0.0
        for root in range(forest.trees):
            total += forest.value[leaf_for(forest, root, work)]
        totals[i] = total


@kernel
def list_leaves(forest: Forest, works: Levels, leaves: Ints) -> None:
    for root in range(forest.trees):
        for i in range(len(works)):
            leaves[i, root] = leaf_for(forest, root, works[i])


@kernel
def add_credits(forest: Forest, works: Levels, credits: Floats) -> None:
    for i in range(len(works)):
        for root in range(forest.trees):
            node = np.uint64(root)
            for _ in range(forest.depth):
                child = child_for(forest, node, works[i])
                credits[i, forest.feature[node]] += forest.value[child] - forest.value[node]
                node = child


def _linked(trees: int, feature: Ints, threshold: Ints, value: Floats) -> Forest:
    """From nodes in breadth-first order, whose feature is `LEAF` in a leaf."""
    is_fork, nodes = feature != LEAF, np.arange(len(feature))
    first_child = np.where(is_fork, trees + 2 * (np.cumsum(is_fork) - 1), nodes)
    if (first_child <= nodes)[is_fork].any():
        raise ValueError("a tree leads back into itself")
    depth = int(_depths(trees, is_fork)[-1])
    limits = np.where(is_fork, threshold.clip(-1, TOP_LEVEL), TOP_LEVEL).astype(np.int32)
    return Forest(trees, depth, feature.clip(0).astype(np.uint32), limits, first_child.astype(np.uint32), value)


def _depths(trees: int, is_fork: Bools) -> Ints:
    ends, forks = [trees], np.flatnonzero(is_fork)
    while ends[-1] < len(is_fork):
        ends.append(trees + 2 * int(np.searchsorted(forks, ends[-1])))
    return np.searchsorted(ends, np.arange(len(is_fork)), "right")


FLAT = _linked(1, np.array([LEAF]), np.zeros(1, np.int64), np.zeros(1))  # 0 for every work


def _features_of(forest: Forest) -> Ints:
    return np.where(forest.is_fork, forest.feature.astype(np.int64), LEAF)


def together(*forests: Forest) -> Forest:
    """One forest with the trees of all."""
    order = np.argsort(np.concatenate([_depths(forest.trees, forest.is_fork) for forest in forests]), kind="stable")
    columns = zip(*((_features_of(forest), forest.threshold, forest.value) for forest in forests), strict=True)
    return _linked(sum(forest.trees for forest in forests), *(np.concatenate(column)[order] for column in columns))


def fences(low: Ints, high: Ints, cost: float) -> Forest:
    """Trees of one fork each, which take off `cost` for every feature that is below `low` or above `high`."""
    count = len(low)
    feature = np.concatenate([np.tile(np.arange(count), 2), np.full(4 * count, LEAF)])
    threshold = np.concatenate([low - 1, high, np.zeros(4 * count, np.int64)])
    value = np.concatenate([np.zeros(2 * count), np.tile([-cost, 0.0], count), np.tile([0.0, -cost], count)])
    return _linked(2 * count, feature, threshold, value)


def forest_of(estimators: Iterable[Any], scale: float = 1.0) -> Forest:
    """scikit-learn's fitted trees, with each leaf's value (of a classifier, the last class's share) times `scale`."""
    nodes = [(estimator.tree_, 0) for estimator in estimators]
    trees = len(nodes)
    for tree, node in nodes:
        if tree.children_left[node] != LEAF:
            nodes += [(tree, tree.children_left[node]), (tree, tree.children_right[node])]
    rows = [(t.feature[n], t.threshold[n], t.value[n, 0, -1], t.weighted_n_node_samples[n]) for t, n in nodes]
    feature, threshold, value, weight = map(np.array, zip(*rows, strict=True))
    forest = _linked(trees, np.maximum(feature, LEAF), np.floor(threshold).astype(np.int64), value * scale)
    for fork in np.flatnonzero(forest.is_fork)[::-1]:
        low, high = forest.first_child[fork], forest.first_child[fork] + 1
        forest.value[fork] = (forest.value[low] * weight[low] + forest.value[high] * weight[high]) / weight[fork]
    return forest._replace(value=forest.value.round(DECIMALS))


def store_forest(forest: Forest) -> dict[str, Any]:
    return {
        "trees": forest.trees,
        "feature": _features_of(forest).tolist(),
        "threshold": forest.threshold[forest.is_fork].tolist(),
        "value": [int(value) if value.is_integer() else value for value in forest.value.round(DECIMALS).tolist()],
    }


def read_forest(stored: Mapping[str, Any], columns: Sequence[int] | Ints) -> Forest:
    """A stored forest, whose feature i is column `columns[i]`. Raises ValueError unless every walk ends in a leaf."""
    trees, feature = int(stored["trees"]), np.array(stored["feature"], np.int64)
    value, threshold = np.asarray_chkfinite(stored["value"], np.float64), np.zeros_like(feature)
    forks = np.flatnonzero(feature != LEAF)
    if not (trees > 0 and feature.shape == value.shape == (trees + 2 * len(forks),)):
        raise ValueError("a forest has the wrong number of nodes")
    if feature.min() < LEAF or feature.max() >= len(columns):
        raise ValueError("a tree asks for a feature that is not listed")
    threshold[forks] = np.array(stored["threshold"], np.int64).reshape(len(forks))
    feature[forks] = np.take(columns, feature[forks])
    return _linked(trees, feature, threshold, value)
