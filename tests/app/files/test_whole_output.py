"""Output is whole and readable, or the command fails."""

import io
import json
import os
import resource
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import stijl

from support.works import one

STIJL = Path(sys.executable).with_name("stijl")
UNBUFFERED = {**os.environ, "PYTHONUNBUFFERED": "1"}
SAVE = [sys.executable, "-c", "import stijl; stijl.save(stijl.load('w.jsonl'), None)"]


@pytest.fixture
def many(tmp_path):
    stijl.save(works := stijl.generate(n=1200, seed=1, filter=False), tmp_path / "w.jsonl")
    return works


@pytest.mark.parametrize("command", [[STIJL, "convert", "w.jsonl"], [STIJL, "check", "w.jsonl", "--json"], SAVE])
def test_a_write_that_is_cut_short_fails(many, tmp_path, command):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    with (tmp_path / "x").open("wb") as out:
        result = subprocess.run(
            command, cwd=tmp_path, env=UNBUFFERED, stdout=out, stderr=subprocess.PIPE, text=True, preexec_fn=limit
        )
    assert "standard output: cannot write here: File too large" in result.stderr
    assert command is SAVE or (result.returncode, "Traceback" in result.stderr) == (2, False)


@pytest.mark.parametrize("command", [[STIJL, "convert", "w.jsonl"], SAVE])
def test_a_pause_loses_nothing(many, tmp_path, command):
    with subprocess.Popen(command, cwd=tmp_path, env=UNBUFFERED, stdout=subprocess.PIPE) as process:
        start = process.stdout.read(1000)  # so it is in the middle of a long write
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        assert stijl.parse((start + process.stdout.read()).decode()).ids == many.ids


@pytest.mark.parametrize("command", ["describe", "score", "convert"])
def test_redirected_output_is_utf_8(cli, tmp_path, command):
    stijl.save(one(), tmp_path / "w.stijl")
    result = cli(command, "w.stijl", env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, "Łódź" in result.stdout) == (0, True)


def test_more_works_than_a_sheet_holds_are_refused(many, cli, tmp_path):
    result = cli("convert", "w.jsonl", "-o", "all.svg")
    assert (result.returncode, "{id}" in result.stderr, (tmp_path / "all.svg").exists()) == (2, True, False)


def without_blanks(value):
    """Less what only fills a place: a loader gives each work every key."""
    if isinstance(value, dict):
        return {key: without_blanks(part) for key, part in value.items() if part not in (None, "", 0, "both")}
    return [*map(without_blanks, value)] if isinstance(value, list) else value


@pytest.mark.parametrize("plain_first", [False, True])
def test_hugging_face_loads_a_tar_whole(tmp_path, monkeypatch, plain_first):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    import datasets

    plain = stijl.generate(n=6 * plain_first, seed=1, require=["count(colored) == 0", "count(lines where gap) == 0"])
    works = stijl.Batch.join([plain, stijl.generate(n=150, seed=2)])
    stijl.save(works, tar := tmp_path / "w.tar", stijl.Drawing(size=32), measures=["all", "mean(red, share)"])
    rows = datasets.load_dataset("webdataset", data_files=str(tar), split="train", cache_dir=str(tmp_path / "cache"))
    stijl.save(works, tmp_path / "w.jsonl")
    records = [json.loads(line) for line in (tmp_path / "w.jsonl").read_text().splitlines()]
    assert any("end_gap" in line for record in records for line in record["lines"])
    for row, record in zip(list(rows)[1:], records[1:], strict=True):
        for key in ("id", "width", "xs", "lines", "colors"):
            assert without_blanks(row["json"][key]) == without_blanks(record[key])
        assert (row["measures.json"]["lines"] > 0, max(row["png"].size)) == (True, 32)
    assert stijl.load(tar) == works


def test_every_length_in_a_tar_is_spelt_as_a_fraction(tmp_path):
    stijl.save(one(), tmp_path / "w.tar")
    with tarfile.open(tmp_path / "w.tar") as archive:
        work = json.load(io.TextIOWrapper(archive.extractfile("one.json"), "utf-8"))
    assert {type(number) for number in (work["width"], *work["xs"], work["lines"][0]["at"])} == {float}


def test_rows_name_the_pictures_of_their_works(tmp_path):
    works = stijl.Batch.join(stijl.generate(n=3, seed=1, style=style) for style in ("early", "late"))
    stijl.save(works, tmp_path / "{id}.svg")
    table = stijl.describe(works)
    assert [stijl.load(tmp_path / f"{id}.svg")[0].canvas[0] for id in table["id"]] == table["width"].tolist()
    assert stijl.score(works)["id"].tolist() == table["id"].tolist()
    assert table["style"].tolist() == ["early"] * 3 + ["late"] * 3


def test_describe_gives_meta(cli, tmp_path):
    stijl.save([one(meta={"room": "north", "red": "bright"}), one(id="two")], tmp_path / "w.jsonl")
    first, second = json.loads(cli("describe", "w.jsonl", "--json").stdout)
    assert (first["room"], first["red"], first["meta_red"], second["room"]) == ("north", 1, "bright", "")
    assert "north" in cli("describe", "w.jsonl", "--select", "one").stdout


def test_meta_that_comes_late_in_a_stream_is_kept(monkeypatch):
    from stijl.api import describing

    monkeypatch.setattr(describing, "BLOCK", 1)
    works = [one(meta={"room": "north"}), one(id="two", meta={"room": "south", "wall": "east"})]
    first, second = describing.describe_blocks(works, (), "mondrian", only=False)
    assert (list(first), second["room"][0], second["meta"][0]) == (list(second), "south", '{"wall": "east"}')
    assert stijl.describe(works)["wall"].tolist() == ["", "east"]
