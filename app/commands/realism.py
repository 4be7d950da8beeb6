import sys
from typing import Annotated

import typer

import stijl
from stijl.commands._options import Inputs
from stijl.commands._tables import AsJson, TableOutput, table_suffix
from stijl.grammar.errors import StijlError


def realism(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...", help="Default: the real paintings of the default style.", show_default=False
        ),
    ] = None,
    splits: Annotated[int, typer.Option(metavar="N", help="How many ways to halve the works.")] = 4,
    seed: Annotated[int, typer.Option(metavar="S", help="Of the faux works.")] = 1,
    as_json: AsJson = False,
    out: TableOutput = None,
) -> None:
    """Measure how well a style that is fitted on half of some works passes for the other half.

    An AUC of 0.5 means that a classifier cannot tell its faux works from them.

    \b
      stijl realism
      stijl realism my-works/ --splits 2
    """
    from stijl.files.tables import write_table

    suffix = table_suffix(out, as_json)
    with Inputs(paths or []) as inputs:
        works = inputs.load() if paths else None
        if inputs.status:
            raise StijlError("nothing was measured, since some works could not be read")
        figures = stijl.realism(works, splits, seed)
        write_table(figures, out, suffix)
    print(f"Mean AUC {figures['auc'].mean():.3f}; near copies {figures['near_copies'].mean():.1%}.", file=sys.stderr)
