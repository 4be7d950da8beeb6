"""The strokes, cells and areas of a batch as columns, a row for each part. A column is worked out when first read."""

from functools import cached_property

import numpy as np

from stijl.engine.measures.relations import Extents, find_doubles, find_touching
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints, Table, owners
from stijl.grammar.kernel import runner
from stijl.grammar.words import BLACK, VERTICAL, X, Y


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
        runner(find_touching, self.batch.effort)(self.extents, others.extents, wanted, both_strokes, touching)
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
        return self.rows["low"] + self.rows["start_gap"], self.rows["high"] - self.rows["end_gap"]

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
        return self.width * self.length / (self.canvas[X] * self.canvas[Y])

    @cached_property
    def color(self) -> Floats:
        return np.where(self.is_line, BLACK, np.nan)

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
    def width(self) -> Floats:
        return np.asarray(self.rows["x1"] - self.rows["x0"])

    @cached_property
    def height(self) -> Floats:
        return np.asarray(self.rows["y1"] - self.rows["y0"])

    @cached_property
    def length(self) -> Floats:
        return np.maximum(self.width, self.height)

    @cached_property
    def x(self) -> Floats:
        return np.asarray((self.rows["x0"] + self.rows["x1"]) / 2)

    @cached_property
    def y(self) -> Floats:
        return np.asarray((self.rows["y0"] + self.rows["y1"]) / 2)

    @cached_property
    def share(self) -> Floats:  # type: ignore[override]
        return self.width * self.height / (self.canvas[X] * self.canvas[Y])

    @cached_property
    def _on_edges(self) -> tuple[Bools, Bools, Bools, Bools]:
        rows = self.rows
        return rows["x0"] <= 0, rows["x1"] >= self.canvas[X], rows["y0"] <= 0, rows["y1"] >= self.canvas[Y]

    @cached_property
    def edge(self) -> Bools:
        left, right, top, bottom = self._on_edges
        return left | right | top | bottom

    @cached_property
    def corner(self) -> Bools:
        left, right, top, bottom = self._on_edges
        return (left | right) & (top | bottom)

    @cached_property
    def spanning(self) -> Bools:
        left, right, top, bottom = self._on_edges
        return (left & right) | (top & bottom)
