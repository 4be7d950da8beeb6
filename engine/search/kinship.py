"""How alike works are for being relatives: descendants of one fresh attempt, who make up its family."""

import numpy as np

from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.wholes import visual_centre
from stijl.engine.tape import Keys
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats
from stijl.grammar.rules import Aggregate, Measure, Members, Property

MEASURES: tuple[Aggregate | Measure, ...] = (
    *(Aggregate("count", Members(name)) for name in ("vertical", "horizontal", "cells", "colored")),
    *(Aggregate("share", Members(name)) for name in ("red", "yellow", "blue", "lines")),
    Aggregate("max", Members("cells"), Property("share")),
    Measure("aspect"),
)


def traits_of(works: Batch) -> Floats:
    """[work, trait]: some measures, and then where the colour lies and where the cells crowd."""
    evaluator = Evaluator(works)
    cells = evaluator.cells
    places = zip((cells.x, cells.y), cells.canvas, strict=True)
    crowding = [cells.total(place / side) / np.diff(cells.offsets) for place, side in places]
    traits: Floats = np.column_stack([*map(evaluator.value, MEASURES), *visual_centre(cells), *crowding])
    return np.where(np.isnan(traits), 0.5, traits)


def family_shares(families: Keys, weights: Floats) -> Floats:
    return np.asarray(np.bincount(np.unique(families, return_inverse=True)[1], weights) / weights.sum())


def effective_size(weights: Floats) -> float:
    """How many equal weights these are worth."""
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0


def relatives_each(shares: Floats, works: int) -> float:
    """How many relatives a work can expect among so many, drawn systematically from families with these shares."""
    due = works * shares
    sure = np.floor(due)
    return float(sure @ (2 * due - sure - 1)) / works


def likeness(traits: Floats, families: Keys) -> float:
    """0 where relatives differ as much as strangers, and 1 where they are the same; the mean over the traits."""
    related = families[:, None] == families
    if related.all():
        return 1.0
    varying = traits[:, np.ptp(traits, axis=0) > 1e-9]
    first, second = np.nonzero(np.triu(related, 1))
    if not (len(first) and varying.size):
        return 0.0
    of_relatives = ((varying[first] - varying[second]) ** 2).sum(axis=0)
    of_strangers = len(families) ** 2 * varying.var(axis=0) - of_relatives  # the first is the sum over all pairs
    return float(np.mean(1 - (of_relatives / len(first)) / (of_strangers / ((~related).sum() / 2))))
