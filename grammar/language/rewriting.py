"""Works out the few statements to change, so that a block describes a changed composition."""

import contextlib
import difflib
import itertools
from collections import defaultdict

from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import Place
from stijl.grammar.info import GridPoint
from stijl.grammar.language.blocks import Block, Body, Loop, Turn, key_of
from stijl.grammar.language.compositions import Ruler
from stijl.grammar.language.expansion import Expansion
from stijl.grammar.language.headings import facts, opening
from stijl.grammar.language.literals import CENTER, is_name, number_text, read_text, word_text
from stijl.grammar.language.mistakes import MISTAKES, Mistakes
from stijl.grammar.language.phrases import Phrases, Spellings
from stijl.grammar.language.resolver import Resolver
from stijl.grammar.language.statements import NUMBER, Let, Point, Value, parse_line
from stijl.grammar.words import X, Y


class Rewrite:
    """By line number: `replaced` has each statement's new text, or none; `added` has statements to put after it.

    Neither holds while `unrolled` has anything: by outermost loop, the turns that must first be written out.
    """

    def __init__(self, block: Block, old: Composition, new: Composition) -> None:
        self.replaced: dict[int, str] = {}
        self.added: defaultdict[int, list[str]] = defaultdict(list)
        self.unrolled: defaultdict[Loop, set[int]] = defaultdict(set)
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
        self._taken = {*old.info.names, *_words_in(block)}
        self._offered = {point: name for name, point in given.items() if name not in self._taken}
        self.resolver = Resolver(block, Mistakes())
        positions = {name: point.position for name, point in self._names.items()}
        self._moved_resolver = self.resolver.moved(new.canvas, new.info.unit, positions, follow=False)
        self._body, self._was, self._now = self.resolver.body, Ruler(self.resolver), Ruler(self._moved_resolver)
        self._settings()
        self._constants()
        self._lines()
        self._colors()
        self._insets()

    def _replace(self, place: Place, turn: Turn | None, text: str) -> None:
        while turn and turn.outer:
            turn = turn.outer
        if turn:
            self.unrolled[turn.loop].add(turn.number)
        else:
            self.replaced[place.line] = text

    def _last_line(self, place: Place, turn: Turn | None) -> int:
        """The line after which a statement can follow this one, outside any loop."""
        return self._last_line(place._replace(line=turn.loop.last_line), turn.outer) if turn else place.line

    def _constants(self) -> None:
        """What rests on a grid point that is gone becomes a number, and a loop that would run otherwise is unrolled."""
        for key, value in self.resolver.constants.items():
            if key not in self._moved_resolver.constants:
                let, place, turn = self.resolver.names.declared[key]
                self._replace(
                    place, turn, f"let {place.text[let.name or slice(0)]} = {self.resolver.fixed(value).spelled()}"
                )
        if given := self.resolver.settings.given.get("line-width"):
            self._was.set_line_width(*given)
            try:
                self._now.set_line_width(*given)
            except MISTAKES:
                self._now.line_width = self._was.line_width
                self.replaced[given[1].line] = f"line-width {number_text(self._was.line_width)}"
        for loop, outer, series in self._body.series if isinstance(self._body, Expansion) else ():
            with contextlib.suppress(*MISTAKES):
                if self._moved_resolver.series(loop, outer) == series:
                    continue
            if outer:
                self._replace(loop.place, outer, "")
            else:
                self.unrolled[loop].update(range(max(series.turns, 1)))

    def _moved(self, axis: int, at: float) -> GridPoint:
        return GridPoint(axis, self._moves.get(GridPoint(axis, at), at))

    def _phrases(
        self, place: Place, turn: Turn | None, positions: list[tuple[Value, int]], lengths: list[tuple[Value, int]]
    ) -> Phrases:
        """Phrases that keep a statement's own way of giving each value that still holds."""
        spellings: tuple[Spellings, Spellings] = {}, {}
        for value, axis in positions:
            with contextlib.suppress(*MISTAKES):
                spellings[0][axis, self._now.position(value, place, turn, axis)] = place.text[value.span]
        for value, axis in lengths:
            with contextlib.suppress(*MISTAKES):
                spellings[1][axis, self._now.number(value, place, turn, axis)] = place.text[value.span]
        return Phrases(self._new.canvas, self._names, *spellings)

    def _settings(self) -> None:
        old, new = (_facts_of(work) for work in (self._old, self._new))
        lines = defaultdict(list)
        for setting, place, _ in self._block.settings:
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
        homes = list(itertools.starmap(self._home, self._body.points))
        had = list(itertools.starmap(self._old_pieces, self._body.points))
        gets: list[list[Piece]] = [[] for _ in homes]
        homeless = defaultdict[GridPoint, list[Piece]](list)
        for piece in self._new.pieces:
            if options := [number for number, home in enumerate(homes) if home == piece[:2]]:
                gets[max(options, key=lambda number: _likeness(piece, had[number], gets[number]))].append(piece)
            else:
                homeless[GridPoint(piece.axis, piece.at)].append(piece)
        overs: list[set[float]] = [set() for _ in homes]
        for x, y in self._new.overs:
            if options := [number for number, home in enumerate(homes) if home == (X, x) and gets[number]]:
                said = [number for number in options if y in self._overs(*self._body.points[number])]
                crossing = [number for number in options if any(p.start <= y <= p.end for p in gets[number])]
                overs[(said or crossing or options)[0]].add(y)
        unused = self._points - _used_points(self._new) - set(self._names.values())
        taken = {*self._taken, *self._offered.values()}
        for point in sorted({*homeless, *unused}):
            made_up = (f"{'xy'[point.axis]}{n}" for n in itertools.count(1))
            name = self._offered.get(point) or next(name for name in made_up if name not in taken)
            taken.add(name)
            self._names[name] = point
            before = [
                self._last_line(place, turn) for other, place, turn in self._body.points if other.axis <= point.axis
            ]
            phrases = Phrases(self._new.canvas, self._names)
            crossed = {y for x, y in self._new.overs if point == (X, x)}
            statement = phrases.line(point.axis, name, number_text(point.position), homeless[point], crossed)
            self.added[max(before or [self._block.settings[-1][1].line])].append(statement)
        for entry, home, pieces, own in zip(self._body.points, homes, gets, overs, strict=True):
            self._line(*entry, home, pieces, own)

    def _overs(self, point: Point, place: Place, turn: Turn | None) -> set[float | None]:
        """Where a statement now says that its line is on top, with None for a grid point that is gone."""
        found: set[float | None] = set()
        for value in point.overs:
            try:
                found.add(self._now.position(value, place, turn, Y))
            except MISTAKES:
                found.add(None)
        return found

    def _home(self, point: Point, place: Place, turn: Turn | None) -> GridPoint | None:
        """The grid point that a statement now stands for."""
        if point.name:
            return self._names.get(key_of(place.text[point.name], turn))
        return self._moved(point.axis, self._was.position(point.at, place, turn, point.axis))

    def _old_pieces(self, point: Point, place: Place, turn: Turn | None) -> list[Piece]:
        at, along = (
            self._moved(point.axis, self._was.position(point.at, place, turn, point.axis)).position,
            1 - point.axis,
        )
        pieces = [Piece(*self._was.piece(point.axis, at, stretch, place, turn)) for stretch in point.stretches]
        return [p._replace(start=self._moved(along, p.start)[1], end=self._moved(along, p.end)[1]) for p in pieces]

    def _line(
        self,
        point: Point,
        place: Place,
        turn: Turn | None,
        home: GridPoint | None,
        pieces: list[Piece],
        overs: set[float],
    ) -> None:
        if home is None or not (pieces or point.name):
            self._replace(place, turn, "")
            return
        axis, at = home
        with contextlib.suppress(*MISTAKES):
            now = sorted(self._now.piece(axis, at, stretch, place, turn) for stretch in point.stretches)
            is_there = self._now.position(point.at, place, turn, axis) == at
            if is_there and now == sorted(pieces) and self._overs(point, place, turn) == overs:
                return
        ends = [end for stretch in point.stretches if stretch.extent for end in stretch.extent[:2]]
        widths = [(stretch.width, axis) for stretch in point.stretches if stretch.width]
        gaps = [(end.gap, 1 - axis) for end in ends if end.gap]
        along = [(value, 1 - axis) for value in (*(end.at for end in ends), *point.overs)]
        phrases = self._phrases(place, turn, [(point.at, axis), *along], widths + gaps)
        if not widths:
            phrases.lengths[axis, self._now.line_width] = ""
        name = place.text[point.name] if point.name else ""
        position = phrases.positions.get(home) or self._offset(point, place, turn, at)
        position = position or (number_text(at) if name else phrases.position(axis, at))
        self._replace(place, turn, phrases.line(axis, name, position, pieces, overs))

    def _offset(self, point: Point, place: Place, turn: Turn | None, at: float) -> str:
        """A position that is worked out from names stays so, with an offset that takes it to where it now is."""
        formula = point.at.low
        if formula is None or not point.at.names or (point.at.name and not point.name):
            return ""
        text = place.text[formula.span]
        if formula.last_term == len(formula.steps) - 2 > 0 and formula.steps[-2].operation == NUMBER:
            text = place.text[formula.span.start : formula.steps[-1].span.start].rstrip()

        def position_of(text: str) -> float:
            line = Place("", text=f"let _ = {text}")
            ((let, _),) = parse_line(line.text, "", 0).statements
            assert isinstance(let, Let)
            return self._now.position(let.at, line, turn, point.axis)

        with contextlib.suppress(*MISTAKES):
            offset = round(at - position_of(text), 9)
            text += f" {'+' if offset > 0 else '-'} {number_text(abs(offset))}" if offset else ""
            return text if position_of(text) == at else ""
        return ""

    def _colors(self) -> None:
        left = self._new.paints
        free = dict(enumerate(self._old.paints))
        entries = [entry for entry in self._body.rectangles if not entry[0].inset]
        for number, entry in enumerate(entries):
            with contextlib.suppress(ValueError, *MISTAKES):
                left.remove(Paint(*self._now.paint(*entry)))
                del free[number]
        for number, old in free.items():
            rectangle, place, turn = entries[number]
            sides = (self._moved(axis, at).position for axis, at in zip((X, Y, X, Y), old[1:5], strict=True))
            moved = Paint(old.color, *sides)  # type: ignore[arg-type]
            self._replace(place, turn, "")
            if left and _overlap(paint := max(left, key=lambda paint: _overlap(paint, moved)), moved) > 0:
                left.remove(paint)
                phrases = self._phrases(place, turn, list(zip(rectangle.sides, (X, X, Y, Y), strict=True)), [])
                self._replace(place, turn, phrases.color(paint))
        last = self._last_line(*entries[-1][1:]) if entries else self._block.last_line - 1
        self.added[last] += map(Phrases(self._new.canvas, self._names).color, left)

    def _insets(self) -> None:
        """Their order counts, so each new one is written in its place among those that stay."""
        entries, new = [entry for entry in self._body.rectangles if entry[0].inset], self._new.insets
        now: list[Paint | None] = [None] * len(entries)
        for number, entry in enumerate(entries):
            with contextlib.suppress(*MISTAKES):
                now[number] = Paint(*self._now.paint(*entry))
        for action, start, stop, first, last in difflib.SequenceMatcher(None, now, new, False).get_opcodes():
            if action == "equal":
                continue
            left = new[first:last]
            for rectangle, place, turn in entries[start:stop]:
                phrases = self._phrases(place, turn, list(zip(rectangle.sides, (X, X, Y, Y), strict=True)), [])
                self._replace(place, turn, phrases.inset(left.pop(0)) if left else "")
            line = self._block.last_line
            if left and stop < len(entries):
                _, place, turn = entries[stop]
                line = place.line
                if turn:
                    self._replace(place, turn, "")
            self.added[line - 1] += map(Phrases(self._new.canvas, self._names).inset, left)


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


