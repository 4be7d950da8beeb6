"""A streaming reader for each format. Each takes an open file and its name, and imports what it needs."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from stijl.grammar.batch import Batch

Reader = Callable[[BinaryIO, str], Iterator[Batch]]


def language(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.language.reading import read

    return read(file, name)


def box_table(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.formats.box_table import read

    return read(file, name, Path(name))


def json_lines(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.formats.json_lines import read

    return read(file, name)


def parquet(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.formats.parquet import read

    return read(file, name)


def mat(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.formats.mat import read

    return read(file, name)


def web_dataset(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.files.web_dataset import read

    return read(file, name)


def svg(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.render.source import read

    return read(file, name)


def photograph(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.api.extracting import read_picture

    yield read_picture(file, name)
