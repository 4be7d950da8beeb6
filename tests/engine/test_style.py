"""Style files. Those in `released` must always open.

Two were fitted on ten faux works of about five lines, and one is the default style of 0.1.0 without its judge. The
figures are that release's: each feature's mean and deviation over 100,000 unfiltered works, and some works' scores.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import stijl
from stijl.engine.measures.features import features
from stijl.engine.ordered import version_1

RELEASED = Path(__file__).with_name("released")
FIGURES = json.loads((RELEASED / "version-1-figures.json").read_text())


@pytest.mark.parametrize("model", ["paper", "ordered"])
def test_a_style_of_version_1_opens_whole_and_is_saved_in_the_new_version(model, tmp_path):
    stored, style = json.loads((path := RELEASED / f"version-1-{model}.json").read_text()), stijl.load_style(path)
    assert (style.name, style.model, style.judge, style.about) == tuple(
        map(stored.get, ("name", "model", "judge", "about"))
    )
    works = stijl.generate(n=300, style=style, seed=1)
    assert stijl.check(works) and 3 < stijl.describe(works)["lines"].mean() < 8
    (tmp_path / "again.json").write_text(style.to_json())
    assert stijl.generate(n=300, style=tmp_path / "again.json", seed=1) == works


def departures(style, name):
    """How far each feature's mean lies from the one that release 0.1.0 gave, in that release's deviations."""
    means, deviations = np.array(list(FIGURES[name].values())).T
    return (
        np.abs(features(stijl.generate(n=30_000, style=style, seed=1, filter=False)).mean(axis=0) - means) / deviations
    )


@pytest.mark.parametrize("name", ["ordered", "mondrian"])
def test_a_style_of_version_1_gives_the_distribution_that_it_did(name):
    assert departures(RELEASED / f"version-1-{name}.json", name).max() < 0.1


def test_a_slip_in_the_migration_would_show(monkeypatch):
    choice, (*others, place) = version_1.TABLES[name := "spanning place, by turn and axis"]
    monkeypatch.setitem(version_1.TABLES, name, (choice, [*others, (*place[:2], lambda share: 31 - share * 32 // 1)]))
    assert departures(RELEASED / "version-1-mondrian.json", "mondrian").max() > 0.2


def test_a_style_of_version_1_gives_the_scores_that_it_did():
    scores = stijl.score(stijl.load(RELEASED / "version-1-works.stijl"), style=RELEASED / "version-1-ordered.json")
    for column, values in FIGURES["scores"].items():
        assert scores[column].tolist() == pytest.approx(values, abs=1e-6)


def test_a_shipped_style_lists_its_paintings_and_no_others_are_fitted(data):
    ids = stijl.load_style("late").about["ids"]
    assert len(ids) == 112 and stijl.datasets.paintings(ids[:0:-1]).ids == ids[:0:-1]
    with pytest.raises(stijl.StijlError, match="lacks b1"):
        stijl.datasets.paintings(["b1"])


def test_a_judge_of_version_1_scores_and_dates():
    style = stijl.load_style(RELEASED / "version-1-ordered.json")
    own, other = (stijl.score(stijl.generate(n=100, style=s, seed=1), style=style) for s in (style, "paper"))
    assert own["score"].mean() > other["score"].mean() + 0.2
    assert set(own["begun"]) <= {2020, 2021, 2022}


@pytest.mark.parametrize(
    ("change", "words"),
    [({"version": 3}, "newer"), ({"format": "other"}, "not a style"), ({"parameters": {"unit": 1}}, "damaged")],
)
def test_another_file_is_refused(tmp_path, change, words):
    stored = json.loads((RELEASED / "version-1-paper.json").read_text())
    (tmp_path / "style.json").write_text(json.dumps(stored | change))
    with pytest.raises(stijl.StijlError, match=words):
        stijl.load_style(tmp_path / "style.json")
