"""Telling repeats: a 64-bit key for each work, which is equal where canvas, lines and colours are."""

import numpy as np

from stijl.engine.tape import Bits, Keys, mixed
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Geometry, work_at
from stijl.grammar.kernel import inline_kernel, kernel, runner
from stijl.grammar.words import NO_SHADE, WHITE, X, Y

RESOLUTION = 2.0**20  # steps in a canvas unit; lengths that round to one step are the same


def keys_of(batch: Batch) -> Keys:
    keys = np.empty(len(batch), np.uint64)
    runner(_key_works, batch.effort)(batch.geometry, keys)
    return keys


@kernel
def _key_works(geometry: Geometry, keys: Keys) -> None:
    """The parts' keys are summed, so their order does not count. Nor do grid points that no part uses."""
    for i in range(len(keys)):
        work = work_at(geometry, i)
        total = _with(_with(np.uint64(0), work.canvas[X]), work.canvas[Y])
        for piece in work.pieces:
            across, along = work.points[piece["axis"]], work.points[1 - piece["axis"]]
            key = _with(_with(np.uint64(1 + piece["axis"]), across[piece["at"]]), piece["width"])
            key = _with_span(key, along, piece["start"], piece["end"])
            key = _with(_with(key, piece["start_gap"]), piece["end_gap"])
            total += mixed(key, np.uint64(3 * piece["start_fill"] + piece["end_fill"]))
        for paint in work.paints:
            if paint["color"] != WHITE or paint["shade"] != NO_SHADE:
                key = mixed(np.uint64(3 + paint["color"]), np.uint64(paint["shade"] - NO_SHADE))
                key = _with_span(key, work.points[X], paint["left"], paint["right"])
                total += _with_span(key, work.points[Y], paint["top"], paint["bottom"])
        keys[i] = total


@inline_kernel
def _with_span(key: Bits, points: Floats, start: int, end: int) -> Bits:
    return _with(_with(key, points[start]), points[end])


@inline_kernel
def _with(key: Bits, length: float) -> Bits:
    return mixed(key, np.uint64(np.int64(np.rint(length * RESOLUTION))))
