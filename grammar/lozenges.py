"""What shows of a lozenge: the part of its rectangle that lies within the four slanting edges."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from stijl.grammar.geometry import Floats, Work
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.words import VERTICAL, X, Y

RIM = 1e-9  # of half a diagonal: what is this near a slanting edge is on it, and does not show

Span = tuple[float, float]
Corner = tuple[float, float]


@inline_kernel
def outwardness(low: float, high: float, side: float) -> float:
    """How near a stretch comes to the middle of its side: 0 if it holds it, and 1 at an edge."""
    return max(2 * low - side, side - 2 * high, 0.0) / side


@inline_kernel
def shows(work: Work, axis: int, across: Span, along: Span) -> bool:
    """Whether some of a box is in view, which may be flat or a point. `across` is on this axis."""
    if not work.lozenge:
        return True
    out = outwardness(across[0], across[1], work.canvas[axis]) + outwardness(along[0], along[1], work.canvas[1 - axis])
    return out < 1 - RIM


@inline_kernel
def place_shows(work: Work, axis: int, across: float, along: float) -> bool:
    return shows(work, axis, (across, across), (along, along))


@inline_kernel
def stretch_shows(work: Work, axis: int, at: int, start: int, end: int) -> bool:
    """Between grid points. A line along an edge is drawn inside, so it shows where it passes the lozenge's tip."""
    across, along, side = work.points[axis][at], work.points[1 - axis], work.canvas[axis]
    across = min(max(across, RIM * side), side - RIM * side)
    return shows(work, axis, (across, across), (along[start], along[end]))


@inline_kernel
def squares_show(work: Work, left: int, top: int, right: int, bottom: int) -> bool:
    xs, ys = work.points
    return shows(work, VERTICAL, (xs[left], xs[right]), (ys[top], ys[bottom]))


@inline_kernel
def hidden_length(work: Work, axis: int, position: float) -> float:
    """How much of each end of a line across the rectangle does not show."""
    return outwardness(position, position, work.canvas[axis]) * work.canvas[1 - axis] / 2 if work.lozenge else 0.0


@inline_kernel
def quadrant_area(u: Any, v: Any) -> Any:
    """Of the part of the box from the centre to (u, v) that has |u| + |v| < 1, with the sign of u * v."""
    across, down = np.minimum(np.abs(u), 1.0), np.minimum(np.abs(v), 1.0)
    return np.sign(u * v) * (across * down - np.maximum(across + down - 1.0, 0.0) ** 2 / 2)


@inline_kernel
def share_of(left: Any, top: Any, right: Any, bottom: Any) -> Any:
    """The share of a lozenge that a box covers, or each of an array. Its sides run from -1 to 1 over the canvas."""
    on_diagonal = quadrant_area(left, top) + quadrant_area(right, bottom)
    return (on_diagonal - quadrant_area(left, bottom) - quadrant_area(right, top)) / 2


def moment_of(left: Floats, top: Floats, right: Floats, bottom: Floats) -> Floats:
    """Likewise, each box's share times the mean x of what shows of it."""

    def from_centre(u: Floats, v: Floats) -> Floats:
        across, down = np.minimum(np.abs(u), 1.0), np.minimum(np.abs(v), 1.0)
        cut = np.maximum(across + down - 1.0, 0.0)  # the side of the corner that is hidden
        return np.asarray(np.sign(v) * (across**2 * down / 2 - cut**2 / 2 * (across - cut / 3)))

    on_diagonal = from_centre(left, top) + from_centre(right, bottom)
    return (on_diagonal - from_centre(left, bottom) - from_centre(right, top)) / 2


def tips(left: float, top: float, right: float, bottom: float) -> list[Corner]:
    """Those of the lozenge in this rectangle, clockwise from the top."""
    x, y = (left + right) / 2, (top + bottom) / 2
    return [(x, top), (right, y), (x, bottom), (left, y)]


def growth(canvas: Sequence[float], bleed: float) -> float:
    """How many times as large a lozenge is with a bleed beyond each slanting edge."""
    return 1 + 2 * bleed * math.hypot(*canvas) / (canvas[X] * canvas[Y])


def outline(box: Sequence[float], canvas: Sequence[float], bleed: float = 0.0) -> list[Corner]:
    """The corners of what shows of a box, or none, by Sutherland and Hodgman's clipping."""
    (left, top, right, bottom), (width, height), reach = box, canvas, growth(canvas, bleed)
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    for across, down in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        room = [reach - across * (2 * x / width - 1) - down * (2 * y / height - 1) for x, y in corners]
        if max(room) <= RIM:
            return []
        if min(room) < 0:
            corners = _within_edge(corners, room)
    return corners


def _within_edge(corners: list[Corner], room: list[float]) -> list[Corner]:
    kept = []
    for number, (x, y) in enumerate(corners):
        (last_x, last_y), before, now = corners[number - 1], room[number - 1], room[number]
        if before * now < 0:
            part = before / (before - now)
            kept.append((last_x + part * (x - last_x), last_y + part * (y - last_y)))
        if now >= 0:
            kept.append((x, y))
    return kept
