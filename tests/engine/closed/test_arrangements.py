"""`grid`, `symmetric` and `clear framed` in closed sketches, against all the completions without them."""

import numpy as np
import pytest
from scipy.stats import chisquare

import stijl
from stijl.engine.closed import sampler, walker
from stijl.grammar.errors import ImpossibleError

from support.closed import closed, grid, legal_pictures, pictures, runs

ANY = "any from left to right, top to bottom"


def symmetric_among(works, mirror):
    """By `transform`, which shares no code with the solver."""
    kept = np.ones(len(works), np.bool_)
    for one in {"both": "hv"}.get(mirror, mirror):
        kept &= [a == b for a, b in zip(pictures(works), pictures(stijl.transform(works, mirror=one)), strict=True)]
    return set(pictures(works[kept]))


def assert_lists_and_draws(sketch, expected, monkeypatch):
    listed = pictures(stijl.solve(sketch))
    assert set(listed) == expected and len(listed) == len(expected) == stijl.count_completions(sketch)
    monkeypatch.setattr(sampler, "LISTING_EFFORT", 0)
    drawn = pictures(stijl.generate(sketch, min(15 * len(listed), 1500), seed=1))
    assert set(drawn) <= expected
    if 1 < len(listed) <= 300:
        assert chisquare([drawn.count(picture) for picture in listed]).pvalue > 1e-3


@pytest.mark.parametrize("mirror", ["h", "v", "both"])
@pytest.mark.parametrize(
    "sketch",
    [
        grid(2, 2),
        grid(3, 2),
        grid(1, 1, ANY),
        grid(2, 1, "red|blue from left to 100, top to bottom", "red|blue from 200 to right, top to bottom"),
        grid(2, 2, "x lopsided at 50"),
        closed(
            "vertical a at 50..100 step 50 from ? to ?", "vertical at right - a from ? to ?", "horizontal at center"
        ),
        closed("vertical at 50..250 step 50", "vertical at 200", "horizontal at 150 from ? to ?"),
        closed("vertical at 100 width 4", "vertical at 200 width 4..6 step 2", "horizontal at 150 segments ?"),
    ],
    ids=lambda sketch: str(len(sketch.text)),
)
def test_symmetry(sketch, mirror, monkeypatch):
    expected = symmetric_among(stijl.solve(sketch), mirror)
    assert_lists_and_draws(stijl.parse(sketch.text.replace("only", f"only\nsymmetric {mirror}")), expected, monkeypatch)


def test_symmetric_patterns_of_a_large_grid_are_counted_and_drawn_by_construction(monkeypatch):
    across, down = grid(9, 8, "symmetric h"), grid(8, 9, "symmetric v")
    assert stijl.count_completions(across) == stijl.count_completions(down) > 10**12
    works = stijl.generate(grid(9, 8, "symmetric both", ANY), 30, seed=1, budget=100)
    assert len(symmetric_among(works, "both")) == 30


def test_a_grid_is_a_step_for_every_open_point(monkeypatch):
    on_grid = closed("grid 50 x 100", "vertical a at 60..210", "vertical at a + 40..110", "horizontal at ? from a to ?")
    stepped = closed(
        "vertical a at 100..200 step 50",
        "vertical at a + 50..100 step 50",
        "horizontal at 100..200 step 100 from a to ?",
    )
    assert_lists_and_draws(on_grid, set(pictures(stijl.solve(stepped))), monkeypatch)
    both = stijl.solve(closed("grid 50", "vertical a at 25..275 step 75"))
    assert both.positions_of("a").tolist() == [100, 250]


@pytest.mark.parametrize("blindly", [False, True])
def test_a_frame_covers_its_sides_and_may_run_on(blindly, monkeypatch):
    monkeypatch.setattr(walker, "MOST_LAYOUTS", 0 if blindly else 9)
    covering = [
        [r for r in runs(axis, at, (0, 100, 200, 300)) if r[0].start <= 100 and r[0].end >= 200]
        for axis in (0, 1)
        for at in (100, 200)
    ]
    assert_lists_and_draws(closed("clear framed from 100 to 200, 100 to 200"), legal_pictures(covering), monkeypatch)


def test_a_frame_takes_the_lines_that_are_pinned(monkeypatch):
    corner = {(axis, 100, at, 6.0) for axis in (0, 1) for at in range(0, 100, 25)}
    expected = {picture for picture in pictures(stijl.solve(grid(2, 2))) if corner <= picture[0]}
    assert_lists_and_draws(grid(2, 2, "clear framed from left to 100, top to 100"), expected, monkeypatch)


@pytest.mark.parametrize(
    ("statements", "blamed"),
    [
        (["only", "vertical at 100", "symmetric h"], ["only", "symmetric h"]),
        (["only", "vertical at 100 from ? to ?", "clear from left to 200, top to bottom"], ["only", "clear"]),
        (["grid 50", "vertical at 60..90"], ["grid", "vertical"]),
        (["grid 50", "vertical a at ?", "require a == 70"], ["canvas", "grid", "vertical", "require"]),
        (["grid 150", "require count(cells) >= 5"], ["canvas", "grid", "require"]),
        (["grid 70", "symmetric h"], ["canvas", "grid", "symmetric"]),
        (["symmetric both", "require balance > 0.1"], ["symmetric", "require"]),
        (["symmetric h", "red from 0 to 50, 0 to 50", "blue from 280 to 300, 0 to 9"], ["symmetric", "red", "blue"]),
        (["symmetric h", "vertical at 147 width 10"], ["symmetric", "vertical"]),
        (["clear framed from 100 to 200, 100 to 200", "require count(lines) <= 3"], ["clear framed", "require"]),
        (["clear framed from 100 to 200, 100 to 200", "clear from 150 to 250, 0 to 150"], ["clear framed", "clear"]),
        (["x a at 10..90", "x b at right - a", "require b < 200"], ["x a", "x b", "require"]),
    ],
)
def test_a_conflict_names_them(statements, blamed):
    with pytest.raises(ImpossibleError) as raised:
        stijl.generate("\n".join(["sketch {", "canvas 300 x 300", *statements, "}"]))
    lines = [place.text for place in sorted(raised.value.lines)]
    assert len(lines) == len(blamed) and all(map(str.startswith, lines, blamed)), lines


@pytest.mark.parametrize("statement", ["grid 50", "symmetric h", "clear framed from 1 to 50%, 1 to 50%"])
def test_the_papers_model_refuses_them(statement):
    with pytest.raises(stijl.StijlError, match=r"the paper's model .*cannot keep"):
        stijl.generate(f"sketch {{\n{statement}\n}}", style="paper")
