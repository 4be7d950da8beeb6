"""Mistakes in a source text: pointing at one, and reporting several at once."""

from collections.abc import Iterable, Sequence
from types import TracebackType
from typing import Any

from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.language.limits import MAX_ERRORS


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


class Mistakes:
    """`with mistakes:` notes a mistake and carries on after the block. Input past a limit stops the reading."""

    def __init__(self) -> None:
        self.errors: list[StijlError] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if isinstance(error, StijlError) and not isinstance(error, LimitError | SourceError):
            self.note(error)
            return True
        return kind is AlreadyReportedError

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
