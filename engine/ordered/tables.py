"""A style's parameters laid out for kernels, and the one kernel that turns a choice's features into odds."""

import numpy as np

from stijl.engine.ordered.choices import CHOICES
from stijl.engine.ordered.features import LEVELS
from stijl.engine.ordered.parameters import (
    HABITUAL,
    MOST_ENTRIES,
    MOST_FACTORS,
    MOST_HABITS,
    MOST_KINDS,
    MOST_SIDES,
    Parameters,
    Weights,
)
from stijl.engine.ordered.state import fields
from stijl.grammar.geometry import Row, Table
from stijl.grammar.kernel import kernel

# A factor's entry is at `start`, plus the kind times `per_kind`, plus an offset for the level of each feature.
FACTOR = np.dtype(
    [
        *fields("u4", (), "start", "per_kind", "context_sides", "option_sides"),
        *fields("u4", MOST_SIDES, "context_features", "option_features"),
        *fields("u2", (MOST_SIDES, LEVELS), "context_offsets", "option_offsets"),
    ]
)
TABLES = np.dtype(
    [
        *fields("i8", (), "kinds", "keeps_order"),
        ("jog", "f8"),
        ("kind_thresholds", "f8", MOST_KINDS),  # the share of attempts that are of each kind or one before it
        ("habit_counts", "i8", len(CHOICES)),
        *fields("f8", (len(CHOICES), MOST_HABITS), "habit_values", "habit_shares"),
        ("first_factors", "u8", len(CHOICES) + 1),
        ("factors", FACTOR, MOST_FACTORS),
        ("odds", "f4", MOST_ENTRIES),
    ],
    align=True,
)


def tables_of(parameters: Parameters) -> Table:
    """An array of one record. Its size is fixed, so that one compiled walk serves every style."""
    array = np.zeros(1, TABLES)
    tables, tries = array[0], parameters.shares / parameters.successes
    tables["kinds"], tables["keeps_order"], tables["jog"] = len(tries), parameters.keeps_order, parameters.jog
    tables["kind_thresholds"][: len(tries)] = np.cumsum(tries) / tries.sum()
    for choice in HABITUAL:
        habits = parameters.habits.get(choice, np.empty((0, 2)))
        tables["habit_counts"][choice.number] = len(habits)
        for column, name in enumerate(("habit_values", "habit_shares")):
            tables[name][choice.number, : len(habits)] = habits[:, column]
    factors, start = sorted(parameters.factors, key=lambda weights: weights.factor.choice), 0
    numbers = [weights.factor.choice.number for weights in factors]
    tables["first_factors"] = np.searchsorted(numbers, np.arange(len(CHOICES) + 1))
    for row, weights in zip(tables["factors"], factors, strict=False):
        _lay_out(weights, row, start)
        tables["odds"][start : start + weights.logs.size] = np.exp(weights.logs).ravel()
        start += weights.logs.size
    return array


def _lay_out(weights: Weights, row: Row, start: int) -> None:
    factor = weights.factor
    row["start"], row["per_kind"] = start, factor.size * (len(weights.logs) > 1)
    for bins, offsets in zip(factor.sides, factor.offsets(), strict=True):
        role = "option" if factor.is_of_options(bins) else "context"
        side = row[f"{role}_sides"]
        row[f"{role}_features"][side], row[f"{role}_offsets"][side] = bins.feature.number, offsets
        row[f"{role}_sides"] += 1


@kernel
def weigh(board: Row, tables: Row, choice: int, kind: int, options: int) -> None:
    """Give each option its odds: those that its step offered it with, times its entry of each of the factors."""
    odds, levels, entries = board["odds"], board["levels"], tables["odds"]
    for option in range(options):
        odds[option] = board["base"][option]
    for number in range(tables["first_factors"][choice], tables["first_factors"][choice + 1]):
        factor = tables["factors"][number]
        start = np.uint64(factor["start"]) + np.uint64(kind) * factor["per_kind"]
        for side in range(factor["context_sides"]):
            start += factor["context_offsets"][side, board["context"][factor["context_features"][side]]]
        features, offsets = factor["option_features"], factor["option_offsets"]
        first, second, third = levels[features[0]], levels[features[1]], levels[features[2]]
        if factor["option_sides"] == 1:  # most are, and are worth a loop of their own
            for option in range(options):
                odds[option] *= entries[start + offsets[0, first[option]]]
        else:
            for option in range(options):
                entry = start + offsets[0, first[option]] + offsets[1, second[option]] + offsets[2, third[option]]
                odds[option] *= entries[entry]
