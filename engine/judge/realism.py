"""How well faux works pass for paintings that their style never saw, and whether they are new."""

from typing import NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from stijl.engine.measures.profiles import profiles
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints

TREES, FOLDS = 200, 5
NEAR = 0.1  # a near copy is nearer to a painting than this share of the paintings are to each other


class Figures(NamedTuple):
    auc: float  # of a forest that tells faux from held-out works; at 0.5 it cannot
    near_copies: float  # the share of faux works that nearly copy one that the style was fitted on
    log_prob: float  # the median over the held-out works


def halves(groups: Ints, split: int) -> Bools:
    """Which works to fit on: every other painting in splits 0 and 1, every other pair in 2 and 3, and so on."""
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return np.asarray((np.argsort(np.argsort(firsts))[numbers] // (1 + split // 2) + split) % 2 == 0)


def auc(real: Batch, faux: Batch) -> float:
    values, is_real = profiles(Batch.join([real, faux])), np.arange(len(real) + len(faux)) < len(real)
    forest = RandomForestClassifier(TREES, min_samples_leaf=2, class_weight="balanced", random_state=0)
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    return float(
        roc_auc_score(is_real, cross_val_predict(forest, values, is_real, cv=folds, method="predict_proba")[:, 1])
    )


def near_copies(among_real: Floats, from_real: Floats) -> float:
    """From the distances of each painting to the others, and to each faux work."""
    nearest = np.where(np.eye(len(among_real), dtype=bool), np.inf, among_real).min(axis=1)
    return float(np.mean(from_real.min(axis=0) < np.quantile(nearest, NEAR)))
