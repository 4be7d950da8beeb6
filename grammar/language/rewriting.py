"""Works out the few statements to change, so that a block describes a changed composition."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterable

from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.info import GridPoint
from stijl.grammar.language.blocks import Block
from stijl.grammar.language.compositions import Ruler
from stijl.grammar.language.headings import facts, opening
from stijl.grammar.language.literals import is_name, number_text, read_text, word_text
from stijl.grammar.language.mistakes import AlreadyReportedError, Mistakes
from stijl.grammar.language.names import Names
from stijl.grammar.language.phrases import Phrases, Spellings
from stijl.grammar.language.statements import Point, Value
from stijl.grammar.language.widths import default_width
from stijl.grammar.words import X, Y

_STALE = (StijlError, AlreadyReportedError)  # an old value names a grid point that is gone


class Rewrite:
    """By line number: `replaced` has each statement's new text, or none; `added` has statements to put after it."""

    def __init__(self, block: Block, old: Composition, new: Composition) -> None:
        self.replaced: dict[int, str] = {}
        self.added: defaultdict[int, list[str]] = defaultdict(list)
        self._block, self._old, self._new = block, old, new
        self._points = {GridPoint(axis, at) for axis in (X, Y) for at in new.points[axis]}
        given = {name: point for name, point in new.info.names.items() if point in self._points and is_name(name)}
        self._moves = _moves(old, new)
        self._names = {name: self._moved(*point) for name, point in old.info.names.items()}
        for name in self._names.keys() & given.keys():
            if given[name].axis == self._names[name].axis and given[name] != old.info.names[name]:
                self._names[name] = given[name]
                self._moves[old.info.names[name]] = given[name].position
        self._names = {name: point for name, point in self._names.items() if point in self._points}
        self._offered = {point: name for name, point in given.items() if name not in old.info.names}
        self._was, self._now = _ruler(block, old, old.info.names.items()), _ruler(block, new, self._names.items())
        self._settings()
        self._lines()
        self._colors()

    def _moved(self, axis: int, at: float) -> GridPoint:
        return GridPoint(axis, self._moves.get(GridPoint(axis, at), at))

    def _phrases(self, place: Place, positions: list[tuple[Value, int]], lengths: list[tuple[Value, int]]) -> Phrases:
        """Phrases that keep a statement's own way of giving each value that still holds."""
        spellings: tuple[Spellings, Spellings] = {}, {}
        for values, spelled in zip((positions, lengths), spellings, strict=True):
            for value, axis in values:
                with contextlib.suppress(*_STALE):
                    spelled[axis, self._now.position(value, place, axis)] = place.text[value.span]
        return Phrases(self._new.canvas, self._names, *spellings)

    def _settings(self) -> None:
        old, new = (_facts_of(work) for work in (self._old, self._new))
        lines = defaultdict(list)
        for setting, place in self._block.settings:
            key = f"meta {read_text(place.text[setting.words[0]])}" if setting.keyword == "meta" else setting.keyword
            lines[key].append(place.line)
        if self._new.info.title != self._old.info.title:
            self.replaced[self._block.place.line] = opening("composition", self._new.info.title)
            if "id" not in lines:
                del old["id"]  # it was made from the old title
        for key in old | new:
            if old.get(key) != new.get(key):
                self.replaced |= dict.fromkeys(lines[key], "")
                if lines[key]:
                    self.replaced[lines[key][0]] = new.get(key, "")
                elif key in new:
                    self.added[lines["canvas"][0] - 1].append(new[key])

    def _lines(self) -> None:
        homes = [self._home(point, place) for point, place in self._block.points]
        had = [self._old_pieces(point, place) for point, place in self._block.points]
        gets: list[list[Piece]] = [[] for _ in homes]
        homeless = defaultdict[GridPoint, list[Piece]](list)
        for piece in self._new.pieces:
            if options := [number for number, home in enumerate(homes) if home == piece[:2]]:
                gets[max(options, key=lambda number: _likeness(piece, had[number], gets[number]))].append(piece)
            else:
                homeless[GridPoint(piece.axis, piece.at)].append(piece)
        unused = self._points - _used_points(self._new) - set(self._names.values())
        taken = {*self._old.info.names, *self._offered.values()}
        for point in sorted({*homeless, *unused}):
            made_up = (f"{'xy'[point.axis]}{n}" for n in itertools.count(1))
            name = self._offered.get(point) or next(name for name in made_up if name not in taken)
            taken.add(name)
            self._names[name] = point
            before = [place.line for other, place in self._block.points if other.axis <= point.axis]
            phrases = Phrases(self._new.canvas, self._names)
            statement = phrases.line(point.axis, name, number_text(point.position), homeless[point])
            self.added[max(before or [self._block.settings[-1][1].line])].append(statement)
        for (statement_point, place), home, pieces in zip(self._block.points, homes, gets, strict=True):
            self._line(statement_point, place, home, pieces)

    def _home(self, point: Point, place: Place) -> GridPoint | None:
        """The grid point that a statement now stands for."""
        if point.name:
            return self._names.get(place.text[point.name])
        return self._moved(point.axis, self._was.position(point.at, place, point.axis))

    def _old_pieces(self, point: Point, place: Place) -> list[Piece]:
        at, along = self._moved(point.axis, self._was.position(point.at, place, point.axis)).position, 1 - point.axis
        pieces = [self._was.piece(point.axis, at, stretch, place) for stretch in point.stretches]
        return [p._replace(start=self._moved(along, p.start)[1], end=self._moved(along, p.end)[1]) for p in pieces]

    def _line(self, point: Point, place: Place, home: GridPoint | None, pieces: list[Piece]) -> None:
        if home is None or not (pieces or point.name):
            self.replaced[place.line] = ""
            return
        axis, at = home
        with contextlib.suppress(*_STALE):
            now = sorted(self._now.piece(axis, at, stretch, place) for stretch in point.stretches)
            if self._now.position(point.at, place, axis) == at and now == sorted(pieces):
                return
        ends = [end for stretch in point.stretches if stretch.extent for end in stretch.extent[:2]]
        widths = [(stretch.width, axis) for stretch in point.stretches if stretch.width]
        gaps = [(end.gap, 1 - axis) for end in ends if end.gap]
        phrases = self._phrases(place, [(point.at, axis), *((end.at, 1 - axis) for end in ends)], widths + gaps)
        if not widths:
            phrases.lengths[axis, float(default_width(*self._new.canvas))] = ""
        name = place.text[point.name] if point.name else ""
        position = phrases.positions.get(home, number_text(at)) if name else phrases.position(axis, at)
        self.replaced[place.line] = phrases.line(axis, name, position, pieces)

    def _colors(self) -> None:
        left = self._new.paints
        free = dict(enumerate(self._old.paints))
        for number, (rectangle, place) in enumerate(self._block.rectangles):
            with contextlib.suppress(ValueError, *_STALE):
                left.remove(self._now.paint(rectangle, place))
                del free[number]
        for number, old in free.items():
            rectangle, place = self._block.rectangles[number]
            sides = (self._moved(axis, at).position for axis, at in zip((X, Y, X, Y), old[1:5], strict=True))
            moved = Paint(old.color, *sides)  # type: ignore[arg-type]
            self.replaced[place.line] = ""
            if left and _overlap(paint := max(left, key=lambda paint: _overlap(paint, moved)), moved) > 0:
                left.remove(paint)
                phrases = self._phrases(place, list(zip(rectangle.sides, (X, X, Y, Y), strict=True)), [])
                self.replaced[place.line] = phrases.color(paint)
        last = self._block.rectangles[-1][1].line if self._block.rectangles else self._block.last_line - 1
        self.added[last] += map(Phrases(self._new.canvas, self._names).color, left)


