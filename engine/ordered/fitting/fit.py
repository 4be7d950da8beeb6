"""Fitting the ordered model to legal works."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import ndimage

from stijl.engine.measures.features import features
from stijl.engine.measures.profiles import profiles
from stijl.engine.ordered.density.tracing import Trace, past_limits, trace
from stijl.engine.ordered.factors import FACTORS
from stijl.engine.ordered.fitting.evidence import Evidence
from stijl.engine.ordered.fitting.finishes import finish_of
from stijl.engine.ordered.fitting.habits import habits_of, palette_of, unseen_sizes, unused_colors
from stijl.engine.ordered.fitting.kinds import FEW, TIERS, covariance, sort_into_kinds, traits_of
from stijl.engine.ordered.fitting.matching import opinions
from stijl.engine.ordered.fitting.regression import Regression
from stijl.engine.ordered.fitting.unseen import beyond_range
from stijl.engine.ordered.parameters import Parameters, Weights, read_parameters
from stijl.engine.ordered.sampler import OrderedSampler
from stijl.engine.ordered.tables import tables_of
from stijl.engine.sampler import ANY_COUNTS
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints, owners
from stijl.grammar.info import Info
from stijl.grammar.sketch import Sketch
from stijl.grammar.words import MILLIMETRES, X, Y

MOST_WORKS = 1000  # of more, an even spread of at most so many is used
SHARED_VARIANCE = 0.7  # of the logs of a factor's entries beforehand, if the kinds share it
ROUNDS, FAUX_WORKS, STEP = 10, 2400, 1.0  # of matching: the works drawn in each round, and how hard it pulls
TRIALS = 150_000  # attempts in all, to learn how often each kind meets no dead end
LEAST_SUCCESS = 0.02


def fit(batch: Batch, years: tuple[int, int] | None = None) -> dict[str, Any]:
    """The parameters of legal works' style. With `years`, the other works only lend strength to those of the years."""
    return fit_to(batch, np.array([years is None or years[0] <= (work.info.date or 0) <= years[1] for work in batch]))


