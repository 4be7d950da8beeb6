"""The cells of layouts, the colours that the view gives them, and the works that the two make."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stijl.engine.restoring.layouts import Layout, Layouts
from stijl.engine.restoring.visible import Visible
from stijl.grammar.batch import Batch, Paint, Piece
from stijl.grammar.formats.assembly import assemble, placed_of
from stijl.grammar.geometry import Bools
from stijl.grammar.info import Info
from stijl.grammar.masks import Box
from stijl.grammar.structure import structure
from stijl.grammar.words import NO_SHADE, WHITE

Dab = tuple[float, float, int]  # a point, and the colour of the hidden cell that it lies in
UNSEEN = -1
COLOR, SHADE = map(Paint._fields.index, ("color", "shade"))


class Cells(NamedTuple):
    """Of one layout."""

    boxes: list[Box]
    known: list[int]  # for each, the largest of the known colours in it, by its number; or UNSEEN
    hidden: list[int]  # the numbers of those that are unseen
    clashes: int  # how many are seen to have two colours
    patches: Bools  # for each known colour, whether it has another shade than a cell that it lies in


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
        known, starts = np.array(self.known).reshape(-1, len(Paint._fields)), found.cell_offsets[:-1]
        shared = np.minimum(cells[:, None, 2:], known[:, 3:5]) - np.maximum(cells[:, None, :2], known[:, 1:3])
        has = shared.min(axis=2) > self.visible.mask.slack  # [cell, known]
        first = np.c_[has, np.ones(len(cells), np.bool_)].argmax(axis=1)
        differs = (
            has[..., None] & (np.vstack([known, np.zeros(known.shape[1])])[first, None] != known)[..., [COLOR, SHADE]]
        )
        clashes = np.add.reduceat(differs[..., 0].any(axis=1).astype(int), starts).tolist()
        patches = np.logical_or.reduceat(differs[..., 1], starts)
        boxes, firsts = list(map(tuple, cells.tolist())), np.where(has.any(axis=1), first, UNSEEN).tolist()
        for row, (start, stop) in enumerate(itertools.pairwise(found.cell_offsets.tolist())):
            hidden = [number for number, own in enumerate(firsts[start:stop]) if own == UNSEEN]
            self.cells[new[row]] = Cells(boxes[start:stop], firsts[start:stop], hidden, clashes[row], patches[row])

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
        firsts = [(first, box) for first, box in zip(cells.known, cells.boxes, strict=True) if first != UNSEEN]
        paints = [
            Paint(paint.color, *box, paint.shade)
            for first, box in firsts
            if (paint := self.known[first]).color != WHITE or (paint.shade != NO_SHADE and not is_draft)
        ]
        return paints if is_draft else [*paints, *itertools.compress(self.known, cells.patches)]

    def _paints_hidden(self, completion: Completion) -> Iterator[Paint]:
        """Each has the shade that its colour has most of."""
        cells = self.cells[completion.layout]
        for number, color in zip(cells.hidden, completion.colors, strict=True):
            if color != WHITE or color in self.shades:
                yield Paint(color, *cells.boxes[number], self.shades.get(color, NO_SHADE))
