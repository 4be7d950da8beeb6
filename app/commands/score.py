import sys
from typing import Annotated, Any

import typer

import stijl
from stijl.commands._options import Inputs
from stijl.commands._tables import AsJson, Judge, TableOutput, if_few, noting_illegal

FEW = 5  # works; more get a table, unless the reasons are asked for
REASONS = ("for", "against", "departures")


def score(
    inputs: Inputs,
    year: Annotated[
        int | None,
        typer.Option(metavar="Y", help="Say if the works are typical of this year. Default: each one's own."),
    ] = None,
    style: Judge = "mondrian",
    model: Annotated[
        str | None, typer.Option(metavar="MODEL.json", help="Apply a classifier from 'stijl train' instead.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Give the reasons, however many works there are.")] = False,
    as_json: AsJson = False,
    out: TableOutput = None,
) -> None:
    """Say how like a style works are, why, and when they were likely begun.

    This judges composition alone. It cannot authenticate a painting.

    \b
      stijl score work.stijl --year 1926
      stijl score works.parquet -o scores.csv
    """
    from stijl.api.scoring import CAVEAT, Scores, score_blocks
    from stijl.files.tables import write_table

    with inputs:
        few, batches = if_few(inputs.batches("Scoring"), FEW)
        in_words = out is None and not as_json and not model and bool(explain or few)
        blocks = noting_illegal(score_blocks(batches, year, style, model, explain or as_json or in_words), inputs)
        if in_words:
            name = stijl.load_style(style).name
            for scores in (Scores(block, name) for block in blocks):
                for row in range(len(scores["id"])):
                    print(scores.verdict(row), end="\n\n")
            print(CAVEAT)
            return
        if as_json and out in (None, "-"):
            write_table(({**block, "note": [CAVEAT] * len(block["id"])} for block in blocks), out, ".json")
        else:
            write_table(map(_flat, blocks), out)
            print(CAVEAT, file=sys.stderr)


def _flat(block: dict[str, Any]) -> dict[str, Any]:
    return {name: list(map("; ".join, column)) if name in REASONS else column for name, column in block.items()}
