"""What an editor asks about a text, which is seldom free of errors. Lines and columns count from 1."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

import stijl
from stijl.grammar.batch import Batch
from stijl.grammar.errors import ImpossibleError, Place, StijlError
from stijl.grammar.kernel import COMPILE_FROM, forced
from stijl.grammar.language.blocks import RULES, Block, Body, read_blocks, split_lines
from stijl.grammar.language.document import Document
from stijl.grammar.language.expressions import FUNCTIONS, NAMED, RULE_WORDS
from stijl.grammar.language.literals import keyword, number_text
from stijl.grammar.language.mistakes import MISTAKES, Mistakes, SourceError
from stijl.grammar.language.resolver import Resolver
from stijl.grammar.language.vocabulary import CLAUSES, CONNECTIVES, POSITIONS, STATEMENTS
from stijl.grammar.sketch import Sketch
from stijl.grammar.violations import violations
from stijl.grammar.words import COLORS, DIRECTIONS

USAGES = STATEMENTS | CLAUSES | CONNECTIVES | POSITIONS


class Problem(NamedTuple):
    place: Place
    message: str
    hint: str = ""
    code: str = ""  # of a violation of the grammar, or "impossible"; none for a text that cannot be read


class Mend(NamedTuple):
    title: str
    text: str


def problems_in(text: str) -> list[Problem]:
    """Its errors or, if it has none, its works' violations."""
    try:
        found = stijl.parse(text)
    except StijlError as error:
        errors = error.errors if isinstance(error, SourceError) else [error]
        return [Problem(each.place or Place(""), each.message, each.hint) for each in errors]
    if isinstance(found, Sketch):
        return []
    with _interpreting(found):
        return [Problem(v.source or _start_of(found, v.work), v.message, v.hint, v.code) for v in violations(found)]


def conflicts_in(text: str) -> list[Problem]:
    """The lines that make a sketch impossible. This takes longer than `problems_in`."""
    from stijl.engine.relaxation.conflicts import Relaxation

    try:
        if isinstance(sketch := stijl.parse(text), Sketch):
            with forced(False):
                Relaxation(sketch).require_possible()
    except ImpossibleError as error:
        message = error.message.replace("<text>:", "line ")
        return [Problem(place, message, error.hint, "impossible") for place in error.lines]
    except StijlError:
        pass
    return []


def mend_at(text: str, line: int) -> Mend | None:
    """The fewest changes that make the composition at this line legal, if it needs any."""
    with contextlib.suppress(StijlError):
        document = Document(text)
        starts = [_start_of(document.works, row).line for row in range(len(document.works))]
        if index := sum(start <= line for start in starts):
            fixed = stijl.fix(document.works[index - 1])
            title = "; ".join(change.message for change in fixed.changes)
            return Mend(title, document.rewritten(fixed.works, index - 1).text) if title else None
    return None


def words_at(text: str, line: int, column: int) -> dict[str, str]:
    """The words that can stand here, each with a remark."""
    before = _line_of(text, line)[: column - 1]
    if re.search(r"#(?![0-9a-fA-F]{3,6}\b)", before) or before.count('"') % 2:
        return {}
    words = re.findall(r"[\w-]+|\S", re.sub(r"[\w-]*$", "", re.split(r"[{}]", before)[-1]))
    if not words:
        return {word: usage.example for word, usage in STATEMENTS.items()}
    first = keyword(words[0])
    if first == "style":
        from stijl.engine.style import shipped_styles

        return dict.fromkeys(shipped_styles(), "style")
    if first == "symmetric":
        return {"h": "left and right", "v": "top and bottom", "both": "both"}
    block = _block_at(text, line)
    names = {name: place.text.strip() for name, place in _names_in(block, line)} if block else {}
    usages = CONNECTIVES | POSITIONS if first in RULES else {**CLAUSES, **POSITIONS, "clear": STATEMENTS["clear"]}
    measures = {name: measure.words for name, measure in NAMED.items()}
    usages |= {color: STATEMENTS[color] for color in COLORS if first in DIRECTIONS}
    of_rules = {**dict.fromkeys(RULE_WORDS, "in rules"), **measures, **FUNCTIONS} if first in RULES else {}
    return {**of_rules, **{word: usage.example for word, usage in usages.items()}, **names}


def explanation_at(text: str, line: int, column: int) -> str:
    """Markdown on the word here: a name's declaration and value, or a keyword's meaning."""
    source = _line_of(text, line)
    found = (
        match
        for match in re.finditer(r"(?i)line-width|[^\W\d]\w*", source)
        if match.start() < column <= match.end() + 1
    )
    if not (match := next(found, None)) or re.search(r"#(?![0-9a-fA-F]{3,6}\b)", source[: match.start()]):
        return ""
    word, block = match[0], _block_at(text, line)
    if block and source[: match.start()].strip() and (place := dict(_names_in(block, line)).get(word)):
        return f"```stijl\n{place.text.strip()}\n```\n{_value_of(block, word)}".strip()
    if keyword(word) in FUNCTIONS and source[match.end() :].startswith("("):
        return f"```stijl\n{FUNCTIONS[keyword(word)]}\n```"
    return f"```stijl\n{usage.example}\n```\n{usage.meaning}" if (usage := USAGES.get(keyword(word))) else ""


def _interpreting(works: Batch) -> contextlib.AbstractContextManager[None]:
    """However often a few works are checked, an edit must never wait for the compiler."""
    return forced(False) if works.effort < COMPILE_FROM else contextlib.nullcontext()


def _start_of(works: Batch, row: int) -> Place:
    source = works.info(row).source
    return source.work if source else Place("")


def _line_of(text: str, line: int) -> str:
    return "".join(split_lines(text)[line - 1 : line])


def _block_at(text: str, line: int) -> Block | None:
    """Braces are added, since a block that is being typed may have none yet."""
    with contextlib.suppress(StijlError):
        blocks = read_blocks([*split_lines(text), *"}}}"], "", Mistakes())
        return next((block for block in blocks if block.place.line <= line <= block.last_line), None)
    return None


def _names_in(body: Body, line: int) -> Iterator[tuple[str, Place]]:
    """The names that this line can use, each with where it is declared."""
    yield from ((place.text[let.name], place) for let, place, _ in body.lets)
    yield from ((place.text[point.name], place) for point, place, _ in reversed(body.points) if point.name)
    for loop in body.loops:
        if loop.place.line <= line <= loop.last_line:
            yield loop.place.text[loop.header.name], loop.place
            yield from _names_in(loop, line)


def _value_of(block: Block, name: str) -> str:
    with contextlib.suppress(*MISTAKES):
        resolver = Resolver(block, Mistakes())
        if (value := resolver.value_of(name)) is not None and not (value := resolver.fixed(value)).terms:
            shown = (
                f"{number_text(round(float(value.units), 6))} {resolver.unit}" if value.is_number else value.spelled()
            )
            return f"{name} = {shown}"
    return ""
