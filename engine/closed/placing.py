"""Placements: a closed sketch's lengths with their values, and the grid that they make."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stijl.engine import pins
from stijl.engine.tape import Tapes
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.geometry import Bools, Floats, Ints
from stijl.grammar.language.widths import default_width
from stijl.grammar.sketch import Length, Range, Sketch
from stijl.grammar.words import MILLIMETRES, X, Y

USUAL_SIDE = 600.0  # mm
PROPORTION = 1.3  # an open side is within this factor of the other, or of the usual side


class Placements(NamedTuple):
    """There is a row for each work, or one row for them all."""

    canvas: Floats  # [row, axis]
    positions: Floats  # [row, point]
    ranks: Ints  # [row, point]: the number of its grid point
    widths: Floats  # [row, line]
    gaps: Floats  # [row, line, end]
    on_canvas: Bools  # [row]: whether every point is

    def at(self, rows: Ints) -> "Placements":
        return Placements._make(column[rows] for column in self)

    def by_order(self) -> Iterator[tuple[tuple[int, ...], Ints]]:
        """Each order of the points on the canvas, as their ranks, and the rows that have it."""
        groups: dict[tuple[int, ...], list[int]] = {}
        rows = np.flatnonzero(self.on_canvas)
        if len(rows) and (self.ranks == self.ranks[0]).all():
            return iter([(tuple(self.ranks[0].tolist()), rows)])
        for row, ranks in zip(rows.tolist(), self.ranks[rows].tolist(), strict=True):
            groups.setdefault(tuple(ranks), []).append(row)
        return ((ranks, np.array(members)) for ranks, members in groups.items())


def with_canvas(sketch: Sketch) -> Sketch:
    """The sketch with a range for each side that is wholly open, and without what only a style would use."""
    given = [side.high.units for side in sketch.canvas if side]
    usual = given[0] if given else USUAL_SIDE / MILLIMETRES.get(sketch.info.unit, 1.0)
    sides = []
    for axis, side in enumerate(sketch.canvas):
        farthest = max(point.at.high.units for point in sketch.points if point.axis == axis and point.at)
        middle = max(usual, farthest * PROPORTION * 1.05)
        low, high = (Length(float(f"{end:.3g}")) for end in (middle / PROPORTION, middle * PROPORTION))
        sides.append(side or Range(low, high))
    return replace(sketch, canvas=(sides[X], sides[Y]), line_width=None)


def place(sketch: Sketch, tapes: Tapes) -> pins.Placed:
    """For a sketch that has been through `with_canvas`."""
    return pins.place(sketch, tapes, np.ones((len(tapes.keys), 2)))


def ranked(sketch: Sketch, placed: pins.Placed) -> Placements:
    axes = np.array([point.axis for point in sketch.points])
    positions = placed.positions.clip(0, placed.canvas[:, axes])
    ranks = np.empty(positions.shape, np.int64)
    for columns in (np.flatnonzero(axes == X), np.flatnonzero(axes == Y)):
        order = columns[np.argsort(positions[:, columns], axis=1)]
        rises = np.diff(np.take_along_axis(positions, order, axis=1), axis=1, prepend=0.0) > 0
        np.put_along_axis(ranks, order, rises.cumsum(axis=1), axis=1)
    usual = default_width(placed.canvas[:, X], placed.canvas[:, Y])
    widths = np.where(np.isnan(placed.widths), usual[:, None], placed.widths)
    return Placements(placed.canvas, positions, ranks, widths, placed.gaps, (positions == placed.positions).all(axis=1))


def _open_lengths(sketch: Sketch) -> Iterator[tuple[Range | None, int, str, Place | None]]:
    """Each length that takes a slot, in the slots' order: its values, its axis, what it is, and where it stands."""
    for axis, side in enumerate(sketch.canvas):
        if not (side and side.is_fixed):
            yield side, axis, "canvas", sketch.places.get("canvas") or sketch.places.get("sketch")
    for point in sketch.points:
        if point.is_open:
            yield point.at, point.axis, "position", point.place
    for line in sketch.lines:
        axis = sketch.points[line.point].axis
        lengths = (line.width, axis, "width"), (line.start.gap, 1 - axis, "gap"), (line.end.gap, 1 - axis, "gap")
        yield from ((*length, line.place) for length in lengths if length[0] and not length[0].is_fixed)


