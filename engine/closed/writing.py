"""Making works from a closed sketch's placements and marks, with the colours that their tapes choose."""

from typing import NamedTuple

import numpy as np

from stijl.engine.closed.marks import OPEN_END, Holders, Pins, find_holders, holders_for, last_point
from stijl.engine.closed.placing import Placements
from stijl.engine.closed.tracks import BARE
from stijl.engine.tape import Tapes, read
from stijl.grammar.batch import Batch, NamedPoints
from stijl.grammar.cells import Sides, mark
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Row, Table, allocate, start_piece, trimmed
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.sketch import EDGE_PINS, Sketch
from stijl.grammar.words import COLORS, HORIZONTAL, NO_SHADE, VERTICAL, WHITE, X, Y

COLOR_COUNT = len(COLORS)
NO_ZONE = 0
BASE = 1024  # above any grid point or mark


class Written(NamedTuple):
    geometry: Geometry
    free_cells: Ints  # how many colours `any` chose
    whole: Bools  # false where the work is no completion, whatever the checker says


class Scratch(NamedTuple):
    holders: Holders
    starts: Ints  # [piece]: its axis, grid point, mark and start, as digits in `BASE`
    ends: Ints  # [piece]
    zones: Ints  # [column, row]: equal where the same `any` pins cover two squares
    colors: Ints  # [column, row]


def color_slots(pins: Pins) -> int:
    """One for each pin, and then one for each cell that `any` colours, in reading order."""
    squares = int(np.prod(np.bincount(pins.axes) - 1))
    return len(pins.colors) + (squares if pins.colors["each_cell"].any() else 0)


def write(pins: Pins, placements: Placements, marks: Table, tapes: Tapes, first_slot: int) -> Written:
    works, square = len(tapes.keys), (pins.side, pins.side)
    pieces = len(pins.lines) + int(pins.lines["any_segments"].sum()) * pins.side
    room = allocate(works, works * pins.side, works * pieces, works * color_slots(pins))
    out = Written(room, np.zeros(works, np.int64), np.ones(works, np.bool_))
    scratch = Scratch(
        holders_for(pins), *(np.zeros(shape, np.int64) for shape in (pieces + 1, pieces + 1, square, square))
    )
    runner(write_works, works * max(pins.side**2 / 100, 1))(pins, placements, marks, tapes, first_slot, scratch, out)
    return out._replace(geometry=trimmed(room))


def batch_of(sketch: Sketch, placements: Placements, geometry: Geometry) -> Batch:
    works = len(geometry.canvas)
    named = {
        point.name: NamedPoints(point.axis, np.broadcast_to(placements.positions[:, number], works).copy())
        for number, point in enumerate(sketch.points)
        if point.name and number >= len(EDGE_PINS)
    }
    return Batch(geometry, (sketch.info,), np.zeros(works, np.int64), np.arange(works), named)


@kernel
def write_works(
    pins: Pins, placements: Placements, marks: Table, tapes: Tapes, first_slot: int, scratch: Scratch, out: Written
) -> None:
    works, has_gaps = out.geometry, False
    for work in range(len(out.whole)):
        row = min(work, len(placements.ranks) - 1)
        ranks, first_piece, paint = placements.ranks[row], works.piece_offsets[work], works.paint_offsets[work]
        if row == work:
            find_holders(pins, ranks, scratch.holders)
            has_gaps = any_gap(placements.gaps[row])
        write_points(pins, placements, row, works, work)
        pieces = works.pieces[first_piece:]
        pieces = pieces[: write_pieces(ranks, placements.widths[row], marks, work, scratch, pieces)]
        if has_gaps:
            write_gaps(pins, ranks, placements.gaps[row], pieces)
        count, has_zones, whole = write_pinned_colors(pins, ranks, tapes, work, first_slot, works.paints[paint:])
        if has_zones:
            find_zones(pins, ranks, scratch.zones)
            own = marks[:, :, :, work]
            out.free_cells[work] = color_zones(pins, ranks, own, tapes, work, first_slot + len(pins.colors), scratch)
            whole &= out.free_cells[work] >= 0
            count += write_zones(ranks, own, scratch, works.paints[paint + count :])
        works.piece_offsets[work + 1], works.paint_offsets[work + 1] = first_piece + len(pieces), paint + count
        out.whole[work] = whole and placements.on_canvas[row]


