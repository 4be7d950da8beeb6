"""Output that appears whole or not at all, and never in place of an input."""

import contextlib
import io
import os
import signal
import stat
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.inputs import PathLike as PathLike
from stijl.grammar.inputs import is_input
from stijl.grammar.inputs import protecting as protecting

STANDARD = "-"  # standard input or output, in place of a path
PARTIAL = ".partial"  # ends the hidden name of a file that is still being written
BUFFER = 2**20  # bytes; the system takes long writes at half the cost of short ones
CACHED = 2**23  # bytes that are written before the system is told that it need not keep them in memory


class OutputError(StijlError):
    """A file or folder cannot be written."""


def require_no_input(path: PathLike) -> None:
    if is_input(path):
        raise OutputError("this is an input, which is never overwritten", "write to another name", Place(str(path)))


@contextlib.contextmanager
def writing_to(path: PathLike) -> Iterator[None]:
    """Put the system's refusals into words."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = "a file has the name of its folder" if isinstance(error, FileExistsError) else error.strerror or error
        raise OutputError(f"cannot write here: {reason}", place=Place(str(path))) from None


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and SIGTERM while tidying up, where a second one would leave workers or files behind."""
    is_main = threading.current_thread() is threading.main_thread()
    stops = [stop for stop in (signal.SIGINT, signal.SIGTERM) if is_main and callable(signal.getsignal(stop))]
    held: list[int] = []
    handlers = {stop: signal.signal(stop, lambda number, _: held.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        if held:
            signal.raise_signal(held[0])


def is_standard_output(out: PathLike) -> bool:
    """`/dev/stdout` may lead to a file that the shell is appending to, which must not be replaced."""
    return os.fspath(out) in (STANDARD, "/dev/stdout")


def partial_name(path: Path) -> Path:
    return path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}{PARTIAL}")


@contextlib.contextmanager
def whole_file(out: PathLike | None) -> Iterator[BinaryIO]:
    """A file that takes its name only if the block ends well. With no name, or `-`, it is standard output."""
    if out is None or is_standard_output(out):
        with writing_to("standard output"):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    require_no_input(out)
    with writing_to(out):
        if Path(out).exists() and not Path(out).is_file():  # a pipe or a device is written to, never replaced
            with Path(out).open("wb") as file:
                yield file
            return
        path = Path(os.path.realpath(out))
        with new_folder(path.parent), _renamed_to(path) as partial, _LongFile(partial) as file:
            yield file


class _LongFile(io.BufferedWriter):
    """It goes on to the disk as it grows, through the same few pages: fresh memory can cost more than the works."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path, "xb"), BUFFER)
        self._cached = 0

    def write(self, content: Any) -> int:
        written = super().write(content)
        self._cached += written
        if self._cached >= CACHED and hasattr(os, "posix_fadvise"):
            os.posix_fadvise(self.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            self._cached = 0
        return written


def write_whole(out: PathLike | None, content: bytes | str) -> None:
    with whole_file(out) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextlib.contextmanager
def new_folder(folder: Path) -> Iterator[None]:
    """Make a folder, and take it away again if nothing comes to be in it."""
    missing = [level for level in (folder, *folder.parents) if not level.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for level in missing:
            with contextlib.suppress(OSError):
                level.rmdir()
        raise


@contextlib.contextmanager
def _renamed_to(path: Path) -> Iterator[Path]:
    partial = partial_name(path)
    try:
        yield partial
        require_no_input(path)  # it may have been read meanwhile
        if path.exists():
            partial.chmod(stat.S_IMODE(path.stat().st_mode))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
