"""Matching whole works. A choice is learned from the steps before it, and cannot see where it leads: a model may make
each as the paintings do, and still scatter its colour less, or end with a square less often.

So a linear critic compares the model's works with the paintings, by their profiles. The entries are then pulled
the way that raises the critic's mean opinion of the model's works, whose slope is the covariance of that opinion with
the slope of a work's log likelihood (Williams, 1992). The regression resists wherever the paintings leave no doubt.
"""

import numpy as np

from stijl.grammar.geometry import Floats, Ints

QUANTILES = [0.1, 0.3, 0.5, 0.7, 0.9]  # of the paintings: the critic asks of each feature whether it lies above each
MARGIN, WIDEST = 0.1, 3.0  # it also asks about a little beyond all the paintings: this share of their usual range
RIDGE, LEAST_RIDGE = 6.0, 0.045  # in proportion to an answer's variance, so that it makes little of small differences


def opinions(real: Floats, shares: Floats, faux: Floats, faux_kinds: Ints) -> Floats:
    """For each faux work, how much more like the paintings its features are than is usual for its kind."""
    inner = np.quantile(real, QUANTILES, axis=0)
    margin = MARGIN * np.minimum(inner[-1] - inner[0], WIDEST)
    thresholds = np.vstack([real.min(axis=0) - margin - 2e-6, inner, real.max(axis=0) + margin]) + 1e-6
    of_real, of_faux = ((works[:, None] > thresholds).reshape(len(works), -1) * 1.0 for works in (real, faux))
    ridge = np.diag(RIDGE * of_faux.var(axis=0) + LEAST_RIDGE)
    members = faux_kinds == np.arange(len(shares))[:, None]
    usual = members @ of_faux / np.maximum(members.sum(axis=1, keepdims=True), 1)
    of_faux -= usual[faux_kinds]
    covariance = of_faux.T @ of_faux / len(faux) + ridge
    return np.asarray(of_faux @ np.linalg.solve(covariance, of_real.mean(axis=0) - shares @ usual))
