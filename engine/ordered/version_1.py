"""Styles of format version 1, described in today's terms.

Such a style stored only its entries. Their bins, and some fixed odds, were part of the program, and are given here.
Most bins counted *grades*: sixteenths of a natural logarithm, down from 0.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from stijl.engine.ordered import choices as c
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import PARTS
from stijl.engine.ordered.features import Feature, values_of
from stijl.engine.ordered.parameters import MOST_LOG, STEPS_PER_E, Bins, Factor, Parameters, Weights, damaged
from stijl.engine.ordered.steps.canvas import ASPECTS, USUAL_WIDTHS
from stijl.grammar.geometry import Floats

# One side of a stored table: its length, a feature, and the index for each of the feature's values.
Side = tuple[int, Feature, Callable[[Any], Any]]


def _counted(length: int, feature: Feature, plus: int = 0, over: int = 1) -> Side:
    return length, feature, lambda count: (count + plus) // over


def _graded(length: int, feature: Feature, over: int, plus: int = 0) -> Side:
    return length, feature, lambda log: (np.rint(-16 * log) + plus) // over


def _placed(length: int, feature: Feature) -> Side:
    return length, feature, lambda share: share * length // 1


def _listed(feature: Feature, *indices: int, first: int = 0) -> Side:
    return max(indices) + 1, feature, lambda count: np.take(indices, count.astype(int) - first, mode="clip")


def _option(length: int, over: int = 1) -> Side:
    return _counted(length, f.OPTION, over=over)


_AXIS, _YES, _EDGES, _ROLE = _counted(2, f.AXIS), _option(2), _counted(16, f.EDGES), _counted(4, f.ROLE)
_TURN, _GROWER, _MOVES = _counted(4, f.TURN), _counted(5, f.ROLE), _listed(f.OPTION, 1, 1, 1, 1, 0)
_IS_FIRST, _IS_LAST = _listed(f.TURN, 1, 1, 0, 0), _listed(f.TURN, 1, 0, 1, 0)
_AT_EDGE, _COLOR = _listed(f.AHEAD, 1, 0), _listed(f.COLOR, 0, 4, 0, 2, 1, 3)
_SIDES, _SQUARE = [_graded(8, f.BREADTH, 8), _graded(8, f.LENGTH, 8)], _graded(21, f.SQUARENESS, 2, 20)
_MIDDLE, _IS_FLUSH = [_placed(5, f.MIDDLE_Y), _placed(5, f.MIDDLE_X)], _counted(2, f.FLUSH)
_ROOM: Side = (4, f.ROOM, lambda log: np.exp(log) // 4)
_TALLNESS: Side = (3, f.ASPECT, lambda log: 2 - np.searchsorted([-7.5, -2.5], 16 * log))
_RHYTHM: Side = (5, f.LAST_SPACE, lambda log: (log < 0.5) * (1 + np.rint(-16 * log) // 14))
_OF_LARGEST: Side = (5, f.OF_LARGEST, lambda log: (log < -0.03) * ((np.rint(-16 * log) + 11) // 8))

TABLES: dict[str, tuple[Choice, list[Side]]] = {
    "shorter side": (c.SIDE, [_option(PARTS)]),
    "lines": (c.LINE_COUNT, [_AXIS, _option(25)]),
    "horizontal less vertical lines, by aspect": (c.LINE_COUNT, [_TALLNESS, _counted(17, f.BEYOND_VERTICAL, 8)]),
    "spanning lines": (c.SPANNING_COUNT, [_AXIS, _counted(12, f.SPANNING)]),
    "leaning lines": (c.SPANNING_COUNT, [_AXIS, _counted(12, f.LEANING)]),
    "spanning horizontal less vertical lines": (c.SPANNING_COUNT, [_AXIS, _counted(11, f.BEYOND_VERTICAL, 5)]),
    "leaning horizontal less vertical lines": (c.SPANNING_COUNT, [_AXIS, _counted(11, f.LEANING_BEYOND_VERTICAL, 5)]),
    "spanning place, by turn and axis": (c.SPANNING_POSITION, [_TURN, _AXIS, _placed(32, f.PLACE)]),
    "space before a spanning line, by turn and axis": (
        c.SPANNING_POSITION,
        [_IS_FIRST, _AXIS, _graded(20, f.SPACE_BEFORE, 4)],
    ),
    "space against the last space": (c.SPANNING_POSITION, [_RHYTHM, _graded(10, f.SPACE_BEFORE, 8)]),
    "squareness between spanning lines": (c.SPANNING_POSITION, [_IS_LAST, _SQUARE]),
    "squareness in a corner": (c.SPANNING_POSITION, [_TURN, _graded(21, f.CORNER_SQUARENESS, 2, 20)]),
    "spanning place, by leaning lines": (
        c.SPANNING_POSITION,
        [_AXIS, _counted(5, f.LEANING_ACROSS), _placed(16, f.PLACE)],
    ),
    "split cell's length, by edges at the ends and beside": (
        c.LEANING_CELL,
        [_counted(3, f.EDGES_AT_ENDS), _counted(3, f.EDGES_BESIDE), _graded(10, f.LENGTH, 6)],
    ),
    "split cell's breadth and length, by axis": (c.LEANING_CELL, [_AXIS, *_SIDES]),
    "split cell's place, by axis": (c.LEANING_CELL, [_AXIS, *_MIDDLE]),
    "split cell against the last line, by axis": (
        c.LEANING_CELL,
        [_AXIS, _counted(2, f.LAST_AXIS), _counted(4, f.SEQUEL)],
    ),
    "split cell's length against the last line's": (
        c.LEANING_CELL,
        [_counted(2, f.DONE), _graded(9, f.OF_LAST, 8, 24)],
    ),
    "split cell against the largest, by shape": (c.LEANING_CELL, [_OF_LARGEST, _graded(13, f.SHAPE, 4, 26)]),
    "split cell's edges, by lines to come": (c.LEANING_CELL, [_counted(3, f.TO_COME), _AXIS, _EDGES]),
    "split cell's order, by axis": (c.LEANING_CELL, [_AXIS, _counted(4, f.ORDER_AT_ENDS), _counted(4, f.ORDER_BESIDE)]),
    "line along the edge": (c.ALONG_EDGE, [_AXIS, _option(3)]),
    "leaning part, by axis and edges beside": (c.LEANING_POSITION, [_AXIS, _counted(4, f.EDGE_SIDES), _option(PARTS)]),
    "leaning place": (c.LEANING_POSITION, [_AXIS, _placed(32, f.PLACE)]),
    "leaning part, by axis and edges": (c.LEANING_POSITION, [_AXIS, _EDGES, _option(12, 2)]),
    "leaning part, by axis and shape": (c.LEANING_POSITION, [_AXIS, _graded(7, f.ROOM, 12, 42), _option(12, 2)]),
    "squareness of the larger part, by size": (c.LEANING_POSITION, [_graded(5, f.LENGTH, 8), _SQUARE]),
    "lines crossed, by axis and edge reached": (c.REACH, [_AXIS, _AT_EDGE, _option(5)]),
    "length reached": (c.REACH, [_YES, _graded(10, f.LENGTH, 4, 5)]),
    "last cell crossed, by edge reached": (c.REACH, [_AT_EDGE, _graded(10, f.LAST_CELL, 6)]),
    "cell stopped short of, by its edge": (c.REACH, [_counted(3, f.AHEAD), _graded(10, f.NEXT_CELL, 6)]),
    "cutting back, by cuts so far": (c.CUTTING, [_counted(3, f.DONE), _YES]),
    "length cut off": (c.CUT_END, [_graded(10, f.LENGTH, 6)]),
    "usual width": (c.USUAL_WIDTH, [_option(PARTS)]),
    "usual width, by lines": (c.USUAL_WIDTH, [_counted(6, f.LINES, over=3), _option(PARTS)]),
    "new width, by axis and the line before": (c.NEW_WIDTH, [_AXIS, _counted(4, f.AFTER), _YES]),
    "new width, by changes and lines so far": (c.NEW_WIDTH, [_counted(3, f.CHANGES), _counted(6, f.DONE), _YES]),
    "new width, by length": (c.NEW_WIDTH, [_AXIS, _graded(6, f.LENGTH, 8, 7), _YES]),
    "new width, by room": (c.NEW_WIDTH, [_ROOM, _YES]),
    "width, by axis and length": (c.WIDTH, [_AXIS, _graded(4, f.LENGTH, 12, 11), _option(21)]),
    "width, by room": (c.WIDTH, [_ROOM, _option(21)]),
    "areas": (c.AREA_COUNT, [_COLOR, _option(25)]),
    "areas, by those of other colours": (c.AREA_COUNT, [_COLOR, _counted(6, f.DONE), _option(5)]),
    "areas in all, against cells": (c.AREA_COUNT, [_COLOR, (12, f.COLORED_PART, lambda share: share * 10 // 1)]),
    "block, by role and blocks so far": (c.FORM, [_ROLE, _counted(3, f.CHANGES), _YES]),
    "block, by areas so far and to come": (c.FORM, [_counted(5, f.DONE), _counted(5, f.TO_COME), _YES]),
    "coloured edges, by role": (c.COLORED_CELL, [_ROLE, _EDGES]),
    "coloured width and height, by contact": (
        c.COLORED_CELL,
        [_listed(f.EDGES, 0, 1, 1, 2, 1, 3, 2, 3, 1, 2, 3, 3, 2, 3, 3, 3), *_SIDES],
    ),
    "coloured neighbours, by role": (c.COLORED_CELL, [_ROLE, _counted(5, f.NEIGHBORS)]),
    "coloured size against the last, by areas to come": (
        c.COLORED_CELL,
        [_counted(3, f.TO_COME), _graded(12, f.OF_LAST, 8, 24)],
    ),
    "coloured distance from the last, by role": (c.COLORED_CELL, [_ROLE, _placed(5, f.APART_Y), _placed(5, f.APART_X)]),
    "coloured place, by role and areas to come": (c.COLORED_CELL, [_ROLE, _counted(2, f.TO_COME), *_MIDDLE]),
    "coloured edges not yet coloured": (c.COLORED_CELL, [_ROLE, _counted(16, f.NEW_EDGES)]),
    "coloured size, by role and areas to come": (
        c.COLORED_CELL,
        [_ROLE, _counted(4, f.TO_COME), _graded(14, f.SIZE, 8)],
    ),
    "growth at all, by cells to spare": (c.GROWING, [_counted(8, f.SPARE, over=3), _YES]),
    "growth, by role or block and steps so far": (c.GROWTH, [_GROWER, _counted(3, f.STEP), _MOVES]),
    "growth, by areas so far and those grown": (c.GROWTH, [_counted(2, f.CHANGES), _counted(4, f.DONE), _MOVES]),
    "growth's side, by edge reached": (c.GROWTH, [_AT_EDGE, _option(5)]),
    "growth's depth": (c.GROWTH, [_MOVES, _graded(10, f.DEPTH, 6)]),
    "size grown to, by role or block": (c.GROWTH, [_GROWER, _graded(14, f.SIZE, 8)]),
    "shape grown to": (c.GROWTH, [_listed(f.ROLE, 0, 0, 0, 0, 1), _graded(13, f.SHAPE, 8, 52)]),
    "primary, by size": (c.PRIMARY, [_option(3), _graded(14, f.SIZE, 8)]),
    "primary, by place": (c.PRIMARY, [_option(3), _placed(3, f.MIDDLE_Y), _placed(3, f.MIDDLE_X)]),
    "primary, by the one before": (c.PRIMARY, [_listed(f.LAST_COLOR, 0, 0, 1, 2, 3, 0), _option(3)]),
    "primary beside its own colour": (c.PRIMARY, [_counted(2, f.TOUCHING)]),
    "block cell's edges, by axis": (c.BLOCK_CELL, [_AXIS, _EDGES]),
    "block cell's breadth and length, by edges at the ends": (c.BLOCK_CELL, [_counted(3, f.EDGES_AT_ENDS), *_SIDES]),
    "block cell's neighbours": (c.BLOCK_CELL, [_counted(2, f.SEAMS), _counted(5, f.NEIGHBORS)]),
    "block against a side": (c.FLUSH, [_counted(4, f.SEAMS), _option(3)]),
    "block's thickness": (c.THICKNESS, [_IS_FLUSH, _graded(20, f.BREADTH, 4)]),
    "block's part of its cell": (c.THICKNESS, [_IS_FLUSH, _option(PARTS)]),
    "block's place in its cell": (c.BLOCK_POSITION, [_option(PARTS)]),
    "gaps at all": (c.GAPS, [_YES]),
    "gap, by gaps and full ends so far": (c.GAP, [_counted(4, f.CHANGES), _counted(4, f.UNCHANGED), _YES]),
    "gap, by axis and colours beside": (c.GAP, [_AXIS, _counted(4, f.BETWEEN), _YES]),
    "gap, by room": (c.GAP, [_graded(6, f.ROOM, 12), _YES]),
    "gap's size": (c.GAP_SIZE, [_option(12)]),
    "gap's size against the last": (c.GAP_SIZE, [_counted(2, f.CHANGES), _counted(9, f.STEP, 4)]),
    "colour that fills a gap": (c.FILL, [_counted(7, f.COLOR, 1)]),
}

_COUNTS, _WIDTH_KNOTS = np.arange(25), np.linspace(USUAL_WIDTHS[0], USUAL_WIDTHS[-1], PARTS)
_BY_SIZE = np.log([[1, 0.002], [1, 0.005], [1, 0.02], [1, 0.07], [1, 0.15]])
FIXED_LOGS: list[tuple[Choice, list[Side], Any]] = [
    (c.LINE_COUNT, [_option(25)], -((_COUNTS / 7) ** 1.5)),
    (c.SPANNING_POSITION, [_listed(f.OPTION, 0, 1, first=PARTS - 1)], [0, -MOST_LOG]),  # no squares on purpose
    (c.LEANING_POSITION, [_listed(f.OPTION, 0, 1, first=PARTS - 1)], [0, -MOST_LOG]),
    (c.ALONG_EDGE, [_YES], np.log([1, 0.03])),
    (c.REACH, [_counted(2, f.SPANS), _option(25)], -np.log(np.outer([1, 1 / 0.003], 1 + 3 * _COUNTS))),
    (c.CUTTING, [_YES], np.log([1, 0.05])),
    (c.USUAL_WIDTH, [_option(PARTS)], -(((_WIDTH_KNOTS - math.log(0.02)) / 0.6) ** 2) / 2),
    (c.WIDTH, [_option(21)], -np.abs(np.arange(-9, 12)) / 3),
    (c.AREA_COUNT, [_option(25)], -0.9 * _COUNTS),
    (c.AREA_COUNT, [_counted(9, f.EXCESS)], math.log(0.05) * _COUNTS[:9]),
    (c.FORM, [_counted(2, f.SPARE, 1), _YES], np.log([[1.0, 5.0], [1.0, 0.1]])),
    (c.COLORED_CELL, [_listed(f.ROLE, 0, 0, 1, 0), _graded(2, f.SIZE, 32)], np.log([[1.0, 1.0], [0.02, 1.0]])),
    (c.GROWTH, [_graded(5, f.SIZE, 8), _MOVES], _BY_SIZE),
    (c.GROWTH, [_counted(2, f.SPARE), _MOVES], np.log([[1.0, 0.02], [1.0, 1.0]])),
    (c.BLOCK_CELL, [_graded(9, f.LENGTH, 4)], 0.6 * _COUNTS[:9]),
]


def migrated(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters that draw works as the stored ones did."""
    try:
        shares, positions = np.array(stored["shares"], float), np.array(stored["positions"], float)
        logs = {name: np.array(steps, float) / STEPS_PER_E for name, steps in stored["factors"].items()}
        factors = [_weights(choice, sides, np.array([fixed], float)) for choice, sides, fixed in FIXED_LOGS]
        factors += [_aspects(logs.pop("square canvas"), logs.pop("aspect")), *_rearranged(logs)]
        factors += [_weights(*TABLES[name], table) for name, table in logs.items()]
    except (KeyError, TypeError, ValueError, AttributeError, IndexError):
        raise damaged() from None
    habits = {c.ASPECT: np.array([[1.0, 1 / (PARTS + 1)]])}
    parameters = Parameters(shares, np.ones_like(shares), factors, positions, habits, keeps_order=False, jog=0.0)
    return {"unit": stored.get("unit", ""), **parameters.stored()}