def slot_of(sketch: Sketch, point: int) -> int:
    """The slot that places an open grid point."""
    return sum(
        name in ("canvas", "position")
        for _, _, name, _ in _open_lengths(replace(sketch, points=sketch.points[:point], lines=()))
    )


def _is_stepped(sketch: Sketch, values: Range | None, name: str) -> bool:
    return bool((values and values.step) or (sketch.grid and name == "position"))


def is_finite(sketch: Sketch) -> bool:
    return sketch.only and all(_is_stepped(sketch, values, name) for values, _, name, _ in _open_lengths(sketch))


def require_finite(sketch: Sketch) -> None:
    for unknown in sketch.unknowns:
        hint = "list the likeliest with 'stijl generate --best 10'"
        raise StijlError("an unknown rectangle has endless completions", hint, unknown.place)
    if not sketch.only:
        hint = "add the statement 'only', so that nothing is added; or draw some with 'stijl generate'"
        raise StijlError("an open sketch has endless completions", hint, sketch.places.get("sketch"))
    for values, _, name, where in _open_lengths(sketch):
        if not _is_stepped(sketch, values, name):
            hint = "give it a range with a step, as in '100..400 step 50'"
            hint += "; or give the sketch a module, as in 'grid 50'" if name == "position" else ""
            hint = "give it a size, as in 'canvas 600 x 600', or ranges with a step" if name == "canvas" else hint
            raise StijlError(f"this {name} can take endless values, so the completions cannot be listed", hint, where)


def _on_each_canvas(sketch: Sketch) -> Iterator[tuple[Sketch, list[int]]]:
    """The sketch with its canvas fixed in each way, and how many values each open length then has."""
    sides = [side for side in sketch.canvas if side]
    for steps in itertools.product(*(range(_count_values(side, side.high.units)) for side in sides)):
        width, height = (
            round(side.low.units + (step * side.step.along(side.high.units) if side.step else 0), pins.EXACT)
            for side, step in zip(sides, steps, strict=True)
        )
        fixed = replace(sketch, canvas=(Range.fixed(width), Range.fixed(height)), line_width=None)
        counts = [_count_values(values, (width, height)[axis]) for values, axis, *_ in _open_lengths(fixed)]
        for slot, point in enumerate(point for point in sketch.points if point.is_open):
            if sketch.grid and not (point.at and point.at.step):
                side = np.array((width, height)[point.axis])
                counts[slot] = max(
                    int(pins.modules_in(point, sketch.grid[point.axis].along(side), 0 * side, side)[1]), 0
                )
        yield fixed, counts


def _count_values(values: Range | None, side: float) -> int:
    if not (values and values.step):
        return 1
    low, high = np.sort(np.round([values.low.along(side), values.high.along(side)], pins.EXACT))
    return int(pins.steps_in(low, high, np.array(values.step.along(side))))


def count_placements(sketch: Sketch, most_canvases: int) -> float:
    """For a finite sketch; infinity if it has more than so many canvases."""
    if math.prod(_count_values(side, side.high.units) for side in sketch.canvas if side) > most_canvases:
        return math.inf
    return sum(math.prod(counts) for _, counts in _on_each_canvas(sketch))


def every_placement(sketch: Sketch, block: int) -> Iterator[Placements]:
    """For a finite sketch, in blocks. The length that is declared last changes fastest."""
    for fixed, counts in _on_each_canvas(sketch):
        for start in range(0, math.prod(counts), block):
            numbers = np.arange(start, min(start + block, math.prod(counts)))
            yield ranked(fixed, place(fixed, numbered_tapes(numbers, counts)))


def numbered_tapes(numbers: Ints, counts: list[int]) -> Tapes:
    """Number i of all the ways to choose one of so many values in each slot."""
    slots, rest = np.empty((len(numbers), len(counts))), numbers
    for slot, count in reversed(list(enumerate(counts))):
        rest, digit = np.divmod(rest, count)
        slots[:, slot] = (digit + 0.5) / count
    return Tapes(np.zeros(len(numbers), np.uint64), slots)
