import numpy as np
import pytest
from scipy.stats import ks_2samp

import stijl
from stijl.grammar.batch import Batch
from stijl.grammar.legality import is_legal

from support import layered
from support.formats import awkward_works

CROWDED = """composition {
  id crowded
  canvas 100 x 200 mm
  vertical   a at 40 width 2
  vertical   b at 46 width 4
  horizontal p at 100 width 2 from left gap 5 to b
}"""
STRUCTURE = ["vertical", "horizontal", "seams", "cells", "order_1", "order_2", "max_order", "spanning_lines"]


def recorded(variant):
    moves = (move.split("=") for move in variant.info.meta["moves"].split(", ") if move != "none")
    return {name: float(shift.removesuffix("%")) / 100 for name, shift in moves}


def assert_controlled(parents, variants, most):
    """Legal, built alike, and with just the moves that are recorded."""
    parents = parents[np.arange(len(parents)).repeat(len(variants) // len(parents))]
    assert is_legal(variants).all()
    before, after = (stijl.describe(works, STRUCTURE, only=True) for works in (parents, variants))
    assert all(np.array_equal(before[name], after[name]) for name in STRUCTURE)
    assert after["parent"].tolist() == parents.ids
    assert all(abs(shift) <= most for variant in variants for shift in recorded(variant).values())
    return parents


def assert_compare_agrees(parents, variants):
    for parent, variant in zip(parents, variants, strict=True):
        edits = stijl.compare(parent, variant).edits
        assert {edit.kind for edit in edits} <= {"moved"}
        assert {edit.name: edit.after - edit.before for edit in edits} == pytest.approx(recorded(variant))
        mean = np.mean([abs(edit.after - edit.before) for edit in edits] or 0)
        assert float(variant.info.meta["displacement"]) == pytest.approx(mean)


@pytest.mark.parametrize("most", [0.02, 0.05, 0.1])
def test_every_painting_gives_ten_legal_variants(data, most):
    paintings = stijl.load(data / "catalogue" / "mondrian-painting-features.csv")
    variants = stijl.transform(paintings, jitter=most, n=10, seed=1)
    assert len(variants) == 1120
    assert np.mean([float(info.meta["displacement"]) for info in variants.infos]) > 0.35 * most
    assert_compare_agrees(assert_controlled(paintings, variants, most)[::10], variants[::10])


@pytest.mark.parametrize("one_line", [False, True])
def test_awkward_works_lozenges_and_coloured_lines_stay_as_they_are_built(one_line):
    works = Batch.join([awkward_works(10), layered.samples(), layered.random_works(30)])
    works = works[is_legal(works)]
    assert works.geometry.lozenge.sum() > 2 and len(works.geometry.insets) > 2
    variants = stijl.transform(works, jitter="15%", n=2, seed=1, one_line=one_line)
    assert_compare_agrees(assert_controlled(works, variants, 0.15), variants)
    assert np.mean([bool(recorded(variant)) for variant in variants]) > 0.9


def test_an_inset_that_was_moved_by_itself_is_still_an_edit():
    before, after = (stijl.parse(f"{CROWDED[:-1]} red inset from 70 to {side}, 20 to 40\n}}") for side in (80, 85))
    assert [(edit.kind, edit.part) for edit in stijl.compare(before, after).edits] == [("moved", "inset")]


def test_shifts_are_distributed_as_redrawing_until_they_fit_gives():
    variants = stijl.transform(stijl.parse(CROWDED), jitter="10%", n=600, seed=2)
    tried = np.random.default_rng(0).uniform(-10, 10, (20_000, 2)) + np.array([40, 46])
    fitting = tried[tried[:, 1] - tried[:, 0] >= 3 + 1]  # half their widths, and the clearance
    for name, expected in zip("ab", fitting.T, strict=True):
        assert ks_2samp(variants.positions_of(name), expected).pvalue > 0.01


def test_one_line_at_a_time_takes_each_in_turn_and_the_record_makes_it_again():
    parent = stijl.parse(CROWDED)
    variants = stijl.transform(parent, jitter="10mm", n=4, one_line=True)
    assert [list(recorded(variant)) for variant in variants] == [["a"], ["b"], ["p"], ["a"]]
    assert abs(recorded(variants[2])["p"]) <= 0.05
    assert all(stijl.transform(parent, move=each.info.meta["moves"])[0].same_geometry(each) for each in variants)


def test_a_variant_depends_on_its_parent_and_seed_alone(cli, tmp_path):
    stijl.save([awkward_works(2), stijl.parse(CROWDED)], tmp_path / "works.jsonl")
    cli("transform", "works.jsonl", "--jitter", "2%,5%", "-n", 3, "--seed", 4, "--turn", "0,180", "-o", "out.jsonl")
    upright, turned = stijl.load(tmp_path / "out.jsonl")[-4:-2]
    alone, other = (stijl.transform(stijl.parse(CROWDED), jitter="5%", n=2, seed=seed)[1] for seed in (4, 5))
    assert upright.same_geometry(alone) and not alone.same_geometry(other)
    assert (turned.info.parent, turned.info.change) == ("crowded", "jitter 5%, turn 180")


@pytest.mark.parametrize(
    "options",
    [{"jitter": "5"}, {"jitter": "-5%"}, {"jitter": "0%"}, {"jitter": "5%", "move": "a=+1"}, {"turn": 90, "n": 2}],
)
def test_what_cannot_be_meant_is_refused(options):
    with pytest.raises(stijl.StijlError, match="jitter"):
        stijl.transform(stijl.parse(CROWDED), **options)
