import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import stijl
from stijl.commands._options import Inputs, refuse_unused
from stijl.commands._tables import AsJson, Judge, if_few, noting_illegal, table_suffix

FEW = 5  # works; more get a table, unless the reasons are asked for
REASONS = ("for", "against", "departures", "surprises")
PICTURES = (".png", ".svg", ".pdf")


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
    out: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A table (.csv, .json, .jsonl, .parquet, .txt), or a picture of one work.",
        ),
    ] = None,
) -> None:
    """Say how like a style works are, why, and when they were likely begun.

    This judges composition alone. It cannot authenticate a painting.

    \b
      stijl score work.stijl --year 1926
      stijl score works.parquet -o scores.csv
      stijl score work.stijl -o surprises.png
    """
    from stijl.api.scoring import CAVEAT, Scores, score_blocks
    from stijl.files.atomic import write_whole
    from stijl.files.tables import write_table

    if model:
        refuse_unused("with --model", style=None if style == "mondrian" else style, explain=explain)
    suffix, picture = table_suffix(out, as_json), Path(out or "").suffix.lower()
    with inputs:
        if picture in PICTURES:
            refuse_unused("on a picture of surprises", model=model)
            works = inputs.load()
            write_whole(out, stijl.draw_surprises(works, picture, style))
            print(stijl.score(works, year, style))
            return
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
        if suffix:
            write_table(({**block, "note": [CAVEAT] * len(block["id"])} for block in blocks), out, suffix)
        else:
            write_table(map(_flat, blocks), out)
            print(CAVEAT, file=sys.stderr)


def _flat(block: dict[str, Any]) -> dict[str, Any]:
    return {name: list(map("; ".join, column)) if name in REASONS else column for name, column in block.items()}
