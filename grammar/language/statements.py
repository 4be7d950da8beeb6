"""What a line of text says, as statements.

A statement holds spans of its line and none of the line's digits. So lines that differ only in their digits share one
parse, and a file of a million works costs the parser no more than a few hundred lines.
"""

import functools
import itertools
import re
from typing import Any, NamedTuple

import lark
from lark import Token

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.literals import keyword
from stijl.grammar.language.mistakes import within
from stijl.grammar.language.parsers import build_parser, run_parser, span_of
from stijl.grammar.words import COLORS, DIRECTIONS, VERTICAL

NUMBER, NAME, NEGATE, BRACKETS = "number", "name", "negate", "brackets"  # steps, besides + - * /


class Step(NamedTuple):
    operation: str
    span: slice


class Formula(NamedTuple):
    """Arithmetic, with each operation after its operands, so that working it out needs no recursion."""

    span: slice
    steps: tuple[Step, ...]
    last_term: int = 0  # in a sum, the step with which its last term starts
    is_literal: bool = False  # one length
    is_plain: bool = False  # as for a `Value`
    is_offset: bool = False  # a name, alone or plus or minus one length


class Value(NamedTuple):
    """A formula, a range or, with no `low`, `?`."""

    span: slice
    low: Formula | None = None
    high: Formula | None = None
    step: Formula | None = None
    names: tuple[slice, ...] = ()
    name: slice | None = None  # of a name alone
    is_plain: bool = False  # a number alone, too short to pass a limit

    def spans(self, operation: str) -> list[slice]:
        formulas = filter(None, (self.low, self.high, self.step))
        return [step.span for formula in formulas for step in formula.steps if step.operation == operation]


class End(NamedTuple):
    at: Value
    gap: Value | None
    fill: slice | None


class Extent(NamedTuple):
    start: End
    end: End
    backwards: bool


class Tone(NamedTuple):
    span: slice
    color: int
    shade: slice | None


class Stretch(NamedTuple):
    """One of a line's comma-separated parts."""

    width: Value | None = None
    extent: Extent | None = None
    segments: slice | None = None
    tone: Tone | None = None


class Setting(NamedTuple):
    """A statement that places nothing: its keyword, and the spans of its words or its values."""

    keyword: str
    words: tuple[slice, ...] = ()
    values: tuple[Value, ...] = ()


class Point(NamedTuple):
    """A grid point, with the stretches of line on it, if any."""

    axis: int
    name: slice | None
    at: Value
    stretches: tuple[Stretch, ...]
    overs: tuple[Value, ...] = ()


class Rectangle(NamedTuple):
    colors: tuple[str, ...]
    shade: slice | None
    clear: bool
    framed: bool
    sides: tuple[Value, Value, Value, Value]  # left, right, top, bottom
    backwards: bool
    inset: bool = False


class Let(NamedTuple):
    name: slice
    at: Value


class For(NamedTuple):
    name: slice
    values: Value


Statement = Setting | Point | Rectangle | Let | For


class Word(NamedTuple):
    kind: str  # the terminal's name in the grammar
    span: slice


class Parsed(NamedTuple):
    """A line's statements, each with its column; and all its words, a comment included."""

    statements: tuple[tuple[Statement, int], ...]
    words: tuple[Word, ...]


_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_REMEMBERED_LENGTH = 2_000
_PLAIN = re.compile(r"[0-9]{1,9}(\.[0-9]{1,20})?")


def parse_line(text: str, file: str, number: int) -> Parsed:
    if len(text) <= _REMEMBERED_LENGTH:
        try:
            return _parse_shape(text.encode("utf-8", "surrogatepass").translate(_ZEROED))
        except StijlError:
            pass  # the error is to quote the real line
    return _parse(Place(file, number, 1, text))


@functools.lru_cache(maxsize=16_384)
def _parse_shape(shape: bytes) -> Parsed:
    return _parse(Place("", text=shape.decode("utf-8", "surrogatepass")))


def _parse(place: Place) -> Parsed:
    try:
        statements, tokens = run_parser(_parser(), place)
    except _StretchError as error:
        raise StijlError(error.message, error.hint, within(place, error.span)) from None
    return Parsed(statements, tuple(Word(token.type.lstrip("_"), span_of(token)) for token in tokens))


@functools.cache
def _parser() -> lark.Lark:
    return build_parser("statements", _Statements())


class _StretchError(Exception):
    def __init__(self, message: str, span: slice, hint: str = "") -> None:
        self.message, self.span = message, span
        self.hint = hint or "put a comma between stretches, as in 'width 11 from top to q, width 14 from q to bottom'"


Clause = tuple[str, slice, Any]  # its word, where it stands, and what it says


def _stretch(clauses: list[Clause]) -> Stretch:
    given: dict[str, Any] = {}
    for word, span, clause in clauses:
        if given.setdefault(word, clause) is not clause:
            raise _StretchError(f"this stretch of line has {word} twice", span)
    return Stretch(*map(given.get, ("'width'", "'from'", "'segments'", "a colour")))


def _completed(stretches: list[Stretch]) -> tuple[Stretch, ...]:
    """A stretch with no width, or no colour, takes the one before it or, failing that, the first that is given."""
    placed = [stretch for stretch in stretches if stretch.extent or stretch.segments] or [Stretch()]
    for field, word in (("width", "width"), ("tone", "colour")):
        given = [(getattr(stretch, field), stretch) for stretch in stretches if getattr(stretch, field)]
        alone = [value for value, stretch in given if not (stretch.extent or stretch.segments)]
        if alone and len(given) > 1:
            raise _StretchError(f"it is not clear which stretch of line this {word} is for", alone[0].span)
        value = given[0][0] if given else None
        for number, stretch in enumerate(placed):
            value = getattr(stretch, field) or value
            placed[number] = stretch._replace(**{field: value})
    return tuple(placed)


