"""Which of a sketch's pins each work breaks, and where the sketch's named grid points are in it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stijl.engine.conformance import plan
from stijl.engine.conformance.matching import Matcher
from stijl.engine.conformance.plan import Demand
from stijl.grammar.batch import Batch, NamedPoints
from stijl.grammar.geometry import Bools, Floats
from stijl.grammar.rules import Rule, names_in
from stijl.grammar.sketch import EDGE_PINS, Sketch
from stijl.grammar.words import COLORS, DIRECTIONS

MOST_MATCHES = 128  # of one work, on which rules about named points are tried
BLOCK = 512  # works, whose further matches are held at a time


class Verdicts(NamedTuple):
    demands: list[Demand]
    broken: Bools  # [work, demand]
    positions: Floats  # [work, point]
    works: Batch  # with the sketch's names


def judge_pins(works: Batch, sketch: Sketch, holds: Callable[[Batch, Rule], Bools]) -> Verdicts:
    """A work's own names are believed if they fit. Failing that, any places will do that keep the pins and rules."""
    rules = [rule for rule in sketch.rules if rule.factor is None and any(names_in(rule.condition))]
    matcher = Matcher(sketch, {name for rule in rules for name in names_in(rule.condition)})
    known = np.full((len(works), len(sketch.points)), np.nan)
    for number, point in enumerate(sketch.points):
        known[:, number] = works.positions_of(point.name) if point.name and point.is_open else np.nan
    broken, matches, _ = matcher.matches(works, known)
    positions = matches[:, 0]

    if len(rows := np.flatnonzero(broken.any(axis=1) & ~np.isnan(known).all(axis=1))):
        known[rows] = np.nan
        broken[rows], matches[rows], _ = matcher.matches(works[rows], known[rows])

    def all_hold(named: Batch) -> Bools:
        return np.all([holds(named, rule) for rule in rules], axis=0) if rules else np.ones(len(named), np.bool_)

    is_searched = np.isnan(known[:, [point.is_open for point in sketch.points]]).any(axis=1) & ~broken.any(axis=1)
    unsure = np.flatnonzero(is_searched) if rules else np.zeros(0, np.int64)
    unsure = unsure[~all_hold(_named(works[unsure], sketch, positions[unsure]))]
    for rows in np.split(unsure, range(BLOCK, len(unsure), BLOCK)) if len(unsure) else ():
        _, further, counts = matcher.matches(works[rows], known[rows], MOST_MATCHES)
        owners, tried = np.repeat(rows, counts), further[np.arange(MOST_MATCHES) < counts[:, None]]
        passing = all_hold(_named(works[owners], sketch, tried))
        positions[owners[passing]] = tried[passing]
    demands = matcher.demands
    if sketch.unknowns:
        from stijl.engine.restoring.visible import Visible

        demands = [*demands, Demand(plan.UNKNOWN, 0, sketch.unknowns[0].place)]
        broken = np.c_[broken, np.fromiter(map(Visible(sketch).shows_more, works), np.bool_)]
    return Verdicts(demands, broken, positions, _named(works, sketch, positions))


def _named(works: Batch, sketch: Sketch, positions: Floats) -> Batch:
    points = list(enumerate(sketch.points))[len(EDGE_PINS) :]
    return replace(works, named={p.name: NamedPoints(p.axis, positions[:, n]) for n, p in points if p.name})


def in_words(demand: Demand, sketch: Sketch, canvas: Floats, positions: Floats) -> str:
    """What is wrong with a work that has this canvas, and the sketch's points at these positions."""
    match demand.kind:
        case plan.CANVAS:
            return "the canvas is {:g} x {:g}".format(*canvas)
        case plan.POINT:
            return "no such grid point lies on the canvas" + (" and the grid" if sketch.grid else "")
        case plan.LINE | plan.APART:
            line = sketch.lines[demand.pin]
            axis, is_fixed = sketch.points[line.point].axis, not sketch.points[line.point].is_open
            where = f" at {'xy'[axis]} = {positions[line.point]:g}" if is_fixed else ""
            return f"there is no such {DIRECTIONS[axis]} line{where}"
        case plan.COLOR:
            pin = sketch.colors[demand.pin]
            colors = " or ".join(f"all {COLORS[color]}" for color in pin.colors)
            return "the rectangle has no size" if pin.each_cell else f"the rectangle is not {colors}"
    return {
        plan.SHAPE: "the canvas is a rectangle" if sketch.lozenge else "the canvas is a lozenge",
        plan.INSET: "there is no such inset",
        plan.OVER: "a horizontal line lies on top of it",
        plan.CLEAR: "a line enters the rectangle",
        plan.FRAME: "a side of the rectangle lacks its line",
        plan.WIDTH: "a line has another width",
        plan.GRID: "a line or seam is off the grid",
        plan.MIRROR: ("the left and the right differ", "the top and the bottom differ")[demand.pin],
        plan.ONLY: "the work has a line or colour that the sketch has not",
        plan.UNKNOWN: "outside what is unknown, the work has a line or colour that the sketch has not",
    }[demand.kind]
