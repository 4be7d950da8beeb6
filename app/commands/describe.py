import sys
from typing import Annotated

import typer

from stijl.commands._options import Inputs
from stijl.commands._tables import AsJson, Judge, TableOutput, if_few, noting_illegal, table_suffix
from stijl.grammar.errors import StijlError

ON_A_TERMINAL = ("id", "year", "legal", "system", "vertical", "horizontal", "max_order", "colored", "balance")


def list_measures(asked: bool) -> None:
    if asked:
        from stijl.grammar.measures import BUILT_IN, in_rules

        print("\n".join(f"{in_rules(name):<21}{measure.words}" for name, measure in sorted(BUILT_IN.items())))
        raise typer.Exit


def describe(
    inputs: Inputs,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            "--measure", "-m", metavar="EXPR", help="A further column, in the language of rules. May be repeated."
        ),
    ] = None,
    only: Annotated[bool, typer.Option("--only", help="Leave out the standard measures and meta.")] = False,
    style: Judge = "mondrian",
    as_json: AsJson = False,
    out: TableOutput = None,
    listing: Annotated[
        bool, typer.Option("--list", help="List the named measures.", callback=list_measures, is_eager=True)
    ] = False,
) -> None:
    """Measure works: orders, system, counts, shares and balance, a row for each.

    A single work is shown in full, with the order of each line and colour. A terminal shows the main columns;
    a file or a pipe gets them all.

    \b
      stijl describe work.stijl
      stijl describe works.parquet --measure 'visible(red)' --measure 'count(blue where corner)' -o measures.csv
    """
    from stijl.api.describing import describe_blocks
    from stijl.api.portraits import portrait
    from stijl.engine.measures.table import mentions_score
    from stijl.engine.style import DEFAULT_STYLE
    from stijl.files.tables import write_table

    measures, for_people = [text.strip() for text in measure or []], out is None and not as_json and not only
    suffix = table_suffix(out, as_json)
    if style != DEFAULT_STYLE and not any(map(mentions_score, measures)):
        raise StijlError("--style has no effect unless a score is measured", "add --measure score, or leave it out")
    with inputs:
        few, batches = if_few(inputs.batches("Measuring"), 1)
        blocks = noting_illegal(describe_blocks(batches, measures, style, only), inputs)
        if for_people and few:
            (row,) = blocks
            print(portrait(few[0], {name: column[0] for name, column in row.items()}))
            return
        if for_people and sys.stdout.isatty():
            blocks = ({name: block[name] for name in (*ON_A_TERMINAL, *measures)} for block in blocks)
        write_table(blocks, out, suffix)
