"""Proving a closed sketch impossible by exhausting its candidates, with a smallest set of lines to blame."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np

from stijl.engine.closed.arrangements import arranged_by
from stijl.engine.closed.listing import Listing, Scorer
from stijl.engine.closed.marks import blank_marks, block_for, holders_for, mark_blindly, pins_of
from stijl.engine.closed.placing import Placements, is_finite, place, ranked
from stijl.engine.closed.writing import batch_of, write
from stijl.engine.finishing import asks_for_finishing
from stijl.engine.relaxation.bounds import GaveUp
from stijl.engine.relaxation.conflicts import impossible, smallest, statements_of
from stijl.engine.tape import fresh_tapes
from stijl.grammar.errors import ImpossibleError, Place
from stijl.grammar.geometry import Row, Work, work_at
from stijl.grammar.kernel import runner
from stijl.grammar.legality import NOTHING, Fault, find_faults
from stijl.grammar.sketch import Sketch
from stijl.grammar.violations import WORDING

QUICK_EFFORT = 40_000
WITNESSES = 512  # attempts, whose faults show which pins are to blame
ALL_TRIED = "the pins, whose legal completions were all tried"


def require_possible(sketch: Sketch, score: Scorer | None = None) -> None:
    """Raise `ImpossibleError` if a quick search exhausts a finite sketch. Any other sketch passes."""
    if asks_for_finishing(sketch):  # a listing knows only plain works
        return
    with contextlib.suppress(GaveUp):
        if is_finite(sketch) and next((listing := Listing(sketch, QUICK_EFFORT, score)).completions(), None) is None:
            raise conflict_in(listing)


def conflict_in(listing: Listing) -> ImpossibleError:
    """For a listing that has come to its end with no completion."""
    sketch, rules = listing.sketch, listing.rules
    on_grid = [sketch.places["grid"]] if sketch.grid and any(point.is_open for point in sketch.points) else []
    closing = [sketch.places["only"], *on_grid]
    if listing.failures:
        broken = [
            {rule.place for rule, is_broken in zip(rules, row, strict=True) if is_broken} for row in listing.failures
        ]
        lines = smallest(
            [rule.place for rule in rules], lambda kept: all(places.intersection(kept) for places in broken)
        )
        return impossible([*closing, *lines], [ALL_TRIED])
    if listing.arrangements.places and not _is_exhausted(arranged_by(sketch, ())):
        lines = smallest(listing.arrangements.places, lambda kept: _is_exhausted(arranged_by(sketch, kept)))
        return impossible([*closing, *lines], [ALL_TRIED])
    attempts = list(_faults_of_attempts(sketch))

    def faults_within(kept: Sequence[Place]) -> list[list[Fault]]:
        lines = {place.line for place in kept}
        return [[fault for fault, parts in faults if parts <= lines] for faults in attempts]

    pinned = [place for place in statements_of(sketch) if place not in {rule.place for rule in rules}]
    if not attempts or not all(faults_within(pinned)):
        return impossible(pinned, ["the grammar"])
    lines = smallest(pinned, lambda kept: all(faults_within(kept)))
    codes = sorted({WORDING[fault][0] for faults in faults_within(lines) for fault in faults})
    return impossible(list(dict.fromkeys([*lines, *on_grid])), [f"the grammar's {code} rule" for code in codes])


def _is_exhausted(sketch: Sketch) -> bool:
    with contextlib.suppress(GaveUp):
        return next(Listing(sketch, QUICK_EFFORT).completions(), None) is None
    return False


def _faults_of_attempts(sketch: Sketch) -> Iterator[list[tuple[Fault, set[int]]]]:
    """For each of some blind attempts, its faults, with the source lines that each follows from."""
    pins = pins_of(sketch)
    tapes = fresh_tapes(0, np.arange(count := min(WITNESSES, block_for(pins))))
    placements, marks, log_ways = ranked(sketch, place(sketch, tapes)), blank_marks(pins, count), np.zeros(count)
    runner(mark_blindly, count)(pins, placements, tapes, 1 << 20, holders_for(pins), marks, log_ways)
    works = batch_of(sketch, placements, write(pins, placements, marks, tapes, 1 << 30).geometry)
    faults = find_faults(works)
    for row in np.flatnonzero(np.isfinite(log_ways) & placements.on_canvas).tolist():
        work, own = work_at(works.geometry, row), faults[faults["work"] == row]
        yield [(Fault(fault["fault"]), set(_lines_behind(sketch, placements, row, work, fault))) for fault in own]


def _lines_behind(sketch: Sketch, placements: Placements, row: int, work: Work, fault: Row) -> Iterator[int]:
    ranks = placements.ranks[row]
    if fault["fault"] in (Fault.LOOSE_END, Fault.ELBOW, Fault.NO_VERTICAL):
        yield sketch.places["only"].line  # without it, an added line could mend this
    parts = [number for number in (fault["piece"], fault["paint"], fault["other"]) if number != NOTHING]
    if fault["piece"] != NOTHING:
        grid_lines = {(work.pieces[number]["axis"], work.pieces[number]["at"]) for number in parts}
        if fault["fault"] == Fault.ELBOW:
            grid_lines = {(axis, work.points[axis].searchsorted(fault[name])) for axis, name in enumerate("xy")}
        yield from (
            ln.place.line for ln in sketch.lines if (sketch.points[ln.point].axis, ranks[ln.point]) in grid_lines
        )
    else:
        named = [pin for pin in sketch.colors if pin.colors and not pin.each_cell]
        free = [pin for pin in sketch.colors if pin.each_cell]
        yield from (pin.place.line for number in parts for pin in named[number : number + 1] or free)