def _moves(old: Composition, new: Composition) -> dict[GridPoint, float]:
    """Where the grid points that are gone have most likely moved to."""
    moves = {}
    for axis in (X, Y):
        before, after = ({*work.points[axis]} - {work.canvas[axis]} for work in (old, new))
        gone, come = sorted(before - after), sorted(after - before)
        moves[GridPoint(axis, old.canvas[axis])] = new.canvas[axis]
        if len(gone) == len(come):
            moves |= {GridPoint(axis, start): end for start, end in zip(gone, come, strict=True)}
            continue
        for start, end in sorted(itertools.product(gone, come), key=lambda pair: abs(pair[0] - pair[1])):
            if (axis, start) not in moves and end in come:
                moves[GridPoint(axis, start)] = end
                come.remove(end)
    return moves


def _ruler(block: Block, work: Composition, names: Iterable[tuple[str, GridPoint]]) -> Ruler:
    ruler = Ruler(work.canvas, work.info.unit, Names(block, Mistakes()))
    for name, (axis, at) in names:
        ruler.positions[axis][name] = at
    return ruler


def _facts_of(work: Composition) -> dict[str, str]:
    canvas = "canvas {} x {} {}".format(*map(number_text, work.canvas), work.info.unit).rstrip()
    return {"id": f"id {word_text(work.id)}", **facts(work.info), "canvas": canvas}


def _used_points(work: Composition) -> set[GridPoint]:
    used = Composition.build(work.canvas, work.pieces, work.paints).points
    return {GridPoint(axis, at) for axis in (X, Y) for at in used[axis]}


def _likeness(piece: Piece, had: list[Piece], gets: list[Piece]) -> tuple[bool, float]:
    """How well a piece fits the statement that had these pieces, and has been given those so far."""
    shared = max((min(piece.end, other.end) - max(piece.start, other.start) for other in had), default=0.0)
    return had.count(piece) > gets.count(piece), shared


def _overlap(one: Paint, other: Paint) -> float:
    width = min(one.right, other.right) - max(one.left, other.left)
    height = min(one.bottom, other.bottom) - max(one.top, other.top)
    return max(width, 0) * max(height, 0) * (2 if one.color == other.color else 1)
