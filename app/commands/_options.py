"""What many commands share: INPUT... with --select, and -o.

def describe(inputs: Inputs, out: Output = None) -> None:
    with inputs:
        write_table((stijl.describe(batch) for batch in inputs.batches()), out)
"""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any, Self

import typer

import stijl
from stijl.grammar.errors import StijlError
from stijl.grammar.inputs import protecting
from stijl.grammar.language.overrides import Overrides, constants_in

if TYPE_CHECKING:
    from stijl.grammar.batch import Batch

# Texts, since a Path would drop the slash that marks a folder.
Output = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", metavar="OUT", help="Where to write; the suffix picks the format. Default: standard output."
    ),
]
Hide = Annotated[
    list[str] | None,
    typer.Option(
        metavar="'X..X, Y..Y'",
        help="Make a sketch in which this is unknown, such as '60%..100%, 50%..100%'. May be repeated.",
    ),
]
Select = Annotated[
    list[str] | None, typer.Option("--select", metavar="ID", help="Only the work with this id. May be repeated.")
]
Set = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Another value for a 'let'. May be repeated.")
]
Table = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="List each work's file, id, measures, metadata and caption, as in list.csv."),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="J", min=1, max=1024, help="Cores to use. Default: all.")
]


def refuse_unused(reason: str, *groups: Any, **options: object) -> None:
    """Refuse any of these options that was given, and any that was in these groups. `reason` ends the message."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    given += [field.name for group in groups for field in fields(group) if getattr(group, field.name) != field.default]
    if given:
        option = "no-captions" if given[0] == "captions" else given[0].replace("_", "-")
        raise StijlError(f"--{option} has no effect {reason}", "leave it out")


@dataclass(frozen=True)
class Saving:
    """The options of `stijl.save`."""

    format: Annotated[
        str | None,
        typer.Option(
            metavar="SUFFIX", help="Such as jsonl or tar, where OUT has no suffix: standard output or shards."
        ),
    ] = None
    measures: Annotated[
        bool, typer.Option("--measures", help="In .parquet and .tar, add the columns of 'stijl describe'.")
    ] = False
    measure: Annotated[
        list[str] | None,
        typer.Option(metavar="EXPR", help="In .parquet, .tar and --table, add this measure. May be repeated."),
    ] = None
    scores: Annotated[bool, typer.Option("--scores", help="In .parquet, .tar and --table, add each score.")] = False
    table: Table = None

    def keywords(self) -> dict[str, Any]:
        measures = ["all"] * self.measures + (self.measure or [])
        return {"format": self.format, "measures": measures, "scores": self.scores, "table": self.table}


@dataclass
class Inputs:
    """Inside `with inputs:` even an input that is yet to be read is safe, and a bad one is reported and passed over.

    The command then ends with that error's status, or its own if that is higher.
    """

    paths: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="Files or folders of works or pictures; - is standard input."),
    ]
    select: Select = None
    set: Set = None

    def __post_init__(self) -> None:
        self.status, self.overrides = 0, Overrides(constants_in(self.set))
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._stack.enter_context(protecting(self._files()))
        self._stack.enter_context(self.overrides.applied())
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._stack.close()
        if isinstance(error, StijlError):
            error.status = max(error.status, self.status)
        elif self.status and (error is None or isinstance(error, typer.Exit)):
            raise typer.Exit(max(self.status, error.exit_code if error else 0))

    def batches(self, label: str = "Reading") -> Iterator["Batch"]:
        from stijl.files.progress import progress

        with contextlib.ExitStack() as showing:
            self._stack.callback(showing.close)
            advance = showing.enter_context(progress(label))
            for batch in stijl.read_batches(self.paths, self.select, on_error=self.report):
                yield batch
                advance(len(batch))
        if not self.status:
            self.overrides.require_used()

    def load(self) -> "Batch":
        return stijl.Batch.join(self.batches())

    def report(self, error: StijlError) -> None:
        """Print an error that need not stop the command, and keep its status for the end."""
        print(error.report(), file=sys.stderr)
        self.status = max(self.status, error.status)

    def _files(self) -> Iterator[str]:
        from stijl.files.inputs import files_read

        for path in self.paths:
            with contextlib.suppress(StijlError):  # reading it will report that
                yield from files_read(path)
