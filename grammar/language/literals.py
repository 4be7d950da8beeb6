"""Numbers, lengths, shades, names and quoted text, read and written."""

import functools
import re

from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.language.limits import MAX_DIGITS, MAX_NUMBER
from stijl.grammar.language.mistakes import shown, within
from stijl.grammar.sketch import Length
from stijl.grammar.words import COLORS, EDGES, MILLIMETRES

SPELLINGS = {"grey": "gray", "colour": "color", "coloured": "colored", "centre": "center"}
CENTER = "center"  # half of the side, unless something else has this name
EDGE_NAMES = {name: (axis, far) for axis, names in enumerate(EDGES) for far, name in enumerate(names)}

_NAME = re.compile(r"[^\W\d]\w*")
_BARE = re.compile(r"\w[\w./:+-]*")
_ESCAPE = re.compile(r"""\\(u[0-9a-fA-F]{4}|[nrt\\"'“”])""")
_UNSAFE = re.compile('[\\\\"\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]')
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"'}
_ESCAPES = {character: f"\\{letter}" for letter, character in _LETTERS.items()}


@functools.lru_cache(maxsize=256)
def keyword(text: str) -> str:
    """A keyword in its one spelling."""
    word = text.replace("İ", "i").upper().lower()  # patterns that ignore case take the Turkish i for an i
    return SPELLINGS.get(word, word)


def is_name(text: str) -> bool:
    """Whether a grid point can be given this name."""
    return bool(_NAME.fullmatch(text)) and keyword(text) not in (*EDGE_NAMES, "at", "from")


def ends_overs(name: str) -> bool:
    """Whether this name, after a comma in the list of `over`, would be read as the start of a stretch."""
    return keyword(name) in (*COLORS, "any", "width", "segments", "over")


def unit_of(length: str) -> str:
    """What follows the number in a length: `%`, a unit, or nothing."""
    return "" if length[-1].isdigit() else "%" if length[-1] == "%" else keyword(length[-2:])


def read_number(place: Place, span: slice) -> float:
    """The number in a length, whatever follows it."""
    text = place.text[span]
    number = float(text[: len(text) - len(unit_of(text))].replace("−", "-"))
    if abs(number) > MAX_NUMBER or len(text) > MAX_DIGITS:
        limit = f"the limit is {MAX_NUMBER:,.0f}, in at most {MAX_DIGITS} characters"
        raise LimitError(f"the number {shown(text)} is too large; {limit}", "", within(place, span))
    return number + 0.0  # no negative zero


def read_length(place: Place, span: slice, canvas_unit: str, bare_unit: str = "") -> Length:
    """A length in the canvas's unit, or a fraction."""
    try:
        return _length_in(place.text[span], canvas_unit, bare_unit)
    except StijlError as error:
        raise type(error)(error.message, error.hint, within(place, span)) from None


@functools.lru_cache(maxsize=4096)
def _length_in(text: str, canvas_unit: str, bare_unit: str) -> Length:
    place, span = Place("", text=text), slice(0, None)
    number, unit = read_number(place, span), unit_of(place.text[span]) or bare_unit
    if unit == "%":
        return Length(fraction=tidy(number / 100))
    if unit in ("", canvas_unit):
        return Length(number)
    if not canvas_unit:
        hint = f"leave the unit out, or give the canvas one, as in 'canvas 420 x 594 {unit}'"
        raise StijlError(f"this length is in {unit}, but the canvas has no unit", hint, within(place, span))
    return Length(tidy(number * MILLIMETRES[unit] / MILLIMETRES[canvas_unit]))


def tidy(number: float) -> float:
    """A computed number without its rounding noise, so that `0.1 + 0.2` and `0.3` are one grid point."""
    return float(f"{number:.14g}")


def is_quoted(text: str) -> bool:
    return len(text) > 1 and (text[0] in '"“„”' or text[0] + text[-1] in ("''", "‘’"))


@functools.lru_cache(maxsize=256)  # the works of a run repeat their texts
def read_text(text: str) -> str:
    """Quoted or bare text. A backslash that starts no escape stands for itself."""
    if not is_quoted(text):
        return text
    # As in JSON, two escapes may be the halves of one letter. A half alone could be written to no other format.
    return _ESCAPE.sub(_unescaped, text[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if code[0] == "u" else _LETTERS.get(code, code)


def quoted(text: str) -> str:
    return '"' + _UNSAFE.sub(lambda match: _ESCAPES.get(match[0], f"\\u{ord(match[0]):04x}"), text) + '"'


def word_text(text: str) -> str:
    """Text as it is written: bare if it is one plain word, and otherwise quoted."""
    return text if _BARE.fullmatch(text) else quoted(text)


def number_text(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(number + 0.0).removesuffix(".0")
