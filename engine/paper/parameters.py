"""What a style of the paper's model stores."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from stijl.grammar.errors import StijlError
from stijl.grammar.words import COLORS, DIRECTIONS

FATES = ("present", "deleted", "invisible")
PRESENT, DELETED, INVISIBLE = range(3)


class Parameters(NamedTuple):
    bandwidth: float  # of the kernel density estimate of width / height
    aspect_quantiles: list[float]  # of that density, evenly spaced
    horizontal_rate: float  # λh
    difference_rate: float  # λd
    spacing: list[float]  # αv and αh
    segments: list[float]  # the Dirichlet's parameter for each of FATES
    colors: list[float]  # the probability of each of COLORS
    median_widths: list[float]  # of vertical and of horizontal lines, as shares of the shorter side
    width_spread_of_works: float  # standard deviations of a width's logarithm
    width_spread_of_lines: float

    def stored(self) -> dict[str, Any]:
        named = {field: dict(zip(names, getattr(self, field), strict=True)) for field, names in _NAMES.items()}
        return {"unit": "mm", **self._asdict(), **named}


_NAMES = {"spacing": DIRECTIONS, "segments": FATES, "colors": COLORS, "median_widths": DIRECTIONS}
_LARGEST = 1e6


def read_parameters(stored: Mapping[str, Any]) -> Parameters:
    """A style's parameters, checked, since users edit them and no kernel does."""
    parameters = Parameters(**{field: _read(stored, field) for field in Parameters._fields})
    aspects = parameters.aspect_quantiles
    needed = {
        "aspect_quantiles": min(aspects) if len(aspects) > 1 else 0,
        "spacing": min(parameters.spacing),
        "segments": parameters.segments[PRESENT],
        "colors": sum(parameters.colors),
        "median_widths": min(parameters.median_widths),
    }
    for field, value in needed.items():
        if value < 1 / _LARGEST:
            raise _damaged(field)
    return parameters


def _read(stored: Mapping[str, Any], field: str) -> Any:
    is_list = field in _NAMES or field == "aspect_quantiles"
    try:
        value: Any = [stored[field][name] for name in _NAMES[field]] if field in _NAMES else stored[field]
        numbers = [float(number) for number in (value if is_list else [value])]
    except (KeyError, TypeError, ValueError, OverflowError):
        raise _damaged(field) from None
    if not all(math.isfinite(number) and 0 <= number <= _LARGEST for number in numbers):
        raise _damaged(field)
    return numbers if is_list else numbers[0]


def _damaged(field: str) -> StijlError:
    return StijlError(
        f"the style's parameter '{field}' is missing or out of range", "make it again with 'stijl fit --model paper'"
    )
