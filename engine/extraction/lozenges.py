"""A lozenge is read as the rectangle round it, and what was read is cut to what shows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stijl.engine.extraction import perspective, raster
from stijl.engine.extraction.colored.outline import LEAST_PALE, has_colored_lines
from stijl.engine.extraction.light import WHITE_LEVEL, evened
from stijl.engine.extraction.lozenge_corners import with_corners
from stijl.engine.extraction.lozenge_outline import TIPS, is_drawn_as_lozenge, lies_within, likely_tips, paint_edges
from stijl.engine.extraction.raster import WIDEST_LINE, Mask, Raster, upright
from stijl.engine.extraction.reading import Reading, mask_of, read_canvas, read_with_colored_lines
from stijl.engine.extraction.renderings import as_rendering
from stijl.engine.extraction.views import READING_SIDE, straight_view
from stijl.grammar.batch import Piece
from stijl.grammar.geometry import Floats
from stijl.grammar.legality import find_faults
from stijl.grammar.lozenges import outwardness
from stijl.grammar.words import BLACK, HORIZONTAL, VERTICAL

RIM = 0.035  # of half a diagonal: so near to a slanting edge a photograph may show the frame, or a line stop short
SMOOTHED = 2  # pixels: the same for a rendering
SAME_PLACE = 0.04  # of the picture
CORNERS = perspective.rectangle(0, 0, 1, 1)


class Lozenge(NamedTuple):
    corners: Floats  # of the rectangle round it
    view: Raster  # of that rectangle, square-on and evenly lit
    rim: float
    exact: bool


def lozenge_in(pixels: Raster, given: Floats | None, turn: int) -> Lozenge | None:
    """The corners that are given may be its tips, or those of the rectangle round it."""
    are_tips = given is not None and lies_within(given, pixels, paint_edges(pixels))
    for tips in [given] if given is not None and are_tips else likely_tips(pixels):
        corners = perspective.project(perspective.homography_between(TIPS, tips), CORNERS)
        if given is not None and not are_tips:
            if np.linalg.norm(given[:, None] - corners, axis=2).min(axis=1).max() > SAME_PLACE * max(pixels.shape):
                continue
            corners = given
        if lozenge := _looked_at(pixels, np.roll(corners, turn // 90, axis=0)):
            return lozenge
    return None


def _looked_at(pixels: Raster, corners: Floats) -> Lozenge | None:
    rim = 2 * SMOOTHED / min(pixels.shape[:2])
    if is_drawn_as_lozenge(pixels):
        view = perspective.square_on(pixels, corners.round(), perspective.true_size(corners.round(), pixels))
        if (sharp := as_rendering(view, _outside(view, rim))) is not None:
            return Lozenge(corners, sharp, rim, exact=True)
    view = straight_view(pixels, corners, READING_SIDE).pixels
    view = evened(view, unseen := _outside(view, RIM))
    return Lozenge(corners, view, RIM, exact=False) if _has_lines(view, unseen) else None


def _outside(view: Raster, rim: float) -> Mask:
    triangle = np.array([(0, 0), (1 + rim, 0), (0, 1 + rim)]) / 2
    return mask_of([np.abs(corner - triangle) for corner in CORNERS], view.shape)


def _has_lines(view: Raster, unseen: Mask) -> bool:
    """Diagonal planes on an upright canvas can look like a lozenge that lies as a square, but have no narrow bands."""
    side, lowest = raster.longer_side(view), np.where(unseen, 0, raster.brightest(view) - raster.chroma(view))
    if np.mean(lowest[~unseen] > 0.6 * WHITE_LEVEL) < LEAST_PALE:
        return False
    for axis in (VERTICAL, HORIZONTAL):
        level = upright(lowest, axis)
        bands = (raster.closed(level, WIDEST_LINE * side, 1) - level > 0.2 * WHITE_LEVEL) & ~upright(unseen, axis)
        if raster.opened(bands, 3, side / 20).any(axis=1).mean() > 0.15:
            return True
    return False


def read_lozenge(lozenge: Lozenge, hidden: Sequence[Floats], with_colors: bool) -> Reading:
    """The corners are filled, so that lines and cells are whole. A photograph's dashes would fill them badly."""
    view, unseen = lozenge.view, _outside(lozenge.view, lozenge.rim)
    is_colored = with_colors and has_colored_lines(view, ~unseen)
    if is_colored and not lozenge.exact:
        reading = read_with_colored_lines(view, unseen | mask_of(hidden, view.shape), exact=False)
    elif is_colored:
        filled = with_corners(view, lozenge.rim, exact=True)
        reading = read_with_colored_lines(filled, mask_of(hidden, view.shape), exact=True)
    else:
        filled = with_corners(view, lozenge.rim, lozenge.exact)
        reading = read_canvas(filled, CORNERS * view.shape[1::-1], hidden, with_colors, in_scope_only=False)
    return _cut(reading, lozenge.rim)


