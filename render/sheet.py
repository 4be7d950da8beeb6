"""Contact sheets: works hung in rows on a wall, with captions."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats
from stijl.grammar.info import Info
from stijl.grammar.ink import BOTTOM, LEFT
from stijl.grammar.lozenges import tips
from stijl.grammar.words import X, Y
from stijl.render.annotation import MARGIN, annotations
from stijl.render.drawing import Drawing
from stijl.render.fonts import shortened
from stijl.render.page import Label, Mark, Page, Plate, Polygon, rim_around
from stijl.render.raster import fitted

WALL, SHADOW, TITLE, DETAIL = 0xD9D8D3, 0xB9B8B3, 0x26262A, 0x626266
SHAPE = 1.5  # of a sheet, roughly: width over height
LARGEST_UNASKED = 9000  # pixels on a sheet's longer side, when no size is given
SMALLEST_TYPE, SMALLEST_CAPTIONED, SMALLEST_SHADOWED = 9, 80, 40  # pixels; the last two are a work's longer side

# In longer sides of one work:
SPACING, BORDER, CAPTION_TYPE, ANNOTATED_CAPTION_TYPE = 0.13, 0.16, 0.046, 0.028
FIRST_BASELINE, LEADING = 1.7, 1.4  # in type sizes


class Wall(NamedTuple):
    """Where works hang, in longer sides of one work. Those in a row stand on one line."""

    feet: Floats  # [work, axis]: its bottom left
    extent: Floats
    pitch: float  # from one column to the next


def sheet(works: Batch, drawing: Drawing, footnote: str = "") -> Page:
    shapes = works.geometry.canvas / works.geometry.canvas.max(axis=1, keepdims=True)
    rough_side = _side(_hang(shapes, drawing, 0.0, footnote), drawing)
    captioned = drawing.captions and rough_side >= SMALLEST_CAPTIONED
    captions = [_caption(works.info(i)) if captioned else [] for i in range(len(works))]
    type_size = max(ANNOTATED_CAPTION_TYPE if drawing.annotate else CAPTION_TYPE, SMALLEST_TYPE / rough_side)
    wall = _hang(shapes, drawing, LEADING * type_size * max(map(len, captions)), footnote)

    side = _side(wall, drawing)
    sizes, feet = fitted(shapes, side), np.rint(wall.feet * side)
    corners = feet - sizes * (0, 1)
    width, height = np.maximum(np.rint(wall.extent * side), 1).astype(int).tolist()
    marks: list[Mark] = []
    boxes = np.hstack([corners, corners + sizes]).tolist()
    for box, lozenge, caption in zip(boxes, works.geometry.lozenge.tolist(), captions, strict=True):
        if side >= SMALLEST_SHADOWED:
            marks += _shadow(box, lozenge, max(1, round(side / 250)))
        marks += _lettered(caption, box[LEFT], box[BOTTOM], type_size * side, (wall.pitch - SPACING / 2) * side)
    if drawing.annotate:
        marks += annotations(works, corners, sizes)
    if footnote:
        marks.append(Label(footnote, BORDER * side, height - BORDER * side, _note_size(wall.extent[X]) * side, TITLE))
    return Page((width, height), WALL, works, corners, sizes, marks)


def _hang(shapes: Floats, drawing: Drawing, caption_height: float, footnote: str) -> Wall:
    count, widest, margin = len(shapes), max(shapes[:, X].max(), 0.6), MARGIN if drawing.annotate else 0.0
    columns = min(drawing.columns or _columns(count, widest / shapes[:, Y].max()), count)
    pitch, under = widest + margin + SPACING, caption_height + SPACING
    row_heights = np.maximum.reduceat(shapes[:, Y], np.arange(0, count, columns)) + margin
    bottoms = BORDER + np.cumsum(row_heights + under) - under
    row, column = np.divmod(np.arange(count), columns)
    width = 2 * BORDER + columns * pitch - SPACING
    height = bottoms[-1] + caption_height + BORDER + (2.2 * _note_size(width) if footnote else 0)
    return Wall(np.column_stack([BORDER + margin + column * pitch, bottoms[row]]), np.array([width, height]), pitch)


def _side(wall: Wall, drawing: Drawing) -> float:
    """The pixels on each work's longer side."""
    if drawing.size:
        return float(drawing.size / wall.extent.max())
    usual = 640 if drawing.annotate else np.clip(2400 // math.sqrt(len(wall.feet) * SHAPE), 120, 400)
    return float(min(usual, LARGEST_UNASKED / wall.extent.max()))


def _note_size(sheet_width: float) -> float:
    return max(CAPTION_TYPE, sheet_width / 100)


def _columns(count: int, slot_shape: float) -> int:
    """So many that the sheet is near its usual shape, and the last row is full if it can be."""

    def awkwardness(columns: int) -> float:
        rows = math.ceil(count / columns)
        return abs(math.log(columns * slot_shape / rows / SHAPE)) + (rows * columns - count) / columns

    return count if count <= 3 else min(range(1, count + 1), key=awkwardness)


class Line(NamedTuple):
    text: str
    keeps_end: bool = False  # the ids of one run differ only there


def _caption(info: Info) -> list[Line]:
    years = "–".join(str(year) for year in dict.fromkeys((info.year, info.finished)) if year is not None)
    details = [info.change or (info.id if info.title else ""), years, info.state and f"{info.state} state"]
    second = " · ".join(filter(None, details))
    lines = Line(info.title or info.id, not info.title), Line(second, second == info.id)
    return [line for line in lines if line.text]


def _lettered(caption: list[Line], left: float, top: float, size: float, room: float) -> Iterator[Label]:
    for number, (text, keeps_end) in enumerate(caption):
        baseline = round(top + (FIRST_BASELINE + LEADING * number) * size)
        yield Label(shortened(text, size, room, keeps_end), left, baseline, size, DETAIL if number else TITLE)


def _shadow(box: list[float], lozenge: bool, depth: int) -> list[Mark]:
    """It also shows where a work ends whose white is as dark as the wall."""
    (left, top, right, bottom), rim = box, rim_around(box, lozenge, SHADOW)
    if lozenge:
        lower = tips(left - 1, top - 1, right + 1, bottom + 1)[1:]
        return [rim, Polygon([*lower, *((x, y + 1.5 * depth) for x, y in reversed(lower))], SHADOW)]
    return [
        rim,
        Plate(right, top + depth, right + 1 + depth, bottom + 1 + depth, SHADOW),
        Plate(left + depth, bottom, right, bottom + 1 + depth, SHADOW),
    ]
