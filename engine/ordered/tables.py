"""A style's parameters laid out for kernels, and the kernels that turn a choice's features into odds."""

from typing import Any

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
from stijl.grammar.geometry import Floats, Row, Table
from stijl.grammar.kernel import inline_kernel, kernel

# A factor's entry is at `start`, plus the kind times `per_kind`, plus an offset for the level of each feature.
FACTOR = np.dtype(
    [
        *fields("i8", (), "start", "per_kind", "context_sides", "option_sides"),
        *fields("u4", MOST_SIDES, "context_features", "option_features"),
        *fields("u2", (MOST_SIDES, LEVELS), "context_offsets", "option_offsets"),
    ]
)
TABLES = np.dtype(
    [
        *fields("i8", (), "kinds", "keeps_order"),
        ("jog", "f8"),
        ("kind_odds", "f8", MOST_KINDS),  # of an attempt
        ("habit_counts", "i8", len(CHOICES)),
        *fields("f8", (len(CHOICES), MOST_HABITS), "habit_values", "habit_shares"),
        ("first_factors", "u4", len(CHOICES) + 1),
        ("factors", FACTOR, MOST_FACTORS),
        ("odds", "f4", MOST_ENTRIES),
        ("odds_by_kind", "f4", MOST_ENTRIES),  # the same, with each entry's kinds side by side
    ],
    align=True,
)
Side = tuple[Table, Table]  # of a factor: the offset for each level of a feature, and each option's level


def tables_of(parameters: Parameters) -> Table:
    """An array of one record. Its size is fixed, so that one compiled walk serves every style."""
    array = np.zeros(1, TABLES)
    tables, tries = array[0], parameters.shares / parameters.successes
    tables["kinds"], tables["keeps_order"], tables["jog"] = len(tries), parameters.keeps_order, parameters.jog
    tables["kind_odds"][: len(tries)] = tries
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
        odds, own = np.exp(weights.logs), slice(start, start + weights.logs.size)
        tables["odds"][own], tables["odds_by_kind"][own] = odds.ravel(), odds.T.ravel()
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


@inline_kernel
def _first_entry(board: Row, factor: Row) -> int:
    """What the context adds to the number of an entry."""
    entry: Any = 0
    for side in range(factor["context_sides"]):
        entry += np.int64(factor["context_offsets"][side, board["context"][factor["context_features"][side]]])
    return int(entry)


@inline_kernel
def _sides(board: Row, factor: Row) -> tuple[Side, Side, Side]:
    offsets, levels, features = factor["option_offsets"], board["levels"], factor["option_features"]
    return (offsets[0], levels[features[0]]), (offsets[1], levels[features[1]]), (offsets[2], levels[features[2]])


@inline_kernel
def _offset(side: Side, option: int) -> int:
    """What one feature of an option adds. A side that the factor lacks adds 0."""
    offsets, levels = side
    return int(np.int64(offsets[levels[option]]))


@inline_kernel
def _offsets(sides: tuple[Side, Side, Side], option: int) -> int:
    return _offset(sides[0], option) + _offset(sides[1], option) + _offset(sides[2], option)


@kernel
def weigh(board: Row, tables: Row, choice: int, options: int) -> None:
    """Give each option its odds: those that its step offered it with, times its entry of each of the factors."""
    odds, entries = board["odds"], tables["odds"]
    for option in range(options):
        odds[option] = board["base"][option]
    for number in range(tables["first_factors"][choice], tables["first_factors"][choice + 1]):
        factor = tables["factors"][number]
        start = factor["start"] + board["kind"] * factor["per_kind"] + _first_entry(board, factor)
        sides = _sides(board, factor)
        if factor["option_sides"] == 1:  # most have, and are worth a loop of their own
            for option in range(options):
                odds[option] *= entries[np.uint64(start + _offset(sides[0], option))]
        else:
            for option in range(options):
                odds[option] *= entries[np.uint64(start + _offsets(sides, option))]


@kernel
def weigh_in_each_kind(board: Row, tables: Row, choice: int, option: int, odds: Floats) -> None:
    """One option's odds in all the kinds at once."""
    kinds, shared = tables["kinds"], board["base"][option]
    for kind in range(kinds):
        odds[kind] = 1.0
    for number in range(tables["first_factors"][choice], tables["first_factors"][choice + 1]):
        factor = tables["factors"][number]
        entry = _first_entry(board, factor) + _offsets(_sides(board, factor), option)
        if factor["per_kind"]:
            for kind in range(kinds):
                odds[kind] *= tables["odds_by_kind"][np.uint64(factor["start"] + entry * kinds + kind)]
        else:
            shared *= tables["odds"][factor["start"] + entry]
    for kind in range(kinds):
        odds[kind] *= shared
