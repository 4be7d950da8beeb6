import copy
import json
from dataclasses import replace

import numpy as np
import pytest

import stijl
from stijl.engine.judge.acceptance import ACCEPTANCE, ceiling_for, chances, proportions
from stijl.engine.judge.chronology import learn_dating
from stijl.engine.judge.filter import Filter, panel_of
from stijl.engine.judge.fitting import fit_judge
from stijl.engine.judge.foils import random_works, scrambled
from stijl.engine.judge.forest import levels
from stijl.engine.judge.ratios import folds, learn_ratio
from stijl.engine.judge.verdicts import Judge
from stijl.grammar.batch import Batch
from stijl.grammar.info import Info
from stijl.grammar.kernel import forced
from stijl.grammar.legality import is_legal

from support.judge import cell_counts, invented_painter, invented_style, paper_works, tall


def test_the_filter_moves_works_towards_the_painter_and_passes_a_fair_share():
    judge, works = Filter(json.loads(json.dumps(invented_style().judge))), paper_works(3000, seed=9)
    accepted = chances(judge.log_ratio(works), judge.log_ceiling)
    assert np.average(tall(works), weights=accepted) > 0.9 * tall(works).mean() / accepted.mean()
    assert accepted.mean() > ACCEPTANCE - 0.03


def test_a_work_is_judged_the_same_in_any_batch_and_either_way():
    judge, works = invented_style().filter, paper_works(100, seed=3)
    with forced(False):
        alone = [judge.log_ratio(work.batch)[0] for work in works[:5]]
    assert alone == judge.log_ratio(works)[:5].tolist()


def test_a_perfect_model_is_hardly_filtered():
    real, faux = levels(paper_works(100, seed=1)), levels(paper_works(1500, seed=2))
    assert learn_ratio(real, np.arange(100), faux).ratio.of(faux).std() < 0.3


def test_copies_that_are_grouped_teach_the_ratio_nothing(monkeypatch):
    """Split across folds, each copy would be recognised from its twins, and the ratio would memorise the paintings."""
    paintings = np.arange(90) // 3
    real, faux = levels(paper_works(30, seed=1))[paintings], levels(paper_works(1000, seed=2))
    assert learn_ratio(real, np.arange(90), faux).real.mean() < 0.3  # exact copies fall to one panel
    monkeypatch.setattr("stijl.engine.judge.ratios.panel_of", lambda works, panels: np.arange(len(works)) % panels)
    assert learn_ratio(real, paintings, faux).real.mean() < 0.3 < 1 < learn_ratio(real, np.arange(90), faux).real.mean()
    assert all(not set(paintings[trained]) & set(paintings[tested]) for trained, tested in folds(paintings))


def test_no_painting_is_judged_by_trees_that_saw_it():
    real, faux = levels(invented_painter()), levels(paper_works(1500, seed=2))
    learned, unseen = learn_ratio(real[:40], np.arange(40), faux), real[40:]
    assert len(learned.ratio.forests) == 5
    assert learned.ratio.of(real[:40]) == pytest.approx(learned.real)
    assert learned.real.mean() == pytest.approx(learned.ratio.of(unseen).mean(), abs=0.5)


def test_works_that_are_all_built_alike_still_get_a_judge():
    works = paper_works(3000, seed=1)
    alike = levels(works[(panel_of(levels(works), 5) == 0) & tall(works)][:30])
    learned = learn_ratio(alike, np.arange(30), levels(works))
    assert len(learned.ratio.forests) == 1 and learned.real.mean() > learned.fake.mean() + 0.5


def test_periods_keep_their_parts_where_the_ceiling_would_favour_one():
    real, faux = paper_works(150, seed=1), paper_works(3000, seed=2)
    middle = np.median(cell_counts(real))
    late, works = cell_counts(faux) > middle, levels(faux)
    # The ratio averages 1 in both periods, but in the later one most of it lies above the ceiling.
    log_ratios = np.where(late, np.random.default_rng(0).normal(-2, 2, len(faux)), 0.0)
    corrected = log_ratios + proportions(levels(real), 1900.0 + (cell_counts(real) > middle), works, log_ratios).total(
        works
    )
    before, after = (np.average(late, weights=chances(r, ceiling_for(r))) for r in (log_ratios, corrected))
    wanted = np.mean(cell_counts(real) > middle)
    assert before < wanted - 0.08
    assert after == pytest.approx(wanted, abs=0.03)


def test_foils_are_legal_and_scrambling_keeps_the_parts():
    random = np.random.default_rng(0)
    works = random_works(200, random)
    assert is_legal(works).mean() > 0.95
    moved = scrambled(works, random)
    assert (cell_counts(moved) == cell_counts(works)).all()
    assert (moved.geometry.canvas == works.geometry.canvas).all()
    assert np.mean(moved.geometry.xs != works.geometry.xs) > 0.5


def test_ten_works_without_years_are_enough():
    paper = stijl.load_style("paper")
    works = Batch.of(invented_painter()[:10].geometry, [Info(f"w{i}") for i in range(10)])
    style = replace(paper, judge=fit_judge(works, paper.sampler(), np.arange(10)))
    scores = stijl.score(works, year=1905, style=style)
    assert scores["begun"].mask.all()
    assert "not judged for 1905" in str(scores)
    assert json.loads(style.to_json())["judge"]["dating"] is None


def test_copies_of_one_painting_are_too_few():
    with pytest.raises(stijl.StijlError, match="10 works are copies or states of only 1"):
        fit_judge(invented_painter()[:10], stijl.load_style("paper").sampler(), np.zeros(10, int))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 99, "newer"),
        (["features", 0], "brushwork", "'brushwork' is missing or unknown"),
        (["log_ceiling"], "high", "damaged"),
        (["against_own", "panels", 0, "feature", 0], 1000, "damaged"),
        (["against_foils"], None, "damaged"),
        (["proportions", "trees"], 10**30, "damaged"),
        (["usual"], [[1]] * 3, "damaged"),
        (["real_scores"], [], "damaged"),
        (["dating", "means"], [[1, 2]], "damaged"),
        (["dating", "first"], 10**30, "damaged"),
    ],
)
def test_a_damaged_judge_is_refused_in_words(path, value, message):
    part = judge = copy.deepcopy(invented_style().judge)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(stijl.StijlError, match=message):
        Judge(replace(invented_style(), judge=judge))


def test_real_paintings_are_dated_and_fp26_is_not_of_1926(data):
    works = stijl.datasets.paintings()
    years = np.array([work.info.year for work in works])
    dating, held_out = learn_dating(levels(works), years, 1943, stijl.datasets.groups(works))
    assert held_out["date_error"] <= 1.5
    assert held_out["untypical"] <= 0.1
    assert held_out["date_in_range"] >= 0.85
    assert not dating.is_typical(levels(stijl.datasets.fp26()), np.array([1926]))[0]
