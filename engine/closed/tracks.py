"""A track: the smallest automaton for all that the pins on one grid line can put on its segments.

It reads a mark for each segment, and then a last `BARE`. Pins of one width share a mark, and each word has one path,
so two choices that draw the same line are one.
"""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple, TypeVar

from stijl.grammar.errors import LimitError

BARE = 0  # any other mark counts the pins on the grid line, from 1
WAITING, DRAWING, DONE = range(3)
MOST_READINGS = 20_000  # of the pins on one grid line, at one of its segments


class Span(NamedTuple):
    """A line pin between grid points. An end that is None is open."""

    mark: int
    start: int | None
    end: int | None
    any_segments: bool = False
    phase: int = WAITING
    barred: tuple[int, ...] = ()  # the segments that it may not cover


class State(NamedTuple):
    covered: bool  # whether a line is on the segment before
    moves: tuple[tuple[int, int], ...]  # a mark, and the number of the state that it leads to


Track = tuple[tuple[State, ...], ...]  # [grid point, state]; it has no states if the pins cannot be kept
Readings = frozenset[tuple[Span, ...]]  # each way in which the pins can have made the marks so far
Progress = TypeVar("Progress", bound=Hashable)


@functools.lru_cache(maxsize=4096)
def track_of(spans: tuple[Span, ...], points: int, needed: frozenset[int] = frozenset()) -> Track:
    """`needed` has the segments that some pin must cover."""

    def followers(readings: Readings, point: int) -> dict[int, Readings]:
        found = _followers(readings, point, point == points - 1)
        return {mark: after for mark, after in found.items() if mark != BARE or point not in needed}

    def is_final(readings: Readings) -> bool:
        return any(all(span.phase == DONE for span in spans) for spans in readings)

    return minimal_track(_bounded(itertools.product(*map(_either_way, spans))), followers, is_final, points)


def minimal_track(
    start: Progress,
    followers: Callable[[Progress, int], dict[int, Progress]],
    is_final: Callable[[Progress], bool],
    points: int,
) -> Track:
    """A subset construction forwards, and then a merging of equal states backwards."""
    layers: list[dict[tuple[bool, Progress], dict[int, Progress]]] = []
    reached = [(False, start)]
    for point in range(points):
        layers.append({state: followers(state[1], point) for state in reached})
        reached = [(mark != BARE, after) for moves in layers[-1].values() for mark, after in moves.items()]
    numbers = {state: 0 for state in reached if is_final(state[1])}
    track = []
    for layer in reversed(layers):
        states: dict[State, int] = {}
        following, numbers = numbers, {}
        for state, moves in layer.items():
            targets = ((mark, following.get((mark != BARE, moves[mark]))) for mark in sorted(moves))
            if live := tuple((mark, target) for mark, target in targets if target is not None):
                numbers[state] = states.setdefault(State(state[0], live), len(states))
        track.append(tuple(states))
    return tuple(reversed(track))


def count_words(track: Track) -> int:
    endings = [1]
    for states in reversed(track):
        endings = [sum(endings[target] for _, target in state.moves) for state in states]
    return sum(endings)


def words_of(track: Track) -> Iterator[tuple[int, ...]]:
    """Every series of marks that the track allows."""
    begun: list[tuple[tuple[int, ...], int]] = [((), 0)] if track[0] else []
    while begun:
        word, state = begun.pop()
        if len(word) == len(track):
            yield word
        else:
            begun += [((*word, mark), target) for mark, target in track[len(word)][state].moves]


def _either_way(span: Span) -> list[Span]:
    """A pin's ends may fall in either order."""
    if span.start is not None and span.end is not None:
        return [span._replace(start=min(span.start, span.end), end=max(span.start, span.end))]
    return [span] if span.any_segments else [span, span._replace(start=span.end, end=span.start)]


def _bounded(readings: Iterator[tuple[Span, ...]]) -> Readings:
    if len(first := list(itertools.islice(readings, MOST_READINGS + 1))) > MOST_READINGS:
        message = f"the open lines on one grid point can lie in more ways than the limit of {MOST_READINGS:,}"
        raise LimitError(message, "write one line with 'segments ?' in their place")
    return frozenset(first)


def _followers(readings: Readings, point: int, is_last: bool) -> dict[int, Readings]:
    marks = {BARE} if is_last else {BARE, *(span.mark for span in next(iter(readings)))}
    found = {mark: _bounded(new for spans in readings for new in _read(spans, point, mark)) for mark in marks}
    return {mark: followers for mark, followers in found.items() if followers}


def _read(spans: tuple[Span, ...], point: int, mark: int) -> Iterator[tuple[Span, ...]]:
    """The ways to mark a segment: one pin at most covers it."""
    for drawer in [None] if mark == BARE else [n for n, span in enumerate(spans) if span.mark == mark]:
        moved = [_moved(span, point, number == drawer) for number, span in enumerate(spans)]
        if all(moved):
            yield tuple(sorted(filter(None, moved), key=repr))


def _moved(span: Span, point: int, covers: bool) -> Span | None:
    """The pin once it has covered the segment after this grid point, or not; None if it cannot."""
    if covers and point in span.barred:
        return None
    if span.any_segments:
        is_within = (span.start or 0) <= point and (span.end is None or point < span.end)
        return span if not covers else span._replace(phase=DONE) if is_within else None
    if span.phase == WAITING and covers:
        return span._replace(phase=DRAWING) if span.start in (None, point) else None
    if span.phase == DRAWING and not covers:
        return span._replace(phase=DONE) if span.end in (None, point) else None
    is_overdue = point == (span.start if span.phase == WAITING else span.end if span.phase == DRAWING else None)
    return None if is_overdue or (covers and span.phase == DONE) else span
