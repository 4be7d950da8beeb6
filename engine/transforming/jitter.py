"""Variants of works with their lines moved at random, each with a record of what moved."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stijl.engine.tape import Keys, fresh_tapes, mixed
from stijl.engine.transforming.shifts import STEPS, Shifter
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Table, owners
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.legality import is_legal
from stijl.grammar.structure import structure
from stijl.grammar.words import MILLIMETRES, X, Y

TRIES, TRIES_AT_ONE_SIZE = 120, 8  # for a lozenge, before its lines stay, and before their reach is halved
AMOUNT = re.compile(r"[±+]? *(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}) *(%|mm|cm|in|)")
HINT = (
    "give the most that a line may move: a share of the side from 0.01% to 100%, such as 5%, or a length such as 20mm"
)


Places = dict[tuple[int, float], float]  # from an axis and a position to the new position


class Amount(NamedTuple):
    most: float
    unit: str  # "%" is of the canvas's side

    def __str__(self) -> str:
        return f"{self.most:g}{self.unit}"

    @staticmethod
    def read(text: str) -> "Amount":
        """A bare number below 1 is a share."""
        if parts := AMOUNT.fullmatch(text.strip().lower()):
            most, unit = (float(parts[1]), parts[2]) if parts[2] else (round(100 * float(parts[1]), 7), "%")
            if (0.01 <= most <= 100 if unit == "%" else most > 0) and (parts[2] or most < 100):
                return Amount(most, unit)
        raise StijlError(f"'{text:.40}' is no amount of jitter", HINT)

    def steps(self, batch: Batch) -> Ints:
        """[work, axis]"""
        if self.unit == "%":
            return np.full((len(batch), 2), int(self.most * STEPS / 100 + 1e-6))
        own = np.array([MILLIMETRES.get(info.unit, np.nan) for info in batch.infos])[batch.info_rows]
        if np.isnan(own).any():
            message = f"the jitter is in {self.unit}, but the canvas of {batch.ids[np.isnan(own).argmax()]} has no unit"
            raise StijlError(message, "give a percentage")
        shares = self.most * MILLIMETRES[self.unit] / own[:, None] / batch.geometry.canvas
        return np.asarray((shares.clip(max=1) * STEPS + 1e-6).astype(np.int64))


class Jitter(NamedTuple):
    amounts: Sequence[Amount]
    per_amount: int  # variants of each work
    seed: int
    one_line: bool

    @property
    def variants(self) -> int:
        """Of each work, numbered through all the amounts."""
        return len(self.amounts) * self.per_amount


def jittered(batch: Batch, jitter: Jitter, variants: range) -> Batch:
    """These variants of each work. One depends only on its parent, id included, the seed, amount and number."""
    parents = [batch.info(i) for i in range(len(batch))]
    work, variant = np.repeat(np.arange(len(batch)), len(variants)), np.tile(variants, len(batch))
    amount, number = np.divmod(variant, jitter.per_amount)
    copies, most = batch[work], np.array([each.steps(batch) for each in jitter.amounts])[amount, work]
    keys = fresh_tapes(jitter.seed, _digests([parent.id for parent in parents])[work], number).keys
    keys = mixed(keys, _digests([*map(str, jitter.amounts)])[amount].astype(np.uint64))

    shifter = Shifter(copies)
    shifts = _fitting_shifts(copies, shifter, most, keys, number if jitter.one_line else None)
    positions = shifter.positions(shifts)
    labels = zip(work.tolist(), amount.tolist(), number.tolist(), _records(shifter, shifts, positions), strict=True)
    infos = [_info(parents[own], jitter, jitter.amounts[size], n, *record) for own, size, n, record in labels]
    return Batch.of(_placed(copies.geometry, shifter, positions), infos)


def _digests(texts: Sequence[str]) -> Ints:
    digests = (hashlib.blake2b(text.encode(errors="replace"), digest_size=7).digest() for text in texts)
    return np.array([*map(int.from_bytes, digests)], np.int64)


def _placed(geometry: Geometry, shifter: Shifter, positions: Floats) -> Geometry:
    return geometry._replace(xs=positions[shifter.points.axis == X], ys=positions[shifter.points.axis == Y])


def _fitting_shifts(batch: Batch, shifter: Shifter, most: Ints, keys: Keys, turns: Ints | None) -> Ints:
    """Any will do for a rectangle. A lozenge's are drawn again until the same parts show, and legally."""

    def drawn(shifter: Shifter, rows: Ints, tried: int) -> Ints:
        own, limits = mixed(keys[rows], np.full(1, tried, np.uint64)), most[rows] >> tried // TRIES_AT_ONE_SIZE
        return shifter.of_all(limits, own) if turns is None else shifter.of_one(limits, own, turns[rows])

    shifts, pending = drawn(shifter, np.arange(len(batch)), 0), np.flatnonzero(batch.geometry.lozenge)
    for tried in range(TRIES):
        if not len(pending):
            break
        own = Shifter(before := batch[pending])
        shifts[np.isin(shifter.points.work, pending)] = again = drawn(own, pending, tried)
        pending = pending[
            ~_show_alike(before, replace(before, geometry=_placed(before.geometry, own, own.positions(again))))
        ]
    return shifts


