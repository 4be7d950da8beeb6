"""What the commands that write a row per work share."""

import itertools
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

import stijl
from stijl.commands._options import Inputs
from stijl.grammar.errors import StijlError

if TYPE_CHECKING:
    from stijl.grammar.batch import Batch

TableOutput = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="OUT", help="A .csv, .json, .jsonl, .parquet or .txt file for the table."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON to standard output.")]
Judge = Annotated[str, typer.Option("--style", metavar="NAME|FILE", help="The style that scores are judged by.")]


def if_few(batches: Iterator["Batch"], most: int) -> tuple["Batch | None", Iterator["Batch"]]:
    """The works, if there are at most so many; and in any case all the batches, from the start."""
    head: list[Batch] = []
    for batch in batches:
        head.append(batch)
        if sum(map(len, head)) > most:
            return None, itertools.chain(head, batches)
    return stijl.Batch.join(head), iter(head)


def noting_illegal(blocks: Iterable[dict[str, Any]], inputs: Inputs) -> Iterator[dict[str, Any]]:
    """Illegal works get their rows like any other, and then a notice and status 1."""
    illegal, first = 0, ""
    for block in blocks:
        ids = block["id"][~block["legal"]]
        illegal, first = illegal + len(ids), first or "".join(ids[:1])
        yield block
    if illegal:
        who = f"{first} is" if illegal == 1 else f"{first} and {illegal - 1:,} more are"
        print(f"{who} illegal, and measured as drawn: 'stijl check' lists the violations", file=sys.stderr)
        inputs.status = max(inputs.status, 1)


def table_suffix(out: str | None, as_json: bool) -> str | None:
    """The format that --json asks for. A file's own suffix must agree."""
    if as_json and out not in (None, "-", "/dev/stdout"):
        if not str(out).lower().endswith((".json", ".jsonl")):
            raise StijlError(f"--json has no effect on '{out}'", "leave it out, or end the name in .json")
        return None
    return ".json" if as_json else None
