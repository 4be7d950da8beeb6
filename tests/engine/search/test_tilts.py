import functools

import numpy as np
import pytest

import stijl
from stijl.api.generating import prepare
from stijl.engine.ordered.choices import ASPECT, SLOTS
from stijl.engine.ordered.sampler import OrderedSampler
from stijl.engine.ordered.state import TILTED_OPTIONS
from stijl.engine.sampler import ANY_COUNTS
from stijl.engine.search.run import Tally
from stijl.engine.search.splitting import BLOCK
from stijl.engine.search.tilts import corrections
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch

from support.ordered import attempts, measure, sampler_for
from support.search import MEASURES, forcing_splitting, measured, p_values

TALL = "aspect < 0.6 and count(lines where gap) > 0"


@pytest.mark.parametrize("body", ["", "vertical a at 30%; red from left to a, top to bottom"])
def test_weights_undo_any_tilt(body):
    tilt = np.ones((SLOTS, TILTED_OPTIONS))
    tilt[:12] = np.random.default_rng(1).lognormal(0, 0.7, (12, TILTED_OPTIONS))
    tilt[ASPECT.first_slot, :8] *= 1000
    sampler = sampler_for(body)
    (plain, kept), (leaning, weights) = (attempts(each, 20_000, ANY_COUNTS) for each in (sampler, sampler.tilted(tilt)))
    assert measure(leaning, "aspect").mean() < 0.92 * measure(plain, "aspect").mean()
    assert weights.mean() == pytest.approx(kept.mean(), rel=0.04)
    for text in ("aspect", "count(lines)", "count(colored)"):
        expected = np.average(measure(plain, text), weights=kept)
        deviations = weights * (measure(leaning, text) - expected)
        assert abs(deviations.sum()) < 3.5 * np.linalg.norm(deviations)


def test_picks_are_as_expected_unless_the_attempts_were_chosen():
    sampler, tapes = sampler_for(), fresh_tapes(1, np.arange(3000))
    assert (corrections(*sampler.picks(tapes, ANY_COUNTS)) == 1).all()
    is_tall = measure(attempts(sampler, 3000, ANY_COUNTS, tapes=tapes)[0], "aspect < 0.8")
    seen, expected = sampler.picks(tapes._replace(keys=tapes.keys[is_tall], written=tapes.written[is_tall]), ANY_COUNTS)
    ratios = corrections(seen, expected)[ASPECT.first_slot]
    assert seen[ASPECT.first_slot].sum() == is_tall.sum() and ratios[4] > 1 > ratios[12]


@functools.cache
def by_rejection():
    return measured(stijl.generate(n=400, require=TALL, seed=1, method="reject"))


def agrees_with_rejection():
    run = forcing_splitting(prepare(require=TALL, seed=2))
    works, ladder = Batch.join(run.batches(BLOCK, 2 * BLOCK)), run.plan.method.ladder
    assert stijl.check(works, require=TALL) and ladder.target.sampler is not run.plan.target.sampler
    return min(p_values(measured(works), by_rejection())) > 0.01 / len(MEASURES)


def test_tilted_works_agree_with_rejection():
    assert agrees_with_rejection()


def test_they_do_not_without_the_weights(monkeypatch):
    by_rejection()
    sample = OrderedSampler.sample

    def without_weights(*given):
        drawn = sample(*given)
        return drawn._replace(weights=1.0 * (drawn.weights > 0))

    monkeypatch.setattr(OrderedSampler, "sample", without_weights)
    assert not agrees_with_rejection()


def test_a_rare_canvas_needs_no_climbing():
    run = prepare(require="aspect > 2.5", seed=1)
    list(run.batches(0, 1))
    list(run.batches(1, 12, tally=(tally := Tally())))
    assert len(run.plan.method.ladder.levels) == 1 and tally.attempts < 11 * 1000
