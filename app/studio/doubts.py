"""Keeps a text's doubts true: one whose part was corrected leaves the text, with the comment that points at it."""

import re
from collections.abc import Callable

from stijl.engine.extraction.doubts import KEY, open_doubts
from stijl.grammar.batch import Composition
from stijl.grammar.language.blocks import split_lines
from stijl.grammar.language.document import Document

Gist = tuple[str, str]  # what a comment and an entry both say of a doubt: its message and its confidence

ENTRY = re.compile(r"(.*?) \| (\d\.?\d*) \| ")
POINTERS = re.compile(r"\s*# doubt: (at \(.*\(confidence [\d.]+\))$")
POINTER = re.compile(r"(at \([^)]*\), (.*?) \(confidence ([\d.]+)\))")


def without_doubts(work: Composition, kept: set[str]) -> Composition:
    """With only the doubts of these keys."""
    meta = work.info.meta.items()
    return work.with_info(meta={key: text for key, text in meta if key in kept or not _is_doubt(key, text)})


def without_ended(document: Document, earlier: Document) -> Document:
    """`earlier` is the same text before an edit, which may have taken a doubt out of the metadata."""
    if "doubt" not in earlier.text:
        return document
    for index, work in enumerate(document.works):
        if (tidied := without_doubts(work, {doubt.key for doubt in open_doubts(work)})).info != work.info:
            document = document.rewritten(tidied, index)
    ended = _stored(earlier) - _stored(document)
    text = without_pointers(document.text, lambda doubt: doubt in ended)
    return document if text == document.text else Document(text, document.file)


def without_pointers(text: str, goes: Callable[[Gist], bool] = lambda doubt: True) -> str:
    """Without the comments that point at doubts, or at some of them."""
    lines = [(line, _without_pointers(line, goes)) for line in split_lines(text)]
    return "\n".join(now for was, now in lines if now or not was)


def _is_doubt(key: str, text: str) -> bool:
    return bool(KEY.fullmatch(key) and ENTRY.match(text))


def _stored(document: Document) -> set[Gist]:
    entries = (ENTRY.match(text) for info in document.works.infos for text in info.meta.values())
    return {(entry[1], f"{float(entry[2]):.2f}") for entry in entries if entry}


def _without_pointers(line: str, goes: Callable[[Gist], bool]) -> str:
    if not (comment := POINTERS.search(line)):
        return line
    kept = [whole for whole, message, confidence in POINTER.findall(comment[1]) if not goes((message, confidence))]
    return line[: comment.start(1)] + "; ".join(kept) if kept else line[: comment.start()]
