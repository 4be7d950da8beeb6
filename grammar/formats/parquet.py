"""Parquet: a row for each work, in plain coordinates and words, so that any table library can use it.

`arrow.py` turns a batch into those columns, and `unpacking.py` turns them back.
"""

import io
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.fields import VERSION
from stijl.grammar.formats.arrow import FIRST_COLUMNS, SCHEMA, TEXT, table_of, version_of
from stijl.grammar.formats.unpacking import batch_of

FORMAT = "stijl-works"
KEY = b"stijl"  # of the file's metadata
BLOCK = 8192  # works that are encoded, or read, at a time
BLOCKS_IN_A_GROUP = 4  # a writer holds one row group, and 29 kB for each that it has written
PAGE = 2**17  # bytes; so few are still in the processor's cache when their checksum is taken

_WORDS = [
    "title",
    "info",
    *(
        f"{column.name}.list.element.{field.name}"
        for column in SCHEMA
        if pa.types.is_list(column.type) and pa.types.is_struct(column.type.value_type)
        for field in column.type.value_type
        if field.type == TEXT
    ),
]


def write(batches: Iterable[Batch], file: BinaryIO) -> None:
    write_tables(map(table_of, batches), file)


def write_tables(tables: Iterable[pa.Table], file: BinaryIO, record: Mapping[str, Any] | None = None) -> None:
    """Write what `table_of` made. `record` is that of the run that made the works."""
    tables = iter(tables)
    group = list(itertools.islice(tables, BLOCKS_IN_A_GROUP))
    schema = group[0].schema if group else SCHEMA
    # Dictionaries of numbers make a file a third of the size, for half as much time again in writing it.
    # That time shows only in an unfiltered run.
    is_hurried = bool(record and record.get("filter") == "off")
    measures = [name for name in schema.names if name not in SCHEMA.names]
    words = [*_WORDS, *measures]
    about: dict[str, Any] = {
        "format": FORMAT,
        "version": 1,
        "run": record or None,
        **({"measures": measures} if measures else {}),
    }
    with pq.ParquetWriter(
        file,
        schema,
        store_schema=False,  # so that words come back as plain strings
        use_dictionary=words if is_hurried else True,
        # Compressing the lists would cost more than it saves.
        compression={field.name: "snappy" for field in schema if not pa.types.is_list(field.type)},
        data_page_size=PAGE,
        write_statistics=[field.name for field in schema if pa.types.is_primitive(field.type)],
        write_page_checksum=True,
        write_batch_size=BLOCK,
    ) as writer:
        while group:
            about["version"] = max(about["version"], *map(version_of, group))
            writer.write_table(pa.concat_tables(table.cast(schema) for table in group))
            group.clear()
            group += itertools.islice(tables, BLOCKS_IN_A_GROUP)
        writer.add_key_value_metadata({KEY: json.dumps(about)})


def read(file: BinaryIO, name: str) -> Iterator[Batch]:
    """Also reads a file that another program has filtered, sorted or given further columns, which become `meta`."""
    place, first_row = Place(name), 0
    try:
        source = file if file.seekable() else io.BytesIO(file.read())
        metadata = pq.read_metadata(source)
        columns = _columns_to_read(metadata, place)
        stored = pq.ParquetFile(
            source,
            metadata=metadata,
            read_dictionary=[column.path for column in metadata.schema if column.path in _WORDS],
            page_checksum_verification=True,
            pre_buffer=False,
        )
        for group in range(stored.num_row_groups):
            for rows in stored.iter_batches(BLOCK, [group], columns, use_threads=False):
                rows.validate(full=True)
                yield batch_of(rows, place, first_row)
                first_row += len(rows)
        if first_row != metadata.num_rows:
            raise OSError(f"it should have {metadata.num_rows:,} rows, but has {first_row:,}")
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise StijlError("this is not a whole Parquet file of works", cause, place) from None


class Footer(NamedTuple):
    run: dict[str, Any]  # the record of the run that made the file
    works: int
    columns: list[str]


def footer_of(path: Path) -> Footer | None:
    """None unless the file is whole, and from a run."""
    try:
        metadata = pq.read_metadata(path)
        run = dict(json.loads(metadata.metadata[KEY])["run"])
        return Footer(run, metadata.num_rows, metadata.schema.to_arrow_schema().names)
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError, RecursionError):
        return None


def is_as_written(file: BinaryIO) -> bool:
    return _is_as_written(pq.read_metadata(file))


def _is_as_written(metadata: pq.FileMetaData) -> bool:
    """A table library that keeps Stijl's key adds one of its own."""
    return list(metadata.metadata or {}) == [KEY]


def _columns_to_read(metadata: pq.FileMetaData, place: Place) -> list[str]:
    """All but the measures that Stijl added, which follow from the works, and the row numbers of pandas."""
    try:
        about = json.loads((metadata.metadata or {}).get(KEY, b"{}"))
    except (ValueError, RecursionError):
        raise StijlError("this file's Stijl metadata is damaged", place=place) from None
    match about:
        case {"version": int(version)} if version > VERSION:
            raise StijlError(f"this file has format version {version}, which is newer", "upgrade Stijl", place)
    names = metadata.schema.to_arrow_schema().names
    needed = SCHEMA.names if isinstance(about, dict) and about.get("version") == VERSION else FIRST_COLUMNS
    if missing := [name for name in needed if name not in names]:
        raise StijlError(f"this table holds no works: it lacks the columns {', '.join(missing)}", place=place)
    if twice := [name for name in names if names.count(name) > 1]:
        raise StijlError(f"two columns are called {twice[0]}", "rename or remove one", place)
    match about:
        case {"measures": list(measures)}:
            pass
        case _:  # the first release did not list them
            measures = names if _is_as_written(metadata) else []
    return [
        name for name in names if name in SCHEMA.names or not (name in measures or name.startswith("__index_level_"))
    ]
