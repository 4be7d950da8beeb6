import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stijl.grammar.legality import is_legal
from stijl.grammar.words import BLUE, HORIZONTAL, RED, VERTICAL, WHITE

from support.ordered import measure, sampler_for, works

BOX = "canvas 600 x 600; x a at 200; x b at 400; y p at 150; y q at 350;"


def drawn(body, least=0.5, count=300):
    batch = works(sampler_for(body), count)
    assert len(batch) >= least * count
    assert is_legal(batch).all()
    return batch


def overlaps(paint, left, top, right, bottom):
    return max(paint.left, left) < min(paint.right, right) and max(paint.top, top) < min(paint.bottom, bottom)


def test_a_pinned_line_and_colour_are_kept_and_more_is_added():
    batch = drawn(
        "canvas 600 x 600; vertical a at 200 width 9; horizontal p at ?; red #cc2314 from left to a, top to p"
    )
    for work, p in zip(batch, batch.positions_of("p"), strict=True):
        assert (VERTICAL, 200, 0, 600, 9) in [piece[:5] for piece in work.pieces]
        assert (HORIZONTAL, p, 0, 600) in [piece[:4] for piece in work.pieces]
        assert (RED, 0, 0, 200, p, 0xCC2314) in work.paints
    assert np.mean(measure(batch, "count(lines)") > 2) > 0.9


@pytest.mark.parametrize(
    "pins",
    [
        "vertical at a from top to p",
        "vertical at a from p to q",
        "vertical at a from q to p",
        "vertical at a from top to p; horizontal at p from left to a",
        "red from a to b, p to q",
        "red from left to a, top to p; blue from a to b, p to q",
        "red from a to b, p to q; red from b to right, p to bottom",
        "red from left to a, top to bottom; red from a to b, top to bottom",
        "vertical at left; horizontal at bottom from a to b",
        "vertical at a from top gap 12 to bottom",
    ],
)
def test_pins_that_would_hang_are_completed(pins):
    drawn(BOX + pins)


def test_a_colour_between_two_lines_keeps_its_seams():
    batch = drawn(BOX + "vertical at a; vertical at b; blue from a to b, p to q")
    assert np.mean(measure(batch, "count(seams)") >= 2) > 0.95


def test_alternatives_all_come_up():
    batch = drawn(BOX + "red|blue|white from left to a, top to bottom")
    assert {work.paints[0].color for work in batch} == {RED, BLUE, WHITE}


@pytest.mark.parametrize("lines", ["", "horizontal at p; horizontal at q; vertical at a; vertical at b;"])
def test_nothing_enters_a_white_clear_rectangle(lines):
    for work in drawn(BOX + lines + "white clear from a to b, p to q"):
        assert not any(paint.color != WHITE and overlaps(paint, 200, 150, 400, 350) for paint in work.paints)
        for piece in work.pieces:
            (low, high), (start, end) = ((200, 400), (150, 350))[:: 1 - 2 * piece.axis]
            assert not (low < piece.at < high and max(start, piece.start) < min(end, piece.end))


def test_an_open_end_stops_at_the_edge_or_on_an_added_line():
    ends = [work.pieces[0].end for work in drawn("canvas 600 x 600; vertical at 200 from top to ?")]
    assert 0.1 < np.mean(np.array(ends) == 600) < 0.9


def test_open_segments_may_be_several_lines():
    batch = drawn(BOX + "horizontal at p; horizontal at q; vertical at a segments ?")
    pieces = [sum(piece[:2] == (VERTICAL, 200) for piece in work.pieces) for work in batch]
    assert {1, 2} <= set(pieces) and 0 not in pieces


def test_line_width_sets_every_added_line():
    assert {piece.width for work in drawn("canvas 900 x 700; line-width 40") for piece in work.pieces} == {40}


@pytest.mark.parametrize("side", [0.01, 1, 50_000])
def test_widths_scale_with_the_shorter_side(side):
    batch = drawn(f"canvas {3 * side} x {side}")
    assert 0.015 < np.median(batch.geometry.pieces["width"]) / side < 0.035


def test_pins_that_contradict_each_other_give_no_work():
    assert not len(works(sampler_for(BOX + "red from left to b, top to q; blue from a to right, p to bottom"), 100))


xs, ys = st.sampled_from(["left", "a", "b", "c", "right"]), st.sampled_from(["top", "p", "q", "r", "bottom"])
x_pairs, y_pairs = (st.lists(names, min_size=2, max_size=2, unique=True) for names in (xs, ys))
pins = st.one_of(
    st.builds("vertical at {0} from {1[0]} to {1[1]}".format, xs, y_pairs),
    st.builds("horizontal at {0} from {1[0]} to {1[1]}".format, ys, x_pairs),
    st.builds("horizontal at {} segments ?".format, ys),
    st.builds(
        "{0} from {1[0]} to {1[1]}, {2[0]} to {2[1]}".format,
        st.sampled_from(["red", "red|gray", "white", "any", "clear"]),
        x_pairs,
        y_pairs,
    ),
)


@settings(max_examples=150)
@given(st.lists(pins, min_size=1, max_size=4))
def test_whatever_is_pinned_every_work_is_legal(some):
    points = "x a at ?; x b at ?; x c at ?; y p at ?; y q at ?; y r at ?;"
    assert is_legal(works(sampler_for(points + ";".join(some)), 60)).all()
