from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import stijl
from stijl.engine.closed import sampler, walker
from stijl.engine.closed.conflicts import require_possible
from stijl.engine.closed.repeats import pictures_of
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch, Paint, Piece
from stijl.grammar.errors import ImpossibleError, LimitError, StijlError
from stijl.grammar.info import Info
from stijl.grammar.legality import is_legal
from stijl.grammar.words import BLUE, RED, WHITE

from support.closed import closed, grid, legal_pictures, pictures, runs, segments

THIRDS = (0, 100, 200, 300)
CASES = {
    "open ends": (
        [
            "vertical at 100 from ? to ?",
            "vertical at 200 from 100 to ?",
            "horizontal at 100 from ? to ?",
            "horizontal at 200 segments ?",
        ],
        [
            runs(0, 100, THIRDS),
            [r for r in runs(0, 200, THIRDS) if 100 in r[0][2:4]],
            runs(1, 100, THIRDS),
            segments(1, 200, THIRDS),
        ],
    ),
    "seams that come and go": (
        [
            "vertical at 200 segments ?",
            "horizontal at 100 segments ?",
            "red|white from left to 100, top to 100",
            "red|blue from 100 to 200, top to 100",
        ],
        [
            segments(0, 200, (0, 100, 300)),
            segments(1, 100, THIRDS),
            [[Paint(color, 0, 0, 100, 100)] for color in (RED, WHITE)],
            [[Paint(color, 100, 0, 200, 100)] for color in (RED, BLUE)],
        ],
    ),
    "lines that trade places": (
        ["vertical at 50..150 step 50", "vertical at 100..250 step 50"],
        [[[Piece(0, at, 0, 300, 6.0)] for at in places] for places in ((50, 100, 150), (100, 150, 200, 250))],
    ),
    "clear": (
        [
            "vertical at 100 from ? to ?",
            "vertical at 200",
            "horizontal at 100 segments ?",
            "horizontal at 200 segments ?",
            "clear from left to right, 100 to 200",
        ],
        [
            [[Piece(0, 100, start, start + 100, 6.0)] for start in (0, 200)],
            runs(0, 200, (0, 300)),
            segments(1, 100, THIRDS),
            segments(1, 200, THIRDS),
        ],
    ),
    "a line too near a clear rectangle": (
        [
            "vertical at 100",
            "vertical at 200 segments ?",
            "horizontal at 100 from ? to ?",
            "clear from 202 to right, top to 100",
        ],
        [runs(0, 100, (0, 300)), runs(0, 200, (100, 300)), runs(1, 100, THIRDS)],
    ),
    "two lines on one grid point": (
        ["vertical at 100 from ? to ?, from ? to ?", "horizontal at 100", "horizontal at 200"],
        [runs(0, 100, THIRDS), runs(0, 100, THIRDS), runs(1, 100, (0, 300)), runs(1, 200, (0, 300))],
    ),
}


def drawn(sketch, count):
    """Accepted by their weights."""
    geometry, weights, named = sampler.ClosedSampler(sketch).sample(fresh_tapes(5, np.arange(count)))
    works = Batch(geometry, (Info(),), np.zeros(count, np.int64), np.arange(count), named)
    return works[np.random.default_rng(1).random(count) < weights]


def assert_uniform(sketch, count=40_000):
    seen, listed = Counter(pictures_of(drawn(sketch, count)).tolist()), pictures_of(stijl.solve(sketch)).tolist()
    assert set(seen) <= set(listed)
    assert chisquare([seen[picture] for picture in listed]).pvalue > 1e-3


@pytest.mark.parametrize(
    ("vertical", "horizontal", "count"),
    [(1, 1, 5), (1, 2, 19), (2, 2, 219), (2, 3, 2161), (3, 3, 55_137), (4, 4, 72_697_125), (4, 5, 3_905_308_109)],
)
def test_counts_of_grids(vertical, horizontal, count):
    assert stijl.count_completions(grid(vertical, horizontal)) == count
    assert stijl.count_completions(grid(horizontal, vertical)) == count
    if count < 3000:
        assert len(set(pictures(listed := stijl.solve(grid(vertical, horizontal))))) == len(listed) == count


@pytest.mark.parametrize("case", CASES)
def test_listing_equals_brute_force(case):
    statements, choices = CASES[case]
    listed = pictures(stijl.solve(closed(*statements)))
    assert set(listed) == legal_pictures(choices)
    assert len(listed) == len(set(listed)) == stijl.count_completions(closed(*statements))


def test_any_colours_each_cell(both_ways):
    sketch = grid(1, 1, "any from left to right, top to bottom")
    assert stijl.count_completions(sketch) == len(set(pictures(stijl.solve(sketch)))) == 4 * 6**3 + 6**4


