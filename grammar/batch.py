"""`Batch`, many works with no Python object for each, and `Composition`, one row of it."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from stijl.grammar import geometry as arrays
from stijl.grammar.errors import StijlError
from stijl.grammar.fields import INSETS, KINDS, OVERS, PAINTS, PIECES, Kind
from stijl.grammar.fields import Crossing as Crossing
from stijl.grammar.fields import Paint as Paint
from stijl.grammar.fields import Piece as Piece
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Work, work_at
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.words import BLACK, NO_SHADE

NOT_GENERATED = -1
SMALLEST_SIDE = 1e-9  # of a canvas; it keeps scaled lengths finite
TRAITS = {
    "rectangle": "a rectangular canvas",
    "black lines": "only black lines",
    "lozenge": "a lozenge canvas",
    "colored lines": "coloured lines",
    "insets": "insets",
}
PLAIN = ("rectangle", "black lines")


class NamedPoints(NamedTuple):
    """Where a sketch's named grid point fell in each work; NaN in a work that lacks it."""

    axis: int
    positions: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """Works, legal or not. Index it with a number for a `Composition`, or a slice, numbers or a mask for a `Batch`.

    Generated works share one `Info`, and differ in `numbers`, from which `info` makes each one's id.
    """

    geometry: Geometry
    infos: Sequence[Info]
    info_rows: Ints
    numbers: Ints
    named: Mapping[str, NamedPoints] = field(default_factory=dict)

    # The application sets this, since the grammar cannot draw.
    notebook_picture: ClassVar[Callable[[Batch], str] | None] = None

    @staticmethod
    def of(geometry: Geometry, infos: Sequence[Info]) -> Batch:
        """Works with an `Info` each."""
        return Batch(geometry, infos, np.arange(len(infos)), np.full(len(infos), NOT_GENERATED))

    @staticmethod
    def sharing(geometry: Geometry, info: Info, numbers: Ints) -> Batch:
        """Generated works, with their numbers in the run."""
        return Batch(geometry, (info,), np.zeros(len(numbers), np.int64), numbers)

    @staticmethod
    def each(parts: Batch | Composition | Iterable[Batch | Composition]) -> Iterator[Batch]:
        """Works in any form that the API takes, as a stream of batches."""
        if isinstance(parts, str | os.PathLike):
            raise StijlError("works are wanted here, not text or a path", "read them with stijl.load or stijl.parse")
        parts = [parts] if isinstance(parts, Batch | Composition) else parts
        return map(_as_batch, parts)

    @staticmethod
    def join(parts: Batch | Composition | Iterable[Batch | Composition], expected: int = 0) -> Batch:
        """One batch of all the parts. Knowing about how many works are `expected` saves time and memory."""
        batches = Batch.each(parts)
        if len(first := list(itertools.islice(batches, 2))) < 2:
            return first[0] if first else Batch.of(arrays.allocate(0, 0, 0, 0), ())
        labels: list[Batch] = []

        def geometries() -> Iterator[Geometry]:
            for batch in itertools.chain(first, batches):
                labels.append(replace(batch, geometry=first[0].geometry))  # lets go of its own
                yield batch.geometry

        geometry = arrays.joined(geometries(), expected)
        infos = list({id(info): info for batch in labels for info in batch.infos}.values())
        row_of = {id(info): row for row, info in enumerate(infos)}
        axes = {name: points.axis for batch in labels for name, points in batch.named.items()}
        return Batch(
            geometry,
            infos,
            np.concatenate([np.array([row_of[id(info)] for info in b.infos], int)[b.info_rows] for b in labels]),
            np.concatenate([batch.numbers for batch in labels]),
            {name: NamedPoints(axes[name], np.concatenate([b.positions_of(name) for b in labels])) for name in axes},
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Composition]:
        return (self[i] for i in range(len(self)))

    @overload
    def __getitem__(self, which: int | np.integer[Any]) -> Composition: ...
    @overload
    def __getitem__(self, which: slice | Sequence[int] | NDArray[Any]) -> Batch: ...
    def __getitem__(self, which: Any) -> Composition | Batch:
        if isinstance(which, int | np.integer):
            i = range(len(self))[which]
            return Composition(self[i : i + 1])
        if isinstance(which, slice) and which.step in (None, 1):
            start, stop, _ = which.indices(len(self))
            geometry = arrays.trimmed(self.geometry, start, max(start, stop))
        else:
            geometry = arrays.taken(self.geometry, np.arange(len(self))[which])
        infos, info_rows = self.infos, self.info_rows[which]
        if len(infos) > 1:
            used, info_rows = np.unique(info_rows, return_inverse=True)
            infos = [infos[row] for row in used]
        named = {name: NamedPoints(axis, positions[which]) for name, (axis, positions) in self.named.items()}
        return Batch(geometry, infos, info_rows, self.numbers[which], named)

    def blocks(self, size: int) -> Iterator[Batch]:
        return (self[start : start + size] for start in range(0, len(self), size))

    def info(self, i: int) -> Info:
        info, number = self.infos[int(self.info_rows[i])], int(self.numbers[i])
        if number == NOT_GENERATED:
            return info
        names = {name: GridPoint(axis, float(at[i])) for name, (axis, at) in self.named.items() if not np.isnan(at[i])}
        return replace(info, id=f"{info.id}-{number}", meta={**info.meta, "index": str(number)}, names=names)

    @property
    def ids(self) -> list[str]:
        stems = [info.id for info in self.infos]
        rows = zip(self.info_rows.tolist(), self.numbers.tolist(), strict=True)
        return [stems[row] if number == NOT_GENERATED else f"{stems[row]}-{number}" for row, number in rows]

    def positions_of(self, name: str) -> Floats:
        """Where each work has the grid point of this name, or NaN."""
        if name in self.named:
            return self.named[name].positions
        known = [info.names[name].position if name in info.names else np.nan for info in self.infos]
        return np.array(known, np.float64)[self.info_rows]

    @property
    def effort(self) -> float:
        """The size of a job on this batch, in usual works, by which kernels are interpreted or compiled."""
        crossings = np.diff(self.geometry.x_offsets) @ np.diff(self.geometry.y_offsets)
        return max(len(self), float(crossings) / 100, (len(self.geometry.pieces) + len(self.geometry.paints)) / 40)

    def require_canvases(self, done: str) -> None:
        """A work whose canvas has no size can be read and checked, but not `done`: drawn or measured, say."""
        sized = (np.isfinite(self.geometry.canvas) & (self.geometry.canvas >= SMALLEST_SIDE)).all(axis=1)
        if not sized.all():
            hint = "give it a width and a height above 0"
            raise StijlError(f"{self[sized.argmin()]!r} cannot be {done}: its canvas has no size", hint)

    @property
    def is_plain(self) -> Bools:
        """Whether each work is a rectangle with black lines, and has no insets."""
        return np.asarray(arrays.versions(self.geometry) == 1)

    @property
    def traits(self) -> dict[str, Bools]:
        """Which works have each of the things that tell one kind from another."""
        geometry, pieces = self.geometry, self.geometry.pieces
        is_colored = np.diff(geometry.over_offsets) > 0
        is_toned = (pieces["color"] != BLACK) | (pieces["shade"] != NO_SHADE)
        is_colored[geometry.piece_offsets.searchsorted(np.flatnonzero(is_toned), "right") - 1] = True
        columns = ~geometry.lozenge, ~is_colored, geometry.lozenge, is_colored, np.diff(geometry.inset_offsets) > 0
        return dict(zip(TRAITS, columns, strict=True))

    def require_plain(self, taker: str, hint: str = "") -> None:
        """For a `taker`, such as "the box table", that knows only plain works."""
        if not (is_plain := self.is_plain).all():
            work = self[is_plain.argmin()]
            message = f"{taker} cannot take {work.id or 'this work'}, which has {work.traits_beyond(PLAIN)}"
            raise StijlError(message, hint or "it is for rectangular works with black lines")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Batch) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} work{'' if len(self) == 1 else 's'}>"

    def _repr_svg_(self) -> str | None:
        return Batch.notebook_picture(self) if Batch.notebook_picture and len(self) else None


