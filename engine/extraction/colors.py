"""The colour and the shade of each cell."""

import colorsys
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.ink import BLUE_TINT
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import Box, Mask, Raster
from stijl.engine.extraction.settling import Segments
from stijl.engine.extraction.sight import Sight
from stijl.engine.extraction.tracks import Tracks
from stijl.grammar.batch import Paint, Piece
from stijl.grammar.boxes import faces
from stijl.grammar.words import BLACK, BLUE, COLORS, GRAY, HORIZONTAL, RED, VERTICAL, WHITE, YELLOW

# Where each colour's hues begin, in degrees. Prints turn yellow to orange, and blue to teal or violet.
HUES = ((27, YELLOW), (130, BLUE), (305, RED))
FOREIGN_HUES = (80, 165)  # greens
COLORED = 0.25  # the saturation between that of the bluest gray and that of the dullest blue
GRAY_BELOW = 0.9  # of the brightest white
SURE = 0.75  # a lower confidence is reported


class Verdict(NamedTuple):
    color: int
    rival: int
    confidence: float


class Coloring(NamedTuple):
    paints: list[Paint]
    doubts: list[Doubt]
    squares: Raster  # the colour of each unit square, by column and row
    misfit: float  # the share of the canvas that is unlike the cell that it lies in, or of no colour of the grammar


def find_colors(tracks: Tracks, segments: Segments, pieces: list[Piece], sight: Sight) -> Coloring:
    xs, ys = ([track.at for track in tracks[axis]] for axis in (VERTICAL, HORIZONTAL))
    regions = list(_regions(segments))
    cells = [[(xs[b.left], ys[b.top], xs[b.right], ys[b.bottom]) for b in region] for region in regions]
    bare = ~covered_by(pieces, sight)
    clear = raster.eroded(bare, 2 * int(sight.slack) + 1, 2 * int(sight.slack) + 1)
    samples = [_samples(cell, (clear, bare), sight) for cell in cells]
    shades = [raster.median_color(sample[:, :3]) for sample in samples]
    areas = np.array([sum((right - left) * (bottom - top) for left, top, right, bottom in cell) for cell in cells])
    areas = areas / areas.sum()
    white = _white_level(np.array(shades), areas, sight)

    paints, doubts, misfit = [], [], 0.0
    squares = np.empty((len(ys) - 1, len(xs) - 1), int)
    for region, cell, sample, shade, area in zip(regions, cells, samples, shades, areas, strict=True):
        color, rival, confidence = _read(shade, sample[:, 3].mean() > 0.5, white, sight)
        paints += [Paint(color, *sides, packed(shade)) for sides in cell]
        for box in region:
            box.of(squares)[:] = color
        if confidence < SURE and area > 0.001:
            doubts.append(
                Doubt(
                    f"a {COLORS[color]} cell may be {COLORS[rival]}",
                    confidence,
                    cell[0],
                    None,
                    len(paints) - len(cell),
                    "color",
                )
            )
        foreign = color in (YELLOW, BLUE) and FOREIGN_HUES[0] < _hue(shade) < FOREIGN_HUES[1]
        misfit += area * (1 if foreign else np.mean(np.abs(sample[:, :3] - shade).max(axis=1) > 0.2 * WHITE_LEVEL))
    return Coloring(paints, doubts, squares.T, float(misfit))


def packed(shade: Raster) -> int:
    return int.from_bytes(bytes(np.rint(shade).astype(np.uint8)))


def covered_by(pieces: list[Piece], sight: Sight) -> Mask:
    covered = np.zeros(sight.ink.shape, bool)
    for piece in pieces:
        low, high = faces(piece.at, piece.width, sight.size[piece.axis])
        turned = covered if piece.axis == VERTICAL else covered.T
        turned[int(piece.start + 0.5) : int(piece.end + 0.5), int(low + 0.5) : int(high + 0.5)] = True
    return covered


