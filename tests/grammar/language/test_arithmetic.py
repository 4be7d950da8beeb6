"""Arithmetic, constants and loops, against the same text written out by hand."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stijl
from stijl.grammar.language.reading import read
from stijl.grammar.sketch import Length, Range

from support.language import LADDER, composition, sketch


def lines(text):
    return sorted(piece[:5] for piece in stijl.parse(text)[0].pieces)


def test_the_ladder():
    rungs = [(1, 100 * i, 100, 500, 12) for i in range(1, 6)]
    assert lines(LADDER) == [(0, at, 0, 600, 12) for at in (100, 300, 500)] + rungs
    assert next(read(io.BytesIO(LADDER.encode()), "ladder.stijl")) == stijl.parse(LADDER)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("(1 + 2) * -(3 - 5)", 6),
        ("100 - 20 - 30", 50),
        ("120 / 2 / 3", 20),
        ("0.1 + 0.2", 0.3),
        ("center", 50),
        ("Centre - 10%", 40),
        ("30% * bottom", 60),
        ("bottom / 4", 50),
        ("right - bottom / 5", 60),
        ("right * right / bottom", 50),
        ("half + later", 57),
    ],
)
def test_a_formula(formula, value):
    assert lines(composition("let half = center", f"vertical at {formula}", "let later = 7"))[0][1] == value


formulas = st.recursive(
    st.sampled_from(["1", "2.5", "7", "a", "right"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("({}) / 4".format, inner)
        | st.builds("-({})".format, inner)
    ),
    max_leaves=5,
)


@given(formulas)
def test_formulas_come_to_what_python_makes_of_them(formula):
    expected = eval(formula, {"a": 30, "right": 100})
    assert lines(composition("x a at 30", f"vertical at {formula}"))[0][1] == pytest.approx(expected)


def test_two_ways_to_one_position_make_one_grid_point():
    text = composition("x a at right / 7", "x b at 3 * a", "x c at right - 4 * right / 7", "x d at 300% / 7")
    assert len(stijl.parse(text)[0].points[0]) == 4


def test_sizes_and_the_canvas_take_arithmetic():
    text = "composition {\nlet m = 5 cm\ncanvas 4 * m x 100 mm\nline-width m / 10\nvertical at m\n"
    assert lines(text + "vertical at 2 * m width 1% + 1 from top to bottom\n}") == [
        (0, 50, 0, 100, 5),
        (0, 100, 0, 100, 3),
    ]


@pytest.mark.parametrize(
    ("loop", "positions"),
    [
        ("for i in 1..3 { vertical at 10 * i }", [10, 20, 30]),
        ("for x in 10..right - 15 step 40 { vertical at x }", [10, 50]),
        ("for x in 10%..50% step 20%\n{\nvertical at x\n}", [10, 30, 50]),
        ("for i in 1..0 { vertical at 1 / 0 }", []),
        ("for i in 1..2 { for j in 1..i { vertical at 10 * i + j } }", [11, 21, 22]),
        ("for i in 1..2 {\nvertical at v + 1\nx v at w\nlet w = 10 * i\n}\nvertical at v_2 + 5", [11, 21, 25]),
    ],
)
def test_a_loop(loop, positions):
    assert [line[1] for line in lines(composition(loop))] == positions


@pytest.mark.parametrize("name", ["center", "let", "for", "grid", "symmetric", "framed", "in", "year"])
def test_new_keywords_are_still_names(name):
    text = sketch(f"vertical {name} at 30", f"red from {name} to {name} + 9, 0 to 9", f"require {name} == 30", "only")
    found = stijl.parse(text.replace("0 to 9", "top to bottom"))
    assert stijl.solve(found)[0].paints[0][1:4:2] == (30, 39)


@pytest.mark.parametrize(
    ("position", "terms", "low", "high"),
    [
        ("right - a", {"a": -1}, 100, 100),
        ("(a + b) / 2", {"a": 0.5, "b": 0.5}, 0, 0),
        ("a + m..2 * m", {"a": 1}, 5, 10),
        ("a - m..a + m", {"a": 1}, -5, 5),
        ("(a + b) / 2 - 1..3", {"a": 0.5, "b": 0.5}, -3, -1),
        ("center - m..center + m", {}, 45, 55),
        ("m + 1..20", {}, 6, 20),
        ("m..right - m", {}, 5, 95),
    ],
)
def test_a_position_in_a_sketch(position, terms, low, high):
    found = stijl.parse(sketch("x a at ?", "x b at ?", "let m = 5", f"x c at {position}"))
    point = found.points[-1]
    assert {found.points[number].name: factor for number, factor in point.terms} == terms
    assert (point.at.low.along(100), point.at.high.along(100)) == (low, high)


def test_a_point_follows_open_ones_in_every_work():
    text = "sketch {\nvertical a at 10%..30%\nvertical b at right - a\nhorizontal p at (b - a) / 2\n}"
    works = stijl.generate(text, 50, seed=1, filter=False)
    a, b, p = map(works.positions_of, "abp")
    assert a + b == pytest.approx(works.geometry.canvas[:, 0]) and p == pytest.approx((b - a) / 2)
    assert len(set(a)) > 25 and stijl.check(works, text)


def test_the_settings_of_a_sketch():
    found = stijl.parse(
        sketch("grid 10 x 5%", "symmetric V", "white clear framed from 1 to 2, 3 to 4", "line-width 2 * 3")
    )
    assert (found.grid, found.mirrors) == ((Length(10), Length(0, 0.05)), (False, True))
    assert found.colors[0].framed and found.line_width == Range.fixed(6)


def test_rules_see_constants_and_loops():
    text = sketch(
        "let n = 3", "let far = right - 60", "for i in 1..n {", "vertical v at ?", "require v < i * far / 2", "}"
    )
    report = stijl.check(
        stijl.parse(composition(*(f"vertical at {x}" for x in (10, 30, 70)))), text, "count(lines) == n"
    )
    assert [failure.rule.text for failure in report.failed_rules] == ["v < i * far / 2 (where i = 3)"]


@pytest.mark.parametrize(
    ("rule", "passes"),
    [
        ("year >= 1930", [True, False, False]),
        ("not year >= 1930", [False, True, True]),
        ('meta(owner) == "Tate #1"', [True, False, False]),
        ("meta('owner') != Tate", [True, False, True]),
        ("meta(rank) * 2 > 5", [False, True, False]),
    ],
)
def test_year_and_meta_in_rules(rule, passes):
    facts = ['year 1930..1932\nmeta owner "Tate #1"\nmeta rank high', "year 1921\nmeta owner Tate\nmeta rank 3", ""]
    works = stijl.parse("\n".join(composition("vertical at 5", fact) for fact in facts))
    assert stijl.check(works, sketch(f"require {rule}  # a comment")).passed.tolist() == passes


SERIES = sketch("only", "let n = 2  # lines", "let m = 10", "for i in 1..n { vertical at i * m }")


def test_set_in_the_api(tmp_path):
    (tmp_path / "ladder.stijl").write_text(LADDER)
    assert stijl.load(tmp_path / "ladder.stijl", set={"step": "10%"})[0].pieces[-1].at == 300
    for given_as in (SERIES, stijl.parse(SERIES)):
        for works in (stijl.solve(given_as, set={"n": 3}), stijl.generate(given_as, set={"n": 3})):
            assert [piece.at for piece in works[0].pieces] == [10, 20, 30]
            assert "let n = 3  # lines" in works.info(0).meta["sketch"]
            assert stijl.check(works, given_as, set={"n": 3}) and not stijl.check(works, given_as)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"nn": 3}, "did you mean 'n'"),
        ({"n": "3 +"}, "cannot set 'n'"),
        ({"n": "3 }"}, "cannot set"),
        ({"n": "n"}, "by itself"),
    ],
)
def test_a_bad_set(values, words):
    with pytest.raises(stijl.StijlError, match=words):
        stijl.parse(SERIES, set=values)


def test_set_in_commands(cli, tmp_path):
    (tmp_path / "s.stijl").write_text(SERIES)
    (tmp_path / "l.stijl").write_text(LADDER)
    assert cli("generate", "s.stijl", "--set", "n=4", "--set", "m = 2*10", "-o", "w.jsonl").returncode == 0
    assert [piece.at for piece in stijl.load(tmp_path / "w.jsonl")[0].pieces] == [20, 40, 60, 80]
    assert cli("check", "w.jsonl", "--rules", "s.stijl", "--set", "n=4", "--set", "m=20").returncode == 0
    assert " at 250 " in cli("convert", "l.stijl", "--set", "step=50").stdout
    assert "let step = 50" in cli("check", "l.stijl", "--fix", "--set", "step=50").stdout
    assert cli("compare", "l.stijl", "l.stijl", "--set", "step=50").returncode == 0
    for command in (("solve", "s.stijl"), ("generate",), ("convert", "l.stijl")):
        refused = cli(*command, "--set", "k=1", "-o", "no.jsonl")
        assert "no constant 'k'" in refused.stderr and not (tmp_path / "no.jsonl").exists()
