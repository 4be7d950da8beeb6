import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import stijl
from stijl.engine.learning.estimators import PrunedTree, RadialBasisNetwork, new_estimator
from stijl.engine.learning.features import SETS, feature_matrix, feature_names
from stijl.engine.learning.labels import labels_of, period_of
from stijl.engine.learning.paper_features import FAMILIES, MEANINGS
from stijl.engine.learning.transformers import ChineseRemainder, Measures
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import StijlError
from stijl.grammar.words import RED

from support.paper import sparse_and_dense

WORK = """composition {
  canvas 100 x 200
  vertical   a at 20 width 2
  vertical   b at 60 width 2 from p to bottom
  horizontal p at 100 width 2
  red  from left to a, top to bottom
  blue from b to right, p to bottom
}"""


def measured(batch, features):
    names = feature_names(features)
    return dict(zip(names, feature_matrix(batch, names)[0], strict=True))


def test_the_papers_features_of_a_work_worked_out_on_paper():
    # Red and blue each cover a fifth, centred on (0.1, 0.5) and (0.8, 0.75).
    expected = {
        "vertical": 2,
        "vertical_segments": 3,
        "horizontal_segments": 3,
        "line_ratio": 0.5,
        "spanning_vertical_share": 0.5,
        "spanning_share": 2 / 3,
        "share_white": 0.6,
        "composite_areas": 1,
        "colored_edge_share": 1,
        "visual_density": 0.1,
        "centre_x": 0.45,
        "centre_y": 0.625,
        "variance_x": 0.35**2 + (0.2**2 + 0.4**2) / 24,
        "variance_y": 0.125**2 + (1 + 0.5**2) / 24,
        "covariance": 0.35 * 0.125,
    }
    found = measured(stijl.parse(WORK), "paper")
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert sorted(name for family in FAMILIES.values() for name in family) == sorted(MEANINGS) == sorted(found)


def test_the_42_counts_pool_high_orders():
    # A staircase: each line starts on the one before, so the orders run from 1 to 9.
    pieces = [Piece(step % 2, 10 + step * 5, step and 5 + step * 5, 100, 1) for step in range(9)]
    work = Composition.build((100, 100), pieces, [Paint(RED, 0, 0, 10, 100), Paint(RED, 50, 45, 100, 100)])
    counts = feature_matrix(work.batch, SETS["orders"]).reshape(6, 7)
    assert counts.tolist() == [[1, 1, 1, 1, 1, 1, 3], [1, 0, 0, 0, 0, 0, 1], *[[0] * 7] * 4]


def test_names_sets_and_expressions_mix():
    found = measured(stijl.parse(WORK), ["Lines, max(cells, share)", "count(red) > 0", "mean(gray, x)", "lines"])
    assert list(found.values()) == pytest.approx([3, 0.4, 1, np.nan], nan_ok=True)


@pytest.mark.parametrize(("features", "message"), [("ordres", "did you mean 'orders'"), (" ", "no features")])
def test_unknown_features_are_explained(features, message):
    with pytest.raises(StijlError, match=message):
        feature_names(features)


def test_1921_belongs_to_the_first_period():
    years = (None, 1918, 1919, 1921, 1922, 1925, 1926, 1944, 1945)
    assert [*map(period_of, years)] == [None, None, *["1919-21"] * 2, *["1922-25"] * 2, *["1926-44"] * 2, None]


def test_the_transformers_work_in_a_pipeline():
    works = sparse_and_dense()
    labels = labels_of(works, "kind")
    plain = make_pipeline(Measures("lines, cells"), StandardScaler(), RadialBasisNetwork())
    assert cross_val_score(plain, works, labels, cv=2, error_score="raise").mean() > 0.9
    encoded = make_pipeline(Measures("orders"), ChineseRemainder(), PrunedTree(0))
    assert encoded.fit(list(works), labels).score(works, labels) == 1
    assert encoded[:-1].get_feature_names_out().tolist() == ["first_input", "second_input"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", ["tree", "forest", "mlp", "rbf", "pnn"])
def test_a_work_with_no_colour_passes_through_a_pipeline(kind):
    bare = Composition.build((100, 100), [Piece(0, 30, 0, 100, 2)])
    works, labels = [bare, *stijl.parse(WORK)] * 6, ["bare", "painted"] * 6
    assert make_pipeline(Measures(), new_estimator(kind, 0)).fit(works, labels).predict(works).tolist() == labels


def test_a_missing_value_gets_the_training_mean_unless_that_is_declined():
    bare, painted = Composition.build((100, 100), [Piece(0, 30, 0, 100, 2)]), stijl.parse(WORK)
    assert Measures("mean(red, x)").fit([bare, painted]).transform([bare]).tolist() == [[10]]
    assert np.isnan(Measures("mean(red, x)", fill=False).fit_transform([bare, painted])[0, 0])
