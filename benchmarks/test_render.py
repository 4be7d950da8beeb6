"""Sampling and drawing on one core, unfiltered. Files are written, by the peer too."""

import itertools

import mondrianish
import pytest

import stijl
from stijl.render.drawing import Drawing

SETTINGS = {"seed": 1, "filter": False, "jobs": 1}

pytestmark = pytest.mark.parametrize("style", ["mondrian", "paper"])


@pytest.mark.parametrize(("format", "count", "peer_count", "target"), [("png", 4000, 100, 5), ("svg", 10_000, 1000, 2)])
def test_a_file_each(versus, tmp_path, style, format, count, peer_count, target):
    folders = (tmp_path / str(number) for number in itertools.count())

    def mondrianish_files():
        (folder := next(folders)).mkdir()
        for number in range(peer_count):
            with (folder / f"{number}.{format}").open("wb") as file:
                mondrianish.generate_image(format, (512, 512), 6, None, file)
        return peer_count

    def files():
        works = stijl.generate_batches(n=count, style=style, **SETTINGS)
        stijl.save(works, next(folders) / f"{{n}}.{format}", Drawing(size=512), jobs=1)

    versus(f"512 px {format.upper()} files, {style}, in Python", files, count, target, mondrianish_files)


def test_arrays(versus, style):
    def arrays():
        for batch in stijl.generate_batches(n=200_000, style=style, **SETTINGS):
            stijl.to_arrays(batch, 64, jobs=1)

    versus(f"64 px arrays, {style}, in memory", arrays, 200_000, 5)
