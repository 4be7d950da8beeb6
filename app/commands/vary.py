from pathlib import Path
from typing import Annotated

import typer

import stijl
from stijl.commands._options import Inputs
from stijl.grammar.errors import Place, StijlError


def vary(
    inputs: Inputs,
    keep: Annotated[str, typer.Option(metavar="lines|colors|structure", help="What the variations keep.")],
    within: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="With structure: how far grid points may move. Default: 5%.")
    ] = None,
    out: Annotated[
        str | None, typer.Option("--output", "-o", metavar="SKETCH.stijl", help="Default: standard output.")
    ] = None,
) -> None:
    """Turn a composition into a sketch that keeps its lines, its colours or its structure.

    \b
    Example:
      stijl vary painting.stijl --keep structure --within 3% -o near.stijl
      stijl generate near.stijl -n 12 -o near.png
    """
    from stijl.files.atomic import write_whole

    if out and Path(out).suffix.lower() not in ("", ".stijl"):
        hint = "write it to a .stijl file, and give that to 'stijl generate'"
        raise StijlError("a variation is a sketch, which this format cannot hold", hint, Place(out))
    with inputs:
        write_whole(out, stijl.vary(inputs.load(), keep, within).text)
