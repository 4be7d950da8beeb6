"""From a sketch's pins to the least legal work that keeps them, from which the grammar carries on.

Open ends start at the canvas edge, or at a clear rectangle. Where a pinned end or the side of a pinned colour
would hang, a line is added.
"""

from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import scrambled
from stijl.engine.ordered.sketched.counting import area_counts, line_counts
from stijl.engine.ordered.sketched.start import Start
from stijl.engine.ordered.state import FAR, MOST_PINNED, MOST_PINNED_POINTS, NONE
from stijl.engine.pins import Placed
from stijl.engine.tape import Tapes, read
from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Row, Table, Work, allocate, owners, trimmed, work_at
from stijl.grammar.grid import OPEN, SEAM, Grid, is_boundary, is_line, junction_pattern, lay_out
from stijl.grammar.info import Info
from stijl.grammar.junctions import LEGAL_JUNCTIONS
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.sketch import Sketch
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, FILL_BOTH, X, Y

ADDED = 30_000  # in a grid's segments, in place of a piece's number
CARRY_ON = 0.6  # the chance that an added line runs on past a line that it could end on

LINE_PIN = np.dtype([("point", "i8"), ("ends", "i8", 2), ("fills", "i8", 2)])  # an open end is NONE
COLOR_PIN = np.dtype([("sides", "i8", 4), ("colors", "i8", len(COLORS)), ("choices", "i8"), ("shade", "i8")])


class Pins(NamedTuple):
    axes: Ints  # [point]
    lines: Table
    colors: Table
    clear: Ints  # [rectangle, side]: points
    open_ends: Bools
    any_segments: Bools


def pins_of(sketch: Sketch) -> Pins:
    """A rectangle whose cells may each have any colour pins nothing but its grid points."""
    axes = np.array([point.axis for point in sketch.points])
    _require_room("grid points on one axis", int(np.bincount(axes).max()), MOST_PINNED_POINTS)
    _require_room("pins of lines and colours", len(sketch.lines) + len(sketch.colors), MOST_PINNED)
    lines = [
        (
            pin.point,
            [NONE if end.point is None else end.point for end in (pin.start, pin.end)],
            [pin.start.fill, pin.end.fill],
        )
        for pin in sketch.lines
    ]
    colors = [
        ((pin.left, pin.top, pin.right, pin.bottom), np.resize(pin.colors, len(COLORS)), len(pin.colors), pin.shade)
        for pin in sketch.colors
        if pin.colors and not pin.each_cell
    ]
    clear = [(pin.left, pin.top, pin.right, pin.bottom) for pin in sketch.colors if pin.clear]
    open_ends = [
        [(end.point is None or pin.any_segments) and not end.gap for end in (pin.start, pin.end)]
        for pin in sketch.lines
    ]
    return Pins(
        axes,
        np.array(lines, LINE_PIN),
        np.array(colors, COLOR_PIN),
        np.array(clear, np.int64).reshape(-1, 4),
        np.array(open_ends, np.bool_).reshape(-1, 2),
        np.array([pin.any_segments for pin in sketch.lines], np.bool_),
    )


def _require_room(what: str, count: int, most: int) -> None:
    if count > most:
        raise LimitError(f"the sketch has {count:,} {what}; the limit for this style is {most:,}")


