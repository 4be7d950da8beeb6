"""What a picture cannot bear out: a canvas of another shape, and colours where it has none."""

import math

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.raster import Raster
from stijl.engine.extraction.reading import Reading
from stijl.grammar.errors import OutOfScopeError, StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.words import COLORS, WHITE

SAME_SHAPE, OTHER_SHAPE = 1.1, 1.5  # how many times a work would be stretched; between the two it is a doubt
FAINTEST_HUE = 4  # of 255; compression leaves a gray picture no more
PURE_GRAYS = {0xFFFFFF, 0xC0C0C0, 0x000000}  # a drawing in just these has no colour to lose
UNSURE = 0.3


def _stretch(canvas: tuple[float, float], seen: Floats) -> float:
    return math.exp(abs(math.log(canvas[0] / canvas[1] * seen[1] / seen[0])))


def require_shape(canvas: tuple[float, float], seen: Floats) -> None:
    (width, height), stretch = canvas, _stretch(canvas, seen)
    shown = f"the picture shows a work {seen[0] / seen[1]:.2f} times as wide as high"
    message = f"the canvas is given as {width:g} wide and {height:g} high, but {shown}"
    if stretch > SAME_SHAPE > _stretch((height, width), seen):
        hint = f"museums list the height first: give {height:g} x {width:g}, or turn the work if it lies on its side"
        raise StijlError(message, hint)
    if stretch > OTHER_SHAPE:
        raise StijlError(message, "check the size, give the canvas's corners, or force the reading to stretch it")


def doubts_of_shape(canvas: tuple[float, float], seen: Floats) -> list[Doubt]:
    if (stretch := _stretch(canvas, seen)) <= SAME_SHAPE:
        return []
    return [
        Doubt(
            f"the work was stretched by {stretch - 1:.0%} to fit the size given", UNSURE, (0, 0, *canvas), part="canvas"
        )
    ]


def is_greyscale(pixels: Raster) -> bool:
    return bool(np.max(raster.chroma(pixels)) <= FAINTEST_HUE)


def doubts_of_greyscale(reading: Reading, force: bool) -> list[Doubt]:
    """The reading's doubts, and those of its colours. Any gray may have been a primary, so it must be forced."""
    if reading.exact and {paint.shade for paint in reading.paints} <= PURE_GRAYS:
        return reading.doubts
    toned = {number: paint for number, paint in enumerate(reading.paints) if paint.color != WHITE}
    if toned and not force:
        hint = "use a colour picture, read the lines alone with --lines-only, or force the reading and correct it"
        raise OutOfScopeError("this picture is greyscale, so red, yellow and blue cannot be told from gray", hint)
    width, height = reading.size
    return [
        *(doubt for doubt in reading.doubts if doubt.paint is None),
        Doubt("the picture is greyscale, so a white cell may be yellow", UNSURE, (0, 0, width, height)),
        *(
            Doubt(f"a {COLORS[paint.color]} cell may be of any colour", UNSURE, paint[1:5], paint=number, part="color")
            for number, paint in toned.items()
        ),
    ]
