"""From one painting's measured boxes to its grid points.

The rule: each stretch of a cell's side, and each end of a line, joins the nearest thing that faces it within reach,
be that an edge, a line or another such side. What is joined is one grid point. It lies on the edge if that is among
them, else on the middle of their line, else midway between the sides.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stijl.grammar.boxes import faces
from stijl.grammar.formats.box_parts import REACH, middle, overlap
from stijl.grammar.formats.box_rows import HIGH, LOW, RECT, Span

ASKEW = 0.25  # of the thinner width, and of half the reach: lines whose middles are this close are in line
EDGE = -1  # as a feature

Side = tuple[int, int]  # a box's number, and LOW or HIGH


class Slab(NamedTuple):
    """A line, a cell or a canvas edge, as one axis sees it."""

    number: int
    feature: int
    span: Span
    across: Span
    is_post: bool  # whether it stands on one grid point of this axis, as an edge or a line parallel to that does

    def side(self, which: int) -> Side:
        return self.number, LOW if self.is_post else which

    @property
    def thickness(self) -> float:
        return self.span[HIGH] - self.span[LOW]


class Snapped(NamedTuple):
    points: Span  # the grid points that a box runs between; for a post, the same one twice
    shown: Span  # where its two sides now show, to compare with where they were


def snap(boxes: Sequence[tuple[int, Span, Span]], canvas: Span, axis: int) -> list[Snapped]:
    """Snap, on one axis, the lines and cells that are given by their feature, x span and y span."""
    reach, side = REACH * max(canvas), canvas[axis]
    slabs = [
        Slab(i, feature, spans[axis], spans[1 - axis], feature == axis) for i, (feature, *spans) in enumerate(boxes)
    ]
    edges = [Slab(len(boxes) + i, EDGE, (at, at), (0.0, canvas[1 - axis]), True) for i, at in enumerate((0.0, side))]
    lines = [slab for slab in slabs if slab.is_post]
    groups, rests_on = _Groups(), dict[Side, Slab]()
    for slab in slabs:
        for which in () if slab.is_post else (LOW, HIGH):
            for other in _supports(slab, which, slabs + edges, reach):
                groups.join(slab.side(which), other.side(1 - which))
                if other.feature == axis:
                    rests_on.setdefault(slab.side(which), other)
    for line, other in (*_along_edges(lines, edges, slabs, reach), *_in_line(lines, reach)):
        groups.join(line.side(LOW), other.side(LOW))

    members = defaultdict[Side, list[tuple[Slab, int]]](list)
    for slab in slabs + edges:
        for which in (LOW, HIGH):
            members[groups.find(slab.side(which))].append((slab, which))
    grid_points = {group: _grid_point(sides) for group, sides in members.items()}

    def snapped(slab: Slab, which: int) -> tuple[float, float]:
        point = grid_points[groups.find(slab.side(which))]
        if slab.is_post:
            return point, faces(point, slab.thickness, side)[which]
        if (line := rests_on.get(slab.side(which))) is None:
            return point, point
        ink = faces(point, line.thickness, side)
        return point, ink[1 - which] if slab.feature == RECT else min(max(slab.span[which], ink[LOW]), ink[HIGH])

    return [Snapped(*zip(snapped(slab, LOW), snapped(slab, HIGH), strict=True)) for slab in slabs]


def _supports(slab: Slab, which: int, others: list[Slab], reach: float) -> Iterator[Slab]:
    """For each stretch of a side, the nearest thing that faces it."""
    position, outward = slab.span[which], 1 if which == HIGH else -1
    near = []
    for other in others:
        low, high = other.span
        distance = max(0.0, low - position, position - high) if other.is_post else abs(other.span[1 - which] - position)
        if distance <= reach and _abreast(slab.across, other.across, reach) and _lies_beyond(slab, other, outward):
            near.append((distance, other.feature != EDGE, not other.is_post, other))  # ties go to edges, then lines
    taken: list[Span] = []
    for *_, other in sorted(near):
        if slab.feature != RECT and other.is_post and _has_passed(slab, which, other, others, reach):
            continue
        stretch = max(slab.across[LOW], other.across[LOW]), min(slab.across[HIGH], other.across[HIGH])
        if not any(_abreast(stretch, earlier, reach) for earlier in taken):
            taken.append(stretch)
            yield other
            if slab.feature != RECT:  # a line ends on one thing
                return


def _has_passed(line: Slab, which: int, post: Slab, slabs: list[Slab], reach: float) -> bool:
    """Whether a line that has crossed a post goes on beside a cell, and so is more than a little too long."""
    beyond = (post.span[HIGH], line.span[HIGH]) if which == HIGH else (line.span[LOW], post.span[LOW])
    cells = (slab for slab in slabs if slab.feature == RECT and beyond[LOW] < middle(slab.span) < beyond[HIGH])
    return post.feature != EDGE and any(overlap(cell.across, line.across) > -reach for cell in cells)


def _lies_beyond(slab: Slab, other: Slab, outward: int) -> bool:
    """Whether the other comes after the slab in this direction, and neither lies within the other."""
    is_after = (middle(other.span) - middle(slab.span)) * outward > 0
    return is_after and (other.is_post or overlap(slab.span, other.span) < min(slab.thickness, other.thickness))


def _abreast(one: Span, other: Span, reach: float) -> bool:
    """Whether two spans share more than a corner."""
    return overlap(one, other) > min(reach, (one[HIGH] - one[LOW]) / 2, (other[HIGH] - other[LOW]) / 2)


def _along_edges(lines: list[Slab], edges: list[Slab], slabs: list[Slab], reach: float) -> Iterator[tuple[Slab, Slab]]:
    """Lines within their own width of an edge, with no cell showing between."""
    for line in lines:
        for which, edge in enumerate(edges):
            if abs(line.span[which] - edge.span[which]) > min(reach, line.thickness):
                continue
            low, high = sorted((middle(line.span), edge.span[which]))
            between = (slab for slab in slabs if slab.feature == RECT and low < middle(slab.span) < high)
            if not any(_abreast(cell.across, line.across, reach) for cell in between):
                yield line, edge


def _in_line(lines: list[Slab], reach: float) -> Iterator[tuple[Slab, Slab]]:
    for place, line in enumerate(lines):
        for other in lines[:place]:
            is_close = abs(middle(line.span) - middle(other.span)) <= ASKEW * min(
                line.thickness, other.thickness, reach / 2
            )
            if is_close and not _abreast(line.across, other.across, reach):
                yield line, other


def _grid_point(sides: list[tuple[Slab, int]]) -> float:
    posts = [slab for slab, _ in sides if slab.is_post]
    if posts := [post for post in posts if post.feature == EDGE] or posts:
        return _median([(middle(post.span), post.across) for post in posts])
    facing = [[(slab.span[which], slab.across) for slab, which in sides if which == end] for end in (LOW, HIGH)]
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
            self.leaders[side] = self.leaders.get(leader, leader)
            side = leader
        return side

    def join(self, one: Side, other: Side) -> None:
        self.leaders[self.find(one)] = self.find(other)
