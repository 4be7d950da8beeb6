"""The registry of measures, from which rules, `describe`, `train` and the judge take theirs.

A measure is a formula in the language of rules wherever that can state it. The engine works out the others by name.
Users add their own with `stijl.measure`.
"""

import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from stijl.grammar.rules import Aggregate, Expression, Measure, Members, Number, Operation, Own, Property, Side, Word
from stijl.grammar.words import COLORS, X, Y

Asked = str | Callable[[Any], Any]  # a rule or a measure: its text, or a user's function of a `Batch`
OneOrMore = Asked | Sequence[Asked]

LISTED_ORDERS = 7  # the last also counts all that are higher
WHOLE, SHARE, FINE_SHARE, RATIO, LENGTH, WORD, TRUTH = (
    ".0f",
    ".0%",
    ".1%",
    ".2f",
    ".4g",
    "s",
    "",
)  # how each kind is shown


class Definition(NamedTuple):
    words: str
    shown: str
    formula: Expression


def _of_kind(shown: str, **measures: str | tuple[str, Expression]) -> dict[str, Definition]:
    """Each is given by its words and its formula or, if it has no formula, by its words alone."""
    return {
        name: Definition(given, shown, Measure(name))
        if isinstance(given, str)
        else Definition(given[0], shown, given[1])
        for name, given in measures.items()
    }


def _op(left: Expression, operator: str, right: Expression) -> Operation:
    return Operation(operator, (left, right))


def _sum(terms: Iterable[Expression]) -> Expression:
    return functools.reduce(lambda total, term: _op(total, "+", term), terms)


def _count(name: str, where: Expression | None = None) -> Aggregate:
    return Aggregate("count", Members(name, where))


def _share(name: str, where: Expression | None = None) -> Aggregate:
    return Aggregate("share", Members(name, where))


def _part(name: str, where: Expression) -> Operation:
    return _op(_count(name, where), "/", _count(name))


def _over(function: str, name: str, value: str, where: Expression | None = None) -> Aggregate:
    return Aggregate(function, Members(name, where), Property(value))


def _mean_place(name: str, axis: int) -> Aggregate:
    return Aggregate("mean", Members(name), _op(Property("xy"[axis]), "/", Side(axis)))


def _lines_of_order(comparison: str, order: int) -> Aggregate:
    return _count("lines", _op(Property("order"), comparison, Number(order)))


_EDGE, _SPANNING = Property("edge"), Property("spanning")
_INNER, _LEANING = Operation("not", (_EDGE,)), Operation("not", (_SPANNING,))
_PAINTED = _op(Property("color"), "!=", Word("white"))
_PRIMARIES = "red", "yellow", "blue"
_TYPICAL_CELL = _op(
    Aggregate("mean", Members("cells"), _op(Property("share"), "*", Property("share"))), "*", _count("cells")
)

