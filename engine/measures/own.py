"""Calling a user's measure, and holding it to its promise: a number, or a truth, for each work."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.rules import Own

PROMISE = "it is given a Batch, and must return an array with a number for each work, NaN for none"


def own_values(own: Own, batch: Batch) -> NDArray[Any]:
    """Truths, whole numbers or floats, as the function gives them."""
    if not len(batch):
        return np.zeros(0, np.bool_)
    try:
        returned = own.function(batch)
    except Exception as error:
        raise StijlError(f"the measure '{own.name}' raised {type(error).__name__}: {error}", PROMISE) from error
    try:
        values = np.asarray(returned)
    except (ValueError, TypeError, RuntimeError):
        raise StijlError(f"the measure '{own.name}' returned something that is no array", PROMISE) from None
    if values.shape != (len(batch),):
        found = f"an array of shape {values.shape}" if values.ndim else f"{returned!r:.40}"
        works = f"{len(batch):,} work{'s' * (len(batch) > 1)}"
        raise StijlError(f"the measure '{own.name}' returned {found} for {works}", PROMISE)
    if values.dtype.kind not in "biuf":
        odd = next((each for each in values.tolist() if not isinstance(each, int | float | np.number)), values[0])
        raise StijlError(f"the measure '{own.name}' returned {odd!r:.40} where a number is needed", PROMISE)
    if np.ma.isMaskedArray(returned):
        return np.where(np.ma.getmaskarray(returned), np.nan, values)
    return values.astype({"b": np.bool_, "f": np.float64}.get(values.dtype.kind, np.int64))


def as_truths(own: Own, values: NDArray[Any]) -> NDArray[np.bool_]:
    if values.dtype != np.bool_:
        hint = f"compare it, as in '{own.name} > 0', or have it return True or False for each work"
        raise StijlError(f"the measure '{own.name}' returned numbers, but a condition is needed here", hint)
    return values
