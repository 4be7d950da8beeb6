"""Tables as people save them: any common separator, any letter case, blank rows, a title above the header."""

import csv
import functools
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import BinaryIO, NamedTuple

from stijl.grammar.errors import LimitError, Place, StijlError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
MAX_LINE = 1 << 20  # letters
ALIASES = {"id": "painting_id", "colour": "color"}

NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
UNAMBIGUOUS = re.compile(r"[0-9]{1,15}(\.([0-9]{1,2}|[0-9]{4,20}))?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
# 1 250, 1,250.5 or 1.250,5, but not 1,250 or 1.250.
THOUSANDS = re.compile(
    r"(?![+-]?\d+[.,]\d+$)[+-]?[1-9]\d{0,2}(?P<mark>[.,\s])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?"
)
# Spreadsheets run such text as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
NEEDS_QUOTES = re.compile(r'[,"\r\n]')


class Record(NamedTuple):
    """A row of a table. Its cells are keyed by `column_name`, and have no space around them."""

    cells: Mapping[str, str]
    place: Place
    decimal_comma: bool = False  # whether the table is one in which 1,250 means 1.25

    def text(self, column: str) -> str:
        return from_cell(self.cells.get(column, ""))

    def number(self, column: str) -> float:
        if UNAMBIGUOUS.fullmatch(cell := self.cells.get(column, "")):
            return float(cell)
        cell = from_cell(cell).replace("−", "-")
        if (match := MAYBE_THOUSANDS.fullmatch(cell)) and (match["mark"] == ",") != self.decimal_comma:
            decimal = cell.replace(match["mark"], "," if self.decimal_comma else ".")
            meanings = f"{cell.replace(match['mark'], '')} or {decimal}"
            raise self.error(f"the {column} '{cell}' could mean {meanings}", "write it in one of those two ways")
        plain = cell.replace(grouped["mark"], "") if (grouped := THOUSANDS.fullmatch(cell)) else cell
        if not NUMBER.fullmatch(plain) or not math.isfinite(value := float(plain.replace(",", "."))):
            message = f"the {column} '{cell[:40]}' is not a number" if cell else f"the {column} is missing"
            raise self.error(message, "write a plain number, such as 1250 or 12.5")
        return value

    def error(self, message: str, hint: str = "") -> StijlError:
        return StijlError(message, hint, self.place)


class Header(NamedTuple):
    columns: list[str]  # "" for a column with no name
    separator: str
    line: int

    @property
    def decimal_comma(self) -> bool:
        return self.separator == ";"


def read_table(file: BinaryIO, name: str, required: Sequence[str]) -> Iterator[Record]:
    """The rows under the first line that names all the `required` columns. `id` is read as `painting_id`."""
    lines = text_lines(file, name)
    return records(lines, find_header(lines, name, required), name)


def text_lines(file: Iterable[bytes], name: str, first: int = 1) -> Iterator[str]:
    """The lines of a UTF-8 file, however they end."""
    lines = (line for chunk in file for line in chunk.splitlines(keepends=True))
    for number, line in enumerate(lines, first):
        if len(line) > MAX_LINE:
            raise LimitError(f"this line is longer than the limit of {MAX_LINE:,} bytes", place=Place(name, number))
        try:
            yield line.decode().removeprefix("\ufeff")
        except UnicodeDecodeError:
            raise StijlError("this is not UTF-8 text", "save the table as 'CSV UTF-8'", Place(name, number)) from None


@functools.lru_cache(maxsize=256)
def column_name(heading: str) -> str:
    name = re.sub(r"[\s_]+", "_", heading.strip().lower())
    return ALIASES.get(name, name)


def find_header(lines: Iterator[str], name: str, required: Sequence[str]) -> Header:
    """Use up the lines as far as the header."""
    wanted = [column_name(column) for column in required]
    missing, place = wanted, Place(name)
    for number, line in enumerate(itertools.islice(lines, HEADER_WITHIN), 1):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            headings = next(_rows([line], separator, name, number - 1), [])
            columns = [column_name(heading) for heading in headings]
            absent = [column for column in wanted if column not in columns]
            if len(absent) < len(missing):
                missing, place = absent, Place(name, number, text=line)
            if not absent and any(columns):
                if twice := [column for column, count in Counter(columns).items() if column and count > 1]:
                    raise StijlError(f"two columns are called {twice[0]}", "rename or remove one", place)
                return Header(columns, separator, number)
    message = f"the header has no column {', '.join(missing)}" if place.line else "this is empty, or has no header"
    raise StijlError(message, f"the table needs the columns {','.join(required)}", place)


def records(lines: Iterable[str], header: Header, name: str, after: int | None = None) -> Iterator[Record]:
    """The rows that say something, from the lines that follow the header, or the line numbered `after`."""
    number, taken = header.line if after is None else after, list[str]()

    def watched() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line
        if taken:  # the reader wants more of a row
            place = Place(name, number + 1, text=taken[0].rstrip())
            raise StijlError("a quotation mark in this row is never closed", "close it, or remove it", place)

    for row in _rows(watched(), header.separator, name, number):
        place = Place(name, number + 1, text=taken[0].rstrip())
        number += len(taken)
        taken.clear()
        cells = [*map(str.strip, row)]
        if any(cells[len(header.columns) :]):
            hint = f"put quotation marks around any cell that holds '{header.separator}'"
            raise StijlError("this row has more cells than the header", hint, place)
        if any(cells) and not _repeats(cells, header):
            named = dict(zip(header.columns, cells, strict=False))
            named.pop("", None)
            yield Record(named, place, header.decimal_comma)


def _repeats(cells: list[str], header: Header) -> bool:
    """Whether the row is the header again, as where two tables were joined."""
    return column_name(cells[-1]) == header.columns[-1] and [*map(column_name, cells)] == header.columns


def _rows(lines: Iterable[str], separator: str, name: str, after: int) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        place = Place(name, after + reader.line_num)
        raise StijlError(f"this is not a table: {error}", "look for an unclosed quotation mark", place) from None


def as_cell(text: str) -> str:
    """Text as a cell of a table with commas, which no spreadsheet will run, and which is read back unchanged."""
    text = f"'{text}" if FORMULA.match(text) else text
    return '"{}"'.format(text.replace('"', '""')) if NEEDS_QUOTES.search(text) else text


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
