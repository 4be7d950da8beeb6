"""The width of a line that states none."""

from typing import TypeVar, cast

import numpy as np

from stijl.grammar.geometry import Floats

Lengths = TypeVar("Lengths", float, Floats)


def default_width(canvas_width: Lengths, canvas_height: Lengths) -> Lengths:
    """A fiftieth of the canvas's shorter side, for one canvas or for arrays of them."""
    return cast(Lengths, np.minimum(canvas_width, canvas_height) / 50)
