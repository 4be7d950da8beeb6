"""The width of a line that states none."""

from typing import TypeVar

import numpy as np

from stijl.grammar.geometry import Floats

WIDTHS_IN_A_SIDE = 50

Lengths = TypeVar("Lengths", float, Floats)


def default_width(canvas_width: Lengths, canvas_height: Lengths) -> Lengths:
    """A fiftieth of the canvas's shorter side, for one canvas or for arrays of them."""
    width: Lengths = np.minimum(canvas_width, canvas_height) / WIDTHS_IN_A_SIDE
    return width
