"""Where lines and seams could run unseen."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stijl.engine import pins
from stijl.engine.restoring.visible import Visible
from stijl.grammar.batch import Piece
from stijl.grammar.boxes import faces
from stijl.grammar.masks import Span
from stijl.grammar.structure import structure
from stijl.grammar.words import X, Y

# In shares of the side:
PITCH = 0.02  # between the places that a hidden line may have
CLEARANCE = 0.012  # that a hidden line keeps from the mask's side, so as not to trace it
NARROW = 0.08  # a rectangle that may hide a line in its middle, with no clearance


class Track(NamedTuple):
    """Room for a line or, with no width, a seam: over all that is `seen` of it, and at most to the ends of `reach`."""

    axis: int
    at: float
    width: float
    reach: Span
    seen: Piece | None = None


def seen_tracks(visible: Visible) -> Iterator[Track]:
    strokes, mask = structure(visible.work.batch, orders=False).strokes, visible.mask
    seams = itertools.starmap(Piece, strokes[strokes["seam"]][["axis", "position", "low", "high", "width"]].tolist())
    for piece in (*visible.pieces, *(part for seam in seams for part in mask.seen_of_piece(seam))):
        start, end = piece.start, piece.end
        for low, high in mask.runs(piece.axis, piece.at, piece.width):
            start = min(start, low) if low - mask.slack <= piece.start <= high + mask.slack else start
            end = max(end, high) if low - mask.slack <= piece.end <= high + mask.slack else end
        yield Track(piece.axis, piece.at, piece.width, (start, end), piece)


def hidden_tracks(visible: Visible) -> Iterator[Track]:
    """Those that are wholly under the mask."""
    for axis in (X, Y):
        side = visible.canvas[axis]
        for at, clearance in sorted(_places(visible, axis).items()):
            line_width = _width_at(visible, axis, at)
            low, high = faces(at, line_width, side)
            for width in [line_width] * (low >= 0 and high <= side) + [0.0] * (0 < at < side):
                low, high = faces(at, width, side)
                low, high = max(low - clearance, 0.0), min(high + clearance, side)  # the canvas's edge needs none
                yield from (
                    Track(axis, at, width, run) for run in visible.mask.runs(axis, (low + high) / 2, high - low)
                )


def _places(visible: Visible, axis: int) -> dict[float, float]:
    """The positions that a hidden line or seam may have, each with the clearance that it needs."""
    side, sketch = visible.canvas[axis], visible.sketch
    steps = pins.tidy(np.arange(PITCH / 2, 1, PITCH) * side, np.array(side))
    pinned = [at for at, point in zip(visible.positions, sketch.points, strict=True) if point.axis == axis]
    narrow = [box[axis::2] for box in visible.mask.rectangles if box[axis + 2] - box[axis] < NARROW * side]
    if sketch.grid:
        module, narrow = sketch.grid[axis].along(side), []
        steps = (np.rint(steps / module) * module).round(pins.EXACT)
    middles = {(low + high) / 2: 2 * visible.mask.slack for low, high in narrow}
    return dict.fromkeys([*steps.tolist(), *pinned], CLEARANCE * side) | middles


def _width_at(visible: Visible, axis: int, at: float) -> float:
    """That of the nearest parallel line, unless the sketch says."""
    nearest = min(visible.pieces, key=lambda piece: (piece.axis != axis, abs(piece.at - at)), default=None)
    return nearest.width if nearest and not visible.sketch.line_width else visible.line_width
