"""Clean pictures come back as the works that they show, faults and all."""

import cv2
import numpy as np
import pytest

import stijl
from stijl.grammar.violations import violations
from stijl.grammar.words import BLACK, FILL_AFTER, FILL_BEFORE, FILL_BOTH

from support.photographs import (
    EVERYTHING,
    comes_back,
    differing_pixels,
    encoded,
    hangs_at,
    rendered,
    ringed,
    with_hanging_end,
)


def test_the_comparison_sees_a_shift_of_three_pixels_and_not_of_two():
    pixels = rendered(EVERYTHING, 300)
    shifted = [np.pad(pixels, ((0, 0), (by, 0), (0, 0)), "edge")[:, :-by] for by in (2, 3)]
    assert [differing_pixels(pixels, other) > 0 for other in shifted] == [False, True]


@pytest.mark.parametrize("style", ["mondrian", "paper"])
def test_generated_works_come_back(style):
    works = stijl.generate(n=20, style=style, seed=1, filter=False)
    assert sum(map(comes_back, works)) >= 19


def test_every_kind_of_part_comes_back_as_it_was():
    found = stijl.extract(stijl.draw(EVERYTHING, size=1000)).composition
    assert found.canvas == EVERYTHING.canvas
    assert sorted(found.pieces) == sorted(EVERYTHING.pieces)
    assert {FILL_BOTH, FILL_BEFORE, FILL_AFTER} <= {
        fill for piece in found.pieces for fill in (piece.start_fill, piece.end_fill)
    }
    assert np.array_equal(rendered(found, 1000), rendered(EVERYTHING, 1000))


def test_a_black_cell_as_black_as_its_lines_is_told_from_them():
    found = stijl.extract(stijl.draw(EVERYTHING, size=1000, palette="primary")).composition
    [black] = [paint[1:5] for paint in found.paints if paint.color == BLACK]
    assert black == pytest.approx((300, 500, 600, 700), abs=4)  # its lowest line shows one face only
    assert len(found.pieces) == len(EVERYTHING.pieces)
    assert np.array_equal(*(rendered(work, 1000, palette="primary") for work in (found, EVERYTHING)))


def test_a_shade_is_kept():
    work = stijl.parse(
        "composition { canvas 400 x 400\n vertical a at 100\n red #b01030 from left to a, top to bottom }"
    )
    assert 0xB01030 in [paint.shade for paint in stijl.extract(stijl.draw(work)).composition.paints]


def test_planted_ends_hang():
    rng = np.random.default_rng(0)
    planted = [with_hanging_end(work, rng) for work in stijl.generate(n=15, seed=2, filter=False)]
    results = [hangs_at(stijl.extract(stijl.draw(work)).composition, at) for work, at in filter(None, planted)]
    assert len(results) >= 8
    assert all(results)


def test_a_line_three_pixels_short_is_not_mended():
    work = stijl.parse(
        "composition { canvas 600 x 600\n vertical at 300 width 10\n x t at 292\n horizontal at 200 from left to t }"
    )
    assert hangs_at(stijl.extract(stijl.draw(work, size=600)).composition, (292 / 600, 200 / 600))


@pytest.mark.parametrize("shade", [255, 128, 0])
def test_a_margin_is_left_out(shade):
    extraction = stijl.extract(encoded(ringed(rendered(EVERYTHING, 500), 0.1, shade)))
    assert np.abs(np.subtract(extraction.corners[::2], [(50, 50), (550, 450)])).max() <= 5


@pytest.mark.parametrize("side", [731, 2600])
def test_smoothed_edges_do_no_harm(side):
    pixels = cv2.resize(rendered(EVERYTHING, 3000), (side, round(0.8 * side)), interpolation=cv2.INTER_AREA)
    found = stijl.extract(encoded(pixels, compress_level=1), canvas=EVERYTHING.canvas).composition
    assert not violations(found.batch)
    assert not differing_pixels(rendered(found, 700), rendered(EVERYTHING, 700))
