"""Workers on a Dask cluster. The scheduler gives a lost worker's jobs to the others."""

from __future__ import annotations

import contextlib
import functools
import logging
import pickle
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import stijl
from stijl.files.workers import Item, Result, in_order
from stijl.grammar.errors import StijlError

PATIENCE = 5  # seconds, for the scheduler to answer and then for its first worker to join
SAME_VERSION = "install the same version on every worker"


@contextlib.contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """A cluster that has at least one worker, each with this version of Stijl."""
    try:
        from distributed import Client
    except ImportError:
        raise StijlError("--scheduler needs Dask", "install it with: pip install 'stijl[cluster]'") from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError):
        hint = "start one with 'dask scheduler', and give the address that it prints, such as tcp://10.0.0.5:8786"
        raise StijlError(f"no Dask scheduler answers at {address}", hint) from None
    with _without_tracebacks(), client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise StijlError(f"the scheduler at {address} has no workers", f"run 'dask worker {address}'") from None
        cluster = Cluster(client, address)
        version = stijl.__version__
        cluster.require_of_all(functools.partial(_has_version, version), f"does not have Stijl {version}", SAME_VERSION)
        yield cluster


@contextlib.contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask's client logs one when the scheduler goes away, which is reported here in words."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logging.getLogger("distributed.client").addFilter(is_plain)
    try:
        yield
    finally:
        logging.getLogger("distributed.client").removeFilter(is_plain)


@dataclass(frozen=True)
class Cluster:
    client: Any
    address: str

    def require_of_all(self, test: Callable[[], bool], fault: str, hint: str) -> None:
        # A worker that lacks Stijl cannot even unpickle a test, and that error would not be returned like the others.
        try:
            answers = self.client.run(test, on_error="return")
        except ImportError:
            raise StijlError(f"a worker {fault}", hint) from None
        for worker, answer in answers.items():
            if answer is not True and not isinstance(answer, OSError):  # a worker that has just died is no fault
                raise StijlError(f"the worker at {worker} {fault}", hint)

    def require_shared(self, folder: Path) -> None:
        hint = "write to a path that this machine and all the workers share"
        self.require_of_all(functools.partial(_can_write, folder), f"cannot write to {folder.parent}", hint)

    def map(
        self, job: Callable[[Item], Result], items: Iterable[Item], holds_gil: bool = False
    ) -> Generator[Result, None, None]:
        submit = functools.partial(self.client.submit, _do, stijl.__version__, _pickled(job), pure=False)
        from distributed import KilledWorker

        try:
            for future in in_order(submit, items, lambda: 2 * max(self._threads(), 1)):
                yield self._result(future)
        except KilledWorker:
            raise StijlError("one job killed several workers in turn", "give the workers more memory") from None
        except (CancelledError, OSError, RuntimeError):
            connection = self.client.scheduler_comm
            if self.client.status == "running" and connection and not connection.closed():
                raise
            raise StijlError(f"the scheduler at {self.address} no longer answers") from None

    def _threads(self) -> int:
        return sum(self.client.nthreads().values())

    def _result(self, future: Any) -> Any:
        warned = False
        while True:
            with contextlib.suppress(TimeoutError):
                return future.result(timeout=PATIENCE)
            if not warned and (warned := not self._threads()):
                logging.getLogger("stijl").warning("The cluster has no workers left. Waiting for one to join.")


def _has_version(version: str) -> bool:
    return stijl.__version__ == version


def _can_write(folder: Path) -> bool:
    try:
        with tempfile.TemporaryFile(dir=folder):
            return True
    except OSError:
        return False


def _pickled(job: Callable[[Any], Any]) -> bytes:
    """cloudpickle sends the code of a measure that a script or a notebook defines."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError) as error:
        hint = "let it open its own files, locks and connections"
        raise StijlError(f"a measure of your own cannot be sent to the workers: {error}", hint) from None


@functools.lru_cache(maxsize=4)
def _unpickled(job: bytes) -> Any:
    """Once for each worker, since a job sets up its sampler on first use."""
    try:
        return pickle.loads(job)
    except ImportError as error:
        hint = "install it on every worker, or define the measure in the script itself"
        raise StijlError(f"a worker lacks the module '{error.name}', which a measure of your own needs", hint) from None


def _do(version: str, job: bytes, item: Any) -> Any:
    if not _has_version(version):
        raise StijlError(f"a worker that joined during the run does not have Stijl {version}", SAME_VERSION)
    return _unpickled(job)(item)
