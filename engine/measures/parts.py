"""The strokes, cells, areas and insets of a batch as columns, with a row each. A column is worked out when first read.

On a lozenge, each column is of what shows.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from stijl.engine.measures.relations import Extents, find_doubles, find_touching
from stijl.grammar.batch import Batch
from stijl.grammar.cells import RECTANGLE
from stijl.grammar.fields import INSETS, PIECES
from stijl.grammar.geometry import MAX_GRID_POINTS, Bools, Floats, Ints, Table, offsets_of, owners, placed_columns
from stijl.grammar.kernel import runner
from stijl.grammar.lozenges import RIM, moment_of, share_of
from stijl.grammar.words import BLACK, COLORS, VERTICAL, X, Y

Boxes = tuple[Floats, Floats, Floats, Floats]  # left, top, right and bottom, from -1 to 1 over the canvas


def _inner(low: Floats, high: Floats) -> Floats:
    """How near a stretch from -1 to 1 comes to the centre."""
    return np.maximum(np.maximum(low, -high), 0.0)


class Parts:
    """What strokes and rectangles have in common. Each property of the language is an attribute of the same name."""

    extents: Extents
    share: Floats

    def __init__(self, batch: Batch, rows: Table, offsets: Ints) -> None:
        self.batch, self.rows, self.offsets = batch, rows, offsets

    @cached_property
    def work(self) -> Ints:
        """The work that each belongs to."""
        return owners(self.offsets)

    @cached_property
    def canvas(self) -> tuple[Floats, Floats]:
        canvas = self.batch.geometry.canvas
        return canvas[:, X][self.work], canvas[:, Y][self.work]

    @cached_property
    def order(self) -> Ints:
        return self.rows["order"].astype(np.int64)

    def _unless_cut(self, whole: Table, cut: Callable[[], Table]) -> Table:
        """A column, given as it is on a rectangle and as it is on a lozenge."""
        lozenge = self.batch.geometry.lozenge
        return np.where(lozenge[self.work], cut(), whole) if lozenge.any() else whole

    def _centred(self, left: Floats, top: Floats, right: Floats, bottom: Floats) -> Boxes:
        width, height = self.canvas
        return 2 * left / width - 1, 2 * top / height - 1, 2 * right / width - 1, 2 * bottom / height - 1

    def total(self, values: Floats | Bools, chosen: Bools | None = None) -> Floats:
        """For each work, the sum over its chosen parts."""
        weights = values if chosen is None else np.where(chosen, values, 0.0)
        return np.bincount(self.work, weights, len(self.batch)).astype(np.float64, copy=False)

    def extreme(self, pick: np.ufunc, values: Floats, chosen: Bools) -> Floats:
        """For each work, `np.fmin` or `np.fmax` over its chosen parts, or NaN."""
        found = np.full(len(self.batch), np.nan)
        pick.at(found, self.work, np.where(chosen, values, np.nan))
        return found

    def touching(self, others: "Parts", wanted: Bools) -> Bools:
        touching = np.zeros(len(self.rows), np.bool_)
        both_strokes = isinstance(self, Strokes) and isinstance(others, Strokes)
        runner(find_touching, self.batch.effort)(
            self.batch.geometry, self.extents, others.extents, wanted, both_strokes, touching
        )
        return touching


class Strokes(Parts):
    @cached_property
    def is_line(self) -> Bools:
        return ~self.rows["seam"]

    @cached_property
    def is_vertical(self) -> Bools:
        return np.asarray(self.rows["axis"] == VERTICAL)

    def _if_vertical(self, then: Table, otherwise: Table) -> Table:
        return np.where(self.is_vertical, then, otherwise)

    @cached_property
    def extents(self) -> Extents:  # type: ignore[override]
        at, start, end = (self.rows[name].astype(np.int64) for name in ("at", "start", "end"))
        pick = self._if_vertical
        return Extents(pick(at, start), pick(start, at), pick(at, end), pick(end, at), self.offsets)

    @cached_property
    def side_across(self) -> Floats:
        return self._if_vertical(*self.canvas)

    @cached_property
    def side_along(self) -> Floats:
        return self._if_vertical(*self.canvas[::-1])

    @cached_property
    def _tips(self) -> tuple[Floats, Floats]:
        low, high = self.rows["low"] + self.rows["start_gap"], self.rows["high"] - self.rows["end_gap"]
        return (
            self._unless_cut(low, lambda: np.maximum(low, self.hidden)),
            self._unless_cut(high, lambda: np.minimum(high, self.side_along - self.hidden)),
        )

    @cached_property
    def _middle(self) -> Floats:
        """Of its ink, which a line on an edge has inside the canvas."""
        position, half = self.rows["position"], self.width / 2
        return np.where(position <= 0, half, np.where(position >= self.side_across, position - half, position))

    @cached_property
    def hidden(self) -> Floats:
        """How much a lozenge hides of each end of the grid line."""
        return self._unless_cut(
            0 * self._middle, lambda: np.abs(self._middle / self.side_across - 0.5) * self.side_along
        )

    @property
    def width(self) -> Floats:
        return self.rows["width"]

    @cached_property
    def length(self) -> Floats:
        return self._tips[1] - self._tips[0]

    @cached_property
    def x(self) -> Floats:
        return self._if_vertical(self.rows["position"], (self._tips[0] + self._tips[1]) / 2)

    @cached_property
    def y(self) -> Floats:
        return self._if_vertical((self._tips[0] + self._tips[1]) / 2, self.rows["position"])

    @cached_property
    def share(self) -> Floats:  # type: ignore[override]
        def cut() -> Floats:
            near, far, pick = self._middle - self.width / 2, self._middle + self.width / 2, self._if_vertical
            low, high = self.rows["low"] + self.rows["start_gap"], self.rows["high"] - self.rows["end_gap"]
            return np.asarray(
                share_of(*self._centred(pick(near, low), pick(low, near), pick(far, high), pick(high, far)))
            )

        return self._unless_cut(self.width * self.length / (self.canvas[X] * self.canvas[Y]), cut)

    @cached_property
    def color(self) -> Floats:
        """That of most of its length."""
        geometry, lengths = self.batch.geometry, np.zeros((len(self.rows), len(COLORS)))
        lengths[:, BLACK] = np.finfo(np.float64).tiny
        if len(self.rows) and (geometry.pieces["color"] != BLACK).any():
            pieces, placed = geometry.pieces, placed_columns(geometry, PIECES)
            own, theirs = _grid_lines(self.work, self.rows), _grid_lines(owners(geometry.piece_offsets), pieces)
            starts = own * MAX_GRID_POINTS + self.rows["start"]
            line = starts.searchsorted(theirs * MAX_GRID_POINTS + pieces["start"], "right") - 1
            shown = np.minimum(placed["end"], self._tips[1][line]) - np.maximum(placed["start"], self._tips[0][line])
            np.add.at(lengths, (line, pieces["color"]), np.maximum(shown, 0) * (own[line] == theirs))
        return np.where(self.is_line, lengths.argmax(axis=1), np.nan)

    @cached_property
    def edge(self) -> Bools:
        """It lies along a canvas edge."""
        return (self.rows["position"] <= 0) | (self.rows["position"] >= self.side_across)

    @cached_property
    def corner(self) -> Bools:
        return self.edge & ((self.rows["low"] <= 0) | (self.rows["high"] >= self.side_along))

    @cached_property
    def spanning(self) -> Bools:
        return (self.rows["low"] <= 0) & (self.rows["high"] >= self.side_along)

    @cached_property
    def gap(self) -> Bools:
        return (self.rows["start_gap"] > 0) | (self.rows["end_gap"] > 0)

    @cached_property
    def double(self) -> Bools:
        double = np.zeros(len(self.rows), np.bool_)
        runner(find_doubles, self.batch.effort)(self.batch.geometry.canvas, self.rows, self.offsets, double)
        return double


def _grid_lines(work: Ints, rows: Table) -> Ints:
    """A number for the grid line of each stroke or piece, which rises in the order of the strokes."""
    return np.asarray((2 * work + rows["axis"]) * MAX_GRID_POINTS + rows["at"])


class Rectangles(Parts):
    """Cells, or areas."""

    @cached_property
    def extents(self) -> Extents:  # type: ignore[override]
        left, top, right, bottom = (self.rows[name].astype(np.int64) for name in ("left", "top", "right", "bottom"))
        return Extents(left, top, right, bottom, self.offsets)

    @cached_property
    def color(self) -> Ints:
        return self.rows["color"].astype(np.int64)

    @cached_property
    def _box(self) -> Boxes:
        return self._centred(self.rows["x0"], self.rows["y0"], self.rows["x1"], self.rows["y1"])

    def _along(self, axis: int) -> Boxes:
        """The box with this axis first."""
        left, top, right, bottom = self._box
        return (top, left, bottom, right) if axis == Y else self._box

    def _size(self, axis: int) -> Floats:
        def cut() -> Floats:
            low, first, high, last = self._along(axis)
            reach = 1 - _inner(first, last)
            return np.asarray((np.minimum(high, reach) - np.maximum(low, -reach)) * self.canvas[axis] / 2)

        return self._unless_cut(self.rows[f"{'xy'[axis]}1"] - self.rows[f"{'xy'[axis]}0"], cut)

    def _centre(self, axis: int) -> Floats:
        middle = (self.rows[f"{'xy'[axis]}0"] + self.rows[f"{'xy'[axis]}1"]) / 2

        def cut() -> Floats:
            mean = np.divide(moment_of(*self._along(axis)), self.share, out=0 * middle, where=self.share > 0)
            return np.asarray((mean + 1) * self.canvas[axis] / 2)

        return self._unless_cut(middle, cut)

    @cached_property
    def width(self) -> Floats:
        return self._size(X)

    @cached_property
    def height(self) -> Floats:
        return self._size(Y)

    @cached_property
    def length(self) -> Floats:
        return np.maximum(self.width, self.height)

    @cached_property
    def x(self) -> Floats:
        return self._centre(X)

    @cached_property
    def y(self) -> Floats:
        return self._centre(Y)

    @cached_property
    def share(self) -> Floats:  # type: ignore[override]
        whole = self.width * self.height / (self.canvas[X] * self.canvas[Y])
        return self._unless_cut(whole, lambda: share_of(*self._box))

    @cached_property
    def _on_edges(self) -> tuple[Bools, Bools, Bools, Bools]:
        rows = self.rows
        return rows["x0"] <= 0, rows["x1"] >= self.canvas[X], rows["y0"] <= 0, rows["y1"] >= self.canvas[Y]

    @cached_property
    def edge(self) -> Bools:
        def cut() -> Bools:
            left, top, right, bottom = self._box
            return np.asarray(np.maximum(-left, right) + np.maximum(-top, bottom) > 1 + RIM)

        left, right, top, bottom = self._on_edges
        return self._unless_cut(left | right | top | bottom, cut)

    @cached_property
    def corner(self) -> Bools:
        left, right, top, bottom = self._on_edges

        def at_a_tip() -> Bools:
            is_level, is_plumb = (_inner(*self._along(axis)[::2]) <= RIM for axis in (Y, X))
            return np.asarray(((left | right) & is_level) | ((top | bottom) & is_plumb))

        return self._unless_cut((left | right) & (top | bottom), at_a_tip)

    @cached_property
    def spanning(self) -> Bools:
        def has_both_ends_hidden(axis: int) -> Bools:
            low, first, high, last = self._along(axis)
            return np.asarray(np.minimum(-low, high) + _inner(first, last) >= 1 - RIM)

        left, right, top, bottom = self._on_edges
        return self._unless_cut(
            (left & right) | (top & bottom), lambda: has_both_ends_hidden(X) | has_both_ends_hidden(Y)
        )


class Insets(Rectangles):
    """Those that lie in view, even if another covers them. `numbers` has each one's row among all."""

    def __init__(self, batch: Batch) -> None:
        geometry, placed = batch.geometry, placed_columns(batch.geometry, INSETS)
        rows = np.zeros(len(geometry.insets), RECTANGLE)
        for side, position in zip(("left", "top", "right", "bottom"), ("x0", "y0", "x1", "y1"), strict=True):
            rows[side], rows[position] = geometry.insets[side], placed[side]
        rows["color"] = placed["color"]
        every = Rectangles(batch, rows, geometry.inset_offsets)
        shows = (every.width > RIM * every.canvas[X]) & (every.height > RIM * every.canvas[Y])
        super().__init__(batch, rows[shows], offsets_of(shows.astype(np.int64))[geometry.inset_offsets])
        self.numbers = np.flatnonzero(shows)
