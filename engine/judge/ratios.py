"""Learning a density ratio, real over fake: a classifier whose log odds are calibrated on held-out folds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.stats import mannwhitneyu
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from stijl.engine.judge.filter import Ratio, panel_of
from stijl.engine.judge.forest import FLAT, Forest, Levels, fences, forest_of, together
from stijl.grammar.geometry import Bools, Floats, Ints

FOLDS = PANELS = 5
SIGNIFICANCE = 0.01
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
        n_estimators=70,
        learning_rate=0.11,
        max_depth=3,
        subsample=0.5,
        max_features=0.2,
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
    """Each panel's forest learns from the paintings of the other panels, so no work is judged by trees that saw it.

    Where nearly all the paintings fall to one panel, there is one forest, and it has seen them all.
    """
    works, is_real = np.concatenate([real, fake]), np.arange(len(real) + len(fake)) < len(real)
    panels = panel_of(works, PANELS)
    unseen = [
        np.r_[np.isin(groups, groups[panels[is_real] == panel]), panels[~is_real] == panel] for panel in range(PANELS)
    ]
    has_panels = all(np.mean(each[is_real]) <= 0.5 for each in unseen)
    if not has_panels:
        splits = [tested for _, tested in folds(groups, 2 * FOLDS)]  # so that each is taught by nearly all
        panels = np.arange(len(works)) % len(splits)
        for number, tested in enumerate(splits):
            panels[tested] = number
        unseen = [panels == number for number in range(len(splits))]
    forests = [fenced(works[~each], is_real[~each], fence_cost) for each in unseen]
    held_out = np.choose(panels, [forest.total(works) for forest in forests])
    slope, intercept = calibration(held_out, is_real)
    kept = [
        each._replace(value=each.value * slope)
        for each in (forests if has_panels else [fenced(works, is_real, fence_cost)])
    ]
    held_out = slope * held_out + intercept
    return Learned(Ratio(kept if slope else [FLAT], intercept), held_out[is_real], held_out[~is_real])


def calibration(outputs: Floats, is_real: Bools) -> tuple[float, float]:
    """The line from a classifier's outputs to log odds. One that does no better than chance might is flattened."""
    if mannwhitneyu(outputs[is_real], outputs[~is_real], alternative="greater").pvalue > SIGNIFICANCE:
        return 0.0, 0.0
    line = LogisticRegression().fit(outputs[:, None], is_real, even_weights(is_real))
    return max(float(line.coef_[0, 0]), 0.0), float(line.intercept_[0])
