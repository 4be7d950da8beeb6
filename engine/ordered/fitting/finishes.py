"""Fitting the factors of the finish. Only a style's own works teach them, since the other periods have none."""

import numpy as np

from stijl.engine.ordered import choices as c
from stijl.engine.ordered.density.finishes import trace_finishes
from stijl.engine.ordered.factors import FINISH_FACTORS
from stijl.engine.ordered.fitting.evidence import Evidence
from stijl.engine.ordered.fitting.regression import Regression
from stijl.engine.ordered.fitting.unseen import beyond_range, unused_options
from stijl.engine.ordered.parameters import Weights
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Table
from stijl.grammar.words import BLACK

VARIANCE = 5.0  # of the logs of a factor's entries beforehand


def finish_of(works: Batch, tables: Table) -> list[Weights]:
    """No factors at all if the works have only black lines and no insets."""
    if (works.geometry.pieces["color"] == BLACK).all() and not len(works.geometry.insets):
        return []
    traced, everywhere, learned = trace_finishes(works, tables, 0), np.ones(len(works), np.bool_), []
    for choice in c.FINISHING:
        if (traced.notes["options"][traced.notes["choice"] == choice.number] > 1).any():
            candidates = [candidate for candidate in FINISH_FACTORS if candidate.factor.choice == choice]
            regression = Regression(candidates, [VARIANCE * np.eye(1)] * len(candidates))
            regression.learn(Evidence(traced, np.zeros(len(works), np.int64), regression.factors, regression.rows))
            learned += regression.weights()
    return [*learned, *unused_options(traced, everywhere), *beyond_range(traced, everywhere)]
