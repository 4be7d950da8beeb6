"""A closed sketch's pins as arrays, and the marks that its lines put on the segments of a grid."""

from typing import NamedTuple

import numpy as np

from stijl.engine.closed.placing import Placements
from stijl.engine.closed.symmetry import folds_of
from stijl.engine.closed.tracks import BARE
from stijl.engine.tape import Tapes, read
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Floats, Ints, Row, Table, require_within_limits
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.sketch import RIGHT_EDGE, Sketch
from stijl.grammar.words import COLORS, X, Y

OPEN_END = -1
MAX_SHARING = 255  # pins on one grid line, so that a mark is a byte
ROOM = 1 << 23  # bytes of marks at a time

LINE = np.dtype([(name, "i8") for name in ("axis", "point", "start", "end", "start_fill", "end_fill", "any_segments")])
COLOR = np.dtype([(name, "i8") for name in ("left", "top", "right", "bottom", "shade", "each_cell", "choices")])


class Pins(NamedTuple):
    axes: Ints  # [point]
    lines: Table
    colors: Table  # but no bare `clear`
    choices: Ints  # [colour pin, choice]
    side: int  # the most grid points on an axis
    folds: tuple[bool, bool]  # by axis: whether the far half is made as the image of the near one


class Holders(NamedTuple):
    """Scratch space: the line pins on each grid line of one placement."""

    counts: Ints  # [axis, grid point]
    lines: Ints  # [axis, grid point, mark]
    marks: Ints  # [line]


def pins_of(sketch: Sketch) -> Pins:
    axes = np.array([point.axis for point in sketch.points])
    require_within_limits(side := int(np.bincount(axes).max()), len(sketch.lines))
    if (sharing := np.bincount([0, *(line.point for line in sketch.lines)]).max()) > MAX_SHARING:
        raise LimitError(f"one grid point has {sharing:,} lines; the limit in a closed sketch is {MAX_SHARING}")
    lines = []
    for line in sketch.lines:
        start, end = (OPEN_END if end.point is None else end.point for end in (line.start, line.end))
        lines.append((axes[line.point], line.point, start, end, line.start.fill, line.end.fill, line.any_segments))
    pins = [pin for pin in sketch.colors if pin.colors]
    colors = [(p.left, p.top, p.right, p.bottom, p.shade, p.each_cell, len({*p.colors})) for p in pins]
    choices = np.array([np.resize([*dict.fromkeys(pin.colors)], len(COLORS)) for pin in pins], np.int64)
    return Pins(
        axes, np.array(lines, LINE), np.array(colors, COLOR), choices.reshape(-1, len(COLORS)), side, folds_of(sketch)
    )


def holders_for(pins: Pins) -> Holders:
    lines = np.zeros((2, pins.side, MAX_SHARING + 1), np.int64)
    return Holders(np.zeros((2, pins.side), np.int64), lines, np.zeros(len(pins.lines), np.int64))


def block_for(pins: Pins) -> int:
    """How many works to mark at a time."""
    return max(ROOM // (2 * pins.side**2), 1)


def blank_marks(pins: Pins, works: int) -> Table:
    """[axis, grid point, segment, work]. An odd number of cache lines to a row keeps rows from evicting each other."""
    return np.zeros((2, pins.side, pins.side, 64 * (works // 64 + 1 | 1)), np.uint8)


@inline_kernel
def last_point(ranks: Ints, axis: int) -> int:
    return int(ranks[RIGHT_EDGE + 2 * axis])


@kernel
def find_holders(pins: Pins, ranks: Ints, holders: Holders) -> None:
    for at in range(pins.side):
        holders.counts[X, at] = holders.counts[Y, at] = 0
    for number, line in enumerate(pins.lines):
        axis, at = line["axis"], ranks[line["point"]]
        mark = holders.counts[axis, at] = holders.marks[number] = min(holders.counts[axis, at] + 1, MAX_SHARING)
        holders.lines[axis, at, mark] = number


@kernel
def mark_blindly(
    pins: Pins, placements: Placements, tapes: Tapes, first_slot: int, holders: Holders, marks: Table, log_ways: Floats
) -> None:
    """Mark each line with no regard for the others, and note the log of how many choices were as likely as that."""
    for work in range(len(log_ways)):
        ranks, slot = placements.ranks[min(work, len(placements.ranks) - 1)], first_slot
        find_holders(pins, ranks, holders)
        for number, line in enumerate(pins.lines):
            segments = marks[line["axis"], ranks[line["point"]], :, work]
            log_ways[work] += mark_line(line, ranks, tapes, work, slot, segments, holders.marks[number])
            if line["any_segments"] or line["start"] == OPEN_END or line["end"] == OPEN_END:
                slot += pins.side


@kernel
def mark_line(line: Row, ranks: Ints, tapes: Tapes, work: int, slot: int, segments: Table, mark: int) -> float:
    last = last_point(ranks, 1 - line["axis"])
    start = 0 if line["start"] == OPEN_END else ranks[line["start"]]
    end = last if line["end"] == OPEN_END else ranks[line["end"]]
    ways, marked = 1.0, False
    if line["any_segments"]:
        ways = 2.0 ** abs(end - start)
    elif line["start"] == OPEN_END or line["end"] == OPEN_END:
        ways = float(last)
        if line["end"] != OPEN_END:
            start = end
        elif line["start"] == OPEN_END:
            start, ways = int(read(tapes, work, slot + 1) * (last + 1)), last * (last + 1) / 2
        end = int(read(tapes, work, slot) * last)
        end += end >= start
    for step in range(min(start, end), max(start, end)):
        if not line["any_segments"] or read(tapes, work, slot + step) < 0.5:
            if segments[step] != BARE:
                return -np.inf
            segments[step], marked = mark, True
    return float(np.log(ways)) if marked else -np.inf
