import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import stijl
from stijl.commands._drawing import DrawingOptions
from stijl.commands._options import Output, Saving, Set, refuse_unused
from stijl.grammar.language.overrides import constants_in

if TYPE_CHECKING:
    from stijl.grammar.batch import Batch


def solve(
    sketch: Annotated[str, Argument(metavar="SKETCH", help="A .stijl file with a closed sketch.")],
    saving: Saving,
    drawing: DrawingOptions,
    count: Annotated[bool, Option("--count", help="Write only how many there are.")] = False,
    require: Annotated[list[str] | None, Option(metavar="RULE", help="Also meet this rule. May be repeated.")] = None,
    set: Set = None,
    out: Output = None,
) -> None:
    """List every completion of a closed sketch, or count them.

    The sketch needs 'only', and a step in each range or a 'grid'. With no completion, the status is 1.

    \b
    stijl solve grid.stijl --count
    stijl solve grid.stijl -o all.png
    """
    from stijl.api.solving import solve_batches
    from stijl.files.atomic import write_whole
    from stijl.files.progress import progress

    listed, constants = 0, constants_in(set)

    def counted(batches: Iterator["Batch"]) -> Iterator["Batch"]:
        nonlocal listed
        with progress("Solving") as advance:
            for batch in batches:
                yield batch
                listed += len(batch)
                advance(len(batch))

    if count:
        refuse_unused("with --count", saving, drawing)
        write_whole(out, f"{stijl.count_completions(sketch, require or (), constants)}\n")
    else:
        stijl.save(
            counted(solve_batches(sketch, require or (), constants)), out, drawing.drawing(), **saving.keywords()
        )
        logging.getLogger("stijl").info(f"{listed:,} completion{'s' * (listed != 1)}.")
