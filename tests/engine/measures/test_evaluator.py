import numpy as np
import pytest

import stijl
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.table import STANDARD, measure_table
from stijl.grammar.batch import Batch
from stijl.grammar.language.reading import parse_measure
from stijl.grammar.rules import Measure

from support.judge import LATE_STUDY

WHOLE = 600 * 660


def value(text, works):
    works = stijl.parse(works) if isinstance(works, str) else works
    names = {name: point.axis for name, point in works[0].info.names.items()}
    return Evaluator(Batch.join(works)).column(parse_measure(text, names)).tolist()


def square(*statements):
    return "composition {\ncanvas 100 x 100\n" + "\n".join(statements) + "\n}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("count(lines)", 7),
        ("count(vertical) * 10 + count(horizontal)", 43),
        ("count(seams)", 0),
        ("count(cells)", 17),
        ("count(areas)", 12),
        ("count(white)", 9),
        ("count(colored) + count(primary)", 6),
        ("count(lines where spanning)", 5),
        ("count(lines where order == 2)", 2),
        ("count(primary where corner)", 3),
        ("count(cells where not edge)", 5),
        ("count(cells where color == red)", 4),
        ("count(white where touches(red))", 3),
        ("count(primary where touches(primary))", 0),
        ("count(vertical where touches(blue))", 2),
        ("count(horizontal where touches(lines where order == 2))", 2),
        ("count(areas where share > mean(areas, share))", 5),
        ("count(vertical where x > 50%)", 2),
        ("share(red)", 140 * 250 / WHOLE),
        ("visible(red)", (140 - 12 - 7) * (250 - 14 - 9) / WHOLE),
        ("visible(vertical)", (12 * 250 + 42 * 660) / WHOLE),
        ("max(lines, width)", 18),
        ("min(lines, length)", 250),
        ("mean(vertical, x)", (50 + 140 + 420 + 560) / 4),
        ("max(blue, order)", 2),
        ("max(yellow, height) / max(yellow, width)", 250 / 40),
        ("aspect", 600 / 660),
        ("abs(a - d)", 510),
        ("-q + 1", -249),
    ],
)
def test_measures_of_a_study_are_those_worked_out_separately(text, expected):
    assert value(text, LATE_STUDY) == [pytest.approx(expected)]


@pytest.mark.parametrize("comparison", ["<", "<=", "==", "!=", ">=", ">"])
def test_a_comparison_with_no_value_is_false(comparison):
    assert value(f"mean(gray, width) {comparison} 1", LATE_STUDY) == [False]
    assert value(f"count(red) / count(gray) {comparison} 1", LATE_STUDY) == [False]
    assert value(f"not max(gray, width) {comparison} 1", LATE_STUDY) == [True]


def test_rounding_does_not_decide_a_comparison():
    work = square(
        "vertical a at 10", "vertical b at 30", "red from left to a, top to bottom", "blue from a to b, top to bottom"
    )
    assert 0.1 + 0.2 != 0.3
    truths = [value(f"share(primary) {comparison} 30%", work)[0] for comparison in ("==", "<=", ">=", "!=", "<", ">")]
    assert truths == [True, True, True, False, False, False]
    assert value("share(primary) < 30.0001%", work) == [True]


def test_balance_uses_the_published_weights():
    work = square("vertical a at 50", "red from left to a, top to bottom", "black from a to right, top to bottom")
    assert value("balance", work) == [pytest.approx((0.25 * 0.237 + 0.75 * 0.392) / (0.237 + 0.392) - 0.5)]
    assert np.isnan(value("balance", square("vertical at 50")))


@pytest.mark.parametrize(
    ("lines", "doubles"),
    [
        (["vertical at 40 width 2", "vertical at 49 width 2"], 2),
        (["vertical at 40 width 2", "vertical at 50 width 2"], 0),
        (["vertical at 40 width 2", "horizontal at 45 width 2"], 0),
        (["vertical at 40 width 2", "horizontal p at 50", "vertical at 45 width 2 from top to p"], 0),
        (["vertical at 0 width 2", "vertical at 5 width 2"], 0),
    ],
)
def test_a_double_line_has_a_close_twin_for_most_of_its_length(lines, doubles):
    assert value("count(lines where double)", square(*lines)) == [doubles]


def test_edges_gaps_and_seams():
    work = square(
        "vertical a at 30 from top gap 4 to bottom", "horizontal at 100", "y p at 40", "red from left to a, top to p"
    )
    assert value("count(lines where edge)", work) == value("count(horizontal where corner)", work) == [1]
    assert value("count(vertical where gap and spanning and length == 96)", work) == [1]
    assert value("count(seams where length == 30 and order == 2)", work) == [1]


@pytest.mark.parametrize(("at", "system"), [(62, "central"), (38, "central"), (63, "other")])
def test_a_central_crossing_lies_within_twelve_hundredths(at, system):
    assert value("system", square(f"vertical at {at}", "horizontal at 50")) == [system]
    assert value(f"system == {system}", square("vertical at 50", f"horizontal at {at}")) == [True]


def test_the_systems_of_known_paintings(data):
    works = stijl.datasets.catalogue()
    systems = dict(zip(works.ids, measure_table(works)["system"], strict=True))
    assert {systems[id] for id in ("b213", "b221", "b228", "b234")} == {"central"}
    assert {systems[id] for id in ("b136", "b137", "b141", "b145")} == {"peripheral"}
    assert {systems[id] for id in ("b104", "b144", "b219", "b294")} == {"other"}


def test_only_what_a_rule_needs_is_worked_out_and_only_once():
    calls = []
    evaluator = Evaluator(Batch.join(stijl.parse(LATE_STUDY)), lambda works: calls.append(works) or np.array([0.7]))
    assert evaluator.value(parse_measure("aspect < 1 and 0.5 < score < 0.9")).tolist() == [True]
    assert len(calls) == 1
    assert "structure" not in vars(evaluator)


def test_a_score_needs_a_judge():
    with pytest.raises(stijl.StijlError, match="needs a style"):
        Evaluator(Batch.join(stijl.parse(LATE_STUDY))).value(Measure("score"))


def test_no_works_give_empty_columns():
    assert {name: len(column) for name, column in measure_table(Batch.join([])).items()} == dict.fromkeys(STANDARD, 0)
