"""Doubts, which a work carries in its metadata until their parts are corrected, and the verdict that they allow."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from stijl.grammar.batch import Composition
from stijl.grammar.boxes import faces
from stijl.grammar.legality import find_faults
from stijl.grammar.words import DIRECTIONS, WHITE

Sides = tuple[float, float, float, float]  # left, top, right, bottom
Verdict = Literal["legal", "illegal", "unsure"]

KEY = re.compile(r"doubt-\d+")
DECISIVE = "decisive"
UNCHANGED = 0.03  # formats round lengths, so a part within this of what was read is as it was read
TOUCHING = 0.01  # of the longer side: how near to a doubt's box a violation is doubted too


class Doubt(NamedTuple):
    """A part that the picture does not settle. Its confidence is the chance that the part was read right."""

    message: str
    confidence: float
    box: Sides  # in canvas units
    piece: int | None = None  # its number among the pieces as they were read, if it is one
    paint: int | None = None
    part: str = "region"  # or "vertical", "horizontal", "color" or "canvas"
    decisive: bool = False  # whether the work's legality turns on it
    key: str = ""  # in the work's metadata

    def __str__(self) -> str:
        left, top, right, bottom = self.box
        x, y = (left + right) / 2, (top + bottom) / 2
        return f"at ({x:.4g}, {y:.4g}), {self.message} (confidence {self.confidence:.2f})"


def confidence(doubts: Iterable[Doubt]) -> float:
    """The chance that all these parts were read right."""
    return math.prod(doubt.confidence for doubt in doubts)


def verdict(work: Composition) -> Verdict:
    """Illegal only for a violation in plain view. One that a doubt touches may be a misreading."""
    doubts, reach = open_doubts(work), TOUCHING * max(work.canvas)
    boxes = np.array([doubt.box for doubt in doubts if doubt.decisive]).reshape(-1, 4)
    for fault in find_faults(work.batch):
        place = np.array([fault["x"], fault["y"]])
        if not ((boxes[:, :2] - reach <= place) & (place <= boxes[:, 2:] + reach)).all(axis=1).any():
            return "illegal"
    return "unsure" if len(boxes) else "legal"


def with_doubts(work: Composition, doubts: Sequence[Doubt]) -> Composition:
    """In place of any that it had. Each is stored with its box, in shares, and with what the work has there."""
    earlier = {doubt.key for doubt, _ in _stored(work)}
    entries = {key: text for key, text in work.info.meta.items() if key not in earlier}
    for number, doubt in enumerate(doubts, 1):
        numbers = np.divide(doubt.box, work.canvas * 2), _state(work, doubt.part, doubt.box)
        box, state = (" ".join(f"{value:.4g}" for value in values) for values in numbers)
        fields = [doubt.message, f"{doubt.confidence:g}", doubt.part, box, state, *[DECISIVE] * doubt.decisive]
        entries[doubt.key or f"doubt-{number}"] = " | ".join(fields)
    return work.with_info(meta=entries)


def open_doubts(work: Composition) -> list[Doubt]:
    """The stored doubts whose parts still stand as they were read."""
    return [
        doubt
        for doubt, read in _stored(work)
        if len(now := _state(work, doubt.part, doubt.box)) == len(read) and np.allclose(now, read, 0, UNCHANGED)
    ]


def without_doubt(work: Composition, key: str) -> Composition:
    return work.with_info(meta={name: text for name, text in work.info.meta.items() if name != key}, comments=None)


def _stored(work: Composition) -> Iterator[tuple[Doubt, list[float]]]:
    for key, text in work.info.meta.items():
        if not KEY.fullmatch(key):
            continue
        try:
            message, chance, part, box, state, *flags = text.split(" | ")
            left, top, right, bottom = (
                float(share) * side for share, side in zip(box.split(), work.canvas * 2, strict=True)
            )
            doubt = Doubt(message, float(chance), (left, top, right, bottom), None, None, part, DECISIVE in flags, key)
            read = [float(value) for value in state.split()]
        except ValueError:
            continue  # the user's own metadata
        if left < right and top < bottom and 0 <= doubt.confidence <= 1:
            yield doubt, read


def _state(work: Composition, part: str, box: Sides) -> list[float]:
    """What a work has of one part within a box, as numbers that do not depend on its size."""
    if part == "canvas":
        return [math.log(work.canvas[0] / work.canvas[1])] if min(work.canvas) > 0 else []
    if part in DIRECTIONS:
        return _lines_in(work, DIRECTIONS.index(part), box)
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    color = next((p.color for p in work.paints if p.left <= x < p.right and p.top <= y < p.bottom), WHITE)
    return [color] if part == "color" else [*_lines_in(work, 0, box), *_lines_in(work, 1, box), color]


def _lines_in(work: Composition, axis: int, box: Sides) -> list[float]:
    """How much of the box's length the lines of one direction run through, and how much of its area they cover."""
    (low, high), (start, end) = box[axis::2], box[1 - axis :: 2]
    length = area = 0.0
    for piece in work.pieces:
        near, far = faces(piece.at, piece.width, work.canvas[axis])
        across = min(far, high) - max(near, low)
        along = min(piece.end - piece.end_gap, end) - max(piece.start + piece.start_gap, start)
        if piece.axis == axis and across > 0 and along > 0:
            length += along / (end - start)
            area += along / (end - start) * across / (high - low)
    return [length, area / 4]  # rounding moves a thin line's faces by much of its width
