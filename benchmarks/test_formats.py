"""The box table and JSON Lines through the command line, on one core, with start-up and sampling included."""

import subprocess
import sys
from pathlib import Path

import pytest

WRITTEN, READ = 400_000, 100_000
SUFFIXES = ["csv", "jsonl"]


def stijl(*arguments):
    subprocess.run([Path(sys.executable).with_name("stijl"), *map(str, arguments)], check=True, capture_output=True)


def generate(count, out):
    stijl("generate", "-n", count, "--seed", 1, "--no-filter", "--jobs", 1, "-o", out)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_writing(suffix, versus, tmp_path):
    versus(f"generate to .{suffix}", lambda: generate(WRITTEN, tmp_path / f"works.{suffix}"), WRITTEN, 2, rounds=2)
    for path in tmp_path.iterdir():
        path.unlink()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_checking(suffix, versus, tmp_path):
    generate(READ, path := tmp_path / f"works.{suffix}")
    versus(f"check of .{suffix}", lambda: stijl("check", path), READ, target=0, rounds=2)
