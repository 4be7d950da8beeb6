"""Trained classifiers as plain arrays, applied with NumPy alone. Each takes standardised inputs, [work, feature]."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from stijl.grammar.geometry import Floats, Ints

LEAF = -1


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def squared_distances(inputs: Floats, centres: Floats) -> Floats:
    return np.asarray(((inputs**2).sum(axis=1)[:, None] - 2 * inputs @ centres.T + (centres**2).sum(axis=1)).clip(0))


class Trees(NamedTuple):
    """One decision tree, or a forest that averages several. A node's children come after it."""

    roots: Ints
    feature: Ints  # [node], or LEAF
    threshold: Floats
    at_most: Ints  # the child for inputs up to the threshold
    above: Ints
    counts: Floats  # [node, class]: the training works that reached it

    def leaves(self, inputs: Floats) -> Ints:
        """[work, tree]"""
        inputs = inputs.astype(np.float32)  # as scikit-learn compares them
        nodes = np.tile(self.roots, len(inputs))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.feature[nodes[moving]] != LEAF]):
            at = nodes[moving]
            is_low = inputs[moving // len(self.roots), self.feature[at]] <= self.threshold[at]
            nodes[moving] = np.where(is_low, self.at_most[at], self.above[at])
        return nodes.reshape(len(inputs), len(self.roots))

    def probabilities(self, inputs: Floats) -> Floats:
        shares = self.counts / self.counts.sum(axis=1, keepdims=True)
        return np.asarray(shares[self.leaves(inputs)].mean(axis=1))

    def require_sound(self, features: int) -> None:
        """Raise ValueError unless every path ends in a leaf."""
        forks, nodes = np.flatnonzero(self.feature != LEAF), len(self.feature)
        children = np.stack([self.at_most[forks], self.above[forks]])
        same_length = all(len(column) == nodes for column in self[1:])
        if not (same_length and (children > forks).all() and (children < nodes).all()):
            raise ValueError("a tree's nodes do not fit together")
        if not (self.roots.ndim == 1 and self.roots.size and self.roots.min() >= 0 and self.roots.max() < nodes):
            raise ValueError("a tree has no root")
        if not (self.feature.min() >= LEAF and self.feature.max() < features and self.counts.sum(axis=1).min() > 0):
            raise ValueError("a tree's node is out of range")


class Perceptron(NamedTuple):
    """One hidden layer of tanh units."""

    hidden_weights: Floats
    hidden_biases: Floats
    weights: Floats
    biases: Floats

    def probabilities(self, inputs: Floats) -> Floats:
        return softmax(np.tanh(inputs @ self.hidden_weights + self.hidden_biases) @ self.weights + self.biases)


class RadialBasis(NamedTuple):
    """A hidden layer of Gaussian units of one width."""

    centres: Floats
    width: float
    weights: Floats
    biases: Floats

    def probabilities(self, inputs: Floats) -> Floats:
        return softmax(gaussians(inputs, self.centres, self.width) @ self.weights + self.biases)


def gaussians(inputs: Floats, centres: Floats, width: float) -> Floats:
    return np.exp(-squared_distances(inputs, centres) / (2 * width**2))


class Parzen(NamedTuple):
    """A probabilistic neural network (Specht, 1990): each training pattern votes for its class, more so if near."""

    patterns: Floats
    width: float
    votes: Floats  # [pattern, class]

    def probabilities(self, inputs: Floats) -> Floats:
        return softmax(-squared_distances(inputs, self.patterns) / (2 * self.width**2)) @ self.votes


Predictor = Trees | Perceptron | RadialBasis | Parzen
PREDICTORS: dict[str, Any] = {"tree": Trees, "forest": Trees, "mlp": Perceptron, "rbf": RadialBasis, "pnn": Parzen}


def to_plain(predictor: Predictor) -> dict[str, Any]:
    return {name: np.asarray(array).tolist() for name, array in predictor._asdict().items()}


def from_plain(kind: str, stored: Mapping[str, Any]) -> Predictor:
    types = PREDICTORS[kind].__annotations__
    arrays = {name: np.asarray_chkfinite(stored[name], np.int64 if types[name] == Ints else float) for name in types}
    predictor: Predictor = PREDICTORS[kind](**arrays)
    return predictor
