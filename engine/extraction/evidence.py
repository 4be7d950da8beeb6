"""What extraction hands back: a composition, and plain data on how it was read."""

from dataclasses import dataclass

from stijl.engine.extraction.doubts import Doubt, Sides, Verdict, confidence, verdict
from stijl.grammar.batch import Composition

Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]  # the work's top left, top right, bottom right and bottom left

UNDOUBTED = 0.96  # the share of made-up photographs that are read right, of those with no doubt


@dataclass(frozen=True)
class Extraction:
    """`corners` and `size` are in the picture's pixels, once it is turned as its EXIF data says."""

    composition: Composition
    corners: Corners
    size: tuple[int, int]
    doubts: tuple[Doubt, ...]
    hidden: tuple[Sides, ...] = ()  # what was not read, in shares of the canvas
    exact: bool = False  # a picture in flat colours, which is read to the pixel

    @property
    def verdict(self) -> Verdict:
        return verdict(self.composition)

    @property
    def confidence(self) -> float:
        """The chance that the whole reading is right."""
        return round(confidence(self.doubts) * (1 if self.exact else UNDOUBTED), 2)

    def _repr_svg_(self) -> str | None:
        return self.composition._repr_svg_()
