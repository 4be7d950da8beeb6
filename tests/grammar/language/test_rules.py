import pytest

from stijl.engine.measures.evaluator import Evaluator
from stijl.grammar.language.reading import parse, parse_measure, parse_rule

from support.language import EXAMPLE


# On a canvas of 500 x 600, with verticals 11, 15 and 10 wide, and horizontals 14 and 11 wide.
@pytest.mark.parametrize(
    ("measure", "value"),
    [
        ("count(lines where width > 2.5%)", 1),
        ("count(cells where width > 50%)", 3),
        ("count(cells where height > 60%)", 1),
        ("count(lines where length < 80%)", 2),
        ("count(lines where x < 50% - 135)", 2),
        ("max(vertical, width) == 3%", True),
        ("max(horizontal, length) == 100%", True),
        ("count(Cells WHERE colour = RED)", 2),
        ("7% < share(red) < 0.08", True),
        ("share(red) * 100 > 7", True),
        ("a == 10% and q == 36% and q - top == 2 * 18%", True),
        ("right - b > 50% * right", True),
        ("a + 10% == 100 and -a == -10%", True),
        ("a ≥ 5 cm", True),
        ("1 + 2 * 3 - 4 / 2 - -count(red)", 6),
        ("not count(red) == 1 or count(blue) == 1 and count(yellow) == 1", False),
        ("system != central", True),
    ],
)
def test_what_a_measure_comes_to(measure, value):
    tree = parse_measure(measure, {"a": 0, "b": 0, "q": 1}, "mm")
    assert Evaluator(parse(EXAMPLE)).value(tree).tolist() == [value]


def test_a_rule_keeps_its_text():
    assert parse_rule(" count(red) == 1 ").text == "count(red) == 1"
