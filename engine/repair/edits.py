"""An edit: one change to one line or one colour, and how much of the picture it alters."""

from collections.abc import Sequence
from typing import NamedTuple

from stijl.grammar.batch import Paint, Piece

Part = Piece | Paint

NOVELTY = 4  # a new line draws the eye more than its area says


class Edit(NamedTuple):
    """The parts in `new` take the places of those in `old`. There are several only for the pieces of one line."""

    action: str
    old: tuple[Part, ...]
    new: tuple[Part, ...]

    @property
    def visible(self) -> float:
        """The area whose look changes."""
        before, after = (sum(map(_area, parts)) for parts in (self.old, self.new))
        if not self.old:
            return NOVELTY * after
        return before + after - 2 * sum(map(_kept, self.old, self.new))


def applied(edit: Edit, parts: Sequence[Part]) -> tuple[Part, ...]:
    """The parts stay in order. Of two that are equal, the later is the one that changes."""
    changed = list(reversed(parts))
    for number, old in enumerate(edit.old):
        at = changed.index(old)
        changed[at : at + 1] = edit.new[number : number + 1]
    return (*reversed(changed), *edit.new[len(edit.old) :])


def box_of(part: Part) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    if isinstance(part, Paint):
        return part.left, part.top, part.right, part.bottom
    low, high = part.at - part.width / 2, part.at + part.width / 2
    start, end = part.start + part.start_gap, part.end - part.end_gap
    return (start, low, end, high) if part.axis else (low, start, high, end)


def _area(part: Part) -> float:
    left, top, right, bottom = box_of(part)
    return max(right - left, 0.0) * max(bottom - top, 0.0)


def _kept(old: Part, new: Part) -> float:
    if old[0] != new[0]:  # another colour
        return 0.0
    (left, top, right, bottom), (new_left, new_top, new_right, new_bottom) = box_of(old), box_of(new)
    width, height = min(right, new_right) - max(left, new_left), min(bottom, new_bottom) - max(top, new_top)
    return max(width, 0.0) * max(height, 0.0)
