"""What users name as input: files, folders and standard input, read as one stream of batches."""

import contextlib
import io
import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from stijl.files.atomic import STANDARD, PathLike
from stijl.files.folders import MANIFEST, SEAL, works_in
from stijl.files.ids import UniqueIds, with_missing_ids
from stijl.files.suffixes import is_picture, reader_for, suffix_by_opening, suffix_of
from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.inputs import open_input
from stijl.grammar.kernel import in_threads

HELD_BACK = 20_000  # works of one input among several, so that a fault in a smaller file leaves all of it out

OnError = Callable[[StijlError], None]


class Input(NamedTuple):
    """One file, or the shards of one run."""

    name: str
    files: Sequence[str]


def read_inputs(paths: Sequence[PathLike], on_error: OnError | None = None) -> Iterator[Batch]:
    """The works of all inputs, with unique ids. `on_error` is told of each bad input, unless that is the only one."""
    inputs: list[Input] = []
    statuses: list[int] = []
    for path in paths:
        with _reported(on_error if len(paths) > 1 else None, statuses):
            inputs += find_inputs(path)
    if len(paths) == len(inputs) == 1:
        yield from _read_input(inputs[0])
        return
    unique_ids, any_read = UniqueIds(), False
    for batches in _read_ahead(inputs):
        with _reported(on_error, statuses):
            for batch in batches:
                any_read = True
                yield unique_ids(batch)
    if statuses and not any_read:
        error = StijlError("none of the inputs gave a work")
        error.status = max(statuses)
        raise error


@contextlib.contextmanager
def _reported(on_error: OnError | None, statuses: list[int]) -> Iterator[None]:
    try:
        yield
    except StijlError as error:
        if on_error is None:
            raise
        on_error(error)
        statuses.append(error.status)


def find_inputs(path: PathLike) -> list[Input]:
    name, folder = str(path), Path(path)
    with _reading(name):
        if name == STANDARD or not folder.is_dir():
            return [Input(name, [name])]
        if (folder / MANIFEST).is_file() or (folder / SEAL).is_file():
            from stijl.runs.manifest import finished_shards, read_manifest

            if read_manifest(folder):
                return [Input(name, [str(shard) for shard in finished_shards(folder)])]
        return [Input(file, [file]) for file in works_in(folder)]


def files_read(path: PathLike) -> list[str]:
    """Every file that reading an input opens, the info table beside a box table included."""
    files = [file for input in find_inputs(path) for file in input.files]
    files += [str(manifest)] if (manifest := Path(path, MANIFEST)).is_file() else []
    if tables := [Path(file) for file in files if suffix_of(file) == ".csv"]:
        from stijl.grammar.formats.info_table import beside

        files += [str(info) for info in map(beside, tables) if info]
    return ["/dev/stdin" if file == STANDARD else file for file in files]


def _read_ahead(inputs: Iterable[Input]) -> Iterator[Iterator[Batch]]:
    """Each input's batches, the first of them read already. Pictures are slow to read, so they share the cores."""
    for are_pictures, group in itertools.groupby(inputs, lambda input: is_picture(input.name)):
        yield from in_threads(_begun, group, None if are_pictures else 1)


def _begun(input: Input) -> Iterator[Batch]:
    batches, held = _read_input(input), []
    try:
        for batch in batches:
            held.append(batch)
            if sum(map(len, held)) > HELD_BACK:
                break
    except StijlError as error:
        return _failing(error)
    return _counted(itertools.chain(held, batches))


def _failing(error: StijlError) -> Iterator[Batch]:
    yield from ()
    raise error


def _counted(batches: Iterator[Batch]) -> Iterator[Batch]:
    used = 0
    try:
        for batch in batches:
            yield batch
            used += len(batch)
    except StijlError as error:
        error.message += f" (the {used:,} works before this were used)"
        raise


def _read_input(input: Input) -> Iterator[Batch]:
    batches = (batch for file in input.files for batch in _read_file(file) if len(batch))
    if (first := next(batches, None)) is None:
        raise StijlError("there are no works in this", place=Place(input.name))
    stem = "stdin" if input.name == STANDARD else os.fsencode(Path(input.name).stem).decode(errors="replace")
    yield from with_missing_ids(itertools.chain([first], batches), stem)


def _read_file(path: str) -> Iterator[Batch]:
    with opened(path) as (file, name):
        yield from reader_for(suffix_of(path) or suffix_by_opening(file.peek(1)), name)(file, name)


@contextlib.contextmanager
def opened(path: str) -> Iterator[tuple[io.BufferedReader, str]]:
    """A file that is not empty, and its name in messages."""
    name, stdin = "<stdin>" if path == STANDARD else path, cast(io.BufferedReader, getattr(sys.stdin, "buffer", None))
    with _reading(name), contextlib.nullcontext(stdin) if path == STANDARD else open_input(path) as file:
        if not (file and file.peek(1)):
            raise StijlError("this file is empty", place=Place(name))
        yield file, name


@contextlib.contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        name = str(error.filename or name)  # which may be a file inside the folder that was named
        if isinstance(error, FileNotFoundError):
            raise StijlError("there is no such file or folder", _nearest_file(Path(name)), Place(name)) from None
        raise StijlError(f"cannot read this: {error.strerror or error}", place=Place(name)) from None


def _nearest_file(path: Path) -> str:
    others = (other.name for other in itertools.islice(path.parent.glob("*"), 2000))
    hint = nearest_hint(path.name, (name for name in others if name != path.name))  # a broken link is listed
    return hint if hint.endswith("?") else ""
