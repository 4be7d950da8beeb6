from dataclasses import replace
from typing import Annotated

import typer

import stijl
from stijl.commands._drawing import DrawingOptions
from stijl.commands._options import Inputs, Jobs, Table
from stijl.commands._watching import Watch, keep_writing

PictureOutput = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", metavar="OUT", help="A .png, .svg, .pdf, .npy or .tar file. Default: SVG on standard output."
    ),
]


def render(
    inputs: Inputs,
    options: DrawingOptions,
    out: PictureOutput = None,
    table: Table = None,
    jobs: Jobs = None,
    watch: Watch = False,
) -> None:
    """Draw works as PNG, SVG, PDF or arrays.

    Several works make a contact sheet, or the pages of a PDF. {n} or {id} in OUT makes a file for each.

    \b
      stijl render works.stijl -o sheet.png
      stijl render works.stijl --size 512 -o 'pictures/{id}.png'
      stijl render poster.stijl --bleed 3mm --palette 'red=cmyk(0,100,80,5)' -o poster.pdf
      stijl render poster.stijl --watch -o poster.png
    """
    if watch:
        keep_writing(lambda: render(replace(inputs), options, out, table, jobs), [*inputs.paths, options.palette], out)
        return
    with inputs:
        format = "svg" if out in (None, "-") else None
        stijl.save(inputs.batches("Drawing"), out, options.drawing(), format=format, table=table, jobs=jobs)
