"""Tilting: a search makes some options of some slots likelier, and each attempt carries the weight that undoes that."""

from stijl.engine.ordered.state import TILTED_OPTIONS
from stijl.grammar.geometry import Row
from stijl.grammar.kernel import called_kernel, inline_kernel

UNTILTED = 0.15  # of each choice stays as the style has it, so no option is starved and no weight is boundless


@inline_kernel
def _column(option: int) -> int:
    return min(option, TILTED_OPTIONS - 1)


@called_kernel
def tilt(board: Row, slot: int, options: int) -> None:
    """Shift the odds between the options. Their total stays."""
    odds, tilts, plain, tilted = board["odds"], board["tilts"][slot], 0.0, 0.0
    for option in range(options):
        plain, tilted = plain + odds[option], tilted + odds[option] * tilts[_column(option)]
    for option in range(options if plain > 0.0 else 0):
        board["boosts"][option] = UNTILTED + (1 - UNTILTED) * tilts[_column(option)] * plain / tilted
        odds[option] *= board["boosts"][option]
        board["expected"][slot, _column(option)] += odds[option] / plain


@inline_kernel
def note_tilted_pick(board: Row, slot: int, picked: int) -> None:
    board["boost"] *= board["boosts"][picked]
    board["seen"][slot, _column(picked)] += 1
