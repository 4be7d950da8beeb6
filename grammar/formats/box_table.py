"""The box table: a row for each cell, line and gap. Titles, years and the rest are in the info table beside it."""

import contextlib
import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.formats import info_table
from stijl.grammar.formats.box_reading import COLUMNS, NO_COLOR, Paintings, read_paintings
from stijl.grammar.formats.box_rows import END_GAP, FEATURES, RECT, Boxes, boxes_of, decimals_for, in_ticks
from stijl.grammar.formats.box_units import box_scales, in_listed_units, in_millimetres
from stijl.grammar.formats.box_works import Works, works_of
from stijl.grammar.formats.info_table import Entry
from stijl.grammar.formats.runs import pooled
from stijl.grammar.formats.shades import PALETTE_NAMES
from stijl.grammar.formats.tables import as_cell, find_header, text_lines
from stijl.grammar.formats.text import (
    COMMA,
    LONGEST_NUMBER,
    NEWLINE,
    Bytes,
    Texts,
    put_decimal,
    put_letter,
    put_shade,
    put_text,
    texts_of,
)
from stijl.grammar.geometry import Ints, Table, owners
from stijl.grammar.info import Info, Source
from stijl.grammar.inputs import open_input
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.words import COLORS, NO_SHADE, WHITE

HEADER = f"{','.join(COLUMNS)}\n".encode()

# The rgb of what has no shade of its own, by PALETTE_NAMES. These are read back as no shade.
PLAIN_SHADES = (0xF3F1EA, 0xB4B6B9, 0xD4281C, 0xF6D21B, 0x1D3F96, 0x141317, 0x000000)
LINES = PALETTE_NAMES.index("lines")
FEATURE_CELLS = texts_of(f",{feature},".encode() for feature in FEATURES)
COLOR_CELLS = texts_of(f"{color},".encode() for color in COLORS)
LONGEST_ROW = len(",end-gap,yellow,#000000\n") + 4 * LONGEST_NUMBER  # but for its id


class Move(NamedTuple):
    """A side of a box that was snapped, with its row's line in the file."""

    id: str
    line: int
    feature: str
    side: str
    before: float
    after: float


def read(file: BinaryIO, name: str, path: Path | None = None) -> Iterator[Batch]:
    """With its `path`, the info table beside it is read too."""
    return (batch for batch, _ in _read(file, name, path))


def moves(file: BinaryIO, name: str, path: Path | None = None) -> Iterator[Move]:
    """All that reading the table moves."""
    for batch, works in _read(file, name, path):
        ids = batch.ids
        yield from (Move(ids[shift.work], *shift[1:]) for shift in sorted(works.shifts))


def is_box_table(path: Path) -> bool:
    """Whether the header is at least much like a box table's, and not that of some other table."""
    with path.open("rb") as file, contextlib.suppress(StijlError):
        return bool(find_header(text_lines(file, path.name), path.name, ["feature", "x"]))
    return False


def _read(file: BinaryIO, name: str, path: Path | None) -> Iterator[tuple[Batch, Works]]:
    beside = info_table.beside(path) if path else None
    with open_input(beside) if beside else contextlib.nullcontext() as table:
        entries = _Entries(info_table.read(table, str(beside)) if table else iter(()), str(beside))
        for paintings in read_paintings(file, name):
            try:
                yield _batch(paintings, [entries.take(id) for id in paintings.ids], name)
            except LimitError as error:
                raise LimitError(error.message, error.hint, error.place or Place(name)) from None
        entries.mention_unmatched(name)


class _Entries:
    """An info table, read no further than it is needed, since a long one is in the order of its box table."""

    AHEAD = 5000  # rows, within which an id that is listed twice is noticed

    def __init__(self, entries: Iterator[Entry], name: str) -> None:
        self.entries, self.name, self.waiting = entries, name, dict[str, Entry]()
        self.by_folded_id: dict[str, Entry] | None = None  # those left once the table has run out
        self.lent: set[str] = set()

    def take(self, id: str) -> Entry:
        while (id not in self.waiting or len(self.waiting) < self.AHEAD) and (entry := next(self.entries, None)):
            if entry.id and self.waiting.setdefault(entry.id, entry) != entry:
                raise StijlError(f"{entry.id} has two different rows", "remove one", Place(self.name))
        return self.waiting.pop(id, None) or self._in_other_case(id) or Entry(id, Info(id), NOT_GENERATED, None)

    def _in_other_case(self, id: str) -> Entry | None:
        if self.by_folded_id is None:
            self.by_folded_id = {other.casefold(): entry for other, entry in self.waiting.items()}
        if not (entry := self.by_folded_id.pop(id.casefold(), None)) or entry.id not in self.waiting:
            return None
        self.lent.add(entry.id)
        return Entry(id, replace(entry.info, id=id), NOT_GENERATED, entry.size)

    def mention_unmatched(self, box_table: str) -> None:
        ids = itertools.chain(self.waiting, (entry.id for entry in self.entries))
        unmatched = (id for id in ids if id and id not in self.lent)
        if shown := ", ".join(repr(id[:40]) for id in itertools.islice(unmatched, 5)):
            shown += f" and {more:,} more" if (more := sum(1 for _ in unmatched)) else ""
            logging.getLogger("stijl").warning(
                "%s: %s has no painting for the rows of %s.", self.name, box_table, shown
            )


