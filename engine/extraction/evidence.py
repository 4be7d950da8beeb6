"""What extraction hands back: a composition, and plain data on how it was read."""

from dataclasses import dataclass
from typing import NamedTuple

from stijl.grammar.batch import Composition

Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]  # the work's top left, top right, bottom right and bottom left


class Doubt(NamedTuple):
    """A part that the picture does not settle. Its box is in canvas units, and its confidence runs from 0 to 1."""

    message: str
    confidence: float
    box: tuple[float, float, float, float]  # left, top, right, bottom
    piece: int | None = None  # its number among the work's pieces, if it is one
    paint: int | None = None

    def __str__(self) -> str:
        left, top, right, bottom = self.box
        x, y = (left + right) / 2, (top + bottom) / 2
        return f"at ({x:.4g}, {y:.4g}), {self.message} (confidence {self.confidence:.2f})"


@dataclass(frozen=True)
class Extraction:
    """`corners` and `size` are in the picture's pixels, once it is turned as its EXIF data says."""

    composition: Composition
    corners: Corners
    size: tuple[int, int]
    doubts: tuple[Doubt, ...]

    @property
    def confidence(self) -> float:
        """That of the most doubtful part."""
        return min((doubt.confidence for doubt in self.doubts), default=1.0)

    def _repr_svg_(self) -> str | None:
        return self.composition._repr_svg_()
