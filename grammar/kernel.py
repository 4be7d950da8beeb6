"""Kernels: plain functions over arrays, run interpreted on small input and compiled by numba for large.

A kernel never allocates, so its caller passes in the output and any scratch space. It may return numbers and tuples,
slices in tuples included, but no bare array. It raises nothing, and nothing checks its indices.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")
Chooser = Callable[[Callable[..., Any], tuple[Any, ...], float], bool]

# In usual works. A kernel is interpreted while that takes less time than loading it would, or else than compiling it.
LOAD_FROM, COMPILE_FROM = 40, 700
MANY_JOBS = 2.0  # many small jobs add up to a large one, once they come to so many times that

_inlined: dict[Callable[..., Any], bool | None] = {}  # always, only where it takes an array, or (None) never
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_asked: defaultdict[Callable[..., Any], float] = defaultdict(float)
_lock = threading.Lock()
_forced: bool | None = None
_chooser: Chooser | None = None


def kernel(function: Function) -> Function:
    """Mark a function as a kernel. It stays a plain function, which other kernels can call when compiled."""
    _inlined[function] = False
    return function


def inline_kernel(function: Function) -> Function:
    """Mark a small, hot kernel, whose body is compiled into each of its callers. So is any that takes an array."""
    _inlined[function] = True
    return function


def called_kernel(function: Function) -> Function:
    """Mark a kernel that is never compiled into its callers, which are so many that compiling would take minutes."""
    _inlined[function] = None
    return function


def runner(function: Callable[Arguments, Result], works: float = float("inf")) -> Callable[Arguments, Result]:
    """A kernel, ready to call from Python on a job the size of so many usual works. By default it is compiled."""
    _asked[function] += works
    if chooser := _chooser:
        return lambda *given, **named: _version(function, chooser(function, given, works))(*given, **named)
    return _version(function, _is_worth_compiling(function, works) if _forced is None else _forced)


def choose_with(chooser: Chooser) -> None:
    """From now on, whether a call runs compiled is for `chooser(kernel, arguments, works)` to say."""
    global _chooser
    _chooser = chooser


def _version(function: Callable[Arguments, Result], is_compiled: bool) -> Callable[Arguments, Result]:
    if is_compiled:
        with _lock:
            if function not in _compiled:
                from stijl.grammar.compiling import compiled

                _compiled[function] = compiled(function, _inlined, cache_folder(function))
        return _compiled[function]
    return np.errstate(all="ignore")(function)  # compiled arithmetic wraps and divides by zero silently


def _is_worth_compiling(function: Callable[..., Any], works: float) -> bool:
    size = max(works, _asked[function] / MANY_JOBS)
    if function in _compiled or size >= COMPILE_FROM:
        return True
    return size >= LOAD_FROM and any(cache_folder(function).rglob("*.nbc"))


@contextlib.contextmanager
def forced(compiled: bool) -> Iterator[None]:
    """Run every kernel compiled, or every kernel interpreted, whatever the size of its job."""
    global _forced
    before, _forced = _forced, compiled
    try:
        yield
    finally:
        _forced = before


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    job: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    on_leaving: Callable[[], None] = lambda: None,
) -> Iterator[Result]:
    """`map` on `jobs` threads (default: all cores), in order, and never far ahead of whoever reads the results.

    `on_leaving` can tell long jobs to stop, since those that are running must be waited for.
    """
    jobs = jobs or all_cores()
    if jobs == 1:
        yield from map(job, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(jobs)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(job, item))
            if len(running) > jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        on_leaving()
        pool.shutdown(cancel_futures=True)


def cache_root() -> Path:
    import platformdirs

    return Path(os.environ.get("STIJL_CACHE") or platformdirs.user_cache_dir("stijl"))


@functools.cache
def cache_folder(function: Callable[..., Any]) -> Path:
    """A folder named after all that is compiled into a kernel: numba alone would miss changes in other files."""
    settings = sys.version, os.environ.get("NUMBA_BOUNDSCHECK"), os.environ.get("NUMBA_CPU_FEATURES")
    digest = hashlib.sha256(repr(settings).encode() + Path(__file__).with_name("compiling.py").read_bytes())
    for ingredient in _ingredients(function, set()):
        digest.update(ingredient)
    return cache_root() / "kernels" / f"{function.__name__}-{digest.hexdigest()[:16]}"


def _ingredients(value: object, seen: set[object]) -> Iterator[bytes]:
    """The code and the constants that a kernel reaches, through any depth of calls."""
    if isinstance(value, FunctionType):
        if value in _inlined and value not in seen:
            seen.add(value)
            yield repr((_inlined[value], value.__defaults__)).encode()
            yield from _ingredients(value.__code__, seen)
            names = value.__code__.co_names
            named = [value.__globals__.get(name) for name in names]
            ours = [vars(each) for each in named if isinstance(each, ModuleType) and each.__name__.startswith("stijl")]
            for each in [*named, *(module.get(name) for module in ours for name in names)]:
                yield from _ingredients(each, seen)
    elif isinstance(value, CodeType):
        yield value.co_code + repr((value.co_names, value.co_consts)).encode()
    elif isinstance(value, np.ndarray):
        yield pickle.dumps((value.shape, value.dtype.descr, value.tobytes()))
    elif isinstance(value, type):
        yield repr((getattr(value, "_fields", None), list(getattr(value, "__members__", {}).items()))).encode()
    elif not isinstance(value, ModuleType) and not callable(value):
        yield repr(value).encode()
