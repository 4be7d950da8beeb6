"""Dashes. Each junction is a square of its own colour, and the stretch up to the next is filled with dashes.

A stretch is cut into equal units of about half a line's width, and each dash takes so many.
"""

from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import describe, note, offer
from stijl.engine.ordered.finish import Finishing, add_stretch, color_at, concern, line_faces, meet, passes, settle
from stijl.engine.ordered.state import NONE, Walk
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, HORIZONTAL, VERTICAL

LONGEST = 24  # units; a longer dash is several of one colour


class Units(NamedTuple):
    start: float
    end: float
    number: int


@kernel
def units_between(board: Row, start: float, end: float) -> Units:
    return Units(start, end, max(int(2 * (end - start) / board["usual_width"] + 0.5), 1))


@kernel
def place_of(board: Row, units: Units, unit: float) -> float:
    """Where so many units end, to four digits."""
    place, ticks = units.start + (units.end - units.start) * unit / units.number, board["per_module"][0]
    return units.start if unit <= 0 else units.end if unit >= units.number else float(np.rint(place * ticks) / ticks)


@kernel
def choose_run(
    walk: Walk, of_color: Choice, of_length: Choice, last: int, left: int, seen: tuple[int, int]
) -> tuple[int, int]:
    """A colour other than the last, and how many of the units left it takes."""
    board = walk.board
    describe(board, f.TO_COME, left)
    for color in range(len(COLORS)):
        offer(board, color, color != last)
    color, most = settle(walk, of_color, len(COLORS), seen[0]), min(left, LONGEST)
    describe(board, f.COLOR, color)
    for length in range(most + 1):
        offer(board, length, length > 0)
        note(board, f.SPARE, length, left - length)
    return color, max(settle(walk, of_length, most + 1, min(seen[1], most)), 1)


@kernel
def add_dashes(finishing: Finishing) -> None:
    """Horizontal lines are first, since the square of a cross is theirs."""
    board = finishing.walk.board
    for axis in (HORIZONTAL, VERTICAL):
        for number in range(board["line_count"]):
            if board["lines"][number]["axis"] == axis:
                _dash_line(finishing, number)


@inline_kernel
def _dash_line(finishing: Finishing, number: int) -> None:
    walk, made, seen = finishing
    board, line = walk.board, walk.board["lines"][number]
    across, reached, last = (line["position"], line["position"]), line["ends"][0], NONE
    for other in range(board["line_count"]):
        crossing = board["lines"][other]
        if not meet(line, crossing):
            continue
        low, high = line_faces(board, crossing)
        low, high = max(low, reached), min(high, line["ends"][1])
        if low >= high:
            continue
        last = _fill(finishing, number, reached, low, last)
        is_cross = passes(crossing, line["position"])
        if passes(line, crossing["position"]) and (line["axis"] == HORIZONTAL or not is_cross):
            concern(board, line["axis"], across, (low, high))
            describe(board, f.LAST_COLOR, last)
            for color in range(len(COLORS)):
                offer(board, color, 1.0)
            last = settle(walk, choices.JUNCTION_COLOR, len(COLORS), color_at(seen, number, crossing["position"]))
            add_stretch(board, made, number, high, last)
        else:  # it lies under the other, where its next dash begins
            last = color_at(made, other, line["position"])
        reached = high
    _fill(finishing, number, reached, line["ends"][1], last)
    if made["firsts"][number] != NONE:
        made["stretches"][made["stops"][number] - 1]["end"] = line["ends"][1]


@kernel
def _fill(finishing: Finishing, number: int, start: float, end: float, last: int) -> int:
    """Fill a stretch after a square of the `last` colour, and answer with that of its own last dash."""
    walk, made, seen = finishing
    board, line = walk.board, walk.board["lines"][number]
    units, done, barred = units_between(board, start, end), 0, NONE
    while start < end and done < units.number:
        color, length = color_at(seen, number, place_of(board, units, done + 0.5)), 1
        while walk.guide is not None and done + length < units.number:
            if color_at(seen, number, place_of(board, units, done + length + 0.5)) != color:
                break
            length += 1
        near = place_of(board, units, done)
        concern(
            board, line["axis"], (line["position"], line["position"]), (near, place_of(board, units, done + length))
        )
        describe(board, f.LAST_COLOR, last)
        describe(board, f.DONE, done)
        last, length = choose_run(
            walk, choices.DASH_COLOR, choices.DASH_LENGTH, barred, units.number - done, (color, length)
        )
        done, barred = done + length, last if length < LONGEST else NONE
        add_stretch(board, made, number, place_of(board, units, done), last)
    return last
