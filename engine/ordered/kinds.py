"""Sorting works into kinds: groups that are built alike, such as the periods and series of one painter."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.cluster import hierarchy

from stijl.engine.ordered.board import FAR
from stijl.engine.ordered.derivation import Derivation
from stijl.grammar.geometry import Bools, Floats, Ints
from stijl.grammar.words import BLACK, GRAY, PRIMARIES, X, Y

LEAST_WORKS = 4  # in a kind, so that none stands for a single painting
YEAR_WEIGHT = 2.0


def traits_of(works: Sequence[Derivation], years: Sequence[int | None]) -> Floats:
    """[work, trait], scaled so that distances between works are about 1. A work's year counts where it is known."""
    traits = _standardized(np.array([_traits(work) for work in works]))
    known = [year for year in years if year is not None]
    if known:
        dates = np.array([[np.mean(known) if year is None else year] for year in years], float)
        traits = np.hstack([traits, YEAR_WEIGHT * (dates - dates.mean()) / max(dates.std(), 3.0)])
    return np.asarray(traits / math.sqrt(2 * max(traits.var(axis=0).sum(), 1.0)))


def _standardized(values: Floats) -> Floats:
    return np.asarray(((values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 0.02)).clip(-3, 3))


def _traits(work: Derivation) -> list[float]:
    spanning = [
        [line.position / work.canvas[axis] for line in work.lines[: work.spanning] if line.axis == axis]
        for axis in (X, Y)
    ]
    shares = [
        (area.color, math.prod((area.sides[axis + FAR] - area.sides[axis]) / work.canvas[axis] for axis in (X, Y)))
        for area in work.areas
    ]
    primaries = [share for color, share in shares if color in PRIMARIES]
    widths = np.log([line.width for line in work.lines])
    middles = [[line.position / work.canvas[axis] - 0.5 for line in work.lines if line.axis == axis] for axis in (X, Y)]
    return [
        *(math.log1p(len(positions)) for positions in spanning),
        *(min(np.abs(offsets), default=0.5) for offsets in middles),
        *(float(np.mean(positions)) if positions else 0.5 for positions in spanning),
        math.log1p(len(work.lines) - work.spanning),
        math.log(len(work.lines)),
        math.log1p(len(primaries)),
        math.sqrt(sum(primaries)),
        math.log1p(sum(color in (GRAY, BLACK) for color, _ in shares)),
        math.log1p(sum(gap > 0 for line in work.lines for gap in line.gaps)),
        math.log(work.canvas[X] / work.canvas[Y]),
        float(widths.mean()),
    ]


def sort_into_kinds(traits: Floats, wanted: Bools, size: float) -> Ints:
    """Kinds of about `size` works each, numbered from 0. Wanted works share no kind with others, and come first."""
    kinds, count = np.zeros(len(traits), np.int64), 0
    for group in (wanted, ~wanted):
        if group.any():
            kinds[group] = count + _clustered(traits[group], round(group.sum() / size))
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
