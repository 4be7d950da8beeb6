"""Restoration: `vary --hide`, sketches with `unknown`, and their completions."""

import io
import itertools
from collections import Counter

import numpy as np
import pytest
from PIL import Image

import stijl
from stijl.engine.restoring import search
from stijl.grammar.errors import ImpossibleError
from stijl.grammar.words import COLORS, NO_SHADE

CORNER = "60%..100%, 60%..100%"
SEEN = """
  canvas 500 x 500
  vertical   a at 150 width 12
  horizontal p at 120 width 12
  red from left to a, top to p
"""
TORN = f"""sketch {{ {SEEN}
  vertical   b at 420 width 12 from top to 300
  horizontal q at 400 width 12 from left to ?
  unknown from 300 to right, 300 to bottom
}}"""
ONE_MORE_VERTICAL = (
    "count(vertical) == 3",
    "count(lines) == 5",
    "count(lines where spanning) == 4",
    "count(colored) == 1",
)


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(search, "EFFORT", 400)
    monkeypatch.setattr(search, "MOST_EFFORT", 2000)


def work_of(*statements):
    return stijl.parse("\n".join(["composition {", SEEN, *statements, "}"]))[0]


def in_view(work, hidden):
    picture = np.array(Image.open(io.BytesIO(stijl.draw(work, size=300, palette="primary"))).convert("RGB"))
    height, width = picture.shape[:2]
    for left, top, right, bottom in hidden:
        rows, columns = (
            slice(max(int(a * n) - 1, 0), int(b * n) + 2) for a, b, n in ((top, bottom, height), (left, right, width))
        )
        picture[rows, columns] = 0
    return picture


@pytest.mark.parametrize("style", ["early", "classic", "late"])
def test_what_is_seen_never_moves(style):
    masks = [(0.6, 0, 1, 0.4)], [(0.3, 0.25, 0.7, 0.8)], [(0, 0.4, 1, 0.6)], [(0, 0, 0.3, 0.5), (0.2, 0.3, 0.5, 1)]
    for work, hidden in zip(stijl.generate(n=4, style=style, seed=5), masks, strict=True):
        sketch = stijl.vary(work, hide=hidden)
        completions = stijl.generate(sketch, best=6)
        assert stijl.check([work, completions], sketch)
        for completion in completions:
            assert np.array_equal(in_view(completion, hidden), in_view(work, hidden))


def test_a_sketch_tells_nothing_of_what_is_hidden():
    """Line b's ink reaches the mask, so not even a stub or a sliver beside it shows."""
    b, q = "vertical b at 297 width 12", "horizontal q at 350 width 12"
    more = ["horizontal at 450 width 12 from b to right", "blue from b to right, 450 to bottom"]
    one, other = (stijl.vary(work_of(b, q, *rest), hide=CORNER) for rest in ([], more))
    assert one.text == other.text
    assert stijl.check(work_of(b, q, *more), one)


def test_chances_and_draws_follow_the_likelihood():
    """The grid leaves no place for a hidden line, so all completions can be written out."""
    sketch = TORN.replace("unknown", "grid 300\nunknown")
    ends = {("bottom", "right"): COLORS, ("q", "right"): ["white"], ("bottom", "b"): ["white"]}
    everything = stijl.Batch.join(
        work_of(
            f"vertical b at 420 width 12 from top to {down}",
            f"horizontal q at 400 width 12 from left to {across}",
            f"{color} from b to right, q to bottom",
        )
        for (down, across), colors in ends.items()
        for color in colors
    )
    odds = np.exp(stijl.log_prob(everything))
    expected = dict(zip(map(looks, everything), odds / odds.sum(), strict=True))
    drawn = Counter(map(looks, stijl.generate(sketch, 1000, seed=1, require="count(lines) == 4 and count(seams) == 0")))
    assert set(drawn) <= set(expected)
    assert [drawn[key] / 1000 for key in expected] == pytest.approx(list(expected.values()), abs=0.04)

    ranked = stijl.generate(sketch, best=20, require="count(lines) == 4 and count(seams) == 0")
    white, gray = list(expected)[:2]
    expected[max(white, gray, key=expected.get)] += expected.pop(min(white, gray, key=expected.get))
    assert list(map(looks, ranked)) == sorted(expected, key=expected.get, reverse=True)
    chances = [float(work.info.meta["chance"]) for work in ranked]
    assert chances == pytest.approx(sorted(expected.values(), reverse=True), rel=0.01)


def looks(work):
    return tuple(sorted(piece[:4] for piece in work.pieces)), tuple(sorted(p[:5] for p in work.paints if p.color))


def added_verticals(works):
    return [piece for work in works for piece in work.pieces if piece.axis == 0 and piece.at not in (150, 420)]


def test_the_best_differ_by_more_than_a_nudge():
    best = stijl.generate(TORN, best=10, require=ONE_MORE_VERTICAL)
    assert len(best) > 2
    for one, other in itertools.combinations(added_verticals(best), 2):
        assert abs(one.at - other.at) > 0.03 * 500


def test_no_line_traces_the_side_of_the_mask():
    sketch = TORN.replace("from 300 to right", "from 306 to right")
    lines = added_verticals(stijl.generate(sketch, 500, seed=1, require=ONE_MORE_VERTICAL))
    assert 312 <= min(line.at - line.width / 2 for line in lines) < 330


