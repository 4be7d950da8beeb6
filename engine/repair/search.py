"""The search for the fewest edits: breadth first, with the checker judging all the edits of a state as one batch."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stijl.engine.repair.edits import Edit, Part, applied
from stijl.engine.repair.proposals import JUNCTION_FAULTS, Proposals
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.fields import PAINTS, PIECES
from stijl.grammar.geometry import MAX_GRID_POINTS, Ints, Table, geometry_of, offsets_of
from stijl.grammar.info import Info
from stijl.grammar.language.widths import default_width
from stijl.grammar.legality import NOTHING, Fault, find_faults
from stijl.grammar.words import VERTICAL, X

# Effort is counted in edits tried on a work of usual size, so that the result does not depend on the clock.
EFFORTS = (12_000, 14_000, 10_000, 4_000)  # for the first edit, the second, and so on; then a greedy search
EFFORT_IN_ALL = 60_000
STATE_EFFORT = 30
USUAL_SIZE = 1500
LAST_LOOK = 2_500  # for a less visible repair, once one is found
SWEEPS = 24  # of removing all that is at fault, before a work is given up for a blank canvas


class Repair(NamedTuple):
    parts: tuple[Part, ...]
    edits: tuple[Edit, ...]
    fewest: bool  # whether every shorter series was tried


class State(NamedTuple):
    fault_count: int
    visible: float
    parts: tuple[Part, ...]
    edits: tuple[Edit, ...]
    faults: Table


def repair(work: Composition) -> Repair:
    """Grid points that lie off the canvas, and insets, are left to the caller."""
    bench = _Bench(work)
    start = bench.state((*work.pieces, *work.paints), ())
    if not start.fault_count:
        return Repair(start.parts, (), True)
    level, complete, spent = [start], True, 0.0
    for effort in itertools.chain(EFFORTS, itertools.repeat(0)):
        following, used, is_whole = _deepened(bench, level, effort)
        if following and not following[0].fault_count:
            return Repair(following[0].parts, following[0].edits, complete)
        is_stuck = not following or (not effort and following[0].fault_count >= level[0].fault_count)
        if is_stuck or (spent := spent + used) > EFFORT_IN_ALL:
            break
        level, complete = following, complete and is_whole
    return min(_swept(bench, level[0]), _swept(bench, start), key=lambda swept: len(swept.edits))


def _deepened(bench: "_Bench", level: list[State], effort: float) -> tuple[list[State], float, bool]:
    """The states one edit on, the best first; the effort used; and whether all of the level was tried."""
    found: dict[frozenset[Edit], State] = {}
    used, least_visible, is_whole = 0.0, np.inf, True
    for state in level:
        if used > effort:
            is_whole = False
            break
        if state.visible >= least_visible:
            continue
        followers = list(bench.followers(state))
        used += (STATE_EFFORT + len(followers)) * bench.size
        for follower in followers:
            found.setdefault(frozenset(follower.edits), follower)
            if not follower.fault_count:
                least_visible, effort = min(least_visible, follower.visible), min(effort, used + LAST_LOOK)
    return sorted(found.values(), key=lambda state: state[:2]), used, is_whole


def _swept(bench: "_Bench", state: State) -> Repair:
    """The last resort: remove whatever is at fault, until nothing is."""
    parts, edits, faults = state.parts, list(state.edits), state.faults
    for sweep in range(SWEEPS + 1):
        pieces, paints = _by_kind(parts)
        ordered: list[Part] = [*pieces, *paints]
        blamed = {*faults["piece"].tolist(), *(len(pieces) + faults["paint"][faults["paint"] != NOTHING]).tolist()}
        if sweep == SWEEPS:
            blamed = set(range(len(parts)))
        edits += [Edit("remove", (part,), ()) for number, part in enumerate(ordered) if number in blamed]
        parts = tuple(part for number, part in enumerate(ordered) if number not in blamed)
        if not len(faults := bench.state(parts, ()).faults):
            return Repair(parts, tuple(edits), False)
        if (faults["fault"] == Fault.NO_VERTICAL).all():
            break
    width, height = bench.canvas
    vertical = Piece(VERTICAL, bench.points[X][len(bench.points[X]) // 2], 0.0, height, 0.0)
    room = min(vertical.at, width - vertical.at) or width
    added = Edit("add", (), (vertical._replace(width=min(room, float(default_width(width, height)))),))
    in_the_way = [piece for piece in _by_kind(parts)[0] if piece.start_gap or piece.end_gap]
    last = [*(Edit("extend", (p,), (p._replace(start_gap=0.0, end_gap=0.0),)) for p in in_the_way), added]
    for edit in last:
        parts = applied(edit, parts)
    return Repair(parts, (*edits, *last), False)


def _by_kind(parts: Sequence[Part]) -> tuple[list[Piece], list[Paint]]:
    return [part for part in parts if isinstance(part, Piece)], [part for part in parts if isinstance(part, Paint)]


class _Bench:
    """Checks variants of a work. They share its grid points, and tables in which each part is written once."""

    def __init__(self, work: Composition) -> None:
        self.canvas, self.lozenge, (xs, ys) = work.canvas, work.lozenge, work.points
        if not any(0 < x < self.canvas[X] for x in xs) and len(xs) < MAX_GRID_POINTS:
            xs = sorted([*xs, float(f"{0.3 * self.canvas[X]:.3g}")])  # for a vertical line
        self.points = [
            [at for at in along if 0 <= at <= side] for along, side in zip((xs, ys), self.canvas, strict=True)
        ]
        geometry = work.batch.geometry
        self.size = max(1.0, (len(xs) * len(ys) + (len(geometry.pieces) + len(geometry.paints)) ** 2 / 4) / USUAL_SIZE)
        self._grid = np.array(xs), np.array(ys)
        self._numbers = [{at: number for number, at in enumerate(along)} for along in (xs, ys)]

    def state(self, parts: tuple[Part, ...], edits: tuple[Edit, ...]) -> State:
        faults = self._faults(parts, [Edit("", (), ())])
        return State(len(faults), 0.0, parts, edits, faults)

    def followers(self, state: State) -> Iterator[State]:
        """A fault of a part is taken before one of a junction, which may only follow from it."""
        kinds = state.faults["fault"].tolist()
        first = min(range(len(kinds)), key=lambda n: (kinds[n] in JUNCTION_FAULTS, kinds[n] == Fault.NO_VERTICAL))
        edits = list(
            dict.fromkeys(
                Proposals(self.points, state.parts, state.faults, self.lozenge).for_fault(state.faults[first])
            )
        )
        edits = edits[: max(int(EFFORTS[0] / self.size), 1)]
        faults = self._faults(state.parts, edits)
        cuts = faults["work"].searchsorted(np.arange(len(edits) + 1)).tolist()
        for edit, start, end in zip(edits, cuts, cuts[1:], strict=False):
            parts, visible = applied(edit, state.parts), state.visible + edit.visible
            yield State(end - start, visible, parts, (*state.edits, edit), faults[start:end])

    def _faults(self, parts: Sequence[Part], edits: Sequence[Edit]) -> Table:
        """Of the parts after each edit."""
        count, (pieces, paints) = len(edits), _by_kind(parts)
        xs, ys = ((np.tile(along, count), np.arange(count + 1) * len(along)) for along in self._grid)
        lists = *xs, *ys, *self._table(Piece, pieces, edits), *self._table(Paint, paints, edits)
        geometry = geometry_of(np.tile(np.array(self.canvas), (count, 1)), *lists, lozenge=np.full(count, self.lozenge))
        faults = find_faults(Batch.sharing(geometry, Info(), np.arange(count)))
        return faults.compress(faults["fault"] != Fault.POINT_OUTSIDE)

    def _table(self, kind: type, parts: Sequence[Part], edits: Sequence[Edit]) -> tuple[Table, Ints]:
        """The rows of one kind after each edit, in the order that `applied` gives."""
        known, places = list(parts), {part: number for number, part in enumerate(parts)}
        chosen = np.tile(np.append(np.arange(len(parts)), NOTHING), (len(edits), 1))
        for row, (_, old, new) in zip(chosen, edits, strict=True):
            for before, after in itertools.zip_longest(old, new):
                if isinstance(before or after, kind):
                    row[places[before] if before else len(parts)] = len(known) if after else NOTHING
                    known += [after] if after else []
        rows = (PIECES if kind is Piece else PAINTS).numbered(known, self._numbers)
        return rows.take(chosen[chosen != NOTHING]), offsets_of((chosen != NOTHING).sum(axis=1))
