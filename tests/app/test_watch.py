import contextlib
import signal
import subprocess

import pytest

import stijl

from support.studio import POSTER, STIJL


@contextlib.contextmanager
def watching(folder, *arguments):
    """Gives a function that waits for a notice with certain words."""
    with subprocess.Popen([STIJL, *arguments, "--watch"], cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield lambda words: next(line for line in process.stderr if words in line)
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_render_follows_its_input_and_outlasts_a_mistake(tmp_path):
    source, picture = tmp_path / "poster.stijl", tmp_path / "poster.svg"
    source.write_text(POSTER)
    with watching(tmp_path, "render", "poster.stijl", "-o", "poster.svg") as wait_for:
        wait_for("wrote poster.svg")
        source.write_text(POSTER.replace("canvas", "canvsa"))
        wait_for("error: poster.stijl:3")
        assert stijl.load(picture) == stijl.parse(POSTER)
        (tmp_path / "swap").write_text(POSTER.replace("red", "blue"))
        (tmp_path / "swap").replace(source)
        wait_for("wrote poster.svg")
        assert stijl.load(picture) == stijl.load(source)


def test_generate_keeps_its_seed(tmp_path):
    sketch, runs = tmp_path / "sketch.stijl", []
    sketch.write_text("sketch {\n  style paper\n  canvas 100 x 100\n}")
    with watching(tmp_path, "generate", "sketch.stijl", "-o", "work.stijl") as wait_for:
        for _ in range(2):
            wait_for("wrote work.stijl")
            runs.append(stijl.load(tmp_path / "work.stijl")[0])
            sketch.write_text("sketch {\n  style paper\n  canvas 200 x 1000\n}")
    assert [work.canvas for work in runs] == [(100, 100), (200, 1000)]
    assert runs[0].info.meta["seed"] == runs[1].info.meta["seed"]


@pytest.mark.parametrize(
    "arguments", [("render", "a.stijl"), ("render", "-", "-o", "a.png"), ("generate", "-o", "a.png")]
)
def test_watching_needs_files(cli, arguments):
    result = cli(*arguments, "--watch")
    assert result.returncode == 2
    assert "watch" in result.stderr
