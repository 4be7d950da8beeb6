"""Reading a canvas: strokes, tracks, segments, and then pieces and colours. All is in pixels."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stijl.engine.extraction import scope, settling
from stijl.engine.extraction.colors import find_colors
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.lines import doubts_of_lines, find_pieces
from stijl.engine.extraction.raster import Raster
from stijl.engine.extraction.settling import settle, withdraw_false_seams
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.strokes import Stroke, find_bands, find_seams
from stijl.engine.extraction.tracing import Manner, trace
from stijl.engine.extraction.tracks import lay_tracks
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import OutOfScopeError
from stijl.grammar.legality import find_faults
from stijl.grammar.words import HORIZONTAL, VERTICAL

MANNERS = (Manner(), Manner(math.inf), Manner(1.0, outlined=False), Manner(math.inf, outlined=False))
HOPELESS = 30  # faults, past which no other reading is tried


class Reading(NamedTuple):
    pieces: list[Piece]
    paints: list[Paint]
    doubts: list[Doubt]
    faults: int
    misfit: float
    sight: Sight

    @property
    def size(self) -> tuple[int, int]:
        return self.sight.size

    @property
    def shade(self) -> Raster:
        return self.sight.shade

    @property
    def exact(self) -> bool:
        return self.sight.exact


def read(sights: Iterable[Sight], with_colors: bool, in_scope_only: bool) -> Reading:
    """The first reading with no flaw, or else the best. A line that really hangs does so in all of them."""
    readings = []
    for reading in _readings(sights, with_colors):
        readings.append(reading)
        if _flaws(reading) < 1 or (reading.faults > HOPELESS and not reading.sight.exact):
            break
    best = min(readings, key=_flaws)
    if in_scope_only:
        scope.require_no_colored_lines(best.sight)
        scope.require_grid(best.pieces, len(best.paints), best.faults, best.misfit, best.sight)
    return best


def _readings(sights: Iterable[Sight], with_colors: bool) -> Iterator[Reading]:
    """AVIF keeps edges so sharp that it passes for a rendering, in which its faint steps are a mass of marks."""
    sights = iter(sights)
    for sight in sights:
        try:
            yield from _readings_of(sight, with_colors)
        except OutOfScopeError:
            if not sight.exact or (as_photograph := next(sights, None)) is None:
                raise
            yield from _readings_of(as_photograph, with_colors)


def _readings_of(sight: Sight, with_colors: bool) -> Iterator[Reading]:
    bands = [band for axis in (VERTICAL, HORIZONTAL) for band in find_bands(sight, axis)]
    seams = [seam for axis in (VERTICAL, HORIZONTAL) for seam in find_seams(sight, axis)] if with_colors else []
    scope.require_few(len(bands) + len(seams), scope.MOST_STROKES)
    for manner in MANNERS if sight.exact else MANNERS[:1]:
        yield _read_in(bands, seams, sight, manner, with_colors)


def _flaws(reading: Reading) -> float:
    """Each fault counts as much as a misfit on a hundredth of a photograph. A rendering must fit to the pixel."""
    return reading.faults + (100 * (reading.misfit > 0) if reading.sight.exact else 100 * reading.misfit)


def _read_in(bands: list[Stroke], seams: list[Stroke], sight: Sight, manner: Manner, with_colors: bool) -> Reading:
    tracks = lay_tracks(trace(bands, seams, sight, manner), sight)
    scope.require_few(max(map(len, tracks)), scope.MOST_TRACKS)
    for _ in range(3):
        segments = settle(tracks, sight.benefit_of_doubt)
        pieces = find_pieces(tracks, segments, sight)
        coloring = find_colors(tracks, segments, pieces, sight)
        loose = len(settling.faults(segments))
        if loose > HOPELESS or not withdraw_false_seams(tracks, segments, coloring.squares):
            break
    paints, doubts = (coloring.paints, coloring.doubts) if with_colors else ([], [])
    faults = loose if loose > HOPELESS else len(find_faults(Composition.build(sight.size, pieces, paints).batch))
    return Reading(
        pieces, paints, [*doubts_of_lines(tracks, segments, pieces, sight), *doubts], faults, coloring.misfit, sight
    )
