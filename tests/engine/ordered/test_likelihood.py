import math
from dataclasses import replace

import numpy as np
import pytest

import stijl
from stijl.engine.judge.fitting import faux_works
from stijl.engine.judge.foils import random_works
from stijl.engine.ordered import choices, choosing
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import CHOICES
from stijl.engine.ordered.choosing import PARTS
from stijl.engine.ordered.density.likelihood import Likelihood
from stijl.engine.ordered.density.tracing import trace
from stijl.engine.ordered.factors import each
from stijl.engine.ordered.parameters import HABIT_SPREAD, Factor, Weights
from stijl.engine.ordered.sampler import OrderedSampler
from stijl.engine.ordered.tables import tables_of
from stijl.engine.sampler import ANY_COUNTS
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.kernel import forced
from stijl.grammar.legality import is_legal
from stijl.grammar.sketch import Sketch
from stijl.grammar.words import BLUE, COLORS, RED

from support.judge import LATE_STUDY
from support.ordered import attempts, measure, sampler_for, works

CROSS = [Piece(0, 30, 0, 100, 2), Piece(1, 60, 0, 100, 2)]
BLOCK = Paint(RED, 0, 20, 30, 40)
AWKWARD = {
    "a pinwheel": [Piece(0, 30, 0, 70, 2), Piece(1, 30, 30, 100, 2), Piece(0, 70, 30, 100, 2), Piece(1, 70, 0, 70, 2)],
    "a width that changes": [Piece(0, 30, 0, 60, 2), Piece(0, 30, 60, 100, 5), CROSS[1]],
    "a line that ends on a seam": [*CROSS, Piece(0, 15, 0, 20, 2), BLOCK],
    "a line that goes on as a seam": [Piece(0, 30, 0, 45, 2), Paint(BLUE, 0, 0, 30, 100)],
    "a seam that ends on a seam": [*CROSS, Paint(RED, 0, 20, 10, 40), Paint(BLUE, 10, 20, 30, 40)],
    "a stub along the edge": [*CROSS, Piece(1, 0, 40, 55, 2)],
    "a hairline between two lines": [*CROSS, Piece(0, 32.01, 0, 100, 2)],
    "a line a hundred times as thin": [*CROSS, Piece(0, 70, 0, 100, 0.02)],
    "a seam under a line": [*CROSS, Paint(RED, 0, 59.5, 30, 60)],
}
VALUES = [
    its.choice.number
    for name, its in CHOICES.items()
    if any(word in name for word in ("position", "size", "thickness"))
] + [CHOICES[name].choice.number for name in ("aspect", "shorter side", "usual width of lines")]


def built(parts, canvas=(100, 100)):
    pieces = [part for part in parts if isinstance(part, Piece)]
    return Composition.build(canvas, pieces, [part for part in parts if part not in pieces])


def one_kind(style, kind=0):
    parameters = stijl.load_style(style).ordered
    factors = [Weights(factor, logs[[kind % len(logs)]]) for factor, logs in parameters.factors]
    return replace(parameters, shares=np.ones(1), successes=np.ones(1), factors=factors)


def normalised(parameters):
    weights = attempts(OrderedSampler(parameters, Sketch()), 60_000, ANY_COUNTS, seed=5)[1]
    return replace(parameters, successes=np.array([weights.mean()]))


@pytest.mark.parametrize("style", ["early", "classic", "late"])
def test_it_is_a_density(style):
    """Over draws from one style, the mean ratio of another's density to its own is 1."""
    own, random = normalised(one_kind(style)), np.random.default_rng(0)
    spread = 0.12 if style == "classic" else 0.06
    other = normalised(
        replace(own, factors=[Weights(w, logs + random.normal(0, spread, logs.shape)) for w, logs in own.factors])
    )
    drawn = works(OrderedSampler(own, Sketch()), 8000)
    log_ratios = Likelihood(other).log_prob(drawn) - Likelihood(own).log_prob(drawn)
    assert log_ratios.std() > 0.4 and log_ratios.mean() < -0.05
    assert np.exp(log_ratios).mean() == pytest.approx(1, abs=0.04)


def test_the_density_of_one_line_sums_to_its_share_of_the_works():
    """Brute force: the works of one bare line, on a square canvas, over a fine grid of positions and widths."""
    square = Weights(Factor(choices.ASPECT, [each(f.OPTION, 2, first=PARTS - 1)]), np.array([[0.0, 20.0]]))
    parameters = replace(one_kind("classic"), factors=[*one_kind("classic").factors, square])
    sampler, counts = OrderedSampler(parameters, Sketch()), ANY_COUNTS._replace(lines=np.zeros_like(ANY_COUNTS.lines))
    counts.lines[1, 0] = True
    counts = counts._replace(areas=np.tile(np.arange(25) == 0, (6, 1)))
    drawn, weights = attempts(sampler, 200_000, counts)
    is_plain = (measure(drawn, "aspect") == 1) & (measure(drawn, "count(lines where gap)") == 0)
    is_plain &= np.diff(drawn.geometry.x_offsets) == 3  # and not along the edge
    places, log_widths = (np.arange(150) + 0.5) / 150, np.linspace(math.log(0.002), math.log(0.12), 25)
    widths = np.exp(log_widths[1:] + log_widths[:-1]) ** 0.5
    grid = Batch.join(built([Piece(0, 1000 * x, 0, 1000, 1000 * w)], (1000, 1000)) for x in places for w in widths)
    mass = np.exp(Likelihood(parameters).log_prob(grid)).sum() / 150 * np.diff(log_widths)[0] * 2 * HABIT_SPREAD
    assert mass == pytest.approx((weights * is_plain).mean(), rel=0.05)


