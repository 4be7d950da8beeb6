"""The changes that can be asked for, read from lists of values, and every combination of them."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from decimal import Decimal
from typing import NamedTuple, TypeVar

from stijl.grammar.errors import LimitError, StijlError, nearest_hint
from stijl.grammar.language.limits import MAX_NUMBER
from stijl.grammar.language.literals import keyword, number_text
from stijl.grammar.words import COLORS, X, Y

MAX_COMBINATIONS = 10_000
NONE = "none"
MIRRORS = {"h": X, "v": Y, "horizontal": X, "vertical": Y, NONE: None}

_NUMBER, _UNIT = r"\d{1,10}(?:\.\d{1,20})?|\.\d{1,20}", r"mm|cm|in|"
_LENGTH = rf"([+-]?(?:{_NUMBER})) *(%|{_UNIT})"
_RANGE = re.compile(rf"{_LENGTH} *\.\. *{_LENGTH}(?: *step *|:){_LENGTH}")
_CANVAS = re.compile(rf"({_NUMBER}) *({_UNIT}) *[x×] *({_NUMBER}) *({_UNIT})")
_MOVE_HINT = "write a=+5% or a=-20 for a shift, a=200 for a position, a=-5%,0,+5% or 'a=-10%..+10% step 5%' for several"

Values = str | float | Iterable[str | float] | None
Value = TypeVar("Value")


class Move(NamedTuple):
    name: str
    amount: float
    unit: str  # "%" is of the canvas's side
    is_relative: bool

    def __str__(self) -> str:
        return f"{self.name}={'+' * (self.is_relative and self.amount >= 0)}{number_text(self.amount)}{self.unit}"


class Canvas(NamedTuple):
    width: float
    height: float
    unit: str

    def __str__(self) -> str:
        return f"{number_text(self.width)}x{number_text(self.height)}{self.unit}"


class Change(NamedTuple):
    """Its steps are taken in this order, so names and directions in a move are those of the input."""

    moves: tuple[Move, ...] = ()
    swap: tuple[int, ...] = ()  # each colour becomes the next
    mirror: int | None = None  # the axis that is reversed
    turn: int = 0
    canvas: Canvas | None = None

    def steps(self) -> Iterator[str]:
        yield from (f"move {move}" for move in self.moves)
        if self.swap:
            yield "swap " + ":".join(COLORS[color] for color in self.swap)
        if self.mirror is not None:
            yield f"mirror {'hv'[self.mirror]}"
        if self.turn:
            yield f"turn {self.turn}"
        if self.canvas:
            yield f"canvas {self.canvas}"

    def __str__(self) -> str:
        return ", ".join(self.steps()) or NONE

    def slug(self) -> str:
        """For an id, and so for a file's name."""
        text = " ".join(self.steps()).replace("move ", "").replace("swap ", "") or "same"
        for sign, word in (("=+", " plus "), ("=-", " minus "), ("=", " at "), ("%", "pc")):
            text = text.replace(sign, word)
        return "-".join(re.findall(r"[\w.]+", text))


def combinations(
    mirror: Values, turn: Values, swap: Values, move: Values | Mapping[str, Values], canvas: Values
) -> list[Change]:
    """A change for each way to take one value from each list. Each moved line has a list of its own."""
    moves = _moves(move)
    others = _each(_swap, swap), _each(_mirror, mirror), _each(_turn, turn), _each(_canvas, canvas)
    if not moves and all(not items_of(values) for values in (mirror, turn, swap, canvas)):
        raise StijlError("no change is asked for", "give --mirror, --turn, --swap, --move, --jitter or --canvas")
    lists: list[Sized] = [*moves, *others]
    _require_few(math.prod(len(values) for values in lists))
    return [
        Change(tuple(move for move in chosen if move.amount or not move.is_relative), *rest)
        for chosen in itertools.product(*moves)
        for rest in itertools.product(*others)
    ]


