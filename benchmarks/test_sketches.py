"""Sketches: how far the works of `auto` are from rejection's, how much sooner they come, and how quick proofs are.

The rare rules share one long run of rejection, which takes about ten minutes. pytest's cache keeps it.
"""

import hashlib
import time
from importlib.resources import files

import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

import stijl
from stijl.api.generating import prepare
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.features import features
from stijl.engine.search.rejection import Rejection
from stijl.engine.search.run import Tally
from stijl.engine.tape import Tapes, fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.errors import ImpossibleError
from stijl.grammar.rules import Members

from support.search import forcing_splitting, measured, p_values

COMMON = ["banner", "book-cover", "brand", "central", "late-blocks", "no-colour", "red-corner", "balanced"]
RARE = {
    "no-crossings": "count(lines where spanning) == 0 and count(lines) <= 8 and count(seams) == 0",
    "wide": "aspect > 2.5",
    "small pinwheels": "count(lines where spanning) == 0 and count(lines) <= 5 and count(primary) >= 3",
    "wide and busy": "aspect > 2.5 and count(lines) >= 14",
    "deep order": "max(lines, order) >= 7 and count(lines) <= 8 and count(primary where corner) == 3",
    "equal shares": (
        "7% <= share(red) <= 9% and abs(share(red) - share(blue)) < 0.8% and abs(share(red) - share(yellow)) < 0.8%"
    ),
    "one narrow band": "25% <= share(red) <= 25.01%",
    "two narrow bands": "30% <= share(red) <= 30.1% and 4% <= share(yellow) <= 4.06%",
}
RARE_COUNTS = "count(vertical) == 11 and count(horizontal) == 2 and count(red) == 5 and count(blue) == 0"
IMPOSSIBLE = [
    "line-width 10\nrequire min(lines, width) > 12",
    "require count(red where touches(blue)) >= 1\nrequire count(blue) == 0",
    "require system == central\nrequire count(horizontal) == 0",
    "require count(colored) == 0\nrequire balance < 0.1",
    "require count(lines) == 2\nrequire count(seams) == 0\nrequire count(cells) >= 10",
]
ROUND, ROUNDS_IN_A_PART, PARTS = 4096, 256, 16  # of the long run
WORKS = dict.fromkeys(RARE, 256) | {"two narrow bands": 64}  # for each seed
COUNTED = ("lines", "cells", "colored")


def example(name):
    return files("stijl.examples").joinpath(f"{name}.stijl").read_text()


def made(run, count):
    """The works, the attempts that they took, and the seconds of one core."""
    began, tally = time.process_time(), Tally()
    works = Batch.join(run.batches(0, count, 1, tally))
    return works, tally.attempts, time.process_time() - began


def auc(first, second):
    """Of a forest on the judge's features, by cross-validation. At 0.5 it cannot tell the two apart."""
    forest = RandomForestClassifier(100, min_samples_leaf=3, random_state=0)
    rows, is_first = np.r_[features(first), features(second)], np.arange(len(first) + len(second)) < len(first)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_score(forest, rows, is_first, scoring="roc_auc", cv=folds).mean()


def counts_of(works):
    evaluator = Evaluator(works)
    return np.array([parts.total(chosen) for parts, chosen in map(evaluator.members, map(Members, COUNTED))]).T


def errors_of_means(first, second):
    """The differences in the mean counts, in standard errors of independent works."""
    first, second = counts_of(first), counts_of(second)
    return (first.mean(0) - second.mean(0)) / np.sqrt(first.var(0) / len(first) + second.var(0) / len(second) + 1e-12)


def nearness(first, second):
    """How far works are from their nearest neighbours, over the same in `second`: at the 5th and 50th percentiles."""
    count, spread = min(len(first), len(second)), features(second).std(0) + 1e-9
    rows = (features(works[:count]) / spread for works in (first, second))
    own, other = (np.percentile(KDTree(each).query(each, 2)[0][:, 1], [5, 50]) for each in rows)
    return own / other


def long_run(folder, parts=PARTS):
    """For each rare rule, the keys of the plain attempts that meet it."""
    targets = {name: prepare(require=rule, seed=0).plan.target for name, rule in RARE.items()}
    digest = hashlib.sha256(repr((RARE, stijl.generate(n=50, seed=0).geometry)).encode()).hexdigest()[:12]
    paths = [folder / f"{digest}-{part}.npz" for part in range(parts)]
    for part, path in enumerate(paths):
        if not path.exists():
            keys = {name: [] for name in RARE}
            for turn in range(ROUNDS_IN_A_PART):
                tapes = fresh_tapes(part, np.arange(ROUND), turn)
                works, rows, _ = targets["wide"].attempt(tapes, None)
                evaluator = Evaluator(works)
                for name, target in targets.items():
                    keys[name].append(tapes.keys[rows[target.required[0].met(works, evaluator)]])
            np.savez(path, **{name: np.concatenate(found) for name, found in keys.items()})
    return {name: np.concatenate([np.load(path)[name] for path in paths]) for name in RARE}


