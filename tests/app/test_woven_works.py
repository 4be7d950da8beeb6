"""Each command takes lozenges, coloured lines and insets, or says that it cannot."""

import re

import numpy as np
import pytest
from hypothesis import Phase, given, settings

import stijl
from stijl.grammar.batch import Batch, Crossing
from stijl.grammar.errors import ImpossibleError, StijlError
from stijl.grammar.kernel import forced
from stijl.grammar.language.document import Document
from stijl.grammar.words import BLUE, RED, YELLOW
from stijl.render.arrays import PADDING_CLASS

from support.language import works as any_works
from support.layered import TEXT, painted, random_works, samples
from support.works import one


@pytest.mark.parametrize(
    ("change", "same"),
    [
        ({"mirror": "h"}, np.fliplr),
        ({"mirror": "v"}, np.flipud),
        ({"turn": 90}, lambda inks: np.rot90(inks, -1)),
        ({"turn": 270}, np.rot90),
        ({"swap": "red:yellow"}, lambda inks: np.select([inks == RED, inks == YELLOW], [YELLOW, RED], inks)),
    ],
)
def test_transforming_a_work_transforms_its_picture(change, same):
    works = Batch.join(work.with_parts(pieces=[p._replace(width=4) for p in work.pieces]) for work in random_works(12))
    for work, result in zip(works, stijl.transform(works, **change), strict=True):
        assert (painted(result)[0] == same(painted(work)[0])).all()


def test_a_moved_line_takes_its_weaving_along():
    moved = stijl.transform(samples()[1], move="p=+10")[0]
    assert (Crossing(80, 70) in moved.overs, moved.insets[0].top) == (True, 70)


def edited(old, new):
    return stijl.parse(TEXT.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "edit"),
    [
        ("width 20 red over", "width 20 blue over", "recolored: vertical a, red to blue"),
        ("14 red from c", "14 blue from c", "recolored: horizontal q, red to blue, from 65% to 75%"),
        ("over p, r", "over r", "rewoven: vertical a is now under horizontal p"),
        ("blue inset  ", "gray inset", "recolored: inset, blue to gray, at x 65% to 75%, y 20% to 66.7%"),
        ("  red  #ff4000 inset from b to d, s to r\n", "", "removed: red inset, at x 50% to 75%, y 66.7% to 80%"),
        ("400 x 300", "400 x 300 lozenge", "reshaped: from a rectangle to a lozenge"),
    ],
)
def test_a_comparison_names_the_edit(old, new, edit):
    comparison = stijl.compare(samples()[1], edited(old, new)[1], as_is=True)
    edits = list(map(str, comparison.edits))
    assert edits == [edit] or ("lozenge" in new and edit in edits)
    assert stijl.draw_comparison(comparison, "svg").startswith(b"<svg")


def test_a_comparison_sees_only_what_shows():
    other = edited("from a to right\n", "\n  yellow from left to a, top to p\n")[0]
    other = other.with_parts(
        paints=[paint._replace(top=100) if paint.color == RED else paint for paint in other.paints]
    )
    comparison = stijl.compare(samples()[0], other)
    assert comparison.edits == []
    assert stijl.nearest(samples()[0], [samples()[0].with_parts(lozenge=False), other]).works[0] == other


def test_the_nearest_has_lines_of_the_same_colours():
    tapes = samples()[1]
    blue = tapes.with_parts(pieces=[piece._replace(color=BLUE) for piece in tapes.pieces])
    distances = stijl.nearest(tapes, [blue, tapes]).distances
    assert distances[0] == 0 < 0.05 < distances[1]


@pytest.mark.parametrize(
    ("old", "new", "action"),
    [
        ("from top gap 140 to q", "from 140 to q", "gap"),
        ("from top gap 140 to q", "from top gap 190 to q", "extend"),
        ("black from d to right", "black from d to 360", "extend"),
        ("from c to d, p to s", "from c to 500, p to s", "resize"),
        ("over p, r", "over p, r, 900", "remove"),
    ],
)
def test_mending_keeps_shape_colours_weaving_and_insets(old, new, action):
    fixed = stijl.fix(edited(old, new))
    assert [change.action for change in fixed.changes] == [action]
    assert stijl.check(fixed.works)
    for work, before in zip(fixed.works, samples(), strict=True):
        assert (work.lozenge, work.overs, len(work.insets)) == (before.lozenge, before.overs, len(before.insets))
        assert [piece.color for piece in work.pieces] == [piece.color for piece in before.pieces]


def test_an_edit_touches_only_its_statement():
    tapes = samples()[1]
    changed = tapes.with_parts(overs=tapes.overs[1:], insets=[tapes.insets[0]._replace(color=YELLOW), tapes.insets[1]])
    lines = set(Document(TEXT).rewritten(changed, 1).text.splitlines()) - set(TEXT.splitlines())
    assert {" ".join(line.split()) for line in lines} == {
        "vertical a at 80 width 20 red over r",
        "yellow inset from c to d, p to s",
    }


SKETCH = """sketch {
  canvas 600 x 600 lozenge
  vertical a at 200..250 width 20 red over p
  horizontal p at 250..350 width 20 yellow from left to a, blue #102080 from a to right
  gray inset from 300 to 340, p - 20 to p + 20
}"""


