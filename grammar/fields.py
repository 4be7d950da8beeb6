"""The fields of a canvas and of each kind of part, declared once.

The arrays' types, JSON Lines, Parquet, the keys that tell repeats, and mirroring and turning all follow from these.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.words import BLACK, COLORS, DIRECTIONS, FILL_BOTH, FILLS, NO_SHADE, X, Y

POINT, LENGTH, WORD, SHADE, TRUTH = "point", "length", "word", "shade", "truth"  # what a field holds
STORED = {POINT: "i2", LENGTH: "f8", WORD: "i1", SHADE: "i4", TRUTH: "?"}  # a point by its number on its axis
ACROSS, ALONG = 2, 3  # axes, besides X and Y, that depend on a piece's direction


class Field(NamedTuple):
    holds: str
    axis: int = X  # of a point or a length
    words: Sequence[str] = ()
    opposite: str = ""  # the field that it trades places with, when its axis is reversed
    key: str = ""  # its name in files, where that is another
    column: str = ""  # of Parquet, where few parts need it and a default costs as much to write as any value
    version: int = 1  # the first, of every format, that can hold any value but its default
    name: str = ""
    default: Any = None  # None where it must be given

    def axis_of(self, direction: Any) -> Any:
        """For a piece of this direction, or an array of directions."""
        return direction if self.axis == ACROSS else 1 - direction if self.axis == ALONG else self.axis


class Canvas(NamedTuple):
    """A lozenge's width and height are its diagonals."""

    width: Annotated[float, Field(LENGTH, X)]
    height: Annotated[float, Field(LENGTH, Y)]
    lozenge: Annotated[bool, Field(TRUTH, version=2)] = False


class Piece(NamedTuple):
    """A stretch of line of one width and colour. With a gap, it still starts or ends on the canvas edge."""

    axis: Annotated[int, Field(WORD, words=DIRECTIONS, key="direction")]
    at: Annotated[float, Field(POINT, ACROSS)]
    start: Annotated[float, Field(POINT, ALONG, opposite="end")]
    end: Annotated[float, Field(POINT, ALONG)]
    width: Annotated[float, Field(LENGTH, ACROSS)]
    start_gap: Annotated[float, Field(LENGTH, ALONG, opposite="end_gap", column="gaps")] = 0.0
    end_gap: Annotated[float, Field(LENGTH, ALONG, column="gaps")] = 0.0
    start_fill: Annotated[int, Field(WORD, ALONG, FILLS, opposite="end_fill", column="gaps")] = FILL_BOTH
    end_fill: Annotated[int, Field(WORD, ALONG, FILLS, column="gaps")] = FILL_BOTH
    color: Annotated[int, Field(WORD, words=COLORS, column="line_colors", version=2)] = BLACK
    shade: Annotated[int, Field(SHADE, column="line_colors", version=2)] = NO_SHADE


class Paint(NamedTuple):
    """A painted rectangle, or an inset, from grid point to grid point. What nothing paints is white."""

    color: Annotated[int, Field(WORD, words=COLORS)]
    left: Annotated[float, Field(POINT, X, opposite="right")]
    top: Annotated[float, Field(POINT, Y, opposite="bottom")]
    right: Annotated[float, Field(POINT, X)]
    bottom: Annotated[float, Field(POINT, Y)]
    shade: Annotated[int, Field(SHADE)] = NO_SHADE


class Crossing(NamedTuple):
    """Where a vertical and a horizontal line cross."""

    x: Annotated[float, Field(POINT, X)]
    y: Annotated[float, Field(POINT, Y)]


def fields_of(row: Any) -> list[Field]:
    declared = {name: hint.__metadata__[0] for name, hint in get_type_hints(row, include_extras=True).items()}
    return [
        field._replace(name=name, key=field.key or name, default=row._field_defaults.get(name))
        for name, field in declared.items()
    ]


class Kind:
    """A list of parts that each work has: `name` in a `Geometry` and a `Composition`, and `key` in files.

    Its tables have two types. In `stored`, a point is a grid point's number. In `placed`, it is a position.
    """

    def __init__(self, row: Any, name: str, key: str, noun: str, version: int = 1) -> None:
        self.row, self.name, self.key, self.noun, self.version = row, name, key, noun, version
        self.offsets, self.fields = f"{name[:-1]}_offsets", fields_of(row)
        self.points = [field for field in self.fields if field.holds == POINT]
        widest_first = sorted(self.fields, key=lambda field: -np.dtype(STORED[field.holds]).itemsize)
        self.stored = np.dtype([(field.name, STORED[field.holds]) for field in widest_first])
        self.placed = np.dtype([(f.name, STORED[LENGTH if f.holds == POINT else f.holds]) for f in self.fields])

    def blank(self, rows: int) -> NDArray[Any]:
        """A placed table, with each field's default."""
        table = np.zeros(rows, self.placed)
        for field in self.fields:
            if field.default:
                table[field.name] = field.default
        return table

    def directions(self, table: NDArray[Any]) -> NDArray[Any]:
        """What `Field.axis_of` takes, for each row."""
        return table["axis"] if self.row is Piece else np.zeros(len(table), np.int8)

    def numbered(self, parts: Sequence[Any], numbers: Sequence[Mapping[float, int]]) -> NDArray[Any]:
        """A stored table of these parts, given the number of each position on each axis."""
        table = np.empty(len(parts), self.stored)
        for field, values in zip(self.fields, zip(*parts, strict=True), strict=False):
            if field.holds == POINT:
                table[field.name] = [numbers[field.axis_of(part[0])][getattr(part, field.name)] for part in parts]
            else:
                table[field.name] = values
        return table

    def parts(self, table: NDArray[Any], points: Sequence[Sequence[float]]) -> list[Any]:
        """The way back, given the positions on each axis."""
        columns, directions = {f.name: table[f.name].tolist() for f in self.fields}, self.directions(table).tolist()
        for field in self.points:
            numbers = zip(directions, columns[field.name], strict=True)
            columns[field.name] = [points[field.axis_of(direction)][number] for direction, number in numbers]
        return list(map(self.row, *columns.values()))


CANVAS = fields_of(Canvas)
PIECES, PAINTS, INSETS, OVERS = KINDS = (
    Kind(Piece, "pieces", "lines", "a line"),
    Kind(Paint, "paints", "colors", "a colour"),
    Kind(Paint, "insets", "insets", "an inset", version=2),  # each lies on all that comes before it
    Kind(Crossing, "overs", "over", "a crossing", version=2),  # those where the vertical is on top
)
SIDE_COLUMNS = {
    column: [field for field in PIECES.fields if field.column == column]
    for column in dict.fromkeys(field.column for field in PIECES.fields if field.column)
}
VERSION = 2  # the latest of any field or kind
