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
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, offsets_of, work_at
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.words import COLORS, DIRECTIONS, FILL_BOTH, NO_SHADE

NUMBER, WORD = pa.float64(), pa.dictionary(pa.int32(), pa.string())
RENAMED = {"lines": "line_count"}  # measures whose names the schema uses for something else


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
        "lines": _records(direction=WORD, at=NUMBER, start=NUMBER, end=NUMBER, width=NUMBER),
        # Apart from `lines`, since few lines have any, and a zero costs as much to write as any number.
        "gaps": _records(line=pa.int32(), start_gap=NUMBER, end_gap=NUMBER, start_fill=WORD, end_fill=WORD),
        "colors": _records(color=WORD, left=NUMBER, top=NUMBER, right=NUMBER, bottom=NUMBER, shade=WORD),
        "names": _records(name=WORD, axis=WORD, at=NUMBER),  # where a sketch's named grid points fell
        "info": WORD,  # JSON, with all else that is known of the work
    }
)


def table_of(batch: Batch, extras: Mapping[str, Any] | None = None) -> pa.Table:
    """`extras` are further columns, such as measures. Those that the schema has already are left out."""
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
        "lines": _lines(batch),
        "gaps": _gaps(geometry),
        "colors": _colors(batch),
        "names": _names(batch),
        "info": _info_texts(batch),
    }
    table = pa.table(columns, SCHEMA)
    for name, column in (extras or {}).items():
        if name not in columns or name in RENAMED:
            table = table.append_column(RENAMED.get(name, name), pa.array(column, from_pandas=True))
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


def _lines(batch: Batch) -> pa.Array:
    pieces, offsets = batch.geometry.pieces, batch.geometry.piece_offsets
    at, start, end, width = np.empty((4, len(pieces)))
    runner(_place_pieces, batch.effort)(batch.geometry, at, start, end, width)
    direction = _words(pieces["axis"], DIRECTIONS)
    return _lists_of_records("lines", offsets, direction=direction, at=at, start=start, end=end, width=width)


@kernel
def _place_pieces(geometry: Geometry, at: Floats, start: Floats, end: Floats, width: Floats) -> None:
    row = 0
    for i in range(len(geometry.canvas)):
        work = work_at(geometry, i)
        for piece in work.pieces:
            across, along = work.points[piece["axis"]], work.points[1 - piece["axis"]]
            at[row], start[row], end[row] = across[piece["at"]], along[piece["start"]], along[piece["end"]]
            width[row] = piece["width"]
            row += 1


def _gaps(geometry: Geometry) -> pa.Array:
    pieces = geometry.pieces
    has_gap = (pieces["start_gap"] != 0) | (pieces["end_gap"] != 0)
    rows = np.flatnonzero(has_gap | (pieces["start_fill"] != FILL_BOTH) | (pieces["end_fill"] != FILL_BOTH))
    offsets, chosen = rows.searchsorted(geometry.piece_offsets), pieces.take(rows)
    return _lists_of_records(
        "gaps",
        offsets,
        line=(rows - geometry.piece_offsets[:-1].repeat(np.diff(offsets))).astype(np.int32),
        **{name: chosen[name].copy() for name in ("start_gap", "end_gap")},
        **{name: _words(chosen[name], FILLS) for name in ("start_fill", "end_fill")},
    )


def _colors(batch: Batch) -> pa.Array:
    paints = batch.geometry.paints
    left, top, right, bottom = np.empty((4, len(paints)))
    runner(_place_paints, batch.effort)(batch.geometry, left, top, right, bottom)
    unshaded, codes = paints["shade"] == NO_SHADE, np.zeros(len(paints), np.int32)
    shades, codes[~unshaded] = np.unique(paints["shade"][~unshaded], return_inverse=True)
    return _lists_of_records(
        "colors",
        batch.geometry.paint_offsets,
        color=_words(paints["color"], COLORS),
        left=left,
        top=top,
        right=right,
        bottom=bottom,
        shade=_words(codes, [shade_text(shade) for shade in shades], unshaded),
    )


@kernel
def _place_paints(geometry: Geometry, left: Floats, top: Floats, right: Floats, bottom: Floats) -> None:
    row = 0
    for i in range(len(geometry.canvas)):
        work = work_at(geometry, i)
        xs, ys = work.points
        for paint in work.paints:
            left[row], right[row] = xs[paint["left"]], xs[paint["right"]]
            top[row], bottom[row] = ys[paint["top"]], ys[paint["bottom"]]
            row += 1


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
