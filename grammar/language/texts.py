"""Columns of text, with a row for each statement of many works, made without a Python step for each row."""

import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Floats, Ints
from stijl.grammar.language.limits import MAX_NUMBER
from stijl.grammar.language.literals import number_text

Strings = NDArray[Any]  # of Python strings
ARROW_FROM = 20_000  # different numbers; fewer are spelled in less time than pyarrow takes to load


class Column(NamedTuple):
    texts: Strings
    lengths: Ints

    @staticmethod
    def of(texts: Iterable[str]) -> "Column":
        listed = list(texts)
        return Column(np.array(listed, object), np.fromiter(map(len, listed), np.int64, len(listed)))

    def take(self, rows: Ints) -> "Column":
        return Column(self.texts.take(rows), self.lengths.take(rows))


def spelled(numbers: Floats) -> Column:
    """Each number as `number_text` writes it."""
    distinct, rows = np.unique(numbers + 0.0, return_inverse=True)
    if len(beyond := distinct[~(np.abs(distinct) <= MAX_NUMBER)]):
        raise LimitError(f"a work holds the number {beyond[0]:g}; the language's limit is {MAX_NUMBER:,.0f}")
    if len(distinct) < ARROW_FROM:
        return Column.of(map(number_text, distinct.tolist())).take(rows)
    import pyarrow as pa

    texts = pa.array(distinct).cast(pa.string()).to_numpy(zero_copy_only=False)
    for row in np.flatnonzero((np.abs(distinct) < 1e-4) | (np.abs(distinct) >= 1e9)):  # Arrow's exponents differ
        texts[row] = number_text(float(distinct[row]))
    return Column.of(texts.tolist()).take(rows)


def widest(lengths: Ints, work: Ints) -> Ints:
    """For each row, the greatest length in its work."""
    greatest = np.zeros(work.max(initial=0) + 1, np.int64)
    np.maximum.at(greatest, work, lengths)
    return greatest[work]


def padded(counts: Ints, then: str = "") -> Strings:
    """So many spaces in each row, and then the same text."""
    return np.array([" " * count + then for count in range(counts.max(initial=0) + 1)], object).take(counts)


def choice(texts: Iterable[str], rows: NDArray[Any]) -> Strings:
    return np.array(list(texts), object).take(rows.astype(np.int64))


def by_work(columns: list[Strings], offsets: Ints) -> list[str]:
    """Each work's rows, joined."""
    cells, ends = np.stack(columns, axis=1).ravel().tolist(), (offsets * len(columns)).tolist()
    return ["".join(cells[start:stop]) for start, stop in itertools.pairwise(ends)]
