import json
import resource
import shutil
import signal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import stijl
from stijl.grammar.errors import StijlError
from stijl.render.drawing import Drawing

from support.scale import FEW_WORKS, PAPER, contents, generated, running, same_works, wait_for

COMMAND = ["generate", "--style", "paper", "--seed", 5, "-n", 12_000, "--shard-size", 300, "--jobs", 2]
SMALL = {"n": 250, "shard_size": 100, **PAPER}


def shards_in(folder):
    return {name: content for name, content in contents(folder).items() if name != "_shards.log"}


def test_shards_hold_the_run_and_open_as_one_table(tmp_path):
    stijl.generate_to(tmp_path, start=30, measures=True, **SMALL)
    assert same_works(stijl.load(tmp_path), generated(250, start=30))
    assert pq.read_table(tmp_path)["index"].to_pylist() == list(range(30, 280))
    assert pl.read_parquet(tmp_path)["id"].to_list() == [*pd.read_parquet(tmp_path)["id"]] == stijl.load(tmp_path).ids
    assert (tmp_path / "_SUCCESS").exists()


def test_a_complete_folder_of_parquet_is_still_mended_and_keeps_its_command(tmp_path):
    options = {"n": 25, "shard_size": 10, "style": "paper"}
    stijl.generate_to(tmp_path, **options)
    before, untouched = contents(tmp_path), (tmp_path / "works-000001.parquet").stat().st_ino
    (tmp_path / "works-000000.parquet").unlink()
    (tmp_path / "works-000002.parquet").write_bytes(before["works-000002.parquet"][:-9])
    with pytest.raises(StijlError, match="different run: 'n'"):
        stijl.generate_to(tmp_path, **options | {"n": 26})
    assert stijl.generate_to(tmp_path, **options).works == 25
    assert contents(tmp_path) == before
    assert (tmp_path / "works-000001.parquet").stat().st_ino == untouched


def test_a_folder_that_the_first_release_began_is_carried_on(tmp_path, caplog):
    shutil.copytree(released := Path(__file__).with_name("released"), tmp_path, dirs_exist_ok=True)
    with pytest.raises(StijlError, match="different run: 'style'"):
        stijl.generate_to(tmp_path, n=3, shard_size=1, style="classic")
    stijl.generate_to(tmp_path, n=3, shard_size=1, jobs=1)
    assert "0.1.0 began this run" in caplog.text
    assert contents(tmp_path)["works-000000.parquet"] == contents(released)["works-000000.parquet"]
    assert [work.info.meta["stijl"] for work in stijl.load(tmp_path)] == ["0.1.0", *[stijl.__version__] * 2]
    assert pl.read_parquet(tmp_path)["index"].to_list() == [*pd.read_parquet(tmp_path)["index"]] == [0, 1, 2]


def test_other_formats_keep_their_manifest(tmp_path):
    stijl.generate_to(tmp_path, format="jsonl", **SMALL)
    manifest = json.loads((tmp_path / "_manifest.json").read_text())
    assert (manifest["complete"], manifest["works"], manifest["shards"], manifest["command"]["seed"]) == (
        True,
        250,
        3,
        5,
    )


@pytest.mark.parametrize(("stop", "format"), [(signal.SIGKILL, "stijl"), (signal.SIGINT, "parquet")])
def test_a_stopped_run_carries_on_to_the_same_files(tmp_path, cli, stop, format):
    command, folder = [*COMMAND, "--unique", "--format", format, "-o"], tmp_path / "stopped"
    with running("stijl", *command, folder) as process:
        wait_for(lambda: (folder / f"works-000002.{format}").exists() or process.poll())
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]  # this also waits for the workers, which share the pipe
    first = (folder / f"works-000001.{format}").stat()
    assert process.returncode != 0
    assert 600 <= len(stijl.load(folder)) < 12_000

    assert "Carrying on" in cli(*command, folder).stderr
    stijl.generate_to(tmp_path / "whole", n=12_000, shard_size=300, unique=True, format=format, jobs=1, **PAPER)
    assert shards_in(folder) == shards_in(tmp_path / "whole")
    assert (folder / f"works-000001.{format}").stat().st_ino == first.st_ino


