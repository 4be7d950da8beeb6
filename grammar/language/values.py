"""What a block's names stand for so far, and what a fixed value then comes to."""

import functools
from decimal import Decimal

from stijl.grammar.errors import Place
from stijl.grammar.language.arithmetic import ONE, ZERO, Sum, evaluate, exactly
from stijl.grammar.language.blocks import Turn, key_of
from stijl.grammar.language.literals import CENTER, EDGE_NAMES, keyword, read_length, tidy
from stijl.grammar.language.mistakes import within
from stijl.grammar.language.names import Names
from stijl.grammar.language.settings import needs_sketch
from stijl.grammar.language.statements import Formula, Value
from stijl.grammar.sketch import EDGE_PINS
from stijl.grammar.words import EDGES, X, Y


class Values:
    """Names go by their keys, which differ from what is written only for a name that a loop declares."""

    def __init__(self, names: Names, unit: str) -> None:
        self.names, self.unit = names, unit
        self.sides: list[float | None] = [None, None]  # of the canvas, where they are fixed
        self.positions = {"left": 0.0}, {"top": 0.0}  # by axis: of the grid points that are fixed
        self.constants: dict[str, Sum] = {}
        self.pins = [*EDGE_PINS]  # in a sketch: its edges and named points
        self.numbers: dict[str, int] = {}  # of those named points
        self.exact: dict[str, Decimal] = {}  # of the fixed points that `positions` rounds or, in a sketch, lacks

    def fix_side(self, axis: int, length: float) -> None:
        self.sides[axis] = self.positions[axis][EDGES[axis][1]] = length

    def side(self, axis: int | None) -> float | None:
        width, height = self.sides
        return self.sides[axis] if axis is not None else min(width, height) if width and height else None

    def number(self, value: Value, place: Place, turn: Turn | None, axis: int | None) -> float:
        """A fixed length. With no axis, a percentage is of the shorter side."""
        if value.is_plain:
            return float(place.text[value.span])
        if (formula := self.require_fixed(value, place)).is_literal:
            return self._literal(place, formula.span, axis)
        return self._worked_out(value, place, turn, axis)[0]

    def position(self, value: Value, place: Place, turn: Turn | None, axis: int, key: str = "") -> float:
        """A fixed position, which `key` may name. The commonest forms need no decimals, and are read first."""
        if value.is_plain:
            return float(place.text[value.span])
        if value.name and not (turn or key) and (known := self.positions[axis].get(place.text[value.name])) is not None:
            return known
        if (formula := self.require_fixed(value, place)).is_literal:
            return self._literal(place, formula.span, axis)
        if formula.is_offset and not self.exact:
            (_, name), *rest = formula.steps
            if (base := self.positions[axis].get(key_of(place.text[name], turn))) is not None:
                offset = self._literal(place, rest[0].span, axis) if rest else 0.0
                return tidy(base + offset if rest[1].operation == "+" else base - offset) if offset else base
        self.names.require_axis(value, place, turn, axis)
        rounded, exact = self._worked_out(value, place, turn, axis)
        if key and exact != exactly(rounded):
            self.exact[key] = exact
        return rounded

    def evaluate(self, formula: Formula, place: Place, turn: Turn | None) -> Sum:
        return evaluate(formula, place, self.unit, functools.partial(self._named, place, turn), self.fixed)

    def value_of(self, key: str) -> Sum | None:
        """Of a constant, a loop's name, or a grid point that is placed."""
        if key in self.numbers:
            return Sum(terms={key: ONE})
        if key not in EDGE_NAMES and (exact := self._exact_position(key)) is not None:
            return Sum(exact)
        return self.constants.get(key) or self.names.counters.get(key)

    def fixed(self, value: Sum, side: float | None = None) -> Sum:
        """With a number for each grid point that is fixed and, if a side is given, for its fraction."""
        units, terms = value.units + (value.fraction * exactly(side) if side else ZERO), {}
        for key, factor in value.terms.items():
            if (exact := self._exact_position(key)) is None:
                terms[key] = factor
            else:
                units += factor * exact
        return Sum(units, ZERO if side else value.fraction, terms)

    def unfollowed(self, value: Sum, axis: int | None) -> Sum:
        """With as few terms as can be: the far edge of its own axis is a fraction."""
        units, fraction, terms = self.fixed(value)
        edge = "" if axis is None else EDGES[axis][1]
        return Sum(units, fraction + terms.get(edge, ZERO), {key: own for key, own in terms.items() if key != edge})

    def simplified(self, value: Sum, axis: int) -> Sum:
        """A plain offset from one point stays one, so that a conflict can name that point."""
        is_offset = list(value.terms.values()) == [ONE] and self.names.axis_of(*value.terms) == axis
        return value if is_offset else self.unfollowed(value, axis)

    def require_fixed(self, value: Value, place: Place) -> Formula:
        if value.low is None or value.high is not None:
            raise needs_sketch("a range" if value.high else "'?'", within(place, value.span))
        return value.low

    def _literal(self, place: Place, span: slice, axis: int | None) -> float:
        units, fraction = read_length(place, span, self.unit)
        side = self.side(axis) or 0.0
        return side if fraction == 1 else tidy(fraction * side) if fraction else units

    def _worked_out(self, value: Value, place: Place, turn: Turn | None, axis: int | None) -> tuple[float, Decimal]:
        """A fixed value as it is stored, and exactly. A sum that comes to a point that it names is that point."""
        formula, side = self.require_fixed(value, place), self.side(axis)
        exact = self.fixed(self.evaluate(formula, place, turn), side)
        rounded, known = float(exact.units) + 0.0, {} if axis is None else self.positions[axis]
        named = (
            known.get(key) for key in (key_of(place.text[span], turn) for span in value.names) if key not in self.exact
        )
        return rounded if rounded == side or rounded in named else tidy(rounded), exact.units

    def _named(self, place: Place, turn: Turn | None, span: slice) -> Sum:
        name = place.text[span]
        if (value := self.value_of(key_of(name, turn))) is not None:
            return value
        if name.lower() in EDGE_NAMES:
            return Sum(terms={name.lower(): ONE})
        if keyword(name) == CENTER and not self.names.may_have(name, turn):
            return Sum(fraction=ONE / 2)
        raise self.names.unknown(place, span, turn)

    def _exact_position(self, key: str) -> Decimal | None:
        if key in self.exact:
            return self.exact[key]
        position = self.positions[X].get(key, self.positions[Y].get(key))
        return None if position is None else exactly(position)
