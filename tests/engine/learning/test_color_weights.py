import numpy as np
import pytest

import stijl
from stijl.engine.learning import color_weights as program
from stijl.engine.measures.evaluator import Evaluator
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.words import VERTICAL

from support.paper import faux


def torques(batch):
    return program.torques_of(Evaluator(batch).cells)


def balanced(weights, random):
    """A stripe of one colour along the left edge, against one of another along the right."""
    first, second = random.choice(4, 2, replace=False)
    left = random.uniform(0.02, 0.05)
    # A stripe of width a turns about the middle by a (1 - a) / 2.
    right = (1 - np.sqrt(1 - 4 * left * (1 - left) * weights[first] / weights[second])) / 2
    paints = [Paint(program.WEIGHED[first], 0, 0, left, 1), Paint(program.WEIGHED[second], 1 - right, 0, 1, 1)]
    return Composition.build((1, 1), [Piece(VERTICAL, at, 0, 1, 0.001) for at in (left, 1 - right)], paints)


@pytest.mark.parametrize("planted", [(0.237, 0.143, 0.227, 0.393), (0.4, 0.3, 0.2, 0.1)])
def test_planted_weights_are_recovered(planted):
    random = np.random.default_rng(0)
    works = torques(Batch.join(balanced(planted, random) for _ in range(30)))
    assert program.learn_weights(works) == pytest.approx(planted)
    assert np.median(program.bootstrap_weights(works, 5, random), axis=0) == pytest.approx(planted)


def test_no_other_weights_balance_better():
    works = torques(faux(30))
    others = np.random.default_rng(0).dirichlet(np.ones(4), 3000)
    assert program.imbalance(works, program.learn_weights(works)) <= min(program.imbalance(works, w) for w in others)


def test_a_color_that_no_work_has_gets_no_weight():
    colors = {"white": 3, "gray": 0, "red": 1, "yellow": 1, "blue": 1, "black": 0}
    weights = program.learn_weights(torques(faux(10, colors=colors)))
    assert (weights[3], weights.sum()) == pytest.approx((0, 1))


def test_the_weights_of_the_45_works(data):
    weights = program.learn_weights(torques(stijl.datasets.paper()[:45]))
    assert weights == pytest.approx([0.068, 0.049, 0.110, 0.773], abs=0.005)


def test_a_color_four_times_as_heavy_has_a_square_of_half_the_side():
    assert program.equal_weight_sides(np.array([0.1, 0.4, 0.1, 0.4])) == pytest.approx([1, 0.5, 1, 0.5])
