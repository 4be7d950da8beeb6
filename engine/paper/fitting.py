"""Maximum likelihood for each parameter of the paper's model."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import optimize, special

from stijl.engine.paper.parameters import DELETED, FATES, INVISIBLE, PRESENT, Parameters, read_parameters
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats, Geometry, Ints, owners, work_at
from stijl.grammar.grid import OPEN, SEAM, Grid, grid_for, lay_out
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, X, Y

ASPECT_QUANTILES = 201
MOST_ASPECTS = 1000  # the leave-one-out likelihood is quadratic, so a larger set is thinned to its quantiles
SHAPES = (1e-3, 1e4)  # the range of a Dirichlet's parameters: on identical works, the likelihood has no maximum


def fit(batch: Batch) -> dict[str, Any]:
    """The parameters under which these legal works are likeliest, as a style stores them."""
    if len(batch) < 2:
        raise StijlError(f"the paper's model needs at least 2 works to fit, and there is {len(batch) or 'none'}")
    geometry = batch.geometry
    nv, nh = np.diff(geometry.x_offsets) - 2, np.diff(geometry.y_offsets) - 2
    colors = np.bincount(structure(batch).cells["color"], minlength=len(COLORS))
    bandwidth, aspect_quantiles = fit_aspects(geometry.canvas[:, X] / geometry.canvas[:, Y])
    parameters = Parameters(
        bandwidth,
        aspect_quantiles,
        float(nh.mean()),
        float(np.abs(nv - (nh - 2)).mean()),
        [fit_spacing(geometry, axis) for axis in (X, Y)],
        fit_segments(count_fates(batch)),
        (colors / colors.sum()).tolist(),
        *fit_widths(geometry),
    )
    return Parameters(*map(_rounded, parameters)).stored()


def summary(stored: Mapping[str, Any]) -> list[tuple[str, float]]:
    """The names and values of the paper's Table 1, and then those of the line widths."""
    parameters = read_parameters(stored)
    return [
        ("bandwidth", parameters.bandwidth),
        ("λh", parameters.horizontal_rate),
        ("λd", parameters.difference_rate),
        *zip(("αv", "αh"), parameters.spacing, strict=True),
        *zip(FATES, parameters.segments, strict=True),
        *zip(COLORS, parameters.colors, strict=True),
        *zip(("vertical width", "horizontal width"), parameters.median_widths, strict=True),
        ("width spread of works", parameters.width_spread_of_works),
        ("width spread of lines", parameters.width_spread_of_lines),
    ]


def _rounded(value: Any) -> Any:
    """To the digits that the optimisers settle, so that a fit is the same on any machine."""
    return [_rounded(item) for item in value] if isinstance(value, list) else float(f"{value:.5g}")


def _best_positive(likelihood: Callable[[float], float], low: float, high: float) -> float:
    result = optimize.minimize_scalar(
        lambda logarithm: -likelihood(np.exp(logarithm)), bounds=np.log([low, high]), options={"xatol": 1e-8}
    )
    return float(np.exp(result.x))


def fit_aspects(aspects: Floats) -> tuple[float, list[float]]:
    """A Gaussian kernel's bandwidth, by leave-one-out likelihood, and the quantiles of the density that it gives."""
    if len(aspects) > MOST_ASPECTS:
        aspects = np.quantile(aspects, (np.arange(MOST_ASPECTS) + 0.5) / MOST_ASPECTS)
    distances = (aspects[:, None] - aspects) ** 2
    np.fill_diagonal(distances, np.inf)
    bandwidth = _best_positive(
        lambda h: (special.logsumexp(-distances / (2 * h * h), axis=1) - np.log(h)).sum(), 1e-4, aspects.max() + 1e-4
    )
    grid = np.linspace(max(aspects.min() - 3 * bandwidth, aspects.min() / 2), aspects.max() + 3 * bandwidth, 4001)
    below = special.ndtr((grid[:, None] - aspects) / bandwidth).mean(axis=1)
    return bandwidth, np.interp(np.linspace(below[0], below[-1], ASPECT_QUANTILES), below, grid).tolist()


