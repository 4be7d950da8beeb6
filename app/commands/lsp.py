import importlib.util
from typing import Annotated

from typer import Option

from stijl.grammar.errors import StijlError


def lsp(stdio: Annotated[bool, Option("--stdio", hidden=True, help="As some editors say.")] = True) -> None:
    """Serve an editor as a language server, on standard input and output.

    It marks errors and violations as you type, formats, completes, explains a word, and offers the fix for a violation.

    \b
      stijl lsp
    """
    if not importlib.util.find_spec("pygls"):
        hint = 'install the extra with pip install ".[lsp]" in a clone of Stijl'
        raise StijlError("the language server needs pygls", hint)
    from stijl.editors.server import serve

    serve()
