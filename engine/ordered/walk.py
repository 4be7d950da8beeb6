"""The ordered grammar from start to finish."""

from stijl.engine.ordered.cells import add_cell
from stijl.engine.ordered.sketched.open_ends import settle_open_ends
from stijl.engine.ordered.sketched.start import Start, count_pins, heed_pinned_colors, lay_pins
from stijl.engine.ordered.state import Walk, has_failed
from stijl.engine.ordered.steps.canvas import choose_usual_width
from stijl.engine.ordered.steps.colors import add_areas
from stijl.engine.ordered.steps.counts import choose_area_counts, choose_line_counts
from stijl.engine.ordered.steps.gaps import add_gaps
from stijl.engine.ordered.steps.leaning import add_leaning_line
from stijl.engine.ordered.steps.lozenges import cut_to_lozenge
from stijl.engine.ordered.steps.rings import close_rings
from stijl.engine.ordered.steps.spanning import add_spanning_lines
from stijl.grammar.kernel import inline_kernel
from stijl.grammar.words import COLORS, WHITE, X, Y


@inline_kernel
def compose(walk: Walk, start: Start | None, number: int) -> None:
    """Build a work on a wiped board, from one of a sketch's starts or from the bare canvas."""
    board = walk.board
    for axis in range(2):
        board["meant_lines"][axis] = board["spanning_due"][axis] = 0
    for color in range(len(COLORS)):
        board["meant_areas"][color] = 0
    if start is not None:
        count_pins(board, start, number)
    choose_line_counts(walk)
    if has_failed(board):
        return
    choose_usual_width(walk)
    if start is None:
        add_cell(board, (0.0, 0.0, board["canvas"][X], board["canvas"][Y]), WHITE)
    else:
        lay_pins(walk, start, number)

    add_spanning_lines(walk)
    if start is not None:
        settle_open_ends(board, start)
    board["first_leaning"] = board["line_count"]
    for turn in range(board["leaning_due"][X] + board["leaning_due"][Y]):
        if not has_failed(board):
            add_leaning_line(walk, turn)
    if has_failed(board):
        return
    close_rings(walk)

    board["free"], board["colored_edges"] = board["cell_count"], 0
    if start is not None:
        heed_pinned_colors(board)
    if board["lozenge"]:
        cut_to_lozenge(board, walk.guide is None, start is not None)
    choose_area_counts(walk)
    if not has_failed(board):
        add_areas(walk)
    if not (has_failed(board) or board["lozenge"]):
        add_gaps(walk)