def _show_alike(before: Batch, after: Batch) -> Bools:
    def digest(rows: Table, offsets: Ints, *fields: str) -> Keys:
        keys, totals = np.zeros(len(rows), np.uint64), np.zeros(len(before), np.uint64)
        for field in fields:
            keys = mixed(keys, rows[field].astype(np.uint64))
        np.add.at(totals, owners(offsets), keys)
        return totals

    old, new = (
        digest(parts.strokes, parts.stroke_offsets, "axis", "at", "start", "end")
        + digest(parts.cells, parts.cell_offsets, "left", "top", "right", "bottom")
        for parts in (structure(before, orders=False), structure(after, orders=False))
    )
    return np.asarray((old == new) & (is_legal(after) | ~is_legal(before)))


def _records(shifter: Shifter, shifts: Ints, positions: Floats) -> Iterator[tuple[str, float, Places]]:
    """For each work: its moves as `--move` takes them, their mean size, and where each grid point went."""
    points, moved = shifter.points, np.flatnonzero(shifts)
    texts = [
        f"{n}={100 * s / STEPS:+g}%" for n, s in zip(points.names.texts[moved], shifts[moved].tolist(), strict=True)
    ]
    bounds, works = points.offsets[::2], len(points.offsets) // 2
    strokes = np.bincount(points.work[moved], shifter.strokes_on[moved], works).clip(1)
    means = np.bincount(points.work, np.abs(shifts) * shifter.strokes_on, works) / strokes / STEPS
    firsts, places = (
        np.searchsorted(moved, bounds).tolist(),
        [*zip(points.axis.tolist(), points.at.tolist(), strict=True)],
    )
    for work, mean in enumerate(means.tolist()):
        own = slice(bounds[work], bounds[work + 1])
        yield (
            ", ".join(texts[firsts[work] : firsts[work + 1]]),
            mean,
            dict(zip(places[own], positions[own].tolist(), strict=True)),
        )


def _info(parent: Info, jitter: Jitter, amount: Amount, number: int, moves: str, mean: float, places: Places) -> Info:
    change = f"jitter {amount}" + " one line" * jitter.one_line
    meta = {**parent.meta, "displacement": f"{mean:.10g}", "moves": moves or "none", "jitter-seed": str(jitter.seed)}
    names = {name: GridPoint(point.axis, places[point]) for name, point in parent.names.items() if point in places}
    id = f"{parent.id}-{change.replace('%', 'pc').replace(' ', '-')}-{number + 1}"
    return replace(parent, id=id, parent=parent.id, change=change, meta=meta, names=names, source=None, comments=None)
