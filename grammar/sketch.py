"""A sketch: a composition with things left open, plus rules. Names are resolved, and nothing is yet drawn."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.info import Info
from stijl.grammar.rules import Rule
from stijl.grammar.words import BLACK, FILL_BOTH, NO_SHADE, X, Y

NO_PLACE = Place("sketch")

Side = TypeVar("Side", float, Floats)


class Length(NamedTuple):
    """So many canvas units, plus a fraction of the canvas side that it is measured along."""

    units: float = 0.0
    fraction: float = 0.0

    def along(self, side: Side) -> Side:
        return self.units + self.fraction * side


class Range(NamedTuple):
    """The values from `low` to `high`, or every `step` of them. Equal ends fix a value; `?` is None in its place."""

    low: Length
    high: Length
    step: Length | None = None

    @property
    def is_fixed(self) -> bool:
        return self.low == self.high

    @staticmethod
    def fixed(units: float = 0.0, fraction: float = 0.0) -> "Range":
        return Range(Length(units, fraction), Length(units, fraction))


class PointPin(NamedTuple):
    """A grid point, `at` so far past the sum of its `terms`: earlier points, of either axis, each times a factor."""

    axis: int
    at: Range | None
    name: str = ""
    terms: tuple[tuple[int, float], ...] = ()
    place: Place = NO_PLACE

    @property
    def is_open(self) -> bool:
        """Whether it has a choice of its own. One that only follows an open point has none."""
        return self.at is None or not self.at.is_fixed


class EndPin(NamedTuple):
    point: int | None  # None where the end is open
    gap: Range | None = None  # None for no gap
    fill: int = FILL_BOTH


class LinePin(NamedTuple):
    """A line on a grid point. With `any_segments`, it is any non-empty set of the segments between its ends."""

    point: int
    start: EndPin
    end: EndPin
    width: Range | None  # None, for `?` or no width, leaves it to the style; in a closed sketch, to the default
    any_segments: bool = False
    place: Place = NO_PLACE
    color: int | None = None  # None leaves it to the style; in a closed sketch, it is black
    shade: int = NO_SHADE

    @property
    def is_open(self) -> bool:
        """Whether it is left open how far the line runs."""
        return self.any_segments or self.start.point is None or self.end.point is None


class ColorPin(NamedTuple):
    """A rectangle between grid points, in one of `colors`; or, with `each_cell`, each of its cells in any of them.

    A bare `clear` has no colours, and leaves the rectangle's colour to the style or to other pins. No ink enters a
    `clear` rectangle but that of line pins that are not open, and of lines on its own sides. If it is `framed`, lines
    run along each side that is no canvas edge.
    """

    colors: tuple[int, ...]
    left: int
    top: int
    right: int
    bottom: int
    each_cell: bool = False
    clear: bool = False
    shade: int = NO_SHADE
    place: Place = NO_PLACE
    framed: bool = False


class Unknown(NamedTuple):
    """A rectangle that the style restores, in canvas units. Its sides are not grid points."""

    left: float
    top: float
    right: float
    bottom: float
    place: Place = NO_PLACE


class OverPin(NamedTuple):
    """The vertical line is on top where these two grid points cross."""

    x: int
    y: int
    place: Place = NO_PLACE


LEFT_EDGE, RIGHT_EDGE, TOP_EDGE, BOTTOM_EDGE = range(4)
EDGE_PINS = (
    PointPin(X, Range.fixed(), "left"),
    PointPin(X, Range.fixed(fraction=1.0), "right"),
    PointPin(Y, Range.fixed(), "top"),
    PointPin(Y, Range.fixed(fraction=1.0), "bottom"),
)


@dataclass(frozen=True)
class Sketch:
    """Pins refer to grid points by their number in `points`. Two of those that fall together are one grid point.

    A pin's two ends, or two opposite sides, may fall in either order.
    """

    info: Info = field(default_factory=Info)
    style: str = ""
    canvas: tuple[Range | None, Range | None] = (None, None)
    lozenge: bool = False
    line_width: Range | None = None  # of added lines; a fraction is of the shorter side
    only: bool = False
    grid: tuple[Length, Length] | None = None  # by axis: added and open grid points are multiples of this module
    mirrors: tuple[bool, bool] = (False, False)  # by axis: the work equals itself with x turned into width - x
    points: tuple[PointPin, ...] = EDGE_PINS
    lines: tuple[LinePin, ...] = ()
    colors: tuple[ColorPin, ...] = ()
    unknowns: tuple[Unknown, ...] = ()  # if there are any, nothing is added outside them
    insets: tuple[ColorPin, ...] = ()
    overs: tuple[OverPin, ...] = ()
    rules: tuple[Rule, ...] = ()
    constants: dict[str, Length] = field(default_factory=dict)  # those that are fixed, for rules that are added
    text: str = ""  # the source, which outputs record
    places: dict[str, Place] = field(default_factory=dict)  # of `sketch` and of each setting, by its keyword

    @property
    def has_pins(self) -> bool:
        return len(self.points) > len(EDGE_PINS) or bool(self.lines or self.colors)

    def require_plain(self, taker: str, hint: str = "") -> None:
        """For a `taker`, such as "the paper's model", that makes only rectangular works with black lines."""
        colored = [line for line in self.lines if line.color not in (None, BLACK) or line.shade != NO_SHADE]
        asked = [("a lozenge", self.places.get("canvas"))] if self.lozenge else []
        for what, pins in (("coloured lines", colored), ("woven lines", self.overs), ("insets", self.insets)):
            asked += [(what, pin.place) for pin in pins]
        for what, place in asked:
            raise StijlError(f"{taker} cannot make {what}", hint or "leave that out", place)