BUILT_IN: Mapping[str, Definition] = {
    **_of_kind(WORD, system="central, peripheral or other"),
    **_of_kind(TRUTH, lozenge="whether the canvas stands on a corner"),
    **_of_kind(
        LENGTH,
        width=("width of the canvas", Side(X)),
        height=("height of the canvas", Side(Y)),
        line_width=("mean width of lines, in the canvas's unit", _over("mean", "lines", "width")),
    ),
    **_of_kind(
        WHOLE,
        year="year in which it was begun",
        lines=("number of lines", _count("lines")),
        vertical=("number of vertical lines", _count("vertical")),
        horizontal=("number of horizontal lines", _count("horizontal")),
        spanning_lines=("lines that span the canvas", _count("lines", _SPANNING)),
        spanning_vertical=("vertical lines that span the canvas", _count("vertical", _SPANNING)),
        spanning_horizontal=("horizontal lines that span the canvas", _count("horizontal", _SPANNING)),
        leaning=("lines that end on another", _count("lines", _LEANING)),
        enclosed="lines that reach no edge",
        resumed="lines that resume another after a break",
        edge_lines=("lines along an edge", _count("lines", _EDGE)),
        gap_lines=("lines that stop short of the edge", _count("lines", Property("gap"))),
        double_lines=("lines with a close parallel twin", _count("lines", Property("double"))),
        double_pairs="pairs of double lines",
        seams=("colour boundaries with no line", _count("seams")),
        max_order=("highest order", _over("max", "lines", "order")),
        **{f"order_{n}": (f"lines of order {n}", _lines_of_order("==", n)) for n in range(1, LISTED_ORDERS)},
        order_7_up=("lines of order 7 or higher", _lines_of_order(">=", LISTED_ORDERS)),
        crossings="crossings of lines",
        cells=("number of cells", _count("cells")),
        insets=("number of insets", _count("insets")),
        colored_lines=("lines that are not black", _count("lines", _op(Property("color"), "!=", Word("black")))),
        slivers="cells narrower than 4% of the canvas",
        colored=("number of coloured areas", _count("colored")),
        primaries=("different primary colours", _sum(_op(_count(name), ">", Number(0)) for name in _PRIMARIES)),
        **{name: (f"{name} areas", _count(name)) for name in COLORS[1:]},
        inland_colors=("coloured areas away from the edges", _count("colored", _INNER)),
        colored_on_edge=("coloured areas on an edge", _count("colored", _EDGE)),
        colored_in_corner=("coloured areas in corners", _count("colored", Property("corner"))),
        touching_colors="pairs of primary or black areas side by side",
        crossed_colors=(
            "coloured cells that continue another across a line",
            _op(_count("cells", _PAINTED), "-", _count("colored")),
        ),
    ),
    **_of_kind(
        SHARE,
        vertical_part=("vertical lines among all", _op(_count("vertical"), "/", _count("lines"))),
        spanning_part=("spanning lines among all", _part("lines", _SPANNING)),
        gap_part=("lines that stop short of the edge, among all", _part("lines", Property("gap"))),
        shortest_line="length of the shortest line",
        mean_line="mean length of lines",
        lines_x=("mean place of vertical lines, from the left", _mean_place("vertical", X)),
        lines_y=("mean place of horizontal lines, from the top", _mean_place("horizontal", Y)),
        short_lines_x="mean place of short lines, from the left",
        short_lines_y="mean place of short lines, from the top",
        lines_outward="mean distance of lines from the middle",
        axis_x="distance from the middle to the nearest spanning vertical",
        axis_y="distance from the middle to the nearest spanning horizontal",
        margin_left="room left of the first vertical",
        margin_right="room right of the last vertical",
        margin_top="room above the first horizontal",
        margin_bottom="room below the last horizontal",
        widest_band_x="widest room between verticals",
        widest_band_y="widest room between horizontals",
        largest_cell=("size of the largest cell", _over("max", "cells", "share")),
        second_cell="size of the second largest cell",
        typical_cell=("size of the cell under a random point", _TYPICAL_CELL),
        largest_inner_cell=("size of the largest cell away from the edges", _over("max", "cells", "share", _INNER)),
        largest_x="place of the largest cell, from the left",
        largest_y="place of the largest cell, from the top",
        inner_part=("cells away from the edges", _part("cells", _INNER)),
        wide_part="cells wider than tall",
        **{f"share_{name}": (f"share of {name}", _share(name)) for name in COLORS},
        share_primary=("share of primary colours", _sum(map(_share, _PRIMARIES))),
        largest_primary=("size of the largest primary area", _over("max", "primary", "share")),
        dominance=(
            "the largest primary area's part of all primary colour",
            _op(_over("max", "primary", "share"), "/", _share("primary")),
        ),
        colored_part=("cells that are coloured", _part("cells", _PAINTED)),
        color_x="centre of primary colour, from the left",
        color_y="centre of primary colour, from the top",
        color_offset="distance of primary colour's centre from the middle",
        color_outward="mean distance of primary areas from the middle",
        color_scatter="how far apart the primary areas lie",
    ),
    **_of_kind(
        FINE_SHARE,
        visible_lines=("share of the canvas where lines show", Aggregate("visible", Members("lines"))),
        ink="share of the canvas under lines",
        mean_width="mean width of lines",
        thinnest_line="width of the thinnest line",
        thickest_line="width of the thickest line",
        nearest_edge="room between the edge and the nearest line",
        nearest_lines="room between the two nearest parallel lines",
        smallest_cell=("size of the smallest cell", _over("min", "cells", "share")),
        narrowest_cell="width of the narrowest cell",
        second_primary="size of the second largest primary area",
        smallest_primary=("size of the smallest primary area", _over("min", "primary", "share")),
        inland_share=("share of colour away from the edges", _share("colored", _INNER)),
    ),
    **_of_kind(
        RATIO,
        aspect="width of the canvas to its height",
        balance="distance from the middle to the visual centre",
        score="how like the style it is",
        canvas_squareness="squareness of the canvas",
        width_contrast=(
            "thickest line to thinnest",
            _op(_over("max", "lines", "width"), "/", _over("min", "lines", "width")),
        ),
        horizontal_weight="width of horizontal lines to vertical",
        largest_squareness="squareness of the largest cell",
        mean_squareness="mean squareness of cells",
        least_squareness="squareness of the most elongated cell",
        color_squareness="mean squareness of primary areas",
        evenness=("evenness of the cells' sizes", _op(Number(1), "/", _op(_count("cells"), "*", _TYPICAL_CELL))),
    ),
}
OWN: dict[str, Own] = {}  # the user's


def in_rules(name: str) -> str:
    """How a rule spells a built-in measure. There `red` alone is a set, or a colour."""
    return f"count({name})" if BUILT_IN[name].formula == _count(name) else name


def each_asked(asked: Asked | Iterable[Asked]) -> list[Asked]:
    return [asked] if isinstance(asked, str) or callable(asked) else list(asked)


def as_own(function: Callable[[Any], Any], is_condition: bool = False) -> Own:
    """A function that is given directly goes by the name under which it is registered, or else by its own."""
    inner = getattr(function, "func", function)  # of a partial
    name = getattr(inner, "__name__", type(inner).__name__).strip("<>")
    return Own(next((own.name for own in OWN.values() if own.function is function), name), function, is_condition)


def name_of(asked: Asked) -> str:
    return asked.strip() if isinstance(asked, str) else as_own(asked).name


def by_name(asked: Iterable[Asked], taken: Iterable[str] = ()) -> dict[str, Asked]:
    """Each under the name of its column. A function whose name is taken gets a number."""
    asked = list(asked)
    named, used = dict[str, Asked](), {*taken, *(each.strip() for each in asked if isinstance(each, str))}
    for each in asked:
        name, copy = name_of(each), 1
        while callable(each) and name in used:
            name = f"{name_of(each)}_{(copy := copy + 1)}"
        named[name] = each
        used.add(name)
    return named


def own_in(texts: Iterable[object], known: Mapping[str, Own] = OWN) -> dict[str, Own]:
    """The user's measures that these texts name, to be sent along to a process that has not registered them."""
    words = {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text.lower())}
    return {name: own for name, own in known.items() if name in words}
