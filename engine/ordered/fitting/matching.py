"""Matching whole works. A choice is learned from the steps before it, and cannot see where it leads: a model may make
each as the paintings do, and still scatter its colour less, or end with a square less often.

So a linear critic compares the model's works with the paintings, by their profiles. The entries are then pulled
the way that raises the critic's mean opinion of the model's works, whose slope is the covariance of that opinion with
the slope of a work's log likelihood (Williams, 1992). The regression resists wherever the paintings leave no doubt.
"""

import numpy as np

from stijl.grammar.geometry import Floats, Ints

THRESHOLDS = 3  # for each feature, at even quantiles of the paintings
RIDGE = 0.3  # added to the variance of each answer, so that the critic makes little of small differences


def opinions(real: Floats, real_kinds: Ints, faux: Floats, faux_kinds: Ints) -> Floats:
    """For each faux work, how much more like the paintings its features are than is usual for its kind."""
    thresholds = np.quantile(real, (np.arange(THRESHOLDS) + 0.5) / THRESHOLDS, axis=0) + 1e-6
    of_real, of_faux = ((works[:, None] > thresholds).reshape(len(works), -1) * 1.0 for works in (real, faux))
    members = faux_kinds == np.arange(real_kinds.max() + 1)[:, None]
    usual = members @ of_faux / np.maximum(members.sum(axis=1, keepdims=True), 1)
    of_faux -= usual[faux_kinds]
    covariance = of_faux.T @ of_faux / len(faux) + RIDGE * np.eye(thresholds.size)
    return np.asarray(of_faux @ np.linalg.solve(covariance, (of_real - usual[real_kinds]).mean(axis=0)))