@pytest.fixture(scope="module")
def meeting(request):
    return long_run(request.config.cache.mkdir("rejection"))


def seconds_an_attempt(target):
    began = time.process_time()
    for turn in range(40):
        Rejection(1.0).accepted(target, fresh_tapes(1, np.arange(2048), turn))
    return (time.process_time() - began) / (40 * 2048)


@pytest.mark.parametrize("name", COMMON)
def test_common_rules(name, note):
    auto, reject = (prepare(example(name), seed=seed, method=way) for seed, way in enumerate(("auto", "reject")))
    (works, _, _), (reference, attempts, _) = made(auto, 1000), made(reject, 1000)
    assert stijl.check(works, auto.sketch)
    note(f"{name}: rejection accepts {1000 / attempts:.2%}; {auto.method}: AUC {auc(works, reference):.3f}")


@pytest.mark.parametrize("name", RARE)
def test_rare_rules(name, meeting, note):
    runs = [prepare(require=RARE[name], seed=seed) for seed in (1, 2, 3)]
    target, keys = runs[0].plan.target, meeting[name][:4000]
    reference = Rejection(1.0).accepted(target, Tapes(keys, np.empty((len(keys), 0)))).works
    rarity = PARTS * ROUNDS_IN_A_PART * ROUND / len(meeting[name]) * len(keys) / len(reference)

    count = WORKS[name]
    samples, attempts, seconds = zip(*(made(run, count) for run in runs), strict=True)
    one, twelve = (made(prepare(require=RARE[name], seed=4), few)[2] for few in (1, 12))
    assert all(stijl.check(works, require=RARE[name]) for works in samples)

    gain = count * rarity * seconds_an_attempt(target) / np.median(seconds)
    aucs = [auc(works, reference[:1000]) for works in samples]
    errors = errors_of_means(Batch.join(samples), reference)
    near = np.mean([nearness(works, reference) for works in samples], axis=0)
    note(
        f"{name}: 1 in {rarity:,.0f}, {len(reference)} reference works; {runs[0].method}, "
        f"{np.median(attempts) / count:.0f} attempts a work, {gain:.1f} times rejection; "
        f"1, 12 and {count} works in {one:.1f}, {twelve:.1f} and {np.median(seconds):.0f} s; "
        f"AUC {np.mean(aucs):.3f} {np.round(aucs, 3)}; errors of {COUNTED} {errors.round(1)}; "
        f"nearness {near.round(2)}"
    )


def test_rare_counts(note):
    """Too rare for plain rejection. Narrowed attempts with their weights give the answer."""
    run = prepare(require=RARE_COUNTS, seed=1)
    target, narrowing = run.plan.target, run.plan.method.narrowing
    parts, chances = [], []
    for turn in range(64):
        met = target.meeting_requirements(target.attempt(fresh_tapes(2, np.arange(ROUND), turn), narrowing))
        parts.append(met.works)
        chances.append(met.weights * np.exp(target.log_favour(met.works)))
    chances, random = np.concatenate(chances), np.random.default_rng(1)
    reference = Batch.join(parts)[np.flatnonzero(random.random(len(chances)) * chances.max() < chances)[:1000]]
    for each in (run, forcing_splitting(prepare(require=RARE_COUNTS, seed=2))):
        works, _, seconds = made(each, 1000)
        least_p = min(p_values(measured(works), measured(reference)))
        note(
            f"rare counts: 1 in {64 * ROUND / chances.sum():.1e}, {len(reference)} reference works; {each.method}, "
            f"1,000 works in {seconds:.1f} s; AUC {auc(works, reference):.3f}, least p {least_p:.2g}"
        )


def test_proofs(note):
    seconds = []
    for statements in IMPOSSIBLE:
        began = time.process_time()
        with pytest.raises(ImpossibleError):
            prepare(f'sketch "Test" {{\n{statements}\n}}')
        seconds.append(time.process_time() - began)
    note(f"the slowest of {len(seconds)} proofs, with its smallest conflict: {max(seconds):.2f} s")
