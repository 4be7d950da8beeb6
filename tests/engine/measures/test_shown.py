"""Measures of lozenges, coloured lines and insets, against counts of pixels."""

import numpy as np
import pytest
from scipy import ndimage

import stijl
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.feature_names import SEEN
from stijl.engine.measures.features import features
from stijl.engine.measures.lozenge_features import shown_features
from stijl.engine.measures.wholes import COLOR_WEIGHTS
from stijl.grammar.batch import Batch
from stijl.grammar.ink import LINE
from stijl.grammar.words import BLACK, COLORS, RED

from support.layered import OUTSIDE, SIDE, painted, random_works, samples

SCALE = 4
CLOSE = 0.003  # of the canvas: the pixels along the slanting edges are counted whole
WORKS = random_works(18, seed=3)


def measured(works, measure):
    return stijl.describe(works, [measure], only=True)[measure]


def test_what_is_visible_agrees_with_the_picture(both_ways):
    pictures = [painted(work, SCALE) for work in WORKS]

    def counted(layer, ink=None):
        return [
            ((layers == layer) & (ink is None or inks == ink)).sum() / (inks != OUTSIDE).sum()
            for inks, layers in pictures
        ]

    assert measured(WORKS, "visible(lines)") == pytest.approx(counted("line"), abs=CLOSE)
    assert measured(WORKS, "visible(insets)") == pytest.approx(counted("inset"), abs=CLOSE)
    for color, name in enumerate(COLORS):
        assert measured(WORKS, f"visible({name})") == pytest.approx(counted("cell", color), abs=CLOSE)
    assert measured(WORKS, "visible(lines) + visible(cells) + visible(insets)") == pytest.approx(1)


def test_each_cell_agrees_with_its_pixels():
    for work in random_works(48, seed=4)[::6]:
        thin = work.with_parts(pieces=[piece._replace(width=2 / 8) for piece in work.pieces])
        (inks, layers), cells = painted(thin, 8), Evaluator(work.batch).cells
        regions, count = ndimage.label(layers == "cell")
        rim = ndimage.binary_dilation(np.pad(inks == OUTSIDE, 1, constant_values=True))[1:-1, 1:-1]
        assert len(cells.rows) == count
        for i in range(count):
            pixels = regions == regions[int(8 * cells.y[i]), int(8 * cells.x[i])]
            y, x = (np.array(np.nonzero(pixels)) + 0.5) / 8
            assert cells.share[i] == pytest.approx(pixels.sum() / (inks != OUTSIDE).sum(), abs=2 * CLOSE)
            own = cells.x[i], cells.y[i], cells.width[i], cells.height[i]
            assert own == pytest.approx((x.mean(), y.mean(), np.ptp(x), np.ptp(y)), abs=0.5)
            assert cells.edge[i] == ((pixels & rim).sum() > 8)


def test_shares_lengths_and_balance_agree_with_the_picture():
    for work in WORKS[::2]:
        bare, _ = painted(work.with_parts(pieces=[], insets=[]), SCALE)
        canvas, weights = (bare != OUTSIDE).sum(), np.append(COLOR_WEIGHTS, 0)[bare]
        assert measured(work, "share(red)") == pytest.approx([(bare == RED).sum() / canvas], abs=CLOSE)
        if weights.any():
            centre = (np.array(ndimage.center_of_mass(weights)) + 0.5) / SCALE / SIDE
            assert measured(work, "balance") == pytest.approx([np.hypot(*(centre - 0.5))], abs=CLOSE)
        verticals = [piece._replace(width=0.5) for piece in work.pieces if piece.axis == 0]
        _, layers = painted(work.with_parts(pieces=verticals, insets=[]), SCALE)
        length = measured(work, "count(vertical) * mean(vertical, length)")
        assert length == pytest.approx([(layers == "line").sum() / 2 / SCALE], abs=0.3 * len(verticals))


def test_a_line_has_the_colour_of_most_of_it_and_shows_where_it_is_on_top():
    tapes = samples()[1]
    assert [measured(tapes, f"count(horizontal where color == {name})")[0] for name in COLORS] == [0, 1, 0, 1, 0, 1]
    inks, layers = painted(tapes)
    assert measured(tapes, "visible(vertical where color == red)") == pytest.approx([20 / 400])
    black = ((inks == LINE) & (layers == "line"))[230:250].sum() / inks.size
    assert measured(tapes, f"visible(lines where color == {COLORS[BLACK]})") == pytest.approx([black])


def test_insets_are_a_set_and_lozenge_a_condition():
    assert measured(samples(), "lozenge").tolist() == [True, False]
    assert measured(samples(), "count(insets where color == blue and height > width)").tolist() == [0, 1]
    hidden = stijl.parse("composition {\ncanvas 9 x 9 lozenge\nvertical at 4\nred inset from 0 to 2, 0 to 2\n}")
    assert measured(hidden, "count(insets)") == [0]


def test_parts_that_meet_only_where_it_is_hidden_do_not_touch():
    text = "composition {\ncanvas 100 x 100 lozenge\nvertical at 20\nhorizontal at 20\nhorizontal at 50\n}"
    assert measured(stijl.parse(text), "count(horizontal where touches(vertical))") == [1]
    assert measured(stijl.parse(text.replace("lozenge", "")), "count(horizontal where touches(vertical))") == [2]


def test_a_grid_point_may_be_named_like_a_new_word():
    text = "composition {\ncanvas 9 x 9\nvertical color at 2\nvertical lozenge at 4\nvertical insets at 6\n}"
    assert measured(stijl.parse(text), "count(lines where x > color and x < lozenge + insets)") == [2]


def test_features_from_what_shows_agree_with_the_kernels_on_rectangles():
    works = Batch.join(work.with_parts(lozenge=False) for work in WORKS)
    evaluator, kernels = Evaluator(works), features(works)
    for name, values in shown_features(evaluator.strokes, evaluator.cells, evaluator.areas):
        known = ~np.isnan(values)
        assert known.sum() > 8 and values[known] == pytest.approx(kernels[known, SEEN.index(name)], abs=1e-7), name


def test_named_measures_are_of_what_shows():
    lines = "vertical at 20 width 2", "horizontal at 20 width 2", "horizontal at 50 width 2"
    work = stijl.parse(
        "\n".join(["composition {", "canvas 100 x 100 lozenge", *lines, "red from 0 to 20, 0 to 50", "}"])
    )
    names = "crossings", "ink", "color_x", "second_cell", "shortest_line"
    assert [measured(work, name)[0] for name in names] == pytest.approx([1, 360 / 5000, 0.4 / 3, 0.38, 0.4])
