"""What users name as output: one file, standard output, or a pattern that makes a file for each work."""

import contextlib
import itertools
import logging
import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from stijl.files.atomic import (
    STANDARD,
    PathLike,
    is_standard_output,
    new_folder,
    partial_name,
    require_no_input,
    whole_file,
    writing_to,
)
from stijl.files.suffixes import FORMATS, suffix_of, writer_for
from stijl.files.writers import Part, Settings, Writer
from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place, StijlError

FIELD = re.compile(r"\{(?:id|n(?::0\d\d?d?)?)\}")  # {id}, {n}, or {n:06} for six digits
DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # names that Windows reserves


def output_for(out: PathLike | None, settings: Settings, format: str | None = None, numbered: bool = False) -> "Output":
    """With `numbered`, the works are those of one run, and `{n}` is their number in it instead of their position."""
    name = STANDARD if out is None or is_standard_output(out) else os.fspath(out)
    if name != STANDARD and names_folder(name):
        raise StijlError("this names a folder", f"name a file, or a file each: '{Path(name, '{id}.png')}'", Place(name))
    if unknown := re.search(r"\{\w*(:\w*)?\}", FIELD.sub("", Path(name).name)):
        raise StijlError(f"{unknown[0]} is no field of a file name", "use {id}, {n} or {n:06}", Place(name))
    suffix = dotted(format) if format else ".stijl" if name == STANDARD else suffix_of(name)
    writer = writer_for(suffix, name, settings)
    if suffix_of(name) in FORMATS and suffix_of(name) != suffix:
        hint = "leave the format out, since the suffix picks it"
        raise StijlError(f"this name ends in {suffix_of(name)}, but the format is {suffix[1:]}", hint, Place(name))
    if name == STANDARD and not writer.is_text and suffix != ".svg" and sys.stdout.isatty():
        raise StijlError(f"a '{suffix}' file is not for a terminal", "name a file with -o")
    return FileEach(name, writer, numbered) if FIELD.search(name) else OneFile(name, writer)


def names_folder(out: PathLike) -> bool:
    return os.fspath(out).endswith(("/", os.sep)) or os.path.isdir(out)  # noqa: PTH112 (it never raises)


def dotted(format: str) -> str:
    return "." + format.lower().lstrip(".")


def tagged(name: str, tag: str) -> str:
    """The name of a file that goes with another, such as `works-info.csv` with `works.csv`."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122 (much quicker than Path, for a file each)
    return stem + tag + suffix


@dataclass(frozen=True)
class OneFile:
    name: str
    writer: Writer

    @property
    def holds_gil(self) -> bool:
        return self.writer.holds_gil

    @property
    def block(self) -> int:
        return self.writer.block

    def encode(self, batch: Batch) -> Part:
        return self.writer.encode(batch)

    def write(self, parts: Iterable[Part]) -> None:
        with contextlib.ExitStack() as stack:
            # Opened before any work is done, and named last: the files that go with it are there by then.
            main = stack.enter_context(whole_file(self.name))

            def open_file(tag: str) -> BinaryIO:
                if tag and (self.name == STANDARD or not Path(main.name).is_file()):
                    logging.getLogger("stijl").info(
                        "The file 'NAME%s' is left out: name a file to get it.", tag + self.writer.suffix
                    )
                    return stack.enter_context(Path(os.devnull).open("wb"))
                return stack.enter_context(whole_file(tagged(self.name, tag))) if tag else main

            self.writer.write(parts, open_file)


@dataclass(frozen=True)
class FileEach:
    """The files gather in a hidden folder, and take their places once all are written."""

    pattern: str
    writer: Writer
    numbered: bool

    holds_gil = True

    @property
    def block(self) -> int:
        return min(self.writer.block, 256)

    def encode(self, batch: Batch) -> Part:
        return list(zip(batch.ids, batch.numbers.tolist(), self.writer.encode_each(batch), strict=True))

    def write(self, parts: Iterable[Part]) -> None:
        levels = Path(self.pattern).parts
        fixed = next(i for i, level in enumerate(levels) if FIELD.search(level))
        root, pattern = Path(*levels[:fixed]), str(Path(*levels[fixed:]))
        if ".." in levels[fixed:]:
            raise StijlError("'..' cannot follow {id} or {n}", place=Place(self.pattern))
        with writing_to(self.pattern):
            is_new = not root.exists()
        gathering = partial_name(root if is_new else root / "works")
        with writing_to(self.pattern), new_folder(gathering):
            try:
                for name, content in self._files(pattern, parts):
                    if not is_new:
                        require_no_input(f"{root}/{name}")
                    if fixed + 1 < len(levels):
                        (gathering / name).parent.mkdir(parents=True, exist_ok=True)
                    with open(f"{gathering}/{name}", "xb") as file:  # noqa: PTH123 (quicker)
                        file.write(content)
                _move_into(gathering, root)
            finally:
                shutil.rmtree(gathering, ignore_errors=True)

    def _files(self, pattern: str, parts: Iterable[Part]) -> Iterator[tuple[str, bytes]]:
        escaped = [text.replace("{", "{{").replace("}", "}}") for text in FIELD.split(pattern)]
        fields = (field[0] for field in FIELD.finditer(pattern))
        template = "".join(itertools.chain(*itertools.zip_longest(escaped, fields, fillvalue="")))
        may_collide = not self.numbered and "{id}" in pattern
        taken: set[str] = set()
        for position, (id, number, contents) in enumerate(itertools.chain.from_iterable(parts)):
            safe = safe_name(id)
            for copy in itertools.count(1):
                name = template.format(
                    id=f"{safe}-{copy}" if copy > 1 else safe, n=number if self.numbered else position
                )
                files = {tagged(name, tag): content for tag, content in contents.items()}
                if not may_collide or taken.isdisjoint(map(str.casefold, files)):
                    break
            if may_collide:
                taken.update(map(str.casefold, files))
            yield from files.items()


Output = OneFile | FileEach


def safe_name(id: str) -> str:
    """An id as part of a file's name on any system: no separator, nothing hidden, and not too long."""
    name = re.sub(r"[^\w.+-]|^[.-]|\.$", "_", unicodedata.normalize("NFC", id))
    name = name.encode()[-150:].decode(errors="ignore").lstrip(".")
    return f"_{name}" if not name or DEVICES.match(name) else name


def _move_into(source: Path, target: Path) -> None:
    if not source.is_dir() or not target.is_dir():
        source.replace(target)
        return
    with os.scandir(source) as entries:
        for entry in entries:
            _move_into(Path(entry), target / entry.name)
