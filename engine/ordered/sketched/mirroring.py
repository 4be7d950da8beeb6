"""Symmetric works. The walk fills the top left half or quarter, whose far edges are the axes, and that is unfolded.

A line along such an edge lies on the axis. A line or a colour that reaches it becomes one with its image.
"""

import itertools

import numpy as np

from stijl.engine.conformance.matching import Matcher
from stijl.engine.conformance.plan import KINDS, SHAPE
from stijl.engine.ordered.drawing import Frames
from stijl.engine.ordered.state import MOST_PINNED_POINTS
from stijl.engine.pins import EXACT, ON_GRID, Placed
from stijl.engine.sampler import Narrowing
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import (
    MAX_GRID_POINTS,
    Bools,
    Floats,
    Geometry,
    Row,
    Work,
    allocate,
    taken,
    trimmed,
    work_at,
)
from stijl.grammar.info import Info
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.sketch import Sketch
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH, X, Y

MOST_MIRRORED_POINTS = MOST_PINNED_POINTS // 3


class Mirrors:
    def __init__(self, sketch: Sketch) -> None:
        self._mirrors, self._axes = np.array(sketch.mirrors), np.array([point.axis for point in sketch.points])
        self._is_open = np.array([point.is_open for point in sketch.points])
        # A pin may be at odds with its own image, or another's, in ways that the folded work no longer shows.
        self._matcher = Matcher(sketch, kinds={*KINDS} - {SHAPE}) if sketch.lines or len(sketch.colors) > 1 else None

    def part_of(self, frames: Frames) -> Frames:
        """A grid that is not its own mirror image leaves no place for an added grid point."""
        canvas = np.where(self._mirrors, np.round(frames.canvas / 2, EXACT), frames.canvas)
        is_uneven = self._mirrors & ~_is_on_grid(frames.canvas, frames.modules)
        return Frames(canvas, np.where(is_uneven, frames.canvas, frames.modules), frames.widths)

    def narrowed(self, whole: Narrowing) -> Narrowing:
        """The counts that the part may have: those that unfolding could turn into one that is allowed."""
        copies = 2 ** int(self._mirrors.sum())
        of_lines, of_areas = (_becoming(allowed.shape[1], copies) for allowed in whole)
        return Narrowing(of_lines @ whole.lines @ of_lines.T, whole.areas @ of_areas.T)

    def unfolded(self, works: Geometry, weights: Floats, placed: Placed, modules: Floats) -> Geometry:
        """The whole works. Those that then break the sketch lose their weight."""
        for axis in itertools.compress((X, Y), self._mirrors):
            middle = works.canvas[:, axis]
            is_pinned = (placed.positions[:, self._axes == axis] == middle[:, None]).any(axis=1)
            has_axis, points = is_pinned.copy(), 2 * max(len(works.xs), len(works.ys))
            out = allocate(len(weights), points, 2 * len(works.pieces), 2 * len(works.paints))
            runner(_unfold, len(weights))(works, axis, np.ascontiguousarray(placed.canvas), weights, has_axis, out)
            weights *= ~has_axis | is_pinned | _is_on_grid(middle, modules[:, axis])
            works = trimmed(out)
            weights *= np.diff(works.x_offsets if axis == X else works.y_offsets) <= MAX_GRID_POINTS
        if self._matcher and len(made := np.flatnonzero(weights)):
            known = np.where(self._is_open, placed.positions[made], np.nan)
            broken, _, _ = self._matcher.matches(Batch.sharing(taken(works, made), Info(), made), known)
            weights[made] *= ~broken.any(axis=1)
        return works


def _is_on_grid(positions: Floats, modules: Floats) -> Bools:
    return np.asarray(np.round(positions / np.where(modules, modules, np.inf), ON_GRID) % 1 == 0)


def _becoming(counts: int, copies: int) -> Bools:
    """[count in the part, count in the whole]"""
    part, whole = np.ogrid[:counts, :counts]
    return np.asarray((part <= whole) & (whole <= copies * part))


@inline_kernel
def _image(position: float, side: float) -> float:
    return float(np.rint((side - position) * 10.0**EXACT) / 10.0**EXACT) if position else side


