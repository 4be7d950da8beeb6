import csv

import numpy as np
import pytest

import stijl
from stijl.engine.designs.levels import combinations
from stijl.engine.designs.matching import blame, matched_sets

from support.scale import PAPER

FEW_WORKS = "sketch {\n only\n canvas 100 x 100\n vertical a at 5..95 step 5 width 2\n}"
SHARES = ["share(red)", "share(yellow)", "share(blue)"]


def by_set(works, measure, levels):
    return stijl.describe(works, measure, only=True)[measure].reshape(-1, levels)


def cohens_d(values):
    return np.ptp(values.mean(axis=0)) / np.sqrt(values.var(axis=0, ddof=1).mean())


def test_three_levels_of_balance_are_matched_and_the_report_is_true():
    bands, match = [(0, 0.05), (0.1, 0.15), (0.3, 1)], ["count(lines)", *SHARES]
    works = stijl.generate(n=40, seed=3, levels={"balance": bands}, match=match)
    low, high = np.transpose(bands)
    assert ((low <= by_set(works, "balance", 3)) & (by_set(works, "balance", 3) <= high)).all()
    assert not np.ptp(by_set(works, "count(lines)", 3), axis=1).any()
    assert len(set(by_set(works, "count(lines)", 3).flat)) > 4
    assert max(cohens_d(by_set(works, share, 3)) for share in SHARES) < 0.1
    assert [work.info.meta["set"] for work in works] == [str(1 + i // 3) for i in range(120)]
    assert len({work.info.meta["index"] for work in works}) == 120
    assert stijl.check(works)

    report = stijl.compare_levels(works, match)
    rows = {measure: row for row, measure in enumerate(report["measure"])}
    for measure in ("share(red)", "cells", "balance"):
        assert report["difference"][rows[measure]] == pytest.approx(cohens_d(by_set(works, measure, 3)))
        assert report["balance 0.3..1"][rows[measure]] == pytest.approx(by_set(works, measure, 3)[:, 2].mean())
    assert report["equal_in_sets"][[rows["count(lines)"], rows["cells"]]].tolist() == [True, False]


def test_crossed_levels_from_the_command_show_a_confound(cli, tmp_path):
    levels = ["--levels", "count(red) > 0: no, yes", "--levels", "count(lines): ..8, 8..12, 12.."]
    options = ["--match", "count(blue)", "-n", 3, "-o", "set.jsonl", "--table", "set.csv"]
    result = cli("generate", "--style", "paper", "--seed", 1, *levels, *options)
    rows = list(csv.DictReader((tmp_path / "set.csv").open()))
    assert [(row["level-1"], row["level-2"]) for row in rows[:4]] == [
        ("no", "..8"),
        ("no", "8..12"),
        ("no", "12.."),
        ("yes", "..8"),
    ]
    assert [(row["red"] != "0", np.digitize(int(row["lines"]), [8, 12])) for row in rows] == [
        (red, band) for red in (False, True) for band in range(3)
    ] * 3
    assert len({(row["set"], row["blue"]) for row in rows}) == 3
    assert "equal in every set" in result.stderr
    assert "free     cells" in result.stderr


def test_a_seed_gives_the_same_sets_and_each_work_can_be_made_again():
    options = {"n": 2, "levels": "count(red): 0, 1", "match": lambda works: np.diff(works.geometry.x_offsets), **PAPER}
    works = stijl.generate(jobs=1, **options)
    assert works == stijl.generate(jobs=2, **options)
    again = stijl.generate(require="count(red) == 1", start=int(works[3].info.meta["index"]), **PAPER)
    assert again[0].same_geometry(works[3])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"levels": "count(red): 1, 2, 0", "match": ["lines", "count(red) > 0"], "budget": 900},
            r"blame is the level 'count\(red\) 0', in count\(red\) > 0",
        ),
        (
            {"levels": "count(red): 1, 0", "match": "mean(red, x)", "budget": 200},
            r"mean\(red, x\) has no value.*count\(red\) 0",
        ),
        ({"levels": "balance: 0..0.1, 0.9..1"}, "the level 'balance 0.9..1'"),
        (
            {"sketch": FEW_WORKS, "style": None, "levels": "a: ..20, 30..", "n": 5, "budget": 900},
            "only 4 of .* 'a ..20' are different",
        ),
    ],
)
def test_a_design_that_cannot_be_met_says_what_is_to_blame(options, message):
    with pytest.raises(stijl.StijlError, match=message) as raised:
        stijl.generate(**{"n": 2, **PAPER, **options})
    assert raised.value.status == 1


@pytest.mark.parametrize(
    "levels", ["balance", "balance: 1", "balance: 1..2..3, 4", "red: 1, 1", ["red: 0, 1"] * 2, ": 1, 2"]
)
def test_bad_levels_are_refused(levels):
    with pytest.raises(stijl.StijlError, match="level"):
        combinations(levels)


def test_ranges_are_read_as_people_type_them():
    rules = [each.levels[0].rule for each in combinations("share(red): 0.01-0.05, 10..20%; 20 % to 30 %, 0.5..")]
    assert rules == [
        "0.01 <= share(red) <= 0.05",
        "10% <= share(red) < 20%",
        "20% <= share(red) <= 30%",
        "0.5 <= share(red)",
    ]


def test_sets_are_exchanged_until_the_means_agree():
    random = np.random.default_rng(0)
    pools = [random.normal(mean, 1, (300, 3)) for mean in (0, 1)]
    rows, is_matched = matched_sets(pools, 20, 1.0)
    values = np.stack([pool[own] for pool, own in zip(pools, rows.T, strict=True)], axis=1)
    assert is_matched and max(cohens_d(values[:, :, measure]) for measure in range(3)) < 0.05
    assert len(set(rows[:, 1])) == 20
    assert blame([*pools, pools[0] + [0, 5, 0]]) == (2, 1)
