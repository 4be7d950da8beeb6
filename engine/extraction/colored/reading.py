"""Reading a canvas that has coloured lines. All is in pixels."""

from collections.abc import Container, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import raster, scope
from stijl.engine.extraction.colored.blocks import as_paint, find_blocks, leftovers
from stijl.engine.extraction.colored.color_map import GROUND, UNSEEN, color_map
from stijl.engine.extraction.colored.lines import RIM, Line, find_lines
from stijl.engine.extraction.colored.weaving import is_dashed, weave
from stijl.engine.extraction.colors import FOREIGN_HUES, packed
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.evidence import Point
from stijl.engine.extraction.raster import Box, Mask, Raster, upright
from stijl.grammar.batch import Composition, Crossing, Paint, Piece
from stijl.grammar.words import BLACK, COLORS, GRAY, MAX_GAP, PRIMARIES, VERTICAL, WHITE

MOST_DOUBTS, UNEXPLAINED = 5, 0.6  # the confidence is set by eye
LONGEST_ROW = 0.4  # of a side: blocks in a row that could pass for a line
SMALLEST_GRAY = 0.05  # of the longer side: in a photograph of a work with no dashes, a smaller patch is a shadow

End = tuple[int, float, float]  # of a line: its axis, its position, and the place along it


class Parts(NamedTuple):
    pieces: list[Piece]
    paints: list[Paint]
    insets: list[Paint]
    overs: list[Crossing]
    palette: dict[str, int]
    ink: Mask  # of its black lines
    shade: Raster
    doubts: list[Doubt]
    loose_ends: int
    misfit: float  # the share of the canvas that has another colour than was read, or one outside the grammar


def read_colored(view: Raster, shown: Mask, exact: bool) -> Parts:
    side = raster.longer_side(view)
    labels, rim = color_map(view, shown, exact), 0 if exact else round(RIM * side)
    lines = find_lines(labels, rim)
    dashed = is_dashed(lines, labels, rim)
    if not (dashed or exact):
        labels[_shading(labels, lines)] = GROUND
        lines = find_lines(labels, rim)
    lines = _trimmed(lines, labels.shape) if dashed else lines
    pieces, overs = weave(lines, labels, rim, dashed)
    blocks = find_blocks(labels, view, lines, rim)
    scope.require_few(len(pieces) + 2 * len(blocks), scope.MOST_STROKES)
    paints: list[Paint] = []
    insets: list[Paint] = []
    for block in blocks:
        is_on_another = any(_lies_on(block, other) for other in insets)
        if paint := not (dashed or is_on_another) and as_paint(block, lines, labels, max(rim / 2, 1.5)):
            paints.append(paint)
        else:
            insets.append(block)
    ends = dict(_loose_ends(lines, labels.shape))
    pieces = [_with_gaps(piece, ends, labels.shape[piece.axis]) for piece in pieces]
    loose = [place for (axis, _, end), place in ends.items() if not _is_gap(end, labels.shape[axis])]
    if exact:
        lacking = leftovers(Composition.build(labels.shape[::-1], pieces, paints, insets=insets, overs=overs), labels)
        insets, blocks = insets + lacking, blocks + lacking
    wrong, ink = _unexplained(labels, pieces, blocks, rim), labels == BLACK
    misfit = float(wrong[shown].mean() + _foreign_share(view, labels))
    doubts = [] if exact else list(_doubts(wrong, loose, rim))
    shade = raster.median_color(view[ink]) if ink.mean() > 0.002 else np.zeros(3)
    return Parts(pieces, paints, insets, overs, _palette(view, labels), ink, shade, doubts, len(loose), misfit)


def _shading(labels: Raster, lines: list[Line]) -> Mask:
    """With no dashes about, pale marks are light and shade, unless they are large cells or lines from edge to edge."""
    size = SMALLEST_GRAY * raster.longer_side(labels)
    shading = np.isin(labels, (WHITE, GRAY)) & ~raster.opened(labels == GRAY, size, size)
    for line in lines:
        if line.end - line.start == labels.shape[line.axis]:
            (shading if line.axis == VERTICAL else shading.T)[:, line.across] &= (
                upright(labels, line.axis)[:, line.across] == GRAY
            )
    return shading