def _cut(reading: Reading, rim: float) -> Reading:
    def shows(box: Sequence[float], rim: float = 0) -> bool:
        return outwardness(box[0], box[2], reading.size[0]) + outwardness(box[1], box[3], reading.size[1]) < 1 - rim

    def box_of(piece: Piece, start: float, end: float, width: float) -> tuple[float, ...]:
        low, high = piece.at - width / 2, piece.at + width / 2
        return (low, start, high, end) if piece.axis == VERTICAL else (start, low, end, high)

    def runs_on(piece: Piece, end: float, tip: float) -> bool:
        """Whether an end is out of sight, or so near the edge that an elbow or a loose end is only a cut."""
        if sum(other[:2] == piece[:2] and end in (other.start, other.end) for other in shown.values()) > 1:
            return False
        across = [other for other in shown.values() if other.axis != piece.axis and other.at == end]
        is_held = any(other.start < piece.at for other in across) and any(other.end > piece.at for other in across)
        reach = 0 if is_held else rim + 3 * piece.width / max(reading.size)
        return not shows(box_of(piece, tip, tip, 0), reach)

    def carried_on(piece: Piece) -> Piece:
        if runs_on(piece, piece.start, piece.start + piece.start_gap):
            piece = piece._replace(start=0, start_gap=0.0)
        if runs_on(piece, piece.end, piece.end - piece.end_gap):
            piece = piece._replace(end=reading.size[1 - piece.axis], end_gap=0.0)
        return piece

    def is_seen(piece: Piece) -> bool:
        """Of a stub beyond a crossing line, more must show than the filling."""
        is_stub = not reading.exact and not all(shows(box_of(piece, end, end, 0)) for end in (piece.start, piece.end))
        inset = min(widest / 2, (piece.end - piece.start) / 2) * is_stub
        return shows(box_of(piece, piece.start + inset, piece.end - inset, piece.width), rim * (1 + is_stub / 2))

    widest = max((piece.width for piece in reading.pieces if piece.color == BLACK), default=0)
    shown = {number: piece for number, piece in enumerate(reading.pieces) if is_seen(piece)}
    within_lines = np.array([1, 1, -1, -1]) * min((piece.width for piece in reading.pieces), default=0) / 2
    within_lines *= not reading.exact
    paints = {number: paint for number, paint in enumerate(reading.paints) if shows(paint[1:5] + within_lines, rim)}
    numbers: list[dict[int | None, int]] = [{old: new for new, old in enumerate(kept)} for kept in (shown, paints)]
    doubts = [
        doubt._replace(piece=numbers[0].get(doubt.piece), paint=numbers[1].get(doubt.paint))
        for doubt in reading.doubts
        if shows([*np.add(doubt.box[:2], doubt.box[2:]) / 2] * 2, rim)
    ]
    reading = reading._replace(pieces=[*map(carried_on, shown.values())], paints=[*paints.values()], lozenge=True)
    insets = [inset for inset in reading.insets if shows(inset[1:5], rim)]
    reading = reading._replace(insets=insets, overs=[over for over in reading.overs if shows([*over, *over])])
    return reading._replace(doubts=doubts, faults=len(find_faults(reading.work.batch)))
