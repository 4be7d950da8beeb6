"""A layout: the finite problem that a closed sketch leaves, once its grid points are in an order."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stijl.engine.closed.symmetry import folded, unfold
from stijl.engine.closed.tracks import DONE, Span, Track, track_of
from stijl.grammar.geometry import Ints, Table
from stijl.grammar.junctions import DOWN, LEFT, LEGAL_JUNCTIONS, RIGHT, UP
from stijl.grammar.sketch import BOTTOM_EDGE, RIGHT_EDGE, LinePin, Sketch
from stijl.grammar.words import COLORS, WHITE, X, Y

LONG = 10  # segments, of which a line hardly ever lacks all

Cover = tuple[int, ...]  # the colour pins that decide a unit square


class Junction(NamedTuple):
    """What the colours make of a crossing of grid points. Each of the first three is a sum of arms."""

    seams: int = 0
    possible_seams: int = 0  # which depend on the colours that are chosen
    walls: int | None = None  # if `any` colours the square below and to the right: its sides that bound that pin
    inner: bool = True

    def outcomes(self, lines: int) -> set[bool]:
        """Whether these arms of line are legal here, for each way that the seams can fall."""
        extras = (extra for extra in range(16) if extra & self.possible_seams == extra)
        return {not self.inner or bool(LEGAL_JUNCTIONS[lines | self.seams | extra]) for extra in extras}


FAR_SIDE = Junction(inner=False)


@functools.cache
def ways_at(junction: Junction) -> list[int]:
    """For each pattern of lines: 0 if it is surely illegal; else the colours of a cell that starts here, or 1."""
    corner = DOWN | RIGHT
    return [
        any(junction.outcomes(lines))
        * (len(COLORS) if junction.walls is not None and (lines | junction.walls) & corner == corner else 1)
        for lines in range(16)
    ]


class Layout(NamedTuple):
    """Orders that differ only in which of two like lines comes first have equal layouts."""

    tracks: tuple[tuple[Track, ...], tuple[Track, ...]]  # [axis, grid point]
    junctions: tuple[tuple[Junction, ...], ...]  # [x, y], the edges included
    optional: frozenset[tuple[int, int]]  # the grid lines whose `segments ?` may be none
    colors_overlap: bool  # so that some choices of colour conflict
    folds: tuple[int, ...] = ()  # the axes on whose far half nothing is chosen

    def folded(self, axis: int) -> "Layout":
        beside, across = folded(self.tracks[axis], self.tracks[1 - axis])
        last = len(beside) - 1

        def near(junction: Junction, at: int) -> Junction:
            """A cell that starts on the mirror is the image of one that ends there."""
            return junction if 2 * at < last else junction._replace(walls=None) if 2 * at == last else FAR_SIDE

        junctions = tuple(
            tuple(near(junction, (x, y)[axis]) for y, junction in enumerate(column))
            for x, column in enumerate(self.junctions)
        )
        tracks = (beside, across) if axis == X else (across, beside)
        return self._replace(tracks=tracks, junctions=junctions, folds=(*self.folds, axis))

    def unfold(self, marks: Table, works: Ints | slice = slice(None)) -> None:
        for axis in self.folds:
            unfold(marks, axis, len(self.tracks[axis]), works)

    def moves(self, x: int, y: int) -> Iterator["Move"]:
        """Every way for the two tracks to pass a junction, legal or not."""
        for (above, down), (before, across) in itertools.product(
            enumerate(self.tracks[X][x][y]), enumerate(self.tracks[Y][y][x])
        ):
            for (down_mark, below), (across_mark, after) in itertools.product(down.moves, across.moves):
                lines = UP * down.covered + LEFT * across.covered + DOWN * bool(down_mark) + RIGHT * bool(across_mark)
                yield Move((above, before), (below, after), (down_mark, across_mark), lines)

    @property
    def is_decisive(self) -> bool:
        """Whether the lines alone decide each junction, so that no choice of colours makes a pattern illegal."""
        return not self.colors_overlap and all(
            len(junction.outcomes(move.lines)) == 1
            for x, column in enumerate(self.junctions)
            for y, junction in enumerate(column)
            if junction.possible_seams
            for move in self.moves(x, y)
        )


class Move(NamedTuple):
    """Each pair is indexed by axis."""

    sources: tuple[int, int]
    targets: tuple[int, int]
    marks: tuple[int, int]
    lines: int


def layout_of(sketch: Sketch, ranks: Sequence[int], folds: tuple[bool, bool], relaxed: bool = False) -> Layout:
    """With `relaxed`, long lines may have no segment: that is rare, and dear to remember."""
    points = ranks[RIGHT_EDGE] + 1, ranks[BOTTOM_EDGE] + 1
    lines_on = defaultdict[tuple[int, int], list[LinePin]](list)
    for line in sketch.lines:
        lines_on[sketch.points[line.point].axis, ranks[line.point]].append(line)
    tracks: tuple[list[Track], list[Track]] = [], []
    optional = set()
    for axis in (X, Y):
        for at in range(points[axis]):
            barred, needed = _cleared(sketch, ranks, axis, at)
            spans = _spans(lines_on[axis, at], ranks, barred)
            is_long = axis == (points[X] > points[Y]) or points[1 - axis] > LONG
            if relaxed and not any(folds) and is_long and len(spans) == 1 and spans[0].any_segments:
                spans = (spans[0]._replace(phase=DONE),)
                optional.add((axis, at))
            tracks[axis].append(track_of(spans, points[1 - axis], needed))
    covers = _covers(sketch, ranks)
    overlap = any(
        len(cover) > 1 and any(len(sketch.colors[n].colors) > 1 and not sketch.colors[n].each_cell for n in cover)
        for cover in set(covers.values())
    )
    junctions = _junctions(sketch, covers, points)
    layout = Layout((tuple(tracks[X]), tuple(tracks[Y])), junctions, frozenset(optional), overlap)
    return functools.reduce(Layout.folded, itertools.compress((X, Y), folds), layout)


def _cleared(sketch: Sketch, ranks: Sequence[int], axis: int, at: int) -> tuple[tuple[int, ...], frozenset[int]]:
    """A grid line's segments that lie inside a `clear` rectangle, and those that frame one."""
    inside, framing = set[int](), set[int]()
    for pin in sketch.colors:
        sides = [sorted((ranks[one], ranks[other])) for one, other in ((pin.left, pin.right), (pin.top, pin.bottom))]
        if pin.clear and sides[axis][0] < at < sides[axis][1]:
            inside.update(range(*sides[1 - axis]))
        elif pin.framed and at in sides[axis] and 0 < at < ranks[RIGHT_EDGE + 2 * axis]:
            framing.update(range(*sides[1 - axis]))
    return tuple(sorted(inside)), frozenset(framing)


