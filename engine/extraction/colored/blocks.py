"""The colour that lies between the lines: painted cells, and insets."""

import numpy as np
from scipy import ndimage

from stijl.engine.extraction import raster
from stijl.engine.extraction.colored.color_map import GROUND, UNSEEN
from stijl.engine.extraction.colored.lines import Line
from stijl.engine.extraction.colors import packed
from stijl.engine.extraction.raster import Box, Mask, Raster
from stijl.grammar.batch import Composition, Paint
from stijl.grammar.ink import LINE, ink
from stijl.grammar.words import BLACK, COLORS, GRAY, HORIZONTAL, VERTICAL, WHITE

SMALLEST = 0.008  # of the longer side
MOST_LEFTOVERS = 100
SOLID = 0.75  # of a block's box: the share that has its colour, or that of a block within


def find_blocks(labels: Raster, view: Raster, lines: list[Line], rim: int) -> list[Paint]:
    """The boxes of the patches of one colour, the largest first, so that each lies on those that surround it."""
    bare = np.ones(labels.shape, bool)
    for line in lines:
        (bare if line.axis == VERTICAL else bare.T)[round(line.start) : round(line.end), line.across] = False
    least, blocks = SMALLEST * raster.longer_side(labels) if rim else 3, []
    inner = np.pad(np.ones(np.subtract(labels.shape, 2 * rim), bool), rim)
    for color in range(len(COLORS)):
        is_faint = rim and color in (WHITE, GRAY)
        numbers, boxes = raster.components(raster.opened((labels == color) & bare, least, least))
        for number, box in enumerate(boxes):
            patch, seen = box.of(numbers) == number, box.of(labels) != UNSEEN
            if not rim and not _is_plain_block(box, patch, labels):
                continue
            is_solid = np.mean(box.of(labels)[seen] != GROUND) > SOLID and (patch & box.of(inner)).sum() > least**2
            if is_solid and not (is_faint and _is_shading(box, patch, labels, view)):
                shade = packed(raster.median_color(box.of(view)[patch]))
                blocks.append(Paint(color, *box, shade))
    return sorted(blocks, key=lambda block: (block.left - block.right) * (block.bottom - block.top))


def _is_plain_block(box: Box, patch: Mask, labels: Raster) -> bool:
    """Whether a patch is a rectangle, but for what it surrounds and what is unseen."""
    return bool((ndimage.binary_fill_holes(patch) | (box.of(labels) == UNSEEN)).mean() > 0.97)


def leftovers(work: Composition, labels: Raster) -> list[Paint]:
    """Insets that give a rendering's reading every colour that it still lacks, as where two blocks run together."""
    drawn, read = ink(work.batch.geometry, 1), np.zeros_like(labels)
    for box, color in zip((drawn.boxes + 0.5).astype(int).tolist(), drawn.colors.tolist(), strict=True):
        Box(*box).of(read)[:] = BLACK if color == LINE else color
    seen, insets = np.where(labels == GROUND, WHITE, labels), list[Paint]()
    for color in range(len(COLORS)):
        lacking = (seen == color) & (read != color)
        lacking = raster.opened(lacking, 3, 3) | (lacking & (read == WHITE))  # even a hairline of white shows
        while lacking.any() and len(insets) < MOST_LEFTOVERS:
            top, left = divmod(int(lacking.argmax()), lacking.shape[1])
            right = left + int(np.append(lacking[top, left:], False).argmin())
            box = Box(left, top, right, top + int(np.append(lacking[top:, left:right].all(axis=1), False).argmin()))
            box.of(lacking)[:] = False
            insets.append(Paint(color, *box))
    return insets


def _is_shading(box: Box, patch: Mask, labels: Raster, view: Raster) -> bool:
    """Whether a pale patch is ragged, or fades into the ground, as stains and shadows do."""
    around = Box(max(box.left - 4, 0), max(box.top - 4, 0), box.right + 4, box.bottom + 4)
    ground = around.of(view)[around.of(labels) == GROUND]
    step = abs(np.median(ground) - np.median(box.of(view)[patch])) if len(ground) > sum(patch.shape) else np.inf
    return bool(patch[box.of(labels) != UNSEEN].mean() < SOLID or step < 8)


def as_paint(block: Paint, lines: list[Line], labels: Raster, reach: float) -> Paint | None:
    """A block that runs from side to side of its cell, as a painted rectangle between grid points."""
    sides, middle = list(block[1:5]), ((block.left + block.right) / 2, (block.top + block.bottom) / 2)
    reached = []
    for side in range(4):
        axis, outward = side % 2, 1 if side >= 2 else -1
        faces = [(float(labels.shape[1 - axis] * (side >= 2)),) * 2]
        faces += [
            (line.at - outward * line.width / 2, line.at)
            for line in lines
            if line.axis == axis and line.passes(middle[1 - axis]) and outward * (line.at - middle[axis]) > 0
        ]
        face, point = min(faces, key=lambda each: outward * each[0])
        beyond = list(block[1:5])
        beyond[side], beyond[side - 2] = face - outward * reach, sides[side] + outward * reach
        between = Box(*np.rint(beyond).clip(0).astype(int).tolist()).of(labels)
        reached.append(bool((between == UNSEEN).all()))
        sides[side] = point if reached[-1] else sides[side]
    spans = any(reached[axis] and reached[axis + 2] for axis in (VERTICAL, HORIZONTAL))
    return Paint._make([block.color, *sides, block.shade]) if spans else None
