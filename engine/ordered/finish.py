"""A work's finish: the colours of its lines, their weaving or dashes, and its insets. It is added when all else is."""

from typing import NamedTuple

import numpy as np

from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import choose
from stijl.engine.ordered.state import AREA, NONE, Sides, Walk, fail, fields
from stijl.grammar.geometry import MAX_PARTS, Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import BLACK, NO_SHADE

MOST_LINES = 1300  # those that a sketch may pin, and those that a style adds

STRETCH = np.dtype([*fields("f8", (), "start", "end"), ("color", "i8")])
FINISH = np.dtype(
    [
        *fields("i8", (), "stretch_count", "over_count", "inset_count"),
        *fields("i8", MOST_LINES, "colors", "firsts", "stops"),  # of each line: its main colour, and its stretches
        ("stretches", STRETCH, MAX_PARTS),
        ("overs", "f8", (MAX_PARTS, 2)),
        ("insets", AREA, MAX_PARTS),
    ],
    align=True,
)


class Finishing(NamedTuple):
    """The walk's board holds the work's lines and cells."""

    walk: Walk
    made: Row
    seen: Row  # in tracing, the finish of the given work; else an empty one


@kernel
def settle(walk: Walk, choice: Choice, options: int, seen: int) -> int:
    """The option picked or, in tracing, the one that is seen."""
    board = walk.board
    board["given"], item = seen, board["items"][choice.number]
    board["items"][choice.number] += 1
    return max(choose(walk, choice, item, options), 0)


@kernel
def concern(board: Row, axis: int, across: tuple[float, float], along: tuple[float, float]) -> None:
    """Say which part of the work the next choices are about."""
    sides = board["subject"]
    sides[axis], sides[axis + 2], sides[1 - axis], sides[3 - axis] = across[0], across[1], along[0], along[1]


@kernel
def color_at(finish: Row, line: int, along: float) -> int:
    for number in range(finish["firsts"][line], finish["stops"][line]):
        stretch = finish["stretches"][number]
        if stretch["start"] <= along < stretch["end"]:
            return int(stretch["color"])
    return int(finish["colors"][line])


@kernel
def add_stretch(board: Row, finish: Row, line: int, end: float, color: int) -> None:
    """From the end of the line's last stretch, which it lengthens if they are alike."""
    count, start = finish["stretch_count"], board["lines"][line]["ends"][0]
    if finish["firsts"][line] == finish["stops"][line]:
        finish["firsts"][line] = count
    elif finish["stretches"][count - 1]["color"] == color:
        finish["stretches"][count - 1]["end"] = end
        return
    else:
        start = finish["stretches"][count - 1]["end"]
    if count == MAX_PARTS:
        fail(board)
        return
    stretch = finish["stretches"][count]
    stretch["start"], stretch["end"], stretch["color"] = start, end, color
    finish["stretch_count"] = finish["stops"][line] = count + 1


@kernel
def add_inset(board: Row, finish: Row, sides: Sides, color: int) -> None:
    if finish["inset_count"] == MAX_PARTS:
        fail(board)
        return
    inset = finish["insets"][finish["inset_count"]]
    inset["color"], inset["shade"] = color, NO_SHADE
    for side in range(4):
        inset["sides"][side] = sides[side]
    finish["inset_count"] += 1


@inline_kernel
def wipe(finish: Row, lines: int) -> None:
    finish["stretch_count"] = finish["over_count"] = finish["inset_count"] = 0
    for line in range(lines):
        finish["colors"][line], finish["firsts"][line], finish["stops"][line] = BLACK, NONE, NONE


@inline_kernel
def passes(line: Row, along: float) -> bool:
    return bool(line["ends"][0] < along < line["ends"][1])


@inline_kernel
def meet(one: Row, other: Row) -> bool:
    reaches = one["ends"][0] <= other["position"] <= one["ends"][1]
    return bool(one["axis"] != other["axis"] and reaches and other["ends"][0] <= one["position"] <= other["ends"][1])


@inline_kernel
def line_faces(board: Row, line: Row) -> tuple[float, float]:
    low = min(max(line["position"] - line["width"] / 2, 0.0), board["canvas"][line["axis"]] - line["width"])
    return low, low + line["width"]
