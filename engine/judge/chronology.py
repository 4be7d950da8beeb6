"""Learning to date works, with the limits of what is typical set on held-out folds."""

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from stijl.engine.judge.dating import Dating
from stijl.engine.judge.forest import Levels, forest_of
from stijl.engine.judge.ratios import SEED, folds
from stijl.grammar.geometry import Floats, Ints

VOTERS = 75
FOLDS = 10
NEIGHBOURS = 12  # a year's profile reaches at least as far as its so-many nearest works
POOLED = 0.2  # of each year's variance is that of all the years
FALSE_ALARMS = 0.03  # the share of held-out works that each of the two tests of typicality may fail
MOST_YEARS = 300  # from the first work to the last


def can_be_dated(years: Ints, groups: Ints) -> bool:
    return len(np.unique(groups)) >= FOLDS and 0 < int(np.ptp(years)) <= MOST_YEARS


def learn_dating(works: Levels, years: Ints, last: int, groups: Ints) -> tuple[Dating, dict[str, float]]:
    """A dating, and how it did on works that it had not seen."""
    errors, inside, support, strangeness = np.empty((4, len(works)))
    for trained, tested in folds(groups, FOLDS):
        dating, truth = _fitted(works[trained], years[trained], last), years[tested]
        likely, earliest, latest = dating.dates(works[tested])
        errors[tested], inside[tested] = np.abs(likely - truth), (earliest <= truth) & (truth <= latest)
        support[tested] = dating.support(works[tested], truth)
        strangeness[tested] = dating.strangeness(works[tested], truth)
    least_support = float(np.quantile(support, FALSE_ALARMS, method="lower"))
    most_strangeness = float(np.quantile(strangeness, 1 - FALSE_ALARMS, method="higher"))
    held_out = {
        "date_error": errors.mean(),
        "date_error_of_median": np.abs(years - np.median(years)).mean(),
        "date_in_range": inside.mean(),
        "untypical": np.mean((support < least_support) | (strangeness > most_strangeness)),
    }
    limits = {"least_support": round(least_support - 1e-3, 3), "most_strangeness": round(most_strangeness + 1e-3, 3)}
    return _fitted(works, years, last)._replace(**limits), held_out  # type: ignore[arg-type]


def _fitted(works: Levels, years: Ints, last: int) -> Dating:
    trees = ExtraTreesRegressor(VOTERS, max_features=0.3, min_samples_split=3, random_state=SEED).fit(works, years)
    voters = forest_of(trees.estimators_)
    means, spreads = _profiles(np.sqrt(works), years)
    columns = np.arange(works.shape[1])
    return Dating(voters._replace(value=voters.value.round()), int(years.min()), last, columns, means, spreads)


def _profiles(values: Floats, years: Ints) -> tuple[Floats, Floats]:
    """[year, feature]: the mean and the spread, over the works of about that year."""
    apart = np.abs(np.arange(years.min(), years.max() + 1)[:, None] - years)
    reach = np.sort(apart, axis=1)[:, :NEIGHBOURS].max(axis=1, keepdims=True).clip(1)
    weights = np.exp(-0.5 * (apart / reach) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    means = weights @ values
    variances = (1 - POOLED) * (weights @ values**2 - means**2).clip(0) + POOLED * values.var(axis=0)
    return means.round(), np.sqrt(variances).round().clip(1)
