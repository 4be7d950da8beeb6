"""Whether a work has nothing but what a closed sketch pins."""

import numpy as np

from stijl.engine.conformance.plan import LOW
from stijl.engine.conformance.scene import (
    Scene,
    has_tone,
    is_hidden,
    is_near,
    is_on_top,
    is_pinned_inset,
    is_pinned_point,
    is_square_hidden,
    is_whole,
    is_within,
    lies_on,
    position_of,
    shorter_side,
    sides_of,
    span_of,
)
from stijl.grammar.cells import sides_of as points_of
from stijl.grammar.geometry import Floats, Row
from stijl.grammar.grid import SEAM, is_line
from stijl.grammar.kernel import called_kernel, inline_kernel
from stijl.grammar.language.widths import WIDTHS_IN_A_SIDE
from stijl.grammar.lozenges import place_shows, squares_show
from stijl.grammar.words import VERTICAL, WHITE, X, Y


@called_kernel
def adds_nothing(scene: Scene) -> bool:
    for axis in range(2):
        for at in range(len(scene.work.points[axis])):
            if not (has_only_pinned_lines(scene, axis, at) and has_only_pinned_seams(scene, axis, at)):
                return False
    xs, ys = scene.work.points
    for x in range(len(xs) - 1):
        for y in range(len(ys) - 1):
            is_painted = scene.grid.colors[x, y] != WHITE and not is_square_hidden(scene, x, y)
            if is_painted and not is_colored(scene, middle(xs, x), middle(ys, y)):
                return False
    return has_only_pinned_layers(scene)


@called_kernel
def has_only_pinned_layers(scene: Scene) -> bool:
    """Each inset is a pin's, and so is each crossing that has the vertical on top."""
    work, are_pinned = scene.work, True
    for inset in work.insets:
        are_pinned &= is_pinned_inset(scene, inset) or not squares_show(work, *points_of(inset))
    for over in work.overs:
        x, y = work.points[X][over["x"]], work.points[Y][over["y"]]
        found = not is_on_top(scene, VERTICAL, int(over["x"]), int(over["y"]))
        for pin in scene.plan.overs:
            found |= is_near(scene, scene.positions[pin[X]], x) and is_near(scene, scene.positions[pin[Y]], y)
        are_pinned &= found
    return are_pinned


@inline_kernel
def middle(points: Floats, step: int) -> float:
    return float(points[step] + points[step + 1]) / 2


@called_kernel
def has_only_pinned_lines(scene: Scene, axis: int, at: int) -> bool:
    """Each segment is a pin's, each line ends on the sketch's grid points, and there are no more lines than pins."""
    position, along = scene.work.points[axis][at], scene.work.points[1 - axis]
    lines, was_line = 0, False
    for step in range(len(along)):
        is_drawn = step < len(along) - 1 and is_line(scene.grid, axis, at, step)
        is_drawn = is_drawn and not is_hidden(scene, axis, at, step)
        is_an_end = is_drawn != was_line and place_shows(scene.work, axis, position, along[step])
        if is_an_end and not is_pinned_point(scene, 1 - axis, along[step]):
            return False
        if is_drawn and not is_pinned_segment(scene, scene.work.pieces[scene.grid.segments[axis, at, step]], step):
            return False
        lines, was_line = lines + int(is_drawn and not was_line), is_drawn
    for line in scene.plan.lines:
        if lies_on(scene, line, axis, position):
            lines -= len(along) if line["any_segments"] else 1
    return lines <= 0


@called_kernel
def is_pinned_segment(scene: Scene, piece: Row, step: int) -> bool:
    axis, along = piece["axis"], scene.work.points[1 - piece["axis"]]
    position, sharing, found, has_loose_end = scene.work.points[axis][piece["at"]], 0, False, False
    for line in scene.plan.lines:
        if not lies_on(scene, line, axis, position):
            continue
        sharing += 1
        low, high = span_of(scene, line)
        if low < middle(along, step) < high and has_pinned_sizes(scene, line, piece) and has_tone(piece, line):
            found = True
            has_loose_end = not is_whole(scene, line) and not line["any_segments"] and runs_past(scene, line, piece)
    return found and not (has_loose_end and sharing == 1)


@inline_kernel
def has_pinned_sizes(scene: Scene, line: Row, piece: Row) -> bool:
    if piece["start_gap"] + piece["end_gap"] > 0 and np.isnan(line["start_gap"][LOW, 0]) & np.isnan(
        line["end_gap"][LOW, 0]
    ):
        return False
    if np.isnan(line["width"][LOW, 0]):
        return is_near(scene, piece["width"], shorter_side(scene) / WIDTHS_IN_A_SIDE)
    return is_within(scene, line["width"], piece["width"], scene.work.canvas[piece["axis"]])


@called_kernel
def runs_past(scene: Scene, line: Row, piece: Row) -> bool:
    """Whether a piece goes through the one pinned end of its line."""
    along = scene.work.points[1 - piece["axis"]]
    start, end = position_of(scene, line["start"]), position_of(scene, line["end"])
    pinned = end if np.isnan(start) else start
    return bool(along[piece["start"]] + scene.slack < pinned < along[piece["end"]] - scene.slack)


@called_kernel
def has_only_pinned_seams(scene: Scene, axis: int, at: int) -> bool:
    position, along = scene.work.points[axis][at], scene.work.points[1 - axis]
    for step in range(len(along) - 1):
        is_kept = scene.grid.segments[axis, at, step] != SEAM or is_hidden(scene, axis, at, step)
        for pin in scene.plan.colors[: 0 if is_kept else len(scene.plan.colors)]:
            (low, high), (start, end) = sides_of(scene, pin, axis), sides_of(scene, pin, 1 - axis)
            is_side = is_near(scene, position, low) or is_near(scene, position, high)
            is_kept |= pin["colors"] != 0 and is_side and start < middle(along, step) < end
        if not is_kept:
            return False
    return True


@called_kernel
def is_colored(scene: Scene, x: float, y: float) -> bool:
    found = False
    for pin in scene.plan.colors:
        (left, right), (top, bottom) = sides_of(scene, pin, X), sides_of(scene, pin, Y)
        found |= pin["colors"] != 0 and left < x < right and top < y < bottom
    return bool(found)
