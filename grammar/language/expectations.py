"""A syntax error, put into words: what was expected, what was found, and what to do."""

import re
from collections.abc import Sequence, Set

from lark import Token

from stijl.grammar.errors import Place, StijlError, nearest
from stijl.grammar.language.literals import keyword
from stijl.grammar.language.mistakes import listed, shown
from stijl.grammar.language.vocabulary import CLAUSES, STATEMENTS

EXAMPLES = {word: usage.example for word, usage in STATEMENTS.items()}
KEYWORDS = (*(word for word in CLAUSES if word != "backwards"), "clear", "and", "or", "where")
EXPECTED = {
    "NAME": "a name",
    "LENGTH": "a number",
    "INTEGER": "a whole number",
    "UNKNOWN": "'?'",
    "COLOR": "a colour",
    "SHADE": "a shade",
    "STRING": "text in quotes",
    "TEXT": "a word",
    "KEY": "a word",
    "RULE": "a condition",
    "COMPARATOR": "a comparison",
    "TIMES": "arithmetic",
    "UNIT": "a unit (mm, cm, in)",
    **{word.upper(): f"'{word}'" for word in KEYWORDS},
    "BY": "'x'",
    "COMMA": "','",
    "COLON": "':'",
    "EQUALS": "'='",
    "LEFT": "'('",
    "RIGHT": "')'",
    "OPEN": "'{'",
    "$END": "the end of the line",
}
# The last character read, then a NUL, then the rest of the line: the first pattern to match gives the hint.
SLIPS = (
    (r"\d\0,\d|,\0\d", "write numbers with a decimal point and no other separator, as in 1250.5"),
    (
        r"[-+−]\0\?",
        "give an offset a range, as in 'q + 20..40'; or write '?' alone, and a rule such as 'require p > q'",
    ),
    (r"\0(\^|×)", "arithmetic has + - * / and brackets"),
    (r"\0;", "put each statement on a line of its own"),
    (r"\0#[0-9a-f]{6}\b", "a shade follows its colour, as in 'red #d22b1e from ...'; a comment starts with '# '"),
    (r"^\0(title|name)\b", "the title is in the first line, as in 'composition \"Title\" {'"),
    (r"\0(green|orange|purple|pink|brown)\b", "use one of the six colours, with any shade: 'blue #2e8b57 from ...'"),
    (r"\0(vertical|horizontal|canvas|require|prefer|composition|sketch)\b", "put each statement on a line of its own"),
    (r"\0(is|equals)\b", "write '=='"),
    (r"\0(between\b|in \d)", "chain two comparisons, as in 1 <= count(red) <= 3"),
    (r"\0(lines|cells|areas)\b|\0\|\s*\w", "narrow one set, as in 'cells where color == red or color == blue'"),
    (r"\0(inch|millimet|centimet)", "write the unit as mm, cm or in"),
    (r"\0//", "a comment starts with '#'"),
    (r"\0&", "write 'and'"),
    (r"\0\|\|", "write 'or'"),
    (r"\0!", "write 'not'"),
    (r"=\0[<>]", "write '<=' or '>='"),
    (r"[\d%]\0([-–]|to )\s*\d", "write a range with two dots, as in 25%..40%"),
    (r"\0[\"“„][^\"“”]*$", "close the quotes on this line"),
    (r"\0px\b", "leave the unit out: the size in pixels is chosen when drawing"),
    (r"[a-z]\0[-.][^\W\d]", "a name has only letters, digits and '_'"),
)
_FOUND = re.compile(r"#?[\w.%-]+|\S")


def syntax_error(place: Place, rest: slice, read: Sequence[Token], accepted: Set[str]) -> StijlError:
    """The error for a line on which `read` made sense, and `rest` could only have begun with one of `accepted`."""
    match = _FOUND.search(place.text[: rest.stop], rest.start)
    found, column = (match[0], match.start()) if match else ("", rest.start)
    place = place._replace(column=column + 1)
    kinds = {kind.lstrip("_") for kind in accepted}
    context = f"{place.text[: rest.start][-1:]}\0{place.text[column : rest.stop][:200]}"
    slip = next((hint for pattern, hint in SLIPS if re.search(pattern, context, re.IGNORECASE)), "")
    if "CANVAS" in kinds:
        hint = _nearest(found, list(EXAMPLES)) or f"a statement starts with {listed(EXAMPLES)}"
        return StijlError(f"no statement starts with {shown(found)}", slip or hint, place)

    if (word := keyword(found)).upper() in kinds and word in KEYWORDS:
        return StijlError(f"there is no space before {shown(found)}", "put one there", place)
    expected = listed(dict.fromkeys(words for kind, words in EXPECTED.items() if kind in kinds))
    ended = not found or (found[0] == "#" and "SHADE" not in kinds and not slip)
    message = f"expected {expected}, but " + ("the line ends" if ended else f"found {shown(found)}")
    if found.startswith("#") and "SHADE" in kinds:
        slip = "a shade is '#' and six hexadecimal digits, as in #d22b1e"
    if ended and "RIGHT" in kinds:
        slip = "close each '(' with a ')'"
    if "AT" in kinds and re.fullmatch(r"(?i)at\d+", read[-1]):
        slip = "put a space after 'at'"
    near = _nearest(found, [word for word in KEYWORDS if word.upper() in kinds])
    return StijlError(message, slip or near or f"follow this example: {_example(read)}", place)


def _nearest(word: str, known: list[str]) -> str:
    glued = [start for start in known if len(start) > 1 and word.lower().startswith(start) and word.lower() != start]
    close = [near] if (near := nearest(word, known)) else glued
    return f"did you mean '{close[0]}'{', with a space after it' if close[0] in glued else ''}?" if close else ""


def _example(read: Sequence[Token]) -> str:
    opening = [number for number, token in enumerate(read[:-1]) if token.type == "OPEN"]
    first = read[opening[-1] + 1] if opening else read[0] if read else None
    if first is None or first.type == "NAME" or keyword(first) not in EXAMPLES:
        return EXAMPLES["line-width"] if first and first.type == "LINE_WIDTH" else "count(red where edge) >= 1"
    return EXAMPLES[keyword(first)]
