"""Where a line's ink lies. Everything that draws, measures or tabulates lines asks here."""

from stijl.grammar.geometry import Row, Work
from stijl.grammar.kernel import inline_kernel


@inline_kernel
def faces(position: float, width: float, side: float) -> tuple[float, float]:
    """The two faces of a line. It is centred on its grid point, or inside the canvas if that is an edge."""
    if position == 0.0:
        return 0.0, width
    if position == side:
        return side - width, side
    return position - width / 2, position + width / 2


@inline_kernel
def piece_faces(work: Work, piece: Row) -> tuple[float, float]:
    axis = piece["axis"]
    return faces(work.points[axis][piece["at"]], piece["width"], work.canvas[axis])


@inline_kernel
def piece_tips(work: Work, piece: Row) -> tuple[float, float]:
    """Where a piece's ink starts and ends, short of any gap."""
    along = work.points[1 - piece["axis"]]
    return along[piece["start"]] + piece["start_gap"], along[piece["end"]] - piece["end_gap"]
