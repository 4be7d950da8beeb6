"""The colour that lies between the lines: painted cells, and insets."""

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.colored.color_map import GROUND, UNSEEN
from stijl.engine.extraction.colored.lines import Line
from stijl.engine.extraction.colors import packed
from stijl.engine.extraction.raster import Box, Mask, Raster
from stijl.grammar.batch import Paint
from stijl.grammar.words import COLORS, GRAY, HORIZONTAL, VERTICAL, WHITE

SMALLEST = 0.008  # of the longer side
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
            is_solid = np.mean(box.of(labels)[seen] != GROUND) > SOLID and (patch & box.of(inner)).sum() > least**2
            if is_solid and not (is_faint and _is_shading(box, patch, labels, view)):
                shade = packed(raster.median_color(box.of(view)[patch]))
                blocks.append(Paint(color, *box, shade))
    return sorted(blocks, key=lambda block: (block.left - block.right) * (block.bottom - block.top))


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
