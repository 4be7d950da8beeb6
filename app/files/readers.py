"""A streaming reader for each format. Each takes an open file and its name, and imports what it needs."""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from stijl.grammar.batch import Batch

Reader = Callable[[BinaryIO, str], Iterator[Batch]]


def language(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.language.reading import parse

    yield parse(file.read().decode("utf-8-sig"), name)


def box_table(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.formats import box_table

    return box_table.read(file, name)


def is_box_table(name: str) -> bool:
    return "info" not in name and "index" not in name


def json_lines(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.formats import json_lines

    return json_lines.read(file, name)


def parquet(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.formats import parquet

    return parquet.read(file, name)


def mat(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.formats import mat

    return mat.read(file, name)


def web_dataset(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.files import web_dataset

    return web_dataset.read(file, name)


def svg(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.render import svg

    return svg.read(file, name)


def photograph(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.api.extracting import read_picture

    yield read_picture(name)


def info_table_of(name: str) -> str | None:
    return None
