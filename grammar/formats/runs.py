"""Telling the works of a generated run in a file, so that they share one `Info` again when they are read."""

from collections.abc import Sequence

import numpy as np

from stijl.grammar.batch import NOT_GENERATED
from stijl.grammar.geometry import Ints
from stijl.grammar.info import Info


def split_id(id: str, index: object) -> tuple[str, int]:
    """The run's id and the work's number, if the id is made of them and the number is its `index`."""
    stem, dash, digits = id.rpartition("-")
    if dash and digits == index and digits.isdecimal() and len(digits) < 19 and str(number := int(digits)) == digits:
        return stem, number
    return id, NOT_GENERATED


def pooled(infos: Sequence[Info]) -> tuple[list[Info], Ints]:
    """The distinct objects among these, and which of them each one is."""
    distinct = {id(info): info for info in infos}
    rows = {identity: row for row, identity in enumerate(distinct)}
    return list(distinct.values()), np.array([rows[id(info)] for info in infos], np.int64)
