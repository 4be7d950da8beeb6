"""Makes a `composition` block's pieces and paints, in which every position is a number."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.formats.shades import shade_of
from stijl.grammar.info import GridPoint, Source
from stijl.grammar.language.blocks import REPEATABLE, Block, Turn, key_of
from stijl.grammar.language.literals import EDGE_NAMES
from stijl.grammar.language.mistakes import MISTAKES, AlreadyReportedError, Mistakes, within
from stijl.grammar.language.names import read_fill
from stijl.grammar.language.resolver import Resolver
from stijl.grammar.language.settings import needs_sketch
from stijl.grammar.language.statements import End, Point, Rectangle, Setting, Stretch, Value
from stijl.grammar.language.widths import WIDTHS_IN_A_SIDE
from stijl.grammar.words import BLACK, COLORS, FILL_BOTH, NO_SHADE, X, Y

_new_point = functools.partial(tuple.__new__, GridPoint)
Fields = tuple[Any, ...]  # a plain tuple is quicker to make than a named one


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
    pieces: list[Fields]  # plain tuples, as in `Places`
    paints: list[Fields]
    insets: list[Fields]
    overs: list[Fields]
    lozenge: bool
    fields: dict[str, Any]
    id_place: Place


def shade_at(place: Place, span: slice | None) -> int:
    return shade_of(place.text[span]) if span else NO_SHADE


class Ruler:
    """Makes a composition's pieces and paints from the values that a resolver gives."""

    def __init__(self, resolver: Resolver) -> None:
        self.number, self.position = resolver.number, resolver.position
        self.canvas = resolver.positions[X]["right"], resolver.positions[Y]["bottom"]
        self.line_width = min(self.canvas) / WIDTHS_IN_A_SIDE

    def set_line_width(self, setting: Setting, place: Place) -> None:
        self.line_width = self._size(setting.values[0], place, None)

    def module(self, setting: Setting, place: Place) -> tuple[float, float]:
        return self._size(setting.values[0], place, X), self._size(setting.values[-1], place, Y)

    def _size(self, value: Value, place: Place, axis: int | None) -> float:
        if (size := self.number(value, place, None, axis)) <= 0:
            raise StijlError("this size must be above 0", "give a positive length", within(place, value.span))
        return size

    def piece(self, axis: int, at: float, stretch: Stretch, place: Place, turn: Turn | None) -> Fields:
        """The fields of a `Piece`."""
        size, extent, segments, tone = stretch
        color, shade = (tone.color, shade_at(place, tone.shade)) if tone else (BLACK, NO_SHADE)
        if segments:
            raise needs_sketch("'segments ?'", within(place, segments))
        if size is None:
            width = self.line_width
        else:
            width = float(place.text[size.span]) if size.is_plain else self.number(size, place, turn, axis)
        if extent is None:
            return axis, at, 0.0, self.canvas[1 - axis], width, 0.0, 0.0, FILL_BOTH, FILL_BOTH, color, shade
        first, last, backwards = extent
        start, end = self.end(first, place, turn, axis), self.end(last, place, turn, axis)
        if start[0] > end[0] and not backwards:
            start, end = end, start
        return axis, at, start[0], end[0], width, start[1], end[1], start[2], end[2], color, shade

    def end(self, end: End, place: Place, turn: Turn | None, axis: int) -> tuple[float, float, int]:
        """The position, gap and fill of one end of a line of this direction."""
        position = self.position(end.at, place, turn, 1 - axis)
        if end.gap is None:
            return position, 0.0, FILL_BOTH
        return position, self.number(end.gap, place, turn, 1 - axis), read_fill(end, place, axis)

    def paint(self, rectangle: Rectangle, place: Place, turn: Turn | None) -> Fields:
        """The fields of a `Paint`."""
        colors, shade, clear, _, sides, backwards, *_ = rectangle
        if clear or len(colors) > 1 or colors[0] == "any":
            raise needs_sketch("'clear'" if clear else "a choice of colours", place)
        left, right = self.position(sides[0], place, turn, X), self.position(sides[1], place, turn, X)
        top, bottom = self.position(sides[2], place, turn, Y), self.position(sides[3], place, turn, Y)
        if (left > right or top > bottom) and not backwards:
            (left, right), (top, bottom) = sorted((left, right)), sorted((top, bottom))
        return COLORS.index(colors[0]), left, top, right, bottom, shade_at(place, shade)


def read_composition(block: Block, mistakes: Mistakes) -> Parts:
    resolver = Resolver(block, mistakes)
    ruler, body, settings = Ruler(resolver), resolver.body, resolver.settings
    if "line-width" in settings.given:
        with mistakes:
            ruler.set_line_width(*settings.given["line-width"])
    grid = None
    if "grid" in settings.given:
        with mistakes:
            grid = ruler.module(*settings.given["grid"])
    for setting, place, _ in body.settings if body is not block else ():
        if setting.keyword in REPEATABLE:
            mistakes.note(needs_sketch(f"'{setting.keyword}'", place))

    pieces, piece_places, overs = [], [], []
    paints, insets = list[Fields](), list[Fields]()
    positions, is_simple = resolver.positions, not (block.loops or resolver.names.has_repeats)
    for point, place, turn in body.points:
        try:
            axis, name, _, stretches, crossed = point
            at = positions[axis].get(place.text[name]) if name and is_simple else None
            at = _position_of(point, place, turn, resolver) if at is None else at
            for stretch in stretches:
                pieces.append(ruler.piece(axis, at, stretch, place, turn))
                several = len(stretches) > 1 and stretch.extent
                piece_places.append(within(place, several.start.at.span) if several else place)
            for value in crossed:
                overs.append((at, resolver.position(value, place, turn, Y)))
        except MISTAKES as error:
            mistakes.caught(error, turn)
    for rectangle, place, turn in body.rectangles:
        try:
            (insets if rectangle.inset else paints).append(ruler.paint(rectangle, place, turn))
        except MISTAKES as error:
            mistakes.caught(error, turn)

    rectangles = sorted(body.rectangles, key=lambda entry: entry[0].inset) if insets else body.rectangles
    source = Source(block.place, Places(piece_places), Places([entry[1] for entry in rectangles]), grid)
    id_place = settings.given["id"][1] if "id" in settings.given else block.place
    xs, ys = positions
    named = {
        key: _new_point((axis, at)) for axis in (X, Y) for key, at in positions[axis].items() if key not in EDGE_NAMES
    }
    fields = {**settings.fields, "names": named, "source": source}
    points = list({*xs.values()}), list({*ys.values()})
    return Parts(ruler.canvas, points, pieces, paints, insets, overs, settings.lozenge, fields, id_place)


def _position_of(point: Point, place: Place, turn: Turn | None, resolver: Resolver) -> float:
    """Where a statement's grid point is. A name may be declared again, for the same grid point."""
    if point.name is None:
        return resolver.position(point.at, place, turn, point.axis)
    key = place.text[point.name] if turn is None else key_of(place.text[point.name], turn)
    first, first_place, _ = resolver.names.declared.get(key) or (None, None, None)
    if type(first) is not Point or (at := resolver.positions[first.axis].get(key)) is None:
        raise AlreadyReportedError
    again = at if first_place is place else resolver.position(point.at, place, turn, point.axis)
    if (first.axis, at) != (point.axis, again):
        raise resolver.names.repeated(key, place, point.name)
    return at
