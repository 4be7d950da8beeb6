import difflib

import pytest
from hypothesis import given

from stijl.grammar.batch import Composition
from stijl.grammar.language.document import Document
from stijl.grammar.language.reading import parse
from stijl.grammar.language.writing import write

from support.language import EXAMPLE, LADDER, QUILT, SKETCH, works


@pytest.mark.parametrize("text", [EXAMPLE, SKETCH, LADDER, QUILT, EXAMPLE.replace("\n", "\r\n")])
def test_formatted_text_stays_as_it_is(text):
    assert Document(text).formatted() == text


def test_formatting():
    messy = (
        "\n#a\nSKETCH “T” #b\n{\n\n\nCanvas 9×9\nGrey|RED from LEFT to 3,1 to 2#c\n\n\nrequire COUNT( red )>=-1 }\n\n"
    )
    tidy = (
        '#a\nsketch "T" {  #b\n  canvas 9 x 9\n  gray|red from left to 3, 1 to 2  #c\n\n  require count(red) >= -1\n}\n'
    )
    assert Document(messy).formatted() == tidy


@pytest.mark.parametrize(
    ("old", "new", "changed_lines"),
    [
        ("b at 111", "b at 120", ["  vertical   b at 120 width 15"]),
        ("c at 381", "c at 400", ["  vertical   c at 400"]),
        ("from top to q", "from top to r", ["  vertical   a at 10% width 11 from top to r  # the short one"]),
        ("width 15", "width 16", ["  vertical   b at 111 width 16"]),
        ("  vertical   a at 10% width 11 from top to q", "", ["  # the short one"]),
        ("vertical   c", "x c", ["  x          c at 381"]),
        ("381\n", "381\nvertical at 450 width 9 from q to r\n", ["  vertical   x1 at 450 width 9  from q to r"]),
        ("red  from", "gray from", ["  gray from left to b, top to q  # two cells"]),
        ("bottom\n", "bottom\nblack from b to c, q to r\n", ["  black from b to c, q to r"]),
        ("1939", "1940", ["  year 1940"]),
        ("1939", "1939", []),
    ],
)
def test_an_edit_touches_only_what_differs(old, new, changed_lines):
    changed = parse(EXAMPLE.replace(old, new))[0].with_info(names={})
    document = Document(EXAMPLE).rewritten(changed)
    assert document.works[0] == changed
    difference = list(difflib.ndiff(EXAMPLE.split("\n"), document.text.split("\n")))
    assert [line[2:] for line in difference if line[0] == "+"] == changed_lines
    assert sum(line[0] == "-" for line in difference) <= len(changed_lines)


def test_a_name_follows_its_grid_point_past_another():
    changed = parse(EXAMPLE.replace("b at 111", "b at 450"))
    assert Document(EXAMPLE).rewritten(changed).text == EXAMPLE.replace("b at 111", "b at 450")


def test_other_works_are_left_alone():
    other = "composition{ canvas 1x1 }\r\n"
    document = Document(other + EXAMPLE.replace("\n", "\r\n"))
    assert document.rewritten(document.works[1].with_info(year=None), 1).text == document.text.replace(
        "  year 1939\r\n", ""
    )


NESTED = """\
composition {
  canvas 600 x 600
  line-width a / 10
  x a at 50
  let half = a / 2
  for i in 1..right / 200 { # rungs
    let y = i * 150
    horizontal p at y
    for j in 1..2 { vertical at 100 * i + j * half from top to p }  # note
  }
}
"""


def test_formatting_loops():
    messy = "composition { for i in 1 .. 2{FOR j in 1..i { x a at (i+j)*-a0 }} #c\nLet a0=- 5\ncanvas 9x9 }"
    tidy = "composition {\n  for i in 1..2 {\n    for j in 1..i {\n      x a at (i + j) * -a0\n    }\n  }  #c\n"
    assert Document(messy).formatted() == tidy + "  let a0 = - 5\n  canvas 9 x 9\n}\n"


def edited(text, change):
    work = parse(text)[0]
    changed = Composition.build(work.canvas, [change(piece) for piece in work.pieces], work.paints, work.info)
    document = Document(text).rewritten(changed)
    assert document.works[0] == changed
    return document.text


def test_an_edit_keeps_formulas_and_loops():
    wider = edited(LADDER, lambda piece: piece._replace(width=20) if piece.at == 500 and piece.axis == 0 else piece)
    assert wider == LADDER.replace("right - a", "right - a   width 20")
    moved = edited(LADDER, lambda piece: piece._replace(at=315) if piece[:2] == (0, 300) else piece)
    assert moved == LADDER.replace("/ 2", "/ 2 + 15")
    assert edited(moved, lambda piece: piece._replace(at=290) if piece.at == 315 else piece) == LADDER.replace(
        "/ 2", "/ 2 - 10"
    )


def test_an_edit_writes_out_only_the_turn_that_differs():
    text = edited(LADDER, lambda piece: piece._replace(end=600) if piece[:2] == (1, 300) else piece)
    rung = "    horizontal at i * step from a to b"
    assert text.splitlines()[6:] == [
        "  # rungs",
        *("  for i in 1..2 {", rung, "  }"),
        "  horizontal   at 3 * step    from a to right",
        *("  for i in 4..5 {", rung, "  }"),
        "}",
    ]


@given(works, works, works)
def test_any_work_can_be_rewritten_as_any_other(first, second, third):
    for text in (EXAMPLE, LADDER, NESTED, write(first.batch), "composition { canvas 1 x 1 } # note"):
        document = Document(text).rewritten(second)
        assert document.works[0] == second
        assert document.rewritten(third).works[0] == third
        assert all(
            words in document.text for words in ("# the short one", "# two cells", "# note", "# rungs") if words in text
        )
