"""The ordered model's parameters, and how a style stores them. Each factor states its own features and bins."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from stijl.engine.ordered import choices, features
from stijl.engine.ordered.choices import CHOICES, Choice
from stijl.engine.ordered.features import FEATURES, Feature, values_of
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats, Ints

STEPS_PER_E = 20  # entries are stored as whole numbers of these steps of their logarithm
MOST_LOG = 25.0  # which keeps every product of entries finite and above 0
MOST_KINDS, MOST_FACTORS, MOST_ENTRIES, MOST_HABITS = 128, 200, 2**21, 8
MOST_SIDES = 3  # of a factor: features of the context, and as many again of the options
MOST_BINS = 2**16  # of a factor, for one kind

HABITUAL = (choices.ASPECT, choices.SIDE, choices.USUAL_WIDTH)
HABIT_SPREAD = 0.001  # a size is a habit's if its log is this near


class Bins(NamedTuple):
    """One side of a factor's table. A value lies in the bin that is numbered by the edges below it."""

    feature: Feature
    edges: Sequence[float]
    reach: float = 0.0  # in fitting, bins this far apart are alike; at 0 they are unrelated


@dataclass(frozen=True)
class Factor:
    """A table with an entry for each combination of bins, by which an option's odds are multiplied."""

    choice: Choice
    sides: Sequence[Bins]

    def __post_init__(self) -> None:
        name = choices.name_of(self.choice)
        provided = [*CHOICES[name].context, *CHOICES[name].of_options]
        if lacking := [features.name_of(bins.feature) for bins in self.sides if bins.feature not in provided]:
            others = ", ".join(map(features.name_of, provided))
            raise ValueError(f"the choice '{name}' does not provide the feature '{lacking[0]}', only these: {others}")
        of_options = sum(map(self.is_of_options, self.sides))
        if not (0 < of_options <= MOST_SIDES >= len(self.sides) - of_options and self.size <= MOST_BINS):
            raise ValueError(f"a factor of '{name}' needs 1 to 3 features of the options, and at most 3 others")

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(bins.edges) + 1 for bins in self.sides)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def is_of_options(self, bins: Bins) -> bool:
        return bins.feature in CHOICES[choices.name_of(self.choice)].of_options

    def offsets(self) -> list[Ints]:
        """For each side, what each level of its feature adds to the number of an entry."""
        strides = [math.prod(self.shape[side + 1 :]) for side in range(len(self.sides))]
        return [
            stride * np.searchsorted(bins.edges, values_of(bins.feature))
            for bins, stride in zip(self.sides, strides, strict=True)
        ]


class Weights(NamedTuple):
    factor: Factor
    logs: Floats  # [kind, entry], with one row if the kinds share it


@dataclass(frozen=True)
class Parameters:
    shares: Floats  # [kind]: of the works
    successes: Floats  # [kind]: the share of its attempts that meet no dead end
    factors: Sequence[Weights]
    positions: Floats  # [axis, part of the side]: the share of lines that lie there
    habits: Mapping[Choice, Floats] = field(default_factory=dict)  # rows of a size and its share of the works
    keeps_order: bool = True  # whether it draws only the derivations that `order` describes
    jog: float = 0.8  # usual widths, beyond those that would touch, by which a line is taken to miss another
    lozenge: bool = False  # whether its works are lozenges, even where no sketch asks for one

    @property
    def has_finish(self) -> bool:
        return any(weights.factor.choice in choices.FINISHING for weights in self.factors)

    def stored(self) -> dict[str, Any]:
        return {
            "shares": self.shares.round(6).tolist(),
            "successes": self.successes.round(4).tolist(),
            "keeps_order": self.keeps_order,
            "jog": self.jog,
            **({"lozenge": True} if self.lozenge else {}),
            "habits": {choices.name_of(choice): rows.tolist() for choice, rows in self.habits.items()},
            "positions": self.positions.round(5).tolist(),
            "factors": [_stored(weights) for weights in self.factors],
        }


def _stored(weights: Weights) -> dict[str, Any]:
    return {
        "choice": choices.name_of(weights.factor.choice),
        "edges": {features.name_of(bins.feature): np.round(bins.edges, 4).tolist() for bins in weights.factor.sides},
        "logs": np.round(weights.logs.clip(-MOST_LOG, MOST_LOG) * STEPS_PER_E).astype(int).tolist(),
    }


def damaged() -> StijlError:
    return StijlError("the style's parameters are not those of the ordered model", "make it again with 'stijl fit'")


def read_parameters(stored: Mapping[str, Any]) -> Parameters:
    """Kernels check no index, so all is checked here."""
    try:
        shares, successes, positions = (np.array(stored[key], float) for key in ("shares", "successes", "positions"))
        habits = {CHOICES[name].choice: np.array(rows, float).reshape(-1, 2) for name, rows in stored["habits"].items()}
        factors = [_read_weights(each, len(shares)) for each in stored["factors"]]
        manner = stored["keeps_order"], stored["jog"], stored.get("lozenge") is True
        parameters = Parameters(shares, successes, factors, positions, habits, *manner)
        is_sound = (
            shares.shape == successes.shape == (min(len(shares), MOST_KINDS),)
            and positions.shape[:-1] == (2,)
            and all(0 < values.min() <= values.max() <= 1 for values in (shares, successes, positions))
            and all(len(rows) <= MOST_HABITS and ((rows > 0) & (rows < 1e12)).all() for rows in habits.values())
            and len(factors) <= MOST_FACTORS
            and sum(weights.logs.size for weights in factors) <= MOST_ENTRIES
            and isinstance(parameters.keeps_order, bool)
            and 0 <= parameters.jog <= 10
        )
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        is_sound = False
    if not is_sound:
        raise damaged()
    return parameters


def _read_weights(stored: Mapping[str, Any], kinds: int) -> Weights:
    sides = [Bins(FEATURES[name], sorted(map(float, edges))) for name, edges in stored["edges"].items()]
    factor, logs = Factor(CHOICES[stored["choice"]].choice, sides), np.array(stored["logs"], float) / STEPS_PER_E
    if logs.shape not in ((1, factor.size), (kinds, factor.size)) or not np.abs(logs).max() <= MOST_LOG:
        raise ValueError("a factor's entries do not fit its bins")
    return Weights(factor, logs)