def _weights(choice: Choice, sides: list[Side], logs: Floats) -> Weights:
    """Each run of a feature's values that had one index becomes a bin."""
    bins, indices = [], []
    for length, feature, index_of in sides:
        values = values_of(feature)
        index = np.clip(index_of(values), 0, length - 1).astype(int)
        changes = np.flatnonzero(np.diff(index))
        bins.append(Bins(feature, ((values[changes] + values[changes + 1]) / 2).tolist()))
        indices.append(index[np.append(changes, -1)])
    table = logs.reshape(len(logs), *(length for length, *_ in sides))[:, *np.ix_(*indices)]
    return Weights(Factor(choice, bins), table.reshape(len(logs), -1))


def _aspects(square: Floats, aspect: Floats) -> Weights:
    """Whether a canvas was square was a choice of its own. Now the square is one more option: a habit."""
    knots = ASPECTS / ASPECTS[-1]
    odds = np.exp(aspect) * np.sqrt(np.diff(knots)) * np.exp(-2 * (knots[1:] + knots[:-1]) ** 2)
    of_square = 0.2 * np.exp(square[:, 1:] - square[:, :1])
    return _weights(c.ASPECT, [_option(PARTS + 1)], np.log(np.hstack([odds / odds.sum(1, keepdims=True), of_square])))


def _rearranged(logs: dict[str, Floats]) -> Iterator[Weights]:
    """The tables that served one direction only, or two features. They are taken out of `logs`."""
    crossings = logs.pop("horizontal place, by the first vertical's")
    sides = [_AXIS, _counted(3, f.TURN), _placed(8, f.FIRST_COLUMN), _placed(16, f.PLACE)]
    yield _weights(c.SPANNING_POSITION, sides, np.hstack([0 * crossings, crossings]))
    spaces = logs.pop("space beside a leaning line, by edge and length")
    for on_edge, space in (((0, 1, 0, 1), f.SPACE_BEFORE), ((0, 0, 1, 1), f.SPACE_AFTER)):
        sides = [_listed(f.EDGE_SIDES, *on_edge), _graded(4, f.LENGTH, 12), _graded(20, space, 4)]
        yield _weights(c.LEANING_POSITION, sides, spaces)