def pinned_start(pins: Pins, placed: Placed, tapes: Tapes, first_slot: int) -> Start:
    works, side = len(tapes.keys), int(np.bincount(pins.axes).max())
    corners = placed.positions[:, pins.clear].reshape(works, -1, 2, 2)
    clear = np.ascontiguousarray(np.sort(corners, axis=2).reshape(works, -1, 4))
    most_added = min(side * side, 4 * len(pins.lines) + 8 * len(pins.colors))
    out = allocate(works, works * side, works * (len(pins.lines) + most_added), works * len(pins.colors))
    grid = Grid(np.empty((2, side, side), np.int16), np.empty((side, side), np.int8), np.empty((side, side), np.int16))
    placed, is_sound = Placed(*map(np.ascontiguousarray, placed)), np.ones(works, np.bool_)
    runner(_draw_starts, works)(tapes, first_slot, pins, placed, clear, grid, most_added, is_sound, out)

    geometry = trimmed(out)
    found = structure(Batch.sharing(geometry, Info(), np.arange(works)))
    for offsets in (geometry.piece_offsets, geometry.paint_offsets, found.cell_offsets):
        is_sound &= np.diff(offsets) <= MOST_PINNED
    strokes, stroke_works = found.strokes, owners(found.stroke_offsets)
    spans = strokes["high"] - strokes["low"] == placed.canvas[stroke_works, 1 - strokes["axis"]]
    return Start(
        is_sound,
        geometry,
        found.cells,
        found.cell_offsets,
        line_counts(found),
        line_counts(found, spans),
        area_counts(found),
        clear,
        pins.open_ends,
        pins.any_segments,
    )


class _Mending(NamedTuple):
    work: Work
    grid: Grid
    clear: Floats
    tapes: Tapes
    number: int
    first_slot: int


@kernel
def _draw_starts(
    tapes: Tapes,
    first_slot: int,
    pins: Pins,
    placed: Placed,
    clear: Floats,
    grid: Grid,
    most_added: int,
    are_sound: Bools,
    out: Geometry,
) -> None:
    for i in range(len(are_sound)):
        is_sound = _write_points(pins, placed, out, i)
        out.piece_offsets[i + 1] = out.piece_offsets[i] + len(pins.lines)
        out.paint_offsets[i + 1] = out.paint_offsets[i] + len(pins.colors)
        work = work_at(out, i)
        mending = _Mending(work, grid, clear[i], tapes, i, first_slot)
        is_sound = is_sound and _write_lines(pins, placed, mending) and _write_colors(pins, placed, mending)
        if is_sound and not lay_out(work, grid) and _mend(mending):
            added = _write_added(work, grid, out.pieces[out.piece_offsets[i + 1] :][:most_added])
            out.piece_offsets[i + 1] += added
            if added != NONE:
                continue
        are_sound[i] = False
        out.piece_offsets[i + 1], out.paint_offsets[i + 1] = out.piece_offsets[i], out.paint_offsets[i]


@inline_kernel
def _slot(mending: _Mending, choice: Choice, item: int) -> float:
    value = read(mending.tapes, mending.number, mending.first_slot + choice.first_slot + item % choice.slots)
    return value if item < choice.slots else scrambled(value, item)


@inline_kernel
def _index_of(points: Floats, position: float) -> int:
    """How many grid points lie before a position."""
    index = 0
    for point in points:  # counting them all is quicker than a search, whose end cannot be predicted
        index += int(point < position)
    return index


@inline_kernel
def _insert(points: Floats, count: int, position: float) -> int:
    """Add a position on the canvas to the first `count` grid points, unless it is one, and answer with their number."""
    if points[_index_of(points[:count], position)] == position:
        return count
    for index in range(count):
        points[index], position = min(points[index], position), max(points[index], position)
    points[count] = position
    return count + 1


@kernel
def _write_points(pins: Pins, placed: Placed, out: Geometry, i: int) -> bool:
    """The answer, here and below, is whether the pins fell as they can in a legal work."""
    on_canvas = True
    for axis in range(2):
        offsets, side = out.x_offsets if axis == X else out.y_offsets, placed.canvas[i, axis]
        points, count = (out.xs if axis == X else out.ys)[offsets[i] :], 2
        points[0], points[1], out.canvas[i, axis] = 0.0, side, side
        for point, position in enumerate(placed.positions[i]):
            if pins.axes[point] == axis:
                on_canvas &= 0.0 <= position <= side
                count = _insert(points, count, position) if on_canvas else count
        offsets[i + 1] = offsets[i] + count
    return on_canvas


