"""Telling copies of one painting by their geometry, since titles repeat and two data sets share no ids."""

import numpy as np

from stijl.engine.comparing.likeness import SAME as SAME
from stijl.engine.comparing.likeness import Outlines, Templates
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats


def distances(these: Batch, those: Batch) -> Floats:
    """How unlike each of these is to each of those, however it is turned or mirrored."""
    templates, others = Templates(these.geometry), Outlines(those.geometry)
    least = [templates[work].distances(others).min(axis=0) for work in range(len(these))]
    return np.reshape(least, (len(these), len(those)))
