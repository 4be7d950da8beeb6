import logging
import warnings
from collections import Counter
from typing import Annotated

import typer
from typer import Option

import stijl
from stijl.commands._options import Jobs, Set
from stijl.commands.extract import INFO_HELP
from stijl.grammar.language.overrides import constants_in

Inputs = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Pictures, files of works, or folders of either.")
]
OUT_HELP = "A page (.html), or a table (.csv, .json, .parquet). Default: CSV on standard output."


def report(
    inputs: Inputs,
    out: Annotated[str, Option("--output", "-o", metavar="OUT", help=OUT_HELP, show_default=False)] = "-",
    rules: Annotated[str | None, Option(metavar="SKETCH", help="Also check this sketch's pins and rules.")] = None,
    require: Annotated[list[str] | None, Option(metavar="RULE", help="Also check this rule. May be repeated.")] = None,
    set: Set = None,
    style: Annotated[str | None, Option(metavar="NAME|FILE", help="The style that scores. Default: mondrian.")] = None,
    info: Annotated[str | None, Option(metavar="TABLE.csv", help=INFO_HELP)] = None,
    jobs: Jobs = None,
) -> None:
    """Write a report to hand over: each work's pictures, verdict, rules, score, date and nearest paintings.

    It judges composition alone, and cannot authenticate a painting. The status is 1 if a work is illegal, fails a rule
    or is outside the grammar, and 2 if a file cannot be read.

    \b
      stijl report photo.jpg -o report.html
      stijl report photos/ --info photos.csv --rules classic.stijl -o report.csv
    """
    warnings.filterwarnings("ignore", module="PIL")  # a damaged or huge file gets an error of ours
    found = stijl.report(
        inputs, out, rules=rules, require=require or (), style=style, info=info, set=constants_in(set), jobs=jobs
    )
    log, counts = logging.getLogger("stijl"), Counter(entry.verdict for entry in found.entries)
    for entry in found.entries:
        if entry.verdict == "unreadable":
            log.error("error: %s: %s", entry.file, entry.reason)
    counts["with a failed rule"] = sum(bool(entry.failed_rules) for entry in found.entries)
    log.info("%s.", ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common() if count))
    raise typer.Exit(found.status)
