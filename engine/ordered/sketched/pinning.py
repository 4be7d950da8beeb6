"""From a sketch's pins to the least legal work that keeps them, from which the grammar carries on.

Open ends start at the canvas edge, or at a clear rectangle. Under symmetry, the pins are folded onto the part of the
canvas that the walk fills. `mending` then adds the lines that they lack.
"""

from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered.sketched.counting import area_counts, line_counts
from stijl.engine.ordered.sketched.mending import Draft, frame, index_of, is_clear, mend, slot_of, write_added
from stijl.engine.ordered.sketched.mirroring import MOST_MIRRORED_POINTS, folded, folded_span, swap_fills
from stijl.engine.ordered.sketched.start import LIBERTY, Start
from stijl.engine.ordered.state import FAR, MOST_PINNED, MOST_PINNED_POINTS, NONE
from stijl.engine.pins import Placed
from stijl.engine.tape import Tapes
from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import (
    Bools,
    Floats,
    Geometry,
    Ints,
    Row,
    Table,
    allocate,
    owners,
    start_piece,
    trimmed,
    work_at,
)
from stijl.grammar.grid import Grid, grid_with, lay_out
from stijl.grammar.info import Info
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.sketch import Sketch
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, X, Y

EDGING = 0.9  # the chance that a clear band gets lines on its sides, in a sketch that pins none

# An end that is left open is NONE. A loose one may be cut back.
LINE_PIN = np.dtype(
    [("point", "i8"), ("ends", "i8", 2), ("fills", "i8", 2), ("loose", "u1", 2), ("breaks", "?"), ("is_fixed", "?")]
)
COLOR_PIN = np.dtype([("sides", "i8", 4), ("colors", "i8", len(COLORS)), ("choices", "i8"), ("shade", "i8")])


class Pins(NamedTuple):
    axes: Ints  # [point]
    lines: Table
    colors: Table
    clear: Ints  # [rectangle, side]: points
    framed: Bools  # [rectangle]


def pins_of(sketch: Sketch) -> Pins:
    """A rectangle whose cells may each have any colour pins nothing but its grid points."""
    axes = np.array([point.axis for point in sketch.points])
    for points, is_mirrored in zip(np.bincount(axes).tolist(), sketch.mirrors, strict=True):
        _require_room("grid points on one axis", points, MOST_MIRRORED_POINTS if is_mirrored else MOST_PINNED_POINTS)
    _require_room("pins of lines and colours", len(sketch.lines) + len(sketch.colors), MOST_PINNED)
    lines = [
        (
            pin.point,
            [NONE if end.point is None else end.point for end in (pin.start, pin.end)],
            [pin.start.fill, pin.end.fill],
            [(end.point is None or pin.any_segments) and not end.gap for end in (pin.start, pin.end)],
            pin.any_segments,
            not pin.is_open,
        )
        for pin in sketch.lines
    ]
    colors = [
        ((pin.left, pin.top, pin.right, pin.bottom), np.resize(pin.colors, len(COLORS)), len(pin.colors), pin.shade)
        for pin in sketch.colors
        if pin.colors and not pin.each_cell
    ]
    clear = [pin for pin in sketch.colors if pin.clear]
    return Pins(
        axes,
        np.array(lines, LINE_PIN),
        np.array(colors, COLOR_PIN),
        np.array([(pin.left, pin.top, pin.right, pin.bottom) for pin in clear], np.int64).reshape(-1, 4),
        np.array([pin.framed for pin in clear], np.bool_),
    )


def _require_room(what: str, count: int, most: int) -> None:
    if count > most:
        raise LimitError(f"the sketch has {count:,} {what}; the limit for this style is {most:,}")


