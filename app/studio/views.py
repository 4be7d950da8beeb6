"""What the page shows of a text of compositions: a picture, the parts to click, and problems."""

import bisect
import functools
from typing import Any

import stijl
from stijl.engine.extraction.doubts import open_doubts, verdict
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.language.blocks import split_lines
from stijl.grammar.language.document import Document
from stijl.grammar.violations import Violation
from stijl.studio import problems
from stijl.studio.limits import MAX_TEXT_BYTES
from stijl.studio.moving import grid_of
from stijl.studio.parts import parts_of

Answer = dict[str, Any]

MOST_ELSEWHERE = 20  # violations of the other works that are listed


@functools.lru_cache(maxsize=4)
def document_of(text: str) -> Document:
    """Several requests ask about each text."""
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise LimitError(f"this text is too large for the studio, which takes {MAX_TEXT_BYTES:,} bytes")
    return Document(text, problems.TEXT)


def work_of(text: str, index: int) -> Composition:
    works = document_of(text).works
    if not 0 <= index < len(works):
        raise StijlError(f"this text has no composition number {index + 1}")
    return works[index]


def starts_of(text: str) -> list[int]:
    """The line on which each work starts, or else the first of the comments above it."""
    lines, starts = split_lines(text), []
    for source in (info.source for info in document_of(text).works.infos if info.source):
        start = above = source.work.line
        while (above := above - 1) and (first := lines[above - 1].lstrip()[:1]) in ("", "#"):
            start = above if first else start
        starts.append(start)
    return starts


def view(text: str, line: int = 1) -> Answer:
    """The work that stands at this line of the text."""
    if not isinstance(document_of(text).content, Batch):
        return {"sketch": True, "problems": []}
    starts = starts_of(text)
    index = max(bisect.bisect_right(starts, line) - 1, 0)
    work, found = work_of(text, index), _violations(text)
    doubts = open_doubts(work)
    elsewhere = [violation for violation in found if violation.work != index]
    return {
        "index": index,
        "starts": starts,
        "id": work.id,
        "title": work.info.title,
        "canvas": work.canvas,
        "lozenge": work.lozenge,
        "grid": grid_of(work),
        "unit": work.info.unit,
        "svg": stijl.draw(work, "svg").decode(),
        "blank": not (work.pieces or work.paints or work.insets),
        "problems": [problems.of_violation(violation) for violation in found if violation.work == index],
        "doubts": [doubt._asdict() for doubt in doubts],
        "isUnsure": bool(doubts) and verdict(work) == "unsure",
        "elsewhere": list(map(problems.of_violation, elsewhere[:MOST_ELSEWHERE])),
        "illegalOthers": len({violation.work for violation in elsewhere}),
        **parts_of(work),
    }


@functools.lru_cache(maxsize=1)
def _violations(text: str) -> list[Violation]:
    return stijl.check(document_of(text).works).violations
