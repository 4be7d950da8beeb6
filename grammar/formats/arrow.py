"""A batch as Arrow columns of plain coordinates and words. `unpacking.py` is the way back."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.fields import CANVAS, KINDS, PIECES, SHADE, SIDE_COLUMNS, TRUTH, WORD, Field, Kind
from stijl.grammar.formats.info_json import AXES, info_record
from stijl.grammar.formats.shades import shade_text
from stijl.grammar.geometry import Bools, Geometry, Ints, Table, canvas_columns, offsets_of, parts_of, placed_columns
from stijl.grammar.words import NO_SHADE

NUMBER, TEXT = pa.float64(), pa.dictionary(pa.int32(), pa.string())
TYPES = {WORD: TEXT, SHADE: TEXT, TRUTH: pa.bool_()}  # by what a field holds, if that is no number
RENAMED = {"lines": "line_count", "insets": "inset_count"}  # measures whose names the schema uses for something else


def _list(element: pa.DataType) -> pa.DataType:
    return pa.list_(pa.field("element", element, nullable=False))


def _records(**kinds: pa.DataType) -> pa.DataType:
    return _list(pa.struct([pa.field(name, kind, nullable=name == "shade") for name, kind in kinds.items()]))


def _types(fields: Iterable[Field]) -> dict[str, pa.DataType]:
    return {field.key: TYPES.get(field.holds, NUMBER) for field in fields}


def own_fields(kind: Kind) -> list[Field]:
    """Those that stand in the kind's own column."""
    return [field for field in kind.fields if not field.column]


def _geometry_types(version: int) -> dict[str, pa.DataType]:
    """The columns that this version brought."""
    types = _types(field for field in CANVAS if field.version == version)
    types |= {"xs": _list(NUMBER), "ys": _list(NUMBER)} if version == 1 else {}
    for kind in KINDS:
        types |= {kind.key: _records(**_types(own_fields(kind)))} if kind.version == version else {}
        for column, fields in SIDE_COLUMNS.items() if kind is PIECES else ():
            types |= {column: _records(line=pa.int32(), **_types(fields))} if fields[0].version == version else {}
    return types


FIRST_COLUMNS = {
    "id": pa.string(),
    "index": pa.int64(),  # of a generated work in its run
    "title": TEXT,
    "year": pa.int64(),
    **_geometry_types(1),
    "names": _records(name=TEXT, axis=TEXT, at=NUMBER),  # where a sketch's named grid points fell
    "info": TEXT,  # JSON, with all else that is known of the work
}
SCHEMA = pa.schema(FIRST_COLUMNS | _geometry_types(2))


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
        **{field.key: column for field, column in zip(CANVAS, canvas_columns(geometry), strict=True)},
        "xs": _lists("xs", geometry.x_offsets, pa.array(geometry.xs)),
        "ys": _lists("ys", geometry.y_offsets, pa.array(geometry.ys)),
        **{kind.key: _parts(geometry, kind) for kind in KINDS},
        **{column: _side_column(geometry, column) for column in SIDE_COLUMNS},
        "names": _names(batch),
        "info": _info_texts(batch),
    }
    table = pa.table(columns, SCHEMA)
    for name, column in (extras or {}).items():
        if name not in columns or name in RENAMED:
            table = table.append_column(RENAMED.get(name, name), pa.array(column, from_pandas=True))
    return table


def version_of(table: pa.Table) -> int:
    """The first that can hold its works."""
    later = (table[name] for name in SCHEMA.names if name not in FIRST_COLUMNS and name in table.column_names)
    flags = (
        pc.list_value_length(column).cast(pa.bool_()) if pa.types.is_list(column.type) else column for column in later
    )
    return 2 if any(pc.any(column).as_py() for column in flags) else 1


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


def _array(field: Field, values: Table) -> pa.Array:
    if field.holds == SHADE:
        unshaded, codes = values == NO_SHADE, np.zeros(len(values), np.int32)
        shades, codes[~unshaded] = np.unique(values[~unshaded], return_inverse=True)
        return _words(codes, [shade_text(shade) for shade in shades], unshaded)
    return _words(values, field.words) if field.holds == WORD else pa.array(np.ascontiguousarray(values))


def _parts(geometry: Geometry, kind: Kind) -> pa.Array:
    columns = placed_columns(geometry, kind)
    values = {field.key: _array(field, columns[field.name]) for field in own_fields(kind)}
    return _lists_of_records(kind.key, parts_of(geometry, kind)[1], **values)


def _side_column(geometry: Geometry, column: str) -> pa.Array:
    """An entry for each piece that has more than the defaults in this column's fields."""
    pieces, fields = geometry.pieces, SIDE_COLUMNS[column]
    rows = np.flatnonzero(np.any([pieces[field.name] != field.default for field in fields], axis=0))
    offsets, chosen = rows.searchsorted(geometry.piece_offsets), pieces.take(rows)
    line = (rows - geometry.piece_offsets[:-1].repeat(np.diff(offsets))).astype(np.int32)
    return _lists_of_records(column, offsets, line=line, **{f.key: _array(f, chosen[f.name]) for f in fields})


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
