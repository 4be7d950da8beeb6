"""The directions in which the packages may import each other."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ALLOWED = {"grammar": {"grammar"}, "render": {"render", "grammar"}, "engine": {"engine", "grammar"}}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'stijl' if node.level else node.module}.{alias.name}" for alias in node.names)


def wrong_imports(root, folder):
    return [
        f"{path.relative_to(root)} imports {name}"
        for path in (root / folder).rglob("*.py")
        for name in imported_by(path)
        if name.split(".")[0] == "stijl" and f"{name}.".split(".")[1] not in ALLOWED[folder]
    ]


@pytest.mark.parametrize("folder", ALLOWED)
def test_imports_run_one_way(folder):
    assert wrong_imports(ROOT, folder) == []


@pytest.mark.parametrize("folder", ALLOWED)
@pytest.mark.parametrize("statement", ["import stijl", "from stijl import load", "from stijl.api.files import load"])
def test_a_planted_import_is_caught(tmp_path, folder, statement):
    shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.py", "*.pyc", "*.json"))
    (tmp_path / folder / "planted.py").write_text(f"def late():\n    {statement}\n")
    assert len(wrong_imports(tmp_path, folder)) == 1


def modules_loaded_by(tmp_path, *arguments):
    command = [sys.executable, "-X", "importtime", "-m", "stijl", *arguments]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    return {line.split("|")[-1].strip().split(".")[0] for line in log.splitlines()}


def test_help_and_a_small_check_load_nothing_heavy(tmp_path):
    heavy = {"numba", "scipy", "sklearn", "pyarrow", "matplotlib", "cv2", "PIL"}
    (tmp_path / "one.stijl").write_text('composition "One" {\n canvas 100 x 100\n vertical at 30\n}\n')
    assert modules_loaded_by(tmp_path, "--help") & {"stijl", "numpy", "lark", *heavy} == {"stijl"}
    assert modules_loaded_by(tmp_path, "check", "one.stijl") & {"numpy", *heavy} == {"numpy"}


def test_every_public_name_loads():
    import stijl

    assert [name for name in stijl.__all__ if not callable(getattr(stijl, name))] == ["datasets"]