def _span(token: Token | None) -> slice | None:
    return None if token is None else span_of(token)


def _setting(first: Token, *words: Token | None, values: tuple[Value, ...] = ()) -> tuple[Statement, int]:
    spans = tuple(span_of(word) for word in words if word is not None)
    name = "line-width" if first.type == "LINE_WIDTH" else keyword(first)
    return Setting(name, spans, values), span_of(first).start + 1


@lark.v_args(inline=True)
class _Statements(lark.Transformer[Token, Any]):
    """A method for each rule of `statements.lark`."""

    def start(self, content: Any, comment: Token | None = None) -> Any:
        return content

    def content(self, *statements: tuple[Statement, int]) -> Any:
        return statements

    def header(self, *words: Token) -> Any:
        return _setting(*words)

    open = close = version = fact = meta = years = palette = only = symmetric = require = prefer = header

    def canvas(self, first: Token, width: Value, height: Value, *words: Token | None) -> Any:
        return _setting(first, *words, values=(width, height))

    def sizes(self, first: Token, *sizes: Value | None) -> Any:
        return _setting(first, values=tuple(filter(None, sizes)))

    def let(self, first: Token, name: Token, value: Value) -> Any:
        return Let(span_of(name), value), span_of(first).start + 1

    def loop(self, first: Token, name: Token, values: Value) -> Any:
        return For(span_of(name), values), span_of(first).start + 1

    def point(self, axis: Token, name: Token, at: Value) -> Any:
        return Point("xy".index(keyword(axis)), span_of(name), at, ()), span_of(axis).start + 1

    def line(self, first: Token, name: Token | None, at: Value, rest: Any = None) -> Any:
        point = Point(DIRECTIONS.index(keyword(first)), _span(name), at, *rest or ((Stretch(),), ()))
        if point.overs and point.axis != VERTICAL:
            hint = "remove 'over'; where the vertical is to be on top, say it of the vertical"
            raise _StretchError("a horizontal line is on top unless told otherwise", point.overs[0].span, hint)
        return point, span_of(first).start + 1

    def stretches(self, *items: Token | Value | Clause) -> Any:
        groups: list[list[Clause]] = [[]]
        for item, following in itertools.pairwise([*items, None]):
            if not isinstance(item, Token | Value | None):
                groups[-1].append(item)
            elif item == "," and not isinstance(following, Value):
                groups.append([])
        return _completed([*map(_stretch, groups)]), tuple(item for item in items if isinstance(item, Value))

    def tone(self, color: Token, shade: Token | None = None) -> Any:
        if keyword(color) not in COLORS:
            raise _StretchError("a line has one colour", span_of(color), "name it, or leave it out")
        return "a colour", span_of(color), Tone(span_of(color), COLORS.index(keyword(color)), _span(shade))

    def width(self, first: Token, width: Value) -> Any:
        return "'width'", span_of(first), width

    def extent(self, start: End, end: End, backwards: Token | None) -> Any:
        return "'from'", start.at.span, Extent(start, end, backwards is not None)

    def segments(self, first: Token, unknown: Token) -> Any:
        return "'segments'", span_of(first), span_of(first)

    def end(self, at: Value, gap: Value | None, fill: Token | None) -> Any:
        return End(at, gap, _span(fill))

    def coloring(self, *words: Token) -> Any:
        return words

    def rectangle(self, words: tuple[Token, ...], *rest: Any) -> Any:
        left, right, top, bottom, backwards = rest
        colors = tuple(dict.fromkeys(keyword(word) for word in words if word.type == "COLOR"))
        shade = next((span_of(word) for word in words if word.type == "SHADE"), None)
        clear, framed, inset = (any(word.type == kind for word in words) for kind in ("CLEAR", "FRAMED", "INSET"))
        rectangle = Rectangle(colors, shade, clear, framed, (left, right, top, bottom), bool(backwards), inset)
        return rectangle, span_of(words[0]).start + 1

    def unknown(self, mark: Token) -> Any:
        return Value(span_of(mark))

    def size(self, low: Formula, high: Formula | None, step: Formula | None) -> Any:
        value = Value(slice(low.span.start, (step or high or low).span.stop), low, high, step)
        names, is_alone = tuple(value.spans(NAME)), high is None and len(low.steps) == 1
        return value._replace(
            names=names, name=names[0] if names and is_alone else None, is_plain=is_alone and low.is_plain
        )

    def operand(self, token: Token) -> Any:
        step = Step(NAME if token.type == "NAME" else NUMBER, span_of(token))
        return Formula(
            step.span, (step,), 0, step.operation == NUMBER, bool(_PLAIN.fullmatch(token)), step.operation == NAME
        )

    def operation(self, left: Formula, sign: Token, right: Formula) -> Any:
        steps = (*left.steps, *right.steps, Step(sign.replace("−", "-"), span_of(sign)))
        last_term = len(left.steps) if sign.type == "SIGN" else 0
        is_offset = last_term == 1 and left.is_offset and right.is_literal
        return Formula(slice(left.span.start, right.span.stop), steps, last_term, is_offset=is_offset)

    def signed(self, sign: Token, operand: Formula) -> Any:
        step = Step(BRACKETS if sign == "+" else NEGATE, span_of(sign))
        return Formula(slice(sign.start_pos, operand.span.stop), (*operand.steps, step))

    def brackets(self, left: Token, inner: Formula, right: Token) -> Any:
        return Formula(slice(left.start_pos, right.end_pos), (*inner.steps, Step(BRACKETS, span_of(left))))
