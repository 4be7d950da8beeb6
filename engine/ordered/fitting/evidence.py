"""All the times that traced works made one choice, and how likely what they did is under some factors' entries."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from stijl.engine.ordered.density.tracing import Trace
from stijl.engine.ordered.parameters import Factor
from stijl.grammar.geometry import Floats, Ints, offsets_of, owners, take_lists

LEFT_OUT = -1  # in place of a work's kind


class Evidence:
    def __init__(self, traced: Trace, kinds: Ints, factors: Sequence[Factor], rows: Sequence[int]) -> None:
        """`rows` says for how many kinds each factor has entries. The factors are all of one choice."""
        notes, works = traced.notes, owners(traced.offsets)
        times = (notes["choice"] == factors[0].choice.number) & (notes["options"] > 1) & (kinds[works] != LEFT_OUT)
        all_offsets = offsets_of(notes["options"])
        options, offsets = take_lists(np.arange(all_offsets[-1]), all_offsets, np.flatnonzero(times))
        self.works, self._time_of = works[times], owners(offsets)
        self._log_bases, fits = np.log(traced.bases[options]), traced.fits[options]
        self._fitting = np.flatnonzero(fits)
        self._fits = fits[self._fitting]

        starts = offsets_of([factor.size * count for factor, count in zip(factors, rows, strict=True)])
        columns = np.empty((len(options), len(factors)), np.int32)
        for column, factor, count, start in zip(columns.T, factors, rows, starts, strict=False):
            by_time, by_option = start + kinds[self.works] * factor.size * (count > 1), 0
            for bins, by_level in zip(factor.sides, factor.offsets(), strict=True):
                if factor.is_of_options(bins):
                    by_option += by_level[traced.levels[options, bins.feature.number]]
                else:
                    by_time += by_level[traced.levels[options[offsets[:-1]], bins.feature.number]]
            column[:] = by_time[self._time_of] + by_option
        entries = np.ones(columns.size), columns.ravel(), np.arange(len(options) + 1, dtype=np.int32) * len(factors)
        self._design = sparse.csr_array(entries, (len(options), starts[-1]))
        self._transposed = self._design.T

    def at(self, logs: Floats, by_work: Floats | None = None) -> tuple[Floats, Floats]:
        """Each time's log likelihood, and the slope of their sum, in which each work may count so many times."""
        odds, times = np.exp((self._design @ logs + self._log_bases).clip(-300, 300)), self._time_of[self._fitting]
        fitting = odds[self._fitting] * self._fits
        totals, densities = np.bincount(self._time_of, odds), np.bincount(times, fitting)
        counts = np.ones(len(totals)) if by_work is None else by_work[self.works]
        surplus = -odds * (counts / totals)[self._time_of]
        surplus[self._fitting] += fitting * (counts / densities)[times]
        return np.log(densities / totals), self._transposed @ surplus