@pytest.mark.parametrize("style", ["early", "late"])
def test_tracing_finds_the_very_choices_that_made_a_work(style, monkeypatch):
    """So a work has no second derivation, whose probability would be left out."""
    parameters, made, pick = one_kind(style, 1), [], choosing._pick

    def noting(board, tables, choice, item, options):
        within, odds = pick(board, tables, choice, item, options), np.diff(board["odds"][:options], prepend=0)
        if np.count_nonzero(board["base"][:options]) > 1 and choice.number not in VALUES:
            made.append((choice.number, odds[board["picked"]] / odds.sum()))
        return within

    monkeypatch.setattr(choosing, "_pick", noting)
    compared = 0
    for seed in range(25):
        made.clear()
        with forced(False):
            work = works(OrderedSampler(parameters, Sketch()), 1, narrowing=ANY_COUNTS, seed=seed)
        if len(work):
            traced = trace(work, tables_of(parameters), 1)[0]
            are_options = ~np.isin(traced.notes["choice"], VALUES)
            assert traced.notes["choice"][are_options].tolist() == [number for number, _ in made]
            assert traced.densities[are_options, 0] == pytest.approx([chance for _, chance in made], rel=0.02)
            compared += 1
    assert compared >= 8


def test_nearly_no_generated_work_needs_an_escape_or_a_draft():
    drawn = works(sampler_for(), 3000)
    traced, amendments = trace(drawn, tables_of(stijl.load_style().ordered), 0)
    assert traced.are_built.all() and not amendments
    assert np.sum(traced.notes["options"] == 0) < 30


@pytest.mark.parametrize("name", AWKWARD)
def test_what_the_walk_would_not_draw_has_a_density_and_is_named(name, both_ways):
    work, plain = built(AWKWARD[name]), built([*CROSS, BLOCK])
    assert stijl.check(work)
    (log_prob,), parts = stijl.log_prob(work), stijl.surprises(work)
    assert -200 < log_prob < (0 if name == "a pinwheel" else stijl.log_prob(plain)[0])
    assert sum(part.log_prob for part in parts) == pytest.approx(log_prob)
    if "seam" in name and "under" not in name:
        assert "stretch without a line" in [part.choice for part in parts]
    if "width" in name:
        assert "change of width along a line" in [part.choice for part in parts]


def test_every_legal_work_within_the_limits_has_a_finite_density():
    given = Batch.join(
        [faux_works(stijl.load_style("paper").sampler(), 600, 1), random_works(300, np.random.default_rng(1))]
    )
    geometry = given.geometry
    are_within = np.maximum(np.diff(geometry.x_offsets), np.diff(geometry.y_offsets)) <= 26
    for color in COLORS[1:]:
        are_within &= measure(given, f"count({color})") <= 24
    given = given[is_legal(given) & are_within]
    assert len(given) > 800 and np.isfinite(stijl.log_prob(given)).all()


def test_every_pattern_on_a_small_grid_has_a_finite_density():
    lines = "".join(f"{word} at {at} segments ?\n" for word in ("vertical", "horizontal") for at in (30, 70))
    patterns = stijl.solve(f"sketch {{\ncanvas 100 x 100\nonly\n{lines}}}")
    assert len(patterns) == 219 and np.isfinite(stijl.log_prob(patterns)).all()


def test_every_real_painting_has_a_finite_density(data):
    assert np.isfinite(
        stijl.log_prob([stijl.datasets.catalogue(), stijl.datasets.paper(), stijl.datasets.fp26()])
    ).all()


def test_an_illegal_work_and_one_past_the_limits_have_none():
    loose, fence = built([Piece(0, 30, 0, 50, 2)]), built([Piece(0, 3 * at, 0, 100, 1) for at in range(1, 26)])
    assert stijl.log_prob([loose, built(CROSS), fence]).tolist()[::2] == [-math.inf, -math.inf]
    assert np.isnan(stijl.score([loose, fence])["log_prob"]).all()
    with pytest.raises(stijl.StijlError, match="too many lines"):
        stijl.surprises(fence)
    with pytest.raises(stijl.StijlError, match="has no likelihood"):
        stijl.log_prob(loose, "paper")


def test_a_work_is_as_likely_at_any_size_in_any_batch_and_either_way():
    study, drawn = stijl.parse(LATE_STUDY), works(sampler_for(), 8)
    with forced(False):
        alone = [stijl.log_prob(work)[0] for work in (study, *drawn)]
    with forced(True):
        assert stijl.log_prob([study, drawn]) == pytest.approx(alone, rel=1e-9)
    larger = built([p._replace(at=4 * p.at, end=400, width=8) for p in CROSS], (400, 400))
    assert stijl.log_prob(larger) == pytest.approx(stijl.log_prob(built(CROSS)))
