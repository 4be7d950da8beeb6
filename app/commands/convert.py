from typing import Annotated

from typer import Option

import stijl
from stijl.commands._drawing import DrawingOptions
from stijl.commands._options import Inputs, Jobs, Output, Saving, refuse_unused


def convert(
    inputs: Inputs,
    saving: Saving,
    drawing: DrawingOptions,
    out: Output = None,
    moves: Annotated[
        bool, Option("--moves", help="Write a table of the sides that reading a box table snaps, and no works.")
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Write works in another format, or join several inputs into one.

    Works are read from .stijl, .csv (the box table), .jsonl, .parquet, .mat, .tar, .svg and photographs, and written
    to .stijl, .csv, .jsonl, .parquet, .tar, .npy, .svg, .png and .pdf.

    \b
    stijl convert paintings.csv -o paintings.stijl
    stijl convert shards/ --select faux-7-41 -o one.jsonl
    """
    with inputs:
        if moves:
            from stijl.api.files import box_table_moves
            from stijl.files.tables import write_table

            refuse_unused("with --moves", saving, drawing, jobs=jobs)
            write_table(box_table_moves(inputs.paths, inputs.select), out)
        else:
            stijl.save(inputs.batches(), out, drawing.drawing(), jobs=jobs, **saving.keywords())
