"""Reading and writing works, in the format that a file's suffix names."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stijl.files.atomic import PathLike
from stijl.files.extras import Wanted, extras_of
from stijl.files.ids import identified, selected
from stijl.files.inputs import OnError, find_inputs, opened, read_inputs
from stijl.files.suffixes import suffix_of
from stijl.files.writers import Settings
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.overrides import Constants, Overrides

if TYPE_CHECKING:
    from stijl.files.outputs import Output
    from stijl.render.drawing import Drawing

Paths = PathLike | Iterable[PathLike]
Works = Batch | Composition | Iterable[Batch | Composition]


def read_batches(
    paths: Paths,
    select: str | Iterable[str] | None = None,
    on_error: OnError | None = None,
    set: Constants | None = None,
) -> Iterator[Batch]:
    """The works of files, folders or `-` (standard input), a batch at a time, in bounded memory.

    `select` keeps the works with these ids. `on_error` is given the error of a bad input among several, and reading
    goes on; without it the error is raised. `set` gives other values to the constants of `.stijl` files.
    """
    batches = read_inputs(_listed(paths), on_error)
    batches = Overrides(set).over(batches) if set else batches
    return selected(batches, [select] if isinstance(select, str) else list(select)) if select else batches


def load(paths: Paths, select: str | Iterable[str] | None = None, set: Constants | None = None) -> Batch:
    """All the works of files, folders or `-` (standard input), as one batch."""
    return Batch.join(read_batches(paths, select, set=set))


def save(
    works: Works,
    out: PathLike | None,
    drawing: Drawing | None = None,
    *,
    format: str | None = None,
    measures: Wanted = False,
    scores: bool = False,
    table: PathLike | None = None,
    jobs: int | None = None,
) -> None:
    """Write works, or a stream of batches, whole or not at all.

    `out`'s suffix picks the format, or `format` where it has none. `{n}` or `{id}` in it makes a file for each work;
    otherwise several works in one picture make a contact sheet. With None or `-`, the language goes to standard output.
    Parquet and WebDataset also hold `scores`, and `measures`: True for the columns of `describe`, or expressions.
    `table` names a file that lists each work's file, id, measures, metadata and caption.
    """
    from stijl.files.outputs import output_for

    write_works(works, output_for(out, Settings(drawing, extras_of(measures, scores)), format, table=table), jobs)


def write_works(works: Works, output: Output, jobs: int | None) -> None:
    from stijl.files.workers import Cores

    blocks = identified(Batch.each(works), output.block)
    with contextlib.closing(Cores(jobs).map(output.encode, blocks, output.holds_gil)) as encoded:
        output.write(encoded)


def box_table_moves(paths: Paths, select: str | Iterable[str] | None = None) -> dict[str, list[Any]]:
    """Columns that list each side of a box that is snapped onto a grid point when these box tables are read."""
    from stijl.grammar.formats import box_table

    rows: list[tuple[Any, ...]] = []
    for input in (input for path in _listed(paths) for input in find_inputs(path)):
        for path in input.files:
            if suffix_of(path) not in (".csv", ""):
                raise StijlError("only a box table (.csv) has sides that are snapped", place=Place(path))
            with opened(path) as (file, name):
                rows += [(name, *move) for move in box_table.moves(file, name, Path(name))]
    if select:
        ids = set(load(paths, select).ids)
        rows = [(name, id, *rest) for name, id, *rest in rows if id in ids]
    return {column: [row[i] for row in rows] for i, column in enumerate(("file", *box_table.Move._fields))}


def _listed(paths: Paths) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
