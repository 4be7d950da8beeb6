"""Generating faux works, from a style and, if there is one, a sketch."""

import functools
import os
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np

import stijl
from stijl.api.files import Works
from stijl.api.rules import UNIFORM, SketchLike, StyleLike, sketch_with, style_of
from stijl.engine.designs.levels import Levels, combinations
from stijl.engine.measures.table import mentions_score
from stijl.engine.relaxation.conflicts import Relaxation
from stijl.engine.search.conditions import MarginCondition
from stijl.engine.search.run import BUDGET, NUMBERS, Run
from stijl.engine.style import DEFAULT_STYLE
from stijl.files.atomic import PathLike
from stijl.grammar.batch import Batch
from stijl.grammar.errors import BudgetError, StijlError, nearest_hint
from stijl.grammar.geometry import Floats
from stijl.grammar.language.overrides import Constants
from stijl.grammar.measures import Asked, OneOrMore, each_asked, name_of
from stijl.runs.best import likeliest

if TYPE_CHECKING:
    from stijl.api.designing import Design
    from stijl.engine.learning.model import Model

METHODS = ("auto", "reject")
MOST_RECORDED = 10  # ids of the works that a run is like


class Settings(TypedDict, total=False):
    style: StyleLike | None
    like: Works | PathLike | None
    seed: int | None
    require: OneOrMore
    filter: bool | None
    min_score: float | None
    filter_with: str | None
    method: str
    budget: int | None
    set: Constants | None


def generate(
    sketch: SketchLike | None = None,
    n: int = 1,
    *,
    start: int = 0,
    best: int | None = None,
    levels: Levels | None = None,
    match: OneOrMore = (),
    jobs: int | None = None,
    **settings: Unpack[Settings],
) -> Batch:
    """`n` legal works that keep the sketch's pins and meet its rules. `prepare` explains the settings.

    With `best`, only so many different ones are kept: the likeliest in the style, in that order.
    A search that runs out of budget raises `BudgetError`, whose `works` are those already found.

    With `levels`, such as "balance: 0..0.05, 0.3..1" or {"balance": [(0, 0.05), (0.3, 1)]}, there are `n` sets. Each
    has a work for every combination of levels, alike in the measures to `match`. `compare_levels` says how alike.
    """
    if levels or match:
        return matched(sketch, n, start, best, levels, match, jobs, settings)[0].works
    ran_out: list[BudgetError] = []
    run, batches = _started(sketch, n, start, jobs, settings, is_ranked=best is not None)

    def until_budget_runs_out() -> Iterator[Batch]:
        try:
            yield from batches
        except BudgetError as error:
            ran_out.append(error)

    if best is None:
        works = Batch.join(until_budget_runs_out(), expected=n)
    else:
        works = likeliest(until_budget_runs_out(), run, best_of(best, n, run))
    for error in ran_out:
        error.works = works
        raise error
    return works


def generate_batches(
    sketch: SketchLike | None = None,
    n: int | None = None,
    *,
    start: int = 0,
    jobs: int | None = None,
    **settings: Unpack[Settings],
) -> Iterator[Batch]:
    """The same works as `generate`, a batch at a time, in bounded memory. With no `n`, there is no end."""
    return _started(sketch, n, start, jobs, settings)[1]


def _started(
    sketch: SketchLike | None, n: int | None, start: int, jobs: int | None, settings: Settings, is_ranked: bool = False
) -> tuple[Run, Iterator[Batch]]:
    start = whole_number("start", start, 0, NUMBERS - 1)
    stop = NUMBERS if n is None else start + whole_number("n", n, 0, NUMBERS - start)
    jobs = None if jobs is None else whole_number("jobs", jobs, 1, 1024)
    run = prepare(sketch, **settings)
    if not is_ranked:
        require_style_in_use(run, settings.get("style"))
    return run, run.batches(start, stop, jobs)


def matched(
    sketch: SketchLike | None,
    n: int,
    start: int,
    best: int | None,
    levels: Levels | None,
    match: OneOrMore,
    jobs: int | None,
    settings: Settings,
) -> tuple["Design", list[str]]:
    """A design's sets, and the measures that have levels."""
    from stijl.api.designing import STRIDE, design

    if not levels:
        raise StijlError("there are no levels to match", "add some, as with --levels 'balance: 0..0.05, 0.3..1'")
    if best is not None:
        raise StijlError("--best has no effect on matched sets", "leave it out")
    chosen, rules, like = combinations(levels), each_asked(settings.get("require", ())), settings.get("like")
    shared = settings.copy()
    shared["like"] = stijl.load(like) if isinstance(like, str | os.PathLike) else like and Batch.join(like)
    first = prepare(sketch, **shared)
    varied = [level.measure for level in chosen[0].levels]
    require_style_in_use(first, settings.get("style"), [*varied, *each_asked(match)])

    def run_for(further: list[str]) -> Run:
        return prepare(sketch, **shared | {"seed": first.seed, "require": [*rules, *further]})

    start = whole_number("start", start, 0, NUMBERS - len(chosen) * STRIDE)
    jobs = None if jobs is None else whole_number("jobs", jobs, 1, 1024)
    return design(chosen, run_for, each_asked(match), whole_number("n", n, 1, NUMBERS), start, jobs), varied


