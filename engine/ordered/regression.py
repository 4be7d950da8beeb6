"""Learning one site's factors from traced choices: a conditional logit model with a Gaussian prior.

The prior makes neighbouring entries of a factor alike, and the same entry alike in kinds of work that are alike.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

from stijl.engine.ordered.board import NONE
from stijl.engine.ordered.sites import LAYOUTS, Site, Steps
from stijl.engine.ordered.tracing import Choice
from stijl.grammar.geometry import Bools, Floats, Ints, offsets_of, owners

SHARED_BY_CATEGORIES = 0.5  # of the variance, among the rows or the layers of a factor
TREND = 2.0  # the variance of a slow trend along a scale, against 1 for its detail
NEGLIGIBLE = 0.02  # a variance too small to spend a parameter on


class Evidence(NamedTuple):
    """All the choices made at one site. Choice i's options are the rows from `offsets[i]` up to the next."""

    entries: Ints  # [option, factor], counted from the site's first entry; NONE where a factor has no say
    log_bases: Floats  # [option]
    offsets: Ints
    picked: Ints  # [choice]: the row of the option picked
    works: Ints  # [choice]

    def of_works(self, wanted: Bools) -> "Evidence":
        kept = wanted[self.works]
        rows, offsets = kept[owners(self.offsets)], offsets_of(np.diff(self.offsets)[kept])
        picked = offsets[:-1] + (self.picked - self.offsets[:-1])[kept]
        return Evidence(self.entries[rows], self.log_bases[rows], offsets, picked, self.works[kept])


def entries_of(site: Site) -> slice:
    own = [layout.entries for layout in LAYOUTS.values() if layout.site == site]
    return slice(own[0].start, own[-1].stop)


def evidence_at(site: Site, traces: Sequence[Sequence[Choice]]) -> Evidence:
    made = [(work, choice) for work, choices in enumerate(traces) for choice in choices if choice.site == site]
    offsets = offsets_of([len(choice.bases) for _, choice in made])
    rows = [row for _, choice in made for row in choice.entries]
    entries = np.array([*itertools.zip_longest(*rows, fillvalue=NONE)], np.int64, ndmin=2).T[: len(rows)]
    return Evidence(
        np.where(entries == NONE, NONE, entries - entries_of(site).start),
        np.log([base for _, choice in made for base in choice.bases]),
        offsets,
        offsets[:-1] + np.array([choice.picked for _, choice in made], np.int64),
        np.array([work for work, _ in made], np.int64),
    )


def learn(site: Site, evidence: Evidence, kinds: Ints, covariance: Floats) -> Floats:
    """The likeliest logarithms of a site's entries, by kind, given each work's kind and the kinds' covariance."""
    basis, mixing = _basis(site), np.linalg.cholesky(covariance)
    shape, size = (len(covariance), basis.shape[1]), basis.shape[0]
    if not len(evidence.works):
        return np.zeros((len(covariance), size))
    choice_of = owners(evidence.offsets)
    design = _design(evidence.entries, (kinds[evidence.works] * size)[choice_of, None], len(covariance) * size)
    transposed = design.T

    def cost(flat: Floats) -> tuple[float, Floats]:
        scores = design @ (mixing @ flat.reshape(shape) @ basis.T).ravel() + evidence.log_bases
        odds = np.exp(scores.clip(-300, 300))
        totals = np.add.reduceat(odds, evidence.offsets[:-1])
        surplus = odds / totals[choice_of]
        surplus[evidence.picked] -= 1
        slope = mixing.T @ (transposed @ surplus).reshape(-1, size) @ basis
        return float(np.log(totals).sum() - scores[evidence.picked].sum() + flat @ flat / 2), slope.ravel() + flat

    options = {"maxiter": 150, "ftol": 1e-5, "maxcor": 6}
    found = optimize.minimize(cost, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(mixing @ found.x.reshape(shape) @ basis.T)


def log_likelihoods(evidence: Evidence, logs: Floats, works: int) -> Floats:
    """[work, kind]: how likely each work's choices at a site are in each kind."""
    totals = np.zeros((works, len(logs)))
    if len(evidence.works):
        scores = _design(evidence.entries, 0, logs.shape[1]) @ logs.T + evidence.log_bases[:, None]
        each = scores[evidence.picked] - np.log(np.add.reduceat(np.exp(scores), evidence.offsets[:-1]))
        np.add.at(totals, evidence.works, each)
    return totals


def _design(entries: Ints, shifts: Ints | int, columns: int) -> sparse.csr_array:
    used = entries != NONE
    return sparse.csr_array(
        (np.ones(used.sum()), (entries + shifts)[used], offsets_of(used.sum(axis=1))), (len(used), columns)
    )


@functools.cache
def _basis(site: Site) -> Floats:
    """[entry, parameter]: independent standard normal parameters give the entries their prior."""
    blocks = []
    for layout in LAYOUTS.values():
        if layout.site == site:
            *leading, last = layout.sides
            covariances = [*(_covariance(side, SHARED_BY_CATEGORIES) for side in leading), _covariance(last, 0.0)]
            whole: Any = functools.reduce(sparse.kron, covariances)
            variances, directions = np.linalg.eigh(whole.toarray())
            blocks.append((directions * np.sqrt(variances.clip(0)))[:, variances > NEGLIGIBLE])
    return np.asarray(sparse.block_diag(blocks).toarray())


def _covariance(side: int | Steps, shared: float) -> Floats:
    if isinstance(side, int):
        return shared + (1 - shared) * np.eye(side)
    apart = np.subtract.outer(np.arange(side.size), np.arange(side.size))
    detail, trend = (np.exp(-((apart / reach) ** 2) / 2) for reach in (side.reach, max(3 * side.reach, side.size / 5)))
    return np.asarray((detail + TREND * trend) / (1 + TREND if shared else 1))