@kernel
def _write_lines(pins: Pins, placed: Placed, mending: _Mending) -> bool:
    work, i = mending.work, mending.number
    for number, pin in enumerate(pins.lines):
        piece, axis = work.pieces[number], pins.axes[pin["point"]]
        along = work.points[1 - axis]
        last = len(along) - 1
        start = 0 if pin["ends"][0] == NONE else _index_of(along, placed.positions[i, pin["ends"][0]])
        end = last if pin["ends"][1] == NONE else _index_of(along, placed.positions[i, pin["ends"][1]])
        if start == end and (pin["ends"][0] == NONE or pin["ends"][1] == NONE):
            return False
        first = int(start > end)  # which of the pin's ends comes first on the canvas
        piece["axis"], piece["width"] = axis, placed.widths[i, number]
        piece["at"] = _index_of(work.points[axis], placed.positions[i, pin["point"]])
        piece["start"], piece["end"] = min(start, end), max(start, end)
        piece["start_gap"], piece["end_gap"] = placed.gaps[i, number, first], placed.gaps[i, number, 1 - first]
        piece["start_fill"], piece["end_fill"] = pin["fills"][first], pin["fills"][1 - first]
        is_open = pins.open_ends[number, first], pins.open_ends[number, 1 - first]
        if len(mending.clear) and (is_open[0] or is_open[1]):
            _stop_at_clear(mending, piece, is_open, number)
        if piece["start"] == piece["end"]:
            return False
    return True


@kernel
def _stop_at_clear(mending: _Mending, piece: Row, is_open: tuple[bool, bool], item: int) -> None:
    """Keep one stretch of a line outside clear rectangles: that at its fixed end, or else one picked by length."""
    axis, at, first, last = int(piece["axis"]), int(piece["at"]), int(piece["start"]), int(piece["end"])
    along, reach = mending.work.points[1 - axis], 0.0 if np.isnan(piece["width"]) else piece["width"] / 2
    kept = last - 1 if is_open[0] and not is_open[1] else first
    free, slot = 0.0, _slot(mending, choices.MENDING, item + 1000)
    for step in range(first, last if is_open[0] and is_open[1] else first):
        if not _is_clear(mending, axis, at, step, reach):
            free += along[step + 1] - along[step]
    passed = 0.0
    for step in range(first, last):
        if passed < slot * free and not _is_clear(mending, axis, at, step, reach):
            kept, passed = step, passed + along[step + 1] - along[step]
    start = end = kept
    while end < last and not _is_clear(mending, axis, at, end, reach):
        end += 1
    while first < start < end and not _is_clear(mending, axis, at, start - 1, reach):
        start -= 1
    piece["start"], piece["end"] = start, end


@kernel
def _is_clear(mending: _Mending, axis: int, at: int, step: int, reach: float) -> bool:
    """Whether a segment lies in a clear rectangle, or within reach of one whose side it is not on."""
    position, point = mending.work.points[axis][at], mending.work.points[1 - axis][step]
    for number in range(len(mending.clear)):
        sides = mending.clear[number]
        distance = max(sides[axis] - position, position - sides[axis + FAR])
        if distance != 0.0 and distance < reach and sides[1 - axis] <= point < sides[1 - axis + FAR]:
            return True
    return False


@kernel
def _write_colors(pins: Pins, placed: Placed, mending: _Mending) -> bool:
    (xs, ys), positions = mending.work.points, placed.positions[mending.number]
    for number, pin in enumerate(pins.colors):
        paint, sides = mending.work.paints[number], pin["sides"]
        left, right = _index_of(xs, positions[sides[X]]), _index_of(xs, positions[sides[X + FAR]])
        top, bottom = _index_of(ys, positions[sides[Y]]), _index_of(ys, positions[sides[Y + FAR]])
        paint["left"], paint["right"] = min(left, right), max(left, right)
        paint["top"], paint["bottom"] = min(top, bottom), max(top, bottom)
        paint["color"] = pin["colors"][int(_slot(mending, choices.PINNED_COLOR, number) * pin["choices"])]
        paint["shade"] = pin["shade"]
        if left == right or top == bottom:
            return False
    return True


