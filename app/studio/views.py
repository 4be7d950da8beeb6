"""What the page shows of a text of compositions: a picture, the parts to click, problems and facts."""

import bisect
import functools
from typing import Any, Literal

import stijl
from stijl.api.scoring import CAVEAT
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.language.document import Document
from stijl.studio import problems
from stijl.studio.limits import MAX_TEXT_BYTES
from stijl.studio.parts import parts_of
from stijl.studio.styles import Styles

Answer = dict[str, Any]

EXPORTED_SIDE = 2048  # pixels, of a PNG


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


def view(text: str, line: int = 1) -> Answer:
    """The work that stands at this line of the text."""
    works = document_of(text).content
    if not isinstance(works, Batch):
        return {"sketch": True, "problems": []}
    starts = [info.source.work.line for info in works.infos if info.source]
    return view_of(text, max(bisect.bisect_right(starts, line) - 1, 0)) | {"starts": starts}


def view_of(text: str, index: int) -> Answer:
    work = work_of(text, index)
    return {
        "index": index,
        "id": work.id,
        "title": work.info.title,
        "canvas": work.canvas,
        "unit": work.info.unit,
        "svg": stijl.draw(work, "svg").decode(),
        "problems": [problems.of_violation(violation) for violation in stijl.check(work).violations],
        **parts_of(work),
    }


def facts(styles: Styles, text: str, index: int = 0, style: str = "") -> Answer:
    """The standard measures and, if the style has a judge, the score."""
    work, judging = work_of(text, index), styles.judging(style)
    verdict = _first_row(stijl.score(work, style=judging)) | {"style": judging.name} if judging.judge else None
    return {"measures": _first_row(stijl.describe(work)), "verdict": verdict, "caveat": CAVEAT}


def export(text: str, format: Literal["svg", "png", "pdf"], index: int | None = None) -> bytes:
    """One work or, with no `index`, them all."""
    works = document_of(text).works if index is None else work_of(text, index)
    return stijl.draw(works, format, size=EXPORTED_SIDE if format == "png" else None)


def _first_row(columns: dict[str, Any]) -> Answer:
    return {name: column.tolist()[0] for name, column in columns.items()}
