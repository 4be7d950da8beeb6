import logging
import secrets
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from stijl.commands._drawing import DrawingOptions
from stijl.commands._options import Jobs, Output, Saving, Set
from stijl.commands._watching import Watch, keep_writing
from stijl.grammar.errors import StijlError
from stijl.grammar.language.overrides import constants_in

if TYPE_CHECKING:
    from stijl.api.running import Report


@dataclass(frozen=True)
class Choosing:
    """The options that decide which works a run has."""

    style: Annotated[
        str | None, Option(metavar="NAME|FILE", help="A shipped style, or one from 'stijl fit'. Default: mondrian.")
    ] = None
    like: Annotated[
        str | None, Option(metavar="WORK", help="Keep to the period and manner that this work most likely has.")
    ] = None
    seed: Annotated[int | None, Option(metavar="S", help="Default: one is chosen, reported and recorded.")] = None
    require: Annotated[
        list[str] | None, Option(metavar="RULE", help="A rule that every work meets. May be repeated.")
    ] = None
    set: Set = None
    filter: Annotated[
        bool | None,
        Option("--filter/--no-filter", help="Favour works that pass for real. Default: on, if the style can."),
    ] = None
    min_score: Annotated[float | None, Option(metavar="0..1", help="Keep only works that score this much.")] = None
    filter_with: Annotated[
        str | None, Option(metavar="MODEL.json:CLASS", help="Keep only works that a trained model puts in a class.")
    ] = None
    method: Annotated[str, Option(metavar="auto|reject", help="How rules are met; reject is the reference.")] = "auto"
    budget: Annotated[int | None, Option(metavar="N", help="Give up once so many attempts in a row fail.")] = None


def generate(
    choosing: Choosing,
    saving: Saving,
    drawing: DrawingOptions,
    sketch: Annotated[
        str | None, Argument(metavar="[SKETCH]", help="A .stijl file with a sketch.", show_default=False)
    ] = None,
    n: Annotated[int, Option("-n", metavar="N", help="How many works.")] = 1,
    out: Output = None,
    start: Annotated[int, Option(metavar="I", help="The number of the first work.")] = 0,
    best: Annotated[
        int | None, Option(metavar="K", help="Keep only the K likeliest different works of the N, likeliest first.")
    ] = None,
    levels: Annotated[
        list[str] | None,
        Option(
            metavar="'EXPR: A..B, C..D'", help="Make N sets, with a work for each level. Repeat it to cross levels."
        ),
    ] = None,
    match: Annotated[
        list[str] | None, Option(metavar="EXPR", help="Keep this measure alike within each set. May be repeated.")
    ] = None,
    unique: Annotated[bool, Option("--unique", help="Drop repeats; the other works keep their numbers.")] = False,
    shard_size: Annotated[int | None, Option(metavar="N", help="Works in each shard, if OUT is a folder.")] = None,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask scheduler's cluster.")] = None,
    watch: Watch = False,
) -> None:
    """Generate legal faux works, from a style or a sketch.

    Several works in one picture make a contact sheet, and {n} or {id} in OUT makes a file each. A folder gets shards,
    and the same command carries on if it was stopped.

    \b
    stijl generate -n 12 -o sheet.png
    stijl generate corner.stijl -n 100 --seed 7 -o 'works/{n}.svg'
    stijl generate --like painting.jpg -n 500 --best 12 -o sheet.png
    stijl generate corner.stijl -n 12 --watch -o sheet.png
    stijl generate -n 40 --levels 'balance: 0..0.05, 0.3..1' --match 'count(lines)' -o '{id}.png' --table list.csv
    stijl generate -n 10000000 --format tar --size 224 -o shards/
    """
    from stijl.api.running import generate_to

    def write(chosen: Choosing) -> None:
        began = time.monotonic()
        report = generate_to(
            out,
            sketch,
            n,
            start=start,
            best=best,
            levels=levels,
            match=match or (),
            unique=unique,
            shard_size=shard_size,
            drawing=drawing.drawing(),
            jobs=jobs,
            scheduler=scheduler,
            **saving.keywords(),
            **{**vars(chosen), "require": chosen.require or (), "set": constants_in(chosen.set)},
        )
        logging.getLogger("stijl").info(_summary(report, time.monotonic() - began))
        if report.levels:
            logging.getLogger("stijl").info("\n%s", report.levels)
        if report.shortfall:
            raise report.shortfall

    if not watch:
        write(choosing)
    elif not (sketch or choosing.style):
        raise StijlError("there is no file to watch", "name a sketch")
    else:
        # One seed throughout, so that the works change only as the sketch does.
        seeded = replace(choosing, seed=secrets.randbelow(10**9)) if choosing.seed is None else choosing
        keep_writing(lambda: write(seeded), [sketch, choosing.style, choosing.like, drawing.palette], out)


def _summary(report: "Report", seconds: float) -> str:
    from stijl.engine.search.run import percentage

    works = f"{report.works:,} work{'' if report.works == 1 else 's'} in {seconds:.1f} s"
    repeats = f", with {report.repeats:,} repeat{'' if report.repeats == 1 else 's'} dropped" if report.repeats else ""
    acceptance = f", acceptance {percentage(report.acceptance)} by {report.method}" if report.works else ""
    return f"{works}{repeats}: style {report.style}, seed {report.seed}{acceptance}."
