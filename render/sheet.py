"""Contact sheets: works hung in rows on a wall, with captions."""

import math

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.info import Info
from stijl.grammar.words import X, Y
from stijl.render.annotation import MARGIN, annotations
from stijl.render.drawing import Drawing
from stijl.render.fonts import shortened
from stijl.render.page import Label, Mark, Page, Plate
from stijl.render.raster import fitted

WALL, SHADOW, TITLE, DETAIL = 0xDDDCD8, 0xBDBCB7, 0x26262A, 0x66666A
SHAPE = 1.5  # of a sheet, roughly: width over height
SMALLEST_TYPE = 7  # pixels; captions that would be smaller are left out

# In longer sides of one work:
SPACING, BORDER, CAPTION_TYPE = 0.13, 0.16, 0.046


def sheet(works: Batch, drawing: Drawing, footnote: str = "") -> Page:
    count, shapes = len(works), works.geometry.canvas / works.geometry.canvas.max(axis=1, keepdims=True)
    usual_side = 640 if drawing.annotate else int(np.clip(2400 / math.sqrt(count * SHAPE), 120, 400))
    slot_width = max(shapes[:, X].max(), 0.6)
    columns = min(drawing.columns or _columns(count, slot_width / shapes[:, Y].max()), count)
    margin = MARGIN if drawing.annotate else 0.0

    # Lettering is set in proportion to the works' side, but no smaller than can be read.
    type_size = max(CAPTION_TYPE * (0.6 if drawing.annotate else 1), 9.5 / usual_side)
    captions = [_caption(works.info(i)) for i in range(count)] if drawing.captions else []
    row_heights = np.maximum.reduceat(shapes[:, Y], np.arange(0, count, columns)) + margin
    under = (1.4 * max(map(len, captions), default=0) + 0.3 * bool(captions)) * type_size + SPACING * 0.8
    bottoms = BORDER + np.cumsum(row_heights + under) - under
    pitch = slot_width + margin + SPACING
    extent = np.array([2 * BORDER + columns * pitch - SPACING, bottoms[-1] + under + BORDER - SPACING * 0.8])
    note_size = max(type_size, extent[X] / 110)
    extent[Y] += 2.5 * note_size * bool(footnote)
    side = drawing.size / extent.max() if drawing.size else usual_side

    sizes, places = fitted(shapes, max(side, 1)), np.arange(count)
    slots = (BORDER + margin + places % columns * pitch) * side
    corners = np.rint(np.column_stack([slots, bottoms[places // columns] * side - sizes[:, Y]]))
    width, height = np.maximum(np.rint(extent * side), 1).astype(int).tolist()

    marks: list[Mark] = []
    for i, ((left, top), (right, bottom)) in enumerate(zip(corners.tolist(), (corners + sizes).tolist(), strict=True)):
        if side >= 40:
            marks += _shadow(left, top, right, bottom, max(1, round(side / 250)))
        if captions and (size := type_size * side) >= SMALLEST_TYPE:
            room = (pitch - SPACING / 2) * side
            for line, (text, shade) in enumerate(zip(captions[i], (TITLE, DETAIL), strict=False)):
                marks.append(
                    Label(shortened(text, size, room), left, round(bottom + (1.7 + 1.4 * line) * size), size, shade)
                )
    if drawing.annotate:
        marks += annotations(works, corners, sizes)
    if footnote:
        marks.append(
            Label(footnote, BORDER * side, height - BORDER * side - 0.3 * note_size * side, note_size * side, TITLE)
        )
    return Page((width, height), WALL, works, corners, sizes, marks)


def _columns(count: int, slot_shape: float) -> int:
    """So many that the sheet is near its usual shape, and the last row is full if it can be."""

    def awkwardness(columns: int) -> float:
        rows = math.ceil(count / columns)
        return abs(math.log(columns * slot_shape / rows / SHAPE)) + 0.5 * (rows * columns - count) / columns

    return count if count <= 3 else min(range(1, count + 1), key=awkwardness)


def _caption(info: Info) -> list[str]:
    years = "–".join(str(year) for year in dict.fromkeys((info.year, info.finished)) if year is not None)
    details = [info.id if info.title else "", years, info.state and f"{info.state} state", info.change]
    return [line for line in (info.title or info.id, " · ".join(filter(None, details))) if line]


def _shadow(left: float, top: float, right: float, bottom: float, depth: int) -> list[Plate]:
    """It also shows where a work ends whose white is as dark as the wall."""
    return [
        Plate(left - 1, top - 1, right + 1, bottom + 1, None, rim=SHADOW, rim_width=1),
        Plate(right, top + depth, right + 1 + depth, bottom + 1 + depth, SHADOW),
        Plate(left + depth, bottom, right, bottom + 1 + depth, SHADOW),
    ]
