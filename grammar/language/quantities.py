"""The types of a rule's parts, and the arithmetic on them. This is where a percentage learns what it is of."""

from dataclasses import replace
from typing import NamedTuple

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.literals import tidy
from stijl.grammar.language.mistakes import shown, within
from stijl.grammar.rules import Expression, Number, Operation, Own
from stijl.grammar.sketch import Length

# The kinds of value, in the words that errors use.
COUNT, SHARE, LENGTH, AREA, NUMBER = "a whole number", "a share", "a length", "an area", "a number"
PERCENTAGE, CONDITION, COLOR, SYSTEM = "a percentage", "a condition", "a colour", "a system"
MEASURED = (COUNT, SHARE, LENGTH, AREA)
NUMERIC = (*MEASURED, NUMBER, PERCENTAGE)


class Typed(NamedTuple):
    kind: str
    tree: Expression
    place: Place
    span: slice
    side: Expression | None = None  # of a length: what its percentages are of
    literal: Length | None = None  # of a constant

    @property
    def text(self) -> str:
        return shown(self.place.text[self.span])

    def error(self, message: str, hint: str) -> StijlError:
        return StijlError(message, hint, within(self.place, self.span))

    def through(self, last: "Typed", kind: str, tree: Expression, side: Expression | None = None) -> "Typed":
        """A value that stands for the text from this one to `last`."""
        return Typed(kind, tree, self.place, slice(self.span.start, last.span.stop), side)

    def constant(self, literal: Length, is_percentage: bool) -> "Typed":
        kind = PERCENTAGE if is_percentage else NUMBER
        return self._replace(
            kind=kind, tree=Number(tidy(sum(literal)) if all(literal) else sum(literal)), literal=literal
        )


def numeric(value: Typed) -> Typed:
    if value.kind not in NUMERIC:
        hint = {
            COLOR: f"measure its areas, as in count({value.place.text[value.span]}) or share(...)",
            CONDITION: "join conditions with 'and', 'or' and 'not'",
        }.get(value.kind, "compare it with '==' or '!=', as in 'system == central'")
        raise value.error(f"{value.text} is {value.kind}, but a number is needed here", hint)
    return value


def condition(value: Typed) -> Typed:
    if isinstance(value.tree, Own):  # whether it gives truths is seen once it is called
        return value._replace(kind=CONDITION, tree=replace(value.tree, is_condition=True))
    if value.kind != CONDITION:
        text = value.place.text[value.span][:60]
        example = {COLOR: f"color == {text}' inside 'where', or 'count({text}) > 0", SYSTEM: "system == central"}
        hint = f"make it a comparison, as in '{example.get(value.kind, text + ' > 0')}'"
        raise value.error(f"{value.text} is {value.kind}, but a condition is needed here", hint)
    return value


def compare(left: Typed, operator: str, right: Typed) -> Expression:
    if operator not in ("==", "!=") or left.kind in NUMERIC or right.kind in NUMERIC:
        left, right = numeric(left), numeric(right)
        _require_plausible_share(left, right)
        _require_plausible_share(right, left)
        left, right = _beside(left, right), _beside(right, left)
        alike = left.kind == right.kind or left.kind not in MEASURED or right.kind not in MEASURED
    else:
        alike = left.kind == right.kind
    if not alike:
        message = f"{left.text} is {left.kind} and {right.text} is {right.kind}, so they cannot be compared"
        raise right.error(message, "compare like with like")
    return Operation(operator, (left.tree, right.tree))


def _require_plausible_share(share: Typed, other: Typed) -> None:
    if share.kind == SHARE and other.kind == NUMBER and other.literal and abs(other.literal.units) > 1:
        message = f"{share.text} is a share of the canvas, from 0 to 1, so it never reaches {other.literal.units:g}"
        raise other.error(message, f"did you mean {other.literal.units:g}%?")


def _beside(value: Typed, other: Typed) -> Typed:
    """A percentage, as what it means beside another value. Anything else stays as it is."""
    if value.kind != PERCENTAGE or other.kind in (SHARE, NUMBER, PERCENTAGE):
        return value
    if other.side is None:
        hint = {
            COUNT: "use a plain number; for the part of the canvas that a set covers, use share(...)",
            AREA: "for the part of the canvas that a cell covers, use 'share'",
        }.get(
            other.kind,
            "it runs along both axes: name the side, as in '30% * right', or count the members 'where' it holds",
        )
        raise value.error(f"{other.text} is {other.kind}, and it is not clear what {value.text} would be of", hint)
    tree = Operation("*", (Number(value.literal.fraction) if value.literal else value.tree, other.side))
    if value.literal and value.literal.units:
        tree = Operation("+", (tree, Number(value.literal.units)))
    return Typed(LENGTH, tree, value.place, value.span, other.side)


def add(left: Typed, operator: str, right: Typed) -> Typed:
    left, right = _beside(numeric(left), numeric(right)), _beside(right, left)
    measured = [value for value in (left, right) if value.kind in MEASURED]
    kinds, sides = {value.kind for value in measured}, {value.side for value in measured}
    tree = Operation(operator, (left.tree, right.tree))
    total = left.through(
        right, kinds.pop() if len(kinds) == 1 else NUMBER, tree, sides.pop() if len(sides) == 1 else None
    )
    if left.literal and right.literal:
        sign = 1 if operator == "+" else -1
        literal = Length(*(tidy(a + sign * b) for a, b in zip(left.literal, right.literal, strict=True)))
        return total.constant(literal, PERCENTAGE in (left.kind, right.kind))
    return total


def multiply(left: Typed, operator: str, right: Typed) -> Typed:
    left, right = numeric(left), numeric(right)
    if operator == "/" and right.literal and not sum(right.literal):
        raise right.error("this divides by zero", "divide by another number")
    kind, side = NUMBER, None
    scaled, factor = (right, left) if operator == "*" and right.kind in (LENGTH, AREA, PERCENTAGE) else (left, right)
    if factor.kind == LENGTH:
        kind = AREA if operator == "*" and scaled.kind == LENGTH else LENGTH if operator == "*" else NUMBER
        side = factor.side if kind == LENGTH else None
    elif scaled.kind in (LENGTH, AREA) and factor.kind != AREA:
        kind, side = scaled.kind, scaled.side
    elif scaled.kind == PERCENTAGE and factor.kind in (NUMBER, COUNT) and (factor.literal or factor is right):
        kind = PERCENTAGE
    product = left.through(right, kind, Operation(operator, (left.tree, right.tree)), side)
    if scaled.literal and factor.literal and factor.kind == NUMBER:
        by = factor.literal.units
        literal = Length(*(tidy(part * by if operator == "*" else part / by) for part in scaled.literal))
        return product.constant(literal, scaled.kind == PERCENTAGE)
    return product


def negate(value: Typed) -> Typed:
    if literal := numeric(value).literal:
        return value.constant(Length(-literal.units, -literal.fraction), value.kind == PERCENTAGE)
    return value._replace(tree=Operation("negate", (value.tree,)))