@inline_kernel
def any_gap(gaps: Floats) -> bool:
    found = False
    for line in range(len(gaps)):
        found |= gaps[line, 0] != 0 or gaps[line, 1] != 0
    return found


@inline_kernel
def write_points(pins: Pins, placements: Placements, row: int, works: Geometry, work: int) -> None:
    ranks, first_x, first_y = placements.ranks[row], works.x_offsets[work], works.y_offsets[work]
    for point, axis in enumerate(pins.axes):
        if axis == X:
            works.xs[first_x + ranks[point]] = placements.positions[row, point]
        else:
            works.ys[first_y + ranks[point]] = placements.positions[row, point]
    works.x_offsets[work + 1] = first_x + last_point(ranks, X) + 1
    works.y_offsets[work + 1] = first_y + last_point(ranks, Y) + 1
    works.canvas[work, X], works.canvas[work, Y] = placements.canvas[row, X], placements.canvas[row, Y]


@inline_kernel
def write_pieces(ranks: Ints, widths: Floats, marks: Table, work: int, scratch: Scratch, pieces: Table) -> int:
    """A piece for each run of one mark. Random marks would defeat branch prediction, so counting finds the runs."""
    count, ended, starts, ends = 0, 0, scratch.starts, scratch.ends
    for axis in (X, Y):
        for at in range(last_point(ranks, axis) + 1):
            if scratch.holders.counts[axis, at] == 0:
                continue
            before, along = BARE, marks[axis, at, :, work]
            for point in range(last_point(ranks, 1 - axis) + 1):
                now = int(along[point])
                starts[np.uint64(count)], ends[np.uint64(ended)] = (
                    ((axis * BASE + at) * BASE + now) * BASE + point,
                    point,
                )
                count += (now != before) & (now != BARE)
                ended += (now != before) & (before != BARE)
                before = now
    for number in range(count):
        piece, start = pieces[number], starts[number]
        axis, at, held_by = start // (BASE * BASE * BASE), start // (BASE * BASE) % BASE, start // BASE % BASE
        piece["axis"], piece["at"], piece["start"], piece["end"] = axis, at, start % BASE, ends[number]
        piece["width"] = widths[scratch.holders.lines[axis, at, held_by]]
        start_piece(piece)
    return count


@kernel
def write_gaps(pins: Pins, ranks: Ints, gaps: Floats, pieces: Table) -> None:
    for number, line in enumerate(pins.lines):
        for side, (point, fill) in enumerate(((line["start"], line["start_fill"]), (line["end"], line["end_fill"]))):
            if point == OPEN_END or gaps[number, side] == 0:
                continue
            for piece in pieces:
                if piece["axis"] == line["axis"] and piece["at"] == ranks[line["point"]]:
                    if piece["start"] == ranks[point]:
                        piece["start_gap"], piece["start_fill"] = gaps[number, side], fill
                    elif piece["end"] == ranks[point]:
                        piece["end_gap"], piece["end_fill"] = gaps[number, side], fill


@inline_kernel
def sides_of(pin: Row, ranks: Ints) -> Sides:
    left, top, right, bottom = ranks[pin["left"]], ranks[pin["top"]], ranks[pin["right"]], ranks[pin["bottom"]]
    return min(left, right), min(top, bottom), max(left, right), max(top, bottom)


@inline_kernel
def write_paint(paint: Row, sides: Sides, color: int, shade: int) -> None:
    paint["left"], paint["top"], paint["right"], paint["bottom"] = sides
    paint["color"], paint["shade"] = color, shade


