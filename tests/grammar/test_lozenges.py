import numpy as np
import pytest
from scipy import ndimage

import stijl
from stijl.grammar.batch import Batch, Paint, Piece
from stijl.grammar.structure import structure
from stijl.grammar.violations import violations
from stijl.grammar.words import YELLOW

from support.layered import painted, random_works, samples


def work(*statements, shape="lozenge"):
    return stijl.parse("\n".join(["composition {", f"canvas 100 x 100 {shape}", *statements, "}"]))


def codes(batch):
    return sorted({violation.code for violation in violations(batch)})


CROSS = "vertical a at 30", "horizontal p at 60"


@pytest.mark.parametrize(
    ("hidden", "shown", "code"),
    [
        ("vertical at 80 from 10 to bottom", "vertical at 80 from 40 to bottom", "hanging-line"),
        ("vertical at 80 from top gap 34 to bottom", "vertical at 80 from top gap 37 to bottom", "hanging-line"),
        ("vertical at 80 from 10 gap 22 to bottom", "vertical at 80 from 32 gap 2 to bottom", "hanging-line"),
        ("red from left to 10, top to 10", "red from 40 to 50, 40 to 50", "not-rectangular"),
        ("vertical at 31 from top to 10", "vertical at 31 from top to p", "overlapping-lines"),
        (
            "red from left to a, top to p\nblue from left to 10, top to 10",
            "red from left to a, top to p\nblue from left to a, 40 to p",
            "color-conflict",
        ),
    ],
)
def test_only_a_fault_that_shows_counts(hidden, shown, code, both_ways):
    assert codes(work(*CROSS, hidden)) == []
    assert code in codes(work(*CROSS, hidden, shape=""))
    assert code in codes(work(*CROSS, shown))


def test_a_hidden_vertical_is_none():
    assert codes(work("horizontal at 50", "vertical at 10 from top to 20")) == ["no-vertical"]


def test_lines_of_two_colours_may_touch_but_not_overlap():
    assert codes(work("vertical at 30 width 4 red", "vertical at 34 width 4 blue")) == []
    assert codes(work("vertical at 30 width 4 red", "vertical at 34 width 4 red")) == ["overlapping-lines"]
    assert codes(work("vertical at 30 width 4 red", "vertical at 33 width 4 blue")) == ["overlapping-lines"]


def test_an_inset_need_only_lie_on_the_canvas():
    assert codes(work(*CROSS, "red inset from 25 to 45, 41 to 70", "blue inset from 28 to 50, 50 to 55")) == []
    (found,) = violations(work(*CROSS, "red inset from 25 to 45, 41 to 170", "red from left to a, top to p"))
    assert (found.message, found.source.line) == ("the red inset reaches off the canvas", 5)


def test_cells_are_the_regions_that_show(both_ways):
    works = random_works(60)[::6]  # those with black lines
    thin = Batch.join(w.with_parts(pieces=[p._replace(width=0.5) for p in w.pieces]) for w in works)
    regions = [ndimage.label(painted(each, 4)[1] == "cell")[1] for each in thin]
    assert np.diff(structure(thin).cell_offsets).tolist() == regions
    rectangles = Batch.join(each.with_parts(lozenge=False) for each in thin)
    assert len(structure(rectangles).cells) > sum(regions)


def test_what_is_hidden_changes_no_stroke_cell_or_area():
    def found(works):
        parts, sides = structure(works), ["x0", "y0", "x1", "y1", "color", "order", "area"]
        strokes = parts.strokes[["axis", "position", "low", "high", "width", "order", "seam"]]
        return strokes.tolist(), parts.cells[sides].tolist(), parts.areas[sides].tolist()

    for each in random_works(24)[::2]:
        pieces = [*each.pieces, Piece(0, 5, 0, 33, 2), Piece(1, 7, 3, 29, 1), Piece(1, 113, 101, 120, 1)]
        cluttered = each.with_parts(pieces=pieces, paints=[*each.paints, Paint(YELLOW, 99, 2, 119, 30)])
        assert not violations(cluttered.batch)
        assert found(cluttered.batch) == found(each.batch)


def test_a_line_that_ends_where_it_is_hidden_ends_on_the_edge():
    parts = structure(samples()[:1])
    assert parts.strokes[["position", "order", "start_gap"]].tolist() == [
        (150, 1, 0),
        (420, 2, 140),
        (100, 1, 0),
        (400, 1, 0),
    ]
    assert parts.cells["order"].tolist() == [1, 1, 2, 2, 1, 1]


def test_cells_of_one_colour_are_one_area_though_a_corner_of_it_is_hidden():
    lines = "vertical a at 20", "vertical b at 60", "horizontal p at 20", "horizontal q at 60"
    reds = "red from a to b, top to q", "red from left to a, p to q"
    assert stijl.describe(work(*lines, *reds), ["count(red)", "count(cells)"], only=True)["count(red)"] == [1]
