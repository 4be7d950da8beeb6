"""The measuring kernels against plain twins: pixels, sets of unit squares, and the evaluator."""

import numpy as np
import pytest

from stijl.engine.judge.foils import random_works
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.feature_names import SEEN, STAND_INS
from stijl.engine.measures.features import FORMULAS, features
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.language.reading import parse_measure
from stijl.grammar.words import BLUE, COLORS, FILL_BEFORE, FILL_BOTH, RED

from support import layered
from support.formats import awkward_works

INK = len(COLORS)


@pytest.fixture(scope="module")
def works():
    return Batch.join([awkward_works(60), random_works(10, np.random.default_rng(0))])


def value(text, works):
    return Evaluator(works).value(parse_measure(text))


def pixels(work, drawn):
    """Colour numbers, on pixels whose sides include every face and tip, and each pixel's share of the canvas."""
    boxes = [((p.left, p.right), (p.top, p.bottom), p.color) for p in work.paints]
    strips = []
    for piece in work.pieces:
        low = min(max(piece.at - piece.width / 2, 0), work.canvas[piece.axis] - piece.width)
        across, turn = (low, low + piece.width), (1, -1)[piece.axis]
        tips = piece.start + piece.start_gap, piece.end - piece.end_gap
        for gap, fill in (((piece.start, tips[0]), piece.start_fill), ((tips[1], piece.end), piece.end_fill)):
            if gap[0] < gap[1] and fill != FILL_BOTH:
                x, y = (piece.at + piece.width * (-1e-6 if fill == FILL_BEFORE else 1e-6), sum(gap) / 2)[::turn]
                under = [p.color for p in work.paints if p.left < x < p.right and p.top < y < p.bottom]
                boxes.append((*(across, gap)[::turn], max(under, default=0)))
        strips += [(*(across, tips)[::turn], INK)] * drawn(piece)
    xs, ys = (np.unique([0, work.canvas[a], *(side for box in boxes + strips for side in box[a])]) for a in (0, 1))
    picture = np.zeros((len(xs) - 1, len(ys) - 1), int)
    for across, down, color in boxes + strips:
        picture[slice(*np.searchsorted(xs, across)), slice(*np.searchsorted(ys, down))] = color
    return picture, np.outer(np.diff(xs), np.diff(ys)) / np.prod(work.canvas)


def test_visible_is_what_pixels_show(works, both_ways):
    pictures = [pixels(work, lambda piece: True) for work in works]
    for number, name in enumerate([*COLORS, "lines"]):
        expected = [shares[picture == number].sum() for picture, shares in pictures]
        assert value(f"visible({name})", works) == pytest.approx(expected, abs=1e-9)
    verticals = (pixels(work, lambda piece: piece.axis == 0) for work in works)
    assert value("visible(vertical)", works) == pytest.approx(
        [shares[shown == INK].sum() for shown, shares in verticals]
    )


def test_touching_cells_have_neighbouring_unit_squares(works, both_ways):
    expected = []
    for work in works:
        cells = Evaluator(work.batch).structure.cells
        owner = {
            (x, y): number
            for number, cell in enumerate(cells)
            for x in range(cell["left"], cell["right"])
            for y in range(cell["top"], cell["bottom"])
        }
        pairs = {
            (owner[x, y], owner.get(near))
            for x, y in owner
            for near in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        }
        expected.append(len({a for a, b in pairs if b not in (a, None) and cells[b]["color"] == RED}))
    assert value("count(cells where touches(cells where color == red))", works).tolist() == expected
    assert max(expected) > 2


def test_the_kernel_made_of_the_formulas_agrees_with_the_evaluator(works, both_ways):
    works = Batch.join([works, Composition.build((100, 100)), layered.samples()])
    columns = dict(zip(SEEN, features(works).T, strict=True))
    assert len(FORMULAS) > 40
    for name, formula in FORMULAS.items():
        expected = np.nan_to_num(Evaluator(works).value(formula), nan=STAND_INS.get(name, 0.0))
        assert columns[name] == pytest.approx(expected), name
    assert ((columns["double_pairs"] > 0) == value("count(lines where double) > 0", works)).all()


def test_features_do_not_depend_on_size(works):
    geometry = works.geometry
    pieces = geometry.pieces.copy()
    for length in ("width", "start_gap", "end_gap"):
        pieces[length] *= 8
    larger = geometry._replace(canvas=8 * geometry.canvas, xs=8 * geometry.xs, ys=8 * geometry.ys, pieces=pieces)
    assert features(Batch.of(larger, [work.info for work in works])) == pytest.approx(features(works))


def test_illegal_works_have_finite_features(both_ways):
    hanging = [Piece(0, 50, 0, 40, 0), Piece(1, 140, -10, 40, 5, 30, 30)]
    paints = [Paint(RED, 0, 0, 70, 70), Paint(BLUE, 20, 20, 120, 120)]
    works = Batch.join([Composition.build((100, 100)), Composition.build((100, 100), hanging, paints)])
    assert np.isfinite(features(works)).all()
    assert value("visible(cells) + visible(lines)", works) == pytest.approx([1, 1])
