"""The test for each kind of pin. Each answers with whether the work keeps it, where the scene has the grid points."""

import numpy as np

from stijl.engine.conformance import plan
from stijl.engine.conformance.closure import adds_nothing
from stijl.engine.conformance.mirroring import is_symmetric
from stijl.engine.conformance.scene import (
    ABSENT,
    Scene,
    has_shade,
    has_tone,
    index_of,
    is_edge,
    is_hidden,
    is_inset_of,
    is_multiple,
    is_near,
    is_on_top,
    is_pinned_inset,
    is_pinned_point,
    is_square_hidden,
    is_whole,
    is_within,
    length_of,
    lies_on,
    position_of,
    shorter_side,
    sides_of,
    span_of,
    steps_over,
)
from stijl.grammar.boxes import piece_faces, piece_tips
from stijl.grammar.geometry import Floats, Row
from stijl.grammar.grid import UNPAINTED, is_boundary, is_line
from stijl.grammar.kernel import called_kernel, inline_kernel
from stijl.grammar.lozenges import hidden_length, place_shows, shows
from stijl.grammar.words import HORIZONTAL, X, Y


@called_kernel
def passes(scene: Scene, kind: int, pin: int, values: Floats) -> bool:
    """`values` are what the factors of a form multiply."""
    if kind == plan.CANVAS:
        return is_within(scene, scene.plan.canvas[pin], scene.work.canvas[pin], 0.0)
    if kind == plan.SHAPE:
        return scene.work.lozenge == scene.plan.lozenge
    if kind == plan.INSET:
        return has_inset(scene, scene.plan.insets[pin])
    if kind == plan.OVER:
        return is_over(scene, scene.plan.overs[pin, X], scene.plan.overs[pin, Y])
    if kind == plan.POINT:
        return is_in_range(scene, pin, scene.positions[pin], value_of(scene.plan.forms[pin], values))
    if kind == plan.LINE:
        return has_line(scene, scene.plan.lines[pin])
    if kind == plan.APART:
        return is_apart(scene, pin)
    if kind == plan.COLOR:
        return has_color(scene, scene.plan.colors[pin])
    if kind == plan.CLEAR:
        return is_clear(scene, scene.plan.colors[pin])
    if kind == plan.FRAME:
        return is_framed(scene, scene.plan.colors[pin])
    if kind == plan.WIDTH:
        return has_line_width(scene)
    if kind == plan.GRID:
        return is_on_grid(scene)
    return is_symmetric(scene, pin) if kind == plan.MIRROR else adds_nothing(scene)


@called_kernel
def value_of(form: Floats, values: Floats) -> float:
    total = 0.0
    for number in range(len(form)):
        total += form[number] * values[number]
    return total


@called_kernel
def is_in_range(scene: Scene, number: int, position: float, base: float) -> bool:
    point = scene.plan.points[number]
    axis, side = point["axis"], scene.work.canvas[point["axis"]]
    if not -scene.slack <= position <= side + scene.slack:
        return False
    on_grid = is_multiple(scene, position, length_of(scene.plan.grid[axis], side))
    return not point["is_open"] or (on_grid and is_within(scene, point["at"], position - base, side))


@called_kernel
def has_inset(scene: Scene, pin: Row) -> bool:
    (left, right), (top, bottom) = sides_of(scene, pin, X), sides_of(scene, pin, Y)
    found = not shows(scene.work, X, (left, right), (top, bottom))
    for inset in scene.work.insets:
        found |= is_inset_of(scene, inset, pin, False)
    return found


@called_kernel
def is_over(scene: Scene, x_point: int, y_point: int) -> bool:
    x, y = index_of(scene, X, scene.positions[x_point]), index_of(scene, Y, scene.positions[y_point])
    return x == ABSENT or y == ABSENT or not is_on_top(scene, HORIZONTAL, x, y)


@inline_kernel
def has_ink(scene: Scene, line: Row, at: int, step: int) -> bool:
    """Of the pin's width and colour."""
    axis = line["axis"]
    if not (0 <= step < len(scene.work.points[1 - axis]) - 1 and is_line(scene.grid, axis, at, step)):
        return False
    piece = scene.work.pieces[scene.grid.segments[axis, at, step]]
    return has_tone(piece, line) and is_within(scene, line["width"], piece["width"], scene.work.canvas[axis])