def _spans(lines: list[LinePin], ranks: Sequence[int], barred: tuple[int, ...]) -> tuple[Span, ...]:
    kinds = [line.width if not line.width or line.width.is_fixed else number for number, line in enumerate(lines)]
    ends = [[None if end.point is None else ranks[end.point] for end in (line.start, line.end)] for line in lines]
    return tuple(
        Span(kinds.index(kind) + 1, start, end, line.any_segments, barred=barred if line.is_open else ())
        for line, kind, (start, end) in zip(lines, kinds, ends, strict=True)
    )


def _covers(sketch: Sketch, ranks: Sequence[int]) -> dict[tuple[int, int], Cover]:
    """By column and row. `any` gives way to a pin that names its colours."""
    named: dict[tuple[int, int], Cover] = {}
    free: dict[tuple[int, int], Cover] = {}
    for number, pin in enumerate(sketch.colors):
        columns, rows = (
            range(*sorted((ranks[a], ranks[b]))) for a, b in ((pin.left, pin.right), (pin.top, pin.bottom))
        )
        covers = free if pin.each_cell else named
        for square in itertools.product(columns, rows) if pin.colors else ():
            covers[square] = (*covers.get(square, ()), number)
    return free | named


def _junctions(
    sketch: Sketch, covers: dict[tuple[int, int], Cover], points: tuple[int, int]
) -> tuple[tuple[Junction, ...], ...]:
    def colors(cover: Cover) -> set[int]:
        return set.intersection(*({*sketch.colors[number].colors} for number in cover)) if cover else {WHITE}

    def junction(x: int, y: int) -> Junction:
        inner = 0 < x < points[X] - 1 and 0 < y < points[Y] - 1
        squares = (x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)
        diagonal, above, before, own = (covers.get(square, ()) for square in squares)
        sides = {UP: (diagonal, above), DOWN: (before, own), LEFT: (diagonal, before), RIGHT: (above, own)}
        choices = {arm: (colors(one), colors(other)) for arm, (one, other) in sides.items() if one != other}
        seams = sum(arm for arm, (one, other) in choices.items() if not one & other)
        possible = sum(arm for arm, (one, other) in choices.items() if one & other and len(one | other) > 1)
        walls = sum(choices) & (DOWN | RIGHT) if own and sketch.colors[own[0]].each_cell else None
        return Junction(seams * inner, possible * inner, walls, inner)

    return tuple(tuple(junction(x, y) for y in range(points[Y])) for x in range(points[X]))
