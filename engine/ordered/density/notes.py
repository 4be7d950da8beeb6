"""What tracing notes of each choice: how likely it was in each kind, and for fitting, every option's features."""

import math

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered.choices import CHOICES, Choice
from stijl.engine.ordered.density.derivation import DERIVATION
from stijl.engine.ordered.features import FEATURES
from stijl.engine.ordered.parameters import MOST_KINDS
from stijl.engine.ordered.state import FAR, MOST_OPTIONS, fields
from stijl.engine.ordered.tables import weigh_in_each_kind
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import inline_kernel, kernel

# The chance that a choice takes none of its open options. Sampling never does, but a given work may have to: it has
# lines nearer to each other than the grammar draws them, say. All such works share less than 0.2% of the probability.
ESCAPE = 1e-5
ESCAPE_ROUTES = 50  # among which it is shared: closed options, or sides of the canvas that a value may range over

# `options` counts the open ones, and is 0 for an escape. `sides` are those of the part that the choice was about.
NOTE = np.dtype([*fields("i8", (), "choice", "item", "options"), ("sides", "f8", 4)])
_FEATURES = len(FEATURES)
_COUNTS = np.array([len(each.of_options) for each in CHOICES.values()])
_OF_OPTIONS = np.array([np.resize([f.number for f in each.of_options], _COUNTS.max()) for each in CHOICES.values()])
_IS_CONTEXT = np.array([[feature in each.context for feature in FEATURES.values()] for each in CHOICES.values()])


MOST_NOTES, MOST_NOTED_OPTIONS = 2**13, 2**18

# The work at hand, and the notes of as many works as there is room for. The counts run on when the lists are full.
GUIDE = np.dtype(
    [
        ("real", DERIVATION),
        *fields("i8", (), "note_count", "option_count", "kinds"),  # with no kinds, the options are noted
        ("notes", NOTE, MOST_NOTES),
        *fields("f8", (MOST_NOTES, MOST_KINDS), "densities", "commonness"),
        ("odds", "f8", (MOST_OPTIONS, MOST_KINDS)),  # of the choice at hand
        ("totals", "f8", MOST_KINDS),
        *fields("f8", MOST_NOTED_OPTIONS, "bases", "fits"),
        ("levels", "u1", (MOST_NOTED_OPTIONS, len(FEATURES))),
    ],
    align=True,
)


@kernel
def note_choice(guide: Row, board: Row, tables: Row, choice: Choice, item: int, options: int, unit: float) -> None:
    """`unit` is that of a value's density, or 0 for a plain option. A choice that left no freedom is not noted."""
    number, open_options, has_escaped = guide["note_count"], 0, True
    for option in range(options):
        open_options += board["base"][option] > 0.0
        has_escaped &= board["base"][option] * board["fits"][option] == 0.0
    if open_options == 1 and not (has_escaped or unit):
        return
    guide["note_count"] += 1
    if number >= MOST_NOTES:
        return
    row = guide["notes"][number]
    row["choice"], row["item"], row["options"] = choice.number, item, 0 if has_escaped else open_options
    _note_subject(guide["real"], board, choice, item, row)
    if has_escaped:
        for kind in range(guide["kinds"]):
            guide["densities"][number, kind], guide["commonness"][number, kind] = ESCAPE / ESCAPE_ROUTES, ESCAPE
    elif guide["kinds"]:
        _note_likelihoods(guide, board, tables, choice, number, options, unit)
    else:
        _note_options(guide, board, choice, options)


@inline_kernel
def _note_likelihoods(
    guide: Row, board: Row, tables: Row, choice: Choice, number: int, options: int, unit: float
) -> None:
    kinds, odds = guide["kinds"], guide["odds"]
    densities, no_likelier, totals = guide["densities"][number], guide["commonness"][number], guide["totals"]
    for kind in range(kinds):
        densities[kind] = no_likelier[kind] = totals[kind] = 0.0
    for option in range(options):
        if board["base"][option] > 0.0:
            weigh_in_each_kind(board, tables, choice.number, option, odds[option])
            for kind in range(kinds):
                totals[kind] += odds[option, kind]
                densities[kind] += odds[option, kind] * board["fits"][option]
    for option in range(options):
        size = 1.001 * (board["highs"][option] - board["lows"][option]) / unit if unit else 1.001
        for kind in range(kinds if board["base"][option] > 0.0 else 0):
            no_likelier[kind] += odds[option, kind] * (odds[option, kind] <= densities[kind] * size)
    for kind in range(kinds):
        densities[kind], no_likelier[kind] = densities[kind] / totals[kind], no_likelier[kind] / totals[kind]


@inline_kernel
def _note_options(guide: Row, board: Row, choice: Choice, options: int) -> None:
    first = guide["option_count"]
    for option in range(options):
        number = guide["option_count"]
        if board["base"][option] > 0.0 and number < MOST_NOTED_OPTIONS:
            guide["bases"][number], guide["fits"][number] = board["base"][option], board["fits"][option]
            for feature in _OF_OPTIONS[choice.number, : _COUNTS[choice.number]]:
                guide["levels"][number, feature] = board["levels"][feature, option]
        guide["option_count"] += board["base"][option] > 0.0
    for feature in range(_FEATURES if first < MOST_NOTED_OPTIONS else 0):
        if _IS_CONTEXT[choice.number, feature]:
            guide["levels"][first, feature] = board["context"][feature]


@inline_kernel
def _note_subject(real: Row, board: Row, choice: Choice, item: int, row: Row) -> None:
    sides = row["sides"]
    for side in range(4):
        sides[side] = real["areas"][real["area"]]["sides"][side] if choice.subject == choices.OF_AREA else math.nan
        sides[side] = board["subject"][side] if choice.subject == choices.OF_FINISH else sides[side]
    if choice.subject == choices.OF_LINE or choice.subject == choices.OF_END:
        is_whole = choice.subject == choices.OF_LINE
        line = real["lines"][board["line_count"] if is_whole else item // 2]
        axis, ends = line["axis"], line["ends"]
        sides[axis] = sides[axis + FAR] = line["position"]
        sides[1 - axis], sides[1 - axis + FAR] = ends[0 if is_whole else item % 2], ends[1 if is_whole else item % 2]
