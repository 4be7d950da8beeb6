import pytest

import stijl
from stijl.engine.measures.evaluator import Evaluator
from stijl.grammar.language.reading import parse_measure

WORKS = 20_000


@pytest.fixture(scope="module")
def works():
    return stijl.generate(n=WORKS, seed=1, filter=False)


def test_filter(versus, works):
    judge = stijl.load_style().filter
    versus("filter ratios", lambda: [judge.log_ratio(block) for block in works.blocks(4096)], WORKS, target=10)


def test_rule(versus, works):
    rule = parse_measure("count(lines) <= 7 and share(blue) < 5% and count(primary where touches(primary)) == 0")
    versus("a rule of three parts", lambda: [Evaluator(b).value(rule) for b in works.blocks(4096)], WORKS, target=10)


def test_describe(versus, works):
    versus("describe, all standard measures", lambda: stijl.describe(works), WORKS, target=2)


def test_score(versus, works):
    versus("score and date", lambda: stijl.score(works, explain=False), WORKS, target=2)
