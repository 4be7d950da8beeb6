"""Finishing a sampler's works with what its sketch says of line colours, weaving, insets and the canvas's shape."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from stijl.engine.conformance.matching import Matcher
from stijl.engine.conformance.plan import LINE, MIRROR
from stijl.engine.pins import EXACT
from stijl.engine.sampler import Drawn, Narrowing, Sampler
from stijl.engine.tape import Tapes
from stijl.grammar.batch import Batch
from stijl.grammar.fields import INSETS, KINDS, OVERS, PIECES, Kind
from stijl.grammar.formats.assembly import Placed, assemble
from stijl.grammar.geometry import (
    Floats,
    Geometry,
    Ints,
    Row,
    Table,
    offsets_of,
    owners,
    parts_of,
    placed_columns,
    taken,
)
from stijl.grammar.info import Info
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.legality import is_legal
from stijl.grammar.sketch import EDGE_PINS, Sketch
from stijl.grammar.words import FILL_BOTH, NO_SHADE, X, Y

UNSTATED = -1  # a pin's colour
NEAR = 10.0 ** (2 - EXACT)


def asks_for_finishing(sketch: Sketch) -> bool:
    return bool(sketch.lozenge or sketch.insets or sketch.overs or any(line.color is not None for line in sketch.lines))


class FinishingSampler:
    """Another sampler, whose works are then finished. It is given a name for every point, to tell where each fell."""

    def __init__(self, sampler_for: Callable[[Sketch], Sampler], sketch: Sketch) -> None:
        points = (point._replace(name=point.name or f"#{number}") for number, point in enumerate(sketch.points))
        self._sketch = replace(sketch, points=tuple(points))
        uncolored = tuple(line._replace(color=None, shade=NO_SHADE) for line in sketch.lines)
        self._inner = sampler_for(replace(self._sketch, lines=uncolored, insets=(), overs=()))
        self._names = {point.name for point in sketch.points}
        # A pin may have another colour than the image of another.
        self._matcher = Matcher(sketch, kinds=(LINE, MIRROR)) if any(sketch.mirrors) else None

    @property
    def stages(self) -> Mapping[str, range]:
        return self._inner.stages

    def sample(self, tapes: Tapes, narrowing: Narrowing | None = None) -> Drawn:
        geometry, weights, named = self._inner.sample(tapes, narrowing)
        if len(made := np.flatnonzero(weights)):
            edges = [side * far for side in geometry.canvas.T for far in (0, 1)]
            inner = [named[point.name].positions for point in self._sketch.points[len(EDGE_PINS) :]]
            positions = np.column_stack([*edges, *inner])[made]
            works = finished(taken(geometry, made), self._sketch, positions, images=True)
            weights[made] *= is_legal(batch := Batch.sharing(works, Info(), made))
            if self._matcher:
                weights[made] *= ~self._matcher.matches(batch, positions).broken.any(axis=1)
            geometry = taken(works, made.searchsorted(np.arange(len(weights))).clip(max=len(made) - 1))
        return Drawn(geometry, weights, {name: points for name, points in named.items() if name in self._names})


def finished(geometry: Geometry, sketch: Sketch, positions: Floats, images: bool = False) -> Geometry:
    """`positions` has each of the sketch's points in each work. With `images`, pins are also mirrored."""
    geometry = geometry._replace(lozenge=geometry.lozenge | sketch.lozenge)
    if not asks_for_finishing(replace(sketch, lozenge=False)):
        return geometry
    axes, views = np.array([point.axis for point in sketch.points]), [positions]
    for axis in itertools.compress((X, Y), sketch.mirrors if images else ()):
        views += [np.where(axes == axis, np.round(geometry.canvas[:, axis, None] - own, EXACT), own) for own in views]
    placed = geometry._replace(**{kind.name: _placed(geometry, kind) for kind in KINDS})
    placed = _colored(placed, np.hstack([_line_pins(sketch, view) for view in views]))
    placed = _with(placed, INSETS, np.hstack([_insets(sketch, view) for view in views]))
    return assemble(_with(placed, OVERS, np.hstack([_overs(sketch, view) for view in views])), len(positions))


def _placed(geometry: Geometry, kind: Kind) -> Table:
    table = kind.blank(len(getattr(geometry, kind.name)))
    for name, column in placed_columns(geometry, kind).items():
        table[name] = column
    return table


def _table(kind: Kind, works: int, pins: Sequence[Sequence[Any]], names: tuple[str, ...]) -> Table:
    """[work, pin]"""
    table = kind.blank(works * len(pins)).reshape(works, len(pins))
    for column, values in zip(table.T, pins, strict=True):
        for name, value in zip(names, values, strict=True):
            column[name] = value
    return table


