import io
import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import stijl
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.info import Info
from stijl.grammar.words import HORIZONTAL, RED, VERTICAL
from stijl.render.drawing import Drawing
from stijl.render.pictures import draw_each

from support.pictures import assert_alike, pixels, poster, shades, spelled

CORNER = Composition.build((60, 40), [Piece(VERTICAL, 30, 0, 40, 20, 10)], [Paint(RED, 0, 0, 30, 40)], Info(unit="mm"))


def test_pixel_for_pixel(both_ways):
    assert spelled(pixels(stijl.draw(CORNER, size=6, palette="primary"))) == ["rrr...", *["rr##.."] * 3]


def test_a_bleed_carries_colours_and_lines_on_and_keeps_gaps():
    picture = pixels(stijl.draw(CORNER, size=8, bleed="1cm", palette="primary"))
    assert spelled(picture) == [*["rrrr...."] * 2, *["rrr##..."] * 4]


@given(st.integers(40, 700), st.floats(0.01, 30), st.floats(0, 50))
def test_equal_lines_are_equal_and_never_vanish(size, width, shift):
    pieces = [
        Piece(axis, at + shift, 0, side, width) for axis, side in enumerate((777, 1000)) for at in (99, 333.3, 600)
    ]
    black = shades(pixels(stijl.draw(Composition.build((1000, 777), pieces), size=size, palette="primary"))) == 0
    runs = [len(list(run)) for edge in (black[0], black[:, 0]) for is_line, run in itertools.groupby(edge) if is_line]
    assert len(runs) == 6 and len(set(runs)) == 1
    assert abs(runs[0] - max(width * size / 1000, 1)) <= 0.51


@pytest.mark.parametrize("count", [15, 16, 255, 256, 300])
def test_any_number_of_shades_survives(count):
    paints = [Paint(RED, x, 0, x + 1, 1, 0x100000 + 7 * x) for x in range(count)]
    works = Batch.join([Composition.build((count + 1, 2), paints=paints), CORNER])
    many, few = draw_each(works, "png", Drawing(size=count + 1))
    assert shades(pixels(many))[0, :-1].tolist() == [paint.shade for paint in paints]
    assert np.array_equal(pixels(few), pixels(stijl.draw(CORNER, size=count + 1)))


def test_a_file_is_the_same_whatever_batch_its_work_is_in():
    works = Batch.join([poster(), CORNER, poster(palette={"red": 0x123456})])
    assert list(draw_each(works, "png", Drawing(size=99))) == [stijl.draw(work, size=99) for work in works]


def test_dpi_gives_true_size():
    image = Image.open(io.BytesIO(stijl.draw(poster(), dpi=300, bleed="3mm")))
    assert image.size == (round(426 / 25.4 * 300), round(600 / 25.4 * 300))
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    image.load()
    assert pixels(stijl.draw(CORNER.with_info(unit="in"), dpi=10)).shape == (400, 600, 3)


def test_provenance_is_in_the_text_chunks():
    run = Batch.sharing(poster().batch.geometry, Info(id="run", title="赤 & <b>", meta={"seed": "7"}), np.array([41]))
    text = Image.open(io.BytesIO(stijl.draw(run, size=20))).text
    assert text["Title"] == "赤 & <b>"
    assert json.loads(text["Stijl"]) == {"seed": "7", "index": "41", "id": "run-41", "title": "赤 & <b>"}
    assert json.loads(Image.open(io.BytesIO(stijl.draw([run, run]))).text["Stijl"])["seed"] == "7"


@pytest.mark.parametrize("settings", [{}, {"annotate": True}, {"sheet": True}, {"sheet": True, "annotate": True}])
@pytest.mark.parametrize("canvas", [(1e6, 1e-3), (1e-3, 1e6), (1e-4, 1e-4)])
@pytest.mark.parametrize("size", [1, 50])
def test_extreme_canvases_draw(canvas, size, settings):
    work = Composition.build(canvas, [Piece(HORIZONTAL, canvas[1] / 3, 0, 2 * canvas[0], 1e9)])
    assert max(pixels(stijl.draw(work, size=size, **settings)).shape[:2]) == size


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"size": 10**9}, LimitError, "limit is 20,000"),
        ({"dpi": 9000}, LimitError, "limit is 20,000"),
        ({"size": 15_000, "sheet": True}, LimitError, "limit is 12,000"),
        ({"size": 0}, StijlError, "above 0"),
        ({"dpi": float("nan")}, LimitError, "between 1 and 10,000"),
        ({"bleed": "3 furlongs"}, StijlError, "no length"),
        ({"bleed": "-3mm"}, LimitError, "between 0 and 100 mm"),
        ({"cut": True}, StijlError, "SVG only"),
        ({"bleed": 3, "sheet": True}, StijlError, "cannot have a bleed"),
        ({"format": "pgn"}, StijlError, "did you mean 'png'"),
    ],
)
def test_bad_settings_are_refused(settings, error, words):
    with pytest.raises(error, match=words):
        stijl.draw(poster(), **settings)


@pytest.mark.parametrize("draw", [stijl.draw, stijl.to_arrays])
def test_a_canvas_with_no_size_is_refused(draw):
    with pytest.raises(StijlError, match="no size"):
        draw([poster(), Composition.build((0, 10))])


def test_a_failed_comparison_leaves_pictures(tmp_path):
    expected = pixels(stijl.draw(poster(), size=200))
    with pytest.raises(pytest.fail.Exception):
        assert_alike(np.roll(expected, 2, axis=1), expected, tmp_path, slack=1)
    assert {path.name for path in tmp_path.iterdir()} == {"actual.png", "expected.png", "difference.png"}


@pytest.mark.parametrize(("side", "at", "words"), [(5e-324, 1, "no size"), (10, 1e308, "past the limit")])
def test_lengths_that_would_overflow_are_refused(side, at, words):
    with pytest.raises(StijlError, match=words):
        stijl.draw(Composition.build((side, 10), [Piece(0, at, 0, 10, 1)]))
