"""A text's syntax tree: its `composition` and `sketch` blocks, and the loops in them, gathered a line at a time."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.fields import VERSION
from stijl.grammar.language.limits import MAX_LINE_LENGTH, MAX_LOOP_DEPTH, MAX_STATEMENTS
from stijl.grammar.language.literals import read_number, read_text
from stijl.grammar.language.mistakes import Mistakes, SourceError
from stijl.grammar.language.statements import For, Let, Point, Rectangle, Setting, Statement, parse_line

FRAMING = frozenset(("stijl", "composition", "sketch", "{", "}"))
_new_place = functools.partial(tuple.__new__, Place)  # a fraction of the time that `Place(...)` takes
RULES = ("require", "prefer")
REPEATABLE = (*RULES, "unknown")  # the settings that may stand many times, and in loops

Kind = TypeVar("Kind", covariant=True)
Entry = tuple[Kind, Place, "Turn | None"]  # a statement and, once loops are expanded, the turn that it is part of


class Body:
    """What stands between two braces. A loop in it has a body of its own."""

    def __init__(self) -> None:
        self.settings: list[Entry[Setting]] = []
        self.points: list[Entry[Point]] = []
        self.rectangles: list[Entry[Rectangle]] = []
        self.lets: list[Entry[Let]] = []
        self.loops: list[Loop] = []
        self.size = 0  # its statements, counting each stretch of line, but none in its loops
        self.words = 0  # likewise, but counted only for a loop
        self.opened, self.last_line = False, 0

    @property
    def entries(self) -> tuple[list[Any], ...]:
        return self.settings, self.points, self.rectangles


class Block(Body):
    def __init__(self, kind: str, title: str, place: Place) -> None:
        super().__init__()
        self.kind, self.title, self.place = kind, title, place
        self.unread: list[str] = []  # its lines that have syntax errors


class Loop(Body):
    def __init__(self, header: For, place: Place, outer: Body) -> None:
        super().__init__()
        self.header, self.place, self.preceded_by = header, place, [*map(len, outer.entries)]


class Turn(NamedTuple):
    """One time round a loop."""

    loop: Loop
    number: int
    outer: "Turn | None"
    label: str  # such as "i = 3"
    suffix: str  # such as "_3"
    keys: dict[str, str]  # for each name that this loop or an outer one declares, the one that it has in this turn


def key_of(name: str, turn: Turn | None) -> str:
    return turn.keys.get(name, name) if turn else name


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves a form feed or a Unicode separator in a title alone."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_blocks(lines: Iterable[str], file: str, mistakes: Mistakes) -> Iterator[Block]:
    tree = _Tree(mistakes)
    for number, text in enumerate(lines, 1):
        if not text:
            continue
        if len(text) > MAX_LINE_LENGTH or "\0" in text:
            raise _not_a_line(Place(file, number), text)
        try:
            statements, words = parse_line(text, file, number)
        except LimitError:
            raise
        except StijlError as error:
            tree.recover(error, Place(file, number, 1, text))
            continue
        for statement, column in statements:
            place, body = _new_place((file, number, column, text)), tree.body
            if type(statement) is Point and body:
                body.points.append((statement, place, None))
                size = len(statement.stretches) or 1
            elif type(statement) is Rectangle and body:
                body.rectangles.append((statement, place, None))
                size = 1
            elif type(statement) is Setting and statement.keyword in FRAMING:
                if ended := tree.frame(statement, place):
                    yield ended
                continue
            elif type(statement) is Setting and body and not tree.loops:
                body.settings.append((statement, place, None))
                size = 1
            else:
                body, size = tree.add(statement, place)
            tree.room -= size
            if tree.loops:
                body.size, body.words = body.size + size, body.words + len(words)
            if tree.room < 0:
                raise too_long(tree.blocks[0], place)
    tree.finish(file)


def too_long(block: Block, place: Place) -> LimitError:
    limit = f"the limit is {MAX_STATEMENTS[block.kind]:,} statements, counting each stretch of line and turn of a loop"
    return LimitError(f"this {block.kind} is too long; {limit}", "", place)


class _Tree:
    """The block that is being read, if any, and the loops that are open in it. `body` is the innermost of them."""

    def __init__(self, mistakes: Mistakes) -> None:
        self.mistakes, self.room, self.is_blank = mistakes, 0, True
        self.blocks: list[Block] = []
        self.loops: list[Body] = []
        self.body: Body | None = None

    def add(self, statement: Statement, place: Place) -> tuple[Body, int]:
        """The answer is the body that it is counted in, and as how many statements."""
        if (body := self.body) is None:
            hint = "put 'composition \"Title\" {' or 'sketch \"Title\" {' before the statements, and '}' after them"
            raise SourceError([*self.mistakes.errors, StijlError("this statement is outside any block", hint, place)])
        if isinstance(statement, For):
            body.loops.append(loop := Loop(statement, place, body))
            self._enter(loop, place)
            self.room -= 1
            return loop, 0
        if isinstance(statement, Let):
            body.lets.append((statement, place, None))
        elif isinstance(statement, Setting) and statement.keyword not in REPEATABLE:
            self.mistakes.note(
                StijlError(f"'{statement.keyword}' cannot be repeated", "move it out of the loop", place)
            )
        elif isinstance(statement, Setting):
            body.settings.append((statement, place, None))
        return body, 1

    def frame(self, statement: Setting, place: Place) -> Block | None:
        """Act on a version, a block's first line or a brace, and answer with the block that this ends, if any."""
        word, body, self.is_blank = statement.keyword, self.body, False
        if word == "}" and body:
            return self._leave(body, place)
        if word == "{" and body and not body.opened:
            body.opened = True
        elif word == "stijl":
            _require_known_version(read_number(place, statement.words[0]), place)
        elif word in "{}":
            self.mistakes.note(StijlError(f"this '{word}' belongs to no composition or sketch", "remove it", place))
        else:
            for block in self.blocks:
                message = f"the {block.kind} on line {block.place.line} is still open"
                self.mistakes.note(StijlError(message, "end it with '}' before this line", place))
            self._begin(Block(word, "".join(read_text(place.text[span]) for span in statement.words), place))
        return None

    def recover(self, error: StijlError, place: Place) -> None:
        """Note a syntax error, and carry on as best fits. A file that starts no block is of another kind."""
        self.mistakes.note(error)
        text = place.text.strip().lower()
        if not self.blocks:
            if "{" not in text[1:] or not text[0].isalpha():
                self.mistakes.raise_any()
            self._begin(Block("sketch" if text.startswith("s") else "composition", "", place))
            self.blocks[0].opened = True
        elif text.startswith("for") and text.count("{") > text.count("}"):
            self._enter(passed_over := Body(), place)
            passed_over.opened = True
        elif self.loops and self.loops[-1].opened and text.count("}") > text.count("{"):
            self._leave(self.loops[-1], place)
        self.blocks[0].unread.append(place.text)

    def finish(self, file: str) -> None:
        if self.is_blank and not self.mistakes.errors:  # a version alone is how a collection of no works is written
            hint = "start one with 'composition \"Title\" {' or 'sketch \"Title\" {'"
            raise StijlError("there is no composition or sketch in this file", hint, Place(file))
        for block in self.blocks:
            if not (block.unread and "}" in block.unread[-1]):
                hint = "end it with '}'; if the file was cut short, some statements may be missing too"
                hint = "end it, and each of its loops, with '}'" if block.loops else hint
                self.mistakes.note(StijlError(f"the file ends inside this {block.kind}", hint, block.place))

    def _begin(self, block: Block) -> None:
        self.blocks, self.loops, self.body, self.room = [block], [], block, MAX_STATEMENTS[block.kind]
        self._repeated = 0  # the statements in its loops, and their headers

    def _enter(self, loop: Body, place: Place) -> None:
        if len(self.loops) == MAX_LOOP_DEPTH:
            raise LimitError(f"these loops are nested too deeply; the limit is {MAX_LOOP_DEPTH} deep", "", place)
        self.loops.append(loop)
        self.body = loop

    def _leave(self, body: Body, place: Place) -> Block | None:
        body.last_line = place.line
        if not body.opened and isinstance(body, Block | Loop):
            kind = body.kind if isinstance(body, Block) else "loop"
            self.mistakes.note(StijlError(f"this {kind} has no '{{'", "put one at the end of this line", body.place))
        if not self.loops:
            self.body, body.size = None, MAX_STATEMENTS[self.blocks[0].kind] - self.room - self._repeated
            return self.blocks.pop()
        self._repeated += self.loops.pop().size + 1
        self.body = self.loops[-1] if self.loops else self.blocks[0]
        return None if body.opened else self._leave(self.body, place)


def _require_known_version(version: float, place: Place) -> None:
    if version > VERSION:
        message = f"this file is in version {version:g} of the language, and this Stijl reads up to version {VERSION}"
        raise StijlError(message, "upgrade Stijl to read it", place)
    if version < 1:
        raise StijlError(f"the language has no version {version:g}", f"write 'stijl {VERSION}'", place)


def _not_a_line(place: Place, text: str) -> StijlError:
    if "\0" in text:
        return not_text(place)
    return LimitError(f"this line is too long; the limit is {MAX_LINE_LENGTH:,} characters", "", place)


def not_text(place: Place) -> StijlError:
    return StijlError("this is not UTF-8 text", "if it is a .stijl file, save it again with the encoding UTF-8", place)
