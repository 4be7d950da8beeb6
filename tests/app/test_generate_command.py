import contextlib
import os
import pty
import re
import signal
import subprocess
import time

import pytest

import stijl

from support.scale import FEW_WORKS, running, wait_for


def test_the_reported_seed_makes_the_same_works_again(cli):
    result = cli("generate", "-n", 3, "--style", "paper")
    [seed] = re.fullmatch(
        r"3 works in .* s: style paper, seed (\d+), acceptance 100% by rejection.\n", result.stderr
    ).groups()
    assert stijl.parse(result.stdout) == stijl.generate(n=3, style="paper", seed=int(seed))


def test_an_exhausted_budget_leaves_a_valid_shorter_file(tmp_path, cli):
    rare = ["--style", "paper", "--seed", 1, "--require", "1.2 < aspect < 1.21", "--method", "reject"]
    result = cli("generate", *rare, "-n", 2000, "--budget", 1, "-o", "short.parquet")
    found = stijl.load(tmp_path / "short.parquet")
    assert result.returncode == 1
    assert f"found {len(found):,} of 2,000" in result.stderr


def test_the_sketch_is_not_overwritten(tmp_path, cli):
    (tmp_path / "few.stijl").write_text(FEW_WORKS)
    assert cli("generate", "few.stijl", "-o", "few.stijl").returncode == 2
    assert (tmp_path / "few.stijl").read_text() == FEW_WORKS


def test_a_terminal_shows_progress_and_a_closed_pipe_ends_the_run_quietly():
    screen, terminal = pty.openpty()
    options = {"stdout": subprocess.PIPE, "stderr": terminal, "env": {**os.environ, "TERM": "xterm"}}
    with running("stijl", "generate", "--style", "paper", "-n", 10**9, **options) as process:
        os.close(terminal)
        shown = b""
        while b"of 1,000,000,000" not in shown:
            shown += os.read(screen, 4096)
        assert process.stdout.readline()
        process.stdout.close()
        with contextlib.suppress(OSError):  # raised once the last process lets go of the terminal
            while text := os.read(screen, 4096):
                shown += text
    os.close(screen)
    assert b"rror" not in shown


@pytest.mark.parametrize(("name", "stop"), [("works.stijl", signal.SIGTERM), ("{n}/work.svg", signal.SIGINT)])
def test_ending_all_its_processes_leaves_nothing_behind(tmp_path, name, stop):
    command = ["generate", "--style", "paper", "-n", 10**9, "--jobs", 2, "-o", tmp_path / name]
    with running("stijl", *command, start_new_session=True) as process:
        wait_for(lambda: any(path.is_file() and path.stat().st_size for path in tmp_path.rglob("*")) or process.poll())
        os.killpg(process.pid, stop)
        assert "Traceback" not in process.communicate(timeout=120)[1]
    assert not list(tmp_path.iterdir())


def test_a_second_interruption_waits_for_the_tidying_up(tmp_path):
    command = ["generate", "--style", "paper", "-n", 10**9, "--jobs", 2, "--size", 1500, "-o", tmp_path / "{n}/a.png"]
    with running("stijl", *command, start_new_session=True) as process:
        wait_for(lambda: any(tmp_path.rglob("*.png")) or process.poll())
        for _ in range(2):
            os.killpg(process.pid, signal.SIGINT)
            time.sleep(0.15)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert not list(tmp_path.iterdir())
