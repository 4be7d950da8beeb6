"""What users name as output: one file, standard output, or a pattern that makes a file for each work."""

import contextlib
import functools
import glob
import itertools
import logging
import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from stijl.files.atomic import (
    STANDARD,
    PathLike,
    is_standard_output,
    new_folder,
    partial_name,
    together,
    uninterrupted,
    whole_file,
    writing_to,
)
from stijl.files.authorship import mention_leftovers, require_replaceable
from stijl.files.listing import Listing
from stijl.files.suffixes import FORMATS, suffix_of, writer_for
from stijl.files.writers import Part, Settings, Writer
from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.measures import Asked

FIELD = re.compile(r"\{(?:id|n(?::0\d\d?d?)?)\}")  # {id}, {n}, or {n:06} for six digits
DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # names that Windows reserves

Encoded = tuple[str, int, dict[str, bytes]]  # a work's id, its number in its run, and its files by their tags


def output_for(
    out: PathLike | None,
    settings: Settings,
    format: str | None = None,
    numbered: bool = False,
    table: PathLike | None = None,
    listed: Iterable[Asked] = (),
) -> "Output":
    """With `numbered`, the works are those of one run, and `{n}` is their number in it instead of their position.

    `table` lists the works, with the settings' measures and those that are only to be `listed`.
    """
    name = STANDARD if out is None or is_standard_output(out) else os.fspath(out)
    if name != STANDARD and names_folder(name):
        raise StijlError("this names a folder", f"name a file, or a file each: '{Path(name, '{id}.png')}'", Place(name))
    if unknown := re.search(r"\{\w*(:\w*)?\}", FIELD.sub("", Path(name).name)):
        raise StijlError(f"{unknown[0]} is no field of a file name", "use {id}, {n} or {n:06}", Place(name))
    suffix = dotted(format) if format else ".stijl" if name == STANDARD else suffix_of(name)
    writer = writer_for(suffix, name, settings, is_listed=table is not None)
    if suffix_of(name) in FORMATS and suffix_of(name) != suffix:
        hint = "leave the format out, since the suffix picks it"
        raise StijlError(f"this name ends in {suffix_of(name)}, but the format is {suffix[1:]}", hint, Place(name))
    if name == STANDARD and not writer.is_text and suffix != ".svg" and sys.stdout.isatty():
        raise StijlError(f"a '{suffix}' file is not for a terminal", "name a file with -o")
    output = FileEach.named(name, writer, numbered) if FIELD.search(name) else OneFile(name, writer)
    if table is None:
        return output
    if name == STANDARD and is_standard_output(table):
        raise StijlError("the works and their table cannot both go to standard output", "name a file for one of them")
    return Listed(output, Listing(table, settings.extras.with_measures(listed)))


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

    encode_locally = encode

    def write(self, parts: Iterable[Part]) -> None:
        with together() as delivery, contextlib.ExitStack() as stack:
            # Opened before any work is done, and named last: the files that go with it are there by then.
            main, unused = stack.enter_context(whole_file(self.name)), set(self.writer.tags)

            def open_file(tag: str) -> BinaryIO:
                if tag and (self.name == STANDARD or not Path(main.name).is_file()):
                    logging.getLogger("stijl").info(
                        "The file 'NAME%s' is left out: name a file to get it.", tag + self.writer.suffix
                    )
                    return stack.enter_context(Path(os.devnull).open("wb"))
                if not tag:
                    return main
                unused.remove(tag)
                require_replaceable(tagged(self.name, tag))
                return stack.enter_context(whole_file(tagged(self.name, tag)))

            self.writer.write(parts, open_file)
            if others := [name for tag in unused if Path(name := tagged(self.name, tag)).exists()]:
                delivery.notices.append(functools.partial(mention_leftovers, others))


