"""Describing works: a table of measures, with a row for each."""

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from stijl.api.files import Works
from stijl.api.rules import StyleLike
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.table import STANDARD
from stijl.engine.style import DEFAULT_STYLE, load_style
from stijl.files.ids import identified
from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.legality import is_legal
from stijl.grammar.measures import BUILT_IN, OWN, Asked, OneOrMore, as_own, by_name, each_asked
from stijl.grammar.rules import Expression, Own

BLOCK = 8192  # works measured at a time
NOT_LISTED = ("sketch",)  # of meta: a whole file is too long to repeat in every row
IDENTITIES = ("id", "title", "year", "parent", "change")
Columns = dict[str, Any]


def describe(works: Works, measures: OneOrMore = (), style: StyleLike = DEFAULT_STYLE, only: bool = False) -> Columns:
    """Columns with a row per work: who it is, the standard measures, `measures`, and `meta`.

    `pandas.DataFrame` takes them. `measures` are in the language of rules, or are functions from a `Batch` to an
    array. `only` leaves out the standard measures and `meta`; `style` judges `score`.
    """
    blocks = [
        (columns, {} if only else meta_columns(batch)) for batch, columns in measured(works, measures, style, only)
    ]
    keys = dict.fromkeys(key for _, meta in blocks for key in meta)
    return joined(with_meta(columns, meta, keys) for columns, meta in blocks)


def describe_blocks(works: Works, measures: OneOrMore, style: StyleLike, only: bool) -> Iterator[Columns]:
    """The same table a block of rows at a time, in bounded memory.

    The first block settles the columns. If there are more, a column `meta` has any later keys, as JSON.
    """
    blocks = measured(works, measures, style, only)
    if only:
        yield from (columns for _, columns in blocks)
        return
    head = list(itertools.islice(blocks, 2))
    keys = list(meta_columns(head[0][0]))
    for batch, columns in itertools.chain(head, blocks):
        late = (
            {key: text for key, text in info.meta.items() if key not in (*keys, *NOT_LISTED)} for info in batch.infos
        )
        meta = meta_columns(batch)
        columns = with_meta(columns, meta, keys)
        if head[1:]:
            texts = np.array([json.dumps(entries, ensure_ascii=False) if entries else "" for entries in late], object)
            columns["meta"] = texts[batch.info_rows]
        yield columns


def measured(
    works: Works, measures: OneOrMore, style: StyleLike, only: bool, own: Mapping[str, Own] = OWN
) -> Iterator[tuple[Batch, Columns]]:
    """Each block of works, with its columns but for `meta`."""
    asked, names = by_name(each_asked(measures), [*IDENTITIES, "legal", *STANDARD]), dict[str, int]()
    judging = style if style == DEFAULT_STYLE else load_style(style)  # the default is loaded only if it is used
    for batch in blocks_of(works):
        batch.require_canvases("measured")
        names |= point_names(batch)
        unit = units.pop() if len(units := {info.unit for info in batch.infos}) == 1 else ""
        wanted = {} if only else dict(STANDARD)
        wanted |= {name: expression_for(each, names, unit, own=own) for name, each in asked.items()}
        evaluator = Evaluator(batch, lambda works: load_style(judging).scorer(works))
        values = {name: evaluator.column(expression) for name, expression in wanted.items()}
        yield batch, {**identities(batch, "parent", "change"), "legal": is_legal(batch), **values}


def blocks_of(works: Works) -> Iterator[Batch]:
    """At least one block, so that no works still make a table with its columns."""
    blocks = identified(Batch.each(works), BLOCK)
    yield next(blocks, Batch.join([]))
    yield from blocks


def meta_columns(batch: Batch) -> Columns:
    """A column of texts for each key."""
    keys = dict.fromkeys(key for info in batch.infos for key in info.meta if key not in NOT_LISTED)
    meta = {key: np.array([info.meta.get(key, "") for info in batch.infos], object)[batch.info_rows] for key in keys}
    if (generated := batch.numbers != NOT_GENERATED).any():
        meta["index"] = np.where(generated, batch.numbers.astype(str).astype(object), meta.get("index", ""))
    return meta


def with_meta(columns: Columns, meta: Columns, keys: Iterable[str]) -> Columns:
    absent, taken = np.full(len(columns["id"]), "", object), {*columns, "meta"}
    return columns | {f"meta_{key}" if key in taken else key: meta.get(key, absent) for key in keys}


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


def point_names(batch: Batch) -> dict[str, int]:
    written = {name: point.axis for info in batch.infos for name, point in info.names.items()}
    return written | {name: points.axis for name, points in batch.named.items()}


def expression_for(
    asked: Asked, names: Mapping[str, int], unit: str, option: str = "--measure", own: Mapping[str, Own] = OWN
) -> Expression:
    """A measure by its name, its text or its function. `names` are those of grid points."""
    if not isinstance(asked, str):
        return as_own(asked)
    if (name := asked.strip()) in STANDARD or (name in BUILT_IN and name not in names):
        return BUILT_IN[name].formula
    from stijl.grammar.language.reading import parse_measure

    return parse_measure(asked, names, unit, option, own)
