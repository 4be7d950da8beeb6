"""Stijl: write, generate and validate neo-plastic compositions.

The names in `__init__.pyi` are the public API. Each is imported on first use, and each function checks its arguments.
"""

import types

import lazy_loader

__version__ = "0.2.0"
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _load(name)
    if isinstance(found, types.FunctionType):
        from stijl.grammar.arguments import checked

        found = checked(found)
        found.__module__ = __name__  # where pickle looks for it
    globals()[name] = found
    return found
