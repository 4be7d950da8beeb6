import contextlib
import random

import numpy as np
import pytest

import stijl
from stijl.engine.extraction.doubts import Doubt, with_doubts
from stijl.grammar.info import Comments
from stijl.grammar.language.writing import write, write_each
from stijl.grammar.words import COLORS, X, Y
from stijl.studio import edits, readings
from stijl.studio.views import view

from support.language import LADDER
from support.studio import POSTER


@pytest.fixture(scope="module")
def texts():
    return write_each(stijl.generate(n=25, seed=3, filter=False))


def parts(text, kind):
    return [part for part in view(text)["parts"] if part["kind"] == kind]


def colors_at(text, points):
    """By the last paint over each point."""
    paints = stijl.parse(text)[0].paints[::-1]
    return [
        next((COLORS[p.color] for p in paints if p.left < x < p.right and p.top < y < p.bottom), "white")
        for x, y in points
    ]


def test_a_line_stays_legal_however_far_it_is_dragged(texts):
    rng, moved = random.Random(1), 0
    for text in texts:
        canvas = view(text)["canvas"]
        line = rng.choice([part for part in parts(text, "segment") if 0 < part["at"] < canvas[part["axis"]]])
        for to in (-1e6, 1e6):
            edited = edits.move(text, 0, line["axis"], line["at"], to)
            assert edited["view"]["problems"] == [], (text, line)
            assert len(edited["view"]["parts"]) == len(view(text)["parts"])
            moved += edited["text"] != text
    assert moved > len(texts)


def test_a_line_stops_before_the_gap_of_one_that_crosses_it():
    text = POSTER.replace("p at 200 width 10", "p at 200 width 10 from left gap 20 to right")
    assert edits.move(text, 0, X, 100, 0)["text"].split() == text.replace("a at 100", "a at 27").split()


def test_recoloring_changes_one_cell_and_no_other(texts):
    rng = random.Random(2)
    for text in texts:
        boxes = [cell["box"] for cell in parts(text, "cell")]
        middles = [np.mean([box[:2], box[2:]], axis=0) + 1e-6 for box in boxes]
        number, color = rng.randrange(len(boxes)), rng.choice(COLORS)
        expected = colors_at(text, middles)
        expected[number] = color
        assert colors_at(edits.recolor(text, 0, boxes[number], color)["text"], middles) == expected


def test_recoloring_splits_a_rectangle_that_covers_several_cells():
    text = POSTER.replace("red from left to a, top to p", "red #cc2314 from a to right, top to bottom")
    edited = edits.recolor(text, 0, (100, 200, 400, 400), "blue")["text"]
    assert colors_at(edited, [(200, 100), (200, 300), (200, 450), (50, 50)]) == ["red", "blue", "red", "white"]
    assert (edited.count("#cc2314"), edited.count("# warm")) == (2, 1)
    assert edits.recolor(text, 0, (100, 200, 400, 400), "red")["text"] == text


def test_a_segment_that_is_erased_and_drawn_again_joins_its_line():
    erased = edits.erase(POSTER, 0, X, 100, 200, 400)["text"]
    assert [piece[2:4] for piece in stijl.parse(erased)[0].pieces if piece.axis == X] == [(0, 200), (400, 500)]
    drawn = edits.draw(erased, 0, X, 103, (0, 200, 400, 400))["text"]
    assert stijl.parse(drawn) == stijl.parse(POSTER)
    assert "# the spine" in drawn


def test_drawing_adds_a_line_or_completes_one_that_hangs():
    added = edits.draw(POSTER, 0, Y, 333.33, (0, 200, 100, 500))
    assert stijl.parse(added["text"])[0].pieces[-1][:5] == (Y, 333, 0, 100, 10)
    hanging = POSTER.replace("from a to right", "from a to 300")
    completed = edits.draw(hanging, 0, Y, 397, (100, 200, 400, 400))
    assert stijl.parse(completed["text"]) == stijl.parse(POSTER)


def test_an_erased_line_takes_its_grid_point_but_a_bare_one_stays():
    text = POSTER.replace("  red", "  x guide at 250\n  red")
    work = stijl.parse(edits.erase(text, 0, Y, 400, 100, 400)["text"])[0]
    assert sorted(work.info.names) == ["a", "guide", "p"]


def test_points_follow_the_one_that_is_moved_and_keep_their_formulas():
    assert edits.move(LADDER, 0, 0, 100, 120)["text"] == LADDER.replace("a at 100", "a at 120")
    assert edits.move(LADDER, 0, 0, 500, 520)["text"] == LADDER.replace("right - a", "right - a + 20")


def test_a_point_that_follows_does_not_stand_in_the_way():
    double = stijl.format_source(POSTER.replace("q at 400", "q at p + 20"))
    assert edits.move(double, 0, Y, 200, 350)["text"] == double.replace("p at 200", "p at 350")


def test_no_click_draws_a_line_that_overlaps_another(texts):
    rng, drawn = random.Random(4), 0
    for text in texts:
        cell, axis = rng.choice(parts(text, "cell"))["box"], rng.choice([X, Y])
        at = rng.choice(cell[axis::2]) + rng.uniform(-0.04, 0.04) * view(text)["canvas"][axis]
        with contextlib.suppress(stijl.StijlError):
            problems = edits.draw(text, 0, axis, np.clip(at, *cell[axis::2]), cell)["view"]["problems"]
            assert "overlapping-lines" not in [problem["code"] for problem in problems]
            drawn += 1
    assert 5 < drawn < len(texts)


def test_a_segment_takes_a_colour_of_its_own_and_gives_it_back():
    dashed = edits.recolor_line(POSTER, 0, X, 100, 200, 400, "red", whole=False)["text"]
    pieces = [(p.start, p.end, COLORS[p.color]) for p in stijl.parse(dashed)[0].pieces if p.axis == X]
    assert sorted(pieces) == [(0, 200, "black"), (200, 400, "red"), (400, 500, "black")]
    assert stijl.parse(edits.recolor_line(dashed, 0, X, 100, 200, 400, "black")["text"]) == stijl.parse(POSTER)


def test_a_comment_goes_when_the_doubt_that_it_points_at_ends():
    doubts = [Doubt(f"a cell may be {n}", 0.6, (n * 100, 0, n * 100 + 100, 200), part="color") for n in range(2)]
    doubts = [doubt._replace(key=f"doubt-{number}") for number, doubt in enumerate(doubts)]
    work = stijl.parse(POSTER)[0].with_info(comments=Comments(paints={0: "doubt: {}; {}".format(*doubts)}))
    text = edits.recolor(write(with_doubts(work, doubts).batch), 0, (100, 0, 400, 200), "gray")["text"]
    assert (text.count("may be 0"), text.count("may be 1")) == (2, 0)
    assert "doubt" not in readings.tidy(text.replace("  red ", "  blue "))["text"]


def test_a_doubt_that_is_only_a_comment_outlasts_an_edit():
    text = POSTER.replace("# warm", "# doubt: at (50, 100), a red cell may be gray (confidence 0.60)")
    assert edits.move(text, 0, X, 100, 150)["text"] == text.replace("at 100", "at 150")
