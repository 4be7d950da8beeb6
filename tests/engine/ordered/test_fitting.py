import json

import numpy as np
import pytest

import stijl
from stijl.engine.measures.profiles import ABSENT, profiles
from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.density.tracing import trace
from stijl.engine.ordered.factors import FACTORS, by_kind, each, shared
from stijl.engine.ordered.fitting import fit as fitting
from stijl.engine.ordered.fitting.evidence import Evidence
from stijl.engine.ordered.fitting.fit import fit
from stijl.engine.ordered.fitting.regression import Regression
from stijl.engine.ordered.tables import tables_of
from stijl.engine.style import Style
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.errors import LimitError
from stijl.grammar.info import Info
from stijl.grammar.words import RED

from support.ordered import measure, sampler_for, works


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(fitting, "TRIALS", 5000)
    monkeypatch.setattr(fitting, "ROUNDS", 2)


def style_of(parameters):
    return Style("test", "ordered", json.loads(json.dumps(parameters)))


def sample_of(parameters):
    return works(style_of(parameters).sampler(), 2000)


def test_with_a_weak_prior_regression_gives_the_frequencies_of_each_kind():
    gaps = [3] * 30 + [0] * 70 + [3] * 80 + [0] * 20
    given = Batch.join(Composition.build((100, 100), [Piece(0, 30, 0, 100, 2, gap)]) for gap in gaps)
    regression = Regression([by_kind(choices.GAPS, each(f.OPTION, 2))], [100 * np.eye(2)])
    traced = trace(given, tables_of(stijl.load_style().ordered), 0)[0]
    regression.learn(Evidence(traced, np.repeat([0, 1], 100), regression.factors, regression.rows))
    odds = np.exp(regression.weights()[0].logs)
    assert odds[:, 1] / odds.sum(axis=1) == pytest.approx([0.3, 0.8], abs=0.01)


def test_a_factor_is_added_in_one_place(monkeypatch):
    """In these works red always follows blue, which no factor can see until this one is added."""
    body = "canvas 600 x 600; vertical a at 55%..65%; horizontal p at 55%..65%;"
    body += "blue from left to a, top to p; red from left to a, p to bottom; yellow from a to right, p to bottom"
    given = Batch.join(
        Composition.build(w.canvas, w.pieces[:2], w.paints[:3]) for w in works(sampler_for(body), 40)[:20]
    )
    without = [candidate for candidate in FACTORS if candidate.factor.choice != choices.PRIMARY]
    added = shared(choices.PRIMARY, each(f.LAST_COLOR, 6), each(f.OPTION, 3))
    logs = []
    for factors in (without, [*without, added]):
        monkeypatch.setattr(fitting, "FACTORS", factors)
        logs.append(stijl.log_prob(given, style_of(fit(given))).mean())
    assert logs[1] > logs[0] + 1


def test_a_factor_on_a_feature_that_its_choice_lacks_is_refused():
    with pytest.raises(ValueError, match="'gaps at the edge' does not provide the feature 'rank'"):
        shared(choices.GAPS, each(f.RANK, 2))


def test_matching_brings_whole_works_nearer_to_the_paintings(monkeypatch):
    given, misses = works(sampler_for(style="classic"), 40), []
    for rounds in (0, 6):
        monkeypatch.setattr(fitting, "ROUNDS", rounds)
        middles = np.median(profiles(given), axis=0) + 1e-6
        real, faux = ((profiles(some) > middles).mean(axis=0) for some in (given, sample_of(fit(given))))
        misses.append(np.square(real - faux).mean())
    assert misses[1] < 0.75 * misses[0]


def test_a_profile_has_the_spaces_between_spanning_lines():
    pieces = [Piece(0, at, 0, 100, 2) for at in (10, 30)]
    values = profiles(Batch.join([Composition.build((100, 100), pieces)] * 2))[1, 87:]
    assert values[:3] == pytest.approx([0.1, 0.2, 0.3])
    assert (values[6:15] == ABSENT).all() and values[15:18] == pytest.approx([0.1, 0.2, 0.7])


def test_ten_works_without_years_teach_their_habits():
    habit = "canvas 800 x 400; line-width 4; vertical a at 20%..30%; blue from left to a, top to bottom"
    faux = sample_of(fit(works(sampler_for(habit, "classic"), 20)[:10]))
    assert (faux.geometry.canvas == (800, 400)).all()
    assert np.mean(faux.geometry.pieces["width"] == 4) > 0.95
    assert np.mean(measure(faux, "count(blue)") > 0) > 0.8


@pytest.mark.parametrize("as_shades", [False, True])
def test_a_brand_keeps_its_format_and_its_colours(as_shades):
    brand = (
        "sketch {\ncanvas 1920 x 1080\npalette red #ff5a1f, lines #222222\nrequire count(red) == count(colored) > 0\n}"
    )
    given = stijl.generate(brand, 14, seed=1)
    if as_shades:
        paints = ([paint._replace(shade=0xFF5A1F) for paint in work.paints] for work in given)
        info = Info(palette={"lines": 0x222222})
        given = Batch.join(Composition.build(w.canvas, w.pieces, p, info) for w, p in zip(given, paints, strict=True))
    faux = stijl.generate(n=500, style=style_of(fit(given)), seed=1)
    assert (faux.geometry.canvas == (1920, 1080)).all()
    assert (faux.info(0).unit, faux.info(0).palette) == ("", {"red": 0xFF5A1F, "lines": 0x222222})
    assert np.mean(faux.geometry.paints["color"] == RED) > 0.995


def test_years_pick_the_works_that_the_style_follows():
    dated = [
        work.with_info(year=year)
        for style, year in (("classic", 2001), ("late", 2002))
        for work in works(sampler_for(style=style), 15)[:10]
    ]
    for years, own in (((2001, 2001), dated[:10]), ((2002, 2002), dated[10:])):
        lines = measure(sample_of(fit(Batch.join(dated), years)), "count(lines)")
        assert lines.mean() == pytest.approx(measure(Batch.join(own), "count(lines)").mean(), rel=0.15)


def test_works_with_one_line_and_no_colour_can_be_fitted():
    bare = Batch.join(Composition.build((100, 100), [Piece(0, 20 + at, 0, 100, 2)]) for at in range(10))
    assert np.median(measure(sample_of(fit(bare)), "count(lines) + count(colored)")) == 1


def test_works_in_inches_keep_their_size():
    inches = Info(unit="in")
    paints = [Paint(RED, 0, 0, 3, 11)]
    given = [Composition.build((8.5, 11), [Piece(0, 3, 0, 11, 0.1 + n / 100)], paints, inches) for n in range(10)]
    assert sample_of(fit(Batch.join(given))).geometry.canvas == pytest.approx(np.tile([215.9, 279.4], (2000, 1)))


def test_a_work_past_the_limits_is_named():
    crowded = Composition.build((100, 100), [Piece(0, 3 * at, 0, 100, 1) for at in range(1, 26)], info=Info("fence"))
    with pytest.raises(LimitError, match="'fence' has too many lines"):
        fit(crowded.batch)
