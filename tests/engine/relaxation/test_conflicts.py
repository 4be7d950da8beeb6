import contextlib
from random import Random

import numpy as np
import pytest

import stijl
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.relaxation.conflicts import Relaxation, smallest
from stijl.grammar.errors import ImpossibleError, LimitError
from stijl.grammar.language.reading import parse_measure
from stijl.grammar.words import BLUE, RED

WORKS = 25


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
    "line width": ["line-width 10", " require count(red) == 1", "require min(lines, width) > 12"],
    "line widths": ["line-width 8..10", " vertical at 50% width 9", "require mean(horizontal, width) < 7"],
    "relative width": ["canvas 500 x 800", "line-width 1%", "require count(lines where width > 9) >= 1"],
    "closed widths": ["only", " vertical at 30% width 5", "require max(lines, width) > 6"],
    "touching nothing": ["require count(red where touches(blue)) >= 1", "require count(blue) == 0"],
    "touching less": ["require share(cells where edge and touches(primary)) > 5%", "require count(colored) == 0"],
    "touching itself": ["require count(red where touches(red)) >= 1", "require count(primary) == 1"],
    "mutual": ["require count(red where touches(blue)) > 0", "require count(blue where touches(red)) == 0"],
    "central": ["require system == central", " require count(red) == 2", "require count(horizontal) == 0"],
    "central pinwheel": ["require system == central", "require count(lines where spanning) <= 1"],
    "central aside": ["require system == central", "require min(vertical, x) > 70%"],
    "peripheral": ["require system == peripheral", "require count(primary) == 0"],
    "no field": ["require system == peripheral", "require max(areas, share) < 30%"],
    "no balance": ["require count(colored) == 0", " require count(lines) > 3", "require balance < 0.1"],
    "gray balance": ["require count(colored) == count(gray)", "require balance > 0.1"],
    "cells": ["require count(lines) == 2", "require count(seams) == 0", "require count(cells) >= 10"],
    "one cell too many": ["require count(lines) + count(seams) <= 5", "require count(cells) > 12"],
    "stripes": [
        "require count(horizontal) + count(seams) == 0",
        "require count(vertical) < 9",
        "require count(areas) > 9",
    ],
    "too few cells": [
        "require count(lines) > 6",
        "require count(lines where edge) + count(seams) == 0 and count(cells) < 7",
    ],
    "white seams": ["require count(seams) >= 1", "require share(white) == 100%"],
    "large members": ["require count(cells where share > 30%) >= 4"],
    "small members": ["require count(cells where share > 10%) == 0", "require count(cells) <= 8"],
    "past the extreme": ["require count(red where width > 300) >= 1", "require max(areas, width) < 200"],
    "extremes": ["require min(red, share) > 20%", "require max(primary, share) < 10%"],
    "no such member": ["require count(lines where spanning and order == 2) >= 1"],
    "left and right": [
        "require count(red where x < 30%) == 2 and count(red where x > 60%) == 2",
        "require count(red) < 4",
    ],
    "part and whole": ["require count(red) > count(colored)"],
    "sum and whole": ["require share(red) + share(blue) > share(primary)"],
    "cells of a colour": ["require count(cells where color == red) >= 1", "require count(red) == 0"],
    "difference": ["require abs(share(red) - share(blue)) < 1%", "require share(red) > 20% and share(blue) < 10%"],
    "ratio": ["require share(red) / share(blue) > 3", "require share(blue) > 30%"],
    "product": ["require aspect * aspect < 0"],
    "denied": ["require not max(cells, share) > 10%", "require count(cells) < 10"],
    "just the width": ["line-width 40", "require mean(lines, width) != 40"],
    "too long": ["canvas 600 x 400", "require max(lines, length) > 600"],
    "half a double line": [
        "require count(lines where double) >= 1",
        "require count(vertical) == 1 and count(lines) < 3",
    ],
    "a grid": [
        "require count(vertical where spanning) > 3 and count(horizontal where spanning) > 3 and count(cells) < 9"
    ],
    "nothing to lean on": ["require count(horizontal) + count(seams) == 0", "require max(lines, order) >= 2"],
    "pinned spanning": ["vertical at 30%", "require count(lines where spanning) == 0"],
    "pinned corner": ["red from left to 30%, top to 30%", "require count(primary where edge) == 0"],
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


LINE_TESTS = ["edge", "corner", "spanning", "gap", "double", "order == 1", "order > 2", "width > 2%", "length < 50%"]
AREA_TESTS = ["edge", "corner", "spanning", "share > 20%", "share < 2%", "width > 40%", "color == red", "order <= 1"]
ANY_TESTS = [
    "x < 45%",
    "x > 40%",
    "y >= 60%",
    *(f"touches({name})" for name in ("red", "primary", "white", "vertical")),
]


def some_measures(random):
    """Measures of a few sets that have much in common, since facts tie such sets together."""
    of_lines = random.random() < 0.4
    names = (
        ["lines", "vertical", "horizontal"] if of_lines else ["cells", "areas", "white", "red", "primary", "colored"]
    )
    tests = random.sample((LINE_TESTS if of_lines else AREA_TESTS) + ANY_TESTS, 3)
    yield from random.sample([*MEASURES, "aspect", "abs(share(red) - share(blue))", "share(red) / share(primary)"], 6)
    for _ in range(7):
        first, second = random.sample(tests, 2)
        where = random.choice([first, f"not {first}", f"{first} and {second}", f"{first} or {second}"])
        members = random.choice(names) + random.choice(["", *[f" where {where}"] * 3])
        if random.random() < 0.6:
            yield f"{random.choice(['count', 'count', 'share', 'visible'])}({members})"
        else:
            value = random.choice(["share", "width", "x", "order"])
            yield f"{random.choice(['min', 'max', 'mean'])}({members}, {value})"


def true_rule(work, measure, random):
    value = Evaluator(work).value(parse_measure(measure))[0]
    if np.isnan(value):
        return f"require not {measure} >= 0"
    return "require " + random.choice(["{} == {}", "{} == {}", "not {} > {}", "not {} < {}"]).format(
        measure, f"{value:.14f}"
    )


@pytest.mark.parametrize(
    ("style", "pins"),
    [
        ("paper", ["line-width 1%..2%"]),
        ("mondrian", []),
        ("late", ["canvas 900 x 600", "line-width 10", "horizontal at 30% width 14", "vertical at 80%"]),
        ("mondrian", ["vertical a at 20%..50%", "horizontal p at 40%", "red from left to a, top to p"]),
    ],
)
def test_rules_read_off_a_work_are_never_called_impossible(style, pins):
    works, random = stijl.generate(sketch_of(*pins), n=WORKS, style=style, seed=6), Random(6)
    for i, system in enumerate(Evaluator(works).column(parse_measure("system"))):
        rules = [true_rule(works[i : i + 1], measure, random) for measure in some_measures(random)]
        sketch = sketch_of(*pins, f"require system == {system}" if i % 2 else "", *rules)
        assert stijl.check(works[i], sketch)
        with contextlib.suppress(LimitError):  # the paper's model can go past the limits
            Relaxation(sketch).require_possible()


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
