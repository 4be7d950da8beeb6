"""Sorting works into kinds: groups that are built alike. Each work is of a wide kind, and of a narrow one within it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster import hierarchy

from stijl.engine.measures.feature_names import FEATURE_ROW
from stijl.grammar.geometry import Bools, Floats, Ints


class Tier(NamedTuple):
    """Kinds of one size. The last three are variances, of what they add to the logs of the tier before."""

    works: float  # in a kind, on average
    most: int  # kinds
    share: float  # of the style's works
    common: float
    alike: float
    own: float


# Wide kinds cover what the painter might also have made, and narrow ones keep what makes a design hang together.
TIERS = [Tier(10, 16, 0.25, 0.3, 0.4, 0.2), Tier(1, 56, 0.75, 0.0, 2.0, 4.0)]
FEW = 10  # fewer works are one kind, which may be as unlike the others as a narrow kind is
MOST_LENDING = 16  # kinds, of the works that only lend the style strength
YEAR_WEIGHT = 2.0


class Kinds(NamedTuple):
    members: Bools  # [kind, work]
    tiers: Ints


def traits_of(features: Floats, years: Sequence[int | None]) -> Floats:
    """[work, trait], scaled so that distances between works are about 1. A work's year counts where it is known."""
    of = features.view(FEATURE_ROW).ravel()
    counts = [of[name] for name in ("spanning_vertical", "spanning_horizontal", "leaning", "lines", "seams")]
    counts += [of["red"] + of["yellow"] + of["blue"], of["gray"] + of["black"]]
    shares = [of[name] for name in ("axis_x", "axis_y", "lines_x", "lines_y", "largest_x", "largest_y", "largest_cell")]
    shares += [of["gap_part"], np.sqrt(of["share_primary"])]
    values = np.transpose([*np.log1p(counts), *shares, *np.log([of["aspect"], of["line_width"]])])
    traits = ((values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 0.02)).clip(-3, 3)
    if known := [year for year in years if year is not None]:
        dates = np.array([[np.mean(known) if year is None else year] for year in years], float)
        traits = np.hstack([traits, YEAR_WEIGHT * (dates - dates.mean()) / max(dates.std(), 3.0)])
    return np.asarray(traits / math.sqrt(2 * max(traits.var(axis=0).sum(), 1.0)))


def sort_into_kinds(traits: Floats, wanted: Bools) -> Kinds:
    """Ward's clustering, cut at each tier. Works that are not wanted have wide kinds of their own, which come last."""
    own, others = np.flatnonzero(wanted), np.flatnonzero(~wanted)
    cuts = [(own, tier, min(math.ceil(len(own) / TIERS[tier].works), TIERS[tier].most)) for tier in range(len(TIERS))]
    cuts = cuts[: 1 if len(own) < FEW else None]
    cuts += [(others, 0, min(len(others), MOST_LENDING))] * bool(len(others))
    members, tiers = [], []
    for works, tier, count in cuts:
        kinds = hierarchy.cut_tree(hierarchy.ward(traits[works]), count).ravel() if len(works) > 1 else np.zeros(1)
        members += [np.isin(np.arange(len(traits)), works[kinds == kind]) for kind in range(count)]
        tiers += [tier] * count
    return Kinds(np.array(members), np.array(tiers))


def covariance(traits: Floats, kinds: Kinds) -> Floats:
    """[kind, kind]: of their entries beforehand. A kind starts from the wider one that it is a part of.

    What it adds is partly its own, and partly common to the kinds of its tier that resemble it.
    """
    members, total = kinds.members * 1.0, np.zeros((len(kinds.tiers),) * 2)
    for number, tier in enumerate(TIERS):
        own = members[kinds.tiers == number]
        centers = own @ traits / own.sum(axis=1, keepdims=True)
        resemblance = np.exp(-((np.linalg.norm(centers[:, None] - centers, axis=2) / 0.5) ** 2))
        lies_in = (members @ own.T > 0) & (kinds.tiers >= number)[:, None]
        total += lies_in @ (tier.common + tier.alike * resemblance + tier.own * np.eye(len(own))) @ lies_in.T
    if not kinds.tiers.any():
        total[0, 0] += TIERS[-1].own
    return total