def _batch(paintings: Paintings, entries: list[Entry], name: str) -> tuple[Batch, Works]:
    rows, offsets = paintings.boxes
    infos, info_rows = pooled([entry.shared for entry in entries])
    _color_gaps(paintings.boxes)
    rows["shade"][rows["shade"] == _plain_shades(paintings.boxes, infos, info_rows)] = NO_SHADE
    listed = np.array([entry.size or (np.nan, np.nan) for entry in entries])
    scales = box_scales(paintings.boxes, entries, listed, name)
    works = works_of(paintings.boxes, listed * scales[:, None])
    geometry, numbers = in_listed_units(works.geometry, scales), np.array([entry.number for entry in entries])
    for i in np.flatnonzero(numbers == NOT_GENERATED).tolist():
        own = rows[offsets[i] : offsets[i + 1]]
        pieces = works.piece_lines[geometry.piece_offsets[i] : geometry.piece_offsets[i + 1]]
        paints = works.paint_lines[geometry.paint_offsets[i] : geometry.paint_offsets[i + 1]]
        of_pieces, of_paints = ([Place(name, line) for line in lines.tolist()] for lines in (pieces, paints))
        source = Source(Place(name, int(own["line"][0])), of_pieces, of_paints)
        infos[info_rows[i]] = _completed(entries[i], own, geometry.canvas[i].tolist(), source)
    return Batch(geometry, infos, info_rows, numbers), works


def _completed(entry: Entry, rows: Table, canvas: list[float], source: Source) -> Info:
    """With the shade of its lines, if they have one, and its listed size, if the boxes fill another."""
    info, shades = entry.shared, rows["shade"][(rows["feature"] < RECT) & (rows["shade"] != NO_SHADE)]
    palette = {**info.palette, "lines": int(shades[0])} if len(shades) else info.palette
    differs = entry.size and any(abs(a - b) > 1e-6 * a for a, b in zip(entry.size, canvas, strict=True))
    meta = {**info.meta, "listed_size": "{:g} x {:g}".format(*entry.size)} if entry.size and differs else info.meta
    return replace(info, palette=palette, meta=meta, source=source)


def _color_gaps(boxes: Boxes) -> None:
    """A gap with no colour has that of the cell whose shade it repeats."""
    rows, offsets = boxes
    for gap in np.flatnonzero((rows["feature"] == END_GAP) & (rows["color"] == NO_COLOR)):
        work = np.searchsorted(offsets, gap, "right") - 1
        own = rows[offsets[work] : offsets[work + 1]]
        colors = own["color"][(own["feature"] == RECT) & (own["shade"] == rows["shade"][gap])]
        rows["color"][gap] = colors[0] if len(colors) else WHITE


def _plain_shades(boxes: Boxes, infos: Sequence[Info], info_rows: Ints) -> Ints:
    """For each row, the rgb that it has if it has no shade of its own."""
    plain = dict(zip(PALETTE_NAMES, PLAIN_SHADES, strict=True))
    palettes = np.array([[*(plain | dict(info.palette)).values()] for info in infos], np.int64).reshape(-1, len(plain))
    return palettes[
        info_rows[owners(boxes.offsets)], np.where(boxes.rows["feature"] < RECT, LINES, boxes.rows["color"])
    ]


def write(batches: Iterable[Batch], file: BinaryIO) -> None:
    file.write(HEADER)
    file.writelines(map(encode, batches))


def encode(batch: Batch) -> bytes:
    """The rows of these works, which need an id each."""
    batch.require_plain("the box table", "write .stijl, .jsonl or .parquet, which hold any work")
    if not all(ids := batch.ids):
        raise StijlError("a work needs an id to be written as a box table", "give it one: work.with_info(id=...)")
    geometry = in_millimetres(batch)
    decimals = decimals_for(geometry.canvas.max(axis=1))
    batch.require_canvases("written as boxes")
    boxes = boxes_of(in_ticks(geometry, decimals), batch.effort)
    shades = boxes.rows["shade"]
    np.copyto(shades, _plain_shades(boxes, batch.infos, batch.info_rows), where=shades == NO_SHADE)
    id_cells = texts_of(as_cell(id).encode() for id in ids)
    out = np.empty(int(np.diff(boxes.offsets) @ (np.diff(id_cells.offsets) + LONGEST_ROW)), np.uint8)
    end = runner(put_boxes, batch.effort)(out, boxes, decimals, (id_cells, FEATURE_CELLS, COLOR_CELLS))
    return out[:end].tobytes()


@kernel
def put_boxes(out: Bytes, boxes: Boxes, decimals: Ints, cells: tuple[Texts, Texts, Texts]) -> int:
    (ids, features, colors), at = cells, 0
    for i in range(len(decimals)):
        for box in boxes.rows[boxes.offsets[i] : boxes.offsets[i + 1]]:
            at = put_text(out, put_text(out, at, ids, i), features, box["feature"])
            for ticks in (box["x0"], box["y0"], box["x1"] - box["x0"], box["y1"] - box["y0"]):
                at = put_letter(out, put_decimal(out, at, int(ticks), int(decimals[i])), COMMA)
            at = put_shade(out, put_text(out, at, colors, box["color"]), int(box["shade"]))
            at = put_letter(out, at, NEWLINE)
    return at
