"""Ids: keeping them unique when inputs are joined, and selecting works by them."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from stijl.files.keys import SeenKeys
from stijl.files.workers import in_blocks
from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.errors import StijlError, nearest_hint

NAMED_AT_A_TIME = 8192  # works
SUGGESTED_FROM = 5000  # ids, of those read, in which the nearest to an unknown one is sought


class UniqueIds:
    """Gives a work whose id is taken the first that is free of `ID-2`, `ID-3` and so on."""

    def __init__(self) -> None:
        self._seen = SeenKeys()
        self._copies: dict[str, int] = {}

    def __call__(self, batch: Batch) -> Batch:
        ids = batch.ids
        renamed: dict[int, str] = {}
        rows, wanted = np.arange(len(batch)), ids
        while len(rows := rows[~self._seen.admit(np.array([*map(hash, wanted)], np.int64).view(np.uint64))]):
            wanted = [self._next_copy(ids[row]) for row in rows]
            renamed.update(zip(rows.tolist(), wanted, strict=True))
        return with_ids(batch, renamed)

    def _next_copy(self, id: str) -> str:
        self._copies[id] = self._copies.get(id, 1) + 1
        return f"{id}-{self._copies[id]}"


def with_ids(batch: Batch, ids: dict[int, str]) -> Batch:
    if not ids:
        return batch
    rows, info_rows, numbers = list(ids), batch.info_rows.copy(), batch.numbers.copy()
    info_rows[rows], numbers[rows] = len(batch.infos) + np.arange(len(rows)), NOT_GENERATED
    infos = [*batch.infos, *(replace(batch.info(row), id=id) for row, id in ids.items())]
    return replace(batch, infos=infos, info_rows=info_rows, numbers=numbers)


def with_missing_ids(batches: Iterable[Batch], stem: str) -> Iterator[Batch]:
    """Name the works that have no id after their file: `STEM`, `STEM-2` and so on."""
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    for batch in batches:
        lacking = np.array([not info.id for info in batch.infos], bool)[batch.info_rows]
        yield with_ids(batch, dict(zip(np.flatnonzero(lacking).tolist(), names, strict=False)))


def identified(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    """Blocks of up to `size` works, under the unique ids that every file and table gives them."""
    # Which of two repeats is renamed first depends on the blocks, so they are the same for all.
    return in_blocks(map(UniqueIds(), with_missing_ids(in_blocks(batches, NAMED_AT_A_TIME), "work")), size)


def selected(batches: Iterable[Batch], select: Sequence[str]) -> Iterator[Batch]:
    """The works with these ids, in the order of the input. A text may list several, with commas between."""
    choices = {text: {part for part in re.split(r"\s*,\s*", text.strip()) if part} for text in select}
    wanted = set(choices).union(*choices.values())
    found: set[str] = set()
    others: list[str] = []
    for batch in batches:
        ids = batch.ids
        others += ids[: SUGGESTED_FROM - len(others)]
        if rows := [row for row, id in enumerate(ids) if id in wanted]:
            found.update(ids[row] for row in rows)
            yield batch[rows]
    for text, parts in choices.items():
        if text not in found and (missing := sorted((parts or {text}) - found)):
            raise StijlError(f"no work has the id '{missing[0]}'", nearest_hint(missing[0], others))
