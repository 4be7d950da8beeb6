"""A work beside a map of how surprising each of its parts is, with the most surprising numbered as in a key."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from stijl.grammar.batch import Composition
from stijl.grammar.words import X, Y
from stijl.render.annotation import FAINT, PAPER, PENCIL, badge
from stijl.render.drawing import Drawing
from stijl.render.fonts import shortened
from stijl.render.page import Label, Mark, Page, Plate
from stijl.render.raster import fitted

USUAL_SIZE = 1600
MOST_LISTED, LISTED_FROM = 6, 0.1  # choices, and how common the commonest may be
RULE, USUAL_LINE, USUAL_AREA, RAREST = 0xBBBBBB, 0xB4B4B8, 0xEDEDEF, 0xC4004F
MARGIN, SPACING, TYPE, LEADING = 0.08, 0.1, 0.03, 0.05  # in longer sides of the work

Sides = tuple[float, ...]


class Surprise(Protocol):
    @property
    def sides(self) -> Sides | None: ...
    @property
    def log_prob(self) -> float: ...
    @property
    def commonness(self) -> float: ...


def surprise_page(work: Composition, surprises: Sequence[Surprise], style: str, drawing: Drawing) -> Page:
    """`surprises` come the rarest first."""
    shape = np.array(work.canvas) / max(work.canvas)
    listed = [each for each in surprises[:MOST_LISTED] if each.commonness < LISTED_FROM]
    slot, key_top = max(shape[X], 0.75) + SPACING, MARGIN + shape[Y] + 2.6 * LEADING
    extent = np.array([2 * (MARGIN + slot) - SPACING, key_top + len(listed) * LEADING + MARGIN])
    side = (drawing.size or USUAL_SIZE) / extent.max()
    sizes, size = fitted(shape[None], side), TYPE * side
    corners = np.rint(np.array([[MARGIN, MARGIN], [MARGIN + slot, MARGIN]]) * side)

    def placed(sides: Sides, reach: float = 0.0) -> tuple[float, float, float, float]:
        scaled = np.tile(corners[1], 2) + np.array(sides) * np.tile(sizes[0] / work.canvas, 2)
        left, top, right, bottom = np.rint(scaled + reach * np.array([-1, -1, 1, 1])).tolist()
        return left, top, right, bottom

    rarest = {each.sides: each.commonness for each in reversed(surprises) if each.sides}
    marks: list[Mark] = []
    for sides, commonness in sorted(rarest.items(), key=lambda part: (_flat_sides(part[0]), -part[1])):
        if _flat_sides(sides) < 2 or commonness < LISTED_FROM:
            usual, reach = (USUAL_LINE, 0.2 * size * _flat_sides(sides)) if _flat_sides(sides) else (USUAL_AREA, 0.0)
            marks.append(Plate(*placed(sides, reach), _heat(usual, commonness)))
    total = sum(each.log_prob for each in surprises)
    captions = work.info.title or work.id, f"Style '{style}': log density {total:.1f}"
    for (left, top), caption in zip(corners.tolist(), captions, strict=True):
        right, bottom = left + sizes[0, X], top + sizes[0, Y]
        marks.append(Plate(left - 1, top - 1, right + 1, bottom + 1, None, rim=RULE, rim_width=1))
        marks.append(
            Label(shortened(caption, size, (slot - SPACING / 3) * side), left, bottom + 1.6 * size, size, PENCIL)
        )
    room = (extent[X] - 2 * MARGIN) * side
    for number, each in enumerate(listed):
        x, y = MARGIN * side, (key_top + number * LEADING) * side
        marks += badge(number + 1, x + 0.7 * size, y - 0.35 * size, size)
        marks.append(Label(shortened(str(each), size, room - 2 * size), x + 2 * size, y, size, PENCIL))
        if each.sides:
            left, top, right, bottom = placed(each.sides)
            aside = 1.5 * size * sum(other.sides == each.sides for other in listed[:number])
            marks += badge(number + 1, (left + right) / 2 + aside, (top + bottom) / 2, size)
    note = "Gray is usual, and the redder the rarer. '1 in 50' is how often the style makes so unlikely a choice there."
    baseline = (key_top + (len(listed) + 0.3) * LEADING) * side
    marks.append(Label(shortened(note, 0.85 * size, room), MARGIN * side, baseline, 0.85 * size, FAINT))
    width, height = np.maximum(np.rint(extent * side), 1).astype(int).tolist()
    return Page((width, height), PAPER, work.batch, corners[:1], sizes, marks)


def _flat_sides(sides: Sides) -> int:
    """0 for an area, 1 for a line, and 2 for an end."""
    return (sides[0] == sides[2]) + (sides[1] == sides[3])


def rarity(commonness: float) -> float:
    """From 0 at 1 in 5, to 1 at 1 in 500."""
    return min(max(math.log10(0.2 / max(commonness, 1e-9)) / 2, 0.0), 1.0)


def _heat(usual: int, commonness: float) -> int:
    part = rarity(commonness)
    return sum(round((usual >> bits & 255) * (1 - part) + (RAREST >> bits & 255) * part) << bits for bits in (0, 8, 16))
