"""Choosing among a photograph's likely outlines, by how well the whole reading within each explains the pixels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stijl.engine.extraction.corners import Search
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.raster import Box
from stijl.engine.extraction.reading import Reading, mask_of, read_photograph
from stijl.grammar.geometry import Floats

MOST_READINGS = 4
HOPELESS = 15  # a reading that costs more is of no composition
SIDES = ("left", "top", "right", "bottom")
NARROW = 0.5  # a margin of cost
RIM = 0.1  # of the canvas: what the doubt about a side takes in
MATTERS = 0.025  # of the canvas: a side that may be out by less is not doubted


class Candidate(NamedTuple):
    cost: float
    box: Box
    reading: Reading


def read_likeliest(search: Search, turn: int, missing: Sequence[Floats], with_colors: bool) -> tuple[Floats, Reading]:
    """The corners and the reading of the upright work. An outline that cannot win is not read."""
    candidates: list[Candidate] = []
    for box, cost in search.outlines[:MOST_READINGS]:
        if candidates and not cost < min(each.cost for each in candidates) < HOPELESS:
            break
        pixels, outside = (np.rot90(box.of(layer), -turn // 90).copy() for layer in search.view[:2])
        reading = read_photograph(pixels, outside | mask_of(missing, outside.shape), with_colors)
        candidates.append(Candidate(cost + reading.cost, box, reading))
    best = min(candidates, key=lambda each: each.cost)
    costs = {box: cost + best.reading.cost for box, cost in search.outlines} | {
        each.box: each.cost for each in candidates
    }
    doubts = [*best.reading.doubts, *_doubts_of_sides(best, costs, turn)]
    if not search.is_found:
        whole = 0, 0, *best.reading.size
        doubts.append(
            Doubt("no canvas was found, so the whole picture was read", 0.3, whole, None, None, "canvas", True)
        )
    return np.roll(search.view.corners_of(best.box), turn // 90, axis=0), best.reading._replace(doubts=doubts)


def _doubts_of_sides(best: Candidate, costs: dict[Box, float], turn: int) -> Iterator[Doubt]:
    """Where another outline is nearly as good. A violation near such a side may lie off the canvas."""
    width, height = best.reading.size
    for side, name in enumerate(SIDES):
        seen, length = (side - turn // 90) % 4, (width, height)[side % 2]
        rivals = [cost for box, cost in costs.items() if abs(box[seen] - best.box[seen]) > MATTERS * length]
        if rivals and (margin := min(rivals) - best.cost) < NARROW:
            sides = [0.0, 0.0, float(width), float(height)]
            sides[(side + 2) % 4] = length * (RIM if side < 2 else 1 - RIM)
            left, top, right, bottom = sides
            confidence = float(np.interp(margin, (0, NARROW), (0.55, 0.8)))
            message = f"the canvas's {name} edge may lie elsewhere"
            yield Doubt(
                message, confidence, (left, top, right, bottom), part="canvas", decisive=best.reading.faults > 0
            )
