"""Telling two samples of works apart."""

import numpy as np
from scipy import stats

from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.relaxation.conflicts import Relaxation
from stijl.engine.search.splitting import Splitting
from stijl.grammar.language.reading import parse_measure

MEASURES = [
    *("count(vertical)", "count(horizontal)", "count(cells)", "count(primary)", "max(lines, order)"),
    *("share(red)", "share(colored)", "max(cells, share)", "visible(lines)", "balance"),
]


def measured(works):
    """[work, measure]"""
    evaluator = Evaluator(works)
    return np.nan_to_num(np.array([evaluator.value(parse_measure(text)) for text in MEASURES]).T, nan=-1)


def p_values(first, second):
    return stats.ks_2samp(first, second, method="asymp").pvalue


def forcing_splitting(run):
    """The same run, by splitting however common its rules are."""
    narrowing = Relaxation(run.sketch).narrowing()
    vars(run)["_plan"] = run.plan._replace(method=Splitting(narrowing))
    return run
