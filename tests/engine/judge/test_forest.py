import json

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor

from stijl.engine.judge.forest import fences, forest_of, levels, read_forest, store_forest, together
from stijl.engine.judge.ratios import boosted, booster, even_weights

from support.judge import paper_works, tall


@pytest.fixture(scope="module")
def examples():
    works = paper_works(400, seed=1)
    return levels(works), tall(works) ^ (np.arange(400) % 5 == 0), levels(paper_works(60, seed=2))


def through_json(forest, features):
    return read_forest(json.loads(json.dumps(store_forest(forest))), np.arange(features))


def test_stored_boosted_trees_answer_as_scikit_learn_does(examples, both_ways):
    works, labels, unseen = examples
    forest = through_json(boosted(works, labels), works.shape[1])
    expected = booster().fit(works, labels, even_weights(labels)).decision_function(unseen)
    assert forest.total(unseen) == pytest.approx(expected, abs=2e-3)
    assert expected.std() > 0.3
    assert forest.credits(unseen).sum(axis=1) + forest.value[: forest.trees].sum() == pytest.approx(
        forest.total(unseen)
    )


def test_deep_trees_reach_the_leaves_that_scikit_learn_does(examples, both_ways):
    works, _, unseen = examples
    trees = ExtraTreesRegressor(4, random_state=0).fit(works, np.arange(len(works))).estimators_
    forest = through_json(forest_of(trees), works.shape[1])
    assert pytest.approx(np.array([tree.predict(unseen) for tree in trees])) == forest.value[forest.leaves(unseen)].T


def test_fences_add_their_cost_for_each_feature_beyond_them(examples):
    works, labels, unseen = examples
    low, high = np.quantile(works, [0.1, 0.9], axis=0).astype(np.int64)
    trees = boosted(works, labels)
    forest = through_json(together(trees, fences(low, high, 0.5)), works.shape[1])
    beyond = ((unseen < low) | (unseen > high)).sum(axis=1)
    assert forest.total(unseen) == pytest.approx(trees.total(unseen) - 0.5 * beyond)


def test_features_are_found_by_name_wherever_they_now_stand():
    stump = {"trees": 1, "feature": [0, -1, -1], "threshold": [5], "value": [0, -1, 1]}
    assert read_forest(stump, [2]).total(np.array([[9, 9, 5], [0, 0, 6]], np.int32)).tolist() == [-1, 1]


@pytest.mark.parametrize(
    "damage",
    [
        {"trees": 2},
        {"trees": -1, "feature": [0], "value": [0]},
        {"feature": [1, -1, -1]},
        {"feature": [-2, -1, -1]},
        {"feature": [-1, 0, -1]},
        {"threshold": []},
        {"value": [0, 1]},
        {"value": [0, float("nan"), 1]},
    ],
)
def test_a_forest_that_could_lead_a_kernel_astray_is_refused(damage):
    with pytest.raises(ValueError):
        read_forest({"trees": 1, "feature": [0, -1, -1], "threshold": [5], "value": [0, -1, 1], **damage}, [0])