def _require_few(count: int) -> None:
    if count > MAX_COMBINATIONS:
        message = f"these lists make {count:,} combinations; the limit is {MAX_COMBINATIONS:,} for each work"
        raise LimitError(message, "shorten a list, or transform the results again")


def items_of(values: Values) -> list[str]:
    listed = (
        [] if values is None else values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
    return [item.strip() for value in listed for item in str(value).replace("−", "-").split(",") if item.strip()]


def _each(read: Callable[[str], Value], values: Values) -> list[Value]:
    return list(dict.fromkeys(read(item.lower()) for item in items_of(values) or [NONE]))


def _mirror(text: str) -> int | None:
    if text not in MIRRORS:
        raise StijlError(f"'{text}' is no way to mirror", "h exchanges left and right, v top and bottom; or none")
    return MIRRORS[text]


def _turn(text: str) -> int:
    degrees = re.fullmatch(r"([+-]?\d{1,9})(?:\.0)?°?", "0" if text == NONE else text)
    if not degrees or int(degrees[1]) % 90:
        raise StijlError(f"a work cannot be turned by '{text}'", "turns are clockwise: 0, 90, 180 or 270")
    return int(degrees[1]) % 360


def _swap(text: str) -> tuple[int, ...]:
    if text == NONE:
        return ()
    names = [keyword(name.strip()) for name in text.split(":")]
    if len(names) < 2 or len(set(names)) < len(names):
        raise StijlError(
            f"'{text}' is no swap", "name different colours, as in red:blue, or red:yellow:blue for a ring"
        )
    for name in names:
        if name not in COLORS:
            raise StijlError(f"'{name}' is no colour", nearest_hint(name, COLORS))
    return tuple(map(COLORS.index, names))


def _canvas(text: str) -> Canvas | None:
    if text == NONE:
        return None
    parts = _CANVAS.fullmatch(text)
    if not parts or parts[2] not in ("", parts[4]) or not all(0 < float(parts[i]) <= MAX_NUMBER for i in (1, 3)):
        raise StijlError(f"'{text}' is no canvas", "write a width and a height above 0, as in 600x400 or 420x594mm")
    return Canvas(float(parts[1]), float(parts[3]), parts[4])


def _moves(given: Values | Mapping[str, Values]) -> list[list[Move]]:
    if isinstance(given, Mapping):
        given = [f"{name}={item}" for name, values in given.items() for item in items_of(values)]
    lists: dict[str, dict[Move, None]] = {}
    name = ""
    for item in items_of(given):
        named, _, value = item.rpartition("=")
        if not (name := named.strip() or name):
            raise StijlError(f"the move '{item}' names no line", _MOVE_HINT)
        lists.setdefault(name, {}).update(dict.fromkeys(_lengths(name, value.strip().lower())))
    return [list(moves) for moves in lists.values()]


def _lengths(name: str, text: str) -> list[Move]:
    """A sign makes a shift. So does 0, since no line can be moved onto the edge."""
    if parts := re.fullmatch(_LENGTH, "0" if text == NONE else text):
        amounts, unit, is_signed = [Decimal(parts[1])], parts[2], parts[1][0] in "+-"
    elif (parts := _RANGE.fullmatch(text)) and len(units := set(parts.groups()[1::2]) - {""}) < 2:
        first, last, step = map(Decimal, parts.groups()[::2])
        if step <= 0 or last < first:
            raise StijlError(f"the range '{text}' is empty", "put the lower end first, and give a step above 0")
        _require_few(count := int((last - first) / step) + 1)
        amounts, unit = [first + i * step for i in range(count)], "".join(units)
        is_signed = parts[1][0] in "+-" or parts[3][0] in "+-"
    else:
        raise StijlError(f"'{text}' is no way to move {name}", _MOVE_HINT)
    return [Move(name, float(amount), unit, is_signed) if amount else Move(name, 0.0, "", True) for amount in amounts]
