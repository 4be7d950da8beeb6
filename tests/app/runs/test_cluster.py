import socket

import pytest

import stijl
from stijl.grammar.errors import StijlError
from stijl.runs import cluster as connecting

from support.scale import FEW_WORKS, PAPER, cluster, contents, running, wait_for


def test_a_cluster_writes_what_one_machine_does_also_when_a_worker_is_killed(tmp_path):
    local, shared = tmp_path / "local", tmp_path / "shared"
    jobs = [
        ("one.jsonl", {"n": 9000, **PAPER}),
        ("few", {"sketch": FEW_WORKS, "n": 60, "seed": 1, "unique": True, "shard_size": 9}),
        ("long", {"n": 30_000, "shard_size": 500, **PAPER}),
    ]
    for name, options in jobs:
        stijl.generate_to(local / name, **options)
    with cluster(tmp_path / "dask", workers=2) as (address, workers):
        for name, options in jobs[:-1]:
            stijl.generate_to(shared / name, scheduler=address, **options)
        command = ["generate", "--style", "paper", "--seed", 5, "-n", 30_000, "--shard-size", 500]
        with running("stijl", *command, "--scheduler", address, "-o", "long", cwd=shared) as process:
            wait_for(lambda: (shared / "long" / "works-000003.parquet").exists() or process.poll())
            workers[0].kill()
            assert not (shared / "long" / "works-000059.parquet").exists()
            assert process.wait() == 0, process.stderr.read()
    assert contents(shared) == contents(local)


def test_a_scheduler_that_cannot_work_is_reported_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(connecting, "PATIENCE", 2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(StijlError, match="no Dask scheduler answers"):
            stijl.generate_to(tmp_path / "out", scheduler="tcp://{}:{}".format(*deaf.getsockname()), **PAPER)
    with cluster(tmp_path / "dask", workers=0) as (address, _), pytest.raises(StijlError, match="has no workers"):
        stijl.generate_to(tmp_path / "out", scheduler=address, **PAPER)
    assert not (tmp_path / "out").exists()
