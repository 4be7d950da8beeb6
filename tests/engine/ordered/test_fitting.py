import json

import numpy as np
import pytest

import stijl
from stijl.engine.ordered.derivation import derivations
from stijl.engine.ordered.fitting import fit
from stijl.engine.ordered.regression import Evidence, learn
from stijl.engine.ordered.sites import SQUARE
from stijl.engine.ordered.tracing import trace
from stijl.engine.style import Style
from stijl.grammar.batch import Batch, Composition, Piece
from stijl.grammar.errors import LimitError
from stijl.grammar.info import Info

from support.ordered import measure, sampler_for, works


@pytest.fixture(autouse=True)
def brief_search(monkeypatch):
    monkeypatch.setattr("stijl.engine.ordered.fitting.FOLDS", 2)
    monkeypatch.setattr("stijl.engine.ordered.fitting.KIND_SIZES", (5, np.inf))


def is_rebuilt(work):
    board = trace(work)[1].board
    lines = [(line["axis"], line["position"], *line["ends"]) for line in board["lines"][: board["line_count"]]]
    areas = [(area["color"], tuple(area["sides"])) for area in board["areas"][: board["area_count"]]]
    real_lines = [(line.axis, line.position, *line.ends) for line in work.lines]
    return sorted(lines) == sorted(real_lines) and sorted(areas) == sorted(work.areas)


def sample_of(parameters):
    return works(Style("test", "ordered", json.loads(json.dumps(parameters))).sampler(), 2000)


def test_tracing_rebuilds_a_pinwheel():
    pieces = [Piece(0, 30, 0, 70, 2), Piece(1, 30, 30, 100, 2), Piece(0, 70, 30, 100, 2), Piece(1, 70, 0, 70, 2)]
    assert is_rebuilt(*derivations(Composition.build((100, 100), pieces).batch))


def test_tracing_rebuilds_generated_works():
    assert np.mean([is_rebuilt(work) for work in derivations(works(sampler_for(), 100))]) > 0.95


def test_tracing_rebuilds_the_real_paintings(data):
    assert sum(not is_rebuilt(work) for work in derivations(stijl.datasets.paintings())) <= 4


def test_with_a_weak_prior_regression_gives_the_frequencies_of_each_kind():
    squares = np.array([1] * 30 + [0] * 70 + [1] * 80 + [0] * 20)
    offsets = np.arange(201) * 2
    evidence = Evidence(np.tile([[0], [1]], (200, 1)), np.zeros(400), offsets, offsets[:-1] + squares, np.arange(200))
    odds = np.exp(learn(SQUARE, evidence, np.repeat([0, 1], 100), 100 * np.eye(2)))
    assert odds[:, 1] / odds.sum(axis=1) == pytest.approx([0.3, 0.8], abs=0.01)


def test_ten_works_without_years_teach_their_habits():
    habit = "canvas 800 x 400; line-width 4; vertical a at 20%..30%; blue from left to a, top to bottom"
    faux = sample_of(fit(works(sampler_for(habit, "classic"), 20)[:10]))
    assert np.median(measure(faux, "aspect")) == pytest.approx(2, rel=0.15)
    assert np.median(measure(faux, "mean(lines, width)") / faux.geometry.canvas[:, 1]) == pytest.approx(0.01, rel=0.2)
    assert np.mean(measure(faux, "count(blue)") > 0) > 0.8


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


def test_a_work_past_the_limits_is_named():
    crowded = Composition.build((100, 100), [Piece(0, 3 * at, 0, 100, 1) for at in range(1, 26)], info=Info("fence"))
    with pytest.raises(LimitError, match="'fence' has too many lines"):
        fit(crowded.batch)
