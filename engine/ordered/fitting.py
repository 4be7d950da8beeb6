"""Fitting the ordered model to real works."""

from typing import Any

import numpy as np
from scipy import ndimage

from stijl.engine.ordered.derivation import Derivation, derivations
from stijl.engine.ordered.kinds import likeness, sort_into_kinds, traits_of
from stijl.engine.ordered.parameters import Parameters, write_parameters
from stijl.engine.ordered.regression import entries_of, evidence_at, learn
from stijl.engine.ordered.sites import ENTRIES, LAYOUTS
from stijl.engine.ordered.tracing import trace
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats
from stijl.grammar.words import X, Y

LEARNED_SITES = list(dict.fromkeys(layout.site for layout in LAYOUTS.values()))


def fit(batch: Batch, years: tuple[int, int] | None = None) -> dict[str, Any]:
    works = derivations(batch)
    dates = [work.info.finished or work.info.year for work in batch]
    wanted = np.array([years is None or (date is not None and years[0] <= date <= years[1]) for date in dates])
    traces, traits = [trace(work)[0] for work in works], traits_of(works, dates)
    kinds = sort_into_kinds(traits, wanted, 8)
    logs = np.zeros((kinds.max() + 1, ENTRIES))
    for site in LEARNED_SITES:
        logs[:, entries_of(site)] = learn(site, evidence_at(site, traces), kinds, likeness(traits, kinds))
    shares = np.bincount(kinds[wanted]) / wanted.sum()
    chosen = [work for work, is_wanted in zip(works, wanted, strict=True) if is_wanted]
    return write_parameters(Parameters(shares, logs[: len(shares)], _positions(chosen)))


def _positions(works: list[Derivation]) -> Floats:
    """Where lines lie on each axis, smoothed, for the positions that a sketch leaves open."""
    found = [
        [line.position / work.canvas[axis] for work in works for line in work.lines if line.axis == axis]
        for axis in (X, Y)
    ]
    counts = ndimage.gaussian_filter1d(np.array([np.histogram(each, 40, (0, 1))[0] for each in found], float), 2.0)
    counts += 0.1 * counts.mean() + 0.1
    counts[:, [0, -1]] /= 4  # a line there would hardly fit
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