def fit_spacing(geometry: Geometry, axis: int) -> float:
    """The parameter of a symmetric Dirichlet, over the gaps between an axis's grid points."""
    points, offsets = (geometry.xs, geometry.x_offsets) if axis == X else (geometry.ys, geometry.y_offsets)
    work, gaps = owners(offsets), np.diff(offsets) - 1
    inside = work[1:] == work[:-1]
    log_shares = np.log(np.diff(points)[inside] / geometry.canvas[work[1:][inside], axis]).sum()
    return _best_positive(
        lambda alpha: (special.gammaln(gaps * alpha) - gaps * special.gammaln(alpha)).sum() + alpha * log_shares,
        *SHAPES,
    )


def count_fates(batch: Batch) -> Ints:
    """[work, fate]: its inner unit segments that are present, deleted and invisible."""
    counts = np.zeros((len(batch), len(FATES)), np.int64)
    runner(_count_fates, batch.effort / 4)(batch.geometry, grid_for(batch.geometry), counts)
    return counts


@kernel
def _count_fates(geometry: Geometry, grid: Grid, counts: Ints) -> None:
    for i in range(len(counts)):
        work = work_at(geometry, i)
        lay_out(work, grid)
        for axis in range(2):
            for at in range(1, len(work.points[axis]) - 1):
                for step in range(len(work.points[1 - axis]) - 1):
                    cover = grid.segments[axis, at, step]
                    counts[i, DELETED if cover == OPEN else INVISIBLE if cover == SEAM else PRESENT] += 1


def fit_segments(counts: Ints) -> list[float]:
    """The parameters of a Dirichlet-compound multinomial. A fate that no segment has gets 0."""
    seen = counts.sum(axis=0) > 0
    seen[PRESENT] = True
    counts, totals = counts[:, seen], counts.sum(axis=1)

    def cost(logarithms: Floats) -> tuple[float, Floats]:
        alphas = np.exp(logarithms)
        value, slope = (
            (f(counts + alphas) - f(alphas)).mean(axis=0) - (f(totals + alphas.sum()) - f(alphas.sum())).mean() * share
            for f, share in ((special.gammaln, 1 / len(alphas)), (special.digamma, 1))
        )
        return -value.sum(), -slope * alphas

    bounds = [np.log(SHAPES)] * int(seen.sum())
    alphas = np.zeros(len(FATES))
    alphas[seen] = np.exp(optimize.minimize(cost, np.zeros(seen.sum()), jac=True, bounds=bounds, tol=1e-13).x)
    return [float(alpha) for alpha in alphas]


def fit_widths(geometry: Geometry) -> tuple[list[float], float, float]:
    """Log-normal widths: a median for each direction, times a factor for the work, times one for the line."""
    work, axis = owners(geometry.piece_offsets), geometry.pieces["axis"]
    logarithms = np.log(geometry.pieces["width"] / geometry.canvas.min(axis=1)[work])
    lines = np.bincount(work)

    def cost(values: Floats) -> float:
        of_works, of_lines = np.exp(2 * values[2:])
        errors = logarithms - values[axis]
        means = np.bincount(work, errors) / lines
        within = ((errors - means[work]) ** 2).sum() / of_lines + (lines - 1).sum() * np.log(of_lines)
        between = lines * means**2 / (of_lines + lines * of_works) + np.log(of_lines + lines * of_works)
        return float(within + between.sum()) / len(work)

    start = [logarithms.mean(), logarithms.mean(), -1.0, -1.0]
    best = np.exp(optimize.minimize(cost, start, jac="3-point", bounds=[(None, 0)] * 2 + [(-7, 1)] * 2, tol=1e-13).x)
    return best[:2].tolist(), float(best[2]), float(best[3])
