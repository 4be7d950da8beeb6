"""Turning a ratio into a filter: the ceiling, and the corrections that keep each period's part."""

import numpy as np
from scipy.optimize import brentq
from sklearn.ensemble import RandomForestRegressor

from stijl.engine.judge.forest import Forest, Levels, forest_of
from stijl.engine.judge.ratios import SEED
from stijl.grammar.geometry import Floats

ACCEPTANCE = 0.75  # a harsher filter does no better on new paintings, and draws works towards the fitted ones
TREES, MOST_KINDS, LEAST_OF_A_KIND = 3, 5, 10
SWEEPS = 8
MOST_CORRECTION = 0.5  # by one tree, to the log ratio


def chances(log_ratios: Floats, log_ceiling: float) -> Floats:
    return np.exp(np.minimum(log_ratios - log_ceiling, 0.0))


def ceiling_for(log_ratios: Floats) -> float:
    """The log ceiling at which `ACCEPTANCE` of these works pass, or more if hardly any would stand above it."""
    highest = float(np.quantile(log_ratios, 0.99))
    if chances(log_ratios, highest).mean() >= ACCEPTANCE:
        return highest
    return float(brentq(lambda ceiling: chances(log_ratios, ceiling).mean() - ACCEPTANCE, log_ratios.min(), highest))


def proportions(real: Levels, years: Floats, faux: Levels, log_ratios: Floats) -> Forest:
    """Corrections to the log ratio, by which accepted works fall into each kind as often as real ones do.

    The ceiling alone would favour the periods that the model already draws well. Small trees sort works into kinds, by
    what tells their years apart or, without years, by all their features. Iterative proportional fitting does the rest.
    """
    roots = np.sqrt(real)
    targets = years if np.isfinite(years).all() and np.ptp(years) else roots / (roots.std(axis=0) + 1)
    sorter = RandomForestRegressor(TREES, max_features=0.3, bootstrap=False, random_state=SEED)
    sorter.set_params(max_leaf_nodes=MOST_KINDS, min_samples_leaf=LEAST_OF_A_KIND)
    forest = forest_of(sorter.fit(real, targets).estimators_, scale=0.0)
    corrections, kinds = forest.value, forest.leaves(faux)
    wanted = np.bincount(forest.leaves(real).ravel(), minlength=len(corrections)) / len(real)
    for _ in range(SWEEPS):
        ceiling = ceiling_for(log_ratios + corrections[kinds].sum(axis=1))
        for kind in kinds.T:
            accepted = chances(log_ratios + corrections[kinds].sum(axis=1), ceiling)
            found = np.bincount(kind, accepted, len(corrections)) / accepted.sum()
            met = found > 0
            corrections[met] += np.log(wanted[met] / found[met])
            corrections.clip(-MOST_CORRECTION, MOST_CORRECTION, out=corrections)
    return forest