def _words_in(body: Body) -> set[str]:
    """The names that a new grid point cannot take, besides those of the old ones."""
    names = {place.text[let.name] for let, place, _ in body.lets} | {CENTER, "centre"}
    for loop in body.loops:
        points = (place.text[point.name] for point, place, _ in loop.points if point.name)
        names |= {loop.place.text[loop.header.name], *points, *_words_in(loop)}
    return names


def _facts_of(work: Composition) -> dict[str, str]:
    canvas = (
        "canvas {} x {} {}".format(*map(number_text, work.canvas), work.info.unit).rstrip() + " lozenge" * work.lozenge
    )
    return {"id": f"id {word_text(work.id)}", **facts(work.info), "canvas": canvas}


def _used_points(work: Composition) -> set[GridPoint]:
    used = work.with_parts().points
    return {GridPoint(axis, at) for axis in (X, Y) for at in used[axis]}


def _likeness(piece: Piece, had: list[Piece], gets: list[Piece]) -> tuple[bool, float]:
    """How well a piece fits the statement that had these pieces, and has been given those so far."""
    shared = max((min(piece.end, other.end) - max(piece.start, other.start) for other in had), default=0.0)
    return had.count(piece) > gets.count(piece), shared


def _overlap(one: Paint, other: Paint) -> float:
    width = min(one.right, other.right) - max(one.left, other.left)
    height = min(one.bottom, other.bottom) - max(one.top, other.top)
    return max(width, 0) * max(height, 0) * (2 if one.color == other.color else 1)
