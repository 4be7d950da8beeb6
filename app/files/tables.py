"""Tables of results, a row per work: for a terminal, or as CSV, JSON Lines or Parquet."""

import contextlib
import csv
import io
import itertools
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from stijl.files.atomic import PathLike, is_standard_output, whole_file
from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.formats.tables import FORMULA

Columns = Mapping[str, Any]  # a name to a list or an array; NaN or None where a work has no value


def write_table(table: Columns | Iterable[Columns], out: PathLike | None = None, suffix: str | None = None) -> None:
    """Write columns, or blocks of them one after another, in the format of `suffix` or else of `out`'s.

    With no `out` they go to standard output, by default aligned for reading.
    """
    with table_file(out, suffix) as write:
        write([table] if isinstance(table, Mapping) else table)


@contextlib.contextmanager
def table_file(out: PathLike | None, suffix: str | None = None) -> Iterator[Callable[[Iterable[Columns]], None]]:
    """Opened before the table is made, so that a name that will not do is refused at once."""
    write = table_writer(out, suffix)
    with whole_file(out) as file:
        yield lambda blocks: write(blocks, file)


def table_writer(out: PathLike | None, suffix: str | None = None) -> Callable[[Iterable[Columns], BinaryIO], None]:
    suffix = suffix or (".txt" if out is None or is_standard_output(out) else Path(out).suffix.lower())
    if suffix not in WRITERS:
        raise StijlError(f"a table cannot be written as '{suffix}'", nearest_hint(suffix, WRITERS), Place(str(out)))
    return WRITERS[suffix]


def _rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    return zip(*map(_plain, columns.values()), strict=True)


def _plain(column: Any) -> list[Any]:
    values = column.tolist() if hasattr(column, "tolist") else column
    return [None if isinstance(value, float) and not math.isfinite(value) else value for value in values]


def _write_aligned(blocks: Iterable[Columns], file: BinaryIO) -> None:
    widths: list[int] = []
    for columns in blocks:
        rows = list(_rows(columns))
        cells = [*([] if widths else [list(columns)]), *([_shown(value) for value in row] for row in rows)]
        widths = [max([0, *widths[i : i + 1], *(len(row[i]) for row in cells)]) for i in range(len(columns))]
        aligns = [str.ljust if any(isinstance(row[i], str) for row in rows) else str.rjust for i in range(len(columns))]
        lines = ("  ".join(align(*cell) for align, *cell in zip(aligns, row, widths, strict=True)) for row in cells)  # type: ignore[arg-type]
        file.write("".join(f"{line.rstrip()}\n" for line in lines).encode())


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() or abs(value) >= 1000 else f"{value:.4g}"
    return "-" if value is None else "".join(letter if letter.isprintable() else " " for letter in str(value))


def _write_csv(blocks: Iterable[Columns], file: BinaryIO) -> None:
    for number, columns in enumerate(blocks):
        text = io.StringIO()
        header = [] if number else [[*map(_inert, columns)]]
        rows = zip(*map(_inert_cells, columns.values()), strict=True)
        csv.writer(text, lineterminator="\n").writerows(itertools.chain(header, rows))
        file.write(text.getvalue().encode())


def _inert_cells(column: Any) -> list[Any]:
    is_numeric = hasattr(column, "dtype") and column.dtype.kind in "biuf"
    return _plain(column) if is_numeric else [*map(_inert, _plain(column))]


def _inert(value: Any) -> Any:
    """A spreadsheet would take some texts for formulas."""
    value = "; ".join(map(str, value)) if isinstance(value, list) else value
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def json_rows(columns: Columns) -> Iterator[str]:
    return (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) for row in _rows(columns))


def _write_json_lines(blocks: Iterable[Columns], file: BinaryIO) -> None:
    for columns in blocks:
        file.write("".join(f"{row}\n" for row in json_rows(columns)).encode())


def _write_json(blocks: Iterable[Columns], file: BinaryIO) -> None:
    before = "["
    for row in (row for columns in blocks for row in json_rows(columns)):
        file.write(f"{before}\n {row}".encode())
        before = ","
    file.write(b"\n]\n" if before == "," else b"[]\n")


def _write_parquet(blocks: Iterable[Columns], file: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    tables = (pa.table({name: pa.array(c, from_pandas=True) for name, c in columns.items()}) for columns in blocks)
    first = next(tables, pa.table({}))
    texts = {pa.null(): pa.string(), pa.list_(pa.null()): pa.list_(pa.string())}  # where the first block shows no type
    schema = pa.schema({field.name: texts.get(field.type, field.type) for field in first.schema})
    with pq.ParquetWriter(file, schema) as writer:
        for table in itertools.chain([first], tables):
            writer.write_table(table.cast(schema))


WRITERS: dict[str, Callable[[Iterable[Columns], BinaryIO], None]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
    ".txt": _write_aligned,
}
