"""Sorting works into kinds: small groups that are built alike, such as the versions of one design."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.cluster import hierarchy

from stijl.engine.measures.feature_names import FEATURE_ROW
from stijl.grammar.geometry import Bools, Floats, Ints

MOST_KINDS, MOST_LENDING = 56, 16  # of the works that the style follows, and of those that only lend it strength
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
    """Each work's kind, by Ward's clustering. Wanted works share no kind with others, and come first."""
    kinds, count = np.zeros(len(traits), np.int64), 0
    for group, most in ((wanted, MOST_KINDS), (~wanted, MOST_LENDING)):
        if group.sum() > most:
            kinds[group] = count + hierarchy.cut_tree(hierarchy.ward(traits[group]), most).ravel()
        else:
            kinds[group] = count + np.arange(group.sum())
        count = int(kinds.max()) + 1
    return kinds


def _centers(traits: Floats, kinds: Ints) -> Floats:
    return np.array([traits[kinds == kind].mean(axis=0) for kind in range(kinds.max() + 1)])


def likeness(traits: Floats, kinds: Ints) -> Floats:
    """[kind, kind]: the correlation of their factors. A part is common to all, and a part is each kind's own."""
    centers = _centers(traits, kinds)
    distances = np.linalg.norm(centers[:, None] - centers, axis=2)
    return np.asarray(0.15 + 0.35 * np.exp(-((distances / 0.5) ** 2)) + 0.5 * np.eye(len(centers)))