@inline_kernel
def folded(position: float, side: float, part: float) -> float:
    """A position, or its image if that is the one in the part."""
    return position if position <= part else min(_image(position, side), part)


@inline_kernel
def folded_span(one: float, other: float, side: float, part: float) -> tuple[float, float]:
    """The ends of a stretch, folded. If it crosses the axis, the end that is nearer to the axis stops there."""
    first, second = folded(one, side, part), folded(other, side, part)
    if min(one, other) < part < max(one, other):
        return (first, part) if first <= second else (part, second)
    return first, second


@inline_kernel
def swap_fills(piece: Row) -> None:
    """For a piece whose two sides have changed places."""
    start, end = piece["start_fill"], piece["end_fill"]
    piece["start_fill"] = start if start == FILL_BOTH else FILL_BEFORE + FILL_AFTER - start
    piece["end_fill"] = end if end == FILL_BOTH else FILL_BEFORE + FILL_AFTER - end


@kernel
def _unfold(parts: Geometry, axis: int, canvas: Floats, weights: Floats, has_axis: Bools, out: Geometry) -> None:
    """The axis stays a grid point where `has_axis` asks for it, and where a line lies on it, which that then tells."""
    for i in range(len(weights)):
        part = work_at(parts, i)
        if not weights[i]:
            part = Work(
                part.canvas, part.points, part.pieces[:0], part.paints[:0], part.insets, part.overs, part.lozenge
            )
        middle = len(part.points[axis]) - 1
        for piece in part.pieces:
            has_axis[i] |= piece["axis"] == axis and piece["at"] == middle
        last = 2 * middle - 1 + has_axis[i]
        for each, (points, offsets) in enumerate(((out.xs, out.x_offsets), (out.ys, out.y_offsets))):
            for number, position in enumerate(part.points[each]):
                points[offsets[i] + number] = position
            offsets[i + 1] = offsets[i] + (last + 1 if each == axis else len(part.points[each]))
            for number in range(middle if each == axis else 0):
                points[offsets[i] + last - number] = _image(part.points[axis][number], canvas[i, axis])
            out.canvas[i, each] = canvas[i, each] if each == axis else part.canvas[each]
        out.piece_offsets[i + 1] = _unfold_pieces(part, axis, last, out, out.piece_offsets[i])
        out.paint_offsets[i + 1] = _unfold_paints(part, axis, last, out, out.paint_offsets[i])


@kernel
def _unfold_pieces(part: Work, axis: int, last: int, out: Geometry, row: int) -> int:
    """Write from a row on, and answer with the next. Grid point n has the image `last - n`."""
    middle = len(part.points[axis]) - 1
    for piece in part.pieces:
        is_own_image = (piece["at"] if piece["axis"] == axis else piece["end"]) == middle
        out.pieces[row] = out.pieces[row + (not is_own_image)] = piece
        row += 2 - is_own_image
        image = out.pieces[row - 1]
        if piece["axis"] != axis:
            image["end"], image["end_gap"], image["end_fill"] = (
                last - piece["start"],
                piece["start_gap"],
                piece["start_fill"],
            )
            if not is_own_image:
                image["start"], image["start_gap"], image["start_fill"] = last - piece["end"], 0.0, FILL_BOTH
        elif is_own_image:
            image["start_fill"] = image["end_fill"] = FILL_BOTH
        else:
            image["at"] = last - piece["at"]
            swap_fills(image)
    return row


@kernel
def _unfold_paints(part: Work, axis: int, last: int, out: Geometry, row: int) -> int:
    for paint in part.paints:
        near, far = (paint["left"], paint["right"]) if axis == X else (paint["top"], paint["bottom"])
        is_own_image = far == len(part.points[axis]) - 1
        out.paints[row] = out.paints[row + (not is_own_image)] = paint
        row += 2 - is_own_image
        image, start = out.paints[row - 1], near if is_own_image else last - far
        if axis == X:
            image["left"], image["right"] = start, last - near
        else:
            image["top"], image["bottom"] = start, last - near
    return row
