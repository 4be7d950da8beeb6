"""The names of a block's grid points, which may be used before they are declared."""

import re
from collections.abc import Iterator

from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.language.blocks import Block
from stijl.grammar.language.literals import EDGE_NAMES, keyword
from stijl.grammar.language.mistakes import AlreadyReportedError, Mistakes, shown, within
from stijl.grammar.language.statements import End, Point
from stijl.grammar.words import EDGES, FILL_AFTER, FILL_BEFORE, FILL_BOTH

KINDS = ("an x grid point", "a y grid point")
# By the direction of the line: the words for the neighbour that fills a gap. The writer uses the first of each.
FILLS = (
    {"both": FILL_BOTH, "left": FILL_BEFORE, "right": FILL_AFTER},
    {"both": FILL_BOTH, "above": FILL_BEFORE, "below": FILL_AFTER, "top": FILL_BEFORE, "bottom": FILL_AFTER},
)


class Names:
    def __init__(self, block: Block, mistakes: Mistakes) -> None:
        self.block, self.mistakes = block, mistakes
        self.declared: dict[str, tuple[Point, Place]] = {}
        for entry in block.points:
            point, place = entry
            if point.name is None:
                continue
            name = place.text[point.name]
            if name.lower() in EDGE_NAMES:
                hint = f"choose another; for a line along that edge, write 'at {name.lower()}'"
                mistakes.note(StijlError(f"'{name}' is the name of a canvas edge", hint, within(place, point.name)))
            else:
                self.declared.setdefault(name, entry)

    def in_order(self) -> Iterator[tuple[str, Point, Place]]:
        """Each name's declaration, after that of any name that it is placed by."""
        done: set[str] = set()
        for first, (point, place) in self.declared.items():
            if point.at.name is None and first not in done:
                done.add(first)
                yield first, point, place
                continue
            name, chain = first, dict[str, None]()
            while name in self.declared and name not in done and name not in chain:
                chain[name] = None
                point, place = self.declared[name]
                name = place.text[point.at.name] if point.at.name else ""
            done.update(chain)
            if name in chain:
                self.mistakes.note(self._ring(list(chain), name))
            else:
                yield from ((link, *self.declared[link]) for link in reversed(chain))

    def _ring(self, chain: list[str], name: str) -> StijlError:
        ring = chain[chain.index(name) :]
        point, place = self.declared[name]
        through = " -> ".join([*ring[:8], *(["..."] if len(ring) > 8 else []), name])
        hint = "give one of them a number or a percentage"
        return StijlError(f"{shown(name)} is placed by itself: {through}", hint, within(place, point.at.span))

    def edge(self, place: Place, span: slice, axis: int) -> int:
        """For a name that is no placed grid point of this axis: 0 or 1 if it is an edge, and otherwise an error."""
        name, place = place.text[span], within(place, span)
        found, far = EDGE_NAMES.get(name.lower(), (None, 0))
        if found == axis:
            return far
        if name in self.declared:
            found = self.declared[name][0].axis
        if found == axis or any(name in re.findall(r"\w+", line) for line in self.block.unread):
            raise AlreadyReportedError
        if found is not None:
            hint = (
                "a vertical line stands at an x and runs from y to y, a horizontal one the other way about, "
                "and a colour runs 'from X to X, Y to Y'"
            )
            raise StijlError(f"{shown(name)} is {KINDS[found]}, but {KINDS[axis]} is needed here", hint, place)
        known = [*(other for other, (point, _) in self.declared.items() if point.axis == axis), *EDGES[axis]]
        raise StijlError(f"no grid point is named {shown(name)}", name_hint(name, known), place)

    def repeated(self, name: str, place: Place, span: slice) -> StijlError:
        message = f"{shown(name)} already names another grid point, on line {self.declared[name][1].line}"
        hint = f"choose another name; for one more line on that grid point, leave the name out and write 'at {name}'"
        return StijlError(message, hint, within(place, span))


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
