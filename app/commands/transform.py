import sys
from typing import Annotated

from typer import Exit, Option

import stijl
from stijl.commands._drawing import DrawingOptions
from stijl.commands._options import Inputs, Output, Saving

MOST_LISTED = 10  # violations
Texts = list[str] | None


def transform(
    inputs: Inputs,
    saving: Saving,
    drawing: DrawingOptions,
    mirror: Annotated[Texts, Option(metavar="h|v", help="h exchanges left and right, v top and bottom.")] = None,
    turn: Annotated[Texts, Option(metavar="90", help="Turn clockwise by 90, 180 or 270 degrees.")] = None,
    swap: Annotated[Texts, Option(metavar="red:blue", help="Exchange two colours, or a ring of more.")] = None,
    move: Annotated[
        Texts, Option(metavar="NAME=+5%", help="Move a line by a signed length, or to an unsigned one.")
    ] = None,
    canvas: Annotated[Texts, Option(metavar="WxH", help="Stretch onto this canvas, such as 420x594mm.")] = None,
    jitter: Annotated[Texts, Option(metavar="5%", help="Move every line at random by up to so much, legally.")] = None,
    n: Annotated[int | None, Option("-n", metavar="N", help="Variants for each work and jitter. Default: 1.")] = None,
    one_line: Annotated[bool, Option("--one-line", help="Jitter one line in each variant, each line in turn.")] = False,
    seed: Annotated[int | None, Option(metavar="S", help="Of the jitter. Default: one is chosen and recorded.")] = None,
    out: Output = None,
) -> None:
    """Mirror or turn works, swap their colours, move or jitter their lines, or change the canvas.

    Each option takes a list, in which 'none' changes nothing, and every combination is made. Each result records its
    parent and its change; the status is 1 if any is illegal. Lines go by the names that 'stijl convert' shows.

    \b
    stijl transform work.stijl --mirror h -o mirrored.stijl
    stijl transform work.stijl --move a=-5%,0,+5% --turn 0,90 --swap none,red:blue -o stimuli.stijl
    stijl transform works.stijl --jitter 2%,5% -n 10 --seed 1 -o 'variants/{id}.png' --table variants.csv
    """
    from stijl.api.transforming import changes_and_jitter, illegal_summary, transform_batches
    from stijl.grammar.violations import Violation

    changes, jittering = changes_and_jitter(mirror, turn, swap, move, canvas, jitter, n, seed, one_line)
    found: list[Violation] = []
    with inputs:
        results = transform_batches(inputs.batches("Transforming"), changes, found, jittering)
        stijl.save(results, out, drawing.drawing(), **saving.keywords())
        if found:
            print(*found[:MOST_LISTED], illegal_summary(found), sep="\n", file=sys.stderr)
            raise Exit(1)
