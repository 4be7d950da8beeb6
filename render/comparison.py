"""Two works side by side, and a third panel with the edits between them, numbered as in a key below."""

import math
from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from stijl.grammar.batch import Batch, Composition
from stijl.grammar.ink import LINE, ink
from stijl.grammar.words import WHITE, X, Y
from stijl.render.annotation import FAINT, PAPER, PENCIL, badge
from stijl.render.drawing import Drawing
from stijl.render.fonts import shortened
from stijl.render.page import Label, Mark, Page, Plate, hidden_corners, rim_around
from stijl.render.palettes import shades_of
from stijl.render.raster import fitted

USUAL_SIZE = 2400
MOST_LISTED, MOST_MARKED = 40, 200
LONGEST_ID = 12  # a longer one mostly repeats the title
RULE, GHOST = 0xBBBBBB, 0xCFCFCF
# Hues that readers with any kind of colour vision can tell apart.
GAINED, LOST, MOVED, RESIZED = 0x009E73, 0xD55E00, 0x0072B2, 0xCC79A7
SHADES = {"added": GAINED, "lengthened": GAINED, "removed": LOST, "shortened": LOST, "moved": MOVED}
SHADES |= {"widened": RESIZED, "narrowed": RESIZED, "recolored": PENCIL, "rewoven": RESIZED, "reshaped": PENCIL}

# In longer sides of a work:
MARGIN, SPACING, TYPE, LEADING = 0.08, 0.1, 0.03, 0.05

Box = tuple[float, float, float, float]


