from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stijl
from stijl.engine.conformance import matching
from stijl.grammar.batch import Composition
from stijl.grammar.kernel import forced

from support.closed import closed, grid, pictures


def block(kind, statements):
    return stijl.parse("\n".join([kind + " {", *statements.split(";"), "}"]))


CANVAS = "canvas 600 x 400;"
WORK = (
    CANVAS + "vertical at 200 width 10; vertical at 500 width 12 from 100 to bottom gap 8;"
    "horizontal at 100 width 10; yellow #ffee00 from left to 200, top to 100"
)
ALL = "vertical at 200 width 10; horizontal at 100 width 10; vertical at 500 width 12 from 100 to bottom gap 8;"
YELLOW = "yellow from left to 200, top to 100;"
# Each sketch for WORK, and the numbers of its statements that the work breaks.
CASES = [
    ("canvas 600 x 300..500 step 50", []),
    ("canvas 600 x 600", [1]),
    ("canvas 600 x 310..500 step 50", [1]),
    ("vertical at 200; horizontal at 25%; yellow from left to 200, top to 25%", []),
    ("vertical at 200; horizontal at 30%; red from left to 200, top to 25%", [2, 3]),
    ("vertical at 200 width 11", [1]),
    ("vertical at 500", [1]),
    ("vertical at 500 from 100 to bottom", [1]),
    ("vertical at 500 from 100 to bottom gap 5..10", []),
    ("vertical at 500 from 100 to bottom gap 9", [1]),
    ("vertical at 500 from ? to ?; vertical at 200 segments ?", []),
    ("vertical at 500 from top to ?", [1]),
    ("vertical a at ?; horizontal p at ?; yellow from left to a, top to p", []),
    ("vertical a at ?; horizontal p at ?; yellow from a to right, top to p", [3]),
    ("vertical at ?; vertical at ?", [2]),
    ("vertical at ? from ? to ?; vertical at 100..300", []),
    ("vertical at 250..550", [1]),
    ("vertical at 10..590 step 20", [1]),
    ("x a at ?; vertical at a + 77", []),
    ("x a at 0..100; vertical at a + 77", [2]),
    ("yellow #ffee01 from left to 200, top to 100", [1]),
    ("yellow|white from left to 300, top to 100", [1]),
    ("white from 200 to right, top to bottom; any from left to right, top to bottom", []),
    ("clear from 200 to 500, 100 to bottom", []),
    ("clear from 204 to 400, 100 to bottom", [1]),
    ("clear from 205 to 400, 100 to bottom", []),
    ("clear from 300 to 400, 50 to bottom", [1]),
    ("clear from 300 to 400, 50 to bottom; horizontal at 100", []),
    ("clear from 300 to 400, 50 to bottom; horizontal at 100 from left to 350", [1]),
    ("clear from 300 to 400, 50 to bottom; horizontal at 100 from ? to ?", [1]),
    ("x a at ?; clear from a to a + 285, 150 to 250", []),
    ("x a at ?; clear from a to a + 310, 150 to 250", [2]),
    ("clear framed from 200 to 500, 100 to bottom", []),
    ("clear framed from 200 to 400, 100 to bottom", [1]),
    ("clear framed from 500 to right, top to 100", [1]),
    ("grid 100", []),
    ("grid 200 x 50", [1]),
    ("grid 200 x 50; x fixed at 500", []),
    ("grid 100 x 30%", [1]),
    ("symmetric h", [1]),
    ("x a at ?; vertical at right - a; vertical at 2 * a - 300 from ? to ?", []),
    ("line-width 10..12", []),
    ("line-width 10", [1]),
    ("line-width 10; vertical at 500 width 12 from ? to ?", []),
    ("only;" + ALL + YELLOW, []),
    ("only;" + ALL, [1]),
    ("only;" + ALL + "any from left to right, top to bottom", []),
    ("only;" + YELLOW + "vertical at 200 width 10; horizontal at 100 width 10", [1]),
    ("only;" + YELLOW + ALL.replace("200 width 10", "200"), [1]),
    ("only;" + YELLOW + ALL.replace("200 width 10", "200 width 10 from top to 100"), [1]),
    ("only;" + YELLOW + ALL.replace("200 width 10", "200 width 10 from 100 to ?"), [1]),
    ("vertical a at ? from ? to ?; vertical b at ? from ? to ?; require a > b", []),
    ("vertical a at ? from ? to ?; require a == 300", [2]),
]


@pytest.mark.parametrize(("statements", "broken"), CASES)
@pytest.mark.parametrize("compiled", [False, True])
def test_the_statements_that_a_work_breaks(statements, broken, compiled):
    with forced(compiled):
        report = stijl.check(block("composition", WORK), block("sketch", statements))
    assert [failure.rule.place.line - 1 for failure in report.problems] == broken


SYMMETRIC = (
    CANVAS + "vertical at 100; vertical at 500 from top to 100, from 100 to bottom; x unused at 7;"
    "horizontal at 200 from left gap 5 fill above to right gap 5 fill above;"
    "red from left to 100, top to 200; red from 500 to right, top to 200"
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("at 100;", "at 101;"),
        ("at 100;", "at 100 width 9;"),
        ("at 100;", "at 100 from top gap 3 to bottom;"),
        ("right gap 5", "right gap 6"),
        ("right gap 5 fill above", "right gap 5 fill below"),
        ("; red from 500", "; blue from 500"),
        ("; red from 500", "; red #ff0000 from 500"),
    ],
)
def test_any_difference_breaks_symmetry(old, new):
    across = block("sketch", "symmetric h")
    assert stijl.check(work := block("composition", SYMMETRIC), across)
    assert stijl.check(stijl.transform(work, turn=90), block("sketch", "symmetric v"))
    assert not stijl.check(work, block("sketch", "symmetric both"))
    assert stijl.check(block("composition", SYMMETRIC.replace(old, new)), across).failed_rules


