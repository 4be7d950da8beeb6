"""Gathers a text's statements into its `composition` and `sketch` blocks, a line at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.language.limits import MAX_LINE_LENGTH, MAX_STATEMENTS, VERSION
from stijl.grammar.language.literals import read_number, read_text
from stijl.grammar.language.mistakes import Mistakes, SourceError
from stijl.grammar.language.statements import Point, Rectangle, Setting, parse_line

FRAMING = frozenset(("stijl", "composition", "sketch", "{", "}"))


@dataclass
class Block:
    kind: str
    title: str
    place: Place
    settings: list[tuple[Setting, Place]] = field(default_factory=list)
    points: list[tuple[Point, Place]] = field(default_factory=list)
    rectangles: list[tuple[Rectangle, Place]] = field(default_factory=list)
    opened: bool = False
    last_line: int = 0
    unread: list[str] = field(default_factory=list)  # its lines that have syntax errors


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves a form feed or a Unicode separator in a title alone."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_blocks(lines: Iterable[str], file: str, mistakes: Mistakes) -> Iterator[Block]:
    block: Block | None = None
    room, is_blank = 0, True
    for number, text in enumerate(lines, 1):
        if not text:
            continue
        if len(text) > MAX_LINE_LENGTH or "\0" in text:
            raise _not_a_line(Place(file, number), text)
        try:
            statements = parse_line(text, file, number).statements
        except LimitError:
            raise
        except StijlError as error:
            block, room = _recover(block, error, Place(file, number, 1, text), mistakes), room or 1_000
            continue
        for statement, column in statements:
            place = Place(file, number, column, text)
            if type(statement) is Setting and statement.keyword in FRAMING:
                is_blank = False
                if statement.keyword == "}" and block:
                    _require_opened(block, mistakes)
                    block.last_line = number
                    yield block
                    block = None
                else:
                    block = _frame(block, statement, place, mistakes)
                    room = MAX_STATEMENTS[block.kind] if block else 0
            elif block is None:
                hint = "put 'composition \"Title\" {' or 'sketch \"Title\" {' before the statements, and '}' after them"
                raise SourceError([*mistakes.errors, StijlError("this statement is outside any block", hint, place)])
            else:
                if type(statement) is Point:
                    block.points.append((statement, place))
                    room -= max(0, len(statement.stretches) - 1)
                elif type(statement) is Rectangle:
                    block.rectangles.append((statement, place))
                elif type(statement) is Setting:
                    block.settings.append((statement, place))
                if (room := room - 1) < 0:
                    limit = f"the limit is {MAX_STATEMENTS[block.kind]:,} statements, counting each stretch of line"
                    raise LimitError(f"this {block.kind} is too long; {limit}", "", place)
    if is_blank and not mistakes.errors:  # a version alone is how a collection of no works is written
        hint = "start one with 'composition \"Title\" {' or 'sketch \"Title\" {'"
        raise StijlError("there is no composition or sketch in this file", hint, Place(file))
    if block and not (block.unread and "}" in block.unread[-1]):
        hint = "end it with '}'; if the file was cut short, some statements may be missing too"
        mistakes.note(StijlError(f"the file ends inside this {block.kind}", hint, block.place))


def _frame(block: Block | None, statement: Setting, place: Place, mistakes: Mistakes) -> Block | None:
    """Act on a version, a block's first line or a brace, and answer with the block that is then open."""
    if statement.keyword == "stijl":
        _require_known_version(read_number(place, statement.words[0]), place)
    elif statement.keyword == "{" and block and not block.opened:
        block.opened = True
    elif statement.keyword in "{}":
        mistakes.note(StijlError(f"this '{statement.keyword}' belongs to no composition or sketch", "remove it", place))
    else:
        if block:
            message = f"the {block.kind} on line {block.place.line} is still open"
            mistakes.note(StijlError(message, "end it with '}' before this line", place))
        return Block(statement.keyword, "".join(read_text(place.text[word]) for word in statement.words), place)
    return block


def _require_opened(block: Block, mistakes: Mistakes) -> None:
    if not block.opened:
        mistakes.note(StijlError(f"this {block.kind} has no '{{'", "put one at the end of this line", block.place))


def _require_known_version(version: float, place: Place) -> None:
    if version > VERSION:
        message = f"this file is in version {version:g} of the language, and this Stijl reads up to version {VERSION}"
        raise StijlError(message, "upgrade Stijl to read it", place)
    if version < 1:
        raise StijlError(f"the language has no version {version:g}", f"write 'stijl {VERSION}'", place)


def _recover(block: Block | None, error: StijlError, place: Place, mistakes: Mistakes) -> Block:
    """Note a syntax error, and answer with the block to carry on in. A file that starts no block is another kind."""
    mistakes.note(error)
    if block is None:
        if "{" not in place.text.lstrip()[1:] or not place.text.lstrip()[0].isalpha():
            mistakes.raise_any()
        kind = "sketch" if place.text.lstrip().lower().startswith("s") else "composition"
        block = Block(kind, "", place, opened=True)
    block.unread.append(place.text)
    return block


def _not_a_line(place: Place, text: str) -> StijlError:
    if "\0" in text:
        return not_text(place)
    return LimitError(f"this line is too long; the limit is {MAX_LINE_LENGTH:,} characters", "", place)


def not_text(place: Place) -> StijlError:
    return StijlError("this is not UTF-8 text", "if it is a .stijl file, save it again with the encoding UTF-8", place)
