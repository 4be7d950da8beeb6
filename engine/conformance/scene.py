"""One work, with positions for a sketch's grid points; and lengths compared as nearly as files keep them."""

from typing import NamedTuple

import numpy as np

from stijl.engine.conformance.plan import ANY_COLOR, HIGH, LOW, OPEN_END, STEP, Plan
from stijl.grammar.crossings import has_colored_lines, is_cross
from stijl.grammar.geometry import Floats, Row, Work
from stijl.grammar.grid import Grid
from stijl.grammar.kernel import called_kernel, inline_kernel
from stijl.grammar.lozenges import squares_show, stretch_shows
from stijl.grammar.words import NO_SHADE, X, Y

SLACK = 1e-6  # of the canvas's longer side
ABSENT = -1


class Scene(NamedTuple):
    work: Work
    grid: Grid
    plan: Plan
    positions: Floats  # [point]; NaN where the search has yet to come
    slack: float


@inline_kernel
def is_near(scene: Scene, one: float, other: float) -> bool:
    return bool(abs(one - other) <= scene.slack)


@inline_kernel
def length_of(length: Floats, side: float) -> float:
    return float(length[0] + length[1] * side)


@inline_kernel
def is_multiple(scene: Scene, value: float, step: float) -> bool:
    return bool(step <= 0 or abs(value - np.floor(value / step + 0.5) * step) <= scene.slack)


@called_kernel
def is_within(scene: Scene, values: Floats, value: float, side: float) -> bool:
    """Anything is within no range."""
    if np.isnan(values[LOW, 0]):
        return True
    one, other = length_of(values[LOW], side), length_of(values[HIGH], side)
    low, high = min(one, other), max(one, other)
    is_step = is_multiple(scene, value - low, length_of(values[STEP], side))
    return low - scene.slack <= value <= high + scene.slack and is_step


@called_kernel
def index_of(scene: Scene, axis: int, position: float) -> int:
    """The number of the work's grid point at a position, or ABSENT."""
    points = scene.work.points[axis]
    for index in range(len(points)):
        if is_near(scene, points[index], position):
            return index
    return ABSENT


@called_kernel
def steps_over(scene: Scene, axis: int, one: float, other: float) -> tuple[int, int]:
    """The first of the steps between the work's grid points that overlap a stretch, and the one after the last."""
    points, first, stop = scene.work.points[axis], 0, 0
    for step in range(len(points) - 1):
        first += int(points[step + 1] <= min(one, other) + scene.slack)
        stop += int(points[step] < max(one, other) - scene.slack)
    return first, stop


@inline_kernel
def position_of(scene: Scene, point: int) -> float:
    return np.nan if point == OPEN_END else float(scene.positions[point])


@called_kernel
def span_of(scene: Scene, line: Row) -> tuple[float, float]:
    """All that a line pin can cover. With an end that is open or not yet placed, that is the whole side."""
    start, end = position_of(scene, line["start"]), position_of(scene, line["end"])
    if np.isnan(start) or np.isnan(end):
        return 0.0, scene.work.canvas[1 - line["axis"]]
    return min(start, end), max(start, end)


@inline_kernel
def is_whole(scene: Scene, line: Row) -> bool:
    """Whether a line pin covers all of its span."""
    return not (line["any_segments"] or np.isnan(position_of(scene, line["start"]) + position_of(scene, line["end"])))


@inline_kernel
def lies_on(scene: Scene, line: Row, axis: int, position: float) -> bool:
    return bool(line["axis"] == axis and is_near(scene, scene.positions[line["point"]], position))


@inline_kernel
def sides_of(scene: Scene, pin: Row, axis: int) -> tuple[float, float]:
    one = scene.positions[pin["left"] if axis == X else pin["top"]]
    other = scene.positions[pin["right"] if axis == X else pin["bottom"]]
    return min(one, other), max(one, other)


@inline_kernel
def is_edge(scene: Scene, axis: int, position: float) -> bool:
    return is_near(scene, position, 0.0) or is_near(scene, position, scene.work.canvas[axis])


@inline_kernel
def shorter_side(scene: Scene) -> float:
    return min(scene.work.canvas[X], scene.work.canvas[Y])


@called_kernel
def is_pinned_point(scene: Scene, axis: int, position: float) -> bool:
    found = False
    for number, point in enumerate(scene.plan.points):
        found |= point["axis"] == axis and is_near(scene, scene.positions[number], position)
    return found


@called_kernel
def is_hidden(scene: Scene, axis: int, at: int, step: int) -> bool:
    """A segment that a lozenge hides keeps any pin."""
    return not stretch_shows(scene.work, axis, at, step, step + 1)


@called_kernel
def is_square_hidden(scene: Scene, x: int, y: int) -> bool:
    return not squares_show(scene.work, x, y, x + 1, y + 1)


@inline_kernel
def has_shade(part: Row, pin: Row) -> bool:
    """A work that gives no shade keeps any, since not every format holds shades."""
    return bool((pin["shade"] == NO_SHADE) | (part["shade"] == NO_SHADE) | (part["shade"] == pin["shade"]))


@inline_kernel
def has_tone(piece: Row, line: Row) -> bool:
    return bool(line["color"] == ANY_COLOR or (piece["color"] == line["color"] and has_shade(piece, line)))


@called_kernel
def is_inset_of(scene: Scene, inset: Row, pin: Row, images: bool) -> bool:
    """With `images`, it may also be the pin's image in one of the sketch's mirrors."""
    is_so = pin["colors"] == 1 << int(inset["color"]) and has_shade(inset, pin)
    for axis in range(2):
        (low, high), points, side = sides_of(scene, pin, axis), scene.work.points[axis], scene.work.canvas[axis]
        near, far = (
            points[inset["left"] if axis == X else inset["top"]],
            points[inset["right"] if axis == X else inset["bottom"]],
        )
        is_image = (
            images
            and scene.plan.mirrors[axis]
            and is_near(scene, side - far, low)
            and is_near(scene, side - near, high)
        )
        is_so = is_so and (is_image or (is_near(scene, near, low) and is_near(scene, far, high)))
    return bool(is_so)


@called_kernel
def is_pinned_inset(scene: Scene, inset: Row) -> bool:
    found = False
    for pin in scene.plan.insets:
        found |= is_inset_of(scene, inset, pin, True)
    return found


@called_kernel
def is_on_top(scene: Scene, axis: int, x: int, y: int) -> bool:
    """Whether it shows that the line of this direction is on top, where two cross."""
    work, grid = scene.work, scene.grid
    is_woven = is_cross(work, grid, x, y) and squares_show(work, x, y, x, y) and has_colored_lines(work)
    return bool(is_woven and grid.on_top[x, y] == axis)
