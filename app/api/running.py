"""Generating straight into files, at any scale."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from stijl.api.files import write_works
from stijl.api.generating import Settings, best_of, matched, prepare, require_style_in_use, whole_number
from stijl.api.rules import SketchLike
from stijl.engine.designs.levels import Levels
from stijl.engine.search.run import NUMBERS, Run
from stijl.files import writers
from stijl.files.atomic import STANDARD, PathLike, writing_to
from stijl.files.extras import Wanted, extras_of
from stijl.files.keys import SeenKeys
from stijl.files.listing import Listing
from stijl.files.outputs import FIELD, dotted, names_folder, output_for
from stijl.files.progress import progress
from stijl.files.suffixes import WRITERS, suffix_of, writer_for
from stijl.files.workers import Cores, Workers
from stijl.grammar.errors import BudgetError, StijlError
from stijl.grammar.inputs import protecting
from stijl.grammar.measures import OneOrMore, each_asked
from stijl.runs.manifest import read_manifest
from stijl.runs.streams import Outcome, Sieve, write_best, write_stream

if TYPE_CHECKING:
    from stijl.api.designing import Design
    from stijl.render.drawing import Drawing

SHARD_FORMAT = ".parquet"


class Report(NamedTuple):
    """What a run wrote. If its budget ran out, `shortfall` says why, and the output is valid but shorter."""

    works: int
    repeats: int  # dropped
    attempts: int
    seed: int
    style: str
    method: str
    shortfall: BudgetError | None
    passed_over: int = 0  # as not among the best, or not matched
    levels: dict[str, Any] | None = None  # of matched sets, as `compare_levels` gives them

    @property
    def acceptance(self) -> float:
        return (self.works + self.repeats + self.passed_over) / max(self.attempts, 1)


def generate_to(
    out: PathLike | None,
    sketch: SketchLike | None = None,
    n: int = 1,
    *,
    start: int = 0,
    best: int | None = None,
    levels: Levels | None = None,
    match: OneOrMore = (),
    unique: bool = False,
    format: str | None = None,
    shard_size: int | None = None,
    drawing: Drawing | None = None,
    measures: Wanted = False,
    scores: bool = False,
    table: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Unpack[Settings],
) -> Report:
    """Write the works that `generate` would return, in bounded memory. `out` and its options are as for `save`.

    A folder (a name that ends in a slash or has no suffix) gets shards of `shard_size` works, Parquet unless `format`
    says otherwise, and the same call carries on an unfinished one. `unique` drops each work that equals an earlier
    one. `scheduler` is the address of a Dask scheduler, whose workers then do the work.
    """
    start = whole_number("start", start, 0, NUMBERS - 1)
    numbers = range(start, start + whole_number("n", n, 0, NUMBERS - start))
    folder = _folder_in(out)
    if folder is None and shard_size is not None:
        raise StijlError("shards go to a folder", "end the output's name with a slash, as in -o works/")
    if best is not None and (folder or scheduler):
        raise StijlError("the best works are ranked in one place, for one output", "name a file, and use no scheduler")
    if (levels or match) and (folder or scheduler):
        hint = "name a file, or a file each as in 'stimuli/{id}.png', and use no scheduler"
        raise StijlError("sets are matched in one place, for one output", hint)
    if levels or match:
        with protecting():
            output_for(out, writers.Settings(drawing, extras_of(measures, scores)), format, table=table)  # fails early
            design, varied = matched(sketch, n, start, best, levels, match, jobs, settings)
            extras = extras_of(measures, scores, design.runs[0].style if design.runs[0].style.judge else None)
            listed = [*varied, *each_asked(match)]
            output = output_for(out, writers.Settings(drawing, extras), format, table=table, listed=listed)
            write_works(design.works, output, jobs)
        return _report_on(design, varied, match)
    if folder and settings.get("seed") is None and (manifest := read_manifest(folder)):
        settings["seed"] = manifest["command"].get("seed")
    with protecting(), contextlib.ExitStack() as stack:
        run = prepare(sketch, **settings)
        extras = extras_of(measures, scores, run.style if run.style.judge else None)
        if best is None:
            require_style_in_use(run, settings.get("style"), extras.expressions)
        saving, workers = writers.Settings(drawing, extras, run.record), stack.enter_context(_workers(jobs, scheduler))
        if folder:
            outcome = _write_folder(run, numbers, folder, saving, format, shard_size, unique, workers, table)
        else:
            output = output_for(out, saving, format, numbered=True, table=table)
            with progress("Generating", len(numbers)) as advance:
                if best is None:
                    outcome = write_stream(run, numbers, output, workers, advance, _first_of_each() if unique else None)
                else:
                    outcome = write_best(run, numbers, best_of(best, n, run), output, jobs, advance)
    if shortfall := outcome.shortfall:  # it counts the works of one job only
        shortfall = BudgetError(outcome.made, len(numbers), shortfall.cause, shortfall.hint)
    return Report(
        outcome.written,
        outcome.repeats,
        outcome.attempts,
        run.seed,
        run.record["style"],
        run.method,
        shortfall,
        outcome.passed_over,
    )


def _report_on(design: Design, varied: list[str], match: OneOrMore) -> Report:
    from stijl.api.confounds import compare_levels

    works, runs, drawn = design
    method, levels = (
        " and ".join(dict.fromkeys(run.method for run in runs)),
        compare_levels(works, match, varied, runs[0].style),
    )
    seed, style = runs[0].seed, runs[0].record["style"]
    return Report(len(works), 0, drawn.attempts, seed, style, method, None, drawn.works - len(works), levels)


def _folder_in(out: PathLike | None) -> Path | None:
    if out is None or os.fspath(out) in (STANDARD, "") or FIELD.search(os.fspath(out)):
        return None
    with writing_to(out):
        return Path(out) if names_folder(out) or not (Path(out).suffix or Path(out).exists()) else None


def _workers(jobs: int | None, scheduler: str | None) -> contextlib.AbstractContextManager[Workers]:
    if scheduler is None:
        return contextlib.nullcontext(Cores(None if jobs is None else whole_number("jobs", jobs, 1, 1024)))
    if jobs is not None:
        raise StijlError("--jobs has no effect on a cluster", "leave it out, and give the cluster so many workers")
    from stijl.runs.cluster import connected

    return connected(scheduler)


def _first_of_each() -> Sieve:
    from stijl.runs.repeats import keys_of

    seen = SeenKeys()
    return lambda batch: batch if (new := seen.admit(keys_of(batch))).all() else batch[new]


def _write_folder(
    run: Run,
    numbers: range,
    folder: Path,
    saving: writers.Settings,
    format: str | None,
    size: int | None,
    unique: bool,
    workers: Workers,
    table: PathLike | None,
) -> Outcome:
    from stijl.runs.shards import Sharding, write_shards

    suffix = dotted(format) if format else suffix_of(folder) if suffix_of(folder) in WRITERS else SHARD_FORMAT
    listing = None if table is None else Listing(table, saving.extras)
    writer = writer_for(suffix, str(folder), saving, is_listed=bool(listing))
    if writer.shard_size is None:
        hint = f"use --format tar for shards of pictures, or write a file each: '{folder / '{id}'}{suffix}'"
        raise StijlError(f"shards cannot be '{suffix}' files", hint)
    size = writer.shard_size if size is None else whole_number("the shard size", size, 1, 10**8)
    return write_shards(Sharding(run, numbers, size, writer, unique), folder, workers, listing)
