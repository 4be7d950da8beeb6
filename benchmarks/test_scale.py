"""Whole commands, start-up included, with the default style unfiltered, beside mondrianish."""

import functools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import mondrianish
import pytest

import stijl

SHARE = float(os.environ.get("STIJL_BENCH_SHARE", 1))  # of each count below, for a quicker and less favourable look
CORES = sorted(os.sched_getaffinity(0))
OUTPUTS = {  # the name, the works, further options, and the target
    "Parquet": ("works.parquet", 2_000_000, [], 10),
    "box table": ("works.csv", 500_000, [], 2),
    "JSON Lines": ("works.jsonl", 500_000, [], 2),
    ".stijl": ("works.stijl", 300_000, [], 1),
    "512 px PNG files": ("works/{n}.png", 30_000, ["--size", 512], 5),
    "SVG files": ("works/{n}.svg", 80_000, [], 2),
}
ON_TWO_CORES = {**OUTPUTS, "Parquet shards": ("works/", 2_000_000, [], 0), "WebDataset": ("works.tar", 40_000, [], 0)}


def command(*arguments, cores=1):
    """Run it on so many cores, and answer with its peak memory in MB."""
    program = [Path(sys.executable).with_name("stijl"), *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(program, preexec_fn=lambda: os.sched_setaffinity(0, CORES[:cores]), **quiet)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return usage.ru_maxrss / 1024


@pytest.fixture
def generate(tmp_path):
    """Each call writes into a folder of its own, so that none pays for removing another's files."""

    def run(name, works, options=(), cores=1):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        command("generate", "--no-filter", "--seed", 1, "-n", works, *options, "-o", f"{folder}/{name}", cores=cores)
        return works

    yield run
    shutil.rmtree(tmp_path)


def mondrianish_files(folder, format):
    def mondrianish_pictures():
        for i in range(count := 100 if format == "png" else 1500):
            with (folder / f"{i}.{format}").open("wb") as file:
                mondrianish.generate_image(format, (512, 512), 6, None, file)
        return count

    mondrianish_pictures.__name__ = f"mondrianish {format.upper()}"
    return mondrianish_pictures


@pytest.mark.parametrize("label", OUTPUTS)
def test_generating(versus, generate, tmp_path_factory, label):
    name, works, options, target = OUTPUTS[label]
    works = int(works * SHARE)
    peer = {"peer": mondrianish_files(tmp_path_factory.mktemp("peer"), name[-3:])} if "{n}" in name else {}
    versus(f"generate to {label}", lambda: generate(name, works, options), works, target, rounds=1, **peer)


def test_checking_parquet(versus, generate, tmp_path):
    works = generate("works.parquet", int(1_000_000 * SHARE), cores=2)
    versus("check Parquet", lambda: command("check", tmp_path / "0" / "works.parquet"), works, 5, rounds=1)


def test_arrays_in_memory(versus):
    def iterate():
        for batch in stijl.generate_batches(n=200_000, seed=1, filter=False, jobs=1):
            stijl.to_arrays(batch, 64, jobs=1)

    versus("generate 64 px arrays in memory", iterate, 200_000, 5, rounds=2)


@pytest.mark.parametrize("label", ON_TWO_CORES)
def test_two_cores(benchmark, generate, note, label):
    name, works, options, _ = ON_TWO_CORES[label]
    job = functools.partial(generate, name, int(works * SHARE), options)
    generate(name, 5000, options)
    began = time.perf_counter()
    one_core = job() / (time.perf_counter() - began)
    two_cores = benchmark.pedantic(job, kwargs={"cores": 2}) / benchmark.stats.stats.min
    benchmark.extra_info.update(rate=two_cores, ratio=two_cores / one_core, target=1.7)
    note(f"{label}: {two_cores:,.0f} a second on two cores, {two_cores / one_core:.2f}x one (target 1.7x)")


def test_memory_is_flat_and_time_proportional(benchmark, note, tmp_path):
    """The file is a link to the null device, so that no gigabytes of disk are needed."""
    (out := tmp_path / "works.parquet").symlink_to(os.devnull)

    def measured(works):
        began = time.perf_counter()
        megabytes = command("generate", "--no-filter", "-n", int(works * SHARE), "-o", out, cores=2)
        return megabytes, time.perf_counter() - began

    measured(100_000)
    small, large = measured(1_000_000), benchmark.pedantic(measured, [10_000_000])
    benchmark.extra_info.update(megabytes=[small[0], large[0]], seconds=[small[1], large[1]])
    note(f"1 and 10 million works: {small[0]:.0f} and {large[0]:.0f} MB, {small[1]:.1f} and {large[1]:.1f} s")
    assert large[0] < min(600, 1.15 * small[0])