MOVING = ["vertical at 50..150 step 50 segments ?", "vertical at 125 segments ?", "horizontal at 100 from left to 125"]
MOVING_COLORS = ["vertical a at 50..200 step 150", "horizontal at 100", "any from left to 150, top to 100"]


@pytest.mark.parametrize("statements", [*(case[0] for case in CASES.values()), MOVING, MOVING_COLORS])
@pytest.mark.parametrize("way", ["as chosen", "by the transfer matrix", "blindly"])
def test_sampling_is_uniform(statements, way, monkeypatch):
    if way != "as chosen":
        monkeypatch.setattr(sampler, "LISTING_EFFORT", 0)
    if way == "blindly":
        statements = [statement.removesuffix(", from ? to ?") for statement in statements]  # blind lines may repeat
        monkeypatch.setattr(walker, "MOST_LAYOUTS", 0)
    assert_uniform(closed(*statements))


@pytest.mark.parametrize("sketch", [grid(2, 2), grid(1, 1, "any from left to right, top to bottom")])
def test_grids_are_sampled_uniformly(sketch):
    assert_uniform(sketch, 100_000)


def test_a_chain_of_points_is_uniform_and_never_fails():
    lines = [f"vertical {name} at 10..290 width 20" for name in "abc"]
    works = drawn(closed(*lines, "require a < b < c"), 20_000)
    plain = np.sort(np.random.default_rng(2).uniform(10, 290, (200_000, 3)))
    plain = plain[(np.diff(plain) > 20).all(axis=1)]
    assert len(works) == 20_000
    for name, expected in zip("abc", plain.T, strict=True):
        assert np.quantile(works.positions_of(name), [0.1, 0.5, 0.9]) == pytest.approx(
            np.quantile(expected, [0.1, 0.5, 0.9]), abs=2.5
        )


def test_an_open_canvas_widths_and_gaps():
    works = drawn(stijl.parse("sketch {\nonly\nvertical at 900 width 5..20 from top gap ? to bottom\n}"), 200)
    assert len(works) == 200 and is_legal(works).all()
    assert len({work.canvas for work in works}) > 150
    assert all(5 <= piece.width <= 20 and piece.start_gap > 0 for work in works for piece in work.pieces)


@pytest.mark.parametrize("keep", ["lines", "structure"])
def test_variations_of_real_paintings_pass_often(data, keep):
    real = stijl.datasets.paintings()
    for work in real[is_legal(real)][::16]:
        assert len(drawn(stijl.vary(work, keep), 300)) >= 60, work.id


def test_rules_are_met_and_the_order_is_fixed():
    some, everything = stijl.solve(grid(2, 2), "count(cells) == 5"), stijl.solve(grid(2, 2))
    assert pictures(some) == [picture for picture in pictures(everything) if len(picture[1]) == 5]
    assert some.ids == [f"completion-{number}" for number in range(len(some))]


@pytest.mark.parametrize(
    ("statements", "blamed"),
    [
        (["vertical at 100", "horizontal at 100 from left to 200", "red from left to 100, top to 100"], [3, 5]),
        (
            [
                "vertical a at 50..250 step 50",
                "red from left to a, top to bottom",
                "require a > 100",
                "require count(red) == 1",
                "require share(red) < 40%",
            ],
            [3, 6, 8],
        ),
    ],
)
def test_no_completion_names_the_lines(statements, blamed):
    for attempt in (stijl.solve, stijl.count_completions, require_possible):
        with pytest.raises(ImpossibleError) as raised:
            attempt(closed(*statements))
        assert sorted(place.line for place in raised.value.lines) == blamed


def test_a_search_that_is_cut_short_proves_nothing():
    assert require_possible(grid(6, 6, "require count(cells) == 49")) is None


@pytest.mark.parametrize(
    ("sketch", "error", "words"),
    [
        (stijl.parse("sketch {\nvertical at 30%\n}"), StijlError, "'only'"),
        (closed("vertical at 50..100"), StijlError, "step"),
        (grid(4, 5), LimitError, "3,905,308,109 completions; the limit for listing is 5,000,000"),
        (closed(*(f"vertical at {n}..290 step 0.01" for n in range(9))), LimitError, "limit"),
        (grid(40, 40), LimitError, "limit"),
    ],
)
def test_refusals(sketch, error, words):
    with pytest.raises(error, match=words):
        stijl.solve(sketch)


def test_the_command(cli, tmp_path):
    (tmp_path / "grid.stijl").write_text(grid(1, 2).text)
    assert cli("solve", "grid.stijl", "--count").stdout == "19\n"
    assert cli("solve", "grid.stijl", "-o", "all.jsonl").returncode == 0
    assert len(stijl.load(tmp_path / "all.jsonl")) == 19
    assert cli("solve", "grid.stijl", "--require", "count(cells) == 2").returncode == 1
    assert cli("solve", "grid.stijl", "-o", "grid.stijl").returncode == 2
