"""Lays a text out in the one standard way. Only spacing and the spelling of keywords change."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from stijl.grammar.errors import Place
from stijl.grammar.language.headings import INDENT
from stijl.grammar.language.literals import EDGE_NAMES, is_quoted, keyword, quoted, read_text, unit_of
from stijl.grammar.language.statements import parse_line

TABLES = {
    "DIRECTION": "lines",
    "AXIS": "lines",
    "COLOR": "colors",
    "CLEAR": "colors",
    "REQUIRE": "rules",
    "PREFER": "rules",
    "LET": "constants",
}
SPELLED = {"BY": "x", "DOTS": "..", "UNTIL": "..", "LINE_WIDTH": "line-width"}
NO_SPACE_AFTER = ("DOTS", "UNTIL", "BAR", "LEFT")
NO_SPACE_BEFORE = ("DOTS", "UNTIL", "BAR", "RIGHT", "COMMA", "COLON")
HEADERS = ("BLOCK", "FOR")
BRACES = ("OPEN", "CLOSE")
OPERANDS = ("NAME", "LENGTH", "RIGHT")  # or how they end

Words = Sequence[tuple[str, str]]  # each one's kind and text


@dataclass
class Row:
    """A line of output, from the source line of this number. The rows of one table in one body share columns."""

    number: int
    kind: str  # of its first word; empty for a blank line or a comment alone
    cells: list[str]
    comment: str = ""
    body: int = 0  # a number for the block or loop that it stands in


def format_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The formatted lines of a text that has no errors, each with the number of the line that it comes from."""
    waiting, bodies, numbers = list[Row](), list[int](), itertools.count()
    for row in itertools.chain.from_iterable(itertools.starmap(_rows, enumerate(lines, 1))):
        row.body = bodies.pop() if row.kind == "CLOSE" else bodies[-1] if bodies else 0
        bodies += [next(numbers)] if row.kind in HEADERS else []
        if row.kind == "OPEN":
            header = next(other for other in reversed(waiting) if other.kind in HEADERS)
            header.cells.append("{")
            header.comment = " ".join(filter(None, (header.comment, row.comment)))
        elif row.kind == "CLOSE" and not bodies:
            yield from _laid_out([*waiting, row])
            waiting = [Row(0, "CLOSE", []), Row(0, "", [])]
        else:
            waiting.append(row)
    yield from _laid_out(waiting)


def statement_at(place: Place) -> str:
    """The statement that starts at a place, with no comment, brace or padding."""
    rows = _rows(0, place.text[max(place.column - 1, 0) :])
    return " ".join(filter(None, rows[0].cells))


def _laid_out(rows: list[Row]) -> Iterator[tuple[int, str]]:
    """One block and what comes before it. Blank lines shrink to one, and to none at the start or end of a block."""
    room: dict[tuple[int, str, int], int] = {}
    for row in rows:
        for column, cell in enumerate(row.cells[:-1] if row.kind in TABLES else ()):
            key = row.body, TABLES[row.kind], column
            room[key] = max(room.get(key, 0), len(cell))
    depth, before, blank = 0, None, False
    for row in rows:
        if not row.cells and not row.comment:
            blank, before = True, row.kind or before
            continue
        if blank and before not in (None, *HEADERS) and row.kind != "CLOSE":
            yield 0, ""
        depth, table = depth - (row.kind == "CLOSE"), TABLES.get(row.kind, "")
        cells = [cell.ljust(room.get((row.body, table, column), 0)) for column, cell in enumerate(row.cells)]
        statement = " ".join(filter(None, cells)).rstrip(" ")
        yield row.number, INDENT * depth + "  ".join(filter(None, (statement, row.comment)))
        depth, before, blank = depth + (row.kind in HEADERS), row.kind, False


