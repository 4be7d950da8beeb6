"""Learning one choice's factors from traced works: a conditional logit model with a Gaussian prior.

The prior makes neighbouring entries of a factor alike, and the same entry alike in kinds of work that are alike.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import optimize

from stijl.engine.ordered.factors import Candidate
from stijl.engine.ordered.fitting.evidence import Evidence
from stijl.engine.ordered.parameters import Bins, Weights
from stijl.grammar.geometry import Floats, offsets_of

SHARED_BY_CATEGORIES = 0.5  # of the variance, among the rows or the layers of a factor
TREND = 2.0  # the variance of a slow trend along a scale, against 1 for its detail
BELL = 5.0  # that of a slope and a curve over the whole scale, by which odds keep falling where no work was seen
NEGLIGIBLE = 0.02  # a variance too small to spend a parameter on


class Regression:
    """Entries lie in one flat array: by factor, then by kind unless the kinds share the factor, then by bin.

    They are a linear function of parameters that are independent and standard normal beforehand.
    """

    def __init__(self, candidates: Sequence[Candidate], covariances: Sequence[Floats]) -> None:
        """Each factor has a covariance over the kinds, which has one row if they share it."""
        self.factors, self.rows = [each.factor for each in candidates], [len(each) for each in covariances]
        self._bases, self._mixings = [_basis(each) for each in candidates], [_root(each) for each in covariances]
        self._means = np.concatenate(
            [np.tile(_prior(each), rows) for each, rows in zip(candidates, self.rows, strict=True)]
        )
        pairs = list(zip(self._mixings, self._bases, strict=True))
        self._entry_cuts = offsets_of([len(mixing) * len(basis) for mixing, basis in pairs])[1:-1]
        self._cuts = offsets_of([mixing.shape[1] * basis.shape[1] for mixing, basis in pairs])[1:]
        self._parameters = np.zeros(self._cuts[-1])
        self.logs = self._means

    def learn(self, evidence: Evidence, pull: Floats | float = 0.0) -> None:
        """Find the likeliest entries, starting from the last. `pull` is added to the slope of the log likelihood."""

        def cost(parameters: Floats) -> tuple[float, Floats]:
            logs = self._logs_at(parameters)
            log_likelihoods, slope = evidence.at(logs)
            gain = log_likelihoods.sum() + np.sum(pull * (logs - self._means))
            return float(parameters @ parameters / 2 - gain), parameters - self._to_parameters(slope + pull)

        options = {"maxiter": 150, "ftol": 1e-5, "maxcor": 6}
        self._parameters = optimize.minimize(cost, self._parameters, jac=True, method="L-BFGS-B", options=options).x
        self.logs = self._logs_at(self._parameters)

    def weights(self) -> list[Weights]:
        parts = zip(self.factors, np.split(self.logs, self._entry_cuts), strict=True)
        return [Weights(factor, logs.reshape(-1, factor.size)) for factor, logs in parts]

    def _logs_at(self, parameters: Floats) -> Floats:
        parts = zip(self._mixings, np.split(parameters, self._cuts[:-1]), self._bases, strict=True)
        changes = [mixing @ part.reshape(mixing.shape[1], -1) @ basis.T for mixing, part, basis in parts]
        return np.asarray(self._means + np.concatenate(changes, axis=None))

    def _to_parameters(self, slope: Floats) -> Floats:
        parts = zip(self._mixings, np.split(slope, self._entry_cuts), self._bases, strict=True)
        return np.concatenate([mixing.T @ part.reshape(len(mixing), -1) @ basis for mixing, part, basis in parts], None)


def _prior(candidate: Candidate) -> Floats:
    middles = np.meshgrid(*map(_middles, candidate.factor.sides), indexing="ij")
    return np.ravel(candidate.prior(*middles) if candidate.prior else 0 * middles[0]).astype(np.float64)


def _middles(bins: Bins) -> Floats:
    edges = np.array(bins.edges)
    first, last = np.diff(edges)[[0, -1]] if len(edges) > 1 else (1.0, 1.0)
    return np.convolve(np.r_[edges[0] - first, edges, edges[-1] + last], [0.5, 0.5], "valid")


def _root(covariance: Floats, least: float = 1e-9) -> Floats:
    variances, directions = np.linalg.eigh(covariance)
    return np.asarray((directions * np.sqrt(variances.clip(0)))[:, variances > least])


def _basis(candidate: Candidate) -> Floats:
    """[entry, parameter]"""
    return _basis_of(tuple((len(bins.edges) + 1, bins.reach) for bins in candidate.factor.sides), candidate.bell)


@functools.cache
def _basis_of(sides: tuple[tuple[int, float], ...], has_bell: bool) -> Floats:
    *leading, last = sides
    covariances: list[Any] = [*(_covariance(*side, SHARED_BY_CATEGORIES) for side in leading), _covariance(*last, 0.0)]
    if has_bell:
        along = np.linspace(-1, 1, last[0])
        covariances[-1] = covariances[-1] + BELL * (np.outer(along, along) + np.outer(along**2, along**2))
    kron: Any = np.kron
    return _root(functools.reduce(kron, covariances), NEGLIGIBLE)


def _covariance(size: int, reach: float, shared: float) -> Floats:
    if not reach:
        return shared + (1 - shared) * np.eye(size)
    apart = np.subtract.outer(np.arange(size), np.arange(size))
    detail, trend = (np.exp(-((apart / scale) ** 2) / 2) for scale in (reach, max(3 * reach, size / 5)))
    return np.asarray((detail + TREND * trend) / (1 + TREND if shared else 1))
