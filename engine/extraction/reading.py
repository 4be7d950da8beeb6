"""Reading a canvas: strokes, tracks, segments, and then pieces and colours. All is in pixels."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import perspective, raster, scope
from stijl.engine.extraction.colored.outline import has_colored_lines
from stijl.engine.extraction.colored.reading import read_colored
from stijl.engine.extraction.colors import Coloring, find_colors
from stijl.engine.extraction.doubting import doubts_of_black, doubts_of_faults, doubts_of_lines, is_in_sight
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.ink import look_at_photograph
from stijl.engine.extraction.light import evened
from stijl.engine.extraction.lines import find_pieces
from stijl.engine.extraction.raster import Mask, Raster
from stijl.engine.extraction.renderings import as_rendering, look_at_rendering, rendered_misfit
from stijl.engine.extraction.residue import doubts_of_residue, find_residue
from stijl.engine.extraction.settling import Segments, settle, withdraw_false_seams
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.strokes import Stroke, find_bands, find_seams, is_cut_off
from stijl.engine.extraction.tracing import Manner, Tracing, trace
from stijl.engine.extraction.tracks import Tracks, lay_tracks
from stijl.engine.extraction.views import READING_SIDE, straight_view
from stijl.engine.extraction.voting import with_votes
from stijl.grammar.batch import Composition, Crossing, Paint, Piece
from stijl.grammar.errors import OutOfScopeError
from stijl.grammar.geometry import Floats
from stijl.grammar.legality import find_faults
from stijl.grammar.words import HORIZONTAL, VERTICAL

MANNERS = (Manner(), Manner(math.inf), Manner(1.0, outlined=False), Manner(math.inf, outlined=False))
HOPELESS = 30  # loose ends, past which nothing more is tried


class Reading(NamedTuple):
    pieces: list[Piece]
    paints: list[Paint]
    doubts: list[Doubt]
    faults: int
    misfit: float  # the share of the canvas that its cells do not explain
    overruled: float  # the votes against it, in canvas sides
    sight: Sight
    insets: Sequence[Paint] = ()
    overs: Sequence[Crossing] = ()
    palette: Mapping[str, int] = {}  # the shades of coloured lines
    lozenge: bool = False

    @property
    def work(self) -> Composition:
        return Composition.build(
            self.size, self.pieces, self.paints, lozenge=self.lozenge, insets=self.insets, overs=self.overs
        )

    @property
    def size(self) -> tuple[int, int]:
        return self.sight.size

    @property
    def shade(self) -> Raster:
        return self.sight.shade

    @property
    def exact(self) -> bool:
        return self.sight.exact

    @property
    def cost(self) -> float:
        """How badly it explains the pixels, counted in faults. A rendering must fit to the pixel."""
        return self.faults + (100 * (self.misfit > 0) if self.exact else 30 * self.misfit + 10 * self.overruled)


class Draft(NamedTuple):
    tracks: Tracks
    segments: Segments
    pieces: list[Piece]
    coloring: Coloring


def read_canvas(
    pixels: Raster,
    corners: Floats,
    missing: Sequence[Floats] = (),
    with_colors: bool = True,
    in_scope_only: bool = True,
) -> Reading:
    """What lies within the corners. `missing` has polygons, in shares of the canvas, that are not to be read."""
    reading, is_certain = _read_if_rendered(pixels, corners, missing, with_colors)
    if reading is None or (reading.cost and not is_certain):
        view = straight_view(pixels, corners, READING_SIDE)
        unseen = view.outside | mask_of(missing, view.outside.shape)
        other = read_photograph(evened(view.pixels, unseen), unseen, with_colors)
        reading = other if reading is None or other.cost < reading.cost else reading
    if in_scope_only:
        require_in_scope(reading)
    return reading


def require_in_scope(reading: Reading) -> None:
    if reading.lozenge and not reading.exact:
        scope.require_open_grid(len(reading.paints), reading.faults + sum(doubt.decisive for doubt in reading.doubts))
    if reading.palette:
        scope.require_bands(reading.pieces, reading.faults, reading.misfit)
    else:
        scope.require_grid(reading.pieces, len(reading.paints), reading.faults, reading.misfit, reading.sight)


def mask_of(polygons: Sequence[Floats], shape: tuple[int, ...]) -> Mask:
    """With a pixel more all round, for the smoothing of their sides."""
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons:
        cv2.fillPoly(mask, [np.rint(16 * (polygon * shape[1::-1] - 0.5)).astype(np.int32)], 1, shift=4)
    return raster.dilated(mask > 0, 3, 3)


def _read_if_rendered(
    pixels: Raster, corners: Floats, missing: Sequence[Floats], with_colors: bool
) -> tuple[Reading | None, bool]:
    """The best reading of an upright crop in flat colours. With no smoothed edges, nothing in it is open to doubt."""
    if np.abs(np.roll(corners, 1, axis=0) - corners).min(axis=1).max() > 0.01:
        return None, False
    crop = perspective.square_on(pixels, corners.round(), perspective.true_size(corners.round(), pixels))
    unseen = mask_of(missing, crop.shape)
    if (sharp := as_rendering(crop, unseen)) is None:
        return None, False
    sight, readings = look_at_rendering(sharp, unseen), []
    if with_colors and has_colored_lines(sharp, ~unseen):
        colored = read_with_colored_lines(sharp, unseen, exact=True)
        if sight.ink.any() and not unseen.any():  # narrow cells between black lines may only look like coloured ones
            colored = colored._replace(faults=max(colored.faults, len(find_faults(colored.work.batch))))
        readings.append(colored)
        if not readings[0].cost or not sight.ink.any():
            return readings[0], True
    # AVIF keeps edges so sharp that it passes for a rendering, in which its faint steps are a mass of marks.
    with contextlib.suppress(OutOfScopeError):
        bands, seams = _strokes(sight, with_colors)
        for manner in MANNERS:
            draft = _drafted(trace(bands, seams, sight, manner), sight)
            misfit = draft.coloring.foreign + rendered_misfit(draft.pieces, draft.coloring.paints, sight)
            readings.append(_finished(draft, sight, with_colors, misfit, []))
            if not readings[-1].cost:
                break
    best = min(readings, key=lambda reading: reading.cost, default=None)
    return best, not raster.brightest(cv2.absdiff(sharp, crop))[~unseen].any()


def read_photograph(pixels: Raster, missing: Mask, with_colors: bool) -> Reading:
    """An evenly lit canvas. What a first draft leaves unexplained is missing evidence for the second."""
    if with_colors and has_colored_lines(pixels, ~missing):
        return read_with_colored_lines(pixels, missing, exact=False)
    sight = look_at_photograph(pixels, missing)
    tracing = trace(*_strokes(sight, with_colors), sight, Manner())
    draft = _drafted(tracing, sight)
    residue = find_residue(draft.pieces, draft.coloring.paints, sight)
    if with_colors and residue.share > 0.001 and draft.segments.loose_ends < HOPELESS:
        hindered = replace(sight, missing=missing | residue.covered(sight))
        lines, seams = (
            [each for each in strokes if not all(is_cut_off(face, each, hindered) for face in (each.low, each.high))]
            for strokes in tracing[:2]
        )
        draft = _drafted(tracing._replace(lines=lines, seams=seams), hindered)
        residue = find_residue(draft.pieces, draft.coloring.paints, sight)
    doubts = list(doubts_of_residue(residue, sight)) if with_colors else []
    if sight.has_gray_lines:
        message = "the lines are gray, so a faint one may be missed"
        doubts.append(Doubt(message, 0.7, (0, 0, *sight.size), part="canvas", decisive=True))
    return _finished(draft, sight, with_colors, draft.coloring.foreign + residue.share, doubts)


def read_with_colored_lines(pixels: Raster, missing: Mask, exact: bool) -> Reading:
    found = read_colored(pixels, ~missing, exact)
    sight = Sight(pixels, found.ink, missing, found.shade, slack=1, exact=exact)
    judged = found.doubts, found.loose_ends, found.misfit, 0.0
    return Reading(found.pieces, found.paints, *judged, sight, found.insets, found.overs, found.palette)


def _strokes(sight: Sight, with_colors: bool) -> tuple[list[Stroke], list[Stroke]]:
    bands = [band for axis in (VERTICAL, HORIZONTAL) for band in find_bands(sight, axis)]
    seams = [seam for axis in (VERTICAL, HORIZONTAL) for seam in find_seams(sight, axis)] if with_colors else []
    scope.require_few(len(bands) + len(seams), scope.MOST_STROKES)
    return bands, seams


def _drafted(tracing: Tracing, sight: Sight) -> Draft:
    tracks = lay_tracks(tracing, sight)
    scope.require_few(max(map(len, tracks)), scope.MOST_TRACKS)
    tracks = with_votes(tracks, tracing, sight)
    scope.require_few(max(map(len, tracks)), scope.MOST_TRACKS)
    for _ in range(3):
        segments = settle(tracks, sight)
        pieces = find_pieces(tracks, segments, sight)
        coloring = find_colors(tracks, segments, pieces, sight)
        if segments.loose_ends > HOPELESS or not withdraw_false_seams(tracks, segments, coloring.squares):
            break
    return Draft(tracks, segments, pieces, coloring)


def _finished(draft: Draft, sight: Sight, with_colors: bool, misfit: float, doubts: list[Doubt]) -> Reading:
    tracks, segments, pieces, coloring = draft
    paints, faults = coloring.paints if with_colors else [], segments.loose_ends
    of_colors = [*coloring.doubts, *doubts_of_black(paints, pieces, sight)] if with_colors else []
    doubts = [*doubts_of_lines(tracks, segments, pieces, sight), *of_colors, *doubts]
    if faults <= HOPELESS:
        found = find_faults(Composition.build(sight.size, pieces, paints).batch)
        faults = len(found)
        doubts += doubts_of_faults(found, tracks, sight)
    doubts = [doubt for doubt in doubts if is_in_sight(doubt, sight)]
    return Reading(pieces, paints, doubts, faults, misfit, segments.overruled / sight.side, sight)
