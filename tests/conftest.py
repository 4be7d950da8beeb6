import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from stijl.grammar.kernel import forced

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would skip")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report


@pytest.fixture(scope="session")
def program():
    """Find a system program that the test needs."""
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="session")
def data():
    """The folder of real paintings."""
    if not os.environ.get("STIJL_DATA"):
        pytest.skip("STIJL_DATA is not set, so there are no real paintings to test on")
    return Path(os.environ["STIJL_DATA"]).resolve()


@pytest.fixture(params=[False, True], ids=["interpreted", "compiled"])
def both_ways(request):
    """Run a test twice: with every kernel interpreted, and with every kernel compiled."""
    with forced(request.param):
        yield


@pytest.fixture
def cli(tmp_path):
    """Run the installed command in `tmp_path`."""

    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("stijl"), *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=600, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run