def fit_to(batch: Batch, wanted: Bools) -> dict[str, Any]:
    """The parameters of the wanted works' style. Too few of them for kinds are also too few for matching."""
    dates, rounds = [work.info.date for work in batch], ROUNDS * (wanted.sum() >= FEW)
    used = np.concatenate([_spread(np.flatnonzero(group)) for group in (wanted, ~wanted)])
    works, wanted = _in_millimetres(batch[used]), wanted[used]
    own = works[wanted]
    traits = traits_of(features(works), [dates[i] for i in used])
    kinds = sort_into_kinds(traits, wanted)
    members = kinds.members[kinds.members @ wanted][:, wanted]  # of the style's own kinds, which come first
    shares = members.mean(axis=1) * np.array([tier.share for tier in TIERS])[kinds.tiers[: len(members)]]
    shares, lozenge = shares / shares.sum(), bool(own.geometry.lozenge.mean() > 0.5)
    model = Parameters(shares, np.ones_like(shares), [], _positions(own), habits_of(own), lozenge=lozenge)

    pupils, teachers = np.nonzero(kinds.members)  # each work teaches a kind of each tier
    regressions, traced = _regressions(covariance(traits, kinds)), _traced(works[teachers], model)
    lessons, real = [Evidence(traced, pupils, each.factors, each.rows) for each in regressions], profiles(own)
    fixed = [*unused_colors(own), *unseen_sizes(own)]
    fixed += [] if rounds else beyond_range(traced, wanted[teachers])
    pulls = [np.zeros_like(each.logs) for each in regressions]
    for turn in range(rounds + 1):
        for regression, evidence, pull in zip(regressions, lessons, pulls, strict=True):
            regression.learn(evidence, pull)
        learned = [Weights(factor, logs[: len(shares)]) for each in regressions for factor, logs in each.weights()]
        model = replace(model, factors=[*learned, *fixed])
        if turn < rounds:
            faux, faux_kinds, successes = _drawn(model, np.ceil(FAUX_WORKS * shares / model.successes), turn)
            by_work = opinions(real, shares, profiles(faux), faux_kinds) * STEP * len(own) / len(faux)
            model, traced = replace(model, successes=successes), trace(faux, tables_of(model), 0)[0]
            for each, pull in zip(regressions, pulls, strict=True):
                pull += Evidence(traced, faux_kinds, each.factors, each.rows).at(each.logs, by_work)[1]

    model = read_parameters(model.stored())  # as rounded in the file
    model = replace(model, successes=_drawn(model, np.full(len(shares), TRIALS // len(shares)), ROUNDS)[2])
    model = replace(model, factors=[*model.factors, *finish_of(own, tables_of(model))])
    unit = "mm" if any(info.unit for info in own.infos) else ""
    return {"unit": unit, "palette": palette_of(own), **model.stored()}


def _spread(numbers: Ints) -> Ints:
    return numbers[:: 1 + len(numbers) // MOST_WORKS]


def _in_millimetres(works: Batch) -> Batch:
    """Works with no unit keep their numbers."""
    geometry, scales = (
        works.geometry,
        np.array([MILLIMETRES.get(info.unit, 1.0) for info in works.infos])[works.info_rows],
    )
    pieces = geometry.pieces.copy()
    for name in ("width", "start_gap", "end_gap"):
        pieces[name] *= scales[owners(geometry.piece_offsets)]
    xs, ys = geometry.xs * scales[owners(geometry.x_offsets)], geometry.ys * scales[owners(geometry.y_offsets)]
    return replace(
        works, geometry=geometry._replace(canvas=geometry.canvas * scales[:, None], xs=xs, ys=ys, pieces=pieces)
    )


def _traced(works: Batch, model: Parameters) -> Trace:
    traced = trace(works, tables_of(model), 0)[0]
    for row in np.flatnonzero(~traced.are_built).tolist():
        raise past_limits(works, row)
    return traced


def _regressions(by_kind: Floats) -> list[Regression]:
    """One for each choice that has factors."""
    by_choice = itertools.groupby(sorted(FACTORS, key=lambda each: each.factor.choice), lambda each: each.factor.choice)
    return [
        Regression(its, [by_kind if each.by_kind else SHARED_VARIANCE * np.eye(1) for each in its])
        for its in (list(group) for _, group in by_choice)
    ]


def _drawn(model: Parameters, attempts: Floats, seed: int) -> tuple[Batch, Ints, Floats]:
    """The works of so many attempts of each kind, their kinds, and each kind's share of attempts that gave a work."""
    kinds, tries = np.repeat(np.arange(len(attempts)), attempts.astype(np.int64)), model.shares / model.successes
    slots = (np.cumsum(tries) - tries / 2) / tries.sum()  # a tape's first slot picks its kind
    tapes = fresh_tapes(seed, np.arange(len(kinds)))._replace(written=slots[kinds, None])
    geometry, weights, _ = OrderedSampler(model, Sketch()).sample(tapes, ANY_COUNTS)
    works, successes = Batch.sharing(geometry, Info(), np.arange(len(kinds))), np.bincount(kinds, weights) / attempts
    return works[weights > 0], kinds[weights > 0], np.maximum(successes, LEAST_SUCCESS)


def _positions(works: Batch) -> Floats:
    """Where lines lie on each axis, smoothed, for the positions that a sketch leaves open."""
    found = [
        [line.at / work.canvas[axis] for work in works for line in work.pieces if line.axis == axis] for axis in (X, Y)
    ]
    counts = ndimage.gaussian_filter1d(np.array([np.histogram(each, 40, (0, 1))[0] for each in found], float), 2.0)
    counts += 0.1 * counts.mean() + 0.1
    counts[:, [0, -1]] /= 4  # a line there would hardly fit
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
