import functools
import pickle
import re

import numpy as np
import pytest
from sklearn.base import clone

import stijl
from stijl.engine.learning.transformers import Measures
from stijl.engine.measures.feature_names import SEEN, has_meaning
from stijl.engine.measures.features import features
from stijl.grammar.measures import OWN, in_rules

from support.scale import PAPER, generated

WORK = """composition {
  canvas 100 x 200
  vertical   a at 20 width 2
  vertical   ink at 60 width 2 from p to bottom
  horizontal p at 100 width 2
}"""


@pytest.fixture(autouse=True)
def forgetting():
    yield
    OWN.clear()


def grid_points(works):
    return np.diff(works.geometry.x_offsets) + np.diff(works.geometry.y_offsets)


def test_every_feature_of_the_judge_has_its_value_in_a_rule():
    works = generated(12)
    seen, table = features(works), stijl.describe(works, [f"1 * {in_rules(name)}" for name in SEEN], only=True)
    measured = np.column_stack(list(table.values())[-len(SEEN) :])
    assert np.isnan(measured[~has_meaning(seen)]).all()
    assert np.isnan(measured).mean() < 0.1
    assert measured[~np.isnan(measured)] == pytest.approx(seen[~np.isnan(measured)])


def test_score_cites_features_by_the_names_that_rules_take():
    works = generated(3)
    cited = {re.search(r"\[(.*)\]$", reason)[1] for reasons in stijl.score(works)["against"] for reason in reasons}
    assert cited
    stijl.check(works, require=[f"{name} >= 0" for name in cited])


def test_named_measures_of_a_work_worked_out_on_paper():
    wanted = {"margin_left": 0.2, "crossings": 1, "second_cell": 0.2, "leaning": 1, "color_x": np.nan, "ink": 60}
    table = stijl.describe(stijl.parse(WORK), list(wanted), only=True)  # a grid point keeps its name
    assert {name: table[name][0] for name in wanted} == pytest.approx(wanted, nan_ok=True)
    assert not stijl.check(stijl.parse(WORK), require="margin_left > 25%")


def test_a_registered_measure_works_in_sketches_checks_and_tables():
    stijl.measure("Points")(grid_points)
    sketch = "sketch {\n require points == 9\n}"
    works = stijl.generate(sketch, 5, **PAPER)
    assert stijl.describe(works, ["points", "points / 2", grid_points])["Points"].tolist() == [9] * 5
    assert "Points is 9" in str(stijl.check(works, require="points < 3"))
    assert grid_points(generated(5)).tolist() != [9] * 5


def test_functions_are_taken_directly():
    works = generated(6, require=[lambda works: grid_points(works) % 2 == 0, "count(red) > 0"])
    table = stijl.describe(works, [lambda w: grid_points(w) % 2, lambda w: grid_points(w) > 0, "red"], only=True)
    assert table["lambda"].tolist() == [0] * 6
    assert table["lambda_2"].tolist() == [True] * 6
    assert table["red"].min() > 0


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda works: 1 / 0, "'mine' raised ZeroDivisionError"),
        (lambda works: 1.5, "'mine' returned 1.5 for"),
        (lambda works: None, "'mine' returned None for"),
        (lambda works: works.geometry.canvas, r"'mine' returned an array of shape \(\d+, 2\)"),
        (lambda works: np.ones(1), r"'mine' returned an array of shape \(1,\)"),
        (lambda works: works.ids, "'mine' returned 'faux.* where a number is needed"),
        (lambda works: [[1] * i for i in range(len(works))], "'mine' returned something that is no array"),
    ],
)
def test_a_faulty_measure_is_named(function, message):
    stijl.measure("mine")(function)
    for job in (functools.partial(stijl.describe, generated(2), "mine"), lambda: generated(2, require="mine > 0")):
        with pytest.raises(stijl.StijlError, match=message):
            job()


def test_a_folder_is_not_carried_on_with_another_function(tmp_path):
    for least in (9, 9):
        stijl.generate_to(tmp_path, require=lambda works, least=least: grid_points(works) > least, **PAPER)
    with pytest.raises(stijl.StijlError, match="different run: 'measure lambda'"):
        stijl.generate_to(tmp_path, require=lambda works: grid_points(works) > 10, **PAPER)


def test_numbers_are_not_taken_for_truths():
    with pytest.raises(stijl.StijlError, match="'grid_points' returned numbers, but a condition"):
        generated(2, require=grid_points)


@pytest.mark.parametrize("name", ["balance", "Red", "count", "where", "id", "centre_x", "two words", ""])
def test_a_name_that_would_not_work_is_refused(name):
    with pytest.raises(stijl.StijlError, match=r"already has a meaning|cannot name"):
        stijl.measure(name)


def test_models_and_pipelines_take_a_measure_along(tmp_path):
    stijl.measure(grid_points)
    works = generated(20)
    labels = (grid_points(works) > np.median(grid_points(works))).astype(str).tolist()
    model = stijl.train(works, labels, "grid_points", "forest", folds=2, repeats=1, out=tmp_path / "model.json")
    sent = pickle.dumps((model, Measures("grid_points, crossings")))
    OWN.clear()
    model, measures = pickle.loads(sent)
    assert model.predict(works) == labels
    assert clone(measures).fit_transform(works)[:, 0].tolist() == grid_points(works).tolist()
    with pytest.raises(stijl.StijlError, match=r"(?s)no feature 'grid_points'.*register"):
        stijl.load_model(tmp_path / "model.json")
