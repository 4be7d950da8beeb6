"""When a work was likely begun, and whether it is typical of a given year."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from stijl.engine.judge.filter import finite
from stijl.engine.judge.forest import Forest, Levels, read_forest, store_forest
from stijl.grammar.geometry import Bools, Floats, Ints

NEAR = 2  # years; a vote this close supports a year
WILDEST = 4.0  # deviations; no one feature counts for more


class Dates(NamedTuple):
    likely: Ints
    earliest: Ints
    latest: Ints


class Dating(NamedTuple):
    """Each tree votes for a year, and each year has a profile: the mean and spread of the roots of its levels.

    The median vote is the date. A mean would put a work that mixes two periods in the years between them.
    """

    voters: Forest
    first: int  # the first year begun, and that of the first profile
    last: int  # the last year in which a work was begun or finished
    columns: Ints  # the features that the profiles hold
    means: Floats  # [year, feature]
    spreads: Floats
    least_support: float = 0.0
    most_strangeness: float = np.inf

    def votes(self, works: Levels) -> Floats:
        return self.voters.value[self.voters.leaves(works)]

    def dates(self, works: Levels) -> Dates:
        earliest, likely, latest = np.rint(np.quantile(self.votes(works), [0.1, 0.5, 0.9], axis=1)).astype(np.int64)
        earliest, latest = np.minimum(earliest, likely - 1), np.maximum(latest, likely + 1)
        return Dates(likely, *(self.first + self.profile_for(years) for years in (earliest, latest)))

    def covers(self, years: Ints) -> Bools:
        return (self.first - 1 <= years) & (years <= self.last + 1)

    def profile_for(self, years: Ints) -> Ints:
        return np.clip(years - self.first, 0, len(self.means) - 1)

    def support(self, works: Levels, years: Ints) -> Floats:
        """The share of votes that fall near each work's year."""
        nearest = self.first + self.profile_for(years)
        return np.asarray((np.abs(self.votes(works) - nearest[:, None]) <= NEAR).mean(axis=1))

    def deviations(self, works: Levels, years: Ints) -> Floats:
        """[work, feature of the profiles]: how many spreads it lies from its year's mean."""
        profile = self.profile_for(years)
        return np.asarray((np.sqrt(works[:, self.columns]) - self.means[profile]) / self.spreads[profile])

    def strangeness(self, works: Levels, years: Ints) -> Floats:
        return np.asarray(np.square(self.deviations(works, years).clip(-WILDEST, WILDEST)).mean(axis=1))

    def is_typical(self, works: Levels, years: Ints) -> Bools:
        supported = self.support(works, years) >= self.least_support
        return self.covers(years) & supported & (self.strangeness(works, years) <= self.most_strangeness)

    def stored(self) -> dict[str, Any]:
        return {
            "first": self.first,
            "last": self.last,
            "least_support": self.least_support,
            "most_strangeness": self.most_strangeness,
            "means": self.means.astype(int).tolist(),
            "spreads": self.spreads.astype(int).tolist(),
            "voters": store_forest(self.voters),
        }

    @staticmethod
    def read(stored: Mapping[str, Any], columns: Ints) -> "Dating":
        means, spreads = (np.asarray_chkfinite(stored[key], np.float64) for key in ("means", "spreads"))
        if not (means.shape == spreads.shape == (len(means), len(columns)) and spreads.min() > 0):
            raise ValueError("its years' profiles do not fit its features")
        first, last = np.array([stored["first"], stored["last"]], np.int32).tolist()
        limits = finite(stored["least_support"]), finite(stored["most_strangeness"])
        return Dating(read_forest(stored["voters"], columns), first, last, columns, means, spreads, *limits)