def best_of(best: int, n: int, run: Run) -> int:
    if whole_number("best", best, 1, NUMBERS) > n and not run.sketch.unknowns:
        raise StijlError(
            f"there cannot be {best:,} best of {n:,}", f"draw more works to choose from, as with -n {50 * best}"
        )
    return best


def require_style_in_use(run: Run, style: StyleLike | None, further: Iterable[Asked] = ()) -> None:
    """A closed sketch is drawn uniformly, so a style can only judge it: in the filter, a rule or `further` measures."""
    texts = [*map(name_of, further), *(rule.text for rule in run.sketch.rules)]
    judges = run.record["filter"] == "on" or any(map(mentions_score, texts))
    if run.sketch.only and style and str(style).lower() != UNIFORM and not judges:
        hint = "leave the style out, add --filter to favour works that pass in it, or take 'only' out of the sketch"
        raise StijlError("a style has no effect on a closed sketch, whose completions are all equally likely", hint)


def prepare(
    sketch: SketchLike | None = None,
    *,
    style: StyleLike | None = None,
    like: Works | PathLike | None = None,
    seed: int | None = None,
    require: OneOrMore = (),
    filter: bool | None = None,
    min_score: float | None = None,
    filter_with: str | None = None,
    method: str = "auto",
    budget: int | None = None,
    set: Constants | None = None,
) -> Run:
    """The run that these settings define.

    `sketch` is a `Sketch`, its text or its file. `style` is a name, a file or a `Style`, and overrides the sketch's.
    `like` is a work or its file: the style then keeps to the kinds of work that it most likely is of.
    `require` adds rules: texts, or functions from a `Batch` to a truth for each work. The filter is on if the style
    has one, except for a closed sketch. `min_score` keeps only works that score so much, and `filter_with`, as
    "MODEL.json:CLASS", only those that a model puts in that class.
    `budget` is how many attempts in a row may fail. With no `seed`, one is chosen, and recorded in the works.
    `set` gives the sketch's constants other values.
    """
    if method not in METHODS:
        raise StijlError(f"there is no method '{method}'", nearest_hint(method, METHODS))
    added = each_asked(require)
    if min_score is not None:
        if not 0 <= min_score < 1:
            raise StijlError(f"the least score must be from 0 to below 1, not {min_score:g}")
        added.append(f"score >= {min_score:.6f}")
    sketch = sketch_with(sketch, added, set)
    style, models = style_of(sketch, style), None
    if style.parameters.get("lozenge") and not sketch.only:
        sketch = replace(sketch, lozenge=True)
    Relaxation(sketch).require_possible()
    if like is not None:
        if sketch.only:
            raise StijlError("--like has no effect on a closed sketch", "take 'only' out of the sketch")
        models = stijl.load(like) if isinstance(like, str | os.PathLike) else Batch.join(like)
        if not len(models):
            raise StijlError("there is no work to be like")
        style = style.like(models)
    if sketch.only:
        from stijl.engine.closed.conflicts import require_possible

        require_possible(sketch, style.scorer)
    seed = secrets.randbelow(10**9) if seed is None else whole_number("the seed", seed, 0, 2**63 - 1)
    if filter and not style.judge:
        raise StijlError(f"the style '{style.name}' has no filter", f"use a style such as '{DEFAULT_STYLE}'")
    filtered = bool(style.judge) and not sketch.only if filter is None else filter

    record: dict[str, Any] = {"stijl": stijl.__version__, "style": style.name, "style-digest": style.digest}
    record |= {"seed": seed, "filter": "on" if filtered else "off", "method": method}
    if sketch.only:
        record["style"] = UNIFORM
    record |= {key: value for key, value in {"sketch": sketch.text, "require": [*map(name_of, added)]}.items() if value}
    if models:
        record["like"] = " ".join(models.ids[:MOST_RECORDED])
    conditions = []
    if filter_with:
        model, column = _model_and_class(filter_with)
        record["filter-with"] = f"{model.digest}:{model.classes[column]}"
        conditions.append(MarginCondition(f"--filter-with {filter_with}", functools.partial(_lead, model, column)))
    budget = BUDGET if budget is None else whole_number("the budget", budget, 1, NUMBERS)
    return Run(sketch, style, seed, record, filtered, method == "reject", conditions, budget)


def _model_and_class(choice: str) -> tuple["Model", int]:
    from stijl.api.training import load_model

    path, suffix, name = choice.rpartition(".json:")
    model = load_model(f"{path}.json" if suffix else choice)
    return model, model.column(name if suffix else None)


def _lead(model: "Model", column: int, works: Batch) -> Floats:
    probabilities = model.probabilities(works)
    return np.asarray(probabilities[:, column] - np.delete(probabilities, column, axis=1).max(axis=1))


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise StijlError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)
