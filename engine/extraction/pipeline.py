"""Extraction from end to end: find the canvas, read it, and put what was read in the canvas's units."""

import contextlib
import math
from dataclasses import replace

import cv2
import numpy as np

from stijl.engine.extraction import perspective, scope
from stijl.engine.extraction.colored.outline import colored_canvas
from stijl.engine.extraction.colors import packed
from stijl.engine.extraction.corners import search_for_canvas
from stijl.engine.extraction.doubts import Doubt, with_doubts
from stijl.engine.extraction.evidence import Extraction
from stijl.engine.extraction.hints import Hints
from stijl.engine.extraction.lozenges import lozenge_in, read_lozenge
from stijl.engine.extraction.outlines import read_likeliest
from stijl.engine.extraction.pictures import Picture
from stijl.engine.extraction.plausibility import doubts_of_greyscale, doubts_of_shape, is_greyscale, require_shape
from stijl.engine.extraction.raster import Raster
from stijl.engine.extraction.reading import Reading, read_canvas, require_in_scope
from stijl.engine.extraction.renderings import as_rendering, without_margins
from stijl.grammar.batch import Composition, Crossing, Paint, Piece
from stijl.grammar.errors import OutOfScopeError, StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.info import Comments
from stijl.grammar.words import MAX_GAP


def extract_picture(picture: Picture, hints: Hints, lines_only: bool = False, force: bool = False) -> Extraction:
    pixels = _as_tracing(picture.pixels) if lines_only else picture.pixels
    reduction = np.divide(picture.size, pixels.shape[1::-1])
    given = _given_corners(hints, picture) / reduction if hints.corners else None
    corners, reading = _find_and_read(pixels, given, hints, lines_only, force)
    if hints.canvas and not force:
        require_shape(hints.canvas, perspective.true_size(corners, pixels))
    if not lines_only and is_greyscale(pixels):
        reading = reading._replace(doubts=doubts_of_greyscale(reading, force))
    return as_extraction(reading, corners, picture, hints, lines_only)


def as_extraction(
    reading: Reading, corners: Floats, picture: Picture, hints: Hints, lines_only: bool = False
) -> Extraction:
    """`corners` are among the picture's pixels, which may be fewer than the file's."""
    reduction = np.divide(picture.size, picture.pixels.shape[1::-1])
    size = perspective.true_size(corners, picture.pixels)
    width, height = hints.canvas or np.rint(size * reduction.mean()).tolist()
    work, doubts = _in_canvas_units(reading, (width, height))
    doubts += doubts_of_shape((width, height), size)
    doubts = [doubt._replace(key=f"doubt-{number}") for number, doubt in enumerate(doubts, 1)]
    palette = {} if lines_only else {"lines": packed(reading.shade), **reading.palette}
    info = replace(hints.info, palette=palette | dict(hints.info.palette), comments=_comments(doubts, lines_only))
    first, second, third, fourth = ((x, y) for x, y in (corners * reduction).round(1).tolist())
    work = with_doubts(work.with_parts(info=info), doubts)
    return Extraction(work, (first, second, third, fourth), picture.size, tuple(doubts), hints.hidden, reading.exact)


def _find_and_read(
    pixels: Raster, given: Floats | None, hints: Hints, lines_only: bool, force: bool
) -> tuple[Floats, Reading]:
    hidden = [perspective.rectangle(*box) for box in hints.hidden]
    if not (lozenge := lozenge_in(pixels, given, hints.turn)):
        return _as_rectangle(pixels, given, hidden, hints.turn, lines_only, force)
    try:
        reading = read_lozenge(lozenge, hidden, not lines_only)
        if not force:
            require_in_scope(reading)
    except OutOfScopeError:
        with contextlib.suppress(OutOfScopeError):  # what seemed a lozenge may be clutter round a canvas
            return _as_rectangle(pixels, given, hidden, hints.turn, lines_only, force)
        raise
    return lozenge.corners, reading


