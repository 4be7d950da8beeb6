"""Names, orders and violations, lettered on a work."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from stijl.grammar.batch import Batch, Composition
from stijl.grammar.geometry import Floats, Row, Table
from stijl.grammar.lozenges import hidden_length, outline
from stijl.grammar.structure import structure
from stijl.grammar.violations import Violation, violations
from stijl.grammar.words import BLACK, BLUE, RED, VERTICAL, WHITE, X, Y
from stijl.render.drawing import DEFAULT_SIZE, Drawing
from stijl.render.fonts import shortened, text_width, wrapped
from stijl.render.page import Label, Mark, Page, Plate, rim_around
from stijl.render.raster import fitted

PAPER, PENCIL, FAINT, ALARM = 0xFFFFFF, 0x26262A, 0x77777C, 0xD6008F
MOST_LISTED = 12  # violations under a picture
MOST_MARKED = 400  # orders or violations on one work

# In longer sides of the work:
MARGIN, TYPE = 0.1, 0.021

Point = tuple[float, float]


def badge(number: int, x: float, y: float, size: float, fill: int = PENCIL) -> list[Mark]:
    """A number in a disc, by which a key refers to a part."""
    radius, lettering = 0.72 * size, 0.78 * size
    reach = max(radius, text_width(str(number), lettering) / 2 + 0.2 * size)
    disc = Plate(x - reach, y - radius, x + reach, y + radius, fill, radius, PAPER, size / 12)
    return [disc, Label(str(number), x, y + 0.365 * lettering, lettering, PAPER, "middle")]


def annotated(works: Batch, drawing: Drawing) -> Page:
    """One work, with a key and a list of its violations under it."""
    shape = works.geometry.canvas[0] / works.geometry.canvas.max()
    width, found = max(shape[X], 0.8) + 2 * MARGIN, violations(works)
    notes = [(text, PENCIL) for text in wrapped(works.info(0).title or works.info(0).id, TYPE, width - 2 * MARGIN)[:2]]
    key = "Orders: lines in discs, seams in dark discs, areas as plain figures."
    notes += [(key, FAINT)] + ([] if found else [("Legal: no violations.", FAINT)])
    for number, violation in enumerate(found[:MOST_LISTED], 1):
        entry = f"{_tag(number)}. {violation.code}: {violation.message}"
        notes += [(text, ALARM) for text in wrapped(entry, TYPE, width - 2 * MARGIN)]
    if len(found) > MOST_LISTED:
        notes.append((f"… and {len(found) - MOST_LISTED:,} more, which 'stijl check' lists", ALARM))
    extent = np.array([width, MARGIN + shape[Y] + (1.5 * len(notes) + 3.5) * TYPE])
    side = (drawing.size or DEFAULT_SIZE * 1.25) / extent.max()

    corners, sizes = np.full((1, 2), np.rint(MARGIN * side)), fitted(shape[None], side)
    (left, top), (right, bottom) = corners[0].tolist(), (corners + sizes)[0].tolist()
    marks: list[Mark] = [rim_around((left, top, right, bottom), works[0].lozenge, 0xBBBBBB)]
    marks += _Annotator(works[0], corners[0], sizes[0]).marks(found)
    for line, (text, shade) in enumerate(notes):
        marks.append(Label(text, left, round(bottom + (2.8 + 1.5 * line) * TYPE * side), TYPE * side, shade))
    page_width, page_height = np.maximum(np.rint(extent * side), 1).astype(int).tolist()
    return Page((page_width, page_height), PAPER, works, corners, sizes, marks)


def annotations(works: Batch, corners: Floats, sizes: Floats) -> Iterator[Mark]:
    """The marks for works on a sheet, where each violation has its code beside it."""
    for work, corner, size in zip(works, corners, sizes, strict=True):
        yield from _Annotator(work, corner, size).marks(violations(work.batch), with_codes=True)


def _tag(number: int) -> str:
    """Violations go by letters, since figures are orders."""
    before, last = divmod(number - 1, 26)
    return (_tag(before) if before else "") + chr(ord("A") + last)


class _Annotator:
    def __init__(self, work: Composition, corner: Floats, size: Floats) -> None:
        self.work, self.corner, self.size = work, corner, size
        self.scale = size / work.canvas
        self.type = TYPE * float(size.max())
        self.taken: list[Point] = []  # the middles of the marks so far

    def marks(self, found: Sequence[Violation], with_codes: bool = False) -> list[Mark]:
        parts = structure(self.work.batch)
        alarms = [*self.violations(found[:MOST_MARKED], with_codes)]
        discs = [mark for stroke in parts.strokes[:MOST_MARKED] for mark in self.stroke_order(stroke)]
        figures = self.area_orders(parts.areas[:MOST_MARKED], parts.cells)
        return [*self.names_above(), *self.names_at_left(), *figures, *discs, *alarms]

    def place(self, x: float, y: float) -> Point:
        left, top = self.corner + np.clip(self.scale * (x, y), 0, self.size)
        return float(left), float(top)

    def room_at(self, point: Point) -> float:
        """How far the nearest mark is, in type sizes."""
        return min((math.dist(point, other) for other in self.taken), default=math.inf) / self.type

    def centered(self, text: str, point: Point, shade: int, scale: float = 0.85) -> Label:
        return Label(text, point[X], point[Y] + 0.365 * scale * self.type, scale * self.type, shade, "middle")

    def pill(self, text: str, point: Point, fill: int, shade: int) -> list[Mark]:
        (x, y), radius = point, 0.68 * self.type
        reach = max(radius, text_width(text, 0.85 * self.type) / 2 + 0.3 * self.type)
        self.taken.append(point)
        plate = Plate(x - reach, y - radius, x + reach, y + radius, fill, radius, shade, self.type / 14)
        return [plate, self.centered(text, point, shade)]

    def names(self, axis: int, room: float) -> Iterator[Label]:
        """Each inner grid point's name, or else its position, standing on the grid point at the canvas's edge."""
        side, named = self.work.canvas[axis], self.work.info.names.items()
        for position in self.work.points[axis]:
            name = "=".join(name for name, point in named if point == (axis, position))
            if 0 < position < side or (name and position in (0, side)):
                size, shade = (self.type, PENCIL) if name else (0.75 * self.type, FAINT)
                x, y = self.place(position, 0) if axis == X else self.place(0, position)
                yield Label(shortened(name or f"{position:.5g}", size, room * self.type), x, y, size, shade)

    def names_above(self) -> Iterator[Mark]:
        """A name that would touch the one before goes in a second row."""
        free_from = [-math.inf, -math.inf]
        for label in self.names(X, room=8):
            half = text_width(label.text, label.size) / 2 + 0.2 * label.size
            row = 0 if label.x - half >= free_from[0] else free_from.index(min(free_from))
            free_from[row], tick_top = label.x + half, label.y - (0.5 + 1.3 * row) * self.type
            yield Plate(round(label.x), tick_top, round(label.x) + 1, label.y - 1, FAINT)
            yield label._replace(y=tick_top - 0.3 * self.type, anchor="middle")

    def names_at_left(self) -> Iterator[Mark]:
        """A name that would touch the one before moves down."""
        free_from = -math.inf
        for label in self.names(Y, room=3.9):
            middle = max(label.y, free_from + 0.55 * label.size)
            free_from = middle + 0.55 * label.size
            yield Plate(label.x - 0.5 * self.type, round(label.y), label.x - 1, round(label.y) + 1, FAINT)
            yield label._replace(x=label.x - 0.75 * self.type, y=middle + 0.35 * label.size, anchor="end")

    def stroke_order(self, stroke: Row) -> list[Mark]:
        """A disc on the longest stretch between two grid points that has room for it."""
        along = self.work.points[1 - stroke["axis"]][stroke["start"] : stroke["end"] + 1]
        if hidden := hidden_length(self.work.work, stroke["axis"], stroke["position"]):
            along = np.clip(along, hidden, self.work.canvas[1 - stroke["axis"]] - hidden).tolist()
        stretches = sorted(itertools.pairwise(along), key=lambda ends: ends[0] - ends[1])[:4]
        spots = [low + share * (high - low) for low, high in stretches for share in (0.5, 0.3, 0.7)]
        at = stroke["position"]
        points = [self.place(at, spot) if stroke["axis"] == VERTICAL else self.place(spot, at) for spot in spots]
        point = max(points, key=lambda point: min(self.room_at(point), 1.8))
        return self.pill(str(stroke["order"]), point, *((PENCIL, PAPER) if stroke["seam"] else (PAPER, PENCIL)))

    def area_orders(self, areas: Table, cells: Table) -> Iterator[Mark]:
        """A figure in each area's roomiest cell, clear of the lines that cross the area."""
        boxes = np.array([self.room_in(box) for box in cells[["x0", "y0", "x1", "y1"]].tolist()]).reshape(-1, 2, 2)
        rooms = (boxes[:, 1] - boxes[:, 0]).min(axis=1)
        for area in areas:
            corners = boxes[np.argmax(rooms * (cells["area"] == area["area"]))]
            (left, top), (right, bottom) = itertools.starmap(self.place, corners)
            middle = (left + right) / 2, (top + bottom) / 2
            if min(right - left, bottom - top) >= 1.5 * self.type and self.room_at(middle) >= 1.1:
                shade = PAPER if area["color"] in (RED, BLUE, BLACK) else FAINT if area["color"] == WHITE else PENCIL
                yield self.centered(str(area["order"]), middle, shade)

    def room_in(self, box: Sequence[float]) -> Sequence[float]:
        """A cell's box or, if a lozenge cuts it, a smaller one around the middle of what shows."""
        if not (self.work.lozenge and (corners := outline(box, self.work.canvas))):
            return box
        middle = np.mean(corners, axis=0)
        reach = np.minimum(middle - np.min(corners, axis=0), np.max(corners, axis=0) - middle)
        return [*(middle - reach), *(middle + reach)]

    def violations(self, found: Sequence[Violation], with_codes: bool) -> Iterator[Mark]:
        radius = 1.3 * self.type
        for number, violation in enumerate(found, 1):
            x, y = self.place(violation.x, violation.y)
            for shade, width, reach in ((PAPER, 0.36, radius + 0.08 * self.type), (ALARM, 0.2, radius)):
                yield Plate(x - reach, y - reach, x + reach, y + reach, None, reach, shade, width * self.type)
            text = violation.code if with_codes else _tag(number)
            aside = radius + text_width(text, 0.85 * self.type) / 2
            inward = 1 if x < self.corner[X] + self.size[X] / 2 else -1
            spots = [(x + inward * aside, y + rows * radius) for rows in (-1, 1, -2.2, 2.2)]
            yield from self.pill(text, max(spots, key=lambda spot: min(self.room_at(spot), 1.5)), ALARM, PAPER)
            self.taken.append((x, y))
