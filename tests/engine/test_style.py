"""Style files. Those in `released` were fitted on ten faux works of about five lines, and must always open."""

import json
from pathlib import Path

import pytest

import stijl

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("model", ["paper", "ordered"])
def test_a_style_of_version_1_opens_whole_and_generates(model):
    path = RELEASED / f"version-1-{model}.json"
    style = stijl.load_style(path)
    assert (style.model, style.to_json()) == (model, path.read_text())
    works = stijl.generate(n=300, style=style, seed=1)
    assert stijl.check(works) and 3 < stijl.describe(works)["lines"].mean() < 8


def test_a_judge_of_version_1_scores_and_dates():
    style = stijl.load_style(RELEASED / "version-1-ordered.json")
    own, other = (stijl.score(stijl.generate(n=100, style=s, seed=1), style=style) for s in (style, "paper"))
    assert own["score"].mean() > other["score"].mean() + 0.2
    assert set(own["begun"]) <= {2020, 2021, 2022}


@pytest.mark.parametrize(
    ("change", "words"),
    [({"version": 2}, "newer"), ({"format": "other"}, "not a style"), ({"parameters": {"unit": 1}}, "damaged")],
)
def test_another_file_is_refused(tmp_path, change, words):
    stored = json.loads((RELEASED / "version-1-paper.json").read_text())
    (tmp_path / "style.json").write_text(json.dumps(stored | change))
    with pytest.raises(stijl.StijlError, match=words):
        stijl.load_style(tmp_path / "style.json")
