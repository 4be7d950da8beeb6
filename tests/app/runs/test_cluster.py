import contextlib
import socket

import pytest
from distributed import Client

import stijl
from stijl.grammar.errors import StijlError
from stijl.grammar.measures import OWN
from stijl.grammar.rules import Own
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


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster") / "dask", workers=1) as (address, _):
        yield address


@contextlib.contextmanager
def workers_at_version(address, version):
    with Client(address, set_as_default=False) as client:
        client.run(lambda: setattr(stijl, "__version__", version))
        try:
            yield
        finally:
            client.run(lambda ours: setattr(stijl, "__version__", ours), stijl.__version__)


def test_a_folder_that_workers_do_not_share_is_refused(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unshared = "/proc/self/cwd/works"  # each process finds another folder there
    with pytest.raises(StijlError, match=rf"the worker at tcp://127\.0\.0\.1:\d+ cannot write to {unshared}"):
        stijl.generate_to(unshared, n=4, scheduler=address, **PAPER)
    assert not list(tmp_path.iterdir())
    assert stijl.generate_to("works", n=4, scheduler=address, **PAPER).works == 4


@pytest.mark.parametrize("name", ["works", "works.jsonl"])
def test_a_worker_with_another_version_is_refused(address, tmp_path, name):
    with workers_at_version(address, "0.0.1"), pytest.raises(StijlError, match=r"the worker at .* does not have Stijl"):
        stijl.generate_to(tmp_path / name, scheduler=address, **PAPER)
    assert not list(tmp_path.iterdir())


def test_a_worker_with_another_version_does_no_job_though_it_missed_the_first_check(address):
    with connecting.connected(address) as workers:
        assert list(workers.map(abs, [-1])) == [1]
        with workers_at_version(address, "0.0.1"), pytest.raises(StijlError, match="joined during the run"):
            list(workers.map(abs, [-1]))


def test_a_users_measure_goes_to_other_processes_and_to_a_cluster(address, tmp_path, monkeypatch):
    monkeypatch.setitem(
        OWN, "wide", Own("wide", lambda works: works.geometry.canvas[:, 0] > works.geometry.canvas[:, 1])
    )
    options = {"n": 8, "require": "wide", "measures": ["wide"], "shard_size": 2, "format": "tar", **PAPER}
    for name, workers in {"one": {"jobs": 1}, "two": {"jobs": 2}, "cluster": {"scheduler": address}}.items():
        stijl.generate_to(tmp_path / name, **options, **workers)
    assert contents(tmp_path / "one") == contents(tmp_path / "two") == contents(tmp_path / "cluster")
    assert contents(tmp_path / "one")["works-000003.tar"].count(b'"wide": true') == 2