def pinned_start(pins: Pins, placed: Placed, part: Floats, tapes: Tapes, first_slot: int) -> Start:
    """`part` is the canvas that the walk fills in each work."""
    works, side = len(tapes.keys), int(np.bincount(pins.axes).max()) + 1
    most_added = min(side * side, 4 * len(pins.lines) + 8 * len(pins.colors) + 12 * len(pins.clear))
    out = allocate(works, works * side, works * (len(pins.lines) + most_added), works * len(pins.colors))
    out.canvas[:] = part
    grid = grid_with(side)
    placed, is_sound = Placed(*map(np.ascontiguousarray, placed)), np.ones(works, np.bool_)
    clear, liberties = np.zeros((works, len(pins.clear), 4)), np.empty(len(out.pieces), LIBERTY)
    runner(_draw_starts, works)(tapes, first_slot, pins, placed, grid, most_added, is_sound, clear, liberties, out)

    geometry = trimmed(out)
    found = structure(Batch.sharing(geometry, Info(), np.arange(works)), orders=False)
    for offsets in (geometry.piece_offsets, geometry.paint_offsets, found.cell_offsets):
        is_sound &= np.diff(offsets) <= MOST_PINNED
    strokes, stroke_works = found.strokes, owners(found.stroke_offsets)
    spans = strokes["high"] - strokes["low"] == part[stroke_works, 1 - strokes["axis"]]
    counts = line_counts(found), line_counts(found, spans), area_counts(found)
    return Start(is_sound, geometry, found.cells, found.cell_offsets, *counts, clear, liberties)


@kernel
def _draw_starts(
    tapes: Tapes,
    first_slot: int,
    pins: Pins,
    placed: Placed,
    grid: Grid,
    most_added: int,
    are_sound: Bools,
    clear: Floats,
    liberties: Table,
    out: Geometry,
) -> None:
    for i in range(len(are_sound)):
        first_piece, first_paint = out.piece_offsets[i], out.paint_offsets[i]
        out.piece_offsets[i + 1], out.paint_offsets[i + 1] = first_piece, first_paint
        are_sound[i] = False
        if not _write_points(pins, placed, out, i):
            continue
        whole, own = (placed.canvas[i, X], placed.canvas[i, Y]), liberties[first_piece:]
        draft = Draft(work_at(out, i), whole, grid, clear[i], own, tapes, i, first_slot)
        _write_clear(pins, placed, draft)
        lines = _write_lines(pins, placed, draft, out.pieces[first_piece:])
        paints = _write_colors(pins, placed, draft, out.paints[first_paint:])
        if lines != NONE and paints != NONE:
            out.piece_offsets[i + 1], out.paint_offsets[i + 1] = first_piece + lines, first_paint + paints
            if not lay_out(work_at(out, i), grid):
                _frame_all(pins, placed, draft)
                if mend(draft):
                    added = write_added(draft, out.pieces[first_piece + lines :][:most_added])
                    for number in range(lines, lines + added):  # a frame must have no gap
                        _set_liberty(own[number], bool(pins.framed.any()), (False, False), False, False)
                    out.piece_offsets[i + 1] += added
                    are_sound[i] = added != NONE
        if not are_sound[i]:
            out.piece_offsets[i + 1], out.paint_offsets[i + 1] = first_piece, first_paint


@inline_kernel
def _set_liberty(liberty: Row, is_pinned: bool, loose: tuple[bool, bool], breaks: bool, is_fixed: bool) -> None:
    liberty["is_pinned"], liberty["breaks"], liberty["may_cross_clear"] = is_pinned, breaks, is_fixed
    liberty["loose"][0], liberty["loose"][1] = loose


@inline_kernel
def _insert(points: Floats, count: int, position: float) -> int:
    """Add a position on the canvas to the first `count` grid points, unless it is one, and answer with their number."""
    if points[index_of(points[:count], position)] == position:
        return count
    for index in range(count):
        points[index], position = min(points[index], position), max(points[index], position)
    points[count] = position
    return count + 1


@kernel
def _write_points(pins: Pins, placed: Placed, out: Geometry, i: int) -> bool:
    """The answer is whether they all fell on the canvas."""
    on_canvas = True
    for axis in range(2):
        offsets, side, part = out.x_offsets if axis == X else out.y_offsets, placed.canvas[i, axis], out.canvas[i, axis]
        points, count = (out.xs if axis == X else out.ys)[offsets[i] :], 2
        points[0], points[1] = 0.0, part
        for point, position in enumerate(placed.positions[i]):
            if pins.axes[point] == axis:
                on_canvas &= 0.0 <= position <= side
                count = _insert(points, count, folded(position, side, part)) if on_canvas else count
        offsets[i + 1] = offsets[i] + count
    return on_canvas


