"""The examples in the README and the docs run as they stand, page by page, each page in an empty folder."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import stijl
from stijl.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted((ROOT / "examples").glob("*.stijl"))


def blocks_of(page):
    return re.findall(r"^```(stijl|sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STIJL_DATA", raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, code in blocks_of(page):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            done = subprocess.run(["bash", "-euo", "pipefail", "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"
        else:
            stijl.parse(code)
            if named := re.match(r"# (\S+\.stijl)\n", code):
                Path(named[1]).write_text(code, encoding="utf-8")


def test_the_notebook_runs(tmp_path, monkeypatch):
    cells, names = json.loads((ROOT / "examples" / "perception.ipynb").read_bytes())["cells"], {}
    monkeypatch.chdir(tmp_path)
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert len(list(tmp_path.glob("stimuli/*.png"))) == len(names["trials"]) == 36


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_page_command_and_public_name_is_listed():
    readme, reference = ((ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/reference.md"))
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in [*COMMANDS, *stijl.__all__] if not re.search(rf"`(stijl )?{name}\b", reference)] == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.stem)
def test_an_example_is_formatted_and_gives_works_that_meet_it(example):
    text = example.read_text(encoding="utf-8")
    parsed = stijl.parse(text)
    assert stijl.format_source(text) == text
    if isinstance(parsed, stijl.Sketch):
        assert stijl.check(stijl.generate(parsed, 6, seed=1), parsed)
    else:
        assert stijl.check(parsed)
