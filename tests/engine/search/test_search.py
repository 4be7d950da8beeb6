import pickle

import numpy as np
import pytest

import stijl
from stijl.api.generating import prepare
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.search import watch
from stijl.engine.search.run import Tally, percentage
from stijl.engine.search.target import Target
from stijl.grammar.batch import Batch
from stijl.grammar.errors import BudgetError, StijlError
from stijl.grammar.language.reading import parse_measure

from support.judge import invented_style
from support.search import MEASURES, measured, p_values

METHODS = {
    "rejection": ["balance < 0.2"],
    "narrowed rejection": ["count(red) == 2 and count(vertical) == 3"],
    "splitting": ["30% <= share(blue) <= 30.02%"],
}


def share_meeting(works, condition):
    return Evaluator(works).value(parse_measure(condition)).mean()


@pytest.mark.parametrize(("method", "rules"), METHODS.items())
def test_a_work_depends_on_its_number_alone(method, rules):
    run = prepare(seed=4, require=rules)
    works = Batch.join(run.batches(0, 30, jobs=2))
    assert run.method == method
    assert stijl.check(works, require=rules)
    assert works.numbers.tolist() == list(range(30))
    elsewhere = pickle.loads(pickle.dumps(run))
    assert Batch.join(elsewhere.batches(11, 14, jobs=1)) == works[11:14]


@pytest.mark.parametrize("style", ["mondrian", "paper"])
def test_jobs_and_start_change_no_work_of_a_plain_run(style):
    works = stijl.generate(n=20_000, style=style, seed=9, jobs=2)
    assert stijl.generate(n=30, start=8180, style=style, seed=9, jobs=1) == works[8180:8210]
    assert not stijl.generate(style=style, seed=10)[0].same_geometry(works[0])


def test_require_keeps_the_works_that_throwing_away_would():
    free, ruled = (stijl.generate(n=400, seed=2, require=rule, method="reject") for rule in ((), "count(red) == 1"))
    kept = np.flatnonzero(stijl.check(free, require="count(red) == 1").passed)
    assert len(kept) > 50 and all(free[i].same_geometry(ruled[i]) for i in kept)


def test_narrowing_leaves_the_distribution_alone():
    rules = "count(vertical) <= 3 and count(red) == 2"
    auto, reject = (prepare(seed=i, require=rules, method=method) for i, method in enumerate(("auto", "reject")))
    assert auto.method == "narrowed rejection"
    samples = (measured(Batch.join(run.batches(0, 1000))) for run in (auto, reject))
    assert min(p_values(*samples)) > 0.01 / len(MEASURES)


@pytest.mark.parametrize("factor", [3, 0.25])
def test_prefer_multiplies_the_odds(factor):
    sketch = f'sketch "Test" {{\n prefer {factor}: count(yellow) == 1\n}}'
    runs = (stijl.generate(given, 20_000, seed=1, filter=False) for given in (None, sketch))
    before, after = (share_meeting(works, "count(yellow) == 1") for works in runs)
    assert (after / (1 - after)) / (before / (1 - before)) == pytest.approx(factor, rel=0.07)


def test_the_filter_does_not_starve_rules_far_from_the_style():
    rule, tallies = "share(black) > 25%", {}
    for filtered in (False, True):
        run = prepare(seed=1, style=invented_style(), require=rule, filter=filtered, method="reject")
        works = Batch.join(run.batches(0, 150, tally=(tally := Tally())))
        tallies[filtered] = tally.attempts, run.style.filter.log_ratio(works).mean()
    assert tallies[True][0] < 20 * tallies[False][0]
    assert tallies[True][1] > tallies[False][1]


def test_a_spent_budget_keeps_the_works_and_names_the_rarest_rule():
    pins = "canvas 1000 x 1000\n only\n vertical a at 100..900\n horizontal p at 100..900"
    sketch = f'sketch "Test" {{\n {pins}\n require p < 180\n require a < 108\n}}'
    with pytest.raises(BudgetError) as raised:
        stijl.generate(sketch, n=5000, seed=1, method="reject", budget=1)
    error = raised.value
    assert 0 < len(error.works) < 5000 and stijl.check(error.works, sketch)
    sent = pickle.loads(pickle.dumps(error))
    assert (sent.found, sent.wanted, str(sent)) == (len(error.works), 5000, str(error))
    rarest, next_rarest = (line.split(maxsplit=2) for line in error.message.splitlines()[2:4])
    assert "does not prove" in error.message and (rarest[2], next_rarest[2]) == ("a < 108", "p < 180")
    assert [float(rate[0].rstrip("%")) for rate in (rarest, next_rarest)] == pytest.approx([1, 10], rel=0.2)


@pytest.mark.parametrize("method", ["auto", "reject"])
def test_a_search_that_finds_nothing_soon_names_what_is_unmet(method, caplog, monkeypatch):
    monkeypatch.setattr(watch, "PATIENCE", 0.0)
    rules = ["count(blue) <= 3", "mean(cells, x) == 0"]
    with caplog.at_level("INFO", "stijl"), pytest.raises(BudgetError, match=r"did not meet .*mean\(cells, x\)"):
        stijl.generate(seed=1, require=rules, method=method, budget=30_000)
    (notice,) = (message for message in caplog.messages if "Not yet met" in message)
    assert rules[1] in notice and rules[0] not in notice


def test_a_common_rule_needs_only_a_small_pilot(monkeypatch):
    sizes, attempt = [], Target.attempt
    monkeypatch.setattr(
        Target, "attempt", lambda self, tapes, how: sizes.append(len(tapes.keys)) or attempt(self, tapes, how)
    )
    assert len(stijl.generate(n=12, seed=1, require="share(primary) > 10%")) == 12
    assert sum(sizes) < 600


def test_percentages_have_no_exponent():
    shown = [percentage(share) for share in (1, 0.9996, 0.994, 0.5, 0.0123, 2e-7)]
    assert shown == ["100%", "over 99%", "99%", "50%", "1.2%", "0.00002%"]


def test_a_search_with_no_answer_ends(cli, tmp_path):
    result = cli("generate", "--require", "balance > 0.6 and share(red) > 50%", "--budget", 20_000, "-o", "none.jsonl")
    assert result.returncode == 1 and "never" in result.stderr and "is impossible" not in result.stderr


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"style": "clasic"}, "did you mean 'classic'"),
        ({"method": "rejct"}, "did you mean 'reject'"),
        ({"style": "uniform"}, "closed sketch"),
        ({"style": "paper", "filter": True}, "has no filter"),
        ({"sketch": 10}, "must be a Sketch"),
        ({"seed": -1}, "whole number"),
        ({"n": 2.5}, "whole number"),
        ({"min_score": 7}, "from 0"),
    ],
)
def test_bad_settings_are_explained(settings, words):
    with pytest.raises(StijlError, match=words):
        stijl.generate(**settings)
