"""Whether a picture is one that the grammar describes. Each test names its reason."""

import numpy as np

from stijl.engine.extraction import perspective
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.perspective import Edges
from stijl.engine.extraction.raster import Raster
from stijl.engine.extraction.sight import Sight, strip
from stijl.grammar.batch import Piece
from stijl.grammar.errors import OutOfScopeError
from stijl.grammar.geometry import Floats

MOST_STROKES = 1500  # several times those of the busiest painting
MOST_TRACKS = 150  # on one axis
MOST_FAULTS = 20  # a picture with more, and with many for its lines, has no grid
HAIRLINE = 0.0033  # of the longer side; a gray line needs twice the width to be told from one
MISFIT = 0.25  # of the canvas
LOOSE_COLOR = 0.04  # the same, where the lines have colours
MOST_LOZENGE_CELLS = 40
HINT = "if this is a painting of upright and level lines, give its corners, or force the reading"


def out_of_scope(reason: str) -> OutOfScopeError:
    return OutOfScopeError(f"outside the grammar: {reason}", HINT)


def require_rectangle(edges: Edges, corners: Floats, size: Floats, pixels: Raster) -> None:
    """For a picture in which no lozenge was found."""
    width, height = size / size.max()
    to_canvas = perspective.homography_between(corners, perspective.rectangle(-width, -height, width, height) / 2)
    edges = edges.mapped(to_canvas @ perspective.to_pixels(pixels))
    within = (np.abs(edges.middles) < np.array([width, height]) / 2 + 0.03).all(axis=1)
    slopes = np.abs(edges.spans).min(axis=1) / np.abs(edges.spans).max(axis=1)
    diagonal = within & (slopes > 0.75)
    round_the_middle = edges.spans.prod(axis=1) * edges.middles.prod(axis=1) < 0  # unlike the mitres of a frame
    cuts = diagonal & round_the_middle & (edges.contrasts > 0.4) & (edges.lengths > 0.015)
    outline = diagonal & round_the_middle & (edges.lengths > 0.08)
    straight = edges.lengths[within & (slopes < 0.15) & (edges.lengths > 0.04)].sum()
    slanting = edges.lengths[within & (slopes > 0.15) & (edges.contrasts > 0.15)].sum()
    if slanting - edges.lengths[diagonal].sum() > max(0.25 * straight, 0.5):
        raise out_of_scope("its shapes are curved or slanting, so it is no neo-plastic painting")
    apart = cuts.any() and np.ptp(edges.middles[cuts], axis=0).max() > 0.3
    if apart or edges.lengths[outline].sum() > 1:
        raise out_of_scope("it has diagonal edges, which are not those of a lozenge")


def require_few(count: int, limit: int) -> None:
    if count > limit:
        raise out_of_scope("it has a mass of small marks, and no grid of lines")


def require_open_grid(cells: int, flaws: int) -> None:
    if cells > MOST_LOZENGE_CELLS and flaws:
        raise out_of_scope("it is a close grid of small planes, whose tones cannot be told from its lines")


def require_bands(pieces: list[Piece], loose_ends: int, misfit: float) -> None:
    if not pieces or misfit > LOOSE_COLOR or loose_ends > MOST_FAULTS:
        raise out_of_scope("much of its colour lies in marks that form neither straight lines nor blocks")


def require_grid(pieces: list[Piece], cells: int, faults: int, misfit: float, sight: Sight) -> None:
    inner = [piece for piece in pieces if sight.exact or 0 < piece.at < sight.size[piece.axis]]
    if not any(sight.exact or _is_plain_line(piece, sight) for piece in inner):
        raise out_of_scope("it has no black lines")
    if misfit > MISFIT:
        raise out_of_scope("its planes are not flat white, gray, black, red, yellow or blue")
    if faults > max(MOST_FAULTS, len(pieces) / (2 if sight.exact else 5)):
        raise out_of_scope(f"its marks form no grid: {faults} of them end or turn in the open")
    if sight.has_gray_lines and cells > 80:
        raise out_of_scope("it is a checkerboard, with no black lines")


def _is_plain_line(piece: Piece, sight: Sight) -> bool:
    """Long, and more than the hairline where two planes meet."""
    ink = strip(sight.ink | sight.missing, piece.axis, piece.at, piece.at)[round(piece.start) : round(piece.end)]
    is_dark = (
        sight.line_lightness < 0.7 * WHITE_LEVEL and piece.width > HAIRLINE * (1 + sight.has_gray_lines) * sight.side
    )
    return is_dark and len(ink) > 0.3 * sight.size[1 - piece.axis] and ink.mean() > 0.6