class Edit(Protocol):
    """Its boxes are on the unit square."""

    @property
    def kind(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def old_box(self) -> Box | None: ...
    @property
    def new_box(self) -> Box | None: ...


def comparison_page(a: Composition, b: Composition, edits: Sequence[Edit], note: str, drawing: Drawing) -> Page:
    canvases = np.array([a.canvas, b.canvas, b.canvas])
    shapes = canvases / canvases.max(axis=1, keepdims=True)
    slots = np.maximum(shapes[:, X], 0.7) + SPACING
    lefts, foot = MARGIN + np.cumsum(slots) - slots, MARGIN + shapes[:, Y].max()
    rows, key_top = math.ceil(min(len(edits), MOST_LISTED) / 2), foot + 4 * LEADING
    if len(edits) > MOST_LISTED:
        note = f"The first {MOST_LISTED} of {len(edits):,} edits are listed. {note}"
    extent = np.array([2 * MARGIN + slots.sum() - SPACING, key_top + (rows + 0.4) * LEADING + MARGIN])
    side = (drawing.size or USUAL_SIZE) / extent.max()
    sizes, size = fitted(shapes, side), TYPE * side
    corners = np.rint(np.column_stack([lefts * side, foot * side - sizes[:, Y]]))
    panels: list[Box] = [tuple(box) for box in np.hstack([corners, corners + sizes]).tolist()]

    marks = [*_Diagram(panels[2], size).marks(b, edits[:MOST_MARKED], drawing)]
    captions = _caption("A", a), _caption("B", b), ("From A to B", f"{len(edits):,} edit{'s' * (len(edits) != 1)}")
    for work, panel, caption, slot in zip((a, b, b), panels, captions, slots, strict=True):
        marks.append(rim_around(panel, work.lozenge, RULE))
        left, _, _, bottom = panel
        for line, (text, shade) in enumerate(zip(caption, (PENCIL, FAINT), strict=True)):
            baseline = bottom + (1.2 + 0.9 * line) * LEADING * side
            marks.append(Label(shortened(text, size, (slot - SPACING / 3) * side), left, baseline, size, shade))
    room = (extent[X] - 2 * MARGIN) / 2 * side
    for number, edit in enumerate(edits[:MOST_LISTED]):
        x, y = MARGIN * side + number // rows * room, (key_top + number % rows * LEADING) * side
        text = shortened(f"{edit.kind.capitalize()}: {edit.text}", size, room - 3 * size)
        marks += [
            *badge(number + 1, x + 0.7 * size, y - 0.35 * size, size, SHADES[edit.kind]),
            Label(text, x + 2 * size, y, size, PENCIL),
        ]
    note = shortened(f"Positions are shares of the canvas, from its top left. {note}", 0.85 * size, 2 * room)
    marks.append(Label(note, MARGIN * side, (key_top + (rows + 0.4) * LEADING) * side, 0.85 * size, FAINT))
    width, height = np.maximum(np.rint(extent * side), 1).astype(int).tolist()
    return Page((width, height), PAPER, Batch.join([a, b]), corners[:2], sizes[:2], marks)


def _caption(letter: str, work: Composition) -> tuple[str, str]:
    info = work.info
    years = "–".join(str(year) for year in dict.fromkeys((info.year, info.finished)) if year)
    details = (
        info.state and f"{info.state} state",
        years,
        info.change or (info.id if info.title and len(info.id) <= LONGEST_ID else ""),
    )
    return f"{letter}: {info.title or info.id}", " · ".join(filter(None, details))


def _paler(shade: int, part: float) -> int:
    return sum(round(255 - part * (255 - (shade >> bits & 255))) << bits for bits in (0, 8, 16))


class _Diagram:
    """The second work, faded. What has come is solid on it, and what has gone is in outline."""

    def __init__(self, panel: Box, size: float) -> None:
        self.panel, self.size = panel, size
        self.taken: list[tuple[float, float]] = []

    def marks(self, work: Composition, edits: Sequence[Edit], drawing: Drawing) -> Iterator[Mark]:
        drawn = ink(work.batch.geometry, work.batch.effort)
        boxes, shades = (drawn.boxes / np.tile(work.canvas, 2)).tolist(), shades_of(work.batch, drawn, drawing.palette)
        for box, color, shade in zip(boxes, drawn.colors.tolist(), shades.tolist(), strict=True):
            faded = GHOST if color == LINE else PAPER if color == WHITE else _paler(shade, 0.22)
            yield Plate(*self.placed(box), faded)
        for edit in sorted(edits, key=lambda edit: edit.kind != "recolored"):
            yield from self.shapes(edit)
        yield from hidden_corners(self.panel, PAPER) if work.lozenge else ()
        for number, edit in enumerate(edits, 1):
            yield from badge(
                number, *self.spot(edit.new_box or edit.old_box or (0, 0, 1, 1)), self.size, SHADES[edit.kind]
            )

    def placed(self, box: Sequence[float]) -> Box:
        left, top, right, bottom = self.panel
        x0, x1 = (round(left + x * (right - left)) for x in box[::2])
        y0, y1 = (round(top + y * (bottom - top)) for y in box[1::2])
        least = round(self.size / 8)  # a seam has no width of its own
        return x0, y0, max(x1, x0 + least), max(y1, y0 + least)

    def shapes(self, edit: Edit) -> Iterator[Mark]:
        shade, pen = SHADES[edit.kind], max(self.size / 10, 1)
        if edit.old_box and edit.kind in ("removed", "shortened", "moved", "recolored"):
            fill = None if edit.kind == "recolored" else _paler(shade, 0.15)
            yield Plate(*self.placed(edit.old_box), fill, rim=shade, rim_width=pen)
        if edit.new_box and edit.kind not in ("shortened", "recolored"):
            yield Plate(*self.placed(edit.new_box), shade)

    def spot(self, box: Box) -> tuple[float, float]:
        """A place on the box's longer middle line or beside a small box, that is clear of the badges so far."""
        left, top, right, bottom = self.placed(box)
        shares = 0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92
        if max(right - left, bottom - top) < 3 * self.size:
            x, y, reach = (left + right) / 2, (top + bottom) / 2, 0.85 * self.size
            spots = [(left - reach, y), (right + reach, y), (x, top - reach), (x, bottom + reach)]
            spots = [spot for spot in spots if spot[Y] < self.panel[-1]]  # the caption is below
        elif right - left > bottom - top:
            spots = [(left + share * (right - left), (top + bottom) / 2) for share in shares]
        else:
            spots = [((left + right) / 2, top + share * (bottom - top)) for share in shares]
        spots += [(spots[0][X] + step * self.size, spots[0][Y] - abs(step) * self.size) for step in (-1.2, 1.2)]
        clear = 1.7 * self.size
        self.taken.append(max(spots, key=lambda spot: min([clear, *(math.dist(spot, t) for t in self.taken)])))
        return self.taken[-1]