def _rows(number: int, text: str) -> list[Row]:
    words = [(word.kind, text[word.span]) for word in parse_line(text, "", number).words]
    comment = words.pop()[1].rstrip() if words and words[-1][0] == "COMMENT" else ""
    groups = itertools.groupby(enumerate(words), lambda item: item[0] if item[1][0] in BRACES else None)
    statements = [[word for _, word in group] for _, group in groups]
    rows = [Row(number, statement[0][0], _cells(statement)) for statement in statements] or [Row(number, "", [])]
    rows[-1].comment = comment
    return rows


def _cells(words: Words) -> list[str]:
    kinds = [kind for kind, _ in words]
    cuts = []
    if TABLES.get(kinds[0]) == "lines":  # the keyword, the name, the position, a leading width, and the rest
        at = kinds.index("AT")
        width = _first(kinds, ("WIDTH", "FROM", "SEGMENTS", "COLOR", "OVER"), at)
        rest = _first(kinds, ("FROM", "SEGMENTS", "COLOR", "OVER", "COMMA"), width)
        cuts = [1, at, width, rest]
    elif TABLES.get(kinds[0]) == "colors":
        cuts = [_first(kinds, ("SHADE", "INSET", "FROM"), 0), kinds.index("FROM")]
    elif kinds[0] == "LET":
        cuts = [2]
    elif kinds[0] in TABLES:
        cuts = [1]
    return [_joined(words[start:stop]) for start, stop in itertools.pairwise([0, *cuts, len(words)])]


def _first(kinds: list[str], wanted: tuple[str, ...], start: int) -> int:
    return next((i for i in range(start, len(kinds)) if kinds[i] in wanted), len(kinds))


def _joined(words: Words) -> str:
    text, before, is_negated = "", "BAR", False
    for kind, word in words:
        is_tight = before in NO_SPACE_AFTER or kind in NO_SPACE_BEFORE or (is_negated and kind != "LENGTH")
        space, is_negated = "" if is_tight else " ", kind == "SIGN" and before not in OPERANDS
        is_keyword = kind == "NAME" and (before in ("FILL", "SYMMETRIC") or words[0][0] == "PALETTE")
        text, before = text + space + (keyword(word) if is_keyword else _spelled(kind, word)), kind
    return text


def _spelled(kind: str, word: str) -> str:
    if kind == "RULE":
        return _rule(word)
    if kind == "STRING" and is_quoted(word):
        return word if word[0] == '"' else quoted(read_text(word))
    if kind in ("TEXT", "KEY", "NAME"):
        return word.lower() if kind == "NAME" and word.lower() in EDGE_NAMES else word
    if kind in ("LENGTH", "SIGN"):
        word = word.replace("−", "-")
        unit = unit_of(word) if kind == "LENGTH" else ""
        return word[: len(word) - len(unit)].rstrip().lower() + (unit if unit in ("", "%") else f" {unit}")
    return SPELLED.get(kind) or keyword(word)


def _rule(rule: str) -> str:
    """A word that may be a grid point's name keeps its capitals."""
    from stijl.grammar.language.expressions import SIGNS, rule_parser
    from stijl.grammar.language.parsers import run_parser

    tokens = run_parser(rule_parser(), Place("", text=rule))[1]
    kinds = ["_LEFT", *(token.type for token in tokens), "_RIGHT"]
    text, is_tight = "", True
    for token, before, after in zip(tokens, kinds[:-2], kinds[2:], strict=True):
        is_call = token.type == "_LEFT" and before == "NAME"
        is_name = token.type == "STRING" or (token.type == "NAME" and after not in ("_LEFT", "_WHERE"))
        word = str(token) if is_name else _spelled(token.type if token.type == "LENGTH" else "", token)
        text += ("" if is_tight or is_call or token.type in ("_RIGHT", "_COMMA") else " ") + SIGNS.get(word, word)
        is_tight = token.type == "_LEFT" or (
            token.type == "SIGN" and before not in ("NAME", "LENGTH", "STRING", "_RIGHT")
        )
    return text
