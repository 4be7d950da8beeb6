"""Searching for where a sketch's open grid points fell in a work, by conflict-directed backjumping (Prosser, 1993)."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from stijl.engine.conformance.plan import FIRST_OPEN, FIRST_SIDE, HIGH, KINDS, LOW, STEP, Plan, plan_of
from stijl.engine.conformance.scene import SLACK, Scene, is_near, length_of
from stijl.engine.conformance.tests import is_in_range, passes, value_of
from stijl.grammar.batch import Batch
from stijl.grammar.boxes import piece_faces
from stijl.grammar.crossings import has_colored_lines, weave
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, work_at
from stijl.grammar.grid import Grid, grid_for, lay_out
from stijl.grammar.kernel import COMPILE_FROM, called_kernel, inline_kernel, runner
from stijl.grammar.sketch import Sketch
from stijl.grammar.words import X, Y

MOST_TRIES = 100_000  # positions tried in one search, after which the demand that stood in the way counts as broken
FURTHER_TRIES = 2_000  # the same, in a work that has broken one already
INTERPRETED_TRIES = 3_000  # in a whole job, after which compiling is quicker
MOST_PLACES = 2_048  # tried for one point
RELUCTANCE = 10  # this kernel is slow to compile, so it is interpreted for jobs so many times the usual size
NONE = -1


class Matches(NamedTuple):
    broken: Bools  # [work, demand]
    positions: Floats  # [work, match, point]: ways to keep all the demands that are not broken
    counts: Ints  # [work]: how many ways were found


class Search(NamedTuple):
    """Scratch space for one work at a time."""

    grid: Grid
    positions: Floats  # [point]
    values: Floats  # what the factors of a form multiply
    places: Floats  # [level]: the positions that its point may have
    counts: Ints  # [level]: how many of those there are
    tried: Ints  # [level]
    blamed: Bools  # [level, level]: the earlier levels that had a part in its failures
    patience: Floats  # one number: the tries that are left for the whole job


class Matcher:
    def __init__(self, sketch: Sketch, ruled: Collection[str] = (), kinds: Collection[int] = KINDS) -> None:
        """`ruled` names the grid points that rules speak of, in which two matches of one work differ."""
        self._plan, self.demands = plan_of(sketch, ruled, kinds)

    def matches(self, works: Batch, known: Floats, most: int = 1, effort: float = 0) -> Matches:
        """`known` has each point's position in each work, or NaN where it is to be searched for."""
        levels, points = len(self._plan.searched), len(self._plan.points)
        broken = np.zeros((len(works), len(self.demands)), np.bool_)
        out = Matches(broken, np.empty((len(works), most, points)), np.zeros(len(works), np.int64))
        searching = int(np.isnan(known[:, self._plan.searched[1:]]).any(axis=0).sum())
        effort += works.effort * (1 + len(self.demands) / 10 + searching) * most**0.5 / RELUCTANCE
        search = Search(
            grid_for(works.geometry),
            np.empty(points),
            np.zeros(FIRST_OPEN - 1 + levels),
            np.empty((levels, MOST_PLACES)),
            np.zeros(levels, np.int64),
            np.zeros(levels, np.int64),
            np.zeros((levels, levels), np.bool_),
            np.full(1, INTERPRETED_TRIES if effort < COMPILE_FROM else np.inf, np.float64),
        )
        runner(match_works, effort)(works.geometry, self._plan, known.copy(), search, out)
        return out if search.patience[0] > 0 else self.matches(works, known, most, COMPILE_FROM)


@called_kernel
def match_works(geometry: Geometry, plan: Plan, known: Floats, search: Search, out: Matches) -> None:
    for i in range(len(out.counts)):
        work, broken = work_at(geometry, i), out.broken[i]
        lay_out(work, search.grid)
        if has_colored_lines(work):
            weave(work, search.grid)
        scene = Scene(work, search.grid, plan, search.positions, SLACK * max(work.canvas[X], work.canvas[Y]))
        search.values[0], search.values[FIRST_SIDE + X], search.values[FIRST_SIDE + Y] = 1.0, *work.canvas
        place_level(scene, search, 0)
        failed = first_failure(scene, search, 0, 0, broken)
        while failed != NONE:
            broken[plan.tests[failed]["demand"]] = True
            failed = first_failure(scene, search, 0, failed, broken)
        while out.counts[i] == 0 and search.patience[0] > 0:
            out.counts[i], furthest = find_matches(scene, search, known[i], broken, out.positions[i])
            if out.counts[i] == 0:
                broken[plan.tests[furthest]["demand"]] = True


