"""The features by which steps describe a choice and its options, and by which factors tell them apart.

A feature is a count, a share of a canvas side, a number of line widths, or the natural log of a ratio. Lengths and
sizes are logs of shares of the canvas. Kernels hold a value as one of 256 levels, to which bins' edges are rounded.
"""

from typing import NamedTuple

import numpy as np

from stijl.grammar.geometry import Floats

LEVELS = 256


class Feature(NamedTuple):
    number: int
    per_unit: int  # levels
    origin: float  # the level of 0


FEATURES: dict[str, Feature] = {}


def _declare(name: str, per_unit: int, origin: float) -> Feature:
    FEATURES[name] = Feature(len(FEATURES), per_unit, origin)
    return FEATURES[name]


def _count(name: str) -> Feature:
    return _declare(name, 1, 64)


def _share(name: str) -> Feature:
    return _declare(name, 160, 0.0)


def _widths(name: str) -> Feature:
    return _declare(name, 16, 0.0)


def _log(name: str) -> Feature:
    return _declare(name, 16, 176.5)


def name_of(feature: Feature) -> str:
    return list(FEATURES)[feature.number]


def values_of(feature: Feature) -> Floats:
    """The value that each level stands for."""
    middle = 0.0 if feature.per_unit == 1 else 0.5
    return (np.arange(LEVELS, dtype=np.float64) + middle - feature.origin) / feature.per_unit


OPTION = _count("option")  # its own number: the count offered, the part of the room, or 0 for no and 1 for yes

# The work
ASPECT = _log("aspect")  # width over height
LINES = _count("lines")
CELLS = _count("cells")  # in the finish, the coloured ones

# Progress: of the lines, areas or steps that the choice is about
DONE = _count("done")
TO_COME = _count("to come")
CHANGES = _count("changes")  # new widths, blocks, steps of growth or gaps, so far
UNCHANGED = _count("unchanged")  # ends that reach the edge, so far

# Counts on offer
BEYOND_VERTICAL = _count("beyond vertical")  # horizontal less vertical lines, of all or of those that span
SPANNING = _count("spanning")
LEANING = _count("leaning")
LEANING_BEYOND_VERTICAL = _count("leaning beyond vertical")
COLORED_PART = _share("coloured part")  # areas so far and on offer, over cells; or the lines so far of a colour
EXCESS = _count("excess")  # areas beyond the free cells

# A line or its position
AXIS = _count("axis")  # 0 for vertical, 1 for horizontal
TURN = _count("turn")  # of a spanning line among those of its direction: 0 the only, 1 first, 2 last, 3 between
LEANING_ACROSS = _count("leaning across")  # lines of the other direction that are still to lean
FIRST_COLUMN = _share("first column")  # the width of the cell on the left edge
PART = _count("part")  # of the 24 in its room
NEAREST = _share("nearest")  # from the nearest parallel line, beside it or not
SQUARE = _log("square")  # the size of the square that it makes on purpose; above 0 for other positions
PLACE = _share("place")  # from the left or the top
SPACE_BEFORE = _log("space before")
SPACE_AFTER = _log("space after")
LAST_SPACE = _log("last space")  # before the spanning line before; above 0 if there is none
CLEARANCE = _widths("clearance")  # what shows between it and the nearest parallel line
SQUARENESS = _log("squareness")  # the larger space beside it, over that cell's other side
CORNER_SQUARENESS = _log("corner squareness")  # the same, of the top left cell or else the bottom right one
LAST_AXIS = _count("last axis")
SEQUEL = _count("sequel")  # 0 for the first; a cell that the last line 1 left alone, 2 ended or 3 began
AHEAD = _count("ahead")  # past an end lies 0 the edge, 1 an inner cell, 2 a cell on the edge
LAST_CELL = _log("last cell")  # the length of the last that a line crosses
NEXT_CELL = _log("next cell")  # the length of the one that it stops short of
JOG = _count("jog")  # whether another line goes on from its end, a little to one side
SPANS = _count("spans")
AFTER = _count("after")  # 0 first of its direction; else 1 plus how many of it and the one before do not span
ROOM = _log("room")  # for a position, over the length; for a width, over the usual one; for a gap, over the side
STEP = _count("step")  # a width's steps of 10% from the usual one, or a gap's parts from the last gap

# A cell or an area. Breadth is across the line or seam that would cut it, or else its width; length is the other side.
BREADTH = _log("breadth")
LENGTH = _log("length")
SIZE = _log("size")
SHAPE = _log("shape")  # length over breadth, in canvas units
MIDDLE_X = _share("middle x")
MIDDLE_Y = _share("middle y")
EDGES = _count("edges")  # the sum of 1 left, 2 top, 4 right and 8 bottom, for those that it lies on
EDGES_AT_ENDS = _count("edges at ends")
EDGES_BESIDE = _count("edges beside")
EDGE_SIDES = _count("edge sides")  # the sum of 1 near and 2 far, for the sides beside it that lie on the edge
NEW_EDGES = _count("new edges")  # those of its edges that no colour lies on yet
ORDER_AT_ENDS = _count("order at ends")
ORDER_BESIDE = _count("order beside")
OF_LARGEST = _log("of largest")  # its size over the largest cell's
OF_LAST = _log("of last")  # its length over the last line's, or its size over the last area's
RANK = _count("rank")  # larger cells
SPARE = _count("spare")  # cells beyond one for each area to come; of a cell, counting only the smaller ones
SEAMS = _count("seams")  # the sum of 1 near and 2 far, for the sides beside it that are seams
NEIGHBORS = _count("neighbours")  # 0 no colour, 1 at a corner, 2 black or gray, 3 a primary, 4 each that it may have
APART_X = _share("apart x")  # from the last area's middle
APART_Y = _share("apart y")
APART = _share("apart")  # from the middle of the primary areas so far; above 1.5 if there is none
OUTWARD = _share("outward")  # from the middle of the canvas, on the axis where that is further
DEPTH = _log("depth")  # that an area grows by

# Colour
ROLE = _count("role")  # 0 the first primary, 1 a later one, 2 black, 3 gray; in growth, 4 a block
COLOR = _count("colour")  # as numbered in the grammar, or -1 for none
LAST_COLOR = _count("last colour")
TOUCHING = _count("touching")  # whether the colour lies beside the area already
FLUSH = _count("flush")  # a block lies 0 inside its cell, 1 against the near side, 2 against the far one
BETWEEN = _count("between")  # a line's end lies in 0 white, 1 a colour, 2 white and a colour, 3 two colours