@dataclass(frozen=True, eq=False, repr=False)
class Composition:
    """One work. Two are equal when they have the same info, grid points and parts, in any order but the insets'."""

    batch: Batch

    @staticmethod
    def build(
        canvas: tuple[float, float],
        pieces: Iterable[Piece] = (),
        paints: Iterable[Paint] = (),
        info: Info | None = None,
        points: Iterable[GridPoint] = (),
        *,
        lozenge: bool = False,
        insets: Iterable[Paint] = (),
        overs: Iterable[Crossing] = (),
    ) -> Composition:
        """A work from parts in canvas units, kept in order. `points` adds grid points that no part uses."""
        parts: list[list[Any]] = [list(pieces), list(paints), list(insets), list(overs)]
        return Composition(Batch.of(_geometry_of(canvas, lozenge, parts, points), [info or Info()]))

    def with_parts(self, **changes: Any) -> Composition:
        """Built again, with these arguments of `build` changed. Grid points that nothing uses must be given."""
        kept = ("canvas", "lozenge", "info", *(kind.name for kind in KINDS))
        return Composition.build(**{name: getattr(self, name) for name in kept if name not in changes}, **changes)

    @property
    def info(self) -> Info:
        return self.batch.info(0)

    @property
    def id(self) -> str:
        return self.info.id

    @property
    def work(self) -> Work:
        return work_at(self.batch.geometry, 0)

    @property
    def canvas(self) -> tuple[float, float]:
        width, height = self.batch.geometry.canvas[0].tolist()
        return width, height

    @property
    def points(self) -> tuple[list[float], list[float]]:
        """The x and the y grid points, edges included."""
        return self.batch.geometry.xs.tolist(), self.batch.geometry.ys.tolist()

    @property
    def lozenge(self) -> bool:
        return bool(self.batch.geometry.lozenge[0])

    @property
    def pieces(self) -> list[Piece]:
        return self._parts(PIECES)

    @property
    def paints(self) -> list[Paint]:
        return self._parts(PAINTS)

    @property
    def insets(self) -> list[Paint]:
        return self._parts(INSETS)

    @property
    def overs(self) -> list[Crossing]:
        """The crossings at which the vertical line is on top."""
        return self._parts(OVERS)

    def _parts(self, kind: Kind) -> list[Any]:
        rows = getattr(self.batch.geometry, kind.name)
        return kind.parts(rows, self.points) if len(rows) else []

    def traits_beyond(self, known: Collection[str]) -> str:
        """Its other traits, in words."""
        return " and ".join(TRAITS[name] for name, own in self.batch.traits.items() if own[0] and name not in known)

    def with_info(self, **changes: Any) -> Composition:
        return Composition(Batch.of(self.batch.geometry, [replace(self.info, **changes)]))

    def same_geometry(self, other: Composition) -> bool:
        mine, theirs = (
            (c.canvas, c.lozenge, c.points, sorted(c.pieces), sorted(c.paints), c.insets, set(c.overs))
            for c in (self, other)
        )
        return mine == theirs

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Composition) and self.info == other.info and self.same_geometry(other)

    def __repr__(self) -> str:
        return "<Composition {!r}, {:g} x {:g}>".format(self.id or self.info.title, *self.canvas)

    def _repr_svg_(self) -> str | None:
        return self.batch._repr_svg_()


def _as_batch(part: object) -> Batch:
    if not isinstance(part, Batch | Composition):
        raise StijlError(f"works are wanted here, not {part!r:.60}", "read them with stijl.load or stijl.parse")
    return part.batch if isinstance(part, Composition) else part


def _geometry_of(
    canvas: tuple[float, float], lozenge: bool, parts: list[list[Any]], points: Iterable[GridPoint]
) -> Geometry:
    used = ({0.0, canvas[0]}, {0.0, canvas[1]})
    for axis, position in points:
        used[axis].add(position)
    for kind, own in zip(KINDS, parts, strict=True):
        for part, point in itertools.product(own, kind.points):
            used[point.axis_of(part[0])].add(getattr(part, point.name))
    arrays.require_within_limits(max(map(len, used)), max(map(len, parts)))
    numbers = [{position: i for i, position in enumerate(sorted(positions))} for positions in used]
    tables = [np.array([*positions], float) for positions in numbers]
    tables += [kind.numbered(own, numbers) for kind, own in zip(KINDS, parts, strict=True)]
    lists = arrays.flat((rows, np.array([0, len(rows)])) for rows in tables)
    return arrays.geometry_of(np.array([canvas], float), *lists, lozenge=np.array([lozenge], np.bool_))
