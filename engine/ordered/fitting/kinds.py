"""Sorting works into kinds: groups that are built alike, such as the periods and series of one painter."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.cluster import hierarchy

from stijl.engine.measures.feature_names import FEATURE_ROW
from stijl.grammar.geometry import Bools, Floats, Ints

USUAL_WORKS, LEAST_WORKS = 5, 3  # in a kind; none may stand for a single painting
MOST_KINDS = 16
YEAR_WEIGHT = 2.0


def traits_of(features: Floats, years: Sequence[int | None]) -> Floats:
    """[work, trait], scaled so that distances between works are about 1. A work's year counts where it is known."""
    of = features.view(FEATURE_ROW).ravel()
    counts = [of[name] for name in ("spanning_vertical", "spanning_horizontal", "leaning", "lines", "seams")]
    counts += [of["red"] + of["yellow"] + of["blue"], of["gray"] + of["black"]]
    shares = [of[name] for name in ("axis_x", "axis_y", "lines_x", "lines_y", "largest_x", "largest_y", "largest_cell")]
    shares += [of["gap_part"], np.sqrt(of["share_primary"])]
    values = np.transpose([*np.log1p(counts), *shares, *np.log([of["aspect"], of["line_width"]])])
    traits = ((values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 0.02)).clip(-3, 3)
    if known := [year for year in years if year is not None]:
        dates = np.array([[np.mean(known) if year is None else year] for year in years], float)
        traits = np.hstack([traits, YEAR_WEIGHT * (dates - dates.mean()) / max(dates.std(), 3.0)])
    return np.asarray(traits / math.sqrt(2 * max(traits.var(axis=0).sum(), 1.0)))


def sort_into_kinds(traits: Floats, wanted: Bools) -> Ints:
    """Each work's kind, numbered from 0. Wanted works share no kind with others, and come first."""
    kinds, count = np.zeros(len(traits), np.int64), 0
    for group in (wanted, ~wanted):
        if group.any():
            kinds[group] = count + _clustered(traits[group], min(round(group.sum() / USUAL_WORKS), MOST_KINDS))
            count = int(kinds.max()) + 1
    return kinds


def _clustered(traits: Floats, count: int) -> Ints:
    """Ward's clusters, of which any that is too small is shared out among the nearest others."""
    if count < 2:
        return np.zeros(len(traits), np.int64)
    kinds = hierarchy.cut_tree(hierarchy.ward(traits), count).ravel()
    while (sizes := np.bincount(kinds)).min() < LEAST_WORKS and len(sizes) > 1:
        distances = np.linalg.norm(traits[:, None] - _centers(traits, kinds), axis=2)
        distances[:, sizes.argmin()] = np.inf
        kinds = np.unique(np.where(kinds == sizes.argmin(), distances.argmin(axis=1), kinds), return_inverse=True)[1]
    return np.asarray(kinds, np.int64)


def _centers(traits: Floats, kinds: Ints) -> Floats:
    return np.array([traits[kinds == kind].mean(axis=0) for kind in range(kinds.max() + 1)])


def likeness(traits: Floats, kinds: Ints) -> Floats:
    """[kind, kind]: the correlation of their factors. A part is common to all, and a part is each kind's own."""
    centers = _centers(traits, kinds)
    distances = np.linalg.norm(centers[:, None] - centers, axis=2)
    return np.asarray(0.25 + 0.55 * np.exp(-((distances / 0.7) ** 2)) + 0.2 * np.eye(len(centers)))