def _between(positions: Floats, one: int | None, other: int | None) -> Floats:
    """The lower and the higher. With an open end, anywhere."""
    if one is None or other is None:
        return np.array([-np.inf, np.inf])
    return np.sort(positions[:, [one, other]], axis=1).T


def _line_pins(sketch: Sketch, positions: Floats) -> Table:
    pins = [
        (
            sketch.points[line.point].axis,
            positions[:, line.point],
            *_between(positions, line.start.point, line.end.point),
            UNSTATED if line.color is None else line.color,
            line.shade,
        )
        for line in sketch.lines
    ]
    return _table(PIECES, len(positions), pins, ("axis", "at", "start", "end", "color", "shade"))


def _insets(sketch: Sketch, positions: Floats) -> Table:
    pins = [
        (pin.colors[0], pin.shade, *_between(positions, pin.left, pin.right), *_between(positions, pin.top, pin.bottom))
        for pin in sketch.insets
    ]
    return _table(INSETS, len(positions), pins, ("color", "shade", "left", "right", "top", "bottom"))


def _overs(sketch: Sketch, positions: Floats) -> Table:
    return _table(
        OVERS, len(positions), [(positions[:, pin.x], positions[:, pin.y]) for pin in sketch.overs], ("x", "y")
    )


def _with(placed: Placed, kind: Kind, added: Table) -> Placed:
    """With these parts after each work's own. Of equal ones, such as a part and its image, the last stays."""
    rows, offsets = parts_of(placed, kind)
    works = np.concatenate([owners(offsets), np.arange(len(added)).repeat(added.shape[1])])
    rows = np.concatenate([rows, added.ravel()])
    keys = np.column_stack([works, *(rows[field.name] for field in kind.fields)])
    kept = np.sort(len(rows) - 1 - np.unique(keys[::-1], axis=0, return_index=True)[1])
    kept = kept[np.argsort(works[kept], kind="stable")]
    return placed._replace(
        **{kind.name: rows[kept], kind.offsets: offsets_of(np.bincount(works[kept], None, len(added)))}
    )


def _colored(placed: Placed, pins: Table) -> Placed:
    offsets, room = np.zeros_like(placed.piece_offsets), len(placed.pieces) + 2 * pins.size
    color = runner(color_pieces, len(pins) + pins.size / 10)
    while not color(placed.pieces, placed.piece_offsets, pins, pieces := np.empty(room, PIECES.placed), offsets):
        room *= 2  # only pieces that overlap need more
    return placed._replace(pieces=pieces[: offsets[-1]], piece_offsets=offsets)


@kernel
def color_pieces(pieces: Table, piece_offsets: Ints, pins: Table, out: Table, offsets: Ints) -> bool:
    """Cut each piece wherever its colour changes. The answer is whether there was room."""
    for i in range(len(pins)):
        count = offsets[i]
        for number in range(piece_offsets[i], piece_offsets[i + 1]):
            piece, first, start = pieces[number], count, pieces[number]["start"]
            while count == first or start < piece["end"] - NEAR:
                color, shade, until = color_from(pins[i], piece, start)
                if count == first or (color, shade) != (out[count - 1]["color"], out[count - 1]["shade"]):
                    if count == len(out):
                        return False
                    out[count] = pieces[number]
                    out[count]["color"], out[count]["shade"] = color, shade
                    if count > first:
                        before, row = out[count - 1], out[count]
                        before["end"], before["end_gap"], before["end_fill"] = start, 0.0, FILL_BOTH
                        row["start"], row["start_gap"], row["start_fill"] = start, 0.0, FILL_BOTH
                    count += 1
                start = until
        offsets[i + 1] = count
    return True


@kernel
def color_from(pins: Table, piece: Row, start: float) -> tuple[int, int, float]:
    """The colour and shade of a piece from here on, and how far they are sure to hold.

    They are those of the pin that covers the place or, since a style may carry a line on, of the nearest.
    """
    color, shade, until, best = piece["color"], piece["shade"], np.inf, (np.inf, 0.0)
    for pin in pins:
        if pin["axis"] != piece["axis"] or abs(pin["at"] - piece["at"]) > NEAR:
            continue
        for end in (pin["start"], pin["end"]):
            until = min(until, end) if end > start + NEAR else until
        rank = max(pin["start"] - start - NEAR, start - pin["end"] + 2 * NEAR, 0.0), pin["end"] - pin["start"]
        if rank < best:
            best, tinted = rank, piece if pin["color"] == UNSTATED else pin
            color, shade = tinted["color"], tinted["shade"]
    return color, shade, until
