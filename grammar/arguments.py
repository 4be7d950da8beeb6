"""Checking a call against the function's annotations, so that a wrong argument is named where it was given."""

import builtins
import collections.abc
import functools
import inspect
import numbers
import os
import reprlib
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from stijl.grammar.errors import StijlError, nearest_hint

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

STAND_INS: dict[type, Any] = {int: numbers.Integral, float: numbers.Real}  # so that NumPy's numbers pass
WORDS: dict[Any, str] = {
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    str: "a text",
    bytes: "bytes",
    os.PathLike: "a path",
    typing.BinaryIO: "a file open for bytes",
    collections.abc.Mapping: "a dict",
    collections.abc.Callable: "a function",
}
LISTS = (list, tuple, collections.abc.Sequence, collections.abc.Iterable)  # any of which does for another


class ArgumentError(StijlError, TypeError):
    """A function was given an argument that it does not have, or one of the wrong type."""


def checked(function: Callable[Parameters, Result], name: str = "") -> Callable[Parameters, Result]:
    """`name` is what errors call the function."""
    signature, name = inspect.signature(function), name or function.__name__
    named = {key: p for key, p in signature.parameters.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
    kinds = {key: _resolved(parameter.annotation, function) for key, parameter in named.items()}
    takes_any = False
    for rest in (p for p in signature.parameters.values() if p.kind == p.VAR_KEYWORD):
        if get_origin(kind := _resolved(rest.annotation, function)) is typing.Unpack:
            kinds |= get_args(kind)[0].__annotations__
        else:
            takes_any = True

    @functools.wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        if not takes_any and (unknown := [key for key in keywords if key not in kinds]):
            hint = nearest_hint(unknown[0], kinds)
            hint += "; a picture's settings go in drawing=stijl.Drawing(...)" if "drawing" in kinds else ""
            raise ArgumentError(f"{name} has no argument '{unknown[0]}'", hint)
        for key in [key for key, value in keywords.items() if value is None and key in kinds]:
            if not _fits(None, kinds[key]):
                del keywords[key]  # None stands for the default
        try:
            signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise ArgumentError(f"{name}: {error}", f"its arguments are {', '.join(kinds)}") from None
        for key, value in (*zip(named, arguments, strict=False), *keywords.items()):
            if not _fits(value, kinds.get(key, Any)):
                wanted = _in_words(kinds[key])
                is_unread = "Batch" in wanted and isinstance(value, str | os.PathLike)
                hint = "read works with stijl.load or stijl.parse" if is_unread else ""
                raise ArgumentError(f"{name}: {key} must be {wanted}, not {reprlib.repr(value)}", hint)
        return function(*arguments, **keywords)

    return call


class _Deferred(dict[str, Any]):
    """A module's names. Those that it imports only for type checkers become classes that are known by name."""

    def __missing__(self, name: str) -> Any:
        return getattr(builtins, name, None) or type(name, (_Deferred,), {})


def _resolved(annotation: Any, function: Callable[..., Any]) -> Any:
    if annotation is inspect.Parameter.empty:
        return Any
    holder = types.SimpleNamespace(__annotations__={"kind": annotation})
    return typing.get_type_hints(holder, {}, _Deferred(function.__globals__))["kind"]


def _fits(value: Any, kind: Any) -> bool:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return any(_fits(value, part) for part in parts)
    if origin in LISTS:
        if isinstance(value, str | bytes | Mapping) or not isinstance(value, collections.abc.Iterable):
            return False
        if origin is tuple and parts and ... not in parts and isinstance(value, list | tuple):
            return len(value) == len(parts) and all(map(_fits, value, parts))
        return not (parts and isinstance(value, list | tuple)) or all(_fits(item, parts[0]) for item in value)
    if origin is bool:
        return isinstance(value, collections.abc.Hashable) and value in (False, True)
    if origin is typing.BinaryIO:
        return hasattr(value, "read")
    if origin is Any or not isinstance(origin, type):
        return True
    if issubclass(origin, _Deferred):
        return any(base.__name__ == origin.__name__ for base in type(value).__mro__)
    return isinstance(value, STAND_INS.get(origin, origin))


def _in_words(kind: Any) -> str:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return " or ".join(dict.fromkeys(_in_words(part) for part in parts if part is not type(None)))
    if origin in LISTS:
        count = f"{len(parts)} " if origin is tuple and ... not in parts else ""
        return f"a list of {count}items, each {_in_words(parts[0])}" if parts else "a list"
    name = getattr(origin, "__name__", str(origin))
    return WORDS.get(origin) or f"{'an' if name[0] in 'AEIOU' else 'a'} {name}"
