"""The names of a block's grid points and constants, which may be used before they are declared."""

import re
from collections.abc import Iterable, Iterator, Sequence

from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.language.arithmetic import Sum
from stijl.grammar.language.blocks import Block, Body, Entry, Loop, Turn, key_of
from stijl.grammar.language.literals import CENTER, EDGE_NAMES, keyword
from stijl.grammar.language.mistakes import AlreadyReportedError, Mistakes, shown, within
from stijl.grammar.language.statements import NAME, End, Let, Point, Value
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH

KINDS = ("an x grid point", "a y grid point")
# By the direction of the line: the words for the neighbour that fills a gap. The writer uses the first of each.
FILLS = (
    {"both": FILL_BOTH, "left": FILL_BEFORE, "right": FILL_AFTER},
    {"both": FILL_BOTH, "above": FILL_BEFORE, "below": FILL_AFTER, "top": FILL_BEFORE, "bottom": FILL_AFTER},
)
_DASHED = re.compile(r"([\d.]+)\s?(%|mm|cm|in|)[-−]([\d.]+)\s?(%|mm|cm|in|)")


class Names:
    """A name that a loop declares has a key for each turn, such as `v_3`. Any other name is its own key."""

    def __init__(self, block: Block, mistakes: Mistakes) -> None:
        self.block, self.mistakes = block, mistakes
        self.declared: dict[str, Entry[Point | Let]] = {}
        self.counters: dict[str, Sum] = {}  # the value of each loop's own name, in each turn
        self.ordered: dict[str, None] = {}  # what `in_order` has given so far
        self.has_repeats = False  # whether any name is declared twice
        self._repeats: dict[str, int] = {}
        self._declare(block, None)

    def declare(self, loop: Loop, turn: Turn, counter: Sum) -> None:
        name, place = loop.place.text[loop.header.name], within(loop.place, loop.header.name)
        if self._is_free(name, place, turn):
            self.counters[self._new_key(name, turn)] = counter
        self._declare(loop, turn)

    def _declare(self, body: Body, turn: Turn | None) -> None:
        own: dict[str, Entry[Point | Let]] = {} if turn else self.declared
        entries: Sequence[Entry[Point | Let]] = body.points
        for statement, place, _ in (*body.lets, *entries) if body.lets else entries:
            if statement.name is None:
                continue
            name = place.text[statement.name]
            if name in own:
                self.has_repeats = True
                if isinstance(own[name][0], Let):
                    self.mistakes.note(self._taken(name, within(place, statement.name), own[name][1]))
            elif (not turn and name.lower() not in EDGE_NAMES) or self._is_free(
                name, within(place, statement.name), turn
            ):
                own[name] = self.declared[self._new_key(name, turn) if turn else name] = statement, place, turn

    def _is_free(self, name: str, place: Place, turn: Turn | None) -> bool:
        if name.lower() in EDGE_NAMES:
            hint = f"choose another; for a line along that edge, write 'at {name.lower()}'"
            self.mistakes.note(StijlError(f"'{name}' is the name of a canvas edge", hint, place))
        elif (key := key_of(name, turn)) in self.counters and key != name:
            self.mistakes.note(StijlError(f"{shown(name)} is already the name of a loop", "choose another", place))
        elif key in self.declared and (key != name or self.declared[key][2] is None):
            self.mistakes.note(self._taken(name, place, self.declared[key][1]))
        else:
            return True
        return False

    def _taken(self, name: str, place: Place, first: Place) -> StijlError:
        return StijlError(f"{shown(name)} is already declared, on line {first.line}", "choose another name", place)

    def _new_key(self, name: str, turn: Turn) -> str:
        key = first = name + turn.suffix
        while key in self.declared or key in self.counters:
            self._repeats[first] = self._repeats.get(first, 1) + 1
            key = f"{first}_{self._repeats[first]}"
        turn.keys[name] = key
        return key

    def in_order(self, keys: Iterable[str]) -> Iterator[str]:
        """These names and all that they rest on, each after what it rests on; but none that was given before."""
        for first in keys:
            if first in self.ordered or first not in self.declared:
                continue
            statement, place, turn = self.declared[first]
            for span in statement.at.names:
                if (used := key_of(place.text[span], turn)) in self.declared and used not in self.ordered:
                    break
            else:
                self.ordered[first] = None
                yield first
                continue
            path, ringed = {first: self._needs(first)}, set[str]()
            while path:
                key, needs = next(reversed(path.items()))
                if (needed := next(needs, None)) is None:
                    self.ordered[path.popitem()[0]] = None
                    yield from () if key in ringed else (key,)
                elif needed in path:
                    self.mistakes.note(self._ring(list(path), needed))
                    ringed.add(key)
                elif needed in self.declared and needed not in self.ordered:
                    path[needed] = self._needs(needed)

    def _needs(self, key: str) -> Iterator[str]:
        statement, place, turn = self.declared[key]
        return iter({key_of(place.text[span], turn): None for span in statement.at.names})

    def _ring(self, chain: list[str], key: str) -> StijlError:
        ring = [self._written(link) for link in chain[chain.index(key) :][:9]]
        statement, place, _ = self.declared[key]
        through = " -> ".join([*ring[:8], *(["..."] if len(ring) > 8 else []), ring[0]])
        message = f"{shown(ring[0])} is {'defined' if isinstance(statement, Let) else 'placed'} by itself: {through}"
        return StijlError(message, "give one of them a number or a percentage", within(place, statement.at.span))

    def _written(self, key: str) -> str:
        statement, place, _ = self.declared[key]
        return place.text[statement.name or slice(0)]

    def axis_of(self, key: str) -> int | None:
        """Of a grid point or an edge."""
        if key in self.declared:
            return None if isinstance(statement := self.declared[key][0], Let) else statement.axis
        return EDGE_NAMES.get(key.lower(), (None,))[0]

    def is_position(self, name: str, turn: Turn | None) -> bool:
        is_center = keyword(name) == CENTER and not self.may_have(name, turn)
        return is_center or self.axis_of(key_of(name, turn)) is not None

    def may_have(self, name: str, turn: Turn | None) -> bool:
        """Whether the name is declared, or may be on a line that could not be read."""
        return key_of(name, turn) in self.declared or any(
            name in re.findall(r"\w+", line) for line in self.block.unread
        )

    def require_axis(self, value: Value, place: Place, turn: Turn | None, axis: int) -> None:
        """A point of the wrong axis, or an offset from one, is a slip. Other arithmetic may mix the axes."""
        _require_no_dash(value, place)
        points = [span for span in value.names if self.axis_of(key_of(place.text[span], turn)) is not None]
        if len(points) != 1 or not value.low or value.low.steps[0] != (NAME, points[0]):
            return
        name = place.text[points[0]]
        if self.axis_of(key_of(name, turn)) != axis and not (value.spans("*") or value.spans("/")):
            hint = (
                "a vertical line stands at an x and runs from y to y, a horizontal one the other way about, "
                "and a colour runs 'from X to X, Y to Y'"
            )
            message = f"{shown(name)} is {KINDS[1 - axis]}, but {KINDS[axis]} is needed here"
            raise StijlError(message, hint, within(place, points[0]))

    def unknown(self, place: Place, span: slice, turn: Turn | None) -> Exception:
        """For a name that has no value."""
        if self.may_have(name := place.text[span], turn):
            return AlreadyReportedError()
        known = [key for key, (_, _, own) in self.declared.items() if own is None]
        hint = name_hint(name, [*known, *(turn.keys if turn else ()), *EDGE_NAMES, CENTER])
        if inner := next((key for key in self.declared if self._written(key) == name), None):
            hint = f"the loop that declares it gives each turn a name of its own, such as '{inner}'"
        return StijlError(f"no grid point or constant is named {shown(name)}", hint, within(place, span))

    def repeated(self, key: str, place: Place, span: slice) -> StijlError:
        name = place.text[span]
        message = f"{shown(name)} already names another grid point, on line {self.declared[key][1].line}"
        hint = f"choose another name; for one more line on that grid point, leave the name out and write 'at {name}'"
        return StijlError(message, hint, within(place, span))


