"""Fitting a style's judge, once its model is fitted."""

from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from stijl.engine.judge.acceptance import ceiling_for, chances, proportions
from stijl.engine.judge.chronology import can_be_dated, learn_dating
from stijl.engine.judge.filter import VERSION, score_from
from stijl.engine.judge.foils import random_works, scrambled
from stijl.engine.judge.forest import FLAT, levels, store_forest
from stijl.engine.judge.ratios import SEED, Learned, learn_ratio
from stijl.engine.measures.feature_names import FEATURES
from stijl.engine.sampler import Sampler
from stijl.engine.style import load_style
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats, Ints
from stijl.grammar.info import Info

FENCE_COST = 0.5  # to the log odds against foils, for each feature beyond all the paintings
LEAST_PAINTINGS = 3  # different ones
OWN_WORKS, PROPORTION_WORKS = 5000, 10_000
PAPER_WORKS, RANDOM_WORKS, SCRAMBLED_WORKS = 2000, 1500, 200


def fit_judge(real: Batch, sampler: Sampler, groups: Ints) -> dict[str, Any]:
    """The judge of a model's works, as plain data.

    Copies and states of one painting share a number in `groups`, and stay on one side of every split.
    """
    if (paintings := len(np.unique(groups))) < LEAST_PAINTINGS:
        message = f"these {len(real)} works are copies or states of only {paintings}, which is too few to learn from"
        raise StijlError(message, "add other paintings")
    works, infos = levels(real), [work.info for work in real]
    years = np.array([info.year for info in infos], np.float64)

    own = learn_ratio(works, groups, levels(faux_works(sampler, OWN_WORKS, SEED)))
    foils = learn_ratio(works, groups, levels(_foils(sampler)), FENCE_COST)
    fresh = levels(faux_works(sampler, PROPORTION_WORKS, SEED + 1))
    corrections = proportions(works, years, fresh, own.ratio.of(fresh)) if own.fake.any() else FLAT
    log_ratios = own.ratio.of(fresh) + corrections.total(fresh)
    log_ceiling = ceiling_for(log_ratios)

    held_out = {**_told_apart(own, foils), "acceptance": chances(log_ratios, log_ceiling).mean()}
    dating, dated = None, np.isfinite(years)
    if can_be_dated(begun := years[dated].astype(np.int64), groups[dated]):
        last = max(max(info.year, info.finished or 0) for info in infos if info.year is not None)
        dating, dating_held_out = learn_dating(works[dated], begun, last, groups[dated])
        held_out |= dating_held_out
    return {
        "version": VERSION,
        "held_out": {name: round(float(figure), 3) for name, figure in held_out.items()},
        "real_scores": np.quantile(score_from(foils.real, own.real), np.linspace(0, 1, 21)).round(4).tolist(),
        "log_ceiling": round(log_ceiling, 4),
        "features": list(FEATURES),
        "usual": np.quantile(works, [0.05, 0.95], axis=0, method="nearest").tolist(),
        "against_own": own.ratio.stored(),
        "proportions": store_forest(corrections),
        "against_foils": foils.ratio.stored(),
        "dating": dating and dating.stored(),
    }


def faux_works(sampler: Sampler, attempts: int, seed: int) -> Batch:
    """A model's unfiltered works."""
    numbers = np.arange(attempts)
    drawn = sampler.sample(fresh_tapes(seed, numbers))
    return Batch.sharing(drawn.geometry, Info("faux"), numbers)[drawn.weights > 0]


def _foils(sampler: Sampler) -> Batch:
    """The paper's works come first."""
    random = np.random.default_rng(SEED)
    paper = faux_works(load_style("paper").sampler(), PAPER_WORKS, SEED)
    own = faux_works(sampler, SCRAMBLED_WORKS, SEED + 2)
    return Batch.join([paper, random_works(RANDOM_WORKS, random), scrambled(own, random)])


def _told_apart(own: Learned, foils: Learned) -> dict[str, Any]:
    def accuracy(fake: Floats) -> Any:
        return (np.mean(foils.real > 0) + np.mean(fake <= 0)) / 2

    is_real = np.repeat([True, False], [len(own.real), len(own.fake)])
    return {
        "auc_against_own": roc_auc_score(is_real, np.concatenate([own.real, own.fake])),
        "accuracy_against_paper": accuracy(foils.fake[:PAPER_WORKS]),
        "accuracy_against_foils": accuracy(foils.fake),
    }
