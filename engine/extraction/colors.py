"""The colour and the shade of each cell."""

import colorsys
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.doubts import Doubt, Sides
from stijl.engine.extraction.ink import BLUE_TINT, FAINT, is_dull
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import Box, Mask, Raster
from stijl.engine.extraction.settling import Segments
from stijl.engine.extraction.sight import Sight, strip
from stijl.engine.extraction.tracks import Tracks
from stijl.grammar.batch import Paint, Piece
from stijl.grammar.boxes import faces
from stijl.grammar.words import BLACK, BLUE, COLORS, GRAY, HORIZONTAL, RED, VERTICAL, WHITE, YELLOW

# Where each colour's hues begin, in degrees. Prints turn yellow to orange, and blue to teal or violet.
HUES = ((27, YELLOW), (130, BLUE), (305, RED))
FOREIGN_HUES = (80, 165)  # greens
BROWNS = (18, 45)  # the hues of wood, where they are dark
COLORED = 0.25  # the saturation between that of the bluest gray and that of the dullest blue
GRAY_BELOW = 0.9  # of the brightest white
TRUSTED = 30  # how many pixels elsewhere in a cell count as much as one beside a plain line
SURE = 0.75  # a lower confidence is reported


class Choice(NamedTuple):
    color: int
    rival: int
    confidence: float


class Coloring(NamedTuple):
    paints: list[Paint]
    doubts: list[Doubt]
    squares: Raster  # the colour of each unit square, by column and row
    foreign: float  # the share of the canvas that is of no colour of the grammar


def find_colors(tracks: Tracks, segments: Segments, pieces: list[Piece], sight: Sight) -> Coloring:
    xs, ys = ([track.at for track in tracks[axis]] for axis in (VERTICAL, HORIZONTAL))
    regions = list(_regions(segments))
    cells = [[(xs[b.left], ys[b.top], xs[b.right], ys[b.bottom]) for b in region] for region in regions]
    bare = ~covered_by(pieces, sight) & ~sight.missing
    clear = raster.eroded(bare, 2 * int(sight.slack) + 1, 2 * int(sight.slack) + 1)
    trust = _trust(tracks, sight)
    samples = [_samples(cell, (clear, bare), trust, sight) for cell in cells]
    shades, inked = zip(*(_shade_of(sample, sight) for sample in samples), strict=True)
    areas = np.array([sum((right - left) * (bottom - top) for left, top, right, bottom in cell) for cell in cells])
    areas = areas / areas.sum()
    white = _white_level(np.array(shades), areas, sight)

    paints: list[Paint] = []
    doubts, foreign = [], 0.0
    squares = np.empty((len(ys) - 1, len(xs) - 1), int)
    for region, cell, shade, is_inked, area in zip(regions, cells, shades, inked, areas, strict=True):
        color, rival, confidence = _read(shade, is_inked, white, sight)
        if confidence < SURE and area > 0.001 and {color, rival} != {WHITE, GRAY}:  # which shadow decides
            message = f"a {COLORS[color]} cell may be {COLORS[rival]}"
            doubts.append(Doubt(message, confidence, cell[0], None, len(paints), "color"))
        paints += [Paint(color, *sides, packed(shade)) for sides in cell]
        for box in region:
            box.of(squares)[:] = color
        foreign += area * (color in (RED, YELLOW, BLUE) and _is_foreign(shade))
    return Coloring(paints, doubts, squares.T, float(foreign))


def _trust(tracks: Tracks, sight: Sight) -> Raster:
    """Beside a line that shows plainly there is no glare, and nothing stands in front."""
    trust, reach = np.ones(sight.ink.shape, np.uint8), round(4 * sight.slack)
    for track in () if sight.exact else (*tracks[VERTICAL][1:-1], *tracks[HORIZONTAL][1:-1]):
        if track.lines:
            width = max(line.width for line in track.lines) / 2 + reach
            own = strip(sight.lightness, track.axis, track.at, track.at)[:, 0]
            plain = raster.eroded(((track.votes > 0.9) & (own < sight.line_lightness + FAINT))[None], reach, 1)[0]
            strip(trust, track.axis, track.at - width, track.at + width)[plain] = TRUSTED
    return trust


def _shade_of(samples: Raster, sight: Sight) -> tuple[Raster, bool]:
    """And whether it is ink. Glare only pales, so a cell that is in good part black or coloured is so all over."""
    colors, inked, trust = samples[:, :3].astype(np.uint8), samples[:, 3] > 0, samples[:, 4].astype(float)
    if not sight.exact:
        colored = ~is_dull(colors[None])[0] & ~inked
        part = max(inked, colored, key=lambda part: trust @ part)
        if trust @ part > 0.25 * trust.sum():
            trust = trust * part
    shade = np.array([raster.weighted_median(channel, trust) for channel in colors.T])
    return shade, bool(trust @ inked > trust.sum() / 2)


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


def _samples(cell: list[Sides], masks: tuple[Mask, ...], trust: Raster, sight: Sight) -> Raster:
    """Rows of red, green, blue, ink and trust from within a cell, under the first mask that leaves any."""
    for mask, inset in zip(masks, (int(sight.slack), 0), strict=True):
        rows = []
        for sides in cell:
            box = Box(*(np.add(sides, (inset, inset, -inset, -inset)) + 0.5).clip(0).astype(int).tolist())
            down, across = (slice(None, None, length // 40 + 1) for length in box.of(mask).shape)
            seen = np.dstack([box.of(layer)[down, across] for layer in (sight.pixels, sight.ink, trust)])
            rows.append(seen[box.of(mask)[down, across]])
        if len(samples := np.concatenate(rows)):
            return samples
    left, top, right, bottom = cell[0]
    is_missing = sight.missing[int((top + bottom) / 2), int((left + right) / 2)]
    return np.array([[WHITE_LEVEL] * 3 + [0, 1] if is_missing else [*sight.shade, 1, 1]])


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


def _is_foreign(shade: Raster) -> bool:
    hue = _hue(shade)
    is_brown = BROWNS[0] < hue < BROWNS[1] and shade.max() < 0.6 * WHITE_LEVEL
    return bool(is_brown or FOREIGN_HUES[0] < hue < FOREIGN_HUES[1])


def _read(shade: Raster, inked: bool, white: float, sight: Sight) -> Choice:
    """A cell's colour. The confidence falls to a half as its shade comes to the border with another colour."""

    def either(above: int, below: int, margin: float) -> Choice:
        confidence = min(0.5 + abs(margin) / 2, 1)
        return Choice(above, below, confidence) if margin > 0 else Choice(below, above, confidence)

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
    blue = np.interp(shade.max() / white, (0.65, 0.85), (0.55 * COLORED, COLORED))
    colored = {BLUE: blue, YELLOW: 0.8 * COLORED, RED: COLORED}[by_hue.color]
    by_saturation = either(by_hue.color, by_level.color, (_saturation(shade) - colored) / 0.1)
    within = by_hue if by_saturation.color == by_hue.color else by_level
    return min(by_saturation, within, key=lambda reading: reading.confidence)
