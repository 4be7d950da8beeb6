"""Glare, shadow, frames and things in front are missing evidence; what plainly hangs still hangs."""

import itertools

import cv2
import numpy as np
import pytest

import stijl
from stijl.engine.extraction import settling
from stijl.grammar.junctions import ARMS, LEGAL_JUNCTIONS
from stijl.grammar.words import BLACK

from support.mistakes import is_doubted, mistakes
from support.photographs import PLAIN, aged, hangs_at, rendered, ringed, shot
from support.scenes import bent, taken, veiled

BLACK_CELL = PLAIN.with_parts(
    paints=[*PLAIN.paints, PLAIN.paints[0]._replace(color=BLACK, left=250, top=300, right=700, bottom=800)]
)


def canvas(work=PLAIN):
    return aged(np.random.default_rng(0), rendered(work, 1000))


def read(scene, **options):
    return stijl.extract(shot(np.random.default_rng(1), scene), **options)


def with_glare(paint, x, y, radius, strength):
    rows, columns = np.indices(paint.shape[:2], np.float32)
    return veiled(paint, strength * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / radius**2), 250)


def test_the_comparison_places_a_missing_line_and_a_wrong_colour():
    assert not mistakes(PLAIN, PLAIN)
    assert mistakes(PLAIN, PLAIN.with_parts(pieces=PLAIN.pieces[:-1])) == [(0, 0.65, 0.25, 0.65)]
    assert mistakes(PLAIN, PLAIN.with_parts(paints=PLAIN.paints[1:])) == [(0, 0, 0.25, 0.375)]


def test_a_line_that_fades_in_glare_is_unsure_and_one_with_a_tip_is_illegal():
    faded = read(with_glare(canvas(), 900, 600, 110, 1.6))
    assert (mistakes(PLAIN, faded.composition), faded.verdict) == ([], "unsure")
    assert is_doubted([(0.9, 0.75, 0.9, 0.75)], faded)

    paint = canvas()
    paint[585:615, 820:] = paint[685:715, 820:]
    cut = read(with_glare(paint, 450, 550, 110, 1.6))
    assert (hangs_at(cut.composition, (0.82, 0.75)), cut.verdict) == (True, "illegal")


@pytest.mark.parametrize("place", [(480, 150), (480, 500)], ids=["blue", "black"])
def test_a_cell_keeps_its_colour_under_glare(place):
    found = read(with_glare(canvas(BLACK_CELL), *place, 230, 0.65))
    assert (mistakes(BLACK_CELL, found.composition), found.verdict) == ([], "legal")


def test_a_head_in_front_is_doubted_and_adds_no_line():
    found = read(cv2.ellipse(canvas(), ((700, 760), (170, 260), 0), (70, 45, 30), -1))
    assert (mistakes(PLAIN, found.composition), found.verdict) == ([], "unsure")
    assert is_doubted([(0.7, 0.9, 0.7, 0.9)], found)
    assert found.confidence < read(canvas()).confidence


def test_nothing_is_read_or_doubted_in_what_is_hidden():
    paint = canvas()
    paint[660:, 600:900] = (30, 50, 150)
    found = read(paint, hide="58%..92%, 80%..100%")
    assert (mistakes(PLAIN, found.composition), found.doubts) == ([], ())


def test_a_thin_black_frame_on_a_white_wall_is_no_line():
    found = read(ringed(ringed(canvas(), 0.018, 20), 0.08, 236))
    assert (mistakes(PLAIN, found.composition), len(found.composition.pieces)) == ([], len(PLAIN.pieces))


def test_curled_paper_is_straightened():
    found = read(bent(ringed(canvas(), 0.15, (40, 110, 50)), lambda x, y: (0.06 * y * y, 0.05 * x * x)))
    assert (mistakes(PLAIN, found.composition), found.verdict) == ([], "legal")


@pytest.mark.parametrize(
    ("mount", "hardship"), [("box frame", "shadow"), ("print", "pale"), ("strip frame", "mottling")]
)
def test_a_work_is_read_in_its_mount(mount, hardship):
    found = stijl.extract(taken(BLACK_CELL, 0, mount, hardship)[0])
    assert (mistakes(BLACK_CELL, found.composition), found.verdict) == ([], "legal")


def test_the_segments_are_settled_as_by_trying_all():
    """On a row of junctions, which has no ring, belief propagation is exact."""
    rng, prices = np.random.default_rng(0), np.where(LEGAL_JUNCTIONS, 0, 1.5)[:, None, None]
    readings = np.array(list(itertools.product((0, 1), repeat=10)))
    vertical, horizontal = readings[:, :6].reshape(-1, 3, 2), readings[:, 6:]
    patterns = np.tensordot(ARMS, [vertical[..., 0], vertical[..., 1], horizontal[:, :-1], horizontal[:, 1:]], axes=1)
    for _ in range(10):
        across, down = rng.normal(size=(5, 2)), rng.normal(size=(3, 4))
        scores = readings @ np.append(across[1:-1], down[1]) - prices[patterns, 0, 0].sum(axis=1)
        expected = [scores[on == 1].max() - scores[on == 0].max() for on in readings.T]
        margins = settling.margins_of((across, down), np.broadcast_to(prices, (16, 3, 1)))
        assert np.append(margins[0][1:-1], margins[1][1]) == pytest.approx(expected, abs=0.01)
