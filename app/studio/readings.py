"""What is done to the reading of a photograph as a whole. Its corrections and its open doubts go along."""

import math
import re
from dataclasses import replace

import numpy as np

import stijl
from stijl.engine.extraction.doubts import Doubt, open_doubts, with_doubts, without_doubt
from stijl.engine.extraction.hints import read_canvas
from stijl.engine.extraction.plausibility import doubts_of_shape, require_shape
from stijl.grammar.batch import Composition
from stijl.grammar.info import Comments
from stijl.grammar.language.blocks import read_blocks, split_lines
from stijl.grammar.language.mistakes import Mistakes
from stijl.grammar.language.unrolling import comment_of
from stijl.grammar.language.writing import encode
from stijl.grammar.words import MAX_GAP, Y
from stijl.studio.doubts import without_doubts, without_ended, without_pointers
from stijl.studio.edits import answer, rewritten
from stijl.studio.moving import moved
from stijl.studio.parts import Box
from stijl.studio.views import Answer, document_of, work_of

Size = tuple[float, float]

OTHER_DIRECTION = {"vertical": "horizontal", "horizontal": "vertical"}
MADE_UP_NAME = re.compile(r"[xy]\d+")  # it tells the axis, so it cannot turn


def settle(text: str, index: int, key: str) -> Answer:
    """Tick off a doubt."""
    return rewritten(text, index, without_doubt(work_of(text, index), key))


def tidy(text: str) -> Answer:
    return {"text": without_ended(document_of(text), document_of(text)).text}


def restore(text: str, index: int, hidden: list[Box]) -> Answer:
    """The sketch in which these boxes, given in shares of the canvas, are unknown."""
    return {"text": stijl.vary(without_doubts(work_of(text, index), set()), hide=hidden).text}


def resize(text: str, index: int, size: str, seen: Size | None = None, force: bool = False) -> Answer:
    """`seen` is the size that the work has in its photograph. No `size` only takes away its unit."""
    work = work_of(text, index)
    return rewritten(text, index, sized(work, size, seen or work.canvas, force) if size else work.with_info(unit=""))


def sized(work: Composition, size: str, seen: Size, force: bool) -> Composition:
    (canvas, unit), old = read_canvas(size), work.canvas
    if not force:
        require_shape(canvas, np.array(seen))
    digits = 4 - round(math.log10(2 * max(canvas)))  # no more than a photograph gives

    def scaled(axis: int, length: float) -> float:
        return canvas[axis] if length == old[axis] else round(length * canvas[axis] / old[axis], digits)

    def gap(axis: int, length: float) -> float:
        widest = math.floor(MAX_GAP * canvas[axis] * 10**digits) / 10.0**digits
        return min(scaled(axis, length), widest) if length <= MAX_GAP * old[axis] else scaled(axis, length)

    stretched = [doubt.message for doubt in doubts_of_shape(old, np.array(seen))]
    doubts = [
        doubt._replace(box=tuple(np.multiply(doubt.box, np.divide(canvas * 2, old * 2))))
        for doubt in open_doubts(work)
        if doubt.message not in stretched
    ]
    doubts += [doubt._replace(key="doubt-0") for doubt in doubts_of_shape(canvas, np.array(seen))]
    return with_doubts(without_doubts(moved(work, scaled, scaled, gap), set()), doubts).with_info(unit=unit)


def turn(text: str, index: int) -> Answer:
    """A quarter turn clockwise. Every statement changes, so the work is written anew, with its comments."""
    work, lines = work_of(text, index), split_lines(text)
    block = list(read_blocks(lines, "", Mistakes()))[index]
    doubts = [_turned(doubt, work.canvas[Y]) for doubt in open_doubts(work)]
    turned = stijl.transform(work, turn=90)[0]
    names = {name: point for name, point in turned.info.names.items() if not MADE_UP_NAME.fullmatch(name)}
    where = slice(block.place.line - 1, block.last_line)
    info = replace(work.info, names=names, comments=_comments(work, dict(list(enumerate(lines, 1))[where])))
    turned = with_doubts(without_doubts(turned.with_info(**vars(info)), set()), doubts)
    lines[where] = encode(turned.batch).decode().strip().split("\n")
    return answer(document_of("\n".join(lines)), index)


def _turned(doubt: Doubt, height: float) -> Doubt:
    left, top, right, bottom = doubt.box
    message, part = (
        re.sub("|".join(OTHER_DIRECTION), lambda word: OTHER_DIRECTION[word[0]], text)
        for text in (doubt.message, doubt.part)
    )
    return doubt._replace(message=message, part=part, box=(height - bottom, left, height - top, right))


def _comments(work: Composition, lines: dict[int, str]) -> Comments:
    """From a work's lines by number. One that stands beside a piece or a paint stays beside it."""
    notes = {number: comment_of(without_pointers(line)).lstrip("# ") for number, line in lines.items()}
    assert work.info.source
    pieces, paints = (
        {number: notes.pop(place.line, "") for number, place in enumerate(places)}
        for places in (work.info.source.pieces, work.info.source.paints)
    )
    return Comments("\n".join(notes.values()), pieces, paints)
