"""A closed sketch as a `Sampler`, uniform over its legal completions.

A placement is drawn, and then its lines and colours. Its weight is the number of ways in which those could have been
chosen, so that each completion is as likely as any other. The checker then has the last word.
"""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from stijl.engine import pins
from stijl.engine.closed.arrangements import Arrangements
from stijl.engine.closed.chains import Chains
from stijl.engine.closed.listing import Listing
from stijl.engine.closed.marks import blank_marks, block_for, holders_for, mark_blindly, pins_of
from stijl.engine.closed.placing import Placements, is_finite, place, ranked, with_canvas
from stijl.engine.closed.repeats import count_trades, may_repeat, twins_of
from stijl.engine.closed.symmetry import folds_of
from stijl.engine.closed.walker import Walker
from stijl.engine.closed.writing import COLOR_COUNT, batch_of, color_slots, write
from stijl.engine.finishing import finished
from stijl.engine.relaxation.bounds import GaveUp
from stijl.engine.sampler import Drawn, Narrowing
from stijl.engine.tape import Tapes, fresh_tapes, written_out
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.kernel import runner
from stijl.grammar.legality import is_legal
from stijl.grammar.rules import names_in
from stijl.grammar.sketch import Sketch

PILOT_SEED, PILOT = 1917, 4096  # attempts, whose greatest weight is taken as 1
LISTING_EFFORT = 150_000


class ClosedSampler:
    """Narrowing goes unused."""

    def __init__(self, sketch: Sketch) -> None:
        left_open = [line.place for line in sketch.lines if line.is_open] + [
            p.place for p in sketch.colors if p.each_cell
        ]
        if sketch.lozenge and left_open:  # completions that differ only where they are hidden would be counted apart
            hint = "fix it, or remove 'only' and let a style decide"
            raise StijlError(
                "a closed lozenge cannot leave open the ends of a line, or 'any' colours", hint, left_open[0]
            )
        listed = _few_completions(sketch)
        self._draws = _Picks(listed) if listed else _Attempts(with_canvas(sketch))

    @property
    def stages(self) -> Mapping[str, range]:
        return self._draws.stages

    def sample(self, tapes: Tapes, narrowing: Narrowing | None = None) -> Drawn:
        works, weights = self._draws.weighted(tapes)
        return Drawn(works.geometry, weights, works.named)


def _few_completions(sketch: Sketch) -> Batch | None:
    """Where placements can repeat a work, only a list is sure to hold each once. Rules on names pick the repeat."""
    # More modules fit a larger canvas, and a mirror that cannot be folded leaves few attempts.
    is_uneven = sketch.grid and not all(side and side.is_fixed for side in sketch.canvas)
    if is_finite(sketch) and (may_repeat(sketch) or is_uneven or folds_of(sketch) != sketch.mirrors):
        sketch.require_plain(
            "a closed sketch whose completions must be listed", "give its ranges no steps, or remove 'only'"
        )
        rules = tuple(rule for rule in sketch.rules if any(names_in(rule.condition)))
        with contextlib.suppress(GaveUp, StijlError):  # such as a rule that needs the style's score
            return Batch.join(Listing(replace(sketch, rules=rules), LISTING_EFFORT).completions())
    return None


class _Picks:
    def __init__(self, works: Batch) -> None:
        self.works, self.stages = works, {"completion": range(1)}

    def weighted(self, tapes: Tapes) -> tuple[Batch, Floats]:
        chances = written_out(tapes, 1).written[:, 0]
        return self.works[(chances * len(self.works)).astype(np.int64)], np.ones(len(chances))


class _Attempts:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self.pins, self.chains, self.twins = sketch, pins_of(sketch), Chains(sketch), twins_of(sketch)
        self.arrangements = Arrangements(sketch)
        open_lines, side = sum(line.is_open for line in sketch.lines), self.pins.side
        self.line_slot = pins.slots_for(sketch)
        self.color_slot = self.line_slot + (max(open_lines, side) * side if open_lines else 0)
        self.stages = {
            "lengths": range(self.line_slot),
            "lines": range(self.line_slot, self.color_slot),
            "colors": range(self.color_slot, self.color_slot + max(color_slots(self.pins), 1)),
        }
        pilot = fresh_tapes(PILOT_SEED, np.arange(min(PILOT, 4 * block_for(self.pins))))
        self.fixed = None if self.line_slot else ranked(sketch, place(sketch, fresh_tapes(0, np.arange(1))))
        self.walker = Walker.fit_for(sketch, self.pins, self.placements(pilot)) if open_lines else None
        self.log_top = 0.0
        if open_lines or self.twins or self.pins.colors["each_cell"].any():
            log_weights = self.attempts(pilot)[1]
            self.log_top = float(log_weights.max(initial=-math.inf))

    def weighted(self, tapes: Tapes) -> tuple[Batch, Floats]:
        works, log_weights = self.attempts(tapes)
        weights, kept = np.zeros(len(works)), log_weights > -math.inf
        weights[kept] = np.exp(np.minimum(log_weights[kept] - self.log_top, 0.0).round(9))
        return works, weights

    def placements(self, tapes: Tapes) -> Placements:
        return self.fixed or ranked(self.sketch, place(self.sketch, self.chains.kept_by(tapes)))

    def attempts(self, tapes: Tapes) -> tuple[Batch, Floats]:
        """The works, and the logs of their weights, up to a constant."""
        count, block = len(tapes.keys), block_for(self.pins)
        if count > block:
            cuts = (slice(start, start + block) for start in range(0, count, block))
            parts = [self.attempts(Tapes(tapes.keys[cut], tapes.written[cut])) for cut in cuts]
            return Batch.join(works for works, _ in parts), np.concatenate([logs for _, logs in parts])
        placements, marks, log_weights = self.placements(tapes), blank_marks(self.pins, count), np.zeros(count)
        if self.walker:
            log_weights = self.walker.mark(placements, tapes, self.line_slot, marks)
        else:
            holders = holders_for(self.pins)
            runner(mark_blindly, count)(self.pins, placements, tapes, self.line_slot, holders, marks, log_weights)
        geometry, free_cells, whole = write(self.pins, placements, marks, tapes, self.color_slot)
        positions = np.broadcast_to(placements.positions, (count, len(self.sketch.points)))
        works = batch_of(self.sketch, placements, finished(geometry, self.sketch, positions))
        if not self.walker:
            log_weights += free_cells * math.log(COLOR_COUNT)
        for twins in self.twins:
            log_weights -= np.log(count_trades(self.sketch, twins, placements))
        if self.sketch.insets or not (self.walker and self.walker.is_sure):
            whole &= is_legal(works) & self.arrangements.kept_by(works, placements)
        log_weights[~whole] = -math.inf
        return works, log_weights
