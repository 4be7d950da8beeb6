"""Matching: from a pool of works for each level, sets of one work each that are alike in some measures.

Whole numbers are matched exactly, and others to the nearest neighbour within a caliper. Sets are taken in the order in
which they were drawn, since the closest ones would be those with no colour at all. Then sets are exchanged until the
levels' means agree.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stijl.grammar.geometry import Bools, Floats, Ints

# Differences between the levels' means, in standard deviations.
AIMED_AT, TOLERATED, TOLERATED_OF_FEW = 0.03, 0.06, 0.1
WIDEST_EXACT = 25.0  # whole numbers with a larger standard deviation are matched as other numbers are
NEIGHBOURS = 12
FEW_SETS = 10  # too few to show their own standard deviation, so the pools' is used
SPARE_SETS = 200

Pools = Sequence[Floats]  # for each level: [work, measure]


class Blame(NamedTuple):
    level: int
    measure: int


def spread_of(pools: Pools) -> Floats:
    """Each measure's standard deviation within a level, pooled."""
    squares = sum(((pool - pool.mean(axis=0)) ** 2).sum(axis=0) for pool in pools)
    return np.asarray(np.sqrt(squares / max(sum(len(pool) - 1 for pool in pools), 1)))


def differences(pools: Pools, spread: Floats | None = None) -> Floats:
    """For each measure, the highest level's mean less the lowest's, in standard deviations (Cohen's d)."""
    means = np.array([pool.mean(axis=0) for pool in pools])
    apart = np.ptp(means, axis=0)
    with np.errstate(all="ignore"):
        scaled = apart / (spread_of(pools) if spread is None else spread)
    return np.where(apart <= 1e-9 * np.abs(means).max(axis=0), 0.0, scaled)


def are_whole(pools: Pools) -> Bools:
    return np.asarray(
        np.all([(pool % 1 == 0).all(axis=0) for pool in pools], axis=0) & (spread_of(pools) <= WIDEST_EXACT)
    )


def matched_sets(pools: Pools, count: int, caliper: float) -> tuple[Ints, bool]:
    """[set, level]: rows of the pools. They are a success if they are `count`, and the levels' means agree."""
    sets = close_sets(pools, 3 * count + SPARE_SETS, caliper)
    if len(sets) < count:
        return sets, False
    values = np.array([pool[rows] for pool, rows in zip(pools, sets.T, strict=True)])
    spread, tolerated = (spread_of(pools), TOLERATED_OF_FEW) if count < FEW_SETS else (None, TOLERATED)
    chosen = _balanced(values, count, spread)
    return sets[chosen], bool((differences(list(values[:, chosen]), spread) < tolerated).all())


def close_sets(pools: Pools, most: int, caliper: float) -> Ints:
    """Each work of the smallest pool takes its nearest free work in every other, if none is beyond the caliper."""
    from scipy.spatial import KDTree

    units = np.where(are_whole(pools), 0.5 / caliper, np.maximum(spread_of(pools), 1e-9))
    # The last coordinate parts equal works, which would otherwise all have the same few neighbours.
    points = [np.column_stack([pool / units, np.linspace(0, 1e-3, len(pool))]) for pool in pools]
    anchors = min(points, key=len)
    nearest = np.array(
        [KDTree(own).query(anchors, NEIGHBOURS, p=np.inf, distance_upper_bound=caliper)[1] for own in points]
    )
    sizes = np.array([*map(len, pools)])  # a pool's size stands for no neighbour
    taken, sets = [{size} for size in sizes.tolist()], []
    for anchor in np.flatnonzero((nearest[:, :, 0].T < sizes).all(axis=1)):
        choices = zip(nearest[:, anchor].tolist(), taken, strict=True)
        rows = [next((row for row in near if row not in used), None) for near, used in choices]
        if None not in rows:
            sets.append(rows)
            for row, used in zip(rows, taken, strict=True):
                used.add(row)
        if len(sets) == most:
            break
    return np.array(sets, np.int64).reshape(-1, len(pools))


def _balanced(values: Floats, count: int, spread: Floats | None) -> Bools:
    """Which sets to keep, given their values by level, set and measure."""
    chosen = np.arange(values.shape[1]) < count
    units = np.maximum(spread_of(list(values)) if spread is None else spread, 1e-9)
    leanings = np.hstack(list((values - values.mean(axis=0)) / units))  # [set, level and measure]
    while not chosen.all() and (differences(list(values[:, chosen]), spread) > AIMED_AT).any():
        total, kept, spare = leanings[chosen].sum(axis=0), np.flatnonzero(chosen), np.flatnonzero(~chosen)
        worst = kept[np.argsort(-leanings[kept] @ total, kind="stable")[:NEIGHBOURS]]
        left = ((total - leanings[worst, None] + leanings[spare]) ** 2).sum(axis=2)
        if left.min() >= (total @ total) * (1 - 1e-9):
            break
        leaving, joining = np.unravel_index(left.argmin(), left.shape)
        chosen[worst[leaving]], chosen[spare[joining]] = False, True
    return chosen


def overlaps(pools: Pools) -> Floats:
    """For each measure, the share of their works that all the levels have in common, from 0 to 1."""
    shared = []
    for measure, unit in enumerate(np.where(are_whole(pools), 1.0, np.maximum(spread_of(pools) / 2, 1e-9))):
        bins, places = np.unique(np.concatenate([pool[:, measure] // unit for pool in pools]), return_inverse=True)
        own = np.split(places, np.cumsum([*map(len, pools)])[:-1])
        shared.append(np.min([np.bincount(each, minlength=len(bins)) / len(each) for each in own], axis=0).sum())
    return np.array(shared)


def blame(pools: Pools) -> Blame:
    """The measure in which the levels overlap least, and the level without which they would overlap most."""
    measure = int(overlaps(pools).argmin())
    columns = [pool[:, [measure]] for pool in pools]
    means = np.array([column.mean() for column in columns])
    without = [overlaps(columns[:level] + columns[level + 1 :])[0].round(2) for level in range(len(pools))]
    return Blame(int(np.lexsort((np.abs(means - np.median(means)).round(9), without))[-1]), measure)
