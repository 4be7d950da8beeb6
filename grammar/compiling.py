"""Compiling kernels with numba, keeping them, and telling the user of the wait."""

import contextlib
import functools
import logging
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.core import event
from numba.extending import overload

from stijl.grammar import waiting

OPTIONS = {"nogil": True, "error_model": "numpy"}

_known: set[Callable[..., Any]] = set()
_cache_folders: dict[Any, Path | None] = {}  # by entry point


def compiled(function: Callable[..., Any], kernels: Mapping[Any, bool | None], folder: Path) -> Any:
    """An entry point to a kernel, which is compiled or loaded at its first call. `kernels` says which are inlined."""
    for callee in kernels.keys() - _known:
        _register(callee, kernels[callee])
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    is_kept = os.access(folder, os.W_OK)

    def entry(*arguments: Any) -> Any:
        return function(*_borrowed(arguments))

    # numba reads this setting once, as it makes the entry point.
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    dispatcher = numba.njit(cache=is_kept, **OPTIONS)(entry)
    numba.config.CACHE_DIR, _cache_folders[dispatcher] = users_folder, folder.parent if is_kept else None
    return dispatcher


def _register(function: Callable[..., Any], is_inlined: bool | None) -> None:
    def when(inlined: bool) -> Callable[..., Any]:
        return lambda *arguments: function if is_inlined is not False or inlined == _any_array(arguments) else None

    for inlined in (True, False) if is_inlined is False else (bool(is_inlined),):
        overload(function, jit_options={**OPTIONS, "forceinline": inlined}, strict=False)(when(inlined))
    _known.add(function)


def _any_array(kinds: Any) -> bool:
    return any(map(_has_array, kinds))


def _has_array(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return _any_array(kind)
    return isinstance(kind, types.Array) and not isinstance(kind, types.NestedArray)


def _borrowed(value: Any) -> Any:
    """The same value, with each array in it made a view that has no owner.

    numba counts the references to an array's owner, which costs more than the work of a small kernel. Where it can see
    that there is none, it counts nothing. The caller in Python keeps the arrays alive.
    """


@overload(_borrowed, jit_options={"forceinline": True}, strict=False)  # type: ignore[untyped-decorator]
def _borrowed_by_type(value: Any) -> Any:
    if isinstance(value, types.Array) and value.layout == "C":
        return lambda value: numba.carray(_pointer(value.ctypes.data), value.shape, value.dtype)
    if not (isinstance(value, types.BaseTuple) and _has_array(value)):
        return lambda value: value
    if isinstance(value, types.BaseNamedTuple):
        named = value.instance_class
        return lambda value: named(*_borrowed(value[:]))
    return lambda value: (_borrowed(value[0]),) + _borrowed(value[1:])  # noqa: RUF005  (numba cannot unpack here)


@numba.njit(locals={"pointer": types.voidptr}, forceinline=True)  # type: ignore[untyped-decorator]
def _pointer(address: int) -> Any:
    pointer = address
    return pointer  # noqa: RET504  (the name is what gives it its type)


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba compiles one thing at a time, and tells of none that it loads."""

    def __init__(self) -> None:
        self.showing = contextlib.ExitStack()
        self.advance: waiting.Advance = waiting.ignore

    def on_start(self, started: Any) -> None:
        if (entry := started.data["dispatcher"]) in _cache_folders:
            _announce(_cache_folders[entry])
            self.advance = self.showing.enter_context(waiting.progress("Compiling"))

    def on_end(self, ended: Any) -> None:
        self.advance(1)
        if ended.data["dispatcher"] in _cache_folders:
            self.showing.close()


@functools.cache
def _announce(folder: Path | None) -> None:
    """Once for each cache, since later commands compile what they need too."""
    notice = "Compiling for this machine. Each large job does that once, in up to two minutes"
    if folder is None:
        logging.getLogger("stijl").info("%s. No cache folder is writable: set STIJL_CACHE to keep the result.", notice)
    elif not (folder / "announced").exists():
        (folder / "announced").touch()
        logging.getLogger("stijl").info("%s, and later runs start at once.", notice)


event.register("numba:compile", _Announcer())