@inline_kernel
def write_pinned_colors(
    pins: Pins, ranks: Ints, tapes: Tapes, work: int, first_slot: int, paints: Table
) -> tuple[int, bool, bool]:
    """The answer is how many paints were written, whether there is an `any`, and whether each pin has a size."""
    count, have_sizes = 0, True
    for number, pin in enumerate(pins.colors):
        left, top, right, bottom = sides = sides_of(pin, ranks)
        have_sizes &= left < right and top < bottom
        if not pin["each_cell"]:
            color = pins.choices[number, int(read(tapes, work, first_slot + number) * pin["choices"])]
            write_paint(paints[count], sides, color, pin["shade"])
            count += 1
    return count, count < len(pins.colors), have_sizes


@kernel
def find_zones(pins: Pins, ranks: Ints, zones: Ints) -> None:
    mark(zones, (0, 0, pins.side, pins.side), NO_ZONE)
    for number, pin in enumerate(pins.colors):
        left, top, right, bottom = sides_of(pin, ranks)
        for x in range(left, right if pin["each_cell"] else left):
            for y in range(top, bottom):
                zones[x, y] = (zones[x, y] * 1009 + number) % 4_503_599_627_370_449 + 1
    for pin in pins.colors:
        if not pin["each_cell"]:
            mark(zones, sides_of(pin, ranks), NO_ZONE)


@inline_kernel
def joins_left(marks: Table, zones: Ints, x: int, y: int) -> bool:
    return bool(x > 0 and zones[x - 1, y] == zones[x, y] and marks[VERTICAL, x, y] == BARE)


@inline_kernel
def joins_above(marks: Table, zones: Ints, x: int, y: int) -> bool:
    return bool(y > 0 and zones[x, y - 1] == zones[x, y] and marks[HORIZONTAL, y, x] == BARE)


@kernel
def color_zones(
    pins: Pins, ranks: Ints, marks: Table, tapes: Tapes, work: int, first_slot: int, scratch: Scratch
) -> int:
    """Each top left corner takes a colour, which spreads. The answer is how many did, or -1 if two ran together."""
    corners, clashed, zones, colors = 0, False, scratch.zones, scratch.colors
    columns, rows = last_point(ranks, X), last_point(ranks, Y)
    for y in range(rows):
        for x in range(columns):
            if zones[x, y] == NO_ZONE:
                colors[x, y] = WHITE
            elif joins_left(marks, zones, x, y):
                colors[x, y] = colors[x - 1, y]
                clashed |= joins_above(marks, zones, x, y) and colors[x, y - 1] != colors[x, y]
            elif joins_above(marks, zones, x, y):
                colors[x, y] = colors[x, y - 1]
            elif pins.folds[X] and 2 * x >= columns:
                colors[x, y] = colors[columns - 1 - x, y]
            elif pins.folds[Y] and 2 * y >= rows:
                colors[x, y] = colors[x, rows - 1 - y]
            else:
                colors[x, y] = int(read(tapes, work, first_slot + corners) * COLOR_COUNT)
                corners += 1
    return -1 if clashed else corners


@inline_kernel
def row_joins(marks: Table, scratch: Scratch, left: int, right: int, row: int) -> bool:
    joins = True
    for x in range(left, right):
        joins &= joins_above(marks, scratch.zones, x, row) and scratch.colors[x, row] == scratch.colors[x, row - 1]
    return joins


@kernel
def write_zones(ranks: Ints, marks: Table, scratch: Scratch, paints: Table) -> int:
    """A paint for each cell that is not white. What has been written is whitened."""
    count, zones, colors = 0, scratch.zones, scratch.colors
    columns, rows = last_point(ranks, X), last_point(ranks, Y)
    for top in range(rows):
        for left in range(columns):
            color = colors[left, top]
            if color == WHITE:
                continue
            right, bottom = left + 1, top + 1
            while right < columns and colors[right, top] == color and joins_left(marks, zones, right, top):
                right += 1
            while bottom < rows and row_joins(marks, scratch, left, right, bottom):
                bottom += 1
            mark(colors, (left, top, right, bottom), WHITE)
            write_paint(paints[count], (left, top, right, bottom), color, NO_SHADE)
            count += 1
    return count
