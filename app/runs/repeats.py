"""Telling repeats: a 64-bit key for each work, which is equal where canvas, lines and colours are."""

import numpy as np

from stijl.engine.tape import Keys, mixed
from stijl.grammar.batch import Batch
from stijl.grammar.fields import INSETS, KINDS, PAINTS
from stijl.grammar.geometry import Floats, Table, canvas_columns, owners, parts_of, placed_columns
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.words import NO_SHADE, WHITE

RESOLUTION = 2.0**20  # steps in a canvas unit; lengths that round to one step are the same


def keys_of(batch: Batch) -> Keys:
    """The parts' keys are summed, so their order counts only among insets. Unused grid points do not count."""
    geometry = batch.geometry
    keys = _row_keys(len(KINDS), canvas_columns(geometry), batch.effort)
    for number, kind in enumerate(KINDS):
        (rows, offsets), columns = parts_of(geometry, kind), [*placed_columns(geometry, kind).values()]
        columns += [np.arange(len(rows)) - offsets[owners(offsets)]] if kind is INSETS else []
        own = _row_keys(number, columns, batch.effort)
        if kind is PAINTS:
            own[(rows["color"] == WHITE) & (rows["shade"] == NO_SHADE)] = 0
        keys += np.diff(np.concatenate([np.zeros(1, np.uint64), own.cumsum()])[offsets])
    return keys


def _row_keys(first: int, columns: list[Table], effort: float) -> Keys:
    keys = np.full(len(columns[0]), first, np.uint64)
    runner(_mix_in, effort)(keys, np.array(columns, np.float64))
    return keys


@kernel
def _mix_in(keys: Keys, columns: Floats) -> None:
    for column in columns:
        for row in range(len(keys)):
            keys[row] = mixed(keys[row], np.uint64(np.int64(np.rint(column[row] * RESOLUTION))))
