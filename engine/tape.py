"""The tape: all the randomness of a work, as numbered slots that can be read in any order and redrawn.

A work is a pure function of its tape. Plain sampling keeps only a key for each work, and hashes a slot when it is
read. A Markov chain writes the slots out, and moves by changing some of them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.geometry import Floats, Ints
from stijl.grammar.kernel import inline_kernel

Keys = NDArray[np.uint64]
Bits = Any  # one unsigned 64-bit number in a kernel, an array of them outside

# SplitMix64 (Steele, Lea and Flood, 2014), with Stafford's variant 13 as its mixer.
_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


class Tapes(NamedTuple):
    """A tape for each of several works. Slots past those in `written` are hashed from the work's key."""

    keys: Keys
    written: Floats  # works × slots


@inline_kernel
def mixed(key: Bits, number: Bits) -> Bits:
    """The key that follows from a key and an unsigned number."""
    bits = key + (number + np.uint64(1)) * _STRIDE
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@inline_kernel
def uniform(key: Bits, number: Bits) -> Any:
    """The number strictly between 0 and 1 that follows from a key and an unsigned number."""
    return (np.int64(mixed(key, number) >> np.uint64(12)) + 0.5) * 2.0**-52


@inline_kernel
def read(tapes: Tapes, work: int, slot: int) -> float:
    """A work's slot: uniform, and strictly between 0 and 1."""
    if slot < tapes.written.shape[1]:
        return float(tapes.written[work, slot])
    return float(uniform(tapes.keys[work], np.uint64(slot)))


def fresh_tapes(seed: int, numbers: Ints, attempts: Ints | int = 0) -> Tapes:
    """The tapes of these works' attempts."""
    keys = np.zeros(1, np.uint64)
    for part in (seed, numbers, attempts):
        keys = mixed(keys, np.array(part, np.uint64, ndmin=1))
    return Tapes(keys, np.empty((len(keys), 0)))


def written_out(tapes: Tapes, slots: int) -> Tapes:
    """The same tapes with their first slots written out, so that those can be changed."""
    values = uniform(tapes.keys[:, None], np.arange(slots, dtype=np.uint64))
    values[:, : tapes.written.shape[1]] = tapes.written
    return Tapes(tapes.keys, values)
