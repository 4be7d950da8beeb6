"""A streaming writer for each format, in two steps: blocks of works are encoded anywhere, and then written in order."""

from __future__ import annotations

import io
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar

import numpy as np

from stijl.files.extras import Extras
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError

if TYPE_CHECKING:
    from stijl.files.web_dataset import Members
    from stijl.render.drawing import Drawing

Part = Any  # a block of works, as its writer encodes it
Opener = Callable[[str], BinaryIO]  # opens the file whose name has this tag before its suffix: "" for the output itself

BLOCK_BYTES = 2**24  # of pixels that are encoded at a time


@dataclass(frozen=True)
class Settings:
    drawing: Drawing | None = None
    extras: Extras = field(default_factory=Extras)
    record: Mapping[str, Any] = field(default_factory=dict)  # of the run that made the works


@dataclass(frozen=True)
class Writer(ABC):
    suffix: str
    settings: Settings

    holds_gil: ClassVar[bool] = False  # while encoding, so that only processes can share the work
    is_text: ClassVar[bool] = False
    draws: ClassVar[bool] = False
    tags: ClassVar[tuple[str, ...]] = ()  # of the files that may go with the output
    has_room_for_extras: ClassVar[bool] = False
    shard_size: ClassVar[int | None] = 100_000  # works, by default; None where a file holds few

    def __post_init__(self) -> None:
        if self.settings.extras and not self.has_room_for_extras:
            hint = "write .parquet or .tar, add --table, or get a table from 'stijl describe' or 'stijl score'"
            raise StijlError(f"a '{self.suffix}' file has no room for measures or scores", hint)
        if self.settings.drawing:
            self.require_fitting(self.settings.drawing)

    def require_fitting(self, drawing: Drawing) -> None:
        """Refuse the settings that would have no effect."""
        drawing.require_only((), f"a '{self.suffix}' file")

    def require_fitting_each(self) -> None:
        """The same, where each work has a file of its own."""
        if (drawing := self.settings.drawing) and not drawing.sheet:
            drawing.require_no_layout("a file for each work")

    @property
    def block(self) -> int:
        """How many works to encode at a time."""
        return 4096

    @property
    def drawing(self) -> Drawing:
        from stijl.render.drawing import Drawing

        return self.settings.drawing or Drawing()

    @property
    def record(self) -> dict[str, Any]:
        """All that decides how works are written."""
        drawing = {"drawing": repr(self.drawing)} if self.draws else {}
        return {"format": self.suffix[1:], **drawing, **self.settings.extras.record}

    @abstractmethod
    def encode(self, batch: Batch) -> Part: ...

    def write(self, parts: Iterable[Part], open_file: Opener) -> None:
        open_file("").writelines(parts)

    def encode_each(self, batch: Batch) -> list[dict[str, bytes]]:
        """For each work by itself, the content of the files that `write` would open, by their tags."""
        return [self._in_memory(work) for work in batch.blocks(1)]

    def _in_memory(self, batch: Batch) -> dict[str, bytes]:
        files: dict[str, io.BytesIO] = {}
        self.write([self.encode(batch)], lambda tag: files.setdefault(tag, io.BytesIO()))
        return {tag: file.getvalue() for tag, file in files.items()}


class Language(Writer):
    is_text = holds_gil = True

    def encode(self, batch: Batch) -> bytes:
        from stijl.grammar.language.writing import encode

        return encode(batch)

    def write(self, parts: Iterable[bytes], open_file: Opener) -> None:
        from stijl.grammar.language.writing import HEADER

        parts = iter(parts)
        first = next(parts, b"")  # so that an early error leaves standard output empty
        super().write(itertools.chain([b"" if first.startswith(b"stijl") else HEADER, first], parts), open_file)

    def encode_each(self, batch: Batch) -> list[dict[str, bytes]]:
        from stijl.grammar.language.writing import write_each

        return [{"": text.encode()} for text in write_each(batch)]


class JsonLines(Writer):
    is_text = True

    def encode(self, batch: Batch) -> bytes:
        from stijl.grammar.formats.json_lines import encode

        return encode(batch)


class BoxTable(Writer):
    is_text = True
    tags = ("-info",)

    def encode(self, batch: Batch) -> tuple[bytes, bytes]:
        from stijl.grammar.formats import box_table, info_table

        return box_table.encode(batch), info_table.encode(batch)

    def write(self, parts: Iterable[tuple[bytes, bytes]], open_file: Opener) -> None:
        from stijl.grammar.formats import box_table, info_table

        box_file, info_file = open_file(""), open_file(info_table.TAG)
        for boxes, infos in itertools.chain([(box_table.HEADER, info_table.HEADER)], parts):
            box_file.write(boxes)
            info_file.write(infos)


