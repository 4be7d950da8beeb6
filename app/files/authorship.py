"""Whether Stijl wrote a file. One that the user did not name, as with `{id}`, is replaced only then."""

import contextlib
import itertools
import logging
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from stijl.files.atomic import OutputError, require_no_input
from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.inputs import PathLike, is_input

HEAD = 2048  # bytes, within which a file's mark lies
MOST_COUNTED = 1000  # files of an earlier run
WORD = re.compile(r"[^\s,]+")
WORK_IN_JSON = b'{"stijl":'


def require_replaceable(path: PathLike) -> None:
    if os.path.lexists(path):
        require_no_input(path)
        if not is_own(path):
            message = "this file would be replaced, but Stijl did not write it, or it was edited since"
            raise OutputError(message, "write to another name or folder, or move this file away", Place(str(path)))


def mention_leftovers(paths: Iterable[str]) -> None:
    """Of these files, which a run could have written and did not, those from Stijl could be taken for its own."""
    own = (path for path in paths if not is_input(path) and is_own(path))
    if left := sorted(itertools.islice(own, MOST_COUNTED)):
        count = f"{len(left):,}{' or more' * (len(left) == MOST_COUNTED)}"
        said = f"{count} files of an earlier run remain" if left[1:] else "1 file of an earlier run remains"
        logging.getLogger("stijl").warning("%s beside the new ones: %s%s", said, left[0], ", ..." * (len(left) > 1))


def is_own(path: PathLike) -> bool:
    test = TESTS.get(os.path.splitext(path)[1].lower())  # noqa: PTH122 (quicker, as are the next two)
    if test and os.path.isfile(path):  # noqa: PTH113
        with contextlib.suppress(OSError, ValueError, StijlError), open(path, "rb") as file:  # noqa: PTH123
            return test(file)
    return False


def _language(file: BinaryIO) -> bool:
    """People write these too. Stijl's have no comments but doubts, and name their run or are as it would write them."""
    from stijl.grammar.language import reading, writing

    if file.read(len(writing.HEADER)) != writing.HEADER:
        return False
    text = re.sub(r"(?m)^ *# (doubt|lines only): .*\n| +# doubt: .*", "", (writing.HEADER + file.read()).decode())
    if re.search(r"(?m)^ *#|\s#\s", text) is None and "\n  meta style-digest " in text:
        return True
    works = reading.parse(text, file.name)
    # Sets, since a doubt parts the stretches of a line that are otherwise one statement.
    return isinstance(works, Batch) and set(WORD.findall(writing.write(works))) == set(WORD.findall(text))


def _table(file: BinaryIO) -> bool:
    """The catalogue's box table has the same header as Stijl's, so the info table decides for both."""
    from stijl.grammar.formats import box_table, info_table

    header, path = file.readline(HEAD), Path(file.name)
    if header == box_table.HEADER:
        return is_own(path.with_stem(path.stem + info_table.TAG))
    return header == info_table.HEADER


def _parquet(file: BinaryIO) -> bool:
    from stijl.grammar.formats.parquet import is_as_written

    return is_as_written(file)


def _tar(file: BinaryIO) -> bool:
    import tarfile

    with contextlib.suppress(tarfile.TarError), tarfile.open(fileobj=file, mode="r:") as archive:
        contents = filter(None, map(archive.extractfile, filter(tarfile.TarInfo.isfile, itertools.islice(archive, 4))))
        return any(content.read(HEAD).startswith(WORK_IN_JSON) for content in contents)
    return False


def _arrays(file: BinaryIO) -> bool:
    """An array has no room for a mark, so its form must do: one square image, or masks beside their images."""
    shape = _square_bytes(file)
    if mask := re.fullmatch(r"(?is)(.*)-(?:colors|orders)(\.npy)", file.name):
        with Path(mask[1] + mask[2]).open("rb") as images:
            return len(shape) == 3 and _square_bytes(images)[3:] == (3,)
    return shape[:1] == (1,) and shape[3:] == (3,)


def _square_bytes(file: BinaryIO) -> tuple[int, ...]:
    import numpy as np

    np.lib.format.read_magic(file)
    shape, _, kind = np.lib.format.read_array_header_1_0(file)
    return shape if kind == np.uint8 and len(shape) > 2 and shape[1] == shape[2] else ()


def _svg(file: BinaryIO) -> bool:
    from stijl.render.source import is_as_written

    return is_as_written(file)


TESTS: dict[str, Callable[[BinaryIO], bool]] = {
    ".stijl": _language,
    ".csv": _table,
    ".jsonl": lambda file: file.read(HEAD).startswith(WORK_IN_JSON),
    ".parquet": _parquet,
    ".tar": _tar,
    ".npy": _arrays,
    ".svg": _svg,
    ".png": lambda file: b"tEXtSoftware\0Stijl" in file.read(HEAD),
    ".pdf": lambda file: b"/Creator (Stijl)" in file.read(),
    ".html": lambda file: re.search(rb"<p>Made by Stijl \S+ with <code>stijl reproduce", file.read()) is not None,
    ".json": lambda file: b'"format": "stijl-reproduction"' in file.read(HEAD),
}
