"""Reads a rule or a measure into a tree, and checks that it means something."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lark import Lark, Token, Tree

from stijl.grammar import measures, rules
from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.language import quantities
from stijl.grammar.language.arithmetic import Sum
from stijl.grammar.language.blocks import Turn, key_of
from stijl.grammar.language.limits import MAX_DEPTH, MAX_OPERATIONS
from stijl.grammar.language.literals import CENTER, EDGE_NAMES, keyword, read_length, read_text, unit_of
from stijl.grammar.language.mistakes import AlreadyReportedError, listed, shown, within
from stijl.grammar.language.names import name_hint
from stijl.grammar.language.parsers import build_parser, run_parser, span_of
from stijl.grammar.language.quantities import COLOR, CONDITION, COUNT, LENGTH, NUMBER, SHARE, SYSTEM, Typed
from stijl.grammar.rules import Aggregate, Expression, Members, Operation, Property, Side
from stijl.grammar.sketch import Length
from stijl.grammar.words import COLORS, X, Y

Node = Tree[Token] | Token
Properties = Mapping[str, tuple[str, Expression | None]]  # each one's kind, and what its percentages are of

_SHARED: Properties = {
    "order": (COUNT, None),
    "x": (LENGTH, Side(X)),
    "y": (LENGTH, Side(Y)),
    **dict.fromkeys(("edge", "corner", "spanning"), (CONDITION, None)),
}
OF_SEAMS: Properties = {**_SHARED, "length": (LENGTH, Property("side_along"))}
OF_LINES: Properties = {
    **OF_SEAMS,
    "width": (LENGTH, Property("side_across")),
    "share": (SHARE, None),
    "color": (COLOR, None),
    **dict.fromkeys(("gap", "double"), (CONDITION, None)),
}
OF_CELLS: Properties = {
    **_SHARED,
    "width": (LENGTH, Side(X)),
    "height": (LENGTH, Side(Y)),
    "length": (LENGTH, None),
    "share": (SHARE, None),
    "color": (COLOR, None),
}
SETS: Mapping[str, Properties] = {
    **dict.fromkeys(("lines", "vertical", "horizontal"), OF_LINES),
    "seams": OF_SEAMS,
    **dict.fromkeys(("cells", "areas", *COLORS, "primary", "colored"), OF_CELLS),
    "insets": {name: kind for name, kind in OF_CELLS.items() if name != "order"},
}
MEASURES = ("aspect", "balance", "score", "system")  # a grid point or constant may take the name of any other
YEAR = "year"
KINDS = {
    measures.WHOLE: COUNT,
    measures.SHARE: SHARE,
    measures.FINE_SHARE: SHARE,
    measures.RATIO: NUMBER,
    measures.LENGTH: LENGTH,
    measures.WORD: SYSTEM,
    measures.TRUTH: CONDITION,
}
WORDS = {**dict.fromkeys(COLORS, COLOR), **dict.fromkeys(("central", "peripheral", "other"), SYSTEM)}
FUNCTIONS = {
    **{name: f"{name}(red where edge)" for name in ("count", "share", "visible", "touches")},
    **{name: f"{name}(lines, width)" for name in ("min", "max", "mean")},
    "abs": "abs(share(red) - share(blue))",
    "meta": 'meta(owner) == "Tate"',
}
OF_PARTS = (*SETS, *OF_LINES, *OF_CELLS)
NAMED = {name: measure for name, measure in measures.BUILT_IN.items() if name not in OF_PARTS}
RULE_WORDS = (*OF_PARTS, *MEASURES, YEAR, *WORDS)
SIGNS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*"}


class Scope(NamedTuple):
    names: Mapping[str, int]  # each named grid point's axis
    unit: str
    constants: Mapping[str, Sum | None] = {}  # None for one whose mistake has been noted
    turn: Turn | None = None
    unread: Sequence[str] = ()  # lines with syntax errors, which may declare more names
    own: Mapping[str, rules.Own] = measures.OWN


@functools.cache
def rule_parser() -> Lark:
    return build_parser("rules")


def read_condition(place: Place, span: slice, scope: Scope) -> Expression:
    return quantities.condition(_read(place, span, scope)).tree


def read_measure(place: Place, scope: Scope) -> Expression:
    return _read(place, slice(0, None), scope).tree


def _read(place: Place, span: slice, scope: Scope) -> Typed:
    node, tokens = run_parser(rule_parser(), place, span.start, span.stop)
    _require_small(node, within(place, span))
    value = _Checker(place, scope, tokens).value(node, None)
    _require_small(value.tree, within(place, span))
    return value._replace(span=slice(tokens[0].start_pos, tokens[-1].end_pos))


def _require_small(tree: object, place: Place) -> None:
    """Checked without recursion, so that all that follows may recurse."""
    level, size = [tree], 0
    for _ in range(MAX_DEPTH + 1):
        level = [part for node in level for part in _parts_of(node)]
        if (size := size + len(level)) > MAX_OPERATIONS:
            raise LimitError(f"this rule is too large; the limit is {MAX_OPERATIONS:,} operations", "split it", place)
    if level:
        raise LimitError(f"this rule is nested too deeply; the limit is {MAX_DEPTH} operations deep", "split it", place)


def _parts_of(node: object) -> Sequence[object]:
    match node:
        case Tree(children=parts) | Operation(operands=parts):
            return list(parts)
        case Aggregate(_, members, value):
            return members.where, value
        case rules.Touches(members):
            return (members.where,)
    return ()


class _Checker:
    """`inside` is the name of the set whose members are being spoken of, if any."""

    def __init__(self, place: Place, scope: Scope, tokens: Sequence[Token]) -> None:
        self.place, self.scope, self.tokens = place, scope, tokens

    def error(self, node: Node, message: str, hint: str) -> StijlError:
        while isinstance(node, Tree):
            node = node.children[0]
        return StijlError(message, hint, within(self.place, span_of(node)))

    def value(self, node: Node, inside: str | None) -> Typed:
        if isinstance(node, Token):
            if node.type == "STRING":
                hint = "leave the quotes out" if keyword(read_text(node)) in WORDS else f"write {FUNCTIONS['meta']}"
                raise self.error(node, "text in quotes can only be compared with meta(...), by == or !=", hint)
            return self.name(node, inside) if node.type == "NAME" else self.number(node)
        first, *rest = node.children
        if node.data == "narrowed":
            raise self.error(first, "this is a set, but a value is needed here", "put it in count(...) or share(...)")
        if node.data == "call":
            assert isinstance(first, Token)
            return self.call(first, rest, inside)
        if node.data in ("denial", "signed"):
            assert isinstance(first, Token)
            value = self.value(rest[0], inside)
            if node.data == "denial":
                value = value._replace(tree=Operation("not", (quantities.condition(value).tree,)))
            else:
                value = quantities.numeric(value) if first == "+" else quantities.negate(value)
            return value._replace(span=slice(first.start_pos, value.span.stop))
        if node.data == "comparison" and (matched := self.text_comparison(node.children)):
            return matched
        values = [self.value(child, inside) for child in node.children[::2]]
        return _joined(node.data, values, [SIGNS.get(str(sign), str(sign).lower()) for sign in node.children[1::2]])

    def number(self, token: Token) -> Typed:
        literal = read_length(self.place, span_of(token), self.scope.unit)
        return Typed(NUMBER, rules.Number(0.0), self.place, span_of(token)).constant(literal, unit_of(token) == "%")

    def name(self, token: Token, inside: str | None) -> Typed:
        word, here = keyword(token), (self.place, span_of(token))
        key = key_of(str(token), self.scope.turn)
        is_own = key in self.scope.names or key in self.scope.constants
        # Lines had no `color` in version 1, so there a file's own name comes first.
        if inside and word in SETS[inside] and not (is_own and word == "color" and SETS[inside] is OF_LINES):
            kind, side = SETS[inside][word]
            return Typed(kind, Property(word), *here, side)
        if is_own:
            if word in MEASURES or word in WORDS:
                what = "grid point" if key in self.scope.names else "constant"
                raise self.error(token, f"'{token}' is both a {what} and a word of rules", f"rename the {what}")
            return self.position(key, token) if key in self.scope.names else self.constant(key, token)
        if word in EDGE_NAMES:
            return self.position(word, token)
        if word == CENTER:
            return Typed(NUMBER, rules.Number(0.0), *here).constant(Length(fraction=0.5), True)
        if word in NAMED:
            return Typed(KINDS[NAMED[word].shown], NAMED[word].formula, *here)
        if word in self.scope.own:
            return Typed(NUMBER, self.scope.own[word], *here)
        if word in WORDS:
            return Typed(WORDS[word], rules.Word(word), *here)
        raise self.unknown(token, inside)

    def position(self, key: str, token: Token) -> Typed:
        if key in self.scope.names:
            return Typed(LENGTH, rules.PointName(key), self.place, span_of(token), Side(self.scope.names[key]))
        axis, far = EDGE_NAMES[key]
        return Typed(LENGTH, Side(axis) if far else rules.Number(0.0), self.place, span_of(token), Side(axis))

    def constant(self, key: str, token: Token) -> Typed:
        if (value := self.scope.constants[key]) is None:
            raise AlreadyReportedError
        blank = Typed(NUMBER, rules.Number(0.0), self.place, span_of(token))
        total = blank.constant(value.length, bool(value.fraction))
        for name, factor in value.terms.items():
            term = quantities.multiply(blank.constant(Length(float(factor)), False), "*", self.position(name, token))
            total = quantities.add(term, "+", total)
        return total

    def meta_key(self, node: Node) -> str | None:
        """The key, if this is `meta(KEY)`."""
        match node:
            case Tree(data="call", children=[Token() as name, Token(type="NAME" | "STRING") as key]):
                return read_text(str(key)) if keyword(name) == "meta" else None
        return None

    def text_comparison(self, parts: list[Node]) -> Typed | None:
        """`meta(KEY)` beside text, which may be a bare word unless that names a number."""
        sign = SIGNS.get(str(parts[1]), str(parts[1]))
        for call, text in (parts[::2], parts[::-2]) if len(parts) == 3 and sign in ("==", "!=") else ():
            if not (isinstance(call, Tree) and isinstance(text, Token) and text.type != "LENGTH"):
                continue
            if (key := self.meta_key(call)) is None:
                continue
            name = key_of(str(text), self.scope.turn)
            if name not in self.scope.names and name not in self.scope.constants and keyword(name) != YEAR:
                equal = rules.Meta(key, read_text(str(text)))
                spans = span_of(text), self.call_span(next(call.scan_values(bool)))
                span = slice(min(span.start for span in spans), max(span.stop for span in spans))
                return Typed(CONDITION, equal if sign == "==" else Operation("not", (equal,)), self.place, span)
        return None

    def unknown(self, token: Token, inside: str | None) -> Exception:
        word = keyword(token)
        if word in SETS:
            hint = f"measure it, as in count({word}) or count({word} where edge)"
            return self.error(token, f"'{word}' is a set, but a value is needed here", hint)
        if (word in OF_LINES or word in OF_CELLS) and inside:
            return self.error(token, f"'{inside}' have no '{word}'", f"they have {listed(SETS[inside], 'and')}")
        if word in FUNCTIONS:
            return self.error(token, f"'{word}' needs something to measure", f"follow this example: {FUNCTIONS[word]}")
        if word in OF_LINES or word in OF_CELLS:
            hint = "use it after 'where', or in min, max or mean; the canvas's own sides are 'right' and 'bottom'"
            return self.error(token, f"'{word}' is a property of each member of a set", hint)
        if any(token in line.split() for line in self.scope.unread):
            return AlreadyReportedError()
        known = [
            *(SETS[inside] if inside else ()),
            *self.scope.names,
            *self.scope.constants,
            *self.scope.own,
            *MEASURES,
            *NAMED,
            *WORDS,
            *EDGE_NAMES,
        ]
        return self.error(token, f"nothing is named {shown(str(token))}", name_hint(str(token), known))

    def call(self, token: Token, arguments: list[Node], inside: str | None) -> Typed:
        function, here = keyword(token), (self.place, self.call_span(token))
        if function not in FUNCTIONS:
            raise self.error(token, f"there is no function {shown(str(token))}", name_hint(function, [*FUNCTIONS]))
        example = f"follow this example: {FUNCTIONS[function]}"
        if function == "meta":
            if (key := self.meta_key(Tree("call", [token, *arguments]))) is None:
                raise self.error(token, "'meta' takes one key: a word, or text in quotes", example)
            return Typed(NUMBER, rules.Meta(key), *here)
        ranges = function in ("min", "max", "mean")
        if len(arguments) != 1 + ranges:
            takes = "a set and a property" if ranges else "one number" if function == "abs" else "one set"
            raise self.error(token, f"'{function}' takes {takes}", example)
        if function == "abs":
            value = quantities.numeric(self.value(arguments[0], inside))
            return Typed(value.kind, Operation("abs", (value.tree,)), *here, value.side)
        members = self.members(arguments[0], example)
        if function == "touches":
            if inside is None:
                hint = "follow this example: count(red where touches(blue)) > 0"
                raise self.error(token, "'touches' is said of each member of a set, after 'where'", hint)
            return Typed(CONDITION, rules.Touches(members), *here)
        if not ranges:
            return Typed(COUNT if function == "count" else SHARE, Aggregate(function, members), *here)
        value = quantities.numeric(self.value(arguments[1], members.name))
        return Typed(value.kind, Aggregate(function, members, value.tree), *here, _side_over(members, value))

    def call_span(self, name: Token) -> slice:
        depth = 0
        for token in self.tokens:
            if span_of(token).start > span_of(name).start and not (depth := depth + (token == "(") - (token == ")")):
                break
        return slice(name.start_pos, token.end_pos)

    def members(self, node: Node, example: str) -> Members:
        name, where = node.children if isinstance(node, Tree) and node.data == "narrowed" else (node, None)
        if not isinstance(name, Token) or name.type != "NAME":
            raise self.error(node, "a set is needed here, such as 'lines', 'cells' or 'red'", example)
        if (word := keyword(name)) not in SETS:
            raise self.error(name, f"there is no set {shown(str(name))}", name_hint(word, [*SETS]))
        return Members(word, None if where is None else quantities.condition(self.value(where, word)).tree)


def _joined(level: str, values: list[Typed], signs: list[str]) -> Typed:
    """Values with operators of one level between them."""
    if level in ("sum", "product"):
        total, apply = values[0], quantities.add if level == "sum" else quantities.multiply
        for sign, value in zip(signs, values[1:], strict=True):
            total = apply(total, sign, value)
        return total
    if level == "comparison":
        operator, trees = "and", [quantities.compare(*step) for step in zip(values, signs, values[1:], strict=False)]
    else:
        operator, trees = signs[0], [quantities.condition(value).tree for value in values]
    return values[0].through(values[-1], CONDITION, Operation(operator, tuple(trees)) if len(trees) > 1 else trees[0])


def _side_over(members: Members, value: Typed) -> Expression | None:
    """What percentages of a `min`, `max` or `mean` are of. A set of lines has one side only if it has one direction."""
    if not isinstance(value.side, Property):
        return value.side
    if members.name not in ("vertical", "horizontal"):
        return None
    return Side(X if (members.name == "vertical") == (value.side.name == "side_across") else Y)
