"""What a reading leaves unexplained: glare, things in front of the canvas, and paint that it has missed."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.colors import covered_by
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.ink import MOTTLING, SPECK
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import WIDEST_LINE, Box, Mask
from stijl.engine.extraction.sight import Sight
from stijl.grammar.batch import Paint, Piece
from stijl.grammar.words import BLACK, GRAY, WHITE

DEEPEST_SHADOW = 0.5  # of the light
UNLIKE = 0.13 * WHITE_LEVEL  # from all that glare or shadow could make of a shade
RIM = 0.035  # of the longer side: what is only this near to the edge is a bit of the frame
STEP = 3  # pixels are compared at this spacing


class Residue(NamedTuple):
    foreign: Mask  # of a colour that neither glare nor shadow makes of its cell's
    washed_out: Mask  # white in a cell that is not

    @property
    def share(self) -> float:
        return float(self.foreign.mean() + self.washed_out.mean() / 2)

    def covered(self, sight: Sight) -> Mask:
        """With the stretches of line that lie between its parts, at the sight's size."""
        width = WIDEST_LINE * sight.side / STEP / 2
        whole = raster.dilated(raster.closed(self.foreign | self.washed_out, width, width), 5, 5)
        return np.asarray(cv2.resize(whole.view(np.uint8), sight.size, interpolation=cv2.INTER_NEAREST) > 0)


def find_residue(pieces: list[Piece], paints: list[Paint], sight: Sight) -> Residue:
    expected = np.zeros((*sight.ink.shape, 4), np.uint8)[::STEP, ::STEP].astype(np.float32)
    for paint in paints:
        box = Box(*np.ceil(np.divide(paint[1:5], STEP)).astype(int).tolist())
        box.of(expected)[:] = *paint.shade.to_bytes(3), paint.color
    shades, colors, seen = expected[..., :3], expected[..., 3], sight.pixels[::STEP, ::STEP].astype(np.float32)

    def apart(origin: np.ndarray, way: np.ndarray, least: float, most: float) -> tuple[np.ndarray, np.ndarray]:
        share = (np.einsum("ijk,ijk->ij", seen - origin, way) / (np.einsum("ijk,ijk->ij", way, way) + 1)).clip(
            least, most
        )
        return raster.brightest(np.abs(seen - origin - share[..., None] * way)), share

    from_shaded, _ = apart(0 * shades, shades, DEEPEST_SHADOW, 1.3)
    from_veiled, veil = apart(shades, 255 - shades, 0, 1)
    in_black = (colors == BLACK) & (sight.lightness[::STEP, ::STEP] < sight.black + MOTTLING)
    bare = ~raster.dilated(covered_by(pieces, sight) | sight.missing, 5, 5)[::STEP, ::STEP]
    foreign = bare & (np.minimum(from_shaded, from_veiled) > UNLIKE) & ~in_black
    washed_out = bare & ~foreign & (veil > 0.75) & (colors != WHITE) & (colors != GRAY)
    speck = 1.5 * SPECK * sight.side / STEP
    return Residue(raster.opened(foreign, speck, speck), raster.opened(washed_out, speck, speck))


def doubts_of_residue(residue: Residue, sight: Sight) -> Iterator[Doubt]:
    numbers, boxes = raster.components(residue.covered(sight))
    for number, box in enumerate(boxes):
        coarse = Box(*(side // STEP for side in box))
        share = np.count_nonzero(box.of(numbers) == number) / numbers.size
        is_rim = min(box.right, box.bottom, sight.size[0] - box.left, sight.size[1] - box.top) < RIM * sight.side
        if share > 0.002 and not is_rim:
            is_glare = coarse.of(residue.washed_out).sum() > coarse.of(residue.foreign).sum()
            message = (
                "glare hides the paint, or a cell was missed" if is_glare else "something is in front, or was misread"
            )
            yield Doubt(message, float(np.interp(share, (0, 0.1), (0.8, 0.5))), box, decisive=bool(share > 0.01))
