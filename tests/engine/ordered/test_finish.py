"""Lozenges and the finish. Samplers run interpreted here, on few works; benchmarks/test_woven.py draws many."""

import numpy as np
import pytest

import stijl
from stijl.engine.ordered import choices
from stijl.engine.ordered.fitting.finishes import finish_of
from stijl.engine.ordered.parameters import Parameters
from stijl.engine.ordered.sampler import OrderedSampler
from stijl.engine.ordered.tables import tables_of
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch, Crossing
from stijl.grammar.info import Info
from stijl.grammar.kernel import forced
from stijl.grammar.legality import is_legal
from stijl.grammar.sketch import Sketch
from stijl.grammar.structure import structure
from stijl.grammar.words import BLACK, BLUE, GRAY, RED, YELLOW
from stijl.shipped import READINGS

from support.photographs import comes_back
from support.woven import WOVEN


def drawn(style, attempts, sketch=""):
    sketch, numbers = stijl.parse(f"sketch {{ {sketch} }}") if sketch else Sketch(), np.arange(attempts)
    sampler = (
        OrderedSampler(style, sketch) if isinstance(style, Parameters) else stijl.load_style(style).sampler(sketch)
    )
    with forced(False):
        geometry, weights, _ = sampler.sample(fresh_tapes(1, numbers))
    assert weights.any()
    return Batch.sharing(geometry, Info("faux"), numbers)[weights > 0]


@pytest.mark.parametrize("name", ["lozenge", "new-york", "broadway"])
def test_a_style_lists_its_readings(name):
    readings = stijl.load(READINGS / f"{name}.stijl")
    assert stijl.load_style(name).about["ids"] == readings.ids
    assert stijl.load_style(name).can_make(readings).all()


@pytest.mark.parametrize(("style", "sketch"), [("lozenge", ""), ("classic", "canvas 900 x 700 lozenge")])
def test_all_of_a_lozenge_shows(style, sketch):
    works = drawn(style, 30, sketch)
    assert works.geometry.lozenge.all() and is_legal(works).all()
    assert np.count_nonzero(~structure(works).strokes["seam"]) == len(works.geometry.pieces)
    for work in works:
        for piece in work.pieces:
            across, length = abs(2 * piece.at / work.canvas[piece.axis] - 1), work.canvas[1 - piece.axis]
            assert all(end in (0, length) or across + abs(2 * end / length - 1) < 1 for end in (piece.start, piece.end))


def test_new_york_weaves_whole_lines():
    works = drawn("new-york", 6)
    assert is_legal(works).all() and not len(works.geometry.insets) and len(works.geometry.overs)
    assert set(works.geometry.pieces["color"]) == {RED, YELLOW, BLUE, BLACK}
    for work in works:
        colors = {piece[:2]: piece.color for piece in work.pieces}
        assert all(colors[0, x] != colors[1, y] for x, y in work.overs)
    assert comes_back(works[0])


def test_broadway_has_dashes_and_insets_but_none_in_a_clear_rectangle():
    (work, *_) = drawn("broadway", 6, "canvas 1000 x 1000\n white clear from 300 to 700, 300 to 700")
    assert stijl.check(work) and len(work.pieces) > 200
    assert {piece.color for piece in work.pieces} == {GRAY, RED, YELLOW, BLUE}
    assert work.insets
    assert not any(i.left < 700 and i.right > 300 and i.top < 700 and i.bottom > 300 for i in work.insets)
    assert comes_back(work)


def test_a_finish_is_learned_from_its_works():
    """Every vertical is red and lies on top, and every horizontal is blue."""
    pieces = [piece._replace(color=BLUE if piece.axis else RED) for piece in WOVEN.pieces]
    overs = [Crossing(v.at, h.at) for v in pieces if not v.axis for h in pieces if h.axis and v.start < h.at < v.end]
    plain = stijl.load_style("late").ordered
    with forced(False):
        finish = finish_of(Batch.join([WOVEN.with_parts(pieces=pieces, overs=overs)] * 3), tables_of(plain))
    works = drawn(Parameters(**vars(plain) | {"factors": [*plain.factors, *finish]}), 4)
    assert set(works.geometry.pieces["color"]) == {RED, BLUE}
    assert len(works.geometry.overs)


def test_the_likelihood_takes_in_the_finish():
    painting, likelihood = stijl.load(READINGS / "new-york.stijl")[-1], stijl.load_style("new-york").likelihood
    all_blue = painting.with_parts(pieces=[piece._replace(color=BLUE) for piece in painting.pieces], overs=[])
    with forced(False):
        (terms,), (whole, other) = (
            likelihood.terms(painting.batch),
            likelihood.log_prob(Batch.join([painting, all_blue])),
        )
    assert sum(term.choice == choices.name_of(choices.LINE_COLOR) for term in terms) == len(painting.pieces)
    assert sum(term.log_prob for term in terms) == pytest.approx(whole)
    assert np.isfinite(other) and other != whole


def test_a_finish_is_not_symmetric():
    with pytest.raises(stijl.StijlError, match="symmetric"):
        drawn("new-york", 1, "symmetric h")
