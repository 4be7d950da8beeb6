import numpy as np
import pytest

from stijl.grammar.geometry import PAINT, offsets_of, take_lists


@pytest.mark.parametrize("share", [0.0, 0.3, 0.97, 1.0])
def test_lists_are_taken_alike_in_long_runs_and_one_by_one(share):
    random = np.random.default_rng(1)
    offsets = offsets_of(random.integers(0, 4, 500))
    rows = np.zeros(offsets[-1], PAINT)
    rows["shade"] = np.arange(len(rows))
    chosen = np.roll(np.flatnonzero(random.random(500) < share), 50)
    taken, new_offsets = take_lists(rows, offsets, chosen)
    assert taken["shade"].tolist() == [row for i in chosen for row in range(offsets[i], offsets[i + 1])]
    assert np.diff(new_offsets).tolist() == np.diff(offsets)[chosen].tolist()