def test_a_failure_quotes_its_statement():
    sketch = stijl.parse("sketch {\n  red   from left to 200, top to 100  # here\n}", "s.stijl")
    (failure,) = stijl.check(block("composition", WORK), sketch).problems
    assert str(failure) == (
        "s.stijl:2: untitled: broken-pin: red from left to 200, top to 100, but the rectangle is not all red"
    )


def test_a_name_that_does_not_fit_is_passed_over_and_one_that_fits_is_believed():
    work = block("composition", WORK + "; x a at 500")
    assert stijl.check(work, block("sketch", "vertical a at ?; require a == 200"))
    assert not stijl.check(work, block("sketch", "vertical a at ? from ? to ?; require a == 200"))


def test_many_like_lines_are_not_tried_in_every_order():
    work = block("composition", CANVAS + ";".join(f"vertical at {40 * i}" for i in range(1, 13)))
    assert (
        stijl.check(work, block("sketch", "vertical at ?;" * 12 + "horizontal at 5")).problems[0].rule.place.line == 14
    )
    assert stijl.check(work, block("sketch", "vertical at ?;" * 11 + "vertical at 30..50"))


@pytest.mark.parametrize(
    "statements",
    [
        "vertical a at 25%..40%; horizontal p at ?; red from left to a, top to p; require p > a",
        "canvas 500..600 x 400 mm; horizontal p at ? from ? to ?; horizontal at p + 25..40; line-width 8..12",
        "only; canvas 300 x 300; vertical a at ? segments ?; vertical b at ?; horizontal at ? from a to ?;"
        "any from left to b, top to bottom; require a > b",
    ],
)
def test_generated_works_pass_without_their_names(statements, tmp_path):
    sketch = block("sketch", statements)
    works = stijl.generate(sketch, 300, seed=1, filter=False)
    stijl.save(works, tmp_path / "boxes.csv")
    for copy in (works, replace(works, named={}), stijl.load(tmp_path / "boxes.csv")):
        assert stijl.check(copy, sketch)
    emptied = [
        Composition.build(work.canvas, [p for p in work.pieces if p.axis == 0], work.paints) for work in works[:9]
    ]
    assert len({failure.work for failure in stijl.check(emptied, sketch).failed_rules}) == 9


def test_the_command_ends_with_pass_rates(cli, tmp_path):
    stijl.save([block("composition", WORK), block("composition", CANVAS + "vertical at 9")], tmp_path / "w.jsonl")
    (tmp_path / "s.stijl").write_text("sketch {\nvertical at 200\nrequire aspect > 1\n}")
    done = cli("check", "w.jsonl", "--rules", "s.stijl")
    assert done.returncode == 1
    assert done.stdout.splitlines()[-3:] == [
        "2 of 2 works legal; 1 legal and within the rules",
        " 50.0%  1 of 2  s.stijl:2: vertical at 200",
        "100.0%  2 of 2  s.stijl:3: aspect > 1",
    ]


OPEN_LINES = [
    "vertical at 100..200 step 100 from ? to ?",
    "vertical at 100 from 100 to ?",
    "vertical at 200 segments ?",
    "vertical at 200",
    "horizontal at 100..200 step 100",
    "horizontal at 100 from ? to 200",
    "horizontal at 200 segments ?",
    "horizontal at 200 from left to 100, from 200 to right",
]
EXTRAS = ["", "", "symmetric v", "clear from 100 to right, top to 200", "clear framed from left to 200, 100 to bottom"]


@settings(max_examples=40)
@given(st.sets(st.sampled_from(OPEN_LINES), min_size=2, max_size=4), st.sampled_from(EXTRAS))
def test_a_closed_sketch_passes_its_completions_and_no_other_work(lines, extra):
    sketch = closed("x a at 100", "x b at 200", "y p at 100", "y q at 200", *sorted(lines), extra)
    universe = stijl.solve(grid(2, 2))
    try:
        completions = set(pictures(stijl.solve(sketch)))
    except stijl.ImpossibleError:
        completions = set()
    assert stijl.check(universe, sketch).passed.tolist() == [picture in completions for picture in pictures(universe)]


def test_a_work_that_breaks_many_open_pins_is_soon_judged(monkeypatch):
    monkeypatch.setattr(matching, "INTERPRETED_TRIES", 1)  # so that the search starts again, compiled
    lines = [f"{way} at {at} width 4" for way in ("vertical", "horizontal") for at in range(30, 390, 30)]
    work = block("composition", CANVAS + ";".join(lines) + "; red from 30 to 60, 30 to 60")
    sketch = stijl.vary(work, "structure")
    fewer = block("composition", CANVAS + ";".join(line for line in lines if "at 150" not in line))
    assert stijl.check(work, sketch)
    broken = {failure.rule.text.split()[0] for failure in stijl.check(fewer, sketch).failed_rules}
    assert {"vertical", "horizontal", "red"} <= broken
