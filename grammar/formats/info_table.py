"""The info table, which has a row for each painting of the box table beside it, or for each photograph."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

import orjson

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.errors import StijlError, nearest_hint
from stijl.grammar.formats.box_rows import LARGEST
from stijl.grammar.formats.runs import split_id
from stijl.grammar.formats.shades import palette_of, palette_texts
from stijl.grammar.formats.tables import Record, as_cell, read_table
from stijl.grammar.info import Info
from stijl.grammar.words import MILLIMETRES

TAG = "-info"  # works.csv has works-info.csv beside it
OF_A_WORK = ("painting_id", "width", "height", "index")  # the other columns are the same throughout a generated run
OF_AN_INFO = ("year", "finished", "title", "state", "unit", "parent", "change", "palette", "meta")
HEADER = f"{','.join((*OF_A_WORK, *OF_AN_INFO))}\n".encode()
UNKNOWN = {"", "-", "?", "na", "n/a", "nan", "n.d.", "unknown"}  # as a year or a size
YEARS = re.compile(r"(?:ca?\.? ?)?(-?\d{1,4})(?:[.,]0+)?(?: ?(?:-|–|/|\.\.) ?(\d{4}|\d{2}))?", re.IGNORECASE)


class Entry(NamedTuple):
    """A row. The works of a generated run share an `Info`, as they do in a batch."""

    id: str
    shared: Info
    number: int
    size: tuple[float, float] | None

    @property
    def info(self) -> Info:
        if self.number == NOT_GENERATED:
            return self.shared
        return replace(self.shared, id=self.id, meta={**self.shared.meta, "index": str(self.number)})


def beside(box_table: Path) -> Path | None:
    """NAME-info.csv for NAME.csv or, failing that, for NAME-features.csv."""
    stems = (box_table.stem + TAG, re.sub("(?i)features$", "info", box_table.stem))
    paths = (box_table.with_name(stem + box_table.suffix) for stem in stems if stem != box_table.stem)
    return next((path for path in paths if path.is_file()), None)


def read(file: BinaryIO, name: str) -> Iterator[Entry]:
    """Columns that are not known become `meta`."""
    run, shared = None, Info()
    for record in read_table(file, name, ["painting_id"]):
        id = record.text("painting_id")
        stem, number = split_id(id, record.cells.get("index"))
        cells = stem, [cell for column, cell in record.cells.items() if column not in OF_A_WORK]
        if number == NOT_GENERATED or cells != run:
            run, shared = None if number == NOT_GENERATED else cells, info_of(record, stem, number != NOT_GENERATED)
        yield Entry(id, shared, number, size_of(record))


def info_of(record: Record, id: str, is_generated: bool = False) -> Info:
    """What a row of any table says about a work."""
    known = (*OF_AN_INFO, *(column for column in OF_A_WORK if column != "index" or is_generated))
    extra = {column: record.text(column) for column, cell in record.cells.items() if cell and column not in known}
    year, finished = _years(record, "year")
    unit = record.text("unit").lower() if "unit" in record.cells else "mm" if "width" in record.cells else ""
    if unit and unit not in MILLIMETRES:
        raise record.error(f"'{unit[:40]}' is no unit", nearest_hint(unit, MILLIMETRES))
    try:
        palette = palette_of(_texts(record, "palette"))
    except StijlError as error:
        raise record.error(error.message, error.hint) from None
    return Info(
        id=id,
        title=record.text("title"),
        year=year,
        finished=_years(record, "finished")[0] or finished,
        state=record.text("state").lower(),
        unit=unit,
        parent=record.text("parent"),
        change=record.text("change"),
        palette=palette,
        meta=_texts(record, "meta") | extra,
    )


def size_of(record: Record) -> tuple[float, float] | None:
    """The canvas that a row lists, if it is known."""
    try:
        size = record.number("width"), record.number("height")
    except StijlError:
        if UNKNOWN.isdisjoint(record.text(side).lower() for side in ("width", "height")):
            raise
        return None
    if max(size) >= LARGEST:
        raise record.error(f"this canvas is past the limit of {LARGEST:g}", "use a larger unit")
    return size if min(size) > 0 else None


def _years(record: Record, column: str) -> tuple[int | None, int | None]:
    if (cell := record.text(column)).lower() in UNKNOWN:
        return None, None
    if not (match := YEARS.fullmatch(cell)):
        raise record.error(f"the {column} '{cell[:40]}' is not a year", "write 1935, or 1935-1942, or nothing")
    begun, finished = match.groups("")
    return int(begun), int(begun[: -len(finished)] + finished) if finished else None


def _texts(record: Record, column: str) -> dict[str, str]:
    """A cell that holds a JSON object of texts. Any other text is kept under the column's name."""
    if not (cell := record.text(column)):
        return {}
    try:
        texts = orjson.loads(cell)
    except orjson.JSONDecodeError:
        texts = None
    return texts if isinstance(texts, dict) and all(isinstance(t, str) for t in texts.values()) else {column: cell}


def encode(batch: Batch) -> bytes:
    shared = [_cells(info) for info in batch.infos]
    rows = zip(batch.ids, batch.geometry.canvas.tolist(), batch.numbers.tolist(), batch.info_rows.tolist(), strict=True)
    return "".join(
        f"{as_cell(id)},{width:.15g},{height:.15g},{'' if number == NOT_GENERATED else number},{shared[row]}\n"
        for id, (width, height), number, row in rows
    ).encode()


def _cells(info: Info) -> str:
    years = ["" if year is None else str(year) for year in (info.year, info.finished)]
    objects = [
        json.dumps(dict(texts), ensure_ascii=False) if texts else ""
        for texts in (palette_texts(info.palette), info.meta)
    ]
    return ",".join([*years, *map(as_cell, (info.title, info.state, info.unit, info.parent, info.change, *objects))])