@kernel
def _sides_of(placed: Placed, draft: Draft, sides: Ints, axis: int) -> tuple[float, float]:
    """A pinned rectangle's near and far side, folded."""
    one, other = placed.positions[draft.number, sides[axis]], placed.positions[draft.number, sides[axis + FAR]]
    one, other = folded_span(one, other, draft.whole[axis], draft.work.canvas[axis])
    return min(one, other), max(one, other)


@inline_kernel
def _write_clear(pins: Pins, placed: Placed, draft: Draft) -> None:
    """One that reaches a mirror's axis runs on past it, unless its own side lies there."""
    for number, sides in enumerate(pins.clear):
        for axis in range(2):
            (near, far), part = _sides_of(placed, draft, sides, axis), draft.work.canvas[axis]
            one, other = placed.positions[draft.number, sides[axis]], placed.positions[draft.number, sides[axis + FAR]]
            draft.clear[number, axis] = near
            draft.clear[number, axis + FAR] = 2 * part - near if min(one, other) < part < max(one, other) else far


@inline_kernel
def _frame_all(pins: Pins, placed: Placed, draft: Draft) -> None:
    """A band from left to right is mostly framed unasked, since vertical lines need something to end on."""
    for number, sides in enumerate(pins.clear):
        is_band = draft.clear[number, X] == 0.0 and draft.clear[number, X + FAR] >= draft.work.canvas[X]
        is_edged = is_band and not len(pins.lines) and slot_of(draft, choices.MENDING, number + 3000) < EDGING
        for side in range(4 * (pins.framed[number] or is_edged)):
            axis = side % FAR
            position = folded(placed.positions[draft.number, sides[side]], draft.whole[axis], draft.work.canvas[axis])
            if 0.0 < position < draft.whole[axis]:
                frame(draft, axis, position, _sides_of(placed, draft, sides, 1 - axis))


@kernel
def _write_lines(pins: Pins, placed: Placed, draft: Draft, pieces: Table) -> int:
    """The answer, here and for colours, is how many rows were written, or NONE if no legal work has these pins."""
    work, i, count = draft.work, draft.number, 0
    for number, pin in enumerate(pins.lines):
        piece, axis = pieces[count], pins.axes[pin["point"]]
        along, ends = work.points[1 - axis], _ends_of(pin, placed, draft, 1 - axis)
        first = int(ends[0] > ends[1])  # which of the pin's ends comes first on the canvas
        position = folded(placed.positions[i, pin["point"]], draft.whole[axis], work.canvas[axis])
        start_piece(piece)
        piece["axis"], piece["at"] = axis, index_of(work.points[axis], position)
        piece["start"], piece["end"] = index_of(along, ends[first]), index_of(along, ends[1 - first])
        piece["width"] = placed.widths[i, number]
        piece["start_gap"], piece["end_gap"] = placed.gaps[i, number, first], placed.gaps[i, number, 1 - first]
        piece["start_fill"], piece["end_fill"] = pin["fills"][first], pin["fills"][1 - first]
        if position != placed.positions[i, pin["point"]]:
            swap_fills(piece)
        loose = bool(pin["loose"][first]), bool(pin["loose"][1 - first])
        if len(draft.clear) and (loose[0] or loose[1]):
            _stop_at_clear(draft, piece, loose, number)
        if piece["start"] == piece["end"]:
            return NONE
        _set_liberty(draft.liberties[count], True, loose, pin["breaks"], pin["is_fixed"])
        count = count + 1 if draft.whole == work.canvas else _merge_images(draft, pieces, count)
    return count


@inline_kernel
def _ends_of(pin: Row, placed: Placed, draft: Draft, along: int) -> tuple[float, float]:
    """A line with one open end runs from the other, and at most to a mirror's axis."""
    side, part = draft.whole[along], draft.work.canvas[along]
    start = 0.0 if pin["ends"][0] == NONE else placed.positions[draft.number, pin["ends"][0]]
    end = side if pin["ends"][1] == NONE else placed.positions[draft.number, pin["ends"][1]]
    if start < part < end and (pin["ends"][0] == NONE) != (pin["ends"][1] == NONE):
        start, end = (part, end) if pin["ends"][0] == NONE else (start, part)
    return folded_span(start, end, side, part)


