"""Output that appears whole or not at all, and never in place of an input."""

import contextlib
import io
import os
import signal
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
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


class Delivery:
    """Hidden files and folders that wait for their names. None takes its name until all may."""

    def __init__(self, tidying: contextlib.ExitStack) -> None:
        self.tidying = tidying  # removes whatever is still hidden at the end
        self.moves: list[tuple[str, str]] = []  # from where to where
        self.notices: list[Callable[[], None]] = []  # given once all is in place

    def finish(self) -> None:
        if len(self.moves) == 1 and not os.path.lexists(self.moves[0][1]):
            os.replace(*self.moves[0])  # noqa: PTH105 (texts are quicker, for a file each)
            return
        taken: set[str] = set()
        for _, target in self._files():
            require_no_input(target)  # it may have been read since its output was opened
            if target in taken:
                raise OutputError("two outputs have this same name", "give each its own", Place(target))
            if len(self.moves) > 1:
                taken.add(target)
        for source, target in self._files(make_folders=True):
            try:
                os.replace(source, target)  # noqa: PTH105
            except OSError:
                with writing_to(target):
                    raise
        for notice in self.notices:
            notice()

    def _files(self, make_folders: bool = False) -> Iterator[tuple[str, str]]:
        for source, target in self.moves:
            if Path(source).is_file():
                yield source, target
            for folder, _, names in os.walk(source):
                there = target + folder.removeprefix(source)
                if make_folders:
                    with writing_to(there):
                        Path(there).mkdir(parents=True, exist_ok=True)
                yield from ((f"{folder}{os.sep}{name}", f"{there}{os.sep}{name}") for name in names)


_delivery: ContextVar[Delivery | None] = ContextVar("delivery", default=None)


@contextlib.contextmanager
def together() -> Iterator[Delivery]:
    """All that is written in this block appears at its end, or none does. Nested blocks wait for the outermost."""
    if outer := _delivery.get():
        yield outer
        return
    with contextlib.ExitStack() as tidying:
        tidying.callback(_delivery.reset, _delivery.set(delivery := Delivery(tidying)))
        yield delivery
        delivery.finish()


@contextlib.contextmanager
def whole_file(out: PathLike | None) -> Iterator[BinaryIO]:
    """A file that takes its name only if the block ends well. With no name, or `-`, it is standard output."""
    if out is None or is_standard_output(out):
        with writing_to("standard output"), _standard_output() as stream:
            yield stream
        return
    require_no_input(out)
    with writing_to(out):
        if Path(out).exists() and not Path(out).is_file():  # a pipe or a device is written to, never replaced
            with Path(out).open("wb") as file:
                yield file
            return
        path = Path(os.path.realpath(out))
        with together() as delivery:
            delivery.tidying.enter_context(new_folder(path.parent))
            delivery.tidying.callback((partial := partial_name(path)).unlink, missing_ok=True)
            with _LongFile(partial) as file:
                yield file
            if path.exists():
                partial.chmod(stat.S_IMODE(path.stat().st_mode))
            delivery.moves.append((str(partial), str(path)))


@contextlib.contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    """Always buffered, since an unbuffered stream may take only a part of what it is given."""
    sys.stdout.flush()
    if isinstance(sys.stdout.buffer, io.FileIO):
        with open(sys.stdout.fileno(), "wb", closefd=False) as buffered:
            yield buffered
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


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
