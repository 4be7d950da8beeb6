"""`--like`, `--best` and the realism benchmark."""

import numpy as np
import pytest

import stijl
from stijl.engine.judge.realism import auc, halves, near_copies
from stijl.engine.ordered.fitting import fit as fitting

from support.judge import LATE_STUDY, paper_works


def lines_of(works):
    return stijl.describe(works)["lines"]


def test_works_keep_to_the_period_of_the_one_that_they_are_like(cli, tmp_path):
    found = {}
    for period in ("classic", "late"):
        models = stijl.generate(n=5, style=period, seed=1)
        found[period] = lines_of(stijl.generate(n=300, like=models, seed=1)).mean()
        assert found[period] == pytest.approx(lines_of(models).mean(), rel=0.35)
    assert found["late"] > 1.8 * found["classic"]
    (tmp_path / "study.stijl").write_text(LATE_STUDY)
    assert cli("generate", "--like", "study.stijl", "-n", 3, "--seed", 1, "-o", "out.stijl").returncode == 0
    assert stijl.load(tmp_path / "out.stijl").info(0).meta["like"] == "study"
    assert cli("generate", "--like", "study.stijl", "-o", "study.stijl").returncode == 2


def test_the_best_are_the_likeliest_of_those_drawn_in_that_order(cli, tmp_path):
    drawn = stijl.generate(n=30, seed=3)
    wanted = [drawn.ids[row] for row in np.argsort(-stijl.log_prob(drawn))[:4]]
    assert stijl.generate(n=30, seed=3, best=4).ids == wanted
    assert cli("generate", "-n", 30, "--seed", 3, "--best", 4, "-o", "best.jsonl").stderr.count("4 works in") == 1
    assert stijl.load(tmp_path / "best.jsonl").ids == wanted


def test_the_best_are_different_works():
    few = "sketch {\ncanvas 100 x 100\nonly\nvertical a at 20..40 step 10\n}"
    assert sorted(stijl.generate(few, 50, seed=1, best=10, style="classic").positions_of("a")) == [20, 30, 40]


@pytest.mark.parametrize(
    ("options", "words"),
    [({"best": 5, "n": 3}, "5 best of 3"), ({"best": 1, "style": "paper"}, "no likelihood"), ({"like": []}, "no work")],
)
def test_what_cannot_be_ranked_or_followed_is_said(options, words):
    with pytest.raises(stijl.StijlError, match=words):
        stijl.generate(**options)


def test_halves_keep_copies_together_and_take_turns():
    groups = np.array([7, 7, 3, 5, 9, 3])
    assert halves(groups, 0).tolist() == [True, True, False, True, False, False]
    assert halves(groups, 2).tolist() == [True, True, True, False, False, True]
    assert (halves(groups, 1) != halves(groups, 0)).all()


def test_the_measures_tell_other_works_and_copies():
    own = stijl.generate(n=260, seed=1)
    assert auc(own[:60], own[60:]) < 0.62 and auc(own[:60], paper_works(200, 1)) > 0.95
    among = np.abs(np.subtract.outer(np.arange(10.0), np.arange(10.0)))
    assert near_copies(among, np.tile([0.5, 2.0, 3.0, 4.0], (10, 1))) == 0.25


def test_the_benchmark_fits_each_half(monkeypatch):
    monkeypatch.setattr(fitting, "TRIALS", 5000)
    monkeypatch.setattr("stijl.api.realism.FAUX_WORKS", 200)
    figures = stijl.realism(stijl.generate(n=30, seed=1, style="classic"), splits=1)
    assert 0.3 < figures["auc"][0] < 0.9 and figures["near_copies"][0] < 0.5 and np.isfinite(figures["log_prob"][0])
    with pytest.raises(stijl.StijlError, match="too few"):
        stijl.realism(stijl.generate(n=12, seed=1))
