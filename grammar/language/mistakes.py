"""Mistakes in a source text: pointing at one, and reporting several at once."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from types import TracebackType
from typing import TYPE_CHECKING, Any

from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.language.limits import MAX_ERRORS

if TYPE_CHECKING:
    from stijl.grammar.language.blocks import Turn


class SourceError(StijlError):
    """All the mistakes found in a text. Its own message, hint and place are the first one's."""

    def __init__(self, errors: Sequence[StijlError]) -> None:
        super().__init__(errors[0].message, errors[0].hint, errors[0].place)
        self.errors = errors

    def __str__(self) -> str:
        stopped = [f"\nStopped after {MAX_ERRORS} errors."] if len(self.errors) >= MAX_ERRORS else []
        return "".join(["\nerror: ".join(map(str, self.errors)), *stopped])

    def __reduce__(self) -> tuple[Any, ...]:
        return SourceError, (self.errors,)


class AlreadyReportedError(Exception):
    """A statement rests on another, whose mistake has been noted."""


MISTAKES = (StijlError, AlreadyReportedError)


class Mistakes:
    """`with mistakes:` notes a mistake and carries on after the block. Input past a limit stops the reading."""

    def __init__(self) -> None:
        self.errors: list[StijlError] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if isinstance(error, MISTAKES):
            self.caught(error, None)
        return isinstance(error, MISTAKES)

    @contextlib.contextmanager
    def during(self, turn: "Turn | None") -> Iterator[None]:
        """Likewise, but a mistake in a loop says in which turn it is."""
        try:
            yield
        except MISTAKES as error:
            self.caught(error, turn)

    def caught(self, error: Exception, turn: "Turn | None") -> None:
        """What `with` does, for the statements that are too many to pay for one each."""
        if isinstance(error, LimitError | SourceError):
            raise error
        if isinstance(error, StijlError):
            self.note(StijlError(f"{error.message} (where {turn.label})", error.hint, error.place) if turn else error)

    def note(self, error: StijlError) -> None:
        error.__context__ = None  # lark's own error holds the parser, which cannot go between Dask's processes
        if all(error.place != other.place for other in self.errors):
            self.errors.append(error)
        if len(self.errors) >= MAX_ERRORS:
            self.raise_any()

    def raise_any(self) -> None:
        if self.errors:
            raise SourceError(sorted(self.errors, key=lambda error: error.place or Place("")))


def within(place: Place, span: slice) -> Place:
    """The place of a part of a line."""
    return Place(place.file, place.line, span.start + 1, place.text)


def shown(text: str) -> str:
    """The user's text, fit to stand in a message."""
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


def listed(choices: Iterable[str], last: str = "or") -> str:
    *others, final = choices
    return f"{', '.join(others)} {last} {final}" if others else final
