"""The ordered model's parameters as a style stores them: each kind's share, and its entries of every factor."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from stijl.engine.ordered.sites import ENTRIES, LAYOUTS
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats

STEPS_PER_E = 20  # entries are stored as whole numbers of these steps of their logarithm
MOST_LOG = 25.0  # which keeps every product of entries finite and above 0


class Parameters(NamedTuple):
    shares: Floats  # [kind]
    logs: Floats  # [kind, entry]
    positions: Floats  # [axis, part of the side]: the share of lines that lie there


def write_parameters(parameters: Parameters) -> dict[str, Any]:
    steps = np.round(parameters.logs.clip(-MOST_LOG, MOST_LOG) * STEPS_PER_E).astype(int)
    return {
        "unit": "mm",
        "shares": parameters.shares.round(6).tolist(),
        "positions": parameters.positions.round(5).tolist(),
        "factors": {name: steps[:, layout.entries].tolist() for name, layout in LAYOUTS.items()},
    }


def read_parameters(stored: Mapping[str, Any]) -> Parameters:
    """A factor that a style lacks has no say, so a style outlives the adding of factors."""
    try:
        shares, positions = np.array(stored["shares"], float), np.array(stored["positions"], float)
        logs = np.zeros((len(shares), ENTRIES))
        for name, steps in stored["factors"].items():
            logs[:, LAYOUTS[name].entries] = np.array(steps, float).reshape(len(shares), -1) / STEPS_PER_E
        is_sound = (
            shares.ndim == 1
            and 0 < len(shares) <= 500
            and positions.shape[:-1] == (2,)
            and all(0 < values.min() <= values.max() <= 1 for values in (shares, positions))
            and np.abs(logs).max() <= MOST_LOG
        )
    except (KeyError, TypeError, ValueError, AttributeError):
        is_sound = False
    if not is_sound:
        raise StijlError("the style's parameters are not those of the ordered model", "make it again with 'stijl fit'")
    return Parameters(shares, logs, positions)
