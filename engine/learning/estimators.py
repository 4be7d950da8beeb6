"""The classifiers, as scikit-learn estimators, and how each becomes the plain arrays of `predictors`."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from stijl.engine.learning import predictors
from stijl.engine.learning.predictors import LEAF, Parzen, Perceptron, Predictor, RadialBasis, Trees
from stijl.grammar.geometry import Floats, Ints

PRUNING_SHARE = 0.2


def new_estimator(kind: str, seed: int) -> Any:
    """An untrained classifier for standardised inputs."""
    return {
        "tree": PrunedTree(random_state=seed),
        "forest": ExtraTreesClassifier(100, max_leaf_nodes=256, random_state=seed),
        "mlp": MLPClassifier((16,), "tanh", solver="lbfgs", alpha=1.0, max_iter=100, random_state=seed),
        "rbf": RadialBasisNetwork(random_state=seed),
        "pnn": ProbabilisticNetwork(random_state=seed),
    }[kind]


def predictor_of(estimator: Any) -> Predictor:
    """A trained classifier's arrays."""
    if isinstance(estimator, ExtraTreesClassifier):
        return trees_of(estimator.estimators_)
    if isinstance(estimator, MLPClassifier):
        (hidden_weights, weights), (hidden_biases, biases) = estimator.coefs_, estimator.intercepts_
        return Perceptron(hidden_weights, hidden_biases, *_score_for_each_class(weights, biases))
    predictor: Predictor = estimator.predictor_
    return predictor


def _score_for_each_class(weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
    """For two classes scikit-learn scores only the second, against 0 for the first."""
    return (np.pad(weights, ((0, 0), (1, 0))), np.pad(biases, (1, 0))) if len(biases) == 1 else (weights, biases)


def trees_of(classifiers: list[Any]) -> Trees:
    trees = [classifier.tree_ for classifier in classifiers]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    feature, threshold, left, right, value, works = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right", "value", "weighted_n_node_samples")
    )
    at_most, above = (np.where(left < 0, LEAF, children + np.repeat(roots, sizes)) for children in (left, right))
    return Trees(roots, feature.clip(LEAF), threshold, at_most, above, np.rint(value[:, 0] * works[:, None]))


def grow_tree(inputs: Floats, targets: Ints, classes: int, pruning_share: float, random: Any) -> Trees:
    """A tree of Gini splits, grown in full on some works, then cut back by its errors on the others."""
    order = random.permutation(len(targets))
    held, growing = np.split(order, [round(pruning_share * len(order))])
    classifier = DecisionTreeClassifier(random_state=random)
    tree = trees_of([classifier.fit(inputs[growing].astype(np.float32), targets[growing], check_input=False)])
    counts = np.zeros((len(tree.counts), classes))
    counts[:, classifier.classes_] = tree.counts
    tree = tree._replace(counts=counts)
    return pruned(tree, inputs[held], targets[held]) if len(held) else tree


def pruned(tree: Trees, inputs: Floats, targets: Ints) -> Trees:
    """Reduced-error pruning: from the leaves up, a fork becomes a leaf unless it gets more of these works right."""
    reaching, feature = np.zeros_like(tree.counts), tree.feature.copy()
    np.add.at(reaching, (tree.leaves(inputs)[:, 0], targets), 1)
    right, verdicts = np.zeros(len(feature)), tree.counts.argmax(axis=1)
    for node in reversed(range(len(feature))):
        as_fork = -1.0
        if feature[node] != LEAF:
            reaching[node] = reaching[tree.at_most[node]] + reaching[tree.above[node]]
            as_fork = right[tree.at_most[node]] + right[tree.above[node]]
        right[node] = max(as_fork, reaching[node, verdicts[node]])
        if right[node] == reaching[node, verdicts[node]]:
            feature[node] = LEAF
    return tree._replace(feature=feature)


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """What scikit-learn expects, around one of the predictors."""

    random_state: Any

    def fit(self, X: Any, y: Any) -> Self:
        inputs, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        self.classes_, targets = np.unique(labels, return_inverse=True)
        self.predictor_ = self._train(inputs, targets, check_random_state(self.random_state))
        return self

    def _train(self, inputs: Floats, targets: Ints, random: Any) -> Predictor:
        raise NotImplementedError

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.predictor_.probabilities(validate_data(self, X, dtype=float, reset=False))

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class PrunedTree(_Classifier):
    """The 2010 paper's decision tree. With a `pruning_share` of 0 it is not pruned."""

    def __init__(self, pruning_share: float = PRUNING_SHARE, random_state: Any = None) -> None:
        self.pruning_share, self.random_state = pruning_share, random_state

    def _train(self, inputs: Floats, targets: Ints, random: Any) -> Predictor:
        return grow_tree(inputs, targets, len(self.classes_), self.pruning_share, random)


class RadialBasisNetwork(_Classifier):
    """Gaussian units at k-means centres, as wide as the inputs' spread, under a logistic output layer."""

    def __init__(self, units: int = 100, C: float = 100.0, random_state: Any = None) -> None:
        self.units, self.C, self.random_state = units, C, random_state

    def _train(self, inputs: Floats, targets: Ints, random: Any) -> Predictor:
        centres = np.unique(inputs, axis=0)
        if len(centres) > self.units:
            centres = KMeans(self.units, n_init=1, max_iter=20, random_state=random).fit(inputs).cluster_centers_
        width = _spread(inputs)
        output = LogisticRegression(C=self.C, solver="newton-cg")
        self.output_ = output.fit(predictors.gaussians(inputs, centres, width), targets)
        return RadialBasis(centres, width, *_score_for_each_class(output.coef_.T, output.intercept_))


class ProbabilisticNetwork(_Classifier):
    """Parzen windows on at most `patterns` works, of the width with the least leave-one-out Brier score."""

    def __init__(self, patterns: int = 1000, random_state: Any = None) -> None:
        self.patterns, self.random_state = patterns, random_state

    def _train(self, inputs: Floats, targets: Ints, random: Any) -> Predictor:
        kept = np.sort(random.permutation(len(targets))[: self.patterns])
        patterns, votes = inputs[kept], np.eye(len(self.classes_))[targets[kept]]
        distances = predictors.squared_distances(patterns, patterns)
        np.fill_diagonal(distances, 1e200)
        widths = _spread(inputs) * np.geomspace(1, 1 / 64, 13)
        errors = [((predictors.softmax(-distances / (2 * width**2)) @ votes - votes) ** 2).sum() for width in widths]
        return Parzen(patterns, float(widths[np.argmin(errors)]), votes)


def _spread(inputs: Floats) -> float:
    """The root mean square distance from the mean."""
    return float(np.sqrt(inputs.var(axis=0).sum())) or 1.0
