"""The cells of layouts, the colours that the view gives them, and the works that the two make."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stijl.engine.restoring.layouts import Layout, Layouts
from stijl.engine.restoring.visible import Visible
from stijl.grammar.batch import Batch, Paint, Piece
from stijl.grammar.formats.assembly import assemble, placed_of
from stijl.grammar.info import Info
from stijl.grammar.masks import Box
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, NO_SHADE, WHITE

Dab = tuple[float, float, int]  # a point, and the colour of the hidden cell that it lies in
UNSEEN = -1


class Cells(NamedTuple):
    """Of one layout."""

    boxes: list[Box]
    known: list[int]  # for each, the largest of the known colours in it, by its number; or UNSEEN
    hidden: list[int]  # the numbers of those that are unseen
    clashes: int  # how many are seen to have two colours


class Completion(NamedTuple):
    layout: Layout
    colors: tuple[int, ...]  # of its hidden cells


class Coloring:
    def __init__(self, visible: Visible, layouts: Layouts) -> None:
        self.visible, self.layouts, self.cells = visible, layouts, dict[Layout, Cells]()
        self.known = sorted(visible.known_colors(), key=lambda p: (p.left - p.right) * (p.bottom - p.top))
        self.shades = {paint.color: paint.shade for paint in reversed(self.known) if paint.shade != NO_SHADE}

    def batch(self, pieces: Sequence[Sequence[Piece]], paints: Sequence[Sequence[Paint]]) -> Batch:
        canvas, no_points = np.tile(self.visible.canvas, (len(pieces), 1)), [()] * len(pieces)
        geometry = assemble(placed_of(canvas, no_points, no_points, pieces, paints), len(pieces))
        return Batch.sharing(geometry, Info(), np.arange(len(pieces)))

    def divide(self, layouts: Iterable[Layout]) -> None:
        """Find the cells of those that are new."""
        if not (new := [layout for layout in dict.fromkeys(layouts) if layout not in self.cells]):
            return
        pieces = [[Piece(stroke.axis, stroke.at, *stroke.ends, stroke.width) for stroke in layout] for layout in new]
        found = structure(self.batch(pieces, [()] * len(new)), orders=False)
        cells = np.column_stack([found.cells[side] for side in ("x0", "y0", "x1", "y1")])
        known = np.array([paint[:5] for paint in self.known]).reshape(-1, 5)
        shared = np.minimum(cells[:, None, 2:], known[:, 3:]) - np.maximum(cells[:, None, :2], known[:, 1:3])
        has = np.c_[shared.min(axis=2) > self.visible.mask.slack, np.ones(len(cells), np.bool_)]
        colors = sum(has[:, :-1][:, known[:, 0] == color].any(axis=1) for color in range(len(COLORS)))
        clashes = np.add.reduceat(np.greater(colors, 1).astype(int), found.cell_offsets[:-1]).tolist()
        boxes, firsts = list(map(tuple, cells.tolist())), np.where(colors, has.argmax(axis=1), UNSEEN).tolist()
        for layout, own, count in zip(new, itertools.pairwise(found.cell_offsets.tolist()), clashes, strict=True):
            hidden = [number for number, first in enumerate(firsts[slice(*own)]) if first == UNSEEN]
            self.cells[layout] = Cells(boxes[slice(*own)], firsts[slice(*own)], hidden, count)

    def dabbed(self, layout: Layout, dabs: Sequence[Dab]) -> Completion:
        """A hidden cell takes the last dab in it, and is white with none."""
        cells = self.cells[layout]
        colors = (
            next((color for x, y, color in reversed(dabs) if left < x <= right and top < y <= bottom), WHITE)
            for left, top, right, bottom in map(cells.boxes.__getitem__, cells.hidden)
        )
        return Completion(layout, tuple(colors))

    def dabs(self, completion: Completion) -> list[Dab]:
        """One in the middle of each hidden cell."""
        cells = self.cells[completion.layout]
        boxes = zip(map(cells.boxes.__getitem__, cells.hidden), completion.colors, strict=True)
        return [((left + right) / 2, (top + bottom) / 2, color) for (left, top, right, bottom), color in boxes]

    def works(self, completions: Sequence[Completion], is_draft: bool = False) -> Batch:
        """A draft is quicker to make and to trace: it has no shades of white, and each of its lines has one width."""
        layouts = {each.layout for each in completions}
        pieces = {layout: self.layouts.pieces(layout, one_width=is_draft) for layout in layouts}
        seen = {layout: self._paints_seen(self.cells[layout], is_draft) for layout in layouts}
        paints = [[*seen[each.layout], *self._paints_hidden(each)] for each in completions]
        return self.batch([pieces[each.layout] for each in completions], paints)

    def _paints_seen(self, cells: Cells, is_draft: bool) -> list[Paint]:
        known = (
            (self.known[first], box) for first, box in zip(cells.known, cells.boxes, strict=True) if first != UNSEEN
        )
        return [
            Paint(paint.color, *box, paint.shade)
            for paint, box in known
            if paint.color != WHITE or (paint.shade != NO_SHADE and not is_draft)
        ]

    def _paints_hidden(self, completion: Completion) -> Iterator[Paint]:
        """Each has the shade that its colour has most of."""
        cells = self.cells[completion.layout]
        for number, color in zip(cells.hidden, completion.colors, strict=True):
            if color != WHITE or color in self.shades:
                yield Paint(color, *cells.boxes[number], self.shades.get(color, NO_SHADE))
