"""A source text, with its names, comments and places, and edits that keep them."""

from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import StijlError
from stijl.grammar.language.blocks import read_blocks, split_lines
from stijl.grammar.language.formatting import format_lines
from stijl.grammar.language.mistakes import Mistakes
from stijl.grammar.language.reading import parse
from stijl.grammar.language.rewriting import Rewrite
from stijl.grammar.language.statements import parse_line


class Document:
    """A text with no errors, and its `content`: a `Batch` or a `Sketch`. An edit answers with a new document.

    Each work's `info.names` has its names, and `info.source` the place of each of its pieces and paints.
    """

    def __init__(self, text: str, file: str = "<text>") -> None:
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

    def rewritten(self, changed: Composition | Batch, index: int = 0) -> "Document":
        """The document with these works in place of its own, from number `index` on.

        Only the statements that differ are touched, and every comment stays. A name follows its grid point: to where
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
        mark = "\ufeff" if self.text.startswith("\ufeff") else ""
        return Document(mark + self._line_end.join(lines), self.file)


def _edited(lines: list[str], old: Composition, new: Composition) -> list[str]:
    """One block's lines, changed."""
    if not _braces_stand_apart(lines):
        lines = [line for _, line in format_lines(lines)]  # so that each statement has a line to itself
    block = next(read_blocks(lines, "", Mistakes()))
    rewrite = Rewrite(block, old, new)
    edited: list[tuple[str, bool]] = []  # each line, and whether it is new
    for number, line in enumerate(lines, 1):
        if number not in rewrite.replaced:
            edited.append((line, False))
        elif text := f"{rewrite.replaced[number]}  {_comment_of(line)}".strip(" "):
            edited.append((text, True))
        edited += [(statement, True) for statement in rewrite.added[number]]
    aligned = dict(format_lines(line for line, _ in edited))
    return [aligned[number] if is_new else line for number, (line, is_new) in enumerate(edited, 1)]


def _comment_of(line: str) -> str:
    return "".join(line[word.span] for word in parse_line(line, "", 0).words if word.kind == "COMMENT")


def _braces_stand_apart(lines: list[str]) -> bool:
    """Whether the first line is the block's opening and its brace, and the last is a brace alone."""
    return [len(parse_line(line, "", 0).statements) for line in (lines[0], lines[-1])] == [2, 1]
