import numpy as np
import pytest

import stijl
from stijl.grammar.batch import Batch, Composition, Paint
from stijl.grammar.info import GridPoint
from stijl.grammar.junctions import DOWN, LEFT, LEGAL_JUNCTIONS, RIGHT, UP
from stijl.grammar.kernel import forced
from stijl.grammar.legality import find_faults, is_legal
from stijl.grammar.violations import violations
from stijl.grammar.words import BLUE, RED, WHITE

from support.drawn import PINWHEEL, every_pattern, horizontal, square, vertical

LEGAL = {
    "one line": [vertical(30)],
    "pinwheel": PINWHEEL,
    "along the edge": [vertical(0), vertical(50), horizontal(100, 50, 100)],
    "meeting on the edge": [vertical(0, 0, 50), horizontal(50)],
    "widest gap": [vertical(30, start_gap=6, end_gap=6)],
    "gap past a crossing": [vertical(30, start_gap=3), horizontal(5)],
    "gap at a line along the edge": [vertical(30, start_gap=4), horizontal(0)],
    "width changes": [vertical(30, 0, 40, 2), vertical(30, 40, 100, 5)],
    "block between seams": [vertical(30), Paint(RED, 0, 40, 30, 50)],
    "line ends on a seam": [vertical(30), horizontal(50, 0, 10), Paint(RED, 10, 0, 30, 100)],
    "one colour twice": [vertical(30), vertical(60), Paint(RED, 0, 0, 60, 100), Paint(RED, 30, 0, 100, 100)],
    "close but not side by side": [vertical(30, 0, 50), vertical(31, 50, 100), horizontal(50)],
}
ILLEGAL = {
    "loose end": ([vertical(30, 0, 60)], "hanging-line", (30, 60)),
    "wide gap": ([vertical(30, end_gap=6.1)], "hanging-line", (30, 93.9)),
    "gap before a crossing": ([vertical(30, start_gap=5.5), horizontal(4)], "hanging-line", (30, 5.5)),
    "inner gap": ([vertical(30, 0, 50, end_gap=3), horizontal(50)], "hanging-line", (30, 47)),
    "stripes": ([horizontal(30)], "no-vertical", (50, 50)),
    "a seam is no vertical": ([horizontal(30), Paint(RED, 0, 0, 40, 30)], "no-vertical", (50, 50)),
    "elbow": ([vertical(30, 0, 40), horizontal(40, 0, 30)], "not-rectangular", (30, 40)),
    "elbow of seams": ([vertical(80), Paint(RED, 0, 0, 20, 40)], "not-rectangular", (20, 40)),
    "two colours": ([vertical(30), Paint(RED, 0, 0, 30, 100), Paint(BLUE, 0, 0, 100, 100)], "color-conflict", (15, 50)),
    "white on red": (
        [vertical(30), Paint(RED, 0, 0, 30, 100), Paint(WHITE, 0, 0, 30, 100)],
        "color-conflict",
        (15, 50),
    ),
    "line outside": ([vertical(30), vertical(130)], "outside-canvas", (130, 50)),
    "line half outside": ([vertical(1, width=4)], "outside-canvas", (1, 50)),
    "line too long": ([vertical(30, -10, 100)], "outside-canvas", (30, 45)),
    "no width": ([vertical(30, width=0)], "outside-canvas", (30, 50)),
    "no length": ([vertical(30), vertical(60, 50, 50)], "outside-canvas", (60, 50)),
    "paint outside": ([vertical(30), Paint(RED, 30, 0, 120, 100)], "outside-canvas", (75, 50)),
    "flat paint": ([vertical(30), Paint(RED, 30, 0, 30, 100)], "outside-canvas", (30, 50)),
    "touching lines": ([vertical(30), vertical(32)], "overlapping-lines", (32, 50)),
    "one line twice": ([vertical(30), vertical(30)], "overlapping-lines", (30, 50)),
    "over an edge line": ([vertical(0, width=6), vertical(6.5)], "overlapping-lines", (6.5, 50)),
}


def test_the_junction_rule_leaves_eight_patterns():
    cross = UP + DOWN + LEFT + RIGHT
    tees = {cross - arm for arm in (UP, DOWN, LEFT, RIGHT)}
    assert set(np.flatnonzero(LEGAL_JUNCTIONS)) == {0, UP + DOWN, LEFT + RIGHT, cross, *tees}


@pytest.mark.parametrize("parts", LEGAL.values(), ids=LEGAL)
def test_legal(parts, both_ways):
    assert violations(square(*parts).batch) == []


@pytest.mark.parametrize(("parts", "code", "place"), ILLEGAL.values(), ids=ILLEGAL)
def test_each_fault_has_its_code_and_place(parts, code, place, both_ways):
    [violation] = violations(square(*parts).batch)
    assert (violation.code, violation.x, violation.y) == (code, *map(pytest.approx, place))
    assert violation.hint


def test_a_bare_grid_point_must_be_on_the_canvas():
    work = Composition.build((100, 100), [vertical(30)], points=[GridPoint(1, 140)])
    assert [violation.code for violation in violations(work.batch)] == ["outside-canvas"]


def test_every_fault_of_every_work_is_listed():
    twice = square(horizontal(30, 10, 60))
    found = violations(Batch.join([square(vertical(30)), *[twice] * 200]))
    assert [(v.work, v.code) for v in found[-3:]] == [
        (200, "hanging-line"),
        (200, "hanging-line"),
        (200, "no-vertical"),
    ]
    assert len(found) == 600


@pytest.mark.parametrize(("columns", "rows", "published"), [(1, 1, 5), (1, 2, 19), (2, 2, 219)])
def test_patterns_that_use_every_grid_line_are_counted_right(columns, rows, published):
    using_all = [w for w in every_pattern(columns, rows) if len({piece[:2] for piece in w.pieces}) == columns + rows]
    assert is_legal(Batch.join(using_all)).sum() == published


def test_interpreted_and_compiled_find_the_same():
    works = stijl.generate(n=60, style="paper", seed=3)
    broken = Batch.join(Composition.build(work.canvas, work.pieces[1:], work.paints[::2]) for work in works)
    with forced(False):
        interpreted = find_faults(broken)
    with forced(True):
        assert interpreted.tolist() == find_faults(broken).tolist() != []
