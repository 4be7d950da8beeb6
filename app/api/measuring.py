"""Measures of the user's own."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

from stijl.grammar.errors import StijlError
from stijl.grammar.measures import OWN
from stijl.grammar.rules import Own

Function = TypeVar("Function", bound=Callable[..., Any])
COLUMNS = ("id", "title", "parent", "change", "legal", "file", "caption")  # that tables have besides the measures


@overload
def measure(name: str) -> Callable[[Function], Function]: ...
@overload
def measure(name: Function) -> Function: ...
def measure(name: str | Callable[..., Any]) -> Any:
    """Decorates a function from a `Batch` to an array, which has a number or a truth for each work, or NaN.

    The name then works in rules, `describe`, `levels`, `match` and `train`. By default it is the function's own. A
    work's value must not depend on the rest of its batch. The function may be called from several threads at once.
    """
    if not isinstance(name, str):
        return measure(getattr(name, "__name__", ""))(name)
    _require_free(name)

    def register(function: Function) -> Function:
        if not callable(function):
            raise StijlError(f"the measure '{name}' must be a function, not {function!r:.40}")
        OWN[name.lower()] = Own(name, function)
        return function

    return register


def _require_free(name: str) -> None:
    from stijl.engine.learning.features import SETS
    from stijl.grammar.language.expressions import FUNCTIONS, NAMED, RULE_WORDS
    from stijl.grammar.language.literals import keyword
    from stijl.grammar.language.vocabulary import CONNECTIVES, POSITIONS

    if not (name.isidentifier() and name.isascii()):
        hint = 'use letters from a to z, digits and _, as in @stijl.measure("edge_density")'
        raise StijlError(f"'{name:.40}' cannot name a measure", hint)
    if keyword(name) in (*RULE_WORDS, *NAMED, *FUNCTIONS, *CONNECTIVES, *POSITIONS, *COLUMNS, *SETS, *SETS["paper"]):
        raise StijlError(f"'{name}' already has a meaning in Stijl", f"choose another name, such as 'my_{name}'")
