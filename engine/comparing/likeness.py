"""How far works are from each other in lines, colours and aspect, however they are mirrored or turned.

Works are laid on the unit square. The distance is 1 less the cosine of their blurred lines, plus a part of the share of
their colour that disagrees, plus the difference of their aspects' logarithms. A lozenge is cut first, and is further
from any rectangle. Coloured lines and insets count among the colours. One work is made into tables of running
sums, so that each line or colour of the others costs a few look-ups, and none of them is ever drawn.
"""

from typing import NamedTuple

import numpy as np

from stijl.engine.transforming.changes import Change
from stijl.engine.transforming.frames import Frame
from stijl.engine.transforming.recipes import oriented
from stijl.grammar.geometry import Floats, Geometry, Ints, Table, joined, owners, trimmed
from stijl.grammar.words import BLACK, RED, X, Y

STEPS = 100  # along each side of the unit square
BLUR = 0.03  # of a side: how far two measurements of one line may lie apart
COLOR_WEIGHT = SHAPE_WEIGHT = 0.3
SAME = 0.25  # two digitisations of a painting lie well within this distance, and few other pairs do
DECIMALS = 9  # distances that agree so far are equal, and the plainer view counts

VIEWS = (
    *(Change(mirror=mirror) for mirror in (None, X, Y)),
    *(Change(turn=turn) for turn in (180, 90, 270)),
    *(Change(mirror=X, turn=turn) for turn in (90, 270)),
)
_MARKS = np.arange(STEPS + 1)
_REACH = round(8 * BLUR * STEPS)  # blurred lines further apart share nothing
_SHARED = np.exp(-((_MARKS / (2 * BLUR * STEPS)) ** 2)) * (_MARKS <= _REACH)  # by two lines so many steps apart
_COLORS = BLACK + 1 - RED  # gray counts as white, since not every source tells them apart


class Lines(NamedTuple):
    work: Ints
    axis: Ints
    at: Ints
    start: Ints
    end: Ints


class Colors(NamedTuple):
    work: Ints
    color: Ints  # counted from red
    left: Ints
    right: Ints
    top: Ints
    bottom: Ints


class Outlines:
    """Works on the unit square, in whole steps."""

    def __init__(self, geometry: Geometry) -> None:
        self.count, canvas = len(geometry.canvas), np.maximum(geometry.canvas, 1e-300)
        shares = (
            geometry.xs / canvas[owners(geometry.x_offsets), X],
            geometry.ys / canvas[owners(geometry.y_offsets), Y],
        )
        steps = np.rint(np.round(np.clip(np.concatenate(shares), 0, 1) * STEPS, DECIMALS)).astype(np.int64)
        firsts = np.stack([geometry.x_offsets[:-1], geometry.y_offsets[:-1] + len(geometry.xs)])

        pieces, work = geometry.pieces, owners(geometry.piece_offsets)
        axis = pieces["axis"].astype(np.int64)
        across, along = firsts[axis, work], firsts[1 - axis, work]
        ends = steps[along + pieces["start"]], steps[along + pieces["end"]]
        at, start, end = steps[across + pieces["at"]], np.minimum(*ends), np.maximum(*ends)
        if geometry.lozenge.any():
            start, end = _cut(start, end, at, at, geometry.lozenge[work])
        self.lines = Lines(work, axis, at, start, end)

        def rectangles(rows: Table, offsets: Ints) -> list[Ints]:
            rows, work = rows[is_colored := rows["color"] >= RED], owners(offsets)[is_colored]
            sides = zip((X, X, Y, Y), Colors._fields[2:], strict=True)
            return [
                work,
                rows["color"].astype(np.int64),
                *(steps[firsts[axis, work] + rows[side]] for axis, side in sides),
            ]

        found = rectangles(geometry.paints, geometry.paint_offsets)
        if len(geometry.insets) or (pieces["color"] != BLACK).any():
            half = np.ceil(pieces["width"] / canvas[work, axis] * STEPS / 2).clip(0, STEPS).astype(np.int64)
            band, span = np.clip([at - half, at + half], 0, STEPS), np.array([start, end])
            of_lines = np.vstack(
                [work, pieces["color"], np.where(axis == X, band, span), np.where(axis == X, span, band)]
            )
            is_colored = (pieces["color"] >= RED) & (pieces["color"] != BLACK)
            found = [*np.hstack([found, rectangles(geometry.insets, geometry.inset_offsets), of_lines[:, is_colored]])]
        work, color, left, right, top, bottom = found
        right, bottom = np.maximum(left, right), np.maximum(top, bottom)
        if geometry.lozenge.any():
            is_cut = geometry.lozenge[work]
            (left, right), (top, bottom) = (
                _cut(left, right, top, bottom, is_cut),
                _cut(top, bottom, left, right, is_cut),
            )
        self.colors = Colors(work, color - RED, left, right, top, bottom)

        self.lozenge = geometry.lozenge
        self.aspects: Floats = np.log(canvas[:, X]) - np.log(canvas[:, Y])
        self.colored = self.totals(work, np.maximum(right - left, 0) * np.maximum(bottom - top, 0))
        self.norms: Floats = np.sqrt(self._squared_norms())

    def totals(self, work: Ints, values: Floats | Ints) -> Floats:
        return np.bincount(work, values, self.count).astype(np.float64, copy=False)

    def _squared_norms(self) -> Floats:
        """What each line shares with itself, then with the next in order, and so on while any is in reach."""
        work, axis, at, start, end = self.lines
        places = (2 * work + axis) * (STEPS + _REACH + 1) + at
        order = np.argsort(places, kind="stable")
        places, start, end = np.append(places[order], np.iinfo(np.int64).max), start[order], end[order]
        shared, these, skip = (end - start).astype(np.float64), np.arange(len(work)), 1
        while len(these := these[places[these + skip] - places[these] <= _REACH]):
            those = these + skip
            overlap = np.maximum(np.minimum(end[these], end[those]) - np.maximum(start[these], start[those]), 0)
            shared[these] += 2 * overlap * _SHARED[places[those] - places[these]]
            skip += 1
        return self.totals(work, shared)


