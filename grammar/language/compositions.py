"""Gives a `composition` block its meaning: every position becomes a number."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from stijl.grammar.batch import Paint, Piece
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.formats.shades import shade_of
from stijl.grammar.info import GridPoint, Source
from stijl.grammar.language.blocks import Block
from stijl.grammar.language.literals import read_length, tidy
from stijl.grammar.language.mistakes import AlreadyReportedError, Mistakes, within
from stijl.grammar.language.names import Names, read_fill
from stijl.grammar.language.settings import Settings, needs_sketch
from stijl.grammar.language.statements import End, Point, Rectangle, Stretch, Value
from stijl.grammar.language.widths import default_width
from stijl.grammar.words import COLORS, FILL_BOTH, NO_SHADE, X, Y


class Places(Sequence[Place]):
    """Places kept as plain tuples, which the garbage collector passes over. It otherwise doubles a big file's time."""

    def __init__(self, places: Iterable[Place]) -> None:
        self._rows = tuple(map(tuple, places))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, which: Any) -> Any:
        return list(self)[which] if isinstance(which, slice) else Place._make(self._rows[which])


class Parts(NamedTuple):
    """A composition as it was read. `fields` are those of its `Info`, with no id unless it states one."""

    canvas: tuple[float, float]
    points: tuple[list[float], list[float]]
    pieces: list[tuple[float, ...]]  # plain tuples, as in `Places`
    paints: list[tuple[float, ...]]
    fields: dict[str, Any]
    id_place: Place


class Ruler:
    """Turns a block's values into canvas units, given its canvas and the grid points that are placed so far."""

    def __init__(self, canvas: tuple[float, float], unit: str, names: Names) -> None:
        self.canvas, self.unit, self.names = canvas, unit, names
        self.positions = {"left": 0.0, "right": canvas[X]}, {"top": 0.0, "bottom": canvas[Y]}

    def length(self, value: Value, place: Place, axis: int) -> float:
        if value.is_plain:
            return float(place.text[value.span])
        if value.low is None or value.high is not None:
            raise needs_sketch("a range" if value.high else "'?'", within(place, value.span))
        units, fraction = read_length(place, value.low, self.unit)
        return self.canvas[axis] if fraction == 1 else tidy(fraction * self.canvas[axis]) if fraction else units

    def position(self, value: Value, place: Place, axis: int) -> float:
        if value.name is None:
            return self.length(value, place, axis)
        base = self.positions[axis].get(place.text[value.name])
        if base is None:
            base = self.canvas[axis] * self.names.edge(place, value.name, axis)
        if value.span is value.name:
            return base
        offset = value.sign * self.length(value, place, axis)
        return tidy(base + offset) if offset else base

    def piece(self, axis: int, at: float, stretch: Stretch, place: Place) -> Piece:
        if stretch.segments:
            raise needs_sketch("'segments ?'", within(place, stretch.segments))
        width = self.length(stretch.width, place, axis) if stretch.width else float(default_width(*self.canvas))
        if stretch.extent is None:
            return Piece(axis, at, 0.0, self.canvas[1 - axis], width)
        first, last, backwards = stretch.extent
        start, end = self.end(first, place, axis), self.end(last, place, axis)
        if start[0] > end[0] and not backwards:
            start, end = end, start
        return Piece(axis, at, start[0], end[0], width, start[1], end[1], start[2], end[2])

    def end(self, end: End, place: Place, axis: int) -> tuple[float, float, int]:
        """The position, gap and fill of one end of a line of this direction."""
        position = self.position(end.at, place, 1 - axis)
        if end.gap is None:
            return position, 0.0, FILL_BOTH
        return position, self.length(end.gap, place, 1 - axis), read_fill(end, place, axis)

    def paint(self, rectangle: Rectangle, place: Place) -> Paint:
        colors, shade, clear, sides, backwards = rectangle
        if clear or len(colors) > 1 or colors[0] == "any":
            raise needs_sketch("'clear'" if clear else "a choice of colours", place)
        left, right = self.position(sides[0], place, X), self.position(sides[1], place, X)
        top, bottom = self.position(sides[2], place, Y), self.position(sides[3], place, Y)
        if (left > right or top > bottom) and not backwards:
            (left, right), (top, bottom) = sorted((left, right)), sorted((top, bottom))
        return Paint(
            COLORS.index(colors[0]), left, top, right, bottom, shade_of(place.text[shade]) if shade else NO_SHADE
        )


def read_composition(block: Block, mistakes: Mistakes) -> Parts:
    settings, names = Settings(block, mistakes), Names(block, mistakes)
    ruler = Ruler(_read_canvas(block, settings, names), settings.fields["unit"], names)
    named: dict[str, GridPoint] = {}
    for name, point, place in names.in_order():
        with mistakes:
            ruler.positions[point.axis][name] = position = ruler.position(point.at, place, point.axis)
            named[name] = GridPoint(point.axis, position)

    pieces, piece_places, paints = [], [], []
    for point, place in block.points:
        with mistakes:
            at = _position_of(point, place, ruler, named)
            for stretch in point.stretches:
                pieces.append(tuple(ruler.piece(point.axis, at, stretch, place)))
                several = len(point.stretches) > 1 and stretch.extent
                piece_places.append(within(place, several.start.at.span) if several else place)
    for rectangle, place in block.rectangles:
        with mistakes:
            paints.append(tuple(ruler.paint(rectangle, place)))

    source = Source(block.place, Places(piece_places), Places([place for _, place in block.rectangles]))
    id_place = settings.given["id"][1] if "id" in settings.given else block.place
    points = list({*ruler.positions[X].values()}), list({*ruler.positions[Y].values()})
    return Parts(ruler.canvas, points, pieces, paints, {**settings.fields, "names": named, "source": source}, id_place)


def _position_of(point: Point, place: Place, ruler: Ruler, named: dict[str, GridPoint]) -> float:
    """Where a statement's grid point is. A name may be declared again, for the same grid point."""
    if point.name is None:
        return ruler.position(point.at, place, point.axis)
    if (name := place.text[point.name]) not in named:
        raise AlreadyReportedError
    first = ruler.names.declared[name][1] is place
    if not first and named[name] != (point.axis, ruler.position(point.at, place, point.axis)):
        raise ruler.names.repeated(name, place, point.name)
    return named[name].position


def _read_canvas(block: Block, settings: Settings, names: Names) -> tuple[float, float]:
    if "canvas" not in settings.given:
        if block.unread:
            raise AlreadyReportedError
        raise StijlError("this composition has no canvas", "add a line such as 'canvas 500 x 600'", block.place)
    canvas, place = settings.given["canvas"]
    ruler = Ruler((0.0, 0.0), settings.fields["unit"], names)
    sides = ruler.length(canvas.values[X], place, X), ruler.length(canvas.values[Y], place, Y)
    if min(sides) <= 0:
        place = within(place, canvas.values[X if sides[X] <= 0 else Y].span)
        raise StijlError("a side of the canvas must be above 0", "give its true size", place)
    return sides
