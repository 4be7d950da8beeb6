import cv2
import numpy as np
import pytest

import stijl
from stijl.grammar.errors import OutOfScopeError
from stijl.grammar.words import BLACK, BLUE, RED, WHITE, YELLOW

from support.photographs import comes_back, encoded, hangs_at
from support.woven import (
    DASHED,
    FOUR_LINES,
    LOZENGE,
    WOVEN,
    crossings_on_top,
    has_same_colors,
    lines_of,
    named_colors,
    staged,
)

WORKS = [LOZENGE, FOUR_LINES, WOVEN, DASHED]


@pytest.mark.parametrize("work", WORKS, ids=lambda work: work.id)
def test_a_rendering_comes_back(work):
    assert comes_back(work)


@pytest.mark.parametrize("backdrop", ["white wall", "green cloth"])
@pytest.mark.parametrize("work", WORKS, ids=lambda work: work.id)
def test_a_photograph_is_read(work, backdrop):
    found = stijl.extract(staged(work, 1, backdrop))
    assert found.verdict == "legal"
    assert has_same_colors(work, found.composition)
    assert len(found.composition.insets) == len(work.insets)


def test_weaving_is_read():
    found = stijl.extract(staged(WOVEN, 2, "gray wall")).composition
    assert crossings_on_top(found) == crossings_on_top(WOVEN)


@pytest.mark.parametrize("work", [LOZENGE, FOUR_LINES], ids=lambda work: work.id)
def test_a_lozenge_that_lies_as_a_square_is_set_on_its_tip(work):
    picture = staged(work, 3, "green cloth", turn=45)
    assert sum(has_same_colors(work, stijl.extract(picture, turn=turn).composition) for turn in (0, 270)) == 1


def test_a_lozenge_is_read_from_its_tips_or_from_the_corners_that_were_found():
    picture = staged(LOZENGE, 4, "gray wall", skew=0)
    corners = np.array(stijl.extract(picture).corners)
    for given in (corners, (corners + np.roll(corners, -1, axis=0)) / 2):
        assert has_same_colors(LOZENGE, stijl.extract(picture, corners=given.tolist()).composition)


def test_a_rectangle_that_is_turned_is_no_lozenge():
    upright = LOZENGE.with_parts(lozenge=False)
    assert not stijl.extract(staged(upright, 5, "gray wall", turn=20, skew=0)).composition.lozenge


@pytest.mark.parametrize("work", [LOZENGE, WOVEN], ids=lambda work: work.id)
def test_a_line_that_hangs_still_hangs(work):
    first, second, *others = work.pieces
    loose = work.with_parts(pieces=[first, second._replace(start=0.37 * work.canvas[1]), *others])
    assert hangs_at(stijl.extract(staged(loose, 6, "gray wall")).composition, (second.at / work.canvas[0], 0.37))


def test_green_lines_are_outside_the_grammar():
    green = stijl.draw(WOVEN, "png", palette="yellow=#30a030")
    with pytest.raises(OutOfScopeError):
        stijl.extract(green)


def test_diagonal_planes_are_no_lozenge():
    pixels = np.full((600, 600, 3), 238, np.uint8)
    cv2.fillPoly(pixels, [np.int32([(0, 0), (300, 0), (0, 300)])], (200, 30, 30))
    cv2.fillPoly(pixels, [np.int32([(600, 150), (600, 600), (150, 600)])], (20, 20, 20))
    with pytest.raises(OutOfScopeError):
        stijl.extract(encoded(pixels, "JPEG"))


@pytest.mark.parametrize(
    ("file", "verticals", "horizontals", "line_color", "colors"),
    [
        ("more-photos/lozenge-1921", 3, 4, BLACK, [RED, YELLOW, BLUE, BLACK]),
        ("more-photos/lozenge-1933", 2, 2, YELLOW, []),
        ("more-photos/lozenge-1938", 4, 4, BLACK, [RED]),
        ("photos/other-17", 2, 1, BLACK, [YELLOW, BLUE]),
        ("photos/other-19", 3, 5, BLACK, [RED, YELLOW, BLUE, BLACK]),
    ],
)
def test_real_lozenges(data, file, verticals, horizontals, line_color, colors):
    found = stijl.extract(data / f"{file}.jpg")
    work = found.composition
    assert (found.verdict, work.lozenge) == ("legal", True)
    assert [line[:2] for line in lines_of(work)] == [(0, line_color)] * verticals + [(1, line_color)] * horizontals
    assert sorted(paint.color for paint in work.paints if paint.color != WHITE) == colors


def test_three_photographs_of_new_york_city_agree(data):
    files = "photos/other-7", "more-photos/new-york-city-a", "more-photos/new-york-city-b"
    first, *others = (stijl.extract(data / f"{file}.jpg").composition for file in files)
    initials = {RED: "r", YELLOW: "y", BLUE: "b"}
    for work in (first, *others):
        assert stijl.check(work)
        assert "".join(initials[line[1]] for line in lines_of(work)) == "ybyryyyyyry" + "rybybyyryyby"
        assert len(crossings_on_top(work).items() & crossings_on_top(first).items()) >= 0.9 * len(
            crossings_on_top(first)
        )


def test_two_photographs_of_broadway_agree(data):
    one, other = (stijl.extract(data / f"more-photos/broadway-{letter}.jpg").composition for letter in "ab")
    assert np.mean(named_colors(one) == named_colors(other)) > 0.9


@pytest.mark.parametrize(("file", "reason"), [("other-15", "close grid"), ("other-21", "neither straight lines")])
def test_lozenges_outside_the_grammar_have_their_true_reason(data, file, reason):
    with pytest.raises(OutOfScopeError, match=reason):
        stijl.extract(data / f"photos/{file}.jpg")
