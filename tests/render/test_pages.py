"""Contact sheets and annotated pictures."""

import itertools
from xml.etree import ElementTree

import numpy as np
import pytest

import stijl
from stijl.grammar.batch import Batch, Composition, Piece
from stijl.grammar.errors import StijlError
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.words import HORIZONTAL, VERTICAL, X
from stijl.render.drawing import Drawing
from stijl.render.fonts import text_width
from stijl.render.page import Label
from stijl.render.sheet import sheet

from support.pictures import assert_alike, pixels, poster

HANGING = Composition.build(
    (500, 200),
    [Piece(VERTICAL, 100, 0, 200, 8), Piece(HORIZONTAL, 80, 100, 333, 8)],
    info=Info(id="wide", title="A long title " * 30, names={"mast": GridPoint(X, 100)}),
)


def texts(works, **settings):
    return [text.text for text in ElementTree.fromstring(stijl.draw(works, "svg", **settings)).findall(".//{*}text")]


@pytest.mark.parametrize("count", [2, 5, 12, 37])
def test_works_and_captions_fit_the_sheet_and_keep_apart(count):
    page = sheet(Batch.join([poster(), HANGING])[np.arange(count) % 2], Drawing())
    labels = [mark for mark in page.marks if isinstance(mark, Label)]
    boxes = np.hstack([page.corners, page.corners + page.sizes]).tolist()
    boxes += [[x, y - size, x + text_width(text, size), y] for text, x, y, size, *_ in labels]
    assert len(labels) >= count and np.min(boxes) > 0 and (np.max(boxes, axis=0)[2:] < page.size).all()
    for one, other in itertools.combinations(boxes, 2):
        assert any(min(one[axis + 2], other[axis + 2]) <= max(one[axis], other[axis]) for axis in (0, 1))


def test_a_work_on_a_sheet_is_its_own_picture(tmp_path):
    works = Batch.join([HANGING, poster()])
    page = sheet(works, Drawing())
    (left, top), (width, height) = page.corners[1].astype(int), page.sizes[1].astype(int)
    cut_out = pixels(stijl.draw(works))[top : top + height, left : left + width]
    assert_alike(cut_out, pixels(stijl.draw(poster(), size=height)), tmp_path)


def test_a_derived_work_s_caption_gives_its_change_in_place_of_its_id():
    works = poster().with_info(id="b1", title="Study", change="turn 90").batch[[0, 0]]
    assert any(text.startswith("turn 90") for text in texts(works))
    assert not any("b1" in text for text in texts(works))


def test_captions_and_columns():
    works = [poster(title="Rood", year=1935, finished=1942), poster(id="second")]
    assert texts(works) == ["Rood", "poster · 1935–1942", "second"]
    assert texts([poster(id="long-" * 20 + "17")] * 2)[0].endswith("long-17")
    assert texts(works, captions=False) == []
    height, width, _ = pixels(stijl.draw(works, columns=1, size=500)).shape
    assert width < height == 500


def test_endless_works_are_refused_for_one_sheet():
    with pytest.raises(stijl.StijlError, match="the limit is 1,000 works"):
        texts(itertools.repeat(poster().batch[[0] * 300]), captions=False)


def test_no_works():
    with pytest.raises(StijlError, match="no works"):
        stijl.draw([])


def test_annotation_shows_names_orders_and_violations():
    shown = texts(HANGING, annotate=True)
    assert {"mast", "333", "80", "1", "2", "A"} <= set(shown)
    assert any(text.startswith("A. hanging-line: ") for text in shown)
    assert "Legal: no violations." in texts(poster(), annotate=True)
    assert texts([HANGING, poster()], annotate=True).count("hanging-line") == 1
