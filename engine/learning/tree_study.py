"""The 2010 paper's experiment: can a decision tree tell Mondrian's finished works from others?"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn import config_context

from stijl.engine.learning.color_weights import EQUAL_WEIGHTS, learn_weights, moments_of, torques_of
from stijl.engine.learning.estimators import PRUNING_SHARE, grow_tree
from stijl.engine.learning.paper_features import CENTRE_FEATURES, MEANINGS, layout_features, weight_features
from stijl.engine.learning.predictors import Trees
from stijl.engine.measures.evaluator import Evaluator
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints

FINISHED, OTHER = range(2)


class Setting(NamedTuple):
    """A column of the paper's Table 2."""

    without: Collection[str] = ()
    learns_weights: bool = False

    @property
    def features(self) -> list[str]:
        return [name for name in MEANINGS if name not in self.without]


SETTINGS = {
    "default weights": Setting(),
    "no visual centre": Setting(without=CENTRE_FEATURES),
    "learned weights": Setting(learns_weights=True),
}


class Contest:
    """Finished works against others, measured once."""

    def __init__(self, finished: Batch, others: Batch) -> None:
        evaluator = Evaluator(Batch.join([finished, others]))
        self.targets = np.repeat([FINISHED, OTHER], [len(finished), len(others)])
        self.layout = layout_features(evaluator)
        self._moments, self._torques = moments_of(evaluator.cells), torques_of(evaluator.cells)
        self._weights: dict[bytes, Floats] = {}

    def inputs(self, setting: Setting, training: Bools | bool = True) -> Floats:
        """Every work's features. Weights are learned from the finished works of the training set alone."""
        weights = self._learned(training & (self.targets == FINISHED)) if setting.learns_weights else EQUAL_WEIGHTS
        columns = {**self.layout, **weight_features(self._moments, weights)}
        return np.array([columns[name] for name in setting.features]).T

    def _learned(self, works: Bools) -> Floats:
        if works.tobytes() not in self._weights:
            self._weights[works.tobytes()] = learn_weights(self._torques[works])
        return self._weights[works.tobytes()]

    def tree(self, setting: Setting, pruning: bool, seed: int) -> Trees:
        """A tree learned from all the works."""
        return grow_tree(self.inputs(setting), self.targets, 2, PRUNING_SHARE * pruning, _random(seed))

    def medians(self, setting: Setting, feature: str) -> list[float]:
        """Among the finished works, and among the others."""
        values = self.inputs(setting)[:, setting.features.index(feature)]
        return [float(np.median(values[self.targets == side])) for side in (FINISHED, OTHER)]

    def leave_one_out(
        self, setting: Setting, pruning: bool, random: np.random.RandomState, groups: Ints | None = None
    ) -> float:
        """The accuracy on each work in turn or, with `groups`, on each painting with all its states."""
        groups, right = np.arange(len(self.targets)) if groups is None else groups, 0
        with config_context(skip_parameter_validation=True):
            for left_out in (groups == group for group in np.unique(groups)):
                inputs = self.inputs(setting, ~left_out)
                tree = grow_tree(inputs[~left_out], self.targets[~left_out], 2, PRUNING_SHARE * pruning, random)
                right += int((tree.probabilities(inputs[left_out]).argmax(axis=1) == self.targets[left_out]).sum())
        return right / len(self.targets)


def _random(seed: int) -> np.random.RandomState:
    """The kind that scikit-learn takes, from a seed of any size."""
    return np.random.RandomState(np.random.MT19937(seed))


def repeated(
    contests: Sequence[Contest], setting: Setting, pruning: bool, seed: int, groups: Ints | None = None
) -> Iterator[float]:
    """The leave-one-out accuracy in each contest. Pruning sets, and ties between splits, differ between them."""
    random = _random(seed)
    return (contest.leave_one_out(setting, pruning, random, groups) for contest in contests)
