"""Listing and counting the completions of a closed sketch."""

from collections.abc import Iterator
from dataclasses import replace

import stijl
from stijl.api.rules import SketchLike, sketch_with, style_of
from stijl.engine.closed.conflicts import conflict_in
from stijl.engine.closed.listing import Listing
from stijl.engine.closed.placing import require_finite
from stijl.engine.relaxation.bounds import GaveUp
from stijl.engine.relaxation.conflicts import Relaxation
from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError
from stijl.grammar.language.overrides import Constants
from stijl.grammar.measures import OneOrMore, each_asked, name_of
from stijl.grammar.sketch import Sketch

MAX_CANDIDATES = 5_000_000
COUNTING_EFFORT, LISTING_EFFORT = 2 * MAX_CANDIDATES, 40 * MAX_CANDIDATES  # steps of the solver
FEWER = "fix more of the sketch, or take larger steps; 'stijl generate' draws completions uniformly, however many"


def solve(sketch: SketchLike, require: OneOrMore = (), set: Constants | None = None) -> Batch:
    """Every legal completion of a closed sketch that meets its `require` rules: each once, in a fixed order.

    `sketch` is a `Sketch`, its text or its file, `require` adds rules, and `set` changes its constants. With no
    completion, the sketch is proven impossible, and `ImpossibleError` names the lines to blame.
    """
    return Batch.join(solve_batches(sketch, require, set))


def solve_batches(sketch: SketchLike, require: OneOrMore = (), set: Constants | None = None) -> Iterator[Batch]:
    """The same works as `solve`, a batch at a time."""
    finite = _finite(sketch, require, set)
    _require_few(*_count_candidates(finite))
    record = {"stijl": stijl.__version__, "sketch": finite.text}
    if require:
        record["require"] = " and ".join(f"({name_of(rule)})" for rule in each_asked(require))
    given = finite.info
    info = replace(given, id=given.id or "completion", meta={**given.meta, **record}, names={}, source=None)
    return _completions(replace(finite, info=info))


def count_completions(sketch: SketchLike, require: OneOrMore = (), set: Constants | None = None) -> int:
    """Exactly how many works `solve` would give. Where the pins alone decide that, none is listed, however many."""
    finite = _finite(sketch, require, set)
    count, are_completions = _count_candidates(finite)
    if count and are_completions:
        return count
    _require_few(count, are_completions)
    return sum(map(len, _completions(finite)))


def _finite(sketch: SketchLike, require: OneOrMore, set: Constants | None) -> Sketch:
    whole = sketch_with(sketch, require, set)
    whole.require_plain("the solver", "'stijl generate' draws completions of such a sketch")
    Relaxation(whole).require_possible()
    require_finite(whole)
    return whole


def _count_candidates(sketch: Sketch) -> tuple[int, bool]:
    try:
        return Listing(sketch, COUNTING_EFFORT).count_candidates()
    except GaveUp:
        message = (
            f"the ranges have too many values, or orders, to go through; the limit is {MAX_CANDIDATES:,} candidates"
        )
        raise LimitError(message, FEWER) from None


def _require_few(count: int, are_completions: bool) -> None:
    if count > MAX_CANDIDATES:
        what = "completions" if are_completions else "candidates, which would have to be checked one by one"
        raise LimitError(f"the sketch has {count:,} {what}; the limit for listing is {MAX_CANDIDATES:,}", FEWER)


def _completions(sketch: Sketch) -> Iterator[Batch]:
    listing, found = Listing(sketch, LISTING_EFFORT, lambda works: style_of(sketch).scorer(works)), 0
    try:
        for batch in listing.completions():
            found += len(batch)
            yield batch
    except GaveUp:
        message = f"the solver found {found:,} completions, and then reached its limit of {LISTING_EFFORT:,} steps"
        raise LimitError(message, FEWER) from None
    if not found:
        raise conflict_in(listing)
