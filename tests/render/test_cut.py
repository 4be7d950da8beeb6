import re
from functools import reduce
from xml.etree import ElementTree

import pytest
import shapely

import stijl
from stijl.grammar.batch import Composition, Piece
from stijl.grammar.errors import LimitError

from support.pictures import assert_alike, pixels, poster, rasterised


def layers(work, **settings):
    """The shapes in each layer, as a cutter would take them from the file."""

    def shape(path):
        assert re.fullmatch(r"(M[^MZ]+Z)+", path)
        rings = [[corner.split() for corner in ring.split("L")] for ring in re.findall(r"M(.*?)Z", path)]
        return reduce(shapely.symmetric_difference, (shapely.Polygon([map(float, c) for c in r]) for r in rings))

    root = ElementTree.fromstring(stijl.draw(work, "svg", cut=True, **settings))
    return {layer.get("id"): [shape(path.get("d")) for path in layer] for layer in root.findall("{*}g")}


def assert_covered_once(work, bleed=0):
    shapes = [shape for layer in layers(work, bleed=bleed).values() for shape in layer]
    canvas = shapely.box(-bleed, -bleed, work.canvas[0] + bleed, work.canvas[1] + bleed)
    assert all(shape.is_valid for shape in shapes), work.id
    assert sum(shape.area for shape in shapes) == pytest.approx(canvas.area, rel=1e-9), work.id
    assert shapely.union_all(shapes).symmetric_difference(canvas).area < 1e-9 * canvas.area, work.id


def test_a_layer_for_each_colour_and_the_lines_in_one_shape():
    found = layers(poster())
    counts = {"white": 4, "gray": 1, "red": 1, "yellow": 1, "blue": 2, "black": 1, "lines": 1}
    assert {name: len(shapes) for name, shapes in found.items()} == counts
    assert found["lines"][0].geom_type == "Polygon"
    assert found["red"][0].area == 114 * 192 + 12 * 20 and len(found["red"][0].exterior.coords) == 7


@pytest.mark.parametrize("bleed", [0, 3])
def test_shapes_cover_the_canvas_once(bleed):
    assert_covered_once(poster(), bleed)


def test_shapes_cover_every_real_painting_once(data):
    for work in stijl.Batch.join([stijl.datasets.catalogue(), stijl.datasets.paper(), stijl.datasets.fp26()]):
        assert_covered_once(work)


def test_shapes_look_like_the_picture(tmp_path, program):
    program("rsvg-convert")
    theirs = rasterised(stijl.draw(poster(), "svg", cut=True), "svg", 420, 594)
    assert_alike(theirs, pixels(stijl.draw(poster(), size=594)), tmp_path, slack=1)


def test_too_fine_a_mesh_is_refused():
    mesh = Composition.build((2000, 2000), [Piece(axis, at, 0, 2000, 2) for axis in (0, 1) for at in range(5, 2000, 5)])
    with pytest.raises(LimitError, match="limit for cutting is 100,000"):
        stijl.draw(mesh, "svg", cut=True)
