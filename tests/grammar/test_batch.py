import pickle

import numpy as np
import pytest

import stijl
from stijl.grammar.batch import Batch, Composition, Paint
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import MAX_GRID_POINTS
from stijl.grammar.words import RED

from support.drawn import horizontal, square, vertical


@pytest.fixture(scope="module")
def works():
    return stijl.generate(n=30, style="paper", seed=2)


def test_parts_come_back_as_they_were_given():
    pieces, paints = [horizontal(70.25, 30, end_gap=2), vertical(30)], [Paint(RED, 30, 0, 100, 70.25, 0xCC2314)]
    work = square(*pieces, *paints)
    assert (work.pieces, work.paints, work.points) == (pieces, paints, ([0, 30, 100], [0, 70.25, 100]))
    assert work == square(*reversed(pieces), *paints) != square(*pieces)


@pytest.mark.parametrize("which", [slice(3, 9), slice(None, None, -4), slice(9, 3), [5, 5, -1], np.arange(30) % 3 == 0])
def test_indexing_is_like_a_list(works, which):
    assert list(works[which]) == [works[i] for i in np.arange(30)[which]]


@pytest.mark.parametrize("expected", [0, 7, 31, 10**12])
def test_joining_keeps_every_work_whatever_was_expected(works, expected):
    written = square(vertical(30)).with_info(id="written")
    joined = Batch.join([works[:0], *works.blocks(4), written], expected)
    assert list(joined) == [*works, written]
    assert joined.ids == [*(f"faux-2-{i}" for i in range(30)), "written"]


def test_a_batch_can_be_pickled(works):
    assert pickle.loads(pickle.dumps(works)) == works


def test_too_many_grid_points_are_refused():
    with pytest.raises(LimitError, match=f"limit is {MAX_GRID_POINTS}"):
        Composition.build((1e4, 100), [vertical(at) for at in range(1, 9999)])