@called_kernel
def has_line(scene: Scene, line: Row) -> bool:
    """A line may run on past a pinned end, since a style may carry it on."""
    position, (low, high) = scene.positions[line["point"]], span_of(scene, line)
    at = index_of(scene, line["axis"], position)
    if at == ABSENT:
        return not shows(scene.work, line["axis"], (position, position), (low, high))
    first, stop = steps_over(scene, 1 - line["axis"], low, high)
    covered = lacking = 0
    for step in range(first, stop):
        if has_ink(scene, line, at, step):
            covered += 1
        elif not is_hidden(scene, line["axis"], at, step):
            lacking += 1
    if first >= stop or (lacking > 0 and (covered == 0 or is_whole(scene, line))):
        return False
    keeps_start = has_end(scene, line, at, line["start"], line["start_gap"], line["start_fill"])
    return keeps_start and has_end(scene, line, at, line["end"], line["end_gap"], line["end_fill"])


@called_kernel
def has_end(scene: Scene, line: Row, at: int, point: int, gap: Floats, fill: int) -> bool:
    """Whether the line reaches this end, and stops as far short of it as the pin says."""
    axis, position = line["axis"], position_of(scene, point)
    if np.isnan(position):
        return True
    if not place_shows(scene.work, axis, scene.work.points[axis][at], position):
        return has_hidden_end(scene, line, at, position, gap)
    first, stop = steps_over(scene, 1 - axis, position - 3 * scene.slack, position + 3 * scene.slack)
    along, reaches = scene.work.points[1 - axis], bool(line["any_segments"])
    for step in range(first, stop):
        if not has_ink(scene, line, at, step):
            continue
        reaches, piece = True, scene.work.pieces[scene.grid.segments[axis, at, step]]
        starts = is_near(scene, along[piece["start"]], position)
        if starts or is_near(scene, along[piece["end"]], position):
            size, filled = (
                (piece["start_gap"], piece["start_fill"]) if starts else (piece["end_gap"], piece["end_fill"])
            )
            if np.isnan(gap[plan.LOW, 0]):
                if size > scene.slack and not line["any_segments"]:
                    return False
            elif not is_within(scene, gap, size, scene.work.canvas[1 - axis]) or (
                size > 0 and filled != fill and parts_colors(scene, axis, at, step)
            ):
                return False
    return reaches


@called_kernel
def has_hidden_end(scene: Scene, line: Row, at: int, position: float, gap: Floats) -> bool:
    """All that can show of an end that a lozenge hides is a gap that brings the line's tip into view."""
    axis, side = line["axis"], scene.work.canvas[1 - line["axis"]]
    is_start, across = 2 * position < side, scene.work.points[axis][at]
    for piece in scene.work.pieces:
        start, end = piece_tips(scene.work, piece)
        tip, size = (start, piece["start_gap"]) if is_start else (end, piece["end_gap"])
        if piece["axis"] == axis and piece["at"] == at and size > 0 and place_shows(scene.work, axis, across, tip):
            return not np.isnan(gap[plan.LOW, 0]) and is_within(scene, gap, abs(tip - position), side)
    to_edge = hidden_length(scene.work, axis, across) - min(position, side - position)
    return not length_of(gap[plan.LOW], side) > to_edge + scene.slack


@inline_kernel
def parts_colors(scene: Scene, axis: int, at: int, step: int) -> bool:
    """Only then does it show which neighbour fills a gap."""
    colors = scene.grid.colors
    if not 0 < at < len(scene.work.points[axis]) - 1:
        return False
    return bool(colors[at - 1, step] != colors[at, step] if axis == X else colors[step, at - 1] != colors[step, at])


@called_kernel
def is_apart(scene: Scene, number: int) -> bool:
    """One stretch of line cannot stand for two pins."""
    line = scene.plan.lines[number]
    axis, position = line["axis"], scene.positions[line["point"]]
    if not has_line(scene, line):
        return True  # that is another test's to say
    low, high = span_of(scene, line)
    sharing = 0
    for rival, other in enumerate(scene.plan.lines):
        if lies_on(scene, other, axis, position):
            sharing += 1
            start, end = span_of(scene, other)
            both_whole = rival != number and is_whole(scene, line) and is_whole(scene, other)
            if both_whole and min(high, end) - max(low, start) > scene.slack:
                return False
    return sharing == 1 or sharing <= stretches_on(scene, axis, position)


@called_kernel
def stretches_on(scene: Scene, axis: int, position: float) -> int:
    """The most stretches that a grid line's ink can be cut into: at the work's grid points, and at the sketch's."""
    at, count = index_of(scene, axis, position), 0
    for step in range(len(scene.work.points[1 - axis]) - 1):
        count += int(is_line(scene.grid, axis, at, step))
    for number, point in enumerate(scene.plan.points):
        count += int(point["axis"] != axis and index_of(scene, 1 - axis, scene.positions[number]) == ABSENT)
    return count


