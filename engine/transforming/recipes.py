"""Carrying out changes on a batch, and recording in each result what it came from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from stijl.engine.transforming.changes import Change
from stijl.engine.transforming.frames import NAME, Frame, mirrored, points_of, stretched, turned
from stijl.engine.transforming.moves import Mover
from stijl.engine.transforming.swaps import swapped
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Geometry, joined, taken
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.words import X, Y


def changed(batch: Batch, changes: Sequence[Change]) -> Batch:
    """Each work under each change, with the results of one work together."""
    parents = [batch.info(i) for i in range(len(batch))]
    names, start = _named(batch.geometry, parents)
    mover = Mover(batch) if any(change.moves for change in changes) else None
    swaps = {ring: swapped(batch, ring) if ring else batch.geometry for ring in {change.swap for change in changes}}
    geometries, infos = list[Geometry](), list[Info]()
    for change in changes:
        frame = start._replace(geometry=swaps[change.swap])
        frame = oriented(mover.moved(frame, change.moves) if mover and change.moves else frame, change)
        if change.canvas:
            frame = stretched(frame, change.canvas[:2])
        geometries.append(frame.geometry)
        infos += _infos(parents, change, names, frame)
    if len(changes) == 1:
        return Batch.of(geometries[0], infos)
    order = np.arange(len(infos)).reshape(len(changes), len(batch)).T.ravel()
    return Batch.of(taken(joined(geometries, len(infos)), order), [infos[row] for row in order.tolist()])


def oriented(frame: Frame, change: Change) -> Frame:
    return turned(frame if change.mirror is None else mirrored(frame, change.mirror), change.turn)


def _named(geometry: Geometry, infos: Sequence[Info]) -> tuple[list[str], Frame]:
    """Every name, and a frame with a row for each."""
    names, rows = [], []
    for work, info in enumerate(infos):
        for name, (axis, position) in info.names.items():
            points, offsets = points_of(geometry, axis)
            if position in (own := points[offsets[work] : offsets[work + 1]].tolist()):
                names.append(name)
                rows.append((work, axis, own.index(position)))
    return names, Frame(geometry, np.array(rows, NAME))


def _infos(parents: Sequence[Info], change: Change, names: Sequence[str], frame: Frame) -> Iterator[Info]:
    placed: list[dict[str, GridPoint]] = [{} for _ in parents]
    axes = [points_of(frame.geometry, axis) for axis in (X, Y)]
    for name, (work, axis, at) in zip(names, frame.names.tolist(), strict=True):
        points, offsets = axes[axis]
        placed[work][name] = GridPoint(axis, float(points[offsets[work] + at]))
    slug, words, unit = change.slug(), str(change), change.canvas.unit if change.canvas else ""
    for parent, own in zip(parents, placed, strict=True):
        id, kept = f"{parent.id}-{slug}", unit or parent.unit
        yield replace(parent, id=id, parent=parent.id, change=words, unit=kept, names=own, source=None, comments=None)
