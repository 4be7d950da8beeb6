"""Factors against what a style's few works never do. So few cannot teach a regression that it is rare."""

from collections.abc import Iterator, Mapping

import numpy as np

from stijl.engine.ordered import choices as c
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.density.tracing import Trace
from stijl.engine.ordered.factors import each
from stijl.engine.ordered.features import Feature, values_of
from stijl.engine.ordered.parameters import Bins, Factor, Weights
from stijl.grammar.geometry import Bools, Floats, owners
from stijl.grammar.words import COLORS

BEYOND, UNUSED = -7.0, -14.0  # log odds; a sketch's rules can still ask for either

# How far a feature of the chosen options may go beyond its range among the works.
LEEWAYS: Mapping[tuple[Choice, Feature], float] = {
    (c.LINE_COUNT, f.OPTION): 1,
    (c.SPANNING_COUNT, f.SPANNING): 0,
    (c.SPANNING_COUNT, f.LEANING): 1,
    (c.ALONG_EDGE, f.OPTION): 0,
    (c.WIDTH, f.STEP): 1,
    (c.AREA_COUNT, f.OPTION): 0,
    (c.FORM, f.OPTION): 0,
    (c.COLORED_CELL, f.SIZE): 0.4,
    (c.GROWTH, f.OPTION): 0,
    (c.GAPS, f.OPTION): 0,
    (c.DASH_LENGTH, f.OPTION): 0,
    (c.BAR_THICKNESS, f.OPTION): 0,
    (c.BAND_LENGTH, f.OPTION): 0,
}
OF_PRESENCE = c.COLORED_LINES, c.DASHES, c.INSETS, c.LINE_COLOR, c.JUNCTION_COLOR, c.DASH_COLOR, c.BAND_COLOR, c.CORE


def beyond_range(traced: Trace, among: Bools) -> Iterator[Weights]:
    for (choice, feature), leeway in LEEWAYS.items():
        if len(values := _chosen(traced, among, choice, feature)):
            reach = leeway + 0.5 / feature.per_unit
            sides = [Bins(feature, [values.min() - reach, values.max() + reach])]
            yield Weights(Factor(choice, sides), np.array([[BEYOND, 0.0, BEYOND]]))


def unused_options(traced: Trace, among: Bools) -> Iterator[Weights]:
    """Dashes, say, or a gray line."""
    options = range(len(COLORS))
    for choice in OF_PRESENCE:
        if len(taken := _chosen(traced, among, choice, f.OPTION)):
            yield Weights(
                Factor(choice, [each(f.OPTION, len(options))]), np.where(np.isin([options], taken), 0, UNUSED)
            )


def _chosen(traced: Trace, among: Bools, choice: Choice, feature: Feature) -> Floats:
    """A feature's value in each option that some of the works took."""
    times = (traced.notes["choice"] == choice.number) & among[owners(traced.offsets)]
    taken = times.repeat(traced.notes["options"]) & (traced.fits > 0)
    return np.asarray(values_of(feature)[traced.levels[taken, feature.number]])
