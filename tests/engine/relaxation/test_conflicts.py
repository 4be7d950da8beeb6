import numpy as np
import pytest

import stijl
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.relaxation.conflicts import Relaxation, smallest
from stijl.grammar.errors import ImpossibleError, LimitError
from stijl.grammar.language.reading import parse_measure
from stijl.grammar.words import BLUE, RED


def sketch_of(*statements):
    return stijl.parse("\n".join(['sketch "Test" {', *statements, "}"]))


# A statement that starts with a space is no part of the conflict.
IMPOSSIBLE = {
    "counts": [
        "require count(lines) <= 4",
        " require count(red) == 1",
        "require count(vertical) >= 3 and count(horizontal) >= 2",
    ],
    "grammar": [" require count(horizontal) == 3", "require count(vertical) == 0"],
    "shares": ["require share(red) > 60%", " require count(lines) < 9", "require share(blue) >= 40%"],
    "chain": ["require count(red) + count(blue) >= 4", " require balance < 0.2", "require count(cells) <= 3"],
    "no paint": ["require count(red) == 0", "require share(red) > 1%"],
    "no share": ["require count(red) >= 1", "require share(red) == 0%"],
    "corners": ["require count(red where corner) == 3", "require count(blue where corner) == 2"],
    "subset": ["require count(lines where double) >= 4", "require count(lines) < 4"],
    "smallest cell": ["require min(cells, share) > 20%", "require count(cells) >= 5"],
    "order": ["require max(lines, order) >= 6", "require count(lines) <= 4", "require count(seams) == 0"],
    "either": ["require count(red) == 2 or count(blue) == 2", "require not count(primary) > 1"],
    "each greater": ["require count(red) > count(blue)", "require count(blue) > count(red)"],
    "systems": ["require system == central", "require system == peripheral"],
    "aspect": ["canvas 400 x 600", " require count(red) == 1", "require aspect > 1"],
    "pinned lines": ["vertical at 20%", "vertical at 60%..70%", " horizontal at 50%", "require count(vertical) == 1"],
    "pinned colour": ["red from left to 50%, top to bottom", "require share(red) < 30%"],
    "named point": ["vertical a at 10%..30%", "require a > 50%"],
    "two colours": ["red from left to 50%, top to bottom", " vertical at 80%", "blue from 40% to right, top to bottom"],
    "one on another": [" canvas 600 x 600", "vertical at 100 width 20", "vertical at 110 width 20"],
    "closed": ["only", " vertical at 30%", "require count(yellow) == 1"],
    "the smaller of two": [" require share(red) > 60%", " require share(blue) > 60%", "require count(lines) == 0"],
}


@pytest.mark.parametrize("statements", IMPOSSIBLE.values(), ids=IMPOSSIBLE)
def test_exactly_the_conflicting_lines_are_named(statements):
    with pytest.raises(ImpossibleError) as raised:
        stijl.generate(sketch_of(*statements))
    blamed = [line for line, statement in enumerate(statements, 2) if not statement.startswith(" ")]
    assert sorted(place.line for place in raised.value.lines) == blamed


def test_the_command_names_the_rule_of_the_grammar(cli, tmp_path):
    result = cli("generate", "--require", "count(vertical) == 0", "-o", "out.png")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "impossible" in result.stderr and "no-vertical" in result.stderr


@pytest.mark.parametrize(
    "rule", ["count(vertical) >= 25", "count(lines) == 500", "count(red) > 99", "count(cells) > 1e6"]
)
def test_a_count_past_the_limit_is_refused_but_not_called_impossible(rule):
    with pytest.raises(LimitError, match=r"limit of \d+"):
        stijl.generate(require=rule)


MEASURES = [
    *(f"count({members})" for members in ("lines", "vertical", "horizontal", "seams", "cells", "areas", "white")),
    *(
        f"count({members})"
        for members in ("red", "blue", "primary", "colored", "red where corner", "cells where corner")
    ),
    *(f"count({members})" for members in ("primary where not edge", "primary where edge", "lines where spanning")),
    *(f"{function}({members})" for function in ("share", "visible") for members in ("red", "primary", "lines")),
    *("min(cells, share)", "max(red, share)", "mean(red, share)", "max(lines, order)", "max(areas, order)", "balance"),
]


def test_what_is_true_of_a_work_is_never_called_impossible():
    works = stijl.generate(n=40, style="paper", seed=5, require="count(lines) <= 20")
    values = {measure: Evaluator(works).value(parse_measure(measure)) for measure in MEASURES}
    for i in range(len(works)):
        rules = [
            f"require not {measure} >= 0" if np.isnan(column[i]) else f"require {measure} == {column[i]:.14f}"
            for measure, column in values.items()
        ]
        relaxation = Relaxation(sketch := sketch_of(*rules))
        assert stijl.check(works[i], sketch)
        relaxation.require_possible()
        counts = (int(values[f"count({name})"][i]) for name in ("vertical", "horizontal"))
        assert np.argwhere(relaxation.narrowing().lines).tolist() == [list(counts)]


@pytest.mark.parametrize("rule", ["not balance >= 0", "100000 * count(red) < 0.0001", "a == 999.9999999"])
def test_a_rule_that_only_just_holds_is_not_called_impossible(rule):
    pins = "canvas 2000 x 2000", "vertical a at 1000"
    sketch = sketch_of(*pins, f"require {rule}")
    assert stijl.check(stijl.parse("\n".join(["composition {", *pins, "}"])), sketch)
    Relaxation(sketch).require_possible()


def test_narrowing_leaves_what_brute_force_leaves():
    rules = "require count(lines) <= 6 and count(vertical) != 2", "require count(red) == 3 or count(primary) < 2"
    lines, areas = Relaxation(sketch_of(*rules)).narrowing()
    assert np.argwhere(lines).tolist() == [[v, h] for v in range(1, 7) for h in range(7) if v + h <= 6 and v != 2]
    assert np.flatnonzero(areas[RED]).tolist() == [0, 1, 3]
    assert areas[BLUE].all()
    assert Relaxation(sketch_of("require balance < 0.1")).narrowing() is None


def test_the_smallest_conflict_is_found_among_many_items():
    assert smallest(range(300), lambda kept: {7, 150, 299} <= set(kept)) == [7, 150, 299]
