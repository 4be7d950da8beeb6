"""The examples of docs/arrangements.md against free generation, and a fine grid against no grid."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_score

import stijl
from stijl.engine.measures.features import features

EXAMPLES = Path(__file__).parents[1] / "examples"
CASES = [(name, {}) for name in ("wall", "quilt", "panel", "banner")] + [("posters", {"n": n}) for n in (1, 2, 3)]
WORKS = 8192


def cpu_rate(sketch, **settings):
    start = time.process_time()
    stijl.generate(sketch, n=WORKS, seed=1, jobs=1, **settings)
    return WORKS / (time.process_time() - start)


@pytest.mark.parametrize("filtered", [True, False])
@pytest.mark.parametrize(("name", "constants"), CASES)
def test_rate(note, name, constants, filtered):
    sketch = EXAMPLES / f"{name}.stijl"
    rounds = [(cpu_rate(sketch, set=constants, filter=filtered), cpu_rate(None, filter=filtered)) for _ in range(3)]
    rate, free = np.max(rounds, axis=0)
    note(f"{name} {constants or ''}, filter {filtered}: {rate:,.0f} a second, {rate / free:.2f} of free (target 0.25)")


@pytest.mark.parametrize(("name", "constants"), CASES)
def test_twelve_works(note, tmp_path, name, constants):
    command = [Path(sys.executable).with_name("stijl"), "generate", EXAMPLES / f"{name}.stijl", "-n", "12"]
    command += ["-o", tmp_path / "works.png", *(f"--set={key}={value}" for key, value in constants.items())]
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds.append(time.perf_counter() - start)
    note(f"{name} {constants or ''}: 12 works in {min(seconds):.2f} s (target 2)")


def test_a_fine_grid_is_not_told_from_none(note):
    sketches = None, stijl.parse("sketch {\ngrid 0.5\n}")
    table = np.vstack([features(stijl.generate(sketch, n=3000, seed=seed)) for seed, sketch in enumerate(sketches)])
    areas = cross_val_score(HistGradientBoostingClassifier(), table, np.repeat([0, 1], 3000), scoring="roc_auc", cv=3)
    note(f"a grid of 0.5 mm against none: AUC {areas.mean():.3f} (target 0.55)")
