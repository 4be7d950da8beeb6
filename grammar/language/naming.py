"""Names every grid point of a batch, for writing: by its own name if it has one, or else `x1`, `x2`, `y1`..."""

import numpy as np

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.geometry import MAX_GRID_POINTS, Ints, offsets_of, owners
from stijl.grammar.language.literals import is_name
from stijl.grammar.language.texts import Column, spelled
from stijl.grammar.words import EDGES, X, Y

_ROOM = MAX_GRID_POINTS + 1
_USUAL = Column.of([*(f"{letter}{n}" for letter in "xy" for n in range(_ROOM)), *EDGES[X], *EDGES[Y]])


class Points:
    """All of a batch's grid points, numbered by work, then by axis, then by position."""

    def __init__(self, batch: Batch) -> None:
        geometry = batch.geometry
        counts = np.stack([np.diff(geometry.x_offsets), np.diff(geometry.y_offsets)], axis=1)
        self.offsets = offsets_of(counts.ravel())
        group = owners(self.offsets)
        self.work, self.axis = group // 2, group % 2
        self.at = np.empty(len(group))
        self.at[self.axis == X], self.at[self.axis == Y] = geometry.xs, geometry.ys
        is_far = self.at == geometry.canvas.ravel()[group]
        self.is_edge = is_far | (self.at == 0)
        self.far_edges = np.flatnonzero(is_far).reshape(-1, 2).T
        self.positions = spelled(self.at)

        usual = self.axis * _ROOM + np.arange(len(group)) - self.offsets[group]
        self.names = _USUAL.take(np.where(self.is_edge, 2 * _ROOM + 2 * self.axis + is_far, usual))
        self._is_named = self.is_edge.copy()
        self.aliases: list[str] = []  # further names of grid points that have one
        self.alias_points = np.zeros(0, np.int64)
        self._keep_names(batch)

    def number(self, work: Ints, axis: Ints | int, index: Ints) -> Ints:
        return self.offsets.take(2 * work + axis) + index

    def _keep_names(self, batch: Batch) -> None:
        """Give out the names a layer at a time: each of a sketch's, then every work's first own name, its second..."""
        layers = [
            (np.full(len(batch), name, object), np.full(len(batch), axis), positions)
            for name, (axis, positions) in batch.named.items()
            if is_name(name)
        ]
        own = [
            [(n, *point) for n, point in info.names.items() if is_name(n) and n not in batch.named]
            for info in batch.infos
        ]
        for layer in range(max(map(len, own), default=0)):
            rows = [names[layer] if layer < len(names) else ("", X, np.nan) for names in own]
            names, axes, positions = (np.array(column)[batch.info_rows] for column in zip(*rows, strict=True))
            layers.append((names.astype(object), axes, np.where(batch.numbers == NOT_GENERATED, positions, np.nan)))

        for names, axes, positions in layers:
            found = np.flatnonzero((self.at == positions[self.work]) & (self.axis == axes[self.work]))
            first, again = found[~self._is_named[found]], found[self._is_named[found]]
            self.names.texts[first], self.names.lengths[first] = Column.of(names[self.work[first]])
            self._is_named[first] = True
            self.aliases += names[self.work[again]].tolist()
            self.alias_points = np.concatenate([self.alias_points, again])
        self._avoid([names for names, _, _ in layers])

    def _avoid(self, layers: list[np.typing.NDArray[np.object_]]) -> None:
        """Lengthen each made-up name until it differs from all of its work's own."""
        unsure = np.flatnonzero(~self._is_named)
        while layers and len(unsure):
            made_up, work = self.names.texts[unsure], self.work[unsure]
            unsure = unsure[np.any([made_up == names[work] for names in layers], axis=0)]
            self.names.texts[unsure] += "_"
            self.names.lengths[unsure] += 1