def _unexplained(labels: Raster, pieces: list[Piece], blocks: list[Paint], rim: int) -> Mask:
    """The pixels, but for blurred edges, whose colour none of the parts that lie there has."""
    expected = np.zeros(labels.shape, np.uint8)  # a bit for each colour
    for piece in pieces:
        line = Line(*piece[:5])
        (expected if line.axis == VERTICAL else expected.T)[round(line.start) : round(line.end), line.across] |= (
            1 << piece.color
        )
    for block in blocks:
        Box(*map(round, block[1:5])).of(expected)[:] |= 1 << block.color
    expected[(expected == 0) | (expected == 1 << GRAY) | (expected & 1 << WHITE > 0)] |= 1 << GROUND
    return raster.opened(((expected >> labels & 1) == 0) & (labels != UNSEEN), *[max(rim // 2, 3)] * 2)


def _foreign_share(view: Raster, labels: Raster) -> float:
    hues = 2.0 * cv2.cvtColor(view[::4, ::4], cv2.COLOR_RGB2HSV)[..., 0]
    is_primary = np.isin(labels[::4, ::4], PRIMARIES)
    return 2 * float(np.mean(is_primary & (hues > FOREIGN_HUES[0]) & (hues < FOREIGN_HUES[1])))


def _loose_ends(lines: list[Line], shape: tuple[int, ...]) -> Iterator[tuple[End, Point]]:
    for line in lines:
        stops = {
            0,
            shape[line.axis],
            *(other.at for other in lines if other.axis != line.axis and other.passes(line.at)),
        }
        for end in {line.start, line.end} - stops:
            yield (line.axis, line.at, end), (line.at, end) if line.axis == VERTICAL else (end, line.at)


def _trimmed(lines: list[Line], shape: tuple[int, ...]) -> list[Line]:
    """Among dashes, a short stretch that ends in the open is a row of blocks, or leans on a line that blocks hide."""
    loose, kept = dict(_loose_ends(lines, shape)), []
    for line in lines:
        stops = [
            other.at for other in lines if other.axis != line.axis and other.passes(line.at) and line.passes(other.at)
        ]
        start, end, longest = (
            min(stops, default=line.end),
            max(stops, default=line.start),
            LONGEST_ROW * shape[line.axis],
        )
        start = start if (line.axis, line.at, line.start) in loose and start - line.start < longest else line.start
        end = end if (line.axis, line.at, line.end) in loose and line.end - end < longest else line.end
        kept += [line._replace(start=start, end=end)] if start < end else []
    return kept if kept == lines else _trimmed(kept, shape)


def _is_gap(end: float, length: int) -> bool:
    return min(end, length - end) <= MAX_GAP * length


def _with_gaps(piece: Piece, loose: Container[End], length: int) -> Piece:
    if (piece.axis, piece.at, piece.start) in loose and piece.start <= MAX_GAP * length:
        piece = piece._replace(start=0, start_gap=piece.start)
    if (piece.axis, piece.at, piece.end) in loose and length - piece.end <= MAX_GAP * length:
        piece = piece._replace(end=length, end_gap=length - piece.end)
    return piece


def _doubts(wrong: Mask, loose: list[Point], rim: int) -> Iterator[Doubt]:
    """The largest patches that the reading does not explain. One at a loose end may hide the rest of that line."""
    wrong = np.pad(wrong[rim:-rim, rim:-rim], rim)
    patches = sorted(raster.components(raster.closed(wrong, rim, rim))[1], key=lambda box: -box.of(wrong).sum())
    for box in patches[:MOST_DOUBTS]:
        if box.of(wrong).sum() > 4 * rim**2:
            decisive = any(
                box.left - rim < x < box.right + rim and box.top - rim < y < box.bottom + rim for x, y in loose
            )
            yield Doubt("the picture shows another colour than was read", UNEXPLAINED, box, decisive=decisive)


def _lies_on(block: Paint, other: Paint) -> bool:
    return (
        other.left <= block.left < block.right <= other.right and other.top <= block.top < block.bottom <= other.bottom
    )


def _palette(view: Raster, labels: Raster) -> dict[str, int]:
    view, labels = view[::3, ::3], labels[::3, ::3]
    names = {**dict(enumerate(COLORS)), GROUND: COLORS[WHITE]}
    found = [label for label in range(GRAY, UNSEEN) if label != BLACK and np.mean(labels == label) > 0.001]
    return {names[label]: packed(raster.median_color(view[labels == label])) for label in found}
