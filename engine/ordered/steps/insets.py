"""Insets. A white cell may have a bar from line to line. The bar is a row of bands, and a band may have a core."""

import math

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import faces_of, is_free
from stijl.engine.ordered.choosing import describe, note, offer
from stijl.engine.ordered.finish import Finishing, add_inset, concern, settle
from stijl.engine.ordered.state import FAR, NONE, Sides, log_share, middle
from stijl.engine.ordered.steps.dashes import LONGEST, Units, choose_run, place_of, units_between
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, WHITE, X, Y

NO_BAR = 2  # the other options are the axis on which its thickness lies
CORE = 0.45  # of each side of its band
LEAST_FOR_CORE = 4  # units
Span = tuple[float, float]


@kernel
def add_insets(finishing: Finishing) -> None:
    walk, board = finishing.walk, finishing.walk.board
    for number in range(board["cell_count"]):
        cell = board["cells"][number]
        if not is_free(cell):
            continue
        seen = _around_insets(finishing.seen, cell)
        concern(board, X, faces_of(cell, X), faces_of(cell, Y))
        describe(board, f.OUTWARD, max(abs(middle(board, cell, X) - 0.5), abs(middle(board, cell, Y) - 0.5)))
        for axis in range(2):
            (low, high), (start, end) = faces_of(cell, axis), faces_of(cell, 1 - axis)
            offer(board, axis, min(high - low, end - start) > board["usual_width"] / 2)
            note(board, f.BREADTH, axis, log_share(board, axis, high - low))
            note(board, f.LENGTH, axis, log_share(board, 1 - axis, end - start))
        offer(board, NO_BAR, 1.0)
        note(board, f.BREADTH, NO_BAR, 1.0)
        note(board, f.LENGTH, NO_BAR, 1.0)
        axis = settle(walk, choices.BAR, NO_BAR + 1, _axis_of_bar(cell, seen))
        if axis != NO_BAR:
            across = _choose_sides(
                finishing, units_between(board, *faces_of(cell, axis)), (seen[axis], seen[axis + FAR])
            )
            _add_bands(finishing, axis, across, units_between(board, *faces_of(cell, 1 - axis)))


@inline_kernel
def _choose_sides(finishing: Finishing, room: Units, seen: Span) -> Span:
    walk, board, per_unit = finishing.walk, finishing.walk.board, room.number / (room.end - room.start)
    most = min(room.number, LONGEST)
    for thickness in range(most + 1):
        offer(board, thickness, thickness > 0)
        note(board, f.SPARE, thickness, room.number - thickness)
    thickness = settle(walk, choices.BAR_THICKNESS, most + 1, _within((seen[1] - seen[0]) * per_unit, 1, most))
    spare = min(room.number - thickness, len(board["labels"]) - 1)
    for before in range(spare + 1):
        offer(board, before, 1.0)
        note(board, f.SPARE, before, min(before, spare - before))
    before = settle(walk, choices.BAR_POSITION, spare + 1, _within((seen[0] - room.start) * per_unit, 0, spare))
    return place_of(board, room, before), place_of(board, room, before + thickness)


@inline_kernel
def _add_bands(finishing: Finishing, axis: int, across: Span, units: Units) -> None:
    walk, made, seen = finishing
    board, done, last, barred = walk.board, 0, NONE, NONE
    rim, thickness = 0.85 * across[0] + 0.15 * across[1], units_between(board, *across).number
    while done < units.number:
        color, length = _inset_color(seen, axis, rim, place_of(board, units, done + 0.5)), 1
        while walk.guide is not None and done + length < units.number:
            if _inset_color(seen, axis, rim, place_of(board, units, done + length + 0.5)) != color:
                break
            length += 1
        describe(board, f.LAST_COLOR, last)
        last, length = choose_run(
            walk, choices.BAND_COLOR, choices.BAND_LENGTH, barred, units.number - done, (color, length)
        )
        along = place_of(board, units, done), place_of(board, units, done + length)
        done, barred = done + length, last if length < LONGEST else NONE
        if last == WHITE:
            continue
        add_inset(board, made, _sides(axis, across, along), last)
        if min(length, thickness) >= LEAST_FOR_CORE:
            for color in range(len(COLORS)):
                offer(board, color, 1.0)
                note(board, f.TOUCHING, color, color == last)  # its own colour stands for no core
            in_the_middle = _inset_color(seen, axis, (across[0] + across[1]) / 2, (along[0] + along[1]) / 2)
            core = settle(walk, choices.CORE, len(COLORS), in_the_middle)
            if core != last:
                add_inset(board, made, _sides(axis, _core_of(board, across), _core_of(board, along)), core)


@inline_kernel
def _sides(axis: int, across: Span, along: Span) -> Sides:
    return (across[0], along[0], across[1], along[1]) if axis == X else (along[0], across[0], along[1], across[1])


@kernel
def _core_of(board: Row, span: Span) -> Span:
    halves = Units(span[0], span[1], 2)
    return place_of(board, halves, 1 - CORE), place_of(board, halves, 1 + CORE)


@inline_kernel
def _within(value: float, least: int, most: int) -> int:
    return int(min(max(np.rint(value), least), most))


@kernel
def _around_insets(finish: Row, cell: Row) -> Sides:
    """The box of the insets that have their middles in a cell. It is inside out if there is none."""
    left = top = math.inf
    right = bottom = -math.inf
    for number in range(finish["inset_count"]):
        sides = finish["insets"][number]["sides"]
        if _holds(cell, X, (sides[X] + sides[X + FAR]) / 2, (sides[Y] + sides[Y + FAR]) / 2):
            left, top = min(left, sides[X]), min(top, sides[Y])
            right, bottom = max(right, sides[X + FAR]), max(bottom, sides[Y + FAR])
    return left, top, right, bottom


@inline_kernel
def _axis_of_bar(cell: Row, box: Sides) -> int:
    """A bar runs the way in which it fills more of its cell."""
    (left, right), (top, bottom) = faces_of(cell, X), faces_of(cell, Y)
    wide, high = (box[X + FAR] - box[X]) * (bottom - top), (box[Y + FAR] - box[Y]) * (right - left)
    return NO_BAR if wide < 0 else X if high >= wide else Y


@kernel
def _inset_color(finish: Row, axis: int, across: float, along: float) -> int:
    for number in range(finish["inset_count"] - 1, -1, -1):
        if _holds(finish["insets"][number], axis, across, along):
            return int(finish["insets"][number]["color"])
    return WHITE


@inline_kernel
def _holds(rectangle: Row, axis: int, across: float, along: float) -> bool:
    sides = rectangle["sides"]
    return bool(sides[axis] <= across < sides[axis + FAR] and sides[1 - axis] <= along < sides[1 - axis + FAR])
