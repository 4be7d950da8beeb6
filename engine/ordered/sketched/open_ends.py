"""Pinned lines start as long as they may be. Their open ends are cut back, and stretches taken out where allowed."""

from stijl.engine.ordered.cells import cells_beside
from stijl.engine.ordered.choices import OPEN_END
from stijl.engine.ordered.choosing import AGAIN, read
from stijl.engine.ordered.sketched.start import Start
from stijl.engine.ordered.state import FAR, NONE
from stijl.engine.ordered.steps.rings import cut_back, merge_beside, removable_until
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel

CUT_CHANCE = 0.4  # that an end or a segment which a sketch leaves open loses a stretch


@inline_kernel
def settle_open_ends(board: Row, start: Start) -> None:
    for number in range(board["line_count"]):
        line = board["lines"][number]
        if line["pin"] == NONE:
            continue
        for end in range(2):
            item = 2 * number + end
            while line["loose"][end] and read(board, OPEN_END, item) < CUT_CHANCE and cut_back(board, line, end):
                item += 2 * AGAIN
        if start.liberties[line["pin"]]["breaks"]:
            _break_line(board, line, 2 * number + 1000 * AGAIN)


@inline_kernel
def _break_line(board: Row, line: Row, item: int) -> None:
    """Each break makes one line more, which takes the place of one that was due."""
    axis, point = line["axis"], line["ends"][0]
    while point < line["ends"][1] and board["leaning_due"][axis] > 0:
        before = cells_beside(board, line, point, 0)[0]
        if before == NONE:
            return
        following, until = board["cells"][before]["sides"][1 - axis + FAR], removable_until(board, line, point, 0)
        item += 2 * AGAIN
        if line["ends"][0] < point and until < line["ends"][1] and read(board, OPEN_END, item) < CUT_CHANCE:
            merge_beside(board, line, point, 0)
            board["lines"][board["line_count"]] = line
            rest = board["lines"][board["line_count"]]
            line["ends"][1], line["gaps"][1], rest["ends"][0], rest["gaps"][0] = point, 0.0, until, 0.0
            board["line_count"] += 1
            board["leaning_due"][axis] -= 1
            line = rest
        point = following
