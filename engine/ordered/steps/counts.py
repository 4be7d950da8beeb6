"""How many lines and areas a work has, the pinned ones included. Narrowing acts on these choices."""

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import choose, describe, note, offer
from stijl.engine.ordered.state import NONE, Walk
from stijl.engine.ordered.steps.options import COUNTED_COLORS
from stijl.engine.ordered.tables import weigh
from stijl.engine.sampler import MAX_AREAS, MAX_LINES
from stijl.grammar.geometry import Bools
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import HORIZONTAL, VERTICAL


@kernel
def choose_line_counts(walk: Walk) -> None:
    """First the lines of each direction, and then how many of them span the canvas.

    Beforehand, the board's `meant_lines` and `spanning_due` count the pinned ones.
    """
    board, counts = walk.board, walk.board["meant_lines"]
    for axis in range(2):
        pinned = counts[axis]
        describe(board, f.AXIS, axis)
        for count in range(MAX_LINES + 1):
            offer(board, count, count >= max(pinned, 1 - axis))
            note(board, f.BEYOND_VERTICAL, count, axis * (count - counts[VERTICAL]))
        allowed = board["allowed_lines"][counts[VERTICAL] if axis == HORIZONTAL else MAX_LINES + 1]
        counts[axis] = _choose_narrowed(walk, choices.LINE_COUNT, axis, allowed)
        if counts[axis] == NONE:
            return
        board["leaning_due"][axis] = counts[axis] - pinned

    describe(board, f.LINES, counts[VERTICAL] + counts[HORIZONTAL])
    vertical_spanning = 0
    for axis in range(2):
        due, pinned = board["leaning_due"][axis], board["spanning_due"][axis]
        describe(board, f.AXIS, axis)
        for added in range(due + 1):
            spanning = pinned + added
            leaning = counts[axis] - spanning
            offer(board, added, 1.0)
            note(board, f.SPANNING, added, spanning)
            note(board, f.LEANING, added, leaning)
            note(board, f.BEYOND_VERTICAL, added, axis * (spanning - vertical_spanning))
            note(board, f.LEANING_BEYOND_VERTICAL, added, axis * (leaning - counts[VERTICAL] + vertical_spanning))
        # The first line has nothing to lean on, so it spans the canvas.
        is_bare = board["leaning_due"][VERTICAL] == counts[VERTICAL] and due == counts[axis]
        if walk.tables["keeps_order"] and axis == HORIZONTAL and due and is_bare:
            offer(board, 0, 0.0)
        added = choose(walk, choices.SPANNING_COUNT, axis, due + 1)
        board["spanning_due"][axis], board["leaning_due"][axis] = added, due - added
        vertical_spanning = pinned + added


@inline_kernel
def choose_area_counts(walk: Walk) -> None:
    board, so_far, free, per_cell = walk.board, 0, walk.board["free"], 1 / walk.board["cell_count"]
    describe(board, f.CELLS, board["cell_count"])
    for turn in range(len(COUNTED_COLORS)):
        color = COUNTED_COLORS[turn]
        pinned = board["meant_areas"][color]
        describe(board, f.COLOR, color)
        describe(board, f.DONE, so_far)
        for count in range(MAX_AREAS + 1):
            offer(board, count, count >= pinned)
            note(board, f.COLORED_PART, count, (so_far + count) * per_cell)
            note(board, f.EXCESS, count, count - pinned - free)
        count = _choose_narrowed(walk, choices.AREA_COUNT, turn, board["allowed_areas"][color])
        if count == NONE:
            return
        board["meant_areas"][color], board["areas_due"][color] = count, count - pinned
        so_far, free = so_far + count, max(free - count + pinned, 0)


@kernel
def _choose_narrowed(walk: Walk, choice: Choice, item: int, allowed: Bools) -> int:
    """Choose among the counts that narrowing left, and carry their share of the whole odds as a weight."""
    board = walk.board
    if board["is_narrowed"]:
        weigh(board, walk.tables, choice.number, len(allowed))
        whole = kept = 0.0
        for count in range(len(allowed)):
            whole, kept = whole + board["odds"][count], kept + board["odds"][count] * allowed[count]
            board["base"][count] *= allowed[count]
        board["weight"] *= kept / whole if kept else 0.0
    return choose(walk, choice, item, len(allowed))
