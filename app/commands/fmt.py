import sys
from typing import Annotated

import typer

import stijl
from stijl.grammar.errors import StijlError


def fmt(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help=".stijl files; - is standard input.")],
    check: Annotated[bool, typer.Option("--check", help="Change nothing; status 1 if a file would change.")] = False,
) -> None:
    """Lay out .stijl files in the standard way, in place, keeping their comments and names.

    \b
    Example:
      stijl fmt poster.stijl
    """
    from stijl.api.language import read_source
    from stijl.files.atomic import STANDARD, write_whole

    status = 0
    for file in files:
        try:
            text = read_source(file)
            formatted = stijl.format_source(text, file)
            if check and formatted != text:
                print(f"{file} is not formatted")
                status = max(status, 1)
            elif not check and (formatted != text or file == STANDARD):
                write_whole(file, formatted)
        except StijlError as error:
            print(error.report(), file=sys.stderr)
            status = max(status, error.status)
    raise typer.Exit(status)
