import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stijl.engine.learning.remainders import LARGEST_COUNT, Encoding
from stijl.engine.learning.transformers import ChineseRemainder
from stijl.grammar.errors import StijlError


def test_the_classic_problem_of_threes_fives_and_sevens():
    assert Encoding((3, 5, 7, 4, 9)).encode([[2, 3, 2, 1, 8]]).tolist() == [[23, 17]]


def test_every_count_that_fits_has_its_own_inputs():
    counts = np.array(list(np.ndindex(3, 4, 5, 2)))
    encoder = ChineseRemainder([3, 4, 5, 2]).fit(counts)
    floats = encoder.transform(counts).astype(float)
    assert len(np.unique(floats, axis=0)) == len(counts)
    assert np.array_equal(encoder.inverse_transform(floats), counts)


@given(st.lists(st.integers(0, LARGEST_COUNT), min_size=2, max_size=60))
def test_the_encoding_is_lossless(counts):
    encoder = ChineseRemainder().fit([counts])
    inputs = encoder.transform([counts])
    assert inputs.shape == (1, 2)
    assert ((inputs >= 0) & (inputs < 1)).all()
    assert encoder.inverse_transform(inputs).tolist() == [counts]
    assert np.array_equal(encoder.encoding_.inputs([counts]), inputs.astype(float))


def test_floats_that_have_lost_counts_are_not_decoded():
    encoder = ChineseRemainder().fit(np.ones((1, 42)))
    with pytest.raises(StijlError, match="too short"):
        encoder.inverse_transform(encoder.transform(np.ones((1, 42))).astype(float))


@pytest.mark.parametrize(
    ("moduli", "counts", "message"),
    [
        ([5, 7], [4, 7], "count 2 is 7 in work 1, too large for its modulus 7"),
        ([5, 7], [0.5, 1], "only whole counts"),
        ([5, 7], [-1, 1], "only whole counts"),
        ([4, 6, 5], [1, 1, 1], "4 and 6 of one input share the factor 2"),
        ([5, 7], [1, 1, 1], "2 moduli for 3 counts"),
        ([5, 0], [1, 1], "whole number from 2"),
        (None, [1], "at least two counts"),
    ],
)
def test_what_cannot_be_encoded_is_explained(moduli, counts, message):
    with pytest.raises(StijlError, match=message):
        ChineseRemainder(moduli).fit_transform([counts])
