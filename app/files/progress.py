"""Progress of long work, shown on standard error when that is a terminal."""

import contextlib
import sys
import threading
from collections.abc import Iterator

from stijl.grammar.waiting import Advance as Advance

PATIENCE = 0.7  # seconds before anything is shown, so that quick work neither flickers nor loads rich

THREAD = "stijl-progress"

_labels: list[str] = []  # of the work under way, outermost first. One bar shows them all


@contextlib.contextmanager
def progress(label: str, total: int | None = None, done: int = 0) -> Iterator[Advance]:
    """Gives a function to call with each further amount that is done."""
    finished = threading.Event()

    def advance(amount: int) -> None:
        nonlocal done
        done += amount

    def show() -> None:
        if finished.wait(PATIENCE):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

        count = "{task.completed:,.0f}" + (f" of {total:,}" if total else "")
        columns = ("{task.description}", BarColumn(), count, TimeRemainingColumn() if total else TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=total, completed=done)
            while not finished.wait(0.1):
                bar.update(task, completed=done, description=": ".join(_labels))

    shower = threading.Thread(target=show if sys.stderr.isatty() and not _labels else None, name=THREAD, daemon=True)
    _labels.append(label)
    shower.start()
    try:
        yield advance
    finally:
        finished.set()
        shower.join()
        _labels.remove(label)