@called_kernel
def find_matches(scene: Scene, search: Search, known: Floats, waived: Bools, found: Floats) -> tuple[int, int]:
    """The answer is how many were found, and the latest test that ever failed."""
    plan, last = scene.plan, len(scene.plan.searched) - 1
    level, count, furthest, has_passed = 0, 0, 0, True
    tries = MOST_TRIES
    for is_waived in waived:
        tries = FURTHER_TRIES if is_waived else tries
    for _ in range(tries + last + 1):
        if has_passed and level == last:
            for point in range(len(scene.positions)):
                found[count, point] = scene.positions[point]
            count, level = count + 1, plan.last_ruled
            for earlier in range(level):
                search.blamed[level, earlier] = True
        elif has_passed:
            level += 1
            list_places(scene, search, level, known[plan.searched[level]])
        while level > 0 and search.tried[level] == search.counts[level]:
            level = jump_back(search.blamed, level)
        if level == 0 or count == len(found) or search.patience[0] <= 0:
            break
        search.patience[0] -= 1
        search.values[FIRST_OPEN - 1 + level] = search.places[level, search.tried[level]]
        search.tried[level] += 1
        place_level(scene, search, level)
        failed = first_failure(scene, search, level, 0, waived)
        has_passed, furthest = failed == NONE, max(furthest, failed)
        for earlier in range(0 if has_passed else level):
            search.blamed[level, earlier] |= plan.test_needs[failed, earlier]
    return count, furthest


@inline_kernel
def jump_back(blamed: Bools, level: int) -> int:
    """The latest level that could help one with no place left. It takes on the blame that is left."""
    back = level - 1
    while back > 0 and not blamed[level, back]:
        back -= 1
    for earlier in range(back):
        blamed[back, earlier] |= blamed[level, earlier]
    return back


@called_kernel
def place_level(scene: Scene, search: Search, level: int) -> None:
    for number, point in enumerate(scene.plan.points):
        if point["level"] > level:
            scene.positions[number] = np.nan
        elif point["level"] == level:
            is_open, form = point["is_open"], scene.plan.forms[number]
            scene.positions[number] = (
                search.values[FIRST_OPEN - 1 + level] if is_open else value_of(form, search.values)
            )


@called_kernel
def first_failure(scene: Scene, search: Search, level: int, start: int, waived: Bools) -> int:
    for number in range(max(start, scene.plan.test_offsets[level]), scene.plan.test_offsets[level + 1]):
        test = scene.plan.tests[number]
        if not waived[test["demand"]] and not passes(scene, test["kind"], test["pin"], search.values):
            return number
    return NONE


@called_kernel
def list_places(scene: Scene, search: Search, level: int, known: float) -> None:
    """Where a level's point may be. The work's grid points come first, but a point need not leave a trace there."""
    plan, number = scene.plan, scene.plan.searched[level]
    point, own = plan.points[number], FIRST_OPEN - 1 + level
    search.counts[level] = search.tried[level] = 0
    for earlier in range(level):
        search.blamed[level, earlier] = plan.level_needs[level, earlier]
    if not np.isnan(known):
        search.places[level, 0], search.counts[level] = known, 1
        return
    search.blamed[level, plan.points[point["after"]]["level"]] = True
    search.values[own] = 0.0
    base, side = value_of(plan.forms[number], search.values), scene.work.canvas[point["axis"]]
    for is_second_best in (False, True):
        for trace in range(plan.trace_offsets[level], plan.trace_offsets[level + 1]):
            rest, factor = value_of(plan.traces[trace], search.values), plan.traces[trace, own]
            points = scene.work.points[plan.trace_axes[trace]]
            for step in range(len(points) - int(is_second_best)):
                mark = (points[step] + points[step + int(is_second_best)]) / 2
                offer(scene, search, level, (mark - rest) / factor, base)
            for piece in scene.work.pieces[: len(scene.work.pieces) * int(is_second_best)]:
                for face in piece_faces(scene.work, piece):
                    if piece["axis"] == plan.trace_axes[trace]:
                        offer(scene, search, level, (face - rest) / factor, base)
    for end in (LOW, HIGH):
        offer(scene, search, level, base + length_of(point["at"][end], side), base)
    if search.counts[level] == 0:  # so that a test fails, and takes the blame
        is_ranged = not np.isnan(point["at"][LOW, 0])
        search.places[level, 0] = base + length_of(point["at"][LOW], side) if is_ranged else 0.0
        search.counts[level] = 1


@called_kernel
def offer(scene: Scene, search: Search, level: int, position: float, base: float) -> None:
    """List a position or, if the point moves by steps or modules, the two nearest to it."""
    number = scene.plan.searched[level]
    point = scene.plan.points[number]
    side = scene.work.canvas[point["axis"]]
    origin, step = base + length_of(point["at"][LOW], side), length_of(point["at"][STEP], side)
    if not step > 0:
        origin, step = 0.0, length_of(scene.plan.grid[point["axis"]], side)
    below = origin + np.floor((position + scene.slack - origin) / step) * step if step > 0 else position
    for place in (below, below if is_near(scene, below, position) else below + step):
        is_new = search.counts[level] < MOST_PLACES and is_in_range(scene, number, place, base)
        is_new = is_new and (point["after"] == 0 or place >= scene.positions[point["after"]])
        for other in search.places[level, : search.counts[level] if is_new else 0]:
            is_new = is_new and not is_near(scene, place, other)
        if is_new:
            search.places[level, search.counts[level]] = place
            search.counts[level] += 1
