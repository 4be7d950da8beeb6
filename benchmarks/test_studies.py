import os
import time
from pathlib import Path

import numpy as np
import pytest

import stijl

BALANCE = "balance: 0..0.05, 0.1..0.15, 0.3..1"
MATCH = ["count(lines)", "share(red)", "share(yellow)", "share(blue)"]


def timed(job, *arguments, **options):
    start = time.process_time()
    return job(*arguments, **options), time.process_time() - start


@pytest.mark.parametrize("levels", [[BALANCE], ["aspect: ..0.95, 1.05..", BALANCE]], ids=["3", "2 x 3"])
def test_matched_sets(note, levels):
    stijl.generate(n=40, seed=0, levels=BALANCE, match=MATCH, jobs=1)
    runs = [timed(stijl.generate, n=40, seed=seed, levels=levels, match=MATCH, jobs=1) for seed in (11, 12, 13)]
    worst = max(stijl.compare_levels(works, MATCH)["difference"][: len(MATCH)].max() for works, _ in runs)
    note(f"40 sets of {len(runs[0][0]) // 40}: at most {max(s for _, s in runs):.1f} CPU s, and {worst:.3f} SD apart")


@pytest.mark.parametrize("most", [0.02, 0.05, 0.1])
def test_jitter_of_the_paintings(note, most):
    paintings = stijl.load(Path(os.environ["STIJL_DATA"], "catalogue", "mondrian-painting-features.csv"))
    variants, seconds = timed(stijl.transform, paintings, jitter=most, n=10, seed=7)
    agreeing = 0
    for number, variant in enumerate(variants):
        edits = stijl.compare(paintings[number // 10], variant).edits
        found = {f"{edit.name}={round(100 * (edit.after - edit.before), 6):+g}%" for edit in edits}
        agreeing += found == set(variant.info.meta["moves"].split(", "))
    legal, mean = stijl.check(variants).legal.sum(), np.mean([float(i.meta["displacement"]) for i in variants.infos])
    note(f"jitter {most:.0%}: {legal} legal, {agreeing} as compare finds, mean shift {mean:.2%}, {seconds:.2f} CPU s")


@pytest.mark.parametrize("job", ["generate", "describe"])
def test_a_measure_of_the_users_own(note, job):
    own, works = [], stijl.generate(n=30_000, seed=1, jobs=1)

    @stijl.measure
    def spread(works):
        start = time.process_time()
        values = np.sin(works.geometry.canvas[:, :1] * np.arange(100)).std(axis=1)
        own.append(time.process_time() - start)
        return values

    def seconds_beyond_its_own(asked):
        own.clear()
        if job == "describe":
            return timed(stijl.describe, works, asked)[1] - sum(own)
        return timed(stijl.generate, n=len(works), seed=1, jobs=1, require=asked)[1] - sum(own)

    without, beside = np.min([[*map(seconds_beyond_its_own, ([], ["spread >= 0"]))] for _ in range(5)], axis=0)
    note(f"{job}, own measure: {beside / without - 1:+.1%} beyond its own {sum(own):.2f} CPU s, on {without:.2f}")
