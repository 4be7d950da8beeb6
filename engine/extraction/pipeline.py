"""Extraction from end to end: find the canvas, read it, and put what was read in the canvas's units."""

from dataclasses import replace

import cv2
import numpy as np

from stijl.engine.extraction import perspective, raster, scope
from stijl.engine.extraction.canvas import find_canvas
from stijl.engine.extraction.colors import Coloring, find_colors, packed
from stijl.engine.extraction.evidence import Doubt, Extraction
from stijl.engine.extraction.hints import Hints
from stijl.engine.extraction.ink import Sight, look_at
from stijl.engine.extraction.light import evened
from stijl.engine.extraction.lines import doubts_of_lines, find_pieces
from stijl.engine.extraction.pictures import Picture
from stijl.engine.extraction.raster import Raster
from stijl.engine.extraction.settling import faults, settle
from stijl.engine.extraction.strokes import trace
from stijl.engine.extraction.tracks import benefit_of_doubt, lay_tracks
from stijl.grammar.batch import Composition, Piece
from stijl.grammar.geometry import Floats
from stijl.grammar.info import Info

SEARCH_SIDE = 700  # pixels on the longer side, for finding a photograph's canvas
READING_SIDE = 900  # and for reading it
DEBUG = {}


def extract_picture(picture: Picture, hints: Hints, lines_only: bool = False, force: bool = False) -> Extraction:
    info, corners, canvas, turn = hints.info, hints.corners, hints.canvas, hints.turn
    pixels = _as_tracing(picture.pixels) if lines_only else picture.pixels
    reduction = np.divide(picture.size, pixels.shape[1::-1])
    exact = raster.is_rendering(pixels)
    edges = perspective.straight_edges(pixels)
    found = _find_corners(pixels, edges, exact) if corners is None else np.array(corners, float) / reduction
    found = np.roll(found, turn // 90, axis=0)
    size = perspective.true_size(found, pixels)
    if not force:
        scope.require_rectangle(edges, found, size, pixels)
    exact = exact and _is_crop(found)
    view = perspective.square_on(pixels, found, size if exact else size * READING_SIDE / size.max())
    sight = look_at(view if exact else evened(view), exact)

    tracing = trace(sight, with_colors=not lines_only)
    tracks = lay_tracks(tracing, sight)
    scope.require_few(max(map(len, tracks)), scope.MOST_TRACKS)
    segments = settle(tracks, benefit_of_doubt(sight))
    pieces = find_pieces(tracks, segments, sight)
    coloring = find_colors(tracks, segments, pieces, sight)
    DEBUG.update(locals())
    if not force:
        scope.require_black_lines(pieces, sight)
        scope.require_grid(len(faults(segments)), pieces, coloring.misfit, len(coloring.paints), sight)
    if lines_only:
        coloring = Coloring([], [], 0)
    else:
        info = replace(info, palette={"lines": packed(sight.shade)})
    doubts = [*doubts_of_lines(tracks, segments, sight), *coloring.doubts]
    width, height = canvas or np.rint(size * reduction.mean()).tolist()
    composition, doubts = _in_canvas_units((width, height), pieces, coloring, doubts, info, sight)
    first, second, third, fourth = ((x, y) for x, y in (found * reduction).round(1).tolist())
    return Extraction(composition, (first, second, third, fourth), picture.size, tuple(doubts))


def _as_tracing(pixels: Raster) -> Raster:
    """Gray, and dark on light even if it was light on dark, as in an X-ray."""
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    darkest, middle, lightest = np.percentile(gray[::2, ::2], [0.3, 50, 99.7])
    return cv2.cvtColor(255 - gray if lightest - middle > middle - darkest else gray, cv2.COLOR_GRAY2RGB)


def _is_crop(corners: Floats) -> bool:
    return bool(np.abs(np.roll(corners, 1, axis=0) - corners).min(axis=1).max() < 0.01)


def _find_corners(pixels: Raster, edges: perspective.Edges, exact: bool) -> Floats:
    outline = perspective.whole_view(pixels, perspective.find_perspective(edges))
    if exact and _is_crop(outline):
        return perspective.rectangle(*find_canvas(pixels, exact=True))
    size = perspective.true_size(outline, pixels)
    view = perspective.square_on(pixels, outline, size * SEARCH_SIDE / size.max())
    to_picture = perspective.homography_between(perspective.rectangle(0, 0, *view.shape[1::-1]), outline)
    return perspective.project(to_picture, perspective.rectangle(*find_canvas(view, exact=False)))


def _in_canvas_units(
    canvas: tuple[float, float], pieces: list[Piece], coloring: Coloring, doubts: list[Doubt], info: Info, sight: Sight
) -> tuple[Composition, list[Doubt]]:
    digits = 4 - int(np.log10(2 * max(canvas)) + 0.5)  # a tenth of a pixel or so

    def scaled(length: float, axis: int) -> float:
        if length == sight.size[axis]:
            return canvas[axis]
        return round(float(length) * canvas[axis] / sight.size[axis], digits)

    def gap(length: float, axis: int) -> float:
        return min(scaled(length, axis), int(0.06 * canvas[axis] * 10**digits) / 10**digits)

    def sides(*box: float) -> list[float]:
        return [scaled(side, number % 2) for number, side in enumerate(box)]

    pieces = [
        Piece(
            axis,
            scaled(at, axis),
            scaled(start, 1 - axis),
            scaled(end, 1 - axis),
            scaled(width, axis),
            gap(start_gap, 1 - axis),
            gap(end_gap, 1 - axis),
            *fills,
        )
        for axis, at, start, end, width, start_gap, end_gap, *fills in pieces
    ]
    paints = [paint._make((paint.color, *sides(*paint[1:5]), paint.shade)) for paint in coloring.paints]
    doubts = [Doubt(doubt.message, round(float(doubt.confidence), 2), *sides(*doubt[2:])) for doubt in doubts]
    notes = {f"doubt-{number}": str(doubt) for number, doubt in enumerate(doubts, 1)}
    info = replace(info, meta={**info.meta, **notes})
    return Composition.build(canvas, pieces, paints, info), doubts
