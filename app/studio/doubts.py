"""Keeps a text's doubts true: one whose part was corrected leaves the text, with the comment that points at it."""

import re
from collections.abc import Collection

from stijl.engine.extraction.doubts import KEY, open_doubts
from stijl.grammar.batch import Composition
from stijl.grammar.language.blocks import split_lines
from stijl.grammar.language.document import Document

POINTERS = re.compile(r"\s*# doubt: (at \(.*\(confidence [\d.]+\))$")
POINTER = re.compile(r"(at \([^)]*\), (.*?) \(confidence ([\d.]+)\))")


def without_doubts(work: Composition, kept: set[str]) -> Composition:
    """With only the doubts of these keys."""
    meta = work.info.meta.items()
    return work.with_info(meta={key: text for key, text in meta if key in kept or not _is_doubt(key, text)})


def without_ended(document: Document) -> Document:
    if "doubt" not in document.text:
        return document
    standing = set()
    for index, work in enumerate(document.works):
        doubts = open_doubts(work)
        standing |= {(doubt.message, f"{doubt.confidence:.2f}") for doubt in doubts}
        if (tidied := without_doubts(work, {doubt.key for doubt in doubts})).info != work.info:
            document = document.rewritten(tidied, index)
    text = without_pointers(document.text, standing)
    return document if text == document.text else Document(text, document.file)


def without_pointers(text: str, standing: Collection[tuple[str, str]] = ()) -> str:
    """Without the comments that point at doubts, but for those whose message and confidence are `standing`."""
    lines = [(line, _with_pointers(line, standing)) for line in split_lines(text)]
    return "\n".join(now for was, now in lines if now or not was)


def _is_doubt(key: str, text: str) -> bool:
    return bool(KEY.fullmatch(key)) and " | " in text


def _with_pointers(line: str, standing: Collection[tuple[str, str]]) -> str:
    if not (comment := POINTERS.search(line)):
        return line
    kept = [whole for whole, *doubt in POINTER.findall(comment[1]) if tuple(doubt) in standing]
    return line[: comment.start(1)] + "; ".join(kept) if kept else line[: comment.start()]