def _regions(segments: Segments) -> Iterator[list[Box]]:
    """What the segments enclose, as boxes of grid points: one box, unless the work is illegal."""
    vertical, horizontal = segments.on[VERTICAL][1:-1].T, segments.on[HORIZONTAL][1:-1]
    plan = np.zeros((2 * len(vertical) - 1, 2 * horizontal.shape[1] - 1), np.uint8)
    plan[::2, ::2], plan[::2, 1::2], plan[1::2, ::2] = 1, ~vertical, ~horizontal
    count, numbers = cv2.connectedComponents(plan, connectivity=4)
    for number in range(1, count):
        squares = numbers[::2, ::2] == number
        box = raster.box_around(squares)
        if box.of(squares).all():
            yield [box]
        else:
            yield [Box(left, y, right, y + 1) for y, row in enumerate(squares) for left, right in raster.runs(row)]


def _samples(cell: list[tuple[float, float, float, float]], masks: tuple[Mask, ...], sight: Sight) -> Raster:
    """Rows of red, green, blue and ink from within a cell, under the first mask that leaves any."""
    for mask, inset in zip(masks, (int(sight.slack), 0), strict=True):
        rows = []
        for sides in cell:
            box = Box(*(np.add(sides, (inset, inset, -inset, -inset)) + 0.5).clip(0).astype(int).tolist())
            down, across = (slice(None, None, length // 40 + 1) for length in box.of(mask).shape)
            seen = np.dstack([box.of(sight.pixels)[down, across], box.of(sight.ink)[down, across]])
            rows.append(seen[box.of(mask)[down, across]])
        if len(samples := np.concatenate(rows)):
            return samples
    return np.append(sight.shade, 1)[None]


def _white_level(shades: Raster, areas: Raster, sight: Sight) -> float:
    """How light the white cells are. In a photograph, the very lightest may only be where the light fell."""
    pale = np.array([_saturation(shade) < COLORED for shade in shades]) & (shades.mean(axis=1) > 0.8 * WHITE_LEVEL)
    if not pale.any():
        return WHITE_LEVEL
    share = 1 if sight.exact else 0.8
    level = np.quantile(shades[pale].mean(axis=1), share, weights=areas[pale] + 1e-9, method="inverted_cdf")
    return max(float(level), 0.95 * WHITE_LEVEL)


def _saturation(shade: Raster) -> float:
    return float(np.ptp(shade) / max(shade.max(), 1))


def _hue(shade: Raster) -> float:
    return 360 * float(colorsys.rgb_to_hsv(*shade)[0])


def _read(shade: Raster, inked: bool, white: float, sight: Sight) -> Verdict:
    """A cell's colour. The confidence falls to a half as its shade comes to the border with another colour."""

    def either(above: int, below: int, margin: float) -> Verdict:
        confidence = min(0.5 + abs(margin) / 2, 1)
        return Verdict(above, below, confidence) if margin > 0 else Verdict(below, above, confidence)

    hue = _hue(shade)
    if inked or shade.max() < 0.2 * WHITE_LEVEL:
        tint = shade[2] - shade[0] - max(sight.shade[2] - sight.shade[0], 0)
        return either(BLUE, BLACK, tint / (0.8 * BLUE_TINT) - 1)
    nearest = min(range(len(HUES)), key=lambda i: abs((hue - HUES[i][0] + 180) % 360 - 180))
    border, after = HUES[nearest]
    by_hue = either(after, HUES[nearest - 1][1], ((hue - border + 180) % 360 - 180) / 10)
    by_level = either(WHITE, GRAY, (shade.mean() / white - GRAY_BELOW) / 0.04)
    if shade.max() < 0.4 * WHITE_LEVEL:
        by_level = either(GRAY, BLACK, (shade.max() / WHITE_LEVEL - 0.3) / 0.1)
    # A bluish gray is light, and a grayish blue is dark.
    colored = (
        np.interp(shade.max() / white, (0.65, 0.85), (0.55 * COLORED, COLORED)) if by_hue.color == BLUE else COLORED
    )
    by_saturation = either(by_hue.color, by_level.color, (_saturation(shade) - colored) / 0.1)
    within = by_hue if by_saturation.color == by_hue.color else by_level
    return min(by_saturation, within, key=lambda reading: reading.confidence)
