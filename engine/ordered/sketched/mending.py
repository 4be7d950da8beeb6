"""Adding the lines that pins lack: the frames of clear rectangles, and one wherever an end or a seam would hang."""

from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import scrambled
from stijl.engine.ordered.state import FAR, NONE
from stijl.engine.tape import Tapes, read
from stijl.grammar.geometry import Floats, Table, Work, start_piece
from stijl.grammar.grid import OPEN, SEAM, Grid, is_boundary, is_line, junction_pattern
from stijl.grammar.junctions import LEGAL_JUNCTIONS
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y

ADDED = 30_000  # in a grid's segments, in place of a piece's number
CARRY_ON = 0.6  # the chance that an added line runs on past a line that it could end on


class Draft(NamedTuple):
    """One work's pins, on their way to a legal work."""

    work: Work  # its canvas and grid points
    whole: tuple[float, float]  # the canvas, once the work is unfolded
    grid: Grid
    clear: Floats
    liberties: Table  # [piece]
    tapes: Tapes
    number: int
    first_slot: int


@inline_kernel
def slot_of(draft: Draft, choice: Choice, item: int) -> float:
    value = read(draft.tapes, draft.number, draft.first_slot + choice.first_slot + item % choice.slots)
    return value if item < choice.slots else scrambled(value, item)


@inline_kernel
def index_of(points: Floats, position: float) -> int:
    """How many grid points lie before a position."""
    index = 0
    for point in points:  # counting them all is quicker than a search, whose end cannot be predicted
        index += int(point < position)
    return index


@kernel
def is_clear(draft: Draft, axis: int, at: int, step: int, reach: float) -> bool:
    """Whether a segment lies in a clear rectangle, or within reach of one whose side it is not on."""
    position, point = draft.work.points[axis][at], draft.work.points[1 - axis][step]
    for number in range(len(draft.clear)):
        sides = draft.clear[number]
        distance = max(sides[axis] - position, position - sides[axis + FAR])
        if distance != 0.0 and distance < reach and sides[1 - axis] <= point < sides[1 - axis + FAR]:
            return True
    return False


@kernel
def frame(draft: Draft, axis: int, position: float, span: tuple[float, float]) -> None:
    """Lay a line along a side of a clear rectangle. A pinned line that lies there is held to its length."""
    at, along = index_of(draft.work.points[axis], position), draft.work.points[1 - axis]
    for step in range(index_of(along, span[0]), index_of(along, span[1])):
        piece = draft.grid.segments[axis, at, step]
        if SEAM < piece < ADDED:
            liberty = draft.liberties[piece]
            liberty["loose"][0], liberty["loose"][1], liberty["breaks"] = 0, 0, False
        else:
            draft.grid.segments[axis, at, step] = ADDED


@kernel
def mend(draft: Draft) -> bool:
    """Add lines until every junction is legal."""
    work, grid = draft.work, draft.grid
    item, changed = 0, True
    while changed:
        changed = False
        for x in range(1, len(work.points[X]) - 1):
            for y in range(1, len(work.points[Y]) - 1):
                if not LEGAL_JUNCTIONS[junction_pattern(grid, x, y)]:
                    if not _mend_junction(draft, (x, y), item):
                        return False
                    item, changed = item + 3, True
        for axis in range(2):
            last = len(work.points[axis]) - 1
            for point in range(1, len(work.points[1 - axis]) - 1 if work.canvas[axis] < draft.whole[axis] else 0):
                if _hangs_on_axis(grid, axis, last, point):
                    if not _run_on(draft, 1 - axis, point, last, -1, item):
                        return False
                    item, changed = item + 1, True
    return True


@inline_kernel
def _hangs_on_axis(grid: Grid, axis: int, at: int, point: int) -> bool:
    """Whether a line along a mirror's axis ends here on nothing."""
    ends = is_line(grid, axis, at, point - 1) != is_line(grid, axis, at, point)
    return ends and not is_boundary(grid, 1 - axis, point, at - 1)


@kernel
def _mend_junction(draft: Draft, junction: tuple[int, int], item: int) -> bool:
    """Run a line through a loose end, across it. At an elbow, carry one arm on: a pinned one only if both are."""
    vertical, horizontal = _arm(draft, X, junction), _arm(draft, Y, junction)
    axis = X if vertical < horizontal else Y
    if vertical == horizontal:
        axis = int(slot_of(draft, choices.MENDING, item) < 0.5)
    for each in range(2):
        _outline_seam(draft, each, junction[each], junction[1 - each])
    at, point = junction[axis], junction[1 - axis]
    return _run_on(draft, axis, at, point, -1, item + 1) and _run_on(draft, axis, at, point, 1, item + 2)


@inline_kernel
def _arm(draft: Draft, axis: int, junction: tuple[int, int]) -> int:
    """What a junction has in one direction: 0 for nothing, 1 for a seam or an added line, and 2 for a pinned line."""
    segments, point = draft.grid.segments[axis, junction[axis]], junction[1 - axis]
    segment = max(segments[point - 1], segments[point])
    return int(segment != OPEN) + int(SEAM < segment < ADDED)


@kernel
def _outline_seam(draft: Draft, axis: int, at: int, point: int) -> None:
    """A seam that would hang becomes a line."""
    segments, steps = draft.grid.segments[axis, at], len(draft.work.points[1 - axis]) - 1
    for way in (-1, 1):
        step = point if way > 0 else point - 1
        while 0 <= step < steps and segments[step] == SEAM:
            segments[step] = ADDED
            step += way


@kernel
def _run_on(draft: Draft, axis: int, at: int, point: int, way: int, item: int) -> bool:
    """Lay a line one way from a point until it may end. The answer is False if it has to enter a clear rectangle."""
    grid, along = draft.grid, draft.work.points[1 - axis]
    may_end, carries_on = False, slot_of(draft, choices.MENDING, item) < CARRY_ON
    while 0 <= point + way < len(along):
        step = point if way > 0 else point - 1
        if is_line(grid, axis, at, step) or (may_end and not carries_on):
            break
        if is_clear(draft, axis, at, step, 0.0):
            return may_end
        grid.segments[axis, at, step] = ADDED
        point += way
        may_end = is_boundary(grid, 1 - axis, point, at - 1) and is_boundary(grid, 1 - axis, point, at)
    return True


@kernel
def write_added(draft: Draft, pieces: Table) -> int:
    """Write the added lines as pieces, and answer with how many, or NONE if there is no room for them."""
    work, grid, count = draft.work, draft.grid, 0
    for axis in range(2):
        for at in range(len(work.points[axis])):
            segments = grid.segments[axis, at]
            for step in range(len(work.points[1 - axis]) - 1):
                if segments[step] != ADDED:
                    continue
                if step == 0 or segments[step - 1] != ADDED:
                    if count == len(pieces):
                        return NONE
                    piece = pieces[count]
                    piece["axis"], piece["at"], piece["start"], piece["width"] = axis, at, step, np.nan
                    start_piece(piece)
                    count += 1
                pieces[count - 1]["end"] = step + 1
    return count
