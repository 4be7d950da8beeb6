"""The files that a command has read, so that it never writes over one. Users' files are opened by `open_input`."""

import contextlib
import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path

PathLike = str | os.PathLike[str]
Identity = tuple[int, int]  # a file's device and inode, which are the same by any name or link

_inputs: ContextVar[dict[Identity, PathLike] | None] = ContextVar("inputs", default=None)


@contextlib.contextmanager
def protecting(paths: Iterable[PathLike] = ()) -> Iterator[None]:
    """Meanwhile these files are inputs, and so is each that is opened. Nested blocks add to the outermost."""
    outer = _inputs.get()
    token = _inputs.set({} if outer is None else outer)
    try:
        for path in paths:
            note_input(path)
        yield
    finally:
        _inputs.reset(token)


def open_input(path: PathLike) -> io.BufferedReader:
    note_input(path)
    return Path(path).open("rb")


def note_input(path: PathLike) -> None:
    if (inputs := _inputs.get()) is not None and (identity := _identity(path)):
        inputs[identity] = path


def is_input(path: PathLike) -> bool:
    if not (inputs := _inputs.get()) or (identity := _identity(path)) not in inputs:
        return False
    return _identity(inputs[identity]) == identity  # an input that an editor has replaced gives its inode up


def _identity(path: PathLike) -> Identity | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (quicker, for a file each)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
