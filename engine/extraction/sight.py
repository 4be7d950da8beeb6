"""What is read: the canvas, square-on and evenly lit, with its ink told from its paint."""

from dataclasses import dataclass, field

import numpy as np

from stijl.engine.extraction.raster import Mask, Raster
from stijl.grammar.words import VERTICAL


@dataclass(frozen=True)
class Sight:
    pixels: Raster
    ink: Mask
    missing: Mask  # where the canvas cannot be seen
    shade: Raster  # of the lines
    slack: float  # how far apart two measurements of one position may be, in pixels
    exact: bool = False  # a rendering, in which every pixel can be believed
    lightness: Raster = field(default_factory=lambda: np.zeros(0))  # in a photograph: low for ink, high for any paint
    black: float = 0  # the lightness of all that is black
    line_lightness: float = 0
    has_gray_lines: bool = False  # as have the paintings of 1920, where a line can be as light as the cell beside it

    @property
    def size(self) -> tuple[int, int]:
        return self.ink.shape[1], self.ink.shape[0]

    @property
    def side(self) -> int:
        return max(self.size)

    @property
    def benefit_of_doubt(self) -> float:
        """How many pixels of plain evidence the grammar may overrule, to mend one fault."""
        return 0.9 if self.exact else 0.012 * self.side


def strip(image: Raster, axis: int, low: float, high: float) -> Raster:
    """The pixels between two faces, and at least one, as a row for each pixel along them."""
    first = min(max(int(low), 0), image.shape[1 - axis] - 1)
    across = slice(first, max(round(high), first + 1))
    return image[:, across] if axis == VERTICAL else image[across].swapaxes(0, 1)
