"""Folding a symmetric sketch's layouts, so that only half of each pattern is chosen and the rest is its image."""

import functools
from collections import Counter

from stijl.engine.closed.tracks import BARE, Track, minimal_track, track_of
from stijl.engine.conformance.plan import FIRST_SIDE, position_forms
from stijl.grammar.geometry import Ints, Table
from stijl.grammar.sketch import RIGHT_EDGE, Sketch
from stijl.grammar.words import X, Y

Half = tuple[int, frozenset[int], int]  # a state, those from which the far end reads the same, and the latest mark


def folds_of(sketch: Sketch) -> tuple[bool, bool]:
    """The mirrors that can be folded along. The works of any other are only tested."""
    return sketch.mirrors[X] and _can_fold(sketch, X), sketch.mirrors[Y] and _can_fold(sketch, Y)


def _can_fold(sketch: Sketch, axis: int) -> bool:
    """The grid must be its own image wherever its points fall, and a mark must mean the same on both sides."""
    forms = position_forms(sketch)
    for along, side in enumerate(sketch.canvas):
        if side and side.is_fixed:
            forms[:, 0] += forms[:, FIRST_SIDE + along] * side.low.units
            forms[:, FIRST_SIDE + along] = 0.0
    own = [number for number, point in enumerate(sketch.points) if point.axis == axis]
    places = [tuple(form) for form in forms.round(9).tolist()]
    images = places.copy()
    for number in own:
        images[number] = tuple((forms[RIGHT_EDGE + 2 * axis] - forms[number]).round(9).tolist())

    def zones(at: list[tuple[float, ...]]) -> Counter[object]:
        pins = [pin for pin in sketch.colors if pin.colors]
        return Counter(
            (pin.each_cell, frozenset((at[pin.left], at[pin.right])), frozenset((at[pin.top], at[pin.bottom])))
            for pin in pins
        )

    widths = {line.width for line in sketch.lines}
    has_one_width = len(widths) == 1 and all(not width or width.is_fixed for width in widths)
    grid_lines = {(sketch.points[line.point].axis, places[line.point]) for line in sketch.lines}
    has_one_pin_each = len(grid_lines) == len(sketch.lines) and not any(point.is_open for point in sketch.points)
    return (
        {images[number] for number in own} == {places[number] for number in own}
        and (has_one_width or has_one_pin_each)
        and (zones(images) == zones(places) or not any(pin.each_cell for pin in sketch.colors))
    )


def folded(beside: tuple[Track, ...], across: tuple[Track, ...]) -> tuple[tuple[Track, ...], tuple[Track, ...]]:
    """The tracks that run beside a mirror and those that cross it, with nothing on the far side."""
    near = [_shared(track, beside[-1 - at]) for at, track in enumerate(beside[: (len(beside) + 1) // 2])]
    return (*near, *[track_of((), len(across))] * (len(beside) // 2)), tuple(map(_first_half, across))


def unfold(marks: Table, axis: int, points: int, works: Ints | slice = slice(None)) -> None:
    """Give these works' marks their far side."""
    beside, across = marks[axis, :points], marks[1 - axis, :, : points - 1].swapaxes(0, 1)
    for lines in (beside, across):
        half = len(lines) // 2
        lines[::-1][:half, :, works] = lines[:half, :, works]


@functools.lru_cache(maxsize=1024)
def _shared(one: Track, other: Track) -> Track:
    """The words that both tracks allow."""

    def followers(states: tuple[int, int], point: int) -> dict[int, tuple[int, int]]:
        targets = dict(other[point][states[1]].moves)
        return {mark: (target, targets[mark]) for mark, target in one[point][states[0]].moves if mark in targets}

    if not (one[0] and other[0]):
        return ((),) * len(one)
    return minimal_track((0, 0), followers, lambda _: True, len(one))


@functools.lru_cache(maxsize=1024)
def _first_half(track: Track) -> Track:
    """The words that read the same both ways, as far as the first segment that reaches past the middle."""
    segments = len(track) - 1

    def followers(half: Half | None, point: int) -> dict[int, Half | None]:
        if half is None:
            return {BARE: None}
        state, endings, latest = half
        if 2 * point == segments:
            return {latest: None} if state in endings else {}
        moves = track[point][state].moves
        if 2 * point + 1 == segments:
            return {mark: None for mark, target in moves if target in endings}
        far = track[segments - 1 - point]
        return {
            mark: (target, frozenset(n for n, s in enumerate(far) if dict(s.moves).get(mark) in endings), mark)
            for mark, target in moves
        }

    start: Half | None = (0, frozenset(range(len(track[-1]))), BARE)
    return minimal_track(start, followers, lambda _: True, len(track)) if track[0] else track
