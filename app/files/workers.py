"""Sharing a stream of jobs among this machine's cores, with the results in order and few of them waiting."""

from __future__ import annotations

import itertools
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

from stijl.files import atomic, progress
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.kernel import all_cores

Item = TypeVar("Item")
Result = TypeVar("Result")
Ticket = TypeVar("Ticket")

GRACE = 10  # seconds that a worker process goes on after it is told to end

_job: Callable[[Any], Any]  # in a worker process, what it does with each item


class Workers(Protocol):
    def map(
        self, job: Callable[[Item], Result], items: Iterable[Item], holds_gil: bool = False
    ) -> Generator[Result, None, None]:
        """`job` of each item, in order. The job, the items and the results can be pickled."""

    def require_shared(self, folder: Path) -> None:
        """Raise unless every worker can write into this folder."""


@dataclass(frozen=True)
class Cores:
    jobs: int | None = None  # all cores

    @property
    def count(self) -> int:
        return self.jobs or all_cores()

    def require_shared(self, folder: Path) -> None:
        return

    def map(
        self, job: Callable[[Item], Result], items: Iterable[Item], holds_gil: bool = False
    ) -> Generator[Result, None, None]:
        jobs, items = self.count, iter(items)
        first = list(itertools.islice(items, 2))
        items = itertools.chain(first, items)
        if jobs == 1 or len(first) < 2:
            yield from map(job, items)
        else:
            yield from _in_pool(job, items, jobs, holds_gil)


def in_blocks(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    """Works in batches of up to so many, the small ones joined."""
    waiting: list[Batch] = []
    count = 0
    for batch in batches:
        if waiting and count + len(batch) > size:
            yield Batch.join(waiting)
            waiting, count = [], 0
        if len(batch) >= size:
            yield from batch.blocks(size)
        elif len(batch):
            waiting.append(batch)
            count += len(batch)
    if waiting:
        yield Batch.join(waiting)


def in_order(submit: Callable[[Item], Ticket], items: Iterable[Item], ahead: Callable[[], int]) -> Iterator[Ticket]:
    """What `submit` returns for each item, submitted some way ahead of whoever takes it."""
    waiting: deque[Ticket] = deque()
    for item in items:
        waiting.append(submit(item))
        while len(waiting) > ahead():
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()


def _in_pool(job: Callable[[Item], Result], items: Iterable[Item], jobs: int, holds_gil: bool) -> Iterator[Result]:
    """Two items for each worker are under way, which keeps them busy while a row group of Parquet is written."""
    from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

    pool, task = (_process_pool(job, jobs), _do) if holds_gil else (ThreadPoolExecutor(jobs), job)
    try:
        for future in in_order(lambda item: pool.submit(task, item), items, lambda: 2 * jobs):
            yield future.result()
    except BrokenExecutor:
        raise StijlError("a worker process was killed", "if memory ran out, lower --jobs") from None
    finally:
        with atomic.uninterrupted():
            pool.shutdown()


def _process_pool(job: Callable[[Item], Result], jobs: int) -> Any:
    """Forked workers start at once, with their kernels loaded. That is unsafe while another thread may hold a lock."""
    settings: dict[str, Any] = {"initializer": _begin, "initargs": (job, os.getpid())}
    if sys.platform == "linux" and sum(thread.name != progress.THREAD for thread in threading.enumerate()) == 1:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        return ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), **settings)
    from joblib.externals import loky  # unlike multiprocessing's spawn, it does not run the user's script again

    return loky.ProcessPoolExecutor(jobs, **settings)


def _begin(job: Callable[[Any], Any], parent: int) -> None:
    global _job
    _job = job
    # The parent winds the work up. It would wait for ever on a worker that stopped in the middle of a result.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: signal.alarm(GRACE))
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _do(item: Any) -> Any:
    return _job(item)
