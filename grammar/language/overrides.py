"""`--set NAME=VALUE`: other values for a text's constants, written into its lines before they are read.

So a sketch's recorded text has them, and whatever is made from that text is the same on any machine.
"""

import contextlib
import numbers
import re
from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from typing import TypeVar

from stijl.grammar.errors import Place, StijlError, nearest_hint

Constants = Mapping[str, float | str]  # a text is a formula, such as "30%" or "2 cm"
Item = TypeVar("Item")

_current: ContextVar["Overrides | None"] = ContextVar("overrides", default=None)


class Overrides:
    def __init__(self, values: Constants | None) -> None:
        self._values = {name: _formula(name, value) for name, value in (values or {}).items()}
        self._met: set[str] = set()

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        """Meanwhile, all `.stijl` text is read with these values."""
        token = _current.set(self if self._values else _current.get())
        try:
            yield
        finally:
            _current.reset(token)

    def over(self, items: Iterator[Item]) -> Iterator[Item]:
        """The items of a reader, each read with these values."""
        while True:
            with self.applied():
                if (item := next(items, None)) is None:
                    break
            yield item
        self.require_used()

    def require_used(self) -> None:
        for name in self._values.keys() - self._met:
            hint = nearest_hint(name, sorted(self._met)) or f"declare it in a .stijl file: let {name} = ..."
            raise StijlError(f"there is no constant '{name}' to set", hint)

    def written_into(self, line: str) -> str:
        from stijl.grammar.language.statements import Let, parse_line

        with contextlib.suppress(StijlError):  # reading the line will report that
            for statement, _ in parse_line(line, "", 0).statements if "let" in line.lower() else ():
                if isinstance(statement, Let):
                    self._met.add(name := line[statement.name])
                    span = statement.at.span
                    return line[: span.start] + self._values.get(name, line[span]) + line[span.stop :]
        return line


def overridden(lines: Iterable[str]) -> Iterable[str]:
    return map(overrides.written_into, lines) if (overrides := _current.get()) else lines


def overridden_text(text: str) -> str:
    return "".join(overridden(re.split(r"([\r\n])", text))) if _current.get() else text


def constants_in(options: Iterable[str] | None) -> dict[str, str]:
    """From texts such as `sill=900`."""
    values: dict[str, str] = {}
    for option in options or ():
        name, equals, value = (part.strip() for part in option.partition("="))
        if not (name and equals):
            raise StijlError(f"--set takes NAME=VALUE, not {option!r}", "follow this example: --set sill=900")
        if values.setdefault(name, value) != value:
            raise StijlError(f"--set gives '{name}' two values", "remove one of the two")
    return values


def _formula(name: str, value: float | str) -> str:
    from stijl.grammar.language.statements import parse_line

    text = repr(float(value)).removesuffix(".0") if isinstance(value, numbers.Real) else " ".join(str(value).split())
    line = f"let {name} = {text}"
    try:
        is_whole = len((parsed := parse_line(line, "--set", 0)).statements) == 1 and parsed.words[-1].kind != "COMMENT"
    except StijlError as error:
        raise StijlError(f"cannot set '{name}' to {text!r}: {error.message}", error.hint) from None
    if not is_whole:
        raise StijlError(f"cannot set '{name}' to {text!r}", "give a number or a formula", Place("--set"))
    return text
