import subprocess
import sys

import pytest

import stijl

from support.pictures import pixels, poster, shades

WORKS = """
composition "One" {
  id one
  canvas 300 x 200
  palette white #fafaf0
  vertical a at 100 width 10
  red #ff5a1f from left to a, top to bottom
}
composition "Two" {
  id two
  canvas 200 x 200
  vertical at 50
}
"""


@pytest.fixture(autouse=True)
def works_file(tmp_path):
    (tmp_path / "works.stijl").write_text(WORKS)


def test_a_file_each_shows_the_shades_that_were_written(cli, tmp_path):
    assert cli("render", "works.stijl", "--size", 60, "-o", "{id}.png").returncode == 0
    picture = shades(pixels((tmp_path / "one.png").read_bytes()))
    assert picture.shape == (40, 60) and (picture[0, 0], picture[0, -1]) == (0xFF5A1F, 0xFAFAF0)
    assert (tmp_path / "two.png").exists()


def test_a_sheet_goes_to_standard_output_and_loads_again(cli, tmp_path):
    (tmp_path / "sheet.svg").write_text(cli("render", "works.stijl").stdout, encoding="utf-8")
    assert stijl.load(tmp_path / "sheet.svg") == stijl.load(tmp_path / "works.stijl")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(("--size", 10**7, "-o", "a.png"), "the limit is 20,000"), (("--cut", "-o", "a.svg"), "cannot be cut")],
)
def test_a_refusal_leaves_nothing(cli, tmp_path, arguments, words):
    result = cli("render", "works.stijl", *arguments)
    assert result.returncode == 2 and words in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["works.stijl"]


def test_small_jobs_load_nothing_heavy(tmp_path):
    script = """if True:
        import sys, stijl
        works = stijl.load("works.stijl")
        assert "stijl.render.svg" not in sys.modules
        assert works._repr_svg_().startswith("<svg") and "<title>Two" in works[1]._repr_svg_()
        for format in ("png", "svg", "pdf"):
            stijl.draw(works, format), stijl.draw(works[0], format, annotate=True)
        assert not {"numba", "matplotlib", "shapely", "scipy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_a_notebook_shows_the_first_of_many():
    assert "The first 24 of 5,000 works" in poster().batch[[0] * 5000]._repr_svg_()
