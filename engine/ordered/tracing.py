"""Tracing: walk the grammar along a real work, and note every choice that it takes to rebuild it."""

import contextlib
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import sites
from stijl.engine.ordered.blocks import FLOATING, FLUSH_FAR, FLUSH_NEAR
from stijl.engine.ordered.board import FAR, NONE, Sides, Walk, new_board
from stijl.engine.ordered.cells import CELLS, faces_of, option_of, overlap, sides_of
from stijl.engine.ordered.choices import AGAIN
from stijl.engine.ordered.derivation import TICKS, Derivation, RealArea, RealLine
from stijl.engine.ordered.ends import removable_until
from stijl.engine.ordered.growth import STAY
from stijl.engine.ordered.leaning import FAR_EDGE, INSIDE, NEAR_EDGE
from stijl.engine.ordered.odds import PER_DOUBLING
from stijl.engine.ordered.outline import COUNTED_COLORS, choose_canvas
from stijl.engine.ordered.pinning import bare_start
from stijl.engine.ordered.sites import NARROWER, WIDTHS, Site
from stijl.engine.ordered.walk import begin, compose
from stijl.engine.ordered.widths import WIDTH_STEP
from stijl.engine.sampler import ANY_COUNTS
from stijl.grammar.geometry import Floats
from stijl.grammar.lanes import Lanes, one_record, true_lanes
from stijl.grammar.words import BLACK, GRAY, RED, WHITE, X, Y

Entries = tuple[int, ...]

# In place of its log, each entry has its own number in a tuple, so that a sum of logs lists the entries that made it.
_NUMBERS = np.fromiter(((number,) for number in range(sites.ENTRIES)), object)
_TABLE = {name: _NUMBERS[layout.entries].reshape(layout.shape) for name, layout in sites.LAYOUTS.items()}


class Choice(NamedTuple):
    site: Site
    picked: int  # among the options below, which are those that had any odds
    bases: list[float]
    entries: list[Entries]


class _LostError(Exception):
    """The grammar cannot follow the work any further."""


def trace(work: Derivation) -> tuple[list[Choice], Walk]:
    """A work's choices, and the board that they built."""
    guide = _Guide(work)
    with np.errstate(all="ignore"), contextlib.suppress(_LostError):
        choose_canvas(guide.walk)
        begin(guide.walk, work.canvas, TICKS, math.nan)
        compose(guide.walk, bare_start(), NONE)
    return guide.choices, guide.walk


class _Seed(NamedTuple):
    """The area being traced, and the cell that it starts in. A block has the axis of its seams."""

    area: RealArea
    cell: int
    axis: int | None


