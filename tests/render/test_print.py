"""SVG and PDF, as other programs read them."""

import re
from xml.etree import ElementTree

import pytest

import stijl
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import LimitError
from stijl.grammar.words import BLUE, HORIZONTAL, VERTICAL

from support.pictures import assert_alike, pixels, poster, rasterised, run


@pytest.fixture(params=["svg", "pdf"])
def format(request, program):
    program({"svg": "rsvg-convert", "pdf": "pdftoppm"}[request.param])
    return request.param


@pytest.fixture
def poppler(program):
    for name in ("pdfinfo", "pdffonts", "pdftops"):
        program(name)


def millimetres(pdf, box):
    (points,) = re.findall(rf"{box}:(.*)", run("pdfinfo", "-box", "-", given=pdf).decode())
    return pytest.approx([float(number) * 25.4 / 72 for number in points.split()], abs=0.01)


def test_a_poster_has_its_true_size_and_trim_box(poppler):
    pdf = stijl.draw(poster(), "pdf", bleed="3mm")
    assert millimetres(pdf, "MediaBox") == [0, 0, 426, 600]
    assert millimetres(pdf, "BleedBox") == [0, 0, 426, 600]
    assert millimetres(pdf, "TrimBox") == [3, 3, 423, 597]
    assert b"Helvetica" not in run("pdffonts", "-", given=pdf)


@pytest.mark.parametrize(
    ("unit", "settings", "size"),
    [
        ("mm", {"bleed": "3mm"}, ("426mm", "600mm")),
        ("cm", {"bleed": 5}, ("421cm", "595cm")),
        ("in", {}, ("420in", "594in")),
        ("mm", {"size": 297}, ("210", "297")),
        ("", {}, ("724.04", "1024")),
        ("", {"cut": True}, ("420mm", "594mm")),
    ],
)
def test_the_size_of_an_svg(unit, settings, size):
    root = ElementTree.fromstring(stijl.draw(poster(unit=unit), "svg", **settings))
    assert (root.get("width"), root.get("height")) == size


def assert_matches_png(works, format, folder, share=0.0, **settings):
    png = pixels(stijl.draw(works, "png", **settings))
    if format == "pdf" and isinstance(works, stijl.Composition) and not settings.get("annotate"):
        settings.pop("size", None)  # a page is at true size
    theirs = rasterised(stijl.draw(works, format, **settings), format, *png.shape[1::-1])
    assert_alike(theirs, png, folder, slack=1, share=share)


@pytest.mark.parametrize(
    "settings", [{"size": 594}, {"size": 600, "bleed": "3mm"}, {"size": 297, "palette": "primary"}]
)
def test_other_programs_draw_our_png(format, settings, tmp_path):
    assert_matches_png(poster(), format, tmp_path, **settings)


def test_other_programs_draw_our_png_of_real_paintings(format, data, tmp_path):
    for work in stijl.datasets.catalogue()[::8]:
        assert_matches_png(work, format, tmp_path, share=0.0002, size=400)


@pytest.mark.parametrize("settings", [{"sheet": True}, {"annotate": True}])
def test_other_programs_draw_our_pages(format, settings, tmp_path):
    assert_matches_png(poster(title="Rood, 赤"), format, tmp_path, share=0.005, size=700, **settings)


def test_no_hairline_shows_where_fills_meet(format):
    paints = [Paint(BLUE, x, y, x + 50, y + 50) for x in (0, 50) for y in (0, 50)]
    pieces = [Piece(VERTICAL, 50, 0, 50, 4, 30), Piece(HORIZONTAL, 20, 0, 50, 6), Piece(HORIZONTAL, 20, 50, 100, 6)]
    content = stijl.draw(Composition.build((100, 100), pieces, paints), format, palette="primary")
    assert rasterised(content, format, 133, 133)[1:-1, 1:-1, 0].max() <= 24


def test_several_works_are_pages_unless_a_sheet_is_asked_for(poppler):
    works = [poster(), Composition.build((100, 200))]
    facts = run("pdfinfo", "-l", 9, "-", given=stijl.draw(works, "pdf")).decode()
    assert re.findall(r"size: +(\d+)", facts)[:2] == ["1190", "283"] and re.search(r"Pages: +2\n", facts)
    assert re.search(rb"Pages: +1\n", run("pdfinfo", "-", given=stijl.draw(works, "pdf", sheet=True)))


def test_cmyk_stays_cmyk(poppler):
    pdf = stijl.draw(poster(), "pdf", palette="red=cmyk(0,100,80,5), lines=#000 cmyk(60,40,40,100)")
    postscript = run("pdftops", "-", "-", given=pdf).decode()
    assert "[0 1 0.8 0.05] sc" in postscript and "[0.6 0.4 0.4 1] sc" in postscript


def test_the_limits_of_a_pdf():
    with pytest.raises(LimitError, match="limit is 5,080 mm"):
        stijl.draw(poster(unit="in"), "pdf")
    with pytest.raises(LimitError, match="limit is 10,000 pages"):
        stijl.draw(poster().batch[[0] * 10_001], "pdf")