@called_kernel
def has_color(scene: Scene, pin: Row) -> bool:
    (left, right), (top, bottom) = sides_of(scene, pin, X), sides_of(scene, pin, Y)
    (first_x, stop_x), (first_y, stop_y) = steps_over(scene, X, left, right), steps_over(scene, Y, top, bottom)
    is_kept = min(right - left, bottom - top) > scene.slack and first_x < stop_x and first_y < stop_y
    allowed = int(pin["colors"])
    for x in range(first_x, stop_x):
        for y in range(first_y, stop_y):
            if not is_square_hidden(scene, x, y):
                color, paint = int(scene.grid.colors[x, y]), scene.grid.paints[x, y]
                is_kept &= allowed >> color & 1 == 1 and (
                    paint == UNPAINTED or has_shade(scene.work.paints[paint], pin)
                )
                allowed = allowed if pin["each_cell"] else 1 << color
    return bool(is_kept)


@called_kernel
def is_clear(scene: Scene, pin: Row) -> bool:
    for piece in scene.work.pieces:
        axis = piece["axis"]
        position = scene.work.points[axis][piece["at"]]
        (low, high), (first, last) = sides_of(scene, pin, axis), sides_of(scene, pin, 1 - axis)
        (near, far), (start, end) = piece_faces(scene.work, piece), piece_tips(scene.work, piece)
        start, end = max(start, first), min(end, last)
        enters = min(far, high) - max(near, low) > scene.slack and end - start > scene.slack
        enters = enters and shows(scene.work, axis, (max(near, low), min(far, high)), (start, end))
        on_a_side = is_near(scene, position, low) or is_near(scene, position, high)
        if enters and not on_a_side and not is_pinned_whole(scene, axis, position, start, end):
            return False
    (left, right), (top, bottom), (xs, ys) = sides_of(scene, pin, X), sides_of(scene, pin, Y), scene.work.points
    for inset in scene.work.insets:
        across = max(xs[inset["left"]], left), min(xs[inset["right"]], right)
        down = max(ys[inset["top"]], top), min(ys[inset["bottom"]], bottom)
        enters = min(across[1] - across[0], down[1] - down[0]) > scene.slack and shows(scene.work, X, across, down)
        if enters and not is_pinned_inset(scene, inset):
            return False
    return True


@called_kernel
def is_pinned_whole(scene: Scene, axis: int, position: float, start: float, end: float) -> bool:
    """Whether pins with two fixed ends cover this stretch between them."""
    reached, moved = start, True
    while moved:
        moved = False
        for line in scene.plan.lines:
            if lies_on(scene, line, axis, position) and is_whole(scene, line):
                low, high = span_of(scene, line)
                if low - scene.slack <= reached < high:
                    reached, moved = high, True
    return reached >= end - scene.slack


@called_kernel
def is_framed(scene: Scene, pin: Row) -> bool:
    for axis in range(2):
        start, end = sides_of(scene, pin, 1 - axis)
        first, stop = steps_over(scene, 1 - axis, start, end)
        for position in sides_of(scene, pin, axis):
            at = index_of(scene, axis, position)
            for step in range(first, first if is_edge(scene, axis, position) else stop):
                if at == ABSENT or not (is_line(scene.grid, axis, at, step) or is_hidden(scene, axis, at, step)):
                    return False
    return True


@called_kernel
def has_line_width(scene: Scene) -> bool:
    for piece in scene.work.pieces:
        axis, width = piece["axis"], piece["width"]
        if is_within(scene, scene.plan.line_width, width, shorter_side(scene)):
            continue
        position, along = scene.work.points[axis][piece["at"]], scene.work.points[1 - axis]
        for step in range(piece["start"], piece["end"]):
            is_pinned = is_hidden(scene, axis, piece["at"], step)
            for line in scene.plan.lines:
                if lies_on(scene, line, axis, position) and not np.isnan(line["width"][plan.LOW, 0]):
                    low, high = span_of(scene, line)
                    is_its_width = is_within(scene, line["width"], width, scene.work.canvas[axis])
                    is_pinned |= is_its_width and low < (along[step] + along[step + 1]) / 2 < high
            if not is_pinned:
                return False
    return True


@called_kernel
def is_on_grid(scene: Scene) -> bool:
    for axis in range(2):
        side = scene.work.canvas[axis]
        for at, position in enumerate(scene.work.points[axis]):
            is_kept = is_multiple(scene, position, length_of(scene.plan.grid[axis], side))
            is_kept = is_kept or is_pinned_point(scene, axis, position)
            if is_kept or (scene.plan.mirrors[axis] and is_pinned_point(scene, axis, side - position)):
                continue
            for step in range(len(scene.work.points[1 - axis]) - 1):
                if is_boundary(scene.grid, axis, at, step) and not is_hidden(scene, axis, at, step):
                    return False
    return True