def test_a_hidden_line_is_found_where_two_colours_need_one():
    work = work_of("vertical b at 400 width 12", "blue from b to right, top to p", "yellow from a to b, top to p")
    sketch = stijl.vary(work, hide="70%..90%, 0%..100%")
    assert "vertical   b" not in sketch.text
    first = stijl.generate(sketch, best=1)[0]
    assert stijl.check(first, sketch) and any(350 < piece.at < 450 for piece in first.pieces if piece.axis == 0)


def test_a_line_that_changes_width_under_the_mask_keeps_both_widths():
    work = work_of("horizontal at 400 width 10 from left to 310, width 16 from 310 to right")
    first = stijl.generate(stijl.vary(work, hide="50%..70%, 70%..90%"), best=1)[0]
    assert sorted(piece[2:5] for piece in first.pieces if piece.at == 400) == [(0, 300, 10), (300, 500, 16)]


def test_hidden_cells_take_the_shades_that_are_seen():
    sketch = TORN.replace("red from", "red #c01010 from")
    works = stijl.generate(sketch, 5, seed=1, require="count(red) == 2")
    assert {paint.shade for work in works for paint in work.paints if paint.color == COLORS.index("red")} == {0xC01010}
    assert {paint.shade for work in works for paint in work.paints if paint.color != COLORS.index("red")} <= {NO_SHADE}


def test_two_shades_in_one_cell_both_stay():
    work = work_of("blue #102080 from a to 300, top to p", "blue #3050c0 from 300 to right, top to p")
    sketch = stijl.vary(work, hide="50%..70%, 0%..40%")
    assert stijl.check(stijl.generate(sketch, best=3), sketch)


def test_the_search_makes_for_rules_and_pins_under_the_mask():
    rules = "count(lines) == 6", "count(yellow) == 1", "count(blue) == 1", "b > a"
    assert stijl.check(stijl.generate(TORN, 3, seed=1, require=rules), TORN, rules)
    pinned = TORN.replace("unknown", "blue from 350 to b, q to bottom\nunknown")
    assert stijl.check(stijl.generate(pinned, best=3), pinned)
    with pytest.raises(
        stijl.StijlError, match=r"no completion was found.*count\(vertical where spanning\) == 5"
    ) as caught:
        stijl.generate(TORN, require="count(vertical where spanning) == 5")
    assert caught.value.status == 1


@pytest.mark.parametrize(
    ("added", "passes"),
    [
        ("blue from b to right, q to bottom", True),
        ("vertical at 350 width 12 from q to bottom", True),
        ("vertical at 250 width 12 from q to bottom", False),
        ("vertical at 303 width 12 from q to bottom", False),
        ("blue from a to b, q to bottom", False),
    ],
)
def test_checking_allows_additions_only_under_the_mask(added, passes):
    report = stijl.check(work_of("vertical b at 420 width 12", "horizontal q at 400 width 12", added), TORN)
    assert report.legal.all() and [problem.rule.text[:7] for problem in report.problems] == ["unknown"] * (not passes)


def test_a_fault_counts_only_where_it_is_seen():
    assert stijl.generate(stijl.vary(work_of("horizontal at 400 from a to 450"), hide=CORNER), best=1)
    with pytest.raises(stijl.StijlError, match="hanging-line"):
        stijl.vary(work_of("horizontal at 400 from a to 250"), hide=CORNER)
    with pytest.raises(ImpossibleError, match=r"<text>:8:.*hanging-line"):
        stijl.generate(TORN.replace("to ?", "to 250"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("at 150", "at 100..200", "an open grid point"),
        ("red from", "red|blue from", "a choice of colours"),
        ("red from", "symmetric h\nred from", "'symmetric'"),
        ("at 400", "at 200", "does not run into an unknown rectangle"),
        ("canvas 500 x 500", "", "needs a canvas of fixed size"),
        ("from 300 to right", "from 600 to 700", "covers nothing"),
        ("from 300 to right", "from ? to right", "cannot be left open"),
        ("500 x 500", "500 x 500 lozenge", "restoration cannot make a lozenge"),
    ],
)
def test_what_cannot_be_restored_is_named(old, new, message):
    with pytest.raises(stijl.StijlError, match=message):
        stijl.generate(TORN.replace(old, new))


def test_rectangles_are_read_as_people_write_them():
    forms = CORNER, "60 % - 100 %; 60% to 100%", "300..500,300..500", (0.6, 0.6, 1, 1), [CORNER]
    assert {stijl.vary(work_of(), hide=form).unknowns[0][:4] for form in forms} == {(300, 300, 500, 500)}
    for form in ("60%..100%", "60..100%, 60..100%", "100%..60%, 0%..5%", "0%..120%, 0%..5%", (0.1, 0.2)):
        with pytest.raises(stijl.StijlError, match="hint"):
            stijl.vary(work_of(), hide=form)


def test_a_damaged_picture_is_restored_by_the_commands(cli, tmp_path):
    work = work_of("vertical b at 420 width 12", "horizontal q at 400 width 12", "blue from b to right, q to bottom")
    stijl.save(work, tmp_path / "work.png")
    assert cli("extract", "work.png", "--hide", CORNER, "-o", "work.csv").returncode == 2
    assert cli("extract", "work.png", "--canvas", "500x500", "--hide", CORNER, "-o", "torn.stijl").returncode == 0
    assert "blue" not in (tmp_path / "torn.stijl").read_text()
    assert "10 works" in cli("generate", "torn.stijl", "--best", 10, "-o", "best.stijl").stderr
    assert cli("check", "best.stijl", "--rules", "torn.stijl").returncode == 0
    assert min(stijl.compare(work, found).distance for found in stijl.load(tmp_path / "best.stijl")) < 0.02
