"""Rules as plain trees. The language builds and type-checks them; the engine evaluates them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from stijl.grammar.errors import Place


@dataclass(frozen=True)
class Number:
    """A bare number. The language has already turned a percentage into a share, or into a multiple of a side."""

    value: float


@dataclass(frozen=True)
class Word:
    """The name of a colour or of a system, to compare `color` or `system` with."""

    text: str


@dataclass(frozen=True)
class Side:
    """The canvas's width (axis 0) or height (axis 1)."""

    axis: int


@dataclass(frozen=True)
class PointName:
    """The position of a named grid point."""

    name: str


@dataclass(frozen=True)
class Measure:
    """A measure of the whole work that has no formula, such as `balance`. The engine knows it by name."""

    name: str


@dataclass(frozen=True)
class Own:
    """A user's measure. It holds its function, and so takes that along to other processes."""

    name: str
    function: Callable[[Any], Any] = field(hash=False)  # from a `Batch` to an array
    is_condition: bool = False


@dataclass(frozen=True)
class Meta:
    """Whether the work's `meta` has this text under the key or, with no text, the number that it has there."""

    key: str
    text: str | None = None


@dataclass(frozen=True)
class Property:
    """Inside `where`, or as what `min`, `max` and `mean` range over: a property of each member of the set.

    `side_along` and `side_across` are a line's canvas sides, of which percentages of its length and width are taken.
    """

    name: str


@dataclass(frozen=True)
class Members:
    """A set, such as `lines`, `red` or `primary`, narrowed by a condition on each member."""

    name: str
    where: Expression | None = None


@dataclass(frozen=True)
class Touches:
    """Inside `where`: the member shares a side with another, which is in this set."""

    members: Members


@dataclass(frozen=True)
class Aggregate:
    """`count`, `share` or `visible` of a set; or `min`, `max` or `mean` of a value over it."""

    function: str
    members: Members
    value: Expression | None = None

    @property
    def is_share(self) -> bool:
        return self.function in ("share", "visible") or self.value == Property("share")


@dataclass(frozen=True)
class Operation:
    """`+ - * /` and the comparisons `< <= == != >= >` take two operands; `negate`, `abs` and `not` take one.

    `and` and `or` take two or more. A chain of comparisons has become an `and`.
    """

    operator: str
    operands: tuple[Expression, ...]


Expression = Number | Word | Side | PointName | Measure | Own | Meta | Property | Touches | Aggregate | Operation


@dataclass(frozen=True)
class Rule:
    """`require CONDITION`, or `prefer FACTOR: CONDITION`."""

    condition: Expression
    text: str  # the condition as it was written
    place: Place
    factor: float | None = None  # None for `require`


def names_in(expression: object) -> Iterator[str]:
    """The grid points that a rule speaks of."""
    if isinstance(expression, PointName):
        yield expression.name
    elif isinstance(expression, tuple):
        yield from itertools.chain.from_iterable(map(names_in, expression))
    elif is_dataclass(expression) and not isinstance(expression, Own):
        yield from names_in(tuple(getattr(expression, field.name) for field in fields(expression)))
