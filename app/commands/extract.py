import warnings
from typing import Annotated

import typer
from typer import Option

from stijl.commands._drawing import DrawingOptions
from stijl.commands._options import Hide, Jobs, Output, Table, refuse_unused

Pictures = Annotated[
    list[str],
    typer.Argument(metavar="IMAGE...", help="JPEG, PNG, HEIC and other pictures, or folders; - is standard input."),
]
INFO_HELP = "A table with a row for each file: its id, year, size, corners, turn and any labels."
OVERLAY_HELP = "Draw the result over the photograph. With several, {id} makes a file each."
CORNERS_HELP = "The canvas's corners in pixels, clockwise from the top left: 'X,Y X,Y X,Y X,Y'."


def extract(
    pictures: Pictures,
    drawing: DrawingOptions,
    out: Output = None,
    info: Annotated[str | None, Option(metavar="TABLE.csv", help=INFO_HELP)] = None,
    overlay: Annotated[str | None, Option(metavar="PNG", help=OVERLAY_HELP)] = None,
    corners: Annotated[str | None, Option(metavar="POINTS", help=CORNERS_HELP)] = None,
    canvas: Annotated[str | None, Option(metavar="WxH", help="The true size, width first, such as 59.5x60cm.")] = None,
    turn: Annotated[int | None, Option(metavar="DEGREES", help="Turn the work clockwise, to stand upright.")] = None,
    lines_only: Annotated[bool, Option("--lines-only", help="Read a tracing, and assert no colours.")] = False,
    force: Annotated[
        bool,
        Option(
            "--force",
            help="Read even what seems out of scope, or unlike --canvas.",
        ),
    ] = False,
    hide: Hide = None,
    summary: Annotated[str | None, Option(metavar="TABLE", help="Write the summary as .csv, .json or .txt.")] = None,
    table: Table = None,
    jobs: Jobs = None,
) -> None:
    """Read the compositions in photographs, as they are: a line that hangs stays hanging.

    The status is 1 if a work is illegal or a picture is outside the grammar, and 2 if a file cannot be read.

    \b
      stijl extract photo.jpg --canvas 59.5x59.5cm --overlay check.png -o work.stijl
      stijl extract photos/ --info photos.csv --overlay 'overlays/{id}.png' -o works.stijl
    """
    from stijl.api.albums import Album

    if hide:
        refuse_unused("with --hide, which writes sketches", table=table)
    warnings.filterwarnings("ignore", module="PIL")  # a damaged or huge file gets an error of ours
    album = Album(
        pictures, info, corners=corners, canvas=canvas, turn=turn, lines_only=lines_only, force=force, hide=hide
    )
    raise typer.Exit(album.save(out, drawing.drawing(), overlay, summary, jobs, table))
