import numpy as np
import pytest

import stijl
from stijl.grammar.grid import grid_for, lay_out
from stijl.grammar.words import X

from support.judge import LATE_STUDY
from support.language import EXAMPLE, SKETCH


def test_fmt_checks_then_mends_and_passes_over_a_bad_file(cli, tmp_path):
    (tmp_path / "a.stijl").write_text(EXAMPLE.replace("  ", " "))
    (tmp_path / "bad.stijl").write_text("composition {")
    assert cli("fmt", "--check", "a.stijl").returncode == 1
    result = cli("fmt", "bad.stijl", "missing.stijl", "a.stijl")
    assert (result.returncode, result.stderr.count("error:")) == (2, 2)
    assert [(tmp_path / name).read_text() for name in ("a.stijl", "bad.stijl")] == [EXAMPLE, "composition {"]
    assert cli("fmt", "-", input=EXAMPLE).stdout == EXAMPLE


def test_vary_writes_a_sketch_and_spares_its_input(cli, tmp_path):
    (tmp_path / "a.stijl").write_text(EXAMPLE)
    assert cli("vary", "a.stijl", "--keep", "structure", "--within", "2%", "-o", "b.stijl").returncode == 0
    assert "vertical   b at 101..121 width 15" in stijl.load_sketch(tmp_path / "b.stijl").text
    assert cli("vary", "a.stijl", "--keep", "colours", "-o", "a.stijl").returncode == 2


def test_a_sketch_comes_from_text_or_a_file_but_not_from_compositions():
    assert stijl.load_sketch(SKETCH).info.title == "Red corner"
    assert len(stijl.load_sketch("sketch { require aspect > 1 }").rules) == 1
    with pytest.raises(stijl.StijlError, match="where a sketch is needed"):
        stijl.load_sketch(EXAMPLE)


@pytest.mark.parametrize(
    ("text", "keep", "within", "words"),
    [
        (EXAMPLE, "line", None, "did you mean 'lines'"),
        (EXAMPLE, "lines", "5%", "does not apply"),
        (EXAMPLE, "structure", "5", "such as 5%"),
        (EXAMPLE * 2, "lines", None, "--select card"),
        (EXAMPLE.replace("top to q  # the", "top to 300  # the"), "lines", None, "hanging-line"),
    ],
)
def test_vary_refuses(text, keep, within, words):
    with pytest.raises(stijl.StijlError, match=words):
        stijl.vary(stijl.parse(text), keep, within)


def test_ranges_that_overlap_keep_their_order():
    assert [rule.text for rule in stijl.vary(stijl.parse(EXAMPLE), "structure", 0.1).rules] == ["a < b"]


def as_composition(sketch):
    """The work that a sketch with nothing open pins down."""
    lines = [line for line in sketch.text.split("\n") if not line.startswith("  require")]
    return stijl.parse("\n".join(lines).replace("\nsketch", "\ncomposition"))[0]


def colors_at(work, xs, ys):
    lay_out(work.work, grid := grid_for(work.batch.geometry))
    columns, rows = (np.searchsorted(points, at, "right") - 1 for points, at in zip(work.points, (xs, ys), strict=True))
    return grid.colors[np.ix_(columns, rows)].tolist()


def test_variations_of_real_paintings_keep_what_they_say(data):
    for work in stijl.datasets.catalogue()[::4]:
        assert sorted(as_composition(stijl.vary(work, "lines")).pieces) == sorted(work.pieces)
        corners = [points[:-1] for points in work.points]
        assert colors_at(as_composition(stijl.vary(work, "colors")), *corners) == colors_at(work, *corners)
        ranges = [point.at for point in stijl.vary(work, "structure").points[4:] if point.axis == X]
        for (low, high, _), at in zip(ranges, work.points[X][1:-1], strict=True):
            assert low.units <= at <= high.units <= low.units + 0.1001 * work.canvas[X]


def test_kept_lines_are_coloured_by_the_style():
    work = stijl.parse(LATE_STUDY)[0]
    varied = stijl.generate(stijl.vary(work, "lines"), 200, seed=1)
    assert all(sorted(each.pieces) == sorted(work.pieces) and each.points == work.points for each in varied)
    assert len({tuple(sorted(each.paints)) for each in varied}) > 100
    assert stijl.describe(varied, "share(white)")["share(white)"].mean() > 0.6  # uniform colours would leave a sixth


def test_kept_colours_have_lines_along_their_sides():
    work = stijl.parse(LATE_STUDY)[0]
    varied = stijl.generate(stijl.vary(work, "colors"), 200, seed=1)
    corners = [points[:-1] for points in work.points]
    assert all(colors_at(each, *corners) == colors_at(work, *corners) for each in varied)
    assert not stijl.describe(varied, "count(seams)")["count(seams)"].any()
    assert len({tuple(sorted(each.pieces)) for each in varied}) > 100
