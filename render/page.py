"""A page: works and lettering laid out in pixels, ready for any format to draw."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats
from stijl.grammar.lozenges import Corner, tips


class Label(NamedTuple):
    """A line of text. `y` is its baseline."""

    text: str
    x: float
    y: float
    size: float
    shade: int
    anchor: Literal["start", "middle", "end"] = "start"


class Plate(NamedTuple):
    """A rectangle with rounded corners, and so a disc or a thin rule too. Its rim lies inside it."""

    left: float
    top: float
    right: float
    bottom: float
    fill: int | None
    radius: float = 0.0
    rim: int | None = None
    rim_width: float = 0.0

    def along_rim(self) -> tuple[float, float, float, float, float]:
        """The x, y, width, height and radius of the middle of the rim, where vector formats centre a stroke."""
        inset = self.rim_width / 2
        width, height = self.right - self.left - 2 * inset, self.bottom - self.top - 2 * inset
        return self.left + inset, self.top + inset, max(width, 0), max(height, 0), max(self.radius - inset, 0)


class Polygon(NamedTuple):
    """Its rim is one pixel wide."""

    corners: Sequence[Corner]
    fill: int | None
    rim: int | None = None


Mark = Label | Plate | Polygon


def rim_around(box: Sequence[float], lozenge: bool, shade: int) -> Mark:
    """A thin line just outside a work."""
    left, top, right, bottom = box
    if lozenge:
        return Polygon(tips(left - 1, top - 1, right + 1, bottom + 1), None, shade)
    return Plate(left - 1, top - 1, right + 1, bottom + 1, None, rim=shade, rim_width=1)


def hidden_corners(box: Sequence[float], shade: int) -> list[Mark]:
    """Covers for all of a box but its lozenge, which reach a pixel past it."""
    left, top, right, bottom = box
    x, y = (left + right) / 2, (top + bottom) / 2
    return [
        Polygon([(x, end), (x, end + down), (side + out, end + down), (side + out, y), (side, y)], shade)
        for side, out in ((left, -1), (right, 1))
        for end, down in ((top, -1), (bottom, 1))
    ]


class Page(NamedTuple):
    size: tuple[int, int]
    ground: int
    works: Batch
    corners: Floats  # [work, axis]: its top left
    sizes: Floats  # [work, axis]
    marks: Sequence[Mark]  # drawn over the works, in order
