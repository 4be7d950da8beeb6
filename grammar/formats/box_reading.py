"""From the text of a box table to its rows, a block of whole paintings at a time."""

import io
import itertools
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.formats.box_rows import BOX, END_GAP, FEATURES, LARGEST, RECT, Boxes
from stijl.grammar.formats.shades import shade_of
from stijl.grammar.formats.spellings import code_of
from stijl.grammar.formats.tables import Header, Record, find_header, from_cell, records, text_lines
from stijl.grammar.geometry import Ints, Table, offsets_of
from stijl.grammar.words import BLACK, COLORS, NO_SHADE

COLUMNS = ("painting_id", "feature", "x", "y", "width", "height", "color", "rgb")
REQUIRED = COLUMNS[:-1]
NUMBERS = {"x": "x0", "y": "y0", "width": "x1", "height": "y1"}  # sizes stand in for far sides until they are rounded
NO_COLOR = -1
MAX_ROWS = 30_000  # of one painting
BLOCK = 8 << 20  # bytes
ARROW_FROM = 400_000  # bytes; fewer are read in less time than pyarrow takes to load


class Paintings(NamedTuple):
    ids: list[str]
    boxes: Boxes


class _Rows(NamedTuple):
    ids: list[str]
    owners: Ints  # each row's place in `ids`
    rows: Table


def read_paintings(file: BinaryIO, name: str) -> Iterator[Paintings]:
    """Rows may come in any order within a block. In a longer table, each painting's rows must stand together."""
    blocks = iter(lambda: file.read(BLOCK) + file.readline(BLOCK), b"")
    opening = next(blocks, b"").splitlines(keepends=True)
    header = find_header(text_lines(opening, name), name, REQUIRED)
    line, held, earliest = header.line, _Rows([], np.empty(0, np.int64), np.empty(0, BOX)), set[str]()
    for block, following in itertools.pairwise(itertools.chain([b"".join(opening[line:])], blocks, [None])):
        assert block is not None
        lines = block.count(b"\n")
        is_plain = len(block) >= ARROW_FROM and not header.decimal_comma
        fresh = _with_arrow(block, header, line, lines) if is_plain else None
        ids, owners, rows = _joined(held, fresh or _one_by_one(block, header, name, line))
        line += lines
        if not earliest.isdisjoint(ids):
            message = f"the rows of {min(earliest.intersection(ids))} do not stand together, in a table this long"
            raise StijlError(message, "sort the table by painting_id", Place(name))
        rows, offsets = rows[np.argsort(owners, kind="stable")], offsets_of(np.bincount(owners))
        whole = max(0, len(ids) - (following is not None))
        held = _Rows(ids[whole:], np.zeros(len(rows) - offsets[whole], np.int64), rows[offsets[whole] :])
        if np.diff(offsets).max(initial=0) > MAX_ROWS:
            raise LimitError(f"a painting has more rows than the limit of {MAX_ROWS:,}", place=Place(name))
        if whole:
            earliest = earliest or set(ids[:whole])
            yield Paintings(ids[:whole], Boxes(rows[: offsets[whole]], offsets[: whole + 1]))


def _joined(first: _Rows, second: _Rows) -> _Rows:
    places = {id: place for place, id in enumerate(first.ids)}
    new_places = np.array([places.setdefault(id, len(places)) for id in second.ids], np.int64)
    owners = np.concatenate([first.owners, new_places[second.owners]])
    return _Rows(list(places), owners, np.concatenate([first.rows, second.rows]))


def _one_by_one(block: bytes, header: Header, name: str, after: int) -> _Rows:
    ids, rows, columns = [], [], set(REQUIRED)
    for record in records(text_lines([block], name, after + 1), header, name, after):
        ids.append(record.text("painting_id"))
        if not ids[-1]:
            raise record.error("the painting_id is missing", "give every row the id of its painting")
        if not record.cells.keys() >= columns:
            raise record.error("this row has fewer cells than the header", "is the file cut short?")
        rows.append(_row(record))
    return _Rows(ids, np.arange(len(ids)), np.array(rows, BOX))


def _row(record: Record) -> tuple[float, ...]:
    try:
        feature, color, shade = (read(record.text(column)) for column, read in WORDS.items())
    except StijlError as error:
        raise record.error(error.message, error.hint) from None
    x, y, width, height = numbers = [record.number(column) for column in NUMBERS]
    if min(width, height) < 0:
        raise record.error("this box has a negative size", "give its top left corner, and a positive width and height")
    if max(map(abs, numbers)) >= LARGEST:
        raise record.error(f"this box has a number past the limit of {LARGEST:g}", "use a larger unit")
    if not _colors_fit(feature, color):
        message = "this rect has no color" if feature == RECT else f"this line is {COLORS[color]}, and lines are black"
        raise record.error(message, f"a rect is {', '.join(COLORS)}")
    return x, y, width, height, feature, color, shade, record.place.line


def _colors_fit(feature: Any, color: Any) -> Any:
    """For one row, or for arrays of them."""
    return (feature == END_GAP) | (color == BLACK) | ((feature == RECT) == (color != NO_COLOR))


def _with_arrow(block: bytes, header: Header, after: int, lines: int) -> _Rows | None:
    """The quick way, for a block with nothing unusual in it. Any other is left to be read, or refused, row by row."""
    import pyarrow as pa
    from pyarrow import csv

    types = dict.fromkeys(COLUMNS, pa.dictionary(pa.int32(), pa.string())) | dict.fromkeys(NUMBERS, pa.float64())
    try:
        table = csv.read_csv(
            io.BytesIO(block),
            csv.ReadOptions(column_names=header.columns, use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(delimiter=header.separator),
            csv.ConvertOptions(column_types=types, include_columns=COLUMNS, include_missing_columns=True),
        )
        columns = {column: table[column].combine_chunks() for column in COLUMNS}
        rows = np.empty(len(table), BOX)
        for (column, read), field in zip(WORDS.items(), ("feature", "color", "shade"), strict=True):
            words = columns[column].dictionary.to_pylist() or [""]  # a table may have no rgb
            known = np.array([read(word.strip()) for word in words], np.int32)
            rows[field] = known[columns[column].indices.fill_null(0).to_numpy()]
        usual = _colors_fit(rows["feature"], rows["color"]).all() and len(rows) == lines + (block[-1:] != b"\n")
        for column, field in NUMBERS.items():
            rows[field] = numbers = columns[column].to_numpy()
            usual &= np.abs(numbers).max() < LARGEST and (column in "xy" or numbers.min() >= 0)
    except (pa.ArrowException, StijlError, ValueError):
        return None
    rows["line"] = np.arange(len(rows)) + after + 1
    ids = [from_cell(id.strip()) for id in columns["painting_id"].dictionary.to_pylist()]
    return _Rows(ids, columns["painting_id"].indices.to_numpy(), rows) if usual and all(ids) else None


def _feature(word: str) -> int:
    return code_of(word, FEATURES, "feature")


def _color(word: str) -> int:
    return NO_COLOR if word.lower() in ("none", "") else code_of(word, COLORS, "color")


def _shade(word: str) -> int:
    return shade_of(word) if word else NO_SHADE


WORDS: dict[str, Callable[[str], int]] = {"feature": _feature, "color": _color, "rgb": _shade}
