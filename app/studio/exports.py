"""The files that the page downloads."""

from typing import Annotated, Literal

from pydantic import Field

import stijl
from stijl.grammar.batch import Batch
from stijl.grammar.language.blocks import split_lines
from stijl.grammar.language.document import Document
from stijl.grammar.language.writing import write
from stijl.studio.styles import Styles
from stijl.studio.views import document_of, starts_of, work_of

Format = Literal["svg", "png", "pdf", "stijl", "html"]  # the last is the report

EXPORTED_SIDE = 2048  # pixels, of a PNG


def export(styles: Styles, text: str, index: int, format: Format) -> bytes:
    """One work of a text."""
    return _own_text(text, index).encode() if format == "stijl" else _file(styles, work_of(text, index).batch, format)


def export_all(styles: Styles, texts: Annotated[list[str], Field(min_length=1)], format: Format) -> bytes:
    """The works of a gallery, or the favourites."""
    return _file(styles, Batch.join(document_of(text).works for text in texts), format)


def _file(styles: Styles, works: Batch, format: Format) -> bytes:
    if format == "stijl":
        return write(works).encode()
    if format == "html":
        return stijl.report(works, style=styles.judging(works[0])).html().encode()
    return stijl.draw(works, format, size=EXPORTED_SIDE if format == "png" else None)


def _own_text(text: str, index: int) -> str:
    """A work's lines as they are written, with the comments above it, and with the id that it has among the others."""
    work, lines = work_of(text, index), split_lines(text)
    starts = [1, *starts_of(text)[1:], len(lines) + 1]
    if len(starts) == 2:
        return text
    return Document("\n".join(lines[starts[index] - 1 : starts[index + 1] - 1]).rstrip() + "\n").rewritten(work).text