def _require_no_dash(value: Value, place: Place) -> None:
    """`25%-40%` would be off the canvas as a difference, and is surely meant as a range."""
    dashed = value.low and value.low.last_term and _DASHED.fullmatch(place.text[value.span])
    if dashed and dashed[2] in ("", dashed[4]) and float(dashed[1]) < float(dashed[3]):
        hint = "write a range with two dots, as in 25%..40%"
        raise StijlError("this difference is below 0", hint, within(place, value.spans("-")[0]))


def name_hint(name: str, known: list[str]) -> str:
    if other_case := [other for other in known if other.lower() == name.lower()]:
        return f"did you mean '{other_case[0]}'? Capitals matter in names"
    return nearest_hint(name[:40], known)


def read_fill(end: End, place: Place, axis: int) -> int:
    if end.fill is None:
        return FILL_BOTH
    if (word := keyword(place.text[end.fill])) not in FILLS[axis]:
        hint = "name the neighbour that fills it: {1}, {2} or {0}".format(*FILLS[axis])
        raise StijlError(f"this gap cannot be filled from {shown(word)}", hint, within(place, end.fill))
    return FILLS[axis][word]


def fill_word(axis: int, fill: int) -> str:
    """What follows a gap's length, for a line of this direction."""
    return "" if fill == FILL_BOTH else " fill " + next(word for word, meant in FILLS[axis].items() if meant == fill)
