"""A streaming writer for each format, in two steps: blocks of works are encoded anywhere, and then written in order."""

from __future__ import annotations

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, BinaryIO

from stijl.grammar.batch import Batch

if TYPE_CHECKING:
    from stijl.render.drawing import Drawing

Part = Any  # a block of works, as its writer encodes it
Opener = Callable[[str], BinaryIO]  # opens the file whose name has this before its suffix: "" for the output itself


@dataclass(frozen=True)
class Settings:
    drawing: Drawing | None = None
    record: Mapping[str, Any] = field(default_factory=dict)  # of the run that made the works


@dataclass(frozen=True)
class Writer(ABC):
    suffix: str
    settings: Settings

    @property
    def block(self) -> int:
        """How many works to encode at a time."""
        return 4096

    @abstractmethod
    def encode(self, batch: Batch) -> Part: ...

    def write(self, parts: Iterable[Part], open_file: Opener) -> None:
        open_file("").writelines(parts)

    def encode_each(self, batch: Batch) -> list[dict[str, bytes]]:
        """For each work by itself, the content of the files that `write` would open."""
        return [self._in_memory(work) for work in batch.blocks(1)]

    def _in_memory(self, batch: Batch) -> dict[str, bytes]:
        files: dict[str, io.BytesIO] = {}
        self.write([self.encode(batch)], lambda tag: files.setdefault(tag, io.BytesIO()))
        return {tag: file.getvalue() for tag, file in files.items()}


class Language(Writer):
    def encode(self, batch: Batch) -> bytes:
        from stijl.grammar.language.writing import write

        return write(batch).encode()


class JsonLines(Writer):
    def encode(self, batch: Batch) -> Batch:
        return batch

    def write(self, parts: Iterable[Batch], open_file: Opener) -> None:
        from stijl.grammar.formats import json_lines

        json_lines.write(parts, open_file(""))


class BoxTable(Writer):
    def encode(self, batch: Batch) -> Batch:
        return batch

    def write(self, parts: Iterable[Batch], open_file: Opener) -> None:
        from stijl.grammar.formats import box_table

        box_table.write(parts, open_file(""))


class Picture(Writer):
    def encode(self, batch: Batch) -> Batch:
        return batch

    def write(self, parts: Iterable[Batch], open_file: Opener) -> None:
        from stijl.api.drawing import draw

        open_file("").write(draw(Batch.join(parts), self.suffix[1:], drawing=self.settings.drawing))


Parquet = WebDataset = Arrays = Writer