def _as_rectangle(
    pixels: Raster, given: Floats | None, hidden: list[Floats], turn: int, lines_only: bool, force: bool
) -> tuple[Floats, Reading]:
    edges = perspective.straight_edges(pixels)
    if given is None and (rendering := as_rendering(pixels)) is not None:
        given = perspective.rectangle(*without_margins(rendering))
    if given is None and not lines_only and (colored := colored_canvas(pixels, edges)) is not None:
        corners = np.roll(colored, turn // 90, axis=0)
        with contextlib.suppress(OutOfScopeError):  # what seemed coloured lines may be clutter round the canvas
            return corners, read_canvas(pixels, corners, hidden)
    if given is None:
        corners, reading = read_likeliest(search_for_canvas(pixels, edges), turn, hidden, not lines_only)
    else:
        corners = np.roll(given, turn // 90, axis=0)
        reading = read_canvas(pixels, corners, hidden, not lines_only, in_scope_only=False)
    if not force:
        size = perspective.true_size(corners, pixels)
        scope.require_rectangle(edges, corners, size, pixels)
        require_in_scope(reading)
    return corners, reading


def _comments(doubts: list[Doubt], lines_only: bool) -> Comments:
    """Each doubt stands beside its piece or paint or, if it has none, above the work."""
    notes = ["lines only: nothing is known of the colours"] if lines_only else []
    notes += [f"doubt: {doubt}" for doubt in doubts if doubt.piece is None and doubt.paint is None]
    pieces: dict[int, str] = {}
    paints: dict[int, str] = {}
    for doubt in doubts:
        for remarks, number in ((pieces, doubt.piece), (paints, doubt.paint)):
            if number is not None:
                remarks[number] = f"{remarks[number]}; {doubt}" if number in remarks else f"doubt: {doubt}"
    return Comments("\n".join(notes), pieces, paints)


def _as_tracing(pixels: Raster) -> Raster:
    """Gray, and dark on light even if it was light on dark, as in an X-ray."""
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    darkest, middle, lightest = np.percentile(gray[::2, ::2], [0.3, 50, 99.7])
    return cv2.cvtColor(255 - gray if lightest - middle > middle - darkest else gray, cv2.COLOR_GRAY2RGB)


def _given_corners(hints: Hints, picture: Picture) -> Floats:
    corners = np.array(hints.corners, float)
    if (np.abs(corners / picture.size - 0.5) > 0.75).any():
        raise StijlError("a corner lies far outside this picture of {} x {} pixels".format(*picture.size))
    if np.hypot(*(corners - np.roll(corners, 1, axis=0)).T).min() < 0.02 * max(picture.size):
        raise StijlError("these corners lie too close together", "give them in pixels, not as shares of the picture")
    return corners


def _in_canvas_units(reading: Reading, canvas: tuple[float, float]) -> tuple[Composition, list[Doubt]]:
    digits = (5 if reading.exact else 4) - round(math.log10(2 * max(canvas)))  # no more than were measured

    def scaled(length: float, axis: int) -> float:
        at_the_edge = length == reading.size[axis]
        return canvas[axis] if at_the_edge else round(float(length) * canvas[axis] / reading.size[axis], digits)

    def scaled_box(sides: tuple[float, ...]) -> tuple[float, float, float, float]:
        left, top, right, bottom = (scaled(side, number % 2) for number, side in enumerate(sides))
        return left, top, right, bottom

    def scaled_piece(piece: Piece) -> Piece:
        axis, along = piece.axis, 1 - piece.axis
        widest_gap = math.floor(MAX_GAP * canvas[along] * 10**digits) / 10**digits
        start_gap, end_gap = (min(scaled(gap, along), widest_gap) for gap in (piece.start_gap, piece.end_gap))
        place = scaled(piece.at, axis), scaled(piece.start, along), scaled(piece.end, along)
        return Piece(axis, *place, scaled(piece.width, axis), start_gap, end_gap, *piece[7:])

    paints, insets = (
        [Paint(paint.color, *scaled_box(paint[1:5]), paint.shade) for paint in each]
        for each in (reading.paints, reading.insets)
    )
    overs = [Crossing(scaled(x, 0), scaled(y, 1)) for x, y in reading.overs]
    work = Composition.build(
        canvas, map(scaled_piece, reading.pieces), paints, lozenge=reading.lozenge, insets=insets, overs=overs
    )
    return work, [
        doubt._replace(confidence=round(float(doubt.confidence), 2), box=scaled_box(doubt.box))
        for doubt in reading.doubts
    ]
