import json

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.neighbors import KernelDensity
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from stijl.engine.learning import estimators, validation
from stijl.engine.learning.predictors import LEAF, Trees, from_plain, gaussians, to_plain
from stijl.engine.learning.tree_rules import nested, rules_in_words
from stijl.engine.learning.tree_study import SETTINGS, Contest

from support.paper import faux

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def scikit_learns_probabilities(kind, trained, inputs, targets, new):
    if kind == "rbf":
        return trained.output_.predict_proba(gaussians(new, *trained.predictor_[:2]))
    if kind == "pnn":
        windows = [
            KernelDensity(bandwidth=trained.predictor_.width).fit(inputs[targets == c]) for c in trained.classes_
        ]
        odds = np.exp([window.score_samples(new) for window in windows]).T * np.bincount(targets)
        return odds / odds.sum(axis=1, keepdims=True)
    return trained.predict_proba(new)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", ["tree", "forest", "mlp", "rbf", "pnn"])
def test_plain_data_predicts_as_scikit_learn_does(kind, classes):
    inputs, targets = make_classification(260, 6, n_informative=4, n_classes=classes, random_state=0)
    inputs, targets, new = inputs[:160], targets[:160], inputs[160:]
    estimator = DecisionTreeClassifier(max_depth=4) if kind == "tree" else estimators.new_estimator(kind, 0)
    trained = estimator.fit(inputs, targets)
    predictor = estimators.trees_of([trained]) if kind == "tree" else estimators.predictor_of(trained)
    stored = from_plain(kind, json.loads(json.dumps(to_plain(predictor))))
    expected = scikit_learns_probabilities(kind, trained, inputs, targets, new)
    assert np.allclose(stored.probabilities(new), expected, atol=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [estimators.PrunedTree(), estimators.ProbabilisticNetwork()], ids=repr)
def test_our_estimators_keep_scikit_learns_rules(estimator):
    check_estimator(estimator)


def test_pruning_keeps_only_the_forks_that_help():
    # x ≤ 0 says class 0; past that, a fork at 5 says class 0 again.
    arrays = [0], [0, LEAF, 0, LEAF, LEAF], [0.0, 0, 5, 0, 0], [1, -1, 3, -1, -1], [2, -1, 4, -1, -1]
    tree = Trees(*map(np.array, arrays), np.array([[5.0, 4], [4, 0], [1, 4], [0, 4], [1, 0]]))

    def rules_after_pruning_on(targets):
        pruned = estimators.pruned(tree, np.array([[-1.0], [1], [2], [9]]), np.array(targets))
        return list(rules_in_words(nested(pruned, ["x"], ["no", "yes"])))

    assert rules_after_pruning_on([0, 1, 1, 0])[1] == "If x is above 0 but at most 5: yes (4 of 4 training works)."
    assert rules_after_pruning_on([0, 1, 1, 1])[1:] == ["If x is above 0: yes (4 of 5 training works)."]
    assert rules_after_pruning_on([0, 0, 0, 0]) == ["Always no (5 of 9 training works)."]


def test_folds_are_stratified_and_keep_groups_whole():
    targets, groups = np.repeat([0, 1, 2], [60, 20, 10]), np.arange(90) // 2
    folds = validation.deal_folds(targets, groups, 5, np.random.default_rng(0))
    assert np.array_equal(folds[::2], folds[1::2])
    assert all(np.bincount(targets[folds == fold]).tolist() == [12, 4, 2] for fold in range(5))


def test_copies_leak_unless_they_are_grouped():
    random = np.random.default_rng(0)
    inputs, targets = {"noise": random.normal(size=(100, 5)).repeat(2, axis=0)}, (np.arange(100) % 2).repeat(2)
    candidates = [validation.Candidate("noise", kind) for kind in ("pnn", "tree")]

    def accuracy(groups):
        outcome = validation.cross_validate(candidates, validation.Examples(inputs, targets, groups), 1, 0)
        return (outcome.selected(candidates) == targets).mean()

    assert accuracy(np.arange(200) // 2) < 0.62 < 0.8 < accuracy(np.arange(200))


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_leave_one_out_finds_a_difference_only_where_there_is_one(setting):
    random = np.random.RandomState(0)
    assert Contest(faux(19, 1), faux(19, 2, horizontal_rate=20)).leave_one_out(setting, True, random) > 0.85
    assert Contest(faux(19, 1), faux(19, 2)).leave_one_out(setting, False, random) < 0.75