class Template:
    """One work in each of `VIEWS`, ready to be held against many."""

    def __init__(self, views: Geometry) -> None:
        self.views = Outlines(views)
        view, axis, at, start, end = self.views.lines
        blurred = _SHARED[np.abs(_MARKS - at[:, None])]
        self.lines = _tables(2 * view + axis, 2, blurred, _ramps(start, end))
        view, color, left, right, top, bottom = self.views.colors
        self.colors = _tables(_COLORS * view + color, _COLORS, _ramps(left, right), _ramps(top, bottom))
        self.colored = self.colors.reshape(len(VIEWS), _COLORS, -1).sum(axis=1)

    def distances(self, others: Outlines) -> Floats:
        """[view, other work]"""
        side = STEPS + 1
        work, axis, at, start, end = others.lines
        starts, ends = ((axis * side + at) * side + tip for tip in (start, end))
        painted, color, left, right, top, bottom = others.colors
        corners = np.stack([x * side + y for x, y in ((right, bottom), (left, top), (left, bottom), (right, top))])
        own_corners, signs = corners + color * side**2, np.array([1.0, 1.0, -1.0, -1.0])
        distances = np.abs(self.views.aspects[:, None] - others.aspects) + SHAPE_WEIGHT * (
            self.views.lozenge[:, None] != others.lozenge
        )
        for view, (lines, colors, colored) in enumerate(zip(self.lines, self.colors, self.colored, strict=True)):
            shared = others.totals(work, lines.take(ends) - lines.take(starts))
            distances[view] += 1 - shared / np.maximum(self.views.norms[view] * others.norms, 1e-9)
            alike = others.totals(painted, signs @ colors.take(own_corners))
            either = self.views.colored[view] + others.colored - others.totals(painted, signs @ colored.take(corners))
            distances[view] += COLOR_WEIGHT * np.maximum(either - alike, 0) / np.maximum(either, 1)
        return np.asarray(np.round(np.maximum(distances, 0), DECIMALS))


class Templates:
    """Each is made when it is asked for, since the tables are large."""

    def __init__(self, geometry: Geometry) -> None:
        self.count = len(geometry.canvas)
        self.views = [oriented(Frame(geometry), view).geometry for view in VIEWS]

    def __getitem__(self, work: int) -> Template:
        return Template(joined(trimmed(view, work, work + 1) for view in self.views))


def _cut(start: Ints, end: Ints, near: Ints, far: Ints, lozenge: Table) -> tuple[Ints, Ints]:
    """As much of a stretch as a lozenge shows, given the sides of its box on the other axis."""
    hidden = np.maximum(np.maximum(near - STEPS // 2, STEPS // 2 - far), 0) * lozenge
    return start.clip(hidden, STEPS - hidden), end.clip(hidden, STEPS - hidden)


def _ramps(start: Ints, end: Ints) -> Floats:
    """[stretch, step]: how much of it lies before the step."""
    return np.asarray(np.clip(_MARKS - start[:, None], 0, (end - start)[:, None]), np.float64)


def _tables(layers: Ints, layers_in_view: int, rows: Floats, columns: Floats) -> Floats:
    """[view, layer × row × column]: the sum of the outer products that fall in each layer."""
    tables = np.zeros((len(VIEWS) * layers_in_view, STEPS + 1, STEPS + 1))
    for layer in np.unique(layers):
        np.matmul(rows[layers == layer].T, columns[layers == layer], out=tables[layer])
    return tables.reshape(len(VIEWS), -1)