@kernel
def _merge_images(draft: Draft, pieces: Table, last: int) -> int:
    """Make one piece of the last and those that folding has laid over it. The answer is how many pieces are left."""
    for number in range(last - 1, -1, -1):
        piece, other, liberties = pieces[last], pieces[number], draft.liberties
        is_along = piece["axis"] == other["axis"] and piece["at"] == other["at"]
        if not (is_along and max(piece["start"], other["start"]) < min(piece["end"], other["end"])):
            continue
        if other["start"] < piece["start"]:
            piece["start"], piece["start_gap"], piece["start_fill"] = (
                other["start"],
                other["start_gap"],
                other["start_fill"],
            )
        if other["end"] > piece["end"]:
            piece["end"], piece["end_gap"], piece["end_fill"] = other["end"], other["end_gap"], other["end_fill"]
        piece["width"] = piece["width"] if np.isnan(other["width"]) else other["width"]
        mine, its = liberties[last], liberties[number]
        loose = bool(mine["loose"][0] & its["loose"][0]), bool(mine["loose"][1] & its["loose"][1])
        is_fixed = mine["may_cross_clear"] or its["may_cross_clear"]
        _set_liberty(mine, True, loose, mine["breaks"] and its["breaks"], is_fixed)
        for later in range(number, last):
            pieces[later], liberties[later] = pieces[later + 1], liberties[later + 1]
        last -= 1
    return last + 1


@kernel
def _stop_at_clear(draft: Draft, piece: Row, is_open: tuple[bool, bool], item: int) -> None:
    """Keep one stretch of a line outside clear rectangles: that at its fixed end, or else one picked by length."""
    axis, at, first, last = int(piece["axis"]), int(piece["at"]), int(piece["start"]), int(piece["end"])
    along, reach = draft.work.points[1 - axis], 0.0 if np.isnan(piece["width"]) else piece["width"] / 2
    kept = last - 1 if is_open[0] and not is_open[1] else first
    free, slot = 0.0, slot_of(draft, choices.MENDING, item + 1000)
    for step in range(first, last if is_open[0] and is_open[1] else first):
        if not is_clear(draft, axis, at, step, reach):
            free += along[step + 1] - along[step]
    passed = 0.0
    for step in range(first, last):
        if passed < slot * free and not is_clear(draft, axis, at, step, reach):
            kept, passed = step, passed + along[step + 1] - along[step]
    start = end = kept
    while end < last and not is_clear(draft, axis, at, end, reach):
        end += 1
    while first < start < end and not is_clear(draft, axis, at, start - 1, reach):
        start -= 1
    piece["start"], piece["end"] = start, end


@kernel
def _write_colors(pins: Pins, placed: Placed, draft: Draft, paints: Table) -> int:
    (xs, ys), count = draft.work.points, 0
    for number, pin in enumerate(pins.colors):
        (left, right), (top, bottom) = (
            _sides_of(placed, draft, pin["sides"], X),
            _sides_of(placed, draft, pin["sides"], Y),
        )
        if left == right or top == bottom:
            return NONE
        paint = paints[count]
        paint["left"], paint["right"] = index_of(xs, left), index_of(xs, right)
        paint["top"], paint["bottom"] = index_of(ys, top), index_of(ys, bottom)
        paint["color"] = pin["colors"][int(slot_of(draft, choices.PINNED_COLOR, number) * pin["choices"])]
        paint["shade"] = pin["shade"]
        count += draft.whole == draft.work.canvas or not _is_painted(pin, paint, paints[:count])
    return count


@kernel
def _is_painted(pin: Row, paint: Row, earlier: Table) -> bool:
    """Whether an earlier pin has folded onto the same rectangle, in a colour that this one allows."""
    for other in earlier:
        is_alike = other["left"] == paint["left"] and other["right"] == paint["right"]
        if is_alike and other["top"] == paint["top"] and other["bottom"] == paint["bottom"]:
            for color in pin["colors"]:
                if color == other["color"]:
                    other["shade"] = max(other["shade"], paint["shade"])
                    return True
    return False
