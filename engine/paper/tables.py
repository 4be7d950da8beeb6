"""The model's distributions as tables, so that each draw is one look-up by one slot of the tape."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from stijl.engine.paper.parameters import Parameters
from stijl.engine.sampler import MAX_LINES
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats, Ints

LEVELS = 1024  # equally likely values that stand for a continuous distribution
MIDDLES = (np.arange(LEVELS) + 0.5) / LEVELS
COUNTS = MAX_LINES + 1  # an axis has 0 to MAX_LINES inner grid points


class Tables(NamedTuple):
    aspects: Floats  # evenly spaced quantiles
    counts_up_to: Floats  # [nv * COUNTS + nh]: the probability of this pair or an earlier one
    first_counts: Ints  # [level]: where to start looking in those
    gaps: Floats  # [axis, level]: gamma variates, which make a Dirichlet once scaled to sum to 1
    fates: Floats  # [fate, level]: likewise
    colors_up_to: Floats  # [colour]: the probability of this colour or an earlier one
    work_widths: Floats  # [level]: the factor that all of a work's lines share
    line_widths: Floats  # [axis, level]: the rest of a width, as a share of the shorter side


def tables_for(parameters: Parameters) -> Tables:
    normal = np.array([NormalDist().inv_cdf(share) for share in MIDDLES.tolist()])
    counts, colors = np.cumsum(count_odds(parameters)), np.cumsum(parameters.colors)
    return Tables(
        np.array(parameters.aspect_quantiles),
        counts / counts[-1],
        np.searchsorted(counts / counts[-1], np.arange(LEVELS) / LEVELS, side="right"),
        np.array([gamma_quantiles(shape) for shape in parameters.spacing]),
        np.array([gamma_quantiles(shape) for shape in parameters.segments]),
        colors / colors[-1],
        _exp(parameters.width_spread_of_works * normal),
        np.outer(parameters.median_widths, _exp(parameters.width_spread_of_lines * normal)),
    )


def _exp(logarithms: Floats) -> Floats:
    return np.asarray(np.exp(logarithms.clip(-200, 200)))


def gamma_quantiles(shape: float) -> Floats:
    """By integrating the density of the logarithm, which takes less time than importing SciPy."""
    if shape < 1e-12:  # as good as none, and the steps below would overflow
        return np.zeros(LEVELS)
    reach = 7 / math.sqrt(shape)
    logarithms = math.log(shape) + np.linspace(-max(reach, 16 / shape), math.log1p(reach + 20 / shape), 20_001)
    log_density = shape * logarithms - np.exp(logarithms)
    density = np.exp(log_density - log_density.max())
    below = np.cumsum(density) - density / 2
    return _exp(np.interp(MIDDLES * density.sum(), below, logarithms))


def count_odds(parameters: Parameters) -> Floats:
    """[nv, nh]: the probability of so many inner grid points, given that nv is at least 1."""
    vertical, horizontal = np.ogrid[:COUNTS, :COUNTS]
    difference = np.abs(vertical - (horizontal - 2))
    odds = _poisson(parameters.horizontal_rate)[horizontal] * _poisson(parameters.difference_rate)[difference]
    odds *= np.where(difference == 0, 1.0, 0.5) * (vertical >= 1)
    if not odds.sum() > 0:
        raise StijlError(f"the style gives no work from 1 to {MAX_LINES} vertical lines", "fit it on other works")
    return np.asarray(odds / odds.sum())


def _poisson(rate: float) -> Floats:
    return np.array([math.exp(-rate) * rate**count / math.factorial(count) for count in range(COUNTS + 2)])
