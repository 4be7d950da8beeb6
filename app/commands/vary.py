from typing import Annotated

import typer

import stijl
from stijl.commands._options import Hide, Inputs


def vary(
    inputs: Inputs,
    keep: Annotated[
        str | None, typer.Option(metavar="lines|colors|structure", help="What the variations keep.")
    ] = None,
    within: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="With structure: how far grid points may move. Default: 5%.")
    ] = None,
    hide: Hide = None,
    out: Annotated[
        str | None, typer.Option("--output", "-o", metavar="SKETCH.stijl", help="Default: standard output.")
    ] = None,
) -> None:
    """Turn a composition into a sketch that keeps its lines, its colours or its structure, or hides a part.

    \b
    Example:
      stijl vary painting.stijl --keep structure --within 3% -o near.stijl
      stijl generate near.stijl -n 12 -o near.png
      stijl vary painting.stijl --hide '60%..100%, 50%..100%' -o torn.stijl
      stijl generate torn.stijl --best 6 -o restored.png
    """
    from stijl.api.language import require_sketch_file
    from stijl.files.atomic import write_whole

    require_sketch_file(out)
    with inputs:
        write_whole(out, stijl.vary(inputs.load(), keep, within, hide).text)
