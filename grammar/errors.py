"""The errors that users meet. Each says what is wrong, where, and what to do."""

import difflib
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Place(NamedTuple):
    """A place in a file. Lines and columns count from 1, and 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0
    text: str = ""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def excerpt(self) -> list[str]:
        """The source line, cut to fit a terminal, with a caret under the column."""
        if not self.text.strip():
            return []
        skipped = max(0, self.column - 80)
        shown = "".join(letter if letter.isprintable() else " " for letter in self.text[skipped : skipped + 120])
        caret = ["  " + " " * (self.column - skipped - 1) + "^"] if self.column else []
        return [f"  {shown.rstrip()}", *caret]


class StijlError(Exception):
    """Bad usage or unreadable input, and the root of all Stijl's errors."""

    status = 2

    def __init__(self, message: str, hint: str = "", place: Place | None = None) -> None:
        super().__init__(message, hint, place)
        self.message, self.hint, self.place = message, hint, place

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.message}", *self.place.excerpt()] if self.place else [self.message]
        return "\n".join([*lines, f"  hint: {self.hint}"] if self.hint else lines)

    def report(self) -> str:
        return f"error: {self}"


class LimitError(StijlError):
    """Input past a stated limit of size or nesting."""


class IllegalError(StijlError):
    """A work was read, but breaks the grammar where a legal one is needed."""

    status = 1


class ImpossibleError(StijlError):
    """A sketch is proven to have no legal completion. `lines` are the source lines that conflict."""

    status = 1
    lines: Sequence[Place] = ()


class BudgetError(StijlError):
    """A search ran out of attempts, which proves nothing. `works` is the `Batch` found so far, where one is kept."""

    status = 1
    works: object = None

    def __init__(self, found: int, wanted: int, cause: str, hint: str = "") -> None:
        super().__init__(f"found {found:,} of {wanted:,} works, then {cause}", hint)
        self.found, self.wanted, self.cause = found, wanted, cause
        self.args = (found, wanted, cause, hint)  # what unpickling passes back


class OutOfScopeError(StijlError):
    """A picture shows something that the grammar does not describe."""

    status = 1


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is likely a slip for. One that is merely a short part of it is none."""
    typed = word[:40].lower()
    alike = [other for other in known if len(other) > len(typed) / 2 or typed.startswith(other)]
    return next(iter(difflib.get_close_matches(typed, alike, n=1)), None)


def nearest_hint(word: str, known: Iterable[str]) -> str:
    """A hint for an unknown name: the nearest known one or, failing that, the choices."""
    choices = list(known)
    if close := nearest(word, choices):
        return f"did you mean '{close}'?"
    return f"choose from {', '.join(choices[:20])}{', ...' if len(choices) > 20 else ''}" if choices else ""
