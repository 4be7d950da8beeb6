"""Learning a density ratio, real over fake: a classifier whose log odds are calibrated on held-out folds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from stijl.engine.judge.filter import Ratio
from stijl.engine.judge.forest import Forest, Levels, fences, forest_of, together
from stijl.grammar.geometry import Bools, Floats, Ints

FOLDS = 5
SEED = 1917
MARGIN = 0.5  # of a deviation, between the furthest real work and its fence


class Learned(NamedTuple):
    """A ratio, and its log for each training work as given by a classifier that never saw that work."""

    ratio: Ratio
    real: Floats
    fake: Floats


def folds(groups: Ints, most: int = FOLDS) -> Iterator[tuple[Ints, Ints]]:
    """The rows to train on and to hold out, in turn. No group is ever on both sides."""
    splitter = GroupKFold(min(most, len(np.unique(groups))), shuffle=True, random_state=SEED)
    yield from splitter.split(groups, groups=groups)


def even_weights(is_real: Bools) -> Floats:
    """Each side weighs as much in all as there are real works."""
    return np.where(is_real, 1.0, is_real.sum() / np.sum(~is_real))


def booster() -> GradientBoostingClassifier:
    return GradientBoostingClassifier(
        n_estimators=160,
        learning_rate=0.05,
        max_depth=4,
        subsample=0.5,
        max_features=0.1,
        min_weight_fraction_leaf=0.02,
        init="zero",
        random_state=SEED,
    )


def boosted(works: Levels, is_real: Bools) -> Forest:
    classifier = booster().fit(works, is_real, even_weights(is_real))
    return forest_of(classifier.estimators_[:, 0], classifier.learning_rate)


def fenced(works: Levels, is_real: Bools, cost: float) -> Forest:
    """Trees alone would pass any oddity that no fake had, so each feature beyond all the real works has a cost."""
    if not cost:
        return boosted(works, is_real)
    real = works[is_real].astype(np.int64)
    margin = (MARGIN * real.std(axis=0)).astype(np.int64)
    return together(boosted(works, is_real), fences(real.min(axis=0) - margin, real.max(axis=0) + margin, cost))


def learn_ratio(real: Levels, groups: Ints, fake: Levels, fence_cost: float = 0.0) -> Learned:
    works, is_real = np.concatenate([real, fake]), np.arange(len(real) + len(fake)) < len(real)
    held_out, splits = np.empty(len(works)), list(folds(groups))
    for fold, (_, real_rows) in enumerate(splits):
        tested = np.zeros(len(works), np.bool_)
        tested[real_rows] = tested[len(real) + fold :: len(splits)] = True
        held_out[tested] = fenced(works[~tested], is_real[~tested], fence_cost).total(works[tested])
    slope, intercept = calibration(held_out, is_real)
    forest, held_out = fenced(works, is_real, fence_cost), slope * held_out + intercept
    return Learned(Ratio(forest._replace(value=forest.value * slope), intercept), held_out[is_real], held_out[~is_real])


def calibration(outputs: Floats, is_real: Bools) -> tuple[float, float]:
    """The line from a classifier's outputs to log odds. One that tells nothing on held-out works is flattened."""
    line = LogisticRegression().fit(outputs[:, None], is_real, even_weights(is_real))
    slope, intercept = float(line.coef_[0, 0]), float(line.intercept_[0])
    return (slope, intercept) if slope > 0 else (0.0, 0.0)
