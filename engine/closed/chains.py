"""Grid points that rules hold in an order, `a < b < c`, drawn so that they keep it and leave room for their lines.

Throwing away the placements that do not would give the same distribution, but a long chain would hardly ever pass.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stijl.engine import pins
from stijl.engine.closed.placing import slot_of
from stijl.engine.relaxation.pinned import fractions, reaches
from stijl.engine.tape import Tapes, written_out
from stijl.grammar.geometry import Floats
from stijl.grammar.language.widths import default_width
from stijl.grammar.rules import Expression, Operation, PointName
from stijl.grammar.sketch import LinePin, Sketch


class Link(NamedTuple):
    """A point of a chain, on the lattice of positions that an open length can have."""

    slot: int
    low: float
    high: float
    positions: Floats
    room: float  # it lies more than this past the link before
    ways_from: Floats  # [position]: the ways to place the rest, with this link there or farther; and a last 0


class Chains:
    def __init__(self, sketch: Sketch) -> None:
        self._sketch, self._reach = sketch, reaches(sketch)
        self._canvas = [side.low.units for side in sketch.canvas if side and side.is_fixed]
        chains = list(self._chains()) if len(self._canvas) == 2 else []
        self._in_order = {pair for chain in chains for pair in itertools.combinations(chain, 2)}
        self._links = [links for links in map(self._linked, chains) if links]

    def kept_by(self, tapes: Tapes) -> Tapes:
        """Tapes whose slots put the chains in order."""
        if not self._links:
            return tapes
        slots = pins.slots_for(self._sketch)
        written = written_out(Tapes(tapes.keys, tapes.written[:, :slots]), slots).written
        for links in self._links:
            position = np.full(len(written), -np.inf)
            for slot, low, high, positions, room, ways_from in links:
                ways = ways_from[positions.searchsorted(position + room, "right")] * (1 - written[:, slot])
                position = positions[(-ways_from).searchsorted(-ways, "right").clip(1, len(positions)) - 1]
                written[:, slot] = (position - low) / (high - low)
        return Tapes(tapes.keys, written)

    def _chains(self) -> Iterator[list[int]]:
        free = {
            point.name: number
            for number, point in enumerate(self._sketch.points)
            if point.is_open and not (point.terms or self._sketch.grid or (point.at and point.at.step))
        }
        following: dict[int, int] = {}
        for rule in self._sketch.rules:
            for names in _orders_in(rule.condition) if rule.factor is None else ():
                first, second = (free.get(name, -1) for name in names)
                is_link = min(first, second) >= 0 and self._axis(first) == self._axis(second)
                if is_link and first not in following and second not in following.values():
                    following[first] = second
        for first in sorted(following.keys() - following.values()):
            chain = [first]
            while chain[-1] in following:
                chain.append(following[chain[-1]])
            yield chain

    def _linked(self, chain: list[int]) -> list[Link]:
        """Empty if the chain cannot be kept."""
        side, links = self._canvas[self._axis(chain[0])], list[Link]()
        scale = 10.0 ** (3 - math.floor(math.log10(side)))
        for before, point in reversed(list(zip([None, *chain], chain, strict=False))):
            low, high = (end * side for end in self._reach[point])
            positions = (
                np.arange(math.ceil(max(low, 0) * scale - 1e-6), math.floor(min(high, side) * scale + 1e-6) + 1) / scale
            )
            ways = np.ones(len(positions))
            if links:
                ways = links[0].ways_from[links[0].positions.searchsorted(positions + links[0].room, "right")]
            if not ways.any() or low == high:
                return []
            room = (0.0 if before is None else self._room(before, point)) + 1e-3 / scale
            ways_from = np.append(ways[::-1].cumsum()[::-1] / ways.sum(), 0.0)
            links.insert(0, Link(slot_of(self._sketch, point), low, high, positions, room, ways_from))
        return links

    def _room(self, first: int, second: int) -> float:
        lines = (
            [line for line in self._sketch.lines if line.point == at and not line.is_open] for at in (first, second)
        )
        beside = (pair for pair in itertools.product(*lines) if self._surely_run_together(*pair))
        return max((sum(map(self._least_width, pair)) / 2 for pair in beside), default=0.0)

    def _surely_run_together(self, one: LinePin, other: LinePin) -> bool:
        pairs = itertools.product(
            (one.start.point or 0, other.start.point or 0), (one.end.point or 0, other.end.point or 0)
        )
        return all(pair in self._in_order or self._reach[pair[0]].high < self._reach[pair[1]].low for pair in pairs)

    def _least_width(self, line: LinePin) -> float:
        axis = self._axis(line.point)
        if line.width:
            return fractions(self._sketch, axis, line.width).low * self._canvas[axis]
        return float(default_width(*self._canvas))

    def _axis(self, point: int) -> int:
        return self._sketch.points[point].axis


def _orders_in(condition: Expression) -> Iterator[tuple[str, str]]:
    match condition:
        case Operation("and", operands):
            yield from itertools.chain.from_iterable(map(_orders_in, operands))
        case Operation("<", (PointName(first), PointName(second))):
            yield first, second
        case Operation(">", (PointName(second), PointName(first))):
            yield first, second
