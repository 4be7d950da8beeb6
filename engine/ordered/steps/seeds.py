"""Seeds: the cells in which areas begin. In order, each area of a role begins in a smaller cell than the last."""

from stijl.engine.ordered import features as f
from stijl.engine.ordered.cells import is_free
from stijl.engine.ordered.choosing import note
from stijl.engine.ordered.order import seed_precedes
from stijl.engine.ordered.state import Walk, extent
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import X, Y

FIRST_PRIMARY, LATER_PRIMARY, BLACK_ROLE, GRAY_ROLE, BLOCK_ROLE = range(5)


@kernel
def rank_cells(board: Row) -> None:
    """Count the cells that are larger than each. The parts that blocks cut from a cell keep its rank."""
    cells, sizes, count = board["cells"], board["odds"], board["cell_count"]
    for number in range(count):
        sizes[number] = extent(cells[number], X) * extent(cells[number], Y)
    for number in range(count):
        larger = 0
        for other in range(count):
            larger += sizes[other] > sizes[number]
        cells[number]["rank"] = larger
    board["ranks"] = count


@inline_kernel
def follows_last_seed(walk: Walk, cell: Row) -> bool:
    last = walk.board["last_seed"]
    return not walk.tables["keeps_order"] or seed_precedes(last, cell["rank"], cell["sides"][X], cell["sides"][Y])


@inline_kernel
def may_be_seed(walk: Walk, cell: Row) -> bool:
    return is_free(cell) and follows_last_seed(walk, cell)


@kernel
def note_spare_cells(board: Row, to_come: int) -> None:
    """For each cell that is listed: the free cells that are smaller, beyond one for each area to come."""
    cells, smaller, count = board["cells"], board["path"], 0
    for rank in range(board["ranks"]):
        smaller[rank] = 0
    for number in range(board["cell_count"]):
        smaller[cells[number]["rank"]] += is_free(cells[number])
    for rank in range(board["ranks"] - 1, -1, -1):
        smaller[rank], count = count, count + smaller[rank]
    for option in range(board["listed"]):
        number = board["labels"][option]
        number -= board["cell_count"] * (number >= board["cell_count"])
        note(board, f.SPARE, option, smaller[cells[number]["rank"]] - to_come)
