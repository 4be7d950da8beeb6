import io
import pickle
import random
import re

import pytest

from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.language.reading import parse, parse_rule, read

from support.language import EXAMPLE, SKETCH, composition, mutated, sketch, survives_formatting


def rule(text):
    return sketch(f"require {text}")


# Each text has a ⌖ where the caret belongs, and is followed by words that its error must hold.
MALFORMED = [
    ("", "no composition or sketch"),
    ("# nothing\n", "no composition or sketch"),
    ("PK\x03\x04\0\0", "not UTF-8 text"),
    ("⌖painting_id,x\nb1,2", "no statement starts with 'painting_id'"),
    ("⌖vertical at 3", "outside any block"),
    ("⌖stijl 3\nnew things", "upgrade Stijl"),
    ("⌖composition {\ncanvas 1 x 1", "ends inside this composition"),
    ("⌖composition {\n}", "has no canvas"),
    ("⌖composition\ncanvas 1 x 1\n}", "has no '{'"),
    ('composition ⌖"Open {\ncanvas 1 x 1\n}', "close the quotes"),
    ("composition {\ncanvas ⌖0 x 1\n}", "above 0"),
    ("composition {\ncanvas 5 x ⌖50%\n}", "cannot be a percentage"),
    ("composition {\ncanvas 5 x 5 ⌖px\n}", "leave the unit out"),
    (composition() + "\n⌖}", "belongs to no composition"),
    (composition() + "\n⌖sketch {\n}", "already has a composition"),
    (composition("id a") + "\n" + composition("⌖id a"), "has the id 'a'"),
    (composition("⌖canvas 1 x 1"), "already given on line 2"),
    (composition("⌖verticle at 3"), "did you mean 'vertical'?"),
    (composition("⌖verticala at 3"), "with a space after it"),
    (composition("vertical a ⌖35"), "expected 'at'"),
    (composition("vertical a at⌖"), "but the line ends"),
    (composition("vertical at 3 ⌖widht 2"), "did you mean 'width'?"),
    (composition("vertical at 30⌖width 12"), "no space before 'width'"),
    (composition("vertical at 30⌖from top to 9"), "no space before 'from'"),
    (composition("⌖solid 5"), "a statement starts with"),
    (composition("vertical at 35⌖,5"), "decimal point"),
    (composition("vertical at 3⌖; vertical at 5"), "a line of its own"),
    (composition("vertical at 3 width 1 ⌖width 2"), "'width' twice"),
    (composition("vertical at ⌖1e999"), "too large"),
    (composition("vertical at ⌖3 cm"), "canvas has no unit"),
    (composition("vertical at ⌖?"), "only in a sketch"),
    (composition("⌖require aspect > 1"), "only in a sketch"),
    (composition("vertical at 3 from top to ⌖botom"), "did you mean 'bottom'?"),
    (composition("y Q at 1", "vertical at 3 from top to ⌖q"), "did you mean 'Q'?"),
    (composition("vertical at 3 from ⌖left to 9"), "a y grid point is needed"),
    (composition("vertical at 3 from top gap 1 fill ⌖above to 9"), "left, right or both"),
    (composition("vertical ⌖left at 3"), "canvas edge"),
    (composition("x a at 1", "x ⌖a at 2"), "already names another grid point, on line 3"),
    (composition("x a at ⌖b + 1", "x b at a", "vertical at b"), "a -> b -> a"),
    (composition("red ⌖#cc23 from 0 to 1, 0 to 1"), "six hexadecimal digits"),
    (composition("red from 0 to 1, 0 to 1 ⌖#cc2314"), "a shade follows its colour"),
    (composition("⌖#cc2314 from 0 to 1, 0 to 1"), "a shade follows its colour"),
    (composition("⌖green from 0 to 1, 0 to 1"), "one of the six colours"),
    (composition('⌖title "Study"'), "in the first line"),
    (composition("vertical at 3 width 1 from 0 to 9, width ⌖2"), "which stretch"),
    ("composition { canvas 5 x 5 ⌖vertical at 3 }", "a line of its own"),
    (sketch("vertical at 25% ⌖to 40%"), "two dots"),
    (rule("count(red) ⌖is 1"), "write '=='"),
    (rule("count(red) ⌖between 1 and 3"), "chain two comparisons"),
    (rule("count(red⌖|blue) > 1"), "narrow one set"),
    (rule('system == ⌖"central"'), "leave the quotes out"),
    (composition("palette ⌖bleu #000000"), "did you mean 'blue'?"),
    (composition("year ⌖19351942"), "four digits"),
    (composition("year 1935..⌖42"), "both years in full"),
    (sketch("vertical at ⌖40..20"), "runs backwards"),
    (sketch("vertical at ⌖25..40%"), "25%..40%"),
    (sketch("vertical at 25%⌖-40%"), "two dots"),
    (sketch("vertical at 1..9 step ⌖0"), "step must be above 0"),
    (sketch("line-width ⌖-3"), "above 0"),
    (sketch("red|blue ⌖#cc2314 from 0 to 1, 0 to 1"), "one colour"),
    (sketch("prefer ⌖0: aspect > 1"), "above 0"),
    (sketch("prefer ⌖aspect > 1"), "prefer 3:"),
    (rule("count(red) > ⌖30%"), "use share(...)"),
    (rule("share(red) > ⌖30"), "did you mean 30%?"),
    (rule("count(seams where ⌖color == red) > 0"), "'seams' have no 'color'"),
    (rule("count(cells where ⌖double) > 0"), "'cells' have no 'double'"),
    (rule("count(cells where ⌖red) > 0"), "color == red"),
    (rule("⌖red > 2"), "count(red)"),
    (rule("⌖lines > 2"), "is a set"),
    (rule("⌖count(red)"), "count(red) > 0"),
    (rule("⌖width > 2"), "after 'where'"),
    (rule("⌖touches(red)"), "after 'where'"),
    (rule("count(red) > ⌖share(blue)"), "cannot be compared"),
    (rule("system == ⌖red"), "cannot be compared"),
    (rule("system == ⌖centrall"), "did you mean 'central'?"),
    (rule("max(lines, width) > ⌖3%"), "both axes"),
    (rule("count(cells where width * height > ⌖3%) > 0"), "use 'share'"),
    (rule("⌖max(lines) > 3"), "a set and a property"),
    (rule("⌖cuont(red) > 3"), "did you mean 'count'?"),
    (rule("count(⌖line) > 3"), "did you mean 'lines'?"),
    (rule("aspect / ⌖0 > 1"), "divides by zero"),
    (rule("(aspect > 1⌖"), "close each '('"),
    (rule("aspect > 1 ⌖&& aspect < 2"), "write 'and'"),
    (rule("⌖__import__('os')"), "there is no function"),
    (rule("meta(owner) > ⌖'Tate'"), "only be compared with meta"),
    (rule("⌖meta(1) == 1"), "takes one key"),
    (sketch("let aspect = 2", "require ⌖aspect > 1"), "both a constant and a word of rules"),
    (composition("let a = ⌖a + 1"), "'a' is defined by itself: a -> a"),
    (composition("let m = ⌖a / 2", "x a at 3 * m"), "m -> a -> m"),
    (composition("let n = 0", "vertical at right ⌖/ n"), "divides by zero"),
    (composition("vertical at 1 ⌖/ (right / 3 * 3 - right)"), "divides by zero"),
    (composition("for i in 0..3 {", "vertical at 9 ⌖/ (2 - i)", "}"), "divides by zero (where i = 2)"),
    (composition("for i in 1..3 {", "vertical at ⌖j", "}"), "no grid point or constant is named 'j' (where i = 1)"),
    (composition("for i in 1..3 {", "vertical v at i", "}", "vertical at ⌖v"), "such as 'v_1'"),
    (composition("for i in 1..3 {", "⌖year 1930", "}"), "move it out of the loop"),
    (composition("for i in 1..3 {", "⌖require aspect > 1", "}"), "only in a sketch"),
    (composition("for i in 1..3 {", "for ⌖i in 1..2 {", "}", "}"), "already the name of a loop"),
    (composition("x a at 1", "for i in 1..3 {", "x ⌖a at i", "}"), "already declared, on line 3"),
    (composition("let a = 1", "x ⌖a at 1"), "already declared, on line 3"),
    (composition("for i in ⌖5..1 {", "}"), "runs backwards"),
    (composition("for i in ⌖5 {", "}"), "runs over a range"),
    (composition("for i in ⌖10%..90% {", "}"), "mixes numbers and percentages"),
    (composition("for i in 1..5 step ⌖0 {", "}"), "above 0"),
    (composition("for i ⌖1..5 {", "vertical at i", "}"), "expected 'in'"),
    (composition("⌖for i in 1..5", "vertical at i"), "this loop has no '{'"),
    ("⌖" + composition("for i in 1..5 {", "vertical at i"), "each of its loops"),
    (composition("let n ⌖3"), "expected '='"),
    (sketch("let n = ⌖1..3"), "a constant has one value"),
    (composition("vertical at (3 + 4⌖"), "close each '('"),
    (composition("vertical at ⌖bottom - 5"), "a y grid point, but an x grid point"),
    (composition("⌖symmetric h"), "only in a sketch"),
    (composition("grid 10 x ⌖0"), "must be above 0"),
    (composition("line-width ⌖0"), "above 0"),
    ("composition {\ncanvas ⌖right x 5\n}", "cannot follow 'right'"),
    (sketch("grid ⌖10..20"), "one module"),
    (sketch("grid 10 x ⌖0"), "above 0"),
    (sketch("symmetric ⌖horizontal"), "left and right are alike"),
    (sketch("x a at ?", "vertical at a ⌖* a"), "two lengths that are not fixed"),
    (sketch("x a at ?", "vertical at 5 width ⌖a / 9"), "a size cannot follow 'a'"),
    (sketch("x a at ?", "x b at ?", "vertical at ⌖a..b"), "do not move together"),
    (sketch("x a at ?", "vertical at a + ⌖?"), "give an offset a range"),
    (sketch("x a at ?", "for i in ⌖1..a {", "}"), "cannot follow what is open"),
]


