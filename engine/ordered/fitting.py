"""Fitting the ordered model. Cross-validation chooses how many kinds it has, and how free its factors are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage, special

from stijl.engine.ordered.derivation import Derivation, derivations
from stijl.engine.ordered.kinds import likeness, sort_into_kinds, traits_of
from stijl.engine.ordered.parameters import Parameters, write_parameters
from stijl.engine.ordered.regression import Evidence, entries_of, evidence_at, learn, log_likelihoods
from stijl.engine.ordered.sampler import OrderedSampler
from stijl.engine.ordered.sites import (
    AREA_COUNT,
    BLOCK_CELL,
    COLORED_CELL,
    LAYOUTS,
    LEANING_CELL,
    LEANING_POSITION,
    LINE_COUNT,
    SPANNING_POSITION,
    THICKNESS,
    WIDTH,
)
from stijl.engine.ordered.tracing import trace
from stijl.engine.sampler import ANY_COUNTS
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints
from stijl.grammar.sketch import Sketch
from stijl.grammar.words import X, Y

LEARNED_SITES = list(dict.fromkeys(layout.site for layout in LAYOUTS.values()))
FOLDS = 4
KIND_SIZES, MOST_KINDS = (5, 10, 25, np.inf), 24
VARIANCES = (0.15, 0.5, 1.5, 4.0)
# Held-out likelihood pays for hedging, since one surprise costs it more than many odd works do, but a style is judged
# by its odd works. So factors get more variance than cross-validation finds, and the choices of a place are sharpened.
# The fewer its paintings, the less bold a style may be, or it would cling to them.
MOST_BOLDNESS, WORKS_PER_BOLDNESS, SHARPNESS = 4.8, 5.0, 1.15
SHARPENED_SITES = (SPANNING_POSITION, LEANING_CELL, LEANING_POSITION, COLORED_CELL, BLOCK_CELL, THICKNESS, WIDTH)
COUNT_VARIANCE = 3200.0  # over the square of the number of works: lets a few works rule out counts far from theirs
MOST_WORKS = 1000  # of more, an even spread of at most so many is used
TRIALS = 400  # attempts of each kind, to learn how often it fails


class _Lesson(NamedTuple):
    evidence: list[Evidence]  # for each site
    traits: Floats  # [work, trait]
    wanted: Bools  # [work]: whether it is of the style, or only lends strength


def fit(batch: Batch, years: tuple[int, int] | None = None) -> dict[str, Any]:
    """The parameters of legal works' style. With `years`, the other works only lend strength to those of the years."""
    infos = [work.info for work in batch]
    wanted = np.array([years is None or years[0] <= (info.date or 0) <= years[1] for info in infos])
    used = np.concatenate([_spread(np.flatnonzero(group)) for group in (wanted, ~wanted)])
    works, wanted = derivations(batch[used]), wanted[used]
    traces = [trace(work)[0] for work in works]
    traits = traits_of(works, [infos[i].date for i in used])
    lesson = _Lesson([evidence_at(site, traces) for site in LEARNED_SITES], traits, wanted)

    size, variances = _cross_validated(lesson)
    kinds = sort_into_kinds(traits, wanted, size)
    boldness = min(1 + max(wanted.sum() - 20, 0) / WORKS_PER_BOLDNESS, MOST_BOLDNESS)
    least = [COUNT_VARIANCE / len(works) ** 2 * (site in (LINE_COUNT, AREA_COUNT)) for site in LEARNED_SITES]
    logs = np.hstack(_learned(lesson, kinds, np.ones(len(works), bool), np.maximum(variances * boldness, least)))
    for site in SHARPENED_SITES:
        logs[:, entries_of(site)] *= SHARPNESS
    shares = np.bincount(kinds[wanted]) / wanted.sum()
    positions = _positions(works[: wanted.sum()])
    shares /= [_success(Parameters(np.ones(1), logs[kind : kind + 1], positions)) for kind in range(len(shares))]
    return write_parameters(Parameters(shares / shares.sum(), logs[: len(shares)], positions))


def _spread(numbers: Ints) -> Ints:
    return numbers[:: 1 + len(numbers) // MOST_WORKS]


def _learned(lesson: _Lesson, kinds: Ints, teaching: Bools, variances: Floats) -> list[Floats]:
    correlation = likeness(lesson.traits[teaching], kinds[teaching])
    return [
        learn(site, evidence.of_works(teaching), kinds, correlation * variance)
        for site, evidence, variance in zip(LEARNED_SITES, lesson.evidence, variances, strict=True)
    ]


def _cross_validated(lesson: _Lesson) -> tuple[float, Floats]:
    """The size of kinds, and then each site's variance, under which held-out works are likeliest."""
    sizes = sorted({min(max(size, len(lesson.traits) / MOST_KINDS), len(lesson.traits)) for size in KIND_SIZES})
    size = max(sizes, key=lambda size: _held_out(lesson, size, VARIANCES[1])[0])
    by_site = np.array([_held_out(lesson, size, variance)[1] for variance in VARIANCES])
    return size, np.array(VARIANCES)[by_site.argmax(axis=0)]


def _held_out(lesson: _Lesson, size: float, variance: float) -> tuple[float, Floats]:
    """The log likelihood of held-out works: in all, and at each site given what the other sites say of their kind."""
    works = len(lesson.traits)
    whole, by_site = 0.0, np.zeros(len(LEARNED_SITES))
    for fold in range(FOLDS):
        held = np.arange(works) % FOLDS == fold
        kinds = np.zeros(works, np.int64)
        kinds[~held] = sort_into_kinds(lesson.traits[~held], lesson.wanted[~held], size)
        logs = _learned(lesson, kinds, ~held, np.full(len(LEARNED_SITES), variance))
        each = np.array(
            [
                log_likelihoods(at.of_works(held), its, works)[held]
                for at, its in zip(lesson.evidence, logs, strict=True)
            ]
        )
        joint = each.sum(axis=0) + np.log(np.bincount(kinds[~held]) / (~held).sum())
        total = special.logsumexp(joint, axis=1).sum()
        whole += total
        by_site += total - special.logsumexp(joint - each, axis=2).sum(axis=1)
    return whole, by_site


def _success(parameters: Parameters) -> float:
    """The share of attempts that give a work. Kinds that fail more are tried more, to keep their real proportions."""
    sampler = OrderedSampler(write_parameters(parameters), Sketch())
    return max(float(sampler.sample(fresh_tapes(0, np.arange(TRIALS)), ANY_COUNTS).weights.mean()), 0.2)


def _positions(works: Sequence[Derivation]) -> Floats:
    """Where lines lie on each axis, smoothed, for the positions that a sketch leaves open."""
    found = [
        [line.position / work.canvas[axis] for work in works for line in work.lines if line.axis == axis]
        for axis in (X, Y)
    ]
    counts = ndimage.gaussian_filter1d(np.array([np.histogram(each, 40, (0, 1))[0] for each in found], float), 2.0)
    counts += 0.1 * counts.mean() + 0.1
    counts[:, [0, -1]] /= 4  # a line there would hardly fit
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
