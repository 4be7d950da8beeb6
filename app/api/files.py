"""Reading and writing works, in the format that a file's suffix names."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from stijl.files.atomic import PathLike
from stijl.files.extras import extras_of
from stijl.files.ids import UniqueIds, selected, with_missing_ids
from stijl.files.inputs import OnError, read_inputs
from stijl.files.writers import Settings
from stijl.grammar.batch import Batch, Composition

if TYPE_CHECKING:
    from stijl.render.drawing import Drawing

Paths = PathLike | Iterable[PathLike]
Works = Batch | Composition | Iterable[Batch | Composition]


def read_batches(
    paths: Paths, select: str | Iterable[str] | None = None, on_error: OnError | None = None
) -> Iterator[Batch]:
    """The works of files, folders or `-` (standard input), a batch at a time, in bounded memory.

    `select` keeps the works with these ids. `on_error` is given the error of a bad input among several, and reading
    goes on; without it the error is raised.
    """
    batches = read_inputs([paths] if isinstance(paths, str | os.PathLike) else list(paths), on_error)
    return selected(batches, [select] if isinstance(select, str) else list(select)) if select else batches


def load(paths: Paths, select: str | Iterable[str] | None = None) -> Batch:
    """All the works of files, folders or `-` (standard input), as one batch."""
    return Batch.join(read_batches(paths, select))


def save(
    works: Works,
    out: PathLike | None,
    drawing: Drawing | None = None,
    *,
    format: str | None = None,
    measures: bool | Iterable[str] = False,
    scores: bool = False,
    jobs: int | None = None,
) -> None:
    """Write works, or a stream of batches, whole or not at all.

    `out`'s suffix picks the format, unless `format` does. `{n}` or `{id}` in it makes a file for each work; otherwise
    several works in one picture make a contact sheet. With None or `-`, the language goes to standard output.
    """
    from stijl.files.outputs import output_for
    from stijl.files.workers import Cores

    output = output_for(out, Settings(drawing, extras_of(measures, scores)), format)
    blocks = map(UniqueIds(), with_missing_ids(in_blocks(works, output.block), "work"))
    with contextlib.closing(Cores(jobs).map(output.encode, blocks, output.holds_gil)) as parts:
        output.write(parts)


def in_blocks(works: Works, size: int) -> Iterator[Batch]:
    """Works in batches of up to so many, the small ones joined."""
    waiting: list[Batch] = []
    count = 0
    for item in [works] if isinstance(works, Batch | Composition) else works:
        batch = item.batch if isinstance(item, Composition) else item
        if waiting and count + len(batch) > size:
            yield Batch.join(waiting)
            waiting, count = [], 0
        if len(batch) >= size:
            yield from batch.blocks(size)
        elif len(batch):
            waiting.append(batch)
            count += len(batch)
    if waiting:
        yield Batch.join(waiting)