@kernel
def _mend(mending: _Mending) -> bool:
    """Add lines until every junction is legal."""
    work, grid = mending.work, mending.grid
    item, changed = 0, True
    while changed:
        changed = False
        for x in range(1, len(work.points[X]) - 1):
            for y in range(1, len(work.points[Y]) - 1):
                if not LEGAL_JUNCTIONS[junction_pattern(grid, x, y)]:
                    if not _mend_junction(mending, (x, y), item):
                        return False
                    item, changed = item + 3, True
    return True


@kernel
def _mend_junction(mending: _Mending, junction: tuple[int, int], item: int) -> bool:
    """Run a line through a loose end, across it. At an elbow, carry one arm on: a pinned one only if both are."""
    vertical, horizontal = _arm(mending, X, junction), _arm(mending, Y, junction)
    axis = X if vertical < horizontal else Y
    if vertical == horizontal:
        axis = int(_slot(mending, choices.MENDING, item) < 0.5)
    for each in range(2):
        _outline_seam(mending, each, junction[each], junction[1 - each])
    at, point = junction[axis], junction[1 - axis]
    return _run_on(mending, axis, at, point, -1, item + 1) and _run_on(mending, axis, at, point, 1, item + 2)


@inline_kernel
def _arm(mending: _Mending, axis: int, junction: tuple[int, int]) -> int:
    """What a junction has in one direction: 0 for nothing, 1 for a seam or an added line, and 2 for a pinned line."""
    segments, point = mending.grid.segments[axis, junction[axis]], junction[1 - axis]
    segment = max(segments[point - 1], segments[point])
    return int(segment != OPEN) + int(SEAM < segment < ADDED)


@kernel
def _outline_seam(mending: _Mending, axis: int, at: int, point: int) -> None:
    """A seam that would hang becomes a line."""
    segments, steps = mending.grid.segments[axis, at], len(mending.work.points[1 - axis]) - 1
    for way in (-1, 1):
        step = point if way > 0 else point - 1
        while 0 <= step < steps and segments[step] == SEAM:
            segments[step] = ADDED
            step += way


@kernel
def _run_on(mending: _Mending, axis: int, at: int, point: int, way: int, item: int) -> bool:
    """Lay a line one way from a point until it may end. The answer is False if it has to enter a clear rectangle."""
    grid, along = mending.grid, mending.work.points[1 - axis]
    may_end, carries_on = False, _slot(mending, choices.MENDING, item) < CARRY_ON
    while 0 < point < len(along) - 1:
        step = point if way > 0 else point - 1
        if is_line(grid, axis, at, step) or (may_end and not carries_on):
            break
        if _is_clear(mending, axis, at, step, 0.0):
            return may_end
        grid.segments[axis, at, step] = ADDED
        point += way
        may_end = is_boundary(grid, 1 - axis, point, at - 1) and is_boundary(grid, 1 - axis, point, at)
    return True


@kernel
def _write_added(work: Work, grid: Grid, pieces: Table) -> int:
    """Write the added lines as pieces, and answer with how many, or NONE if there is no room for them."""
    count = 0
    for axis in range(2):
        for at in range(len(work.points[axis])):
            segments = grid.segments[axis, at]
            for step in range(len(work.points[1 - axis]) - 1):
                if segments[step] != ADDED:
                    continue
                if step == 0 or segments[step - 1] != ADDED:
                    if count == len(pieces):
                        return NONE
                    piece = pieces[count]
                    piece["axis"], piece["at"], piece["start"], piece["width"] = axis, at, step, np.nan
                    piece["start_gap"] = piece["end_gap"] = 0.0
                    piece["start_fill"] = piece["end_fill"] = FILL_BOTH
                    count += 1
                pieces[count - 1]["end"] = step + 1
    return count
