"""Every kind of picture of lozenges, coloured lines and insets, against a plain painter."""

import io
import re
import subprocess

import numpy as np
import pytest
import shapely
from PIL import Image
from scipy import ndimage

import stijl
from stijl.grammar.batch import Paint
from stijl.grammar.formats.shades import PALETTE_NAMES
from stijl.render.arrays import PADDING_CLASS
from stijl.render.palettes import PAINTERLY

from support.layered import OUTSIDE, SIDE, painted, random_works, samples

WORKS = random_works(12, seed=5)
RGBA = np.array([*((*shade.to_bytes(3), 255) for shade in PAINTERLY), (128, 128, 128, 0)])


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA")).astype(int)


def test_masks_are_exact(both_ways):
    arrays = stijl.to_arrays(WORKS, SIDE, masks=True, jobs=1)
    for work, colors, orders in zip(WORKS, arrays.colors, arrays.orders, strict=True):
        inks, layers = painted(work)
        assert (colors == np.where(inks == OUTSIDE, PADDING_CLASS, inks)).all()
        assert ((orders > 0) == (layers == "line")).all()


def test_a_png_is_exact_and_transparent_outside():
    for work in WORKS:
        assert (pixels(stijl.draw(work, size=SIDE, palette="painterly")) == RGBA[painted(work)[0]]).all()


@pytest.mark.parametrize("shades", [15, 253, 254, 255, 300])
def test_a_lozenge_of_many_shades_is_transparent_outside(shades):
    insets = [Paint(2, 45 + n % 30, 50 + n // 30, 46 + n % 30, 51 + n // 30, n) for n in range(shades)]
    work = WORKS[0].with_parts(paints=[], insets=insets)
    drawn = pixels(stijl.draw(work, size=SIDE))
    assert ((drawn[..., 3] == 0) == (painted(work)[0] == OUTSIDE)).all()
    assert (drawn[50:60, 45:75, 1:3] @ (256, 1)).ravel()[:shades].tolist() == list(range(shades))


def test_svg_and_pdf_show_the_same(program):
    commands = {
        "svg": [program("rsvg-convert"), "-w", "480"],
        "pdf": [program("pdftoppm"), "-png", "-scale-to-x", "480", "-scale-to-y", "480", "-W", "480", "-H", "480"],
    }
    for work in WORKS[1:5]:
        inks = painted(work, 4)[0]
        is_inland = ndimage.maximum_filter(inks, 5) == ndimage.minimum_filter(inks, 5)
        for format, command in commands.items():
            file = stijl.draw(work.with_info(unit="mm"), format, palette="painterly")
            drawn = pixels(subprocess.run(command, input=file, capture_output=True, check=True).stdout)
            differs = np.abs(drawn - RGBA[inks]).max(axis=2) > 2
            assert differs[is_inland & (inks != OUTSIDE)].sum() < 5  # a hairline across a line would be 12
            outside = drawn[is_inland & (inks == OUTSIDE)]
            assert (outside[:, 3] == 0).all() if format == "svg" else (outside == 255).all()


def cut_layers(work, **settings):
    svg = stijl.draw(work, "svg", cut=True, **settings).decode()
    for name, body in re.findall(r'<g id="(\w+)"[^>]*>(.*?)</g>', svg, re.DOTALL):
        rings = [
            shapely.Polygon(np.array(re.findall(r"[-\d.e]+", ring), float).reshape(-1, 2))
            for ring in re.findall(r"M([^Z]*)Z", body)
        ]
        yield PALETTE_NAMES.index(name), shapely.make_valid(shapely.MultiPolygon(rings))


def test_cut_shapes_cover_what_shows_once():
    for work in WORKS[:6]:
        inks, layers = painted(work, 4)[0], dict(cut_layers(work.with_info(unit="mm")))
        assert sum(layer.area for layer in layers.values()) == pytest.approx(SIDE**2 / (1 + work.lozenge))
        for ink, layer in layers.items():
            assert layer.area == pytest.approx((inks == ink).sum() / 16, abs=0.004 * SIDE**2)


def test_a_bleed_runs_past_the_slanting_edges():
    diamond = samples()[0]
    cut = shapely.union_all([layer for _, layer in cut_layers(diamond, bleed=10)])
    assert cut.boundary.distance(shapely.Point(150, 150)) == pytest.approx(10)
    opaque = pixels(stijl.draw(diamond, bleed=10, size=620))[..., 3] > 0
    assert opaque.sum() == pytest.approx(cut.area, rel=0.005)


def test_a_sheet_shows_the_wall_around_a_lozenge():
    lozenge, rectangle = (
        pixels(stijl.draw(samples()[0].with_parts(lozenge=flag), sheet=True)) for flag in (True, False)
    )
    walls = [(sheet == sheet[0, 0]).all(axis=2).sum() for sheet in (lozenge, rectangle)]
    assert walls[0] - walls[1] == pytest.approx(400**2 / 2, rel=0.03)
