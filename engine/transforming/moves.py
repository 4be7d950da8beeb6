"""Moving lines by name, but never across a neighbour."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from stijl.engine.transforming.changes import Move
from stijl.engine.transforming.frames import SIDES, Frame, regridded, tidy
from stijl.grammar.batch import Batch
from stijl.grammar.errors import IllegalError, StijlError
from stijl.grammar.fields import INSETS, PAINTS
from stijl.grammar.geometry import Floats, Ints, owners, parts_of
from stijl.grammar.language.names import name_hint
from stijl.grammar.language.naming import Points
from stijl.grammar.structure import structure
from stijl.grammar.words import MILLIMETRES, X, Y

BY_POSITION = re.compile(r"([xy])@(\d*\.?\d+)", re.IGNORECASE)
SHOWN_TO = 5e-5  # of its size: an annotated picture shows a position to five digits


class Mover:
    """Grid points go by their numbers in `Points`, and so by the names that the language writes."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.points = batch, Points(batch)
        self._found: dict[str, Ints] = {}

    def moved(self, frame: Frame, moves: Sequence[Move]) -> Frame:
        """All the moves at once. What ends on a line, or is bounded by it, goes with it."""
        positions = self.points.at.copy()
        for move in moves:
            positions[self._find(move.name)] = self._target(move)
        self._require_distinct(moves)
        self._require_no_crossing(positions, moves)
        for axis in (X, Y):
            frame = regridded(frame, axis, positions[self.points.axis == axis])
        return frame

    def _find(self, name: str) -> Ints:
        """The grid point of this name in each work."""
        if name not in self._found:
            points = self.points
            if place := BY_POSITION.fullmatch(name):
                is_there = np.isclose(points.at, float(place[2]), rtol=SHOWN_TO, atol=0)
                found = np.flatnonzero(is_there & (points.axis == "xy".index(place[1].lower())))
            else:
                aliased = points.alias_points[np.array(points.aliases, object) == name]
                found = np.concatenate([np.flatnonzero(points.names.texts == name), aliased])
            works, firsts = np.unique(points.work[found], return_index=True)
            if len(lacking := np.setdiff1d(np.arange(len(self.batch)), works)):
                known = points.names.texts[(points.work == lacking[0]) & ~points.is_edge].tolist()
                raise StijlError(f"{self._id(lacking[0])} has no line named '{name}'", name_hint(name, known))
            if points.is_edge[found].any():
                raise StijlError(f"'{name}' is a canvas edge, which cannot move", "change the canvas with --canvas")
            self._found[name] = found[firsts]
        return self._found[name]

    def _target(self, move: Move) -> Floats:
        chosen = self._find(move.name)
        sides = self.batch.geometry.canvas[np.arange(len(chosen)), self.points.axis[chosen]]
        length = move.amount * (sides / 100 if move.unit == "%" else self._per(move.unit) if move.unit else 1.0)
        return tidy(self.points.at[chosen] * move.is_relative + length, sides)

    def _per(self, unit: str) -> Floats:
        own = np.array([MILLIMETRES.get(info.unit, np.nan) for info in self.batch.infos])[self.batch.info_rows]
        if np.isnan(own).any():
            message = f"the move is in {unit}, but the canvas of {self._id(np.isnan(own).argmax())} has no unit"
            raise StijlError(message, "leave the unit out, or give a percentage")
        return np.asarray(MILLIMETRES[unit] / own)

    def _require_distinct(self, moves: Sequence[Move]) -> None:
        for number, move in enumerate(moves):
            for other in moves[:number]:
                if (self._find(move.name) == self._find(other.name)).any():
                    raise StijlError(f"'{other.name}' and '{move.name}' name one line", "move it by one of its names")

    @cached_property
    def _neighbors(self) -> tuple[Ints, Ints]:
        """The grid points that must keep their order: the sides of each rectangle, and the ends of each piece."""
        geometry, derived = self.batch.geometry, structure(self.batch)

        def pairs() -> Iterator[list[Ints]]:
            painted = (parts_of(geometry, kind) for kind in (PAINTS, INSETS))
            for rows, offsets in ((derived.cells, derived.cell_offsets), *painted):
                for axis in (X, Y):
                    yield [self.points.number(owners(offsets), axis, rows[side]) for side in SIDES[axis]]
            pieces, work = geometry.pieces, owners(geometry.piece_offsets)
            yield [self.points.number(work, 1 - pieces["axis"], pieces[end]) for end in ("start", "end")]

        low, high = np.hstack([*pairs()])
        return low[low < high], high[low < high]

    def _require_no_crossing(self, positions: Floats, moves: Sequence[Move]) -> None:
        (low, high), points = self._neighbors, self.points
        if not len(crossed := np.flatnonzero(positions[low] >= positions[high])):
            return
        nearest = crossed[
            np.lexsort((points.at[high[crossed]] - points.at[low[crossed]], points.work[low[crossed]]))[0]
        ]
        pair, work = {low[nearest], high[nearest]}, points.work[low[nearest]]
        move, point = next((move, at) for move in moves if (at := self._find(move.name)[work]) in pair)
        (other,) = pair - {point}
        name = points.names.texts[other]
        obstacle = f"the {name} edge" if points.is_edge[other] else name
        verb = "meet" if positions[point] == positions[other] else "cross"
        room = positions[other] - points.at[point]
        share = room / self.batch.geometry.canvas[work, points.axis[point]]
        raise IllegalError(
            f"{self._id(work)}: moving {move.name} from {points.at[point]:g} to {positions[point]:g}"
            f" would {verb} {obstacle}, at {positions[other]:g}",
            f"{obstacle} is {room:+g} ({share:+.1%}) away: stop short of that, with room for the lines' widths",
        )

    def _id(self, work: int | np.intp) -> str:
        return self.batch.info(int(work)).id or "the work"
