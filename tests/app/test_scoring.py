import csv
import json
from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest

import stijl
from stijl.engine.judge.fitting import fit_judge
from stijl.engine.judge.foils import random_works
from stijl.grammar.batch import Batch

from support.judge import EVEN_GRID, LATE_STUDY, paper_works


def test_a_work_in_the_manner_scores_high_and_random_works_low():
    scores = stijl.score([stijl.parse(LATE_STUDY), stijl.parse(EVEN_GRID)])
    assert scores["score"][0] > 0.75 > 0.25 > scores["score"][1]
    assert abs(scores["begun"][0] - 1939) <= 3
    assert scores["typical"].tolist() == [True, None]
    assert any(
        "from the middle" in reason or "evenness" in reason or "squareness" in reason for reason in scores["against"][1]
    )
    for fakes in (paper_works(200, seed=77), random_works(200, np.random.default_rng(77))):
        assert np.mean(stijl.score(fakes, explain=False)["score"] < 0.5) > 0.9


def test_rules_see_the_same_score():
    works = paper_works(5, seed=1)
    assert stijl.describe(works, "score")["score"].tolist() == stijl.score(works)["score"].tolist()


@pytest.mark.parametrize(("year", "reason"), [(1921, "then about"), (1890, "date from 1920")])
def test_a_wrong_year_is_untypical_and_the_reason_is_given(year, reason):
    words = str(stijl.score(stijl.parse(LATE_STUDY), year))
    assert f"untypical of {year}" in words
    assert reason in words


def test_paintings_that_the_judge_never_saw_are_told_from_the_papers_works(data):
    paintings, paper = stijl.datasets.paintings(), stijl.load_style("paper")
    groups = stijl.datasets.groups(paintings)
    seen = groups % 3 > 0
    style = replace(paper, judge=fit_judge(paintings[seen], paper.sampler(), groups[seen]))
    real, faux = (stijl.score(w, style=style, explain=False)["score"] for w in (paintings[~seen], paper_works(500, 77)))
    assert (np.mean(real > 0.5) + np.mean(faux <= 0.5)) / 2 >= 0.93
    assert stijl.load_style().judge["held_out"]["accuracy_against_paper"] >= 0.95


def test_the_command_gives_a_verdict_in_words_or_json(cli, tmp_path):
    (tmp_path / "work.stijl").write_text(LATE_STUDY)
    words = cli("score", "work.stijl")
    assert words.returncode == 0
    assert all(part in words.stdout for part in ("likely begun in 19", " typical of 1939", "cannot authenticate"))
    (verdict,) = json.loads(cli("score", "work.stijl", "--json", "--year", 1921).stdout)
    assert (verdict["id"], verdict["year"], verdict["typical"]) == ("study", 1921, False)
    assert verdict["for"] and verdict["departures"] and "cannot authenticate" in verdict["note"]


def test_many_works_make_a_table(cli, tmp_path):
    works = Batch.join([paper_works(7, seed=1), stijl.parse(LATE_STUDY)])
    stijl.save(works, tmp_path / "works.jsonl")
    assert "cannot authenticate" in cli("score", "works.jsonl", "--explain", "-o", "scores.csv").stderr
    rows = list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines()))
    assert [float(row["score"]) for row in rows] == pytest.approx(stijl.score(works)["score"])
    assert "usually" in rows[0]["against"]
    cli("score", "works.jsonl", "-o", "scores.parquet")
    assert pq.read_table(tmp_path / "scores.parquet")["typical"].to_pylist() == [None] * 7 + [True]


def test_a_users_model_gives_classes():
    works = paper_works(40, seed=1)
    wide = works.geometry.canvas[:, 0] > works.geometry.canvas[:, 1]
    labels = np.where(wide, "wide", "tall").tolist()
    labelled = Batch.join(work.with_info(meta={"shape": label}) for work, label in zip(works, labels, strict=True))
    scores = stijl.score(works, model=stijl.train(labelled, "shape", features="aspect", model="tree"))
    assert scores["predicted_shape"].tolist() == labels
    assert ((scores["p_wide"] > 0.5) == wide).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"style": "paper"}, "has no judge"),
        ({"year": -4}, "not a year"),
        ({"year": 1930, "model": "m.json"}, "leave out"),
    ],
)
def test_what_cannot_be_scored_is_said(options, message):
    with pytest.raises(stijl.StijlError, match=message):
        stijl.score(stijl.parse(LATE_STUDY), **options)


def test_no_works_give_no_scores():
    assert len(stijl.score([])["score"]) == 0


def test_a_work_without_colour_is_not_judged_by_where_its_colour_lies():
    bare = stijl.generate(n=60, seed=1, style="paper", require="count(colored) == 0")
    scores = stijl.score(bare, year=1921)
    reasons = [reason for column in ("for", "against", "departures") for listed in scores[column] for reason in listed]
    assert len(reasons) > 100
    assert [r for r in reasons if "primary colour's" in r or "primary areas" in r or "centre of primary" in r] == []


def test_the_ranks_of_the_known_paintings_spread_evenly(data):
    ranks = stijl.score(stijl.datasets.paintings(stijl.load_style().about["ids"]), explain=False)["rank"]
    assert np.sort(ranks) == pytest.approx(np.linspace(0, 1, len(ranks)), abs=0.05)


def test_the_command_draws_and_names_a_surprising_part(cli, tmp_path):
    odd = LATE_STUDY.replace("vertical   c at 420 width 16", "vertical   c at 420 width 80")
    (tmp_path / "odd.stijl").write_text(odd.replace("Late study", "<Late> study"))
    words = cli("score", "odd.stijl", "-o", "map.svg").stdout
    named = "width of a line: the vertical at 70%, from 0% to 100% (1 in 100,000)"
    assert named in words and "log_prob" in words
    assert named in (picture := (tmp_path / "map.svg").read_text()) and "&lt;Late&gt;" in picture
    assert "no effect" in cli("score", "odd.stijl", "--model", "m.json", "--explain").stderr
