"""Mending illegal works by the fewest changes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from stijl.api.files import Works
from stijl.engine.repair.edits import Edit, Part, box_of
from stijl.engine.repair.search import repair
from stijl.engine.repair.wording import Wording
from stijl.grammar.batch import Batch, Composition, Crossing, Paint, Piece
from stijl.grammar.errors import IllegalError
from stijl.grammar.info import Comments, GridPoint
from stijl.grammar.legality import is_legal
from stijl.grammar.words import X, Y


@dataclass(frozen=True)
class Change:
    work: int  # its row in the batch
    id: str
    action: str  # extend, trim, gap, move, narrow, widen, add, remove, recolor or resize
    message: str
    box: tuple[float, float, float, float]  # left, top, right and bottom of the part, before and after

    def __str__(self) -> str:
        return f"{self.id}: {self.message}" if self.id else self.message


@dataclass(frozen=True)
class Fixed:
    works: Batch  # all legal
    changes: list[Change]
    fewest: list[bool]  # for each work: false where the search was cut short, so that fewer changes might do

    def __repr__(self) -> str:
        return "\n".join(map(str, self.changes)) or "nothing to change"


def fix(works: Works) -> Fixed:
    """Make each work legal by the fewest changes and, among those, the least visible. A legal work stays as it is."""
    batch = Batch.join(works)
    parts: list[Batch | Composition] = []
    changes: list[Change] = []
    fewest, done = [True] * len(batch), 0
    for row in np.flatnonzero(~is_legal(batch)).tolist():
        mended, own, fewest[row] = _mended(batch[row], row)
        parts += [batch[done:row], mended]
        changes += own
        done = row + 1
    return Fixed(Batch.join([*parts, batch[done:]]) if parts else batch, changes, fewest)


def _mended(work: Composition, row: int) -> tuple[Composition, list[Change], bool]:
    if not min(work.canvas) > 0:
        raise IllegalError(f"{work.id or 'the work'} has a canvas of no size", "give it a positive width and height")
    parts, edits, fewest = repair(work)
    wording, info = Wording(work), work.info
    changes = [Change(row, info.id, edit.action, wording.of(edit), _around(edit.old + edit.new)) for edit in edits]
    insets = []
    for inset in work.insets:
        insets += (kept_inset := _on_canvas(inset, work.canvas))
        if kept_inset != [inset]:
            edit = Edit("resize" if kept_inset else "remove", (inset,), tuple(kept_inset))
            words = wording.of(edit).replace("rectangle", "inset", 1)
            changes.append(Change(row, info.id, edit.action, words, _around(edit.old + edit.new)))
    overs = [over for over in work.overs if 0 <= over.x <= work.canvas[X] and 0 <= over.y <= work.canvas[Y]]
    for x, y in sorted({*work.overs} - {*overs}):
        changes.append(Change(row, info.id, "remove", f"remove 'over' at ({x:g}, {y:g})", (x, y, x, y)))
    overs = _carried(overs, edits)
    pieces, paints = [p for p in parts if isinstance(p, Piece)], [p for p in parts if isinstance(p, Paint)]
    spare = set(_points(work)) - set(_points(work.with_parts()))
    kept = {point for point in (*spare, *info.names.values()) if 0 <= point.position <= work.canvas[point.axis]}
    for axis, at in sorted(spare - kept):
        box = (at, 0.0, at, work.canvas[Y]) if axis == X else (0.0, at, work.canvas[X], at)
        changes.append(Change(row, info.id, "remove", f"remove the grid point at {'xy'[axis]} = {at:g}", box))
    names = {name: point for name, point in info.names.items() if point in kept}
    comments = info.comments and Comments(
        info.comments.work,
        _renumbered(info.comments.pieces, work.pieces, pieces),
        _renumbered(info.comments.paints, [*work.paints, *work.insets], [*paints, *insets]),
    )
    info = replace(info, names=names, source=None, comments=comments)
    return (
        work.with_parts(pieces=pieces, paints=paints, insets=insets, overs=overs, info=info, points=kept),
        changes,
        fewest,
    )


def _on_canvas(inset: Paint, canvas: tuple[float, float]) -> list[Paint]:
    """What lies there of an inset, if anything."""
    left, top = max(inset.left, 0.0), max(inset.top, 0.0)
    right, bottom = min(inset.right, canvas[X]), min(inset.bottom, canvas[Y])
    return [Paint(inset.color, left, top, right, bottom, inset.shade)] if left < right and top < bottom else []


def _carried(overs: list[Crossing], edits: Sequence[Edit]) -> list[Crossing]:
    """The weaving of a line that is moved goes with it."""
    for old, new in (pair for edit in edits for pair in zip(edit.old, edit.new, strict=False)):
        if isinstance(old, Piece) and isinstance(new, Piece):
            is_on_it = (over[old.axis] == old.at and old.start <= over[1 - old.axis] <= old.end for over in overs)
            moved = {"xy"[old.axis]: new.at}
            overs = [over._replace(**moved) if is_on else over for over, is_on in zip(overs, is_on_it, strict=True)]
    return overs


def _points(work: Composition) -> Iterator[GridPoint]:
    return (GridPoint(axis, at) for axis in (X, Y) for at in work.points[axis])


def _around(parts: Sequence[Part]) -> tuple[float, float, float, float]:
    lefts, tops, rights, bottoms = zip(*map(box_of, parts), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _renumbered(remarks: Mapping[int, str], old: Sequence[Part], new: Sequence[Part]) -> dict[int, str]:
    """The remarks on the parts that are unchanged."""
    by_part = {old[number]: remark for number, remark in remarks.items()}
    return {number: by_part[part] for number, part in enumerate(new) if part in by_part}
