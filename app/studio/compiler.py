"""Compiles kernels in a second process, so that small jobs never wait for that. Meanwhile they are interpreted."""

import contextlib
import hashlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from stijl.grammar.kernel import COMPILE_FROM, cache_folder, cache_root, choose_with, runner

Kernel = Callable[..., Any]


@contextlib.contextmanager
def compiling_behind() -> Iterator[None]:
    """The kernels come back through the cache. With none, they are compiled in this process, as for any command."""
    with contextlib.suppress(OSError):
        cache_root().mkdir(parents=True, exist_ok=True)
    with contextlib.closing(_Compiler()) as compiler:
        if os.access(cache_root(), os.W_OK):
            choose_with(compiler.runs_compiled)
        yield


class _Compiler:
    """The process starts with the first kernel. The latest goes first, since the user is then waiting on that one."""

    def __init__(self) -> None:
        self._sent: set[tuple[Kernel, object]] = set()
        self._ready: set[tuple[Kernel, object]] = set()
        self._calls: queue.LifoQueue[bytes] = queue.LifoQueue()
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def runs_compiled(self, kernel: Kernel, arguments: tuple[Any, ...], works: float) -> bool:
        """A large job is quicker for compiling here and now."""
        call = kernel, _types(arguments)
        if call in self._ready or works >= COMPILE_FROM or _receipt(*call).exists():
            self._ready.add(call)
        elif call not in self._sent:
            self._sent.add(call)
            self._send(pickle.dumps((kernel, arguments), pickle.HIGHEST_PROTOCOL))
        return call in self._ready

    def _send(self, call: bytes) -> None:
        self._calls.put(call)
        with self._lock:
            if self._process is None:
                command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
                threading.Thread(target=self._feed, args=[self._process], daemon=True).start()

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def _feed(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError):  # it has ended
            while True:
                process.stdin.write(self._calls.get())
                process.stdin.flush()
                process.stdout.readline()


def _types(value: Any) -> object:
    """A kernel is compiled anew for arguments that differ in these."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(_types, value)
    return value.dtype if isinstance(value, np.generic) else type(value)


def _receipt(kernel: Kernel, types: object) -> Path:
    """A file that exists once the kernel is in the cache for these types."""
    return cache_folder(kernel) / f"{hashlib.sha256(repr(types).encode()).hexdigest()[:16]}.ready"


def main() -> None:
    """Make each call that comes on standard input, which compiles its kernel, and answer with an empty line."""
    with contextlib.suppress(EOFError):
        while True:
            kernel, arguments = pickle.load(sys.stdin.buffer)
            runner(kernel)(*arguments)
            _receipt(kernel, _types(arguments)).touch()
            print(flush=True)


if __name__ == "__main__":
    main()