@dataclass(frozen=True)
class FileEach:
    """The files gather in a hidden folder, and take their places once all are written."""

    root: Path  # the last folder before any field
    pattern: str  # of the names in it
    gathering: Path
    writer: Writer
    numbered: bool
    names: list[str] | None = None  # a list that is to get the name of each work's file

    holds_gil = True

    @staticmethod
    def named(name: str, writer: Writer, numbered: bool) -> "FileEach":
        writer.require_fitting_each()
        levels = Path(name).parts
        fixed = next(i for i, level in enumerate(levels) if FIELD.search(level))
        if ".." in levels[fixed:]:
            raise StijlError("'..' cannot follow {id} or {n}", place=Place(name))
        root = Path(*levels[:fixed])
        with writing_to(name):
            gathering = partial_name(root / "works" if root.exists() else root)
        return FileEach(root, str(Path(*levels[fixed:])), gathering, writer, numbered)

    @property
    def block(self) -> int:
        return min(self.writer.block, 256)

    def encode(self, batch: Batch) -> list[Encoded]:
        return list(zip(batch.ids, batch.numbers.tolist(), self.writer.encode_each(batch), strict=True))

    def encode_locally(self, batch: Batch) -> list[Encoded]:
        """A run's works need no others to be named, so a worker that can reach the folder puts them there itself."""
        if not self.numbered:
            return self.encode(batch)
        self._gather(self.encode(batch))
        return []

    def write(self, parts: Generator[Part, None, None]) -> None:
        with writing_to(self.root / self.pattern), together() as delivery:
            has_others = self.root.exists()
            delivery.tidying.enter_context(new_folder(self.gathering))
            delivery.tidying.callback(_remove, self.gathering)
            with contextlib.closing(parts):  # so that no worker is still adding files when they are removed
                self._gather(itertools.chain.from_iterable(parts))
            delivery.moves.append((str(self.gathering), os.path.realpath(self.root)))
            if has_others:
                delivery.notices.append(functools.partial(mention_leftovers, self._others()))

    def _others(self) -> list[str]:
        """The files that the pattern fits, and that are not about to be replaced."""
        fitting = "*".join(map(glob.escape, FIELD.split(self.pattern)))
        old, new = (set(glob.iglob(fitting, root_dir=folder)) for folder in (self.root, self.gathering))  # noqa: PTH207
        return [str(self.root / name) for name in sorted(old - new)]

    def _gather(self, works: Iterable[Encoded]) -> None:
        may_replace, is_nested = self.root.exists(), len(Path(self.pattern).parts) > 1
        for name, content in self._files(works):
            if may_replace:
                require_replaceable(f"{self.root}/{name}")
            if is_nested:
                (self.gathering / name).parent.mkdir(parents=True, exist_ok=True)
            with open(f"{self.gathering}/{name}", "xb") as file:  # noqa: PTH123 (quicker)
                file.write(content)

    def _files(self, works: Iterable[Encoded]) -> Iterator[tuple[str, bytes]]:
        escaped = [text.replace("{", "{{").replace("}", "}}") for text in FIELD.split(self.pattern)]
        fields = (field[0] for field in FIELD.finditer(self.pattern))
        template = "".join(itertools.chain(*itertools.zip_longest(escaped, fields, fillvalue="")))
        has_id = "{id}" in self.pattern
        may_collide = has_id and not self.numbered
        taken: set[str] = set()
        for position, (id, number, contents) in enumerate(works):
            safe = safe_name(id) if has_id else ""
            for copy in itertools.count(1):
                name = template.format(
                    id=f"{safe}-{copy}" if copy > 1 else safe, n=number if self.numbered else position
                )
                files = {tagged(name, tag) if tag else name: content for tag, content in contents.items()}
                if not may_collide or taken.isdisjoint(map(str.casefold, files)):
                    break
            if may_collide:
                taken.update(map(str.casefold, files))
            if self.names is not None:
                self.names.append(str(self.root / name))
            yield from files.items()


@dataclass(frozen=True)
class Listed:
    """An output and its table, which appear together."""

    output: OneFile | FileEach
    listing: Listing

    holds_gil = True

    @property
    def block(self) -> int:
        return self.output.block

    def encode(self, batch: Batch) -> Part:
        return self.output.encode(batch), self.listing.rows(batch)

    encode_locally = encode

    def write(self, parts: Generator[Part, None, None]) -> None:
        names: list[str] = []
        output = replace(self.output, names=names) if isinstance(self.output, FileEach) else self.output
        files = itertools.repeat(output.name) if isinstance(output, OneFile) else names

        def works() -> Generator[Part, None, None]:
            with contextlib.closing(parts):
                for part, rows in parts:
                    add(rows)
                    yield part

        with together(), self.listing.collecting(files) as add:
            output.write(works())


Output = OneFile | FileEach | Listed


def safe_name(id: str) -> str:
    """An id as part of a file's name on any system: no separator, nothing hidden, and not too long."""
    name = re.sub(r"[^\w.+-]|^[.-]|\.$", "_", unicodedata.normalize("NFC", id))
    name = name.encode()[-150:].decode(errors="ignore").lstrip(".")
    return f"_{name}" if not name or DEVICES.match(name) else name


def _remove(folder: Path) -> None:
    with uninterrupted():
        shutil.rmtree(folder, ignore_errors=True)
