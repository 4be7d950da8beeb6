"""Two placements can give one work: like lines can trade places, and a grid point can leave no trace."""

import itertools
from collections import Counter
from typing import Any

import numpy as np

from stijl.engine.closed.placing import Placements
from stijl.engine.pins import EXACT, WHOLE_SIDE
from stijl.engine.relaxation.pinned import reaches
from stijl.engine.tape import Keys, mixed
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints, owners
from stijl.grammar.rules import names_in
from stijl.grammar.sketch import LinePin, Sketch
from stijl.grammar.structure import structure
from stijl.grammar.words import X

MOST_TWINS = 12  # whose ways of trading places are counted


def may_repeat(sketch: Sketch) -> bool:
    """False where each open grid point has a line, and a stretch of the canvas to itself."""
    reach, drawn = reaches(sketch), {line.point for line in sketch.lines}
    moving = [number for number, (low, high) in enumerate(reach) if low != high]
    sharing = Counter(line.point for line in sketch.lines)

    def may_hide_a_length(line: LinePin) -> bool:
        gap, width = (any(v and not v.is_fixed for v in vs) for vs in ((line.start.gap, line.end.gap), (line.width,)))
        return line.is_open and (gap or (width and sharing[line.point] > 1))

    def may_meet(one: int, other: int) -> bool:
        is_apart = reach[one].high < reach[other].low - 1e-9 or reach[other].high < reach[one].low - 1e-9
        return one != other and sketch.points[one].axis == sketch.points[other].axis and not is_apart

    return (
        not drawn.issuperset(moving)
        or any(map(may_hide_a_length, sketch.lines))
        or any(itertools.starmap(may_meet, itertools.product(moving, drawn)))
    )


def twins_of(sketch: Sketch) -> list[list[int]]:
    """Sets of open grid points, with unlike ranges, that can trade places and change nothing else."""
    named = {name for rule in sketch.rules for name in names_in(rule.condition)}
    bases, pinned, sets = {n for point in sketch.points for n, _ in point.terms}, _pinned(sketch, {}), list[list[int]]()
    for number, point in enumerate(sketch.points):
        if not point.is_open or point.terms or point.name in named or number in bases:
            continue
        for twins in sets:
            traded = {number: twins[0], twins[0]: number}
            if sketch.points[twins[0]].axis == point.axis and _pinned(sketch, traded) == pinned:
                twins.append(number)
                break
        else:
            sets.append([number])
    reach = reaches(sketch)
    clusters: list[list[int]] = []
    for twins in sets:
        reached = -np.inf
        for number in sorted(twins, key=reach.__getitem__):
            clusters += [[]] if reach[number].low > reached or reached == -np.inf else []
            clusters[-1].append(number)
            reached = max(reached, reach[number].high)
    return [twins for twins in clusters if len({sketch.points[n].at for n in twins}) > 1 and len(twins) <= MOST_TWINS]


def _pinned(sketch: Sketch, traded: dict[int, int]) -> Counter[Any]:
    def at(point: int | None) -> int | None:
        return None if point is None else traded.get(point, point)

    lines = (
        (
            at(line.point),
            frozenset(end._replace(point=at(end.point)) for end in line[1:3]),
            *line[3:5],
            line.color,
            line.shade,
        )
        for line in sketch.lines
    )
    colors = (
        (pin.colors, frozenset(map(at, (pin.left, pin.right))), frozenset(map(at, (pin.top, pin.bottom))), *pin[5:8])
        for pin in sketch.colors
    )
    on_top = ((number, *map(at, pin[1:5])) for number, pin in enumerate(sketch.insets))
    return Counter([*lines, *colors, *on_top, *((at(pin.x), at(pin.y)) for pin in sketch.overs)])


def count_trades(sketch: Sketch, twins: list[int], placements: Placements) -> Floats:
    """In how many ways the twins can take the positions that they have between them."""
    ways = {0: np.ones(len(placements.ranks))}  # by the set of positions that are taken, as bits
    for twin in twins:
        fits, before, ways = _fits(sketch, twin, twins, placements), ways, {}
        for (taken, count), place in itertools.product(before.items(), range(len(twins))):
            if not taken >> place & 1:
                ways[taken | 1 << place] = ways.get(taken | 1 << place, 0) + count * fits[:, place]
    return np.maximum(*ways.values(), 1.0)  # type: ignore[no-any-return, call-overload]


def _fits(sketch: Sketch, point: int, others: list[int], placements: Placements) -> Bools:
    values, positions = sketch.points[point].at or WHOLE_SIDE, placements.positions[:, others]
    side = placements.canvas[:, sketch.points[point].axis, None]
    low, high = (np.round(end.units + end.fraction * side, EXACT) for end in (values.low, values.high))
    steps = (positions - low) / (values.step.units + values.step.fraction * side) if values.step else np.zeros(1)
    return np.asarray((low <= positions) & (positions <= high) & (np.abs(steps - steps.round()) < 1e-6))


def pictures_of(works: Batch) -> Keys:
    """A hash of what each work looks like. A line counts by its two tips, so that pieces add up to their whole."""
    geometry, (_, _, cells, cell_offsets, _, _) = works.geometry, structure(works)
    pieces, owner = geometry.pieces, owners(geometry.piece_offsets)
    points = np.concatenate([geometry.xs, geometry.ys])
    firsts = geometry.x_offsets[owner], len(geometry.xs) + geometry.y_offsets[owner]
    across, along = (np.where(pieces["axis"] == X, *pair) for pair in (firsts, firsts[::-1]))
    line = pieces["axis"], points[across + pieces["at"]], pieces["width"]
    start, end = (
        _hashed(*line, points[along + pieces[tip]], pieces[f"{tip}_gap"], pieces[f"{tip}_fill"])
        for tip in ("start", "end")
    )
    painted = _hashed(*(cells[name] for name in ("x0", "y0", "x1", "y1", "color")))
    return _hashed(*geometry.canvas.T) + _sums(end - start, geometry.piece_offsets) + _sums(painted, cell_offsets)


def _hashed(*columns: Any) -> Keys:
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys = mixed(keys, (column + np.zeros(1)).view(np.uint64))
    return keys


def _sums(keys: Keys, offsets: Ints) -> Keys:
    return np.diff(np.concatenate([np.zeros(1, np.uint64), keys.cumsum()])[offsets])
