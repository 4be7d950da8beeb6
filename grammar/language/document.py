"""A source text, with its names, comments and places, and edits that keep them."""

import contextlib
import itertools
import re
from collections.abc import Iterator

from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.fields import VERSION
from stijl.grammar.info import GridPoint
from stijl.grammar.language.blocks import Body, Turn, read_blocks, split_lines
from stijl.grammar.language.formatting import HEADERS, format_lines
from stijl.grammar.language.mistakes import MISTAKES, Mistakes
from stijl.grammar.language.overrides import overridden_text
from stijl.grammar.language.reading import parse
from stijl.grammar.language.resolver import Resolver
from stijl.grammar.language.rewriting import Rewrite
from stijl.grammar.language.statements import Value, parse_line
from stijl.grammar.language.unrolling import comment_of, unrolled


class Document:
    """A text with no errors, and its `content`: a `Batch` or a `Sketch`. An edit answers with a new document.

    Each work's `info.names` has its names, and `info.source` the place of each of its pieces and paints.
    """

    def __init__(self, text: str, file: str = "<text>") -> None:
        text = overridden_text(text)
        self.text, self.file = text, file
        self.content = parse(text, file)
        self._lines = split_lines(text)
        self._line_end = "\r\n" if "\r\n" in text else "\n"

    @property
    def works(self) -> Batch:
        if not isinstance(self.content, Batch):
            raise StijlError("this is a sketch, where compositions are needed", place=self.content.places["sketch"])
        return self.content

    def formatted(self) -> str:
        return "".join(line + self._line_end for _, line in format_lines(self._lines))

    def following(self, index: int, point: GridPoint, to: float) -> dict[GridPoint, float]:
        """Where a work's grid points go if this one moves: those that are worked out from its name follow it."""
        block = next(itertools.islice(read_blocks(self._lines, self.file, Mistakes()), index, None))
        work, was = self.works[index], Resolver(block, Mistakes())
        moved = {name: to for name, named in work.info.names.items() if named == point}
        now, moves = was.moved(work.canvas, work.info.unit, moved, follow=True), {point: to}
        for value, place, turn, axis in _positions_in(was.body):
            with contextlib.suppress(*MISTAKES):
                old, new = (resolver.position(value, place, turn, axis) for resolver in (was, now))
                if old != new and 0 < old < work.canvas[axis]:
                    moves.setdefault(GridPoint(axis, old), new)
        return moves

    def rewritten(self, changed: Composition | Batch, index: int = 0) -> "Document":
        """The document with these works in place of its own, from number `index` on.

        Only the statements that differ are touched, and every comment stays. Where one turn of a loop differs, that
        turn is written out between what is left of the loop.

        A name follows its grid point: to where
        `changed.info.names` puts it, or else to the likeliest new position.
        """
        new = Batch.join(changed)
        if not 0 <= index <= len(self.works) - len(new):
            raise IndexError(f"the document has {len(self.works)} works, so {len(new)} do not fit from number {index}")
        blocks, lines = list(read_blocks(self._lines, self.file, Mistakes())), list(self._lines)
        for number in reversed(range(len(new))):
            block, old = blocks[index + number], self.works[index + number]
            if new[number] != old:
                where = slice(block.place.line - 1, block.last_line)
                lines[where] = _edited(lines[where], old, new[number])
        if not new.is_plain.all():
            lines = [re.sub(r"(?i)^(\s*stijl\s+)1\b", rf"\g<1>{VERSION}", line) for line in lines]
        mark = "\ufeff" if self.text.startswith("\ufeff") else ""
        return Document(mark + self._line_end.join(lines), self.file)


def _positions_in(body: Body) -> Iterator[tuple[Value, Place, Turn | None, int]]:
    for point, place, turn in body.points:
        yield point.at, place, turn, point.axis
        ends = (end for stretch in point.stretches if stretch.extent for end in stretch.extent[:2])
        yield from ((at, place, turn, 1 - point.axis) for at in (*(end.at for end in ends), *point.overs))
    for rectangle, place, turn in body.rectangles:
        yield from ((side, place, turn, number // 2) for number, side in enumerate(rectangle.sides))


def _edited(lines: list[str], old: Composition, new: Composition) -> list[str]:
    """One block's lines, changed."""
    if not _braces_stand_apart(lines):
        lines = [line for _, line in format_lines(lines)]  # so that each statement has a line to itself
    block = next(read_blocks(lines, "", Mistakes()))
    rewrite = Rewrite(block, old, new)
    if rewrite.unrolled:
        lines = unrolled(lines, rewrite.resolver, rewrite.unrolled)
        return _edited(lines, Document("\n".join(lines)).works[0].with_info(id=old.id), new)
    edited: list[tuple[str, bool]] = []  # each line, and whether it is new
    for number, line in enumerate(lines, 1):
        if number not in rewrite.replaced:
            edited.append((line, False))
        elif text := f"{rewrite.replaced[number]}  {comment_of(line)}".strip(" "):
            edited.append((text, True))
        edited += [(statement, True) for statement in rewrite.added[number]]
    aligned = dict(format_lines(line for line, _ in edited))
    return [aligned[number] if is_new else line for number, (line, is_new) in enumerate(edited, 1)]


def _braces_stand_apart(lines: list[str]) -> bool:
    """Whether each opening brace has only its block's or loop's header beside it, and each closing one nothing."""
    for line in lines:
        kinds = [word.kind for word in parse_line(line, "", 0).words if word.kind != "COMMENT"]
        is_header = bool(kinds) and kinds[0] in HEADERS
        if (
            kinds.count("OPEN") != is_header
            or (is_header and kinds[-1] != "OPEN")
            or ("CLOSE" in kinds and len(kinds) > 1)
        ):
            return False
    return True
