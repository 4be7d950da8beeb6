"""Noticing that files change, by looking at them a few times a second. That works on network drives too."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from stijl.files.atomic import PathLike

INTERVAL = 0.1  # seconds
MOST_BUSY = 0.1  # of the time, in a folder so large that a look is slow

Stamps = dict[PathLike, tuple[int, int, int] | None]


def changes(files: Callable[[], Iterable[PathLike]]) -> Iterator[None]:
    """Yields at once, and again each time that the files have changed and come to rest. It never ends.

    A change that is made while the caller is busy counts too. `files` is asked anew each time, as folders change.
    """
    latest = _stamps(files())
    while True:
        used = before = latest
        yield
        pause = INTERVAL
        while latest == used or latest != before:  # an editor may save in several steps
            time.sleep(pause)
            began = time.monotonic()
            before, latest = latest, _stamps(files())
            pause = max(INTERVAL, (time.monotonic() - began) / MOST_BUSY)


def _stamps(files: Iterable[PathLike]) -> Stamps:
    return {file: _stamp(Path(file)) for file in files}


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
