import numpy as np
import pytest

from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.ink import ink
from stijl.grammar.words import BLUE, FILL_AFTER, FILL_BEFORE, FILL_BOTH, HORIZONTAL, RED, VERTICAL, YELLOW

pytestmark = pytest.mark.usefixtures("both_ways")


def spelled(canvas, pieces, paints=()):
    """The boxes painted in order, a letter to a unit square. Bridges must change nothing."""
    pictures = []
    for bridged in (False, True):
        drawn = ink(Composition.build(canvas, pieces, paints).batch.geometry, 1, bridged)
        picture = np.full(canvas[::-1], "?")
        for (left, top, right, bottom), color in zip(drawn.boxes, drawn.colors, strict=True):
            assert 0 <= left < right <= canvas[0] and 0 <= top < bottom <= canvas[1]
            picture[round(top) : round(bottom), round(left) : round(right)] = ".grybk#"[color]
        pictures.append(["".join(row) for row in picture])
    assert pictures[0] == pictures[1]
    return pictures[0]


@pytest.mark.parametrize(("fill", "row"), [(FILL_BOTH, "rrrbbb"), (FILL_BEFORE, "rrrrbb"), (FILL_AFTER, "rrbbbb")])
def test_a_gap_shows_its_neighbours(fill, row):
    paints = [Paint(RED, 0, 0, 3, 3), Paint(BLUE, 3, 0, 6, 3)]
    assert spelled((6, 3), [Piece(VERTICAL, 3, 0, 3, 2, 1, 1, fill, fill)], paints) == [row, "rr##bb", row]
    turned = [Paint(RED, 0, 0, 3, 3), Paint(BLUE, 0, 3, 3, 6)]
    rows = spelled((3, 6), [Piece(HORIZONTAL, 3, 0, 3, 2, 1, 0, fill)], turned)
    assert "".join(letters[0] for letters in rows) == row


def test_a_gap_follows_a_change_of_colour_beside_it():
    paints = [Paint(RED, 0, 0, 3, 1), Paint(BLUE, 3, 0, 6, 3)]
    assert spelled((6, 3), [Piece(VERTICAL, 3, 0, 3, 2, 2, 0, FILL_BEFORE)], paints) == ["rrrrbb", "....bb", "..##bb"]


def test_lines_along_edges_lie_inside():
    pieces = [Piece(VERTICAL, 0, 0, 3, 2), Piece(HORIZONTAL, 3, 0, 5, 1)]
    assert spelled((5, 3), pieces) == ["##...", "##...", "#####"]


def test_two_lines_that_end_on_each_other_leave_no_notch():
    pieces = [Piece(VERTICAL, 3, 0, 3, 2), Piece(HORIZONTAL, 3, 0, 3, 4)]
    assert spelled((6, 6), pieces) == ["..##..", "####..", "####..", "####..", "####..", "......"]


def test_a_line_ends_square_on_a_seam():
    assert spelled((4, 3), [Piece(VERTICAL, 2, 0, 2, 2)], [Paint(YELLOW, 0, 2, 4, 3)]) == [".##.", ".##.", "yyyy"]


def test_what_is_off_the_canvas_or_without_size_is_left_out():
    pieces = [Piece(VERTICAL, 9, 0, 2, 2), Piece(HORIZONTAL, 0, -5, 2, 1), Piece(VERTICAL, 2, 2, 0, 2)]
    paints = [Paint(RED, 3, 1, 8, 8), Paint(BLUE, 2, 0, 1, 2)]
    assert spelled((4, 2), pieces, paints) == ["##..", "...r"]
