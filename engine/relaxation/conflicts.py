"""Proving a sketch impossible, with a smallest set of lines to blame; or else narrowing its counts."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from stijl.engine.relaxation.arranged import arranged_facts, arranged_fault
from stijl.engine.relaxation.bounds import Bounds, GaveUp
from stijl.engine.relaxation.claims import Claim, Fact, claims_of, count, fact, measures_of
from stijl.engine.relaxation.facts import facts_about
from stijl.engine.relaxation.pinned import lasting_fault, pinned_facts
from stijl.engine.relaxation.solving import conflict, solutions
from stijl.engine.sampler import MAX_AREAS, MAX_LINES, Narrowing
from stijl.grammar.errors import ImpossibleError, LimitError, Place
from stijl.grammar.sketch import EDGE_PINS, Sketch
from stijl.grammar.words import COLORS, DIRECTIONS, WHITE

MOST_SUBSETS = 150  # tried in search of a conflict smaller than the first
MOST_SOLUTIONS = 16  # whose counts narrowing pools
MAX_CELLS = (MAX_LINES + 1) ** 2
LIMITS = [
    *(fact(count(name), "<=", MAX_LINES, f"{MAX_LINES} {name} lines") for name in DIRECTIONS),
    *(fact(count(name), "<=", MAX_AREAS, f"{MAX_AREAS} {name} areas") for name in COLORS if name != COLORS[WHITE]),
    *(fact(count(name), "<=", MAX_CELLS, f"{MAX_CELLS} {name}") for name in ("cells", "seams")),
]

Item = TypeVar("Item")


def statements_of(sketch: Sketch) -> list[Place]:
    """The source lines that constrain a sketch's works."""
    pins = [
        pin.place
        for kind in (sketch.points[len(EDGE_PINS) :], sketch.lines, sketch.colors, sketch.insets)
        for pin in kind
    ]
    settings = [
        sketch.places[name] for name in ("canvas", "line-width", "only", "grid", "symmetric") if name in sketch.places
    ]
    first_on_line = {place.line: place for place in reversed([*settings, *pins])}
    return [*first_on_line.values(), *dict.fromkeys(rule.place for rule in sketch.rules if rule.factor is None)]


def impossible(lines: Sequence[Place], reasons: Sequence[str] = ()) -> ImpossibleError:
    heading = "These lines conflict" if len(lines) > 1 else "This line conflicts" if lines else "It conflicts"
    listing = [*_listed(lines), *(f"  with {reason}" for reason in reasons)]
    error = ImpossibleError("\n".join([f"the sketch is impossible. {heading}:", *listing]), "loosen or remove one")
    error.lines = list(lines)
    return error


def smallest(items: Sequence[Item], conflicts: Callable[[Sequence[Item]], bool]) -> list[Item]:
    """A conflicting subset that needs every member; and the smallest of all, unless there are too many to try."""
    needed = _shrunk([], list(items), conflicts)
    for size in range(1, len(needed)):
        if math.comb(len(items), size) <= MOST_SUBSETS:
            for subset in filter(conflicts, itertools.combinations(items, size)):
                return list(subset)
    return needed


def _shrunk(kept: list[Item], items: list[Item], conflicts: Callable[[Sequence[Item]], bool]) -> list[Item]:
    """QuickXplain (Junker, 2004): the items that, with those kept, are needed for the conflict."""
    if conflicts(kept):
        return []
    if len(items) == 1:
        return items
    first, second = items[: len(items) // 2], items[len(items) // 2 :]
    from_second = _shrunk(kept + first, second, conflicts)
    return _shrunk(kept + from_second, first, conflicts) + from_second


def _listed(lines: Sequence[Place]) -> list[str]:
    ordered = sorted(lines, key=lambda place: (place.file.startswith("-"), place.line))
    return [f"  {place._replace(column=0)}: {place.text.strip()}" for place in ordered]


def _flat(facts: Iterable[Fact]) -> list[Claim]:
    return [claim for fact in facts for claim in fact.claims]


class Relaxation:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self.statements = sketch, statements_of(sketch)
        self.rules: dict[Place, list[Claim]] = {}
        for rule in sketch.rules:
            if rule.factor is None:  # the turns of a loop share a place
                self.rules.setdefault(rule.place, []).extend(claims_of(rule.condition))

    def require_possible(self) -> None:
        """Raise `ImpossibleError` if a conflict is proven, or `LimitError` if only works past the limits would do."""
        if not self.statements:
            return
        if self.sketch.has_pins and (fault := lasting_fault(self.sketch) or arranged_fault(self.sketch)):
            raise impossible(fault[0], [fault[1]])
        claims, limits = self._claims(self.statements), [] if self.sketch.only else LIMITS
        grammar = Bounds(_flat(self._facts(claims)))
        if conflict(grammar.given(claims)):
            raise impossible(*self._blame(grammar))
        if limits and conflict((limited := grammar.given(_flat(limits))).given(claims)):
            lines = self._fewest_lines(limited)
            passed = _shrunk([], limits, lambda kept: conflict(grammar.given(_flat(kept) + self._claims(lines))))
            limit = " and ".join(each.words for each in passed)
            asked = [f"this asks for more than the limit of {limit} in a generated work:", *_listed(lines)]
            raise LimitError("\n".join(asked), "ask for fewer")

    def narrowing(self) -> Narrowing | None:
        """The counts that may be possible; None where the rules exclude none."""
        lines, areas = np.zeros((MAX_LINES + 1,) * 2, np.bool_), np.zeros((len(COLORS), MAX_AREAS + 1), np.bool_)
        claims = [claim for claims in self.rules.values() for claim in claims]
        ruled = Bounds(_flat(self._facts(claims))).given(claims)
        try:
            found = list(itertools.islice(solutions(ruled), MOST_SOLUTIONS + 1))
        except GaveUp:
            return None
        if len(found) > MOST_SOLUTIONS:
            return None
        vertical, horizontal = (ruled.numbers[count(direction)] for direction in DIRECTIONS)
        for bounds in found:
            for number in bounds.values(vertical, MAX_LINES):
                lines[number, bounds.fixing({vertical: number}).values(horizontal, MAX_LINES)] = True
            for color, name in enumerate(COLORS):
                areas[color, bounds.values(ruled.numbers[count(name)], MAX_AREAS)] = True
        areas[WHITE] = True
        return None if lines[1:].all() and areas.all() else Narrowing(lines, areas)

    def _facts(self, claims: Iterable[Claim]) -> list[Fact]:
        return facts_about(measures_of(claims), self.sketch.lozenge)

    def _claims(self, statements: Sequence[Place]) -> list[Claim]:
        kept = {place.line for place in statements if place not in self.rules}
        pinned = [*pinned_facts(self.sketch, kept), *arranged_facts(self.sketch, kept)]
        return [*(claim for place in statements for claim in self.rules.get(place, ())), *_flat(pinned)]

    def _fewest_lines(self, known: Bounds) -> list[Place]:
        return smallest(self.statements, lambda kept: conflict(known.given(self._claims(kept))))

    def _blame(self, grammar: Bounds) -> tuple[list[Place], list[str]]:
        """The lines that conflict, and the words of the facts that they conflict with."""
        claims = self._claims(lines := self._fewest_lines(grammar))
        facts = self._facts(claims)

        def conflicts(reasons: Sequence[str]) -> bool:
            return conflict(Bounds(_flat(each for each in facts if each.words in ("", *reasons))).given(claims))

        reasons = [words for words in dict.fromkeys(each.words for each in facts) if words]
        return lines, _shrunk([], reasons, conflicts) if conflicts(reasons) else ["the grammar"]
