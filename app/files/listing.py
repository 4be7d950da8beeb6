"""The table of what was written: each work's file, id, measures, metadata and caption."""

import contextlib
import itertools
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from stijl.files.atomic import PathLike
from stijl.files.extras import Extras
from stijl.files.tables import table_file, table_writer
from stijl.grammar.batch import Batch
from stijl.grammar.captions import captions


class Rows(NamedTuple):
    columns: dict[str, Any]
    meta: dict[str, Any]


@dataclass(frozen=True)
class Listing:
    table: PathLike
    extras: Extras

    def __post_init__(self) -> None:
        table_writer(self.table)

    def rows(self, batch: Batch) -> Rows:
        from stijl.api.describing import joined, meta_columns

        columns = joined(columns for _, columns in replace(self.extras, standard=True).blocks(batch))
        return Rows({**columns, "caption": np.array(captions(batch), object)}, meta_columns(batch))

    @contextlib.contextmanager
    def collecting(self, files: Iterable[str]) -> Iterator[Callable[[Rows], None]]:
        """Gives a function to add rows with. They wait on disk until the end, when all keys of `meta` are known.

        Only then are the works' `files` read.
        """
        from stijl.api.describing import with_meta

        keys, blocks = dict[str, None](), 0

        def add(rows: Rows) -> None:
            nonlocal blocks
            pickle.dump(rows, waiting)
            keys.update(dict.fromkeys(rows.meta))
            blocks += 1

        def completed(rows: Rows) -> dict[str, Any]:
            own = list(itertools.islice(names, len(rows.columns["id"])))
            return with_meta({"file": own, **rows.columns}, rows.meta, keys)

        with table_file(self.table) as write, tempfile.TemporaryFile() as waiting:
            yield add
            if not blocks:
                add(self.rows(Batch.join([])))
            waiting.seek(0)
            names = iter(files)
            write(completed(pickle.load(waiting)) for _ in range(blocks))


def list_works(works: Batch, file: str, table: PathLike) -> None:
    listing = Listing(table, Extras())
    with listing.collecting(itertools.repeat(file)) as add:
        add(listing.rows(works))
