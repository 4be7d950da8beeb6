"""The one table from a file's suffix to its reader and its writer."""

import codecs
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from stijl.files import readers, writers
from stijl.files.atomic import PathLike
from stijl.files.extras import Extras
from stijl.grammar.errors import Place, StijlError, nearest_hint


class Format(NamedTuple):
    read: readers.Reader | None
    writer: type[writers.Writer] | None
    is_picture: bool = False


PHOTOGRAPH = Format(readers.photograph, None, is_picture=True)
FORMATS = {
    ".stijl": Format(readers.language, writers.Language),
    ".csv": Format(readers.box_table, writers.BoxTable),
    ".jsonl": Format(readers.json_lines, writers.JsonLines),
    ".parquet": Format(readers.parquet, writers.Parquet),
    ".mat": Format(readers.mat, None),
    ".tar": Format(readers.web_dataset, writers.WebDataset),
    ".npy": Format(None, writers.Arrays),
    ".svg": Format(readers.svg, writers.Picture, is_picture=True),
    ".png": Format(readers.photograph, writers.Picture, is_picture=True),
    ".pdf": Format(None, writers.Picture, is_picture=True),
    **dict.fromkeys((".jpg", ".jpeg", ".jfif", ".jpe", ".webp", ".tif", ".tiff"), PHOTOGRAPH),
    **dict.fromkeys((".heic", ".heif", ".hif", ".avif", ".gif", ".bmp"), PHOTOGRAPH),
}
READERS = {suffix: format.read for suffix, format in FORMATS.items() if format.read}
WRITERS = {suffix: format.writer for suffix, format in FORMATS.items() if format.writer}

# How a stream with no name begins. Any other is taken for the language.
OPENINGS = {
    ".jsonl": rb"\s*\{",
    ".parquet": rb"PAR1",
    ".mat": rb"MATLAB",
    ".svg": rb"\s*<",
    ".png": rb"\x89PNG|\xff\xd8\xff|RIFF|II\*\0|MM\0\*|GIF8[79]a|\0\0..ftyp|(?s:BM.{4}\0\0)",  # or any other photograph
    ".tar": rb"(?s).{257}ustar",
    ".csv": rb"(?i)(?s:.*?)(?<![^\r\n])(?=[^#\r\n]*\bfeature\b)[^#\r\n]*\b(painting[_ ]id|height)\b",
}


def suffix_of(path: PathLike) -> str:
    return Path(path).suffix.lower()


def is_picture(name: str) -> bool:
    return suffix_of(name) in FORMATS and FORMATS[suffix_of(name)].is_picture


def suffix_by_opening(start: bytes) -> str:
    start = start.removeprefix(codecs.BOM_UTF8)
    return next((suffix for suffix, opening in OPENINGS.items() if re.match(opening, start)), ".stijl")


def reader_for(suffix: str, name: str) -> readers.Reader:
    if suffix not in READERS:
        raise _unknown(suffix, "read from", list(READERS), name)
    return READERS[suffix]


def writer_for(suffix: str, name: str, settings: writers.Settings, is_listed: bool = False) -> writers.Writer:
    """Where the works are listed in a table, that takes any measures for which the format has no room."""
    if suffix not in WRITERS:
        raise _unknown(suffix, "written to", list(WRITERS), name)
    if is_listed and not WRITERS[suffix].has_room_for_extras:
        settings = replace(settings, extras=Extras())
    return WRITERS[suffix](suffix, settings)


def _unknown(suffix: str, verb: str, known: list[str], name: str) -> StijlError:
    kind = f"a '{suffix}' file" if suffix else "a file with no suffix"
    hint = f"choose from {', '.join(known)}" if suffix in FORMATS else nearest_hint(suffix, known)
    return StijlError(f"works cannot be {verb} {kind}", hint, Place(name))
