"""Kernels: plain functions over arrays, run interpreted on small input and compiled by numba for large.

A kernel never allocates, so its caller passes in the output and any scratch space. That lets numba leave out
reference counting, which otherwise costs more than the work of a small function. A kernel may return numbers
and tuples, slices in tuples included, but no bare array. It raises nothing, and nothing checks its indices.
"""

import contextlib
import functools
import hashlib
import inspect
import logging
import os
import pickle
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")

COMPILE_FROM = 40  # works; fewer are interpreted in less time than numba takes to load
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}

_inlined: dict[Callable[..., Any], bool] = {}
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_asked: defaultdict[Callable[..., Any], float] = defaultdict(float)  # many small jobs add up to a large one
_known_to_numba: set[Callable[..., Any]] = set()
_lock = threading.Lock()
_forced: bool | None = None


def kernel(function: Function) -> Function:
    """Mark a function as a kernel. It stays a plain function, which other kernels can call when compiled."""
    _inlined[function] = False
    return function


def inline_kernel(function: Function) -> Function:
    """Mark a small, hot kernel, whose body is compiled into each of its callers."""
    _inlined[function] = True
    return function


def spliced_kernel(function: Function) -> Function:
    """Mark a large kernel with one caller, into whose text it goes. That spares compiling all that it calls again."""
    vars(function).update(py_func=function, targetoptions={"inline": "always"})  # as on a function that numba splices
    return inline_kernel(function)


def runner(function: Callable[Arguments, Result], works: float = float("inf")) -> Callable[Arguments, Result]:
    """A kernel, ready to call from Python on a job the size of so many usual works. By default it is compiled."""
    _asked[function] += works
    worthwhile = works >= COMPILE_FROM or _asked[function] >= 10 * COMPILE_FROM or function in _compiled
    if worthwhile if _forced is None else _forced:
        with _lock:
            if function not in _compiled:
                _compiled[function] = _compile(cast(FunctionType, function))
        return _compiled[function]
    return np.errstate(all="ignore")(function)  # compiled arithmetic wraps and divides by zero silently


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


def _compile(function: FunctionType) -> Any:
    import numba
    from numba.extending import register_jitable

    from stijl.grammar import lanes, vectors

    for callee in _inlined.keys() - _known_to_numba:
        register_jitable(forceinline=_inlined[callee], **OPTIONS)(callee)
        _known_to_numba.add(callee)
    dispatcher = numba.njit(**OPTIONS)(function)
    folder = _cache_folder(function, inspect.getsource(lanes) + inspect.getsource(vectors))
    if folder is None or not any(folder.rglob("*.nbc")):
        _announce_compiling(kept=folder is not None)
    if folder is not None:
        # numba reads this setting once, as caching is enabled.
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        dispatcher.enable_caching()
        numba.config.CACHE_DIR = users_folder
        # Before it loads a kernel, numba imports all that compiling one could need, SciPy included. Skip that step.
        cache = dispatcher._cache
        cache.load_overload = getattr(cache, "_load_overload", cache.load_overload)
    return dispatcher


@functools.cache
def _announce_compiling(kept: bool) -> None:
    future = "Later runs start at once." if kept else "No cache folder is writable: set STIJL_CACHE to keep them."
    logging.getLogger("stijl").info("Compiling kernels for this machine, which takes some seconds. %s", future)


def cache_root() -> Path:
    import platformdirs

    return Path(os.environ.get("STIJL_CACHE") or platformdirs.user_cache_dir("stijl"))


def _cache_folder(function: FunctionType, extensions: str) -> Path | None:
    """A folder named after all that is compiled into a kernel: numba alone would miss changes in other files."""
    digest = hashlib.sha256((sys.version + extensions).encode())
    for ingredient in _ingredients(function, set()):
        digest.update(ingredient)
    folder = cache_root() / "kernels" / f"{function.__name__}-{digest.hexdigest()[:16]}"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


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