class _Guide:
    """Answers each of the walk's choices as a real work would, looking at the board to find the option."""

    def __init__(self, work: Derivation) -> None:
        self.walk = Walk(new_board(ANY_COUNTS)[0], one_record(CELLS)[0], _TABLE, self)
        self.work, self.choices = work, list[Choice]()
        self._offers: dict[int, tuple[float, Entries]] = {}
        self._areas_left = list(work.areas)
        self._seed: _Seed
        lines_of = [[line for line in work.lines if line.axis == axis] for axis in (X, Y)]
        self._answers: dict[Site, Callable[[int], float]] = {
            sites.SQUARE: lambda _: work.canvas[X] == work.canvas[Y],
            sites.ASPECT: lambda _: math.log(work.canvas[X] / work.canvas[Y]),
            sites.SIDE: lambda _: math.log(work.shorter_mm),
            sites.LINE_COUNT: lambda axis: len(lines_of[axis]),
            sites.SPANNING_COUNT: lambda axis: sum(line.axis == axis for line in work.lines[: work.spanning]),
            sites.USUAL_WIDTH: lambda _: math.log(work.usual_width / min(work.canvas)),
            sites.NEW_WIDTH: lambda _: self._width_step() != self.walk.board["last_step"][self._line.axis],
            sites.WIDTH: lambda _: self._width_step(),
            sites.SPANNING_POSITION: lambda _: self._line.position,
            sites.LEANING_CELL: lambda _: option_of(self.walk, self._cell_to_split(), self._line.axis),
            sites.ALONG_EDGE: self._along_edge,
            sites.LEANING_POSITION: lambda _: self._line.position,
            sites.REACH: self._reach,
            sites.CUTTING: lambda _: self._end_to_cut() != NONE,
            sites.CUT_END: lambda _: self._end_to_cut(),
            sites.AREA_COUNT: lambda turn: sum(area.color == COUNTED_COLORS[turn] for area in work.areas),
            sites.FORM: self._take_next_area,
            sites.COLORED_CELL: lambda _: self._seed.cell,
            sites.BLOCK_CELL: lambda _: option_of(self.walk, self._seed.cell, self._seed.axis or 0),
            sites.FLUSH: self._flush,
            sites.THICKNESS: lambda _: self._block_faces()[1] - self._block_faces()[0],
            sites.BLOCK_POSITION: lambda _: self._block_faces()[0],
            sites.GROWING: lambda _: any(map(self._takes_several_cells, work.areas)),
            sites.GROWTH: self._side_to_grow,
            sites.COLOR: lambda _: self._seed.area.color - RED,
            sites.GAPS: lambda _: any(max(line.gaps) > 0 for line in work.lines),
            sites.GAP: lambda item: work.lines[item // 2].gaps[item % 2] > 0,
            sites.GAP_SIZE: lambda item: work.lines[item // 2].gaps[item % 2],
            sites.FILL: lambda item: work.lines[item // 2].fills[item % 2],
        }

    def note(self, option: int, base: float, entries: Entries) -> None:
        if base > 0:
            self._offers[option] = base, entries

    def note_lanes(self, first: int, are_open: Lanes, priors: Lanes, entries: Lanes) -> None:
        bases = (2.0 ** (priors / PER_DOUBLING)).tolist()
        for lane in true_lanes(are_open):
            self.note(first + lane, bases[lane], entries[lane])

    def option(self, site: Site, item: int) -> int:
        picked = int(self._answers[site](item))
        self._log(site, picked)
        return picked

    def value(self, site: Site, item: int, knots: Floats, room: tuple[float, float]) -> float:
        value = self._answers[site](item % AGAIN)
        self._log(site, int(np.searchsorted(knots[1:-1], np.float64(value - room[0]) / (room[1] - room[0]))))
        return value

    def _log(self, site: Site, picked: int) -> None:
        offers, self._offers = self._offers, {}
        if picked in offers and len(offers) > 1:
            bases, entries = zip(*offers.values(), strict=True)
            self.choices.append(Choice(site, list(offers).index(picked), list(bases), list(entries)))

    @property
    def _line(self) -> RealLine:
        return self.work.lines[int(self.walk.board["line_count"])]

    def _shared(self, sides: Sides) -> Floats:
        """[axis, cell]: the length that each cell has in common with a rectangle."""
        own = self.walk.cells["sides"][:, : self.walk.cells["count"]]
        return np.array([overlap(own[axis], own[axis + FAR], sides[axis], sides[axis + FAR]) for axis in (X, Y)])

    def _width_step(self) -> int:
        step = round(math.log(self._line.width / self.work.usual_width) / WIDTH_STEP)
        return min(max(step + NARROWER, 0), WIDTHS - 1)

    def _cell_to_split(self) -> int:
        """The longest of the cells that the line passes."""
        axis, position, (start, end) = self._line.axis, self._line.position, self._line.drawn_ends
        shared = self._shared((position, start, position, end) if axis == X else (start, position, end, position))
        return int(np.argmax(shared[1 - axis] * (shared[axis] == 0)))

    def _along_edge(self, _: int) -> int:
        return {0.0: NEAR_EDGE, self.work.canvas[self._line.axis]: FAR_EDGE}.get(self._line.position, INSIDE)

    def _reach(self, item: int) -> int:
        along, (start, end) = 1 - self._line.axis, self._line.drawn_ends
        origin = sides_of(self.walk, self._cell_to_split())
        low, high = (origin[along + FAR], end) if item % 2 else (start, origin[along])
        path = self.walk.cells["sides"][along, self.walk.board["path"][: self.walk.board["path_length"]]]
        return int(np.sum((low <= path) & (path < high)))

    def _end_to_cut(self) -> int:
        for number, real in enumerate(self.work.lines):
            line = self.walk.board["lines"][number]
            for end in range(2):
                if line["ends"][end] != real.ends[end]:
                    until = removable_until(self.walk, line, line["ends"][end], end)
                    if until >= real.ends[1] if end else until <= real.ends[0]:
                        return 2 * number + end
        return NONE

    def _takes_several_cells(self, area: RealArea) -> bool:
        return bool(np.sum(self._shared(area.sides).min(axis=0) > 0) > 1)

    def _take_next_area(self, _: int) -> bool:
        """Of the areas whose turn it is, take the largest that starts as a whole cell, or else the largest block."""
        turn_of = {BLACK: -1, GRAY: 1}
        turn = min(turn_of.get(area.color, 0) for area in self._areas_left)
        seeds = [self._seed_of(area) for area in self._areas_left if turn_of.get(area.color, 0) == turn]
        if not (found := [seed for seed in seeds if seed]):
            raise _LostError
        self._seed = min(found, key=lambda seed: seed.axis is not None)
        self._areas_left.remove(self._seed.area)
        return self._seed.axis is not None

    def _seed_of(self, area: RealArea) -> _Seed | None:
        best, seed = (False, 0.0), None
        for number, common in enumerate(self._shared(area.sides).T.tolist()):
            if min(common) <= 0 or self.walk.cells["color"][number] != WHITE:
                continue
            sides = sides_of(self.walk, number)
            whole = [common[axis] == sides[axis + FAR] - sides[axis] for axis in (X, Y)]
            if any(whole) and (merit := (all(whole), math.prod(common))) > best:
                best, seed = merit, _Seed(area, number, None if all(whole) else whole.index(False))
        return seed

    def _flush(self, _: int) -> int:
        seed, axis = self._seed, self._seed.axis or 0
        cell, area = sides_of(self.walk, seed.cell), seed.area.sides
        return (
            FLUSH_NEAR if area[axis] <= cell[axis] else FLUSH_FAR if area[axis + FAR] >= cell[axis + FAR] else FLOATING
        )

    def _block_faces(self) -> tuple[float, float]:
        seed, axis = self._seed, self._seed.axis or 0
        cell, area, (low, high) = sides_of(self.walk, seed.cell), seed.area.sides, faces_of(self.walk, seed.cell, axis)
        return low if area[axis] <= cell[axis] else area[axis], high if area[axis + FAR] >= cell[axis + FAR] else area[
            axis + FAR
        ]

    def _side_to_grow(self, _: int) -> int:
        area, real = self.walk.board["areas"][self.walk.board["area_count"]], self._seed.area.sides
        for side, reach in enumerate(self.walk.board["reaches"]):
            if reach != area["sides"][side] and (reach >= real[side] if side < FAR else reach <= real[side]):
                return side
        return STAY