@pytest.mark.parametrize(("marked", "words"), MALFORMED)
def test_an_error_points_and_explains(marked, words):
    with pytest.raises(StijlError) as caught:
        parse(marked.replace("⌖", ""), "bad.stijl")
    report = caught.value.report()
    assert words in report
    assert report.count("error: bad.stijl") == 1
    assert not re.search(r"\b_?(?!UTF)[A-Z]{3,}\b|\$END", report)
    if "⌖" in marked:
        lines = marked[: marked.index("⌖")].split("\n")
        assert caught.value.place[1:3] == (len(lines), len(lines[-1]) + 1)


def test_a_stray_brace_in_a_loop_that_has_none():
    with pytest.raises(StijlError, match="this loop has no"):
        parse(composition("for i in 1..3", "red from left} to 1"))


def test_several_errors_come_at_once_and_none_follows_from_another():
    text = composition("vertical a at", "red from a to nowhere, 0 to 1", "horizontal at 3 from nowhere to 9", "blu")
    with pytest.raises(StijlError) as caught:
        parse(text)
    assert [error.place.line for error in pickle.loads(pickle.dumps(caught.value)).errors] == [3, 5, 6]


PAST_A_LIMIT = {
    "brackets": rule("(" * 10_000 + "aspect > 1" + ")" * 10_000),
    "denials": rule("not " * 900 + "aspect > 1"),
    "terms": rule(" + ".join(["aspect"] * 10_000) + " > 1"),
    "fewer terms": rule(" + ".join(["aspect"] * 900) + " > 1"),
    "doubling chains": rule("0 < " + "count(red where 0 < " * 20 + "x" + " < 9)" * 20 + " < 9"),
    "statements": sketch(*(f"vertical at {i}" for i in range(10_000))),
    "line": composition("meta long " + "a" * 1_000_001),
    "stretches": composition("vertical at 3 " + "from 1 to 2, " * 10_000),
    "stretches in all": sketch(*["vertical at 3 " + "from 1 to 2, " * 100 + "from 3 to 4"] * 20),
    "turns": composition("for i in 1..1e12 {", "}"),
    "nested turns": composition(*(f"for {name} in 1..999 {{" for name in "ijk"), "x a at 1", "}}}"),
    "empty turns": composition(*(f"for {name} in 1..999 {{" for name in "ijk"), "}}}"),
    "turns in a sketch": sketch("for i in 1..40 { for j in 1..25 { vertical at i } }"),
    "depth of loops": composition(*(f"for i{n} in 1..1 {{" for n in range(99))),
    "squares": composition("let a0 = 9", *(f"let a{n + 1} = a{n} * a{n}" for n in range(99))),
    "digits": composition("year " + "9" * 5000),
    "grid points": composition(*(f"vertical at {i}" for i in range(600))),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_limit_is_stated(name):
    with pytest.raises(LimitError, match=r"the limit (is|of) \d") as caught:
        parse(PAST_A_LIMIT[name])
    assert caught.value.place.line
    assert len(str(caught.value)) < 600


@pytest.mark.parametrize(("content", "words"), [(EXAMPLE.encode("utf-16"), "UTF-8"), (SKETCH.encode(), "is a sketch")])
def test_a_stream_of_another_kind(content, words):
    with pytest.raises(StijlError, match=words):
        list(read(io.BytesIO(content), "other.stijl"))


@pytest.mark.parametrize("text", ["", "count(", "a > 1", "aspect > 1 }"])
def test_a_bad_rule_names_its_option(text):
    with pytest.raises(StijlError, match=r"^--require:\d"):
        parse_rule(text)


def test_mutated_text_is_refused_or_survives_formatting():
    chance = random.Random(1)
    refused = sum(not survives_formatting(mutated(chance)) for _ in range(1500))
    assert 300 < refused < 1400
