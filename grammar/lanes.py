"""Lanes: 32 numbers that a kernel works on at once, such as one for each of the options of a choice.

Interpreted, they are a NumPy array. Compiled, they stay in the processor's vector registers: `vectors.py` teaches
numba the functions below, the operators, abs, and NumPy's where, minimum, maximum, min, max, any and count_nonzero.
They hold bool, int16, float32 or float64. A plain number beside them counts in every lane, and must fit their type.
Only lanes that are not negative may be divided with `//`.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

LANES = 32
CACHE_LINE = 64  # bytes

Lanes = Any


class ConstantLanes(np.ndarray[Any, Any]):
    """What a compiled kernel takes for lanes, and not for an array."""


def constant(values: ArrayLike) -> Lanes:
    """Lanes for kernels to use as a global. Those past the values are 0."""
    values = np.asarray(values)
    values = values.astype(np.int16) if values.dtype.kind == "i" else values
    lanes = np.pad(values, (0, LANES - len(values))).view(ConstantLanes)
    lanes.flags.writeable = False
    return lanes


LANE = constant(range(LANES))  # each lane's number

# Sklansky's adder: in ever longer blocks, the upper half adds the last lane of the lower half. The rest add nothing.
SUMMING_STEPS = [[(lane & -half) - 1 if lane & half else LANES for lane in range(LANES)] for half in (1, 2, 4, 8, 16)]


def one_record(dtype: np.dtype[Any]) -> NDArray[Any]:
    """An array of one record of zeros, at the start of a cache line. Lanes that straddle two lines are slower."""
    room = np.zeros(dtype.itemsize + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][: dtype.itemsize].view(dtype)


def load(array: NDArray[Any], *index: int) -> Lanes:
    """The entries from an index on, along the last axis, which must have room for all the lanes."""
    return array[index[:-1]][index[-1] : index[-1] + LANES].copy()


def store(values: Lanes, array: NDArray[Any], *index: int) -> None:
    array[index[:-1]][index[-1] : index[-1] + LANES] = values


def look_up(table: NDArray[Any], *index: Lanes | int) -> Any:
    """A table's entry for each lane, or one if the index has no lanes. An index past either end counts as that end.

    The table holds int16. It is either lanes, or a field of a record that goes on for `LANES` entries after it.
    """
    return table.take(np.ravel_multi_index(index, table.shape, mode="clip"))


def whole(values: Lanes) -> Lanes:
    """`int` of each lane."""
    return values.astype(np.int16)


def as_floats(upper_halves: Lanes) -> Lanes:
    """The float32 numbers that begin with these 16 bits."""
    return (upper_halves.astype(np.int32) << 16).view(np.float32)


def running_sum(values: Lanes) -> Lanes:
    """`cumsum` in five steps, and rounded as those are. A lane that adds 0 has exactly the sum of the one before."""
    for sources in SUMMING_STEPS:
        values = values + np.append(values, values.dtype.type(0))[sources]
    return values


def true_lanes(mask: Lanes) -> list[int]:
    """The numbers of the lanes that are true, to loop over."""
    return [int(lane) for lane in np.flatnonzero(mask)]