@dataclass(frozen=True)
class Parquet(Writer):
    columns: list[str] | None = None  # if not all

    has_room_for_extras = True

    @property
    def block(self) -> int:
        from stijl.grammar.formats.parquet import BLOCK

        return BLOCK

    def encode(self, batch: Batch) -> Any:
        from stijl.grammar.formats.arrow import table_of

        table = table_of(batch, self.settings.extras.columns(batch))
        return table.select([name for name in self.columns if name in table.column_names]) if self.columns else table

    def write(self, parts: Iterable[Any], open_file: Opener) -> None:
        from stijl.grammar.formats.parquet import write_tables

        write_tables(parts, open_file(""), self.settings.record)


class Arrays(Writer):
    """An array of images and, with masks, `-colors.npy` and `-orders.npy` beside it."""

    draws = True
    tags = ("-colors", "-orders")
    shard_size = 10_000

    def require_fitting(self, drawing: Drawing) -> None:
        drawing.require_fitting("arrays")

    @property
    def block(self) -> int:
        from stijl.render.arrays import DEFAULT_SIDE

        return max(1, min(4096, BLOCK_BYTES // (3 * (self.drawing.size or DEFAULT_SIDE) ** 2)))

    def encode(self, batch: Batch) -> dict[str, Any]:
        from stijl.render.arrays import to_arrays

        arrays = zip(("", *self.tags), to_arrays(batch, self.drawing), strict=True)
        return {tag: array for tag, array in arrays if array is not None}

    def write(self, parts: Iterable[dict[str, Any]], open_file: Opener) -> None:
        empty, count = self.encode(Batch.join([])), 0
        files = {tag: open_file(tag) for tag in empty}
        if not files[""].seekable():
            raise StijlError("arrays cannot be written to a pipe, since their length comes first", "write to a file")

        def write_headers() -> None:
            # NumPy pads a header so that the first axis can grow in place.
            for tag, file in files.items():
                file.seek(0)
                header = np.lib.format.header_data_from_array_1_0(empty[tag])
                np.lib.format.write_array_header_1_0(file, {**header, "shape": (count, *empty[tag].shape[1:])})

        write_headers()
        for part in parts:
            count += len(part[""])
            for tag, array in part.items():
                files[tag].write(array.data)
        write_headers()


class WebDataset(Writer):
    holds_gil = draws = has_room_for_extras = True
    shard_size = 5000
    DEFAULT_SIZE = 256  # pixels

    def require_fitting(self, drawing: Drawing) -> None:
        drawing.require_fitting("arrays" if drawing.masks or drawing.stretch else "png")
        self.require_fitting_each()

    @property
    def drawing(self) -> Drawing:
        drawing = super().drawing
        return drawing if drawing.size or drawing.dpi else replace(drawing, size=self.DEFAULT_SIZE)

    @property
    def block(self) -> int:
        return max(1, min(256, BLOCK_BYTES * 4 // (3 * (self.drawing.size or 4096) ** 2)))

    def encode(self, batch: Batch) -> Members:
        from stijl.files.web_dataset import encode

        return encode(batch, self.drawing, self.settings.extras.columns(batch))

    def write(self, parts: Iterable[Members], open_file: Opener) -> None:
        from stijl.files.web_dataset import END

        file = open_file("")
        for number, members in enumerate(parts):
            file.writelines([members.first if number else members.opening, members.rest])
        file.write(END)


class Picture(Writer):
    """One work, a contact sheet or the pages of a PDF."""

    draws = True
    shard_size = None

    def require_fitting(self, drawing: Drawing) -> None:
        drawing.require_fitting(self.suffix[1:])

    def encode(self, batch: Batch) -> Batch:
        return batch

    @property
    def block(self) -> int:
        return 1024

    def write(self, parts: Iterable[Batch], open_file: Opener) -> None:
        from stijl.render.pictures import draw

        open_file("").write(draw(parts, self.suffix, self.drawing))

    def encode_each(self, batch: Batch) -> list[dict[str, bytes]]:
        from stijl.render.pictures import draw_each

        return [{"": picture} for picture in draw_each(batch, self.suffix, self.drawing)]