@pytest.mark.parametrize("extra", ["", "only", "symmetric v"])
def test_generated_works_keep_colours_weaving_and_insets(extra):
    sketch = SKETCH.replace("}", f"{extra}\n}}").replace("250..350", "200..250" if "v" in extra else "250..350")
    works = stijl.generate(sketch, n=3, seed=1, filter=False)
    assert stijl.check(works, rules=sketch)
    for work in works:
        a, p = (work.info.names[name].position for name in "ap")
        inks = painted(work)[0][int(p)]
        assert (work.lozenge, inks[int(a)], inks[int(a) + 11], inks[int(a) - 11]) == (True, RED, BLUE, YELLOW)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (" lozenge", "", "the canvas is a rectangle"),
        ("20 red", "20 black", "no such vertical line"),
        ("#102080", "#102090", "no such horizontal line"),
        (" over p", "", "a horizontal line lies on top of it"),
        ("gray inset", "red inset", "there is no such inset"),
        ("}", "red inset from 280 to 290, 280 to 290\n}", "that the sketch has not"),
    ],
)
def test_checking_a_sketch_finds_what_differs(old, new, fault):
    text = SKETCH.replace("sketch", "composition").replace("200..250", "220").replace("250..350", "300")
    closed = SKETCH.replace("}", "only\n}")
    assert stijl.check(stijl.parse(text.replace("}", "blue from left to 50, top to 50\n}")), rules=closed)
    assert fault in str(stijl.check(stijl.parse(text.replace(old, new)), rules=closed))


def test_symmetry_counts_colours_weaving_and_insets():
    parts = [
        "vertical at 30 red over 50",
        "vertical at 70 red over 50",
        "horizontal at 50 blue",
        "red inset from 45 to 55, 5 to 9",
    ]

    def is_symmetric(old="", new=""):
        text = "\n".join(["composition {", "canvas 100 x 100", *parts, "}"]).replace(old, new)
        return bool(stijl.check(stijl.parse(text), rules="sketch {\nsymmetric h\n}"))

    assert is_symmetric()
    assert not any(
        [is_symmetric("70 red", "70 gray"), is_symmetric("70 red over 50", "70 red"), is_symmetric("45", "44")]
    )


def test_a_hidden_pin_proves_nothing_impossible():
    sketch = (
        "sketch {\ncanvas 100 x 100 lozenge\nonly\nvertical at 40\nred from 0 to 9, 0 to 9\nrequire count(red) == 0\n}"
    )
    assert stijl.generate(sketch, n=1, seed=1)[0].paints
    with pytest.raises(ImpossibleError):
        stijl.generate(sketch.replace("lozenge", ""), n=1, seed=1)


def test_a_variation_keeps_them():
    for work in samples():
        sketch = stijl.vary(work, keep="structure", within="1%")
        (varied,) = stijl.generate(sketch, n=1, seed=1)
        assert stijl.check(work, rules=sketch)
        assert {edit.kind for edit in stijl.compare(work, varied).edits} == {"moved"}


def test_a_style_does_not_judge_what_it_cannot_make():
    works = Batch.join([one(), samples()])
    scores = stijl.score(works)
    assert np.isnan([scores["score"], scores["rank"], scores["log_prob"]]).tolist() == [[False, True, True]] * 3
    assert scores["begun"].mask.tolist() == [False, True, True]
    assert "not judged: it has coloured lines and insets, which no work of the style 'mondrian' has" in str(scores)
    assert np.isfinite(stijl.log_prob(works)).tolist() == [True, False, False]
    assert np.isnan(stijl.describe(works, ["score"], only=True)["score"]).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: stijl.surprises(samples()[0]), "diamond cannot be judged: it has a lozenge canvas"),
        (lambda: stijl.generate(SKETCH, min_score=0.5), "cannot be judged: it has a lozenge canvas"),
        (lambda: stijl.generate(SKETCH, n=3, best=1), "cannot be judged: it has a lozenge canvas"),
        (lambda: stijl.fit(random_works(12), model="paper"), "the paper model cannot take w0"),
        (lambda: stijl.train(random_works(12), list("ab") * 6, "paper"), "the paper's features cannot take w0"),
        (lambda: stijl.generate(SKETCH, style="paper"), "the paper's model cannot make a lozenge"),
        (lambda: stijl.solve(SKETCH.replace("}", "only\n}")), "the solver cannot make a lozenge"),
        (lambda: stijl.generate(SKETCH.replace("}", "only\nvertical at 9 segments ?\n}")), "a closed lozenge cannot"),
        (lambda: stijl.vary(samples()[1], keep="colors"), "cannot be of a work that has coloured lines"),
    ],
)
def test_what_cannot_take_them_says_so(ask, message):
    with pytest.raises(StijlError, match=message):
        ask()


def test_a_portrait_and_a_report_name_what_they_have(cli, tmp_path):
    (tmp_path / "works.stijl").write_text(TEXT)
    tapes = cli("describe", "works.stijl", "--select", "tapes").stdout
    assert re.search(r"vertical +a at 80 .* red\n", tapes) and re.search(
        r"inset +blue +from c to d, p to s +4.7%", tapes
    )
    assert cli("report", "works.stijl", "-o", "report.html").returncode == 0
    page = (tmp_path / "report.html").read_text()
    assert re.search(r"Not scored(<[^>]+>)+it has a lozenge canvas", page) and ">nan<" not in page


@settings(max_examples=40, phases=[Phase.generate])
@given(any_works)
def test_any_work_however_broken_can_be_measured_drawn_turned_and_compared(work):
    with forced(False):
        work = work.with_info(id="broken", names={})
        stijl.describe(work, ["visible(insets)", "count(lines where color == red and touches(insets))", "crossings"])
        assert stijl.to_arrays(work, 16, masks=True, jobs=1).colors.max() <= PADDING_CLASS
        for cut in (False, True):
            assert stijl.draw(work, "svg", size=99, cut=cut).endswith(b"</svg>\n")
        assert stijl.transform(work, turn=90)[0].canvas == work.canvas[::-1]
        assert stijl.compare(work, work, as_is=True).edits == []