def test_a_full_disk_keeps_finished_shards_whole(tmp_path, cli):
    stijl.generate_to(tmp_path / "whole", format="jsonl", **SMALL)
    stijl.generate_to(folder := tmp_path / "full", format="jsonl", **SMALL)
    (folder / "works-000001.jsonl").unlink()
    before = shards_in(folder)
    command = ["generate", "--style", "paper", "-n", 250, "--shard-size", 100, "--format", "jsonl", "-o", folder]
    result = cli(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert (result.returncode, "cannot write" in result.stderr, "2 of 3 shards" in result.stderr) == (2, True, True)
    assert {
        name: content for name, content in shards_in(folder).items() if name != "_manifest.json"
    }.items() < before.items()
    assert cli(*command).returncode == 0
    assert shards_in(folder) == shards_in(tmp_path / "whole")


def test_lost_shards_and_a_torn_log_are_mended_with_the_same_repeats_dropped(tmp_path):
    options = {"shard_size": 4, "unique": True, "format": "jsonl"}
    first = stijl.generate_to(tmp_path, FEW_WORKS, 40, **options)
    before = shards_in(tmp_path)
    (tmp_path / "works-000000.jsonl").write_text("cut")
    (tmp_path / "_shards.log").write_bytes((tmp_path / "_shards.log").read_bytes()[:400])
    assert stijl.generate_to(tmp_path, FEW_WORKS, 40, **options) == first  # the seed too, though it was chosen
    assert shards_in(tmp_path) == before
    assert len(stijl.load(tmp_path)) == first.works


@pytest.mark.parametrize(
    "change",
    [{"seed": 6}, {"n": 4}, {"start": 1}, {"unique": True}, {"format": "tar"}, {"drawing": Drawing(size=9)}],
    ids=lambda change: next(iter(change)),
)
def test_a_different_command_is_refused(tmp_path, change):
    options = {"n": 3, "format": "npy", **PAPER}
    stijl.generate_to(tmp_path, **options)
    before = contents(tmp_path)
    with pytest.raises(StijlError, match=f"different run: '{next(iter(change))}'"):
        stijl.generate_to(tmp_path, **options | change)
    assert contents(tmp_path) == before


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(StijlError, match="holds other files"):
        stijl.generate_to(tmp_path, **SMALL)
    assert list(contents(tmp_path)) == ["thesis.txt"]


def test_two_runs_cannot_share_a_folder(tmp_path):
    with running("stijl", "generate", "--style", "paper", "--seed", 5, "-n", 10**9, "-o", tmp_path) as process:
        wait_for(lambda: (tmp_path / "_manifest.json").exists() or process.poll())
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(StijlError, match="another run"):
            stijl.generate_to(tmp_path, n=10**9, **PAPER)


@pytest.mark.parametrize("name", ["shards", "a.parquet", "a.png", "each/{n}.png"])
def test_an_unwritable_place_is_reported_before_any_work(tmp_path, monkeypatch, name):
    monkeypatch.delattr("stijl.engine.search.run.Run.plan")
    (tmp_path / "file").touch()
    with pytest.raises(StijlError, match="cannot write"):
        stijl.generate_to(tmp_path / "file" / name, n=10**9, **PAPER)


def test_a_run_that_left_no_shard_has_no_claim_on_its_folder(tmp_path):
    with pytest.raises(StijlError, match="the line ends"):
        stijl.generate_to(tmp_path / "mistyped", n=5, unique=True, measures=["count("], style="paper", seed=1)
    for name in ("mistyped", "fresh"):
        stijl.generate_to(tmp_path / name, n=5, unique=True, measures=["count(red)"], **PAPER)
    assert contents(tmp_path / "mistyped") == contents(tmp_path / "fresh")
