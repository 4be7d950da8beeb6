"""A batch as Arrow columns of plain coordinates and words. `unpacking.py` is the way back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.formats.info_json import AXES, info_record
from stijl.grammar.formats.json_writing import FILLS
from stijl.grammar.formats.shades import shade_text
from stijl.grammar.geometry import Bools, Geometry, Ints, offsets_of
from stijl.grammar.words import COLORS, DIRECTIONS, NO_SHADE, VERTICAL

NUMBER, WORD = pa.float64(), pa.dictionary(pa.int32(), pa.string())


def _list(element: pa.DataType) -> pa.DataType:
    return pa.list_(pa.field("element", element, nullable=False))


def _records(**kinds: pa.DataType) -> pa.DataType:
    return _list(pa.struct([pa.field(name, kind, nullable=name == "shade") for name, kind in kinds.items()]))


SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "index": pa.int64(),  # of a generated work in its run
        "title": WORD,
        "year": pa.int64(),
        "width": NUMBER,
        "height": NUMBER,
        "xs": _list(NUMBER),
        "ys": _list(NUMBER),
        "lines": _records(
            direction=WORD,
            **dict.fromkeys(("at", "start", "end", "width", "start_gap", "end_gap"), NUMBER),
            **dict.fromkeys(("start_fill", "end_fill"), WORD),
        ),
        "colors": _records(color=WORD, **dict.fromkeys(("left", "top", "right", "bottom"), NUMBER), shade=WORD),
        "names": _records(name=WORD, axis=WORD, at=NUMBER),  # where a sketch's named grid points fell
        "info": WORD,  # JSON, with all else that is known of the work
    }
)


def table_of(batch: Batch, extras: Mapping[str, Any] | None = None) -> pa.Table:
    """`extras` are further columns, such as measures. Any that has the name of one of the schema's is left out."""
    geometry, infos = batch.geometry, batch.infos
    index = pa.array(batch.numbers, mask=batch.numbers == NOT_GENERATED)
    stems = pa.array([info.id for info in infos], pa.string()).take(batch.info_rows)
    columns = {
        "id": ids_of(stems, index),
        "index": index,
        "title": _words(batch.info_rows, [info.title for info in infos]),
        "year": pa.array([info.year for info in infos], pa.int64()).take(batch.info_rows),
        "width": geometry.canvas[:, 0],
        "height": geometry.canvas[:, 1],
        "xs": _lists("xs", geometry.x_offsets, pa.array(geometry.xs)),
        "ys": _lists("ys", geometry.y_offsets, pa.array(geometry.ys)),
        "lines": _lines(geometry),
        "colors": _colors(geometry),
        "names": _names(batch),
        "info": _info_texts(batch),
    }
    table = pa.table(columns, SCHEMA)
    for name, column in (extras or {}).items():
        if name not in columns:
            table = table.append_column(name, pa.array(column, from_pandas=True))
    return table


def ids_of(stems: pa.Array, index: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(stems, index.cast(pa.string()), "-", null_handling="skip")


def _words(codes: NDArray[Any], words: Sequence[str], absent: Bools | None = None) -> pa.Array:
    known = {word: code for code, word in enumerate(dict.fromkeys(words))}
    if len(known) < len(words):
        codes = np.array([known[word] for word in words])[codes]
    indices = pa.array(codes.astype(np.int32), mask=absent)
    return pa.DictionaryArray.from_arrays(indices, pa.array(known, pa.string()), safe=False)


def _lists(column: str, offsets: Ints, elements: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(offsets.astype(np.int32), elements, SCHEMA.field(column).type)


def _lists_of_records(column: str, offsets: Ints, **values: Any) -> pa.Array:
    fields = list(SCHEMA.field(column).type.value_type)
    arrays = [pa.array(values[field.name], field.type) for field in fields]
    return _lists(column, offsets, pa.StructArray.from_arrays(arrays, fields=fields))


def _lines(geometry: Geometry) -> pa.Array:
    pieces, counts = geometry.pieces, np.diff(geometry.piece_offsets)
    points = np.concatenate([geometry.xs, geometry.ys])
    first_x, first_y = (
        geometry.x_offsets[:-1].repeat(counts),
        (geometry.y_offsets[:-1] + len(geometry.xs)).repeat(counts),
    )
    across = np.where(pieces["axis"] == VERTICAL, first_x, first_y)
    along = first_x + first_y - across
    return _lists_of_records(
        "lines",
        geometry.piece_offsets,
        direction=_words(pieces["axis"], DIRECTIONS),
        at=points.take(across + pieces["at"]),
        **{end: points.take(along + pieces[end]) for end in ("start", "end")},
        **{name: pieces[name].copy() for name in ("width", "start_gap", "end_gap")},
        **{name: _words(pieces[name], FILLS) for name in ("start_fill", "end_fill")},
    )


def _colors(geometry: Geometry) -> pa.Array:
    paints, counts = geometry.paints, np.diff(geometry.paint_offsets)
    first_x, first_y = geometry.x_offsets[:-1].repeat(counts), geometry.y_offsets[:-1].repeat(counts)
    unshaded = paints["shade"] == NO_SHADE
    shades, codes = np.unique(paints["shade"][~unshaded]), np.zeros(len(paints), np.int32)
    codes[~unshaded] = shades.searchsorted(paints["shade"][~unshaded])
    return _lists_of_records(
        "colors",
        geometry.paint_offsets,
        color=_words(paints["color"], COLORS),
        **{side: geometry.xs.take(first_x + paints[side]) for side in ("left", "right")},
        **{side: geometry.ys.take(first_y + paints[side]) for side in ("top", "bottom")},
        shade=_words(codes, [shade_text(shade) for shade in shades], unshaded),
    )


def _names(batch: Batch) -> pa.Array:
    positions = np.array([points.positions for points in batch.named.values()]).reshape(len(batch.named), len(batch)).T
    present = ~np.isnan(positions)
    which = present.nonzero()[1]
    return _lists_of_records(
        "names",
        offsets_of(present.sum(axis=1)),
        name=_words(which, list(batch.named)),
        axis=_words(which, [AXES[points.axis] for points in batch.named.values()]),
        at=positions[present],
    )


def _info_texts(batch: Batch) -> pa.Array:
    """The id, title and year have their own columns. Generated works keep here the stem that their ids share."""
    stems = set(np.unique(batch.info_rows[batch.numbers != NOT_GENERATED]).tolist())
    rest = (
        replace(info, id=info.id if row in stems else "", title="", year=None) for row, info in enumerate(batch.infos)
    )
    return _words(batch.info_rows, [json.dumps(info_record(info), ensure_ascii=False) for info in rest])
