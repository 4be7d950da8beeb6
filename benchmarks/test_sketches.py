"""Sketches: how much faster `auto` is than rejection, and how far its works are from rejection's."""

from importlib.resources import files

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

import stijl
from stijl.api.generating import prepare
from stijl.engine.search.annealing import Annealing
from stijl.engine.search.run import Tally
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch

from support.search import measured, p_values

SERVABLE = ["banner", "book-cover", "brand", "central", "late-blocks", "no-colour", "red-corner", "balanced"]
RARE = {
    "deep order": ["max(lines, order) >= 6", "count(lines) <= 8", "count(primary where corner) == 3"],
    "rare counts": ["count(vertical) == 11 and count(horizontal) == 2", "count(red) == 5 and count(blue) == 0"],
    "narrow shares": ["40% <= share(red) <= 41%", "5% <= share(blue) <= 6%", "2% <= share(yellow) <= 3%"],
}


def example(name):
    return files("stijl.examples").joinpath(f"{name}.stijl").read_text()


def difference(first, second):
    """The least p of ten two-sample tests, and a forest's cross-validated AUC."""
    first, second = measured(first), measured(second)
    forest = RandomForestClassifier(100, min_samples_leaf=3, random_state=0)
    is_first = np.arange(len(first) + len(second)) < len(first)
    auc = cross_val_score(forest, np.r_[first, second], is_first, scoring="roc_auc").mean()
    return f"least p {min(p_values(first, second)):.2g}, AUC {auc:.3f}"


@pytest.mark.parametrize("name", SERVABLE)
def test_auto_against_rejection(name, note):
    auto, reject = (prepare(example(name), seed=seed, method=way) for seed, way in enumerate(("auto", "reject")))
    samples = Batch.join(auto.batches(0, 1000)), Batch.join(reject.batches(0, 1000, tally=(tally := Tally())))
    assert all(stijl.check(works, auto.sketch) for works in samples)
    note(f"{name}: rejection accepts {tally.works / tally.attempts:.2%}; {auto.method}: {difference(*samples)}")


@pytest.mark.parametrize("name", ["equal-shares", "off-balance"])
def test_the_error_of_annealing(name, note):
    auto, reject = (prepare(example(name), seed=seed, method=way) for seed, way in enumerate(("auto", "reject")))
    auto.__dict__["_plan"] = auto.plan._replace(method=Annealing(auto.plan.method.narrowing, {}))
    samples = Batch.join(auto.batches(0, 512)), Batch.join(reject.batches(0, 512, tally=(tally := Tally())))
    assert stijl.check(samples[0], auto.sketch)
    note(f"{name}: rejection accepts {tally.works / tally.attempts:.3%}; annealing: {difference(*samples)}")


@pytest.mark.parametrize("name", RARE)
def test_rare_rules(name, versus):
    """Rejection is too slow to run here. Its rate is its attempts a second times its chance, as narrowing finds it."""
    run = prepare(seed=1, require=RARE[name])
    target, narrowing = run.plan.target, run.plan.method.narrowing
    total = 0.0
    for turn in range(256):
        met = target.meeting_requirements(target.attempt(fresh_tapes(2, np.arange(8192), turn), narrowing))
        total += (met.weights * np.exp(target.log_favour(met.works))).sum()
    chance = (total or 1.0) / (256 * 8192)  # if none was seen, this favours rejection

    def rejection():
        target.meeting_requirements(target.attempt(fresh_tapes(3, np.arange(8192)), None))
        return 8192 * chance

    def auto():
        assert len(stijl.generate(n=256, seed=1, require=RARE[name], jobs=1)) == 256

    goal = 100 if chance < 1e-6 else 10 if chance < 1e-5 else 1
    versus(f"{name}, 1 in {1 / chance:.0e}", auto, 256, goal, peer=rejection, rounds=1)
