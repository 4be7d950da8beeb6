"""From one painting's measured boxes to its grid points.

The rule: sides that face each other across a small hole or overlap, with no other box between them, are one grid
point. It lies on the canvas edge if that is among them, else on the middle of their line, else at their mean.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stijl.grammar.words import X, Y

REACH = 0.02  # of the longer side: the widest hole or overlap that is noise
ASKEW = 0.25  # of the thinner line's width: two lines whose middles are this close are in line
LOW, HIGH = 0, 1
RECT, END_GAP = 2, 3  # the kinds of box, after VERTICAL and HORIZONTAL

Span = tuple[float, float]
Spans = tuple[Span, Span]  # by axis
Side = tuple[int, int]  # a box's number, and LOW or HIGH


class Box(NamedTuple):
    kind: int
    spans: Spans


class _Slab(NamedTuple):
    """A box as one axis sees it."""

    low: float
    high: float
    middle: float
    across: Span
    is_line: bool  # whether it stands on one grid point of this axis, as a parallel line or an edge does
    number: int

    def side(self, which: int) -> Side:
        return self.number, LOW if self.is_line else which

    @property
    def thickness(self) -> float:
        return self.high - self.low if self.is_line else 0.0


def snap(boxes: Sequence[Box], canvas: Span) -> list[Spans]:
    """The grid points that each line or cell runs between. Across a line, the two are the same."""
    return list(zip(_snap_axis(boxes, canvas, X), _snap_axis(boxes, canvas, Y), strict=True))


def overlap(one: Span, other: Span) -> float:
    return min(one[HIGH], other[HIGH]) - max(one[LOW], other[LOW])


def _snap_axis(boxes: Sequence[Box], canvas: Span, axis: int) -> list[Span]:
    reach, side = REACH * max(canvas), canvas[axis]
    slabs = [
        _Slab(*spans[axis], sum(spans[axis]) / 2, spans[1 - axis], kind == axis, number)
        for number, (kind, spans) in enumerate(boxes)
    ]
    edges = [_Slab(at, at, at, (0.0, canvas[1 - axis]), True, len(boxes) + i) for i, at in enumerate((0.0, side))]
    groups = _Groups()
    for one, other in (*_facing(slabs, edges, reach), *_in_line([slab for slab in slabs if slab.is_line], reach)):
        groups.join(one, other)

    members: defaultdict[Side, list[tuple[_Slab, int]]] = defaultdict(list)
    for slab in slabs + edges:
        for which in (LOW, HIGH):
            members[groups.find(slab.side(which))].append((slab, which))
    points = {group: _grid_point(sides, edges) for group, sides in members.items()}
    return [(points[groups.find(slab.side(LOW))], points[groups.find(slab.side(HIGH))]) for slab in slabs]


def _facing(slabs: list[_Slab], edges: list[_Slab], reach: float) -> Iterator[tuple[Side, Side]]:
    ordered = sorted(slabs + edges, key=lambda slab: slab.middle)
    for place, before in enumerate(ordered):
        passed: list[_Slab] = []
        for after in ordered[place + 1 :]:
            if after.low - before.high > reach or not _abreast(before.across, after.across, reach):
                continue
            shared = max(before.across[LOW], after.across[LOW]), min(before.across[HIGH], after.across[HIGH])
            if before.high - after.low > reach + before.thickness + after.thickness:
                continue
            if not any(_abreast(between.across, shared, reach) for between in passed) and _may_meet(before, after):
                yield before.side(HIGH), after.side(LOW)
            passed.append(after)


def _abreast(one: Span, other: Span, reach: float) -> bool:
    """Whether two spans share more than a corner."""
    return overlap(one, other) > min(reach, (one[HIGH] - one[LOW]) / 2, (other[HIGH] - other[LOW]) / 2)


def _may_meet(before: _Slab, after: _Slab) -> bool:
    if before.is_line and after.is_line:  # only a line that lies along the edge
        thinner, thicker = sorted((before.thickness, after.thickness))
        return thinner == 0 and after.low - before.high <= thicker / 2
    # A line that merely crosses a short box is at neither of its ends.
    return (before.is_line or before.middle < after.low) and (after.is_line or before.high < after.middle)


def _in_line(lines: list[_Slab], reach: float) -> Iterator[tuple[Side, Side]]:
    for place, line in enumerate(lines):
        for other in lines[:place]:
            askew = abs(line.middle - other.middle) / min(line.thickness, other.thickness)
            if askew <= ASKEW and not _abreast(line.across, other.across, reach):
                yield line.side(LOW), other.side(LOW)


def _grid_point(sides: list[tuple[_Slab, int]], edges: list[_Slab]) -> float:
    lines = [slab for slab, _ in sides if slab.is_line]
    for edge in edges:
        if edge in lines:
            return edge.middle
    if lines:
        return _median([(line.middle, line.across) for line in lines])
    facing = [[(slab[which], slab.across) for slab, which in sides if which == end] for end in (LOW, HIGH)]
    medians = [_median(positions) for positions in facing if positions]
    return sum(medians) / len(medians)


def _median(positions: list[tuple[float, Span]]) -> float:
    """The position that leaves the least to move, with each one weighed by the length of its span."""
    remaining = sum(high - low for _, (low, high) in positions) / 2
    for position, (low, high) in sorted(positions):
        if (remaining := remaining - (high - low)) <= 0:
            return position
    return positions[0][0]


class _Groups:
    """Disjoint sets of sides."""

    def __init__(self) -> None:
        self.leaders: dict[Side, Side] = {}

    def find(self, side: Side) -> Side:
        while (leader := self.leaders.get(side, side)) != side:
            self.leaders[side] = side = self.leaders.get(leader, leader)
        return side

    def join(self, one: Side, other: Side) -> None:
        self.leaders[self.find(one)] = self.find(other)
