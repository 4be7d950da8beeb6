"""Describing works: a table of measures, with a row for each."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from stijl.api.files import Works
from stijl.api.rules import StyleLike
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.table import STANDARD
from stijl.engine.style import DEFAULT_STYLE, load_style
from stijl.files.workers import in_blocks
from stijl.grammar.batch import Batch
from stijl.grammar.legality import is_legal
from stijl.grammar.rules import Expression

BLOCK = 8192  # works measured at a time
Columns = dict[str, Any]


def describe(
    works: Works, measures: str | Sequence[str] = (), style: StyleLike = DEFAULT_STYLE, only: bool = False
) -> Columns:
    """Columns with a row per work: who it is, the standard measures, and `measures`, in the language of rules.

    `pandas.DataFrame` takes them as they are. `only` leaves out the standard measures; `style` judges `score`.
    """
    return joined(describe_blocks(works, measures, style, only))


def describe_blocks(works: Works, measures: str | Sequence[str], style: StyleLike, only: bool) -> Iterator[Columns]:
    """The same table a block of rows at a time, in bounded memory."""
    texts, names = [measures] if isinstance(measures, str) else measures, dict[str, int]()
    for batch in blocks_of(works):
        names |= _point_names(batch)
        wanted = {**({} if only else STANDARD), **{text.strip(): _parsed(text, names, batch) for text in texts}}
        evaluator = Evaluator(batch, lambda works: load_style(style).scorer(works))
        measured = {name: evaluator.column(expression) for name, expression in wanted.items()}
        yield {**identities(batch, "parent", "change"), "legal": is_legal(batch), **measured}


def blocks_of(works: Works) -> Iterator[Batch]:
    """At least one block, so that no works still make a table with its columns."""
    blocks = in_blocks(Batch.each(works), BLOCK)
    yield next(blocks, Batch.join([]))
    yield from blocks


def identities(batch: Batch, *further: str) -> Columns:
    """The id, title and year of each work, and any further texts of its info."""

    def texts(field: str) -> Any:
        return np.array([getattr(info, field) for info in batch.infos], object)[batch.info_rows]

    years = whole_numbers(np.array([info.year for info in batch.infos], np.float64)[batch.info_rows])
    return {"id": np.array(batch.ids, object), "title": texts("title"), "year": years, **{f: texts(f) for f in further}}


def whole_numbers(values: Any) -> Any:
    """Integers, masked where there was NaN."""
    return np.ma.array(np.nan_to_num(values).astype(np.int64), mask=np.isnan(values))


def joined(blocks: Iterable[Columns]) -> Columns:
    first, *rest = blocks
    return {
        name: (np.ma.concatenate if np.ma.isMaskedArray(column) else np.concatenate)([column, *(b[name] for b in rest)])
        for name, column in first.items()
    }


def _point_names(batch: Batch) -> dict[str, int]:
    written = {name: point.axis for info in batch.infos for name, point in info.names.items()}
    return written | {name: points.axis for name, points in batch.named.items()}


def _parsed(text: str, names: dict[str, int], batch: Batch) -> Expression:
    if text.strip() in STANDARD:
        return STANDARD[text.strip()]
    from stijl.grammar.language.reading import parse_measure

    units = {info.unit for info in batch.infos}
    return parse_measure(text, names, units.pop() if len(units) == 1 else "")
